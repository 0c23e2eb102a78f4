import { describe, expect, test } from 'bun:test'
import { readReply } from '../../../features/_kit/language/reply.ts'
import { BUILT_IN_FLAVORS } from '../../../features/voice/flavors.ts'
import { boot, start } from '../../support/in-process.ts'
import { call } from '../../support/model.ts'
import { folder } from '../../support/scratch.ts'
import { requestTokens } from '../../support/tokens.ts'

const MODES = ['pua', 'p7', 'p9', 'p10', 'pro', 'yes', 'mama', 'shot', 'pua-en', 'pua-ja']
const BUDGETS = { lean: 350, balanced: 850, full: 4000 }
const TASKS = { en: 'Fix the crash in sum.js', zh: '修复 sum.js 里的崩溃' }
const ON = { pua: { enabled: true } }
const ok = () => 'ok'
const features = ({ controls, voice }) => ({ controls, voice })

/** The first request of a new session with these settings. */
async function firstRequest({ open, requests }, task, settings = {}) {
  const chat = await open()
  expect((await chat.command(`/pua config ${JSON.stringify(settings)}`)).kind).toBe('success')
  await chat.prompt(task)
  await chat.dispose()
  return requests.at(-1)
}

describe('tokens', () => {
  test('off adds nothing to a request, even after it was on', async () => {
    const cwd = folder()
    const bare = await start({ script: ok, cwd, features: () => ({}) })
    await bare.chat.prompt(TASKS.en)
    await bare.stop()
    const { chat, requests } = await start({ script: ok, cwd, features })
    for (const line of ['/pua p9', '/pua flavor huawei', '/pua off']) await chat.command(line)
    await chat.prompt(TASKS.en)
    expect(requests[0].body).toEqual(bare.requests[0].body)
  })

  test.each(['en', 'zh'])('every flavor, fidelity and mode keeps to its budget in %s', async (lang) => {
    const fill = (tokens) => (lang === 'en' ? 'word '.repeat(tokens * 0.8) : '验证结果'.repeat(tokens * 0.37))
    const largest = { name: fill(6), tone: fill(20), method: fill(50), steps: Array(5).fill(fill(25)) }
    const home = folder({ 'proctor/flavors/largest.yml': JSON.stringify(largest) })
    const dsh = await boot({ script: ok, home })
    const size = async (settings) => requestTokens(await firstRequest(dsh, TASKS[lang], settings))
    const off = await size({ enabled: false })
    for (const [fidelity, budget] of Object.entries(BUDGETS)) {
      for (const flavor of [...BUILT_IN_FLAVORS.map(({ id }) => id), 'largest']) {
        const added = (await size({ enabled: true, fidelity, flavor })) - off
        expect(added).toBeGreaterThan(budget / 3)
        expect(added).toBeLessThanOrEqual(budget)
      }
    }
    const standard = await size({ enabled: true })
    for (const mode of MODES.slice(1)) {
      const added = (await size({ enabled: true, mode })) - standard
      expect(added).toBeGreaterThan(0)
      expect(added).toBeLessThanOrEqual(300)
    }
  })
})

