/** Finds the test cases of a file, the groups that hold them, and its other functions. */
import type { Code, Range } from './tokens.ts'

export interface Scope {
  kind: 'case' | 'group' | 'function'
  name: string
  /** From its first annotation to the end of its body. */
  range: Range
  /** The token that declares it. */
  keyword: number
  /** The brace that opens its body, in a language that has them. */
  brace: number
  /** Its annotations, modifiers and options: `skip`, `only`, `Disabled`. */
  marks: string[]
}

const CASE_CALL = /^(?:[xf]?(?:it|test|specify|scenario|example)|Run|[FXP]?It)$/
const GROUP_CALL = /^(?:[xf]?(?:describe|context)|suite|[FXP]?(?:Describe|Context))$/
const HOOK_CALL = /^(?:before|after)(?:Each|All)?$/
const CASE_MACRO = /^(?:(?:TYPED_)?TEST(?:_[FP]|_CASE\w*)?|SCENARIO|SECTION|SUBCASE|BOOST_\w+_TEST_CASE|START_TEST)$/
const RECEIVER = /^(?:Deno|RSpec|QUnit|(?:s+\d?)?t|s|suite)$/
const FUNCTION = /^(?:def|func|fn|fun|function|void|Task|int|bool)$/
const TEST_ANNOTATION =
  /^(?:test|rstest|test_case|(?:Parameterized|Repeated)?Test|Fact|Theory|TestCase|(?:Data)?TestMethod)$/

/** Every scope of the file, in order of its start. */
export function findScopes(code: Code): Scope[] {
  const byName = !/^(?:rs|cs|java)$/.test(code.language) || code.source.includes('extends TestCase')
  const scopes = code.tokens.flatMap((token, index) =>
    token.kind === 'word' ? (calledScope(code, index) ?? definedScope(code, index, byName) ?? []) : [],
  )
  scopes.sort((a, b) => a.range[0] - b.range[0])
  // No runner finds a function that is defined inside another.
  let outerEnd = 0
  for (const scope of scopes.filter(({ kind, keyword }) => kind !== 'group' && code.text(keyword) === 'def')) {
    if (scope.range[0] < outerEnd) scope.kind = 'function'
    else outerEnd = scope.range[1]
  }
  return scopes
}

function kindOfCall(word: string): Scope['kind'] | undefined {
  if (CASE_CALL.test(word)) return 'case'
  if (GROUP_CALL.test(word)) return 'group'
  return HOOK_CALL.test(word) ? 'function' : undefined
}

