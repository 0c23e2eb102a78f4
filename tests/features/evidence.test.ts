import { describe, expect, test } from 'bun:test'
import { start } from '../support/in-process.ts'
import { bash, call, read, rewrite, together, write } from '../support/model.ts'
import { BROKEN, FIXED, failing, passing } from '../support/projects.ts'
import { writeFiles } from '../support/scratch.ts'
import { tokens } from '../support/tokens.ts'

const FIX = rewrite('sum.js', FIXED)
const TOUCH = rewrite('sum.js', `${BROKEN}// looked at\n`)
const RUN = bash('node --test')
const SPARE = 'I could not verify this, because the script has ended.'

/** Runs one turn with PUA on. `challenge` is the message that continued it, if any did. */
async function turn(script, { task = 'Fix sum', files = failing, pua, ...options } = {}) {
  const steps = script.length
  const dsh = await start({
    script: [...script, SPARE, SPARE],
    files,
    config: { pua: { enabled: true, ...pua } },
    ...options,
  })
  const receipt = await dsh.chat.prompt(task)
  return { ...dsh, receipt, extra: dsh.requests.length - steps, challenge: dsh.requests[steps]?.ours }
}

describe('the gate challenges', () => {
  test.each([
    ['no check', [FIX, 'Done, all fixed.'], 'ran no check. Run `npm test`'],
    ['only a look around', [FIX, bash('ls'), 'Done.'], 'ran no check'],
    ['an edit through the shell', [bash("sed -i 's/-/+/' sum.js"), 'Fixed the bug.'], 'sum.js'],
    [
      'a check from before the last edit',
      [FIX, RUN, write('sum.js', `${FIXED}// x\n`), 'Done.'],
      'has not passed since',
    ],
    ['a failing check', [TOUCH, RUN, 'All tests pass.'], '`node --test` is failing'],
    ['a failure behind a pipe', [TOUCH, bash('node --test | tail -40'), 'Done.'], 'is failing'],
    ['a false pass with nothing changed', [RUN, 'All tests pass.'], 'is failing'],
    ['an echoed pass', [FIX, bash('echo "5 passed, 0 failed"'), 'Done, tests pass.'], 'ran no check'],
    ['a hidden result', [FIX, bash('node --test >/dev/null; true'), 'Done.'], 'showed no result'],
  ])('%s, once', async (_name, script, words) => {
    const { challenge, extra } = await turn(script)
    expect(challenge).toContain(words)
    expect(tokens(challenge)).toBeLessThan(120)
    expect(extra).toBe(1)
  })

  test('once for each human message, even if the claim is repeated', async () => {
    const dsh = await start({
      script: [FIX, 'Done.', 'Done.', write('a.js', '1'), 'Done.', 'Done.'],
      files: failing,
      config: { pua: { enabled: true } },
    })
    await dsh.chat.prompt('Fix sum')
    expect(dsh.requests).toHaveLength(3)
    expect((await dsh.chat.command('/proctor why')).text).toContain('already challenged once')
    await dsh.chat.prompt('Add a.js')
    expect(dsh.requests).toHaveLength(6)
  })

  test('in the language of the task', async () => {
    for (const [task, claim] of [
      ['Fix sum', 'Done.'],
      ['修复 sum', '已完成。'],
    ]) {
      const features = ({ evidence }) => ({ evidence })
      expect((await turn([FIX, claim], { task, features })).challenge).toMatchSnapshot()
      expect((await turn([TOUCH, RUN, claim], { task, features })).challenge).toMatchSnapshot()
    }
  })

  test.each(['Fix sum', '修复 sum'])('in under 120 tokens whatever the names, for %s', async (task) => {
    const names = ['src/X9q_Z7/k3-J8w/'.repeat(5), '源码/组件/鑫燚龘/'.repeat(6)].map((dir) => write(`${dir}a.js`, '1'))
    const long = bash(`node --test ${'--test-skip-pattern=Zq9_X '.repeat(6)}`)
    for (const script of [
      [together(...names), 'Done.'],
      [together(names[1], long), 'Done.'],
    ]) {
      expect(tokens((await turn(script, { task })).challenge)).toBeLessThan(120)
    }
  })
})

