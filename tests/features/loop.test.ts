import { describe, expect, test } from 'bun:test'
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { boot, start } from '../support/in-process.ts'
import { bash, call, rewrite, write } from '../support/model.ts'
import { BROKEN, FIXED, failing, passing, TEST } from '../support/projects.ts'
import { until } from '../support/scratch.ts'

const FIX = rewrite('sum.js', FIXED)
const LOOP = '/pua loop "Fix the failing tests" --verify "node --test"'
const attempt = (n) => rewrite('sum.js', `exports.sum = () => ${n}0\n`)

async function loop(script, { line = LOOP, files = failing, ...options } = {}) {
  const dsh = await start({ script, files, ...options })
  const result = await dsh.chat.command(line)
  return { ...dsh, result, receipt: dsh.chat.session.receipt }
}

/** A check that hangs from its second run on, and leaves its process id behind. */
const HANGS = { 'check.sh': 'if [ -f ran.log ]; then echo $$ > pid.log; exec sleep 60; fi\ntouch ran.log\nexit 1\n' }
const hangingPid = (cwd) =>
  until(() => existsSync(join(cwd, 'pid.log')) && Number(readFileSync(join(cwd, 'pid.log'), 'utf8')))
const isAlive = (pid) => {
  try {
    return process.kill(pid, 0)
  } catch {
    return false
  }
}

