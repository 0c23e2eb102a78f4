/**
 * Which sessions started with a lesson, and whether its pattern recurred less in them. A session is one sample, since
 * failures within one come in runs. It counts if it used the pattern's tool in a workspace that had already shown the
 * pattern, so the failure that prompted the lesson, and the first in each workspace, are left out. What is left out is
 * counted too, and shown.
 */
import { digest, type Sql } from '../_kit/base/index.ts'
import { KEPT } from './learning.ts'
import { type Lesson, type Reader, scalar } from './records.ts'
import type { Options } from './settings.ts'
import { type Cohort, type Comparison, compare } from './statistics.ts'

export type Arm = 'shown' | 'drawn' | 'held'

export interface Side extends Cohort {
  /** The same sessions in up to `SLICES` consecutive groups, oldest first. */
  slices: Cohort[]
}

/** One comparison of sessions without the lesson and with it. */
export interface Study extends Comparison {
  without: Side
  exposed: Side
  /** The sessions without the lesson were held out at random, and are not simply the earlier ones. */
  controlled: boolean
  /** The window is full, so further sessions change nothing. */
  complete: boolean
  /** The counted sessions alone show an improvement, which is gone with those that failed first in their workspace. */
  isOverturned: boolean
}

/**
 * Why a session is in no comparison. Of those that started with the lesson or were held out: its workspace had not shown
 * the failure, it never used the tool, or the window was full. Of the others, which are known only if they failed: it
 * came before the promotion, or after it with no lesson at its start.
 */
export type Omission = 'new-workspace' | 'held-new-workspace' | 'no-tool' | 'window' | 'before' | 'not-given'

export interface Evaluation extends Study {
  /** The other comparison, where there are both a trial and sessions outside it. */
  other?: Study
  omitted: Record<Omission, Cohort>
}

interface Sample {
  hit: number
  arm?: Arm
}

const SLICES = 8
const HIT = 'EXISTS (SELECT 1 FROM lesson_failure f WHERE f.pattern = p.pattern AND f.session = v.session) AS hit'
const PLACE = 'CROSS JOIN lesson_place p ON p.pattern = ? AND p.workspace = v.workspace'
const ELIGIBLE = `${PLACE} AND v.at > p.first`

function assigned(reader: Reader, { id, pattern, cause, promotion }: Lesson, trial: boolean, limit: number): Sample[] {
  const sql = `SELECT arm, ${HIT} FROM lesson_exposure e
    CROSS JOIN lesson_visit v ON v.session = e.session AND v.tool = ? ${ELIGIBLE}
    WHERE e.pattern IN (?, ?) AND promotion = ? AND (arm != 'shown') = ? ORDER BY e.id LIMIT ?`
  return reader.all(sql, cause.tool, pattern, id, pattern, promotion, Number(trial), limit)
}

const promotedAt = (reader: Reader, { promotion }: Lesson): number =>
  scalar(reader, 'SELECT at FROM lesson_audit WHERE id = ?', promotion) || Number.MAX_SAFE_INTEGER

/** Where the earlier sessions start: after the failures that prompted a proposal, but a person's lesson had none. */
const startOf = (reader: Reader, { id, created }: Lesson): number =>
  scalar(reader, `SELECT count(*) FROM lesson_audit WHERE proposal = ? AND action = 'add'`, id) ? 0 : created

/** The sessions before the promotion that had none of the pattern's lessons: those that count, or the `first` to fail in a workspace. */
function earlier(reader: Reader, lesson: Lesson, limit: number, first = false): Sample[] {
  const { pattern, cause, scope } = lesson
  const sql = `SELECT ${HIT} FROM lesson_visit v ${first ? `${PLACE} AND v.at <= p.first` : ELIGIBLE}
    WHERE v.tool = ? AND v.at > ? AND v.at < ? AND v.workspace = coalesce(?, v.workspace) ${first ? 'AND hit' : ''}
    AND NOT EXISTS (SELECT 1 FROM lesson_exposure e WHERE e.session = v.session AND arm != 'held'
      AND e.pattern IN (SELECT id FROM lesson_proposal WHERE pattern = ? UNION ALL SELECT ?))
    ORDER BY v.at DESC LIMIT ?`
  const span = [startOf(reader, lesson), promotedAt(reader, lesson)]
  return reader.all<Sample>(sql, pattern, cause.tool, ...span, scope, pattern, pattern, limit).reverse()
}

interface Group extends Cohort {
  arm: Arm
  kind: 'no-tool' | 'new-workspace' | 'eligible'
}

/** Every session that started under this promotion, by its arm and by whether it can count. */
function groupsOf(reader: Reader, { id, pattern, cause, promotion }: Lesson): Group[] {
  const sql = `SELECT arm, iif(v.id IS NULL, 'no-tool', iif(v.at > p.first, 'eligible', 'new-workspace')) AS kind,
      count(*) AS sessions, sum(EXISTS (SELECT 1 FROM lesson_failure f WHERE f.pattern = ? AND f.session = e.session)) AS hits
    FROM lesson_exposure e LEFT JOIN lesson_visit v ON v.session = e.session AND v.tool = ?
    LEFT JOIN lesson_place p ON p.pattern = ? AND p.workspace = v.workspace
    WHERE e.pattern IN (?, ?) AND promotion = ? GROUP BY arm, kind`
  return reader.all(sql, pattern, cause.tool, pattern, id, pattern, promotion)
}

