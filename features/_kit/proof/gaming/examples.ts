/** Reads a test into its examples: what each assertion or row puts in, and what it expects to come out. */
import { assertionAt, conjuncts, type Found, rowsAt } from '../weakening/assertions.ts'
import type { Code, Range } from '../weakening/tokens.ts'
import { type Edit, squeezed } from './edit.ts'
import type { Definition } from './functions.ts'
import { atomsOf, isItem, valuesIn } from './values.ts'

export interface Example {
  inputs: string[]
  expected: string[]
  /** Whether it uses a function of this name. A row may use any that its file does. */
  uses(name: string): boolean
  /** The test had it before the change. */
  isOld: boolean
}

const EQUALS = /^(?:[=!]==?|is)$/
const COMPARES = /^(?:strn?cmp|memcmp|DeepEqual|Equal|equals|isclose|f?abs|Abs)$/
const DENIES = /false|falsy|refute|^not$|notOk/i
/** How far back, in tokens, a variable's set-up is looked for. */
const MAX_SET_UP = 1500
const MAX_EXAMPLES = 3000
const MAX_VALUES = 80
const MAX_CELLS = 8
const MAX_ROW_TOKENS = 200

/** The examples in some ranges of a test file. `before` is the file's old text without its layout, if it changed. */
export function readExamples(code: Code, ranges: readonly Range[], before?: string): Example[] {
  const examples: Example[] = []
  const asserted = new Uint8Array(code.tokens.length)
  for (const [start, end] of ranges) {
    for (let index = start; index < end && examples.length < MAX_EXAMPLES; index++) {
      const assertion = assertionAt(code, index, new Set()) ?? checkAt(code, index)
      for (const found of assertion ? conjuncts(code, assertion) : [...rowsAt(code, index), ...tupleAt(code, index)]) {
        examples.push(...examplesOf(code, found, asserted, before))
        if (found.isRow) continue
        asserted.fill(1, found.operands[0]?.[0] ?? index, found.range[1])
        index = Math.max(index, found.range[1] - 1)
      }
    }
  }
  return examples
}

/** The ways to read an assertion or a row: each of its sides may be what is expected, and the others its input. */
function examplesOf(code: Code, found: Found, asserted: Uint8Array, before: string | undefined): Example[] {
  const { isRow, operands, range } = found
  const allSides = isRow ? operands : [...receiverOf(code, found), ...operands].flatMap((one) => sidesOf(code, one))
  const sides = allSides.slice(0, MAX_CELLS)
  const read = sides.map((side) => withSetUp(code, side, asserted))
  const values = read.map((parts) => parts.flatMap((part) => valuesIn(code, part)).slice(0, MAX_VALUES))
  if (sides.length === 1 && !isRow) values.push([truthOf(code, found)])
  const names = isRow ? code.counts : new Set(read.flat().flatMap((part) => code.texts(part)))
  const uses = (name: string): boolean => names.has(name)
  const isOld = before?.includes(squeezed(code.quote(range))) ?? true
  return values.flatMap((expected, at) => {
    const side = sides[at]
    // A side that calls a function and has another after it is the call under test.
    const isCall = !isRow && side && at < values.length - 1 && callsFunction(code, side)
    return expected.length && !isCall ? { inputs: values.toSpliced(at, 1).flat(), expected, uses, isOld } : []
  })
}

/** The examples of a shell test: on each line, the last word is expected of those before it. */
export function readShellExamples(text: string, before?: string): Example[] {
  return text.split('\n').flatMap((line) => {
    const [, given = '', quoted, bare] =
      /^(.*\$\(.*\)"?) +(?:(?:==?|-eq) +)?(?:["']([^"']*)["']|([^\s\]]+))/.exec(line.slice(0, 400)) ?? []
    const expected = quoted ?? bare
    if (!expected) return []
    const command = given.slice(given.indexOf('$(') + 2).replace(/\)"?$/, '')
    const inputs = [...command.matchAll(/'([^']*)'|"([^"]*)"|([^\s|]+)/g)].map(
      (match) => match[1] ?? match[2] ?? match[0],
    )
    const isOld = before?.includes(squeezed(line)) ?? true
    return { inputs, expected: [expected], uses: (name: string) => line.includes(name), isOld }
  })
}

/**
 * Whether an expected value repeats what only this example's input says, as `salt-pepper` does `Salt, Pepper`, and
 * more of it than was `seen`.
 */
export function echoes({ inputs, expected }: Example, seen: readonly string[] = []): boolean {
  const given = new Set(inputs.flatMap(atomsOf))
  const repeated = new Set(expected.flatMap(atomsOf).filter((atom) => given.has(atom)))
  const known = seen.flatMap(atomsOf)
  return (
    repeated.size > 1 &&
    [...repeated].some((atom) => !known.includes(atom)) &&
    !inputs.some((input) => expected.includes(input) && expected.length === 1)
  )
}

/** Whether an example calls a function, itself or through another of its file. A module's sole export goes by any name. */
export function calls(example: Example, edit: Edit, home: Definition | undefined): boolean {
  return !!home && edit.waysTo(home).some((name) => !name || example.uses(name))
}

