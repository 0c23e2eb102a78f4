/** Makes proposals: from a remedy that was seen, from something named that was missing, and from a person's own words. */
import { Refusal, type Text, type Words } from 'dsh-proctor/kit'
import { digest, type Sql } from '../_kit/base/index.ts'
import { type Cause, isMissing } from './cause.ts'
import type { Occasion } from './learning.ts'
import type { Named } from './naming.ts'
import {
  findLesson,
  findPattern,
  LESSONS,
  type Lesson,
  type Pattern,
  parsed,
  patternById,
  patternOf,
  scalar,
} from './records.ts'
import type { Remedy } from './remedy.ts'
import { audit, checked } from './review.ts'
import type { Options } from './settings.ts'
import { isOpen } from './states.ts'
import { freshId } from './tables.ts'
import { verifyLesson } from './verifier.ts'
import { adviceFor, lessonFor, lessonOfLack } from './wording.ts'

/** With this many proposals waiting, a pattern has to recur before it gets one, since proposals are never dropped. */
export const BACKLOG = 200

const MENDED: Text = { en: 'An edit mended the failure.', zh: '该失败已通过修改解决。' }

/** A failure of a pattern, with all that its own cause says. */
export interface Sighting {
  pattern: string
  cause: Cause
}

const isSound = ({ en, zh }: Text): boolean => !verifyLesson(en) && !verifyLesson(zh)
const isUntouched = ({ status, revision }: Lesson): boolean => status === 'pending' && revision === 1

/** The pattern, unless it has been purged or forgotten. */
function living(sql: Sql, id: string): Pattern | undefined {
  const pattern = patternById(sql, id)
  return pattern?.cause.purged ? undefined : pattern
}

/** The proposals that gave this advice, however they have been reworded since. */
function giving(sql: Sql, advice: string): Lesson[] {
  return parsed(sql.all(`${LESSONS} JOIN lesson_advice a ON a.proposal = l.id WHERE a.digest = ?`, advice))
}

/** Whether a proposal is due, given the `earlier` ones that say the same. */
function isDue(sql: Sql, pattern: Pattern, earlier: readonly Lesson[], workspace: string, options: Options): boolean {
  const standing = earlier.filter(({ status }) => isOpen(status))
  if (standing.some(({ scope }) => scope === null || scope === workspace)) return false
  if (pattern.count - pattern.proposed >= options.reproposalAfterOccurrences) return true
  const waiting = `SELECT count(*) FROM (SELECT 1 FROM lesson_proposal WHERE status = 'pending' LIMIT ${BACKLOG})`
  return earlier.length === standing.length && scalar(sql, waiting) < BACKLOG
}

function insert(sql: Sql, pattern: Pattern, text: Words, { workspace, at }: Omit<Occasion, 'session'>): string {
  const generation = scalar(sql, 'SELECT max(generation) FROM lesson_proposal WHERE pattern = ?', pattern.id) + 1
  const id = freshId(sql, `${pattern.id}/${generation}`)
  const add = `INSERT INTO lesson_proposal (id, pattern, generation, origin, created, status, text, count, general)
    VALUES (?, ?, ?, ?, ?, 'pending', ?, ?, 0)`
  sql.run(add, id, pattern.id, generation, workspace, at, JSON.stringify(text), pattern.count)
  sql.run('UPDATE lesson_pattern SET proposal = ?, proposed = count WHERE id = ?', id, pattern.id)
  return id
}

function propose(sql: Sql, pattern: Pattern, text: Text, advice: string, occasion: Occasion): string {
  const { session, at } = occasion
  const id = insert(sql, pattern, text, occasion)
  sql.run('INSERT INTO lesson_advice VALUES (?, ?)', advice, id)
  audit(sql, id, { at, actor: 'proposer', action: 'propose', status: 'evaluating', session, note: text })
  audit(sql, id, { at, actor: 'verifier', action: 'verify', status: 'pending', session: null, note: null })
  return id
}

