/** Splits code into tokens, which drops layout, comments and quoting style, and finds its brackets and statements. */

type Language = 'js' | 'py' | 'rb' | 'go' | 'rs' | 'java' | 'cs' | 'swift' | 'php' | 'c'

interface Token {
  kind: 'word' | 'string' | 'number' | 'mark'
  /** A string's text starts with `"`, so that it never equals a word or a mark. */
  text: string
  /** Offsets in the source. */
  from: number
  to: number
  /** The column of a token that opens its line, else -1. */
  indent: number
  /** The index of the matching bracket, else the token's own. */
  pair: number
  /** The index of the bracket around the token, else -1. */
  parent: number
  /** The index just past the statement that runs on from here. */
  stop: number
}

/** Token indexes, the end exclusive. */
export type Range = readonly [start: number, end: number]

const MAX_DEPTH = 60
const MAX_HEADER = 120

const LANGUAGES: [RegExp, Language][] = [
  [/\.py$/, 'py'],
  [/\.rb$|Rakefile$/, 'rb'],
  [/\.go$/, 'go'],
  [/\.rs$/, 'rs'],
  [/\.(?:java|kts?|scala|groovy|gradle)$/, 'java'],
  [/\.cs$/, 'cs'],
  [/\.swift$/, 'swift'],
  [/\.php$/, 'php'],
  [/\.(?:c|cc|cpp|cxx|h|hpp|mm?)$/, 'c'],
]

