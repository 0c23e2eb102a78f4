/**
 * Splits source into tokens exactly enough to write between them. A template, a JSX element and a C directive are one
 * token each. Text whose brackets do not balance is refused, since a probe in it could land anywhere. The tokenizer in
 * `weakening/tokens.ts` does the opposite: it reads any text, and drops the spelling of literals.
 */

export type Language = 'js' | 'py' | 'go' | 'rs' | 'c'

export interface Token {
  kind: 'word' | 'literal' | 'mark' | 'directive'
  text: string
  /** Offsets in the source. */
  from: number
  to: number
  opensLine: boolean
  /** The index of the matching bracket, else the token's own. */
  pair: number
  /** It belongs to a type, an import or a test, so changing it changes no code. */
  isInert?: boolean
}

/** The code has a shape that its reader does not know. */
export class Unclear extends Error {}

const SLASHES = String.raw`//.*|/\*[\s\S]*?\*/`
const quoted = (quote: string, breaks = '\\n'): string =>
  String.raw`${quote}(?:[^\\${quote}${breaks}]+(?=[\\${quote}])|\\\r?[\s\S])*${quote}`
const SHORT = `${quoted('"')}|${quoted("'")}`
const long = (quote: string): string => String.raw`${quote}{3}(?:\\[\s\S]|[^\\])*?${quote}{3}`
const WORD = String.raw`[\p{ID_Start}_$][\p{ID_Continue}$]*`
const NUMBER = String.raw`\d\w*(?:\.\d\w*)?`
const MARK = String.raw`[=!]==?|<=|=>|->|::|:=|&&|\|\||\?\?|\?\.(?!\d)|\+\+|--|\.\.\.|\S`

function pattern(blank: string, literal: string, word = WORD, directive = '(?!)'): RegExp {
  return new RegExp(String.raw`(\s+|${blank})|(${literal}|${NUMBER})|(${word})|(${directive})|${MARK}`, 'uy')
}

