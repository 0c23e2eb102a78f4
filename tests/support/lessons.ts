/** Fills the evolver's tables through its own code, without DSH. It runs under Node too. */

import { Store } from '../../features/_kit/base/store.ts'
import { armFor, evaluate, recordExposure } from '../../features/evolve/evaluation.ts'
import { recordFailure, recordVisit } from '../../features/evolve/learning.ts'
import { proposeForLack } from '../../features/evolve/proposing.ts'
import { patternById } from '../../features/evolve/records.ts'
import { review } from '../../features/evolve/review.ts'
import { optionsOf } from '../../features/evolve/settings.ts'
import { LESSON_TABLES } from '../../features/evolve/tables.ts'

export const DEFAULTS = optionsOf()
export const missing = (subject) => ({ kind: 'missing-program', tool: 'shell', subject })

/** The store in a plugin folder, such as `<DSH home>/proctor`. */
export function openStore(folder) {
  const store = new Store(folder, () => undefined)
  store.define(LESSON_TABLES)
  return store
}

/** A seeded stream of numbers from 0 to 1. */
export function randoms(seed) {
  let state = seed
  return () => {
    state = (state + 0x9e3779b9) | 0
    const a = Math.imul(state ^ (state >>> 16), 0x21f0aaad)
    const b = Math.imul(a ^ (a >>> 15), 0x735a2d97)
    return ((b ^ (b >>> 15)) >>> 0) / 2 ** 32
  }
}

/** Records `times` failures in one session, and returns the id of the pattern's proposal. */
export function fail(sql, cause, { times = 1, session = 'seed', workspace = 'w', at = 1, options = DEFAULTS } = {}) {
  recordVisit(sql, { session, workspace, at }, cause.tool)
  let pattern
  for (let n = 0; n < times; n++) {
    pattern = recordFailure(sql, { session, workspace, at }, cause, options)
    proposeForLack(sql, { session, workspace, at }, { pattern, cause }, options)
  }
  return pattern && patternById(sql, pattern).proposal
}

/** Accepts and promotes a proposal, after editing it if there are `words`. */
export function promote(sql, id, { words, scope, at } = {}) {
  if (words) review(sql, { move: 'edit', id, words }, at)
  review(sql, { move: 'accept', id }, at)
  return review(sql, { move: 'promote', id, scope }, at).lesson
}

/** Adds failures, ten to a session, spread evenly over `patterns` causes. */
export function fill(store, failures, patterns) {
  store.transaction((sql) => {
    for (let n = 0; n < failures; n++)
      fail(sql, missing(`tool-${n % patterns}`), { session: `fill-${Math.floor(n / 10)}`, at: n + 1 })
  })
}

/**
 * One lesson's life: its first failure, `sessions` sessions at the rate `before`, its promotion, and as many at the rate
 * `after`; with a holdout, twice as many after a promotion at once. A session that fails does so up to twelve times.
 * Returns an evaluation after every `every` sessions.
 */
export function live(sql, { random, before, after, sessions = 100, every = sessions, holdoutShare = 0 }) {
  const options = { ...DEFAULTS, holdoutShare }
  const cause = missing('python')
  const salt = random()
  let at = 1
  const run = (rate) =>
    fail(sql, cause, { session: `${salt}-${at}`, at, times: random() < rate ? Math.ceil(12 * random() ** 3) : 0 })
  const id = fail(sql, cause)
  for (at++; !holdoutShare && at <= sessions + 1; at++) run(before)
  const lesson = promote(sql, id, { at: at++ })
  const looks = []
  for (let n = 1; n <= (holdoutShare ? 2 : 1) * sessions; n++, at++) {
    const arm = armFor(sql, lesson, `${salt}-${at}`, options)
    recordExposure(sql, lesson, `${salt}-${at}`, arm)
    run(arm === 'held' ? before : after)
    if (n % every === 0) looks.push(evaluate(sql, lesson, options))
  }
  return looks
}

/** The share of `runs` lives that were called improved: at `any` look, and at the `last`. */
export function simulate(store, runs, scenario) {
  const random = randoms(1)
  // A savepoint's journal would otherwise go to a file.
  store.all('PRAGMA temp_store = MEMORY')
  const lives = store.transaction((sql) =>
    Array.from({ length: runs }, () => {
      sql.run('SAVEPOINT life')
      const looks = live(sql, { random, ...scenario })
      sql.run('ROLLBACK TO life')
      sql.run('RELEASE life')
      return looks.map(({ finding }) => finding === 'improved')
    }),
  )
  const share = (test) => lives.filter(test).length / runs
  return { any: share((looks) => looks.includes(true)), last: share((looks) => looks.at(-1)) }
}
