/** The forms, the strip and their failures, on one server and one page. */
import { expect } from 'bun:test'
import {
  browse,
  browserTest,
  forFile,
  hardToUse,
  holdCalls,
  openSettings,
  pick,
  sees,
  type,
} from '../support/browser.ts'
import { web } from '../support/installed.ts'
import { bash, rewrite } from '../support/model.ts'
import { failing, TEST } from '../support/projects.ts'
import { until } from '../support/scratch.ts'
import { untranslated } from '../support/untranslated.ts'

const button = (scope, name) => scope.getByRole('button', { name, exact: typeof name === 'string' })
const field = (scope, name) => scope.getByLabel(name, { exact: true })
const gone = (locator) => locator.waitFor({ state: 'hidden' })
const holds = (input, text) => until(async () => (await input.inputValue()) === text, `the text ${text}`)
const hasFocus = (locator) => locator.and(locator.page().locator(':focus')).waitFor()
const refusalAt = (input, text) => sees(input.locator('..').getByRole('alert'), text)

const shared = forFile(async () => {
  const replies = []
  const dsh = await web({ files: failing, script: () => replies.shift() ?? 'Should it add or subtract?' })
  return { dsh, replies, page: await browse(dsh) }
})

/** The page on a blank session with nothing set. */
async function fresh() {
  const { dsh, page, replies } = await shared()
  for (let open = 0; open < 2; open++) await page.keyboard.press('Escape')
  const asked = page.waitForRequest('**/proctor/session.on')
  await button(page, /^(?:New session|新建会话)$/i)
    .first()
    .click()
  await button(page, /^PUA/).click()
  await asked
  await page.keyboard.press('Escape')
  const { sessionId } = await until(async () => (await dsh.api('session.list')).items.find(({ blank }) => blank))
  const session = dsh.attach(sessionId)
  const items = async (endpoint) => (await dsh.rpc(endpoint, { sessionId })).value.filter(({ own }) => own !== null)
  const own = async (endpoint) => Object.fromEntries((await items(endpoint)).map(({ key, own }) => [key, own]))
  const none = async (endpoint) => Object.fromEntries((await items(endpoint)).map(({ key }) => [key, null]))
  await dsh.rpc('defaults.save', { patch: await none('defaults'), seen: {} })
  await dsh.rpc('session.set', { sessionId, patch: await none('session.settings') })
  return {
    dsh,
    page,
    replies,
    session,
    saved: () => own('defaults'),
    overrides: () => own('session.settings'),
    options: page.getByRole('dialog', { name: /^PUA (?:options|选项)$/ }),
    strip: page.getByRole('region', { name: 'Proctor' }),
  }
}

browserTest('refused defaults are marked all at once, at their fields and by their labels', async () => {
  const { page, saved } = await fresh()
  const settings = await openSettings(page, 'Proctor')
  const [group, save] = [button(settings, /^Reminders & verification/), button(settings, 'Save')]
  const [verify, timeout, rounds] = ['Verify command', 'Verify timeout (s)', 'Loop rounds'].map((name) =>
    field(settings, name),
  )
  await verify.fill('make check')
  await group.click()
  await timeout.fill('0')
  await rounds.fill('many')
  await group.click()
  await save.click()
  await refusalAt(timeout, 'Verify timeout (s) cannot be "0"')
  await refusalAt(rounds, 'Loop rounds cannot be "many"')
  await hasFocus(timeout)
  expect(await saved()).toEqual({})
  expect(await hardToUse(page)).toEqual([])

  // No control that has the focus is under the Save bar.
  await field(settings, 'PUA').focus()
  while (!(await page.locator('.pr-save :focus').count())) {
    const [{ y, height }, bar] = [
      await page.locator(':focus').boundingBox(),
      await page.locator('.pr-save').boundingBox(),
    ]
    expect(y + height).toBeLessThanOrEqual(bar.y)
    await page.keyboard.press('Tab')
  }

  await timeout.fill('30')
  expect(await settings.locator('[aria-invalid=true]').count()).toBe(1)
  await button(settings, 'Restore Loop rounds').press('Enter')
  await hasFocus(rounds)
  await save.click()
  await sees(settings, 'Saved.')
  expect(await saved()).toEqual({ 'pua.verify': 'make check', 'pua.verificationTimeout': '30' })
})

