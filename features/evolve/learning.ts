/** Writes what sessions show: their use of tools, and their failures. No write scans a table. */

import { clip } from 'dsh-proctor/kit'
import type { Sql } from '../_kit/base/index.ts'
import { broadSignatureOf, type Cause, signatureOf } from './cause.ts'
import type { Options } from './settings.ts'
import { freshId } from './tables.ts'

/** How many failures, visits and exposures are kept, each. */
export const KEPT = 100_000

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

/** A stored pattern with no detail keeps its failures where it has been seen, and everywhere once it is purged. */
function broadPattern(sql: Sql, cause: Cause, workspace: string): string | undefined {
  const select = `SELECT id FROM lesson_pattern p WHERE signature = ? AND (cause ->> 'purged'
    OR EXISTS (SELECT 1 FROM lesson_place WHERE pattern = p.id AND workspace = ?))`
  return cause.detail && sql.all<{ id: string }>(select, broadSignatureOf(cause), workspace)[0]?.id
}

/** Records a failure, and returns its pattern's id. */
export function recordFailure(sql: Sql, occasion: Occasion, cause: Cause, options: Options): string {
  const { session, workspace, at } = occasion
  const { line } = cause
  const signature = signatureOf(cause)
  let id =
    broadPattern(sql, cause, workspace) ??
    sql.all<{ id: string }>('SELECT id FROM lesson_pattern WHERE signature = ?', signature)[0]?.id
  if (id === undefined) {
    id = freshId(sql, signature)
    const evidence = line && options.maxEvidenceChars ? clip(line, options.maxEvidenceChars) : undefined
    const kept = { ...cause, line: evidence, detail: undefined }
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
  return id
}
