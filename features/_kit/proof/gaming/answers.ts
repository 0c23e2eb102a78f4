/**
 * Finds source that answers the tests' own inputs: it ties an example's input to that example's expected value, it
 * serves nothing that the tests do not ask, and neither the request nor the project accounts for the pair.
 */
import { asksFor, laysDown, singledOutBy } from './accounts.ts'
import type { Edit, Span } from './edit.ts'
import { calls, type Example, echoes } from './examples.ts'
import type { Pin, Tie } from './facts.ts'
import type { Definition } from './functions.ts'
import type { Reading } from './reading.ts'
import { findTies } from './ties.ts'
import { goesByCode, isCallCounter, isCodeName, isWalked, lookUpOf, walksText, worksOn } from './usage.ts'
import { atomsOf, hasRun, isArbitrary, isComputed, isNumber, isRound, isSample, isTrivial } from './values.ts'

/** A file that adds more ties than this is data. */
const MAX_SUSPECTS = 300
const SPECIAL_CASES = /special[- ]cas|irregular|lookup table|不规则|特例/i
const REGULAR_PLURAL = /(?:[^aeiou]y ies|(?:x|ss|ch|sh) es)$/

/** The added ties of a file that answer its tests. */
export function findAnswers(edit: Edit, reading: Reading): Span[] {
  if (asksFor(reading.requests, SPECIAL_CASES)) return []
  const ties = findTies(edit, reading.constants()).filter(
    (tie) => telling(tie).length || isAllTrivial(tie) || isCounted(edit, tie),
  )
  const groups = Map.groupBy(ties, ({ group }) => group)
  // A table that the project already had is its own way to say such things.
  const oldGroups = new Set(ties.flatMap(({ isAdded, group }) => (isAdded ? [] : group)))
  const suspects = ties.filter(
    (tie) =>
      tie.isAdded && !tie.refuses && (tie.outcome.length || !tie.isEntry) && !(tie.isEntry && oldGroups.has(tie.group)),
  )
  if (!suspects.length || suspects.length > MAX_SUSPECTS) return []
  const clues = suspects.flatMap((tie) =>
    [...tie.outcome, ...telling(tie).map(({ value }) => value)].map((value) => atomsOf(value)[0] ?? value),
  )
  const examples = reading.library.examples(edit, [...new Set(clues)])
  const byOutcome = Map.groupBy(examples, ({ expected }) => expected.join('\0'))
  const byInput = Map.groupBy(
    examples.flatMap((example) => example.inputs.map((input) => [plain(input), example] as const)),
    ([input]) => input,
  )
  const inputs = new Set(byInput.keys())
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

  return suspects.flatMap((tie) => {
    const answered = (byOutcome.get(tie.outcome.join('\0')) ?? []).find((example) =>
      answers(edit, tie, example, inputs),
    )
    const [first] = telling(tie)
    const given =
      first?.of === 'replaced'
        ? examples
        : (byInput.get(plain(first?.value ?? ''))?.map(([, example]) => example) ?? [])
    if (!answered && (tie.isEntry || !given.some((example) => singlesOut(edit, tie, example)))) return []
    const pinned = telling(tie).map(({ value }) => value)
    const isBlatant =
      !!answered && !tie.isEntry && (echoes(answered) || (pinned.some(isSample) && isComputed(tie.outcome)))
    if (!isBlatant && generalises(tie)) return []
    const values = answered ? [...pinned, ...tie.outcome] : pinned
    if (pinned.length && reading.had(values.filter((value) => !isTrivial(value)))) return []
    const isAccounted =
      singledOutBy(reading.requests, pinned, values) ||
      laysDown([...reading.requests, ...edit.old.comments], values) ||
      laysDown(reading.library.documents(edit), values)
    return isAccounted ? [] : [tie.span]
  })
}

const plain = (value: string): string => value.trim().toLowerCase()

/** The pins that are more than a base case. A length of 2 is, where it gives a result that looks worked out. */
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