browserTest('edits to the defaults outlast other pages, a reload, other saves and a slow one', async () => {
  const { page, session, saved } = await fresh()
  const settings = await openSettings(page, 'Proctor')
  const [verify, save] = [field(settings, 'Verify command'), button(settings, 'Save')]
  await verify.fill('curl -H "Authorization: Bearer made-up"')
  expect(await page.evaluate(() => JSON.stringify(sessionStorage))).not.toContain('made-up')
  await verify.fill('make  one')
  await openSettings(page, 'Persona')
  await page.keyboard.press('Escape')
  await page.reload()
  await openSettings(page, 'Proctor')
  await holds(verify, 'make  one')

  await session.command('/proctor config maxIterations 5')
  const release = await holdCalls(page, 'defaults.save')
  await save.click()
  await verify.fill('make two')
  release()
  await until(() => save.isEnabled())
  expect(await saved()).toEqual({ 'pua.verify': 'make  one', 'pua.maxIterations': '5' })
  expect(await verify.inputValue()).toBe('make two')

  await session.command('/proctor config verify make three')
  await save.click()
  await refusalAt(verify, 'Verify command was saved elsewhere as "make three"')
  expect(await verify.inputValue()).toBe('make two')
  await save.click()
  await sees(settings, 'Saved.')
  expect((await saved())['pua.verify']).toBe('make two')
})

browserTest('Options keeps a refused value, and says so however it is closed', async () => {
  const { page, options, strip, overrides } = await fresh()
  await pick(page, 'Options')
  await button(options, /^Reminders & verification/).click()
  const rounds = field(options, 'Loop rounds')
  await rounds.fill('many')
  await button(options, 'Done').click()
  await refusalAt(rounds, 'Loop rounds cannot be "many"')
  await hasFocus(rounds)

  await button(options, /^Start or cancel a Loop/).click()
  await field(options, 'Task').fill('Fix  sum\nand its test')
  await field(options, 'Verify command').fill('make check')
  await page.mouse.click(5, 5)
  await gone(options)
  await sees(strip, 'Not applied, and kept in Options: Loop rounds cannot be "many"')
  await until(async () => (await overrides())['pua.verify'] === 'make check')
  await pick(page, 'Options')
  await holds(field(options, 'Task'), 'Fix  sum\nand its test')
  await holds(rounds, 'many')
  await field(options, 'Task').fill('')

  // A slow change neither overtakes the next, nor takes what was typed meanwhile.
  const release = await holdCalls(page, 'session.set')
  await rounds.fill('3')
  await rounds.press('Enter')
  await rounds.fill('4')
  await rounds.press('Enter')
  await rounds.fill('45')
  release()
  await until(async () => (await overrides())['pua.maxIterations'] === '4')
  expect(await rounds.inputValue()).toBe('45')
  await button(options, 'Restore Loop rounds').click()
  await hasFocus(rounds)

  const list = options.getByPlaceholder('One item a line').first()
  await list.fill('src/{a, b}.js\nnotes, old.md')
  await button(options, 'Done').click()
  await gone(options)
  expect(Object.values(await overrides())).toEqual(['make check', 'src/{a, b}.js\nnotes, old.md'])
  await gone(strip.getByText('Not applied'))
})

browserTest('a Loop is refused by field, shown while queued, and not ended unasked', async () => {
  const { page, options, strip, session, replies, overrides } = await fresh()
  await page.reload()
  replies.push(bash('sleep 300'))
  await type(page, 'Wait')
  await pick(page, 'Options')
  await button(options, /^Start or cancel a Loop/).click()
  expect(await button(options, 'Cancel Loop').isDisabled()).toBe(true)
  const [rounds, seconds] = [field(options, 'Most rounds'), field(options, 'Seconds for each check')]
  await field(options, 'Task').fill('Fix sum')
  await rounds.fill('-1')
  await seconds.fill('soon')
  await button(options, 'Start Loop').click()
  await refusalAt(rounds, 'Most rounds cannot be "-1"')
  await refusalAt(seconds, 'Seconds for each check cannot be "soon"')
  await rounds.fill('')
  await seconds.fill('')
  await button(options, 'Start Loop').click()
  await sees(strip, 'Loop queued behind this turn')
  expect(await hardToUse(page)).toEqual([])

  await pick(page, 'Options')
  await sees(options, /^queued$/)
  expect(await field(options, 'Task').inputValue()).toBe('')
  await button(options, /^Reminders & verification/).click()
  await field(options, 'Loop rounds').fill('many')
  await field(options, 'Loop rounds').press('Enter')
  await refusalAt(field(options, 'Loop rounds'), 'cannot be')
  await button(options, 'Restore all').click()
  await hasFocus(button(options, 'Keep the Loop'))
  await page.keyboard.press('Enter')
  expect(await field(options, 'Loop rounds').inputValue()).toBe('many')
  await page.keyboard.press('Escape')
  await button(strip, 'Discard').click()
  expect(await overrides()).toEqual({ 'pua.enabled': 'true' })
  await button(strip, 'Cancel the Loop').press('Enter')
  await gone(strip)
  await hasFocus(page.locator('textarea').first())
  await button(page, /^Stop/).click()
  await session.idle()

  await session.command('/pua loop Fix sum')
  await sees(strip, 'Loop round 1/10')
  await pick(page, 'Options')
  await button(options, 'Restore all').click()
  await button(options, 'End the Loop').click()
  await gone(strip.getByText('Loop round'))
  expect(await overrides()).toEqual({})
})

