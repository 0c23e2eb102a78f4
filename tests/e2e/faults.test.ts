import { describe, expect, test } from 'bun:test'
import { join } from 'node:path'
import {
  breakStore,
  count,
  EVERYTHING,
  expectPaired,
  fingerprint,
  gate,
  LESSON,
  STORE_FAULTS,
  storeIn,
  taught,
  withStore,
} from '../support/faults.ts'
import { headless, installedHome, plugin, startHeadless, web } from '../support/installed.ts'
import { bash, call, rewrite } from '../support/model.ts'
import { folder } from '../support/scratch.ts'

const files = { 'value.js': 'wrong\n', 'test.sh': 'grep -q right value.js\n' }
const FIX = rewrite('value.js', 'right\n')
const LOOP = '/pua loop "Fix the wrong value" --verify "sh test.sh" --max-iterations 2'

/** A passing Loop and a failing one, side by side on one home. */
async function expectTrueEndings(options, cause) {
  const run = (script) => headless(LOOP, { ...options, files, script, config: EVERYTHING })
  const runs = await Promise.all([run([FIX, 'Done.']), run(() => 'Done.')])
  expect(runs.map(({ code, receipt }) => `${code} ${receipt.verdict}`)).toEqual(['0 verified', '1 failed'])
  for (const { stdout, stderr } of runs) {
    expect(stdout).toBe('Done.\n')
    const problems = stderr
      .split('\n')
      .filter(
        (line) => !/^$|^\[godmode\]|^\[proctor\] (?:verdict=|Loop started| {2}The check fails without)/.test(line),
      )
    expect(problems).toEqual(cause ? [expect.stringContaining(cause)] : [])
  }
}

describe('Loops end with their receipts and true exit codes', () => {
  test.each(['damaged inside', 'locked outright', 'read-only', 'of a newer format'])(
    'on a store that is %s, which is kept',
    async (fault) => {
      const home = taught(installedHome())
      await breakStore(home, fault)
      const before = fingerprint(storeIn(home))
      await expectTrueEndings({ home }, STORE_FAULTS[fault][0])
      expect(fingerprint(storeIn(home))).toBe(before)
    },
  )

  test('with no room for a store', async () => {
    const limit = `const { DatabaseSync } = require('node:sqlite')
      const { exec } = DatabaseSync.prototype
      DatabaseSync.prototype.exec = function (sql) { exec.call(this, 'PRAGMA max_page_count = 2;' + sql) }`
    const env = { NODE_OPTIONS: `--no-warnings --require ${join(folder({ 'limit.cjs': limit }), 'limit.cjs')}` }
    await expectTrueEndings({ env }, 'full')
  })

  test('in two processes that share a new home, and both are counted', async () => {
    const home = installedHome()
    await expectTrueEndings({ home })
    expect(withStore(home, (store) => store.totals())).toMatchObject({ 'verdict:verified': 1, 'verdict:failed': 1 })
  })
})

test('after kill -9 in a Loop the receipt file claims nothing, the store is whole, and the next run works', async () => {
  const third = gate()
  const run = startHeadless(LOOP, { script: ['Done.', FIX, third.step], files, config: EVERYTHING })
  await third.reached
  run.child.kill('SIGKILL')
  const { code, receipt, home, cwd } = await run.done
  expect([code, receipt.verdict, receipt.ending]).toEqual([137, 'unverified', 'interrupted'])
  expect((await headless('/proctor why', { home, cwd })).stdout).toContain('a check fails, so the agent goes on')
  const next = await headless('Run the tests', { home, cwd, script: [bash('sh test.sh'), 'Done.'] })
  expect(next.receipt).toMatchObject({ verdict: 'verified', changedCount: 1 })
  expect(withStore(home, (store) => store.all('PRAGMA integrity_check'))).toEqual([{ integrity_check: 'ok' }])
})

test('with every feature on, sessions of each preset work, survive kill -9, and open after uninstalling', async () => {
  const [home, cwd] = [taught(installedHome('web', { own: true })), folder(files)]
  const shells = {
    standard: bash,
    minimal: (command) => call('bash', { command }),
    code: (command) =>
      call('run_code', {
        description: 'Run',
        code: `return tools.bash({ command: '${command}', description: 'Run' })`,
      }),
  }
  const first = await web({ home, cwd, config: EVERYTHING })
  const ids = []
  for (const [preset, shell] of Object.entries(shells)) {
    const chat = await first.open(preset)
    const from = first.requests.length
    const [check, fix] = [shell('sh test.sh'), shell('echo right > value.js')]
    await Bun.write(join(cwd, 'value.js'), 'wrong\n')
    first.model.script.push(check, shell('rm test.sh'), check, fix, 'Done, the tests pass.', check, 'Done.')
    await chat.prompt('Fix the wrong value')
    const requests = first.requests.slice(from)
    expect(requests.map(({ text }) => count(text, LESSON))).toEqual(Array(7).fill(1))
    expect(requests[2].fresh).toContain('[proctor]')
    expect(requests[3].ours).toContain('L1')
    expect(requests[5].ours).toContain('value.js')
    expect(new Set(requests.map(({ system }) => system)).size).toBe(1)
    expect((await chat.command('/proctor receipt')).text).toMatch(/^Verdict: verified.*value\.js/s)
    ids.push(chat.sessionId)
  }
  ids.push((await first.api('session.fork', { sessionId: ids[0] })).sessionId)
  const [looping, thinking] = [await first.open('standard'), gate()]
  first.model.script.push(thinking.step)
  await looping.start(LOOP)
  await thinking.reached
  first.child.kill('SIGKILL')
  expect(await first.stderr).not.toContain('[proctor]')
  expectPaired(first.requests)

  const second = await web({ home, cwd, config: EVERYTHING, script: ['Done.'] })
  await second.attach(looping.sessionId).prompt('Where were we?')
  expect((await second.attach(looping.sessionId).command('/pua status')).text).toMatch(/Loop: none.*interrupted/)
  expect(second.requests).toHaveLength(1)
  await second.stop()

  plugin(home, 'web', 'remove', 'dsh-proctor')
  const bare = await web({ home, cwd, script: () => 'Hello.' })
  for (const id of [...ids, looping.sessionId]) await bare.attach(id).prompt('Hello')
  expect(bare.requests.map(({ text }) => text.includes('Fix the wrong value'))).toEqual(Array(5).fill(true))
  expect(bare.requests.filter(({ ours, tools }) => ours || tools.includes('pua_reference'))).toEqual([])
  expectPaired(bare.requests)
})
