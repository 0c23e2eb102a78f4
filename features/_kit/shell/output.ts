/** Finds the part of a failing command's output that names the failure. */

import { hash } from 'node:crypto'
import { either } from '../base/patterns.ts'
import type { SourceAt } from '../base/secrets/comparisons.ts'
import { clip } from '../base/text.ts'
import { CUT, maskedLinesOf } from './text.ts'

const ERROR_CHARS = 200
/** How many lines after a telling one may explain it. */
const CONTEXT_LINES = 8
const LINES_ABOVE_CAUSE = 2
/** How far down a usage text can start and still be the answer to a wrong argument. */
const USAGE_LINES = 4

/** A pattern for lines that open, after any indentation, in one of these ways. */
const opening = (...ways: RegExp[]): RegExp => new RegExp(String.raw`^\s*${either(...ways)}`)

/** Lines that say nothing of a failure. */
const NOISE = opening(
  // Stack frames
  /at (?:async |new )?\S.*(?:\)|:\d+)(?: \{)?$|\S.*\(node:[\w/]+:\d+:\d+\)$|(?:async )?node:internal/,
  /File "(?:<frozen|.*(?:site-packages|lib\/python))|from \S+:\d+:in |# \/\S+:\d+:in /,
  /\d+: (?:core|std|__rustc|rust_begin)\S*|stack backtrace:|note: run with `RUST_BACKTRACE/,
  // Passing tests
  /[✓✔√] |ok \d+ |ok {2}\t|\(pass\) |PASS\b|--- PASS|test \S+ \.\.\. ok$|\S+ PASSED/,
  // The frame of Node's reports
  /# Subtest: |TAP version|1\.\.\d+$|Node\.js v\d|[#ℹ] (?:duration_ms|suites|(?:cancelled|skipped|todo) 0)/,
  /(?:duration_ms|type|failureType|stack|code|name|operator|generatedMessage|diff): /,
  // Progress and timings
  /=== (?:RUN|PAUSE|CONT)|(?:Compiling|Downloading|Downloaded) |\[INFO\](?! BUILD)/,
  /(?:Start at|Duration|Time:|Snapshots:) /,
  // What npm adds
  /npm (?:warn|WARN|notice) |npm (?:error|ERR!) (?:A complete log|Log files were|You can rerun)|> \S+(?: \S+)?$/,
  // Rules and underlines
  /[-=_~^.*⎯━─|│ ]*$/,
)
/** After `error: `, these only say that the cause is elsewhere. */
const NO_CAUSE = String.raw`\|-$|script "|test failed|could not compile`
const CAUSE_OPENING = opening(
  /(?:Uncaught )?[\w.]*(?:Error|Exception)(?: \[\w+\])?(?::|$)/,
  new RegExp(String.raw`(?:fatal|panic|error|ERROR|Error)(?:\[\w+\])?: (?!${NO_CAUSE})`),
  /E {2,}\S|assertion |Failure\/Error: |expect\(|Failed asserting|[×✘] \D/,
  /[A-Z]{1,3}\d{3,4} \S|\d+:\d+ +error |\S+\.(?:go|py):\d+(?::\d+)?: (?!in )\S+ /,
)
/** The line that says what went wrong. */
const CAUSE = new RegExp(
  either(
    CAUSE_OPENING,
    new RegExp(String.raw`\berror(?: [A-Z]+\d+)?: (?!${NO_CAUSE})`),
    /: (?:command )?not found$|[Nn]o such file or directory|No module named|Missing script|Segmentation fault/,
  ),
)
/** The line that says which test it was. */
const FAILING = new RegExp(
  either(
    opening(/not ok \d|[✖✗✕×●❌] (?!failing tests)|\(fail\) |\d+\) \S|_{3,} \S|rspec \./),
    opening(/FAIL(?:ED|URE)?\b.{3}|SUBFAILED[[(]|--- FAIL|ERROR\b|\[ERROR\] \S|---- \S+ stdout|thread '.*panicked/),
    /(?:\.\.\. |\*\*\*)F(?:AILED|ailed)/,
  ),
)
const COMPARISON = /^\s*(?:[-+] )?(?:[Ee]xpected|[Rr]eceived|[Aa]ctual|got|want|left|right)\b/
const SUMMARY = opening(
  /[#ℹ] (?:tests|pass|fail) |\d+ (?:pass|fail|passing|failing)\b|Tests?(?: Suites| Files| run)?:? +\d/,
  /Ran \d+ tests? in|FAILED \(|(?:=+ )?\d+ (?:failed|passed|errors?)\b/,
  /test result: |\d+% tests passed|\d+ (?:examples?|runs?|specs?), /,
  /Found \d+ errors?|✖ \d+ problems?/,
)

/** Lower ranks are kept first. */
const RANK = { summary: 0, telling: 1, context: 2, other: 3 } as const

interface Line {
  text: string
  at: number
  rank: number
  isCause: boolean
}

/** What a failing output comes to. */
export interface Diagnosis {
  excerpt: string
  /** As `Failure.error`; empty when nothing was printed. */
  error: string
  signature: string
}

/** The part of an output that names the failure, in at most `maxChars` characters, with cuts marked. */
export function excerpt(output: string, maxChars: number): string {
  return select(rank(maskedLinesOf(output)), maxChars)
}

/** A short text that is equal for two outputs that failed in the same way, whatever their timings, ids and line numbers. */
export function signatureOf(output: string): string {
  return sign(rank(maskedLinesOf(output)))
}

/** The excerpt, error line and signature of an output, in one pass. */
export function diagnose(output: string, maxChars: number, sourceAt?: SourceAt): Diagnosis {
  const printed = maskedLinesOf(output, sourceAt)
  const lines = rank(printed)
  const causes = lines.filter((line) => line.isCause)
  // Python prints the cause last; compilers and test runners print the first one first.
  const cause = printed.some((line) => line.startsWith('Traceback (')) ? causes.at(-1) : causes[0]
  // A program that refuses its arguments says why, and then how it is used.
  const usage = lines.slice(0, USAGE_LINES).findIndex(({ text }) => /^usage(?::| of )/i.test(text))
  const line =
    cause ??
    lines[usage - 1] ??
    lines.find(({ rank }) => rank === RANK.telling) ??
    lines.findLast(({ rank }) => rank === RANK.summary) ??
    lines.at(-1)
  // Node's assertions all open with the same words, and give the values on the next line.
  const values = line?.text.endsWith(':') ? lines[line.at + 1]?.text.match(/^\s*(\S.* !==? .*)/)?.[1] : undefined
  const error = [line?.text.trim(), values].filter(Boolean).join(' ')
  return { excerpt: select(lines, maxChars), error: clip(error, ERROR_CHARS), signature: sign(lines) }
}

function rank(output: readonly string[]): Line[] {
  const lines: Line[] = []
  const seen = new Set<string>()
  let sinceTelling = CONTEXT_LINES
  for (const text of output) {
    if (text === '' || NOISE.test(text) || seen.has(text)) continue
    const isSummary = SUMMARY.test(text)
    const isCause = !isSummary && CAUSE.test(text)
    const isTelling = isCause || (!isSummary && (FAILING.test(text) || COMPARISON.test(text)))
    if (isTelling) seen.add(text)
    sinceTelling = isTelling ? 0 : isSummary ? CONTEXT_LINES : sinceTelling + 1
    let rank: number = sinceTelling <= CONTEXT_LINES ? RANK.context : RANK.other
    if (isSummary) rank = RANK.summary
    if (isTelling) rank = RANK.telling
    lines.push({ text, at: lines.length, rank, isCause })
  }
  return lines
}

function select(lines: readonly Line[], maxChars: number): string {
  const whole = lines.map(({ text }) => text).join('\n')
  if (whole.length <= maxChars) return whole
  const ranked = (rank: number): Line[] => lines.filter((line) => line.rank === rank)
  const telling = ranked(RANK.telling)
  const context = ranked(RANK.context)
  const summary = ranked(RANK.summary).slice(-3).reverse()
  // The first failure explained is worth more than the tenth named.
  const firstEnd = (telling[2] ?? telling.at(-1))?.at ?? 0
  const firstContext = context.filter(({ at }) => at <= firstEnd + CONTEXT_LINES)
  // Mocha names every failing test before it explains any.
  const cause = lines.findIndex(({ isCause }) => isCause)
  const order = [
    telling.slice(0, 3),
    summary,
    cause > firstEnd ? lines.slice(cause - LINES_ABOVE_CAUSE, cause + CONTEXT_LINES - LINES_ABOVE_CAUSE) : [],
    telling.slice(3, 6),
    firstContext,
    telling,
    context,
    ranked(RANK.other).reverse(),
  ].flat()
  const kept = new Set<number>()
  let size = CUT.length
  for (const { text, at } of order) {
    if (kept.has(at)) continue
    const joins = Number(at === 0 || kept.has(at - 1)) + Number(at === lines.length - 1 || kept.has(at + 1))
    const cost = text.length + 1 + (1 - joins) * (CUT.length + 1)
    if (size + cost > maxChars) continue
    size += cost
    kept.add(at)
  }
  if (kept.size === 0) return clip(order[0]?.text ?? '', maxChars)
  return lines.flatMap(({ text, at }) => (kept.has(at) ? [text] : at === 0 || kept.has(at - 1) ? [CUT] : [])).join('\n')
}

/** What differs between two runs that failed alike. Values in assertions are kept, since a new value is progress. */
const VOLATILE = new RegExp(
  either(
    // Durations
    /\b\d+(?:\.\d+)? ?(?:[mµn]?s|secs?|seconds?)\b/,
    // Addresses, UUIDs and hashes
    /\b0x[\da-f]+|\b[\da-f]{8}-[\da-f-]{27}|\b(?=\d*[a-f])(?=[a-f]*\d)[\da-f]{7,64}\b/,
    // Dates and times
    /\d{4}-\d\d-\d\d[T ]?|\b\d\d:\d\d:[\d.]+/,
    // Places in a file, and other numbers that only label
    /:\d+|\(\d+(?:,\d+)?\)|\b(?:line|pid|port|seed|not ok)[ =]\d+|^\s*\d+(?=[:)])/,
    // Temporary paths and timestamps
    /\/(?:tmp|var\/folders)\/[^\s'":]*|\b\d{10,}\b/,
  ),
  'gi',
)

function sign(lines: readonly Line[]): string {
  const isDifference = ({ rank, text }: Line): boolean => rank === RANK.context && /^\s*[-+]| !==? /.test(text)
  const telling = lines.filter((line) => line.rank === RANK.telling || isDifference(line))
  const basis = telling.length > 0 ? telling.slice(0, 40) : lines.slice(-10)
  const stable = new Set(basis.map(({ text }) => text.replace(VOLATILE, '').replace(/\s+/g, ' ').trim()))
  // Tests that run in parallel finish in any order.
  return hash('sha1', [...stable].sort().join('\n')).slice(0, 16)
}
