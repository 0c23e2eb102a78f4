import { describe, expect, test } from 'bun:test'
import fc from 'fast-check'
import { judgeShell, judgeVerify } from '../../../features/_kit/shell/judge.ts'
import { planShell } from '../../../features/_kit/shell/plan.ts'
import { rowsOf } from '../../corpora/load.ts'
import { folder } from '../../support/scratch.ts'

/** What real runners printed for projects with nested suites, shared titles and files that do not load. */
const REAL = rowsOf('shell-failures')
const real = (tool, name = 'names') => REAL.find((run) => run.tool === tool && run.case === name).output

const pick = ({ failing, allNamed }) => ({ failing, allNamed })
const named = (command, result, options) =>
  pick(judgeShell(planShell(command, { root: '/app', ...options }), result).checks[0])
const verified = (command, result, options) =>
  pick(judgeVerify(planShell(command, { root: '/app', ...options }), result))
const failed = (output) => ({ exitCode: 1, output })

describe.each(REAL.map((run) => [`${run.tool}: ${run.case}`, run]))('%s', (_, run) => {
  const { command, exitCode, output } = run

  test('names its failing tests, for the agent and as a verify command', () => {
    expect(named(command, run)).toEqual(pick(run))
    expect(verified(command, run)).toEqual(pick(run))
  })

  test('names them alike in another folder, with other lines and timings, in colour and among noise', () => {
    const noise = 'starting a worker\n'.repeat(1500)
    const moved = output
      .replace(/(?<!^ok +\t|^FAIL\t)\/app\b/gm, '/other/copy')
      .replace(/(?<=\.(?:js|rb|py):)\d+|(?<=\(line )\d+|(?<=\d\.)(?=\d+ ?m?s)/g, '7$&')
      .replaceAll('\n', '\x1b[0m\r\n')
    expect(named(command, { exitCode, output: noise + moved + noise }, { root: '/other/copy' })).toEqual(pick(run))
  })

  test('neither invents a name nor calls a shorter list whole, wherever it is cut', () => {
    const lines = output.replace(/\n$/, '').split('\n')
    for (let count = 1; count < lines.length; count += Math.ceil(lines.length / 25)) {
      for (const [filter, kept] of Object.entries({ head: lines.slice(0, count), tail: lines.slice(-count) })) {
        const result = { exitCode: 0, output: `${kept.join('\n')}\n` }
        const { failing = [], allNamed } = named(`${command} 2>&1 | ${filter} -${count}`, result)
        expect(run.failing).toEqual(expect.arrayContaining(failing))
        if (allNamed) expect({ failing, allNamed }).toEqual(pick(run))
      }
    }
  })
})

describe('failing', () => {
  test.each([
    [
      './tests',
      'test/a.c:9:test_adds:FAIL: Expected 5 Was 4\n\n2 Tests 1 Failures 0 Ignored \nFAIL',
      'test/a.c › test_adds',
    ],
    ['./tests', '..\n/app/a.c:9:TEST(Cart, Adds):FAIL\n2 Tests 1 Failures 0 Ignored', 'a.c › TEST(Cart, Adds)'],
    [
      'dotnet test',
      '  Failed App.Cart.Adds(n: 2) [< 1 ms]\nFailed!  - Failed:     1, Passed:     2, Skipped:     0, Total:     3',
      'App.Cart.Adds(n: 2)',
    ],
    ['mix test', '  1) test adds (CartTest)\n\n2 tests, 1 failure', 'adds (CartTest)'],
    [
      'python -m unittest',
      `${'='.repeat(70)}\nFAIL: test_adds (test_a.T)\nRan 2 tests in 0.0s\n\nFAILED (failures=1)`,
      'test_a.T.test_adds',
    ],
  ])('is read from the known format of %s', (command, output, name) => {
    expect(named(command, failed(`${output}\n`))).toEqual({ failing: [name], allNamed: true })
  })

  test('is not whole where two subtests of pytest share a name', () => {
    const output = `${'SUBFAILED(<subtest>) a.py::T::b - assert 0\n'.repeat(2)}2 failed, 1 passed in 0.1s\n`
    expect(named('pytest', failed(output))).toEqual({ failing: ['a.py::T::b (<subtest>)'], allNamed: false })
  })

  test('names a subtest of pytest that a filter kept without the summary', () => {
    const result = { exitCode: 0, output: 'SUBFAILED(i=1) a.py::T::b - assert 0\n' }
    expect(named('pytest | grep FAILED', result)).toEqual({ failing: ['a.py::T::b (i=1)'], allNamed: false })
  })

  test('is absent from a pass, whatever its tests printed', () => {
    expect(named('pytest -s', { exitCode: 0, output: 'FAILED a.py::b\n2 passed in 0.1s\n' })).toEqual({})
  })

  test('goes to the check that failed', () => {
    const { checks } = judgeShell(planShell('tsc && pytest'), failed(real('pytest')))
    expect(checks.map(({ failing }) => failing?.length)).toEqual([undefined, 5])
  })

  test('is bounded, holds no secret, and tells long names apart', () => {
    const report = (ids) => failed(`${ids.map((id) => `FAILED a.py::${id}\n`).join('')}${ids.length} failed in 1s\n`)
    const many = named('pytest', report(Array.from({ length: 201 }, (_, n) => `t${n}`)))
    expect([many.failing.length, many.allNamed]).toEqual([200, false])
    const long = named('pytest', report(['a', 'b'].map((end) => 't'.repeat(300) + end)))
    expect([long.failing.map(({ length }) => length <= 200), long.allNamed]).toEqual([[true, true], true])
    expect(named('pytest', report(['t[redis://u:hunter2@h]'])).failing.join()).not.toContain('hunter2')
  })

  test('keeps its bounds for any mixture of real lines', () => {
    const lines = REAL.flatMap(({ output }) => output.split('\n'))
    fc.assert(
      fc.property(fc.array(fc.constantFrom(...lines), { maxLength: 60, size: 'max' }), (mixed) => {
        const { failing, allNamed } = named('npm test', failed(mixed.join('\n')))
        expect(failing?.every((name) => name !== '' && name.length <= 200) ?? !allNamed).toBe(true)
      }),
      { seed: 1, numRuns: 200 },
    )
  })
})

describe('allNamed', () => {
  const JEST = real('jest')

  test.each([
    ['jest', true],
    ['tsc && jest', true],
    ['node gen.js && jest && echo done', true],
    ['jest && eslint .', false],
    ['jest unit && jest e2e', false],
    ['jest --bail', false],
    ['for d in *; do jest $d || exit 1; done', false],
  ])('of %j is %p, typed or in any kind of script', (body, expected) => {
    const files = { Makefile: `test:\n\t@${body.replaceAll('$', '$$$$')}\n`, 'test.sh': body }
    const options = { script: (_dir, name) => (name === 'test' ? body : undefined), read: (path) => files[path] }
    for (const command of ['npm test', 'make test', './test.sh'])
      expect([command, named(command, failed(JEST), options).allNamed]).toEqual([command, expected])
    expect(verified(body, failed(JEST)).allNamed).toBe(expected)
  })

  test.each([
    ['a type error', "a.ts(1,1): error TS2322: Type 'a' is not assignable\n"],
    ['a coverage threshold', 'Jest: "global" coverage threshold for lines (90%) not met: 50%\n'],
    ['failures of another runner that names none', '3 passed, 1 failed\n'],
    ['another workspace that failed', 'npm error workspace a@1.0.0\nnpm error workspace b@1.0.0\n'],
  ])('is false beside %s', (_, more) => expect(named('npm test', failed(JEST + more)).allNamed).toBe(false))

  test('is false for a run that was cut short or whose output was', () => {
    expect(verified('jest', { exitCode: null, timedOut: true, output: JEST }).allNamed).toBe(false)
    expect(named('go test ./...', { ...failed(real('go')), truncated: true }).allNamed).toBe(false)
  })

  test.each([
    ['mocha', { '.mocharc.yml': 'bail: true' }, false],
    ['mocha', { 'package.json': '{ "mocha": { "bail": true } }' }, false],
    ['vitest', { 'vitest.config.ts': 'export default { test: { bail: 1 } }' }, false],
    ['rspec', { '.rspec': '--fail-fast' }, false],
    ['rspec', { 'spec/spec_helper.rb': 'config.fail_fast = true' }, false],
    ['phpunit', { 'phpunit.xml': '<phpunit stopOnFailure="true">' }, false],
    ['phpunit', { 'phpunit.xml': '<phpunit stopOnFailure="false">' }, true],
    ['vitest', { 'vitest.config.ts': 'export default {\n  // bail: 1\n  bail: 0 }' }, true],
    ['mocha', { 'package.json': '{ "dependencies": { "bail": "2.0.0" } }' }, true],
  ])('of %s with %j is %p', (tool, files, expected) => {
    const output = rowsOf('shell-outputs').find((run) => run.tool === tool && run.case === 'fail').output
    expect(named(tool, failed(output), { root: folder(files) }).allNamed).toBe(expected)
  })

  test('takes in every runner of a verify command', () => {
    const { failing, allNamed } = verified('jest; pytest', failed(JEST + real('pytest')))
    expect([failing.length, allNamed]).toEqual([9, true])
    expect(verified('jest; pytest', failed(`${JEST}Segmentation fault\n`)).allNamed).toBe(false)
  })

  test.each([
    [{}, true],
    [{ 'tests/it.rs': '' }, false],
    [{ 'src/main.rs': '' }, false],
    [{ 'src/a.rs': '/// ```\n/// f()\n/// ```' }, false],
    [{ 'Cargo.toml': '[package]\n[workspace]\nmembers = ["a"]' }, false],
  ])('where Cargo stops at the library of a crate with %j is %p', (files, expected) => {
    const root = folder({ 'Cargo.toml': '[package]\n', 'src/lib.rs': '', ...files })
    expect(named('cargo test', failed(real('cargo', 'first')), { root }).allNamed).toBe(expected)
  })
})
