/** Reduces a command's raw output to a bounded, plain text that every reader of output starts from. */

import { stripVTControlCharacters } from 'node:util'

const HEAD_CHARS = 4000
const MIDDLE_CHARS = 3000
const TAIL_CHARS = 9000
/** How far into a long output the first failure is looked for. */
const SEARCH_CHARS = 2_000_000
const LINE_CHARS = 300

/** Stands where text was left out. */
export const CUT = '[…]'

const FAILURE_STARTS = ['not ok ', 'FAIL', '✖', '(fail)', 'Traceback', 'error:', 'error TS']
const CONTROL = /[^\P{Cc}\t\n\r]|\uFEFF/gu
/** What mise, Turborepo, pnpm and Compose put before each line of the task that they run. */
const TASK_PREFIX =
  /^(?:\[(?!error|fail)[a-z][\w:.-]{0,40}\] |[\w@/.-]{1,60}[: ](?:test|build|lint|check|typecheck)[\w:-]{0,30}: |[\w-]{1,40}-\d +\| )/

/** The lines of an output: its start, its first failure and its end, without colours, carriage returns or long lines. */
export function linesOf(output: string): string[] {
  return stripVTControlCharacters(windowOf(output))
    .replace(CONTROL, '')
    .split(/\r*\n|\r/)
    .map((line) =>
      (line.length > LINE_CHARS ? `${line.slice(0, LINE_CHARS - 1)}…` : line).replace(TASK_PREFIX, '').trimEnd(),
    )
}

function windowOf(output: string): string {
  if (output.length <= HEAD_CHARS + MIDDLE_CHARS + TAIL_CHARS) return output
  const tailStart = output.length - TAIL_CHARS
  const middle = output.slice(HEAD_CHARS - LINE_CHARS, Math.min(tailStart, SEARCH_CHARS))
  const first = Math.min(...FAILURE_STARTS.map((start) => middle.indexOf(start)).filter((at) => at >= 0))
  const from = Math.max(0, first - LINE_CHARS)
  // A line cut in two could read as another: "11 failed" as "1 failed", or "1 failed, 2 passed" as a pass.
  const dropFirst = (text: string): string => text.slice(text.indexOf('\n') + 1)
  const dropLast = (text: string): string => text.slice(0, text.lastIndexOf('\n'))
  const failure = Number.isFinite(first) ? [dropLast(dropFirst(middle.slice(from, from + MIDDLE_CHARS)))] : []
  return [dropLast(output.slice(0, HEAD_CHARS)), ...failure, dropFirst(output.slice(tailStart))].join(`\n${CUT}\n`)
}
