/** What the composer's entry asks of the host. */
import type { Endpoint } from 'dsh-proctor/kit'
import type { Edits, Item } from '../_kit/api/index.ts'

/** The session's settings after a patch. With `endsLoop` it was not applied, and needs `mayEndLoop`. */
export interface Applied {
  items: Item[]
  endsLoop?: boolean
}

export const IS_ON: Endpoint<boolean, { sessionId: string }> = 'session.on'
export const ITEMS: Endpoint<Item[], { sessionId: string }> = 'session.settings'
export const SET: Endpoint<Applied, { sessionId: string; patch: Edits; mayEndLoop?: boolean }> = 'session.set'
export const SWITCH: Endpoint<void, { sessionId: string; on: boolean }> = 'session.switch'

/** What an untrusted project file sets, and a digest of that, so that only what was shown can be trusted. */
export const UNTRUSTED: Endpoint<{ lines: string[]; seen: string } | undefined, { sessionId: string }> =
  'project.untrusted'
export const TRUST: Endpoint<void, { sessionId: string; seen: string }> = 'project.trust'
