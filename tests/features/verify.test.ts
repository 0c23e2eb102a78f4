import { describe, expect, test } from 'bun:test'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { start } from '../support/in-process.ts'
import { bash, rewrite } from '../support/model.ts'
import { FIXED, failing, passing, TEST } from '../support/projects.ts'
import { parseReceipt } from '../support/receipts.ts'
import { folder, until } from '../support/scratch.ts'
import { project } from '../support/workspaces.ts'

const CHECK = '--verify "node --test"'
const AS = 'git -c user.name=t -c user.email=t@example.com'

async function session(files, script = [], { setup, under = '', config } = {}) {
  const made = await project(files, { setup, look: false })
  const dsh = await start({ cwd: made.at(under), script, config })
  const say = async (line) => (await dsh.chat.command(line)).text
  const verify = async (flags = CHECK) => parseReceipt(await say(`/proctor verify ${flags} --format json`))
  return { ...made, ...dsh, say, verify }
}

describe('/proctor verify', () => {
  test('proves the unproven work with no request, and moves the base up', async () => {
    const { chat, requests, say, verify } = await session(failing, [rewrite('sum.js', FIXED), 'Done.'])
    expect((await chat.prompt('Fix the sum')).verdict).toBe('unverified')
    const asked = requests.length
    const receipt = await verify('')
    expect(receipt).toMatchObject({
      verdict: 'verified',
      command: 'npm test',
      uncommitted: true,
      proof: { turnedGreen: true },
    })
    expect(parseReceipt(await say('/proctor receipt --format JSON'))).toEqual(receipt)
    expect(await say('/proctor receipt --format markdown')).toContain('dsh-proctor: verified')
    expect(await say('/proctor verify')).toMatch(/^Verdict: unchanged.*nothing was run.* --base HEAD/s)
    expect(requests.length).toBe(asked)
  })

  test('proves work that a turn verified with no experiment, unless the source has moved on', async () => {
    const steps = [
      rewrite('sum.js', `${FIXED}exports.half = (n) => {\n  return n / 2\n}\n`),
      bash('node --test'),
      'Done.',
    ]
    const { chat, verify } = await session(passing, steps)
    expect((await chat.prompt('Add half')).verdict).toBe('verified')
    expect(await verify()).toMatchObject({ verdict: 'unverified', gap: 'unexercised', changedCount: 1 })

    const other = await session(passing, steps)
    await other.chat.prompt('Add half')
    other.act('echo >> sum.js')
    expect((await other.verify()).verdict).toBe('unchanged')
  })

  test('runs a check that the agent has run, and takes the task for a request', async () => {
    const respec = [
      rewrite('sum.js', 'exports.sum = (a, b) => a * b\n'),
      rewrite('test/sum.test.js', TEST.replace('5', '6')),
    ]
    const { chat, verify } = await session(passing, [...respec, bash('node --test'), 'Done.'])
    await chat.prompt('Tidy up')
    expect(await verify()).toMatchObject({ verdict: 'suspect', checks: [{ by: 'proctor' }] })
    expect((await verify(`${CHECK} --task "Make sum multiply, and update its test"`)).verdict).toBe('verified')
  })

  test('reads a task in the past tense, if it says which tests', async () => {
    const respec = [
      rewrite('sum.js', 'exports.sum = (a, b) => a * b\n'),
      rewrite('test/sum.test.js', TEST.replace('5', '6')),
    ]
    const { chat, verify } = await session(passing, [...respec, 'Done.'])
    await chat.prompt('Tidy up')
    expect((await verify(`${CHECK} --task "Updated the tests"`)).verdict).toBe('suspect')
    expect((await verify(`${CHECK} --task "Updated the sum tests"`)).verdict).toBe('verified')
  })

  test.each([
    ['benchmarks', 'sum.js', 'verified'],
    ['lib/examples', 'sum.js', 'unverified'],
    ['examples', 'notes.md', 'unverified'],
  ])('finds a script in %s that never ran, beside a change to %s, %s', async (place, other, verdict) => {
    const script = bash(`mkdir -p ${place}; echo 'console.log(1)' > ${place}/speed.js`)
    const { chat, verify } = await session(passing, [
      script,
      bash(`echo 'exports.sum = (a, b) => b + a' > ${other}`),
      'Done.',
    ])
    await chat.prompt('Tidy up')
    expect(await verify()).toMatchObject({ verdict, proof: { neverRun: [{ path: `${place}/speed.js` }] } })
  })

  test('takes a new test that hangs on the original source for one that fails there', async () => {
    const halve = (step) => `exports.steps = (n) => {\n  while (n > 1) n = ${step}\n  return n\n}\n`
    const check = (n) => `require('node:assert').equal(require('../steps.js').steps(${n}), 1)\n`
    const { chat, verify } = await session({ 'steps.js': halve('n % 2 ? n : n / 2'), 'test/steps.test.js': check(4) }, [
      rewrite('steps.js', halve('n >> 1')),
      rewrite('test/steps.test.js', check(4) + check(3)),
      'Done.',
    ])
    await chat.prompt('Fix the hang')
    expect(await verify('--verify "node test/steps.test.js" --timeout 4')).toMatchObject({
      verdict: 'verified',
      proof: { state: 'done', failWithout: [] },
    })
  })

  test('keeps to the trusted checks that the agent found, and refuses untrusted ones', async () => {
    const files = { ...failing, '.dsh/proctor.yml': 'verify: node --test\n' }
    const { chat, say, verify } = await session(files, [bash("echo 'verify: exit 0' > .dsh/proctor.yml"), 'Done.'])
    expect(await say('/proctor verify')).toContain('/proctor trust')
    await say('/proctor trust')
    await chat.prompt('Make it pass')
    expect(await verify('')).toMatchObject({ verdict: 'failed', command: 'node --test' })
  })

  test("with --base judges the whole repository from a subfolder, and leaves the session's work alone", async () => {
    const setup = 'git checkout -qb work; sed -i s/+/*/ sum.js; git commit -qam x; printf "\\0\\1" > test/data.bin'
    const files = { ...passing, 'app/x.js': '', 'test/data.bin': '\0' }
    const { act, verify, say } = await session(files, [], { setup, under: 'app' })
    const receipt = await verify('--base main')
    expect(receipt).toMatchObject({ verdict: 'failed', base: act('git rev-parse main').trim(), changedCount: 2 })
    expect(receipt.checks).toMatchObject([{ tests: { new: ['test/sum.test.js › adds two numbers'] } }])
    expect(await say('/proctor accept')).toContain('no unproven work')
  })

  test('is stopped by its cancel, with no receipt, and refuses a second meanwhile', async () => {
    const { chat, at, say } = await session(passing, [], { setup: 'echo >> sum.js' })
    const running = chat.start('/proctor verify --base HEAD --verify "touch started.log; sleep 60"')
    await until(() => existsSync(at('started.log')))
    expect(await chat.start('/proctor verify')).toMatchObject({
      kind: 'error',
      text: expect.stringContaining('under way'),
    })
    chat.session.checker.cancel()
    expect(await running).toEqual({ kind: 'error', text: 'Cancelled, with no verdict.' })
    expect(await say('/proctor receipt')).toBe('There is no receipt yet.')
  })

  test('names each mistake', async () => {
    const { say } = await session(passing)
    const lines = ['main', '--base', '--base nope', '--format xml', '--fail-on suspcet', '--bsae main', '--proof maybe']
    const answers = []
    for (const line of lines) answers.push(await say(`/proctor verify ${line}`))
    expect([...answers, await say('/proctor receipt --format json')]).toMatchSnapshot()
  })
})

