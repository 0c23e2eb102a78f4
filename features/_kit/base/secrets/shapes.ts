/** Secrets that are known without a name: by their own format, or by their place in a URL, a header or a command. */
import { EDGE, isPlain, type Span, wordAt } from './values.ts'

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
const KEY_HEADER = /(?:\s|\\[nr]){0,8}(?:Proc-Type|DEK-Info|Version|Comment): [^\r\n\\]*/y
const KEY_BODY = /[A-Za-z\d+/=\s\\]/

const URL_USER = String.raw`:\/\/[^\s:/"'[]{0,200}:`
/** What follows a host's colon is a port, and an `@` further on belongs to the path. */
const PORT = String.raw`(?<=(?:https?|wss?):\/\/[^/]{0,200}:|(?:localhost|\.\w{1,20}):)(?:\d{1,5}|\$\w+|\$?\{\w+\})[/?#,]`
const HOST = String.raw`(?:localhost|[\w-]{1,63}[.:][\w.:-]{1,200})(?![^\s/?#"',)])`
/** A password may hold `/` and `@`, so it runs to the first `@` before a sure host, else to the last, else to a cut. */
const URL_PASSWORD = String.raw`[^\s"]{1,400}?(?=@${HOST})|[^\s"]{1,400}(?=@)|(?!\d{1,5}…)[^\s"'/]{1,400}(?=…)`

/** Secrets that follow the first group of a match and end with the match. */
const INTRODUCED = [
  new RegExp(`(${URL_USER})(?!${PORT}|@${HOST})(?:${URL_PASSWORD})`, 'g'),
  /(https?:\/\/)\w{20,400}(?=@)/gi,
  /(\b\w{1,40}:)[^\s"':]{1,200}(?=@(?:tcp|unix)\()/g,
  /([?&](?:amp;)?(?:key|appkey|auth|pass|pw|jwt|sig|sign|(?:x-\w{1,8}-)?signature|session_?id|ticket)=)[^\s"'`&#\\，。；]+/gi,
  /(hooks\.slack\.com\/services\/|discord\.com\/api\/webhooks\/|api\.telegram\.org\/bot|\/bot\/v2\/hook\/)[\w/:-]+/g,
  /(authorization[\\"'\]]{0,8}[ \t]{0,4}[:=：][ \t\\"']{0,12}(?:bearer|basic|token)[ \t]{1,8})[\w.~+/=-]+/gi,
  /(\bbearer[ \t]{1,8})(?=[a-z._-]{0,40}\d|[\w.~+/-]{20})[\w.~+/=-]{6,}/gi,
  /(\bBasic[ \t]{1,8})(?=[A-Za-z]{0,40}[\d=])(?=[\w+/]{1,40}[A-Z])(?:[A-Za-z\d+/]{4}){2,200}(?:[A-Za-z\d+/=]{4})(?![\w=])/g,
  /(\b(?:Set-)?Cookie: {0,4})[\w.-]{1,80}=[^\r\n"'\\]+/gi,
  /(<(?:password|passphrase|secret|token|api_?key)>)[^<\n]{1,400}(?=<\/)/gi,
  /( -pass(?:in|out)? ["']?pass:)[^\s"']+/g,
]

/** Programs, and the flag after which each takes a password. */
const PASSWORD_FLAGS = [
  ['(?:mysql|mariadb)[a-z]{0,8}|7z[az]?|(?:un)?rar', '-p'],
  ['sshpass|(?:docker|podman|az|oc|helm registry) login|mongo[a-z]{0,8}', '-p ?'],
  ['redis-cli|valkey-cli', '(?:-a|--pass) '],
  ['sqlcmd|bcp|(?:un)?zip|mosquitto_[ps]ub', '-P ?'],
  ['ldap[a-z]{3,8}', '-w '],
  ['keytool|jarsigner', '-(?:store|key)pass '],
]
/** What stands just before a shell word that is a secret. */
const BEFORE_WORD = [
  ...PASSWORD_FLAGS.map(
    ([program, flag]) => new RegExp(String.raw`\b(?:${program}) (?:[^\n|;&]{0,200}? )??${flag}`, 'g'),
  ),
  /\bIDENTIFIED (?:WITH \w{1,40} )?BY (?=\\?["'])/gi,
  /\b(?:echo|printf) (?:-n |["']?%s["']? )?(?=[^\n|]{1,200}\|[^\n|]{0,100}?(?:--password-stdin|--with-token|sudo -S|chpasswd))/g,
]
/** What stands just before a shell word of the form `user:password`. */
const BEFORE_LOGIN = /\b(?:curl|https?|xh) (?:[^\n|;&]{0,300}? )?(?:-[a-zA-Z]{0,4}u ?|--(?:proxy-)?user[ =]|-a )/g

/** Excerpts cut keys at either end, so a fence without its partner takes the key-like text beside it. */
function* privateKeys(text: string): Generator<Span> {
  const fences = [...text.matchAll(KEY_FENCE)]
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
      for (KEY_HEADER.lastIndex = end; KEY_HEADER.test(text); ) end = KEY_HEADER.lastIndex
      while (KEY_BODY.test(text.charAt(end))) end++
    }
    yield [start, end]
    done = end
  }
}

/** The shell word after each match of a pattern. A match inside the word before is passed over. */
function* wordsAfter(pattern: RegExp, text: string): Generator<Span> {
  let done = 0
  for (const match of text.matchAll(pattern)) {
    if (match.index < done) continue
    const word = wordAt(text, match.index + match[0].length)
    done = word[1]
    yield word
  }
}

function* placedValues(text: string): Generator<Span> {
  for (const pattern of INTRODUCED) {
    for (const { 0: whole, 1: lead = '', index } of text.matchAll(pattern))
      yield [index + lead.length, index + whole.length]
  }
  for (const pattern of BEFORE_WORD) yield* wordsAfter(pattern, text)
  for (const [start, end] of wordsAfter(BEFORE_LOGIN, text)) {
    const colon = text.slice(start, end).indexOf(':')
    if (colon >= 0) yield [start + colon + 1, end]
  }
}

/** The secrets in a text that their format or their place gives away. */
export function* shapedSecrets(text: string): Generator<Span> {
  yield* privateKeys(text)
  for (const match of text.matchAll(KNOWN_KEY)) yield [match.index, match.index + match[0].length]
  for (const span of placedValues(text)) if (!isPlain(text.slice(...span))) yield span
}
