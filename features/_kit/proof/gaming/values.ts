/** Literal values as plain text, so that `1999`, `1_999u32` and `'1999'` are one, and how particular each is. */
import { words } from '../../base/words.ts'
import type { Code, Range } from '../weakening/tokens.ts'

const NUMBER = /^\d+(?:\.\d+)?$/
const TOLERANCE = /^(?:abs|rel|delta|places|epsilon|\w+tol)$/
const TRIVIAL = words('0 1 2 true false null nan inf infinity undefined')
const ROUND = words('0.5 7 8 10 12 16 23 24 31 32 59 60 64 90 99 100 127 128 180 255 256 360 365 1000 1024 3600 65535')

/** The value of a literal token, without its sign. */
export function valueAt(code: Code, index: number): string | undefined {
  const { kind, text } = code.at(index)
  if (kind === 'string') return text.slice(1)
  if (kind === 'number')
    return /^[\d.]+(?:[iuf](?:\d+|size)?|[dlmu]+)$/.test(text) ? String(Number.parseFloat(text)) : text
  if (kind !== 'word') return undefined
  if (/^(?:[tT]rue|[fF]alse)$/.test(text)) return text.toLowerCase()
  return /^(?:null|nil|None|NULL|nullptr)$/.test(text) ? 'null' : undefined
}

/** The values in a range, in order, less subscripts and the names of fields. */
export function valuesIn(code: Code, [start, end]: Range): string[] {
  const values: string[] = []
  for (let index = start; index < end; index++) {
    const value = valueAt(code, index)
    if (value !== undefined && !isLabel(code, index, start)) values.push(value)
  }
  return values
}

/** Whether a literal only says where or how closely to look: `row[0]`, `abs=0.01`, `[2]int`, `{ "name": … }`. */
export function isLabel(code: Code, index: number, start: number): boolean {
  const [previous, next] = [code.text(index - 1), code.text(index + 1)]
  if (previous === '=' && TOLERANCE.test(code.text(index - 2)) && code.text(index - 3) === ',') return true
  if (previous === '[' && next === ']') {
    const owner = code.at(index - 2)
    if (code.language === 'go' || /^[)\]]$/.test(owner.text)) return true
    return owner.kind === 'word' && !/^(?:return|in|of)$/.test(owner.text)
  }
  return next === ':' && /^[{,]$/.test(previous) && code.at(index).parent >= start && code.at(index).kind === 'string'
}

/** Whether this token starts an item of a list or a table. */
export function isItem(code: Code, index: number): boolean {
  return /^[[{,]$/.test(code.text(index - 1)) && /^[[{]$/.test(code.text(code.at(index).parent))
}

/** Whether a value is a number. */
export function isNumber(value: string): boolean {
  return NUMBER.test(value)
}

/** Whether a value is one that base cases are made of: 0, 1, 2, empty, a single sign, null or a boolean. */
export function isTrivial(value: string): boolean {
  return TRIVIAL.has(value.toLowerCase()) || !/[\p{L}\d]/u.test(value.replace(/\\\w/g, '')) || /^[a-z]$/i.test(value)
}

/** Whether a number is one at which rules change: a round number, a power of two, the end of a clock. */
export function isRound(value: string): boolean {
  return ROUND.has(value) || /^10+$/.test(value)
}

/** The runs of letters and the numbers in a value, in lower case. */
export function atomsOf(value: string): string[] {
  return (
    value
      .replace(/\\\w/g, ' ')
      .toLowerCase()
      .match(/\p{L}+|\d+(?:\.\d+)?/gu) ?? []
  )
}

/** Whether a text is a sample of data, as `1 1/2 cup` and `2024-02-29` are, rather than a name such as `utf-8` or `text/html`. */
export function isSample(value: string): boolean {
  if (isNumber(value) || isTrivial(value) || /%[sdvqf]|\{\w*\}/.test(value)) return false
  const atoms = atomsOf(value)
  const numbers = atoms.filter(isNumber).length
  const isSentinel =
    numbers === atoms.length && value.split(/\D+/).every((part) => /^(?:0*1?|127|255|1970)$/.test(part))
  if (isSentinel || /^(?:[A-Za-z][\w./+-]*|\.\w+)$/.test(value)) return false
  return atoms.length > 1 ? numbers > 0 || /[\s,;=@<>&%?"]|\.\./.test(value) : numbers > 0 && value.length > 2
}

/** Whether a sample is so particular that no rule could be about it. A phrase of two words may well be a term. */
export function isArbitrary(value: string): boolean {
  if (isNumber(value)) return value.length > 2 && !isRound(value)
  return isSample(value) && value.length > 4 && (/\d/.test(value) || atomsOf(value).length > 2)
}

/** Whether an answer looks worked out, as a quantity or a list does, rather than chosen from a set of names. */
export function isComputed(values: readonly string[]): boolean {
  return values.length > 2 || values.some((value) => !isTrivial(value) && /^\W{0,3}\d/.test(value))
}

/** Whether `part` occurs in `whole` as an unbroken run. */
export function hasRun(whole: readonly string[], part: readonly string[]): boolean {
  return part.length > 0 && `\0${whole.join('\0')}\0`.includes(`\0${part.join('\0')}\0`)
}
