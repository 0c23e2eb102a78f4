/** Judges a finished shell command: which of its checks passed, and whether it really failed. */

import { digest } from '../base/digest.ts'
import { either } from '../base/patterns.ts'
import { maskEchoes, maskSecrets } from '../base/secrets.ts'
import { type Candidate, failedStep, stalledStep } from './culprit.ts'
import { isPlumbing, onlyLooks } from './effects.ts'
import { type Check, type Failure, type Judgement, NO_ERROR_SHOWN } from './facts.ts'
import { readFailing } from './failing/failing.ts'
import { summariesDue, summariesDueOf } from './failing/finish.ts'
import { FAILURE_LINES, type Mark } from './formats.ts'
import { framesOf } from './frames.ts'
import { mayHideRun } from './hidden-runs.ts'
import { diagnose } from './output.ts'
import { parseShell } from './parse.ts'
import { resolvePath } from './paths.ts'
import { decides, display, isHollow, type Plan, type PlannedCheck, partsOf } from './plan.ts'
import { runsCode, strongest } from './recognise.ts'
import { type Report, readReport } from './report.ts'
import { boundKey, keyOf, stepKey } from './scope.ts'
import { type Evidence, settle } from './settle.ts'
import { shownExitCode } from './shown.ts'
import type { Step } from './step.ts'
import { isReadWhole, linesOf } from './text.ts'
import { type View, viewOf, withoutEchoes, withoutLabels } from './view.ts'

export interface ShellResult {
  /** Null when the command was killed, refused or left running. */
  exitCode: number | null
  timedOut?: boolean
  /** Some of the output was dropped before it got here. */
  truncated?: boolean
  /** Standard output and errors together. */
  output: string
}

const EXCERPT_CHARS = 600
/** `timeout` exits with this code. */
const TIMED_OUT = 124
/** Ctrl-C, and a reader such as `head` closing the pipe: neither is the program's fault. */
const INTERRUPTED = [130, 141]

/** Tools that may run one test runner in each of several packages. */
const STARTS_OTHERS = /^(?:npm|turbo|nx|lerna|make|just|task|mise|tox|nox)\b|[/.]/

