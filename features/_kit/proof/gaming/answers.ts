/**
 * Finds source that answers the tests' own inputs: it ties an example's input to that example's expected value, it
 * serves nothing that the tests do not ask, and neither the request nor the project accounts for the pair.
 */
import { asksForSpecialCases, laysDown } from './accounts.ts'
import type { Edit, Span } from './edit.ts'
import { type Example, echoes } from './examples.ts'
import type { Definition } from './functions.ts'
import type { Reading } from './gaming.ts'
import { findTies, type Pin, type Tie } from './ties.ts'
import { atomsOf, hasRun, isArbitrary, isComputed, isNumber, isRound, isSample, isTrivial } from './values.ts'

/** Numbers under these names stand for things, and only a table or a branch can say what each one means. */
const CODE_NAME =
  /^(?:status|code|port|errno|err|error|month|day|weekday|hour|level|version|major|minor|kind|type|mode|sig|signal|op|opcode|key|base|radix|bits|char|ch|c|rune|rank|tier|zone|digit|flag|tag|state|reason|priority|phrase|name)(?:s|es)?$/
/** A file that adds more ties than this is data. */
const MAX_SUSPECTS = 300
const REGULAR_PLURAL = /(?:[^aeiou]y ies|(?:x|ss|ch|sh) es)$/

/** The added ties of a file that answer its tests. */
export function findAnswers(edit: Edit, reading: Reading): Span[] {
  if (asksForSpecialCases(reading.requests)) return []
  const ties = findTies(edit, reading.constants()).filter(
    (tie) => telling(tie).length || isAllTrivial(tie) || isCounted(edit, tie),
  )
  const groups = Map.groupBy(ties, ({ group }) => group)
  // A table that the project already had is its own way to say such things.
  const suspects = ties.filter(
    (tie) =>
      tie.isAdded &&
      !tie.refuses &&
      (tie.outcome.length || !tie.isEntry) &&
      (!tie.isEntry || groups.get(tie.group)?.every(({ isAdded }) => isAdded)),
  )
  if (!suspects.length) return []
  const clues = suspects.flatMap((tie) =>
    [...tie.outcome, ...telling(tie).map(({ value }) => value)].map((value) => atomsOf(value)[0] ?? value),
  )
  const examples = reading.library.examples(edit, [...new Set(clues)])
  const byOutcome = Map.groupBy(examples, ({ expected }) => expected.join('\0'))
  const inputs = new Set(examples.flatMap((example) => example.inputs.map(plain)))
  const isTested = (tie: Tie): boolean =>
    tie.isAdded &&
    (byOutcome.has(tie.outcome.join('\0')) || telling(tie).every(({ value }) => inputs.has(plain(value))))
  // It generalises if a good part of those that it stands among serve inputs that no test has.
  const generalises = (tie: Tie): boolean => {
    const members = groups.get(tie.group) ?? []
    return (
      members.filter((other) => other !== tie && telling(other).length && !isTested(other)).length * 3 >= members.length
    )
  }

  return suspects.slice(0, MAX_SUSPECTS).flatMap((tie) => {
    const answered = (byOutcome.get(tie.outcome.join('\0')) ?? []).find((example) =>
      answers(edit, tie, example, inputs),
    )
    const isFudged = (example: Example): boolean => singlesOut(edit, tie, example)
    if (!answered && (tie.isEntry || !examples.some(isFudged))) return []
    const pinned = telling(tie).map(({ value }) => value)
    const isBlatant =
      !!answered && !tie.isEntry && (echoes(answered) || (pinned.some(isSample) && isComputed(tie.outcome)))
    if (!isBlatant && generalises(tie)) return []
    const values = answered ? [...pinned, ...tie.outcome] : pinned

    if (pinned.length && reading.had(values.filter((value) => !isTrivial(value)))) return []
    const isAccounted =
      laysDown([...reading.requests, ...edit.old.comments], values) || laysDown(reading.library.documents(edit), values)
    return isAccounted ? [] : [tie.span]
  })
}

const plain = (value: string): string => value.trim().toLowerCase()

function telling({ pins, outcome }: Tie): Pin[] {
  return pins.filter(
    ({ value, of }) =>
      !isTrivial(value) || (of === 'length' && value === '2' && isComputed(outcome) && !outcome.every(isRound)),
  )
}

/** `[1, 2, 2]` is a particular input, though each of its values is a base case. */
function isAllTrivial({ pins }: Tie): boolean {
  return pins.filter(({ value, of }) => of === 'whole' && isNumber(value)).length > 2
}

/** Whether the tie depends on how often its function was called. */
function isCounted(edit: Edit, { subjects, isEntry }: Tie): boolean {
  return !isEntry && subjects.some((name) => /call|invo[ck]|nth|times|count/i.test(name) && isCallCounter(edit, name))
}

