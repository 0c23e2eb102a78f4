/** Stops an agent from outside its own turn. */
import type { AgentPort } from './agent.ts'

declare module './types.ts' {
  interface Agent {
    cancel(cause: { kind: 'user' }): void
  }
}

/** Stops an agent's turn and drops what is queued for it, as the person's Stop button does. */
export function interrupt(agent: AgentPort): void {
  agent.raw.cancel({ kind: 'user' })
}
