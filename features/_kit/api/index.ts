/** What built-in features use of this layer: the contract beyond `dsh-proctor/kit`. */
export type { Fork, Skill } from './agent.ts'
export { describeRefused, fill, SESSION_VARIABLES } from './braces.ts'
export type { FeatureState, Pattern } from './feature.ts'
export { type Edits, edits, type Item, itemOf, readEdit, readFields } from './forms.ts'
export type { Capabilities, Preset } from './host.ts'
export { checksIn, type Known, readAsks } from './project-file.ts'
export { OURS, type Part, type Prompt, size, totalSize, type Vocabulary } from './prompt.ts'
export type { Turn } from './session.ts'
export {
  about,
  allowed,
  CHECKS,
  type DeclaredCheck,
  LAYERS,
  LESSONS,
  parseSetting,
  type Settings,
  show,
} from './setting.ts'
export { defaultChecks, readAllowances, refuseIfBusy, soleCheck, TERM_FLAGS } from './terms.ts'
export {
  BREAKTHROUGH,
  countsOfDecision,
  countsOfReceipt,
  type Decision,
  OTHER_TOKENS,
  sumOf,
  type Totals,
  totalsOf,
} from './totals.ts'
export { type Audit, describeFailure, type JudgedChange } from './work.ts'
