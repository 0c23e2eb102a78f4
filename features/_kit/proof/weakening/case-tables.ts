/**
 * Finds tables of cases by what is done with them: a literal that a runner or an asserting loop goes through, under
 * whatever name and wherever it is declared. A literal that is handed to the code under test is input, and no table.
 */
import { type Found, rowsIn } from './assertions.ts'
import { isExpectedName } from './meaning.ts'
import type { Scope } from './scopes.ts'
import type { Code, Range } from './tokens.ts'

/** Calls that run a test for each item. */
const RUNNER = /^(?:parametrize|parameterized|expand|each|fixture|MemberData|TestCaseSource)$/
/** Calls that hand on the items of their argument. */
const PASSES_ON =
  /^(?:|in|of|enumerate|sorted|reversed|zip|list|tuple|entries|keys|values|len|range|sizeof|Map|asList)$/
const LOOP_METHOD = /^(?:forEach|ForEach|for_each|each(?:_pair|_with_index)?|map)$/
const NARROWS = /^(?:slice|filter|take|skip)$/
const ROW_MAKER = /^(?:Arguments|arguments|TestCaseData)$/
const CHECKS = /^(?:check|verify|assert|expect|test|run_?(?:test|case))|^(?:it|Run|subTest)$/i
const ONLY_SUCCESS = /^(?:if .*\berr != nil|\w+ \. NoError)\b/
const MAX_USES = 50

/** The rows of a file's tables, given its scopes and the assertions and rows that are known without them. */
export function findTableRows(code: Code, scopes: readonly Scope[], found: readonly Found[]): Found[] {
  const starts = new Map(found.map((one) => [one.range[0], one]))
  const hasCases = scopes.some(({ kind }) => kind === 'case')
  const scopeAt = (index: number): Scope | undefined =>
    scopes.findLast(({ range }) => range[0] <= index && index < range[1])

  /** A loop that only sees that nothing went wrong, with assertions after it, is set-up. */
  const asserts = ([start, end]: Range): boolean => {
    let mayBeSetUp = false
    for (let index = start; index < Math.min(end, start + 2000); index++) {
      const assertion = starts.get(index)
      if (assertion) {
        if (!ONLY_SUCCESS.test(code.texts(assertion.range).join(' '))) return true
        mayBeSetUp = true
        index = Math.max(index, assertion.range[1] - 1)
      } else if (code.text(index + 1) === '(') {
        if (CHECKS.test(code.text(index))) return true
        mayBeSetUp ||= takesTest(code, index + 1)
      }
    }
    const last = mayBeSetUp ? (scopeAt(start)?.range[1] ?? end) : end
    return mayBeSetUp && !found.some(({ range }) => range[0] >= end && range[0] < last)
  }
  const isRun = (range: Range): boolean => {
    if (isGivenToRunner(code, range)) return true
    const body = loopOver(code, range)
    return !!body && asserts(body)
  }
  /** Where the name of the literal that opens at `bracket` is used: later in its function, or anywhere in the file. */
  const usesOf = (named: number, bracket: number): number[] => {
    const scope = scopeAt(named)
    const [from, to] = scope && scope.kind !== 'group' ? [bracket, scope.range[1]] : [0, code.tokens.length]
    return code
      .placesOf(code.text(named))
      .filter((at) => at !== named && at >= from && at < to)
      .slice(0, MAX_USES)
  }

  const rows: Found[] = []
  for (let index = 0; index < code.tokens.length; index++) {
    const known = starts.get(index)
    if (known) index = Math.max(index, known.range[1] - 1)
    const start = known ? -1 : literalStart(code, index)
    if (start < 0) continue
    const items = code.split(code.inside(index))
    if (!items.length || starts.has(items[0]?.[0] ?? -1)) continue
    const isNested = items.every(([, end]) => code.at(end - 1).pair < end - 1)
    const named = nameBefore(code, start)
    const name = code.text(named)
    const uses = named < 0 ? [] : usesOf(named, index)
    const isInput = uses.some((at) => isArgument(code, at) && !isGivenToRunner(code, [at, at + 1]))
    const isTable =
      isRun([start, code.after(index)]) ||
      (!isInput && (isNested || !isExpectedName(name)) && uses.some((at) => isRun([at, at + 1]))) ||
      (isNested && items.every(([first]) => ROW_MAKER.test(code.text(first + Number(code.text(first) === 'new'))))) ||
      // What no test here goes through is there for the tests of other files, or for a runner that finds it by name.
      (isNested && !hasCases && named >= 0 && items.every((item) => looksLikeCase(code, item))) ||
      (isNested && code.language === 'java' && code.texts([start, index]).join('') === 'newObject[][]')
    if (!isTable) continue
    const users = uses.flatMap((at) => (scopeAt(at)?.kind === 'case' ? (scopeAt(at)?.name ?? []) : []))
    for (const row of rowsIn(code, index)) rows.push({ ...row, users })
    index = code.at(index).pair
  }
  return rows
}

