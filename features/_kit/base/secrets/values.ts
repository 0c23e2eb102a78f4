/** Reads the value that starts at some place in a text, and tells a placeholder from what may be a secret. */

/** Where a secret starts and ends. */
export type Span = readonly [start: number, end: number]

/** What stands in a secret's place. */
export const MASK = '[redacted]'

/** The start of a word, which may also follow a colour code, an escaped line break or a percent-encoded character. */
export const EDGE = String.raw`(?:(?<![\w-])|(?<=\\[nrt]|\[[\d;]{0,12}m|%[\dA-F]{2}))`

const PLAIN_WORD =
  /^(?:true|false|null|nil|none|undefined|str|string|number|required|await|new|flag|option|is)[,:)\]}]*$/i
const SCHEME = /^(?:bearer|basic|token)$/i
const REFERENCE =
  /^(?:\$[{(]|\{\{|process\.env|os\.environ|(?:\$[A-Z_][A-Z\d_]*|%[A-Z_]+%|%[sqv]|\{[\w.]*\}|<[a-z _-]+>)$)/
const HIDDEN = /^(?:\*+|\.{3}|…|\[redacted\]\W*|\[[redact]{0,8}…)$/

/** An opening quote, however deeply it is escaped, with a prefix such as Python's `b` or Bash's `$`. */
const QUOTE = /(?:[bru$](?=["']))?(\\{0,7}["'`“‘「])/y
const CLOSING: Record<string, string> = { '“': '”', '‘': '’', '「': '」' }
/** Unquoted shell text. A `;` or `&` is part of it unless a space, another operator or the next `name=` follows. */
const BARE = /(?:[^\s"'`&;\\，。；]|\\(?![nrt"'\\])[^\r\n]?|[&;](?![\s&;"'`]|$|[\w .%[\]-]{1,40}=))+/y
/** The ways to go on after a closing quote: `'\''`, `'"'"'`, or straight on with more of the word. */
const GLUED = /(?:\\'|"'")'|(?=[\w!@#%^*+])/y

/** Whether a value is a keyword, a variable, a placeholder or already masked. */
export function isPlain(value: string): boolean {
  return !value.trim() || [PLAIN_WORD, SCHEME, REFERENCE, HIDDEN].some((pattern) => pattern.test(value))
}

/** Whether a value mixes letters and digits, as words and numbers do not. */
export function looksRandom(value: string): boolean {
  return (
    value.length >= 6 &&
    /\d/.test(value) &&
    /[a-z]/i.test(value) &&
    !/^(?:sha|base|argon|pbkdf|oauth)\d{1,3}\W*$/i.test(value)
  )
}

/** What a sticky pattern matches at a place, or nothing. */
export function read(sticky: RegExp, text: string, at: number): string {
  sticky.lastIndex = at
  return sticky.exec(text)?.[0] ?? ''
}

/** The index of the quote that closes `opening` at its own depth of escaping, or else the end of the line. */
export function closingQuote(text: string, start: number, opening: string): number {
  const mark = opening.slice(-1)
  const depth = opening.length - 1
  let slashes = 0
  for (let index = start; index < text.length; index++) {
    const char = text[index]
    if (char === '\n' || char === '\r') return index
    if (char === (CLOSING[mark] ?? mark) && slashes % (2 * depth + 2) === depth) return index - depth
    slashes = char === '\\' ? slashes + 1 : 0
  }
  return text.length
}

/** The inside of the quoted string that opens at a place, if one does. */
export function quotedAt(text: string, at: number): Span | undefined {
  QUOTE.lastIndex = at
  const [opening, quote] = QUOTE.exec(text) ?? []
  if (!opening || !quote) return undefined
  const start = at + opening.length
  return [start, closingQuote(text, start, quote)]
}

/** The shell word at a place, through its escapes and joined quotes, without its outermost quotes. */
export function wordAt(text: string, at: number): Span {
  const quoted = quotedAt(text, at)
  let [start, end] = quoted ?? [at, at + read(BARE, text, at).length]
  for (let isQuoted = Boolean(quoted); /["']/.test(text.charAt(end)); ) {
    GLUED.lastIndex = end + 1
    const glue = GLUED.exec(text)?.[0]
    if (glue === undefined) break
    isQuoted = !isQuoted || glue !== ''
    const next = end + 1 + glue.length
    end = isQuoted ? closingQuote(text, next, text.charAt(end)) : next + read(BARE, text, next).length
  }
  return [start, end]
}
