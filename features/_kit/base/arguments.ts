/** Splits a command's arguments into free text and flags. The text is taken as typed; it is not a shell line. */
import { didYouMean, nearest } from './suggest.ts'
import { clip, join, messageOf, Refusal } from './text.ts'
import { isMap } from './values.ts'

/** Each opening quote with what may close it. Keyboards with smart quotes mix the curly and the straight. */
const CLOSERS: Record<string, string> = {
  '"': '"”',
  '“': '”"“',
  '”': '”"',
  "'": "'",
  '‘': "’'",
  '`': '`',
  '「': '」',
  '＂': '＂',
}

/** Two hyphens and a name, or the one dash that a slip or a smart keyboard leaves. */
const FLAG = /(--|－－|[-–—])([a-z][\w-]*)(=|(?=\s|$))/iy

export type FlagKinds = Record<string, 'value' | 'word' | 'switch' | 'option'>

export interface Arguments<Kinds extends FlagKinds> {
  text: string
  /** A switch that was given has the empty string. */
  flags: Partial<Record<keyof Kinds, string>>
}

function inner(quoted: string): string {
  const body = quoted.slice(1, -1)
  return quoted.startsWith('"') ? body.replaceAll('\\"', '"') : body
}

/** Takes off one pair of quotes that encloses the whole text: `unquote('“a b”')` is `a b`; `"a" or "b"` stays. */
export function unquote(text: string): string {
  const closers = CLOSERS[text[0] ?? '']
  if (!closers || text.length < 2 || !closers.includes(text.at(-1) ?? '')) return text
  // In `"a" or "b"` the first inner quote closes; in `"say "hi" twice"` it opens, and in `'it's'` it does neither.
  const body = text.slice(1, -1).replace(/“[^“”"]*”/g, (pair) => 'x'.repeat(pair.length))
  const first = new RegExp(`[^\\s\\\\][${closers}](?![\\p{L}\\p{N}])`, 'u').exec(body)
  const opened = first && new RegExp(`(?:^|\\s)[${text[0]}]`).test(text.slice(1, first.index + 2))
  return first && !opened ? text : inner(text)
}

const needsValue = (name: string): Refusal =>
  new Refusal({ en: `--${name} needs a value.`, zh: `--${name} 需要一个值。` })

function unexpected(text: string): Refusal {
  const stray = clip(text, 60)
  return new Refusal({ en: `Unexpected text after the flags: ${stray}`, zh: `参数之后有多余的文字：${stray}` })
}

/** Refuses a flag that is unknown, is among those `given` already, or has a value that it does not take. */
function checkFlag(name: string, hasValue: boolean, kinds: FlagKinds, given: object): void {
  const names = Object.keys(kinds)
  if (!names.includes(name)) {
    const known = names.map((flag) => `--${flag}`).join(', ')
    const near = nearest(name, names)
    const problem = { en: `Unknown flag --${clip(name, 40)}.`, zh: `未知参数 --${clip(name, 40)}。` }
    const advice = {
      en: `The flags are ${known}. If it is part of the text or a command, put that in quotes.`,
      zh: `可用参数：${known}。如果它是任务或命令的一部分，请加上引号。`,
    }
    throw new Refusal(join([problem, didYouMean(near && `--${near}`), advice], ' '))
  }
  if (name in given) throw new Refusal({ en: `--${name} is given twice.`, zh: `--${name} 重复出现。` })
  if (kinds[name] === 'switch' && hasValue)
    throw new Refusal({ en: `--${name} takes no value.`, zh: `--${name} 不接受值。` })
}

/** The same flags from a program's arguments, which a shell has already split. A `value` may begin with a dash. */
export function parseArgv<Kinds extends FlagKinds>(argv: readonly string[], kinds: Kinds): Arguments<Kinds>['flags'] {
  const flags: Record<string, string> = {}
  const rest = [...argv]
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    const [lead, typed, equals] = /^(?:--|[-–—])([a-z][\w-]*)(=|$)/i.exec(word) ?? []
    if (!lead || !typed) throw unexpected(word)
    const name = typed.toLowerCase()
    checkFlag(name, equals === '=', kinds, flags)
    const isBare = kinds[name] === 'switch' || kinds[name] === 'option'
    const isFlagNext = /^--[a-z][\w-]*(?:=|$)/.test(rest[0] ?? '--none')
    if (!equals && !isBare && isFlagNext) throw needsValue(name)
    flags[name] = equals ? word.slice(lead.length) : isBare ? '' : (rest.shift() ?? '')
  }
  return flags as Arguments<Kinds>['flags']
}

/**
 * Parses `Fix the user's bug --verify "npm test"`. A `value` flag takes a quoted value, or after the text an unquoted
 * one up to the next flag; a `word` flag takes one word, and an `option` one after `=` or none. An
 * unknown, repeated or empty flag is refused, and so is any text unless `takesText`.
 */
export function parseArguments<Kinds extends FlagKinds>(
  input: string,
  kinds: Kinds,
  takesText = true,
): Arguments<Kinds> {
  const names = Object.keys(kinds)
  const flags: Record<string, string> = {}
  let text = takesText ? undefined : ''

  function flagAt(at: number): RegExpExecArray | undefined {
    FLAG.lastIndex = at
    const match = FLAG.exec(input)
    if (!match) return undefined
    return match[1]?.length === 2 || names.includes(match[2]?.toLowerCase() ?? '') ? match : undefined
  }

  function skipSpace(from: number): number {
    let at = from
    while (/\s/.test(input[at] ?? '')) at++
    return at
  }

  /** The end of the quoted run that opens at `start`: its first closing quote that `ends` accepts. */
  function quoteEnd(start: number, ends: (next: number, spaced: boolean) => boolean): number | undefined {
    const closers = CLOSERS[input[start] ?? ''] ?? ''
    for (let at = start + 1; closers && at < input.length; at++) {
      if (!closers.includes(input[at] ?? '') || (input[at - 1] === '\\' && at + 1 < input.length)) continue
      const next = skipSpace(at + 1)
      if (ends(next, next > at + 1 || next === input.length)) return at + 1
    }
    return undefined
  }

  const endsPart = (next: number): boolean => next === input.length || flagAt(next) !== undefined

  /** The end of unquoted text: the next flag that is not inside double quotes or backticks. */
  function textEnd(start: number): number {
    const unclosed = new Set<string>()
    for (let at = start; at < input.length; at++) {
      // Chinese is typed without spaces, before a flag too.
      if (at > start && !/[\s(\u3400-\u9fff。，！？；”）]/u.test(input[at - 1] ?? '')) continue
      if (input[at - 1] !== '(' && flagAt(at)) return at
      const quote = input[at] ?? ''
      if (!'"“`'.includes(quote) || unclosed.has(quote)) continue
      const end = quoteEnd(at, () => true)
      if (end === undefined) unclosed.add(quote)
      // A quote that only a flag's own value closes, as in `5 " wide --verify "x"`, was never an opening one.
      else if (!/[\s=]/.test(input[end - 2] ?? '')) at = end - 1
    }
    return input.length
  }

  function readValue(name: string, start: number): [value: string, end: number] {
    if (CLOSERS[input[start] ?? '']) {
      const whole = text === undefined ? undefined : quoteEnd(start, endsPart)
      const end = whole ?? quoteEnd(start, (_next, spaced) => spaced)
      if (end !== undefined) return [inner(input.slice(start, end)), end]
      throw new Refusal({ en: `The quote after --${name} is not closed.`, zh: `--${name} 后面的引号没有闭合。` })
    }
    const word = start + (/^\S*/.exec(input.slice(start))?.[0].length ?? 0)
    const end = flagAt(start) ? start : kinds[name] === 'value' && text !== undefined ? textEnd(start) : word
    if (end === start) throw needsValue(name)
    return [input.slice(start, end).trim(), end]
  }

  function readFlag(match: RegExpExecArray): number {
    const name = match[2]?.toLowerCase() ?? ''
    checkFlag(name, match[3] === '=', kinds, flags)
    const after = match.index + match[0].length
    const isBare = kinds[name] === 'switch' || (kinds[name] === 'option' && !match[3])
    const [value, end] = isBare ? ['', after] : readValue(name, skipSpace(after))
    flags[name] = value
    return end
  }

  for (let at = skipSpace(0); at < input.length; at = skipSpace(at)) {
    const flag = flagAt(at)
    if (flag) {
      at = readFlag(flag)
      continue
    }
    const quoted = quoteEnd(at, endsPart)
    // `"a" is wrong --verify "x"` opens with a quote that closes long before the last one.
    const whole = quoted !== undefined && unquote(input.slice(at, quoted)).length < quoted - at
    const end = whole ? quoted : textEnd(at)
    const part = input.slice(at, end).trim()
    if (text !== undefined) throw unexpected(part)
    text = whole ? inner(part) : part
    at = end
  }
  return { text: text?.trim() ?? '', flags: flags as Arguments<Kinds>['flags'] }
}

/** Parses a JSON object as people type it, curly quotes included. With `keys`, any other key is refused. */
export function parseJsonMap(input: string, keys?: readonly string[]): Record<string, unknown> {
  const text = unquote(input)
  let value: unknown
  try {
    value = JSON.parse(text.includes('"') ? text : text.replace(/[“”]/g, '"'))
  } catch (error) {
    const why = clip(messageOf(error), 160)
    throw new Refusal({ en: `That is not valid JSON: ${why}`, zh: `不是有效的 JSON，解析器报告：“${why}”` })
  }
  if (!isMap(value)) {
    throw new Refusal({
      en: 'Expected a JSON object, such as {"key": "value"}.',
      zh: '需要一个 JSON 对象，例如 {"key": "value"}。',
    })
  }
  const stray = keys && Object.keys(value).find((key) => !keys.includes(key))
  if (stray === undefined) return value
  const shown = clip(stray, 60)
  throw new Refusal({
    en: `Unknown key ${shown}. Allowed: ${keys?.join(', ')}.`,
    zh: `未知的键 ${shown}。可用：${keys?.join('、')}。`,
  })
}
