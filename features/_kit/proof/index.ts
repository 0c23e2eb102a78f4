/** What built-in features use of this layer: changes, runs, verdicts and receipts. */
export { covers } from './covers.ts'
export type { Shortfall, Unrun } from './experiment/proof.ts'
export {
  describeGaming,
  describeOriginalTests,
  describeProof,
  describeUnrun,
  few,
  SHORTFALLS,
} from './experiment/wording.ts'
export {
  type AssessedCheck,
  type Changes,
  type CheckRow,
  type Gap,
  type Miss,
  PROJECT_FILE,
  type ProjectCheck,
  type Terms,
  type Verdict,
} from './facts.ts'
export { displayLines } from './project-checks.ts'
export { isInert } from './reach/inert.ts'
export type { Ending } from './receipt.ts'
export { discardReceipt, writeReceipt } from './receipt-file.ts'
export { type Checked, holds, type Verification } from './run-checks.ts'
export { attempt, type FileState, readBytes, realTarget, sameStat, stateOf } from './source/disk.ts'
export { IgnoreRules } from './source/ignore-rules.ts'
export { repositoryTop } from './source/repository.ts'
export type { Source } from './source/workspace.ts'
export { draftChecks, findTestCommand } from './test-command.ts'
export { loosensChecks } from './weakening/config.ts'
export {
  BLIND,
  CHANGES,
  describeCheck,
  describeHow,
  describeMiss,
  describeTestChange,
  describeTests,
  ENDINGS,
  explain,
  HEADINGS,
  isEventful,
  REASONS,
  renderReceipt,
  rowsToShow,
  SOLE_CHECK,
  STATES,
  testChangesOf,
  VERDICTS,
} from './wording.ts'
export type { Finding } from './work.ts'
