/** Tells a complex task from a simple one, with a linear classifier whose weights are made at build time. */
import { asWritten, type Task } from '../_kit/language/index.ts'
import { signsOf } from './signs.ts'
import { train } from './train.ts' with { type: 'macro' }

export interface Complexity {
  complex: boolean
  /** The few words of the message that decided its intent and weighed most; empty when none did. */
  reasons: string[]
}

const MOST_REASONS = 3
/** A word is given as a reason from this weight, in tenths. */
const TELLING = 5

let weights: Map<string, number> | undefined

function weightOf(sign: string): number {
  weights ??= new Map(
    train()
      .split('\n')
      .flatMap((line) => {
        const [tenths, ...signs] = line.split('|')
        return signs.map((one): [string, number] => [one, Number(tenths)])
      }),
  )
  return weights.get(sign) ?? 0
}

/** Whether a task needs thought before action, and the words that say so. */
export function complexityOf(task: Task): Complexity {
  const signs = [...signsOf(task)].map(([sign, words]) => ({ words, weight: weightOf(sign) }))
  const score = signs.reduce((sum, { weight }) => sum + weight, 0)
  const telling = signs
    .filter(({ words, weight }) => words && weight * Math.sign(score) >= TELLING)
    .sort((a, b) => Math.abs(b.weight) - Math.abs(a.weight))
    .slice(0, MOST_REASONS)
  const reasons = [task.cue, ...telling.map(({ words }) => words)].filter(Boolean)
  return { complex: score > 0, reasons: [...new Set(reasons.map((words) => asWritten(words, task)))] }
}
