/** Every command and endpoint through the real web profile, on a small store and on one at its limits. */
import { join } from 'node:path'
import { LOG_LIMITS, putValue, Store } from '../../features/_kit/base/store.ts'
import { discover } from '../../features/_kit/runtime/discover.ts'
import { recordFailure, recordVisit } from '../../features/evolve/learning.ts'
import { optionsOf } from '../../features/evolve/settings.ts'
import { LESSON_TABLES } from '../../features/evolve/tables.ts'
import { installedHome, web } from '../support/installed.ts'
import { bash, rewrite } from '../support/model.ts'
import { FIXED, failing } from '../support/projects.ts'
import { median, table, timed } from './report.ts'

const ROUNDS = 7

/** Fills both logs with copies of their real entries, and adds 50,000 sessions and 100,000 failures in 5,000 patterns. */
function fill(home) {
  const store = new Store(join(home, 'proctor'), ({ en }) => console.error(en))
  store.define(LESSON_TABLES)
  store.transaction((sql) => {
    for (const [log, limit] of Object.entries(LOG_LIMITS)) {
      const [{ session, data }] = sql.all(`SELECT session, data FROM ${log} LIMIT 1`)
      for (let n = 1; n < limit - 500; n++) {
        sql.run(`INSERT INTO ${log} (session, at, data) VALUES (?, ?, ?)`, n % 25 ? `s${n}` : session, Date.now(), data)
      }
    }
    for (let n = 0; n < 50_000; n++) putValue(sql, `session:s${n}`, 'lang', 'en')
    for (let n = 0; n < 100_000; n++) {
      const occasion = { session: `s${n >> 2}`, workspace: `w${n % 20}`, at: Date.now() }
      recordVisit(sql, occasion, 'shell')
      recordFailure(sql, occasion, { kind: 'exception', tool: 'shell', subject: `E${n % 5000}Error` }, optionsOf())
    }
  })
  store.close()
}

async function measure(large) {
  const steps = [bash('nosuchprogram'), bash('node --test'), rewrite('sum.js', FIXED), bash('node --test')]
  const options = {
    files: failing,
    config: { pua: { enabled: true } },
    script: () => steps.shift() ?? 'I have not tested this.',
  }
  const dsh = await web({ ...options, home: installedHome('web') })
  const chat = await dsh.open()
  const { sessionId } = chat
  await chat.prompt('Fix sum')
  const [{ id, pattern }] = (await dsh.rpc('lessons', { offset: 0, limit: 50, search: '' })).value.rows
  if (large) fill(dsh.home)

  const args = {
    'pua loop': 'Fix --verify true --max-iterations 1',
    'pua loop-json': '{"task": "Fix", "verify": "true", "maxIterations": 1}',
    'proctor history': '--all',
    'evolve pattern': pattern,
    'evolve edit': `${id} Check that a program exists before you run it.`,
    'evolve add': 'Build before testing.',
    'evolve reject': `${id} no`,
    'evolve rollback': `${id} no`,
  }
  const calls = [['DSH: host.describe', () => dsh.api('host.describe')]]
  const commands = Object.values(await discover()).flatMap((feature) => feature.commands ?? [])
  // Commands that start a turn come last, so that the rest are timed on a short session.
  for (const { name, usage = '' } of commands.sort((a, b) => /task|notes/.test(a.usage) - /task|notes/.test(b.usage))) {
    calls.push([`/${name}`, () => chat.start(`/${name} ${args[name] ?? (usage.startsWith('<id>') ? id : '')}`)])
  }
  const endpoints = ENDPOINTS({ sessionId, id })
  for (const [name, input] of Object.entries(endpoints)) {
    const call = async () => {
      const { refusal } = await dsh.rpc(name, typeof input === 'function' ? await input(dsh) : input)
      if (refusal) throw new Error(`${name}: ${JSON.stringify(refusal)}`)
    }
    calls.splice(1, 0, [name, call])
  }
  const times = new Map()
  for (const [name, call] of calls) {
    const samples = []
    for (let round = 0; round < ROUNDS; round++) {
      samples.push(await timed(call))
      await chat.idle()
    }
    times.set(name, median(samples))
  }
  await dsh.stop()
  return times
}

const ENDPOINTS = ({ sessionId, id }) => ({
  'session.on': { sessionId },
  'session.settings': { sessionId },
  'session.set': { sessionId, patch: { 'pua.maxIterations': '5' } },
  'strip.status': { sessionId },
  'strip.cancel': { sessionId, what: 'check' },
  'loop.defaults': { sessionId },
  'loop.cancel': { sessionId },
  'loop.start': { sessionId, order: { task: 'Fix', verify: 'true', maxIterations: '1', verificationTimeout: '9' } },
  receipt: { sessionId, turn: 1 },
  totals: {},
  'history.overview': {},
  'history.list': { kind: 'verified', offset: 0, limit: 10, search: '' },
  'history.receipt': { id: '1' },
  defaults: {},
  'defaults.save': { patch: { 'pua.maxIterations': '5' }, seen: {} },
  lessons: { offset: 0, limit: 50, search: '' },
  'lessons.patterns': { offset: 0, limit: 50, search: '' },
  'lessons.one': { id },
  'lessons.add': { words: 'Build before testing.' },
  'lessons.folders': { id },
  'lessons.move': async (dsh) => {
    const { revision } = (await dsh.rpc('lessons.one', { id })).value.lesson
    return { id, move: 'edit', revision, words: `Check that a program exists first (${revision}).` }
  },
  'persona.list': {},
  'persona.read': { id: 'standard', lang: 'en', load: false },
  'persona.compare': { ids: ['standard', 'minimal'], lang: 'en', load: false },
})

const [small, large] = [await measure(false), await measure(true)]
const rows = [...large].sort((a, b) => b[1] - a[1])
table(
  ['Call', 'Small store', 'Full store'],
  rows.map(([name, ms]) => [`\`${name}\``, `${small.get(name).toFixed(1)} ms`, `${ms.toFixed(1)} ms`]),
)
