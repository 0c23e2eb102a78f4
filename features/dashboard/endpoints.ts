/** What the form for the defaults asks of the host. */
import type { Endpoint } from 'dsh-proctor/kit'
import type { Edits, Item } from '../_kit/api/index.ts'

export interface Changes {
  patch: Edits
  /** The saved value that each edit began from, so that one saved elsewhere since is not replaced unseen. */
  seen: Edits
}

export const DEFAULTS: Endpoint<Item[]> = 'defaults'
export const SAVE: Endpoint<Item[], Changes> = 'defaults.save'