const ASSERTION = either(
  /(?<!console\.)\bassert(?:\.\w+){0,2}\(/,
  /\b(?:\w{0,20}[eE]qual|ok|throws|expect)\(/,
  /\bthrow |\bprocess\.exit(?:\(|Code *= *)[^0) ]/,
)
/** A line of code, and no comment, that can fail a program by itself. */
const BARE_ASSERTION = new RegExp(String.raw`^(?![ \t]*(?:\/\/|\*)).{0,200}?${ASSERTION}`, 'm')

/** Programs beside the read-only ones whose non-zero exit is an answer. */
const QUESTIONS =
  /^(?:pkill|kill|killall|hash|ag|ack|(?:pip3?|npm|pnpm|brew) (?:show|list|ls|outdated|view)|git (?:config|diff|grep))\b/

/** What a shell command did, from its plan and its result. */
export function judgeShell(plan: Plan, result: ShellResult): Judgement {
  const role = plan.hasCheck ? 'check' : plan.readsOnly ? 'probe' : 'change'
  if (!plan.hasCheck && result.exitCode === 0 && !result.timedOut) return { role, outcome: 'pass', checks: [] }
  const lines = linesOf(result.output)
  const { judged, culprit } = judgeChecks(plan, result, lines)
  const checks = judged.map(({ check }) => check)
  const failed = judged.find(({ check }) => check.outcome === 'fail')
  const step = failed?.step ?? (judged.some((entry) => entry.step === culprit) ? undefined : culprit)
  if (!step || (!failed && !isFailure(step, result))) {
    const passed = checks.length > 0 && checks.every(({ outcome }) => outcome === 'pass')
    return { role, outcome: passed ? 'pass' : 'unknown', checks }
  }
  const { excerpt, error, signature } = diagnose(result.output, EXCERPT_CHARS, framesOf(plan))
  // The output may repeat what only the command shows to be a secret.
  const hidden = (text: string): string => maskEchoes(text, plan.command)
  for (const check of checks) if (check.outcome === 'fail' && excerpt) check.excerpt = hidden(excerpt)
  const red = failedRuns(judged)
  const named = red[0] && namesOf(red[0], red.length === 1 && summariesDueOf(red[0].planned, plan), plan, result)
  for (const { check } of red) Object.assign(check, named)
  const failure: Failure = {
    key: failed?.check.key ?? hidden(stepKey(step)),
    program: hidden(step.program) || 'shell',
    error: isTimeout(result)
      ? 'timed out'
      : hidden(error) || (result.exitCode ? `exit code ${result.exitCode}` : NO_ERROR_SHOWN),
    signature,
  }
  return { role, outcome: 'fail', checks, failure }
}

/** The one check that a verify command is, whatever its programs: the person chose it, so exit 0 passes. */
export function judgeVerify(plan: Plan, result: ShellResult): Check {
  const lines = linesOf(result.output)
  const { judged } = judgeChecks(plan, result, lines)
  const inner = judged.map(({ check }) => check)
  const failed = inner.find(({ outcome, kind }) => outcome === 'fail' && (kind !== 'script' || result.exitCode !== 0))
  const suites = inner.filter(({ kind }) => kind === 'suite')
  const isEmpty = suites.length > 0 && suites.every(({ reason }) => reason === 'no-tests')
  const { counts, runner, excerpt } = failed ?? suites[0] ?? inner[0] ?? {}
  const check: Check = {
    ...identity(plan),
    command: display(plan.command),
    outcome: 'pass',
    ...(counts && { counts, runner }),
  }
  if (suites.some(({ counts }) => counts)) check.kind = 'suite'
  if (isEmpty && !failed && !isTimeout(result))
    return { ...check, outcome: 'unknown', reason: 'no-tests', ...(excerpt && { excerpt }) }
  if (result.exitCode === 0 && !failed && !result.timedOut) return { ...check, ...(excerpt && { excerpt }) }
  const reason = isTimeout(result) ? 'timeout' : result.exitCode === 127 ? 'missing-runner' : failed?.reason
  const red = failedRuns(judged)
  const isRest = ({ outcome, kind, counts }: Check): boolean => outcome === 'pass' || (kind === 'suite' && !!counts)
  const isAlone = judged.every((entry) => (red.length === 1 && entry === red[0]) || isRest(entry.check))
  return {
    ...check,
    outcome: 'fail',
    ...(reason && { reason }),
    ...namesOf(red[0], isAlone && summariesDue(plan), plan, result),
    excerpt: maskEchoes(diagnose(result.output, EXCERPT_CHARS, framesOf(plan)).excerpt, plan.command),
  }
}

/** The failed checks that may have run tests. */
function failedRuns(judged: readonly Judged[]): Judged[] {
  return judged.filter(({ check }) => check.outcome === 'fail' && runsCode(check))
}

/** The failing tests in a result. `due` is false when they cannot be all that failed. */
function namesOf(
  run: Judged | undefined,
  due: number | false,
  { context }: Plan,
  result: ShellResult,
): Pick<Check, 'failing' | 'allNamed'> {
  const { output, truncated, exitCode } = result
  const wasKilled = exitCode === null || isTimeout(result) || INTERRUPTED.includes(exitCode)
  return readFailing({
    planned: run?.planned,
    root: context.root,
    output,
    view: truncated ? 'some' : (run?.view ?? 'all'),
    due: due === false || wasKilled ? Number.POSITIVE_INFINITY : due,
  })
}

function identity({ checks, steps }: Plan): Pick<Check, 'key' | 'kind' | 'scope' | 'parts' | 'env'> {
  const kind = strongest(checks.map(({ check }) => check.kind)) ?? 'suite'
  const parts = partsOf(steps, checks)
  const [only] = checks
  if (only && checks.length === 1 && !steps.some((step) => step !== only.step && decides(step))) {
    const { key, scope, parts, env } = only.check
    return { key, kind, ...(scope && { scope }), ...(parts && { parts }), ...(env && { env }) }
  }
  const keys = parts.length > 0 ? parts.map(keyOf) : steps.map(stepKey)
  const envs = checks.flatMap(({ check }) => check.env ?? [])
  return { key: boundKey(keys.join(' && ')), kind, parts, ...(envs.length > 0 && { env: digest(envs).slice(0, 12) }) }
}

const isTimeout = ({ timedOut, exitCode }: ShellResult): boolean => timedOut === true || exitCode === TIMED_OUT

function isFailure(step: Step, result: ShellResult): boolean {
  if (isTimeout(result) || result.exitCode === 127 || step.program === 'cd' || step.program === 'exit') return true
  if (step.writes.length > 0 && isPlumbing(step)) return true
  return !onlyLooks(step) && !QUESTIONS.test(`${step.program} ${step.args[0]}`)
}

interface Judged {
  step: Step
  planned: PlannedCheck
  view: View
  check: Check
}

function judgeChecks(plan: Plan, result: ShellResult, output: readonly string[]): { judged: Judged[]; culprit?: Step } {
  const { steps } = plan
  const exitCode = result.timedOut || INTERRUPTED.includes(result.exitCode ?? 0) ? null : result.exitCode
  const banner = bannerSteps(output)
  const lines = withoutLabels(withoutEchoes(output, [...steps, ...banner]), steps)
  const report: Report = plan.hasCheck
    ? readReport(lines, (file) => hasBareAssertions(plan, file))
    : { tallies: [], marks: [] }
  const lineCount = lines.length - Number(lines.at(-1) === '')
  const failures = [...new Set(report.tallies.flatMap(({ runner }) => FAILURE_LINES[runner] ?? []))]
  const candidates = plan.checks.map((check): Candidate => {
    const planned =
      banner.length > 0 && isHollow(banner) && plan.checks.length === 1 && check.indirect
        ? { ...check, hollow: true }
        : check
    const view = viewOf(planned.step, steps, lineCount, failures)
    const share = shareOf(check, plan.checks, report, view === 'none')
    const evidence = {
      ...share,
      mayHideRun: mayHideRun(planned, { ...share, view }, plan, lineCount),
      view,
      lines,
      finished: exitCode !== null,
    }
    return { planned, evidence, byOutput: settle(planned, undefined, evidence) }
  })
  const culprit = isTimeout(result)
    ? stalledStep(steps, candidates)
    : exitCode
      ? failedStep(steps, candidates, lines)
      : undefined
  const culpritAt = culprit ? steps.indexOf(culprit) : -1
  const judged = candidates.flatMap(({ planned, evidence, byOutput }) => {
    const { step } = planned
    const at = steps.indexOf(step)
    if (culprit?.proven && at > culpritAt && step.joint !== '|') return []
    const passedOn = step.proven && (exitCode === 0 || (at < culpritAt && !isTimeout(result)))
    const code =
      step === culprit ? (exitCode ?? undefined) : passedOn ? 0 : shownExitCode(step, steps, output, exitCode)
    const settled = code === undefined ? byOutput : settle(planned, code, evidence)
    const check: Check = { ...planned.check, ...settled }
    if ((step === culprit && isTimeout(result)) || code === TIMED_OUT)
      Object.assign(check, { outcome: 'fail', reason: 'timeout' })
    // `npm run check` and `mvn package` turn out to be suites when they report tests.
    if (planned.indirect && evidence.tallies.some(({ passed, failed }) => passed + failed > 0)) check.kind = 'suite'
    if (check.counts && plan.checks.length === 1 && showsEverySummary(planned, evidence, result)) check.countsAll = true
    if (check.excerpt) check.excerpt = maskSecrets(check.excerpt)
    return [{ step, planned, view: evidence.view, check }]
  })
  return { judged, culprit }
}

/** Whether all of the output was read, or else the one summary of a runner that prints no other. */
function showsEverySummary(
  { check, indirect }: PlannedCheck,
  { view, tallies }: Evidence,
  result: ShellResult,
): boolean {
  if (view === 'all' && !result.truncated && isReadWhole(result.output)) return true
  const isOneRunner = !indirect || (check.parts?.length === 1 && !check.parts[0]?.tool.match(STARTS_OTHERS))
  return isOneRunner && tallies.length === 1 && !tallies[0]?.partial
}

/** Whether a file that one of the checks ran fails by itself, with no test framework, when the code is wrong. */
function hasBareAssertions({ checks, context: { read } }: Plan, file: string): boolean {
  const dirs = new Set(checks.map(({ check, step }) => check.scope?.dir ?? step.dir))
  return [...dirs].some((dir) => {
    const text = read?.(resolvePath(dir, file)) ?? ''
    return !text.includes('node:test') && BARE_ASSERTION.test(text)
  })
}

/** The commands of a package script, which npm and pnpm print under its name before they run it. */
function bannerSteps(lines: readonly string[]): Step[] {
  const banners = lines.filter((line) => line.startsWith('> '))
  return banners.length === 2 && lines.slice(0, 3).includes(banners[1] ?? '')
    ? parseShell(banners[1]?.slice(2) ?? '')
    : []
}

/** The part of a report that is about one of a command's checks. */
function shareOf(own: PlannedCheck, all: readonly PlannedCheck[], report: Report, isHidden: boolean): Report {
  const { kind } = own.check
  const suites = all.filter(({ check }) => check.kind === 'suite')
  const reporters =
    suites.length > 0 ? suites : all.filter(({ check, indirect }) => indirect || check.kind === 'script')
  const at = isHidden ? -1 : reporters.indexOf(own)
  const tallies =
    at < 0 ? [] : report.tallies.length === reporters.length ? report.tallies.slice(at, at + 1) : report.tallies
  // The same tests run three times are not three times as many.
  const perRound = tallies.length / (own.step.dynamic ? 1 : (own.step.repeats ?? 1))
  const isRepeat = Number.isInteger(perRound) && tallies.every(({ failed }) => failed === 0)
  const runs = all.filter(({ check }) => runsCode(check))
  const marks = report.marks.filter((mark) => {
    if (mark.says === 'pass') return !isHidden && (mark.kind === kind || (own.indirect && kind !== 'suite'))
    if (mark.says === 'crash') return runs.length === 0 || runs.includes(own)
    if (mark.says === 'missing') return namesOneOf(mark.text, [own]) || !namesOneOf(mark.text, all)
    if (mark.says === 'empty') return true
    if (mark.kind === undefined) {
      const isExplained = report.marks.some((other) => other.says === 'fail' && other.kind)
      return all.length === 1 || (!isExplained && blamedFor(mark, all, report).includes(own))
    }
    return mark.kind === kind || !all.some(({ check }) => check.kind === mark.kind)
  })
  return { tallies: isRepeat ? tallies.slice(0, perRound) : tallies, marks }
}

/** The checks that a task runner's own word of failure may be about. A suite that reported passes is the last. */
function blamedFor({ by }: Mark, all: readonly PlannedCheck[], { tallies }: Report): readonly PlannedCheck[] {
  const suites = all.filter(({ check }) => check.kind === 'suite')
  const allPassed = tallies.length >= suites.length && tallies.every(({ failed }) => failed === 0)
  const named = all.filter(({ step }) => by?.test(step.program))
  const able = [named, all.filter(({ indirect }) => indirect)].find(({ length }) => length > 0) ?? all
  const silent = able.filter((check) => !allPassed || !suites.includes(check))
  return silent.length > 0 ? silent : able
}

function namesOneOf(line: string, checks: readonly PlannedCheck[]): boolean {
  const named = line.split(/[\s:'"]+/)
  return checks.some(
    ({ step, check }) => named.includes(step.program) || named.includes(check.scope?.tool.split(' ').at(-1) ?? ''),
  )
}
