/** Words in both languages, and small helpers for showing them. Used by the host and the browser alike. */
import { maskSecrets } from './secrets.ts'

export type Lang = 'en' | 'zh'

export type Text = Record<Lang, string>

/** Text in both languages, or a string that reads the same in either. */
export type Words = Text | string

/** A Chinese character. A plain range, since each Unicode property in a pattern costs start-up time. */
export const HAN = /[\u3400-\u9fff]/

/** Whether a value is text in both languages. */
export function isText(value: unknown): value is Text {
  const { en, zh }: Partial<Record<Lang, unknown>> = value ?? {}
  return typeof en === 'string' && typeof zh === 'string'
}

/** Picks one language. */
export function say(words: Words, lang: Lang): string {
  return typeof words === 'string' ? words : words[lang]
}

/** Builds text in both languages from one function. */
export function both(render: (lang: Lang) => string): Text {
  return { en: render('en'), zh: render('zh') }
}

/** Joins parts in both languages, leaving out the absent ones. */
export function join(parts: readonly (Words | false | undefined)[], separator: Words = '\n'): Text {
  return both((lang) => parts.flatMap((part) => (part ? [say(part, lang)] : [])).join(say(separator, lang)))
}

/** Joins sentences: with a space in English, and none in Chinese. */
export function sentences(...parts: readonly (Words | false | undefined)[]): Text {
  return join(parts, { en: ' ', zh: '' })
}

/** A name and its value: `Mode: lean`, or `模式：精简`. */
export function labelled(label: Words, value: Words): Text {
  return join([label, value], { en: ': ', zh: '：' })
}

/** Typed text as it is compared: trimmed, in lower case, and with full-width letters as plain ones. */
export function folded(text: string): string {
  return text.normalize('NFKC').trim().toLowerCase()
}

/** How far past a cut secrets are looked for: the fence that ends a private key can be this far from its start. */
const LOOKAHEAD = 8192

/** The start of a text with its secrets masked, reaching well past `max` characters or to the end. */
function maskedStart(text: string, max: number): string {
  for (let size = max + 2 * LOOKAHEAD; ; size *= 4) {
    const masked = maskSecrets(text.slice(0, size))
    if (size >= text.length || masked.length > max + LOOKAHEAD) return masked
  }
}

/**
 * Cuts text to `max` characters and marks the cut: `clip('abcdef', 4)` is `abc…`. Half a secret cannot be recognised,
 * so text that is too long has its secrets masked first. Text that fits comes back as it is.
 */
export function clip(text: string, max: number): string {
  if (text.length <= max) return text
  if (max < 1) return ''
  const masked = maskedStart(text, max)
  return masked.length <= max ? masked : `${masked.slice(0, max - 1).toWellFormed()}…`
}

// biome-ignore-start lint/suspicious/noControlCharactersInRegex: they are what is looked for
const COLOUR = /\x1b\[[\d;:]{0,64}m/g
const ESCAPE_SEQUENCE = /(?:\x1b\[|\x9b)[0-?]{0,64}[ -/]{0,4}[@-~]|\x1b\][^\x07\x1b\n]{0,2000}(?:\x07|\x1b\\)/g
const OTHER_LINE_BREAK = /[\r\v\f\x85\u2028\u2029]/g
const CONTROL = /[\x00-\x08\x0e-\x1f\x7f-\x9f\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]/g
// biome-ignore-end lint/suspicious/noControlCharactersInRegex: they are what is looked for

/**
 * Makes foreign text harmless to a terminal, keeping its newlines and tabs. Colours are dropped, any other kind of
 * line break becomes a space, and escape sequences, controls and marks that reorder text each show as `�`.
 */
export function inert(text: string): string {
  return text
    .replaceAll('\r\n', '\n')
    .replace(COLOUR, '')
    .replace(ESCAPE_SEQUENCE, '�')
    .replace(OTHER_LINE_BREAK, ' ')
    .replace(CONTROL, '�')
}

/** Text as it may be shown to a person: inert, and with its secrets masked. */
export function printable(text: string): string {
  return maskSecrets(inert(text))
}

/** The same on one line, for a message that quotes foreign text. */
export function printableLine(text: string): string {
  return printable(text).replace(/\s*\n\s*/g, ' ')
}

/** Puts text on one inert line of at most `max` characters. Some secrets are known by their lines, so joining masks too. */
export function oneLine(text: string, max: number): string {
  const lines = inert(text).trim()
  return clip((lines.includes('\n') ? maskSecrets(lines) : lines).replace(/\s+/g, ' '), max)
}

/** Fences foreign text so that nothing inside it can close the fence. */
export function fenced(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2)
  const fence = '`'.repeat(longest + 1)
  return `${fence}\n${text}\n${fence}`
}

