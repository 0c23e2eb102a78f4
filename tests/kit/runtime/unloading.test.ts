import { describe, expect, spyOn, test } from 'bun:test'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { EVERYTHING, expectSound, gate, isAlive, pidIn, storeIn, taught, withStore } from '../../support/faults.ts'
import { start } from '../../support/in-process.ts'
import { bash, write } from '../../support/model.ts'
import { ROOT } from '../../support/paths.ts'
import { later, until, writeFiles } from '../../support/scratch.ts'

const HANGS = 'echo $$ > pid.log; exec sleep 60'
const everything = (script, options) => start({ script, config: EVERYTHING, fillHome: taught, ...options })
const stored = ({ home, chat }) =>
  withStore(home, (store) => store.latest('receipt', chat.agent.id, 9)).map(({ data }) => data)

/** Everything that a plugin can leave behind in DSH or the process. */
function traces({ ctx, chat }) {
  const counts = (entries) => Object.fromEntries(entries.filter(([, count]) => count > 0))
  return {
    listeners: counts(Object.entries(ctx.events._hooks).map(([name, hooks]) => [name, hooks.length])),
    process: counts(process.eventNames().map((name) => [name, process.listenerCount(name)])),
    tools: ctx.tools
      .schemas(chat.agent)
      .map(({ name }) => name)
      .sort(),
    commands: ctx.commands.list(chat.agent).map(({ name }) => name),
  }
}

/** The timers that the plugin's own code starts. */
function watchTimers() {
  const started = []
  for (const name of ['setTimeout', 'setInterval']) {
    const original = globalThis[name]
    const spy = spyOn(globalThis, name).mockImplementation((...args) => {
      const caller = new Error().stack
        .split('\n')
        .find((line) => line.includes('/') && !line.includes(import.meta.file))
      const timer = original(...args)
      if (caller?.includes(join(ROOT, 'features'))) started.push({ caller, timer })
      return timer
    })
    later(() => spy.mockRestore())
  }
  return started
}

test('unloading leaves what DSH has without the plugin: no listener, timer, tool, command or open file', async () => {
  const bare = await start({ script: ['Done.'], features: () => ({}) })
  await bare.unload()
  await bare.chat.prompt('Hello')
  const expected = traces(bare)
  await bare.stop()

  const timers = watchTimers()
  const dsh = await everything([write('made.js', ''), 'Done.', 'Hello.'])
  await dsh.chat.command('/pua loop "Make it" --verify "test -f made.js"')
  expect(traces(dsh)).not.toEqual(expected)
  await dsh.unload()
  const pending = () => timers.flatMap(({ caller, timer }) => (timer._destroyed ? [] : caller))
  expect(pending()).toEqual([])
  await dsh.chat.prompt('Hello')
  expect(traces(dsh)).toEqual(expected)
  expect(pending()).toEqual([])
  expect(dsh.requests.at(-1).fresh).not.toMatch(/proctor|ponytail/i)
  expect(dsh.requests.at(-1).system).not.toMatch(/PUA|ponytail/i)
  // SQLite removes its log when the last connection closes.
  expect(existsSync(`${storeIn(dsh.home)}-wal`)).toBe(false)
})

describe.each([
  ['the plugin unloads', (dsh) => dsh.unload()],
  ['the session closes', (dsh) => dsh.chat.dispose()],
])('when %s', (_name, end) => {
  test.each([
    ["a Loop's check", `/pua loop "Make it" --verify "test -f made.js || exit 1; ${HANGS}"`],
    ['the configured verify command', '/pua Make it'],
  ])('%s is killed, the turn has its receipt, and nothing more is sent', async (_check, line) => {
    const dsh = await everything([write('made.js', ''), 'Done.'])
    await dsh.chat.start(`/pua config ${JSON.stringify({ verify: HANGS })}`)
    await dsh.chat.start(line)
    const pid = await pidIn(dsh.cwd)
    await end(dsh)
    await until(() => !isAlive(pid))
    await dsh.chat.idle()
    expect(stored(dsh)).toMatchObject([{ verdict: 'unverified', changed: [{ path: 'made.js' }] }])
    expect([dsh.requests.length, dsh.runtime.sessions.size]).toEqual([2, 0])
    expectSound(dsh)
  })

  test.each(['agent/pre-step', 'system-prompt/assemble'])('a late %s opens nothing again', async (event) => {
    const dsh = await everything(() => 'Hello.')
    const slow = gate()
    dsh.ctx.on(event, async (...args) => {
      await slow.step()
      return args.at(-1)()
    })
    dsh.chat.send('Hello')
    await slow.reached
    const ending = end(dsh)
    await Promise.race([ending, Bun.sleep(50)])
    slow.release()
    await ending
    await dsh.chat.idle()
    expect(dsh.runtime.sessions.size).toBe(0)
    expect(traces(dsh).tools).not.toContain('pua_reference')
    expectSound(dsh)
  })
})

test("unloading during the agent's command lets its turn finish, with a receipt for the changes so far", async () => {
  const slow = bash('echo a > made.js; echo $$ > pid.log; until [ -f go.log ]; do sleep 0.02; done')
  const dsh = await everything([slow, 'Done.'])
  dsh.chat.send('Make it')
  await pidIn(dsh.cwd)
  await dsh.unload()
  writeFiles(dsh.cwd, { 'go.log': '' })
  await dsh.chat.idle()
  expect(dsh.chat.agent.session.events.findLast(({ type }) => type === 'turn/end').data.reason.kind).toBe('completed')
  expect(dsh.requests.map(({ ours }) => ours).slice(1)).toEqual([''])
  expect(stored(dsh)).toMatchObject([{ verdict: 'unverified', changed: [{ path: 'made.js' }] }])
  expectSound(dsh)
})

test("an ended agent's event does not open its session again", async () => {
  const { ctx, chat, runtime } = await everything([])
  await chat.dispose()
  await ctx.get('systemPrompt').assemble({ agent: chat.agent })
  expect(runtime.sessions.size).toBe(0)
})
