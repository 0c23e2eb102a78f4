/** Finds secrets in text and masks them. Used by the host and the browser alike. */

export const MASK = '[redacted]'

/** The start of a word, which may also follow a colour code, an escaped line break or a percent-encoded character. */
const EDGE = String.raw`(?:(?<![\w-])|(?<=\\[nrt]|\[[\d;]{0,12}m|%[\dA-F]{2}))`

const KEY_FORMATS = [
  String.raw`eyJ[\w-]{6,2000}\.[\w-]{2,}(?:\.[\w-]*){0,3}`,
  String.raw`sk-(?!(?:[a-z]{1,14}-){1,8}[a-z]{1,14}(?![\w-]))[\w-]{12,}`,
  String.raw`(?:[sr]k_(?:live|test)|whsec|gh[pousr]|github_pat)_\w{10,}`,
  '(?:npm|hf|gsk|r8|shpat|do[opr]_v1)_[A-Za-z0-9]{30,}',
  String.raw`(?:glpat|xox[a-z]|xapp|GOCSPX)-[\w-]{10,}`,
  String.raw`(?:AIza|pypi-Ag|dckr_pat_|ya29\.|hvs\.|xai-(?=[A-Za-z0-9]{30}))[\w-]{20,}`,
  String.raw`SG\.[\w-]{16,32}\.[\w-]{16,}`,
  '(?:AKIA|ASIA)[A-Z0-9]{12,}',
  '(?:LTAI|AKID)[A-Za-z0-9]{12,}',
]
const KNOWN_KEY = new RegExp(`${EDGE}(?:${KEY_FORMATS.join('|')})`, 'g')

const KEY_FENCE = /-----(BEGIN|END) [A-Z\d ]{0,24}PRIVATE KEY(?: BLOCK)?-----/g
const KEY_HEADERS = /(?:\s|\\[nr]){0,8}(?:Proc-Type|DEK-Info|Version|Comment): [^\r\n\\]*/g
const KEY_BODY = /[A-Za-z\d+/=\s\\]/

