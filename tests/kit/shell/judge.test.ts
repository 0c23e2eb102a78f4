import { describe, expect, test } from 'bun:test'
import fc from 'fast-check'
import { judgeShell, judgeVerify } from '../../../features/_kit/shell/judge.ts'
import { excerpt, signatureOf } from '../../../features/_kit/shell/output.ts'
import { planShell } from '../../../features/_kit/shell/plan.ts'
import { rowsOf } from '../../corpora/load.ts'
import { folder } from '../../support/scratch.ts'

/** What real tools printed for two-test projects. */
const REAL = rowsOf('shell-outputs')
const real = (tool, name) => REAL.find((run) => run.tool === tool && run.case === name).output
/** The runners whose output has both counts and compared values. */
const RUNNERS = 'node tap,node spec,bun,jest,vitest,mocha,pytest,unittest,cargo,rspec,minitest,phpunit'.split(',')
const EXPECTED = {
  pass: 'pass',
  fail: 'fail',
  empty: 'unknown no-tests',
  skipped: 'unknown no-tests',
  missing: 'fail missing-runner',
}

const judge = (command, exitCode, output = '', timedOut = false) =>
  judgeShell(planShell(command), { exitCode, output, timedOut })
const verify = (command, exitCode, output = '', timedOut = false) =>
  judgeVerify(planShell(command), { exitCode, output, timedOut })
const brief = ({ outcome, reason }) => (outcome === 'pass' || !reason ? outcome : `${outcome} ${reason}`)
const outcomes = (...args) =>
  judge(...args)
    .checks.map(brief)
    .join(', ')

