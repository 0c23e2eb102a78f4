/** What the runtime needs of the host beyond what features may use. The adapter provides it. */

import type { Agent, ShellOutput } from '../api/agent.ts'
import type { Host } from '../api/host.ts'
import type { RunProgram } from '../proof/source/git.ts'

export interface JobState {
  id: string
  /** Absent while the job runs; null if it was killed, or failed because of the sandbox. */
  exitCode?: number | null
}

/** What a tool call came back with. */
export type ToolOutcome =
  | ({ kind: 'shell'; persistent?: boolean } & ShellOutput)
  | { kind: 'job-started'; id: string; output: string }
  | ({ kind: 'job'; output: string } & JobState)
  | { kind: 'edit'; before: string; after: string }
  | { kind: 'error'; code: string; message: string }
  | { kind: 'refused' }
  | { kind: 'other' }

export interface AgentPort extends Agent {
  readonly id: string
  /** The workspace, as it was when this port was made. */
  readonly cwd: string
  /** Queues a turn, in the person's name or the plugin's. */
  queue(text: string, from: 'user' | 'plugin', id?: string): void
  /** Adds a plugin message to the running turn, which then does not stop. */
  steer(text: string): void
  /** The person's latest messages that the model can still see, oldest first. */
  heard(count: number): string[]
  /** Runs one of the plugin's own read-only programs, such as Git, under the session's sandbox. */
  readonly runProgram: RunProgram
  /** How one of this agent's background jobs stands, without taking its output. */
  job(id: string): JobState | undefined
}

export interface HostPort extends Host {
  /** Commands that could not be registered because another plugin has the name. */
  readonly takenCommands: string[]
  /** Writes to a headless run's stdout, which belongs to the answer. */
  answer(text: string): void
}
