import { expect, test } from 'bun:test'
import { start } from '../support/in-process.ts'
import { headless, installedHome, web } from '../support/installed.ts'
import { bash, call } from '../support/model.ts'
import { folder } from '../support/scratch.ts'
import { requestTokens } from '../support/tokens.ts'

const FIX = 'Fix the typo in the error message'
const TWO_STEPS = () => [bash('echo hello'), 'It printed hello.']
const MAX_ADDED_TOKENS = 2900
const decisions = (stderr) => stderr.split('\n').filter((line) => line.startsWith('[godmode]'))
const systems = (pua, ponytail, router) => ({
  pua: { enabled: pua },
  ponytail: { mode: ponytail ? 'full' : 'off' },
  router: { mode: router ? 'on' : 'off' },
})

test('a headless task is routed by default, and /router then explains that run', async () => {
  const [home, cwd] = [installedHome(), folder()]
  const { code, stdout, stderr, requests } = await headless(FIX, { home, cwd, script: TWO_STEPS() })
  expect([code, stdout.trim()]).toEqual([0, 'It printed hello.'])
  expect(decisions(stderr)).toEqual([`[godmode] taskLen=${FIX.length} complex=false guide=fast mode=weak`])
  expect(requests[0].tools).toEqual(['bash', 'edit', 'exit_plan_mode', 'read', 'write'])
  expect(requests[1].tools).toContain('web_search')
  expect(requests[1].system).toBe(requests[0].system)

  const shown = await headless('/router', { home, cwd })
  expect(shown.stdout).toContain('deepseek-v4-flash is a Flash model')
  expect([shown.code, shown.requests, decisions(shown.stderr)]).toEqual([0, [], []])
})

test('a headless override routes its task, and the command line is no task', async () => {
  const { stderr, requests } = await headless(`/router spec deep ${FIX}`, { script: TWO_STEPS() })
  expect(decisions(stderr)).toEqual([`[godmode] taskLen=${FIX.length} complex=false guide=deep mode=spec`])
  expect(requests[0].tools).toContain('grep')
  expect(requests[0].text).not.toContain('/router')
})

test('on the web it is off until asked, follows a switched model, and respects each preset', async () => {
  const { open, api, requests, stop, stderr } = await web({ script: () => 'Fine.' })
  const select = ({ sessionId }, model) =>
    api('session.selectModel', { sessionId, provider: 'deepseek-official', model })
  for (const preset of ['standard', 'code', 'minimal']) {
    await (await open(preset)).prompt(FIX)
    const chat = await open(preset)
    await chat.command('/router on')
    await select(chat, 'deepseek-v4-pro')
    await chat.prompt(FIX)
    await select(chat, 'deepseek-v4-flash')
    await chat.prompt('Go on')
    const [off, pro, flash] = requests.splice(0)
    expect([off.ours, off.system.includes('Working stance')]).toEqual(['', false])
    expect(pro.ours).toContain('This task looks small')
    expect(pro.system.includes('Working stance: repair')).toBe(preset !== 'minimal')
    expect(flash.system.includes('Working stance: first see')).toBe(preset !== 'minimal')
    const anchored = ['ask_user_question', 'bash', 'edit', 'exit_plan_mode', 'glob', 'grep', 'read']
    expect(pro.tools).toEqual(preset === 'standard' ? anchored : off.tools)
  }
  await stop()
  const modes = decisions(await stderr).map((line) => line.split('mode=')[1])
  expect(modes).toEqual(['spec', 'weak', 'spec', 'weak', 'spec', 'weak'])
})

test('in plan mode the first request keeps the policy and the way out', async () => {
  const { open, requests } = await web({
    config: { router: { mode: 'on' } },
    script: [call('glob', { pattern: '*' }), 'Fine.'],
  })
  const chat = await open('standard')
  await chat.command('/plan')
  await chat.prompt(FIX)
  expect(requests[0].system).toContain('plan mode')
  expect(requests[0].tools).toContain('exit_plan_mode')
  expect(requests[1].system).toBe(requests[0].system)
})

test('PUA, Ponytail and the router each work with the other two off', async () => {
  for (const on of [0, 1, 2]) {
    const flags = [0, 1, 2].map((index) => index === on)
    const { chat, requests } = await start({ config: systems(...flags), script: TWO_STEPS() })
    await chat.prompt(FIX)
    const { system } = requests[0]
    expect([system.includes('[proctor]'), /ponytail/i.test(system), system.includes('Working stance')]).toEqual(flags)
    expect(requests).toHaveLength(2)
  }
})

test.each(['Redesign the billing service to be multi-tenant', '把计费服务重新设计成多租户架构'])(
  'all three together stay within their tokens for "%s"',
  async (task) => {
    const cwd = folder()
    const run = async (options) => (await headless(task, { cwd, script: TWO_STEPS(), ...options })).requests
    const bare = await run({ patches: [{ id: 'proctor', disabled: true }] })
    const all = await run({ config: systems(true, true, true) })
    expect(all).toHaveLength(bare.length)
    // The second request has every tool back, so no hidden tool offsets what was added.
    expect(all[1].tools).toEqual(expect.arrayContaining(bare[1].tools))
    expect(all[1].text).toContain(all[0].ours)
    expect(requestTokens(all[1]) - requestTokens(bare[1])).toBeLessThanOrEqual(MAX_ADDED_TOKENS)
  },
)
