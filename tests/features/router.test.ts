import { describe, expect, test } from 'bun:test'
import fc from 'fast-check'
import { ANCHORED, FLASH, GUIDES, RETIRED, STANCES } from '../../features/router/text.ts'
import { coreTools, readOverrides } from '../../features/router.ts'
import { boot, start } from '../support/in-process.ts'
import { bash, call, read, rewrite } from '../support/model.ts'
import { FIXED, failing } from '../support/projects.ts'
import { folder, until } from '../support/scratch.ts'

const PRO = 'deepseek-v4-pro'
const FIX = 'Fix the typo in the error message'
const BUILD = 'Build a multi-tenant billing service'
const CORE = ['bash', 'edit', 'exit_plan_mode', 'read', 'write']

const only = ({ router, controls, loop }) => ({ router, controls, loop })
const settings = (router, pua) => ({ router: { mode: 'on', ...router }, pua })
const routed = (options) =>
  start({ script: () => 'Fine.', files: failing, features: only, config: settings(), ...options })
const count = (text, part) => text.split(part).length - 1
const stanceIn = ({ system }) => Object.keys(STANCES).find((name) => system.includes(STANCES[name].en))
const narrowed = ({ tools }) => !tools.includes('subagent')
const prefixChanges = (requests) =>
  requests.slice(1).filter(({ system, tools }, at) => system + tools !== requests[at].system + requests[at].tools)
    .length
/** The router with one more feature beside it. */
const beside = (feature) => (all) => ({ ...only(all), feature })

