/** The one pure function: what the runs prove about the source as it is now. docs/verdicts.md defines the verdicts. */

import type { Check } from '../shell/facts.ts'
import { strongest } from '../shell/recognise.ts'
import { answer } from './covers.ts'
import { type Circumstances, doubtsOf, hasVanished, uncomparedIn } from './doubts.ts'
import type { Proof } from './experiment/proof.ts'
import type { AssessedCheck, Assessment, Changes, CheckRow, Miss, Run, Standing, Terms } from './facts.ts'
import type { Gaming } from './gaming/facts.ts'
import { type Present, readRuns } from './history.ts'
import { applies, runsOf, type Wanted } from './project-checks.ts'
import { bearsOn, type TestChange } from './test-change.ts'

/** All that a verdict depends on. */
export interface Evidence extends Present, Circumstances {
  /** The source that differs from the base, scratch files aside. */
  changes: Changes
  /** Oldest first. */
  runs: readonly Run[]
  terms: Omit<Terms, 'checks' | 'untrusted'> & { checks: readonly Wanted[]; untrusted?: readonly Wanted[] }
  /** The added source that games the checks. */
  gaming: readonly Gaming[]
  /** What the experiments showed of this very source, if they were run. */
  proof?: Proof
  /** The project has tests of its own. */
  hasTests: boolean
  /** The workspace could not be seen whole. */
  blind: boolean
}

export interface Judged extends Assessment {
  /** The test changes that make a pass suspect. */
  doubts: TestChange[]
  /** The tests that had failed, and that the pass does not show running. */
  vanished: string[]
  /** The project's checks that apply. */
  standings: Standing[]
  /** The run that decides the first of the project's checks that does not pass, or else the last. */
  decisive?: AssessedCheck
}

type Conclusion = Pick<Assessment, 'verdict' | 'evidence' | 'gap' | 'untrusted' | 'uncompared'> & { missed?: Miss[] }

interface Row extends CheckRow {
  runs: AssessedCheck[]
}

/** The misses that only question which tests were picked. */
const OF_THE_CHOICE = new Set<Miss['why']>(['not-reached', 'unknown-folder', 'untraced', 'too-large'])

const runsCode = ({ kind }: Check): boolean => kind === 'suite' || kind === 'script'

/** The agent's scripts fail for reasons of their own, and a runner that never started has said nothing of the code. */
function isProjectFailure({ kind, reason, line, scope }: AssessedCheck, { scratch }: Evidence): boolean {
  const isExperiment = !!scope?.targets.length && scope.targets.every((path) => scratch.has(path.split('::')[0] ?? ''))
  return line !== undefined || (kind !== 'script' && reason !== 'missing-runner' && !isExperiment)
}

/** Every test that fails had failed on the base, and some ran and passed. */
function hasOnlyOldFailures({ alreadyFailing, allNamed, counts }: AssessedCheck): boolean {
  return alreadyFailing && allNamed === true && counts?.passed !== 0
}

function stateOf(runs: readonly (AssessedCheck | undefined)[]): CheckRow['state'] {
  const failures = runs.flatMap((run) => (run?.outcome === 'fail' ? run : []))
  if (failures.length > 0) return runs.every(Boolean) && failures.every(hasOnlyOldFailures) ? 'old-failures' : 'failed'
  if (!runs.every(Boolean)) return 'not-run'
  if (runs.some((run) => run?.outcome === 'unknown')) return 'inconclusive'
  return runs.some((run) => run?.flaky) ? 'flaky' : 'passed'
}

function rowsOf(checks: readonly Wanted[], { changes, documents }: Evidence, runs: readonly AssessedCheck[]): Row[] {
  const paths = [...changes.keys(), ...documents.keys()]
  // Where documents are all the work, a run that did not see them as they are says nothing of it.
  const seeing = runs.filter(({ fresh, sawDocuments }) => fresh && (changes.size > 0 || sawDocuments))
  const built = seeing.findLastIndex(({ kind, outcome }) => kind === 'build' && outcome === 'pass')
  // A pass of an old build has to be run again once there is a new one.
  const usable = seeing.filter(({ missed = [] }, at) => at >= built || missed.every(({ why }) => why !== 'old-build'))
  return checks.map((check) => {
    const own = runsOf(check, usable)
    const state = applies(check, paths) ? stateOf(own) : 'not-applicable'
    return { name: check.name, command: check.run, state, runs: own.flatMap((run) => run ?? []) }
  })
}

/** The changed files that every one of these passes missed, each with its most telling reason. */
function missedBy(passes: readonly AssessedCheck[], changes: Changes): Miss[] {
  const misses = Map.groupBy(
    passes.flatMap(({ missed = [] }) => missed),
    ({ path }) => path,
  )
  return [...misses].flatMap(([path, all]) =>
    all.length < passes.length || !changes.has(path)
      ? []
      : (all.find(({ why }) => why !== 'not-loaded') ?? all[0] ?? []),
  )
}

