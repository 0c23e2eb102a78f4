/** What built-in features use of this layer: changes, runs, verdicts and receipts. */
export type { AssessedCheck, Assessment, Changes, Verdict, Weakening } from './facts.ts'
export {
  BLIND,
  CHANGES,
  describeCheck,
  describeWeakening,
  ENDINGS,
  type Ending,
  explain,
  isEventful,
  REASONS,
  renderReceipt,
  VERDICTS,
} from './receipt.ts'
export { attempt, type FileState, readBytes, realTarget, sameStat, stateOf } from './source/disk.ts'
export { IgnoreRules } from './source/ignore-rules.ts'
export { repositoryTop } from './source/repository.ts'
export { findTestCommand } from './test-command.ts'
export { covers } from './verdict.ts'
export { loosensChecks } from './weakening/weakening.ts'
export { Work } from './work.ts'
