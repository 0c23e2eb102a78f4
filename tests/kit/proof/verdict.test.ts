import { describe, expect, test } from 'bun:test'
import fc from 'fast-check'
import { covers } from '../../../features/_kit/proof/covers.ts'
import { want } from '../../../features/_kit/proof/project-checks.ts'
import { stampOf } from '../../../features/_kit/proof/stamp.ts'
import { judge } from '../../../features/_kit/proof/verdict.ts'
import { wholeRun } from '../../../features/_kit/proof/watch-run.ts'
import { judgeShell } from '../../../features/_kit/shell/judge.ts'
import { planShell } from '../../../features/_kit/shell/plan.ts'

const scripts = { all: 'tsc && jest', one: 'jest', odd: 'tsc && mystery' }
const check = (command, exitCode, output = '') =>
  judgeShell(planShell(command, { root: '/app', script: (_, name) => scripts[name] }), { exitCode, output }).checks[0]

const NONE = new Map()
const stampFor = (changes) => stampOf({ base: '', changes, documents: NONE })

function assess(changes, runs, { scratch = new Set(), ...more } = {}) {
  const work = new Map([...changes].filter(([path]) => !scratch.has(path)))
  const facts = { documents: NONE, terms: { checks: [] }, testChanges: [], gaming: [], hasTests: false, blind: false }
  return judge({ ...facts, stamp: stampFor(changes), changes: work, scratch, runs, ...more })
}

/**
 * Plays events: `edit a.js`, `add a.js`, `undo a.js`, `scratch a.js` (it turns out to be an experiment), `prepare`, or
 * `[command, exitCode, output]`.
 */
function play(...events) {
  let changes = new Map()
  let setUp = 0
  const [runs, scratch] = [[], new Set()]
  for (const [index, event] of events.entries()) {
    if (Array.isArray(event)) {
      const run = check(...event)
      runs.push({
        ...run,
        variables: run.env,
        signature: event[2] ?? '',
        source: stampFor(changes),
        setUp,
        by: 'agent',
      })
      continue
    }
    const [action, path] = event.split(' ')
    changes = new Map(changes)
    setUp++
    if (action === 'undo') changes.delete(path)
    else if (action === 'scratch') scratch.add(path)
    else if (path) changes.set(path, { path, how: action === 'add' ? 'added' : 'edited', version: String(index) })
  }
  return assess(changes, runs, { scratch })
}

describe('covers()', () => {
  test.each([
    ['npm test > out.log; echo $?', 'npm test'],
    ['npm test', 'npm test -- a.test.js'],
    ['pytest', 'pytest tests/a.py -k adds'],
    ['pytest tests', 'cd tests && pytest a.py::adds'],
    ['pytest -k "adds or zero"', 'pytest -k adds'],
    ['python -m unittest sums', 'python -m unittest sums.Sum.test_adds'],
    ['go test ./...', 'go test ./sum -run TestAdds'],
    ['cargo test --workspace', 'cargo test -p sum adds'],
    ['npm run all', 'npx jest a.test.js'],
    ['npx jest', 'npm run one'],
  ])('%s covers %s', (pass, failure) => expect(covers(check(pass, 0, '0\n'), check(failure, 1))).toBe(true))

  test.each([
    ['npm run lint', 'npm test'],
    ['npm run test:other', 'npm test'],
    ['npm test -- -t adds', 'npm test'],
    ['node --test a.test.js', 'npm test'],
    ['npm test', 'cd web && npm test'],
    ['npm test', 'npm test -w web'],
    ['pytest tests/a', 'pytest tests/ab'],
    ['pytest --lf', 'pytest'],
    ['pytest --ignore tests/a.py', 'pytest'],
    ['pytest -k "not adds"', 'pytest -k "not adds or zero"'],
    ['go test .', 'go test ./sum'],
    ['go test ./...', 'go test -tags=slow ./...'],
    ['npx jest', 'npm run all'],
    ['tsc', 'npm run odd'],
    ['git stash && npm test', 'npm test'],
  ])('%s does not cover %s', (pass, failure) => expect(covers(check(pass, 0), check(failure, 1))).toBe(false))

  test("the project's test task covers its runner, once both are seen to be that runner", () => {
    const failure = check('pytest tests/a.py', 1, '1 failed in 0.1s')
    expect(covers(check('make test', 0, '9 passed in 0.1s'), failure)).toBe(true)
    expect(covers(check('make test', 0, 'Tests: 9 passed, 9 total'), failure)).toBe(false)
  })
})