const SLASH_COMMENT = String.raw`//.*|/\*[^]*?(?:\*/|$)`
const COMMENTS: Partial<Record<Language, string>> = {
  py: String.raw`#.*|\\\n`,
  rb: String.raw`#.*|=begin[^]*?(?:\n=end|$)`,
  php: String.raw`${SLASH_COMMENT}|#(?!\[).*`,
  c: String.raw`${SLASH_COMMENT}|#if (?:0|false)\b[^]*?(?:#endif|#else|$)`,
}
const quoted = (quote: string, breaks = ''): string => String.raw`${quote}(?:\\[^]|[^\\${quote}${breaks}])*${quote}?`
const LONG = '"""[^]*?(?:"""|$)'
const SHORT = `${quoted('"', '\\n')}|${quoted("'", '\\n')}`
const STRINGS: Partial<Record<Language, string>> = {
  js: `${SHORT}|${quoted('`')}`,
  py: `[rRbBuUfF]{0,2}(?:${LONG}|'''[^]*?(?:'''|$)|${SHORT})`,
  rb: String.raw`${SHORT}|(?<![\w:)\]"']):\w+|<<[~-]['"]?(?<tag>[A-Z_]{1,30})[^]*?(?:\n[ \t]*\k<tag>\b|$)`,
  go: `${SHORT}|\`[^\`]*\`?`,
  rs: String.raw`b?r(?<tag>#{0,8})"[^]*?(?:"\k<tag>|$)|${quoted('"')}|'(?:\\[^'\n]{0,9}|\\'|[^'\\\n])'`,
  cs: `${LONG}|@"(?:""|[^"])*"?|${SHORT}`,
}
const REGEX_LITERAL = /\/(?:\\.|\[(?:\\.|[^\\\]\n]){0,80}\]|[^\\/[\n]){1,200}\/[a-z]{0,8}/y
const NUMBER = String.raw`(?:\d|(?<![\w.)\]])\.\d)(?:[eE][+-]\d|\w|\.(?![.\p{L}_])|\.(?=e[+-]?\d|j\b)){0,80}`
const WORD = String.raw`[\p{L}_$][\p{L}\d_$]*`
const MARK = String.raw`[=!]==?|[<>]=|=>|->|::|:=|&&|\|\||\?\.|\S`
const CLOSERS = new Map(Object.entries({ ')': '(', ']': '[', '}': '{' }))
const JOINS_NEXT = /^(?:[,.=+\-*<|&%]|[=!]==?|&&|\|\||=>|:=)$/
const JOINS_PREVIOUS = /^(?:[.{?>|]|\?\.|->|&&|\|\||[=!]==?)$/
const NOWHERE: Token = { kind: 'mark', text: '', from: 0, to: 0, indent: -1, pair: -1, parent: -1, stop: 0 }

/** One file's tokens, with the means to move about them. */
export class Code {
  readonly source: string
  readonly language: Language
  readonly tokens: Token[] = []
  /** The lines of its comments, without their comment marks. */
  readonly comments = new Set<string>()
  /** How often each token occurs. */
  readonly counts = new Map<string, number>()
  #places?: Map<string, number[]>

  constructor(path: string, source: string) {
    this.source = source
    this.language = LANGUAGES.find(([pattern]) => pattern.test(path))?.[1] ?? 'js'
    this.#split()
    this.#link()
  }

  /** Whether blocks are told by indentation. Ruby's are in practice, which spares matching its `end`s. */
  get indented(): boolean {
    return this.language === 'py' || this.language === 'rb'
  }

  at(index: number): Token {
    return this.tokens[index] ?? NOWHERE
  }

  text(index: number): string {
    return this.at(index).text
  }

  /** The indexes of the tokens with this text. */
  placesOf(text: string): readonly number[] {
    this.#places ??= Map.groupBy(this.tokens.keys(), (index) => this.text(index))
    return this.#places.get(text) ?? []
  }

  /** The index after this token, or after the whole bracket that it opens. */
  after(index: number): number {
    return Math.max(index, this.at(index).pair) + 1
  }

  /** What the bracket at this index holds. */
  inside(index: number): Range {
    return [index + 1, this.at(index).pair]
  }

  texts([start, end]: Range): string[] {
    return this.tokens.slice(start, end).map((token) => token.text)
  }

  /** The range as it is written. */
  quote([start, end]: Range): string {
    return this.source.slice(this.at(start).from, this.at(end - 1).to)
  }

  /** The range without any parentheses around the whole of it. */
  unwrap(range: Range): Range {
    const [start, end] = range
    const isWrapped = this.text(start) === '(' && this.at(start).pair === end - 1 && end - start > 2
    return isWrapped && this.split(this.inside(start)).length === 1 ? this.unwrap(this.inside(start)) : range
  }

  /** The parts of a range between separators that are outside all brackets. */
  split([start, end]: Range, separator = /^,$/): Range[] {
    const parts: Range[] = []
    let from = start
    for (let index = start; index < end; index = this.after(index)) {
      if (!separator.test(this.text(index))) continue
      parts.push([from, index])
      from = index + 1
    }
    return from < end ? [...parts, [from, end]] : parts
  }

  /** The first token near `start`, outside brackets that open after it, that matches; else -1. */
  seek(start: number, pattern: RegExp, end = this.tokens.length): number {
    for (let index = start, steps = 0; index < end && steps < MAX_HEADER; index = this.after(index), steps++) {
      if (pattern.test(this.text(index))) return index
      if (this.at(index).pair < index) break
    }
    return -1
  }

  /** The index past the indented block under the line that starts here. */
  blockEnd(start: number): number {
    const { indent, parent } = this.at(start)
    if (indent < 0) return start + 1
    let index = this.at(start).stop
    while (this.at(index).parent === parent && index < this.tokens.length) {
      if (this.at(index).indent >= 0 && this.at(index).indent <= indent) break
      index = this.after(index)
    }
    return index
  }

  #split(): void {
    const { source, language, tokens } = this
    const lexer = lexerOf(language)
    let end = 0
    /** A comment that opens a line hands its indent on to the code after it. */
    let handedOn = -1
    for (let match = lexer.exec(source); match; match = lexer.exec(source)) {
      const gap = source.slice(end, match.index)
      const opensLine = end === 0 || gap.includes('\n')
      const indent: number = opensLine ? Math.min(gap.length - gap.lastIndexOf('\n') - 1, 2 * MAX_DEPTH) : handedOn
      const { comment, string, number, word } = match.groups ?? {}
      // PHPUnit reads this annotation from a comment.
      const isAnnotation = language === 'php' && /@test\b/.test(comment ?? '')
      handedOn = comment && !isAnnotation ? indent : -1
      const previous = tokens.at(-1)
      let kind: Token['kind'] = string ? 'string' : number ? 'number' : word ? 'word' : 'mark'
      let text = string ? unquote(string) : number ? plainNumber(number) : match[0]
      if (
        text === '/' &&
        /^(?:js|rb)$/.test(language) &&
        /^(?:[(,=:[!~]|=>|&&|\|\||return|match)$/.test(previous?.text ?? '')
      ) {
        REGEX_LITERAL.lastIndex = match.index
        const literal = REGEX_LITERAL.exec(source)?.[0]
        if (literal) [kind, text, lexer.lastIndex] = ['string', `"${literal}`, REGEX_LITERAL.lastIndex]
      }
      end = lexer.lastIndex
      if (comment) {
        for (const line of comment.split('\n')) this.comments.add(line.replace(/^[\s/*#]+/, '').trimEnd())
        if (!isAnnotation) continue
        ;[kind, text] = ['word', 'Test']
      }
      if (string && previous?.kind === 'string' && (language === 'py' || language === 'c')) {
        Object.assign(previous, { text: previous.text + text.slice(1), to: end })
      } else {
        tokens.push({ kind, text, from: match.index, to: end, indent, pair: tokens.length, parent: -1, stop: 0 })
      }
    }
  }

  #link(): void {
    const open: number[] = []
    for (const [index, token] of this.tokens.entries()) {
      this.counts.set(token.text, (this.counts.get(token.text) ?? 0) + 1)
      const top = open.at(-1) ?? -1
      if (top >= 0 && CLOSERS.get(token.text) === this.text(top)) {
        token.pair = top
        this.at(top).pair = index
        open.pop()
      }
      token.parent = open.at(-1) ?? -1
      if (/^[([{]$/.test(token.text) && open.length < MAX_DEPTH) open.push(index)
    }
    for (let index = this.tokens.length - 1; index >= 0; index--) {
      const next = this.after(index)
      const { text, indent, pair, stop } = this.at(next)
      const joined = indent < 0 || JOINS_NEXT.test(this.text(next - 1)) || JOINS_PREVIOUS.test(text)
      this.at(index).stop = pair < next || text === ';' || !joined ? next : stop
    }
  }
}

function lexerOf(language: Language): RegExp {
  const comment = COMMENTS[language] ?? SLASH_COMMENT
  const string = STRINGS[language] ?? `${LONG}|${SHORT}`
  return new RegExp(`(?<comment>${comment})|(?<string>${string})|(?<number>${NUMBER})|(?<word>${WORD})|${MARK}`, 'gu')
}

function plainNumber(literal: string): string {
  const digits = literal.toLowerCase().replace(/_|[jlnu]$/g, '')
  const isExact = Number.isSafeInteger(Math.trunc(Number(digits)))
  return isExact ? String(Number(digits)) : digits.replace('e+', 'e')
}

/** A string's content, less what formatters change: escapes, indentation, and the code inside `{…}`. */
function unquote(literal: string): string {
  let content = literal
    .replace(/^(?::|\w{0,2}[@#]{0,8}(?:"""|'''|["'`]))|(?:"""|'''|["'`])#{0,8}$/g, '')
    .replace(/\\(?:(["'`])|[uxU][\dA-Fa-f]{2,8})/g, (sequence, quote?: string) => quote ?? sequence.toLowerCase())
  if (/^(?:`|r?f)/i.test(literal)) content = content.replace(/\{[^{}]*\}/g, (code) => code.replace(/[\s'",]/g, ''))
  const lines = content.split('\n')
  return `"${lines.length > 1 ? lines.map((line) => line.trim()).join('\n') : content}`
}
