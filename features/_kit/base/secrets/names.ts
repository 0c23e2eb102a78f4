/** Secrets that are known by the name that they are given: a variable, a flag, a field, or a word in a sentence. */
import { either } from '../patterns.ts'
import { closingQuote, EDGE, isPlain, looksRandom, quotedAt, read, type Span, wordAt } from './values.ts'

/** A name and what joins it to a value: `NAME=`, `"name": `, `name => `, `--name `. */
const NAMED = new RegExp(
  String.raw`${EDGE}([\w-]{1,100})(?:(\\{0,7}["'”’]\]?)?([ \t]{0,40}(?:=>|:=|=(?!=)|:(?!:)|[：＝])[ \t]{0,40})|(?<=(?<![\w-])--[\w-]{1,40})[ \t]{1,8}(?!-))`,
  'g',
)
const SECRET_NAME = new RegExp(
  either(
    /(?:passw(?:or)?d|pass_?(?:phrase|code)|secret(?:_key_base)?)$/,
    /(?:api|app|secret|access|private|account|signing|encryption|master|license)_?key$/,
    /(?:access|refresh|auth|api|id|session|bearer)_?token$/,
    /(?:^|_)(?:db|pg|ssh|ftp|smtp|mysql|redis|admin|user|root)_?(?:pass|pwd?)$/,
    /^(?:_auth|authorization)$/,
  ),
)
const MAYBE_SECRET_NAME = /(?:token|_key|_pass|_pw|pwd|_pat|_auth|credentials?)$/
const PLAIN_NAME = new RegExp(
  either(
    /(?:^|_)(?:primary|foreign|sort|partition|cache|public|unique|has)_key$/,
    /(?:^|_)(?:eos|bos|pad|unk|next|cancellation)_token$/,
    /(?:^|_)(?:(?:tests?|should|must|all)_pass|no_password)$/,
  ),
)

