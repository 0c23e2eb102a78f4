/** What the Loop's form asks of the host. */
import type { Endpoint, Words } from 'dsh-proctor/kit'

/** What a Loop would use for each field left empty, and whether one is under way. */
export interface Defaults {
  verify: string
  maxIterations: string
  verificationTimeout: string
  active: boolean
}

export const DEFAULTS: Endpoint<Defaults, { sessionId: string }> = 'loop.defaults'
export const START: Endpoint<Words, { sessionId: string; order: Record<string, string> }> = 'loop.start'
export const CANCEL: Endpoint<boolean, { sessionId: string }> = 'loop.cancel'