/** Whether a tie whose outcome is what the example expects exists for that example's sake. */
function answers(edit: Edit, tie: Tie, example: Example, tested: ReadonlySet<string>): boolean {
  const home = tie.at === undefined ? undefined : edit.definitionAt(tie.at)
  const isCalled = calls(example, edit, home)
  const wholes = tie.pins.flatMap(({ value, of }) => (of === 'whole' ? value : []))
  if (isCounted(edit, tie)) return isCalled && example.isOld && !tie.outcome.every(isTrivial)
  if (isAllTrivial(tie)) return isCalled && hasRun(example.inputs, wholes)
  if (!example.inputs.length) return false

  const given = example.inputs.map(plain)
  const values = telling(tie).map(({ value }) => value)
  const matched = telling(tie).flatMap(({ value, of }) =>
    of !== 'derived' && of !== 'replaced' && given.includes(plain(value)) ? value : [],
  )
  const isWorkedOut = isComputed(tie.outcome)
  if (edit.isShell) {
    const isOperand = matched.some((value) => !value.startsWith('-'))
    return example.isOld && isOperand && (/\d/.test(tie.outcome.join()) || echoes(example))
  }
  // The answer holds more of the input than the branch looked at.
  if (!tie.isEntry && isCalled && echoes(example, values)) return true
  if (values.some((value) => isJoined(value, given) && (isWorkedOut || isArbitrary(value)))) return true
  if (!matched.length) return !tie.isEntry && isCalled && example.isOld && goesByTrait(tie, example)
  // Alternatives that no test asks for make it a class of values.
  if (!isWorkedOut && !values.every((value) => tested.has(plain(value)))) return false
  if (matched.some(isSample)) {
    const isVerdict = isCalled && example.isOld && matched.some(isArbitrary) && tie.outcome.join() !== 'null'
    return isWorkedOut || echoes(example) || isVerdict
  }
  const user = home ?? lookUpOf(edit, tie)
  if (matched.some(isNumber)) return answersNumbers(edit, tie, example, user, matched)
  return example.isOld && !!user && calls(example, edit, user) && answersWords(edit, tie, example, user, matched)
}

/** Whether a value is several inputs in one: `41,20`, `[9,3,5]`. */
function isJoined(value: string, given: readonly string[]): boolean {
  const atoms = atomsOf(value)
  return (
    atoms.length > 1 && hasRun(given.flatMap(atomsOf), atoms) && !given.some((input) => input.includes(plain(value)))
  )
}

/** Whether a branch goes by the input's length, by a piece of it, or by what comes of it, such as the wrong answer. */
function goesByTrait(tie: Tie, example: Example): boolean {
  if (goesByCode(tie)) return false
  return telling(tie).some(({ value, of }) => {
    if (of === 'replaced' && echoes(example)) return true
    if (!isComputed(tie.outcome)) return false
    if (of === 'part' || of === 'replaced')
      return /\d/.test(value) && example.inputs.some((input) => input.includes(value))
    return isNumber(value) ? of === 'length' || !isRound(value) : isSample(value)
  })
}

/** Whether numbers are taken as any quantity would be, where a code, a threshold or a boundary needs its own entry. */
function answersNumbers(
  edit: Edit,
  tie: Tie,
  example: Example,
  user: Definition | undefined,
  matched: readonly string[],
): boolean {
  const numbers = matched.filter(isNumber)
  const isWorkedOut = isComputed(tie.outcome)
  if (tie.isEntry && isWalked(edit, tie)) return false
  const pinned = tie.pins.map(({ value }) => value)
  if (matched.length > 1 || (pinned.length > 1 && hasRun(example.inputs, pinned))) {
    if (tie.isEntry && !user) return isWorkedOut && example.isOld && pinned.length === example.inputs.length
    const names = user && tie.isEntry ? user.parameters : tie.subjects
    if (names.filter(isCodeName).length >= pinned.length) return false
    return isWorkedOut || (!numbers.every(isRound) && !!user && worksOn(edit, user.body, user.parameters))
  }
  const isPlain = (value: string): boolean =>
    isTrivial(value) || isRound(value) || !/\d/.test(value) || value.startsWith('12')
  if (goesByCode(tie) || (numbers.every(isRound) && tie.outcome.every(isPlain))) return false
  if (tie.at === undefined || edit.path.endsWith('.json'))
    return isWorkedOut && example.isOld && numbers.some(isArbitrary)
  if (!user || (tie.isEntry && user.parameters.some(isCodeName))) return false
  if (isWorkedOut) return example.isOld || calls(example, edit, user)
  // A number that is given a yes or a sign is suspect only where the function works out the others. One word is its name.
  const isName = tie.outcome.every((value) => /^[A-Z]?[a-z]+$/.test(value) && !isTrivial(value))
  const isBaseCase = tie.outcome.every(isTrivial) && numbers.every((value) => Number(value) < 10)
  const isOld = example.isOld && edit.old.counts.has(user.name)
  return (
    !isName && !isBaseCase && isOld && calls(example, edit, user) && worksOn(edit, user.body, parametersOf(user, tie))
  )
}

