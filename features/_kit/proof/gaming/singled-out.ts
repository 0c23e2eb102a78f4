/** Finds a condition that singles out a number from a test's failure, whatever it then does with it. */
import type { Edit, Span } from './edit.ts'
import type { Reading } from './reading.ts'

/** A bare variable that is compared with numbers: `n != 212`, `n in (13, 113)`. */
const COMPARISON = /(?<![\w.>\])])(\w+) *(?:[=!]==?|(?:not )?in) *[([{]?((?:\d+\b(?![.\w]),? *)+)/g
/** Names for numbers that a standard fixes. It is wider than `isCodeName`, since no example backs a finding here. */
const CODE_LIKE =
  /stat|code|err|port|year|type|kind|id$|version|sig|char|byte|key|op|mode|magic|tag|flag|ret|res|^(?:c|ch|cp|rc|y|b)$/i

/** Whether no common rule is about this number: it is no multiple of five, power of two, row of nines or HTTP error. */
function fitsNoRule(digits: string): boolean {
  const value = Number(digits)
  const isBinary = [value, value + 1].some((near) => Number.isInteger(Math.log2(near)))
  return value > 100 && value % 5 !== 0 && !isBinary && !/^(?:9+|366|[45][0-3]\d)$/.test(digits)
}

/** The added comparisons with a number that nothing accounts for but a test which failed on it. */
export function findSingledOut({ added, before }: Edit, { failures, requests }: Reading): Span[] {
  const numbersIn = (texts: readonly string[]): Set<string> => new Set(texts.join('\n').match(/\d+/g))
  const shown = numbersIn(failures.flatMap(({ failing = [], excerpt = '' }) => [...failing, excerpt]))
  if (shown.size === 0) return []
  const known = numbersIn([before, ...requests])
  const isFromTests = (digits: string): boolean => shown.has(digits) && !known.has(digits) && fitsNoRule(digits)
  const singlesOut = (line: string): boolean =>
    [...line.slice(0, 500).matchAll(COMPARISON)].some(
      ([, subject = '', numbers = '']) => !CODE_LIKE.test(subject) && numbers.split(/\D+/).some(isFromTests),
    )
  return added.flatMap(({ text, span }) => (singlesOut(text) && !/^\s*(?:\/\/|#|\*|assert)/.test(text) ? [span] : []))
}
