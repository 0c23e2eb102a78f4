import { describe, expect, test } from 'bun:test'
import { boot, start } from '../support/in-process.ts'
import { call } from '../support/model.ts'

describe('/pua', () => {
  test('on and off switch this session alone, with no request', async () => {
    const { chat, open, requests } = await start()
    await chat.command('/pua ON')
    expect((await chat.command('/pua status')).text).toMatch(/PUA: on.*L0/s)
    expect((await (await open()).command('/pua status')).text).toContain('PUA: off')
    await chat.command('/pua off')
    expect((await chat.command('/pua status')).text).toContain('PUA: off')
    expect(requests).toHaveLength(0)
  })

  test.each([
    ["fix the user's {{bug}} #1 for $5", "fix the user's {{bug}} #1 for $5"],
    ['look at the login page', 'look at the login page'],
    ['-- status page is broken', 'status page is broken'],
    ['“修复登录”', '修复登录'],
  ])('%s is a task, taken as typed', async (args, task) => {
    const { chat, requests } = await start({ script: ['Looking.'] })
    await chat.command(`/pua ${args}`)
    expect(requests[0].body.messages.map(({ content }) => content)).toContain(task)
    expect(chat.session.settings.overrides).toEqual({ 'pua.enabled': true })
  })

  test.each([
    ['/pua staus', '/pua status'],
    ['/pua of', '/pua o'],
    ['/pua cancel', '/pua cancel-loop'],
    ['/pua lop "fix it"', '/pua loop'],
    ['/pua looop fix it --verify true', '/pua loop'],
    ['/pua confg {"flavor":"huawei"}', '/pua config'],
    ['/proctor reciept', '/proctor receipt'],
  ])('%s gets a suggestion and no request', async (line, suggestion) => {
    const { chat, requests } = await start()
    expect(await chat.command(line)).toMatchObject({
      kind: 'error',
      text: expect.stringContaining(`Did you mean ${suggestion}`),
    })
    expect(requests).toHaveLength(0)
  })

  test('alone starts no turn in a blank session, and carries on in any other', async () => {
    const { chat, requests } = await start({ script: ['Hello.', 'Nothing to do.'] })
    await chat.command('/pua')
    expect(requests).toHaveLength(0)
    await chat.prompt('Hello')
    await chat.command('/pua')
    expect(requests[1].ours).toContain('Carry on')
  })

  test('refuses a line past the limit', async () => {
    const { chat } = await start()
    expect((await chat.command(`/pua ${'x '.repeat(70_000)}`)).text).toContain('at most 131072 characters')
  })

  test('answers in the language that the person writes, unless one is pinned', async () => {
    const { chat } = await start({ script: ['你好。'] })
    await chat.prompt('你好，帮我看看')
    expect((await chat.command('/pua on')).text).toBe('本会话已开启 PUA。')
    await chat.command('/pua config language English')
    expect((await chat.command('/pua on')).text).toBe('PUA is on for this session.')
  })
})

describe('settings', () => {
  const shown = async (chat) => (await chat.command('/proctor config pua.verificationTimeout')).text.split('\n')[0]

  test('come from the strongest layer, which is named', async () => {
    expect(await shown((await start()).chat)).toEndWith('= 120 (built-in)')
    const files = { '.dsh/proctor.yml': 'verificationTimeout: 30\n' }
    const { chat } = await start({ config: { pua: { verificationTimeout: 10 } }, files })
    expect(await shown(chat)).toEndWith('= 10 (row config)')
    await chat.command('/proctor config pua.verificationTimeout 20')
    expect(await shown(chat)).toEndWith('= 20 (saved default)')
    await chat.command('/proctor trust')
    expect(await shown(chat)).toEndWith('= 30 (project file)')
    await chat.command('/pua config {“verificationTimeout”: 40}')
    expect(await shown(chat)).toEndWith('= 40 (session)')
    await chat.command('/pua reset verificationTimeout')
    expect(await shown(chat)).toEndWith('= 30 (project file)')
  })

  test('survive a restart, saved defaults and session overrides alike', async () => {
    const first = await start({ script: ['Hello.'] })
    await first.chat.prompt('Hello')
    await first.chat.command('/proctor config pua.verify "make test"')
    await first.chat.command('/pua config maxIterations=3')
    await first.stop()
    const chat = await (await boot({ home: first.home, cwd: first.cwd })).resume(first.chat.agent.id)
    const { text } = await chat.command('/pua config')
    expect(text).toContain('pua.verify = "make test" (saved default)')
    expect(text).toContain('pua.maxIterations = 3 (session)')
    await chat.command('/pua reset')
    expect(chat.session.settings.overrides).toEqual({})
  })

  test.each([
    ['{"maxIterations": 1, "subagents": "maybe"}', 'pua.subagents cannot be "maybe": it must be true or false'],
    ['language klingon', 'one of auto, en, zh-CN'],
    ['maxIteration 3', 'Did you mean pua.maxIterations?'],
    ['{"verify": ', 'not valid JSON'],
    ['{"__proto__": {"x": 1}}', 'no setting'],
    ['verify DB_PASSWORD=hunter22 npm test', 'seems to hold a secret'],
  ])('/pua config %s is refused whole', async (args, message) => {
    const { chat } = await start()
    expect(await chat.command(`/pua config ${args}`)).toMatchObject({
      kind: 'error',
      text: expect.stringContaining(message),
    })
    expect(chat.session.settings.overrides).toEqual({})
  })

  test.each([
    ['enabled: true', 'cannot set enabled, only checks, verify'],
    ['verfy: npm test', 'Did you mean verify?'],
    ['verify：npm test', 'a plain colon'],
    ['verify: a\nverify: b', 'not valid YAML'],
    ['verificationTimeout: 9999', 'verificationTimeout cannot be 9999'],
    [Buffer.from('\ufeffverify: npm test', 'utf16le'), 'not UTF-8'],
  ])('a project file of %j is ignored with its cause, and stops a Loop that would need it', async (text, cause) => {
    const { chat } = await start({ files: { '.dsh/proctor.yml': text } })
    for (const line of ['/proctor trust', '/pua loop fix']) {
      expect(await chat.command(line)).toMatchObject({ kind: 'error', text: expect.stringContaining(cause) })
    }
  })

  test.each([true, false])('a subagent has PUA exactly when subagents is %p', async (subagents) => {
    const delegate = call('subagent', { description: 'Look', prompt: 'Look around', run_in_background: false })
    let inherited
    const child = ({ sessionId }) => {
      inherited = dsh.runtime.sessions.get(sessionId).settings.lookup('pua.enabled').value
      return 'Nothing here.'
    }
    const dsh = await start({ script: [delegate, child, 'Nothing.'], config: { pua: { enabled: true, subagents } } })
    await dsh.chat.prompt('Look around')
    expect(inherited).toBe(subagents)
  })
})

test('with everything off a request is byte for byte the same as without the plugin', async () => {
  const config = { ponytail: { mode: 'off' }, router: { mode: 'off' } }
  const off = await start({ script: ['Hi.'], config })
  await off.chat.prompt('Hello')
  await off.unload()
  off.model.script.push('Hi.')
  await (await off.open()).prompt('Hello')
  expect(off.requests[0].body).toEqual(off.requests[1].body)
})
