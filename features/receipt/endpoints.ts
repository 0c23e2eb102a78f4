/** What a card asks of the host. */
import type { Endpoint, Receipt, Text, Words } from 'dsh-proctor/kit'
import type { Gist } from '../_kit/proof/index.ts'

/** One instruction that the plugin gave the agent, or one call that it denied. */
export interface Step {
  at: number
  summary: Words
  facts: Words
  /** It cost a model request. */
  continued: boolean
}

/** What a card shows of one turn. It has a receipt, steps, or both. */
export interface Shown {
  receipt?: Receipt
  gist?: Gist
  steps: Step[]
  /** The receipt as a comment for a pull request. */
  markdown?: Text
  /** What the person can do about it now, the likeliest first. */
  actions: Action[]
}

export const ACTIONS = ['check', 'accept', 'fix'] as const

export type Action = (typeof ACTIONS)[number]

/** One turn's card, or with no turn, the session's latest. */
export const RECEIPT: Endpoint<Shown | undefined, { sessionId: string; turn?: number }> = 'receipt'
/** Does what a card's button says. It answers once that is done, with anything that the new card would not tell. */
export const ACT: Endpoint<Words | undefined, { sessionId: string; action: Action }> = 'receipt.act'
