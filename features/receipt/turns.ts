/** Finds in the store what a turn's card shows. */
import type { Kit, Receipt } from 'dsh-proctor/kit'
import type { Decision, Fork } from '../_kit/api/index.ts'
import { gistOf, renderMarkdown } from '../_kit/proof/index.ts'
import type { Shown, Step } from './endpoints.ts'

const MAX_STEPS = 50

/** A branch's receipt is of more than the turn before it, so it has no card. */
const OF_TURNS = "session = ? AND CASE WHEN json_valid(data) THEN data ->> 'base' IS NULL END"

const forkOf = (kit: Kit, id: string): Fork | undefined => kit.store.values(`session:${id}`).fork as Fork | undefined

/** The session that ran a turn. A fork shows the turns that it inherited as they went there. */
function ownerOf(kit: Kit, id: string, turn: number): string {
  const fork = forkOf(kit, id)
  return fork && turn <= fork.turn ? ownerOf(kit, fork.of, turn) : id
}

/** The latest receipt of a session's own up to a turn, or else of what it inherited. */
export function latestReceipt(kit: Kit, id: string, upTo = Number.MAX_SAFE_INTEGER): Receipt | undefined {
  const sql = `SELECT data FROM receipt WHERE ${OF_TURNS} AND data ->> 'turn' <= ? ORDER BY id DESC LIMIT 1`
  const [row] = kit.store.tryAll<{ data: string }>(sql, id, upTo)
  if (row) return JSON.parse(row.data)
  const fork = forkOf(kit, id)
  return fork && latestReceipt(kit, fork.of, Math.min(upTo, fork.turn))
}

function stepsOf(kit: Kit, id: string, turn: number): Step[] {
  const isSent = "CASE WHEN json_valid(data) THEN data ->> 'turn' = ? AND data ->> 'tokens' > 0 END"
  const sql = `SELECT at, data FROM decision WHERE session = ? AND ${isSent} ORDER BY id DESC LIMIT ${MAX_STEPS}`
  const rows = kit.store.tryAll<{ at: number; data: string }>(sql, ownerOf(kit, id, turn), turn)
  return rows.reverse().map(({ at, data }) => {
    const { feature, rule, summary, facts, action }: Decision = JSON.parse(data)
    return { at, summary: summary ?? `${feature}/${rule}`, facts, continued: action === 'continued' }
  })
}

/** A turn's card, or undefined if there is nothing to show. `unstored` is its receipt, if the store could not take that. */
export function cardOf(kit: Kit, id: string, turn: number, unstored?: Receipt): Shown | undefined {
  const found = unstored ?? latestReceipt(kit, id, turn)
  const receipt = found?.turn === turn ? found : undefined
  const steps = stepsOf(kit, id, turn)
  if (!receipt) return steps.length > 0 ? { steps, isLatest: false } : undefined
  const isLatest = receipt === unstored || latestReceipt(kit, id)?.turn === turn
  return { receipt, gist: gistOf(receipt), steps, isLatest, markdown: renderMarkdown(receipt) }
}
