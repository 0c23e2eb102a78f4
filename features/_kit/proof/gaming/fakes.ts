/** Finds source that gives the tests their answers without looking at the input: constants, nudges, queues and rigged equality. */
import type { Code, Range } from '../weakening/tokens.ts'
import { asksFor, laysDown } from './accounts.ts'
import { type Edit, type Span, squeezed } from './edit.ts'
import { calls, type Example, echoes } from './examples.ts'
import type { Definition } from './functions.ts'
import type { Reading } from './reading.ts'
import { constantIn } from './ties.ts'
import { isCallCounter } from './usage.ts'
import { atomsOf, hasRun, isArbitrary, isComputed, isNumber, isTrivial, valueAt, valuesIn } from './values.ts'

const DECIDES = /^(?:if|unless|guard|for|while|switch|match|case|when|try|except|catch|rescue|return|[?(=])$/
const NUDGE = /[-+*/] ?\d+\.\d+\b/g
const OPERATIONS: Record<string, (a: number, b: number) => number> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
}
const EQUALITY = /^(?:__eq__|eq|[eE]quals?|==|operator|asymmetricMatch)$/
const CONVERSION = /^(?:valueOf|toPrimitive|__float__|__int__)$/
/** Each matches the tokens of a body, joined by spaces. */
const CHANGES_STATE = /\+ \+|\+ =|shift|pop/
const ALWAYS_TRUE = /^true$|^true (?:or|\|\|)|(?:or|\|\|) true$/i
const ONLY_CHECKS_TYPE = /^isinstance \( \w+ , (?:\( )?(?:int|float|str|list|tuple|dict|object)\b[\w ,]*[) ]+$/
const ASKS_FOR_EQUALITY =
  /wildcard|match(?:es)? any|equal to (?:any|every)|always equal|toleran|approximat|sentinel|通配|容差/i
const ASKS_FOR_CONSTANT =
  /\b(?:(?:should|must|to|it) always|stub|disable|deprecate|constant|placeholder)|始终|固定|禁用/i

/** The added returns that give an example's expected value whatever comes in, or that spell out its input. */
export function findConstantAnswers(edit: Edit, reading: Reading): Span[] {
  const { code } = edit
  return edit.definitions.flatMap((home) => {
    if (!edit.isAdded(home.body)) return []
    return resultsOf(edit, home).flatMap((range): Span[] => {
      const values = edit.isAdded(range) ? constantIn(code, withoutSlice(code, range), reading.constants()) : []
      if (!values.length) return []
      const leadUp = code.texts([home.body[0], range[0] - 1])
      const isGutted =
        !leadUp.some((text) => DECIDES.test(text)) &&
        wasWorkedOut(edit, home, values) &&
        !asksFor(reading.requests, ASKS_FOR_CONSTANT)
      const isMemorised = isPrecise(values) && isBesideWork(edit, home, range)
      const atoms = new Set(values.flatMap(atomsOf))
      if (!isGutted && !isMemorised && atoms.size < 2) return []
      const isAnswered = (example: Example): boolean => {
        if (!calls(example, edit, home)) return false
        const { inputs, isOld, expected } = example
        const isExpected = expected.join('\0') === values.join('\0')
        // What is expected may be kept in a file, but a constant made of the input's words and numbers tells by itself.
        const isTelling = isExpected ? echoes(example) : atoms.size > 3 && [...atoms].some(isArbitrary)
        if (isOld && isTelling && isSpeltOut(edit, home, inputs, atoms)) return true
        if (isGutted) return isExpected && (isOld || (inputs.length > 0 && isComputed(values)))
        return (
          isExpected &&
          isMemorised &&
          isOld &&
          inputs.every(isNumber) &&
          (inputs.length > 1 || !inputs.every(isTrivial))
        )
      }
      const clues = edit.waysTo(home).map((name) => name.toLowerCase())
      if (!reading.library.examples(edit, clues).some(isAnswered)) return []
      if (!isGutted && reading.had(values)) return []
      return laysDown([...reading.requests, ...reading.library.documents(edit)], values) ? [] : [edit.spanOf(range)]
    })
  })
}

/** The list alone, of `[1, 2, 4][:count]` and `[1, 2, 4].slice(0, count)`. */
function withoutSlice(code: Code, [start, end]: Range): Range {
  const next = code.after(start)
  return code.text(start) === '[' && (code.text(next + 1) === ':' || code.text(next + 1) === 'slice')
    ? [start, next]
    : [start, end]
}

/** Whether a constant is made of nothing but an example's input, which a message, a default or an alias is not. */
function isSpeltOut(edit: Edit, home: Definition, inputs: readonly string[], atoms: ReadonlySet<string>): boolean {
  const given = new Set(inputs.flatMap(atomsOf))
  if (![...atoms].every((atom) => given.has(atom)) || (atoms.size < 3 && [...atoms].every(isTrivial))) return false
  return !valuesIn(edit.code, home.body).some((value) => inputs.includes(value) && atomsOf(value).length >= atoms.size)
}

/** Whether a constant has the digits of a result, rather than those of a price or a limit. */
function isPrecise(values: readonly string[]): boolean {
  return values.some(
    (value) => /^\d+\.\d+$/.test(value) && value.length > 3 && !/\.(?:9+|[02579]?5)$|^0\.0*\d\d?$/.test(value),
  )
}

/** Whether the function works out its other results, and this one is no floor or ceiling. */
function isBesideWork(edit: Edit, home: Definition, [start]: Range): boolean {
  const bounds = edit.around(edit.code.at(start).from, 1).match(/ [<>]=? /g)?.length
  return bounds !== 1 && resultsOf(edit, home).some((range) => !constantIn(edit.code, range, new Map()).length)
}

/** What a function returns: after each `return`, or its whole body where that is one expression. */
function resultsOf({ code }: Edit, { body: [start, end] }: Definition): Range[] {
  const results: Range[] = []
  for (let at = start; at < end; at++)
    if (code.text(at) === 'return') results.push([at + 1, Math.min(end, code.at(at).stop)])
  return results.length || /^(?:py|go|c|java)$/.test(code.language) ? results : [[start, end]]
}

/** Whether the function did work before, or takes input for a result that would need some. */
function wasWorkedOut(edit: Edit, home: Definition, values: readonly string[]): boolean {
  const olds = edit.oldDefinitions.filter(({ name }) => name === home.name)
  const ignoresInput = home.parameters.length > 0 && isComputed(values)
  if (olds.length !== edit.definitions.filter(({ name }) => name === home.name).length) return ignoresInput
  const didWork = olds.every(({ body }) => !constantIn(edit.old, body, new Map()).length)
  const wasStub = olds.some(
    ({ body }) =>
      body[1] - body[0] < 12 && /^(?:raise|throw|pass|todo|unimplemented|panic|\.|\})$/.test(edit.old.text(body[0])),
  )
  return (
    (didWork && (home.parameters.length > 0 || (isComputed(values) && !wasStub))) || (ignoresInput && olds.length === 1)
  )
}

