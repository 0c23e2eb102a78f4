import { describe, expect, test } from 'bun:test'
import fc from 'fast-check'
import { describeEntry, describeEvaluation } from '../../../features/evolve/describe.ts'
import { armFor, evaluate, recordExposure } from '../../../features/evolve/evaluation.ts'
import { KEPT, recordFailure } from '../../../features/evolve/learning.ts'
import { addLesson, BACKLOG, proposeRemedy } from '../../../features/evolve/proposing.ts'
import { purge } from '../../../features/evolve/purge.ts'
import { findLesson, historyOf, listLessons, listPatterns, scalar } from '../../../features/evolve/records.ts'
import { review } from '../../../features/evolve/review.ts'
import { compare } from '../../../features/evolve/statistics.ts'
import { race } from '../../support/lesson-writers.ts'
import { DEFAULTS, fail, fill, live, missing, openStore, promote, randoms } from '../../support/lessons.ts'
import { folder, later, storeFolder } from '../../support/scratch.ts'
import { untranslated } from '../../support/untranslated.ts'

const PYTHON = missing('python')
const OCCASION = { session: 's', workspace: 'w', at: 2 }
const MAKE_FIRST = { remedy: { first: [{ command: 'make' }] }, target: { command: 'ctest' } }
const ALL = { offset: 0, limit: 1000 }

function newStore() {
  const store = openStore(storeFolder())
  later(() => store.close())
  return store
}
const withSql = (run) => () => newStore().transaction((sql) => void run(sql))

describe('a pattern', () => {
  const RED = { kind: 'assertion', tool: 'shell', program: 'mocha', line: 'AssertionError: … == …' }
  const record = (sql, detail, workspace) =>
    recordFailure(sql, { ...OCCASION, workspace }, { ...RED, detail }, DEFAULTS)

  test(
    'that was stored with no detail keeps its failures, but only where it had been seen',
    withSql((sql) => {
      const stored = record(sql, undefined, 'w')
      expect([record(sql, 'a', 'w'), record(sql, 'b', 'w')]).toEqual([stored, stored])
      expect(new Set([stored, record(sql, 'a', 'other'), record(sql, 'b', 'other')]).size).toBe(3)
    }),
  )

  test('that was purged takes the same line from another test too', () => {
    const store = newStore()
    const id = store.transaction((sql) => record(sql, 'a', 'w'))
    purge(store, id)
    expect(store.transaction((sql) => [record(sql, 'a', 'w'), record(sql, 'b', 'other')])).toEqual([id, id])
  })
})

test(
  'an audit trail has no English in Chinese',
  withSql((sql) => {
    const trail = historyOf(sql, promote(sql, fail(sql, PYTHON)).id).map((entry) => describeEntry(entry).zh)
    expect([trail.length, untranslated(trail.join('\n'))]).toEqual([4, []])
  }),
)