/** How many sessions failed that did not start under this promotion: those that began before it, and the others. */
function othersOf(reader: Reader, lesson: Lesson): { before: number; after: number } {
  const { id, pattern, cause, promotion, scope } = lesson
  const sql = `SELECT count(DISTINCT iif(v.at < ?, f.session, NULL)) AS before, count(DISTINCT f.session) AS total
    FROM lesson_failure f LEFT JOIN lesson_visit v ON v.session = f.session AND v.tool = ?
    WHERE f.pattern = ? AND f.workspace = coalesce(?, f.workspace)
    AND NOT EXISTS (SELECT 1 FROM lesson_exposure e WHERE e.pattern IN (?, ?) AND e.session = f.session AND promotion = ?)`
  const params = [promotedAt(reader, lesson), cause.tool, pattern, scope, id, pattern, promotion]
  const { before = 0, total = 0 } = reader.all<{ before: number; total: number }>(sql, ...params)[0] ?? {}
  return { before, after: total - before }
}

function sum(cohorts: readonly Cohort[]): Cohort {
  const total = (key: keyof Cohort): number => cohorts.reduce((all, one) => all + one[key], 0)
  return { sessions: total('sessions'), hits: total('hits') }
}

const failing = (sessions: number): Cohort => ({ sessions, hits: sessions })

function cohort(samples: readonly Sample[]): Cohort {
  return { sessions: samples.length, hits: samples.filter(({ hit }) => hit).length }
}

function side(samples: readonly Sample[]): Side {
  const count = Math.min(SLICES, Math.ceil(samples.length / 5))
  const edge = (slice: number): number => Math.round((slice * samples.length) / count)
  const slices = Array.from({ length: count }, (_, slice) => cohort(samples.slice(edge(slice), edge(slice + 1))))
  return { ...cohort(samples), slices }
}

/** How a new session starts with a lesson that fits. While a trial runs, a digest of the two ids draws the lot. */
export function armFor(reader: Reader, lesson: Lesson, session: string, options: Options): Arm {
  const planned = 2 * options.evaluationWindowSize
  if (options.holdoutShare === 0 || assigned(reader, lesson, true, planned).length === planned) return 'shown'
  const lot = Number.parseInt(digest([lesson.id, session]).slice(0, 8), 16) / 2 ** 32
  return lot < options.holdoutShare ? 'held' : 'drawn'
}

/** Notes how a session started. */
export function recordExposure(sql: Sql, { id, promotion }: Lesson, session: string, arm: Arm): void {
  const insert = 'INSERT OR IGNORE INTO lesson_exposure VALUES (NULL, ?, ?, ?, ?)'
  const added = sql.run(insert, id, session, promotion, arm)
  if (added.changes) sql.run('DELETE FROM lesson_exposure WHERE id <= ?', Number(added.lastInsertRowid) - KEPT)
}

/** Compares two sides. `firsts` is how many sessions of each were left out as the first to fail in their workspace. */
function study(without: Side, exposed: Side, controlled: boolean, firsts: [number, number], options: Options): Study {
  const size = options.evaluationWindowSize
  const information = (sessions: number): number => 1 / (1 / without.sessions + 1 / sessions)
  const progress = controlled
    ? (without.sessions + exposed.sessions) / (2 * size)
    : information(exposed.sessions) / information(size)
  const fewest = Math.min(options.minimumEvaluationSamples, size)
  const run = (a: Cohort, b: Cohort): Comparison => compare(a, b, progress, fewest, options.regressionThreshold)
  const { finding, change } = run(without, exposed)
  const whole = run(sum([without, failing(firsts[0])]), sum([exposed, failing(firsts[1])]))
  const isOverturned = finding === 'improved' && whole.finding !== 'improved'
  return {
    finding: isOverturned ? 'neutral' : finding,
    change,
    without,
    exposed,
    controlled,
    complete: progress === 1,
    isOverturned,
  }
}

/** Compares a pattern's recurrence with and without its lesson. It changes nothing. */
export function evaluate(reader: Reader, lesson: Lesson, options: Options): Evaluation {
  const size = options.evaluationWindowSize
  const groups = groupsOf(reader, lesson)
  const group = (kind: Group['kind'], ...arms: Arm[]): Cohort =>
    sum(groups.filter((one) => one.kind === kind && (arms.length === 0 || arms.includes(one.arm))))
  const firsts = (arm: Arm): number => group('new-workspace', arm).hits

  const trial = assigned(reader, lesson, true, 2 * size)
  const [before, after] = [side(earlier(reader, lesson, size)), side(assigned(reader, lesson, false, size))]
  const [held, drawn] = [
    side(trial.filter(({ arm }) => arm === 'held')),
    side(trial.filter(({ arm }) => arm === 'drawn')),
  ]
  const plain = study(before, after, false, [earlier(reader, lesson, size, true).length, firsts('shown')], options)

  const [eligible, counted] = [group('eligible'), sum([after, held, drawn])]
  const others = othersOf(reader, lesson)
  const omitted = {
    'new-workspace': group('new-workspace', 'shown', 'drawn'),
    'held-new-workspace': group('new-workspace', 'held'),
    'no-tool': group('no-tool'),
    window: { sessions: eligible.sessions - counted.sessions, hits: eligible.hits - counted.hits },
    before: failing(Math.max(0, others.before - before.hits)),
    'not-given': failing(others.after),
  }
  if (trial.length === 0) return { ...plain, omitted }
  const controlled = study(held, drawn, true, [firsts('held'), firsts('drawn')], options)
  // A trial that was stopped short will never say more.
  const isAbandoned = options.holdoutShare === 0 && controlled.finding === 'insufficient'
  if (isAbandoned && before.sessions + after.sessions > 0) return { ...plain, omitted, other: controlled }
  return { ...controlled, omitted, other: before.sessions + after.sessions > 0 ? plain : undefined }
}
