/** The record of the plugin's decisions, and the running totals that receipts and decisions add to. */
import type { Text, Words } from '../base/text.ts'
import type { Verdict } from '../proof/facts.ts'
import type { Ending, Receipt } from '../proof/receipt.ts'

/** Why an instruction was held back. */
export type Held = 'stopped' | 'plan-mode' | 'goal' | 'question' | 'budget' | 'repeat-reminder' | 'outranked'

/** One entry of `/proctor why`, kept in the store's `decision` log. */
export interface Decision {
  feature: string
  rule: string
  /** The feature's own sentence about it, if it gave one. */
  summary?: Text
  facts: Words
  /** The number of the top-level session's turn that it fell in. Records of store format 1 may lack it. */
  turn?: number
  /** `continued` cost a request; `appended` and `denied` joined one that was due anyway. */
  action: 'continued' | 'appended' | 'denied' | 'silent' | Held
  /** An estimate of what the instruction added to the conversation. */
  tokens: number
}

/** Counts under the names that the store keeps them by. */
export type Counts = Record<string, number>

/** The running totals, by what they count. Each list has its largest count first. */
export interface Totals {
  verdicts: Partial<Record<Verdict, number>>
  endings: [ending: Ending, count: number][]
  /** By `feature:rule`. */
  instructions: [rule: string, count: number][]
  breakthroughs: number
  requests: number
  tokens: number
}

/** The rule of an instruction which says that a problem under pressure is solved. */
export const BREAKTHROUGH = 'breakthrough'

/** Where a session remembers the tokens that it was sent outside any decision, such as guidance. */
export const OTHER_TOKENS = 'otherTokens'

/** What a receipt adds to the totals: nothing, unless it ends a turn. */
export function countsOfReceipt({ verdict, ending, accepted, unfinished, interim }: Receipt): Counts {
  if (accepted || unfinished || (interim && ending === 'paused')) return {}
  return { ...(!interim && { [`verdict:${verdict}`]: 1 }), ...(ending && { [`loop:${ending}`]: 1 }) }
}

/** What a decision adds to the totals: nothing, unless it was sent. */
export function countsOfDecision({ feature, rule, action, tokens }: Decision): Counts {
  return tokens > 0 ? { [`sent:${feature}:${rule}`]: 1, tokens, requests: Number(action === 'continued') } : {}
}

/** The sum of a list's counts. */
export function sumOf(rows: readonly [string, number][]): number {
  return rows.reduce((sum, [, count]) => sum + count, 0)
}

/** Adds counts up, and sorts them by what they count. */
export function totalsOf(all: readonly Counts[]): Totals {
  const sums = new Map<string, number>()
  for (const [name, count] of all.flatMap(Object.entries<number>)) sums.set(name, (sums.get(name) ?? 0) + count)
  const under = <Name extends string>(prefix: string): [Name, number][] =>
    [...sums]
      .filter(([name, count]) => name.startsWith(prefix) && count > 0)
      .map(([name, count]): [Name, number] => [name.slice(prefix.length) as Name, count])
      .sort((a, b) => b[1] - a[1])
  const instructions = under('sent:')
  return {
    verdicts: Object.fromEntries(under('verdict:')),
    endings: under<Ending>('loop:'),
    instructions,
    breakthroughs: sumOf(instructions.filter(([rule]) => rule.endsWith(`:${BREAKTHROUGH}`))),
    requests: sums.get('requests') ?? 0,
    tokens: sums.get('tokens') ?? 0,
  }
}