const PASS = real('node tap', 'pass')
const FAIL = real('node tap', 'fail')
/** Some empty runs end exactly as a pass does: only an earlier line tells them apart. */
const ENDS_LIKE_A_PASS = /[#ℹ] pass 1|--- SKIP|^2 passed in/m
const MAKE_FAILED = 'make[1]: *** [CMakeFiles/Makefile2:83: t.dir/all] Error 2\nmake: *** [Makefile:101: all] Error 2\n'
const CARGO_OK = 'test result: ok. 9 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.01s\n'
const MAVEN_OK = '[INFO] Tests run: 2, Failures: 0, Errors: 0, Skipped: 0\n'
const TSC = real('tsc', 'fail')

describe.each(REAL.map((run) => [`${run.tool}: ${run.case}`, run]))(
  '%s',
  (_, { tool, command, exitCode, output, case: name }) => {
    test('is judged alike with its exit code, behind a pipe, and in colour with CRLF', () => {
      expect(outcomes(command, exitCode, output)).toBe(EXPECTED[name])
      // A script prints no summary, so only its exit code can show that it passed.
      const masked = tool.endsWith(' script') && name === 'pass' ? 'unknown masked' : EXPECTED[name]
      expect(outcomes(`${command} 2>&1 | tee out.log`, 0, output)).toBe(masked)
      const coloured = output.replaceAll('\n', '\x1b[0m\r\n\x1b[32m')
      expect(outcomes(`${command} || true`, 0, coloured)).toBe(masked)
      expect(brief(verify(command, exitCode, output))).toBe(EXPECTED[name])
    })

    if (name === 'pass') return
    test('is no pass through any head or tail', () => {
      const lines = output.replace(/\n$/, '').split('\n')
      for (let count = 1; count <= Math.min(lines.length, 12); count++) {
        const through = (filter, kept) => outcomes(`${command} 2>&1 | ${filter} -${count}`, 0, `${kept.join('\n')}\n`)
        expect(through('head', lines.slice(0, count))).not.toBe('pass')
        if (name === 'fail' || !ENDS_LIKE_A_PASS.test(output))
          expect(through('tail', lines.slice(-count))).not.toBe('pass')
      }
    })
  },
)

describe('judgeShell()', () => {
  test.each([...RUNNERS, 'ctest', 'maven'])('counts the tests of %s', (tool) => {
    expect(judge('make test', 0, real(tool, 'pass')).checks[0].counts).toEqual({ passed: 2, failed: 0, skipped: 0 })
    expect(judge('make test', 2, real(tool, 'fail')).checks[0].counts).toEqual({ passed: 1, failed: 1, skipped: 0 })
  })

  test('counts the tests of a hand-written suite', () => {
    expect(judge('npm test', 1, '9 passed, 3 failed\n').checks[0].counts).toEqual({ passed: 9, failed: 3, skipped: 0 })
  })

  test("quotes the values of Node's assertion with its error", () => {
    expect(judge('npm test', 1, real('node spec', 'fail')).failure.error).toEndWith('strictly equal: 4 !== 5')
  })

  test.each([
    ['', 'unknown no-tests'],
    ['test_add()\n', 'pass'],
    ['if __name__ == "__main__":\n    test_add()\n', 'pass'],
  ])('reads a Python test file run as a script, ending in %j, as %s', (ending, expected) => {
    const read = () => `from calc import add\ndef test_add():\n    assert add(2, 3) == 5\n${ending}`
    const { checks } = judgeShell(planShell('python test_calc.py', { read }), { exitCode: 0, output: '' })
    expect(checks.map(brief)).toEqual([expected])
  })

  test.each([
    ['FAIL: adds', 'fail'],
    ['FAIL: adds\nnpm warn Unknown user config', 'fail'],
    ['2 passed, 1 failed', 'fail'],
    ['Assertion failed: adds', 'fail'],
    ['AssertionError: 4 !== 5\n\nNode.js v24.1.0', 'fail'],
    ['make: [Makefile:2: test] Error 1 (ignored)', 'fail'],
    ['FAIL is printed for a bad row\n3 passed, 0 failed', 'pass'],
    ['Error: bad input is refused', 'pass'],
  ])('reads a hand-written suite that exits 0 after %j as %s', (output, expected) => {
    expect(outcomes('npm test', 0, output)).toBe(expected)
  })

  test.each([
    ["require('assert').equal(sum(2, 3), 5)", 'pass'],
    ['if (sum(2, 3) !== 5) process.exit(1)', 'pass'],
    ["const assert = require('assert')\n// assert.equal(sum(2, 3), 5)", 'unknown no-tests'],
    ["require('node:test')('adds', () => assert.equal(sum(2, 3), 5))", 'unknown no-tests'],
  ])('reads a whole file of %j under node --test as %s', (text, expected) => {
    const plan = planShell('cd app && node --test', { read: (path) => (path === 'app/sum.test.js' ? text : undefined) })
    expect(brief(judgeShell(plan, { exitCode: 0, output: real('node spec', 'empty') }).checks[0])).toBe(expected)
  })

  test.each([
    ['mvn test', '[INFO] Tests run: 3, Failures: 0, Errors: 0, Skipped: 1\n[INFO] BUILD SUCCESS', 'pass'],
    ['mvn test', '[ERROR] Tests run: 3, Failures: 0, Errors: 1, Skipped: 0', 'fail'],
    ['mvn test', '[INFO] No tests to run.\n[INFO] BUILD SUCCESS', 'unknown no-tests'],
    ['npm test 2>&1', 'All tests passed!', 'pass'],
    ['./check.sh 2>&1', '全部通过', 'pass'],
    ['./check.sh 2>&1', 'FAIL: got 4', 'fail'],
    ['./check.sh 2>&1', 'got 4', 'unknown masked'],
    ['npm test 2>&1', 'error in adds\nok', 'unknown masked'],
    ['npm test 2>/dev/null', 'ok', 'unknown masked'],
    ['./gradlew test', 'BUILD SUCCESSFUL in 2s', 'pass'],
    ['./gradlew test', '3 tests completed, 1 failed', 'fail'],
    ['dotnet test', 'Passed!  - Failed:     0, Passed:     3, Skipped:     0, Total:     3', 'pass'],
    ['dotnet test', 'Failed!  - Failed:     1, Passed:     2, Skipped:     0, Total:     3', 'fail'],
    ['swift test', '\t Executed 3 tests, with 0 failures (0 unexpected) in 0.1 (0.1) seconds', 'pass'],
    [
      'swift test',
      '\t Executed 3 tests, with 1 test skipped and 1 failure (0 unexpected) in 0.1 (0.1) seconds',
      'fail',
    ],
    ['xcodebuild build', '** BUILD FAILED **', 'fail'],
    ['xcodebuild test -scheme Nope', 'xcodebuild: error: no such scheme', 'fail missing-runner'],
    ['make', '-- Looking for zlib: not found\n[100%] Built target app', 'pass'],
    ['deno test', 'ok | 2 passed | 0 failed (4ms)', 'pass'],
    ['npx playwright test', '  1 failed\n    a.spec.ts:3:1 › adds\n  2 passed (1.2s)', 'fail'],
    ['./build/unit_tests', '[  PASSED  ] 2 tests.\n[  FAILED  ] 1 test, listed below:', 'fail'],
    ['./build/tests', '3 Tests 0 Failures 1 Ignored \nOK', 'pass'],
    ['make test', '3 Tests 1 Failures 0 Ignored \nFAIL', 'fail'],
    ['make test', '0 Tests 0 Failures 0 Ignored \nOK', 'unknown no-tests'],
    ['pnpm test', '2 exports lack docs\n\u2009ELIFECYCLE\u2009 Test failed. See above for more details.', 'fail'],
    ['pnpm test', '[ELIFECYCLE] Test failed. See above for more details.', 'fail'],
    ['yarn test', 'error Command failed with exit code 1.', 'fail'],
    ['turbo run test', 'web:test: Tests:       1 failed, 1 total', 'fail'],
  ])('settles a piped %s from %j', (command, output, expected) => {
    expect(outcomes(`${command} | tail -20`, 0, `${output}\n`)).toBe(expected)
  })

  test.each([
    ['npm test | tail -1', 0, 'done\n', 'unknown masked'],
    ['npm test > /dev/null; cat old.log', 0, PASS, 'unknown masked'],
    ['npm test > out.log 2>&1; tail -20 out.log', 0, PASS, 'pass'],
    ['pytest >/dev/null || echo "3 passed in 0.1s"', 0, '3 passed in 0.1s\n', 'fail'],
    ['pytest | tail; echo "3 passed in 0.1s"', 0, '3 passed in 0.1s\n', 'unknown masked'],
    ['go test ./... | grep ok', 0, real('go', 'pass'), 'unknown masked'],
    ['go test ./... | grep -E "ok|FAIL"', 0, real('go', 'pass'), 'pass'],
    ['go test ./... | grep -E "^(ok|FAIL)"', 0, real('go', 'pass'), 'pass'],
    ['go test ./... | grep -iE "ok|fail"', 0, real('go', 'pass'), 'pass'],
    ['go test ./... | grep -E "ok|failed|error"', 0, real('go', 'pass'), 'unknown masked'],
    ['go test ./... | grep -E "ok|FAIL" | head -1', 0, real('go', 'pass'), 'unknown masked'],
    ['cargo test | grep "test result"', 0, CARGO_OK, 'pass'],
    ['cargo test 2>&1 | grep -E "^test result:|error" | head', 0, CARGO_OK, 'pass'],
    ['cargo test 2>&1 | grep -A 2 -E "passed|failed"', 0, CARGO_OK, 'pass'],
    ['cargo test 2>&1 | grep "test result"', 0, CARGO_OK, 'unknown masked'],
    ['cargo nextest run 2>&1 | grep Summary', 0, ' Summary [ 0.1s] 2 tests run: 2 passed, 0 skipped\n', 'pass'],
    ['go test ./... | grep -E "^ok|--- FAIL"', 0, real('go', 'pass'), 'unknown masked'],
    ['go test ./... | grep -E "^ok|--- (PASS|FAIL)"', 0, real('go', 'pass'), 'unknown masked'],
    ['go test ./shop | grep -E "^ok|--- FAIL"', 0, real('go', 'pass'), 'pass'],
    ['make test 2>&1 | grep -E "PASSED|FAILED|Error"', 0, 'PASSED: 16\nFAILED: 0\n', 'pass'],
    ['cargo test 2>&1 | grep "test result"', 0, CARGO_OK.replace('0 failed', '1 failed'), 'fail'],
    ['cargo test 2>&1 | grep "test result"', 1, '', 'unknown masked'],
    ['cargo test 2>&1 | grep "test result: ok"', 0, CARGO_OK, 'unknown masked'],
    ['cargo test 2>&1 | grep "0 failed"', 0, CARGO_OK, 'unknown masked'],
    ['cargo test 2>&1 | grep -m1 "test result"', 0, CARGO_OK, 'unknown masked'],
    ['cargo test 2>&1 | grep "test result" | head -1', 0, CARGO_OK, 'unknown masked'],
    ['mvn test | grep "Tests run"', 0, MAVEN_OK, 'unknown masked'],
    ['mvn test | grep -E "Tests run|BUILD"', 0, MAVEN_OK, 'pass'],
    ['npx mocha | grep passing', 0, '  2 passing (3ms)\n', 'unknown masked'],
    ['cargo test --lib 2>&1 | tail -2', 0, `${CARGO_OK}\n`, 'pass'],
    ['go test -v . | grep -E "PASS|FAIL"', 0, '--- PASS: TestA (0.00s)\nPASS\n', 'pass'],
    ['go test -v ./... | grep -E "PASS|FAIL"', 0, '--- PASS: TestA (0.00s)\nPASS\nFAIL\n', 'fail'],
    ['go test -v ./... | grep PASS', 0, '--- PASS: TestA (0.00s)\nPASS\n', 'unknown masked'],
    ['go test -v -run None | grep -E "PASS|FAIL"', 0, 'PASS\n', 'unknown masked'],
    ['make test 2>&1 | tail -3', 0, './t\nPASSED: 16\nFAILED: 0\n', 'pass'],
    ['make -i test', 0, 'PASSED: 15\nFAILED: 1\n./u\nPASSED: 2\nFAILED: 0\n', 'fail'],
    ['pytest -qq | tail', 0, '..s.   [100%]\n', 'pass'],
    ['pytest -qq | tail', 0, 'ss   [100%]\n', 'unknown masked'],
    ['pytest -qq --tb=no -rN | tail', 0, '.F   [ 50%]\n..   [100%]\n', 'unknown masked'],
    ['pytest -qq | grep 100', 0, '..   [100%]\n', 'unknown masked'],
    ['python -m doctest -v a.py | tail -3', 0, '3 tests in 2 items.\n3 passed and 0 failed.\nTest passed.\n', 'pass'],
    ['python -m doctest -v a.py | tail', 0, '2 passed and 1 failed.\n***Test Failed*** 1 failures.\n', 'fail'],
    ['npm test | grep FAIL', 1, '', 'unknown masked'],
    ['make test; echo "exit=$?"', 0, 'exit=0\n', 'pass'],
    ['make test; rc=$?; echo $rc', 0, '2\n', 'fail'],
    ['make test | tail -3; echo "exit=$?"', 0, 'exit=0\n', 'unknown masked'],
    [`make test | tail -3; echo "exit=\${PIPESTATUS[0]}"`, 0, 'exit=2\n', 'fail'],
    ['make test && echo good || echo bad', 0, 'good\n', 'pass'],
    ['make test && echo good || echo bad', 0, 'bad\n', 'fail'],
    ['set -o pipefail; make test | tail', 0, '', 'pass'],
    ['npm test &', 0, '', 'unknown masked'],
    ['npm test', 0, FAIL, 'fail'],
    ['npm test', 1, PASS, 'fail'],
    ['npm test', null, '', 'unknown masked'],
    ['npm test', 130, '', 'unknown masked'],
    ['timeout 5 npm test', 124, '', 'fail timeout'],
    ['npm test | tail -30', 0, `Error: expected in a test\n    at run (/app/a.js:1:1)\n${PASS}`, 'pass'],
    ['tsc 2>&1 | tail -5', 0, '', 'pass'],
    ['tsc 2>/dev/null | tail -5', 0, '', 'unknown masked'],
    ['tsc | grep src/a.ts', 1, '', 'unknown masked'],
    ['npm run build 2>&1 | tail -3', 0, 'could not resolve entry\n', 'unknown masked'],
    ['node main.js || true', 0, '', 'unknown masked'],
    ['python repro.py', 0, 'got 4\nFAIL: want 5\n', 'fail'],
    ['python repro.py', 0, real('python script', 'fail'), 'fail'],
    ['python repro.py', 0, 'ValueError: raised as it should be\nall good\n', 'pass'],
    ['node cli.js --bad', 2, 'Usage: cli FILE\n', 'unknown'],
    ['tsc && npm test', 1, FAIL, 'pass, fail'],
    ['tsc && npm test', 2, TSC, 'fail'],
    ['npm test && tsc', 2, PASS + TSC, 'pass, fail'],
    ['tsc; npm test', 0, TSC + PASS, 'fail, pass'],
    ['npm run lint && npm test', 1, '> app@1.0.0 lint\n> x\n> app@1.0.0 test\n> y\n', 'pass, fail'],
    ['pytest a | tail; pytest b | tail', 0, '1 failed in 0.1s\n2 passed in 0.1s\n', 'fail, pass'],
    ['make 2>&1 | tail -3 && ctest | tail -9', 0, MAKE_FAILED + real('ctest', 'pass'), 'fail, pass'],
    ['cmake --build b | tail -3; make test | tail -9', 0, MAKE_FAILED + real('ctest', 'pass'), 'fail, pass'],
    ['tsc 2>&1 | tail; make test 2>&1 | tail', 0, MAKE_FAILED, 'unknown masked, fail'],
    ['pytest', 0, real('pytest', 'fail'), 'fail'],
    ['jest', 0, real('jest', 'fail'), 'fail'],
    ['cargo test', 0, real('cargo', 'fail') + real('cargo', 'pass'), 'fail'],
    ['pytest -s', 0, real('pytest', 'fail') + real('pytest', 'pass'), 'pass'],
    ['gcc a.c && ./a.out', 1, '', 'pass, fail'],
    ['npm test && git push', 1, `${PASS}rejected\n`, 'pass'],
    ['cd nowhere && npm test', 1, 'bash: line 1: cd: nowhere: No such file or directory\n', ''],
  ])('%s, exit %p', (command, exitCode, output, expected) => expect(outcomes(command, exitCode, output)).toBe(expected))

  test.each([
    'grep x a',
    'cat a | grep x',
    'diff a b',
    'git diff --exit-code',
    'test -f a',
    '[ -d a ]',
    'which x',
    'ls a',
    'mkdir -p a && rg x',
    'pkill x',
    'command -v x',
  ])('takes exit 1 of %s for an answer', (command) => expect(judge(command, 1).failure).toBeUndefined())

  test('does not read errors into a command that succeeded', () => {
    expect(judge('cat out.log', 0, FAIL)).toEqual({ role: 'probe', outcome: 'pass', checks: [] })
  })

  test('names the failure of a command that is no check', () => {
    expect(judge('sudo pip install -q nope', 1, 'Collecting nope\nERROR: no such version\n')).toMatchObject({
      role: 'change',
      outcome: 'fail',
      failure: { key: 'pip install nope', program: 'pip', error: 'ERROR: no such version' },
    })
    expect(judge('rg x', 127, 'bash: rg: command not found').outcome).toBe('fail')
    expect(judge('sleep 999', null, '', true).failure.error).toBe('timed out')
  })

  test('finds a failure in the middle of a huge output', () => {
    const filler = 'ok 1 - fine\n'.repeat(50_000)
    const { failure, checks } = judge('npm test | cat', 0, `${filler}not ok 2 - the one\n${filler.repeat(40)}`)
    expect(failure.error).toBe('not ok 2 - the one')
    expect(checks[0].excerpt.length).toBeLessThanOrEqual(600)
  })

  test('keeps its promises for any command and output', () => {
    const words = fc.constantFrom(
      ...'npm test|pytest|tsc|grep x|cd a|echo $?|tail|;|&&|(|)|"|$(|<<E|\n|>a|2>&1|bash -c|{|}'.split('|'),
      '|',
      '||',
    )
    const command = fc.array(words, { maxLength: 10 }).map((parts) => parts.join(' '))
    const output = fc.oneof(fc.string({ unit: 'binary' }), fc.constantFrom(PASS, FAIL, TSC))
    fc.assert(
      fc.property(command, fc.constantFrom(0, 1, 127, null), output, (...args) => {
        const { outcome, failure, checks } = judge(...args)
        expect(failure !== undefined).toBe(outcome === 'fail')
        if (outcome === 'pass') expect(checks.every((check) => check.outcome === 'pass')).toBe(true)
        if (args[1] !== 0) expect(verify(...args).outcome).not.toBe('pass')
      }),
      { seed: 1, numRuns: 500 },
    )
  })
})

test.each([
  ['>>> 1', 'pass'],
  ['x = 1', 'unknown no-tests'],
])('a silent doctest of %s is %s', (text, outcome) => {
  const plan = planShell('python -m doctest a.py', { read: () => text })
  expect(brief(judgeShell(plan, { exitCode: 0, output: '' }).checks[0])).toBe(outcome)
})

describe('with its exit code hidden,', () => {
  const piped = (command, output, { scripts = {}, files = {}, root } = {}) => {
    const plan = planShell(command, { root, script: (_dir, name) => scripts[name], read: (path) => files[path] })
    return judgeShell(plan, { exitCode: 0, output }).checks[0].outcome
  }

  test.each([
    ['npm run build', 'tsc', 'pass'],
    ['npm run build', 'rimraf dist && tsc && chmod +x dist/cli.js && npm run assets', 'pass'],
    ['npm run build', 'tsc && node scripts/size.js', 'unknown'],
    ['npm run build', 'tsc && npm run size', 'unknown'],
    ['npm run build', 'tsc && test -f dist/cli.js', 'unknown'],
    ['npm run build', 'tsc && git diff --quiet', 'unknown'],
    ['npm run build', 'bundle || exit 1', 'unknown'],
    ['npm run build', './build.sh', 'unknown'],
    ['pnpm build', 'node scripts/size.js', 'pass'],
    ['pnpm -s build', 'node scripts/size.js', 'unknown'],
    ['make', '', 'pass'],
    ['./build.sh', '', 'unknown'],
  ])('a silent `%s` of %j is %s', (command, build, expected) => {
    const scripts = { build, assets: 'cp a b', size: 'node scripts/size.js' }
    expect(piped(`${command} 2>&1 | tail`, '', { scripts })).toBe(expected)
  })

  test.each([
    ['eslint .', '', 'pass'],
    ['eslint .', '(node:7) DeprecationWarning: old\nnpm warn Unknown config\n', 'pass'],
    ['biome check', 'Checked 5 files in 2ms. No fixes applied.\n', 'pass'],
    ['oxlint', 'Found 0 warnings and 0 errors.\n', 'pass'],
    [
      'eslint --max-warnings 0',
      '✖ 1 problem (0 errors, 1 warning)\nESLint found too many warnings (maximum: 0).\n',
      'fail',
    ],
    ['cargo fmt --check', 'Diff in /app/src/lib.rs:1:\n-fn a(){}\n+fn a() {}\n', 'fail'],
    ['ruff format --check', 'Would reformat: a.py\n1 file would be reformatted\n', 'fail'],
    ['hadolint Dockerfile', 'Dockerfile:3 DL3008 warning: Pin versions\n', 'unknown'],
  ])('`%s` that prints %j is %s', (command, output, expected) => {
    expect(piped(`${command} 2>&1 | tail`, output)).toBe(expected)
  })

  test.each([
    ['print(total)', 'pass'],
    ['if not rows:\n    print("error: no rows")\n    sys.exit(1)', 'pass'],
    ['sys.exit(main())', 'pass'],
    ['print(total)\nsys.exit(1 if bad else 0)', 'unknown'],
    ['if bad:\n    raise SystemExit(2)', 'unknown'],
  ])("the project's program %j, run on a sample, is %s", (text, expected) => {
    const files = { 'shop/cli.py': `import shop\n${text}` }
    expect(piped('python shop/cli.py in.csv | head', 'total 5\n', { files })).toBe(expected)
  })

  test.each([
    ['jest', 1, 'pass'],
    ['tsc && jest', 1, 'pass'],
    ['jest unit && jest e2e', 2, 'pass'],
    ['jest unit && jest e2e', 1, 'unknown'],
    ['jest && node smoke.js', 1, 'unknown'],
  ])('a search for the summaries of %j that finds %d is %s', (test, count, expected) => {
    const output = 'Tests:       2 passed, 2 total\n'.repeat(count)
    expect(piped('npm test 2>&1 | grep Tests:', output, { scripts: { test } })).toBe(expected)
  })

  const crate = (name, dir = '') => ({ [`${dir}Cargo.toml`]: `[package]\nname = "${name}"`, [`${dir}src/lib.rs`]: '' })
  const members = {
    'Cargo.toml': '[workspace]\nmembers = ["crates/*"]',
    ...crate('a', 'crates/a/'),
    ...crate('b', 'crates/b/'),
  }
  test.each([
    ['', crate('a'), 2],
    ['', { ...crate('a'), 'src/main.rs': '', 'tests/it.rs': '', 'tests/common/mod.rs': '' }, 4],
    ['', { 'Cargo.toml': '[package]', 'src/main.rs': '' }, 1],
    ['--lib', { ...crate('a'), 'tests/it.rs': '' }, 1],
    ['', members, 4],
    ['-p b', members, 2],
  ])('a search for the summaries of `cargo test %s` must find one for each program, case %#', (flags, files, due) => {
    const root = folder(files)
    const found = (count) => piped(`cargo test ${flags} 2>&1 | grep "test result"`, CARGO_OK.repeat(count), { root })
    expect([found(due - 1), found(due)]).toEqual(['unknown', 'pass'])
  })
})

describe('judgeVerify()', () => {
  test.each(['grep -q x f', 'test -f x', './check.sh', 'true', 'node check.js', 'cat a | wc -l'])(
    'goes by the exit code of %s',
    (command) => {
      expect([verify(command, 0).outcome, verify(command, 1).outcome]).toEqual(['pass', 'fail'])
    },
  )

  test('sees through a masked failure, an empty run and a timeout', () => {
    expect(verify('npm test || true', 0, FAIL).outcome).toBe('fail')
    expect(brief(verify('tsc && npm test', 0, real('node spec', 'empty')))).toBe('unknown no-tests')
    expect(brief(verify('npm test', null, PASS, true))).toBe('fail timeout')
  })

  test("has the key of the agent's run of the same check, and of no lesser one", () => {
    const { key } = judge('npm test | tail', 0).checks[0]
    expect(verify('cd . && CI=1 npm test', 0).key).toBe(key)
    expect(verify('npm test && grep -q x f', 0).key).not.toBe(key)
  })

  test('takes its kind from what it recognises', () => {
    expect(['tsc', 'tsc && npm test', 'true'].map((command) => verify(command, 0).kind)).toEqual([
      'build',
      'suite',
      'suite',
    ])
  })
})

describe('excerpt()', () => {
  test('explains the first failure, however many are named before it', () => {
    const each = (line) => Array.from({ length: 20 }, (_, at) => line(at + 1)).join('\n')
    const names = each((n) => `    ${n}) adds the numbers of row ${n} as they should be added`)
    const causes = each((n) => `  ${n}) sum\n       row ${n}:\n\n      AssertionError: not equal:\n\n-${n} !== 5\n`)
    const text = excerpt(`  sum\n${names}\n\n  20 failing\n\n${causes}`, 600)
    expect(text).toContain('20 failing\n  1) sum\n       row 1:\n      AssertionError: not equal:\n-1 !== 5')
  })

  test.each([...RUNNERS, 'go'])('names the test and the values for %s, among noise', (tool) => {
    const noise = 'starting a worker\n'.repeat(200)
    const text = excerpt(noise + real(tool, 'fail') + noise, 500)
    expect(text).toMatch(/adds/i)
    expect(text).toMatch(/\b4\b[\s\S]*\b5\b|\b5\b[\s\S]*\b4\b/)
    expect(text).toContain('[…]')
    expect(text).not.toContain('node:internal')
  })

  test('keeps the end of an output that names no failure', () => {
    expect(excerpt(Array.from({ length: 99 }, (_, n) => `step ${n}`).join('\n'), 24)).toBe('[…]\nstep 97\nstep 98')
  })

  test('never exceeds its limit', () => {
    const output = fc.oneof(fc.string({ unit: 'binary' }), fc.constantFrom(...REAL.map((run) => run.output)))
    fc.assert(
      fc.property(output, fc.nat(700), (text, limit) => excerpt(text, limit).length <= limit),
      { seed: 1, numRuns: 500 },
    )
  })
})

describe('signatureOf()', () => {
  test('ignores timings, ids, line numbers and order', () => {
    const run = (ms, line, id) => [`✖ adds (${ms}ms)`, `a.c:${line}:1: error: bad at 0x${id} in /tmp/${id}/a`]
    expect(signatureOf(run(1.5, 3, 'ab').join('\n'))).toBe(signatureOf(run(22, 41, 'cd').reverse().join('\r\n')))
  })

  test.each(['node tap', 'node spec', 'jest', 'mocha', 'pytest', 'cargo', 'go'])(
    'changes with the value that %s got',
    (tool) => {
      const output = real(tool, 'fail')
      expect(signatureOf(output.replace(/\b4\b/g, '6'))).not.toBe(signatureOf(output))
    },
  )
})
