/** Reads what an output says about its own success, by the table in `formats.ts`. */

import type { Check } from './facts.ts'
import { MARKS, type Mark, SUMMARIES, type Summary } from './formats.ts'

type Counts = NonNullable<Check['counts']>

/** One summary of a test run. */
export interface Tally extends Counts {
  runner: string
  text: string
  /** Where it stands in the output. */
  at: number
  partial: boolean
  /** The numbers are of packages, not of tests. */
  uncounted?: true
}

export interface Report {
  tallies: Tally[]
  marks: (Mark & { text: string })[]
}

const LABELS: readonly [RegExp, keyof Counts | 'total'][] = [
  [/^(?:pass|passed|passing|succeeded|xfailed|xpassed|ok|expected fail)$/, 'passed'],
  [/^(?:fail|failed|failing|failures?|errors?|exceptions?|cancelled|unexpected (?:successes|pass)|timeout)$/, 'failed'],
  [/^(?:skips?|skipped|pending|todo|ignored|incomplete|excluded)$/, 'skipped'],
  [/^(?:tests?|total|runs?|ran|examples?|specs?|out of)$/, 'total'],
]
const COUNT_FIRST = /(?<![\d.])(\d{1,9}) (?:tests? (?=passed|failed|skipped))?([a-z]+)/g
const LABEL_FIRST = /\b((?:expected |unexpected |out )?[a-z]+)(?:: *|=| +)(\d{1,9})\b/g

/** Node reports a file that declared no test as one passing test, named after the file. */
const NODE_WHOLE_FILE = /^(?:ok \d+ - |✔ )((?:\S+|\/.*|[A-Z]:\\.*)\.[cm]?[jt]sx?)(?: \([\d.]+ms\))?$/gm
const GO_PACKAGE = /^(ok {2}|FAIL|\? {3})[\t ]+\S+[\t ]+(?:[\d.]+s|\(cached\)|\[).*/gm
/** A verbose run also ends each package with a bare word, which a filter may keep without the package's line. */
const GO_VERDICT = /^(PASS|FAIL)$/gm

/** The summaries and telling lines of an output. `asserts` tells whether merely running a file tests something. */
export function readReport(lines: readonly string[], asserts: (file: string) => boolean): Report {
  const text = `${lines.join('\n')}\n`
  const tallies = SUMMARIES.filter(({ hint }) => text.includes(hint)).flatMap((summary) =>
    talliesOf(summary, text, asserts),
  )
  const marks = MARKS.flatMap((mark) => {
    const match = mark.pattern.exec(text)
    return match ? [{ ...mark, text: lineAt(text, match.index) }] : []
  })
  return { tallies: [...tallies, ...goTallies(text)].sort((a, b) => a.at - b.at), marks }
}

const lineAt = (text: string, at: number): string =>
  text.slice(text.lastIndexOf('\n', at) + 1, text.indexOf('\n', at + 1))

function talliesOf(summary: Summary, text: string, asserts: (file: string) => boolean): Tally[] {
  const tallies = [...text.matchAll(summary.pattern)].flatMap((match): Tally[] => {
    const counts = countsOf(match[0].toLowerCase(), summary)
    const shown = match[0].includes('\n') ? match[0] : lineAt(text, match.index)
    const line = shown.trim().replace(/\s*\n\s*/g, ', ')
    return counts
      ? [{ ...counts, runner: summary.name, text: line, at: match.index, partial: summary.partial ?? false }]
      : []
  })
  if (summary.name === 'xctest') return tallies.slice(-1)
  if (summary.name !== 'node') return tallies
  return tallies.map((tally, index) => {
    const files = [...text.slice(tallies[index - 1]?.at ?? 0, tally.at).matchAll(NODE_WHOLE_FILE)]
    const emptyFiles = files.filter(([, file = '']) => !asserts(file)).length
    return { ...tally, passed: Math.max(0, tally.passed - emptyFiles) }
  })
}

function countsOf(text: string, { labelFirst, name }: Summary): Counts | undefined {
  const found: Partial<Record<keyof Counts | 'total', number>> = {}
  const pairs = labelFirst
    ? [...text.matchAll(LABEL_FIRST)].map(([, label, count]) => [label, count])
    : [...text.matchAll(COUNT_FIRST)].map(([, count, label]) => [label, count])
  if (name === 'ctest') pairs.push(['total', text.slice(text.lastIndexOf(' ') + 1)])
  for (const [label = '', count] of pairs) {
    const field = LABELS.find(([pattern]) => pattern.test(label))?.[1]
    if (field) found[field] = (field === 'total' ? 0 : (found[field] ?? 0)) + Number(count)
  }
  if (name === 'gtest' && text.includes('failed')) return { passed: 0, failed: found.total ?? 0, skipped: 0 }
  const { total, skipped = 0 } = found
  // Tape counts what it skips among its passes.
  if (found.passed && /^# (?:skip|todo) {2}/m.test(text)) found.passed = Math.max(0, found.passed - skipped)
  const failed = found.failed ?? (/^failed|\nfailed|failed after/.test(text) ? 1 : 0)
  // A lone "0 fail", left by a filter, does not say whether anything ran.
  if (found.passed === undefined && total === undefined && failed === 0 && (name === 'node' || name === 'bun'))
    return undefined
  return { passed: found.passed ?? Math.max(0, (total ?? 0) - failed - skipped), failed, skipped }
}

/** Go prints a line for each package and no total; its tests can be counted only when it is verbose. */
function goTallies(text: string): Tally[] {
  const named = [...text.matchAll(GO_PACKAGE)]
  const packages = named.length > 0 || !/^--- PASS: /m.test(text) ? named : [...text.matchAll(GO_VERDICT)]
  const last = packages.at(-1)
  if (!last) return []
  const failed = packages.filter(([line, status]) => status === 'FAIL' && !line.endsWith('[setup failed]'))
  const passed = packages.filter(
    ([line, status]) => (status === 'ok  ' || status === 'PASS') && !line.includes('[no tests to run]'),
  )
  const skipped = text.match(/^--- SKIP: /gm)?.length ?? 0
  const allSkipped =
    skipped > 0 && skipped === text.match(/^=== RUN /gm)?.length && packages.length === 1 && text.startsWith('=== RUN')
  const shown = (failed[0] ?? passed.at(-1) ?? last)[0]
  return [
    {
      runner: 'go',
      text: shown,
      at: last.index,
      partial: true,
      uncounted: true,
      passed: allSkipped ? 0 : passed.length,
      failed: failed.length,
      skipped,
    },
  ]
}