/** JavaScript with each table that is written as a template, `${1} | ${2}`, written as arrays. */
export function withPlainTables(source: string): string {
  return source.replace(/\.each`([^`]*)`/g, (whole, table: string) => {
    const lines = table.split('\n').flatMap((line) => /^\s*\$\{(.*)\}\s*$/.exec(line)?.[1] ?? [])
    const isRowByLine = lines.length > 0 && lines.length === table.trim().split(/\n\s*/).length - 1
    return isRowByLine
      ? `.each([\n${lines.map((line) => `[${line.replace(/\} *\| *\$\{/g, ', ')}],\n`).join('')}])`
      : whole
  })
}

/** Where the literal that this bracket opens starts, its type included; -1 if it opens none. */
function literalStart(code: Code, index: number): number {
  const { text, pair, from } = code.at(index)
  if (pair <= index) return -1
  const previous = code.at(index - 1)
  if (code.language === 'go') {
    if (text !== '{' || previous.to < from || !(previous.kind === 'word' || previous.text === '}')) return -1
    if (/^(?:struct|interface)$/.test(previous.text)) return -1
    let start = index
    while (start > 0 && code.at(start).indent < 0 && !/^(?::?=|range|return|[(,:{])$/.test(code.text(start - 1)))
      start = Math.min(start - 1, code.at(start - 1).pair)
    return start
  }
  if (/^(?:java|cs)$/.test(code.language) && text === '{' && /^[\]>]$/.test(previous.text)) {
    for (let start = index - 1; start > index - 16; start--) if (code.text(start) === 'new') return start
  }
  if (text === '(' && /^(?:listOf|arrayOf|mapOf|array|Map)$/.test(previous.text))
    return index - 1 - Number(code.text(index - 2) === 'new')
  if (text === '(' && /^(?:of|asList)$/.test(previous.text) && code.text(index - 2) === '.') return index - 3
  if (previous.text === '!' && code.text(index - 2) === 'vec') return index - 2
  if (previous.text === '&') return text === '[' ? index - 1 : -1
  if (text === '(' && !(code.language === 'py' && code.seek(index + 1, /^,$/, pair) > 0)) return -1
  if (code.seek(index + 1, /^(?:for|;)$/, pair) > 0) return -1
  const opens = code.at(index).indent >= 0 && (text === '[' || code.language === 'rb') && code.text(pair + 1) === '.'
  return opens || /^(?:[=(,:;]|in|of|return)$/.test(previous.text) ? index : -1
}

/** The token that names the value which starts here; else -1. */
function nameBefore(code: Code, start: number): number {
  if (!/^:?=$/.test(code.text(start - 1))) return -1
  let named = -1
  for (let at = start - 2; at >= 0 && !/^[;,]$/.test(code.text(at)) && code.at(at).pair <= at; at--) {
    if (code.text(at) === '>') while (at > 0 && at > start - 40 && code.text(at) !== '<') at--
    at = code.at(at).pair
    if (code.at(at).kind === 'word' && (named < 0 || code.text(at + 1) === ':')) named = at
    if (code.at(at).indent >= 0) break
  }
  return named
}

/** Whether the call with this bracket is given Go's `t`. */
function takesTest(code: Code, bracket: number): boolean {
  return (
    code.language === 'go' &&
    code.text(bracket) === '(' &&
    /^t[,)]$/.test(code.texts([bracket + 1, bracket + 3]).join(''))
  )
}

function calleeOf(code: Code, bracket: number): string {
  return code.at(bracket - 1).kind === 'word' ? code.text(bracket - 1) : ''
}

function isArgument(code: Code, index: number): boolean {
  const { parent } = code.at(index)
  const callee = calleeOf(code, parent)
  const isWhole = /^[(,]$/.test(code.text(index - 1)) && /^[),]$/.test(code.text(index + 1))
  return isWhole && code.text(parent) === '(' && !PASSES_ON.test(callee) && !/size|count|len/i.test(callee)
}

/** Whether a runner or a checking helper takes all of this, and not as its list of column names or labels. */
function isGivenToRunner(code: Code, [start, end]: Range): boolean {
  if (code.text(end) === '[' || NARROWS.test(code.text(end + 1))) return false
  if (code.text(end) === '.' && takesTest(code, end + 2)) return true
  let call = code.at(start).parent
  while (code.text(call) === '(' && PASSES_ON.test(calleeOf(code, call))) call = code.at(call).parent
  if (code.text(call) !== '(') return false
  const callee = calleeOf(code, call)
  if (/cases|tests|table/i.test(callee) && /^(?:run|check|test|verify|do)/i.test(callee)) return true
  const isColumns = callee === 'parametrize' && start === call + 1
  return RUNNER.test(callee) && !isColumns && !/^(?:ids|indirect|argnames)$/.test(code.text(start - 2))
}

/** The body of the loop that goes through all of this. */
function loopOver(code: Code, [start, end]: Range): Range | undefined {
  const isIndexed = code.text(end) === '[' && /^(?:[ijkn]|idx|index)\]$/.test(code.texts([end + 1, end + 3]).join(''))
  if (isIndexed) {
    let block = code.at(start).parent
    while (block >= 0 && code.text(code.at(block - 1).pair - 1) !== 'for') block = code.at(block).parent
    return block < 0 ? undefined : code.inside(block)
  }
  if (code.text(end) === '[') return undefined
  let at = end + Number(code.text(end) === ')' && PASSES_ON.test(calleeOf(code, code.at(end).pair)))
  for (; code.text(at) === '.'; at = code.text(at + 2) === '(' ? code.after(at + 2) : at + 2) {
    if (NARROWS.test(code.text(at + 1))) return undefined
    if (LOOP_METHOD.test(code.text(at + 1)))
      return [at + 2, code.text(at + 2) === 'do' ? rubyBlockEnd(code, at + 2) : code.after(at + 2)]
  }
  let head = start
  while (head > start - 40 && !/^for(?:each)?$/.test(code.text(head))) {
    if (head <= 0 || (code.at(head).indent >= 0 && code.text(code.at(head).parent) !== '(')) return undefined
    head--
  }
  if (!/^for(?:each)?$/.test(code.text(head))) return undefined
  const call = code.at(start).parent
  if (call > head + 1 && !PASSES_ON.test(calleeOf(code, call))) return undefined
  if (code.indented) return [end, code.blockEnd(head)]
  const hasParentheses = code.text(head + 1) === '(' && !/^(?:rs|go|swift)$/.test(code.language)
  const body = hasParentheses ? code.after(head + 1) : code.seek(call > head ? code.after(call) : end, /^\{$/)
  return body < end ? undefined : [body, code.text(body) === '{' ? code.after(body) : code.at(body).stop]
}

function rubyBlockEnd(code: Code, index: number): number {
  let line = index
  while (line > 0 && (code.at(line).indent < 0 || code.at(line).parent !== code.at(index).parent)) line--
  let end = index + 1
  while (end < code.tokens.length && (code.at(end).indent < 0 || code.at(end).indent > code.at(line).indent)) end++
  return end
}

/** A tuple of values, or a record with an expected one. */
function looksLikeCase(code: Code, [start, end]: Range): boolean {
  const open = code.at(end - 1).pair
  const cells = code.split(code.inside(open))
  const keys = cells.flatMap(([first]) =>
    /^[:=]$/.test(code.text(first + 1)) ? code.text(first).replace('"', '') : [],
  )
  return keys.length ? keys.some(isExpectedName) : open === start && cells.length > 1
}
