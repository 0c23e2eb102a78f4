import { describe, expect, test } from 'bun:test'
import { readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import fc from 'fast-check'
import { parse } from 'yaml'
import { userMessage } from '../../features/_kit/dsh/messages.ts'
import { asksToStop } from '../../features/ponytail.ts'
import { boot, start } from '../support/in-process.ts'
import { bash, call } from '../support/model.ts'
import { ROOT } from '../support/paths.ts'
import { folder, later } from '../support/scratch.ts'

// Upstream's text is never committed, so it is compared with the npm package and kept out of snapshots.
const UPSTREAM = join(ROOT, 'node_modules/@dietrichgebert/ponytail')
const upstream = createRequire(import.meta.url)(join(UPSTREAM, 'hooks/ponytail-instructions.js'))
const ONE_SHOTS = ['review', 'audit', 'debt', 'gain', 'help'].map((name) => `ponytail-${name}`)

function skill(name) {
  const [, head, ...body] = readFileSync(join(UPSTREAM, 'skills', name, 'SKILL.md'), 'utf8').split(/^---$/m)
  return { description: parse(head).description.trim(), body: body.join('---').trim() }
}

const features = ({ ponytail, controls }) => ({ ponytail, controls })
const alone = (options) => start({ script: () => 'Fine.', features, ...options })
const count = (text, part) => text.split(part).length - 1
const modeIn = ({ system }) =>
  ['lite', 'full', 'ultra'].find((mode) => system.includes(upstream.getPonytailInstructions(mode))) ?? 'off'
const delegate = (prompt) => call('subagent', { description: 'Help', prompt, run_in_background: false })

function setEnv(name, value) {
  const before = process.env[name]
  process.env[name] = value
  later(() => (before === undefined ? delete process.env[name] : Object.assign(process.env, { [name]: before })))
}

describe('the rules', () => {
  test("are upstream's, once, full at first and then as chosen", async () => {
    const { chat, requests } = await alone()
    await chat.prompt('Add a cache')
    for (const mode of ['lite', 'ULTRA', 'off', 'ｆｕｌｌ']) {
      await chat.command(`/ponytail ${mode}`)
      await chat.prompt('Go on')
    }
    expect(requests.map(modeIn)).toEqual(['full', 'lite', 'ultra', 'off', 'full'])
    expect(count(requests[0].system, upstream.getPonytailInstructions('full'))).toBe(1)
  })

  test('when off, leave the request as it is without the plugin', async () => {
    const cwd = folder()
    const bodies = []
    for (const options of [{ config: { ponytail: { mode: 'off' } } }, { features: () => ({}) }]) {
      const { chat, requests, stop } = await alone({ cwd, ...options })
      await chat.prompt('Add a cache')
      bodies.push(requests[0].body)
      await stop()
    }
    expect(bodies[0]).toEqual(bodies[1])
  })

  test('differ between sessions, catalogue included', async () => {
    const { chat, open, requests } = await alone()
    const other = await open()
    await chat.command('/ponytail off')
    await chat.prompt('Hello')
    await other.prompt('Hello')
    expect(requests.map(modeIn)).toEqual(['off', 'full'])
    expect(requests.map(({ text }) => text.includes('ponytail-review'))).toEqual([false, true])
  })
})

describe('the default', () => {
  test('moves sessions that have no override, and both survive a restart', async () => {
    const { chat, open, home, cwd, stop, requests } = await alone()
    const follower = await open()
    await chat.command('/ponytail off')
    await chat.command('/ponytail default Ultra')
    await chat.prompt('Hello')
    await follower.prompt('Hello')
    expect(requests.map(modeIn)).toEqual(['off', 'ultra'])
    await stop()

    const again = await boot({ script: () => 'Fine.', features, home, cwd })
    const resumed = await again.resume(chat.agent.id)
    await resumed.prompt('Hello')
    await (await again.open()).prompt('Hello')
    await resumed.command('/ponytail default')
    await resumed.prompt('Hello')
    expect(again.requests.map(modeIn)).toEqual(['off', 'ultra', 'ultra'])
  })

  test("starts from the variable or the file that upstream's help names, below DSH's own settings", async () => {
    const first = async (config) => {
      const { chat, requests, stop } = await alone({ config })
      await chat.prompt('Hello')
      await stop()
      return modeIn(requests[0])
    }
    setEnv('XDG_CONFIG_HOME', folder({ 'ponytail/config.json': '\uFEFF{"defaultMode": "lite"}' }))
    expect(await first()).toBe('lite')
    setEnv('PONYTAIL_DEFAULT_MODE', 'review')
    expect(await first()).toBe('lite')
    setEnv('PONYTAIL_DEFAULT_MODE', 'ULTRA')
    expect(await first()).toBe('ultra')
    expect(await first({ ponytail: { mode: 'full' } })).toBe('full')
  })
})

test('the commands answer in each language, refuse slips and send no request', async () => {
  const lines = ['', ' status', ' lite', ' default ultra', ' default', ' ultr', ' default review', ' lite now', ' help']
  for (const language of ['en', 'zh-CN']) {
    const { chat, requests, stop } = await alone({ config: { pua: { language } } })
    const answers = []
    for (const line of lines) answers.push({ line, ...(await chat.command(`/ponytail${line}`)) })
    expect(answers).toMatchSnapshot()
    expect(requests).toEqual([])
    await stop()
  }
})

describe('asking to stop', () => {
  test.each([
    'stop ponytail',
    ' Normal  Mode!\r\n',
    'stop ponytail。',
    'ｓｔｏｐ　ｐｏｎｙｔａｉｌ！',
    '“normal mode”',
    '\uFEFFstop ponytail…',
    '关闭 Ponytail',
  ])('is %j', (message) => expect(asksToStop(message)).toBe(true))

  test('is never a phrase among other words', () => {
    const phrase = fc.constantFrom('stop ponytail', 'normal mode', '关闭 ponytail')
    const word = fc.stringMatching(/^[a-z0-9请的]{1,8}$/)
    const gap = fc.constantFrom(' ', '\n', '. ', '，')
    fc.assert(
      fc.property(phrase, gap, word, (a, b, c) => !asksToStop(a + b + c) && !asksToStop(c + b + a)),
      { seed: 1 },
    )
  })

  test('takes effect in that same request, for that session', async () => {
    const { chat, open, requests } = await alone()
    await chat.prompt('Add a normal mode toggle')
    await chat.prompt('Stop ponytail。')
    await (await open()).prompt('Hello')
    expect(requests.map(modeIn)).toEqual(['full', 'off', 'full'])
    expect(chat.session.notices.all.map((words) => chat.session.say(words))).toEqual([
      expect.stringContaining('/ponytail full'),
    ])
  })

  test("is not heard from a tool, a plugin or a subagent's parent", async () => {
    const script = [bash('echo stop ponytail'), delegate('stop ponytail'), 'Fine.', 'Fine.', 'Fine.']
    const { chat, requests } = await alone({ script })
    await chat.prompt('Hello')
    chat.session.agent.queue('stop ponytail', 'plugin')
    await chat.idle()
    expect(requests.map(modeIn)).toEqual(Array(5).fill('full'))
  })
})

describe('a subagent', () => {
  const childOf = ({ open, chat }) => open({ meta: { origin: 'subagent', parentSession: chat.agent.id } })

  test("keeps its parent's mode at creation, until it returns to the default", async () => {
    const dsh = await alone()
    await dsh.chat.command('/ponytail lite')
    const child = await childOf(dsh)
    await dsh.chat.command('/ponytail off')
    await child.prompt('Hello')
    await child.command('/ponytail default')
    await child.prompt('Hello')
    expect(dsh.requests.map(modeIn)).toEqual(['lite', 'full'])
  })

  test('keeps it when resumed', async () => {
    const dsh = await alone()
    const child = await childOf(dsh)
    await child.prompt('Hello')
    await child.dispose()
    await dsh.chat.command('/ponytail default ultra')
    await (await dsh.resume(child.agent.id)).prompt('Hello')
    expect(dsh.requests.map(modeIn)).toEqual(['full', 'full'])
  })

  test.each(['ultra', 'off'])('can have the compact rules, which in %s follow the mode', async (mode) => {
    const config = { ponytail: { mode, compactSubagents: true } }
    const { chat, requests } = await alone({ config, script: [delegate('Look around'), 'Seen.', 'Fine.'] })
    await chat.prompt('Hello')
    expect(requests.map(modeIn)).toEqual([mode, 'off', mode])
    expect(requests[1].system.includes(upstream.getFallbackInstructions(mode))).toBe(mode !== 'off')
  })
})

describe('the skills', () => {
  test('are all registered unchanged, and the model can load all but the main one', async () => {
    const script = [call('skill', { name: 'ponytail-debt' }), call('skill', { name: 'ponytail' }), 'Fine.']
    const { chat, ctx, requests } = await alone({ script })
    for (const name of ['ponytail', ...ONE_SHOTS]) {
      const { description, body } = skill(name)
      expect(await ctx.skills.get(name, { scope: chat.agent })).toMatchObject({ description, content: body })
    }
    await chat.prompt('Hello')
    expect(requests[0].text.match(/(?<=^- `)ponytail[\w-]*/gm)).toEqual(ONE_SHOTS.toSorted())
    expect(requests[1].fresh).toContain(skill('ponytail-debt').body)
    expect(requests[2].fresh).toContain('not available for model invocation')
  })

  test.each(['full', 'off'])('run once with their notes in %s, which stays the mode', async (mode) => {
    const { open, requests } = await alone({ config: { ponytail: { mode } } })
    for (const name of ONE_SHOTS) {
      const chat = await open()
      expect((await chat.command(`/${name} only "src/{{app}}", see /${name}`)).kind).toBe('success')
      await chat.prompt('Thanks')
      const [run, next] = requests.splice(0)
      for (const part of [skill(name).body, 'only "src/{{app}}"']) {
        expect([count(run.text, part), count(next.text, part)]).toEqual([1, 1])
      }
      expect([run, next].map(modeIn)).toEqual([mode, mode])
    }
  })

  test.each([
    ['full', 'Tidy up, then /ponytail-review and /ponytail-debt', [1, 1]],
    ['full', 'See docs/ponytail-review and /ponytail-debt/notes', [0, 0]],
    ['off', 'Tidy up, then /ponytail-review', [0, 0]],
  ])('in %s, the message %p loads %p', async (mode, message, counts) => {
    const { chat, requests } = await alone({ config: { ponytail: { mode } } })
    await chat.prompt(message)
    expect(['review', 'debt'].map((name) => count(requests[0].text, skill(`ponytail-${name}`).body))).toEqual(counts)
  })

  test("are framed in the notes' language", async () => {
    for (const line of ['/ponytail-gain', '/ponytail-gain 请简短一点', '/ponytail-help', '/ponytail-help 怎么关闭']) {
      const { chat, requests, stop } = await alone({ config: { ponytail: { mode: 'off' } } })
      const { text } = await chat.command(line)
      const framed = requests[0].ours.replace(skill(line.slice(1, 14)).body, '(the skill)')
      expect([text, requests[0].body.messages[1].content, framed]).toMatchSnapshot()
      await stop()
    }
  })

  test('are not sent again when the person breaks in, in another language', async () => {
    const breakIn = () => {
      dsh.chat.agent.steer(userMessage('请只看 src 目录里的改动'))
      return bash('true')
    }
    const dsh = await alone({ script: [breakIn, 'Reviewed.'] })
    await dsh.chat.command('/ponytail-review')
    expect(dsh.requests[1].text).toContain('请只看')
    expect(count(dsh.requests[1].text, skill('ponytail-review').body)).toBe(1)
  })

  test('wait for a running turn to end', async () => {
    const { chat, requests } = await alone({ script: [{ ...bash('true'), delayMs: 50 }, 'Done.', 'Reviewed.'] })
    chat.send('Add a cache')
    await chat.command('/ponytail-review')
    expect(requests.map(({ text }) => count(text, skill('ponytail-review').body))).toEqual([0, 0, 1])
  })
})