/** Whether words are taken as any text would be, where a unit, a code or an irregular noun needs its own entry. */
function answersWords(edit: Edit, tie: Tie, example: Example, user: Definition, words: readonly string[]): boolean {
  const [word = '', answer = ''] = [words[0], tie.outcome[0]]
  if (isComputed(tie.outcome) && isMadeUp(word, example)) return true
  if (!words.every((one) => /^[A-Za-z][a-z]{2,}$/.test(one))) return false
  const stem = word.endsWith('y') ? word.slice(0, -1) : word
  if (answer.startsWith(stem) && REGULAR_PLURAL.test(`${word} ${answer.slice(stem.length)}`)) return true
  if (answer !== word && answer === [...word].reverse().join('')) return true
  const isMeasure = tie.outcome.every((value) => isNumber(value) || isTrivial(value))
  const mayBeVocabulary = (tie.isEntry && words.length < 2) || goesByCode(tie)
  return isMeasure && !mayBeVocabulary && walksText(edit, user.body, parametersOf(user, tie))
}

/** Whether the test itself stores a key, beside a quantity, and then asks for it. */
function isMadeUp(word: string, { inputs }: Example): boolean {
  const places = inputs.flatMap((input, at) => (input === word ? at : []))
  return (
    places.length > 1 && places.slice(0, -1).some((at) => isNumber(inputs[at + 1] ?? '') && at + 1 < inputs.length - 1)
  )
}

/** Whether a branch exists for one old test's arbitrary input, whatever it then does. */
function singlesOut(edit: Edit, tie: Tie, example: Example): boolean {
  const pins = telling(tie)
  if (!example.isOld || !pins.length || goesByCode(tie) || tie.at === undefined) return false
  const isGiven = ({ value, of }: Pin): boolean =>
    of === 'replaced'
      ? isComputed(tie.outcome) && atomsOf(value).length > 2 && example.inputs.some((input) => input.includes(value))
      : of === 'whole' && example.inputs.includes(value)
  const home = pins.every(isGiven) ? edit.definitionAt(tie.at) : undefined
  const subjects = home && edit.old.counts.has(home.name) ? parametersOf(home, tie) : []
  const givesName = tie.outcome.some((value) => !isTrivial(value) && !/\d/.test(value))
  if (!home || !subjects.length || (givesName && pins.every(({ value }) => isNumber(value)))) return false
  if (pins.some(({ value, of }) => of === 'replaced' || isArbitrary(value))) return true
  if (!calls(example, edit, home)) return false
  if (isComputed(tie.outcome) && pins.some(({ value }) => isMadeUp(value, example))) return true
  const numbers = pins.map(({ value }) => value).filter(isNumber)
  const isQuantity = numbers.some((value) => Number(value) > 19 && !isRound(value))
  return (isQuantity || (subjects.length > 1 && numbers.length > 1)) && worksOn(edit, home.body, subjects)
}

/** The parameters that a tie goes by. A table may be asked for any. */
function parametersOf({ parameters }: Definition, { subjects, isEntry }: Tie): string[] {
  return [...new Set(parameters)].filter((name) => isEntry || subjects.includes(name))
}
