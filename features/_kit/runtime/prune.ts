/** Forgets the settings, state and unproven work of sessions that nobody has used for long. Their receipts stay. */
import { putValue, type Store } from '../base/store.ts'

export const KEPT_DAYS = 180
/** Where a session remembers the day of its latest message. */
export const USED_ON = 'usedOn'

/** So many go at a time, since the store works on DSH's own thread. */
const BATCH = 500
const SESSIONS = "scope > 'session:' AND scope < 'session;'"

/** The number of the day. */
export const today = (): number => Math.floor(Date.now() / 86_400_000)

/** Does so once a day. A session that has no day yet starts from this one. */
export function pruneSessions(store: Store, day = today()): void {
  if (store.values('pruning').day === day) return
  store.tryWrite((sql) => {
    sql.run(`INSERT OR IGNORE INTO kv SELECT DISTINCT scope, ?, ? FROM kv WHERE ${SESSIONS}`, USED_ON, String(day))
    const old = `SELECT substr(scope, 9) AS id FROM kv WHERE ${SESSIONS} AND key = ? AND CAST(value AS INTEGER) < ? LIMIT ${BATCH}`
    const found = sql.all<{ id: string }>(old, USED_ON, day - KEPT_DAYS)
    for (const { id } of found)
      sql.run('DELETE FROM kv WHERE scope IN (?, ?, ?)', `session:${id}`, `work:${id}`, `team:${id}`)
    if (found.length < BATCH) putValue(sql, 'pruning', 'day', day)
  })
}