describe('a proposal', () => {
  test(
    'is not made for a failure that names nothing missing, though its pattern is listed',
    withSql((sql) => {
      expect(fail(sql, { kind: 'assertion', tool: 'shell', program: 'pytest' }, { times: 20 })).toBeNull()
      expect([listPatterns(sql, ALL).total, listLessons(sql, ALL).total]).toEqual([1, 0])
    }),
  )

  test(
    'for a remedy is not made again while it stands, however reworded, and waits after a rejection',
    withSql((sql) => {
      const cause = { kind: 'bad-import', tool: 'shell', program: 'node' }
      const recover = (workspace = 'w') => {
        const occasion = { ...OCCASION, workspace }
        const pattern = recordFailure(sql, occasion, cause, DEFAULTS)
        proposeRemedy(sql, occasion, { pattern, cause }, MAKE_FIRST, DEFAULTS)
        return listLessons(sql, ALL).total
      }
      expect(recover()).toBe(1)
      const [{ id }] = listLessons(sql, ALL).rows
      promote(sql, id, { words: 'Build first.', scope: 'w' })
      expect(recover()).toBe(1)
      review(sql, { move: 'rollback', id, words: 'No' })
      expect([recover(), recover(), recover(), recover()]).toEqual([1, 1, 1, 2])
    }),
  )

  test(
    'stays promoted, with its figures, when it is saved unchanged in either language',
    withSql((sql) => {
      const lesson = promote(sql, fail(sql, PYTHON))
      for (const words of [lesson.text.en, `${lesson.text.zh}\n`])
        expect(review(sql, { move: 'edit', id: lesson.id, words })).toEqual({ lesson, changed: false })
    }),
  )

  test(
    "keeps the spaces and line breaks of a person's text",
    withSql((sql) => {
      const words = 'Build in order:\n\n  1.  make\n\t2.  ctest'
      const edited = review(sql, { move: 'edit', id: fail(sql, PYTHON), words: words.replaceAll('\n', '\r\n') })
      expect([edited.lesson.text, addLesson(sql, { words: `${words}!` }).lesson.text]).toEqual([words, `${words}!`])
    }),
  )

  test(
    'follows its states under any moves, and each change is one audit entry',
    withSql((sql) => {
      const NEXT = {
        pending: { accept: 'accepted', reject: 'rejected', edit: 'pending' },
        accepted: { accept: 'accepted', promote: 'promoted', reject: 'rejected', edit: 'pending' },
        promoted: { promote: 'promoted', rollback: 'superseded', edit: 'pending' },
        rejected: { reject: 'rejected' },
        superseded: { rollback: 'superseded' },
      }
      let serial = 0
      const moves = fc.array(fc.constantFrom('accept', 'promote', 'edit', 'reject', 'rollback'))
      const holds = fc.property(moves, (moves) => {
        const id = fail(sql, missing(`tool-${serial++}`))
        const trail = ['evaluating', 'pending']
        for (const move of moves) {
          const status = trail.at(-1)
          const next = NEXT[status][move]
          const run = () => review(sql, { move, id, words: `Words ${serial++}` }).lesson.status
          if (next) expect(run()).toBe(next)
          else expect(run).toThrow(`it is ${status}`)
          if (next && (next !== status || move === 'edit')) trail.push(next)
        }
        expect(historyOf(sql, id).map(({ status }) => status)).toEqual(trail)
      })
      fc.assert(holds, { seed: 6, numRuns: 150 })
    }),
  )

  test('and its audit trail cannot be deleted or rewritten', () => {
    const store = newStore()
    store.transaction((sql) => fail(sql, PYTHON))
    for (const change of [
      'DELETE FROM lesson_audit',
      "UPDATE lesson_audit SET actor = ''",
      'DELETE FROM lesson_proposal',
    ])
      expect(() => store.transaction((sql) => sql.run(change))).toThrow('allows no')
  })

  test(
    'comes again five failures after the last one was made, once that is closed',
    withSql((sql) => {
      const id = fail(sql, PYTHON, { times: 3 })
      review(sql, { move: 'reject', id, words: 'No' })
      expect(fail(sql, PYTHON, { times: 2 })).toBe(id)
      const next = fail(sql, PYTHON)
      expect(findLesson(sql, next)).toMatchObject({ generation: 2, status: 'pending' })
      expect(fail(sql, PYTHON, { times: 20 })).toBe(next)
    }),
  )

  test(
    'waits for a recurrence while there is a backlog',
    withSql((sql) => {
      for (let n = 0; n < BACKLOG; n++) fail(sql, missing(`tool-${n}`))
      expect(fail(sql, PYTHON, { times: 4 })).toBeNull()
      expect(fail(sql, PYTHON)).toMatch(/^[\da-f]{8}$/)
    }),
  )

  test(
    'gains a remedy only while no person has touched it, and a move on the older text is refused',
    withSql((sql) => {
      const [fresh, accepted, edited] = ['a', 'b', 'c'].map((name) => fail(sql, missing(name)))
      review(sql, { move: 'accept', id: accepted })
      review(sql, { move: 'edit', id: edited, words: 'Mine.' })
      const gained = [fresh, accepted, edited].map((id) => {
        proposeRemedy(sql, OCCASION, findLesson(sql, id), { remedy: { use: 'python3' } }, DEFAULTS)
        return JSON.stringify(findLesson(sql, id).text).includes('python3')
      })
      expect(gained).toEqual([true, false, false])
      expect(() => review(sql, { move: 'accept', id: fresh, revision: 1 })).toThrow('has changed')
    }),
  )
})

