import { describe, expect, test } from 'bun:test'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { count, EVERYTHING, expectSound, gate, isAlive, LESSON, pidIn, taught } from '../../support/faults.ts'
import { boot, start } from '../../support/in-process.ts'
import { bash, call, read, rewrite, together, write } from '../../support/model.ts'
import { folder, until, writeFiles } from '../../support/scratch.ts'

const FILES = { 'value.js': 'wrong\n', 'other.js': 'one\n', 'test.sh': 'grep -q right value.js\n' }
const FIX = rewrite('value.js', 'right\n')
const LOOP = '/pua loop "Fix the wrong value" --verify "sh test.sh"'
const RULES = 'A verification Loop is running'
const QUESTION = 'Which value should I use?'

const everything = (script, options) =>
  start({ script, files: FILES, config: EVERYTHING, fillHome: taught, ...options })
const copies = (request, ...parts) => parts.map((part) => count(request.text, part))
const delegate = (prompt, run_in_background) => call('subagent', { description: 'Help', prompt, run_in_background })
const said = (text) => ({
  id: crypto.randomUUID(),
  role: 'user',
  content: [{ type: 'text', text }],
  source: { kind: 'user' },
})

/** A script for each session, picked by a word in its first message. */
function byTask(scripts) {
  const picked = new Map()
  return (request) => {
    if (!picked.has(request.sessionId))
      picked.set(request.sessionId, scripts[Object.keys(scripts).find((word) => request.text.includes(word))])
    const step = picked.get(request.sessionId).shift() ?? 'Noted.'
    return typeof step === 'function' ? step(request) : step
  }
}

