/** Finds where added source ties particular values to an outcome: branches, cases, and the entries of tables. */

import { words } from '../../base/words.ts'
import { branchAt } from '../weakening/assertions.ts'
import type { Code, Range } from '../weakening/tokens.ts'
import type { Edit } from './edit.ts'
import type { Constants, Pin, Tie } from './facts.ts'
import { tiesInLines } from './line-ties.ts'
import { isItem, isLabel, isNumber, isTrivial, valueAt, valuesIn } from './values.ts'

const WHOLE = /^(?:[=!]==?|is|equals?|eql|eq|equalsIgnoreCase|\w*Equal\w*|str(?:case)?cmp|memcmp|matches|isclose)$/
const PART =
  /^(?:in|includes?|contains|has|(?:starts?|ends?)_?with|has(?:prefix|suffix)|strn(?:case)?cmp|strstr|indexOf|test|match|search)$/i
/** Functions whose last argument is the part that they look for. */
const SEEKS_PART = /^(?:has(?:prefix|suffix)|strn(?:case)?cmp|strstr|contains)$/i
/** Functions whose arguments say where to look, and not what for. */
const TAKES_APART = /^(?:join|split|get|getattr|hasattr|slice|substring|replace)$/
const LENGTH = /^(?:len|length|size|count|strlen|Length|Count)$/
const REFUSES = /^(?:throw|raise|panic|Err|errors|Errorf|reject|abort)$/
/** Words that wrap a constant without working anything out. */
const WRAPPERS = words(`return new vec to_string to_owned into from of asList strdup resolve float float64 int int64
  string str byte date datetime timedelta err break then end as const freeze`)
const TYPE_NAME = /^[A-Z]\w*$/
const MAX_TOKENS = 300

