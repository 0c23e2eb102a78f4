import { describe, expect, test } from 'bun:test'
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { BUILT_IN_FLAVORS, markerOf } from '../../features/voice/flavors.ts'
import { boot, start } from '../support/in-process.ts'
import { bash, call } from '../support/model.ts'
import { failing } from '../support/projects.ts'
import { folder, writeFiles } from '../support/scratch.ts'
import { tokens } from '../support/tokens.ts'

const ON = { pua: { enabled: true } }
const BUG = 'Fix the crash in sum.js'
const SLOW = 'Make the search faster, it is too slow'
const PATTERNS = ['spinning', 'giving-up', 'quality', 'guessing', 'passive', 'rough', 'unproven', 'fixed']
const PIRATE = 'name: Pirate\nemoji: 🦜\naliases: [海盗]\nmethod: Chart the {{course}} first.\n'
const ok = () => 'ok'
const count = (text, part) => text.split(part).length - 1

/** The voices beside a feature that proposes whatever a test hands it, at the next step or at the stop. */
async function voices({ config = ON, script = ok, ...options } = {}) {
  const due = { step: [], stop: [], level: 0 }
  const proposer = {
    apply(kit) {
      kit.share('pressure', () => ({ level: due.level, failures: 0 }))
      for (const hook of ['step', 'stop']) kit.on(hook, () => due[hook].shift())
    },
  }
  const features = ({ controls, voice }) => ({ controls, proposer, voice })
  const dsh = await boot({ script, config, features, ...options })
  const chat = options.id ? await dsh.resume(options.id) : await dsh.open()
  const ask = async (text, to = chat) => {
    await to.prompt(text)
    return dsh.requests.at(-1).ours
  }
  /** What the plugin says in the request that carries a proposal. */
  const propose = (proposal, hook = 'step', to = chat) => {
    due[hook].push({ rank: 'pressure', rule: 'test', text: 'X', ...proposal })
    return ask('...', to)
  }
  const status = async () => (await chat.command('/pua status')).text
  return { ...dsh, due, chat, ask, propose, status }
}

describe('Auto', () => {
  test.each([
    [BUG, '🔴『Huawei』'],
    [SLOW, '🟡『ByteDance』'],
    ['Add a CSV export to the orders page', '⬛『Musk』'],
    ['Deploy this to staging with Docker', '🟠『Alibaba』'],
    ['I am stuck and out of ideas', '🪟『Microsoft』'],
    ['Write unit tests for the parser', '🟤『Netflix』'],
    ['Onwards', '🟠『Alibaba』'],
    ['修复登录页的崩溃', '🔴『华为』'],
    ['调研一下有哪些消息队列', '⚫『百度』'],
  ])('routes "%s" to %s in the first request', async (task, marker) => {
    const { ask, status } = await voices()
    expect(await ask(task)).toContain(marker)
    expect(await status()).toContain(marker)
  })

  test('waits for a real task, and keeps its pick while that does not fail', async () => {
    const { ask, status } = await voices()
    for (const errand of ['hello', 'Run the tests', 'Which port do we use?', '跑一下测试'])
      expect(await ask(errand)).toBe('')
    expect(await ask(BUG)).toContain('Huawei')
    for (const next of ['thanks', SLOW, 'Write unit tests for the parser', 'Review it'])
      expect(await ask(next)).toBe('')
    expect(await status()).toContain('huawei')
  })

  test('routes on the task in hand when PUA is turned on later', async () => {
    const { ask, chat } = await voices({ config: {} })
    expect(await ask(SLOW)).toBe('')
    await chat.command('/pua on')
    expect(await ask('go on')).toContain('ByteDance')
  })

  test('remembers its flavor and its moves across a restart', async () => {
    const first = await voices()
    await first.ask(BUG)
    await first.propose({ level: 2, pattern: 'spinning' })
    await first.stop()
    const { ask, status, propose } = await voices({ home: first.home, cwd: first.cwd, id: first.chat.agent.id })
    expect(await status()).toContain('tesla')
    expect(await ask('go on')).toBe('')
    expect(await propose({ level: 3, pattern: 'spinning' })).toContain('Pinduoduo')
  })

  test('begins a new task with the flavor that it moved to, and may then go back', async () => {
    const { ask, propose } = await voices()
    await ask('Add a CSV export')
    expect(await propose({ level: 2, pattern: 'spinning' })).toContain('Pinduoduo')
    expect(await ask(BUG)).toContain('Flavor: 🟣『Pinduoduo』')
    expect(await propose({ level: 2, pattern: 'spinning' })).toContain('Musk')
  })
})

