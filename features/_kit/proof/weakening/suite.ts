/** Reads a file of test code into its cases and what each of them demands. */
import { fileKind } from '../../base/files.ts'
import { assertionAt, conjuncts, type Found, rowsAt } from './assertions.ts'
import { findTableRows, withPlainTables } from './case-tables.ts'
import { findHindrances, type Hindrance, type Layout } from './hindrances.ts'
import { isExpectedName, isLiteral, type Meaning, meaningOf, type Resolve } from './meaning.ts'
import { findScopes, type Scope } from './scopes.ts'
import { Code, type Range } from './tokens.ts'

export interface Assertion extends Meaning {
  text: string
  parts: Found
  /** A row of a table or a call of an asserting helper: only its literals say anything. */
  isRow: boolean
  hindrances: Hindrance[]
  /** More likely a stub or set-up than a demand, since the file is source or has plain assertions too. */
  incidental: boolean
  /** The function, other than a test, that holds it. */
  helper?: string
}

export interface Case {
  path: string
  scope?: Scope
  /** Empty for what a file asserts outside its cases. */
  name: string
  group: string
  /** The line that declares it. */
  line: string
  hindrances: Hindrance[]
  assertions: Assertion[]
  /** The tokens of its body. */
  words: string[]
}

export interface Suite extends Layout {
  path: string
  cases: Case[]
  /** The case that each token is part of. */
  caseOwners: (Scope | undefined)[]
}

const ASSERT_MODULE = `['"](?:node:)?assert(?:/strict)?['"]`
const INLINE_ASSERT = new RegExp(String.raw`\brequire\(${ASSERT_MODULE}\)(?=[.(])`, 'g')
const ASSERT_ALIAS = new RegExp(String.raw`\b(\w{1,40})(?: ?= ?require\(| from )${ASSERT_MODULE}`)

