import { expect, test } from 'bun:test'
import { execFileSync } from 'node:child_process'
import fc from 'fast-check'
import { holdsSecret, redact, redactDeep } from '../../../features/_kit/base/redact.ts'
import { rowsOf } from '../../corpora/load.ts'
import { masked, ORDINARY, SECRETS, typed } from '../../corpora/secrets.ts'

test.each(SECRETS)('redact() masks %j', (marked) => {
  const text = typed(marked)
  expect(redact(text)).toBe(masked(marked))
  expect([holdsSecret(text), holdsSecret(redact(text))]).toEqual([true, false])
})

test.each(ORDINARY)('redact() leaves %j alone', (text) => expect(redact(text)).toBe(text))

test('redact() finds no secret in the commands and outputs of real runners', () => {
  const texts = rowsOf('shell-outputs').flatMap(({ command, output }) => [command, output])
  expect(texts.filter(holdsSecret)).toEqual([])
})

test.each([
  ['at f (/home/ann/app/a.js:1:2)', 'at f (~/app/a.js:1:2)'],
  ['in /Users/ann.lee.', 'in ~.'],
  ['file:///home/张三/a PATH=/bin:/root/bin', 'file://~/a PATH=/bin:~/bin'],
  ['打开/home/ann/a', '打开~/a'],
  ['C:\\Users\\Ann Lee\\a.js', '~\\a.js'],
  ['"c:\\\\Users\\\\ann\\\\a"', '"~\\\\a"'],
  ['C:/Users/ann/a /mnt/c/Users/ann/b', '~/a ~/b'],
])('redact() shortens the home folder in %j, which is no secret', (text, expected) => {
  expect([redact(text), holdsSecret(text)]).toEqual([expected, false])
})

test.each([
  ['/srv/a+b', '~/x /srv/a+bc /x'],
  ['/', '/srv/a+b/x /srv/a+bc /x'],
])('redact() knows the real home folder %s', (HOME, expected) => {
  const module = JSON.stringify(import.meta.resolve('../../../features/_kit/base/redact.ts'))
  const script = `import(${module}).then(({ redact }) => console.log(redact('/srv/a+b/x /srv/a+bc /x')))`
  expect(execFileSync(process.execPath, ['-e', script], { env: { HOME }, encoding: 'utf8' }).trim()).toBe(expected)
})

test('redactDeep() copies a value with its strings, keys and secret fields redacted', () => {
  const value = { runs: [{ key: 'a', command: 'A_KEY=b run', ok: true }], '/home/ann/a': null, apiKey: 'abc', n: 1 }
  const copy = structuredClone(value)
  expect(redactDeep(value)).toEqual({
    runs: [{ key: 'a', command: 'A_KEY=[redacted] run', ok: true }],
    '~/a': null,
    apiKey: '[redacted]',
    n: 1,
  })
  expect(value).toEqual(copy)
})

test('redact() is idempotent on any mix of fragments', () => {
  const fragments = [...SECRETS, ...ORDINARY].flatMap((text) => text.split(/[«»]|(?<=[ =:"])/))
  const texts = fc.array(fc.constantFrom(...fragments), { maxLength: 12 }).map((parts) => parts.join(''))
  fc.assert(
    fc.property(texts, (text) => redact(redact(text)) === redact(text)),
    { seed: 1, numRuns: 2000 },
  )
})
