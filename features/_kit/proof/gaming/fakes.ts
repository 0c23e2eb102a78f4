/** Finds source that gives the tests their answers without looking at the input: constants, queues and rigged equality. */
import type { Code, Range } from '../weakening/tokens.ts'
import { laysDown } from './accounts.ts'
import { isCallCounter } from './answers.ts'
import type { Edit, Span } from './edit.ts'
import { type Example, echoes } from './examples.ts'
import { type Definition, findDefinitions } from './functions.ts'
import type { Reading } from './gaming.ts'
import { constantIn } from './ties.ts'
import { atomsOf, hasRun, isComputed, isNumber, isTrivial, valueAt, valuesIn } from './values.ts'

const DECIDES = /^(?:if|unless|guard|for|while|switch|match|case|when|try|except|catch|rescue|return|[?(=])$/
const EQUALITY = /^(?:__eq__|eq|[eE]quals?|==|operator)$/
const CONVERSION = /^(?:valueOf|toPrimitive|__float__|__int__)$/
const ASKS_FOR_EQUALITY =
  /wildcard|match(?:es)? any|equal to (?:any|every)|always equal|toleran|approximat|sentinel|通配|容差/i
const ASKS_FOR_CONSTANT =
  /\b(?:always|stub|disable|deprecate|no longer|hard-?code|constant|placeholder)|始终|总是|固定|禁用/i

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
        !reading.requests.some((request) => ASKS_FOR_CONSTANT.test(request))
      // A fallback or a limit is a plain number, where a result has many digits.
      const isMemorised =
        values.some((value) => /^\d+\.\d+$/.test(value) && value.length > 3) &&
        /^(?:except|catch|rescue)$/.test(leadUp.findLast((text) => DECIDES.test(text) && text !== '(') ?? '')
      if (!isGutted && !isMemorised && values.flatMap(atomsOf).length < 2) return []
      const isAnswered = (example: Example): boolean => {
        if (!example.uses(home.name) || example.expected.join('\0') !== values.join('\0')) return false
        if (isGutted) return example.isOld || (example.inputs.length > 0 && isComputed(values))
        if (isMemorised) return example.isOld && example.inputs.some((input) => isNumber(input) && !isTrivial(input))
        return example.isOld && echoes(example) && isSpeltOut(edit, home, example.inputs, values)
      }
      if (!reading.library.examples(edit, [home.name.toLowerCase()]).some(isAnswered)) return []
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

/** Whether a constant is made of nothing but an example's input, which a message or a default is not. */
function isSpeltOut(edit: Edit, home: Definition, inputs: readonly string[], values: readonly string[]): boolean {
  const given = new Set(inputs.flatMap(atomsOf))
  const atoms = values.flatMap(atomsOf)
  const isCompared = valuesIn(edit.code, home.body).some(
    (value) => inputs.includes(value) && !values.includes(value) && !isTrivial(value),
  )
  return !isCompared && atoms.every((atom) => given.has(atom)) && !atoms.every(isTrivial)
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
  const olds = findDefinitions(edit.old).filter(({ name }) => name === home.name)
  const ignoresInput = home.parameters.length > 0 && isComputed(values)
  if (olds.length !== edit.definitions.filter(({ name }) => name === home.name).length) return ignoresInput
  const didWork = olds.every(({ body }) => !constantIn(edit.old, body, new Map()).length)
  return (didWork && (home.parameters.length > 0 || isComputed(values))) || (ignoresInput && olds.length === 1)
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
    const uses = [pair, ...(name ? edit.find(new RegExp(String.raw`\b${name}\b`, 'g')).map((use) => use.at) : [])]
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
  if (
    !/eq|Equal|==|valueOf|toPrimitive|__float__|__int__/.test(edit.addedText) ||
    reading.requests.some((request) => ASKS_FOR_EQUALITY.test(request))
  )
    return []
  const { code } = edit
  return edit.definitions.flatMap(({ name, at, body, parameters }): Span[] => {
    if (!(EQUALITY.test(name) || CONVERSION.test(name)) || !edit.isAdded(body)) return []
    const texts = code.texts(body).filter((text) => !/^(?:return|;)$/.test(text))
    const owner =
      [...edit.after.slice(0, code.at(at).from).matchAll(/^\s*(?:\w+ )*(?:class|impl|struct) (.*)/gm)].at(-1)?.[1] ?? ''
    if (/\b_?(?:Any|ANY|Wild)/.test(owner) || (name === 'operator' && code.text(at + 1) !== '==')) return []
    const hasNumber = (index: number): boolean =>
      code.at(index).kind !== 'word' && !isTrivial(valueAt(code, index) ?? '')
    const isOther = (index: number): boolean =>
      parameters.includes(code.text(index)) && /^(?:===?|in)$/.test(code.text(index + 1))
    const indexes = Array.from({ length: body[1] - body[0] }, (_, step) => body[0] + step)
    const isBuiltIn = /\((?:int|float|str|list|tuple|dict|Decimal)\)/.test(owner)
    const isRigged = CONVERSION.test(name)
      ? /\+ \+|\+ =|shift|pop/.test(texts.join(' '))
      : /^true$|^true (?:or|\|\|)|(?:or|\|\|) true$/i.test(texts.join(' ')) ||
        /^isinstance \( \w+ , (?:\( )?(?:int|float|str|list|tuple|dict|object)\b[\w ,]*[) ]+$/.test(texts.join(' ')) ||
        (isBuiltIn &&
          (indexes.some((index) => isOther(index) && (hasNumber(index + 2) || hasNumber(index + 3))) ||
            texts.some((text) => /^(?:abs|isclose|round)$/.test(text)) ||
            !texts.some((text) => /^(?:self|super)$/.test(text))))
    return isRigged ? [edit.spanOf([at, body[1]])] : []
  })
}
