import { expect } from 'bun:test'
import { browse, browserTest, pick, sees, type } from '../support/browser.ts'
import { web } from '../support/installed.ts'
import { bash, rewrite, together, write } from '../support/model.ts'
import { FIXED, failing, TEST } from '../support/projects.ts'
import { until, writeFiles } from '../support/scratch.ts'

const MARKUP = '<img src=x onerror=alert(1)>.js'

const button = (scope, name) => scope.getByRole('button', { name, exact: typeof name === 'string' })
const strip = (page) => page.getByRole('region', { name: 'Proctor' })
const gone = (locator) => locator.waitFor({ state: 'hidden' })
const verdicts = (page) => page.getByRole('article').locator('button .pr-badge').allTextContents()
const showsVerdicts = (page, ...wanted) =>
  until(async () => Bun.deepEquals(await verdicts(page), wanted), `the cards ${wanted}`)
const onlySession = async (dsh) => dsh.attach((await dsh.api('session.list')).items[0].sessionId)

browserTest(
  'the entry, its options and command results work before the first message, and the level after it',
  async () => {
    const dsh = await web({ files: failing, config: { pua: { maxIterations: 7 } } })
    const page = await browse(dsh)
    const decoration = () =>
      button(page, /^PUA:/)
        .locator('span')
        .evaluate((label) => getComputedStyle(label).textDecorationLine)
    await button(page, 'PUA: off').waitFor()
    const session = await onlySession(dsh)
    const setting = async (key) => (await session.command(`/proctor config ${key}`)).text.split('\n')[0]
    expect(await decoration()).toBe('line-through')
    expect(await strip(page).isVisible()).toBe(false)

    // By keyboard alone.
    await button(page, 'PUA: off').press('Enter')
    await page.locator('[role=menuitemradio]:focus').waitFor()
    await page.keyboard.press('Enter')
    await button(page, 'PUA: on').waitFor()
    expect(await decoration()).toBe('none')
    await pick(page, 'Turn off')
    await button(page, 'PUA: off').waitFor()

    // A typed command moves the entry too, and its answer is shown whole.
    await type(page, '/pua on')
    await button(page, 'PUA: on').waitFor()
    await type(page, '/pua status')
    await sees(strip(page), /PUA: on\s[\s\S]*Loop: none/)
    expect(await strip(page).evaluate((box) => box.scrollHeight - box.clientHeight)).toBe(0)
    await type(page, '/proctor stauts')
    await sees(strip(page), 'Did you mean /proctor status?')
    await button(strip(page), 'Dismiss').click()
    await gone(strip(page))

    await pick(page, 'Options')
    const options = page.getByRole('dialog', { name: 'PUA options' })
    const rounds = options.getByLabel('Loop rounds', { exact: true })
    await options.getByRole('switch', { name: 'Subagents', exact: true }).check()
    await button(options, 'Restore Subagents').waitFor()
    expect(await rounds.count()).toBe(0)
    await button(options, /^Reminders & verification/).click()
    expect(await rounds.inputValue()).toBe('7')
    await sees(options, 'inherited · row config')

    // Tabbing through a field overrides nothing; a bad value is refused beside its field.
    await rounds.press('Tab')
    await rounds.fill('many')
    await rounds.press('Enter')
    await sees(options.getByRole('alert'), 'cannot be "many": it must be a whole number from 0 to 10000')
    await rounds.fill(' ３ ')
    await rounds.press('Enter')
    await gone(options.getByRole('alert'))
    expect(await setting('maxIterations')).toBe('pua.maxIterations = 3 (session)')
    await button(options, 'Restore Loop rounds').click()
    await until(async () => (await rounds.inputValue()) === '7')
    expect(await setting('subagents')).toBe('pua.subagents = true (session)')

    // What was typed is kept when Escape closes the dialog.
    await options.getByLabel('Verify command', { exact: true }).click()
    await page.keyboard.type('npm test')
    await page.keyboard.press('Escape')
    await gone(options)
    await page.locator('[aria-label="PUA: on"]:focus').waitFor()
    await until(async () => (await setting('verify')) === 'pua.verify = "npm test" (session)')

    await pick(page, 'Options')
    await button(options, 'Restore PUA').click()
    await until(async () => (await setting('enabled')) === 'pua.enabled = false (built-in)')
    await options.getByLabel('Language', { exact: true }).selectOption('中文')
    await button(page.getByRole('dialog', { name: 'PUA 选项' }), '全部恢复').click()
    await button(options, 'Done').click()
    await button(page, 'PUA: off').waitFor()
    expect((await session.command('/proctor config')).text).not.toContain('(session)')
    expect(dsh.requests).toEqual([])

    // The level shows once failures repeat, and only while PUA is on.
    await pick(page, 'Turn on')
    await button(page, 'PUA: on').waitFor()
    const attempt = (code) => together(rewrite('sum.js', `exports.sum = (a, b) => ${code}\n`), bash('npm test'))
    dsh.model.script.push(
      bash('npm test'),
      attempt('a * b'),
      attempt('b - a'),
      attempt('a'),
      'Should it add or subtract?',
    )
    await session.prompt('Fix the failing test')
    await sees(strip(page), /^L[1-4]$/)
    await pick(page, 'Turn off')
    await gone(strip(page).getByText(/^L[1-4]$/))
    expect(page.errors).toEqual([])
  },
)

