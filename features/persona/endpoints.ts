/** What the Persona page asks of the host. */

import type { Endpoint, Words } from 'dsh-proctor/kit'
import type { Comparison } from './compare.ts'
import type { Asked, Card, Detail } from './inspect.ts'

export interface Compared extends Comparison {
  /** Why a side is missing or incomplete. */
  troubles: Words[]
  needsLoad: boolean
  /** What the person allows by asking for them to be loaded. */
  versions: string[]
  caveat?: Words
}

/** The names of the plugin's sections that a session's preset drops. */
export const DROPPED: Endpoint<string[], { sessionId: string }> = 'persona.dropped'
export const ROSTER: Endpoint<Card[]> = 'persona.list'
export const READ: Endpoint<Detail, Asked & { id: string }> = 'persona.read'
export const COMPARISON: Endpoint<Compared, Asked & { ids: string[] }> = 'persona.compare'
