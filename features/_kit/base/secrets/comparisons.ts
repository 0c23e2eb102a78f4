/** Secrets that code compares with a secret's name, and the values that such an assertion prints when it fails. */
import { CHINESE_NAME, secrecyOf } from './names.ts'
import { isPlain, looksRandom, type Span } from './values.ts'

/** A string literal on one line, whose inside is the group `value`. Its quotes may be escaped once, as in JSON. */
const LITERAL = String.raw`(?<![\w\\])[bru]?(?<quote>\\?["'\x60])(?<value>(?:\\.|[^\\\n]){0,400}?)\k<quote>`
/** The end of an expression that reads a name: `.password`, `['password']`, `getPassword()`, `get("password")`. */
const SUBJECT = String.raw`(?:[[(]\\?["'](?<key>[\w-]{1,60})\\?["'][\])]|(?<![\w"'-])(?<name>\w{1,60})(?:\(\))?(?![\w"'(.[]))`
const OWNER = String.raw`(?:[\w$]{1,40}(?:\(\))?\??\.|\w{1,40}(?=[[(])|\[["']\w{1,40}["']\]\.?){0,6}`
const OPERATOR = String.raw`\s{0,4}[=!]==?\s{0,4}`
const MATCHER = String.raw`\)?\s{0,40}\.(?:not\.)?(?:to(?:Be|\w{0,6}Equal|Contain)|(?:to|should)(?:\.\w{1,8}){1,3}|isEqualTo|equals|To\(Equal|to eq)[( ]\s{0,40}`
const EQUALITY = String.raw`\b(?:assert\w{0,12}|\w{0,12}[eE]quals?|t\.is)!?\(\s{0,40}(?:t, )?`
const COMMA = String.raw`,\s{1,40}|,`

const COMPARISONS = [
  `${SUBJECT}(?:${OPERATOR}|${MATCHER})${LITERAL}`,
  `${LITERAL}${OPERATOR}${OWNER}${SUBJECT}`,
  `${EQUALITY}(?:await )?${OWNER}${SUBJECT}(?:${COMMA})${LITERAL}`,
  `${EQUALITY}${LITERAL}(?:${COMMA})${OWNER}${SUBJECT}`,
].map((source) => new RegExp(source, 'dg'))
/** Code that gives a secret a value or a default through a call or an operator. */
const SETTERS = [
  String.raw`${SUBJECT} (?:\|\||\?\?|or) ${LITERAL}`,
  String.raw`(?:[eE]nv|\.get|\.set\w{0,12}|\.put|\.Set)\(\\?["'](?<key>[\w.-]{1,60})\\?["'], ?${LITERAL}`,
  String.raw`\b(?<name>(?:[sS]et|[wW]ith|check|verify)\w{1,40})\(${LITERAL}`,
].map((source) => new RegExp(source, 'dg'))

const MENTION = new RegExp(
  `passw(?:or)?d|passphrase|secret|credential|(?:api|access|private)[ _-]?key|${CHINESE_NAME}`,
  'i',
)
/** A count of a model's tokens mentions no secret. */
const TOKEN = /(?<![~约] ?[\d,]{1,9} )token/i
/** The line that names a test. Bun prints it after the failure, and the other runners before. */
const TITLE =
  /^\s{0,40}(?:(?:not )?ok \d|[✖✗✕×●❌✔✓] |\((?:fail|pass)\) |(?:FAIL(?:ED)?|ERROR):? |--- (?:FAIL|PASS)|=== RUN|\d+\) |_{3,} |---- )/
