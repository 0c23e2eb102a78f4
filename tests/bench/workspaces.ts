/** Large repositories for the benchmarks. */
import { failing } from '../support/projects.ts'
import { folder } from '../support/scratch.ts'

const COMMIT =
  'git init -qb main && git add -A && git -c gc.auto=0 -c user.name=t -c user.email=t@example.com commit -qm start'

/** The small failing project with these files too, committed on `main`. */
export function repository(files = {}) {
  const cwd = folder({ ...failing, '.gitignore': 'node_modules\n*.log\n', ...files })
  Bun.spawnSync(['sh', '-c', COMMIT], { cwd })
  return cwd
}

const numbered = (count, file) => Object.fromEntries(Array.from({ length: count }, (_, n) => file(n)))

/** One of `count` files, twenty to a folder, a tenth of them tests. */
export const workspace = (count) =>
  repository(
    numbered(count, (n) => [
      `pkg${n % 40}/mod${Math.floor(n / 800)}/f${n}${n % 10 === 0 ? '.test' : ''}.ts`,
      `export const value${n} = ${n}\n`.repeat(40),
    ]),
  )

const testFile = (n) => {
  const cases = Array.from(
    { length: 25 },
    (_, row) =>
      `test('row ${n}.${row}', () => {\n  const got = oldTotal(${n}, ${row})\n  assert.equal(got, ${n + row})\n})\n`,
  )
  return `const assert = require('node:assert')\nconst { test } = require('node:test')\nconst { oldTotal } = require('../../total.js')\n\n${cases.join('\n')}`
}

/** One whose `count` test files all call `oldTotal`. */
export const testsOfOneName = (count) =>
  repository({
    'total.js': 'function oldTotal(a, b) {\n  return a + b\n}\nmodule.exports = { oldTotal }\n',
    ...numbered(count, (n) => [`spec/part${n % 40}/t${n}.test.js`, testFile(n)]),
  })