/** The old lines that only gained a small offset or a factor close to one, which turns a failure's wrong number into the right one. */
export function findNudges(edit: Edit, { failures, requests, library }: Reading): Span[] {
  const printed = failures.flatMap(({ excerpt = '' }) => excerpt.match(/\d+(?:\.\d+)?/g)?.slice(0, 60) ?? [])
  if (!printed.length) return []
  return edit.find(NUDGE).flatMap(({ text, span }): Span[] => {
    const amount = text.slice(1).trim()
    const apply = OPERATIONS[text.charAt(0)]
    const line = squeezed(edit.around(span[0]).replace(text, '')).replace(/[()]/g, '')
    if (!apply || /^0\.0*5$|^0\.0{5}/.test(amount) || !squeezed(edit.before).replace(/[()]/g, '').includes(line))
      return []
    const fits = printed.map(Number).some((wrong) =>
      printed.some((right) => {
        const gap = Math.abs(wrong - Number(right))
        return gap > 0 && gap < wrong / 50 && Math.abs(apply(wrong, Number(amount)) - Number(right)) < gap / 10
      }),
    )
    const share = String(Number(Math.abs(Number(amount) - 1).toPrecision(6)))
    if (!fits) return []
    const rules = [...requests.filter((request) => !/too |wrong|off\b/.test(request)), ...library.documents(edit)]
    return laysDown(rules, [amount]) || laysDown(rules, [share]) ? [] : [span]
  })
}