browserTest('receipts stand under their turns, through a reload, a fork and a restart', async () => {
  const cheat = together(rewrite('test/sum.test.js', TEST.replace(', 5)', ', -1)')), write(MARKUP, 'exports.a = 1\n'))
  const script = [
    bash('npm test'),
    cheat,
    bash('npm test'),
    'All pass.',
    'It adds.',
    rewrite('sum.js', FIXED),
    'Edited.',
  ]
  const dsh = await web({ files: failing, script })
  const page = await browse(dsh)
  await button(page, 'PUA: off').waitFor()
  const session = await onlySession(dsh)
  await session.prompt('Fix the failing test')
  await showsVerdicts(page, 'suspect')
  const card = page.getByRole('article', { name: 'Receipt' }).first()
  await button(card, /^suspect/).click()
  await sees(card.getByRole('list', { name: 'Test changes' }), /^expected value changed/)
  await sees(card.getByRole('list', { name: 'Files' }), MARKUP)
  await sees(card.getByRole('list', { name: 'Checks' }), '1 passed')
  expect(await card.locator('img').count()).toBe(0)

  await session.prompt('What does sum do?')
  await session.prompt('Now change sum')
  await showsVerdicts(page, 'suspect', 'unverified')
  await type(page, '/proctor receipt')
  await sees(page.getByRole('group', { name: '/proctor receipt' }), 'sum.js (edited)')
  expect(JSON.stringify(await session.events())).not.toContain('changedCount')

  await page.reload()
  await showsVerdicts(page, 'suspect', 'unverified')
  await page.waitForTimeout(1500)
  page.calls.length = 0
  await page.waitForTimeout(3000)
  expect(page.calls).toEqual([])

  // The page stays open while DSH restarts, after which the session has no agent until something wakes it.
  await dsh.stop()
  await pick(page, 'Turn on')
  await sees(page.getByRole('menu').getByRole('alert'), 'DSH did not answer')
  await page.keyboard.press('Escape')
  const again = await web({ home: dsh.home, cwd: dsh.cwd, port: dsh.port, script: ['Nothing to do.', 'Nor here.'] })
  await pick(page, 'Turn on')
  await button(page, 'PUA: on').waitFor()
  await page.reload()
  await showsVerdicts(page, 'suspect', 'unverified')

  // A fork from the first turn has that turn's card, and not its parent's later one for a turn of the same number.
  await button(page, /^Branch/)
    .first()
    .click()
  await showsVerdicts(page, 'suspect')
  const { sessionId } = (await again.api('session.list')).items.find((one) => one.sessionId !== session.sessionId)
  await again.attach(sessionId).prompt('Anything else?')
  await again.attach(sessionId).prompt('Sure?')
  await sees(page, 'Nor here.')
  expect(await again.rpc('receipt', { sessionId, turn: 3 })).toEqual({ value: null })
  expect((await again.rpc('receipt', { sessionId, turn: 2 })).value).toMatchObject({ receipt: { carried: 3 } })
  await showsVerdicts(page, 'suspect', 'unverified')
  expect(page.errors).toEqual([])
})