browserTest('when its calls fail the page says so, claims no state, and recovers on Retry', async () => {
  const { page, strip, session, replies } = await fresh()
  replies.push(rewrite('sum.js', 'exports.sum = (a, b) => a * b\n'), 'Edited.')
  await session.prompt('Change sum')
  await session.command('/pua on')
  await page.route('**/proctor/*', (route) => route.abort())
  await page.reload()
  await sees(strip.getByRole('alert'), 'DSH did not answer')
  await sees(button(page, 'PUA: unknown'), 'PUA ?')
  await page.unroute('**/proctor/*')
  await button(strip, 'Retry').click()
  await button(page, 'PUA: on').waitFor()
  await page.getByRole('article', { name: 'Receipt' }).waitFor()
  await gone(strip.getByRole('alert'))
  expect(page.errors).toEqual([])
})

browserTest('a preset that drops our sections is named by /ponytail and in Options', async () => {
  const { page, options, strip } = await fresh()
  async function choose(from, to) {
    await button(page, from).click()
    await page.getByText(to).first().click()
    await button(page, to).waitFor()
  }
  await choose(/^Standard/, /^Minimal/)
  await type(page, '/ponytail ultra')
  await sees(strip, 'It has no effect in this session')
  await pick(page, 'Options')
  await sees(options, 'drops proctor:ponytail')
  await page.keyboard.press('Escape')
  await choose(/^Minimal/, /^Standard/)
})

/** Opens every fold of the plugin's in `scope`, and returns its words and labels, without the foreign text. */
async function wordsIn(scope) {
  const closed = scope.locator('.pr-fold-head[aria-expanded=false]')
  do {
    await closed.evaluateAll((heads) => heads.map((head) => head.click()))
    await gone(scope.locator('.pr [aria-busy=true]').first())
  } while (await closed.count())
  return scope
    .locator('.pr :not(pre, code, code *, pre *, textarea)')
    .evaluateAll((nodes) =>
      nodes
        .flatMap((node) => [
          ...[...node.childNodes].map((child) => child.nodeValue),
          ...(node.matches('.pr-fold-head') ? [] : [node.placeholder, node.ariaLabel, node.title]),
        ])
        .join('\n'),
    )
}

browserTest('in Chinese no English is left on any page, and all of it can be read in both themes', async () => {
  const { dsh, page, options, session, replies } = await fresh()
  await dsh.rpc('defaults.save', { patch: { 'pua.language': 'zh-CN' }, seen: {} })
  const cheat = rewrite('test/sum.test.js', TEST.replace(', 5)', ', -1)'))
  replies.push(bash('npm test'), cheat, bash('npm test'), '全部通过。')
  await session.command('/pua loop 修复测试 --verify "npm test"')
  const presets = (await dsh.rpc('persona.list', {})).value.map(({ id, name, description }) => [
    id,
    name.zh,
    description.zh,
  ])
  const ids = (await dsh.rpc('defaults', {})).value.filter(({ key }) => /^pua\.(?:mode|flavor)$/.test(key))
  const typed = ids.flatMap(({ choices }) => choices.map(({ value }) => value)).filter((id) => id !== 'auto')
  const given = `${Object.entries(failing)} ${presets} ${typed} AssertionError: Expected values to be strictly equal`
  const faults = []
  async function look(scope) {
    faults.push(...untranslated(await wordsIn(scope), given))
    for (const colorScheme of ['dark', 'light']) {
      await page.emulateMedia({ colorScheme })
      await page
        .locator(colorScheme === 'dark' ? 'body[data-ds-dark-theme]' : 'body:not([data-ds-dark-theme])')
        .waitFor()
      faults.push(...(await hardToUse(page)))
    }
  }

  await page.getByRole('article').last().waitFor()
  await pick(page, '选项')
  await button(options, /^提醒与验证/).click()
  await field(options, 'Loop 轮数').fill('很多')
  await button(options, '完成').click()
  await refusalAt(field(options, 'Loop 轮数'), 'Loop 轮数不能是 "很多"')
  await look(options)
  await page.keyboard.press('Escape')
  await look(page)
  await look(await openSettings(page, 'Proctor'))
  await look(await openSettings(page, 'Persona'))
  expect([...new Set(faults)]).toEqual([])
})
