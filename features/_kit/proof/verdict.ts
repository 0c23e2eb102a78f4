/** What the checks run so far prove about the source as it is now. docs/verdicts.md defines the verdicts. */

import { isLooseTest } from '../base/files.ts'
import type { Check, Scope } from '../shell/facts.ts'
import { baseName } from '../shell/paths.ts'
import { strongest } from '../shell/recognise.ts'
import { includes } from '../shell/scope.ts'
import type { AssessedCheck, Assessment, Changes, Run } from './facts.ts'

/** Whether `pass` is a pass of the check that failed, or of one that includes it. */
export function covers(pass: Check, failure: Check): boolean {
  if (pass.outcome !== 'pass' || !isOfTheWork(pass)) return false
  if (pass.key === failure.key) return true
  const passed = [pass.scope ?? [], pass.parts ?? []].flat()
  const isPassed = (scope: Scope): boolean => passed.some((outer) => includes(outer, scope))
  if (failure.scope && isPassed(failure.scope)) return true
  if (failure.parts?.length) return failure.parts.every(isPassed)
  return isWholeSuiteOf(pass, failure)
}

/** `make test` includes `pytest tests/a.py` when it is seen to be pytest, run on the whole project. */
function isWholeSuiteOf({ scope, runner, parts }: Check, failure: Check): boolean {
  if (!scope || !failure.scope || parts || runner === undefined || runner !== failure.runner) return false
  const isPlain = picksOf(scope).length + scope.flags.length === 0
  return isMainTask(scope) && isPlain && !isTask(failure.scope) && scope.dir === failure.scope.dir
}

const isTask = ({ tool }: Scope): boolean => /^(?:npm|make|just|task|mise|rake|composer) /.test(tool)
const isMainTask = (scope: Scope): boolean =>
  isTask(scope) && / (?:tests?|check|ci)(?:[:-](?:all|ci|run))?$/.test(scope.tool)

/** The names of the files, folders and tests that a check is limited to. */
function picksOf({ targets, names }: Scope): string[] {
  const files = targets.filter((target) => target !== '...').map((target) => baseName(target.replace(/\/\.\.\.$/, '')))
  return [...files, ...names].flatMap((name) => name.split(/::|\|| or /))
}

/** The verdict on the source as `changes` describes it, given every run so far, oldest first. Never `suspect`. */
export function assess(changes: Changes, runs: readonly Run[]): Assessment {
  const relevant = runs.filter((run) => isRelevant(run, changes))
  const freshStates = new Set(
    [...new Set(runs.map((run) => run.changes))].filter((then) => isSameSource(then, changes)),
  )
  const isFresh = (run: Run): boolean => run.ranOn === undefined && freshStates.has(run.changes)
  const latest = latestRuns(relevant, isFresh)
  const before = relevant.filter((run) => run.outcome === 'fail' && run.reason === undefined && ranOnOriginal(run))
  const checks = latest.map((run): AssessedCheck => {
    const { changes: _, ...check } = run
    const failed = run.outcome === 'fail'
    return {
      ...check,
      fresh: isFresh(run),
      open:
        failed &&
        isOfTheWork(run) &&
        !relevant
          .slice(relevant.indexOf(run) + 1)
          .some((later) => covers(later, run) && (isFresh(later) || !isFresh(run))),
      alreadyFailing: failed && before.some((old) => old.key === run.key || covers({ ...run, outcome: 'pass' }, old)),
    }
  })
  const conclusion = conclude(changes, checks)
  // An old failure stays listed when its rerun showed nothing, but what is missing is then a result, not a rerun.
  const last = relevant.at(-1)
  if (conclusion.gap === 'stale' && last?.outcome === 'unknown' && isFresh(last)) conclusion.gap = 'inconclusive'
  return { ...conclusion, checks }
}