describe('the records', () => {
  test(
    'drop old failures with their sessions and unproposed patterns, but never a proposal',
    withSql((sql) => {
      const ids = Array.from({ length: BACKLOG + 1 }, (_, n) => fail(sql, missing(`tool-${n}`)))
      sql.run("INSERT INTO lesson_failure VALUES (?, '', '', '', 2)", KEPT)
      fail(sql, missing('tool-0'), { times: ids.length, session: 'late', at: 3 })
      expect(scalar(sql, 'SELECT count(*) FROM lesson_failure WHERE at = 1')).toBe(0)
      expect(sql.all('SELECT session FROM lesson_visit')).toEqual([{ session: 'late' }])
      expect(scalar(sql, 'SELECT count(*) FROM lesson_place')).toBe(1)
      expect([listPatterns(sql, ALL).total, listLessons(sql, ALL).total]).toEqual([BACKLOG, BACKLOG])
      expect(historyOf(sql, ids[1])).toHaveLength(2)
    }),
  )

  test('are filtered by words that stay text', () => {
    const store = newStore()
    fill(store, 30, 30)
    const total = (search) => listPatterns(store, { ...ALL, search }).total
    expect(['', 'ＴＯＯＬ-2 found', '%', "' OR 1 --"].map(total)).toEqual([30, 11, 0, 0])
  })

  test('lose nothing to two writers at once', async () => {
    expect(await race(folder(), { count: 100 })).toEqual({ acknowledged: 200, lost: 0, intact: true })
  })

  test('lose nothing acknowledged to kill -9', async () => {
    const home = storeFolder()
    for (const killAfter of [5, 40]) {
      const result = await race(home, { count: 1e6, killAfter })
      expect(result).toMatchObject({ lost: 0, intact: true })
      expect(result.acknowledged).toBeGreaterThanOrEqual(2 * killAfter)
    }
  })
})

