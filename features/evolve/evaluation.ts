/**
 * Which sessions started with a lesson, and whether its pattern recurred less in them. A session is one sample, since
 * failures within one come in runs. It counts if it used the pattern's tool in a workspace that had already shown the
 * pattern, so the failure that prompted the lesson, and the first in each workspace, are left out.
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

export interface Evaluation extends Comparison {
  without: Side
  exposed: Side
  /** The sessions without the lesson were held out at random, and are not simply the earlier ones. */
  controlled: boolean
  /** The window is full, so further sessions change nothing. */
  complete: boolean
}

interface Sample {
  hit: number
  arm?: Arm
}

const SLICES = 8
const HIT = 'EXISTS (SELECT 1 FROM lesson_failure f WHERE f.pattern = p.pattern AND f.session = v.session) AS hit'
const ELIGIBLE = 'CROSS JOIN lesson_place p ON p.pattern = ? AND p.workspace = v.workspace AND v.at > p.first'

function assigned(reader: Reader, { pattern, cause, promotion }: Lesson, trial: boolean, limit: number): Sample[] {
  const sql = `SELECT arm, ${HIT} FROM lesson_exposure e
    CROSS JOIN lesson_visit v ON v.session = e.session AND v.tool = ? ${ELIGIBLE}
    WHERE e.pattern = ? AND promotion = ? AND (arm != 'shown') = ? ORDER BY e.id LIMIT ?`
  return reader.all(sql, cause.tool, pattern, pattern, promotion, Number(trial), limit)
}

function earlier(reader: Reader, { pattern, cause, created, promotion, scope }: Lesson, limit: number): Sample[] {
  const promoted = scalar(reader, 'SELECT at FROM lesson_audit WHERE id = ?', promotion) || Number.MAX_SAFE_INTEGER
  const sql = `SELECT ${HIT} FROM lesson_visit v ${ELIGIBLE}
    WHERE v.tool = ? AND v.at > ? AND v.at < ? AND v.workspace = coalesce(?, v.workspace)
    AND NOT EXISTS (SELECT 1 FROM lesson_exposure e WHERE e.pattern = p.pattern AND e.session = v.session AND arm != 'held')
    ORDER BY v.at DESC LIMIT ?`
  return reader.all<Sample>(sql, pattern, cause.tool, created, promoted, scope, limit).reverse()
}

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
export function recordExposure(sql: Sql, { pattern, promotion }: Lesson, session: string, arm: Arm): void {
  const insert = 'INSERT OR IGNORE INTO lesson_exposure VALUES (NULL, ?, ?, ?, ?)'
  const added = sql.run(insert, pattern, session, promotion, arm)
  if (added.changes) sql.run('DELETE FROM lesson_exposure WHERE id <= ?', Number(added.lastInsertRowid) - KEPT)
}

/** Compares a pattern's recurrence with and without its lesson. It changes nothing. */
export function evaluate(reader: Reader, lesson: Lesson, options: Options): Evaluation {
  const size = options.evaluationWindowSize
  const trial = assigned(reader, lesson, true, 2 * size)
  const controlled = trial.length > 0
  const without = side(controlled ? trial.filter(({ arm }) => arm === 'held') : earlier(reader, lesson, size))
  const exposed = side(controlled ? trial.filter(({ arm }) => arm === 'drawn') : assigned(reader, lesson, false, size))
  const information = (sessions: number): number => 1 / (1 / without.sessions + 1 / sessions)
  const progress = controlled ? trial.length / (2 * size) : information(exposed.sessions) / information(size)
  const fewest = Math.min(options.minimumEvaluationSamples, size)
  const comparison = compare(without, exposed, progress, fewest, options.regressionThreshold)
  return { ...comparison, without, exposed, controlled, complete: progress === 1 }
}