/** The Chinese words for a password, a key and a token. */
export const CHINESE_NAME = '密[码碼]|口令|[密秘私金][钥鑰]|令牌|授[权權][码碼]'
const CHINESE = new RegExp(
  String.raw`(?:${CHINESE_NAME})(?:\\{0,7}["'”’])?[ \t]{0,4}((?:[改设設]置?[为為成]|[是为為])[:：]?|[:：=＝])?[ \t　]{0,4}`,
  'g',
)
const CHINESE_WORD = /[!#-&(-+\--[\]-_a-~][!-~]*|[^\s"'，。；、,]{1,12}?[A-Za-z\d]{4}[!-~]*/y
/** A name and a value with only a space, a small word or a type between them. */
const SPOKEN = new RegExp(
  String.raw`${EDGE}([\w-]{0,60}?(?:passw(?:or)?d|passphrase|secret|token|key))(?:: ?(?:str|string|&str) ?=| string =| is:?| to)? (?![-=:])`,
  'gi',
)

/** A program, or one more variable: what follows a variable that is set for one command. */
const COMMAND = new RegExp(
  either(
    /(?:p?np[mx]|yarn|bunx?|node|deno|jest|vitest|python[\d.]*|pytest|uv|poetry|tox)(?![^\s"'`])/,
    /(?:go|cargo|make|mvn|gradle|dotnet|ruby|bundle|php|java|(?:ba|z)?sh|env|docker|git|gh|curl|psql|mysql)(?![^\s"'`])/,
    /\.{1,2}\/|[A-Z_]+=|&&|\|/,
  ),
  'y',
)
const FIELD_WORD = /[^\s"'`,;{}\\，。；]+/y
const REST_OF_LINE = /[^\r\n]*[^\s,;]/y
/** A short look decides, so that a long run of harmless names is not read again for each of them. */
const LOOK = 200

function snakeCase(name: string): string {
  return name
    .replace(/^--?/, '')
    .replace(/(?<=[a-z\d])(?=[A-Z])|-/g, '_')
    .toLowerCase()
}

/** How far a name says that its value is a secret: `password` surely does, and `token` may. */
export function secrecyOf(name: string): 'certain' | 'possible' | undefined {
  if (!/pass|pw|secret|key|token|auth|pat|cred/i.test(name)) return undefined
  const words = snakeCase(name)
  if (PLAIN_NAME.test(words)) return undefined
  return SECRET_NAME.test(words) ? 'certain' : MAYBE_SECRET_NAME.test(words) ? 'possible' : undefined
}

/** Whether an unquoted value is code that fetches a secret: a call, a member, or a variable named like one. */
function isCode(value: string, name: string, joint: string): boolean {
  if (/^[A-Z\d_]+$/.test(name) && !joint.startsWith(' ')) return false
  if (/^[A-Za-z_][\w.]*[([<]/.test(value)) return true
  const path = /^[A-Za-z_]+(?:\??\.[A-Za-z_]+)*(?=[,)]|$)/.exec(value)?.[0]
  if (!path || name.startsWith('-')) return false
  const last = path.slice(path.lastIndexOf('.') + 1)
  return last === path ? last === name && /^ =|^=$/.test(joint) : secrecyOf(last) !== undefined
}

/** The value of `"--password=two words"`, where the quote opens before the name and holds no whole command. */
function enclosedValue(text: string, nameAt: number, [start, end]: Span): Span | undefined {
  const before = text.slice(Math.max(0, nameAt - 40), nameAt)
  const [, flag, quote] = /(?:^|(\S*) |[[,])(\\{0,7}["'])$/.exec(before) ?? []
  if (!quote || /^(?:-\w*c|--verify)$/.test(flag ?? '')) return undefined
  const isFlag = text[nameAt] === '-'
  if (!isFlag && (text[end] === '&' || text[end] === ';' || read(COMMAND, text, end + 1))) return undefined
  return [start, closingQuote(text, start, quote)]
}

/** Where the value after a name lies, if the name, the syntax and the value together say that it is a secret. */
function assignedValue(text: string, match: RegExpExecArray): Span | undefined {
  const [whole, name = '', nameQuote, joint = ''] = match
  const secrecy = secrecyOf(name)
  if (!secrecy) return undefined
  const certain = secrecy === 'certain'

  const at = match.index + whole.length
  const ahead = text.slice(at, at + LOOK)
  const quoted = quotedAt(ahead, 0)
  const assigned = joint === '' || joint === '=' || joint === '＝'
  const value = quoted || assigned ? ahead.slice(...wordAt(ahead, 0)) : read(FIELD_WORD, ahead, 0)
  if (isPlain(value) || (!quoted && isCode(value, name, joint))) return undefined
  if (/pwd$/i.test(name) && /^(?:[/~]|[A-Z]:)/.test(value)) return undefined
  // `NAME= npm test` empties a variable, whereas `NAME= value npm test` is a slip of the hand.
  const isSpaced = /^=\s/.test(joint)
  if (isSpaced && read(COMMAND, ahead, 0)) return undefined

  const opensLine = /(?:^|\n)[ \t]*(?:- )?$/.test(text.slice(Math.max(0, match.index - 40), match.index))
  const declared =
    assigned || /^[A-Z\d]+_[A-Z\d_]+$/.test(name) || (isSpaced && /^[A-Z]+$/.test(name)) || Boolean(nameQuote && quoted)
  const endsLine = /^[ \t\r]*(?:\n|$)/.test(ahead.slice(value.length))
  const yaml = opensLine && joint.startsWith(':') && (certain || (endsLine && value.length > 3)) && !/^test/i.test(name)
  const stated = certain && (quoted || joint.includes('=') || /\d/.test(value))
  if (!(declared || yaml || stated || looksRandom(value))) return undefined

  if (quoted) return wordAt(text, at)
  if (!assigned && !isSpaced) return [at, at + read(yaml ? REST_OF_LINE : FIELD_WORD, text, at).length]
  const word = wordAt(text, at)
  return (joint === '=' && !nameQuote && enclosedValue(text, match.index, word)) || word
}

/** The value in `the password is hunter2`, `PASSWORD 'x'`, `config set api_key abc123` or `password: str = "x"`. */
function spokenValue(text: string, { 0: whole, 1: name = '', index }: RegExpExecArray): Span | undefined {
  const secrecy = secrecyOf(name)
  if (!secrecy) return undefined
  const at = index + whole.length
  const ahead = text.slice(at, at + LOOK)
  const quoted = quotedAt(ahead, 0)
  const value = ahead.slice(...wordAt(ahead, 0))
  if (isPlain(value) || /^test/i.test(name) || (quoted && (ahead[0] === '`' || /^[\s,)]/.test(value)))) return undefined
  const isGenerated = looksRandom(value) && (Boolean(quoted) || !/^[([#]|\.[a-z]{1,4}\b|^[\d.]+m?s\b/.test(value))
  const isStated = quoted && (/passw|phrase/i.test(name) || whole.includes('='))
  const isSecret = secrecy === 'certain' ? isStated || isGenerated : isGenerated && /^[\w-]{16,}\W?$/.test(value)
  return isSecret ? wordAt(text, at) : undefined
}

/** The value in `密码：abc` or `口令是“abc”`. Chinese that follows without quotes is a sentence, as in `密码：不能为空`. */
function chineseValue(text: string, { 0: whole, 1: joint, index }: RegExpExecArray): Span | undefined {
  const at = index + whole.length
  const valueIn = (part: string, from: number): Span =>
    quotedAt(part, from) ?? [from, from + read(CHINESE_WORD, part, from).length]
  const ahead = text.slice(at, at + LOOK)
  const value = ahead.slice(...valueIn(ahead, 0))
  const isWord = /^[!-~]+$/.test(value)
  const isStated = isWord ? value.length > 2 : /\d/.test(value) || quotedAt(ahead, 0)
  const isSecret = joint ? isStated : isWord && (looksRandom(value) || /^\d{6,}$/.test(value))
  return isSecret && !isPlain(value) ? valueIn(text, at) : undefined
}

const READERS = [
  [NAMED, assignedValue],
  [SPOKEN, spokenValue],
  [CHINESE, chineseValue],
] as const

/** The secrets in a text that a name gives away. */
export function* namedSecrets(text: string): Generator<Span> {
  for (const [pattern, valueAfter] of READERS) {
    let done = 0
    for (const match of text.matchAll(pattern)) {
      const span = match.index < done ? undefined : valueAfter(text, match)
      if (!span) continue
      yield span
      done = span[1]
    }
  }
}