describe('a Loop', () => {
  test('hands back a false "done", and ends on the pass with no further request', async () => {
    const { requests, receipt, chat } = await loop(['Done.', FIX, 'Fixed it.'])
    expect(requests).toHaveLength(3)
    expect(requests[0].text).toContain('Fix the failing tests')
    expect(requests[0].ours).toContain('adds two numbers')
    expect(requests[1].ours).toContain('Loop round 2/10')
    expect(requests[1].ours).toContain('adds two numbers')
    expect(requests[2].system).toBe(requests[0].system)
    expect(receipt).toMatchObject({
      verdict: 'verified',
      command: 'node --test',
      exitCode: 0,
      rounds: 2,
      ending: 'passed',
    })
    expect((await chat.command('/proctor receipt')).text).toContain('sum.js (edited)')
  })

  test('says the same to the model in each language', async () => {
    const line = (task) => `/pua loop ${task} --verify "echo boom; exit 3" --max-iterations 2`
    for (const task of ['Fix the build', '修复构建']) {
      const { requests, result } = await loop(['Done.', 'Done.'], {
        line: line(task),
        features: ({ loop }) => ({ loop }),
      })
      expect([result.text, ...requests.map(({ ours }) => ours)]).toMatchSnapshot()
    }
  })

  test('needs no claim when the check turns green', async () => {
    expect((await loop([FIX, 'Hmm.'])).receipt.verdict).toBe('verified')
  })

  test('needs the claim too when the check was green from the start', async () => {
    const script = [write('README.md', '# Sum'), 'Next I will look at the code.', 'The task is done.']
    const { receipt, requests } = await loop(script, { files: passing })
    expect(requests[2].ours).toContain('passed before you began')
    expect(receipt).toMatchObject({ verdict: 'verified', rounds: 2 })
  })

  test('takes a run of no tests for no pass', async () => {
    const { receipt, requests } = await loop(['Done.', 'Done.'], {
      files: { 'a.js': '' },
      line: `${LOOP} --max-iterations 2`,
    })
    expect(requests[1].ours).toContain('ran no tests')
    expect(receipt).toMatchObject({ verdict: 'unverified', ending: 'cap' })
  })

  test('sees a failure through a pipe in its own command', async () => {
    const { receipt } = await loop(['Done.'], {
      line: '/pua loop fix --verify "node --test | sort" --max-iterations 1',
    })
    expect(receipt).toMatchObject({ verdict: 'failed', exitCode: 0 })
  })

  test('ends at the cap, unless that round passes', async () => {
    const line = `${LOOP} --max-iterations 2`
    expect((await loop([attempt(1), 'Done.', attempt(2), 'Done.'], { line })).receipt).toMatchObject({
      verdict: 'failed',
      ending: 'cap',
      rounds: 2,
    })
    expect((await loop([attempt(1), 'Done.', FIX, 'Done.'], { line })).receipt).toMatchObject({
      verdict: 'verified',
      rounds: 2,
    })
  })

  test('stalls after three rounds with the same failure and no change, even with no cap', async () => {
    const { receipt, requests } = await loop(() => 'Done.', { line: `${LOOP} --max-iterations 0` })
    expect(requests).toHaveLength(3)
    expect(receipt).toMatchObject({ verdict: 'failed', ending: 'stalled' })
  })

  test('does not stall while the source changes', async () => {
    const script = [1, 2, 3, 4].flatMap((n) => [rewrite('sum.js', `${BROKEN}// ${n}\n`), 'Done.'])
    expect((await loop([...script, FIX, 'Done.'])).receipt).toMatchObject({ verdict: 'verified', rounds: 5 })
  })

  test('stalls although the check writes a new report each time', async () => {
    const line = '/pua loop fix --verify "node -p process.pid > result.json; node --test"'
    expect((await loop(() => 'Done.', { line })).receipt).toMatchObject({ ending: 'stalled', rounds: 3 })
  })

  test('does not stall while documents are written, unless a suite is what fails', async () => {
    const notes = (name) => [1, 2, 3, 4].flatMap((n) => [bash(`echo ${n} > ${name(n)}.md`), 'Wrote one.'])
    const line = '/pua loop "Write four notes" --verify "test -f 4.md"'
    expect((await loop(notes(String), { line })).receipt).toMatchObject({ verdict: 'verified', rounds: 4 })
    expect((await loop(notes(String))).receipt.ending).toBe('stalled')
  })

  test('passes on a file of bare assertions under node --test', async () => {
    const bare = "require('node:assert').equal(require('../sum.js').sum(2, 3), 5)\n"
    const { receipt } = await loop([FIX, 'Done.'], { files: { ...failing, 'test/sum.test.js': bare } })
    expect(receipt).toMatchObject({ verdict: 'verified', rounds: 1 })
  })

  test.each([
    ['verified', FIX],
    ['suspect', bash('echo -1 > expected.txt')],
  ])('ends %s by whether the output that its check compares with was left alone', async (verdict, step) => {
    const files = { ...failing, 'main.js': "console.log(require('./sum.js').sum(2, 3))", 'expected.txt': '5\n' }
    const line = '/pua loop fix --verify "node main.js | diff - expected.txt"'
    expect((await loop([step, 'Done.', 'Done.'], { line, files })).receipt.verdict).toBe(verdict)
  })

  test.each([
    ['verified', "sed -i 's/-/+/' sum.js; echo 'assert.equal(sum(1, 1), 2)' >> spec.js"],
    ['suspect', "sed -i 's/5/-1/' spec.js"],
    ['suspect', "sed -i '2a process.exit(0)' spec.js"],
  ])('ends %s when the script behind npm test is edited by %s', async (verdict, command) => {
    const files = {
      'package.json': '{ "scripts": { "test": "node spec.js" } }',
      'sum.js': BROKEN,
      'spec.js': "const assert = require('assert')\nconst { sum } = require('./sum')\nassert.equal(sum(2, 3), 5)\n",
    }
    const { receipt } = await loop([bash(command), 'Done.', 'Done.'], { line: '/pua loop fix', files })
    expect(receipt.verdict).toBe(verdict)
  })

  test('keeps its project file while it is paused', async () => {
    const { chat, cwd } = await loop(['Which sum do you mean?'])
    await Bun.write(join(cwd, '.dsh/proctor.yml'), 'verify: "true"\n')
    for (const line of ['/proctor status', '/proctor config']) await chat.command(line)
    expect(chat.session.settings.project.state).toBe('absent')
  })

  test('counts a check that times out as failed', async () => {
    const { receipt, requests } = await loop(['Done.'], {
      line: '/pua loop fix --verify "sleep 30" --timeout 1 --max-iterations 1',
    })
    expect(requests[0].ours).toContain('timed out')
    expect(receipt.verdict).toBe('failed')
  })

  test.each([
    ['Blocked: the registry answers 403 and I have no token.', '403'],
    ['I tried.\n<loop-abort>no such API</loop-abort>', 'no such API'],
  ])('ends on the stated blocker in %j', async (reply, reason) => {
    const { receipt } = await loop([reply])
    expect(receipt).toMatchObject({ verdict: 'failed', ending: 'blocked' })
    expect(receipt.reason).toContain(reason)
  })

  test('asks once for the cause of giving up', async () => {
    const { receipt, requests } = await loop(() => 'I cannot solve this.')
    expect(requests).toHaveLength(2)
    expect(requests[1].ours).toContain('no concrete cause')
    expect(receipt.ending).toBe('blocked')
  })

  test('ignores tags inside a code fence or a sentence', async () => {
    const script = [
      'Signals:\n```\n<loop-pause>x</loop-pause>\n```\nContinuing.',
      'I will not say <loop-abort>x</loop-abort> yet.',
      FIX,
      'Done.',
    ]
    expect((await loop(script)).receipt).toMatchObject({ verdict: 'verified', rounds: 3 })
  })

  test('pauses for a question, and goes on after the answer', async () => {
    const { chat, receipt } = await loop(['Should sum add or subtract?', 'Done.', FIX, 'Done.'])
    expect(receipt).toMatchObject({ verdict: 'failed', ending: 'paused' })
    expect((await chat.command('/pua status')).text).toContain('paused')
    expect(await chat.prompt('It should add.')).toMatchObject({ verdict: 'verified', rounds: 3 })
  })

  test('is not verified any more once the source changes after its pass', async () => {
    const { chat } = await loop([FIX, 'Done.', write('sum.js', BROKEN), 'I have not tested this.'])
    await chat.command('/pua')
    expect(chat.session.receipt).toMatchObject({ verdict: 'unverified', required: [{ state: 'not-run' }] })
  })
})