const MESSAGE =
  /Assertion(?:Failed)?Error|^E {2,}(?:assert|\+ +(?:where|and)) |_test\.go:\d+: |^\s{0,40}(?:error: |Messages:|["'`].{0,400} !==? )/
const LABELLED =
  /^(?:E )?\s{0,40}(?:[-+] )?(?:expected|received|actual|got|want|left|right)(?: \w{1,12})? {0,8}: {0,8}(?=\S)/i
const DIFFERENCE = /^(?:E )?\s{0,40}[-+](?![-+]{2}| ?(?:actual|expected|received)\b| *["']?[\w-]+["']?: ) {0,40}(?=\S)/i
const ANY_LITERAL = new RegExp(LITERAL, 'dg')
const UNQUOTED = /(?:\b(?:got|want|expected|but was):? <?| = )(?<value>[^\s"'`<>,]{1,400})(?=>|,| want|$)/dg
const NO_VALUE = /^(?:[\d.]{1,4}|[|>]-?|[[\]{}(),]+|\w+ [[{])$/
const SENTENCE = /^[A-Z][a-z]+ [a-z]|^(?:[a-z]+ ){2}[a-z]+/

/** The statement that a line of an output points at, as a frame of a stack does. */
export type SourceAt = (line: string) => string | undefined

interface Line {
  text: string
  at: number
}

function* valuesOf(pattern: RegExp, text: string): Generator<{ span: Span; value: string; name: string }> {
  for (const { groups, indices } of text.matchAll(pattern)) {
    const span = indices?.groups?.value
    if (span) yield { span, value: groups?.value ?? '', name: groups?.key ?? groups?.name ?? '' }
  }
}

/** The literals that these patterns tie to a secret's name, masked ones included. */
function* literalsOf(patterns: readonly RegExp[], text: string): Generator<Span> {
  for (const pattern of patterns) {
    for (const { span, value, name } of valuesOf(pattern, text)) {
      const secrecy = secrecyOf(name)
      if (secrecy === 'certain' || (secrecy && looksRandom(value))) yield span
    }
  }
}

/** The lines of an output, test by test. */
function* reports(text: string): Generator<Line[]> {
  let lines: Line[] = []
  for (const { 0: line, index: at } of text.matchAll(/[^\r\n]+/g)) {
    const title = TITLE.exec(line)?.[0]
    const isLast = title?.includes('(')
    if (isLast) lines.push({ text: line, at })
    if (title) {
      yield lines
      lines = []
    }
    if (!isLast) lines.push({ text: line, at })
  }
  yield lines
}

/** The values that a failed assertion printed: after a label, in its message, or as the lines of a diff below those. */
function* printedValues(lines: readonly Line[]): Generator<Span> {
  let hasFailed = false
  for (const { text, at } of lines) {
    const isMessage = MESSAGE.test(text)
    const lead: string | undefined = LABELLED.exec(text)?.[0] ?? (hasFailed ? DIFFERENCE.exec(text)?.[0] : undefined)
    hasFailed ||= isMessage || lead !== undefined
    if (!isMessage && lead === undefined) continue
    const values = [...valuesOf(ANY_LITERAL, text), ...valuesOf(UNQUOTED, text)]
    const isBare = lead !== undefined && !isMessage && !/^[bru]?["'`<[{]/.test(text.slice(lead.length, lead.length + 2))
    if (isBare) yield [at + lead.length, at + text.trimEnd().length]
    else for (const { span } of values) yield [at + span[0], at + span[1]]
  }
}

/** The secrets in a text that a comparison gives away, with what was printed where such a comparison failed. */
export function* comparedSecrets(text: string, sourceAt?: SourceAt): Generator<Span> {
  const comparesSecret = (line: Line): boolean => {
    const source = sourceAt?.(line.text)
    return source !== undefined && !literalsOf(COMPARISONS, source).next().done
  }
  if (!sourceAt && !MENTION.test(text) && !/token|_key|_pass|pwd/i.test(text)) return
  const isValue = (span: Span): boolean => !isPlain(text.slice(...span))
  const compared = [...literalsOf(COMPARISONS, text)].sort(([a], [b]) => a - b)
  yield* [...compared, ...literalsOf(SETTERS, text)].filter(isValue)

  let next = 0
  for (const lines of reports(text)) {
    const last = lines.at(-1)
    const first = next
    while (last && (compared[next]?.[0] ?? Number.POSITIVE_INFINITY) < last.at + last.text.length) next++
    const said = lines
      .flatMap((line) => (TITLE.test(line.text) || MESSAGE.test(line.text) || line.text[0] === '>' ? [line.text] : []))
      .join('\n')
    const isMentioned = MENTION.test(said)
    const isCompared = next > first || lines.some(comparesSecret)
    if (!isCompared && !isMentioned && !TOKEN.test(said)) continue
    for (const span of printedValues(lines)) {
      const value = text.slice(...span)
      if (
        !isValue(span) ||
        NO_VALUE.test(value) ||
        (secrecyOf(value) && /[[(]["']$/.test(text.slice(span[0] - 2, span[0])))
      )
        continue
      // A test that only mentions a password may well compare a message, and a token may be a parser's.
      if (isCompared || (isMentioned ? !SENTENCE.test(value) : looksRandom(value))) yield span
    }
  }
}
