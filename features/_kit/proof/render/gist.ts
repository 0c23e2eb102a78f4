/** A receipt in one line, for a closed card and for a list. */
import type { Text } from '../../base/text.ts'
import type { Verdict } from '../facts.ts'
import type { Receipt } from '../receipt.ts'
import { type Strength, strengthOf } from '../strength.ts'
import { explain } from '../wording.ts'

export interface Gist {
  verdict: Verdict
  strength?: Strength
  why: Text
  files: number
}

export function gistOf(receipt: Receipt): Gist {
  return { verdict: receipt.verdict, strength: strengthOf(receipt), why: explain(receipt), files: receipt.changedCount }
}
