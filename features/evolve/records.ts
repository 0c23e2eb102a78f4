/** Reads patterns, proposals and their audit trail. */
import { clip, type Found, Refusal, type Text, type Words } from 'dsh-proctor/kit'
import { folded, type Sql } from '../_kit/base/index.ts'
import type { Cause } from './cause.ts'
import type { ACTIONS, Status } from './states.ts'
import { RANK } from './tables.ts'
import type { StoredRemedy } from './wording.ts'

/** The store, or a transaction in it. */
export type Reader = Pick<Sql, 'all'>

export interface Pattern {
  id: string
  cause: Cause
  remedy: StoredRemedy | null
  count: number
  first: number
  last: number
  /** Its latest proposal, with that one's state and the pattern's count when it was made. */
  proposal: string | null
  status: Status | null
  proposed: number
}

export interface Lesson {
  id: string
  pattern: string
  cause: Cause
  count: number
  generation: number
  origin: string
  created: number
  status: Status
  text: Words
  /** 1 while the text is advice that would fit any failure. */
  general: 0 | 1
  /** Goes up whenever the text changes. */
  revision: number
  scope: string | null
  promotion: number | null
}

export interface AuditEntry {
  at: number
  actor: 'proposer' | 'verifier' | 'person'
  action: keyof typeof ACTIONS
  status: Status | 'evaluating'
  session: string | null
  /** The new text, the reason, or a promotion's scope. */
  note: Words | null
}

export interface Query {
  offset: number
  limit: number
  status?: Status
  /** Words that must all be in a row's id, cause or lesson. */
  search?: string
}

const MAX_SEARCH_WORDS = 8
const JSON_COLUMNS = ['cause', 'remedy', 'text', 'note']
const PATTERNS = `SELECT p.id, cause, remedy, p.count, first, last, proposal, status, proposed
  FROM lesson_pattern p LEFT JOIN lesson_proposal l ON l.id = p.proposal`
/** The start of a query for `Lesson` rows, with the proposal as `l` and its pattern as `p`. */
export const LESSONS = 'SELECT l.*, p.cause FROM lesson_proposal l JOIN lesson_pattern p ON p.id = l.pattern'

const LISTS = {
  proposal: {
    select: LESSONS,
    searched: 'l.id || text || cause',
    order: `${RANK}, general, l.count DESC, created DESC`,
  },
  pattern: { select: PATTERNS, searched: `p.id || cause || coalesce(text, '')`, order: 'p.count DESC, last DESC' },
}

const NOUNS = {
  proposal: { en: 'proposal', several: 'proposals', zh: '提案', list: '/evolve list' },
  pattern: { en: 'pattern', several: 'patterns', zh: '模式', list: '/evolve patterns' },
  either: { en: 'proposal or pattern', several: 'ids', zh: '提案或模式', list: '/evolve list' },
}

/** Rows with their JSON columns parsed. */
export function parsed<Row>(rows: readonly Record<string, unknown>[]): Row[] {
  const parse = ([key, value]: [string, unknown]): unknown[] => [
    key,
    typeof value === 'string' && JSON_COLUMNS.includes(key) ? JSON.parse(value) : value,
  ]
  return rows.map((row) => Object.fromEntries(Object.entries(row).map(parse)))
}

/** The one number that a query selects. */
export function scalar(reader: Reader, sql: string, ...params: (string | number | null)[]): number {
  return Number(Object.values(reader.all<object>(sql, ...params)[0] ?? {})[0] ?? 0)
}