/** The constants whose definitions are added: `LIMIT = 3`, `const xs: number[] = [1, 2]`, `#define LIMIT 3`. */
export function addedConstants(edit: Edit): [string, string[]][] {
  const { code } = edit
  return code.tokens.flatMap(({ kind, text, stop, indent }, at): [string, string[]][] => {
    const previous = code.text(at - 1)
    if (kind !== 'word' || !edit.isAdded([at, at + 1])) return []
    if (indent < 0 && code.at(at - 1).kind !== 'word' && previous !== '*') return []
    const hasType = /^[:[]$/.test(code.text(at + 1))
    const equals = previous === 'define' ? at : hasType ? code.seek(at, /^=$/, Math.min(stop, at + 12)) : at + 1
    if (previous !== 'define' && !/^:?=$/.test(code.text(equals))) return []
    const values = constantIn(code, [equals + 1, stop], new Map())
    if (values.length < 2 && values.every(isTrivial)) return []
    const isVariable = edit.definitionAt(at) && (code.counts.get(text) ?? 0) > 3
    return isVariable || edit.old.counts.has(text) ? [] : [[text, values]]
  })
}

/** The values of an expression that works nothing out; none for any other. */
export function constantIn(code: Code, [start, end]: Range, constants: Constants): string[] {
  const values: string[] = []
  for (let index = start; index < end; index++) {
    const { kind, text } = code.at(index)
    const value = valueAt(code, index)
    if (end - start > MAX_TOKENS || /^[*/%+?]$/.test(text)) return []
    if (value !== undefined) values.push(...(isLabel(code, index, start) ? [] : [value]))
    else if (constants.has(text)) values.push(...(constants.get(text) ?? []))
    else if (kind === 'word' && !WRAPPERS.has(text) && !TYPE_NAME.test(text) && !/^[:=]$/.test(code.text(index + 1)))
      return []
  }
  return values
}

/** The ties of a file, old ones included, since they show what an added one stands among. */
export function findTies(edit: Edit, constants: Constants): Tie[] {
  if (/\.(?:sh|bash|ya?ml|toml|csv|tsv)$/.test(edit.path)) return tiesInLines(edit)
  const { code } = edit
  const found = code.tokens.map((_, index) => conditionAt(code, index) ?? caseAt(code, index) ?? entryAt(code, index))
  const selects = new Uint8Array(code.tokens.length)
  for (const shape of found) if (shape) selects.fill(1, ...shape.selector)
  return found.flatMap((whole, index) => {
    const shape = whole ?? (selects[index] ? undefined : comparisonAt(code, index))
    return (shape && tieOf(edit, index, shape, constants)) ?? []
  })
}

/** The tie that a shape makes, if it singles out any value. */
function tieOf(edit: Edit, index: number, shape: Shape, constants: Constants): Tie | undefined {
  const { code } = edit
  const { selector, result, table, end = result[1], isCase, isCall, isReplacement } = shape
  if (selector[1] - selector[0] > MAX_TOKENS) return undefined
  const isBranch = table === undefined
  const pins = isReplacement
    ? valuesIn(code, [index, selector[1]]).map((value): Pin => ({ value, of: 'replaced' }))
    : (isBranch ? pinsIn : keysIn)(code, selector, constants)
  if (!pins.length || edit.isInTests(index)) return undefined
  const subjects = isBranch
    ? namesIn(code, selector).filter((name) => !constants.has(name))
    : namesIn(code, isCase ? headerOf(code, table) : nameOf(code, headerOf(code, table)))
  return {
    pins,
    outcome: outcomeIn(code, result, constants),
    subjects,
    group: isBranch || isCall ? `${edit.definitionAt(index)?.at} ${subjects[0]}` : String(table),
    isEntry: !isBranch && !isCase,
    refuses: code.texts([result[0], Math.min(result[1], result[0] + 8)]).some((text) => REFUSES.test(text)),
    isAdded: edit.isAdded(selector),
    at: index,
    span: edit.spanOf([Math.min(selector[0], result[0]), Math.max(selector[1], Math.min(end, result[0] + MAX_TOKENS))]),
  }
}

/** The tokens of a branch, a case or an entry: those that select it, and those that it gives. */
interface Shape {
  selector: Range
  result: Range
  /** The token that opens the table or switch. */
  table?: number
  /** Past its closing brace. */
  end?: number
  isCase?: boolean
  isReplacement?: boolean
  /** The table is filled by one statement for each entry. */
  isCall?: boolean
}

/** `if (c) r`, `c ? r : …`, `r if c`. */
function conditionAt(code: Code, index: number): Shape | undefined {
  const { text, indent, stop } = code.at(index)
  if (text === '?' && code.language !== 'rs') {
    const colon = code.seek(index, /^:$/, stop)
    return colon > index + 1
      ? { selector: [expressionStart(code, index), index], result: [index + 1, colon] }
      : undefined
  }
  if (!/^(?:if|elif|elsif|elseif)$/.test(text)) return undefined
  if (code.indented && indent < 0) {
    const otherwise = code.seek(index, /^else$/, stop)
    return {
      selector: [index + 1, otherwise < 0 ? stop : otherwise],
      result: [expressionStart(code, index, false), index],
    }
  }
  const branch = branchAt(code, index)
  if (!branch) return undefined
  const [start, end] = branch.body
  const result: Range =
    code.text(start) === '{' ? code.inside(start) : [code.text(start) === ':' ? start + 1 : start, end]
  return { selector: branch.condition, result, end }
}

/** A comparison outside any branch, as in `return year != 1900`, and `text.replace(old, r)`. */
function comparisonAt(code: Code, index: number): Shape | undefined {
  if (/^[=!]==?$/.test(code.text(index)))
    return { selector: [Math.max(0, index - 1), index + 2], result: [index, index] }
  if (!/^(?:replace(?:All)?|g?sub)$/.test(code.text(index)) || code.text(index + 1) !== '(') return undefined
  const [first, result] = code.split(code.inside(index + 1))
  return first && result && code.text(index - 1) === '.'
    ? { selector: [index - 2, first[1]], result, isReplacement: true }
    : undefined
}

/** `case 3: r`, `when 3 then r`, `3 => r`, `(3, 4) -> r`. */
function caseAt(code: Code, index: number): Shape | undefined {
  const { text, parent, stop } = code.at(index)
  if (text === 'case' || (text === 'when' && code.language === 'rb')) {
    const found = code.seek(index, /^(?::|->|then)$/, stop)
    const colon = found < 0 ? stop - 1 : found
    const next = code.seek(colon + 1, /^(?:case|when|default|else|end)$/)
    const end = code.indented ? code.blockEnd(index) : next < 0 ? code.at(colon + 1).stop : next
    const table = code.indented ? indentedSwitchOf(code, index) : parent
    const selector: Range = [index + 1, found < 0 ? stop : colon]
    const result: Range = [colon + 1, end]
    const isCondition = code.texts(selector).some((one) => /^[=!<>]=*$/.test(one))
    return isCondition ? { selector, result } : { selector, result, table, isCase: true }
  }
  const isArm = code.language === 'java' ? text === '->' : text === '=>' && /^(?:rs|cs)$/.test(code.language)
  if (!isArm || code.text(parent) !== '{') return undefined
  const selector: Range = [expressionStart(code, index), index]
  const result = code.text(index + 1) === '{' ? code.inside(index + 1) : expressionFrom(code, index + 1)
  if (code.text(selector[0] - 1) === 'case' || code.text(selector[0]) === 'case') return undefined
  return code.texts(selector).includes('if') ? { selector, result } : { selector, result, table: parent, isCase: true }
}

/** The token after the header of the Python `match` or the Ruby `case` to which this arm belongs. */
function indentedSwitchOf(code: Code, arm: number): number {
  const keyword = code.text(arm) === 'case' ? 'match' : 'case'
  let at = arm
  while (at > 0 && arm - at < 2000 && !(code.at(at).indent >= 0 && code.text(at) === keyword)) at--
  return code.at(at).stop
}

/** `{ key: r }`, `[[key, r]]`, `table.set(key, r)`, `table[key] = r`. */
function entryAt(code: Code, index: number): Shape | undefined {
  const { text, parent, pair } = code.at(index)
  if ((text === ':' || (text === '=>' && /^(?:rb|php)$/.test(code.language))) && /^[{[]$/.test(code.text(parent))) {
    const last = code.at(index - 1)
    const start = Math.min(index - 1, last.pair) - Number(code.text(index - 2) === '-')
    return /^[{[,]$/.test(code.text(start - 1))
      ? { selector: [start, index], result: expressionFrom(code, index + 1), table: parent }
      : undefined
  }
  if (!/^[([{]$/.test(text) || pair - index > MAX_TOKENS) return undefined
  if (
    text === '[' &&
    code.text(pair + 1) === '=' &&
    code.at(index - 1).kind === 'word' &&
    valuesIn(code, code.inside(index)).length > 1
  )
    return { selector: code.inside(index), result: expressionFrom(code, pair + 2), table: index, isCall: true }
  const isCall =
    /^(?:set|put|insert)$/.test(code.text(index - 1)) ||
    code.texts([Math.max(0, index - 3), index]).join('') === 'Map.of'
  const isRow = isItem(code, index) && code.text(pair + 1) !== ':'
  if (!isCall && !isRow) return undefined
  const last = code.split(code.inside(index)).at(-1)
  if (!last || last[0] === index + 1) return undefined
  return { selector: [index + 1, last[0] - 1], result: last, table: isCall ? index : parent, isCall }
}

function expressionFrom(code: Code, start: number): Range {
  const { stop } = code.at(start)
  const comma = code.seek(start, /^,$/, stop)
  return [start, comma < 0 ? Math.min(stop, start + MAX_TOKENS + 1) : comma]
}

function expressionStart(code: Code, end: number, endsAtComma = true): number {
  let start = end
  for (let steps = 0; start > 0 && steps < 60; steps++) {
    const { text, pair } = code.at(start - 1)
    if (
      pair > start - 1 ||
      /^(?:[;=:?]|=>|:=|return)$/.test(text) ||
      (text === ',' && (endsAtComma || code.at(start).parent >= 0))
    )
      break
    if (start < end && code.at(start).indent >= 0 && (text === '}' || code.at(start - 1).stop === start)) break
    start = pair
  }
  return start
}

/** What stands before a table or a switch on its line. */
function headerOf(code: Code, table: number): Range {
  let start = Math.max(0, table - 1)
  while (start > 0 && table - start < 30 && code.at(start).indent < 0) start--
  return [code.at(table).indent >= 0 && !code.indented && code.text(table) !== '{' ? table : start, table]
}

/** The name that a declaration gives, without its type; else the whole range. */
function nameOf(code: Code, [start, end]: Range): Range {
  const mark = code.seek(start, /^(?::?=|:)$/, end)
  const name = code.text(mark - 1) === ']' ? code.at(mark - 1).pair - 1 : mark - 1
  return mark < 0 ? [start, end] : [name, name + 1]
}

function namesIn(code: Code, [start, end]: Range): string[] {
  const isName = (at: number): boolean =>
    code.at(at).kind === 'word' &&
    code.text(at + 1) !== '(' &&
    !/^(?:const|let|var|static|export|switch|match|case|self|this|not|and|or|in|is|return)$/.test(code.text(at))
  return code.texts([start, end]).filter((_, at) => isName(start + at))
}

function keysIn(code: Code, range: Range, constants: Constants): Pin[] {
  const whole = (values: string[]): Pin[] => values.map((value) => ({ value, of: 'whole' }))
  const isSpan = code.texts(range).some((text) => text === '.' || /\d\.$/.test(text)) && /\.\./.test(code.quote(range))
  if (isSpan) return []
  const only = range[1] - range[0] === 1 ? code.at(range[0]) : undefined
  const isBareKey = only?.kind === 'word' && code.language === 'js' && code.text(range[0] - 1) !== 'case'
  if (isBareKey) return whole([only.text])
  return whole(only?.kind === 'string' ? [only.text.slice(1)] : constantIn(code, range, constants))
}

/** The values that a condition singles out. A threshold singles out nothing, but two that close on a value do. */
function pinsIn(code: Code, range: Range, constants: Constants): Pin[] {
  const clauses = code.split(code.unwrap(range), /^(?:&&|\|\||and|or|;)$/)
  if (clauses.length > 1) {
    const pins = clauses.flatMap((clause) => pinsIn(code, clause, constants))
    return pins.length ? pins : between(code, range)
  }
  const [start, end] = code.unwrap(range)
  const texts = code.texts([start, end])
  const has = (pattern: RegExp): boolean => texts.some((text) => pattern.test(text))
  const isNear = has(/^(?:f?abs|Abs)$/) && has(/^-$/) && has(/^<$/)
  const isPart = has(PART)
  if (!isNear && !isPart && !has(WHOLE)) return between(code, range)
  if (has(/^typeof$/)) return []
  const pins: Pin[] = []
  for (let index = start; index < end; index++) {
    const literal = valueAt(code, index)
    const values = literal === undefined ? (constants.get(code.text(index)) ?? []) : [literal]
    if (!values.length || isLabel(code, index, start)) continue
    const { kind, parent } = code.at(index)
    const [previous, next, callee] = [code.text(index - 1), code.text(index + 1), code.text(parent - 1)]
    const isOperand = /^(?:[<>]=?|[*/%&])$/.test(previous) || /^(?:[<>]=?|[*/%])$/.test(next)
    if (isOperand || TAKES_APART.test(callee)) continue
    const isMember = literal === undefined || /^[,[]$/.test(previous) || next === ',' || callee === 'in'
    const isSought = kind === 'string' && next !== ',' && has(SEEKS_PART)
    let of: Pin['of'] = 'whole'
    if (isPart && (!isMember || isSought || has(/^strn/))) of = 'part'
    else if (has(LENGTH) && values.every(isNumber)) of = 'length'
    else if (has(/^[%&*/]$/)) of = 'derived'
    // The number in `strncmp(a, b, 3)` only says how much to compare.
    if (of === 'part' && kind === 'number' && has(/^strn/)) continue
    pins.push(...values.map((value) => ({ value: withoutSlashes(value), of })))
  }
  return pins
}

/** The text that a regular expression spells out: `a.b` for `/^a\.b$/`. Any other value stays as it is. */
function withoutSlashes(value: string): string {
  return /^\/.*\/\w*$/.test(value) ? value.replace(/^\/\^?|\$?\/\w*$|\\/g, '') : value
}

/** The one value that two bounds leave: 42 for `41 < n && n < 43`. */
function between(code: Code, range: Range): Pin[] {
  const [low = 0, high = 0, ...others] = valuesIn(code, range).map(Number)
  const bounds = code.texts(range).filter((text) => /^[<>]$/.test(text)).length
  return bounds === 2 && !others.length && Math.abs(high - low) === 2
    ? [{ value: String((low + high) / 2), of: 'whole' }]
    : []
}

/** The constant that a branch returns, assigns or prints. */
function outcomeIn(code: Code, [start, end]: Range, constants: Constants): string[] {
  if (end - start > MAX_TOKENS) return []
  const values: string[] = []
  for (let from = start; from < end; ) {
    const to = Math.min(end, Math.max(from + 1, code.at(from).stop))
    const equals = code.seek(from, /^=$/, to)
    const isOutput = /^(?:strn?cpy|s?n?printf|puts|print|log|Println|write)$/.test(
      code.text(code.seek(from, /^\($/, to) - 1),
    )
    if (isOutput) values.push(...valuesIn(code, [from, to]).filter((value) => !/^%\w(?:\\n)?$/.test(value)))
    else if (equals < 0 || !/^[-+*/]$/.test(code.text(equals - 1))) {
      const given = constantIn(code, [equals < 0 ? from : equals + 1, to], constants)
      // `*out = 3; return 0` and `return 3, nil` give 3.
      if (!values.length) values.push(...(given.length > 1 && given.at(-1) === 'null' ? given.slice(0, -1) : given))
    }
    from = to
  }
  return values
}
