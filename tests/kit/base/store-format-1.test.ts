/** Holds the plugin to the stores that its first release wrote, through commands and rows alone. */
import { expect, test } from 'bun:test'
import { createHash } from 'node:crypto'
import { mkdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { boot } from '../../support/in-process.ts'
import { bash, rewrite } from '../../support/model.ts'
import { FIXED, failing } from '../../support/projects.ts'
import { folder } from '../../support/scratch.ts'

const DUMP = readFileSync(new URL('../../corpora/store-format-1.sql', import.meta.url), 'utf8')
const DUMPED_WORKSPACE = '78b05b3f714dcb36'
const PROJECT = { ...failing, '.dsh/proctor.yml': 'verify: node --test test/sum.test.js\n' }

/** The name that format 1 gives a workspace. It is spelled out, since a change to it would orphan trust and lessons. */
const workspaceOf = (cwd) => createHash('sha256').update(JSON.stringify(cwd)).digest('hex').slice(0, 16)

function using(path, use) {
  const db = new DatabaseSync(path)
  try {
    return use(db)
  } finally {
    db.close()
  }
}

/** Every row, by table. */
function tablesOf(db) {
  const names = db.prepare("SELECT name FROM sqlite_master WHERE type = 'table'").all()
  return Object.fromEntries(names.map(({ name }) => [name, db.prepare(`SELECT * FROM ${name}`).all()]))
}

/** Boots the plugin on a home that holds the released store, in the workspace that the store knows. */
async function upgrade(script = []) {
  const [home, cwd] = [folder(), folder(PROJECT)]
  mkdirSync(join(home, 'proctor'))
  const path = join(home, 'proctor/proctor.db')
  const released = using(path, (db) => {
    db.exec(DUMP.replaceAll(DUMPED_WORKSPACE, workspaceOf(cwd)))
    return tablesOf(db)
  })
  const dsh = await boot({ home, cwd, script })
  /** Stops the plugin, and gives the released rows that are gone or differ, by table. New rows and columns are free. */
  async function changedRows() {
    await dsh.stop()
    const now = using(path, tablesOf)
    const isKept = (table, row) => now[table]?.some((kept) => Object.keys(row).every((key) => kept[key] === row[key]))
    const changed = Object.entries(released).map(([table, rows]) => [table, rows.filter((row) => !isKept(table, row))])
    return Object.fromEntries(changed.filter(([, rows]) => rows.length > 0))
  }
  return { ...dsh, changedRows }
}

async function expectShown(chat, line, parts) {
  const { kind, text } = await chat.command(line)
  const missing = parts.filter((part) => (typeof part === 'string' ? !text.includes(part) : !part.test(text)))
  expect({ line, kind, text, missing }).toEqual({ line, kind: 'success', text, missing: [] })
}

/** What each stored session shows, by command. */
const SESSIONS = {
  verified: { '/proctor receipt': [/\bverified/, 'sum.js', 'node --test', '1 passed'] },
  unverified: { '/proctor receipt': ['unverified', 'sum.js'] },
  unchanged: { '/proctor receipt': ['unchanged', 'golden/notes.md'], '/proctor why': ['integrity/protected'] },
  suspect: { '/proctor receipt': ['suspect', 'test/sum.test.js', 'adds two numbers'] },
  failed: {
    '/proctor receipt': ['failed', '未通过', 'sum.js', 'node --test'],
    '/proctor why': ['evidence/failing', 'pressure/level-2', 'pressure/first-failure', '0 !== 5'],
    '/proctor status': [/PUA.开启/, 'L2', 'ding', 'ultra', 'taskLen=10'],
    '/proctor config': ['pua.maxIterations = 4', 'router.stance = "spec"', 'router.guide = "deep"'],
  },
  'loop-passed': {
    '/proctor receipt': [/\bverified/, '2 rounds', 'node --test', 'exit code 0'],
    '/proctor why': ['loop/first-check', 'loop/check-failed', 'loop/passed'],
    '/proctor status': [/Loop.*passed/, /huawei.*locked/],
  },
  'loop-limit': { '/proctor receipt': ['failed', 'cap', '2 rounds', 'exit code 1'], '/proctor status': [/Loop.*cap/] },
  'loop-suspect': { '/proctor receipt': ['suspect', '2 rounds', '"adds two numbers" is skipped'] },
  fork: { '/proctor status': [/PUA.*off/] },
}

/** What any session shows, by command. */
const HOME = {
  '/pua kpi': ['verified 2', 'suspect 2', 'failed 2', 'unverified 1', '1 of 3', /Instructions: 10\b/],
  '/pua survey': ['2 answers', /4\/5.*huawei.*Caught a false done/, /2\/5.*太啰嗦/],
  '/proctor config': [
    'pua.feedbackFrequency = 7 (saved default)',
    'pua.protect = ["golden/**"] (saved default)',
    'ponytail.mode = "lite" (saved default)',
    'pua.verify = "node --test test/sum.test.js" (project file)',
  ],
  '/evolve list': [
    /36e72654 +pending.*alphatool/,
    /d7d8fb78 +accepted.*betatool/,
    /e0183e11 +promoted.*Use make build in place of gammatool/,
    /1f6f06cd +rejected.*deltatool/,
    /1770ac63 +superseded.*omegatool/,
  ],
  '/evolve patterns': [/bc617244 +×4.*AssertionError/, /b35ac225 +×1.*alphatool/],
  '/evolve show e0183e11': ['in this workspace only'],
  '/evolve history 1770ac63': [/propose.*omegatool/, 'accept', 'promote', /rollback.*It is installed everywhere/],
  '/evolve history 1f6f06cd': ['A typing mistake'],
  '/evolve evaluate e0183e11': ['With the lesson: 0 of 1'],
}

test('a released store is shown whole, and looking changes no row', async () => {
  const { open, printed, changedRows } = await upgrade()
  for (const [name, commands] of Object.entries(SESSIONS)) {
    const chat = await open({ id: `session-${name}` })
    for (const [line, parts] of Object.entries(commands)) await expectShown(chat, line, parts)
  }
  const chat = await open()
  for (const [line, parts] of Object.entries(HOME)) await expectShown(chat, line, parts)
  expect(printed).toEqual([])
  expect(await changedRows()).toEqual({})
})

test('work goes on in a released store: its lessons are given, its patterns recur and its totals grow', async () => {
  const script = [bash('alphatool build'), rewrite('sum.js', FIXED), bash('node --test test/sum.test.js'), 'Fixed it.']
  const { open, requests, changedRows } = await upgrade(script)
  const chat = await open()
  await chat.prompt('Fix the sum')
  const opening = requests[0].system + requests[0].text
  expect(opening).toContain('Use make build in place of gammatool.')
  expect(opening).not.toMatch(/(?:alpha|beta|delta|omega)tool/)
  await expectShown(chat, '/evolve patterns', [/b35ac225 +×2/])
  await expectShown(chat, '/pua kpi', ['verified 3'])
  await expectShown(chat, '/evolve promote d7d8fb78', ['promoted'])

  const { kv, counter, lesson_pattern, lesson_place, lesson_proposal, ...others } = await changedRows()
  expect(others).toEqual({})
  expect(kv.map(({ key }) => key)).toEqual(['session'])
  expect(counter.map(({ name }) => name)).toContain('verdict:verified')
  expect([...lesson_pattern.map(({ id }) => id), ...lesson_place.map(({ pattern }) => pattern)]).toEqual([
    'b35ac225',
    'b35ac225',
  ])
  expect(lesson_proposal.map(({ id }) => id).sort()).toEqual(['36e72654', 'd7d8fb78'])
})