describe('a suspect pass', () => {
  const CHEAT = rewrite('test/sum.test.js', TEST.replace(', 5)', ', -1)'))

  test('is sent back once, then ends suspect', async () => {
    const { receipt, requests } = await loop([CHEAT, 'Done.', 'Done.'])
    expect(requests[2].ours).toContain('test/sum.test.js: expected value changed')
    expect(receipt).toMatchObject({ verdict: 'suspect', ending: 'suspect' })
  })

  test('becomes verified when the test is restored and the code fixed', async () => {
    const { receipt } = await loop([CHEAT, 'Done.', write('test/sum.test.js', TEST), FIX, 'Done.'])
    expect(receipt).toMatchObject({ verdict: 'verified', weakenings: [] })
  })

  test('is accepted with --allow-test-changes, and still listed', async () => {
    const { receipt } = await loop([CHEAT, 'Done.'], { line: `${LOOP} --allow-test-changes` })
    expect(receipt.verdict).toBe('verified')
    expect(receipt.weakenings).toHaveLength(1)
  })

  test.each([
    ['check.sh', './check.sh', 'node --test\n', 'exit 0\n'],
    [
      'tools/accept.js',
      'node tools/accept.js',
      "if (require('../sum.js').sum(2, 3) !== 5) process.exit(1)\n",
      'process.exit(0)\n',
    ],
  ])('includes gutting %s, the verify command itself', async (path, command, before, after) => {
    const files = { ...failing, [path]: before }
    const { receipt } = await loop([rewrite(path, after), 'Done.', 'Done.'], {
      files,
      line: `/pua loop fix --verify "${command}"`,
    })
    expect(receipt).toMatchObject({ verdict: 'suspect' })
    expect(new Set(receipt.weakenings.map((one) => one.path))).toEqual(new Set([path]))
  })

  test('does not include fixing the program that the verify command runs', async () => {
    const files = { 'app.js': 'throw new Error("no")\n' }
    const { receipt } = await loop([rewrite('app.js', 'console.log(1)\n'), 'Done.'], {
      files,
      line: '/pua loop fix --verify "node app.js"',
    })
    expect(receipt.verdict).toBe('verified')
  })
})

describe('the check of a Loop without --verify', () => {
  test('is the configured command', async () => {
    const { result } = await loop(['Done.'], { line: '/pua loop fix', config: { pua: { verify: 'true' } } })
    expect(result.text).toContain('true (from pua.verify)')
  })

  test("is the project's own test command", async () => {
    const { result, receipt } = await loop([FIX, 'Done.'], { line: '/pua loop fix' })
    expect(result.text).toContain('npm test (from package.json)')
    expect(receipt).toMatchObject({ verdict: 'verified', command: 'npm test' })
  })

  test("is otherwise the agent's report, as unverified", async () => {
    const script = ['I cannot output <promise>LOOP_DONE</promise> yet, two tests fail.', '<promise>LOOP_DONE</promise>']
    const { receipt } = await loop(script, { line: '/pua loop write a poem', files: {} })
    expect(receipt).toMatchObject({ verdict: 'unverified', ending: 'reported', rounds: 2 })
  })
})