describe('the decision', () => {
  test.each([
    ['deepseek-v4-flash', BUILD, 'complex=true guide=deep mode=weak'],
    ['DeepSeek-V4-FLASH', FIX, 'complex=false guide=fast mode=weak'],
    [PRO, BUILD, 'complex=true guide=deep mode=react'],
    [PRO, FIX, 'complex=false guide=fast mode=spec'],
    [PRO, 'What does analyze.py print?', 'complex=false guide=fast mode=weak'],
  ])('on %s for "%s" is %s, from the first request', async (model, task, decision) => {
    const { open, requests, printed } = await routed({ script: [read('sum.js'), 'Done.', 'Fine.'] })
    const chat = await open({ model })
    await chat.prompt(task)
    await chat.prompt('Now rewrite the whole system as microservices')
    const [, guide, mode] = /guide=(\w+) mode=(\w+)/.exec(decision)
    expect(printed).toEqual([`[godmode] taskLen=${task.length} ${decision}`])
    expect(requests.map(stanceIn)).toEqual([mode, mode, mode])
    expect(requests[0].system.includes(FLASH.en)).toBe(model !== PRO)
    expect(requests.map(({ text }) => count(text, GUIDES[guide].en))).toEqual([1, 1, 1])
    expect(requests[0].text.indexOf(GUIDES[guide].en)).toBeGreaterThan(requests[0].text.indexOf(task))
    expect(requests.slice(1).map(({ ours }) => ours)).toEqual(['', ''])
  })

  test('reads the same to the model and the person in each language', async () => {
    const { open, requests } = await routed()
    const cases = [FIX, BUILD, '修复报错信息里的错别字', '做一个支持多租户的计费系统'].map((task) => [task, PRO])
    for (const [task, model] of [...cases, ['Say hello'], ['打个招呼']]) {
      const chat = await open({ model })
      await chat.prompt(task)
      const { system, ours, tools } = requests.at(-1)
      const stance = /^(?:Working stance|工作方式).*/m.exec(system)[0]
      expect({ task, stance, ours, tools: `${tools}`, shown: (await chat.command('/router')).text }).toMatchSnapshot()
    }
  })

  test('only adds to a request, adds no request, and by default is off outside headless', async () => {
    const cwd = folder(failing)
    const runs = []
    for (const options of [{ features: () => ({}), config: {} }, { config: {} }, {}]) {
      const script = [bash('exit 1'), read('sum.js'), 'Done.']
      const { chat, requests, stop } = await routed({ cwd, script, ...options })
      await chat.prompt(FIX)
      runs.push(requests)
      await stop()
    }
    const [bare, auto, on] = runs
    expect(auto[0].body).toEqual(bare[0].body)
    expect(on).toHaveLength(bare.length)
    expect(on[0].system.replace(`${STANCES.weak.en} ${FLASH.en}\n\n`, '')).toBe(bare[0].system)
    expect(on[0].body.messages.slice(1, -1)).toEqual(bare[0].body.messages.slice(1))
  })

  test.each([`/pua ${FIX}`, `/pua loop "${FIX}" --verify "true"`])("is made on the task's text in %s", async (line) => {
    const { open, printed } = await routed({ script: ['The task is done.'] })
    await (await open({ model: PRO })).command(line)
    expect(printed).toEqual([`[godmode] taskLen=${FIX.length} complex=false guide=fast mode=spec`])
  })

  test('without a task is the persona alone, which a later task does not change', async () => {
    const { open, requests } = await routed()
    const chat = await open({ model: PRO })
    chat.session.agent.queue('Wake up', 'plugin')
    await chat.idle()
    await chat.prompt(BUILD)
    expect(requests.map(stanceIn)).toEqual(['weak', 'weak'])
    expect(requests.map(({ ours }) => ours)).toEqual(['', `[proctor] ${GUIDES.deep.en}`])
    expect(requests.map(narrowed)).toEqual([false, false])
  })

  test('is neither printed nor used up by a preview', async () => {
    const { ctx, chat, printed, requests } = await routed()
    await ctx.systemPrompt.assemble({ agent: chat.agent, scope: chat.agent })
    expect(printed).toEqual([])
    await chat.prompt(FIX)
    expect(requests[0].tools).toEqual(CORE)
  })

  test.each([
    [['Hello.'], true],
    [[read('sum.js'), 'Done.'], false],
  ])('survives a restart, with the tools as they were (%#)', async (script, anchored) => {
    const { open, stop, home, cwd, requests } = await routed({ script })
    const chat = await open({ model: PRO })
    await chat.prompt(FIX)
    await stop()
    const again = await boot({ script: ['Fine.'], features: only, config: settings(), home, cwd })
    await (await again.resume(chat.agent.id, PRO)).prompt(BUILD)
    expect(again.requests[0].system).toBe(requests[0].system)
    expect(narrowed(again.requests[0])).toBe(anchored)
    expect([again.requests[0].ours, again.printed]).toEqual(['', []])
  })

  test('keeps its stance through compaction, and does not repeat the guide for a later task', async () => {
    const { chat, requests } = await routed({ script: [read('sum.js'), 'Done. '.repeat(400), 'Fine.'] })
    await chat.prompt(FIX)
    expect((await chat.command('/compact')).kind).toBe('success')
    await chat.prompt(BUILD)
    expect(requests[2].text).not.toContain(GUIDES.fast.en)
    expect([requests[2].system, requests[2].tools]).toEqual([requests[1].system, requests[1].tools])
  })

  test('gives the guide again if compaction removes it during its task', async () => {
    const { chat, requests } = await routed({ script: [read('sum.js'), 'Done. '.repeat(400), 'Fine.'] })
    await chat.prompt(FIX)
    await chat.command('/compact')
    await chat.command('/pua')
    expect(requests[2].ours).toContain(GUIDES.fast.en)
    expect(count(requests[2].text, GUIDES.fast.en)).toBe(1)
  })

  test('under /goal has no task to read', async () => {
    const { chat, requests, printed } = await routed({ script: ['Fine.'] })
    await chat.start(`/goal ${BUILD}`)
    await until(() => requests.length > 0)
    expect(printed).toEqual(['[godmode] taskLen=0 complex=false guide=none mode=weak'])
    expect(narrowed(requests[0])).toBe(false)
  })

  test("uses a person's own texts as written", async () => {
    const own = { persona: 'Work like {{ada}}.', fastGuide: 'Hurry {{cwd}}', deepGuide: 'Ponder {{' }
    const { open, requests } = await routed({ config: settings(own) })
    for (const task of [FIX, BUILD]) await (await open()).prompt(task)
    expect(requests[0].system).toContain(own.persona)
    expect(stanceIn(requests[0])).toBeUndefined()
    expect(requests.map(({ ours }) => ours.split('\n')[0])).toEqual(['[proctor] Hurry {{cwd}}', '[proctor] Ponder {{'])
  })
})

