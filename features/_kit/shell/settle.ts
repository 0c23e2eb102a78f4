/** Settles one check from its exit code where that is known, and from what it printed where it is not. */

import { either } from '../base/patterns.ts'
import type { Check } from './facts.ts'
import type { Mark } from './formats.ts'
import type { PlannedCheck } from './plan.ts'
import type { Report, Tally } from './report.ts'
import type { View } from './view.ts'

export type Settled = Pick<Check, 'outcome' | 'reason' | 'counts' | 'excerpt' | 'runner'>

/** What the result shows of one check. */
export interface Evidence extends Report {
  view: View
  /** The output, without what the command echoed. */
  lines: readonly string[]
  /** A filter may hide that a later test program died. */
  mayHideRun: boolean
  /** The command ran to its end. */
  finished: boolean
}

const FEW_LINES = 12

/** A script's own word that it went wrong, though it exits 0. */
const SAYS_FAILED =
  /^\s*(?:[✗✘❌]|\[?FAIL(?:ED|URE)?\b(?!: 0|S))|\b(?:[Ss]ome|[1-9]\d*) (?:tests?|checks?) failed|^Assertion failed\b/u
/** What npm and Make add around a program's output. */
const ASIDE = /^(?:npm (?:warn|WARN|notice)\b|g?make(?:\[\d+\])?: Leaving )/
/** The last line of a test program that died, under a script or a Makefile that hid its exit code. */
const DIED = /^(?:Node\.js v\d|AssertionError\b|g?make: \[.*\] Error \d+ \(ignored\))/
const PASSED = either(
  /ok|pass(?:ed)?|all good|(?:all|[1-9]\d*) passed/,
  /(?:all )?(?:[1-9]\d* )?(?:tests?|checks?|assertions?) (?:pass(?:ed)?|ok)/,
  /(?:全部|所有)?(?:测试)?(?:全部)?通过/,
)
/** The summary of a project's hand-written test program. */
const SAYS_PASSED = new RegExp(`^[\\s✓✔✅]*${PASSED}[.!。！]?$`, 'iu')
/** The closing words of a script that ran to its end. */
const SAYS_ALL_PASSED = /^[\s✓✔✅]*all (?:[1-9]\d* )?(?:tests?|checks?|assertions?) passed\b/iu
const SAYS_ERROR = /^(?:Error|ERROR|Exception|Unexpected error)\b/
/** Any hint of trouble, which stops silence from being read as success. */
const TROUBLE = new RegExp(
  either(
    /\b(?:error|err!|fail(?:ed|ure)?|fatal|denied|killed|terminated|aborted|missing|undefined|invalid|unexpected)\b/,
    /\b(?:cannot|can't|could not|unable|not (?:found|assignable)|no such)\b/,
    /[✖✗✘❌×]|^\S+:\d+:\d+|^\s+\^|^\s+at /,
  ),
  'i',
)
const HARMLESS = /\b(?:0|no|without) (?:errors?|fail\w*)|warn|^[$>] /i

/** The outcome of a check whose own exit code is `code`, or was masked when that is undefined. */
export function settle(planned: PlannedCheck, code: number | undefined, evidence: Evidence): Settled {
  const { tallies, marks, view } = evidence
  const total = sum(tallies)
  const mark = (says: Mark['says']): string | undefined => marks.find((found) => found.says === says)?.text
  const counted: Partial<Settled> =
    tallies.length === 0
      ? {}
      : { runner: tallies[0]?.runner, ...(tallies.some(({ uncounted }) => uncounted) ? {} : { counts: total }) }
  const result = (outcome: Check['outcome'], reason?: Check['reason'], excerpt?: string): Settled => ({
    outcome,
    ...(reason && { reason }),
    ...(excerpt && { excerpt }),
    ...counted,
  })
  const { kind } = planned.check
  const ran = total.passed + total.failed > 0
  const summary =
    tallies
      .slice(-3)
      .map(({ text }) => text)
      .join('\n') || mark('pass')

  if (planned.hollow && !mark('crash')) return result('unknown', 'no-tests')
  if (code === 126 || code === 127) return result('fail', ran ? undefined : 'missing-runner')
  // A wrapper may swallow the exit code of a runner that it could not start, but then it has little else to say.
  const mayNotHaveRun = code === 0 ? planned.indirect && kind === 'suite' && evidence.lines.length < FEW_LINES : true
  if (mark('missing') && mayNotHaveRun && !mark('pass') && (!ran || isMistypedLabel(evidence, total.passed))) {
    return result('fail', kind === 'script' && mark('crash') ? undefined : 'missing-runner')
  }
  if (kind === 'suite' && code !== 0 && tallies.length === 0 && crashedInLibrary(evidence)) {
    return result('fail', 'missing-runner')
  }
  if (total.failed > 0 && !(code === 0 && isQuoted(planned, tallies))) return result('fail')
  const isBroken = marks.some((found) => found.says === 'crash' || (found.says === 'fail' && found.kind !== undefined))
  const foundNone = !ran && (mark('empty') !== undefined || tallies.length > 0)
  if (kind === 'suite' && foundNone && (code === 0 || !isBroken)) {
    // The summaries that a filter let through may be those of the empty packages only.
    if (view === 'all' || !tallies.some(({ partial }) => partial))
      return result('unknown', 'no-tests', mark('empty') ?? summary)
    return code === 0 ? result('pass') : result('unknown', 'masked')
  }
  if (code !== undefined && code !== 0)
    return kind === 'script' && showsUsage(evidence) ? result('unknown') : result('fail')
  const ending = evidence.lines.filter((line) => line && !ASIDE.test(line)).slice(-3)
  // A hand-written test program may report its failure and still exit 0.
  const isHandWritten = kind === 'suite' && planned.indirect && tallies.length === 0 && !mark('pass')
  const last = ending.at(-1) ?? ''
  if (isHandWritten && view !== 'none' && (SAYS_FAILED.test(last) || DIED.test(last))) return result('fail')
  if (kind === 'script' && !ran) {
    const crashed =
      mark('crash') !== undefined &&
      (code === undefined || evidence.lines.some((line) => line.startsWith('Traceback (')))
    if (crashed || ending.some((line) => SAYS_FAILED.test(line))) return result('fail')
    if (SAYS_ERROR.test(last)) return result('unknown')
  }
  if (code === 0) return result('pass', undefined, summary)

  if (mark('fail') || (mark('crash') && !ran)) return result('fail')
  const seesFailures = showsEnd(view) || view === 'failures' || (view === 'last' && endsWithVerdict(tallies))
  const seesAll = !evidence.mayHideRun && (seesFailures || !tallies.some(({ partial }) => partial))
  if (ran && seesAll) return result('pass', undefined, summary)
  if (mark('pass') && view !== 'none') return result('pass', undefined, summary)
  if (kind === 'suite' && endsInDots(evidence, last)) return result('pass')
  if (isHandWritten && view === 'all' && SAYS_PASSED.test(last) && endsCleanly(planned, evidence))
    return result('pass', undefined, last.trim())
  const saysAllPassed = kind === 'script' && showsEnd(view) && SAYS_ALL_PASSED.test(last)
  if (saysAllPassed && ranCleanly(planned, evidence)) return result('pass', 'masked')
  // Compilers and linters have no summary: they report failure, at the end, and otherwise say nothing of it.
  const isQuiet = kind === 'build' || (kind === 'lint' && !evidence.lines.some(isWarning))
  const isClean = planned.runsSample ? ranCleanly(planned, evidence) : isQuiet && endsCleanly(planned, evidence)
  return result(isClean && !planned.mayFailSilently() ? 'pass' : 'unknown', 'masked')
}

const showsEnd = (view: View): boolean => view === 'all' || view === 'end'

function sum(tallies: readonly Tally[]): NonNullable<Check['counts']> {
  const add = (field: 'passed' | 'failed' | 'skipped'): number =>
    tallies.reduce((total, tally) => total + tally[field], 0)
  return { passed: add('passed'), failed: add('failed'), skipped: add('skipped') }
}

/** A runner that exits 0 and ends with a clean summary of its own may have shown another run's, as a test's output. */
function isQuoted({ indirect, check }: PlannedCheck, tallies: readonly Tally[]): boolean {
  const last = tallies.at(-1)
  return !indirect && check.kind === 'suite' && last?.failed === 0 && (!last.partial || last.runner === 'go')
}

/** unittest reports a test name that does not exist as one test in error. */
function isMistypedLabel({ lines }: Evidence, passed: number): boolean {
  const ranOne = lines.some((line) => line.startsWith('FAIL: '))
  return passed === 0 && !ranOne && lines.some((line) => line.includes('loader._FailedTest'))
}

/** A Python runner that dies in an installed package before any test has a broken environment. */
function crashedInLibrary({ lines }: Evidence): boolean {
  return lines.findLast((line) => line.startsWith('  File "'))?.includes('site-packages') ?? false
}

/** A program that prints its usage and exits non-zero may be doing just what was being tried. */
function showsUsage({ lines, marks }: Evidence): boolean {
  return !marks.some(({ says }) => says === 'crash') && lines.some((line) => /\busage:/i.test(line))
}

/** Whether a check ran to its end, and the end of both its streams is in view and shows no trouble. */
function endsCleanly({ step }: PlannedCheck, { view, lines, finished }: Evidence): boolean {
  if (!finished || step.conditional || step.captured || (step.stderr ?? '&1') !== '&1') return false
  return showsEnd(view) && !lines.some(isTrouble)
}

/** A lint may be set to fail on a warning. Those of npm and Node are about something else. */
const isWarning = (line: string): boolean =>
  /(?<!\b(?:0|no) |-)\bwarn/i.test(line) && !ASIDE.test(line) && !/^(?:[$>] |\(node:|\(Use `node)/.test(line)

const isTrouble = (line: string): boolean => TROUBLE.test(line) && !HARMLESS.test(line)

/** Whether a program printed something and no trouble, with its errors in view: they bypass a pipe unless redirected. */
function ranCleanly({ step }: PlannedCheck, { view, lines, finished }: Evidence): boolean {
  const seesErrors = step.stderr === undefined || (step.stderr === '&1' && showsEnd(view))
  const hasRun = finished && (!step.conditional || step.repeats !== undefined) && view !== 'none' && lines.some(Boolean)
  return hasRun && seesErrors && !lines.some((line) => isTrouble(line) || /\busage:/i.test(line))
}

/** pytest, when told twice to be quiet, prints no summary: it ends with its progress or its warnings unless a test failed. */
function endsInDots({ view, lines }: Evidence, last: string): boolean {
  const progress = lines.filter((line) => /^[.sxXFE]+ +\[[ \d]{3}%\]$/.test(line))
  const isOver = progress.at(-1)?.endsWith('[100%]') && (last === progress.at(-1) || last.startsWith('-- Docs: '))
  return showsEnd(view) && !!isOver && /^[^FE]*$/.test(progress.join()) && progress.join().includes('.')
}

/** Go ends with `FAIL` if any package failed, and Cargo with an error, so a last summary speaks for all. */
const endsWithVerdict = (tallies: readonly Tally[]): boolean =>
  tallies.every(({ runner }) => runner === 'go' || runner === 'cargo')