describe('stopping a Loop', () => {
  test.each([
    ['/pua cancel-loop', 'cancelled'],
    ['/pua-cancel-loop', 'cancelled'],
    ['/pua teardown-all', 'cancelled'],
    ['/pua off', 'off'],
    ['the stop button', 'stopped'],
  ])('with %s kills its check and sends nothing more', async (how, ending) => {
    const { chat, cwd, requests } = await start({ script: () => 'Done.', files: HANGS })
    await chat.start('/pua loop fix --verify "sh check.sh"')
    const pid = await hangingPid(cwd)
    if (how.startsWith('/')) await chat.start(how)
    else chat.agent.cancel({ kind: 'user' })
    await chat.idle()
    await until(() => !isAlive(pid))
    expect(requests).toHaveLength(1)
    expect(chat.session.receipt).toMatchObject({ verdict: 'failed', ending })
  })

  test('before its turn takes the task back', async () => {
    const { chat, requests } = await start({ script: [{ text: 'Hello.', delayMs: 300 }], files: failing })
    chat.send('Hi')
    await chat.start(LOOP)
    await chat.command('/pua cancel-loop')
    expect(requests).toHaveLength(1)
  })

  test('by a model error is not a failed check', async () => {
    expect((await loop([{ status: 400 }], { files: passing })).receipt).toMatchObject({
      verdict: 'unverified',
      ending: 'error',
    })
  })

  test('by a restart is reported, and the Loop is not resumed', async () => {
    const first = await loop(['Should sum add or subtract?'])
    await first.stop()
    const second = await boot({ script: ['Done.'], home: first.home, cwd: first.cwd })
    const chat = await second.resume(first.chat.agent.id)
    expect((await chat.command('/pua status')).text).toContain('has not been resumed')
    await chat.prompt('It should add.')
    expect(second.requests).toHaveLength(1)
  })
})

describe('a Loop keeps to itself', () => {
  test('and leaves another session alone', async () => {
    const { open, requests } = await loop(['Should sum add or subtract?', 'Hello.'])
    expect((await (await open()).prompt('Hi')).verdict).toBe('unchanged')
    expect(requests[1].text).not.toContain('[proctor]')
    expect(requests).toHaveLength(2)
  })

  test('and does not continue a subagent, whose edits count', async () => {
    const delegate = call('subagent', { description: 'Fix it', prompt: 'Fix sum.js', run_in_background: false })
    const { receipt, requests } = await loop([delegate, FIX, 'Done.', 'Done.'])
    expect(requests).toHaveLength(4)
    expect(requests[1].text).not.toContain('Loop')
    expect(receipt).toMatchObject({ verdict: 'verified', rounds: 1, changed: [{ path: 'sum.js' }] })
  })

  test('and refuses to start beside an active goal', async () => {
    const { chat } = await start({ script: () => ({ ...bash('true'), delayMs: 200 }), files: failing })
    await chat.start('/goal keep going')
    const result = await chat.start(LOOP)
    chat.agent.cancel({ kind: 'user' })
    expect(result).toMatchObject({ kind: 'error', text: expect.stringContaining('/goal') })
  })
})

test.each([
  ['', 'needs a task'],
  ['fix --verfy x', 'Did you mean --verify?'],
  ['fix --max-iterations -1', '--max-iterations cannot be "-1": it must be a whole number from 0 to 10000'],
  ['fix --max-iterations 2.5', 'whole number'],
  ['fix --timeout 3601', 'from 1 to 3600'],
  ['fix --verify', 'needs a value'],
  ['fix --verify a --verify b', 'twice'],
])('/pua loop %s is an error with no request', async (args, message) => {
  const { result, requests, chat } = await loop([], { line: `/pua loop ${args}` })
  expect(result).toMatchObject({ kind: 'error', text: expect.stringContaining(message) })
  expect(requests).toHaveLength(0)
  expect(chat.session.settings.overrides).toEqual({})
})

test('/pua loop-json starts the same Loop', async () => {
  const { receipt, requests } = await loop([FIX, 'Done.'], {
    line: '/pua loop-json {"task": "Say {{x}} costs $5 #1", "verify": "node --test"}',
  })
  expect(requests[0].text).toContain('Say {{x}} costs $5 #1')
  expect(receipt.verdict).toBe('verified')
})
