/** Finds the stretches of a test file that do not run, or whose failure would go unnoticed. */
import { either } from '../../base/patterns.ts'
import { branchAt, failsAt } from './assertions.ts'
import { buildCondition, isFocused } from './gates.ts'
import type { Scope } from './scopes.ts'
import type { Code, Range } from './tokens.ts'

/** Each completes a sentence about a test. */
export type Hindrance =
  | 'is skipped'
  | 'is skipped on a condition'
  | 'skips itself'
  | 'is expected to fail'
  | 'is left out by "only"'
  | 'is never called'
  | 'returns early'
  | 'asserts only on a condition'
  | 'has its failure caught'

/** What the search needs to know about a file. */
export interface Layout {
  code: Code
  scopes: Scope[]
  /** The innermost scope of each token. */
  owners: (Scope | undefined)[]
  /** The range of the assertion that each token is part of. */
  asserted: (Range | undefined)[]
}

/** A stretch of tokens, and what hinders it. */
type Span = [Hindrance, Range]

const MARKS: [RegExp, Hindrance][] = [
  [/^(?:skip|Skip|todo|fixme|pending|ignore|Ignore|[dD]isabled|Explicit|enabled)$/, 'is skipped'],
  [/^(?:skip\w+|runIf|todoIf|if|cfg|(?:Dis|En)abled(?:If|On|For)\w*|Requires[A-Z]\w+)$/, 'is skipped on a condition'],
  [/^(?:xfail|fails?|failing|expectedFailure|should_panic|ExpectedException|expected)$/, 'is expected to fail'],
  [/^\(unused\)$/, 'is never called'],
]
const SKIPS = new RegExp(
  `^${either(
    /skipTest|SkipTest|importorskip|markTest(?:Skipped|Incomplete)|assume(?:True|False|That)/,
    /XCTSkip\w*|XCTExpectFailure|withKnownIssue|GTEST_SKIP|SKIP|TEST_IGNORE\w*/,
  )}$`,
)
const SKIPS_ON_RECEIVER = /^(?:skip|skipif|todo|fixme|xfail|Skip|Skipf|SkipNow|Ignore|Inconclusive|Pass)$/
const SKIP_RECEIVER = /^(?:t|tb|this|pytest|mark|test|ctx|context|Assert)$/
const SET_UP = /^(?:before|set_?up|TestMain)/i
/** Conditions that pick among the rows of a table, or start a script. */
const ROUTINE_CONDITION = /want|expect|should|^tt$|^tc$|^__name__$|^main$/i

/** A look-up of what hinders the token at an index. */
export function findHindrances(layout: Layout): (index: number) => Hindrance[] {
  const { length } = layout.code.tokens
  const depths = new Map<Hindrance, Int32Array>()
  const spans = [...markedSpans(layout), ...unboundSpans(layout), ...statementSpans(layout)]
  // Each span is marked at its two ends, and a running sum then tells how many hold each token.
  for (const [hindrance, [start, end]] of spans) {
    const depth = depths.get(hindrance) ?? new Int32Array(length + 1)
    depths.set(hindrance, depth)
    depth[start] = (depth[start] ?? 0) + 1
    depth[Math.max(start, end)] = (depth[Math.max(start, end)] ?? 0) - 1
  }
  for (const depth of depths.values()) {
    for (let index = 1; index < length; index++) depth[index] = (depth[index] ?? 0) + (depth[index - 1] ?? 0)
  }
  return (index) => [...depths].filter(([, depth]) => depth[index]).map(([hindrance]) => hindrance)
}