describe('with every feature on', () => {
  test('compaction brings each piece of guidance back exactly once', async () => {
    const long = { text: 'Let me think. '.repeat(400), ...read('value.js') }
    const dsh = await everything([long, QUESTION, read('other.js'), FIX, 'Done.'])
    await dsh.chat.command(LOOP)
    expect((await dsh.chat.command('/compact')).kind).toBe('success')
    await dsh.chat.prompt('Use the right one')
    expect(dsh.requests[2].text).not.toContain('Let me think.')
    for (const request of dsh.requests) {
      expect(copies(request, RULES, LESSON)).toEqual([1, 1])
      expect(request.system).toBe(dsh.requests[0].system)
    }
    expect(dsh.chat.session.receipt).toMatchObject({ verdict: 'verified', ending: 'passed' })
    expectSound(dsh)
  })

  test('so does compaction in the middle of a turn', async () => {
    const long = (n) => ({ text: `Thought ${n}. `.repeat(4000), ...bash(`echo ${n}`) })
    const patches = [{ id: 'compaction-basic', config: { thresholdRatio: 0.03, retainTokens: 100 } }]
    const dsh = await everything([...[1, 2, 3, 4].map(long), FIX, 'Done.'], { patches })
    await dsh.chat.command(LOOP)
    expect(dsh.requests.at(-1).text).toContain('A summary of the conversation')
    for (const request of dsh.requests) expect(copies(request, RULES, LESSON)).toEqual([1, 1])
    expect(dsh.chat.session.receipt.verdict).toBe('verified')
    expectSound(dsh)
  })

  test('a resumed session has the same prefix and overrides, and repeats no guidance', async () => {
    const first = await everything([read('value.js'), 'It is wrong.'])
    await first.chat.command('/ponytail ultra')
    await first.chat.command('/pua flavor huawei')
    await first.chat.prompt('Why is the value wrong?')
    await first.stop()
    const { home, cwd } = first
    const second = await boot({ script: ['Because.'], config: EVERYTHING, home, cwd })
    await (await second.resume(first.chat.agent.id)).prompt('Why?')
    const [before, after] = [first.requests.at(-1), second.requests[0]]
    expect([after.system, after.body.tools]).toEqual([before.system, before.body.tools])
    expect(after.text).toStartWith(before.text)
    expect(copies(after, LESSON)).toEqual([1])
    expect(after.ours).not.toContain('Huawei')
    expectSound(second)
  })

  test('a fork answers for the work that its origin left unproven, and proves it for itself alone', async () => {
    const dsh = await start({ script: [FIX, 'Edited.', bash('sh test.sh'), 'Done.'], files: FILES })
    await dsh.chat.prompt('Fix the wrong value')
    const { events, id } = dsh.chat.agent.session
    const fork = await dsh.open({ seed: [...events], meta: { parentSession: id, seedLength: events.length } })
    expect(await fork.prompt('Run the tests')).toMatchObject({ verdict: 'verified', changed: [{ path: 'value.js' }] })
    expect(dsh.chat.session.receipt.verdict).toBe('unverified')
  })

  test("a fork repeats no lesson, and neither takes nor ends its origin's Loop", async () => {
    const dsh = await everything([QUESTION, 'It is wrong.', FIX, 'Done.'])
    await dsh.chat.command(LOOP)
    const { events, id } = dsh.chat.agent.session
    const fork = await dsh.open({ seed: [...events], meta: { parentSession: id, seedLength: events.length } })
    expect((await fork.prompt('What is the value?')).verdict).toBe('unchanged')
    expect(copies(dsh.requests[1], LESSON)).toEqual([1])
    expect(await dsh.chat.prompt('Use the right one')).toMatchObject({ verdict: 'verified', ending: 'passed' })
    expectSound(dsh)
  })

  test('cancelling a tool call is no failure, leaves a receipt, and the session goes on', async () => {
    const slow = bash('echo half > value.js; echo $$ > pid.log; exec sleep 60')
    const dsh = await everything([together(slow, bash('sh test.sh')), 'Stopped there.'])
    dsh.chat.send('Fix the wrong value')
    const pid = await pidIn(dsh.cwd)
    dsh.chat.agent.cancel({ kind: 'user' })
    await until(() => !isAlive(pid))
    await dsh.chat.idle()
    expect(dsh.chat.session.receipt).toMatchObject({
      verdict: 'unverified',
      changed: [{ path: 'value.js' }],
      checks: [],
    })
    expect(dsh.runtime.store.all('SELECT 1 FROM lesson_failure WHERE session = ?', dsh.chat.agent.id)).toEqual([])
    await dsh.chat.prompt('What happened?')
    expect(dsh.requests).toHaveLength(2)
    expectSound(dsh)
  })

  test('plan mode keeps its way out, and a Loop waits for it to end', async () => {
    const dsh = await everything([read('value.js'), 'The plan is done: write the right value.', FIX, 'Done.'])
    await dsh.chat.command('/plan')
    await dsh.chat.command(LOOP)
    expect(dsh.requests.map(({ tools }) => tools.includes('exit_plan_mode'))).toEqual([true, true])
    expect(dsh.chat.session.receipt.ending).toBe('paused')
    await dsh.chat.command('/plan off')
    expect(await dsh.chat.prompt('Go ahead')).toMatchObject({ verdict: 'verified', ending: 'passed' })
    expectSound(dsh)
  })

  test("a /goal's rounds are its own, and each gets a true receipt", async () => {
    const [second, third] = [gate(bash('sh test.sh')), gate()]
    const dsh = await everything([FIX, 'Done, all tests pass.', second.step, 'Checked.', third.step])
    const verdict = () => dsh.runtime.turns.settled().then(() => dsh.chat.session.receipt.verdict)
    await dsh.chat.start('/goal Fix the wrong value')
    expect((await second.reached).ours).toBe('')
    expect(await verdict()).toBe('unverified')
    second.release()
    expect(copies(await third.reached, LESSON)).toEqual([1])
    expect(await verdict()).toBe('verified')
    expectSound(dsh)
  })

  test('parallel calls are each judged, and an instruction comes after the last result', async () => {
    const batch = together(
      read('value.js'),
      bash('sh test.sh'),
      read('missing.js'),
      read('other.js'),
      bash('sh test.sh'),
    )
    const dsh = await everything([batch, QUESTION])
    const { checks } = await dsh.chat.prompt('Fix the wrong value')
    expect(checks).toMatchObject([{ outcome: 'fail' }])
    expect(dsh.requests[1].ours).toContain('L1')
    expectSound(dsh)
  })

  test('a message steered into a Loop joins its work, after the running call', async () => {
    const slow = bash('echo two > other.js; echo $$ > pid.log; until [ -f go.log ]; do sleep 0.02; done')
    const dsh = await everything([slow, 'Done.', FIX, 'Done.'])
    await dsh.chat.start(LOOP)
    await pidIn(dsh.cwd)
    dsh.chat.agent.steer(said('Why is this still broken? Try harder'))
    await dsh.chat.start('/pua evidence')
    writeFiles(dsh.cwd, { 'go.log': '' })
    await dsh.chat.idle()
    expect(dsh.requests[1].fresh).toMatch(/still broken.*asks for your evidence/s)
    expect(dsh.chat.session.receipt).toMatchObject({ verdict: 'verified', rounds: 2, changedCount: 2 })
    expectSound(dsh)
  })

  test('turns queued back to back get a receipt each, in order, with the changes so far', async () => {
    const dsh = await everything([bash('echo a > a.js'), QUESTION, write('b.js', 'b'), QUESTION, QUESTION])
    for (const text of ['Add a', 'Add b']) dsh.chat.send(text)
    expect(await dsh.chat.prompt('Anything else?')).toMatchObject({ verdict: 'unverified', turn: 3, carried: 2 })
    const stored = dsh.runtime.store.latest('receipt', dsh.chat.agent.id, 5)
    expect(stored.map(({ data }) => data.changed.map(({ path }) => path))).toEqual([['a.js', 'b.js'], ['a.js']])
  })
})

