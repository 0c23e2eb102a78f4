import { describe, expect, test } from 'bun:test'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { dshPackage, start } from '../support/in-process.ts'
import { PRESETS, persona, savePresets } from '../support/presets.ts'
import { folder, until, writeFiles } from '../support/scratch.ts'

const REGISTRY = [{ insert: [{ id: 'presets', name: '@deepseek-ai/dsh-agent-presets', config: { default: 'solo' } }] }]

let kit
const sample = {
  apply(given) {
    kit = given
    kit.section('sample', 10, (session) => `Ours, with {{braces}}, in ${session.promptLang}.`)
    kit.section('needy', 11, (session) => (session.agent.raw.id ? undefined : 'unreachable'))
  },
}
const features = ({ persona }) => ({ persona, sample })

/** Shows the plugin other services than DSH's own, each made from the real one. */
const replacing = (services) => (ctx) =>
  new Proxy(ctx, {
    get: (target, key) =>
      key === 'get' ? (name) => (services[name] ? services[name](target.get(name)) : target.get(name)) : target[key],
  })

/** DSH with the real registry. Under Bun, its loader finds a preset's packages by path only. */
async function withPresets({ presets = PRESETS, services = {}, ...options } = {}) {
  const home = savePresets(folder(), presets)
  const row = Bun.resolveSync('@deepseek-ai/dsh-persona', join(import.meta.dir, '../dsh'))
  writeFiles(home, {
    'node_modules/@deepseek-ai/dsh-persona/index.js': `export * from ${JSON.stringify(row)}`,
    'node_modules/@deepseek-ai/dsh-persona/package.json': '{"type": "module"}',
  })
  const dsh = await start({ home, features, patches: REGISTRY, wrap: replacing(services), ...options })
  return { ...dsh, ask: async (args = '') => (await dsh.chat.start(`/persona ${args}`)).text }
}

describe("a session's prompt", () => {
  test('is what the model is then sent, ours included', async () => {
    const { chat, requests } = await start({ features, script: ['Done.'] })
    const { sections, tools } = await kit.host.prompts.ofSession(chat.session, kit.sectionTexts(chat.session))
    await chat.prompt('Say hello')
    expect(sections.map(({ text }) => text).join('\n\n')).toBe(requests[0].system)
    expect(tools.names).toEqual(requests[0].tools)
    expect((await chat.command('/persona')).text).toMatch(/proctor:sample · ~\d+ tokens · Ours, with {{braces}}, in en/)
  })

  test('is shown without a request, a log entry or a write', async () => {
    const { chat, requests, runtime } = await start({ features })
    const state = () => JSON.stringify([chat.agent.session.events, runtime.store.all('SELECT * FROM kv')])
    const before = state()
    await kit.host.prompts.ofSession(chat.session, kit.sectionTexts(chat.session))
    expect([state(), requests.length]).toEqual([before, 0])
  })

  test('is shown in the middle of a turn without any listener hearing of it', async () => {
    const { promise, resolve } = Promise.withResolvers()
    const { chat, ctx, requests } = await start({ features, script: [() => promise] })
    chat.send('Say hello')
    await until(() => requests.length)
    let heard = 0
    ctx.on('system-prompt/assemble', (_assembly, _context, next) => ++heard && next())
    const { text } = await chat.start('/persona')
    resolve('Done.')
    await chat.idle()
    expect(heard).toBe(0)
    expect(text).toContain('Ours, with {{braces}}')
    expect(text).toContain('A turn is running')
  })

  test('leaves every later request as it would have been, with every feature on', async () => {
    const config = { pua: { enabled: true }, router: { mode: 'on' } }
    const cwd = folder()
    async function sent(lines) {
      const { chat, requests, stop } = await start({ config, cwd, script: ['One.', 'Two.'] })
      for (const task of ['Explain the parser', 'Now the lexer']) {
        for (const line of lines) expect((await chat.command(line)).kind).toBe('success')
        await chat.prompt(task)
      }
      await stop()
      return requests.map(({ system, tools, text }) => ({ system, tools, text }))
    }
    expect(await sent(['/persona', '/proctor doctor'])).toEqual(await sent([]))
  })

  test('is all there is in a profile without presets', async () => {
    const { chat } = await start({ features })
    expect(await chat.command('/persona standard')).toEqual({
      kind: 'error',
      text: 'This profile has no agent presets. /persona alone outlines the running prompt.',
    })
  })
})