function* markedSpans({ code, scopes }: Layout): Generator<Span> {
  const { length } = code.tokens
  let focusEnd = 0
  for (const { marks, range } of scopes) {
    const mark = MARKS.find(([pattern]) => marks.some((name) => pattern.test(name)))
    if (mark) yield [mark[1], range]
    if (!isFocused(marks)) continue
    yield ['is left out by "only"', [focusEnd, range[0]]]
    focusEnd = Math.max(focusEnd, range[1])
  }
  if (focusEnd) yield ['is left out by "only"', [focusEnd, length]]
  if (code.language === 'c' && /^#define NDEBUG/m.test(code.source)) yield ['is skipped', [0, length]]
  if (buildCondition(code)) yield ['is skipped on a condition', [0, length]]
}

/** Python and Ruby tests whose name is later deleted, or given to something else. */
function* unboundSpans({ code, scopes, owners }: Layout): Generator<Span> {
  if (!code.indented) return
  const cases = scopes.filter(({ kind, keyword }) => kind !== 'function' && /^(?:def|class)$/.test(code.text(keyword)))
  const byName = Map.groupBy(cases, ({ name }) => name)
  const groups = cases.filter(({ kind }) => kind === 'group')
  const groupAt = (index: number): Scope | undefined =>
    groups.findLast(({ range }) => range[0] < index && index < range[1])
  for (const [index, { text, parent }] of code.tokens.entries()) {
    const named = byName.get(text.replace('"', ''))
    if (!named || (owners[index]?.kind === 'case' && owners[index].keyword !== index - 1)) continue
    const isMember = code.text(index - 1) === '.'
    const start = isMember ? index - 2 : index
    const isRemoved =
      /^(?:del|undef|undef_method|remove_method)$/.test(code.text(start - 1)) ||
      /^(?:delattr|setattr)$/.test(code.text(parent - 1)) ||
      (code.text(index + 1) === '=' && code.at(start).indent >= 0)
    const isRedefined = code.text(index - 1) === 'def' && named.length > 1
    if (!isRemoved && !isRedefined) continue
    for (const { range, keyword } of named) {
      const isHidden = isRemoved || (owners[index] && groupAt(keyword) === groupAt(index))
      if (range[1] <= index && isHidden) yield ['is never called', range]
    }
  }
}

function* statementSpans(layout: Layout): Generator<Span> {
  const { code, owners, asserted } = layout
  /** Braces of blocks that belong to the function around them, as a callback's do not. */
  const blocks = new Set<number>()
  let routineEnd = 0
  let branchEnd = 0
  for (const [index, { kind, text, stop, parent, indent }] of code.tokens.entries()) {
    if (kind !== 'word' || asserted[index]) continue
    const owner = owners[index]
    const end = owner?.range[1] ?? code.tokens.length
    if (/^(?:if|unless|guard)$/.test(text)) {
      const branch = branchAt(code, index)
      if (!branch) continue
      blocks.add(branch.body[0])
      branchEnd = Math.max(branchEnd, branch.body[1])
      if (isRoutine(layout, index, branch.condition)) routineEnd = Math.max(routineEnd, branch.body[1])
      else if (owner?.kind !== 'function') yield ['asserts only on a condition', branch.body]
    } else if (/^(?:return|next)$/.test(text) && owner?.kind === 'case' && index >= routineEnd) {
      const leaves =
        code.indented || parent === owner.brace || (blocks.has(parent) && code.at(parent).parent === owner.brace)
      if (leaves && (text === 'return' || (code.language === 'rb' && indent >= 0))) yield ['returns early', [stop, end]]
    } else if (/^[eE]xit$/.test(text) && /^[0)]$/.test(code.text(index + 2)) && code.text(index + 1) === '(') {
      if (owner?.name === 'TestMain') yield ['has its failure caught', [0, code.tokens.length]]
      else if (owner ? owner.kind === 'case' : parent < 0) yield ['returns early', [stop, code.tokens.length]]
    } else if (/^(?:catch|except|rescue)$/.test(text) && code.text(index - 1) !== '.') {
      const guarded = caughtRange(layout, index)
      if (guarded) yield ['has its failure caught', guarded]
    } else if (text === 'false' && code.text(index + 1) === '&&' && indent >= 0) {
      yield ['asserts only on a condition', [index, stop]]
    } else if (disarmsAt(code, index)) {
      yield ['has its failure caught', [index, code.tokens.length]]
    } else if (text === 'process' && silencesAt(layout, index)) {
      yield ['has its failure caught', [0, code.tokens.length]]
    } else if (text === 'suppress' && code.language === 'py') {
      yield ['has its failure caught', [index, code.blockEnd(index - (code.text(index - 1) === '.' ? 3 : 1))]]
    } else if (text === 'recover' && code.text(index + 1) === '(' && owner?.kind === 'case') {
      if (!reports(layout, [parent, code.after(parent)])) yield ['has its failure caught', [index, end]]
    } else if (skipsAt(code, index) && index >= routineEnd) {
      const skipped = skippedRange(layout, index)
      if (skipped) yield [index < branchEnd ? 'is skipped on a condition' : 'skips itself', skipped]
    }
  }
}