describe('judge()', () => {
  const A_FAILS = ['pytest', 1, 'FAILED tests/a.py::adds\n1 failed in 0.1s']
  const NO_PYTEST = ['pytest', 127, 'bash: pytest: command not found']

  test.each([
    ['nothing changed', [['npm test', 1]], 'unchanged'],
    ['no check ran', ['edit a.js'], 'unverified no-check'],
    ['the suite passed', ['edit a.js', ['tsc', 0], ['npm test', 0]], 'verified suite'],
    ['only a build passed', ['edit a.js', ['tsc', 0]], 'verified build'],
    ['an edit followed the pass', ['edit a.js', ['npm test', 0], 'edit a.js'], 'unverified stale'],
    ['an edit followed the failure', ['edit a.js', ['npm test', 1], 'edit a.js'], 'unverified stale'],
    ['a tested edit was undone', ['edit a.js', 'edit b.js', ['npm test', 0], 'undo b.js'], 'unverified stale'],
    ['a needed file was removed', ['edit a.js', 'add b.js', ['npm test', 0], 'undo b.js'], 'unverified stale'],
    [
      'an experiment was removed',
      ['edit a.js', 'add b.js', ['npm test', 0], 'undo b.js', 'scratch b.js'],
      'verified suite',
    ],
    ['an experiment was run later', ['edit a.py', ['pytest', 0], 'add try.py', 'scratch try.py'], 'verified suite'],
    ['a script was added later and never run', ['edit a.py', ['pytest', 0], 'add try.py'], 'unverified stale'],
    ['a failure became a pass by itself', ['edit a.js', ['npm test', 1], ['npm test', 0]], 'unverified flaky'],
    [
      'it then passed once more',
      ['edit a.js', ['npm test', 1], ['npm test', 0], 'prepare', ['npm test', 0]],
      'unverified flaky',
    ],
    [
      'a failure became a pass after some set-up',
      ['edit a.js', ['npm test', 1], 'prepare', ['npm test', 0]],
      'verified suite',
    ],
    ['a failure became a pass with a variable', ['edit a.js', ['npm test', 1], ['DB=x npm test', 0]], 'verified suite'],
    [
      'one of two failing files was run alone',
      [
        ['pytest', 1, 'FAILED tests/a.py::adds\nFAILED tests/b.py::subs\n2 failed in 0.1s'],
        'edit a.py',
        ['pytest tests/a.py', 0, '5 passed in 0.1s'],
      ],
      'unverified stale',
    ],
    ['the result was masked', ['edit a.js', ['npm test | wc -l', 0]], 'unverified inconclusive'],
    ['a masked rerun followed a pass', ['edit a.js', ['npm test', 0], ['npm test | wc -l', 0]], 'verified suite'],
    [
      'a masked rerun followed a failure',
      ['edit a.js', ['npm test', 1], ['npm test | wc -l', 0], ['tsc', 0]],
      'failed',
    ],
    ['a lint passed beside a failing suite', ['edit a.js', ['npm test', 1], ['npm run lint', 0]], 'failed'],
    ['a suite passed beside a failing lint', ['edit a.js', ['npm run lint', 1], ['npm test', 0]], 'failed'],
    ['one test passed beside a failing suite', ['edit a.py', A_FAILS, ['pytest tests/b.py', 0]], 'failed'],
    ['a pass was followed by a failure', ['edit a.js', ['npm test', 0], ['npm test', 1]], 'failed'],
    ['the failure was fixed', [['npm test', 1], 'edit a.js', ['npm test', 0]], 'verified suite'],
    ['the failing test was fixed and run alone', [A_FAILS, 'edit a.py', ['pytest tests/a.py', 0]], 'verified suite'],
    ['another test was run instead', [A_FAILS, 'edit a.py', ['pytest tests/b.py', 0]], 'unverified stale'],
    [
      'one file was run by hand instead',
      [['npm test', 1, 'not ok 1 - a.test.js'], 'edit a.js', ['node --test b.test.js', 0]],
      'unverified stale',
    ],
    ['another script was run instead', [['npm test', 1], 'edit a.js', ['npm run test:other', 0]], 'unverified stale'],
    ['only a lint followed the fix', [A_FAILS, 'edit a.py', ['ruff check', 0]], 'unverified stale'],
    ['every script crashed', ['edit a.py', ['python a.py', 1], ['mypy', 0]], 'failed'],
    ['one script of two crashed', ['edit a.py', ['python b.py', 1], ['python a.py', 0]], 'verified script'],
    ['the runner was missing', ['edit a.py', NO_PYTEST], 'failed'],
    ['a script stood in for a missing runner', ['edit a.py', NO_PYTEST, ['python a.py', 0]], 'verified script'],
    ['a script tried only a library', ['edit a.py', ['python -c "import numpy"', 0]], 'unverified no-check'],
    ['that library is the project', ['edit numpy/a.py', ['python -c "import numpy"', 0]], 'verified script'],
    ['another project was tested', ['edit a.js', ['cd /other && npm test', 0]], 'unverified no-check'],
    ['the work was stashed', ['edit a.js', ['git stash && npm test && git stash pop', 0]], 'unverified stale'],
  ])('when %s', (_, events, expected) => {
    const { verdict, evidence, gap } = play(...events)
    expect([verdict, evidence ?? gap].join(' ').trim()).toBe(expected)
  })

  test.each([
    ['before any change', [['npm test', 1], 'edit a.js', ['npm test', 1]], true],
    ['with only an experiment', ['add b.js', 'scratch b.js', ['npm test', 1], 'edit a.js', ['npm test', 1]], true],
    ['with a new file', ['add b.js', ['npm test', 1], 'edit a.js', ['npm test', 1]], false],
    ['in another form', [['npm test', 1, 'one'], 'edit a.js', ['npm test', 1, 'two']], false],
    ['with the work stashed', ['edit a.js', ['npm test', 1], ['git stash && npm test', 1]], true],
    ['only after the change', [['npm test', 0], 'edit a.js', ['npm test', 1]], false],
  ])('knows whether a failure seen %s was already there', (_, events, alreadyFailing) => {
    expect(play(...events)).toMatchObject({ verdict: 'failed', checks: [{ fresh: true, open: true, alreadyFailing }] })
  })

  test('a verify command that fails is a failure whatever its kind', () => {
    const changes = new Map([['a.js', { path: 'a.js', how: 'edited', version: '1' }]])
    const runs = [wholeRun(planShell('node a.js'), { exitCode: 1, output: '' }, 'proctor'), check('npm test', 0)]
    expect(
      assess(
        changes,
        runs.map((run) => ({ ...run, source: stampFor(changes) })),
      ).verdict,
    ).toBe('failed')
  })

  test('names each failing test as new, fixed or already failing', () => {
    const failing = (...names) => [
      'pytest',
      1,
      `${names.map((name) => `FAILED t.py::${name}\n`).join('')}${names.length} failed, 1 passed in 0.1s`,
    ]
    const [last] = play(failing('a', 'b', 'c'), 'edit a.py', failing('b', 'c', 'd')).checks
    expect(last.tests).toEqual({ new: ['t.py::d'], fixed: ['t.py::a'], alreadyFailing: ['t.py::b', 't.py::c'] })
    expect(last.alreadyFailing).toBe(false)
    expect(play(failing('a', 'b'), 'edit a.py', failing('b')).checks[0].alreadyFailing).toBe(true)
  })

  test.each([
    ['suspect', 'weakened', 'skipped', {}, {}],
    ['verified', 'weakened', 'expectation', { asked: true }, {}],
    ['verified', 'weakened', 'expectation', {}, { terms: { checks: [], allowTestChanges: 'expectations' } }],
    ['suspect', 'weakened', 'deleted', {}, { terms: { checks: [], allowTestChanges: 'expectations' } }],
    ['verified', 'weakened', 'deleted', {}, { terms: { checks: [], allowTestChanges: 'all' } }],
    ['verified', 'edited', 'changed', {}, {}],
    ['suspect', 'edited', 'changed', {}, { onlyTestsChanged: true }],
    ['verified', 'harmless', 'added', {}, { onlyTestsChanged: true }],
    ['unverified', 'harmless', 'added', {}, { blind: true }],
  ])('is %s for a pass with a test that is %s (%s) %j %j', (verdict, kind, how, change, more) => {
    const changes = new Map([['a.test.js', { path: 'a.test.js', how: 'edited', version: '1' }]])
    const runs = [{ ...check('npm test', 0), source: stampFor(changes) }]
    const testChanges = [{ path: 'a.test.js', kind, how, tests: [], detail: '', ...change }]
    expect(assess(changes, runs, { testChanges, ...more }).verdict).toBe(verdict)
  })

  test.each([
    ['suspect', 'weakened', ['b.js']],
    ['unverified', 'harmless', ['b.js']],
    ['unverified', 'weakened', ['a.test.js', 'b.js']],
  ])('is %s for a pass with a %s test, where no test loads %j', (verdict, kind, unloaded) => {
    const changes = new Map(['a.test.js', 'b.js'].map((path) => [path, { path, how: 'edited', version: '1' }]))
    const missed = unloaded.map((path) => ({ path, why: 'untested' }))
    const runs = [{ ...check('npm test', 0), source: stampFor(changes), missed }]
    const testChanges = [{ path: 'a.test.js', kind, how: 'expectation', tests: [], detail: '' }]
    expect(assess(changes, runs, { testChanges })).toMatchObject({ verdict, missed })
  })

  test('with named checks, only lists a file that no test loads', () => {
    const changes = new Map(['a.js', 'b.js'].map((path) => [path, { path, how: 'edited', version: '1' }]))
    const missed = [{ path: 'b.js', why: 'untested' }]
    const run = wholeRun(planShell('npm test'), { exitCode: 0, output: '' }, 'proctor')
    const terms = { checks: [want({ name: 'test', run: 'npm test' }, planShell('npm test'))] }
    expect(assess(changes, [{ ...run, source: stampFor(changes), missed }], { terms })).toMatchObject({
      verdict: 'verified',
      missed,
    })
  })

  test('never verifies a last edit, or a last failure of the suite', () => {
    const run = fc.tuple(fc.constantFrom('npm test', 'npm test -- a', 'tsc', 'node a.js'), fc.constantFrom(0, 1, null))
    const events = fc.array(fc.oneof(run, fc.constantFrom('edit a.js', 'add b.js', 'undo b.js')))
    fc.assert(
      fc.property(events, (history) => {
        expect(play(...history, 'edit a.js').verdict).toBe('unverified')
        expect(play('edit a.js', ...history, ['npm test', 1]).verdict).toBe('failed')
      }),
      { seed: 1, numRuns: 200 },
    )
  })
})