/** Proposes a lesson for a named program, module or service that is still missing, if one is due, and returns its id. */
export function proposeForLack(
  sql: Sql,
  occasion: Occasion,
  { pattern: id, cause }: Sighting,
  options: Options,
): string | undefined {
  const text = lessonOfLack(cause)
  const pattern = text && living(sql, id)
  if (!text || !pattern) return undefined
  const advice = digest(text)
  const earlier = cause.service ? giving(sql, advice) : parsed<Lesson>(sql.all(`${LESSONS} WHERE pattern = ?`, id))
  // Knowing only that it is missing adds nothing to a remedy for it.
  if (!cause.service && pattern.remedy && earlier.length === 0) return undefined
  const isWanted = isDue(sql, pattern, earlier, occasion.workspace, options) && isSound(text)
  return isWanted ? propose(sql, pattern, text, advice, occasion) : undefined
}

/** Keeps what got past a pattern, and proposes it. A proposal that only said what was missing gains it, while untouched. */
export function proposeRemedy(
  sql: Sql,
  occasion: Occasion,
  { pattern: id, cause }: Sighting,
  { remedy, target }: { remedy: Remedy; target?: Named },
  options: Options,
): void {
  const words = adviceFor(cause, remedy, target)
  const text = lessonFor(cause, words)
  const pattern = living(sql, id)
  if (!pattern || !isSound(text)) return
  sql.run('UPDATE lesson_pattern SET remedy = ? WHERE id = ?', JSON.stringify(words), id)
  // One install supplies many modules, for whatever command needs them.
  const advice = digest(isMissing(cause) ? [remedy, remedy.first ? '' : id] : [words])
  const earlier = giving(sql, advice)
  const lack = JSON.stringify(lessonOfLack(cause) ?? null)
  const bare = parsed<Lesson>(sql.all(`${LESSONS} WHERE pattern = ? AND text = ?`, id, lack)).find(isUntouched)
  if (!bare || earlier.length > 0) {
    if (isDue(sql, pattern, earlier, occasion.workspace, options)) propose(sql, pattern, text, advice, occasion)
    return
  }
  sql.run('UPDATE lesson_proposal SET text = ?, revision = revision + 1 WHERE id = ?', JSON.stringify(text), bare.id)
  sql.run('INSERT INTO lesson_advice VALUES (?, ?)', advice, bare.id)
  const { at, session } = occasion
  audit(sql, bare.id, { at, actor: 'proposer', action: 'refine', status: 'pending', session, note: text })
}

/** Takes back a proposal whose failure turned out to be ordinary work, unless a person has touched it. */
export function retract(sql: Sql, { session, at }: Occasion, id: string): void {
  if (!isUntouched(findLesson(sql, id))) return
  sql.run(`UPDATE lesson_proposal SET status = 'rejected' WHERE id = ?`, id)
  audit(sql, id, { at, actor: 'proposer', action: 'reject', status: 'rejected', session, note: MENDED })
}

/** A pattern that no failure has, to carry a lesson that is for none. */
function placeholder(sql: Sql, at: number): Pattern {
  const id = freshId(sql, `written/${at}`)
  const cause: Cause = { kind: 'other', tool: 'none', written: true }
  sql.run(
    'INSERT INTO lesson_pattern (id, signature, cause, first) VALUES (?, ?, ?, ?)',
    id,
    id,
    JSON.stringify(cause),
    at,
  )
  return findPattern(sql, id)
}

/** A person's own lesson, and where it was written. */
export interface Addition {
  words: string
  /** The id of a pattern or of one of its proposals, or a unique prefix. */
  pattern?: string
  workspace?: string
  session?: string
}

/** Adds a person's lesson as pending, or refuses it. Adding one that is already open changes nothing. */
export function addLesson(sql: Sql, addition: Addition, at = Date.now()): { lesson: Lesson; changed: boolean } {
  const { workspace = '', session = null } = addition
  const wanted = addition.pattern === undefined ? undefined : patternOf(sql, addition.pattern)
  if (wanted?.cause.purged)
    throw new Refusal({ en: `Pattern ${wanted.id} is purged.`, zh: `模式 ${wanted.id} 已被清除。` })
  const text = checked(addition.words)
  const same = parsed<Lesson>(sql.all(`${LESSONS} WHERE text = ?`, JSON.stringify(text))).find(
    ({ status, pattern, scope }) =>
      isOpen(status) && pattern === (wanted?.id ?? pattern) && (scope ?? workspace) === workspace,
  )
  if (same) return { lesson: same, changed: false }
  const id = insert(sql, wanted ?? placeholder(sql, at), text, { workspace, at })
  audit(sql, id, { at, actor: 'person', action: 'add', status: 'pending', session, note: text })
  return { lesson: findLesson(sql, id), changed: true }
}
