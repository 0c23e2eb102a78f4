/** Reduces an assertion to what it demands, so that its style and its names can change and its demand cannot. */
import { words } from '../../base/words.ts'
import type { Code, Range } from './tokens.ts'

export interface Meaning {
  /** Empty for equality and truth; else words such as `contain`, `throw` or `<`. */
  relation: string
  negated: boolean
  /** The literals and constants that the result is compared with. */
  values: string[]
  /** The literals handed to the code under test. */
  inputs: string[]
  /** The variables and functions that it mentions. */
  names: string[]
  /** Those of them that it compares, rather than calls or passes. */
  variables: string[]
  /** How many things it compares, `true` and `false` aside. */
  operands: number
  /** How many of them call or index something. */
  callers: number
  /** It cannot fail, whatever the code under test does. */
  vacuous: boolean
}

/** An assertion taken apart. */
export interface Parts {
  /** Its own vocabulary: `assertEqual`, or `expect`, `not`, `toBe`. */
  verbs: string[]
  operands: Range[]
  /** Its subject stands before it, as in `total.Should().Be(3)`. */
  hasReceiver?: boolean
  /** It is a row of a table, where `true` is a value like any other. */
  isRow?: boolean
}

/** The definition of a variable that only holds an expected value. */
export type Resolve = (index: number) => Range | undefined

const FILLER =
  words(`assert asserts assertions expect require check test xct xctassert boost ck cu debug prop t to be is
  that should must are have has been a an the and with equal equals eq eql strict strictly deep deeply same exactly true
  truthy ok value values int str string array list dict sequence multi line count resolves await classic by of length len size`)
const NEGATIONS = words('not no ne false falsy refute wont never')
const SYNONYMS = new Map(
  Object.entries({
    throw: 'throws raise raises thrown error exception rejects panics regex',
    contain: 'contains containing in include includes',
    '>': 'greater gt above',
    '<': 'less lt below',
    match: 'matches',
    instance: 'instanceof',
    '': 'than',
  }).flatMap(([word, others]) => others.split(' ').map((other) => [other, word] as const)),
)
const NULLS = /^(?:null|nil|none|nullptr)$/i
const MATCHER =
  /^(?:to|not_to|to_not|eq|eql|be|be_\w+|have_\w+|raise_error|is|equalTo|Is|EqualTo|approx|any|anything|ANY|\w+Containing|DeepEqual)$/
