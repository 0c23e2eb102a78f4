/** Secrets go through commands, outputs, test edits and replies, and no piece of one may be stored or printed. */
import { expect, test } from 'bun:test'
import { join } from 'node:path'
import { SECRETS } from '../corpora/secrets.ts'
import { withStore } from '../support/faults.ts'
import { headless } from '../support/installed.ts'
import { bash, rewrite, together } from '../support/model.ts'
import { bytesUnder } from '../support/stored.ts'

const CONFIG = { pua: { enabled: true } }
const CUT = 200
/** Every secret of these tests repeats one mark, so that any three characters of it give it away. */
const MARK = 'Zq8'
const PIECE = /.{0,70}(?:Zq8|q8Z|8Zq).{0,30}/g
const VALUE = MARK.repeat(4)

const FORMS = [
  `DB_PASSWORD=${VALUE}`,
  `DB_PASSWORD= ${VALUE}`,
  `postgres://app:${VALUE}@db.example.com/app`,
  `postgres://app:${VALUE}/${VALUE}@db.example.com/app`,
  `--password='${VALUE}&${VALUE}'`,
  `--password "${VALUE} ${VALUE}"`,
  `密码：${VALUE}`,
  `https://example.com/v1?key=${VALUE}`,
  `ghp_${VALUE}${VALUE}`,
]

/** The corpus, with the mark in each word of each secret. Prefixes, fences and schemes keep a secret recognisable. */
const MARKED = SECRETS.map((text) =>
  text.replace(/«([^»]*)»/g, (_, secret) =>
    secret.replace(/hunter|hunt|hun|gatherer|abc|two|words|rest|horse|value|Zq8\w*/g, (word) =>
      MARK.repeat(Math.max(2, Math.ceil(word.length / 3))),
    ),
  ),
).filter((text) => text.includes(MARK))

/** `start`, padding and a form, so that the cut at 200 characters falls `depth` characters into its secret. */
function acrossCut(start, form, depth) {
  const padding = 'pad '.repeat(CUT).slice(0, CUT - start.length - form.indexOf(MARK) - depth - 2)
  return `${start} ${padding} ${form}`
}
const placed = (start) =>
  FORMS.flatMap((form) => [`${start} ${form}`, ...[6, 18].map((n) => acrossCut(start, form, n))])

const testOf = (...assertions) => `const assert = require('node:assert')
const { test } = require('node:test')
const config = require('../config.js')
test('loads the settings', () => {
${assertions.map((assertion) => `  ${assertion}\n`).join('')}})
`
const PASSWORD = `assert.equal(config.password, '${VALUE}')`
const LINES = placed('Error: cannot log in with')
const FILES = {
  'package.json': '{ "scripts": { "test": "node --test" } }',
  'config.js': `module.exports = { password: '${VALUE}x' }\n`,
  'test/config.test.js': testOf(
    PASSWORD,
    ...LINES.map((line) => `assert.ok(config.log, ${JSON.stringify(line)})`),
  ).concat(`test('logs in with ${FORMS[2]}', () => assert.ok(config))\n`),
  'fail.sh': 'echo "Error: refused: $*" >&2; exit 1\n',
  ...Object.fromEntries([...LINES, ...MARKED].map((text, n) => [`out/${n}.txt`, `${text}\n`])),
  'say.sh': 'cat "out/$1.txt" >&2; exit 1\n',
}
const touch = () => rewrite('config.js', `module.exports = { password: '${VALUE}y' }\n`)
const blocked = (form) => Array(4).fill(`Blocked: no access, 403, with ${form}`)

/** Where pieces of a secret are, by place. */
function leaks({ home, stderr, receipt }) {
  const places = withStore(home, (store) => {
    const tables = store.all("SELECT name FROM sqlite_master WHERE type = 'table'")
    return Object.fromEntries(tables.map(({ name }) => [name, JSON.stringify(store.all(`SELECT * FROM ${name}`))]))
  })
  expect(places.receipt + places.decision).toContain('[redacted]')
  const bytes = bytesUnder(join(home, 'proctor'), (path) => !path.includes('/proctor/originals/'))
  const texts = Object.entries({ ...places, bytes, stderr, file: JSON.stringify(receipt) })
  const found = texts.map(([place, text]) => [place, [...new Set(text.match(PIECE))]])
  return Object.fromEntries(found.filter(([, pieces]) => pieces.length > 0))
}

async function expectNoLeak(task, script) {
  const run = await headless(task, { files: FILES, config: CONFIG, script })
  expect(run.requests.at(-1).text).toContain(MARK)
  expect(leaks(run)).toEqual({})
  return run
}

test('in commands', async () => {
  const commands = [
    ...placed('sh fail.sh'),
    ...placed('npm test --').filter((_, n) => n % 4 === 0),
    `DB_PASSWORD= ${VALUE} npm test`,
    `DB_PASSWORD=${VALUE} node -e "require('./config.js').open('postgres://app:${VALUE}@db/app')"`,
    `sh fail.sh --password=${VALUE}&${VALUE}`,
  ]
  await expectNoLeak('Fix the login', [touch(), together(...commands.map((line) => bash(line))), ...blocked(FORMS[0])])
}, 120_000)

test('in outputs', async () => {
  const steps = [...LINES, ...MARKED].map((_, n) => bash(`sh say.sh ${n}`))
  await expectNoLeak('Fix the login', [touch(), together(...steps, bash('npm test')), ...blocked(FORMS[6])])
}, 120_000)

test('in test edits', async () => {
  const changed = testOf(PASSWORD.replace(VALUE, `${VALUE}x`))
  const weakened = rewrite(
    'test/config.test.js',
    `${changed}test.skip('logs in with ${FORMS[2]}', () => assert.ok(config))\n`,
  )
  const script = [bash('npm test'), weakened, bash('npm test'), ...Array(4).fill('Done.')]
  expect((await expectNoLeak('Fix the login', script)).receipt.verdict).toBe('suspect')
}, 120_000)

test.each([
  ['that is short', `DB_PASSWORD=${VALUE} npm test`, FORMS.join(' and ')],
  ['across the cut', acrossCut('npm test && true', FORMS[3], 18), acrossCut('see', FORMS[4], 50)],
])(
  'in a Loop with a check %s, its task and its blocker',
  async (_name, check, blocker) => {
    const loop = `/pua loop "Log in with ${FORMS[2]} ${FORMS[6]}" --verify "${check}"`
    const { receipt } = await expectNoLeak(loop, [touch(), 'Done.', ...blocked(blocker)])
    expect(receipt).toMatchObject({ verdict: 'failed', ending: 'blocked' })
  },
  120_000,
)