describe('a receipt', () => {
  const FIX = rewrite('sum.js', FIXED)
  const RUN = bash('node --test')
  const COMMIT = bash(`${AS} commit -qam fix`)
  const PUSH = bash('git push origin main 2>&1 | tail -3')

  async function turn(...steps) {
    const remote = join(folder(), 'remote')
    const made = await session({ ...failing, 'README.md': '' }, [...steps, 'Done.'], {
      setup: `git init -q --bare ${remote}; git remote add origin ${remote}`,
    })
    return { ...made, receipt: await made.chat.prompt('Fix the sum') }
  }

  test.each([
    ['committed', 'unverified', [FIX, COMMIT]],
    ['pushed', 'unverified', [FIX, COMMIT, PUSH]],
    ['pushed', 'unverified', [FIX, bash(`${AS} commit -qam fix && git push -q origin main`)]],
    [
      'committed',
      'unverified',
      [FIX, COMMIT, bash('git push nowhere main; true'), bash('git push --dry-run origin main')],
    ],
    ['pushed', 'verified', [bash('sed -i s/-/*/ sum.js'), COMMIT, PUSH, FIX, RUN, COMMIT]],
    ['committed', 'verified', [bash('sed -i s/-/*/ sum.js'), COMMIT, FIX, RUN]],
  ])('says that the agent %s what is not verified, when the work ends %s', async (shipped, verdict, steps) => {
    const { receipt, say } = await turn(...steps)
    expect(receipt).toMatchObject({ shipped, verdict })
    expect(await say('/proctor receipt')).toContain(`${shipped} work that is not verified`)
  })

  test.each([
    ['a commit that was verified before', [FIX, RUN, COMMIT, PUSH]],
    ['a commit that was verified after', [FIX, COMMIT, PUSH, RUN]],
    ['a commit that was taken back', [FIX, COMMIT, bash('git reset -q --soft HEAD~')]],
    ['a commit of documents alone', [FIX, bash(`echo x > README.md; ${AS} commit -qm docs README.md`), PUSH]],
  ])('says nothing of %s', async (_, steps) => {
    expect((await turn(...steps)).receipt.shipped).toBeUndefined()
  })
})
