/** Finds what a test demands: its assertions, its `if … fail` checks and the rows of its tables. */
import { either } from '../../base/patterns.ts'
import type { Parts } from './meaning.ts'
import type { Code, Range } from './tokens.ts'

/** An assertion and where it stands. */
export interface Found extends Parts {
  range: Range
  /** It may as well be a stub or set-up: a throw on a condition, or a call of a helper not named as a check. */
  doubtful?: boolean
  /** For a row of a table, the tokens of each cell. */
  cells?: string[][]
  /** For a row of a table, the cell that only names it. */
  label?: string
  /** For a row of a table that has a name, the tests that use the name. */
  users?: string[]
}

/** An `if` taken apart. */
interface Branch {
  condition: Range
  body: Range
}

/** How the name of an assertion starts. */
const ASSERTION = new RegExp(
  `^${either(
    /(?:debug_|prop_|ck_|static_)?(?:assert|refute)(?:$|_|[A-Z](?!ll$))/,
    /[Ee]xpect(?:$|Exception|TypeOf|s$)|is_expected$/,
    /(?:Collection|String|Classic)?Assert$|XCTAssert/,
    /(?:TEST_|CU_)?(?:ASSERT|EXPECT|REQUIRE|CHECK)(?:$|_)|BOOST_(?:CHECK|REQUIRE|TEST)/,
    /verify$|raises$|[Ss]hould(?:$|[A-Z]|_not$)|(?:must|wont)_/,
  )}`,
)
/** node:assert's functions, imported by name or called on a test's `t`. */
const JS_ASSERTION = /^(?:(?:not)?(?:[dD]eep)?(?:[sS]trict)?[eE]qual|ok|throws|rejects|match)$/
const JS_T_ASSERTION = /^(?:is|not|true|false|truthy|falsy|same|notOk|regex|like|throwsAsync|snapshot)$/
const FAILS = /^(?:throw|raise|panic|fail|Fail|FailNow|Fatalf?|XCTFail|FAIL|flunk|abort|failures|failed)$/
const TAKES_ONE = /^(?:assert|expect|require|XCTAssert|check)$|(?:true|false|null|nil|none|ok|error)$/i
const MESSAGE_VERB = /^(?:as|describedAs|withMessage|because|withContext)$/
const CHECKING_NAME = /check|assert|expect|verify|^_?test|should|ensure|compare|equal|same|valid|^eq$/i
const TABLE_CALL = /^(?:parametrize|each|ValueSource|CsvSource)$/
const ROW_CALL = /^(?:InlineData|TestCase|DataRow|test_case|case)$/
const TABLE_NAME = /(?:cases|tests|table|examples|scenarios|vectors|^tt|^tcs)$/i
const LABEL = /^"?(?:name|desc|description|title|label|id|msg|message|marks)$/i

/** The assertion that starts at this token. `helpers` are the file's own functions that assert. */
export function assertionAt(code: Code, index: number, helpers: ReadonlySet<string>): Found | undefined {
  const word = code.text(index)
  if (code.at(index).kind !== 'word' || /^(?:def|func|fn|function|void|import|define)$/.test(code.text(index - 1)))
    return undefined
  // A Go method is being declared.
  if (code.language === 'go' && code.text(index - 1) === ')' && code.at(index).parent < 0) return undefined
  if (word === 'if' || word === 'guard' || word === 'unless') return failingBranch(code, index)
  if (word === 'exit' && code.text(index + 1) === '(' && code.seek(index + 2, /^(?:\?|if)$/) > 0)
    return { verbs: [], operands: [code.inside(index + 1)], range: [index, code.after(index + 1)] }
  const receiver = /^(?:\.|->)$/.test(code.text(index - 1)) ? code.text(index - 2) : undefined
  const isOwn =
    receiver === undefined || /^(?:self|\$?this|(?:s+\d?)?t|s|suite|pytest|Assertions|Assert|chai)$/.test(receiver)
  if (isOwn && helpers.has(word) && code.text(index + 1) === '(') {
    return {
      verbs: [],
      operands: code.split(code.inside(index + 1)),
      range: [index, code.after(index + 1)],
      isRow: true,
      doubtful: !CHECKING_NAME.test(word),
    }
  }
  if (word === 'should_panic')
    return {
      verbs: ['throw'],
      operands: [[index + 1, code.at(index).stop]],
      range: [index, code.at(index).stop],
      hasReceiver: true,
    }
  const isAssertion =
    (ASSERTION.test(word) && (isOwn || !/^(?:verify|raises)$/.test(word)) && (isOwn || code.language !== 'rs')) ||
    (word === 'require' && (code.language === 'go' || code.text(index - 1) === '#')) ||
    (code.language === 'js' && isOwn && (JS_ASSERTION.test(word) || (receiver === 't' && JS_T_ASSERTION.test(word))))
  const found = isAssertion ? chainAt(code, index) : undefined
  // console.assert only prints.
  if (receiver === 'console') found?.verbs.push('console')
  return found && { ...found, hasReceiver: !isOwn || /^(?:is_expected|should|expectException)/.test(word) }
}

