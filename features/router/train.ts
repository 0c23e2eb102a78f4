/**
 * Trains the classifier of complexity on examples.jsonl, whose rows are model-written and model-labelled. Bun runs this
 * as a macro, in the build and when the source is loaded, so only the weights are shipped.
 */
import { readFileSync } from 'node:fs'
import { readTask } from '../_kit/language/index.ts'
import { signsOf } from './signs.ts'

const EPOCHS = 20
const RATE = 0.05
/** A prime that walks the rows in a fixed, scattered order. */
const STRIDE = 7919
const SMOOTHING = 0.3
/** The share of naive Bayes in a weight. It steadies the regression on words that are seldom seen. */
const BAYES = 0.3
/** Weights are kept in tenths, and those under this many are dropped. */
const LEAST_TENTHS = 3

interface Example {
  signs: string[]
  complex: boolean
}

const add = (to: Map<string, number>, sign: string, amount: number): unknown =>
  to.set(sign, (to.get(sign) ?? 0) + amount)

/** Logistic regression, by stochastic gradient descent. */
function regress(examples: readonly Example[]): Map<string, number> {
  const weights = new Map<string, number>()
  for (let step = 0; step < EPOCHS * examples.length; step++) {
    const { signs, complex } = examples[(step * STRIDE) % examples.length] as Example
    const score = signs.reduce((sum, sign) => sum + (weights.get(sign) ?? 0), 0)
    const error = Number(complex) - 1 / (1 + Math.exp(-score))
    for (const sign of signs) add(weights, sign, RATE * error)
  }
  return weights
}

/** The log of how likely each sign is among these examples. */
function likelihood(examples: readonly Example[], known: number): (sign: string) => number {
  const all = examples.flatMap(({ signs }) => signs)
  const counts = new Map<string, number>()
  for (const sign of all) add(counts, sign, 1)
  return (sign) => Math.log(((counts.get(sign) ?? 0) + SMOOTHING) / (all.length + SMOOTHING * known))
}

/** The weights, a line for each: the weight in tenths, then its signs, all parted by `|`. */
export function train(): string {
  const lines = readFileSync(new URL('examples.jsonl', import.meta.url), 'utf8').trim()
  const examples = lines.split('\n').map((line): Example => {
    const { text, complexity }: { text: string; complexity: string } = JSON.parse(line)
    return { signs: [...signsOf(readTask(text)).keys()], complex: complexity === 'complex' }
  })
  const weights = regress(examples)
  const among = (kind: boolean): Example[] => examples.filter(({ complex }) => complex === kind)
  const [hard, easy] = [likelihood(among(true), weights.size), likelihood(among(false), weights.size)]
  const byTenths = Map.groupBy(weights.keys(), (sign) =>
    Math.round(10 * ((weights.get(sign) ?? 0) + BAYES * (hard(sign) - easy(sign)))),
  )
  const kept = [...byTenths].filter(([tenths]) => Math.abs(tenths) >= LEAST_TENTHS)
  return kept.map((line) => line.flat().join('|')).join('\n')
}