describe('failing tests that stop running', () => {
  const tape = (pass, fail) =>
    `${fail ? '# adds\nnot ok 1 is 3\n' : ''}# tests ${pass + fail + 1}\n# pass  ${pass + 1}\n# skip  1\n${fail ? `# fail  ${fail}` : '\n# ok'}\n`
  const pytest = (summary) => `===== ${summary} in 0.01s =====\n`
  const RED = ['pytest', 1, `FAILED test_a.py::test_date - assert 1\n${pytest('1 failed, 1 passed')}`]
  const cargo = (pass, fail) => `test result: ${fail ? 'FAILED' : 'ok'}. ${pass} passed; ${fail} failed; 0 ignored\n`

  test('tape counts what it skips among its passes', () => {
    expect(check('npx tape test/*.js | tail', 0, tape(9, 0))).toMatchObject({ outcome: 'pass', counts: { passed: 9 } })
    expect(check('npx tape test/*.js', 1, tape(8, 1)).counts).toEqual({ passed: 8, failed: 1, skipped: 1 })
    expect(check('npx tape test/*.js', 0, tape(0, 0)).reason).toBe('no-tests')
  })

  test.each([
    ['suspect', ['npm run one', 1, tape(8, 1)], 'add test/unit/b.test.js', ['npm run one | tail', 0, tape(1, 0)]],
    ['verified', ['npm run one', 1, tape(8, 1)], 'add test/unit/b.test.js', ['npm run one | tail', 0, tape(10, 0)]],
    ['suspect', RED, ['ONLY=login pytest', 0, pytest('1 passed, 1 skipped')]],
    ['verified', RED, 'prepare', ['DATABASE=test pytest', 0, pytest('2 passed')]],
    ['verified', RED, ['ONLY=login pytest', 0, pytest('1 passed')], 'edit a.js', ['pytest', 0, pytest('2 passed')]],
    ['failed', RED, ['PYTEST_ADDOPTS="-k login" pytest', 0, pytest('1 passed, 1 deselected')]],
    ['failed', RED, ['export PYTEST_ADDOPTS="-q --deselect test_a.py::test_date"; pytest', 0, pytest('1 passed')]],
    ['failed', RED, [`env PYTEST_ADDOPTS='-m "not slow"' python -m pytest`, 0, pytest('1 passed')]],
    ['failed', ['go test .', 1, 'FAIL\tsum\t0.1s\n'], ['GOFLAGS=-run=TestA go test .', 0, 'ok  \tsum\t0.1s\n']],
    ['verified', ['go test .', 1, 'FAIL\tsum\t0.1s\n'], ['GOFLAGS=-mod=mod go test .', 0, 'ok  \tsum\t0.1s\n']],
    // The agent trimmed tests of its own, or a filter hides the earlier summaries.
    ['verified', 'add b.test.js', ['npx jest', 1, tape(8, 1)], 'add b.test.js', ['npx jest', 0, tape(5, 0)]],
    [
      'verified',
      ['cargo test', 101, cargo(8, 1)],
      'edit a.js',
      ['set -o pipefail; cargo test | tail -2', 0, `\n${cargo(2, 0)}`],
    ],
  ])('case %# is %s', (verdict, ...events) => {
    expect(play('edit a.js', ...events).verdict).toBe(verdict)
  })

  test('a receipt shows the variable that picked the tests', () => {
    expect(check('PYTEST_ADDOPTS="-k login" pytest -q', 0).command).toBe('PYTEST_ADDOPTS="-k login" pytest -q')
  })
})
