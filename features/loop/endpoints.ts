/** What the Loop's form asks of the host. */
import type { Endpoint, Words } from 'dsh-proctor/kit'

/** What a Loop would use for each field left empty, and how the session's Loop stands, if it has one. */
export interface Defaults {
  verify: string
  maxIterations: string
  verificationTimeout: string
  standing?: 'active' | 'queued'
}

/** What the form calls the fields that the host may refuse. */
export const LABELS = {
  verify: { en: 'Command that must pass', zh: '必须通过的命令' },
  maxIterations: { en: 'Most rounds', zh: '最多轮数' },
  verificationTimeout: { en: 'Seconds for each check', zh: '每次检查的秒数' },
} satisfies Record<string, Words>

export const DEFAULTS: Endpoint<Defaults, { sessionId: string }> = 'loop.defaults'
export const START: Endpoint<Words, { sessionId: string; order: Record<string, string> }> = 'loop.start'
export const CANCEL: Endpoint<boolean, { sessionId: string }> = 'loop.cancel'
