/** What the history asks of the host. */
import type { Endpoint, Found, Receipt, Text } from 'dsh-proctor/kit'
import { type Gist, MARKS, VERDICTS, type Verdict } from '../_kit/proof/index.ts'
import type { Query } from '../_kit/ui/index.ts'

/** A receipt's verdict, unless it counts in no total. */
export type Kind = Verdict | keyof typeof MARKS | 'unfinished'

export const KINDS: Record<Kind, Text> = {
  ...VERDICTS,
  ...MARKS,
  unfinished: { en: 'unfinished', zh: '未结束' },
}

export const NO_RECEIPTS: Text = { en: 'There are no such receipts.', zh: '没有符合条件的回执。' }

export interface Filter {
  kind?: Kind
  /** The id of a workspace. */
  workspace?: string
}

export interface Line extends Gist {
  id: string
  kind: Kind
  at: number
  session: string
  turn: number
  workspace?: string
}

export interface Overview {
  counts: Partial<Record<Verdict, number>>
  workspaces: NonNullable<Receipt['workspace']>[]
}

export const OVERVIEW: Endpoint<Overview> = 'history.overview'
export const LINES: Endpoint<Found<Line>, Filter & Query> = 'history.list'
export const WHOLE: Endpoint<Receipt | undefined, { id: string }> = 'history.receipt'
