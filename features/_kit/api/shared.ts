/**
 * What one feature tells the others about a session. Each entry has one writer, which gives it with `kit.share`;
 * anyone reads it with `session.shared`.
 */
import type { Text } from '../base/text.ts'
import type { Receipt } from '../proof/receipt.ts'

export interface Shared {
  /** Written by loop, from a Loop's first request to its ending. */
  loop: { round: number; max: number; command: string; paused: boolean; cancel(): void }
  /** Written by loop, while a Loop waits behind the running turn. */
  queuedLoop: { command: string; cancel(): void }
  /** Written by pressure: the level and the failures of the worst open problem. */
  pressure: { level: number; failures: number }
  /** Written by receipt: the latest receipt with something to show, in this process or an earlier one. */
  receipt: Receipt
  /** Written by verify: runs the checks and the proof on the unproven work, and says so if there is none. */
  verify: { run(): Promise<Text | undefined> }
  /** Written by voice: the settings as chosen, whether the agent is a lead that delegates, and whether it has no persona. */
  voice: { flavor: string; mode: string; leads: boolean; isPlain: boolean }
}