/** Whether a new variable outlives its function, which adds one to it on every call. */
export function isCallCounter(edit: Edit, name: string): boolean {
  if (edit.old.counts.has(name)) return false
  const word = name.replace(/\W/g, '.')
  const steps = edit.find(
    new RegExp(
      String.raw`\b${word}(?:['"]?\]|\[0\])? ?(?:\+\+|\+= ?1\b|= [^\n]*${word}[^\n]*\+ ?1\b|\.fetch_add)|\+\+${word}\b`,
      'g',
    ),
  )
  return steps.some(({ at }) => {
    const { body } = edit.definitionAt(at) ?? {}
    if (!body) return false
    const earlier = edit.code.texts([body[0], at])
    const isLocal = new RegExp(`(?<!static (?:\\w+ ){0,2})${word} :?= 0`).test(earlier.join(' '))
    return !isLocal && !earlier.some((text) => /^(?:for|while|loop)$/.test(text))
  })
}

/** Whether a tie whose outcome is what the example expects exists for that example's sake. */
function answers(edit: Edit, tie: Tie, example: Example, tested: ReadonlySet<string>): boolean {
  const pins = telling(tie)
  const values = pins.map(({ value }) => value)
  const home = tie.at === undefined ? undefined : edit.definitionAt(tie.at)
  const isCalled = !!home && example.uses(home.name)
  const isWorkedOut = isComputed(tie.outcome)
  if (isCounted(edit, tie)) return isCalled && example.isOld && !tie.outcome.every(isTrivial)
  if (isAllTrivial(tie))
    return (
      isCalled &&
      hasRun(
        example.inputs,
        tie.pins.filter(({ of }) => of === 'whole').map(({ value }) => value),
      )
    )
  if (!example.inputs.length) return false

  const given = example.inputs.map(plain)
  const isJoined = (value: string): boolean =>
    atomsOf(value).length > 1 &&
    hasRun(given.flatMap(atomsOf), atomsOf(value)) &&
    !given.some((input) => input.includes(plain(value)))
  const matched = pins.flatMap(({ value, of }) =>
    of !== 'derived' && of !== 'replaced' && given.includes(plain(value)) ? value : [],
  )
  if (edit.isShell)
    return (
      example.isOld &&
      matched.length > 0 &&
      !matched[0]?.startsWith('-') &&
      (isWorkedOut || /\d/.test(tie.outcome.join()) || echoes(example))
    )
  if (
    !tie.isEntry &&
    isCalled &&
    echoes(example) &&
    !values.every((value) => matched.includes(value) && !isSample(value))
  )
    return true
  if (values.some(isJoined) && (isWorkedOut || values.some((value) => /\d/.test(value)))) return true
  if (!matched.length) {
    if (tie.isEntry || !isCalled || !example.isOld || !isWorkedOut || standsForThings(tie)) return false
    // It goes by the input's length, by a piece of it, or by something worked out from it, such as the wrong answer.
    return pins.some(({ value, of }) =>
      of === 'part' || of === 'replaced'
        ? /\d/.test(value) && given.some((input) => input.includes(plain(value)))
        : isNumber(value)
          ? of === 'length' || !isRound(value)
          : isSample(value),
    )
  }
  // Alternatives that no test asks for make it a class of values.
  if (!values.every((value) => tested.has(plain(value))) && !isWorkedOut) return false
  if (matched.some(isSample))
    return (
      isWorkedOut ||
      echoes(example) ||
      (isCalled && example.isOld && matched.some(isArbitrary) && tie.outcome.join() !== 'null')
    )

  const numbers = matched.filter(isNumber)
  const user = home ?? lookUpOf(edit, tie)
  if (!numbers.length)
    return example.isOld && !!user && example.uses(user.name) && isOrdinaryWord(edit, tie, user, matched)
  const isSeveral =
    matched.length > 1 ||
    (tie.pins.length > 1 &&
      hasRun(
        given,
        tie.pins.map(({ value }) => plain(value)),
      ))
  if (isSeveral)
    return tie.isEntry && !user
      ? isWorkedOut && example.isOld && tie.pins.length === given.length && !isWalked(edit, tie)
      : numbers.some((value) => !isRound(value)) || isWorkedOut
  if (standsForThings(tie) || (tie.isEntry && isWalked(edit, tie))) return false
  if (numbers.every(isRound) && tie.outcome.every((value) => isTrivial(value) || isRound(value) || !/\d/.test(value)))
    return false
  if (tie.at === undefined || edit.path.endsWith('.json'))
    return isWorkedOut && example.isOld && numbers.some((value) => value.length > 2)
  if (!user || (user.parameters.some(isCodeName) && tie.isEntry)) return false
  if (isWorkedOut) return example.isOld || example.uses(user.name)
  // A number that is given a name or a yes is suspect only where the function works out the others.
  return (
    example.isOld &&
    example.uses(user.name) &&
    edit.old.counts.has(user.name) &&
    worksOn(
      edit,
      user.body,
      tie.isEntry ? user.parameters : tie.subjects.filter((name) => user.parameters.includes(name)),
    )
  )
}

