import { describe, expect, spyOn, test } from 'bun:test'
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { Store } from '../../../features/_kit/base/store.ts'
import {
  breakStore,
  count,
  EVERYTHING,
  fingerprint,
  STORE_FAULTS,
  storeIn,
  taught,
  underNode,
  withStore,
} from '../../support/faults.ts'
import { boot, start } from '../../support/in-process.ts'
import { bash, rewrite } from '../../support/model.ts'
import { folder, later } from '../../support/scratch.ts'

const FILES = { 'value.txt': 'wrong\n', 'main.js': '' }
const LOOP = '/pua loop "Correct the value" --verify "grep -q right value.txt"'
const work = () => [bash('nosuchprogram'), 'Done.', rewrite('value.txt', 'right\n'), 'Done.']
const shown = (chat) => chat.session.notices.all.map((notice) => chat.session.say(notice)).join('\n')

/** Counts the calls on any connection that failed on a lock after waiting for it. */
function watchWaits() {
  const seen = { waits: 0 }
  const patient = new WeakSet()
  const { exec, prepare } = DatabaseSync.prototype
  const watched = (db, run) => {
    try {
      return run()
    } catch (error) {
      if (error.message.includes('locked') && patient.has(db)) seen.waits++
      throw error
    }
  }
  const spies = [
    spyOn(DatabaseSync.prototype, 'exec').mockImplementation(function (sql) {
      if (sql.includes('busy_timeout')) patient[sql.endsWith('= 0') ? 'delete' : 'add'](this)
      // The wait is counted, so it need not be sat through.
      return watched(this, () => exec.call(this, sql.replace(/(busy_timeout = )\d{3,}/, '$120')))
    }),
    spyOn(DatabaseSync.prototype, 'prepare').mockImplementation(function (sql) {
      const statement = watched(this, () => prepare.call(this, sql))
      const method = (name) => [name, (...params) => watched(this, () => statement[name](...params))]
      return Object.fromEntries(['run', 'get', 'all'].map(method))
    }),
  ]
  for (const spy of spies) later(() => spy.mockRestore())
  return seen
}

async function expectLoopPasses(dsh, cause) {
  await dsh.chat.command(LOOP)
  expect(dsh.chat.session.receipt).toMatchObject({ verdict: 'verified', rounds: 2 })
  expect((await dsh.chat.command('/proctor receipt')).text).toContain('Verdict: verified')
  expect(dsh.printed.filter((line) => line.startsWith('[proctor]'))).toEqual([expect.stringContaining(cause)])
  expect(dsh.runtime.registry.features.filter(({ fault }) => fault)).toEqual([])
}

describe('the agent works on, with one message,', () => {
  test.each(Object.keys(STORE_FAULTS))('when the store is %s, and the file is kept', async (fault) => {
    const [cause] = STORE_FAULTS[fault]
    const home = taught()
    await breakStore(home, fault)
    const before = fingerprint(storeIn(home))
    const seen = watchWaits()
    const dsh = await start({ home, script: work(), files: FILES, config: EVERYTHING })
    await expectLoopPasses(dsh, cause)
    expect(dsh.printed[0]).toContain('proctor.db')
    expect(seen.waits).toBe(cause === 'locked' ? 1 : 0)
    for (const chat of [dsh.chat, await dsh.open()]) expect(count(shown(chat), 'The store cannot be used')).toBe(1)
    const refusal = { kind: 'error', text: expect.stringContaining(cause) }
    expect(await dsh.chat.command('/proctor config pua.maxIterations 3')).toMatchObject(refusal)
    await dsh.stop()
    expect(fingerprint(storeIn(home))).toBe(before)
  })

  test('when the store is full, and nothing in it is lost', async () => {
    const dsh = await start({ home: taught(), script: work(), files: FILES, config: EVERYTHING })
    const { store } = dsh.runtime
    store.all('PRAGMA max_page_count = 1')
    let kept = 0
    while (store.append('receipt', 'filler', { kept })) kept++
    await expectLoopPasses(dsh, 'full')
    expect(store.latest('receipt', 'filler', 10_000)).toHaveLength(kept)
    expect(store.all('PRAGMA integrity_check')).toEqual([{ integrity_check: 'ok' }])
  })

  test.each([
    ['its folder is a file', (home) => writeFileSync(join(home, 'proctor'), 'mine'), 'EEXIST'],
    ['it is a folder', (home) => mkdirSync(storeIn(home), { recursive: true }), 'unable to open'],
  ])('when %s', async (_name, spoil, cause) => {
    const home = folder()
    spoil(home)
    await expectLoopPasses(await start({ home, script: work(), files: FILES, config: EVERYTHING }), cause)
  })

  test('when stored values are not JSON, and the others still count', async () => {
    const home = folder()
    withStore(home, (store) =>
      store.transaction((sql) => {
        const put = (...row) => sql.run('INSERT INTO kv VALUES (?, ?, ?)', ...row)
        put('global', 'settings', '{"revision":')
        put('session:one', 'loop', '')
        put('session:one', 'setting:pua.maxIterations', '4')
        for (const log of ['receipt', 'decision']) sql.run(`INSERT INTO ${log} VALUES (1, 'one', 1, 'oops')`)
      }),
    )
    const dsh = await boot({ home, script: work(), files: FILES, config: EVERYTHING })
    const chat = await dsh.open({ id: 'one' })
    for (const line of ['/proctor receipt', '/proctor why']) expect((await chat.command(line)).kind).toBe('success')
    await expectLoopPasses({ ...dsh, chat }, 'A damaged value')
    expect(dsh.requests[2].ours).toContain('round 2/4')
  })
})

