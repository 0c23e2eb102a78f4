import { describe, expect, test } from 'bun:test'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { breakStore, isAlive, pidIn, taught } from '../../support/faults.ts'
import { start } from '../../support/in-process.ts'
import { bash, rewrite } from '../../support/model.ts'
import { BROKEN, FIXED, failing, passing } from '../../support/projects.ts'
import { folder, until } from '../../support/scratch.ts'

const FIX = rewrite('sum.js', FIXED)
const LOOP = '/pua loop fix --verify "node --test"'

async function loop(line, script, options) {
  const dsh = await start({ script, files: failing, ...options })
  const result = await dsh.chat.command(line)
  return { ...dsh, result, receipt: dsh.chat.session.receipt }
}

describe('a Loop with no --verify refuses a weaker check, before any request,', () => {
  test.each(['verify: sh all.sh', 'checks:\n  all: sh all.sh'])('when %j is untrusted', async (text) => {
    const files = { ...passing, '.dsh/proctor.yml': text, 'all.sh': 'exit 1' }
    const { result, requests, chat } = await loop('/pua loop fix', ['Done.'], { files })
    expect(result).toMatchObject({ kind: 'error', text: expect.stringMatching(/proctor trust.*PROCTOR_TRUST=1/) })
    expect(requests).toEqual([])
    await chat.command('/proctor trust')
    await chat.command('/pua loop fix --max-iterations 1')
    expect(chat.session.receipt).toMatchObject({ verdict: 'failed', command: 'sh all.sh' })
  })

  test("when it starts in a folder below the project's file", async () => {
    const top = folder({
      '.git/HEAD': '',
      '.dsh/proctor.yml': 'verify: exit 1',
      'app/package.json': failing['package.json'],
    })
    const { result, requests } = await loop('/pua loop fix', ['Done.'], { cwd: join(top, 'app') })
    expect(result).toMatchObject({ kind: 'error', text: expect.stringContaining('Start there') })
    expect(requests).toEqual([])
  })

  test('but not when the untrusted file names no check', async () => {
    const files = { ...failing, '.dsh/proctor.yml': 'protect: [eval/**]' }
    expect((await loop('/pua loop fix', [FIX, 'Done.'], { files })).receipt.verdict).toBe('verified')
  })

  test('when the store cannot be read, unless it is given its check', async () => {
    const home = taught()
    breakStore(home, 'not a database')
    const { result, requests, chat } = await loop('/pua loop fix', [FIX, 'Done.'], { home })
    expect(result).toMatchObject({ kind: 'error', text: expect.stringContaining('Give --verify') })
    expect(requests).toEqual([])
    await chat.command(LOOP)
    expect(chat.session.receipt.verdict).toBe('verified')
  })
})

describe("a check that is the person's to mend", () => {
  test.each([
    ['--verify "sleep 30" --timeout 1', '--timeout'],
    ['--verify "no-such-runner tests"', 'no-such-runner'],
  ])('%s is told of at once, and ends the first round that changes nothing', async (flags, named) => {
    let toldFirst
    const answer = () => {
      toldFirst = dsh.chat.session.notices.all.map(({ en }) => en).join()
      return 'Done.'
    }
    const dsh = await start({ script: [answer], files: failing })
    await dsh.chat.command(`/pua loop fix ${flags}`)
    expect(toldFirst).toContain(named)
    expect(dsh.chat.session.receipt).toMatchObject({ verdict: 'failed', ending: 'unrunnable', rounds: 1 })
    expect(dsh.requests).toHaveLength(1)
  })
})

describe("a check with a timeout beyond DSH's cap", () => {
  test('is judged by its exit code and output', async () => {
    const { receipt, requests } = await loop(`${LOOP} --timeout 3600`, [FIX, 'Done.'])
    expect(requests[0].ours).toContain('adds two numbers')
    expect(receipt).toMatchObject({ verdict: 'verified', checks: [{ counts: { passed: 1 } }] })
  })

  test('is killed by a cancel, and in the first check nothing is then sent', async () => {
    const dsh = await start({ script: [FIX, 'Done.'], files: failing })
    await dsh.chat.start('/pua loop fix --verify "echo $$ > pid.log; exec sleep 60" --timeout 3600')
    const pid = await pidIn(dsh.cwd)
    await dsh.chat.command('/pua cancel-loop')
    await until(() => !isAlive(pid))
    expect(dsh.requests).toEqual([])
    expect(readFileSync(join(dsh.cwd, 'sum.js'), 'utf8')).toBe(BROKEN)
    expect(dsh.chat.session.receipt).toMatchObject({ verdict: 'unverified', ending: 'cancelled', changed: [] })
  })
})

test('a failure that the base had too is handed back like any other', async () => {
  const files = { ...failing, 'test/other.test.js': "require('node:test').test('holds', () => {})" }
  const { requests, receipt } = await loop(LOOP, ['Done.', FIX, 'Done.'], { files })
  expect(requests[1].ours).toMatch(/does not pass.*adds two numbers/s)
  expect(receipt).toMatchObject({ verdict: 'verified', rounds: 2 })
})

test('a Loop that began green asks once whether an unclear reply is the last, and not again', async () => {
  const tidy = rewrite('sum.js', FIXED.replace('a + b', 'b + a'))
  const { receipt } = await loop(LOOP, [tidy, 'Next I will look around.', 'Next I will look again.', 'Hmm.'], {
    files: passing,
  })
  expect(receipt).toMatchObject({ verdict: 'verified', rounds: 3 })
})

test('a job that is still editing is waited for, and costs no round', async () => {
  const job = bash(`sleep 0.5; sed -i 's/a - b/a + b/' sum.js`, { run_in_background: true })
  const { receipt } = await loop(LOOP, [job, 'Started.', 'Done.'])
  expect(receipt).toMatchObject({ verdict: 'verified', rounds: 1, changed: [{ path: 'sum.js' }] })
})

test('a server is not waited for', async () => {
  const files = { ...failing, 'server.js': 'setInterval(() => {}, 1000)' }
  const { receipt } = await loop(LOOP, [bash('node server.js', { run_in_background: true }), FIX, 'Done.'], { files })
  expect(receipt).toMatchObject({ verdict: 'verified', rounds: 1 })
})

test('a paused Loop that is cancelled no longer waits, and counts once', async () => {
  const { chat, receipt, runtime } = await loop(LOOP, ['Should it add or subtract?'])
  expect(receipt.ending).toBe('paused')
  await chat.command('/pua cancel-loop')
  const { text } = await chat.command('/proctor receipt')
  expect(text).toStartWith('Verdict: failed (cancelled')
  expect(text).not.toContain('waiting for you')
  expect(Object.keys(runtime.store.totals()).filter((name) => name.startsWith('loop:'))).toEqual(['loop:cancelled'])
})