function resolve(reader: Reader, kind: keyof typeof NOUNS, typed: string): string {
  const prefix = folded(typed).replace(/^[#<`'"“‘]|[>`'"”’.,:。]{1,2}$/g, '')
  const matches = (table: string): string[] =>
    reader
      .all<{ id: string }>(`SELECT id FROM lesson_${table} WHERE id >= ? AND id < ? LIMIT 6`, prefix, `${prefix}g`)
      .map(({ id }) => id)
  const { en, several, zh, list } = NOUNS[kind]
  const refuse = (problem: Text): never => {
    throw new Refusal({ en: `${problem.en} ${list} shows the ids.`, zh: `${problem.zh}可用 ${list} 查看 id。` })
  }
  if (prefix === '') refuse({ en: `Give a ${en}'s id.`, zh: `请给出${zh}的 id。` })
  const [id, ...others] = kind === 'either' ? [...matches('proposal'), ...matches('pattern')] : matches(kind)
  if (others.length > 0) {
    const some = [id, ...others.slice(0, 4), ...(others.length > 4 ? ['…'] : [])].join(', ')
    refuse({ en: `Several ${several} start with ${prefix}: ${some}.`, zh: `有多个${zh}以 ${prefix} 开头：${some}。` })
  }
  if (id) return id
  const other = kind === 'pattern' ? 'proposal' : 'pattern'
  const shown = clip(typed, 40)
  return prefix.length > 3 && matches(other).length === 1
    ? refuse({ en: `${shown} is a ${other}, not a ${en}.`, zh: `${shown} 是${NOUNS[other].zh}，不是${zh}。` })
    : refuse({ en: `There is no ${en} ${shown}.`, zh: `没有${zh} ${shown}。` })
}

/** The proposal with this id or unique prefix, or a refusal. */
export function findLesson(reader: Reader, typed: string): Lesson {
  return parsed<Lesson>(reader.all(`${LESSONS} WHERE l.id = ?`, resolve(reader, 'proposal', typed)))[0] as Lesson
}

/** The pattern with exactly this id, if there is one. */
export function patternById(reader: Reader, id: string): Pattern | undefined {
  return parsed<Pattern>(reader.all(`${PATTERNS} WHERE p.id = ?`, id))[0]
}

/** The pattern with this id or unique prefix, or a refusal. */
export function findPattern(reader: Reader, typed: string): Pattern {
  return patternById(reader, resolve(reader, 'pattern', typed)) as Pattern
}

/** The pattern that this id or unique prefix names, its own or a proposal's, or a refusal. */
export function patternOf(reader: Reader, typed: string): Pattern {
  const id = resolve(reader, 'either', typed)
  const [proposal] = reader.all<{ pattern: string }>('SELECT pattern FROM lesson_proposal WHERE id = ?', id)
  return findPattern(reader, proposal?.pattern ?? id)
}

function pageOf<Row>(reader: Reader, kind: keyof typeof LISTS, query: Query): Found<Row> {
  const { select, searched, order } = LISTS[kind]
  const { offset, limit, status, search = '' } = query
  const words = folded(search).split(/\s+/).filter(Boolean).slice(0, MAX_SEARCH_WORDS)
  // A pattern with no failure only carries a person's lesson.
  const real = kind === 'pattern' ? ['p.count > 0'] : []
  const conditions = [...(status ? ['status = ?'] : []), ...words.map(() => `instr(lower(${searched}), ?)`)]
  const params = [...(status ? [status] : []), ...words]
  const sql = `${select} WHERE ${[...real, ...conditions].join(' AND ') || 1}`
  const counted = conditions.length > 0 ? `(${sql})` : `lesson_${kind} p WHERE ${real[0] ?? 1}`
  return {
    rows: parsed(reader.all(`${sql} ORDER BY ${order} LIMIT ? OFFSET ?`, ...params, limit, offset)),
    total: scalar(reader, `SELECT count(*) FROM ${counted}`, ...params),
  }
}

/** A page of proposals: those in force or under review before the closed ones, general advice last, then by frequency. */
export function listLessons(reader: Reader, query: Query): Found<Lesson> {
  return pageOf(reader, 'proposal', query)
}

/** A page of patterns, the most frequent first. */
export function listPatterns(reader: Reader, query: Query): Found<Pattern> {
  return pageOf(reader, 'pattern', query)
}

/** A pattern's eight latest sessions, with how often and when it last occurred in each. */
export function sightings(reader: Reader, pattern: string): { session: string; count: number; at: number }[] {
  const sql = `SELECT session, count(*) AS count, max(at) AS at FROM lesson_failure WHERE pattern = ?
    GROUP BY session ORDER BY max(id) DESC LIMIT 8`
  return reader.all(sql, pattern)
}

/** Everything that happened to a proposal, oldest first. */
export function historyOf(reader: Reader, proposal: string): AuditEntry[] {
  const sql = 'SELECT at, actor, action, status, session, note FROM lesson_audit WHERE proposal = ? ORDER BY id'
  return parsed(reader.all(sql, proposal))
}

/** Whether a proposal's text has ever been written to a project file. */
export const wasShared = (reader: Reader, proposal: string): boolean =>
  scalar(reader, `SELECT count(*) FROM lesson_audit WHERE proposal = ? AND action = 'share'`, proposal) > 0