describe('presets', () => {
  test('are listed with the five badges, and none is loaded', async () => {
    const { ask, home } = await withPresets()
    const { livePresetMounts } = await dshPackage('dsh-agent-presets')
    // DSH lists presets of equal rank in the file system's order.
    const cards = (await ask()).split('\n\n')[1].split(/\n {2}(?=\S)/)
    expect(cards.sort().join('\n')).toMatchSnapshot()
    expect(await ask('computed')).toContain("Text: !!js (process.getBuiltinModule('node:fs')")
    expect(await ask('computed solo')).toContain('Add --load')
    expect(livePresetMounts()).toEqual([])
    expect(existsSync(join(home, 'evaluated'))).toBe(false)
  })

  test.each(['en', 'zh-CN'])('are shown and compared in %s', async (language) => {
    const { ask } = await withPresets({ config: { pua: { language } } })
    expect(await ask('house')).toMatchSnapshot()
    expect(await ask('house solo')).toMatchSnapshot()
  })

  test('are assembled on request, with no session left behind and no feature harmed', async () => {
    const { ask, ctx, runtime } = await withPresets()
    const text = await ask('house --load')
    expect(text).toMatch(
      /harness:identity · ~\d+ tokens · You work for the house\.\n.*persona.*\n.*proctor:sample.*\n.*house:rules/,
    )
    expect(text).toContain('Assembled without a session')
    expect(await ask('solo --load')).toMatch(
      /Dropped by the complete persona.*\n.*harness:identity.*\n.*proctor:sample/,
    )
    expect(await ask('computed --load')).toMatch(/deployment:persona · ~\d+ tokens · Computed\./)
    expect(await ask('solo bare --load')).toMatch(/proctor:sample · only in bare/)
    expect([ctx.agents.list().length, runtime.sessions.size]).toEqual([1, 1])
    expect(kit.features().filter(({ fault }) => fault)).toEqual([])
  })

  test('that DSH cannot load keep their readings beside its reason', async () => {
    const { ask } = await withPresets()
    expect(await ask('twice --load')).toMatch(
      /Text: One\.[\s\S]*Text: Two\.[\s\S]*DSH could not assemble.*failed to mount/,
    )
    expect(await ask('nameless')).toMatch(/Cannot compose\n.*names no plugin[\s\S]*Text: Still readable\./)
  })

  test('are not called alike when they are not loaded, or cannot be read', async () => {
    const { ask } = await withPresets({ presets: { ...PRESETS, twin: PRESETS.solo, vast: PRESETS.huge } })
    expect(await ask('solo twin')).toContain('Only the declared persona and sections were compared')
    for (const pair of ['solo twin', 'huge vast', 'bare huge']) expect(await ask(pair)).not.toContain('No difference')
    expect(await ask('solo huge')).not.toContain('only in')
    expect(await ask('solo twin --load')).toContain('No difference was found.')
  })

  test('are found as people type them', async () => {
    const { ask, home } = await withPresets()
    writeFiles(home, { '.agent-presets/house/preset.yml': 'name: House Style' })
    for (const typed of ['HOUSE', '“house”', 'ｈｏｕｓｅ', 'house style'])
      expect(await ask(typed)).toBe(await ask('house'))
    for (const typed of ['house, solo', 'house，solo', 'house vs solo', '"House Style" solo', '"house" "solo"']) {
      expect(await ask(typed)).toBe(await ask('house solo'))
    }
    expect(await ask('hosue')).toBe('There is no preset "hosue". Did you mean house?')
    expect(await ask('a b c')).toContain('compares two')
    expect(await ask('solo solo')).toContain('No difference was found.')
    expect(await ask('bare --raw')).toContain('Composition\n  []')
  })
})

describe('a later host', () => {
  const TREE = 'tools (x): failed\n  caused by: no such module\n    at its import'
  /** The registry as 0.1.7 has it: no paths, no trust, no `read`, no `standingKeyFor`. */
  const later = (more) => (real) => ({
    defaultId: real.defaultId,
    list: async () => (await real.list()).map(({ id }) => ({ id, ...(id === 'nameless' && { broken: TREE }) })),
    readDocument: async (id) => ({ agentPreset: id, content: await real.read(id) }),
    ...more?.(real),
  })

  test('lends a scope, which is given back', async () => {
    const leases = []
    const agentPresets = later((real) => ({
      async acquireScope(id) {
        leases.push(id)
        return { key: await real.standingKeyFor(id), [Symbol.asyncDispose]: async () => leases.push('returned') }
      },
    }))
    const { ask } = await withPresets({ services: { agentPresets } })
    expect(await ask()).toContain('! tools (x): failed\n')
    expect(await ask()).not.toContain('caused by')
    expect(await ask('nameless')).toContain('\n    caused by: no such module\n      at its import')
    expect(await ask('solo')).toMatch(/Assembled prompt.*\n.*Only this\./)
    expect(leases).toEqual(['solo', 'returned'])
  })

  test('has a prefix and a suffix, in its own order', async () => {
    const orders = { HARNESS_IDENTITY: -1000, PLAN_POLICY: 500, TOOL_BASH: 1000 }
    const systemPrompt = (real) => ({
      section: (section) => real.section(section),
      variable: (name, value) => real.variable(name, value),
      getSectionOrder: (key) => orders[key],
    })
    const presets = { solo: persona('prefix: Before.\nsuffix: After.') }
    const text = await (await withPresets({ presets, services: { systemPrompt, agentPresets: later() } })).ask('solo')
    expect(text).toContain('Prefix: Before.\nSuffix: After.')
    expect(text).toMatch(
      /-1000 harness.*\n.*0 deployment:persona-prefix.*\n.*500 plan.*\n.*1000 tool.*\n.*10200 .*suffix/,
    )
    expect(text).not.toMatch(/This DSH needs|ignores it/)
  })

  test.each([
    ['no reader', undefined, 'offers no way to read'],
    ['a reader that answers nothing', async () => undefined, 'not a composition'],
    ['a reader that answers nonsense', async () => ({ content: [1] }), 'not a composition'],
    ['a reader that refuses', () => Promise.reject(new Error('solo is sealed')), 'could not be read: solo is sealed'],
  ])('with %s says so on the card', async (_name, readDocument, words) => {
    const { ask } = await withPresets({ services: { agentPresets: later(() => ({ readDocument })) } })
    const text = await ask('solo --load')
    expect(text).toStartWith('solo · Unreadable')
    expect(text).toContain(words)
    expect(text).toContain("cannot assemble a preset's prompt without a session")
  })

  test('whose roster fails leaves the feature working', async () => {
    const list = () => Promise.reject(new Error('disk gone'))
    const { ask } = await withPresets({ services: { agentPresets: later(() => ({ list })) } })
    expect(await ask('solo')).toBe('DSH could not list its presets: disk gone')
    expect(kit.features().filter(({ fault }) => fault)).toEqual([])
  })
})