/** Secrets known by what stands before them, which is the first group and is kept. */
const INTRODUCED = [
  /(:\/\/[^\s:/@"'[]{0,200}:)(?!\d{1,5}[/?#,]|\$[{A-Z])[^\s/"']{1,400}(?=@)/g,
  /(https?:\/\/)\w{20,400}(?=@)/gi,
  /(hooks\.slack\.com\/services\/|discord\.com\/api\/webhooks\/)[\w/-]+/g,
  /(authorization[\\"'\]]{0,8}[ \t]{0,4}[:=：][ \t\\"']{0,12}(?:bearer|basic|token)[ \t]{1,8})[\w.~+/=-]+/gi,
  /(\bbearer[ \t]{1,8})(?=[a-z._-]{0,40}\d|[\w.~+/-]{20})[\w.~+/=-]{6,}/gi,
  /(\bBasic[ \t]{1,8})(?=[A-Za-z]{0,40}[\d=])(?=[\w+/]{1,40}[A-Z])(?:[A-Za-z\d+/]{4}){2,200}(?:[A-Za-z\d+/=]{4})(?![\w=])/g,
  /(\b(?:Set-)?Cookie: {0,4})[\w.-]{1,80}=[^\r\n"'\\]+/gi,
  /(\bcurl\b[^\n|;&]{0,300}? (?:-u ?|--user[ =])["']?[^\s:"']{0,100}:)(?!\$)[^\s"']+/g,
  /(\b(?:mysql|mariadb)[a-z]{0,8} (?:[^\n|;&]{0,200}? )?-p["']?)(?!\$)[^\s"']+/g,
  /(\b(?:sshpass|docker login) (?:[^\n|;&]{0,100}? )??-p ["']?)(?!\$)[^\s"']+/g,
  /(<(?:password|passphrase|secret|token|api_?key)>)[^<\n]{1,400}(?=<\/)/gi,
]

/** A name and what joins it to a value: `NAME=`, `"name": `, `name => `, `--name `. */
const NAMED = new RegExp(
  String.raw`${EDGE}([\w-]{1,100})(?:(\\{0,7}["'”’]\]?)?([ \t]{0,40}(?:=>|:=|=(?!=)|:(?!:)|[：＝])[ \t]{0,40})|(?<=(?<![\w-])--[\w-]{1,40})[ \t]{1,8}(?!-))`,
  'g',
)
const SECRET_NAME =
  /(?:passw(?:or)?d|pass_?phrase|secret(?:_key_base)?|(?:api|secret|access|private|account|signing|encryption|master|license)_?key|(?:access|refresh|auth|api|id|session|bearer)_?token|(?:^|_)(?:db|smtp|mysql|redis|admin|user)_(?:pass|pwd)|^_auth|^authorization)$/
const MAYBE_SECRET_NAME = /(?:token|_key|_pass|pwd|_pat|_auth|credentials?)$/
const PLAIN_NAME =
  /(?:^|_)(?:(?:primary|foreign|sort|partition|cache|public|unique)_key|(?:eos|bos|pad|unk|next|cancellation)_token|(?:tests?|should|must|all)_pass|no_password)$/
const PLAIN_VALUE =
  /^(?:(?:true|false|null|nil|none|undefined|str|string|number|required|await|new|flag|option|is|bearer|basic|token|\*+|\[redacted\].*)$|\$[{(]|\{\{|process\.env|os\.environ)/i
const QUOTE = /\\{0,7}["'`“‘]/y
const CLOSING: Record<string, string> = { '“': '”', '‘': '’' }
const SHELL_WORD = /(?:[^\s"'`&;\\，。；]|\\(?![nrt"'\\]))+/y
const FIELD_WORD = /[^\s"'`,;{}\\，。；]+/y
const REST_OF_LINE = /[^\r\n]*[^\s,;]/y

/** Replaces secrets with `[redacted]`. */
export function maskSecrets(text: string): string {
  let result = maskPrivateKeys(text).replace(KNOWN_KEY, MASK)
  for (const pattern of INTRODUCED) result = result.replace(pattern, `$1${MASK}`)
  return maskNamedValues(result)
}

/** Excerpts cut keys at either end, so a fence without its partner takes the key-like text beside it. */
function maskPrivateKeys(text: string): string {
  if (!text.includes('PRIVATE KEY')) return text
  const fences = [...text.matchAll(KEY_FENCE)]
  let result = ''
  let done = 0
  for (const [index, fence] of fences.entries()) {
    if (fence.index < done) continue
    let start = fence.index
    let end = start + fence[0].length
    const next = fences[index + 1]
    if (fence[1] === 'END') {
      while (start > done && KEY_BODY.test(text.charAt(start - 1))) start--
    } else if (next?.[1] === 'END') {
      end = next.index + next[0].length
    } else {
      const header = new RegExp(KEY_HEADERS.source, 'y')
      for (header.lastIndex = end; header.test(text); ) end = header.lastIndex
      while (KEY_BODY.test(text.charAt(end))) end++
    }
    result += text.slice(done, start) + MASK
    done = end
  }
  return result + text.slice(done)
}

function maskNamedValues(text: string): string {
  let result = ''
  let done = 0
  for (const match of text.matchAll(NAMED)) {
    const span = match.index < done ? undefined : secretAfter(text, match)
    if (!span) continue
    result += text.slice(done, span[0]) + MASK
    done = span[1]
  }
  return result + text.slice(done)
}

/** Where the value after a name lies, if the name, the syntax and the value together say that it is a secret. */
function secretAfter(text: string, match: RegExpExecArray): [number, number] | undefined {
  const [whole, name = '', nameQuote, joint = ''] = match
  const words = snakeCase(name)
  const certain = SECRET_NAME.test(words)
  if (!(certain || MAYBE_SECRET_NAME.test(words)) || PLAIN_NAME.test(words)) return undefined

  const at = match.index + whole.length
  const quote = read(QUOTE, text, at)
  const start = at + quote.length
  const assigned = joint === '' || joint === '=' || joint === '＝'
  const word = assigned ? SHELL_WORD : FIELD_WORD
  // A short look decides, so that a long run of harmless names is not read again for each of them.
  const ahead = text.slice(start, start + 200)
  const value = ahead.slice(0, quote ? closingQuote(ahead, 0, quote) : read(word, ahead, 0).length)
  if (!value || PLAIN_VALUE.test(value) || /^\$[A-Z_][A-Z\d_]*$/.test(value)) return undefined
  if (/pwd$/.test(words) && /^(?:[/~]|[A-Z]:)/.test(value)) return undefined
  if (!quote && /^[A-Za-z_][\w.]*[([<]/.test(value) && !/^[A-Z\d_]+$/.test(name)) return undefined

  const opensLine = /(?:^|\n)[ \t]*(?:- )?$/.test(text.slice(Math.max(0, match.index - 40), match.index))
  const declared = assigned || /^[A-Z\d]+_[A-Z\d_]+$/.test(name) || Boolean(nameQuote && quote)
  const random = value.length >= 6 && /\d/.test(value) && /[a-z]/i.test(value)
  const endsLine = /^[ \t\r]*(?:\n|$)/.test(ahead.slice(value.length))
  const yaml = opensLine && joint.startsWith(':') && (certain || (endsLine && value.length > 3)) && !/^test/i.test(name)
  if (!(declared || random || yaml || (certain && (quote || joint.includes('=') || /\d/.test(value))))) return undefined

  if (quote) return [start, closingQuote(text, start, quote)]
  return [start, start + read(yaml ? REST_OF_LINE : word, text, start).length]
}

/** The index of the quote that closes `opening` at its own depth of escaping, or else the end of the line. */
function closingQuote(text: string, start: number, opening: string): number {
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

function read(sticky: RegExp, text: string, at: number): string {
  sticky.lastIndex = at
  return sticky.exec(text)?.[0] ?? ''
}

function snakeCase(name: string): string {
  return name
    .replace(/^--?/, '')
    .replace(/(?<=[a-z\d])(?=[A-Z])|-/g, '_')
    .toLowerCase()
}

/** Whether a field of this name holds a secret, whatever its value looks like. */
export function isSecretName(name: string): boolean {
  return SECRET_NAME.test(snakeCase(name))
}
