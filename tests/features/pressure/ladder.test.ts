import { expect, test } from 'bun:test'
import fc from 'fast-check'
import { fail, levelOf, pass, placeOf } from '../../../features/pressure/ladder.ts'

const check = (key, outcome, failed) => ({
  key,
  command: key,
  kind: 'suite',
  outcome,
  counts: { passed: 0, failed, skipped: 0 },
})

test('a level never falls but by a pass of its own check, and rises by at most two', () => {
  const event = fc.record({
    key: fc.constantFrom('a', 'b', 'c'),
    failed: fc.nat(4),
    source: fc.constantFrom('', 'x', 'y'),
    line: fc.nat(30),
  })
  fc.assert(
    fc.property(fc.array(event, { maxLength: 40 }), (events) => {
      const problems = []
      const levels = () => Object.fromEntries(problems.map((problem) => [problem.keys[0], levelOf(problem)]))
      for (const { key, failed, source, line } of events) {
        const { [key]: before = 0, ...others } = levels()
        const failure = { key, program: key, error: 'no', signature: 's' }
        if (failed === 0) pass(problems, [check(key, 'pass', 0)], [])
        else fail(problems, failure, check(key, 'fail', failed), key, { source, tweak: { path: 'f', line } })
        const { [key]: after, ...rest } = levels()
        expect(rest).toEqual(others)
        expect(failed === 0 ? [undefined] : [before, before + 1, before + 2].filter((level) => level <= 4)).toContain(
          after,
        )
      }
    }),
    { seed: 11, numRuns: 300 },
  )
})

test('placeOf spans the lines that differ', () => {
  expect(placeOf('a\nb\nc', 'a\nx\ny\nc')).toEqual({ line: 1, lines: 2 })
  expect(placeOf('a\na', 'a\na\na')).toEqual({ line: 2, lines: 1 })
})