describe('the first tools', () => {
  const denier = { apply: (kit) => kit.on('call', () => ({ rank: 'integrity', rule: 'no', text: 'No.' })) }

  test.each([
    ['works', read('sum.js'), only],
    ['fails', read('missing.js'), only],
    ['names no tool', call('nonsense', {}), only],
    ['lacks its arguments', call('bash', {}), only],
    ['is denied', read('sum.js'), beside(denier)],
  ])('give way to the rest, once, after a call that %s', async (_, first, features) => {
    const { chat, requests } = await routed({ script: [first, read('sum.js'), 'Done.', 'Fine.'], features })
    await chat.prompt(FIX)
    await chat.prompt('Thanks')
    expect(requests[0].tools).toEqual(CORE)
    expect(requests[0].ours).toContain(ANCHORED.en)
    expect(requests.map(narrowed)).toEqual([true, false, false, false])
    expect(prefixChanges(requests)).toBe(1)
  })

  test('always include the way out of plan mode and the way to ask', () => {
    const offered = ['ask_user_question', 'bash', 'exit_plan_mode', 'grep', 'pwsh', 'read', 'web_search', 'write']
    expect(coreTools(offered, 'spec')).toEqual(['ask_user_question', 'exit_plan_mode', 'grep', 'pwsh', 'read'])
  })

  test.each([
    [['run_code', 'bash', 'web_search']],
    [['web_search', 'ask_user_question']],
    [['bash', 'str_replace_editor']],
  ])('are all of %j', (tools) => expect(coreTools(tools, 'weak')).toEqual(tools))

  test('are all there for a subagent, which is not routed', async () => {
    const delegate = call('subagent', { description: 'Help', prompt: BUILD, run_in_background: false })
    const { chat, requests, printed } = await routed({ script: [delegate, 'Built.', 'Done.'] })
    await chat.prompt(FIX)
    expect(requests[1].tools).toContain('web_search')
    expect([stanceIn(requests[1]), requests[1].ours]).toEqual([undefined, ''])
    expect(printed).toHaveLength(1)
  })

  test.each([
    ['p9', true, false],
    ['p10', true, false],
    ['p7', true, true],
    ['p9', false, true],
  ])('in mode %s with PUA %p are narrowed: %p', async (mode, enabled, expected) => {
    const { chat, requests } = await routed({ features: (all) => all, config: settings({}, { mode, enabled }) })
    await chat.prompt(FIX)
    expect(narrowed(requests[0])).toBe(expected)
  })

  test('are not taken away again by turning the router on', async () => {
    for (const mode of ['on', 'off']) {
      const { chat, requests, stop } = await routed({ config: settings({ mode }) })
      await chat.prompt('Hello. '.repeat(400))
      expect((await chat.command('/compact')).kind).toBe('success')
      for (const line of ['/router off', '/router on']) {
        await chat.command(line)
        await chat.prompt(FIX)
      }
      expect(requests.map(narrowed)).toEqual([mode === 'on', false, false])
      expect(requests.slice(1).map(stanceIn)).toEqual([undefined, 'weak'])
      await stop()
    }
  })

  test('are all there in a conversation older than the plugin', async () => {
    const { chat, stop, home, cwd, unload } = await routed()
    await unload()
    chat.send('Hello')
    await chat.agent.whenIdle()
    await stop()
    const again = await boot({ script: ['Fine.'], features: only, config: settings(), home, cwd })
    await (await again.resume(chat.agent.id)).prompt(FIX)
    expect([narrowed(again.requests[0]), stanceIn(again.requests[0])]).toEqual([false, 'weak'])
  })
})

