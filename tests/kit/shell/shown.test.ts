import { describe, expect, test } from 'bun:test'
import { judgeShell } from '../../../features/_kit/shell/judge.ts'
import { planShell } from '../../../features/_kit/shell/plan.ts'

const checks = (command, output, exitCode = 0) => judgeShell(planShell(command), { exitCode, output }).checks
const outcome = (...args) =>
  checks(...args)
    .map((check) => check.outcome)
    .join()

const OK = 'ok  \tapp\t0.01s\n'
const RED = '--- FAIL: TestA (0.00s)\nFAIL\nFAIL\tapp\t0.01s\nFAIL\n'
const OUT = 'out=$(go test ./... 2>&1)'

describe.each(['for i in 1 2 3', 'for i in {1..3}', 'for i in $(seq 1 3)', 'cd app && for ((i=1; i<=3; i++))'])(
  'a suite run in `%s`',
  (loop) => {
    // The loop's body, what a good round prints, and what a bad one prints.
    test.each([
      ['go test ./...', OK, RED],
      [`${OUT}; echo "$out"`, OK, RED],
      [`${OUT}; echo "$out" | tail -1`, OK, 'FAIL\n'],
      ['echo "run $i: $(go test ./... | tail -1)"', `run N: ${OK}`, 'run N: FAIL\n'],
      ['echo -n "run $i: "; go test ./... 2>&1 | tail -1', `run N: ${OK}`, 'run N: FAIL\n'],
      [`${OUT}; echo "run $i: exit $?"`, 'run N: exit 0\n', 'run N: exit 1\n'],
      [`${OUT}; rc=$?; date; echo "run $i rc=$rc"`, 'run N rc=0\n', 'run N rc=2\n'],
      [`${OUT} && echo "run $i ok" || echo "run $i broke"`, 'run N ok\n', 'run N broke\n'],
      [`${OUT} || echo "run $i broke"`, '', 'run N broke\n'],
      [`if ${OUT}; then echo "good $i"; else echo "bad $i"; echo "$out"; fi`, 'good N\n', `bad N\n${RED}`],
      [`if ! ${OUT}; then printf 'bad %d\\n' $i; fi`, '', 'bad N\n'],
      [`${OUT}; if [ $? -ne 0 ]; then echo -e "\\e[31mbad $i\\e[0m"; fi`, '', '\x1b[31mbad N\x1b[0m\n'],
      [`${OUT}; rc=$?; if [[ $rc == 0 ]]; then echo fine; else echo broke; fi`, 'fine\n', 'broke\n'],
      [
        `${OUT}; if echo "$out" | grep -q FAIL; then echo "Run $i: FAIL"; else echo "Run $i: PASS"; fi`,
        'Run N: PASS\n',
        'Run N: FAIL\n',
      ],
    ])('as `%s` passes only if every round does', (body, good, bad) => {
      const rounds = (...all) =>
        outcome(`${loop}; do ${body}; done`, all.map((text, n) => text.replace('N', n + 1)).join(''))
      expect([rounds(good, good, good), rounds(good, bad, good)]).toEqual(['pass', 'fail'])
    })
  },
)

