/** A person's moves on a proposal, and the audit trail that every change of one goes into. */
import { oneLine, Refusal, say, type Words } from 'dsh-proctor/kit'
import type { Sql } from '../_kit/base/index.ts'
import { type AuditEntry, findLesson, type Lesson } from './records.ts'
import { ACTIONS, describeScope, MOVES, type Move, movesFrom, STATUSES } from './states.ts'
import { verifyLesson } from './verifier.ts'

const MAX_REASON_CHARS = 500

export interface Order {
  move: Move
  /** An id, or a unique prefix. */
  id: string
  /** The new text for `edit`; the reason for `reject` and `rollback`. */
  words?: string
  /** For `promote`: the only workspace that gets it. */
  scope?: string
  /** The revision that the person was shown. Any other is refused. */
  revision?: number
  session?: string
}

/** Appends to a proposal's audit trail, and returns the entry's number. */
export function audit(sql: Sql, proposal: string, { at, actor, action, status, session, note }: AuditEntry): number {
  const insert = 'INSERT INTO lesson_audit VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)'
  return Number(sql.run(insert, proposal, at, actor, action, status, session, JSON.stringify(note)).lastInsertRowid)
}

function illegal({ id, status }: Lesson, { move, session }: Order): Refusal {
  const allowed = movesFrom(status)
  // In a session the moves are typed, and on the page they are buttons.
  const [en, zh] = [allowed.join(', '), allowed.map((one) => (session ? one : ACTIONS[one])).join('、')]
  return new Refusal({
    en: `${move} does not apply to ${id}: it is ${status}. ${en ? `Allowed: ${en}.` : 'That is final, so no moves are allowed.'}`,
    zh: `无法${ACTIONS[move]} ${id}：其状态为“${STATUSES[status].zh}”。${zh ? `可执行：${zh}。` : '这是最终状态，不能再变更。'}`,
  })
}

/** A person's text as it is kept, with its spaces and line breaks, or the verifier's refusal. */
export function checked(typed: string): string {
  const text = typed.replace(/\r\n?/g, '\n')
  if (text.trim() === '') throw new Refusal({ en: "Give the lesson's text.", zh: '请给出经验的文本。' })
  const problem = verifyLesson(text)
  if (!problem) return text
  throw new Refusal({ en: `The verifier refuses this text. ${problem.en}`, zh: `校验未通过。${problem.zh}` })
}

function noteFor({ move, words = '', scope }: Order): Words | null {
  if (move === 'accept') return null
  if (move === 'edit') return checked(words)
  if (move === 'promote') return describeScope(scope)
  if (words.trim() === '')
    throw new Refusal({ en: `Give a reason: ${move} needs one.`, zh: `${ACTIONS[move]}需要给出理由。` })
  return oneLine(words, MAX_REASON_CHARS)
}

/** Whether these words are a lesson's text, in either of its languages. */
function isUnchanged({ text }: Lesson, words = ''): boolean {
  const plain = (one: string): string => one.replace(/\r\n?/g, '\n').trim()
  return [say(text, 'en'), say(text, 'zh')].map(plain).includes(plain(words))
}

/** Refuses unless `revision`, the one that the person was shown, is the lesson's. */
export function refuseStale(lesson: Lesson, revision = lesson.revision): void {
  if (revision === lesson.revision) return
  throw new Refusal({
    en: 'The text has changed since it was shown. Read it again first.',
    zh: '文本在显示之后已被修改，请先重新阅读。',
  })
}

/** Makes a move, or refuses it. Repeating one changes nothing. */
export function review(sql: Sql, order: Order, at = Date.now()): { lesson: Lesson; changed: boolean } {
  const { move, revision, scope = null, session = null } = order
  const lesson = findLesson(sql, order.id)
  const { id } = lesson
  const { from, to: status } = MOVES[move]
  refuseStale(lesson, revision)
  if (move !== 'edit' && lesson.status === status) return { lesson, changed: false }
  if (!from.includes(lesson.status)) throw illegal(lesson, order)
  if (move === 'edit' && isUnchanged(lesson, order.words)) return { lesson, changed: false }
  const note = noteFor(order)

  const entry = audit(sql, id, { at, actor: 'person', action: move, status, session, note })
  sql.run('UPDATE lesson_proposal SET status = ? WHERE id = ?', status, id)
  if (move === 'promote') sql.run('UPDATE lesson_proposal SET scope = ?, promotion = ? WHERE id = ?', scope, entry, id)
  if (move === 'edit') {
    const update =
      'UPDATE lesson_proposal SET text = ?, general = 0, revision = revision + 1, scope = NULL, promotion = NULL WHERE id = ?'
    sql.run(update, JSON.stringify(note), id)
  }
  return { lesson: findLesson(sql, id), changed: true }
}