describe('the fast guide', () => {
  const TEST = bash('node --test')
  const retirements = (requests) => requests.map(({ ours }) => count(ours, RETIRED.en))

  test('is retired once, with the result of the first real failure', async () => {
    const script = [bash('grep nothing sum.js'), bash('ls missing'), read('missing.js'), TEST, TEST, 'Done.']
    const { chat, requests } = await routed({ script })
    await chat.prompt(FIX)
    expect(retirements(requests)).toEqual([0, 0, 0, 0, 1, 0])
    expect((await chat.command('/router')).text).toContain('retired after a failure')
  })

  test("outlasts a Loop's opening check, but not a failed round", async () => {
    const { chat, requests } = await routed({ script: ['Done.', rewrite('sum.js', FIXED), 'Done.'] })
    await chat.command(`/pua loop "${FIX}" --verify "node --test"`)
    expect(requests[0].ours).toContain(GUIDES.fast.en)
    expect(retirements(requests)).toEqual([0, 1, 0])
  })

  test('is retired inside an instruction from pressure', async () => {
    const pressure = { apply: (kit) => kit.on('fact', () => ({ rank: 'pressure', rule: 'push', text: 'Push.' })) }
    const script = [read('sum.js'), read('sum.js'), 'Done.']
    const { chat, requests } = await routed({ script, features: beside(pressure) })
    await chat.prompt(FIX)
    expect(requests.slice(1).map(({ ours }) => ours)).toEqual([`[proctor] Push.\n${RETIRED.en}`, '[proctor] Push.'])
  })

  test('needs no retiring in a complex task or a later one', async () => {
    const { open, requests } = await routed({ script: [TEST, 'Done.', 'Done.', TEST, 'Done.'] })
    await (await open()).prompt(BUILD)
    const chat = await open()
    await chat.prompt(FIX)
    await chat.prompt('Run the tests')
    expect(retirements(requests)).toEqual([0, 0, 0, 0, 0])
  })
})

describe('/router', () => {
  test('turns the router on with an override, and sends its task', async () => {
    const { chat, requests, printed } = await routed({ config: {} })
    await chat.command(`/router Deep spec "${FIX}"`)
    expect(requests[0].body.messages[1].content).toBe(FIX)
    expect(printed).toEqual([`[godmode] taskLen=${FIX.length} complex=false guide=deep mode=spec`])
    expect(requests[0].tools).toContain('grep')
  })

  test('overrides a decision already made, until reset', async () => {
    const { chat, requests, printed } = await routed()
    await chat.prompt(FIX)
    for (const line of ['/router react deep', '/router reset']) {
      await chat.command(line)
      await chat.prompt('Go on')
    }
    expect(requests.map(stanceIn)).toEqual(['weak', 'react', 'weak'])
    expect(requests.slice(1).map(({ ours }) => ours)).toEqual([`[proctor] ${GUIDES.deep.en}`, ''])
    expect(printed.map((line) => line.split('guide=')[1])).toEqual([
      'fast mode=weak',
      'deep mode=react',
      'fast mode=weak',
    ])
  })

  test('answers in each language', async () => {
    const lines = [
      '',
      ' depp',
      ' fix it',
      ' fast deep',
      ' react fsat',
      ' mixed deep hello',
      ' status',
      ' off',
      ' reset',
    ]
    for (const language of ['en', 'zh-CN']) {
      const { chat, stop } = await routed({ config: { pua: { language } } })
      const answers = []
      for (const line of lines) answers.push({ line, ...(await chat.command(`/router${line}`)) })
      expect(answers).toMatchSnapshot()
      await stop()
    }
  })

  test.each([
    ['ＯＮ', { mode: 'on' }, ''],
    ['deep on the login page, add a link', { guide: 'deep' }, 'on the login page, add a link'],
    ['fast -- react hooks are slow', { guide: 'fast' }, 'react hooks are slow'],
    ['off\r\n修复它', { mode: 'off' }, '修复它'],
  ])('reads %j', (args, overrides, task) => expect(readOverrides(args)).toEqual({ overrides, task }))

  test('passes any task after -- on unchanged', () => {
    const words = fc.subarray(['on', 'spec', 'deep'], { minLength: 1 })
    const tasks = fc.array(fc.constantFrom('on', 'fast', 'react', '--', '修复', '{{x}}'), { minLength: 1 })
    fc.assert(
      fc.property(words, tasks, (given, task) => {
        const read = readOverrides(`${given.join(' ')} -- ${task.join(' ')}`)
        expect([Object.values(read.overrides), read.task]).toEqual([given, task.join(' ')])
      }),
      { seed: 1 },
    )
  })
})