test.each([
  [`for i in 1 2; do ${OUT} || { echo "$out"; exit 1; }; done; echo stable`, 'stable\n', 0, 'pass'],
  [`for i in 1 2; do ${OUT} || { echo "$out"; exit 1; }; done; echo stable`, RED, 1, 'fail'],
  [`set -e; for i in 1 2; do ${OUT}; done`, '', 0, 'pass'],
  [`n=0; for i in 1 2; do ${OUT} || n=$((n+1)); done; echo "$n of 2 failed"`, '0 of 2 failed\n', 0, 'pass'],
  [`n=0; for i in 1 2; do ${OUT} || n=$((n+1)); done; echo "$n of 2 failed"`, '1 of 2 failed\n', 0, 'fail'],
  [`for i in 1 2; do ${OUT} && n=$((n+1)); done; echo "passed $n"`, 'passed 2\n', 0, 'pass'],
  [`for i in 1 2; do ${OUT} && n=$((n+1)); done; echo "passed $n"`, 'passed 1\n', 0, 'unknown'],
  [`while [ $((n++)) -lt 2 ]; do ${OUT} && echo good || echo bad; done`, 'good\ngood\n', 0, 'pass'],
  [OUT, '', 0, 'pass'],
  [OUT, '', 1, 'fail'],
  [`export ${OUT}`, '', 0, 'unknown'],
  [`for i in 1 2; do ${OUT}; done`, '', 0, 'unknown'],
  [`for i in 1 2; do ${OUT}; echo done; done`, 'done\ndone\n', 0, 'unknown'],
  [`for i in 1 2; do ${OUT} && echo good; done`, 'good\n', 0, 'unknown'],
  [`for i in 1 2; do ${OUT} && break; done`, '', 0, 'unknown'],
  [`for i in $list; do ${OUT} || exit 1; done`, '', 0, 'unknown'],
  [`for i in $list; do ${OUT} || echo bad; done`, '', 0, 'unknown'],
  [`for i in 1 2; do ${OUT} || echo bad; done >/dev/null`, '', 0, 'unknown'],
  [`for i in 1 2; do ${OUT} || echo -n F; done`, 'FF', 0, 'unknown'],
  [`for i in 1 2; do ${OUT} || exit 1; done | cat`, '', 0, 'unknown'],
  [`for i in 1 2; do [ -f x ] || continue; ${OUT} || exit 1; done`, '', 0, 'unknown'],
  [`cd x && for i in 1 2; do ${OUT} || echo bad; done; true`, 'bash: cd: x: No such file\n', 0, 'unknown'],
  ['for i in 1 2; do out=$(go test | tail -1) || echo bad; done', '', 0, 'unknown'],
  [`${OUT}; date; if [ $? -ne 0 ]; then echo bad; fi`, '', 0, 'unknown'],
  ['out=$(pytest); echo "$out" | grep -q FAIL || echo good', 'good\n', 0, 'unknown'],
  ['out=$(tsc); [ -n "$x" ] && echo "$out"; true', '', 0, 'unknown'],
])('`%s` that prints %j and exits %d is %s', (command, output, exitCode, expected) => {
  expect(outcome(command, output, exitCode)).toBe(expected)
})

test('tests that run three times are counted once', () => {
  const [{ counts }] = checks('for i in 1 2 3; do pytest -q; done', '2 passed in 0.1s\n'.repeat(3))
  expect(counts.passed).toBe(2)
})

describe.each(['go run . sample', 'cargo run -- x', './build/tool in.txt', 'node bin/cli.js x', 'python -m pkg x'])(
  "the project's own program, `%s`,",
  (command) => {
    test.each([
      ['', 'total 5\n', 'pass'],
      [' | head -1', 'total 5\n', 'pass'],
      [' 2>&1 | tail -5', 'total 5\n', 'pass'],
      [' > out.txt; cat out.txt', 'total 5\n', 'pass'],
      [' 2>&1 | head -1', 'total 5\n', 'unknown'],
      [' 2>/dev/null | tail', 'total 5\n', 'unknown'],
      [' | tail', '', 'unknown'],
      [' | tail', 'cannot open x\n', 'unknown'],
      [' | tail', 'usage: tool FILE\n', 'unknown'],
      [' | tail', 'total 5\nSegmentation fault\n', 'fail'],
    ])('followed by %j and printing %j is %s', (rest, output, expected) => {
      expect(outcome(command + rest, output)).toBe(expected)
    })
  },
)

test('a piped script that is written to test proves nothing by its silence', () => {
  for (const command of ['python repro.py x', 'node /tmp/try.js x', './check_sum in.txt', 'go run .'])
    expect(
      checks(`${command} | tail`, 'got 4\n').filter(({ kind, outcome }) => kind === 'script' && outcome === 'pass'),
    ).toEqual([])
})

test('a piped script passes by its own closing words, if nothing went wrong before them', () => {
  const ending = 'All tests passed! The fix works.\n'
  expect(outcome('python repro.py 2>&1 | tail', `got 5\n${ending}`)).toBe('pass')
  expect(outcome('python repro.py 2>&1 | tail', `case 2 failed\n${ending}`)).toBe('unknown')
  expect(outcome('python repro.py 2>&1 | grep passed', ending)).toBe('unknown')
})
