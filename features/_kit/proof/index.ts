/** What built-in features use of this layer: changes, runs, verdicts and receipts. */
export { type Audited, audit, type Runners } from './audit.ts'
export { openBranch } from './branch.ts'
export { covers } from './covers.ts'
export type { Shortfall, Unrun } from './experiment/proof.ts'
export {
  describeGaming,
  describeOriginalTests,
  describeProof,
  describeRun,
  describeUnrun,
  few,
  SHORTFALLS,
} from './experiment/wording.ts'
export {
  type AssessedCheck,
  type Changes,
  type Gap,
  type Miss,
  PROJECT_FILE,
  type ProjectCheck,
  type Terms,
  type Verdict,
} from './facts.ts'
export { planIn } from './plan-in.ts'
export { displayLines } from './project-checks.ts'
export type { Originals } from './project-files.ts'
export { isInert } from './reach/inert.ts'
export type { Ending } from './receipt.ts'
export { discardReceipt, writeReceipt } from './receipt-file.ts'
export { type Format, formatReceipt, readFormat } from './render/formats.ts'
export { type Gist, gistOf, MARKS } from './render/gist.ts'
export { renderMarkdown } from './render/markdown.ts'
export { renderReceipt } from './render/text.ts'
export { type Checked, holds, type Verification } from './run-checks.ts'
export { attempt, type FileState, isDue, readBytes, realTarget, rest, sameStat, stateOf } from './source/disk.ts'
export type { RunProgram } from './source/git.ts'
export { IgnoreRules } from './source/ignore-rules.ts'
export { repositoryId, repositoryTop } from './source/repository.ts'
export type { Source } from './source/workspace.ts'
export { draftChecks, findTestCommand } from './test-command.ts'
export { movedBetween } from './watch-run.ts'
export { loosensChecks } from './weakening/config.ts'
export { describeMiss, describeTestChange, ENDINGS, explain, isEventful, REASONS, STATES, VERDICTS } from './wording.ts'
export { type Finding, Work } from './work.ts'
