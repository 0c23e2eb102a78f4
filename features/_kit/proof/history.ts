/** Reads the runs against one another: which are fresh, which failures stand, and which of them the base had too. */

import type { Check } from '../shell/facts.ts'
import { baseName } from '../shell/paths.ts'
import { covers, isOfTheWork, spans } from './covers.ts'
import type { AssessedCheck, Changes, Run, Stamp, TestTally } from './facts.ts'
import { isBase, isSameSource, versionAt } from './stamp.ts'
import { roleOf } from './weakening/roles.ts'

/** What the runs are read against. */
export interface Present {
  stamp: Stamp
  documents: Changes
  /** Experiments, whether still there or removed, whose coming and going leaves a pass standing. */
  scratch: ReadonlySet<string>
}

function isFresh({ ranOn, source, outcome, kind }: Run, { stamp, scratch }: Present): boolean {
  if (ranOn !== undefined || !isSameSource(source, stamp, scratch)) return false
  // A suite or a lint may have failed on an experiment which has since been corrected or removed.
  return (
    outcome !== 'fail' ||
    kind === 'script' ||
    source.files.every(({ path, version }) => versionAt(stamp, path) === version)
  )
}

/** Whether a run says nothing of this work: it was of another project, or of a script that only tried a library. */
function isBeside({ subjects, ranOn, line }: Run, { stamp, scratch }: Present): boolean {
  if (line) return false
  const names = ({ path }: { path: string }): boolean =>
    !scratch.has(path) && path.split('/').some((part) => subjects?.includes(part))
  return ranOn === 'elsewhere' || (subjects !== undefined && !stamp.files.some(names))
}

/** The latest run of each check. A run that shows nothing, or is of other source, does not replace one that counts. */
function latestOf(runs: readonly Run[], fresh: ReadonlySet<Run>): Run[] {
  const latest = new Map<string, Run>()
  for (const run of runs) {
    const previous = latest.get(run.key)
    const showsNothing = run.outcome === 'unknown' || run.reason === 'missing-runner'
    const isOutweighed = !fresh.has(run) || (showsNothing && previous?.outcome !== 'unknown')
    if (previous && fresh.has(previous) && isOutweighed && !run.line) continue
    if (previous?.outcome === 'fail' && !run.line && (run.outcome === 'unknown' || !isOfTheWork(run))) continue
    latest.delete(run.key)
    latest.set(run.key, run)
  }
  return [...latest.values()]
}

/** Flags that only make a runner run again what it has run. */
const RERUN_FLAG = /^-+(?:count|no-?cache|cache-clear|force|rerun|lf$|ff$|last-failed|failed-first|onlyFailures)/

/** What two runs of one check have in common. `pytest` and `python -m pytest` differ, since they import differently. */
function invocationOf({ key, command, scope }: Run): string {
  const flags = scope?.flags.filter((flag) => !RERUN_FLAG.test(flag))
  return JSON.stringify([command.split(' ', 1), scope ? { ...scope, flags } : key])
}

/** Whether a pass follows a failure of the same command on the same source, with nothing else run between. */
function isFlaky(pass: Run, earlier: readonly Run[], fresh: ReadonlySet<Run>, { documents }: Present): boolean {
  const stems = [...documents.keys()].map((path) =>
    baseName(path)
      .replace(/\.\w+$/, '')
      .toLowerCase(),
  )
  // Notes do not mend a suite, unless its failure speaks of them.
  const sawAsMuch = ({ source, counts, failing, excerpt }: Run): boolean =>
    source.documents === pass.source.documents ||
    (counts !== undefined && !stems.some((stem) => `${failing} ${excerpt}`.toLowerCase().includes(stem)))
  const isSame = (run: Run): boolean =>
    invocationOf(run) === invocationOf(pass) && run.env === pass.env && sawAsMuch(run)
  return earlier.some((failure, at) => {
    if (failure.outcome !== 'fail' || failure.reason || failure.settled || !fresh.has(failure) || !isSame(failure))
      return false
    // Once a check has been seen to flake on this source, more passes do not mend that.
    const next = [...earlier.slice(at + 1), pass].find((run) => run.outcome === 'pass' && isSame(run))
    return next?.setUp === failure.setUp
  })
}