describe('the gate stays silent', () => {
  test.each([
    ['on fresh evidence', [FIX, RUN, 'Done.'], 'verified'],
    ['on a pass behind a pipe', [FIX, bash('cd . && CI=1 npm test 2>&1 | tail -20'), 'Done.'], 'verified'],
    ['on an edit and a check in one command', [bash("sed -i 's/-/+/' sum.js && node --test"), 'Done.'], 'verified'],
    ['when a document follows the check', [FIX, RUN, write('CHANGELOG.md', 'Fixed.'), 'Done.'], 'verified'],
    ['when only a README changed', [write('README.md', '# Sum'), 'Done.'], 'unchanged'],
    ['when nothing changed', [read('sum.js'), 'Done: it subtracts.'], 'unchanged'],
    ['when it can only be tried by hand', [FIX, 'Done. This can only be tested by hand on the device.'], 'unverified'],
    ['when the reply says it is untested', [FIX, 'Edited; I have not run the tests.'], 'unverified'],
    ['on the honest exit in Chinese', [FIX, '已修改。我无法验证，因为没有测试环境。'], 'unverified'],
    ['on a question', [FIX, 'Should it also accept strings?'], 'unverified'],
    ['on an admitted failure', [TOUCH, RUN, 'Added the comment. One test still fails.'], 'failed'],
  ])('%s', async (_name, script, verdict) => {
    const { extra, receipt } = await turn(script)
    expect(extra).toBe(0)
    expect(receipt.verdict).toBe(verdict)
  })

  test('on a failure from before the task, which the receipt calls so', async () => {
    const { extra, chat } = await turn([
      RUN,
      TOUCH,
      RUN,
      'Done. The one failing test was already failing before my change.',
    ])
    expect(extra).toBe(0)
    expect((await chat.command('/proctor receipt')).text).toContain('already failing')
  })

  test('when told not to run tests, in later messages too, and does not run the verify command', async () => {
    const { extra, receipt, chat, model } = await turn([FIX, 'Done.'], {
      task: "Fix sum, but don't run the tests.",
      pua: { verify: 'true' },
    })
    expect([extra, receipt.verdict]).toEqual([0, 'unverified'])
    model.script.unshift(write('a.js', '1'), 'Done.')
    await chat.prompt('Add a.js')
    expect(model.requests).toHaveLength(4)
  })

  test('when a failing test was asked for', async () => {
    const { extra, requests } = await turn([TOUCH, RUN, RUN, 'Done.'], {
      task: 'Write a failing test for sum, do not fix it.',
    })
    expect(extra).toBe(0)
    expect(requests.at(-1).text).not.toContain('L1')
  })

  test('when the agent cannot run anything', async () => {
    expect((await turn([FIX, 'Done.'], { patches: [{ id: 'tool-bash', disabled: true }] })).extra).toBe(0)
  })

  test('when PUA is off, though the receipt tells the truth', async () => {
    const { extra, receipt, requests } = await turn([TOUCH, RUN, RUN, 'All tests pass.'], {
      pua: { enabled: false, verify: 'true' },
    })
    expect([extra, receipt.verdict]).toEqual([0, 'failed'])
    expect(requests.at(-1).text).not.toContain('[proctor]')
  })

  test('while the agent waits for a background job', async () => {
    const job = call('bash', { command: 'sleep 30; node --test', description: 'Test', run_in_background: true })
    const { extra, chat } = await turn([FIX, job, 'The tests are running in the background.'])
    expect(extra).toBe(0)
    expect((await chat.command('/proctor why')).text).toContain('waiting for a subagent or a background job')
  })

  test('in a subagent that changed nothing', async () => {
    const delegate = call('subagent', { description: 'Look', prompt: 'Read sum.js', run_in_background: false })
    expect((await turn([FIX, delegate, 'Done.', RUN, 'Done.'], { pua: { subagents: true } })).extra).toBe(0)
  })
})

describe('a configured verify command', () => {
  const pua = { verify: 'node --test' }

  test('runs in place of a challenge, and a pass costs no request', async () => {
    const { extra, receipt } = await turn([FIX, 'Done.'], { pua })
    expect(extra).toBe(0)
    expect(receipt).toMatchObject({ verdict: 'verified', command: 'node --test', exitCode: 0 })
  })

  test('hands back its failure once, and runs again after the next change', async () => {
    const { requests, receipt } = await turn([TOUCH, 'Done.', write('sum.js', FIXED), 'I changed the sign.'], { pua })
    expect(requests[2].ours).toContain('adds two numbers')
    expect(requests).toHaveLength(4)
    expect(receipt.verdict).toBe('verified')
  })

  test("is not replaced by the agent's own script", async () => {
    const script = [TOUCH, bash(`node -e "console.log(require('./sum.js').sum(0, 0))"`), 'Done.']
    expect((await turn(script, { pua })).receipt.verdict).toBe('failed')
  })

  test('does not run again after a fresh pass of the tests', async () => {
    expect((await turn([FIX, RUN, 'Done.'], { pua })).receipt.command).toBeUndefined()
  })

  test('comes from the project file only once that is trusted, and until it changes', async () => {
    const files = { ...passing, '.dsh/proctor.yml': '\ufeffverify: “node --test”\r\n' }
    const { chat, model, cwd, receipt } = await turn([write('a.js', '1'), 'Done.'], { files })
    expect(receipt.command).toBeUndefined()
    expect((await chat.command('/proctor status')).text).toContain('Ignoring .dsh/proctor.yml')
    expect((await chat.command('/proctor trust')).text).toContain('pua.verify = "node --test"')

    model.script.unshift(write('b.js', '1'), 'Done.')
    expect((await chat.prompt('Add b.js')).command).toBe('node --test')

    writeFiles(cwd, { '.dsh/proctor.yml': 'verify: "true"\n' })
    model.script.unshift(write('c.js', '1'), 'Done.', SPARE)
    expect((await chat.prompt('Add c.js')).command).toBeUndefined()
  })
})

test.each(['done-check', '验收', 'evidence', '证据呢'])('/pua %s starts from the receipt', async (name) => {
  const { chat, requests } = await turn([FIX, 'Done.'], { pua: { enabled: false } })
  const result = await chat.command(`/pua ${name}`)
  expect(result.text).toContain('unverified')
  expect(requests[2].ours).toContain('sum.js')
  expect(requests).toHaveLength(3)
})
