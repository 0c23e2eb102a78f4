/** What built-in features use of this layer: the contract beyond `dsh-proctor/kit`. */
export type { Fork, Skill } from './agent.ts'
export { describeRefused, fill, SESSION_VARIABLES } from './braces.ts'
export { describeFailure, type Verification } from './checker.ts'
export type { FeatureState, Pattern } from './feature.ts'
export { type Edits, edits, type Item, itemOf } from './forms.ts'
export type { Capabilities, Preset } from './host.ts'
export { OURS, type Part, type Prompt, size, totalSize, type Vocabulary } from './prompt.ts'
export type { Turn } from './session.ts'
export { allowed, LAYERS, PROJECT_FILE, type Settings } from './setting.ts'
export type { Shared } from './shared.ts'
export {
  BREAKTHROUGH,
  countsOfDecision,
  countsOfReceipt,
  type Decision,
  sumOf,
  type Totals,
  totalsOf,
} from './totals.ts'