describe('an evaluation', () => {
  test("has Newcombe's published interval for 56 of 70 against 48 of 80", () => {
    const { change } = compare({ sessions: 80, hits: 48 }, { sessions: 70, hits: 56 }, (2.1 / 1.96) ** 2, 5, 0)
    expect([change.low.toFixed(4), change.high.toFixed(4)]).toEqual(['0.0524', '0.3339'])
  })

  test(
    'counts a session once, and only one that had a chance to show this pattern',
    withSql((sql) => {
      const id = fail(sql, PYTHON, { times: 9, session: 'trigger', at: 1 })
      fail(sql, PYTHON, { times: 30, session: 'run of failures', at: 2 })
      fail(sql, missing('cargo'), { session: 'another pattern', at: 3 })
      fail(sql, PYTHON, { times: 0, session: 'elsewhere', workspace: 'x', at: 4 })
      fail(sql, PYTHON, { session: 'first there', workspace: 'x', at: 5 })
      fail(sql, { kind: 'tool', tool: 'read' }, { session: 'no shell', at: 6 })
      const lesson = promote(sql, id, { at: 7 })
      for (const session of ['exposed', 'only talked']) recordExposure(sql, lesson, session, 'shown')
      fail(sql, PYTHON, { times: 0, session: 'exposed', at: 8 })
      fail(sql, PYTHON, { session: 'told on recurrence', at: 9 })
      expect(evaluate(sql, lesson, DEFAULTS)).toMatchObject({
        finding: 'insufficient',
        without: { sessions: 2, hits: 1 },
        exposed: { sessions: 1, hits: 0 },
        omitted: { before: { hits: 2 }, 'no-tool': { sessions: 1 }, 'not-given': { hits: 1 } },
      })

      const again = promote(sql, id, { words: 'Use python3.', at: 10 })
      expect(evaluate(sql, again, DEFAULTS)).toMatchObject({ without: { sessions: 3 }, exposed: { sessions: 0 } })
    }),
  )

  test(
    'shows the sessions that it leaves out, and claims no improvement that they would undo',
    withSql((sql) => {
      const id = fail(sql, PYTHON)
      for (let n = 0; n < 60; n++) fail(sql, PYTHON, { times: Number(n % 4 > 0), session: `before-${n}`, at: 2 })
      const lesson = promote(sql, id, { at: 3 })
      const start = (session, times, workspace) => {
        recordExposure(sql, lesson, session, 'shown')
        fail(sql, PYTHON, { times, session, workspace, at: 4 })
      }
      for (let n = 0; n < 12; n++) start(`after-${n}`, Number(n === 0), 'w')
      expect(evaluate(sql, lesson, DEFAULTS).finding).toBe('improved')
      for (let n = 0; n < 9; n++) start(`first-${n}`, Number(n > 0), `new-${n}`)
      expect(evaluate(sql, lesson, DEFAULTS)).toMatchObject({
        finding: 'neutral',
        isOverturned: true,
        exposed: { sessions: 12, hits: 1 },
        omitted: { 'new-workspace': { sessions: 9, hits: 8 } },
      })
    }),
  )

  test(
    'keeps the earlier comparison once a holdout begins, and leads with it if the holdout is stopped short',
    withSql((sql) => {
      const [{ omitted, other, ...before }] = live(sql, { random: randoms(1), before: 0.5, after: 0.1, sessions: 60 })
      const [lesson] = listLessons(sql, ALL).rows
      recordExposure(sql, lesson, 'held', 'held')
      fail(sql, PYTHON, { session: 'held', at: 999 })
      expect(evaluate(sql, lesson, { ...DEFAULTS, holdoutShare: 0.5 })).toMatchObject({
        controlled: true,
        other: before,
      })
      const stopped = evaluate(sql, lesson, DEFAULTS)
      expect(stopped).toMatchObject({ ...before, other: { controlled: true, finding: 'insufficient' } })
      expect(describeEvaluation(stopped).other[0].en).toBe('The holdout, which was stopped early:')
    }),
  )

  test(
    "of a person's lesson for a pattern counts the sessions before it was written, beside the pattern's other lessons",
    withSql((sql) => {
      const other = promote(sql, fail(sql, PYTHON), { at: 4 })
      fail(sql, PYTHON, { session: 'earlier', at: 2 })
      const own = promote(sql, addLesson(sql, { words: 'Use python3.', pattern: other.pattern }, 3).lesson.id, {
        at: 4,
      })
      for (const lesson of [other, own]) recordExposure(sql, lesson, 'later', 'shown')
      fail(sql, PYTHON, { times: 0, session: 'later', at: 5 })
      expect(evaluate(sql, own, DEFAULTS)).toMatchObject({ without: { sessions: 1 }, exposed: { sessions: 1 } })
    }),
  )

  test(
    'finds harm, and leaves the lesson promoted',
    withSql((sql) => {
      expect(live(sql, { random: randoms(1), before: 0.1, after: 0.6 })).toMatchObject([
        { finding: 'regressed', complete: true },
      ])
      expect(listLessons(sql, ALL).rows[0].status).toBe('promoted')
    }),
  )

  test(
    'holds out about its share, and nobody once the trial is complete',
    withSql((sql) => {
      const last = live(sql, { random: randoms(1), before: 0.4, after: 0.2, holdoutShare: 0.25 }).at(-1)
      expect(last).toMatchObject({ controlled: true, complete: true })
      expect(Math.abs(last.without.sessions - 50)).toBeLessThan(15)
      const options = { ...DEFAULTS, holdoutShare: 0.5 }
      expect(armFor(sql, listLessons(sql, ALL).rows[0], 'later', options)).toBe('shown')
    }),
  )
})
