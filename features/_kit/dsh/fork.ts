/** Where a person's fork of a session comes from. */
import type { Fork } from '../api/agent.ts'
import type { DshSession, SessionEvent } from './types.ts'

/** Later hosts give the log through a method, and count the inherited events outside the header. */
type Logged = DshSession & {
  header: { seedLength?: number }
  inheritedEventCount?: number
  events?: readonly SessionEvent[]
  snapshotEvents?(): readonly SessionEvent[]
}

/** The origin of a forked session, or undefined if it is none or the host does not say. */
export function forkOf(session: Logged): Fork | undefined {
  const { parentSession, seedLength } = session.header
  if (!parentSession) return undefined
  const inherited = (session.snapshotEvents?.() ?? session.events)?.slice(
    0,
    session.inheritedEventCount ?? seedLength ?? 0,
  )
  const turn = inherited?.findLast(({ type }) => type === 'turn/end')?.data.turn
  return turn === undefined ? undefined : { of: parentSession, turn }
}
