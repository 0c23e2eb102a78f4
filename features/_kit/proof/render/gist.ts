/** A receipt in one line, for a closed card and for a list. */
import type { Text } from '../../base/text.ts'
import type { Verdict } from '../facts.ts'
import type { Receipt } from '../receipt.ts'
import { type Strength, strengthOf } from '../strength.ts'
import { explain } from '../wording.ts'

export const MARKS = {
  accepted: { en: 'accepted', zh: '已接受' },
  superseded: { en: 'superseded', zh: '已被取代' },
} satisfies Record<string, Text>

export interface Gist {
  verdict: Verdict
  strength?: Strength
  /** What has become of it, where its verdict no longer calls for anything. */
  mark?: Text
  why: Text
  files: number
}

export function gistOf(receipt: Receipt): Gist {
  const mark = receipt.accepted ? MARKS.accepted : receipt.interim && MARKS.superseded
  return {
    mark,
    verdict: receipt.verdict,
    strength: strengthOf(receipt),
    why: explain(receipt),
    files: receipt.changedCount,
  }
}