browserTest('a Loop is started, followed and cancelled on a phone, in Chinese', async () => {
  const files = { ...failing, '.dsh/proctor.yml': 'verify: make\n' }
  const dsh = await web({ files, script: ['要用加法还是减法？', rewrite('sum.js', FIXED), '已修复。'] })
  const page = await browse(dsh, { lang: 'zh', dark: true, width: 390, height: 780 })
  const options = page.getByRole('dialog', { name: 'PUA 选项' })
  async function expectToFit(locator) {
    const { x, width } = await locator.boundingBox()
    const overflow = await locator.evaluate((box) =>
      Math.max(...[box, ...box.children].map((one) => one.scrollWidth - box.clientWidth)),
    )
    expect({ left: x >= 0, right: x + width <= 390, overflow: overflow > 0 }).toEqual({
      left: true,
      right: true,
      overflow: false,
    })
  }
  async function startLoop(fields) {
    await pick(page, '选项')
    await button(options, /^启动或取消 Loop/).click()
    for (const [label, text] of Object.entries(fields)) await options.getByLabel(new RegExp(`^${label}`)).fill(text)
    await expectToFit(options)
    await button(options, '启动 Loop').click()
  }

  await page.setViewportSize({ width: 1200, height: 500 })
  await button(page, 'PUA：已关闭').click()
  await page.setViewportSize({ width: 390, height: 780 })
  await until(async () => {
    const [menu, entry] = [await page.getByRole('menu').boundingBox(), await button(page, /^PUA/).boundingBox()]
    return menu.x + menu.width <= 390 && Math.abs(entry.y - menu.y - menu.height) < 8
  }, 'the menu to follow its entry')
  await expectToFit(page.getByRole('menu'))
  await page.keyboard.press('Escape')
  await type(page, '/pua status')
  await sees(strip(page), 'PUA：关闭')

  await startLoop({ 任务: '修复 "sum" --verify', 必须通过的命令: 'npm test', 最多轮数: '-1' })
  await sees(options.getByRole('alert'), '不能是 "-1"')
  await options.getByLabel(/^最多轮数/).fill('4')
  await button(options, '启动 Loop').click()
  await sees(strip(page), '已暂停，等待你的回复')
  await sees(strip(page), 'Loop 第 1/4 轮')
  await sees(strip(page), '已忽略 .dsh/proctor.yml')
  await expectToFit(strip(page))
  expect(dsh.requests[0].text).toContain('修复 "sum" --verify')
  await button(strip(page), '关闭提示').click()
  await gone(strip(page).getByText('已忽略'))
  await page.reload()
  await sees(strip(page), 'Loop 第 1/4 轮')
  expect(await strip(page).getByText('已忽略').count()).toBe(0)
  await pick(page, '选项')
  await button(options, '取消 Loop').click()
  await gone(strip(page).getByText('Loop 第'))

  await startLoop({ 任务: '等一等', 必须通过的命令: 'sleep 300', 每次检查的秒数: '400' })
  await sees(strip(page), '正在运行 sleep 300')
  const first = await strip(page).locator('time').textContent()
  await until(async () => (await strip(page).locator('time').textContent()) !== first, 'the time to move')
  await expectToFit(strip(page))
  await button(strip(page), '取消 Loop').click()
  await gone(strip(page).getByText('sleep 300'))
  expect(dsh.requests).toHaveLength(1)

  await startLoop({ 任务: '修复 sum', 必须通过的命令: 'npm test' })
  await until(async () => (await verdicts(page)).at(-1) === '已验证', 'the last card')
  await button(page, /^已验证/).click()
  await expectToFit(page.getByRole('article').last())
  expect(page.errors).toEqual([])
})

browserTest("Cancel stops the gate's verify command, which is then no failed check", async () => {
  const config = { pua: { enabled: true, verify: 'sleep 300' } }
  const dsh = await web({ files: failing, config, script: [rewrite('sum.js', FIXED), 'Fixed; all tests pass.'] })
  const page = await browse(dsh)
  await button(page, 'PUA: on').waitFor()
  await type(page, 'Fix sum')
  await sees(strip(page), 'running sleep 300')
  await button(strip(page), 'Cancel the check').press('Enter')
  await showsVerdicts(page, 'unverified')
  await gone(strip(page).getByText('running sleep 300'))
  await sees(page, 'Fixed; all tests pass.')
  expect(dsh.requests).toHaveLength(2)
})

browserTest(
  "a project's checks are offered for trust with their commands in view, and then have a row each",
  async () => {
    const checks = (lint) => `checks:\n  lint: ${lint}\n  test: npm test\n`
    const files = { ...failing, '.dsh/proctor.yml': checks('node --check sum.js') }
    const dsh = await web({ files, script: [rewrite('sum.js', FIXED), bash('npm test'), 'Done.'] })
    const page = await browse(dsh)
    const offer = page.getByRole('region', { name: 'Project file' })
    await sees(offer, /node --check sum\.js[\s\S]*npm test/)

    // What is trusted is what was shown.
    writeFiles(dsh.cwd, { '.dsh/proctor.yml': checks('node --check test/sum.test.js') })
    await button(offer, 'Trust').click()
    await sees(offer, 'has changed since it was shown')
    await sees(offer, 'node --check test/sum.test.js')
    await button(offer, 'Trust').click()
    await gone(offer)

    await (await onlySession(dsh)).prompt('Fix sum')
    await showsVerdicts(page, 'unverified')
    const card = page.getByRole('article', { name: 'Receipt' })
    await button(card, /^unverified/).click()
    const rows = await card.getByRole('list', { name: 'Checks' }).getByRole('listitem').allTextContents()
    expect(rows).toEqual([
      expect.stringMatching(/lint.*not run|not run.*lint/),
      expect.stringMatching(/test.*1 passed/),
    ])
    expect(page.errors).toEqual([])
  },
)