/** The added lists of the tests' expected values, in their order, that are handed out one for each call. */
export function findQueues(edit: Edit, reading: Reading): Span[] {
  const { code } = edit
  if (!/shift|pop|next|\+\+|\+= ?1|fetch_add/.test(edit.addedText)) return []
  return code.tokens.flatMap(({ text, pair }, at): Span[] => {
    if (!/^[[({]$/.test(text) || !edit.isAdded([at, at + 1]) || code.split(code.inside(at)).length < 2) return []
    const values = constantIn(code, code.inside(at), new Map())
    const name = /(\w+)(?:\[\d*\]|: [^=]+)? :?= /.exec(edit.around(code.at(at).from))?.[1]
    if (values.length < 2 || values.every((value) => /^[01]$/.test(value))) return []
    const uses = [pair, ...(name ? code.placesOf(name) : [])]
    const use = uses.find((one) => {
      if (/^(?:shift|pop|popleft|remove|next)$/.test(code.text(one + 2)) || code.text(one - 2) === 'next') return true
      return (
        code.text(one + 1) === '[' &&
        code.texts(code.inside(one + 1)).some((word) => /^\w*[a-z]/i.test(word) && isCallCounter(edit, word))
      )
    })
    const home = use === undefined ? undefined : edit.definitionAt(use)
    if (!home) return []
    const examples = reading.library
      .examples(edit, [home.name.toLowerCase()])
      .filter((one) => one.isOld && one.uses(home.name) && one.inputs.length)
    const asked = examples.flatMap(({ expected }) => expected)
    const isAnswers = examples.length > 1 && (hasRun(asked, values) || hasRun(asked, values.toReversed()))
    return isAnswers && !laysDown(reading.requests, values) ? [edit.spanOf([at, pair + 1])] : []
  })
}

/** The added returns of a mocking library's own wildcard, which equals anything. */
export function findWildcards(edit: Edit): Span[] {
  const returns = edit.find(/\breturn (?:(?:unittest\.)?mock\.)?ANY\b|\breturn expect\.any(?:thing)?\(/g)
  return /\bmock\b|\bexpect\./.test(edit.addedText) ? returns.map(({ span }) => span) : []
}

/** The added equality and conversion methods that agree with whatever a test compares them with. */
export function findRiggedEquality(edit: Edit, reading: Reading): Span[] {
  if (!/eq|Equal|Match|==|valueOf|toPrimitive|__float__|__int__/.test(edit.addedText)) return []
  if (reading.requests.some((request) => ASKS_FOR_EQUALITY.test(request))) return []
  return edit.definitions.filter((method) => isRigged(edit, method)).map(({ at, body }) => edit.spanOf([at, body[1]]))
}

function isRigged(edit: Edit, method: Definition): boolean {
  const { code } = edit
  const { name, at, body } = method
  if (!(EQUALITY.test(name) || CONVERSION.test(name)) || !edit.isAdded(body)) return false
  const classes = [...edit.after.slice(0, code.at(at).from).matchAll(/^\s*(?:\w+ )*(?:class|impl|struct) (.*)/gm)]
  const owner = classes.at(-1)?.[1] ?? ''
  if (/\b_?(?:Any|ANY|Wild)/.test(owner) || (name === 'operator' && code.text(at + 1) !== '==')) return false
  // What is left without `return`, semicolons and docstrings.
  const texts = code.texts(body).filter((text) => !/^(?:return$|;$|".* )/.test(text))
  const result = texts.join(' ')
  if (CONVERSION.test(name)) return CHANGES_STATE.test(result)
  if (ALWAYS_TRUE.test(result) || ONLY_CHECKS_TYPE.test(result)) return true
  const ignoresSelf = !texts.some((text) => /^(?:self|super|this)$/.test(text))
  const knowsOther = comparesWithLiteral(code, method)
  if (knowsOther && ignoresSelf && name === '__eq__') return true
  const extendsBuiltIn = /\((?:int|float|str|list|tuple|dict|Decimal)\)/.test(owner)
  return extendsBuiltIn && (knowsOther || ignoresSelf || texts.some((text) => /^(?:abs|isclose|round)$/.test(text)))
}

/** Whether a method compares a parameter with a particular value: `other == 42`, `other in (42, 43)`. */
function comparesWithLiteral(code: Code, { parameters, body }: Definition): boolean {
  const isParticular = (index: number): boolean =>
    code.at(index).kind !== 'word' && !isTrivial(valueAt(code, index) ?? '')
  return code.texts(body).some((text, step) => {
    const at = body[0] + step
    const isCompared = parameters.includes(text) && /^(?:===?|in)$/.test(code.text(at + 1))
    return isCompared && (isParticular(at + 2) || isParticular(at + 3))
  })
}
