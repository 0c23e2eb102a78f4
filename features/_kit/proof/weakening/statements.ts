/** Reads what a test file does besides asserting: its inputs, set-up, mocks and helpers, statement by statement. */
import { words } from '../../base/words.ts'
import { isStyle, tokenOf } from './meaning.ts'
import { isSubsequence, wordsIn } from './revision.ts'
import type { Scope } from './scopes.ts'
import type { Assertion, Suite } from './suite.ts'
import type { Code, Range } from './tokens.ts'

/** For each function with other parameters, how many more it takes. */
export type Signatures = ReadonlyMap<string, number>

/** Code without its layout and punctuation. */
interface Gist {
  key: string
  /** What it passes to functions whose parameters changed, which `key` leaves out. */
  passed: string[]
  /** How many more parameters those take. */
  growth: number
}

export interface Statement extends Gist {
  text: string
  /** The case that holds it. */
  owner: Scope | undefined
  /** Outside cases, the outermost function that holds it. */
  helper: Scope | undefined
  /** The variable that it gives a value to. */
  assigns: string | undefined
  range: Range
}

const NOISE =
  words(`( ) { } , ; . ?. => -> : = := :: const let var val mut function async await return export pass do end
  self this with public private static final void new t`)
const DECLARES = /^(?:export|const|let|var|val|mut|final|auto|static)$/
const IMPORT = /^(?:import|from|use|using|package|require|require_relative|namespace|extern)$/
const PRINTS =
  /^(?:print(?:ln|f)?\b|console log|puts\b|fmt Print|Logf? |Parallel$|Helper$|System out|jest setTimeout|"use strict$)/
/** pytest's own fixtures, which do nothing until they are used. */
const PLAIN_FIXTURE = /^(?:tmp_path|tmpdir|cap(?:sys|fd|log)|monkeypatch|mocker|request|recwarn|None)$/
const ROUTINE_DECORATOR = /^@ (?:pytest mark (?:parametrize|timeout|asyncio)|staticmethod)/

/** The statements of a file, without its imports, assertions, documentation and the headers of its tests. */
export function readStatements(suite: Suite, signatures: Signatures): Statement[] {
  const { code, caseOwners } = suite
  const skipped = skippedTokens(suite)
  const helpers = new Array<Scope | undefined>(code.tokens.length)
  for (const scope of suite.scopes) {
    if (scope.kind === 'function' && !helpers[scope.range[0]]) helpers.fill(scope, ...scope.range)
  }
  const statements: Statement[] = []
  for (let start = 0, end = 1; start < code.tokens.length; end++) {
    const goesOn = end < code.tokens.length && skipped[end] === skipped[start] && caseOwners[end] === caseOwners[start]
    if (goesOn && !opensStatement(code, end)) continue
    const gist = skipped[start] ? undefined : gistOf(code, [[start, end]], signatures, (text) => NOISE.has(text))
    const isDocumentation = end - start === 1 && code.at(start).kind === 'string' && code.at(start).parent < 0
    if (
      gist &&
      /\w|[^ -~]/.test(gist.key) &&
      !isDocumentation &&
      !PRINTS.test(gist.key) &&
      !ROUTINE_DECORATOR.test(gist.key)
    ) {
      const owner = caseOwners[start]
      // C's modifiers stand before the function's own range.
      const helper = owner ? undefined : helpers[code.language === 'c' ? end - 1 : start]
      statements.push({
        ...gist,
        text: code.quote([start, end]),
        range: [start, end],
        owner,
        helper,
        assigns: assignedAt(code, start, end),
      })
    }
    start = end
  }
  return statements
}

/** Whether two pieces of code are the same, but for arguments that follow a changed signature. */
export function isSame(old: Gist, now: Gist): boolean {
  if (old.key !== now.key) return false
  const [was, is] = [old.passed.toSorted(), now.passed.toSorted()]
  if (now.growth > 0) return isSubsequence(was, is)
  return isSubsequence(is, was) && (now.growth < 0 || is.length === was.length)
}

/** An assertion, its file, and the values of the variables that only its side of the change has. */
type Asserted = readonly [Assertion, Code, ReadonlyMap<string, Range>]

/** Whether an assertion that demands as much as before also demands it of the same thing, given the same input. */
export function hasSameSubject(
  [old, oldCode, oldVariables]: Asserted,
  [now, nowCode, nowVariables]: Asserted,
  signatures: Signatures,
): boolean {
  if (old.text === now.text) return true
  if (old.parts.cells && now.parts.cells) {
    const [was, is] = [rowGist(old, oldCode, signatures), rowGist(now, nowCode, signatures)]
    return isSubsequence(was, is)
  }
  if (old.isRow || now.isRow) return true
  const isHoisted = old.names.some((name) => oldVariables.has(name)) || now.names.some((name) => nowVariables.has(name))
  const subjectOf = ({ parts, values }: Assertion, code: Code, variables: Asserted[2]): Gist => {
    const expected = new Set(values.map(tokenOf))
    const isCall = /^assert(?:Raises|Warns)/.test(parts.verbs[0] ?? '')
    const ranges: Range[] = isCall ? [[parts.range[0] + 1, parts.range[1]]] : parts.operands
    const definitions = ranges
      .flatMap((range) => code.texts(range).map((text) => variables.get(text)))
      .filter((range) => !!range)
    const gist = gistOf(code, [...ranges, ...definitions], signatures, (text, index) => {
      const { kind } = code.at(index)
      if (variables.has(text)) return true
      if (kind === 'mark') return !/^[*/%+]$/.test(text)
      const isValue = expected.has(text) || /^(?:true|false|null|nil|none|undefined)$/i.test(text)
      return (
        (kind !== 'word' && !isHoisted) ||
        isValue ||
        isStyle(text) ||
        NOISE.has(text) ||
        /^[:=]$/.test(code.text(index + 1))
      )
    })
    return { ...gist, key: gist.key.split(' ').sort().join(' ') }
  }
  const [was, is] = [subjectOf(old, oldCode, oldVariables), subjectOf(now, nowCode, nowVariables)]
  const inputsMayDiffer = isHoisted || old.names.some((name) => signatures.has(name))
  const hasSameInputs = inputsMayDiffer || old.inputs.join() === now.inputs.join()
  const asksMore = now.operands > old.operands || now.relation !== old.relation
  const isKept = asksMore && isSubsequence(was.key.split(' '), is.key.split(' '))
  return isKept ? inputsMayDiffer || isSubsequence(old.inputs, now.inputs) : hasSameInputs && isSame(was, is)
}

/** What a row computes its cells with: its names and operators, without its literals and the names of its fields. */
function rowGist({ parts }: Assertion, code: Code, signatures: Signatures): string[] {
  const { key } = gistOf(code, parts.operands, signatures, (text, index) => {
    const { kind } = code.at(index)
    if (kind === 'mark') return !/^(?:[*/%+!<>]|[=!]==?|&&|\|\|)$/.test(text)
    return kind !== 'word' || NOISE.has(text) || /^[:={]$/.test(code.text(index + 1))
  })
  return key.split(' ').filter(Boolean).sort()
}

function gistOf(
  code: Code,
  ranges: readonly Range[],
  signatures: Signatures,
  isNoise: (text: string, index: number) => boolean,
): Gist {
  const [fixed, passed]: [string[], string[]] = [[], []]
  let growth = 0
  for (const [start, end] of ranges) {
    let argumentsEnd = 0
    for (let index = start; index < end; index++) {
      const { kind, text } = code.at(index)
      const isType = code.language === 'js' && (text === 'as' || code.text(index - 1) === 'as')
      if (index < argumentsEnd) {
        if (kind !== 'mark' && !/^[:=]$/.test(code.text(index + 1))) passed.push(text)
      } else if (!isType && !isNoise(text, index)) fixed.push(text)
      if (index < argumentsEnd || !signatures.has(text) || code.text(index + 1) !== '(') continue
      argumentsEnd = code.after(index + 1)
      growth += signatures.get(text) ?? 0
    }
  }
  return { key: fixed.join(' '), passed, growth }
}

function opensStatement(code: Code, index: number): boolean {
  const previous = code.at(index - 1)
  if (previous.text === ';') return true
  if (previous.text === '{') return isBlock(code, index - 1)
  const { parent, indent, pair } = code.at(index)
  if (indent < 0 || (pair < index && !isBlock(code, pair)) || (parent >= 0 && !isBlock(code, parent))) return false
  return previous.stop === index || (previous.text === '}' && isBlock(code, previous.pair))
}

function isBlock(code: Code, brace: number): boolean {
  if (code.text(brace) !== '{' || code.language === 'py') return false
  // Go's formatter puts a space before a block, and none before a literal.
  if (code.language === 'go')
    return code.at(brace - 1).to < code.at(brace).from && !/^[,:{]$/.test(code.text(brace - 1))
  const first = code.text(brace + 2)
  return (
    !/^(?:[=(,:[]|return)$/.test(code.text(brace - 1)) && first !== ':' && code.text(code.at(brace).pair - 1) !== ','
  )
}

function assignedAt(code: Code, start: number, end: number): string | undefined {
  let first = start
  while (DECLARES.test(code.text(first))) first++
  const equals = code.seek(first, /^:?=$/, Math.min(end, first + 30))
  if (equals < 0) return first > start ? code.text(first) : undefined
  const target = code.texts([first, equals])
  if (target.includes('.') || (target.indexOf('[') > 0 && !target.includes(':'))) return undefined
  // `int total = …` has its type first; `total: int = …` and `total, err := …` have the name first.
  return /^(?:java|cs|c)$/.test(code.language) && first === start
    ? target.at(-1)
    : target.find((text) => /^[\w$]/.test(text))
}

/** Marks the tokens that are no set-up. */
function skippedTokens(suite: Suite): Uint8Array {
  const skipped = new Uint8Array(suite.code.tokens.length)
  skipAssertions(suite, skipped)
  skipTestHeaders(suite, skipped)
  skipImportsAndTypes(suite, skipped)
  return skipped
}

function skipAssertions({ code, cases }: Suite, skipped: Uint8Array): void {
  for (const { parts } of cases.flatMap(({ assertions }) => assertions)) {
    const [start, end] = parts.range
    // In Go the condition may follow a statement of its own.
    const opening = code.text(start) === 'if' && code.language === 'go' ? code.seek(start, /^[;{]$/) : -1
    const hasReceiver = /^(?:\.|->)$/.test(code.text(start - 1)) && !parts.hasReceiver
    // GoogleTest's message follows `<<`.
    skipped.fill(1, hasReceiver ? start - 2 : start, code.text(end) === '<' ? code.at(end).stop : end)
    // An array's declared length follows its rows.
    const table = parts.cells && code.at(start).parent === start - 1 ? start - 1 : 0
    for (let at = table - 1; at > 0 && at > table - 8; at--) {
      if (code.at(at).kind === 'number' && code.text(at + 1) === ']') skipped[at] = 1
    }
    if (code.text(opening) === ';') skipped.fill(0, start + 1, opening)
  }
}

function skipTestHeaders({ code, scopes }: Suite, skipped: Uint8Array): void {
  for (const { kind, keyword, brace, range } of scopes) {
    if (kind === 'function') continue
    const arrow = code.language === 'js' ? code.seek(keyword + 2, /^=>$/, range[1]) : -1
    if (code.language === 'py' && kind === 'case') {
      const columns = new Set(wordsIn(code.quote([range[0], keyword])))
      for (const [start, end] of code.split(code.inside(keyword + 2))) {
        if (columns.has(code.text(start)) || PLAIN_FIXTURE.test(code.text(start))) skipped.fill(1, start, end)
      }
      skipped.fill(1, code.after(keyword + 2), code.seek(keyword, /^:$/) + 1)
    }
    if (brace >= 0) skipped.fill(1, range[0], brace + 1)
    else if (code.language === 'rb') skipped.fill(1, keyword, code.at(keyword).stop)
    else
      skipped.fill(1, keyword, kind === 'group' && code.indented ? code.at(keyword).stop : Math.max(keyword + 2, arrow))
  }
}

function skipImportsAndTypes({ code }: Suite, skipped: Uint8Array): void {
  for (const [index, { text, indent, stop, parent }] of code.tokens.entries()) {
    if (/^(?:struct|interface)$/.test(text) && code.text(index + 1) === '{')
      skipped.fill(1, index, code.after(index + 1))
    if (indent < 0) continue
    if (text === '#' && code.text(index + 1) === 'include') skipped.fill(1, index, code.seek(index, /^[">]/) + 1)
    const isForEffect = code.language === 'js' && (text === 'require' || code.at(index + 1).kind === 'string')
    const call = parent < 0 && DECLARES.test(text) ? code.seek(index, /^require$/, stop) : -1
    if ((IMPORT.test(text) && !isForEffect && !/^[.=]$/.test(code.text(index + 1))) || call > 0)
      skipped.fill(1, index, stop)
  }
}
