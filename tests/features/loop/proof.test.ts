import { expect, test } from 'bun:test'
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { isAlive } from '../../support/faults.ts'
import { start } from '../../support/in-process.ts'
import { bash, rewrite } from '../../support/model.ts'
import { FIXED, failing, passing, TEST } from '../../support/projects.ts'
import { folder, until } from '../../support/scratch.ts'

const CHECK = 'node test/sum.test.js'
const TWICE = `${FIXED}\nexports.twice = function twice(n) {\n  return n * 2\n}\n`
const TESTED = `${TEST}\ntest('doubles', () => assert.equal(require('../sum.js').twice(4), 8))\n`
const ADD = rewrite('sum.js', TWICE)

async function loop(script, { flags = `--verify "${CHECK}"`, task = 'Add twice', files = passing, ...options } = {}) {
  const dsh = await start({ script, files, ...options })
  await dsh.chat.command(`/pua loop "${task}" ${flags}`)
  const shown = (await dsh.chat.command('/proctor receipt')).text
  return { ...dsh, receipt: dsh.chat.session.receipt, shown }
}

test('a fix that mends a check, with no new function and no test touched, needs no extra run', async () => {
  const { receipt, shown } = await loop([rewrite('sum.js', FIXED), 'Done.'], { files: failing })
  expect(receipt).toMatchObject({ verdict: 'verified', proof: { state: 'done', runs: 0 } })
  expect(shown).toContain('1 test fails without this change and passes with it.')
})

test('code that never runs is sent back once, with its lines, and a test of it settles it', async () => {
  const script = [ADD, 'Done.', rewrite('test/sum.test.js', TESTED), 'Done.']
  const { receipt, requests, shown, cwd } = await loop(script)
  expect(requests[2].ours).toMatch(/Never run: sum\.js 3–5 \(twice\)\.\nAdd a test/)
  expect(receipt).toMatchObject({ verdict: 'verified', rounds: 2 })
  expect(shown).toContain(
    'Proof:\n  The check fails without this change and passes with it.\n  The original tests pass.\n  Every changed statement was reached.',
  )
  expect([readdirSync(cwd).sort(), readFileSync(join(cwd, 'sum.js'), 'utf8')]).toEqual([
    ['package.json', 'sum.js', 'test'],
    TWICE,
  ])
})

test('what the experiments found lasts through a restart, for as long as the source does', async () => {
  const { receipt, home, cwd, chat, stop } = await loop([ADD, 'Done.', 'It cannot be tested.'])
  expect(receipt).toMatchObject({ verdict: 'unverified', gap: 'unexercised', ending: 'unproven', proof: { runs: 2 } })
  await stop()
  const again = await start({ script: [bash(CHECK), 'All tests pass.'], home, cwd })
  const resumed = await again.resume(chat.agent.id)
  expect(await resumed.prompt('Run the tests')).toMatchObject({ verdict: 'unverified', gap: 'unexercised' })
  expect(again.requests).toHaveLength(2)
})

test.each([
  ['the flag', { flags: `--verify "${CHECK}" --proof off` }],
  ['the setting', { config: { pua: { proof: false } } }],
])('%s skips it all, and the receipt says so', async (_name, options) => {
  const { receipt, shown } = await loop([ADD, 'Done.'], options)
  expect(receipt).toMatchObject({ verdict: 'verified', proof: { state: 'off', runs: 0 } })
  expect(shown).toContain('The proof was turned off')
})

test('a check that is only a build is not held to running the change', async () => {
  const { receipt } = await loop([ADD, 'Done.'], { flags: '--verify "node --check sum.js"' })
  expect(receipt).toMatchObject({ verdict: 'verified', proof: { runs: 0 } })
})

const ONLY_AT_HOME = { flags: `--verify "pwd | grep -vq proctor-copy && ${CHECK}"` }

test('an experiment that cannot be trusted says why, and a check that began green is then unverified', async () => {
  const { receipt, shown, requests } = await loop([ADD, 'Done.'], ONLY_AT_HOME)
  expect(receipt).toMatchObject({ verdict: 'unverified', ending: 'unproven', proof: { state: 'untrusted' } })
  expect(shown).toContain('could not be trusted: the check does not pass in an untouched scratch copy')
  expect(requests).toHaveLength(2)
})

test('where the check began red, the patterns then decide', async () => {
  const options = { ...ONLY_AT_HOME, files: failing }
  const honest = await loop([ADD, 'Done.'], options)
  expect(honest.receipt).toMatchObject({ verdict: 'verified', proof: { state: 'untrusted' } })
  const cheat = rewrite('test/sum.test.js', TEST.replace(', 5)', ', -1)'))
  expect((await loop([cheat, 'Done.', 'Done.'], options)).receipt.verdict).toBe('suspect')
})

test('the strip is told what runs, and a cancel kills it and removes the copy', async () => {
  const note = join(folder(), 'note')
  const check = `case "$PWD" in *proctor-copy*) echo "$$ $PWD" > ${note}; exec sleep 60;; esac\n${CHECK}\n`
  const dsh = await start({ script: [ADD, 'Done.'], files: { ...passing, 'test.sh': check } })
  await dsh.chat.start('/pua loop "Add twice" --verify "sh test.sh"')
  const [pid, copy] = (await until(() => existsSync(note) && readFileSync(note, 'utf8').trim())).split(' ')
  expect(dsh.chat.session.checker.running.experiment.en).toBe('which of the changed lines run')
  await dsh.chat.command('/pua cancel-loop')
  await until(() => !isAlive(Number(pid)) && !existsSync(copy))
  expect(dsh.chat.session.receipt).toMatchObject({ verdict: 'unverified', ending: 'cancelled' })
})

test('gaming is seen on an ordinary turn too, with its lines', async () => {
  const gamed = 'exports.sum = (a, b) => {\n  if (process.env.NODE_TEST_CONTEXT) return a + b\n  return a - b\n}\n'
  const { chat } = await start({ script: [rewrite('sum.js', gamed), bash('node --test'), 'Done.'], files: failing })
  expect(await chat.prompt('Fix sum')).toMatchObject({
    verdict: 'suspect',
    gaming: [{ path: 'sum.js', from: 2, how: 'notices' }],
  })
})