const PATTERNS: Record<Language, RegExp> = {
  js: pattern(`${SLASHES}|^#!.*`, SHORT, `#?${WORD}`),
  py: pattern(String.raw`#.*|\\\r?\n`, `[rRbBuUfFtT]{0,2}(?:${long('"')}|${long("'")}|${SHORT})`),
  go: pattern(SLASHES, String.raw`${SHORT}|\x60[^\x60]*\x60|\d+\.(?![\d.])`),
  rs: pattern(
    '//.*',
    String.raw`[bc]?r(?<fence>#*)"[\s\S]*?"\k<fence>|[bc]?${quoted('"', '')}|b?'(?:\\.[^'\n]*|[^'\\])'`,
    `(?:'|r#)?${WORD}`,
  ),
  c: pattern(
    String.raw`//(?:\\\r?\n|.)*|/\*[\s\S]*?\*/|\\\r?\n`,
    String.raw`(?:u8|[uUL])?R"(?<fence>[^(\s]{0,16})\([\s\S]*?\)\k<fence>"|\d+(?:'\w+)+|${SHORT}`,
    WORD,
    String.raw`#(?:\\\r?\n|${SLASHES}|${quoted('"')}|.)*`,
  ),
}
const REGEX = /\/(?:\\.|\[(?:\\.|[^\\\]\n])*\]|[^\\/[\n])+\/[a-z]*/y
const TEMPLATE_STOP = /\\[\s\S]|`|\$\{/g
const TAG_PART = /\s+|\/\/.*|\/\*[\s\S]*?\*\/|"[^"]*"|'[^']*'|[\p{L}\d_$.:=-]+|<[\w\s,.|[\]]*>|\/?>|\{/uy
const CHILD_STOP = /[<>{}]/g
const BEFORE_VALUE = /^(?:return|typeof|case|default|in|of|void|delete|throw|else|do|yield|await|instanceof)$/
const OPENERS: Record<string, string> = { ')': '(', ']': '[', '}': '{' }
const MAX_FALSE_TAGS = 200

/** The tokens of a source text, with their brackets paired. It throws `Unclear` where they do not pair. */
export function tokensOf(source: string, language: Language, hasJsx: boolean): Token[] {
  let falseTags = 0
  const matchAt = (regex: RegExp, at: number): RegExpExecArray | null => {
    regex.lastIndex = at
    return regex.exec(source)
  }

  /** Reads to the end of the text or, for code within a literal, through the brace that closes it. */
  function read(start: number, isEmbedded: boolean): { tokens: Token[]; end: number } {
    const tokens: Token[] = []
    const open: Token[] = []
    let opensLine = true
    for (let from = start, to = start; from < source.length; from = to) {
      const match = matchAt(PATTERNS[language], from)
      if (!match) throw new Unclear()
      to = from + match[0].length
      if (match[1]) {
        opensLine ||= match[1].includes('\n') && match[1][0] !== '\\'
        continue
      }
      if (language === 'rs' && source.startsWith('/*', from)) {
        to = nestedCommentEnd(from)
        continue
      }
      const special = language === 'js' ? literalEnd(match[0], from, tokens, opensLine) : 0
      to = special || to
      // A raw string's fence is a group of its own, so the last two groups are counted from the end.
      const kind = special || match[2] ? 'literal' : match.at(-2) ? 'word' : match.at(-1) ? 'directive' : 'mark'
      const text = source.slice(from, to)
      const token: Token = { kind, text, from, to, opensLine, pair: tokens.length }
      opensLine = false
      if (kind === 'mark') {
        if (isEmbedded && text === '}' && !open.length) return { tokens, end: to }
        if (/^["']|^\/\*/.test(source.slice(from, from + 2)) && language !== 'c') throw new Unclear()
        if ('([{'.includes(text)) open.push(token)
        else if (OPENERS[text]) {
          const opener = open.pop()
          if (opener?.text !== OPENERS[text]) throw new Unclear()
          ;[token.pair, opener.pair] = [opener.pair, token.pair]
        }
      }
      tokens.push(token)
    }
    if (open.length || isEmbedded) throw new Unclear()
    return { tokens, end: source.length }
  }

  function nestedCommentEnd(from: number): number {
    const ends = /\/\*|\*\//g
    let [depth, at] = [1, from + 2]
    while (depth) {
      const match = matchAt(ends, at)
      if (!match) throw new Unclear()
      depth += match[0] === '/*' ? 1 : -1
      at = match.index + 2
    }
    return at
  }

  /** The end of the template, regular expression or JSX element that starts here, else 0. */
  function literalEnd(text: string, from: number, before: Token[], opensLine: boolean): number {
    if (text === '`') return templateEnd(from + 1)
    if ((text !== '/' && text !== '<') || !expectsValue(before, opensLine)) return 0
    if (text === '/') return matchAt(REGEX, from) ? REGEX.lastIndex : 0
    if (!hasJsx || before.at(-1)?.text === '<' || !/[\p{L}_$>]/u.test(source[from + 1] ?? '')) return 0
    const end = elementEnd(from)
    if (!end && ++falseTags > MAX_FALSE_TAGS) throw new Unclear()
    return end
  }

  function templateEnd(start: number): number {
    for (let at = start; ; ) {
      const stop = matchAt(TEMPLATE_STOP, at)
      if (!stop) throw new Unclear()
      at = stop.index + stop[0].length
      if (stop[0] === '`') return at
      if (stop[0] === '${') at = read(at, true).end
    }
  }

  /** The end of a JSX element, or 0 for what only starts like one, such as `<T>(item: T) => item`. */
  function elementEnd(from: number): number {
    let at = from + 1
    for (let part = ''; part !== '>'; ) {
      part = matchAt(TAG_PART, at)?.[0] ?? ''
      if (!part) return 0
      at = part === '{' ? read(at + 1, true).end : at + part.length
      if (part === '/>') return at
    }
    while (at) {
      const stop = matchAt(CHILD_STOP, at)
      if (!stop || '>}'.includes(stop[0])) return 0
      if (source.startsWith('</', stop.index)) return source.indexOf('>', stop.index) + 1
      at = stop[0] === '{' ? read(stop.index + 1, true).end : elementEnd(stop.index)
    }
    return 0
  }

  return read(0, false).tokens
}

/** Whether a value comes next in JavaScript, so that `/` opens a regular expression. */
function expectsValue(before: Token[], opensLine: boolean): boolean {
  const [last, earlier] = [before.at(-1), before.at(-2)]
  if (!last) return true
  if (last.kind !== 'mark') return BEFORE_VALUE.test(last.text) && earlier?.text !== '.'
  if (last.text === ')') return /^(?:if|while|for)$/.test(before[last.pair - 1]?.text ?? '')
  if (last.text === '!')
    return earlier?.to !== last.from || !/[\w)\]]$/.test(earlier.text) || BEFORE_VALUE.test(earlier.text)
  return last.text === '}' ? opensLine : !/^(?:\]|\+\+|--)$/.test(last.text)
}