test.each([null, 'text', { revision: 1 }, { revision: 1, values: { 'pua.verify': 7 } }])(
  'saved defaults of the wrong shape, %j, count as none and can be saved over',
  async (settings) => {
    const home = folder()
    withStore(home, (store) => store.put('global', 'settings', settings))
    const { chat } = await start({ home })
    expect(chat.session.settings.lookup('pua.verify')).toEqual({ value: '', layer: 'built-in' })
    await chat.command('/proctor config pua.verify make')
    expect(chat.session.settings.lookup('pua.verify')).toEqual({ value: 'make', layer: 'saved' })
  },
)

describe('a store that comes back', () => {
  test('gives a session its overrides, and takes those made meanwhile', async () => {
    const first = await start({ script: ['Hi.'] })
    await first.chat.prompt('Hello')
    await first.chat.command('/pua config {"maxIterations": 3, "verify": "make", "flavor": "huawei"}')
    await first.stop()
    const { home, cwd } = first
    const mend = await breakStore(home, 'not a database')

    const second = await boot({ home, cwd })
    const chat = await second.resume(first.chat.agent.id)
    await chat.command('/pua config verify just')
    await chat.command('/pua config flavor null')
    expect(count(shown(chat), 'could not be stored')).toBe(1)
    await mend()
    await chat.command('/pua on')
    const merged = { 'pua.maxIterations': 3, 'pua.verify': 'just', 'pua.enabled': true }
    expect(chat.session.settings.overrides).toEqual(merged)
    await second.stop()

    const third = await boot({ home, cwd })
    expect((await third.resume(chat.agent.id)).session.settings.overrides).toEqual(merged)
  })

  test('takes what a session holds when it closes, and its notice goes', async () => {
    const dsh = await start({ script: ['Hi.'] })
    const other = await dsh.open()
    watchWaits()
    dsh.runtime.store.define('')
    const mend = await breakStore(dsh.home, 'locked for writing')
    await dsh.chat.command('/pua on')
    expect(shown(other)).toContain('locked')
    await mend()
    await dsh.chat.dispose()
    expect(withStore(dsh.home, (store) => store.values(`session:${dsh.chat.agent.id}`))).toMatchObject({
      'setting:pua.enabled': true,
    })
    await other.prompt('Hello')
    expect(shown(other)).toBe('')
  })
})

test('saved defaults hold when the store fails later, and a newer format is no longer written', async () => {
  const { chat, runtime, home, printed } = await start({ script: ['Hi.'] })
  await chat.command('/proctor config pua.verify make')
  withStore(home, (store) => store.all('PRAGMA user_version = 99'))
  const log = readFileSync(`${storeIn(home)}-wal`)
  await chat.prompt('Hello')
  expect(printed).toEqual([expect.stringContaining('format 99')])
  expect(readFileSync(`${storeIn(home)}-wal`).equals(log)).toBe(true)
  // Dropping the connection makes reads fail too.
  runtime.store.define('')
  await chat.command('/pua status')
  expect(chat.session.settings.lookup('pua.verify')).toEqual({ value: 'make', layer: 'saved' })
})

describe('several processes', () => {
  test('that make the store at the same moment lose nothing', async () => {
    const homes = Array.from({ length: 10 }, () => folder())
    const writers = [0, 1, 2].map((writer) =>
      underNode(`const { createInterface } = require('node:readline')
        console.log('ready')
        for await (const home of createInterface(process.stdin)) {
          const problems = []
          const store = new Store(home + '/proctor', ({ en }) => problems.push(en))
          for (let n = 0; n < 20; n++) store.count({ all: 1 }), store.put('scope', '${writer} ' + n, n)
          store.close()
          console.log(JSON.stringify(problems))
        }`),
    )
    const answers = () => Promise.all(writers.map(({ next }) => next()))
    await answers()
    for (const home of homes) {
      for (const { child } of writers) child.stdin.write(`${home}\n`)
      expect(await answers()).toEqual(['[]\n', '[]\n', '[]\n'])
      const found = withStore(home, (store) => [store.totals().all, Object.keys(store.values('scope')).length])
      expect(found).toEqual([60, 60])
    }
  })

  test('killed in the middle of a write keep what was committed, and no half of the rest', async () => {
    const home = folder()
    const writer = underNode(`const store = new Store(${JSON.stringify(join(home, 'proctor'))}, console.error)
      store.put('scope', 'kept', true)
      store.transaction((sql) => {
        // More than SQLite's cache holds, so that the unfinished write reaches the disk.
        for (let n = 0; n < 50; n++) sql.run('INSERT INTO kv VALUES (?, ?, ?)', 'scope', n, '1'.repeat(100_000))
        require('node:fs').writeSync(1, 'writing')
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0)
      })`)
    expect(await writer.next()).toBe('writing')
    await writer.kill()
    withStore(home, (store) => {
      expect(store.put('scope', 'after', true)).toBe(true)
      expect(store.values('scope')).toEqual({ kept: true, after: true })
      expect(store.all('PRAGMA integrity_check')).toEqual([{ integrity_check: 'ok' }])
    })
  })
})

test('append() gives the id that remove() takes, and no id when nothing was written', () => {
  const store = new Store(folder(), () => undefined)
  const [first, second] = ['first', 'second'].map((name) => store.append('receipt', 'a', { name }))
  expect(first).not.toBe(second)
  expect(store.remove('receipt', first)).toBe(true)
  expect(store.latest('receipt', 'a', 9).map(({ data }) => data.name)).toEqual(['second'])
  store.close()
  expect(store.append('receipt', 'a', {})).toBeUndefined()
  expect(store.remove('receipt', second)).toBe(false)
})
