/**
 * Purging: a pattern and all its proposals lose every word, for good. Ids, counts, times and the pattern's signature
 * stay, so that the audit trail still reads and the same failure is known again without being written down.
 */
import { join, type Kit, type Text, type Words } from 'dsh-proctor/kit'
import type { Sql } from '../_kit/base/index.ts'
import { type Cause, SIGNATURE_CHARS } from './cause.ts'
import { LESSONS, type Lesson, type Pattern, parsed, patternOf } from './records.ts'
import { audit } from './review.ts'
import type { Status } from './states.ts'
import { eraseNotes, freshId } from './tables.ts'
import { PURGED } from './wording.ts'

/** How a purge ended, in words for the person. */
export interface Purge {
  /** False while the store's files may still hold old copies. */
  isComplete: boolean
  answer: Words
}

const CLOSED: Record<Status, Status> = {
  pending: 'rejected',
  accepted: 'rejected',
  rejected: 'rejected',
  promoted: 'superseded',
  superseded: 'superseded',
}
/** A count that no pattern reaches. As its count at its latest proposal, it puts off the next one for ever. */
const NEVER = Number.MAX_SAFE_INTEGER
/** A shorter piece of an error line, such as `Error:`, is in too many others to be looked for. */
const MIN_PIECE_CHARS = 12
const MIN_NAME_CHARS = 3

const OUT_OF_REACH: Text = {
  en: "Out of reach: DSH's own session logs, what an open session has in memory, receipt files, a copy shared to a project file, backups, and the same words in settings, paths, other patterns and other sessions. If it was a secret, change it.",
  zh: '无法清除：DSH 自己的会话日志、已打开的会话内存中的内容、回执文件、已共享到项目文件的副本、备份，以及设置、路径、其他模式和其他会话中的相同字词。如果它是密钥，请更换。',
}

/** The words of a cause that a session's receipts and decisions may quote: its names, and its line between the cuts. */
export function phrasesOf({ subject, name, line = '' }: Cause): string[] {
  const pieces = line.split('…').map((piece) => piece.trim())
  return [
    ...[subject ?? '', name ?? ''].filter(({ length }) => length >= MIN_NAME_CHARS),
    ...pieces.filter(({ length }) => length >= MIN_PIECE_CHARS),
  ]
}

/** Gives a pattern that has no proposal an empty one, to carry the audit trail and to keep the pattern for ever. */
function addProposal(sql: Sql, { id: pattern, count }: Pattern, at: number): void {
  const id = freshId(sql, `${pattern}/1`)
  const insert = `INSERT INTO lesson_proposal (id, pattern, generation, origin, created, status, text, count, general)
    VALUES (?, ?, 1, '', ?, 'rejected', '""', ?, 0)`
  sql.run(insert, id, pattern, at, count)
  sql.run('UPDATE lesson_pattern SET proposal = ? WHERE id = ?', id, pattern)
}

function erase(sql: Sql, pattern: Pattern, session: string | null, at: number): void {
  const { id, cause, proposal } = pattern
  const empty: Cause = { kind: 'other', tool: cause.tool === 'shell' ? 'shell' : 'tool', purged: true }
  const update = 'UPDATE lesson_pattern SET cause = ?, remedy = NULL, proposed = ? WHERE id = ?'
  sql.run(update, JSON.stringify(empty), NEVER, id)
  if (cause.purged) return
  // The same line must not be written down again when another test prints it.
  if (cause.line)
    sql.run('UPDATE OR IGNORE lesson_pattern SET signature = substr(signature, 1, ?) WHERE id = ?', SIGNATURE_CHARS, id)
  if (!proposal) addProposal(sql, pattern, at)
  eraseNotes(sql, id)
  sql.run('DELETE FROM lesson_advice WHERE proposal IN (SELECT id FROM lesson_proposal WHERE pattern = ?)', id)
  const close = 'UPDATE lesson_proposal SET status = ?, text = ?, general = 0, revision = revision + 1 WHERE id = ?'
  for (const lesson of parsed<Lesson>(sql.all(`${LESSONS} WHERE pattern = ?`, id))) {
    const status = CLOSED[lesson.status]
    sql.run(close, status, JSON.stringify(PURGED), lesson.id)
    audit(sql, lesson.id, { at, actor: 'person', action: 'purge', status, session, note: null })
  }
}

/** Purges the pattern that an id names, its own or a proposal's. Doing so again only rewrites the store's files. */
export function purge(store: Kit['store'], typed: string, session: string | null = null): Purge {
  const { id } = store.transaction((sql) => {
    const pattern = patternOf(sql, typed)
    erase(sql, pattern, session, Date.now())
    const failedIn = 'SELECT DISTINCT session FROM lesson_failure WHERE pattern = ?'
    for (const row of sql.all<{ session: string }>(failedIn, pattern.id))
      store.censor(row.session, phrasesOf(pattern.cause))
    return pattern
  })
  const obstacle = store.rewrite()
  const done = {
    en: `Pattern ${id} and its proposals are purged: the text, names, error line, remedy and notes. Its lesson is closed, and withdrawn from running sessions.`,
    zh: `已清除模式 ${id} 及其提案的文本、名称、错误行、解决办法和备注。其经验已关闭，并已从运行中的会话撤回。`,
  }
  const left = obstacle && {
    en: `Old copies may still be in proctor.db and its -wal file, which could not be rewritten (${obstacle}). Close any other program that is using the store, make sure that the disk has room, and run /evolve purge ${id} again.`,
    zh: `proctor.db 及其 -wal 文件未能重写（${obstacle}），其中可能仍有旧副本。请关闭正在使用存储的其他程序，确认磁盘空间充足，然后再次运行 /evolve purge ${id}。`,
  }
  const files = left || { en: "The store's files are rewritten.", zh: '存储文件已重写。' }
  return { isComplete: !left, answer: join([done, files, OUT_OF_REACH]) }
}