/** `it('adds', …)`, `describe.each(…)('sums', …)`, `TEST(Sum, Adds) { … }`, `it "adds" do`. */
function calledScope(code: Code, index: number): Scope | undefined {
  const word = code.text(index)
  const isMacro = code.language === 'c' && CASE_MACRO.test(word)
  const isLet = code.language === 'rb' && word === 'let'
  const kind = isMacro ? 'case' : isLet ? 'function' : kindOfCall(word)
  const hasReceiver = code.text(index - 1) === '.'
  if (!kind || FUNCTION.test(code.text(index - 1)) || /^(?:py|rs|cs|java)$/.test(code.language)) return undefined
  if (code.language === 'go' && /^[a-z]/.test(word)) return undefined
  if (hasReceiver ? !RECEIVER.test(code.text(index - 2)) : word === 'Run') return undefined
  const start = hasReceiver ? index - 2 : index
  const marks = /^[xXP]/.test(word) ? ['skip'] : /^f/i.test(word) ? ['only'] : []

  if (code.language === 'rb') {
    const block = code.seek(index, /^(?:do|\{)$/, code.at(index).stop)
    if (block < 0 || code.at(start).indent < 0) return undefined
    const [name = '', ...options] = code.texts([index + 1, block]).filter((text) => text !== '(')
    marks.push(...options.map((option) => option.replace('"', '')))
    return {
      kind,
      name: kind === 'function' && !isLet ? word : name.replace('"', ''),
      range: [start, code.blockEnd(start)],
      keyword: start,
      brace: -1,
      marks,
    }
  }

  let call = -1
  let end = index + 1
  for (; marks.length < 12; end = code.after(end)) {
    if (code.text(end) === '(') call = code.text(end - 2) === '->' ? call : end
    else if (/^(?:\.|->)$/.test(code.text(end))) marks.push(code.text(++end))
    else if (code.at(end).kind !== 'string' || code.text(end - 1) !== 'each') break
  }
  const parts = call < 0 ? [] : code.split(code.inside(call))
  const [first, second] = parts
  const trailing = code.text(end) === '{'
  const isHook = kind === 'function' || marks.some((mark) => HOOK_CALL.test(mark))
  if (!first || !(trailing || second || isHook || marks.includes('todo'))) return undefined
  const last = parts.findLast((part) => code.text(part[0]) !== '{' && code.text(part[1] - 1) === '}')
  // `test.skip(isWindows, 'reason')` is a statement inside a test.
  if (code.at(first[0]).kind !== 'string' && !(last || trailing || isHook)) return undefined
  for (const part of parts.filter((part) => code.text(part[0]) === '{')) {
    const options = code.split(code.inside(part[0])).filter(([key]) => code.text(key + 2) !== 'false')
    marks.push(...options.map(([key]) => code.text(key)))
  }
  const title = code.texts(isMacro ? code.inside(call) : first).join('')
  const name = isHook ? 'before' : title.replace(/^"/, '')
  if (isMacro && /DISABLED_|\[\.|\[!(?:mayfail|shouldfail|hide)/.test(name)) marks.push('skip')
  return {
    kind: isHook ? 'function' : marks.includes('describe') ? 'group' : kind,
    name: name.replace('DISABLED_', ''),
    range: [start, trailing ? code.after(end) : end],
    keyword: start,
    brace: trailing ? end : last ? code.at(last[1] - 1).pair : -1,
    marks,
  }
}

/** `def test_adds():`, `@Test void adds() { … }`, `class SumTest`, `mod tests`, `const check = (a, b) => { … }`. */
function definedScope(code: Code, index: number, byName: boolean): Scope | undefined {
  const word = code.text(index)
  const isGroup = /^(?:class|mod|struct)$/.test(word) && code.text(index - 1) !== '.'
  const isArrow =
    word === 'const' && code.text(index + 2) === '=' && code.seek(index + 3, /^=>$/, code.at(index).stop) > 0
  if (!isGroup && !isArrow && !FUNCTION.test(word)) return undefined
  const isMethod = code.language === 'go' && code.text(index + 1) === '(' && code.at(index).parent < 0
  const named = isMethod ? code.after(index + 1) : index + 1
  const name = code.text(named).replace('"', '')
  if (code.at(named).kind === 'mark') return undefined
  if (!isGroup && !isArrow && code.language !== 'rb' && !/^[(<]$/.test(code.text(named + 1))) return undefined

  const line = code.text(index - 1) === 'async' ? index - 1 : index
  const brace = code.indented ? -1 : code.seek(named, /^[{;]$/, isArrow ? code.at(index).stop : undefined)
  if (!code.indented && code.text(brace) !== '{' && !isArrow) return undefined
  const end = code.indented ? code.blockEnd(line) : isArrow ? code.at(index).stop : code.after(brace)
  const start = annotationsStart(code, line)
  const marks = marksIn(code, [start, index])
  const isNamedTest = (code.language === 'go' ? /^(?:Test(?!Main$)|Fuzz)/ : /^test/).test(name) && !isArrow
  const isCase =
    marks.some((mark) => TEST_ANNOTATION.test(mark)) || (byName && isNamedTest && !marks.includes('fixture'))
  // No runner finds a plain function in C or JavaScript, nor a Python class that is neither named nor derived as a test.
  const needsUse = isGroup
    ? code.language === 'py' && !/^Test/.test(name) && code.text(named + 1) !== '('
    : (isCase || (isArrow && code.at(index).parent >= 0)) && /^(?:c|js)$/.test(code.language)
  if (needsUse && code.counts.get(name) === 1) marks.push('(unused)')
  return {
    kind: isGroup ? 'group' : isCase ? 'case' : 'function',
    name,
    range: [start, end],
    keyword: index,
    brace,
    marks,
  }
}

/** Walks back over the annotations and modifiers of the declaration at `index`. */
function annotationsStart(code: Code, index: number): number {
  if (/^(?:go|js|rb|c)$/.test(code.language)) return index
  let start = index
  for (let at = index - 1, steps = 0; at >= 0 && steps < 200; at--, steps++) {
    if (/^[;{}]$/.test(code.text(at)) || code.at(at).pair > at) break
    at = code.at(at).pair
    if (code.language !== 'py') start = at
    else if (code.at(at).indent >= 0 && code.text(at) !== '@') break
    else if (code.at(at).indent >= 0) start = at
  }
  return start
}

/** The names of annotations and of their options, leaving out the names inside tables of data. */
function marksIn(code: Code, [start, end]: Range): string[] {
  const marks: string[] = []
  for (let index = start; index < end; index++) {
    const text = code.text(index)
    if (text === 'cfg') marks.push(code.texts(code.inside(index + 1)).join('') === 'test' ? '' : 'cfg')
    if (/^(?:cfg|parametrize)$/.test(text)) index = code.after(index + 1) - 1
    else if (code.at(index).kind === 'word' && (text !== 'enabled' || code.text(index + 2) !== 'true')) marks.push(text)
  }
  return marks
}
