import { expect, test } from 'bun:test'
import { execFileSync } from 'node:child_process'
import fc from 'fast-check'
import { holdsSecret, redact, redactDeep } from '../../../features/_kit/base/redact.ts'

const RANDOM = 'Zq8Lw3Xv7Kp2Mn5Rt9Yb4Hc6Jd1Fg0SaUeWo'
const BEGIN = ['-----BEGIN RSA', 'PRIVATE KEY-----'].join(' ')
const END = BEGIN.replace('BEGIN', 'END')

/** The secret stands between « and ». */
const SECRETS = [
  ...'sk- sk-proj- sk-ant-api03- ghp_ gho_ github_pat_ glpat- xoxb- AIza npm_ hf_ sk_live_'
    .split(' ')
    .map((prefix) => `using «${prefix}${RANDOM}».`),
  `id «AKIA${'A1'.repeat(8)}»`,
  `密钥是«sk-${RANDOM}»。`,
  `\x1b[31m«ghp_${RANDOM}»\x1b[0m`,
  `line\\n«ghp_${RANDOM}»`,
  `got «eyJhbGciOiJub25lIn0.eyJhIjoxfQ.${RANDOM}» back`,
  'curl -H "Authorization: Bearer «abc»" x',
  '{"authorization":"«basic dXNlcjpwYXNz»"}',
  'sent Bearer «abc123.def» twice',
  'Basic «dXNlcjpwYXNzd29yZA==»',
  'Cookie: «sid=abc; theme=dark»',
  'postgres://app:«p@ss:w0rd»@db:5432/app',
  'redis://:«hunter»@cache',
  `https://«${RANDOM}»@example.com/a.git`,
  'https://example.com/?a=1&access_token=«abc»&b=2',
  'DB_PASSWORD=«hunter» npm test',
  'PGPASSWORD=«a,b(c)» psql',
  'export STRIPE_KEY="«two words»"; run',
  "GH_TOKEN='«abc»'",
  'app_secret = «abc»',
  'SIGNING_SECRET=«abc»\r\nNEXT=1',
  'SERVICE_KEY: «abc»',
  '$env:API_KEY = “«abc»”',
  'API_KEY：«abc»，然后',
  '//registry.example/:_authToken=«abc»',
  'login --password «hunter» --verbose',
  'login --api-key=«abc»',
  'login --token "«a b»"',
  'java -Ddb.password=«abc» App',
  'mysql -u root -p«hunter» app',
  'curl -s -u me:«hunter» localhost',
  '{"password": "«a\\"b»", "user": "me"}',
  '{"token":"«abc»"}',
  "{'clientSecret': '«abc»'}",
  '{"body":"{\\"apiKey\\":\\"«abc»\\",\\"n\\":1}"}',
  '{"password": "«cut of»',
  "['password' => '«abc»']",
  'db:\n  password: «correct horse»\n  port: 1',
  'db:\n  token: «abcdef»\n  port: 1',
  'x-api-key: «abc»',
  '<password>«abc»</password>',
  `key: «${BEGIN}\n${RANDOM}\n${END}» done`,
  `«${BEGIN}\nProc-Type: 4,ENCRYPTED\n\n${RANDOM}\nZq8»…`,
  `"«${BEGIN}\\n${RANDOM}»"`,
  `…«${RANDOM}\n${END}» done`,
]

const ORDINARY = [
  "SyntaxError: Unexpected token ';'",
  "Unexpected token: 'else'",
  'task-runner risk-assessment-report-2024 sk-learn-compatible-estimator',
  'duplicate primary key: id; primary_key=True, sort_key=name, key=value',
  'max_tokens=100 token_count: 5 tokenizer=bpe monkey=1 bypass=on',
  'src/home/page.ts ./home/a @/home/b (app)/home/c https://example.com/home/about /rooted /homework/a',
  'commit 3f786850e387550fdab836ed7e6dc881de23001b, id 123e4567-e89b-12d3-a456-426614174000',
  'src/auth/password.ts:12:3 tests/test_token.py::test_secret PASSED auth::token::parse',
  'test_reset_password: FAILED',
  '--- PASS: TestToken (0.00s)',
  'password: string',
  'const token = await getToken(); if (password == other) secret = load(path)',
  'Error: invalid password: too short',
  'Bearer token is missing. Basic authentication failed.',
  'API_KEY=$API_KEY TOKEN="$(cat file)" PWD=/srv/app',
  'http://localhost:3000/@scope/pkg ssh://git@example.com:22/a git@example.com:a/b',
  'mkdir -p out && docker login --password-stdin < file',
  '{"key": "npm test", "password": null, "secret": ""}',
  'the --token flag is required',
]

test.each(SECRETS)('redact() masks %j', (marked) => {
  const text = marked.replace(/[«»]/g, '')
  expect(redact(text)).toBe(marked.replace(/«[^»]*»/, '[redacted]'))
  expect([holdsSecret(text), holdsSecret(redact(text))]).toEqual([true, false])
})

test.each(ORDINARY)('redact() leaves %j alone', (text) => expect(redact(text)).toBe(text))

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
