import { expect, test } from 'bun:test'
import { mkdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { BACKLOG } from '../../../features/evolve/proposing.ts'
import { review } from '../../../features/evolve/review.ts'
import { storeIn } from '../../support/faults.ts'
import { boot, start } from '../../support/in-process.ts'
import { fail, fill, missing, promote } from '../../support/lessons.ts'
import { bash, rewrite } from '../../support/model.ts'
import { PATH } from '../../support/paths.ts'
import { failing } from '../../support/projects.ts'
import { folder, later } from '../../support/scratch.ts'
import { bytesUnder } from '../../support/stored.ts'

const stored = (home) => bytesUnder(join(home, 'proctor'))
const among = (text, words) => words.filter((word) => text.includes(word))

async function evolver(options) {
  const dsh = await start(options)
  const { store } = dsh.runtime
  const run = async (line) => (await dsh.chat.command(`/evolve ${line}`)).text
  /** What every command of the evolver says of every pattern and proposal. */
  async function shown() {
    const ids = (table) => store.all(`SELECT id FROM lesson_${table}`).map(({ id }) => id)
    const lines = ids('proposal').flatMap((id) => ['show', 'history', 'evaluate'].map((name) => `${name} ${id}`))
    let text = ''
    for (const line of ['list', 'patterns', ...lines, ...ids('pattern').map((id) => `pattern ${id}`)])
      text += `${await run(line)}\n`
    return text
  }
  return { ...dsh, store, run, shown }
}

/** Another process that has the store open, after running `sql`. */
async function neighbour(home, sql) {
  const source = `const db = new (require('node:sqlite').DatabaseSync)(process.argv[1]); db.exec(process.argv[2])
    console.log('open'); setInterval(() => db, 1000)`
  const child = Bun.spawn(['node', '--no-warnings', '-e', source, storeIn(home), sql], { env: { PATH } })
  const stop = () => {
    child.kill('SIGKILL')
    return child.exited
  }
  later(stop)
  await child.stdout.getReader().read()
  return stop
}

test.each(['proposal', 'pattern'])("a %s's id purges every generation, beside another process", async (kind) => {
  const { store, run, shown, home } = await evolver()
  const cause = { kind: 'missing-module', tool: 'shell', subject: 'OkapiError', line: 'no quokka or tapir' }
  const [first, second, other] = store.transaction((sql) => {
    const first = fail(sql, cause)
    review(sql, { move: 'reject', id: first, words: 'It names the wombat' })
    const second = fail(sql, cause, { times: 20 })
    sql.run(`UPDATE lesson_pattern SET remedy = '{"how":"use","name":"narwhal"}'`)
    promote(sql, second, { words: `Mind the axolotl. ${'It matters. '.repeat(40)}` })
    return [first, second, promote(sql, fail(sql, missing('python')), { words: 'Use python3.' })]
  })
  const words = ['OkapiError', 'tapir', 'quokka', 'wombat', 'narwhal', 'axolotl']
  await neighbour(home, 'SELECT * FROM lesson_audit')
  const untouched = await run(`history ${other.id}`)
  for (const text of [await shown(), stored(home)]) expect(among(text, words)).toEqual(words)

  const [{ pattern }] = store.all('SELECT pattern FROM lesson_proposal WHERE id = ?', first)
  const answer = await run(`purge ${kind === 'pattern' ? pattern : first}`)
  expect(answer).toMatchSnapshot()
  for (const text of [await shown(), stored(home)]) expect(among(text, words)).toEqual([])
  await run(`purge ${second}`)
  expect(await run(`history ${first}`)).toMatch(/reject → rejected\n[\d :-]{16} · person · purge → rejected$/)
  expect(await run(`history ${second}`)).toMatch(/promote → promoted\n[\d :-]{16} · person · purge → superseded$/)
  expect(await run(`history ${other.id}`)).toBe(untouched)
  expect(await run(`edit ${second} Again.`)).toContain('That is final')
})

test('says what is left while another process is reading, and finishes when asked again', async () => {
  const { store, chat, home } = await evolver()
  const id = store.transaction((sql) => fail(sql, missing('okapi')))
  const stop = await neighbour(home, 'BEGIN; SELECT * FROM lesson_audit')
  const { kind, text } = await chat.command(`/evolve purge ${id}`)
  expect([kind, text]).toEqual(['error', expect.stringMatching(/Old copies may still be.*\/evolve purge \w{8} again/)])
  expect(stored(home)).toContain('okapi')
  await stop()
  expect((await chat.command(`/evolve purge ${id}`)).kind).toBe('success')
  expect(stored(home)).not.toContain('okapi')
})

test('a running session is told once that the lesson is withdrawn', async () => {
  const { store, run, open, requests } = await evolver({ script: () => 'Done.' })
  const { id } = store.transaction((sql) => promote(sql, fail(sql, missing('okapi'))))
  const chat = await open()
  await chat.prompt('Look')
  await run(`purge ${id}`)
  for (const session of [chat, chat, await open()]) await session.prompt('Look again')
  expect(requests.map(({ ours }) => ours)).toEqual([
    expect.stringContaining('okapi'),
    `[proctor] Lesson ${id} is withdrawn. Disregard it.`,
    '',
    '',
  ])
})

test.each(['okapi', 'okapi build', `sh -c 'echo "login denied for ok""api at 12" >&2; exit 1'`])(
  'with PUA on, `%s` leaves the records of its sessions, and does not come back',
  async (command) => {
    const options = { files: failing, config: { pua: { enabled: true } } }
    const { chat, open, model, run, shown, home, store } = await evolver(options)
    async function turn(session, ...steps) {
      model.script.splice(0, Number.POSITIVE_INFINITY, ...steps, ...Array(4).fill('Blocked: no access, 403.'))
      await session.prompt('Build it')
    }
    await turn(chat, rewrite('sum.js', '// empty\n'), bash(command), bash(command))
    expect((await chat.command('/proctor why')).text).toContain('okapi')
    const id = (await run('patterns')).slice(0, 8)
    await run(`purge ${id}`)
    expect((await chat.command('/proctor why')).text).not.toContain('okapi')
    expect(stored(home)).not.toContain('okapi')

    await turn(chat, bash('nosuchprogram'))
    await turn(await open(), ...Array(6).fill(bash(command)), bash(`CI=1 ${command}`))
    expect(among((await shown()) + stored(home), ['okapi', 'nosuchprogram'])).toEqual(['nosuchprogram'])
    expect(store.all('SELECT id FROM lesson_proposal')).toHaveLength(2)
  },
)

test("leaves a session's settings, and the records of a session that did not have the failure", async () => {
  const { store, chat, run } = await evolver()
  await chat.command('/pua config verify python -m pytest')
  const id = store.transaction((sql) => fail(sql, missing('python'), { session: chat.session.id }))
  for (const session of [chat.session.id, 'other']) store.append('decision', session, { facts: 'ran python x.py' })
  await run(`purge ${id}`)
  expect(store.latest('decision', undefined, 2).map(({ data }) => data.facts)).toEqual([
    'ran python x.py',
    'ran [redacted] x.py',
  ])
  expect(Object.values(store.values(`session:${chat.session.id}`))).toContain('python -m pytest')
})

test('a pattern with no proposal gets an audit trail, and an unclear id purges nothing', async () => {
  const { store, run, home } = await evolver()
  fill(store, BACKLOG, BACKLOG)
  expect(store.transaction((sql) => fail(sql, missing('okapi')))).toBeNull()
  expect(await run('purge')).toContain("Give a proposal or pattern's id.")
  expect(await run('purge a')).toContain('Several ids start with a')
  expect(await run('purge zzzz')).toContain('There is no proposal or pattern zzzz.')
  expect(await run('list rejected')).toBe('No proposal is rejected.')

  await run(`purge ${store.all('SELECT id FROM lesson_pattern WHERE proposal IS NULL')[0].id}`)
  expect(await run(`history ${(await run('list rejected')).slice(0, 8)}`)).toMatch(/^[\d :-]{16} · person · purge/)
  expect(stored(home)).not.toContain('okapi')
})

test('a released store is purged, and keeps its format and its guards', async () => {
  const home = folder()
  mkdirSync(join(home, 'proctor'))
  const released = new DatabaseSync(storeIn(home))
  released.exec(readFileSync(new URL('../../corpora/store-format-1.sql', import.meta.url), 'utf8'))
  const SCHEMA = [
    `SELECT name, sql FROM sqlite_master WHERE name != 'lesson_advice' ORDER BY name`,
    'PRAGMA user_version',
  ]
  const before = SCHEMA.map((sql) => released.prepare(sql).all())
  released.close()
  const dsh = await boot({ home })
  const chat = await dsh.open()
  for (const id of ['e0183e11', '1770ac63']) expect((await chat.command(`/evolve purge ${id}`)).kind).toBe('success')
  const words = ['gammatool', 'omegatool', 'It is installed everywhere', 'alphatool']
  expect(among(stored(home), words)).toEqual(['alphatool'])
  const { store } = dsh.runtime
  expect(SCHEMA.map((sql) => store.all(sql))).toEqual(before)
  expect(() => store.all('UPDATE lesson_audit SET note = NULL')).toThrow('allows no update')
})