/** The failing tests that a pass of the same check seems to have left out, as its counts show. */
function lostBy(pass: Run, earlier: readonly Run[], { stamp }: Present): string[] | undefined {
  const passed = pass.countsAll && pass.counts?.passed
  const hasSameTests = ({ source }: Run): boolean =>
    source.base === stamp.base &&
    source.rest === '' &&
    source.files.every(({ path, version }) => !roleOf(path) || versionAt(stamp, path) === version)
  // A variable that picks tests can leave out just those that failed.
  const ranMore = ({ counts, variables }: Run): boolean =>
    !!passed && !!counts?.failed && counts.passed + Number(variables !== pass.variables) > passed
  const failure = earlier.findLast(
    (run) => run.key === pass.key && isOfTheWork(run) && ranMore(run) && hasSameTests(run),
  )
  return failure && (failure.failing?.length ? failure.failing : [failure.command])
}

/** Names the failing tests as new or old, and those of the base that this run shows mended. */
function tallyOf(run: Run, onBase: readonly Run[]): TestTally | undefined {
  const { failing = [] } = run
  // What passed on the base after a failure there was only waiting for its set-up.
  const red = onBase.filter((old, at) => !onBase.slice(at + 1).some((later) => covers(later, old)))
  const old = new Set(red.flatMap((one) => one.failing ?? []))
  const isComplete = run.outcome === 'pass' || run.allNamed
  const rerun = new Set(red.flatMap((one) => (isComplete && spans(run, one) ? (one.failing ?? []) : [])))
  const tally = {
    new: failing.filter((name) => !old.has(name)),
    fixed: [...rerun].filter((name) => !failing.includes(name)),
    alreadyFailing: failing.filter((name) => old.has(name)),
  }
  return failing.length + tally.fixed.length > 0 ? tally : undefined
}

function failedOnBase(run: Run, tests: TestTally | undefined, onBase: readonly Run[]): boolean {
  if (run.outcome !== 'fail' || tests?.new.length) return false
  if (run.allNamed) return true
  const isAlike = ({ signature, counts }: Run): boolean =>
    signature !== undefined && signature === run.signature && counts?.failed === run.counts?.failed
  return onBase.some((old) => old.outcome === 'fail' && spans(run, old) && isAlike(old))
}

/** How many tests the project has, if a run of them all was seen. */
function totalOf(runs: readonly Run[]): number | undefined {
  const counts = runs.findLast((run) => run.counts && run.extent === 'whole')?.counts
  return counts && counts.passed + counts.failed + counts.skipped
}

/** Every run that bears on the work, assessed and oldest first; and of those, the latest of each check. */
export function readRuns(all: readonly Run[], present: Present): { runs: AssessedCheck[]; latest: AssessedCheck[] } {
  const runs = all.filter((run) => !isBeside(run, present))
  const fresh = new Set(runs.filter((run) => isFresh(run, present)))
  const onBase = runs.filter((run) => run.ranOn === 'original' || (!run.ranOn && isBase(run.source, present.scratch)))
  const clears = (later: Run, failure: Run): boolean =>
    covers(later, failure) && (fresh.has(later) || !fresh.has(failure))
  const assessed = new Map(
    runs.map((run, at): [Run, AssessedCheck] => {
      const { source, setUp, ...check } = run
      const tests = tallyOf(run, onBase)
      const lost = run.outcome === 'pass' && fresh.has(run) && lostBy(run, runs.slice(0, at), present)
      const isRed = run.outcome === 'fail' && isOfTheWork(run) && !run.settled
      return [
        run,
        {
          ...check,
          fresh: fresh.has(run),
          sawDocuments: source.documents === present.stamp.documents,
          isOfBase: onBase.includes(run),
          open: isRed && !runs.slice(at + 1).some((later) => clears(later, run)),
          alreadyFailing: failedOnBase(run, tests, onBase),
          ranOnBase: onBase.some((old) => (old.outcome === 'pass' || old.allNamed) && spans(old, run)),
          ...(run.outcome === 'pass' &&
            fresh.has(run) &&
            isFlaky(run, runs.slice(0, at), fresh, present) && { flaky: true }),
          ...(lost && { lost }),
          ...(tests && { tests }),
          ...(check.of && { of: { ...check.of, tests: totalOf(runs) } }),
        },
      ]
    }),
  )
  const current = runs.filter(({ settled }) => !settled)
  return { runs: [...assessed.values()], latest: latestOf(current, fresh).flatMap((run) => assessed.get(run) ?? []) }
}

/** Whether a check may itself be what another was waiting for. A test run prepares nothing, but a build or a script may. */
export function mayPrepare({ kind, key }: Check, previous: Check | undefined): boolean {
  return (kind === 'build' || kind === 'script') && previous?.key !== key
}
