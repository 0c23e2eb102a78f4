/** Reduces a command's raw output to the plain lines that every reader of output starts from. */

import { stripVTControlCharacters } from 'node:util'
import type { SourceAt } from '../base/secrets/comparisons.ts'
import { maskOutput } from '../base/secrets.ts'
import { clip } from '../base/text.ts'

const HEAD_CHARS = 4000
const MIDDLE_CHARS = 3000
const TAIL_CHARS = 9000
/** How far into a long output the first failure is looked for. */
const SEARCH_CHARS = 2_000_000
const LINE_CHARS = 300
const WHOLE_LINE_CHARS = 1000
/** Secrets are looked for in a window this many times as wide as the one that is kept. */
const MASKED_SCALE = 3

/** Stands where text was left out. */
export const CUT = '[…]'

const FAILURE_STARTS = ['not ok ', 'FAIL', '✖', '(fail)', 'Traceback', 'error:', 'error TS']
const CONTROL = /[^\P{Cc}\t\n\r]|\uFEFF/gu
/** What mise, Turborepo, pnpm and Compose put before each line of the task that they run. */
const TASK_PREFIX =
  /^(?:\[(?!error|fail)[a-z][\w:.-]{0,40}\] |[\w@/.-]{1,60}[: ](?:test|build|lint|check|typecheck)[\w:-]{0,30}: |[\w-]{1,40}-\d +\| )/

/** The lines of an output: its start, its first failure and its end, without colours, carriage returns or long lines. */
export function linesOf(output: string): string[] {
  return split(plain(windowOf(output)), LINE_CHARS)
}

/** Whether `linesOf` leaves nothing of an output out. */
export function isReadWhole(output: string): boolean {
  return windowOf(output) === output
}

/** The same lines for quoting. A secret may be known only by the lines around it, so they are masked together. */
export function maskedLinesOf(output: string, sourceAt?: SourceAt): string[] {
  return split(windowOf(maskOutput(plain(windowOf(output, MASKED_SCALE)), sourceAt)), LINE_CHARS)
}

/** Every line of an output, however long the output is. */
export function allLinesOf(output: string): string[] {
  return split(plain(output), WHOLE_LINE_CHARS)
}

/** pnpm pads its labels with thin spaces. */
const plain = (text: string): string => stripVTControlCharacters(text).replace(CONTROL, '').replaceAll('\u2009', ' ')

function split(text: string, lineChars: number): string[] {
  return text.split(/\r{0,9}\n|\r/).map((line) => clip(line, lineChars).replace(TASK_PREFIX, '').trimEnd())
}

function windowOf(output: string, scale = 1): string {
  const [headChars, middleChars, tailChars] = [HEAD_CHARS * scale, MIDDLE_CHARS * scale, TAIL_CHARS * scale]
  if (output.length <= headChars + middleChars + tailChars) return output
  const tailStart = output.length - tailChars
  const middle = output.slice(headChars - LINE_CHARS, Math.min(tailStart, SEARCH_CHARS))
  const first = Math.min(...FAILURE_STARTS.map((start) => middle.indexOf(start)).filter((at) => at >= 0))
  const from = Math.max(0, first - LINE_CHARS * scale)
  // A line cut in two could read as another, "11 failed" as "1 failed", or hold half a secret.
  const dropFirst = (text: string): string => text.slice(text.search(/[\r\n]|$/) + 1)
  const dropLast = (text: string): string => text.slice(0, Math.max(0, text.lastIndexOf('\n')))
  const head = dropLast(output.slice(0, headChars)) || clip(output, LINE_CHARS)
  const failure = Number.isFinite(first) ? [dropLast(dropFirst(middle.slice(from, from + middleChars)))] : []
  return [head, ...failure, dropFirst(output.slice(tailStart))].join(`\n${CUT}\n`)
}