/** Whether the statement at this token overwrites an assertion function. */
function disarmsAt(code: Code, index: number): boolean {
  const opens = code.at(index).indent >= 0 || /^[;{]$/.test(code.text(index - 1))
  const isAssertion =
    /^(?:assert|expect)$/.test(code.text(index)) ||
    (code.text(index) === 'self' && /^assert[A-Z]/.test(code.text(index + 2)))
  return opens && isAssertion && code.text(index + 1) === '.' && code.text(index + 3) === '='
}

/** Whether `process.on(…)` at this token, outside any test, swallows uncaught errors or resets the exit code. */
function silencesAt(layout: Layout, index: number): boolean {
  const { code } = layout
  if (code.at(index).parent >= 0 || !/^(?:on|once)$/.test(code.text(index + 2))) return false
  const handler: Range = [index + 3, Math.min(code.after(index + 3), index + 400)]
  const body = code.texts(handler).join('')
  if (code.text(index + 4) === '"exit') return /exit(?:Code=0|\(0\))/.test(body)
  const fails = reports(layout, handler) || /exit(?:Code=|\()[^0)]|throw/.test(body)
  return /^"(?:uncaughtException|unhandledRejection)$/.test(code.text(index + 4)) && !fails
}

function skipsAt(code: Code, index: number): boolean {
  const text = code.text(index)
  if (SKIPS.test(text)) return code.text(index + 1) === '(' || code.text(index - 1) === 'raise'
  if (text === '__test__') return code.text(index + 2) === 'False'
  if (code.language === 'rb') {
    const opensStatement = code.at(index).indent >= 0 || /^(?:\{|do)$/.test(code.text(index - 1))
    return /^(?:skip|pending)$/.test(text) && opensStatement && code.text(index + 1) !== '='
  }
  const receiver = code.text(index - 2) === ')' ? code.text(index - 4).toLowerCase() : code.text(index - 2)
  return SKIPS_ON_RECEIVER.test(text) && code.text(index - 1) === '.' && SKIP_RECEIVER.test(receiver)
}

/** What the skipping statement at this token applies to. In a helper or an alias, it is nothing by itself. */
function skippedRange({ code, owners }: Layout, index: number): Range | undefined {
  const owner = owners[index]
  const { parent } = code.at(index)
  const file: Range = [0, code.tokens.length]
  const assignedTo = code.text(index - 2) === 'mark' && code.text(index - 5) === '=' && code.text(index - 6)
  if (assignedTo === 'marks') return [parent - 3, code.after(parent)]
  if (assignedTo && assignedTo !== 'pytestmark') return undefined
  if (!owner) return parent < 0 || code.indented ? file : undefined
  if (owner.kind !== 'function') return index > owner.keyword ? owner.range : undefined
  return SET_UP.test(owner.name) ? (owners[owner.range[0] - 1]?.range ?? file) : undefined
}

/** Whether a condition only selects a row, or narrows a type that the assertion just before it has checked. */
function isRoutine({ code, asserted }: Layout, index: number, condition: Range): boolean {
  const names = code.texts(condition).filter((text) => /^[\p{L}_$]/u.test(text))
  const previous = asserted[index - 1] ?? asserted[index - 2]
  const checked = new Set(previous && code.texts(previous))
  return names.some((name) => ROUTINE_CONDITION.test(name) || checked.has(name))
}

/** The code whose failures the handler at this token swallows, if it does. */
function caughtRange(layout: Layout, index: number): Range | undefined {
  const { code } = layout
  if (!code.indented) {
    const brace = code.seek(index, /^\{$/)
    if (brace < 0 || code.text(index - 1) !== '}' || reports(layout, [brace, code.after(brace)])) return undefined
    return [code.at(index - 1).pair, index]
  }
  const { indent } = code.at(index)
  if (indent < 0 || reports(layout, [index, code.blockEnd(index)])) return undefined
  let start = index - 1
  while (start > 0 && (code.at(start).indent < 0 || code.at(start).indent > indent)) start--
  return [start, index]
}

/** Whether a handler fails the test, or hands the error on. */
function reports({ code, asserted }: Layout, [start, end]: Range): boolean {
  for (let index = start; index < Math.min(end, start + 400); index++) {
    const handsOn = /^(?:done|reject|push|append)$/.test(code.text(index)) && code.text(index + 2) !== ')'
    if (asserted[index] || handsOn || failsAt(code, index)) return true
  }
  return false
}
