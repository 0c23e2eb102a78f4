/** Writes what sessions show: their use of tools, their failures, and the proposals that follow. No write scans a table. */

import { clip, type Text } from 'dsh-proctor/kit'
import type { Sql } from '../_kit/base/index.ts'
import { type Cause, signatureOf } from './cause.ts'
import { findLesson, findPattern, type Pattern, scalar } from './records.ts'
import type { Remedy } from './remedy.ts'
import { audit } from './review.ts'
import type { Options } from './settings.ts'
import { movesFrom } from './states.ts'
import { freshId } from './tables.ts'
import { verifyLesson } from './verifier.ts'
import { isGeneral, lessonFor } from './wording.ts'

/** How many failures, visits and exposures are kept, each. */
export const KEPT = 100_000
/** With this many proposals waiting, a pattern has to recur before it gets one, since proposals are never dropped. */
export const BACKLOG = 200

/** Where and when something happened. */
export interface Occasion {
  session: string
  workspace: string
  at: number
}

/** Notes that a session used a tool, and so had its chance to fail. */
export function recordVisit(sql: Sql, { session, workspace, at }: Occasion, tool: string): void {
  const added = sql.run('INSERT OR IGNORE INTO lesson_visit VALUES (NULL, ?, ?, ?, ?)', session, tool, workspace, at)
  if (added.changes) sql.run('DELETE FROM lesson_visit WHERE id <= ?', Number(added.lastInsertRowid) - KEPT)
}

/** Drops one old failure, and whatever only it was keeping. */
function forget(sql: Sql, id: number): void {
  const drop = 'DELETE FROM lesson_failure WHERE id = ? RETURNING pattern, workspace, at'
  for (const { pattern, workspace, at } of sql.all<{ pattern: string; workspace: string; at: number }>(drop, id)) {
    // A session whose failures are gone would pass for a clean one.
    sql.run('DELETE FROM lesson_visit WHERE at <= ?', at)
    sql.run('DELETE FROM lesson_place WHERE pattern = ? AND workspace = ? AND last_failure = ?', pattern, workspace, id)
    sql.run('DELETE FROM lesson_pattern WHERE id = ? AND last_failure = ? AND proposal IS NULL', pattern, id)
  }
}

const objection = ({ en, zh }: Text): Text | undefined => verifyLesson(en) ?? verifyLesson(zh)

function isDue(sql: Sql, { status, count, proposed }: Pattern, options: Options): boolean {
  if (status && movesFrom(status).length > 0) return false
  if (count - proposed >= options.reproposalAfterOccurrences) return true
  const waiting = `SELECT count(*) FROM (SELECT 1 FROM lesson_proposal WHERE status = 'pending' LIMIT ${BACKLOG})`
  return !status && scalar(sql, waiting) < BACKLOG
}

function propose(sql: Sql, pattern: Pattern, { session, workspace, at }: Occasion): void {
  const generation = scalar(sql, 'SELECT max(generation) FROM lesson_proposal WHERE pattern = ?', pattern.id) + 1
  const id = freshId(sql, `${pattern.id}/${generation}`)
  const text = lessonFor(pattern.cause, pattern.remedy ?? undefined)
  const problem = objection(text) ?? null
  const status = problem ? 'rejected' : 'pending'
  const insert =
    'INSERT INTO lesson_proposal (id, pattern, generation, origin, created, status, text, count, general) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)'
  const general = Number(!pattern.remedy && isGeneral(pattern.cause))
  sql.run(insert, id, pattern.id, generation, workspace, at, status, JSON.stringify(text), pattern.count, general)
  sql.run('UPDATE lesson_pattern SET proposal = ?, proposed = count WHERE id = ?', id, pattern.id)
  audit(sql, id, { at, actor: 'proposer', action: 'propose', status: 'evaluating', session, note: text })
  audit(sql, id, { at, actor: 'verifier', action: 'verify', status, session: null, note: problem })
}

/** Records a failure, proposes a lesson if one is due, and returns the pattern's id. */
export function recordFailure(sql: Sql, occasion: Occasion, cause: Cause, options: Options): string {
  const { session, workspace, at } = occasion
  const { line } = cause
  const signature = signatureOf(cause)
  let id = sql.all<{ id: string }>('SELECT id FROM lesson_pattern WHERE signature = ?', signature)[0]?.id
  if (id === undefined) {
    id = freshId(sql, signature)
    const kept = { ...cause, line: line && options.maxEvidenceChars ? clip(line, options.maxEvidenceChars) : undefined }
    const insert = 'INSERT INTO lesson_pattern (id, signature, cause, first) VALUES (?, ?, ?, ?)'
    sql.run(insert, id, signature, JSON.stringify(kept), at)
  }
  const added = sql.run('INSERT INTO lesson_failure VALUES (NULL, ?, ?, ?, ?)', id, session, workspace, at)
  const failure = Number(added.lastInsertRowid)
  sql.run('UPDATE lesson_pattern SET count = count + 1, last = ?, last_failure = ? WHERE id = ?', at, failure, id)
  sql.run('UPDATE lesson_proposal SET count = count + 1 WHERE pattern = ?', id)
  const place = `INSERT INTO lesson_place VALUES (?, ?, 1, ?, ?)
    ON CONFLICT DO UPDATE SET count = count + 1, last_failure = excluded.last_failure`
  sql.run(place, id, workspace, at, failure)
  forget(sql, failure - KEPT)
  const pattern = findPattern(sql, id)
  if (isDue(sql, pattern, options)) propose(sql, pattern, occasion)
  return id
}

/** Keeps what got past a pattern. Its proposal gains it only once, and only while no person has touched it. */
export function recordRemedy(sql: Sql, { session, at }: Occasion, id: string, remedy: Remedy): void {
  const update = `UPDATE lesson_pattern SET remedy = ? WHERE id = ? AND cause ->> 'purged' IS NULL`
  if (!sql.run(update, JSON.stringify(remedy), id).changes) return
  const { cause, proposal, status } = findPattern(sql, id)
  if (!proposal || status !== 'pending' || findLesson(sql, proposal).revision > 1) return
  const text = lessonFor(cause, remedy)
  if (objection(text) || JSON.stringify(text) === JSON.stringify(findLesson(sql, proposal).text)) return
  const refine = 'UPDATE lesson_proposal SET text = ?, general = 0, revision = revision + 1 WHERE id = ?'
  sql.run(refine, JSON.stringify(text), proposal)
  audit(sql, proposal, { at, actor: 'proposer', action: 'refine', status, session, note: text })
}
