/** Checks what a feature listens to and what it answers, since no compiler has seen a dropped-in file. */
import { type Hooks, RANKS } from '../api/feature.ts'
import { show } from '../api/setting.ts'
import { isText } from '../base/text.ts'
import { isMap } from '../base/values.ts'

interface Shape {
  fits(answer: unknown): boolean
  wanted: string
}

const isWords = (value: unknown): boolean => typeof value === 'string' || isText(value)

const PROPOSAL: Shape = {
  fits: (answer) =>
    isMap(answer) &&
    RANKS.some((rank) => rank === answer.rank) &&
    typeof answer.rule === 'string' &&
    [answer.text, answer.summary, answer.facts].every((words) => !words || isWords(words)),
  wanted: `{ rank, rule, text }, with a rank of ${RANKS.join(', ')}`,
}

/** What each hook may answer with. Null stands for a hook whose answer nobody reads. */
const ANSWERS: Record<keyof Hooks, Shape | null> = {
  open: null,
  settings: null,
  human: PROPOSAL,
  assemble: null,
  step: PROPOSAL,
  call: PROPOSAL,
  fact: PROPOSAL,
  stop: PROPOSAL,
  instruction: { fits: isWords, wanted: 'a string or { en, zh }' },
  end: null,
  receipt: null,
  status: {
    fits: (lines) => Array.isArray(lines) && lines.every((line) => isWords(line?.label) && isWords(line.value)),
    wanted: 'a list of { label, value }, each a string or { en, zh }',
  },
  close: null,
}

/** Throws for a listener that would never be called. */
export function checkHook(name: string, hook: unknown): void {
  if (!Object.hasOwn(ANSWERS, name))
    throw new Error(`there is no hook ${show(name)}, only ${Object.keys(ANSWERS).join(', ')}`)
  if (typeof hook !== 'function') throw new Error(`the ${name} hook must be a function`)
}

/** A hook's answer, or undefined for what `() => count++` leaves. It throws for one that would break its reader. */
export function checkedAnswer(name: keyof Hooks, answer: unknown): unknown {
  if (answer instanceof Promise) return answer.then((value) => checkedAnswer(name, value))
  const shape = ANSWERS[name]
  if (!shape || !answer || typeof answer === 'number' || answer === true) return undefined
  if (shape.fits(answer)) return answer
  throw new Error(`the ${name} hook answered ${show(answer)}; it must answer with nothing or ${shape.wanted}`)
}

const STANDING = {
  section: { fits: (text) => typeof text === 'string', wanted: 'a string' },
  guidance: {
    fits: (texts) => Array.isArray(texts) && texts.every((text) => typeof text === 'string'),
    wanted: 'a list of strings',
  },
} satisfies Record<string, Shape>

/** What a section or a guidance gave. It throws, or for a promise rejects, unless that is nothing or the right kind. */
export function checkedText<T>(kind: keyof typeof STANDING, name: string, given: T): T {
  const { fits, wanted } = STANDING[kind]
  const refuse = (what: string): never => {
    throw new Error(`${kind} ${name} gave ${what}; it must give ${wanted}`)
  }
  if (given instanceof Promise) return given.then(() => refuse('a promise')) as T
  return given == null || fits(given) ? given : refuse(show(given))
}