/** A count with its English noun: `plural(2, 'file')` is `2 files`. */
export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`
}

/** A duration for people: `0.4s`, `12s`, `3m05s`. */
export function duration(ms: number): string {
  if (ms < 9950) return `${(ms / 1000).toFixed(1)}s`
  const seconds = Math.round(ms / 1000)
  return seconds < 60 ? `${seconds}s` : `${Math.floor(seconds / 60)}m${String(seconds % 60).padStart(2, '0')}s`
}

/** A time by the local clock, to the minute: `2027-01-02 14:03`. */
export function minuteOf(at: number): string {
  const local = at - new Date(at).getTimezoneOffset() * 60_000
  return new Date(local).toISOString().slice(0, 16).replace('T', ' ')
}

/** The DeepSeek tokens that a UTF-16 unit takes, by the first kind that it is of: in usual prose, and on the safe side. */
const TOKEN_COSTS = [
  { kind: /[a-z\s]+/g, usual: 1 / 4.2, safe: 0.27 },
  { kind: /[A-Z\d]+/g, usual: 1 / 4.2, safe: 0.6 },
  { kind: /[!-~]+/g, usual: 1 / 4.2, safe: 0.7 },
  { kind: new RegExp(HAN, 'g'), usual: 1 / 1.5, safe: 0.9 },
  { kind: /[\ud800-\udfff]/g, usual: 1 / 1.5, safe: 1 },
  { kind: /.+/g, usual: 1 / 1.5, safe: 2 },
]

function tokensIn(text: string, reading: 'usual' | 'safe'): number {
  let rest = text
  let total = 0
  for (const costs of TOKEN_COSTS) {
    const others = rest.replace(costs.kind, '')
    total += (rest.length - others.length) * costs[reading]
    rest = others
  }
  return total
}

/** Estimates DeepSeek tokens without a tokenizer: about four Latin characters, or one and a half others, to a token. */
export function estimateTokens(text: string): number {
  return Math.ceil(Number(tokensIn(text, 'usual').toFixed(6)))
}

/**
 * Puts foreign text, such as a path or an error, on one inert line that stays within about `budget` tokens, counted on
 * the safe side. `keep` says which end survives a cut. As with `clip`, secrets are masked before a cut.
 */
export function within(text: string, budget: number, keep: 'start' | 'end' = 'start'): string {
  const line = oneLine(text, Number.POSITIVE_INFINITY)
  if (tokensIn(line, 'safe') <= budget) return line
  const chars = [...maskSecrets(line)]
  if (keep === 'end') chars.reverse()
  let spent = 0
  const over = chars.findIndex((char) => {
    spent += tokensIn(char, 'safe')
    return spent > budget
  })
  const kept = over < 0 ? chars : [...chars.slice(0, over), '…']
  return (keep === 'end' ? kept.reverse() : kept).join('')
}

/** An error that is an answer for the person, such as a bad flag. It never counts as a fault of the feature. */
export class Refusal extends Error {
  readonly words: Words
  /** For a form: what is wrong with each refused field, by its key. */
  readonly fields?: Record<string, Words>
  constructor(words: Words, fields?: Record<string, Words>) {
    super(say(words, 'en'))
    this.words = words
    this.fields = fields
  }
}

/** The message of anything thrown. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}

/** Anything thrown, for the person: a refusal's own words, or else its message. */
export function wordsOf(error: unknown): Words {
  return error instanceof Refusal ? error.words : messageOf(error)
}