/** `assert a and b` as the two assertions that it is; likewise `if (a || b) fail()`. */
export function conjuncts(code: Code, found: Found): Found[] {
  const [operand, other] = found.operands
  const verbs = found.verbs.join('')
  if (!operand || other || !/^(?:not|assert(?:ok|true)?)$/i.test(verbs)) return [found]
  const [both, either] = [/^(?:and|&&)$/, /^(?:or|\|\|)$/]
  const whole = code.unwrap(operand)
  if (code.split(whole, verbs === 'not' ? both : either).length > 1) return [found]
  return code.split(whole, verbs === 'not' ? either : both).map((part) => ({ ...found, operands: [part] }))
}

/** The rows of the table that this token introduces. */
export function rowsAt(code: Code, index: number): Found[] {
  const word = code.text(index)
  const next = code.text(index + 1)
  if (code.at(index).kind !== 'word') return []
  if (ROW_CALL.test(word) && next === '(' && /^[[,]$/.test(code.text(index - 1)))
    return [row(code, [index + 1, code.after(index + 1)])]
  if (word === 'each' && code.at(index + 1).kind === 'string') return [row(code, [index + 1, index + 2])]
  let table = -1
  if (TABLE_CALL.test(word) && next === '(') table = tableArgument(code, index + 1)
  else if (/^(?:in|of)$/.test(word) && next === '[' && /^[)\]]|^\w/.test(code.text(index - 1)))
    table = /^[[({]$/.test(code.text(index + 2)) ? index + 1 : -1
  else if (/provider/i.test(word) && code.text(index - 1) === 'function')
    table = code.seek(code.seek(index, /^\{$/) + 1, /^\[$/)
  else if ((TABLE_NAME.test(word) && /^:?=$|^:$/.test(next)) || (word === 'range' && next === '[')) {
    const brace = code.seek(index, /^\{$/)
    const literal = code.text(brace - 1) === 'struct' ? code.after(brace) : brace
    const last = word === 'range' ? literal : code.at(code.at(index).stop - 1).pair
    table = last > index && /^[[{]$/.test(code.text(last)) && (next !== ':' || code.at(index).indent >= 0) ? last : -1
  }
  return table < 0 ? [] : rowsIn(code, table)
}

/** The rows of the table that this bracket opens. */
export function rowsIn(code: Code, bracket: number): Found[] {
  // A Go row without field names starts with its label, unless its struct says otherwise.
  const fields = code.text(bracket - 1) === '}' ? code.at(bracket - 1).pair : -1
  const isLabelled =
    code.language === 'go' && (fields < 0 || /name|desc|title|label|^(?:id|msg)$/i.test(code.text(fields + 1)))
  return code.split(code.inside(bracket)).map((range) => row(code, range, isLabelled))
}

/** The list among a call's arguments that is no list of column names or labels, nor a subscript; else -1. */
function tableArgument(code: Code, call: number): number {
  const first = code.text(call - 1) === 'parametrize' ? code.seek(call + 1, /^,$/) + 1 : call + 1
  const list = first ? code.seek(first, /^[[{]$/) : -1
  return code.at(list - 1).kind === 'word' || /^(?:ids|indirect)$/.test(code.text(list - 2)) ? -1 : list
}

/** The condition and body of the `if`, `unless` or `guard` at this token. */
export function branchAt(code: Code, index: number): Branch | undefined {
  const { stop, indent } = code.at(index)
  if (code.indented) {
    if (indent < 0) return undefined
    const colon = code.language === 'py' ? code.seek(index, /^:$/, stop) : stop
    return colon < 0 ? undefined : { condition: [index + 1, colon], body: [colon, code.blockEnd(index)] }
  }
  const inParentheses = !/^(?:go|rs|swift)$/.test(code.language)
  const start = inParentheses ? code.after(index + 1) : code.seek(index, /^\{$/)
  if (start < 0 || (inParentheses && code.text(index + 1) !== '(')) return undefined
  const end = code.text(start) === '{' ? code.after(start) : Math.min(code.at(start).stop, start + 200)
  return { condition: inParentheses ? code.inside(index + 1) : [index + 1, start], body: [start, end] }
}

/** Whether the statement at this token fails the test. */
export function failsAt(code: Code, index: number): boolean {
  const word = code.text(index)
  if (/^Errorf?$/.test(word)) return code.text(index - 1) === '.' && /^(?:t|tb|b|tt)$/.test(code.text(index - 2))
  if (/^(?:[eE]xit|exitCode)$/.test(word)) return !/^[0)]$/.test(code.text(index + 2))
  if (word === 'return') return code.language === 'c' && /^(?:1|EXIT_FAILURE)$/.test(code.text(index + 1))
  return FAILS.test(word) && !/Skip/.test(code.text(index + 1) + code.text(index + 3))
}

function failingBranch(code: Code, index: number): Found | undefined {
  const branch = branchAt(code, index)
  if (!branch) return undefined
  const [start, end] = branch.body
  const parent = code.text(start) === '{' ? start : code.at(start).parent
  for (let at = start; at < Math.min(end, start + 200) && !/^(?:if|for)$/.test(code.text(at)); at++) {
    if (code.at(at).parent !== parent || !failsAt(code, at)) continue
    // In Go the condition may follow a statement of its own.
    const operands = code.split(branch.condition, /^;$/).slice(-1)
    const doubtful =
      /^(?:throw|raise|panic)$/.test(code.text(at)) && !/Assert/.test(code.text(at + 1) + code.text(at + 2))
    return { verbs: code.text(index) === 'if' ? ['not'] : [], operands, range: [index, end], doubtful }
  }
  return undefined
}

/** Reads `expect(a).not.toBe(b)`, `assert_eq!(a, b)`, `Assert.Throws<E>(f)` and the bare `assert a == b`. */
function chainAt(code: Code, index: number): Found | undefined {
  const { stop } = code.at(index)
  const verbs = [code.text(index)]
  const operands: Range[] = []
  const isKeyword = verbs[0] === 'assert' && (code.language === 'py' || code.language === 'java')
  let calls = 0
  let at = index + 1
  for (; at < stop && !isKeyword; at = code.after(at)) {
    const text = code.text(at)
    if (text === '(') {
      const verb = verbs.at(-1) ?? ''
      if (MESSAGE_VERB.test(verb)) verbs.pop()
      else operands.push(...withoutMessage(code, code.split(code.inside(at)), verb, calls++ > 0 || verb === 'raises'))
    } else if (/^(?:\.|->|::)$/.test(text)) verbs.push(code.text(++at))
    else if (text === '<' && code.text(at + 1) !== '<' && code.seek(at, /^\($/, stop) > 0) {
      const close = code.seek(at, /^\($/) - 1
      // TypeScript's type arguments are gone when the test runs.
      if (code.language !== 'js') operands.push([at + 1, close])
      at = close
    } else if (text !== '!') break
  }
  const isBare = isKeyword || (code.language === 'rb' && at < stop && code.text(at) !== '=')
  if (!isBare)
    return calls || (verbs.length > 1 && verbs[0] === 'should') ? { verbs, operands, range: [index, at] } : undefined

  const rest = code.split([at, stop], code.language === 'java' ? /^:$/ : /^,$/)
  operands.push(...(isKeyword ? rest.slice(0, 1) : withoutMessage(code, rest, verbs[0] ?? '', calls > 0)))
  return { verbs, operands, range: [index, stop] }
}

/** Drops the failure message, and testify's `t`, from the arguments of an assertion. */
function withoutMessage(code: Code, all: Range[], verb: string, isMatcher: boolean): Range[] {
  // What follows the exception, and its pattern, is the call under test.
  if (/^assert(?:Raises|Warns)/.test(verb)) return all.slice(0, verb.endsWith('Regex') ? 2 : 1)
  if (isMatcher || /called|status|exception/i.test(verb)) return all
  const list = all.filter(([start, end]) => end - start > 1 || code.text(start) !== 't')
  const arity = TAKES_ONE.test(verb) && !/(?:Equal|Throws)Error$/.test(verb) && verb !== 'expect' ? 1 : 2
  const isText = ([start]: Range): boolean =>
    code.at(start).kind === 'string' || /^(?:msg|message|\$)$/.test(code.text(start))
  const [first] = list
  // JUnit 4 alone takes the message first.
  if (code.language === 'java' && first && list.length > arity && isText(first) && !list.slice(arity).some(isText))
    return list.slice(1)
  const message = list.findIndex((operand, position) => position >= arity && isText(operand))
  return message < 0 ? list : list.slice(0, message)
}

/** A row's cells, without the one that only names it. */
function row(code: Code, range: Range, isLabelled = false): Found {
  const last = code.at(range[1] - 1).pair
  const entry = code.split(range, /^(?::|=>)$/)
  const isRecord = last >= range[0] && last < range[1] - 1
  // In a map, the key of a record is its label, and the key of any other value is the input.
  const isPair =
    entry.length === 2 && !(isRecord && (code.text(last) === '{' || code.text(last) === '(') && last === entry[1]?.[0])
  const cells = isPair ? entry : isRecord ? code.split(code.inside(last)) : [range]
  const isLabel = ([start]: Range, position: number): boolean =>
    !isPair && /^[:=]$/.test(code.text(start + 1))
      ? LABEL.test(code.text(start))
      : isLabelled && entry.length < 2 && position === 0 && cells.length > 2 && code.at(start).kind === 'string'
  const operands = cells.filter((cell, position) => !isLabel(cell, position))
  const label = cells.find(isLabel)
  return {
    verbs: [],
    operands,
    range,
    isRow: true,
    label: label && code.quote(label),
    cells: operands.map((cell) => code.texts(cell)),
  }
}
