import { expect, test } from 'bun:test'
import { stepsOf } from '../../../features/_kit/proof/weakening/steps.ts'

test.each([
  ['a; b', ['b']],
  ['set -e; a; b | c; d &', ['a', 'c']],
  ['a; rc=$?; b', ['a', 'rc=$?', 'b']],
  ['a || true; b || fail x; c', ['b', 'fail x', 'c']],
  ['if a; then b; fi; if ! c; then exit 1; fi', ['b', 'c', 'exit 1']],
  ['exit 0; a', ['exit 0']],
  ['if false; then a; fi', []],
  ['x=$(a); bash -c "b; c"', ['x=$(a)', 'bash -c b; c']],
  ['d=1; CI=1 timeout 5 a "$d"', ['d=1', 'CI=1 timeout 5 a $d']],
  ['case $1 in x) [[ $a == b ]];; esac', ['[ $a == b']],
])('the steps whose failure %j notices are %j', (script, expected) => {
  const noticed = stepsOf(script, false).filter(({ masked }) => !masked)
  expect(noticed.map(({ words }) => words.join(' '))).toEqual(expected)
})

test('a script may be far longer than a command', () => {
  expect(stepsOf('[ a = a ]\n'.repeat(2000), true)).toHaveLength(2000)
})