/** JavaScript with Node's `assert` under that name, whether it was required in place or given another. */
function withPlainAssert(source: string): string {
  if (!/['":]assert['"/]/.test(source)) return source
  const alias = ASSERT_ALIAS.exec(source)?.[1] ?? 'assert'
  const calls = new RegExp(String.raw`(?<![\w$.])${alias}(?=(?:\.(?:\w*[eE]qual|ok|throws|rejects|match))?\()`, 'g')
  return source.replace(calls, 'assert').replace(INLINE_ASSERT, 'assert')
}

/** The cases of one file, the first of them standing for all that is outside a case. */
export function readSuite(path: string, source: string): Suite {
  const code = new Code(path, withPlainTables(withPlainAssert(source)))
  const scopes = findScopes(code)
  const owners = innermost(code, scopes)
  const ofKind = (kind: Scope['kind']): Scope[] => scopes.filter((scope) => scope.kind === kind)
  const caseOwners = innermost(code, ofKind('case'))
  const groups = innermost(code, ofKind('group'))
  const helperAt = (index: number): string | undefined =>
    owners[index]?.kind === 'function' && !/^(?:before|main|set_?up|tear_?down)/i.test(owners[index].name)
      ? owners[index].name
      : undefined

  // What Rust source asserts outside its tests is no demand of a test.
  const isDemand = ({ range: [start] }: Found): boolean =>
    code.language !== 'rs' ||
    /(?:^|\/)tests?[/.]/.test(path) ||
    !!caseOwners[start] ||
    /test/.test(groups[start]?.name ?? '')
  const direct = findAssertions(code, new Set()).filter(isDemand)
  const hasAssertions = fileKind(path) === 'source' || direct.some(({ doubtful, isRow }) => !doubtful && !isRow)
  const helpers = new Set(
    direct.flatMap(({ range, isRow, doubtful }) =>
      isRow || (doubtful && hasAssertions) ? [] : (helperAt(range[0]) ?? []),
    ),
  )

  const plain = helpers.size ? findAssertions(code, helpers).filter(isDemand) : direct
  const rows = findTableRows(code, scopes, plain).filter(isDemand)
  const inRow = new Uint8Array(code.tokens.length)
  for (const { range } of rows) inRow.fill(1, ...range)
  const found = [...plain.filter(({ range }) => !inRow[range[0]]), ...rows].sort((a, b) => a.range[0] - b.range[0])
  const asserted = new Array<Range | undefined>(code.tokens.length)
  for (const { range, isRow } of found) if (!isRow && !asserted[range[0]]) asserted.fill(range, ...range)

  const hindrancesAt = findHindrances({ code, scopes, owners, asserted })
  const outside: Case = { path, name: '', group: '', line: '', hindrances: [], assertions: [], words: [] }
  const cases = new Map<Scope | undefined, Case>([[undefined, outside]])
  for (const scope of ofKind('case')) {
    const { name, keyword } = scope
    const group = groups[keyword]?.name ?? ''
    const line = code.quote([keyword, scope.range[1]]).split('\n', 1).join('').trim()
    cases.set(scope, { path, scope, name, group, line, hindrances: hindrancesAt(keyword), assertions: [], words: [] })
  }
  for (const [index, { text }] of code.tokens.entries()) {
    const scope = caseOwners[index]
    if (!scope || index > Math.max(scope.keyword + 2, scope.brace)) cases.get(scope)?.words.push(text)
  }

  const resolve = expectedVariables(code, caseOwners, asserted)
  for (const parts of found) {
    const [start] = parts.range
    cases.get(caseOwners[start])?.assertions.push({
      ...meaningOf(code, parts, resolve),
      text: code.quote(parts.range),
      parts,
      isRow: !!parts.isRow,
      incidental: !!parts.doubtful && hasAssertions,
      hindrances: hindrancesAt(start),
      helper: helperAt(start),
    })
  }
  return { path, cases: [...cases.values()], code, scopes, owners, asserted, caseOwners }
}

function findAssertions(code: Code, helpers: ReadonlySet<string>): Found[] {
  const found: Found[] = []
  for (let index = 0; index < code.tokens.length; index++) {
    const assertion = assertionAt(code, index, helpers)
    for (const next of assertion ? conjuncts(code, assertion) : rowsAt(code, index)) {
      found.push(next)
      index = Math.max(index, next.range[1] - 1)
    }
  }
  return found
}

/** For each token, the innermost of these scopes that holds it. */
function innermost(code: Code, scopes: Scope[]): (Scope | undefined)[] {
  const open: Scope[] = []
  let next = 0
  return code.tokens.map((_, index) => {
    for (let scope = scopes[next]; scope && scope.range[0] <= index; scope = scopes[++next]) open.push(scope)
    while ((open.at(-1)?.range[1] ?? Number.POSITIVE_INFINITY) <= index) open.pop()
    return open.at(-1)
  })
}

interface Variable {
  /** How often it is used other than as what an assertion compares. */
  uses: number
  /** Its definition, if that may be an expected value. */
  value?: Range
}

/** Resolves a variable that is named as an expected value, or is a literal that only assertions use. */
function expectedVariables(code: Code, owners: (Scope | undefined)[], asserted: (Range | undefined)[]): Resolve {
  const variables = new Map<string, Variable>()
  const keyOf = (index: number, scope?: Scope): string => `${scope?.keyword} ${code.text(index)}`
  const definitions = new Map<number, Variable>()
  for (const [index, { kind, text, stop, parent }] of code.tokens.entries()) {
    if (kind !== 'word') continue
    const variable = variables.get(keyOf(index, owners[index])) ?? variables.get(keyOf(index))
    const equals = code.text(index + 1) === ':' ? code.seek(index, /^=$/, Math.min(stop, index + 12)) : index + 1
    if (asserted[index]) {
      if (!variable) continue
      definitions.set(index, variable)
      const callee = code.text(code.text(parent - 1) === '!' ? parent - 2 : parent - 1)
      const isArgument = code.text(parent) === '(' && parent > (asserted[index]?.[0] ?? 0)
      if (isArgument && !/^(?:to|is|assert|expect|eq|be)|equal/i.test(callee)) variable.uses++
    } else if (
      /^:?=$/.test(code.text(equals)) &&
      code.text(parent) !== '(' &&
      code.text(index - 1) !== '.' &&
      stop - index < 2000
    ) {
      const value: Range = [equals + 1, stop]
      variables.set(keyOf(index, owners[index]), {
        uses: 0,
        value: isExpectedName(text) || isLiteral(code, value) ? value : undefined,
      })
    } else if (variable) variable.uses++
  }
  return (index) => {
    const variable = definitions.get(index)
    return variable && (!variable.uses || isExpectedName(code.text(index))) ? variable.value : undefined
  }
}
