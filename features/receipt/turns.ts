/** Finds in the store what a turn's card shows. */
import type { Kit, Receipt, Session, Text } from 'dsh-proctor/kit'
import { countsOfReceipt, type Decision, type Fork } from '../_kit/api/index.ts'
import { gistOf, renderMarkdown } from '../_kit/proof/index.ts'
import type { Action, Shown, Step } from './endpoints.ts'

const MAX_STEPS = 50

/** Whether a receipt is of the work under a turn. That of a whole branch is of more, and so has no card. */
export function hasCard({ base, head, verdict }: Receipt): boolean {
  return base === undefined || (base === head && verdict !== 'unchanged')
}

/** The same in SQL, for one session's rows. */
const OF_TURNS = `session = ? AND CASE WHEN json_valid(data)
  THEN data ->> 'base' IS NULL OR (data ->> 'base' = data ->> 'head' AND data ->> 'verdict' != 'unchanged') END`

const GONE: Text = { en: 'this change is gone from the source', zh: '这次改动已不在源码中' }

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

/** Takes a turn's receipt out of the totals, since the same work has been checked again. */
export function supersede({ store }: Kit, id: string, turn: number): void {
  const sql = `SELECT id, data FROM receipt WHERE ${OF_TURNS} AND data ->> 'turn' = ? ORDER BY id DESC LIMIT 1`
  const [row] = store.tryAll<{ id: number; data: string }>(sql, id, turn)
  const count = row && `verdict:${JSON.parse(row.data).verdict}`
  if (!count || !(count in countsOfReceipt(JSON.parse(row.data)))) return
  const mark = "UPDATE receipt SET data = json_set(data, '$.interim', json('true')) WHERE id = ?"
  if (store.tryWrite((write) => write.run(mark, row.id))) store.count({ [count]: -1 })
}

/** The latest card, in the light of what the person has done to the source since. */
async function asItStands(shown: Shown, receipt: Receipt, { work }: Session): Promise<Shown> {
  const [now, files] = [await work.standing(receipt), work.unproven]
  if (now.outdated) return { ...shown, gist: gistOf(now), markdown: renderMarkdown(now), actions: ['check'] }
  if (receipt.verdict === 'verified') return shown
  if (receipt.unfinished) return { ...shown, gist: { ...gistOf(receipt), files } }
  return files === 0 && receipt.changedCount > 0 && !receipt.base
    ? { ...shown, gist: { verdict: 'unchanged', why: GONE, files }, actions: [] }
    : shown
}

function actionsFor({ verdict, accepted, proof }: Receipt): Action[] {
  if (accepted || verdict === 'unchanged') return []
  if (verdict === 'verified') return proof?.state === 'done' ? [] : ['check']
  return verdict === 'unverified' && !proof ? ['check', 'fix', 'accept'] : ['fix', 'check', 'accept']
}

/** A turn's card, or undefined if there is nothing to show. `unstored` is its receipt, if the store could not take that. */
export async function cardOf(kit: Kit, id: string, turn: number, unstored?: Receipt): Promise<Shown | undefined> {
  const found = unstored ?? latestReceipt(kit, id, turn)
  const receipt = found?.turn === turn ? found : undefined
  const steps = stepsOf(kit, id, turn)
  if (!receipt) return steps.length > 0 ? { steps, actions: [] } : undefined
  const isLatest = receipt === unstored || latestReceipt(kit, id)?.turn === turn
  const session = kit.sessions.get(id)
  const isOpen = isLatest && !session?.agent.running && !session?.shared('loop')
  const gist = gistOf(isLatest ? { ...receipt, interim: undefined } : receipt)
  const shown = { receipt, gist, steps, markdown: renderMarkdown(receipt), actions: isOpen ? actionsFor(receipt) : [] }
  return isOpen && session && !session.checker.cancel && !receipt.accepted ? asItStands(shown, receipt, session) : shown
}
