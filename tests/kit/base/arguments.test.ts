import { expect, test } from 'bun:test'
import fc from 'fast-check'
import { parseArguments, unquote } from '../../../features/_kit/base/arguments.ts'
import { Refusal } from '../../../features/_kit/base/text.ts'

const KINDS = { verify: 'value', max: 'word', force: 'switch' }
const parse = (input) => parseArguments(input, KINDS)

test.each([
  [`fix the user's bug --verify "npm test"`, "fix the user's bug", { verify: 'npm test' }],
  [`'fix the user's bug' --verify 'npm test'`, "fix the user's bug", { verify: 'npm test' }],
  ['“修复 bug” --verify “npm test” --max 3', '修复 bug', { verify: 'npm test', max: '3' }],
  ['“mixed" —verify “npm test"', 'mixed', { verify: 'npm test' }],
  ['issue #12 costs $5 {{x}} --VERIFY=true --force', 'issue #12 costs $5 {{x}}', { verify: 'true', force: '' }],
  ['"fix the --help flag" --max=2', 'fix the --help flag', { max: '2' }],
  ['fix `ls --all` and "rm --force" --max 2', 'fix `ls --all` and "rm --force"', { max: '2' }],
  ['"save" is spelt "sav" --max 2', '"save" is spelt "sav"', { max: '2' }],
  ['"say "hi" twice" --max 2', 'say "hi" twice', { max: '2' }],
  ['"say \\"hi\\"" --max 2', 'say "hi"', { max: '2' }],
  ['make it 5" wide --verify "npm test"', 'make it 5" wide', { verify: 'npm test' }],
  ['fix --verify npm test --max 2', 'fix', { verify: 'npm test', max: '2' }],
  ['fix --verify npm run test -- -x', 'fix', { verify: 'npm run test -- -x' }],
  ['fix --verify "node -e "process.exit(0)"" --max 2', 'fix', { verify: 'node -e "process.exit(0)"', max: '2' }],
  ['fix --verify "pytest -k \'a b\' --tb=short"', 'fix', { verify: "pytest -k 'a b' --tb=short" }],
  [`fix --verify 'grep -q "ok" --max-count=1 out'`, 'fix', { verify: 'grep -q "ok" --max-count=1 out' }],
  ['fix --verify "C:\\tools\\run.cmd"', 'fix', { verify: 'C:\\tools\\run.cmd' }],
  ['--verify "npm test" --max 2 fix "it"', 'fix "it"', { verify: 'npm test', max: '2' }],
  ['line one\r\nline two\u00a0--max\u30002', 'line one\r\nline two', { max: '2' }],
  ['a well-known -5 — really', 'a well-known -5 — really', {}],
  ['修复“登录”问题--verify "npm test"', '修复“登录”问题', { verify: 'npm test' }],
  ['"fix"--verify "npm test"', 'fix', { verify: 'npm test' }],
])('parseArguments reads %j', (input, text, flags) => {
  expect(parse(input)).toEqual({ text, flags })
})

test.each([
  ['fix --verfy x', 'Did you mean --verify?'],
  ['fix --verify true --bogus', 'Unknown flag --bogus'],
  ['fix --verify "true" --bogus', 'Unknown flag --bogus'],
  ['fix --verify "true" --bogus "x"', 'Unknown flag --bogus'],
  ['fix --verify "npm test', 'not closed'],
  ['fix --verify --max 2', '--verify needs a value'],
  ['fix --force=no', 'takes no value'],
  ['fix --max 2 more', 'Unexpected text'],
])('parseArguments refuses %j', (input, message) => {
  expect(() => parse(input)).toThrow(message)
})

test('parseArguments gives back any quoted task and command', () => {
  const words = fc.array(
    fc.constantFrom('fix', "it's", '#1', '$x', '{{y}}', '--max', '"', '中文', '-', '`', '|', 'a\\b'),
    { minLength: 1 },
  )
  const quote = (text) => `"${text.replaceAll('"', '\\"')}"`
  fc.assert(
    fc.property(words, words, (task, command) => {
      const [text, verify] = [task.join(' '), command.join(' ')]
      expect(parse(`${quote(text)} --verify ${quote(verify)} --max 1`)).toEqual({ text, flags: { verify, max: '1' } })
    }),
    { seed: 7, numRuns: 2000 },
  )
})

test('parseArguments answers or refuses, whatever it is given', () => {
  const pieces = fc.constantFrom(
    ' ',
    '"',
    "'",
    '“',
    '”',
    '`',
    '\\',
    '--verify',
    '--max',
    '--force',
    '=',
    '-',
    'a',
    '\n',
    '(',
  )
  fc.assert(
    fc.property(fc.array(pieces, { maxLength: 20 }), (parts) => {
      let outcome
      try {
        outcome = typeof parse(parts.join('')).text === 'string'
      } catch (error) {
        outcome = error instanceof Refusal
      }
      expect(outcome).toBe(true)
    }),
    { seed: 7, numRuns: 5000 },
  )
})

test.each([
  ['“a b”', 'a b'],
  ['"a" or "b"', '"a" or "b"'],
  ['"', '"'],
])('unquote makes %j into %j', (text, plain) => {
  expect(unquote(text)).toBe(plain)
})

test('curly quotes inside a quoted task are its own', () => {
  expect(parseArguments('"把“欢迎”改成“你好”。" --verify x', { verify: 'value' }).text).toBe('把“欢迎”改成“你好”。')
})
