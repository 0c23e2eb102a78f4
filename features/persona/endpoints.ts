/** What the Persona page asks of the host. */

import type { Endpoint, Words } from 'dsh-proctor/kit'
import type { Comparison } from './compare.ts'
import type { Asked, Card, Detail } from './inspect.ts'

export interface Compared extends Comparison {
  /** Why a side is missing or incomplete. */
  troubles: Words[]
  needsLoad: boolean
  caveat?: Words
}

export const ROSTER: Endpoint<Card[]> = 'persona.list'
export const READ: Endpoint<Detail, Asked & { id: string }> = 'persona.read'
export const COMPARISON: Endpoint<Compared, Asked & { ids: string[] }> = 'persona.compare'