describe('a subagent in the background', () => {
  /** A check that reads the source, and only ends when told to. */
  const SLOW = 'grep -q one other.js; s=$?; echo $$ > pid.log; until [ -f go.log ]; do sleep 0.02; done; exit $s\n'

  async function overtake(check, line, steps) {
    const [before, after] = [gate(rewrite('other.js', 'two\n')), gate('Edited.')]
    const script = byTask({ 'Fix the': [delegate('Edit other.js', true), ...steps], Edit: [before.step, after.step] })
    const dsh = await start({ script, files: { ...FILES, 'test.sh': check } })
    await (line.startsWith('/') ? dsh.chat.start(line) : dsh.chat.send(line))
    await pidIn(dsh.cwd)
    before.release()
    await after.reached
    writeFiles(dsh.cwd, { 'go.log': '' })
    await dsh.chat.idle()
    return dsh.chat.session.receipt
  }

  test('that edits during a check leaves the check stale', async () => {
    const receipt = await overtake(SLOW, 'Fix the wrong value', [FIX, bash('sh test.sh'), 'Done.'])
    expect(receipt).toMatchObject({ verdict: 'unverified', gap: 'stale' })
  })

  test("is waited for before a Loop's check, which sees its edits", async () => {
    const late = { ...rewrite('other.js', 'two\n'), delayMs: 300 }
    const parent = [delegate('Edit other.js', true), FIX, 'Done.', 'Done.']
    const script = byTask({ 'Fix the': parent, Edit: [late, 'Edited.'] })
    const check = 'grep -q right value.js && grep -q one other.js\n'
    const dsh = await start({ script, files: { ...FILES, 'test.sh': check } })
    await dsh.chat.command(`${LOOP} --max-iterations 1`)
    expect(dsh.chat.session.receipt).toMatchObject({ verdict: 'failed', changedCount: 2, rounds: 1 })
  })

  test.each([1, 2])("whose command outlasts %d of its parent's turns still has its changes counted", async (turns) => {
    const slow = bash('echo $$ > pid.log; until [ -f go.log ]; do sleep 0.02; done; echo two > other.js')
    const wait = () => pidIn(dsh.cwd).then(() => 'Started.')
    const dsh = await start({
      script: byTask({ 'Fix the': [delegate('Edit other.js', true), wait], Edit: [slow, 'Edited.'] }),
      files: FILES,
    })
    expect((await dsh.chat.prompt('Fix the wrong value')).verdict).toBe('unchanged')
    if (turns === 2) await dsh.chat.prompt('How is it going?')
    writeFiles(dsh.cwd, { 'go.log': '' })
    await until(() => dsh.chat.session.receipt.turn > turns)
    expect(dsh.chat.session.receipt).toMatchObject({ verdict: 'unverified', changed: [{ path: 'other.js' }] })
  })
})

test('a subagent that is stopped in mid-turn leaves its changes in the receipt, and the Loop running', async () => {
  const child = gate()
  const dsh = await everything([delegate('Edit value.js', false), FIX, child.step, 'Done.'])
  await dsh.chat.start(LOOP)
  const { sessionId } = await child.reached
  dsh.ctx.agents.get(sessionId).cancel({ kind: 'user' })
  await dsh.chat.idle()
  expect(dsh.chat.session.receipt).toMatchObject({ verdict: 'verified', changed: [{ path: 'value.js' }] })
  expect([...dsh.runtime.sessions.keys()]).toEqual([dsh.chat.agent.id])
  expectSound(dsh)
})

test('fifty sessions at once keep their own settings, language, Loop and receipt', async () => {
  const numbers = Array.from({ length: 50 }, (_, n) => n)
  const everyone = Promise.withResolvers()
  const steps = new Map()
  const script = async ({ sessionId }) => {
    steps.set(sessionId, (steps.get(sessionId) ?? 0) + 1)
    if (steps.size === numbers.length) everyone.resolve()
    await everyone.promise
    return steps.get(sessionId) === 1 ? write(`${sessionId}.js`, '') : 'I could not verify this, because it is late.'
  }
  const dsh = await boot({ script, config: EVERYTHING, fillHome: taught })
  const chats = await Promise.all(numbers.map((n) => dsh.open({ id: `own-${n}`, meta: { cwd: folder() } })))
  await Promise.all(
    chats.map(async (chat, n) => {
      await chat.start(`/pua config maxIterations ${n + 1}`)
      const task = n % 2 ? '请添加这个文件' : 'Add the file'
      await (n % 5 ? chat.prompt(task) : chat.command(`/pua loop ${task} --verify "test -f own-${n}.js"`))
    }),
  )
  for (const [n, { session }] of chats.entries()) {
    const stored = dsh.runtime.store.latest('receipt', session.id, 5).map(({ data }) => data)
    expect(stored).toMatchObject([{ verdict: n % 5 ? 'unverified' : 'verified', changed: [{ path: `own-${n}.js` }] }])
    expect([session.lang, session.settings.lookup('pua.maxIterations').value]).toEqual([n % 2 ? 'zh' : 'en', n + 1])
    expect(existsSync(join(session.cwd, `own-${n}.js`))).toBe(true)
  }
  for (const { sessionId, text } of dsh.requests) {
    expect((text.match(/own-\d+/g) ?? []).filter((id) => id !== sessionId)).toEqual([])
    expect(count(text, LESSON)).toBe(1)
  }
  expectSound(dsh)
  await Promise.all(chats.map((chat) => chat.dispose()))
  expect(dsh.runtime.sessions.size).toBe(0)
})
