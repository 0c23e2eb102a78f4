/** Checks that the plugin runs on its own account. */

import type { Text } from '../base/text.ts'
import { both, fenced, join, oneLine } from '../base/text.ts'
import { REASONS } from '../proof/receipt.ts'
import type { Check } from '../shell/facts.ts'
import { excerpt } from '../shell/output.ts'

export interface Verification {
  check: Check
  exitCode: number | null
  output: string
  /** Equal for two runs that went the same way. */
  signature: string
}

export interface Checker {
  /** The check that is running now. */
  readonly running: { command: string; since: number } | undefined
  /**
   * Runs `command` in DSH's shell under the session's sandbox. Resolves to undefined if `signal` killed it, and
   * refuses if DSH could not start it: neither is a failed check.
   */
  run(command: string, timeoutSeconds: number, signal: AbortSignal): Promise<Verification | undefined>
  /** From now on a headless run exits non-zero unless the work ends verified. */
  enforce(): void
}

/** Tells the model how a verify command fell short, with at most `maxChars` of its output. */
export function describeFailure({ check, exitCode, output }: Verification, maxChars: number): Text {
  const command = `\`${oneLine(check.command, 200)}\``
  const status = { en: `exit code ${exitCode ?? 'none'}`, zh: `退出码 ${exitCode ?? '无'}` }
  const how = check.reason ? REASONS[check.reason] : exitCode === 0 ? REASONS.masked : status
  const shown = excerpt(output, maxChars).trim()
  return join([
    both((lang) => (lang === 'en' ? `${command} does not pass (${how.en}).` : `${command} 未通过（${how.zh}）。`)),
    shown !== '' && fenced(shown),
  ])
}