describe('the section', () => {
  test.each(['en', 'zh'])('reads the same as reviewed in %s, and leaves identity to the preset', async (lang) => {
    const dsh = await boot({ script: ok, config: ON, features })
    const { system, ours, body } = await firstRequest(dsh, TASKS[lang], { mode: 'p7' })
    const [section] = system.match(/^# PUA\n[\s\S]*P7-COMPLETION.*/m)
    expect([section, ours, body.tools.find((tool) => tool.function.name === 'pua_reference')]).toMatchSnapshot()
    const full = await firstRequest(dsh, TASKS[lang], { fidelity: 'full' })
    expect(full.system.match(/^You are|^你是/gm)).toEqual(system.replace(section, '').match(/^You are|^你是/gm))
  })

  test('offers honest endings that the plugin then accepts', async () => {
    const dsh = await boot({ script: ok, config: ON, features })
    for (const task of Object.values(TASKS)) {
      const { system } = await firstRequest(dsh, task, { fidelity: 'lean' })
      const [unverified] = system.match(/I could not verify this, because |我无法验证，因为/)
      const [blocked] = system.match(/Blocked: |受阻：/)
      expect(readReply(`${unverified}psql is missing.`).admitsUnverified).toBe(true)
      expect(readReply(`${blocked}psql is missing.`).blocker.declared).toBe(true)
    }
  })

  test('stays the same when the person changes language', async () => {
    const { chat, requests } = await start({ script: ok, config: ON, features })
    for (const task of Object.values(TASKS)) await chat.prompt(task)
    expect(requests[1].system).toBe(requests[0].system)
    expect(requests[1].ours).toBe('')
  })
})

describe('/pua <mode>', () => {
  test('turns PUA on in each mode, with no request until there is a task', async () => {
    const { chat, requests } = await start({ script: ok, features })
    for (const mode of MODES) {
      await chat.command(`/pua ${mode.toUpperCase()}`)
      expect((await chat.command('/pua status')).text).toMatch(new RegExp(`PUA: on[^]*Mode: ${mode} `))
    }
    expect(requests).toHaveLength(0)
    expect((await chat.command(`/pua mama “${TASKS.zh}”`)).text).toBe('已开启 PUA。模式：mama · 妈妈唠叨')
    expect(requests[0].text).toContain(TASKS.zh)
    expect(requests[0].system).toContain('## 模式：妈妈唠叨')
  })

  test.each([
    ['p7', true],
    ['p9', false],
    ['p10', false],
  ])('%s reaches subagents: %p', async (mode, reaches) => {
    const delegate = call('subagent', { description: 'Look', prompt: 'Look around', run_in_background: false })
    const config = { pua: { enabled: true, subagents: true, mode } }
    const { chat, requests } = await start({ script: [delegate, 'ok', 'ok'], config, features })
    await chat.prompt(TASKS.en)
    expect(requests[1].system).toContain('# PUA')
    expect(requests.map(({ system }) => system.includes('## Mode:'))).toEqual([true, reaches, true])
  })
})

describe('pua_reference', () => {
  async function answers(task, ...calls) {
    const script = [...calls.map((args) => call('pua_reference', args)), 'ok']
    const { chat, requests, runtime } = await start({ script, config: ON, features })
    await chat.prompt(task)
    expect(runtime.registry.features.filter(({ fault }) => fault)).toEqual([])
    return requests.slice(1).map(({ fresh }) => fresh)
  }

  test('is there only while PUA is on', async () => {
    const { chat, requests } = await start({ script: ok, features })
    for (const line of ['/pua status', '/pua on', '/pua off']) {
      await chat.command(line)
      await chat.prompt('hello')
    }
    expect(requests.map(({ tools }) => tools.includes('pua_reference'))).toEqual([false, true, false])
  })

  test.each(['en', 'zh'])('lists, indexes and serves every document in %s', async (lang) => {
    const paths = ['list', 'index', 'rules.md', 'flavors.md', 'modes.md']
    expect(await answers(TASKS[lang], ...paths.map((path) => ({ path })))).toMatchSnapshot()
  })

  test('finds a section exactly, or else by prefix, in either language', async () => {
    const found = await answers(
      TASKS.en,
      { path: 'rules.md', section: 'The seven checks' },
      { path: ' Rules ', section: '## the SEV' },
      { path: 'index', section: '冰山' },
      { path: 'modes', section: 'pua' },
      { path: 'modes', section: 'pua-' },
      { path: 'flavors.md', section: '华为' },
      { path: 'list', section: null },
    )
    expect(found.map((text) => text.match(/^## .*/gm))).toEqual([
      ['## The seven checks'],
      ['## The seven checks'],
      ['## The iceberg rule'],
      ['## pua: Standard (P8)'],
      ['## pua-en: Performance plan (English)', '## pua-ja: Japanese workplace'],
      ['## huawei 🔴『Huawei』'],
      null,
    ])
  })

  test('answers bad arguments with what is allowed', async () => {
    const bad = [{}, { path: 3 }, { path: 'rules', section: [] }, { path: '../package.json' }, { path: 'constructor' }]
    expect(await answers(TASKS.en, ...bad, { path: 'modes', section: 'p8x' })).toMatchSnapshot()
  })
})