function conclude(changes: Changes, checks: readonly AssessedCheck[]): Omit<Assessment, 'checks'> {
  if (changes.size === 0) return { verdict: 'unchanged' }
  const fresh = checks.filter((check) => check.fresh)
  const passes = fresh.filter(({ outcome }) => outcome === 'pass')
  const failures = fresh.filter(({ open }) => open)
  const runsCode = ({ kind }: Check): boolean => kind === 'suite' || kind === 'script'
  if (failures.some(isProjectFailure)) return { verdict: 'failed' }
  if (failures.some(runsCode) && !passes.some(runsCode)) return { verdict: 'failed' }
  const evidence = strongest(passes.map(({ kind }) => kind))
  if (!evidence)
    return { verdict: 'unverified', gap: fresh.length > 0 ? 'inconclusive' : checks.length > 0 ? 'stale' : 'no-check' }
  const isUnanswered = (check: AssessedCheck): boolean =>
    check.open && isProjectFailure(check) && !passes.some((pass) => answers(pass, check))
  return checks.some(isUnanswered) ? { verdict: 'unverified', gap: 'stale' } : { verdict: 'verified', evidence }
}

/** The agent's scripts fail for reasons of their own, and a runner that never started has said nothing of the code. */
function isProjectFailure({ kind, reason, by }: AssessedCheck): boolean {
  return by === 'proctor' || (kind !== 'script' && reason !== 'missing-runner')
}

/**
 * Whether a fresh pass speaks to a failure from before the last edit. It need not include all of that check, since
 * fixing a test and running it alone is sound; but it must prove as much, and not be of some other part of it.
 */
function answers(pass: AssessedCheck, failure: AssessedCheck): boolean {
  if (failure.by === 'proctor' || strongest([pass.kind, failure.kind]) !== pass.kind) return false
  if (failure.kind !== 'suite' || failure.reason === 'timeout' || !pass.scope || !failure.scope) return true
  const isOfAll = picksOf(failure.scope).length === 0
  const picks = picksOf(pass.scope)
  if (picks.length === 0) return !isOfAll || !isTask(pass.scope) || isMainTask(pass.scope)
  if (failure.counts && pass.counts && pass.counts.passed < failure.counts.failed) return false
  const isPart = isOfAll || covers({ ...failure, outcome: 'pass' }, pass)
  return !isPart || picks.some((name) => failure.excerpt?.includes(name))
}

/** The latest run of each check. A run that shows nothing, or is of other source, does not replace one that counts. */
function latestRuns(runs: readonly Run[], isFresh: (run: Run) => boolean): Run[] {
  const latest = new Map<string, Run>()
  for (const run of runs) {
    const previous = latest.get(run.key)
    const showsNothing = run.outcome === 'unknown' || run.reason === 'missing-runner'
    if (previous && isFresh(previous) && (!isFresh(run) || (showsNothing && previous.outcome !== 'unknown'))) continue
    if (previous?.outcome === 'fail' && (run.outcome === 'unknown' || !isOfTheWork(run))) continue
    latest.delete(run.key)
    latest.set(run.key, run)
  }
  return [...latest.values()]
}

function isRelevant({ subjects, ranOn, by }: Run, changes: Changes): boolean {
  if (by === 'proctor') return true
  if (ranOn === 'elsewhere') return false
  return (
    subjects === undefined ||
    [...changes.keys()].some((path) => path.split('/').some((part) => subjects.includes(part)))
  )
}

const isOfTheWork = ({ ranOn }: Check): boolean => ranOn === undefined || ranOn === 'earlier'

function ranOnOriginal({ changes, ranOn }: Run): boolean {
  return ranOn === 'original' || [...changes.values()].every(({ how }) => how === 'added')
}

function isSameSource(then: Changes, now: Changes): boolean {
  if (then === now) return true
  for (const [path, change] of then) if (!now.has(path) && change.how !== 'added') return false
  for (const [path, change] of now) {
    // One more experiment beside a change that was already checked leaves that check standing.
    if (!then.has(path) && change.how === 'added' && isLooseTest(path) && then.size > 0) continue
    if (then.get(path)?.version !== change.version) return false
  }
  return true
}