const KEYWORD = words(
  'await new try async self this const let var mut lambda function return as typeof vec assert and length',
)
const COMPARISON = /^(?:[=!]==?|[<>]=?|is|in|instanceof)$/
const CALL = /(?<!\b(?:approx|eq|eql|be|is|equalTo|EqualTo)) (?<=[\w$)\]] )[([]/
const MEMBER = /^(?:\.|\?\.|->|::)$/

/** What the assertion with these parts demands. */
export function meaningOf(code: Code, parts: Parts, resolve: Resolve): Meaning {
  const relation = new Set<string>()
  const values: [key: string, value: string][] = []
  const inputs: string[] = []
  const names: string[] = []
  const variables: string[] = []
  let negated = false

  const readVerb = (verb: string): void => {
    for (const word of verb.toLowerCase() === verb ? verb.split('_') : verb.split(/_|(?<=[a-z])(?=[A-Z])|(?<=XCT)/)) {
      const lower = word.toLowerCase()
      if (NEGATIONS.has(lower)) negated = !negated
      else if (NULLS.test(lower)) values.push(['', 'null'])
      else if (lower === 'undefined') values.push(['', lower])
      else if (!FILLER.has(lower)) relation.add(SYNONYMS.get(lower) ?? lower)
    }
  }

  /** Without `mayResolve` it reads the definition of an expected value, in which nothing is input. */
  const read = ([start, end]: Range, mayResolve: boolean): void => {
    let inputsEnd = 0
    let key = ''
    for (let index = start; index < end; index++) {
      const { kind, text, parent } = code.at(index)
      const [previous, next] = [code.text(index - 1), code.text(index + 1)]
      const isInput = index < inputsEnd
      const isBare = parent < start && !parts.isRow
      const add = (value: string): unknown => (isInput && mayResolve ? inputs.push(value) : values.push([key, value]))
      const isKey = (/^(?::|=>)$/.test(next) && index + 1 < end) || (next === '=' && code.language === 'py' && !isInput)
      if (kind !== 'mark' && isKey && /^[{,([]$/.test(previous)) key = text.replace('"', '')
      else if (kind === 'string' || kind === 'number')
        add(code.text(index - (previous === '(' ? 2 : 1)) === '-' ? `-${text}` : text)
      else if (NULLS.test(text)) add('null')
      else if (/^(?:true|false)$/i.test(text)) {
        if (!isBare) add(text.toLowerCase())
        else if (/^f/i.test(text)) negated = !negated
      } else if (isBare && (/^(?:!==?|not)$/.test(text) || (text === '!' && index === start))) negated = !negated
      else if (isBare && /^(?:[<>]=?|\|\||or|in|instanceof)$/.test(text)) readVerb(text === '||' ? 'or' : text)
      else if (/^(?:\[\]|\{\})$/.test(text + next) && previous !== '=>' && !isInput) add(text + next)
      else if (text === '[' && index > start && (code.at(index - 1).kind === 'word' || /^[)\]]$/.test(previous))) {
        if (!MATCHER.test(previous)) inputsEnd = Math.max(inputsEnd, code.after(index))
      } else if (kind !== 'word' || KEYWORD.has(text) || previous === 'as' || COMPARISON.test(text)) continue
      else if (!isInput && MATCHER.test(text)) readVerb(text)
      else if (next === '(') {
        names.push(text)
        inputsEnd = Math.max(inputsEnd, code.after(index + 1))
      } else if (!isInput && (!MEMBER.test(next) || code.text(index + 2) === 'class')) {
        const definition = mayResolve && !MEMBER.test(previous) ? resolve(index) : undefined
        if (definition) read(code.unwrap(definition), false)
        else if (isConstant(code, index)) add(text)
        else variables.push(text)
      } else if (!MEMBER.test(next)) names.push(text)
    }
  }

  const operands = parts.operands.flatMap((operand) => {
    const [start, end] = code.unwrap(operand)
    if (code.text(start) !== 'isinstance' || code.after(start + 1) !== end) return [[start, end] as const]
    readVerb('instance')
    return code.split(code.inside(start + 1))
  })
  parts.verbs.forEach(readVerb)
  for (const operand of operands) read(operand, true)
  relation.delete('')

  const sides = operands.flatMap((operand) => code.split(operand, COMPARISON)).map((side) => code.texts(side).join(' '))
  const compared = sides.filter((side) => side && !/^(?:true|false|(?:not )?(?:null|nil|none))$/i.test(side))
  const constant = !parts.hasReceiver && operands.every((operand) => isLiteral(code, operand))
  const alwaysTrue = sides.some((side) =>
    /(?:^| )(?:or|\|\|) (?:true|1)$|^true (?:or|\|\|) |(?:&&|and) false$|^false (?:&&|and) /i.test(side),
  )
  return {
    relation: [...relation].sort().join(' '),
    negated,
    values: values
      .sort(([a], [b]) => (a < b ? -1 : a > b ? 1 : 0))
      .map(([key, value]) => (key ? `${key}:${value}` : value)),
    inputs,
    names: [...names, ...variables],
    variables: variables.sort(),
    operands: compared.length,
    callers: compared.filter((side) => CALL.test(side)).length,
    vacuous: !parts.isRow && (constant || alwaysTrue || (compared.length === 2 && compared[0] === compared[1])),
  }
}

/** A value without the key that it stands under: `-3` for `total:-3`. */
export function withoutKey(value: string): string {
  return value.replace(/^[\w$]+:/, '')
}

/** The token that a value was read from: `3` for `total:-3`. */
export function tokenOf(value: string): string {
  return withoutKey(value).replace(/^-/, '')
}

/** Whether this word belongs to the style of an assertion, rather than to what it is about. */
export function isStyle(word: string): boolean {
  return KEYWORD.has(word) || MATCHER.test(word) || COMPARISON.test(word) || /^(?:not|isinstance|len)$/.test(word)
}

/** Whether a variable or a field of this name holds an expected value. */
export function isExpectedName(name: string): boolean {
  return /expect|^\$?(?:want|exp$|golden)/i.test(name)
}

/** Whether the range mentions no variable and calls nothing. */
export function isLiteral(code: Code, [start, end]: Range): boolean {
  for (let index = start; index < end; index++) {
    const { kind, text } = code.at(index)
    const isPlain = /^(?:true|false|not|vec)$/i.test(text) || NULLS.test(text) || MATCHER.test(text)
    if (kind === 'word' && !isPlain && code.text(index + 1) !== ':') return false
  }
  return true
}

/** `TypeError`, `Status.OK`, `.success`; but not a field such as `got.Total`, which Go and C# also capitalise. */
function isConstant(code: Code, index: number): boolean {
  const text = code.text(index)
  if (!MEMBER.test(code.text(index - 1))) return /^(?:[A-Z]|undefined$)/.test(text) && code.text(index + 1) !== '{'
  const owner = code.at(index - 2)
  if (owner.kind === 'mark' && !/^[)\]!?]$/.test(owner.text)) return true
  return (
    /^[A-Z]/.test(text) &&
    (/^[A-Z]/.test(owner.text) || /^(?:Status|Err)[A-Z]|.(?:Error|Exception)$|^[A-Z_\d]+$/.test(text))
  )
}