describe('the flavor none', () => {
  test.each(['none', 'NONE', '无'])('%s adds nothing to an instruction, and is in the status', async (name) => {
    const { ask, propose, chat, status, requests } = await voices()
    await chat.command(`/pua flavor ${name}`)
    expect(await ask(BUG)).toBe('')
    expect(await propose({ level: 2, pattern: 'spinning' })).toBe('[proctor] X')
    expect(requests.at(-1).system).toContain('Before saying done')
    expect(requests.at(-1).system).not.toMatch(/[『«»]|flavor/)
    expect(await status()).toContain('Flavor: none')
  })

  test('withdraws a flavor that was in use, once, and Auto brings it back', async () => {
    const { ask, chat } = await voices()
    await ask(BUG)
    await chat.command('/pua flavor none')
    expect([await ask('go on'), await ask('go on')]).toEqual([expect.stringContaining('The flavor is off'), ''])
    await chat.command('/pua flavor auto')
    expect(await ask('go on')).toContain('Huawei')
  })
})

describe('a move', () => {
  test('follows the chain, never goes back, and leaves the prefix alone', async () => {
    const { ask, propose, requests } = await voices()
    await ask(BUG)
    const said = []
    for (const level of [2, 3, 4]) said.push(await propose({ level, pattern: 'spinning' }))
    said.push(await propose({ pattern: 'giving-up' }), await propose({ pattern: 'giving-up' }))
    expect(said).toMatchSnapshot()
    expect(new Set(requests.map(({ system, body }) => system + JSON.stringify(body.tools))).size).toBe(1)
  })

  test.each([
    [{ level: 1, pattern: 'fixed' }, '[proctor] X\n🔴『Huawei』'],
    [{ pattern: 'quality' }, '[proctor] X\n🔴『Huawei』'],
    [{ rank: 'evidence' }, '[proctor] X\n🔴『Huawei』'],
    [{ rank: 'loop', level: 3 }, '[proctor] X'],
    [{ rank: 'integrity' }, '[proctor] X'],
  ])('is not made for %j', async (proposal, said) => {
    const { ask, propose } = await voices()
    await ask(BUG)
    expect(await propose(proposal)).toBe(said)
  })

  test('is not repeated by guidance, even when it continues a turn', async () => {
    const { ask, propose, requests } = await voices()
    await ask(BUG)
    expect(await propose({ rank: 'evidence', pattern: 'unproven' }, 'stop')).toBe(
      '[proctor] X\n🔄『Switch』📌『Ding』 Evidence over status reports.',
    )
    await ask('go on')
    expect(count(requests.at(-1).text, '『Ding』')).toBe(1)
  })

  test('is restated once after compaction', async () => {
    const { ask, propose, chat, requests } = await voices()
    await ask(`${BUG}. ${'Some background. '.repeat(400)}`)
    await propose({ level: 2, pattern: 'spinning' })
    await ask('go on')
    expect((await chat.command('/compact')).kind).toBe('success')
    await ask('go on')
    await ask('go on')
    expect(count(requests.at(-1).text, '『Musk』')).toBe(1)
    expect(requests.at(-1).text).not.toContain('『Huawei』')
  })

  test('changes only the method of a locked flavor', async () => {
    const { ask, propose, chat, status } = await voices()
    await chat.command('/pua flavor xiaomi')
    expect(await ask('修复登录页的崩溃')).toContain('🟧『小米』')
    expect(await propose({ level: 2, pattern: 'spinning' })).toBe(
      '[proctor] X\n🔄『方法论切换』🟧『小米』依次来：质疑需求、删除、简化、提速、自动化。',
    )
    expect(await status()).toContain('xiaomi 🟧『小米』 · 已锁定 · 方法借自 tesla')
    await chat.command('/pua flavor auto')
    expect(await ask('继续')).toContain('🔴『华为』')
  })

  test.each(['en', 'zh'])('keeps to 45 tokens, and 25 with evidence, in %s', async (language) => {
    const { propose, open } = await voices({ config: { pua: { enabled: true, language } } })
    const longest = BUILT_IN_FLAVORS.toSorted(
      (a, b) => tokens(markerOf(b)[language]) - tokens(markerOf(a)[language]),
    )[0]
    const seen = new Set()
    for (const [rank, budget] of Object.entries({ pressure: 45, evidence: 25 })) {
      for (const flavor of ['auto', longest.id]) {
        const chat = await open()
        await chat.command(`/pua flavor ${flavor}`)
        await chat.prompt(flavor === 'auto' && rank === 'pressure' ? 'Use three subagents for this' : 'Onwards')
        for (const pattern of PATTERNS) {
          for (let said = '🔄'; said.includes('🔄'); seen.add(said.match(/🔄『.+?』(.+?』)/)?.[1])) {
            said = (await propose({ rank, pattern, level: 2 }, 'step', chat)).replace('[proctor] X', '')
            expect(tokens(said)).toBeLessThanOrEqual(budget)
          }
        }
      }
    }
    seen.delete(undefined)
    expect(seen.size).toBe(14)
  })

  test('arrives with real failures, within 200 tokens and with the same prefix', async () => {
    const script = [...Array.from({ length: 6 }, () => bash('node --test')), 'Blocked: node --test exits with 1']
    const { chat, requests } = await start({ script, files: failing, config: { pua: { enabled: true, mode: 'mama' } } })
    await chat.prompt(BUG)
    const added = requests.slice(1, 7).map(({ ours }) => ours)
    expect(added.map((text) => text.includes('🔄'))).toEqual([false, false, true, true, true, false])
    expect(added.map((text) => text.includes('L5'))).toEqual([false, false, false, false, false, true])
    expect(Math.max(...added.map(tokens))).toBeLessThanOrEqual(200)
    expect(new Set(requests.map(({ system }) => system)).size).toBe(1)
  })
})

