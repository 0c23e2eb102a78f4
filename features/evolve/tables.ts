/** The evolver's tables. Times are milliseconds; `session` is a top-level session's id; `workspace` is a digest. */
import { digest, type Sql } from '../_kit/base/index.ts'

const forever = (table: string, event: string): string =>
  `CREATE TRIGGER IF NOT EXISTS ${table}_no_${event} BEFORE ${event} ON ${table}
    BEGIN SELECT RAISE(ABORT, '${table} allows no ${event}'); END`

/** The order of states in a list. A query must spell it as its index does. */
export const RANK = `CASE status WHEN 'promoted' THEN 0 WHEN 'accepted' THEN 1 WHEN 'pending' THEN 2 ELSE 3 END`

export const LESSON_TABLES = `
  -- One cause. "last_failure" is its newest row in lesson_failure; "proposed" is its count at its latest proposal.
  CREATE TABLE IF NOT EXISTS lesson_pattern (id TEXT PRIMARY KEY, signature TEXT NOT NULL UNIQUE, cause TEXT NOT NULL,
    remedy TEXT, count INTEGER NOT NULL DEFAULT 0, first INTEGER NOT NULL, last INTEGER, last_failure INTEGER,
    proposal TEXT, proposed INTEGER NOT NULL DEFAULT 0);
  CREATE INDEX IF NOT EXISTS lesson_pattern_count ON lesson_pattern (count, last);
  -- A pattern in one workspace.
  CREATE TABLE IF NOT EXISTS lesson_place (pattern TEXT, workspace TEXT, count INTEGER NOT NULL, first INTEGER NOT NULL,
    last_failure INTEGER NOT NULL, PRIMARY KEY (pattern, workspace)) WITHOUT ROWID;
  CREATE TABLE IF NOT EXISTS lesson_failure (id INTEGER PRIMARY KEY, pattern TEXT NOT NULL, session TEXT NOT NULL,
    workspace TEXT NOT NULL, at INTEGER NOT NULL);
  CREATE INDEX IF NOT EXISTS lesson_failure_pattern ON lesson_failure (pattern, session);
  -- A session's first use of a tool: its chance to fail.
  CREATE TABLE IF NOT EXISTS lesson_visit (id INTEGER PRIMARY KEY, session TEXT NOT NULL, tool TEXT NOT NULL,
    workspace TEXT NOT NULL, at INTEGER NOT NULL, UNIQUE (session, tool));
  CREATE INDEX IF NOT EXISTS lesson_visit_at ON lesson_visit (at);
  -- "origin" is the workspace that prompted it, "scope" the only one that it is promoted in, and "promotion" the
  -- audit row of its latest promotion. "text" is JSON: both languages, or one string from a person.
  -- "count" repeats the pattern's, so that one index orders the list. "general" is 1 while the text says nothing
  -- that is particular to the failure.
  CREATE TABLE IF NOT EXISTS lesson_proposal (id TEXT PRIMARY KEY, pattern TEXT NOT NULL, generation INTEGER NOT NULL,
    origin TEXT NOT NULL, created INTEGER NOT NULL, status TEXT NOT NULL, text TEXT NOT NULL,
    count INTEGER NOT NULL, general INTEGER NOT NULL, revision INTEGER NOT NULL DEFAULT 1,
    scope TEXT, promotion INTEGER, UNIQUE (pattern, generation));
  CREATE INDEX IF NOT EXISTS lesson_proposal_status ON lesson_proposal (status);
  CREATE INDEX IF NOT EXISTS lesson_proposal_order ON lesson_proposal (${RANK}, general, count DESC, created DESC);
  -- A digest of the advice that a proposal was made for, by which it is not proposed again after an edit.
  CREATE TABLE IF NOT EXISTS lesson_advice (digest TEXT, proposal TEXT, PRIMARY KEY (digest, proposal)) WITHOUT ROWID;
  CREATE TABLE IF NOT EXISTS lesson_audit (id INTEGER PRIMARY KEY, proposal TEXT NOT NULL, at INTEGER NOT NULL,
    actor TEXT NOT NULL, action TEXT NOT NULL, status TEXT NOT NULL, session TEXT, note TEXT);
  CREATE INDEX IF NOT EXISTS lesson_audit_proposal ON lesson_audit (proposal);
  -- How a session started: with a lesson ("shown"), or in a trial, with it ("drawn") or without ("held").
  -- "pattern" is the lesson's own id, since a pattern can have several; rows of store format 1 may have the pattern's.
  CREATE TABLE IF NOT EXISTS lesson_exposure (id INTEGER PRIMARY KEY, pattern TEXT NOT NULL, session TEXT NOT NULL,
    promotion INTEGER NOT NULL, arm TEXT NOT NULL, UNIQUE (pattern, session));
  ${forever('lesson_audit', 'update')}; ${forever('lesson_audit', 'delete')}; ${forever('lesson_proposal', 'delete')}`

/** Empties the notes in the audit trails of a pattern's proposals. The guard is back before the transaction ends. */
export function eraseNotes(sql: Sql, pattern: string): void {
  sql.run('DROP TRIGGER IF EXISTS lesson_audit_no_update')
  const proposals = 'SELECT id FROM lesson_proposal WHERE pattern = ?'
  sql.run(`UPDATE lesson_audit SET note = 'null' WHERE proposal IN (${proposals})`, pattern)
  sql.run(forever('lesson_audit', 'update'))
}

/** Eight hex digits for `seed` that no pattern or proposal has yet. */
export function freshId(sql: Sql, seed: string): string {
  const taken = 'SELECT 1 FROM lesson_pattern WHERE id = ? UNION ALL SELECT 1 FROM lesson_proposal WHERE id = ?'
  for (let attempt = 0; ; attempt++) {
    const id = digest([seed, attempt]).slice(0, 8)
    if (sql.all(taken, id, id).length === 0) return id
  }
}
