import { expect, test } from 'bun:test'
import fc from 'fast-check'
import { digest } from '../../../features/_kit/base/digest.ts'
import { putValue, Store } from '../../../features/_kit/base/store.ts'
import { maskPhrases, maskStored } from '../../../features/_kit/base/stored-text.ts'
import { masked, ORDINARY, SECRETS, typed } from '../../corpora/secrets.ts'
import { later, storeFolder } from '../../support/scratch.ts'

function openStore() {
  const store = new Store(storeFolder(), () => undefined)
  store.define('CREATE TABLE IF NOT EXISTS note (text TEXT)')
  later(() => store.close())
  return store
}

test('a secret is masked whichever way a feature writes it, and its row is found again', () => {
  const store = openStore()
  const text = 'DB_PASSWORD=hunter npm test'
  store.transaction((sql) => {
    sql.run('INSERT INTO note VALUES (?)', text)
    sql.all('INSERT INTO note VALUES (?) RETURNING text', text)
    putValue(sql, 'scope', text, { [text]: [text] })
  })
  store.all('INSERT INTO note VALUES (?)', text)
  store.count({ [text]: 1 })
  const safe = 'DB_PASSWORD=[redacted] npm test'
  expect(store.all('SELECT text FROM note WHERE text = ?', text)).toEqual(Array(3).fill({ text: safe }))
  expect([store.values('scope'), store.totals()]).toEqual([{ [safe]: { [safe]: [safe] } }, { [safe]: 1 }])
})

test('maskStored() masks every known form inside JSON, and nothing else', () => {
  expect(JSON.parse(maskStored(JSON.stringify(SECRETS.map(typed))))).toEqual(SECRETS.map(masked))
  expect(JSON.parse(maskStored(JSON.stringify(ORDINARY)))).toEqual(ORDINARY)
  expect(maskStored('{ "n": 12345678901234567890, "a": "\\u0054OKEN=abc" }')).toBe(
    '{ "n": 12345678901234567890, "a": "TOKEN=[redacted]" }',
  )
  expect(maskStored('{"password": "cut of')).toBe('{"password": "[redacted]')
})

test.each([
  digest('a'),
  `session-${crypto.randomUUID()}`,
  '/home/ann/bin/check --all',
  '{"password":"a label","api_key":"GITHUB_TOKEN"}',
  'packages/sk-widgets-v2-beta/index.ts',
  'C:\\Users\\ann\\xapp-settings-page\\a.ts',
  'github_pat_rotation_test.go',
  '文档/令牌oauth2.md',
])('maskStored() leaves %s', (text) => {
  expect(maskStored(text)).toBe(text)
  if (!text.startsWith('{')) expect(maskStored(JSON.stringify([text]))).toBe(JSON.stringify([text]))
})

test.each(['/tmp/«ghp_Zq8Lw3Xv7Kp2Mn5Rt9Yb»/a.txt', '密码是«hun/ter»', '密码是«abc.def»'])(
  'maskStored() does not take %s for a mere path',
  (text) => expect(maskStored(typed(text))).toBe(masked(text)),
)

test('maskStored() keeps the shape of any JSON', () => {
  const piece = fc.oneof(fc.constantFrom(...SECRETS.map(typed), '"', '\\', '\u2028'), fc.string({ unit: 'binary' }))
  const text = fc.array(piece, { maxLength: 4 }).map((pieces) => pieces.join(''))
  const shape = (json) => JSON.parse(json, (_, value) => (typeof value === 'string' ? '' : value))
  const keepsShape = fc.property(fc.array(fc.record({ text, n: fc.double(), list: fc.array(text) })), (value) => {
    const json = JSON.stringify(value)
    expect(shape(maskStored(json))).toEqual(shape(json))
  })
  fc.assert(keepsShape, { seed: 1, numRuns: 50 })
})

test('maskPhrases() masks sentences and commands, and leaves fields, states and paths', () => {
  const record = { build: 1, kind: 'build', path: 'build/a.js', command: 'npm run build', note: 'a rebuild of it' }
  expect(JSON.parse(maskPhrases(JSON.stringify(record), ['build']))).toEqual({
    ...record,
    command: 'npm run [redacted]',
  })
})

test('a default that an earlier release took stays as typed when the defaults are saved again', () => {
  const store = openStore()
  const settings = { revision: 2, values: { 'pua.verify': 'curl -f localhost/health?key=ready' } }
  store.transaction((sql) => putValue(sql, 'global', 'settings', settings))
  expect(store.values('global')).toEqual({ settings })
})