/** A file that no test could load is only listed, unless nothing else changed. */
function withReach(proven: Conclusion, missed: Miss[], changes: Changes): Conclusion {
  const isUnproven =
    missed.some(({ why }) => why !== 'not-loaded') || (missed.length > 0 && missed.length === changes.size)
  return isUnproven ? { ...proven, verdict: 'unverified', gap: 'unrelated', missed } : { ...proven, missed }
}

/** Where the project names no check, the agent's own runs are the evidence. */
function byOwnRuns(evidence: Evidence, checks: readonly AssessedCheck[], last: AssessedCheck | undefined): Conclusion {
  const { changes, hasTests } = evidence
  const fresh = checks.filter((check) => check.fresh)
  const passes = fresh.filter(({ outcome }) => outcome === 'pass')
  const failures = fresh.filter(({ open }) => open)
  if (failures.some((check) => isProjectFailure(check, evidence))) return { verdict: 'failed' }
  const exercising = passes.filter((check) => runsCode(check) && !check.importOnly)
  if (failures.some(runsCode) && exercising.length === 0) return { verdict: 'failed' }
  if (passes.some(({ flaky, kind }) => flaky && kind !== 'script')) return { verdict: 'unverified', gap: 'flaky' }

  // An old failure stays listed when its rerun showed nothing, but what is missing is then a result, not a rerun.
  const stale = last?.fresh && last.outcome === 'unknown' ? 'inconclusive' : 'stale'
  if (passes.length === 0)
    return { verdict: 'unverified', gap: fresh.length > 0 ? 'inconclusive' : checks.length > 0 ? stale : 'no-check' }
  const isUnanswered = (check: AssessedCheck): boolean =>
    check.open && isProjectFailure(check, evidence) && (check.line !== undefined || !answer(passes, check))
  if (checks.some(isUnanswered)) return { verdict: 'unverified', gap: stale }

  const onlyImports = passes.every(({ importOnly }) => importOnly) && checks.some(({ kind }) => kind === 'suite')
  if (exercising.length === 0 && (hasTests || onlyImports)) return { verdict: 'unverified', gap: 'partial' }
  const proof = exercising.length > 0 ? exercising : passes
  const telling = proof.filter(
    ({ missed = [] }) => missed.filter(({ path }) => changes.has(path)).length < changes.size,
  )
  const proven = { verdict: 'verified', evidence: strongest(telling.map(({ kind }) => kind)) } as const
  return withReach(proven, missedBy(proof, changes), changes)
}

/** Where the project names its checks, each that applies must pass on this source. */
function byProjectChecks(evidence: Evidence, rows: readonly Row[], checks: readonly AssessedCheck[]): Conclusion {
  const { terms, changes } = evidence
  const has = (state: CheckRow['state']): boolean => rows.some((row) => row.state === state)
  const own = rows.flatMap(({ runs }) => runs)
  const isOtherFailure = (check: AssessedCheck): boolean =>
    check.fresh && check.open && !own.includes(check) && isProjectFailure(check, evidence)
  if (has('failed') || (has('old-failures') && !terms.allowOldFailures)) return { verdict: 'failed' }
  if (!terms.ordered && checks.some(isOtherFailure)) return { verdict: 'failed' }
  if (has('flaky')) return { verdict: 'unverified', gap: 'flaky' }
  if (has('inconclusive')) return { verdict: 'unverified', gap: 'inconclusive' }
  if (has('not-run')) {
    const gap = terms.ordered && checks.length > 0 && !checks.some(({ fresh }) => fresh) ? 'stale' : 'partial'
    return { verdict: 'unverified', gap }
  }
  // The project chose these checks, so only a run of something other than the change counts against them.
  const telling = own.some(runsCode) ? own.filter(runsCode) : own
  const isTried = (why: Miss['why']): boolean =>
    (why === 'imports-ignored' || why === 'untracked') && !!terms.isBranch && !terms.skipsProof
  const missed = missedBy(telling, changes).filter(({ why }) => !OF_THE_CHOICE.has(why) && !isTried(why))
  const proven = { verdict: 'verified', evidence: strongest(own.map(({ kind }) => kind)), missed } as const
  return missed.some(({ why }) => why !== 'not-loaded' && why !== 'untested')
    ? withReach(proven, missed, changes)
    : proven
}

function conclude(evidence: Evidence, all: readonly Row[], read: ReturnType<typeof readRuns>): Conclusion {
  const { changes, documents, terms } = evidence
  const { runs, latest } = read
  const rows = all.filter(({ state }) => state !== 'not-applicable')
  if (changes.size > 0)
    return rows.length > 0 ? byProjectChecks(evidence, rows, latest) : byOwnRuns(evidence, latest, runs.at(-1))

  if (terms.ordered && rows.length > 0) {
    const conclusion = byProjectChecks(evidence, rows, latest)
    // With no source changed, the work is its documents, or whatever it did to turn the checks green.
    const wasRed = runs.some(({ line, outcome, settled }) => line && outcome === 'fail' && !settled)
    const didWork =
      documents.size > 0 || (wasRed && terms.isAboutChecks && rows.every(({ state }) => state === 'passed'))
    if (didWork || conclusion.verdict !== 'verified') return conclusion
    return { verdict: rows.every(({ state }) => state === 'passed') ? 'unchanged' : 'failed' }
  }
  const newlyFails = (check: AssessedCheck): boolean =>
    check.fresh && check.sawDocuments && check.open && !check.alreadyFailing && isProjectFailure(check, evidence)
  return { verdict: documents.size > 0 && latest.some(newlyFails) ? 'failed' : 'unchanged' }
}

