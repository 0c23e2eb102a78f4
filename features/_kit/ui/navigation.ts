/** Takes the person from a settings page to one turn of a session. */
import { useEffect, useState } from 'react'
import { Refusal } from '../base/text.ts'
import type { Client } from './dsh.ts'
import { Signal, useSignal } from './signal.ts'

const MAX_PAGES = 200
const DRAW_MS = 150

const NOT_LISTED = {
  en: 'DSH cannot open that session here. It may have been deleted, or run headless in a workspace that is not added.',
  zh: 'DSH 无法在此打开该会话。它可能已被删除，或是在尚未添加的工作区中以 headless 方式运行的。',
}

/** The turn whose card has yet to show itself. */
const wanted = /* @__PURE__ */ new Signal<{ sessionId: string; turn: number } | undefined>(undefined)
let sessions: Client['sessions'] | undefined

/** Gives `openTurn` DSH's list of sessions, on a host that has one. */
export function followSessions(ctx: Client): void {
  ctx.plugin({
    name: 'proctor-navigation',
    inject: ['sessions'],
    apply(scope) {
      sessions = scope.sessions
    },
  })
}

/** Opens a session, closes Settings, and pages back until the turn is there. It refuses a session that DSH lacks. */
export async function openTurn(sessionId: string, turn: number): Promise<void> {
  try {
    if (!sessions) throw new Error('no sessions')
    sessions.open(sessionId)
  } catch {
    throw new Refusal(NOT_LISTED)
  }
  const place = { sessionId, turn }
  wanted.set(place)
  // Only some of the slots in Settings are handed a way to close it, but all close on Escape.
  document.dispatchEvent(new KeyboardEvent('keydown', { key: 'Escape' }))
  const session = sessions.binding?.(sessionId)?.session
  await session?.open?.()
  for (let pages = 0; pages < MAX_PAGES; pages++) {
    await new Promise((resolve) => setTimeout(resolve, DRAW_MS))
    if (wanted.get() !== place || !session?.getSnapshot?.().hasMore) return
    await session.loadOlder?.()
  }
}

/** Counts the times that `openTurn` has come to this turn. */
export function useArrivals(sessionId: string, turn: number): number {
  const place = useSignal(wanted)
  const [count, setCount] = useState(0)
  useEffect(() => {
    if (place?.sessionId !== sessionId || place.turn !== turn) return
    wanted.set(undefined)
    setCount((last) => last + 1)
  }, [place, sessionId, turn])
  return count
}
