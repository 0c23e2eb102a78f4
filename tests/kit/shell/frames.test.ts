import { expect, test } from 'bun:test'
import { judgeShell, judgeVerify } from '../../../features/_kit/shell/judge.ts'
import { planShell } from '../../../features/_kit/shell/plan.ts'

const SOURCE = `test('loads', () => {
  assert.equal(config.password, 'gatherer')
  assert.equal(config.user, 'gatherer')
  assert.strictEqual(
    config.apiKey,
    'gatherer',
  )
})`
const failureAt = (place) => `✖ loads (1ms)
  AssertionError [ERR_ASSERTION]: 'hunter' == 'gatherer'
      at TestContext.<anonymous> (${place}:10)
    actual: 'hunter',
    expected: 'gatherer',`

test.each([
  ['/w/test/a.test.js:2', false],
  ['file:///w/test/a.test.js:4', false],
  ['test/a.test.js:2', false],
  ['/w/test/a.test.js:3', true],
  ['/w/test/gone.test.js:2', true],
])('the values of an assertion that failed at %s are quoted: %p', (place, isQuoted) => {
  const plan = planShell('node --test', { read: (path) => (path.endsWith('test/a.test.js') ? SOURCE : undefined) })
  const result = { exitCode: 1, output: failureAt(place) }
  for (const judged of [judgeShell(plan, result), judgeVerify(plan, result)])
    expect(/hunter|gatherer/.test(JSON.stringify(judged))).toBe(isQuoted)
})