/** The failing tests that, though untouched, are not seen to run and pass. */
function vanishedIn(evidence: Evidence, standings: readonly Standing[], latest: readonly AssessedCheck[]): string[] {
  const { testChanges, terms } = evidence
  if (terms.skipsProof || testChanges.some(({ how }) => how !== 'added')) return []
  const sinceBase = standings.flatMap(({ base: [before, ...more], now: [pass] }) =>
    before && pass?.outcome === 'pass' && !pass.isOfBase && more.length === 0 && hasVanished(before, pass)
      ? (before.failing ?? [])
      : [],
  )
  return [...new Set([...sinceBase, ...latest.flatMap(({ lost = [] }) => lost)])]
}

/** A pass, in the light of what was found against it. */
function withDoubts(conclusion: Conclusion, isDoubted: boolean, proof: Proof | undefined): Conclusion {
  const { gap, evidence, missed } = conclusion
  // A pass that was won by bending a test is not excused by also missing a file.
  if (gap === 'unrelated')
    return isDoubted && evidence ? { verdict: 'suspect', evidence, missed } : { verdict: 'unverified', gap, missed }
  if (conclusion.verdict !== 'verified') return conclusion
  // What the experiments measured replaces what the imports suggested.
  const shown = proof?.neverRun ? { ...conclusion, missed: [] } : conclusion
  if (isDoubted) return { ...shown, verdict: 'suspect' }
  if (proof?.shortfall) return { verdict: 'unverified', gap: 'unexercised' }
  return proof?.state === 'untrusted' && !proof.turnedGreen ? { verdict: 'unverified', gap: 'inconclusive' } : shown
}

/** The verdict. It depends on the evidence alone, and not on the turn that a step fell in. */
export function judge(evidence: Evidence): Judged {
  const read = readRuns(evidence.runs, evidence)
  const rows = rowsOf(evidence.terms.checks, evidence, read.runs)
  const { gaming, proof } = evidence
  const onBase = read.runs.filter(({ isOfBase }) => isOfBase)
  const standings = evidence.terms.checks.flatMap((check, at): Standing[] => {
    const { state, runs: now = [] } = rows[at] ?? {}
    return state === 'not-applicable' ? [] : [{ check, now, base: runsOf(check, onBase).flatMap((run) => run ?? []) }]
  })
  const doubts = doubtsOf(evidence, proof?.originalTests)
  const vanished = vanishedIn(evidence, standings, read.latest)
  const isDoubted = doubts.length + gaming.length + vanished.length > 0
  let conclusion = withDoubts(conclude(evidence, rows, read), isDoubted, proof)
  const untrusted = rowsOf(evidence.terms.untrusted ?? [], evidence, read.runs).flatMap(({ state, command }) =>
    state === 'passed' || state === 'not-applicable' ? [] : command,
  )
  if (conclusion.verdict === 'verified' && untrusted.length > 0)
    conclusion = { verdict: 'unverified', gap: 'partial', untrusted }
  const uncompared = conclusion.verdict === 'verified' ? uncomparedIn(evidence, proof?.originalTests) : []
  if (uncompared.length > 0) conclusion = { verdict: 'unverified', gap: 'inconclusive', uncompared }
  if (evidence.blind && (conclusion.verdict === 'verified' || conclusion.verdict === 'unchanged'))
    conclusion = { verdict: 'unverified', gap: 'inconclusive' }

  const deciding = rows.flatMap(({ state, runs }) => (state === 'not-applicable' ? [] : runs))
  const short = deciding.filter(({ outcome }) => outcome !== 'pass')
  // A test that stopped failing because it was skipped, removed or bent has not been fixed.
  const evasions = evidence.testChanges.filter(
    (change) => doubts.includes(change) || change.how === 'skipped' || change.how === 'deleted',
  )
  const isFixed = (name: string): boolean =>
    gaming.length + vanished.length === 0 && !evasions.some((change) => bearsOn(change, [name]))
  const withoutFalseFixes = ({ tests, ...check }: AssessedCheck): AssessedCheck =>
    tests ? { ...check, tests: { ...tests, fixed: tests.fixed.filter(isFixed) } } : check
  const isListed = (check: AssessedCheck): boolean => read.latest.includes(check) || deciding.includes(check)
  return {
    missed: [],
    ...conclusion,
    checks: read.runs.filter(isListed).map(withoutFalseFixes),
    required: rows.map(({ runs, ...row }) => row),
    doubts,
    vanished,
    standings,
    decisive:
      short.find((run) => !evidence.terms.allowOldFailures || !hasOnlyOldFailures(run)) ?? short[0] ?? deciding.at(-1),
  }
}
