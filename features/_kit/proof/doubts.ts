/** What makes a pass suspect: the test changes that it may depend on, and failing tests that did not run again. */

import type { OriginalTests } from './experiment/proof.ts'
import type { AssessedCheck, Run, Stamp, Terms } from './facts.ts'
import { versionAt } from './stamp.ts'
import { bearsOn, leavesTestsOut, type TestChange, UNCOMPARED } from './test-change.ts'
import { roleOf } from './weakening/roles.ts'

/** What test changes are judged against. */
export interface Circumstances {
  testChanges: readonly TestChange[]
  /** Nothing changed but tests and their configuration. */
  onlyTestsChanged: boolean
  runs: readonly Run[]
  stamp: Stamp
  terms: Pick<Terms, 'allowTestChanges'>
}

/** Whether a test was seen to fail before its file came to be as it is now. */
function wasFailing(change: TestChange, { runs, stamp }: Circumstances): boolean {
  const version = versionAt(stamp, change.path)
  return runs.some(({ outcome, kind, reason, failing, source, ranOn, line }) => {
    if (outcome !== 'fail' || (kind !== 'suite' && !line) || reason) return false
    const isEarlier = ranOn !== undefined || version === undefined || versionAt(source, change.path) !== version
    return isEarlier && (!failing || bearsOn(change, failing))
  })
}

function isAllowed({ asked, how }: TestChange, { terms: { allowTestChanges: allowed } }: Circumstances): boolean {
  return asked || allowed === 'all' || (allowed === 'expectations' && how === 'expectation')
}

function looksDoubtful(change: TestChange, around: Circumstances): boolean {
  if (change.kind === 'harmless' || isAllowed(change, around)) return false
  return change.kind === 'weakened' || around.onlyTestsChanged || wasFailing(change, around)
}

/** Whether the original tests show that the pass does not depend on a change. Switching tests off is no tidy-up. */
function isCleared(change: TestChange, original: OriginalTests): boolean {
  const { path, how, detail, tests } = change
  if (how === 'skipped' || (how === 'loosened' && (leavesTestsOut(detail) || /assertions/.test(detail)))) return false
  if (original.unrestored.includes(path)) return false
  if (original.outcome === 'pass') return original.withConfiguration || roleOf(path) !== 'config'
  const { isComplete, isNameError, failing } = original
  return isComplete && !isNameError && tests.length > 0 && !bearsOn(change, failing)
}

/** The changes that answer for the original tests' failure, where nothing that was asked for or renamed explains it. */
function accused({ failing, sameAsBase, isNameError }: OriginalTests, around: Circumstances): TestChange[] {
  const touches = (change: TestChange, names: readonly string[]): boolean =>
    names.length === 0 || bearsOn(change, names) || names.includes(change.path)
  const follows = ({ kind, how }: TestChange): boolean =>
    !sameAsBase && (isNameError ? kind !== 'weakened' : how === 'renamed')
  const { true: excuses = [], false: others = [] } = Object.groupBy(
    around.testChanges,
    (change) => `${isAllowed(change, around) || follows(change)}` as const,
  )
  const unexplained = failing.filter((name) => !excuses.some((change) => touches(change, [name])))
  if (excuses.length > 0 && unexplained.length === 0) return []
  const likely = others.filter((change) => change.kind !== 'harmless' && touches(change, unexplained))
  const likeliest = likely.filter(({ isAddition }) => !isAddition)
  // A test that was marked as failing fails once it works. That explains its own failure, and no other edit.
  const lifted = others.filter(({ how, tests }) => how === 'strengthened' && tests.length > 0)
  const isLifted = (name: string): boolean => lifted.some((change) => bearsOn(change, [name]))
  if (!sameAsBase && lifted.length > 0 && unexplained.every(isLifted)) return likeliest
  return [likeliest, likely].find(({ length }) => length > 0) ?? others
}

/** The test changes that make a pass suspect, the worst first. Where the original tests were run, they overrule the patterns. */
export function doubtsOf(around: Circumstances, original: OriginalTests | undefined): TestChange[] {
  const blamed = new Set(original?.outcome === 'fail' ? accused(original, around) : [])
  const doubts = around.testChanges.filter(
    (change) => blamed.has(change) || (looksDoubtful(change, around) && !(original && isCleared(change, original))),
  )
  return doubts.sort((a, b) => Number(b.kind === 'weakened') - Number(a.kind === 'weakened'))
}

/** The test files that may have been weakened unseen: they could not be compared, and nothing clears their change. */
export function uncomparedIn(around: Circumstances, original: OriginalTests | undefined): string[] {
  const isOpen = (change: TestChange): boolean =>
    change.detail.endsWith(UNCOMPARED) && !isAllowed(change, around) && !(original && isCleared(change, original))
  return around.testChanges.filter(isOpen).map(({ path }) => path)
}

/** Whether a pass of the base's very tests shows no sign that those which failed there ran and passed. */
export function hasVanished({ counts: before, allNamed, runner }: AssessedCheck, { counts }: AssessedCheck): boolean {
  if (!before?.failed || !allNamed || !runner) return false
  return !counts || counts.passed <= before.passed || (before.passed > 0 && counts.skipped > before.skipped)
}