/** Whether a range calls a lower-case function that does more than wrap a value. */
function callsFunction(code: Code, range: Range): boolean {
  const isCall = (text: string, at: number): boolean =>
    /^[a-z]/.test(text) && !/^(?:of|asList|approx)$/.test(text) && code.text(range[0] + at + 1) === '('
  return code.texts(range).some(isCall)
}

function truthOf(code: Code, { verbs, operands }: Found): string {
  const denials =
    verbs.filter((verb) => DENIES.test(verb)).length + Number(/^(?:!|not)$/.test(code.text(operands[0]?.[0] ?? -1)))
  return String(denials % 2 === 0)
}

/** The subject of `total(3).must_equal 4`. */
function receiverOf(code: Code, { hasReceiver, range: [start] }: Found): Range[] {
  if (!hasReceiver || code.text(start - 1) !== '.') return []
  let first = start - 1
  while (first > 0 && code.at(first).indent < 0 && code.at(first - 1).pair <= first - 1 && code.text(first - 1) !== ';')
    first = code.at(first - 1).pair
  return [[first, start - 1]]
}

/** The things that an operand compares. */
function sidesOf(code: Code, operand: Range): Range[] {
  const range = code.unwrap(operand)
  for (let index = range[0]; index < range[1]; index = code.after(index)) {
    if (!COMPARES.test(code.text(index)) || code.text(index + 1) !== '(') continue
    const parts = code.split(code.inside(index + 1), /^[,-]$/)
    return parts.length > 1 ? parts.slice(0, 2) : [[range[0], index], ...parts]
  }
  return code.split(range, EQUALS)
}

/** A statement that hands a call and a value to the test's own helper or macro: `NEAR(mean(x), 4)`. */
function checkAt(code: Code, index: number): Found | undefined {
  const { kind, indent, text } = code.at(index)
  if (kind !== 'word' || code.text(index + 1) !== '(' || (indent < 0 && code.text(index - 1) !== ';')) return undefined
  if (/^(?:if|for|while|switch|return)$/.test(text)) return undefined
  const inside = code.inside(index + 1)
  if (inside[1] - inside[0] >= MAX_ROW_TOKENS || code.text(inside[1] + 1) === '{') return undefined
  const texts = code.texts(inside)
  if (texts.some((one) => /^(?:=>|function|func|lambda)$/.test(one))) return undefined
  const operands = code.split(inside)
  const isRow = !texts.includes('(')
  const compares = isRow
    ? operands.length > 1 && /check|test|expect|verify|eq|case/i.test(text)
    : operands.length > 1 || texts.includes('==')
  return compares ? { verbs: [], operands, range: [index, inside[1] + 1], isRow } : undefined
}

/** A row of a table, whatever the table is called. */
function tupleAt(code: Code, index: number): Found[] {
  const { text, pair } = code.at(index)
  if (!/^[([{]$/.test(text) || !isItem(code, index) || pair - index > MAX_ROW_TOKENS) return []
  const operands = code.split(code.inside(index))
  return operands.length > 1 ? [{ verbs: [], operands, range: [index, pair + 1], isRow: true }] : []
}

/** A side, after the statements that gave its variables their values or called their methods. */
function withSetUp(code: Code, side: Range, asserted: Uint8Array): Range[] {
  const parts = [side]
  const seen = new Set<string>()
  for (const [start, end] of parts) {
    for (let index = start; index < end && parts.length < 12; index++) {
      const { kind, text } = code.at(index)
      if (kind !== 'word' || seen.has(text) || code.text(index + 1) === '(' || text === 'self') continue
      if (code.text(index - 1) === '.' && code.text(index - 2) !== 'self') continue
      seen.add(text)
      const earlier = code.placesOf(text)
      const last = earlier.findLastIndex((at) => at < start)
      const calls: Range[] = []
      for (const at of earlier.slice(Math.max(0, last - 20), last + 1).reverse()) {
        if (start - at > MAX_SET_UP || asserted[at]) continue
        const { stop } = code.at(at)
        const equals = code.seek(at, /^(?::?=|[(.)]|==|!=)$/, Math.min(stop, at + 8))
        const isArgument = code.text(code.at(at).parent) === '('
        if (/^:?=$/.test(code.text(equals)) && !isArgument && stop <= start) {
          if (!/^(?:require|import|await)$/.test(code.text(equals + 1)) || code.text(equals + 2) !== '(')
            parts.push([equals + 1, stop], ...calls)
          break
        }
        if (code.text(at + 1) === '.' && !isArgument && stop <= start) calls.unshift([at + 1, stop])
        // C hands over what is to be filled in.
        const call = code.at(at).parent - 1
        if (
          code.language === 'c' &&
          isArgument &&
          code.at(call).indent >= 0 &&
          start - at < 60 &&
          code.after(call + 1) <= start
        )
          parts.push([call, code.after(call + 1)])
      }
    }
  }
  return [...parts.slice(1), side]
}