describe('/pua flavor', () => {
  test('lists every flavor, in each language', async () => {
    const { chat, home } = await voices({ config: {} })
    for (const line of ['/pua flavor', '/pua 味道'])
      expect((await chat.command(line)).text.replace(home, '~')).toMatchSnapshot()
  })

  test('locks by id, name or alias, as people type them, without turning PUA on', async () => {
    const { chat, requests } = await voices({ config: {} })
    const typed = {
      HUAWEI: 'huawei',
      华为: 'huawei',
      '华为味。': 'huawei',
      '“字节跳动”': 'bytedance',
      阿里巴巴: 'alibaba',
      Ｍｕｓｋ: 'tesla',
      特斯拉: 'tesla',
      jobs: 'apple',
      苹果: 'apple',
      钉钉: 'ding',
      钉外: 'ding',
      自动: 'auto',
      ...Object.fromEntries(BUILT_IN_FLAVORS.map(({ id, name }) => [name.zh, id])),
    }
    for (const [name, id] of Object.entries(typed)) {
      expect((await chat.command(`/pua 风味 ${name}`)).kind).toBe('success')
      expect(chat.session.settings.lookup('pua.flavor').value).toBe(id)
    }
    expect(chat.session.settings.lookup('pua.enabled').value).toBe(false)
    expect(requests).toHaveLength(0)
  })

  test('refuses an unknown name, with a suggestion', async () => {
    const { kind, text } = await (await voices()).chat.command('/pua flavor hauwei')
    expect([kind, text]).toEqual(['error', expect.stringContaining('Did you mean huawei?')])
  })

  test('/pua ding turns PUA on, locks ding and starts the task', async () => {
    const { chat, requests, status } = await voices({ config: {} })
    await chat.command(`/pua ding "${BUG}"`)
    expect(requests[0].text).toContain(BUG)
    expect(requests[0].ours).toContain('📌『Ding』')
    expect(await status()).toContain('ding 📌『Ding』 · locked')
  })

  test('a subagent gets the flavor only when it inherits PUA', async () => {
    for (const subagents of [false, true]) {
      const delegate = call('subagent', { description: 'Look', prompt: 'Look around', run_in_background: false })
      const config = { pua: { enabled: true, flavor: 'jd', subagents } }
      const { ask, requests } = await voices({ config, script: [delegate, 'ok', 'ok'] })
      await ask(BUG)
      expect(requests[1].ours.includes('『JD』')).toBe(subagents)
    }
  })
})

describe("a user's flavor", () => {
  test('is picked up, and followed when edited, without a restart', async () => {
    const { chat, ask, home, requests } = await voices()
    await ask(BUG)
    writeFiles(home, { 'proctor/flavors/Pirate.YAML': PIRATE })
    await chat.command('/pua flavor 海盗')
    expect(await ask('go on')).toBe('[proctor] Flavor: 🦜『Pirate』 Chart the {{course}} first.')
    writeFiles(home, { 'proctor/flavors/Pirate.YAML': PIRATE.replace('first', 'twice') })
    expect(await ask('go on')).toContain('twice')
    expect(requests.at(-1).system).toBe(requests[0].system)
  })

  test('that is bad is named and skipped, and the model hears nothing of it', async () => {
    const home = folder({ 'proctor/flavors/bad.yml': 'method: [', 'proctor/flavors/pirate.yml': PIRATE })
    const { chat, ask, requests } = await voices({ home })
    await ask(BUG)
    expect(chat.session.notices.all.map(({ en }) => en)).toEqual([
      expect.stringContaining('bad.yml: it is not valid YAML'),
    ])
    expect(requests[0].text).not.toContain('bad.yml')
    expect((await chat.command('/pua flavor')).text).toMatch(/pirate 🦜[\s\S]*\n! Skipped the flavor .*bad\.yml/)
  })

  test('that vanishes while locked gives way to Auto, with a notice', async () => {
    const home = folder({ 'proctor/flavors/pirate.yml': PIRATE })
    const { chat, ask, status } = await voices({ home })
    await chat.command('/pua flavor pirate')
    await ask(SLOW)
    rmSync(join(home, 'proctor/flavors/pirate.yml'))
    expect(await ask('go on')).toContain('ByteDance')
    expect(await status()).toContain('! The flavor "pirate" is no longer available')
  })
})