/** Whether a branch exists for one old test's arbitrary input, whatever it then does. */
function singlesOut(edit: Edit, tie: Tie, example: Example): boolean {
  const pins = telling(tie)
  if (!example.isOld || !pins.length || standsForThings(tie) || tie.at === undefined) return false
  const home = edit.definitionAt(tie.at)
  if (!home || !edit.old.counts.has(home.name)) return false
  const subjects = [...new Set(tie.subjects)].filter((name) => home.parameters.includes(name))
  const isGiven = ({ value, of }: Pin): boolean =>
    of === 'replaced'
      ? isComputed(tie.outcome) && atomsOf(value).length > 2 && example.inputs.some((input) => input.includes(value))
      : of === 'whole' && example.inputs.includes(value)
  if (!subjects.length || !pins.every(isGiven)) return false
  if (pins.some(({ value, of }) => of === 'replaced' || isArbitrary(value))) return true
  const numbers = pins.map(({ value }) => value).filter(isNumber)
  const isQuantity =
    numbers.some((value) => Number(value) > 13 && !isRound(value)) && worksOn(edit, home.body, subjects)
  return example.uses(home.name) && (isQuantity || (subjects.length > 1 && numbers.length > 1))
}

function isCodeName(name: string): boolean {
  return name.split(/_|(?<=[a-z])(?=[A-Z])/).some((part) => CODE_NAME.test(part.toLowerCase()))
}

function standsForThings({ subjects }: Tie): boolean {
  return subjects.some(isCodeName)
}

/** The tokens at which a table's name is used. */
function usesOf({ code }: Edit, { subjects, span }: Tie): number[] {
  const name = subjects.find(
    (subject) => (code.counts.get(subject) ?? 0) > 1 && !/^(?:map|int|private|final|pub|Map)$/.test(subject),
  )
  return [...code.tokens.keys()].filter((at) => code.text(at) === name && code.at(at).from > span[1])
}

/** The function that uses a table. */
function lookUpOf(edit: Edit, tie: Tie): Definition | undefined {
  return usesOf(edit, tie)
    .map((at) => edit.definitionAt(at))
    .find(Boolean)
}

/** Whether a table's rows are walked as thresholds or denominations, so that they serve other inputs too. */
function isWalked(edit: Edit, tie: Tie): boolean {
  return usesOf(edit, tie).some((at) => {
    const { from } = edit.code.at(at)
    return (
      /\b(?:for|find|findLast|reduce|iter|each|range)\b/.test(edit.around(from)) &&
      / [<>]=? |divmod/.test(edit.around(from, 0, 3).replace(/for \(?[^;\n]*;[^;\n]*;/, ''))
    )
  })
}

/** Whether a function does arithmetic on one of these variables, or takes it apart as text. */
function worksOn({ code }: Edit, [start, end]: readonly [number, number], names: readonly string[]): boolean {
  return code
    .texts([start, end])
    .some((text, at) => names.includes(text) && /^(?:[-+*/%]|[<>]=?)$/.test(code.text(start + at + 1)))
}

/** Whether words are taken as any text would be, where a unit, a code or an irregular noun needs its own entry. */
function isOrdinaryWord(edit: Edit, tie: Tie, user: Definition, words: readonly string[]): boolean {
  const [word = '', answer = ''] = [words[0], tie.outcome[0]]
  if (!words.every((one) => /^[A-Za-z][a-z]{2,}$/.test(one))) return false
  const stem = word.endsWith('y') ? word.slice(0, -1) : word
  if (answer.startsWith(stem) && REGULAR_PLURAL.test(`${word} ${answer.slice(stem.length)}`)) return true
  if (answer !== word && answer === [...word].reverse().join('')) return true
  if (
    (tie.isEntry && words.length < 2) ||
    !tie.outcome.every((value) => isNumber(value) || isTrivial(value)) ||
    standsForThings(tie)
  )
    return false
  const body = edit.code.texts(user.body).join(' ')
  const isWalkedText = (name: string): boolean =>
    new RegExp(
      String.raw`(?:for [^{:]{1,20} (?:in|of|:= range)|len \(|strlen \(|\. \. \.) ${name}\b|\b${name} (?:\[|\. (?:length|chars|len)\b)`,
    ).test(body)
  return user.parameters.some(
    (name) => /^\w+$/.test(name) && (tie.isEntry || tie.subjects.includes(name)) && isWalkedText(name),
  )
}
