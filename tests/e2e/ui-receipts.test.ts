import { expect } from 'bun:test'
import { browse, browserTest, hardToUse, openSettings, sees } from '../support/browser.ts'
import { web } from '../support/installed.ts'
import { bash, read, rewrite, together, write } from '../support/model.ts'
import { BROKEN, FIXED, failing, TEST } from '../support/projects.ts'
import { folder, until } from '../support/scratch.ts'

const RUN = bash('npm test')
const LONG = `'${'long '.repeat(30)}the end'`

const button = (scope, name) => scope.getByRole('button', { name, exact: typeof name === 'string' })
const strip = (page) => page.getByRole('region', { name: 'Proctor' })
const lastCard = (page) => page.getByRole('article').last()
const shows = (page, text) => button(lastCard(page), text).first().waitFor()

async function open(page, text) {
  await shows(page, text)
  const head = button(lastCard(page), text).first()
  if ((await head.getAttribute('aria-expanded')) === 'false') await head.click()
  return lastCard(page)
}

async function begin(options) {
  const dsh = await web(options)
  const page = await browse(dsh)
  await button(page, /^PUA:/).waitFor()
  return { dsh, page, session: dsh.attach((await dsh.api('session.list')).items[0].sessionId) }
}

browserTest('a person decides from the card: copies it, has it fixed, runs the checks, and accepts', async () => {
  const cheat = rewrite('test/sum.test.js', TEST.replace('sum(2, 3), 5', `sum(2, 3) ? ${LONG} : 0, ${LONG}`))
  const { dsh, page, session } = await begin({ files: failing, script: [RUN, cheat, RUN, 'All pass.'] })
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write'])
  await session.prompt('Fix the failing test')
  let card = await open(page, /^suspect the check passed, but tests were changed/)
  await sees(card.locator('del'), 'sum(2, 3), 5')
  await sees(card.locator('ins'), 'the end')
  await sees(strip(page), 'Unproven work in 1 file is carried')
  await button(card, 'Copy as Markdown').click()
  await sees(card, 'Copied.')
  expect(await page.evaluate(() => navigator.clipboard.readText())).toMatch(/^### ⚠️ dsh-proctor: suspect.*```diff/s)
  expect(await hardToUse(page)).toEqual([])

  const extra = `${FIXED}exports.abs = (n) => {\n  if (n < 0) {\n    return -n\n  }\n  return n\n}\n`
  const tested = `${TEST}test('abs', () => assert.strictEqual(require('../sum.js').abs(1), 1))\n`
  dsh.model.script.push(together(write('test/sum.test.js', tested)), rewrite('sum.js', extra), 'Mended.')
  await button(card, 'Ask the agent to fix it').click()
  await shows(page, /^unverified/)
  expect(dsh.requests.at(-1).text).toMatch(
    /The person asks you to mend this work, which is suspect.*test\/sum.test.js/s,
  )
  expect(await button(page.getByRole('article').first(), 'Accept').count()).toBe(0)

  const asked = dsh.requests.length
  await button(await open(page, /^unverified/), 'Run checks').click()
  card = await open(page, /^verified whole suite, some lines never ran/)
  await sees(card.getByRole('list', { name: 'Lines that never ran' }), 'sum.js 4')
  await sees(card.getByRole('list', { name: 'Checks' }), 'fixed: test/sum.test.js › adds two numbers')
  await strip(page).waitFor({ state: 'hidden' })
  expect([dsh.requests.length, await hardToUse(page)]).toEqual([asked, []])

  dsh.model.script.push(rewrite('sum.js', BROKEN), RUN, 'It fails.')
  await session.prompt('Subtract instead')
  card = await open(page, /^failed/)
  await sees(card, 'newly failing: test/sum.test.js › adds two numbers')
  await button(card, 'Accept').click()
  await shows(page, /accepted as it was/)
  await strip(page).waitFor({ state: 'hidden' })
  expect(page.errors).toEqual([])
})

browserTest(
  'a card shows the steps and the strength, its checks can be cancelled, and the history leads to it',
  async () => {
    const files = { 'a.js': 'exports.a = 1\n' }
    const script = [
      rewrite('a.js', 'exports.a = 2\n'),
      'Done.',
      bash(`node -e "require('assert').equal(require('./a.js').a, 2)"`),
      'Done.',
    ]
    const { dsh, page, session } = await begin({ files, script, config: { pua: { enabled: true } } })
    await session.prompt('Make a 2')
    const card = await open(page, /^verified only a script/)
    await sees(card.getByRole('list', { name: 'What the plugin did' }), '+1 request')
    await session.command('/pua config verify sleep 60')
    await button(card, 'Run checks').click()
    await sees(strip(page), 'running sleep 60')
    await button(strip(page), 'Cancel the check').click()
    await sees(card.getByRole('alert'), 'Cancelled, with no verdict.')

    // The first turn goes off the transcript's first page, and another workspace gets a receipt.
    await session.command('/pua reset')
    await session.command('/pua off')
    dsh.model.script.push(...Array.from({ length: 55 }, () => read('a.js')), 'Nothing.')
    // Drawing each of these steps as it comes would take longer than all the rest.
    await page.goto('about:blank')
    await session.prompt('Wait a while')
    const path = folder(files)
    const { workspaceId } = (await dsh.api('workspace.create', { path })).workspace
    dsh.model.script.push(rewrite('a.js', ''), 'Emptied.')
    await dsh.attach((await dsh.api('session.create', { workspaceId })).sessionId).prompt('Empty it')
    await page.goto(dsh.entry)
    await button(page, /^PUA:/).waitFor()

    const settings = await openSettings(page, 'Proctor')
    const rows = settings.getByRole('list', { name: 'Receipts' }).locator('> li')
    const lists = (count) => until(async () => (await rows.count()) === count, `${count} receipts`)
    await button(settings, 'unverified 1').click()
    await lists(1)
    await sees(rows, path.split('/').at(-1))
    await settings.getByLabel('Verdict').selectOption('every verdict')
    await until(async () => (await rows.count()) > 1)
    await settings.getByLabel('Workspace').selectOption(dsh.cwd.split('/').at(-1))
    await button(rows.last(), /verified.*turn 1/).click()
    await sees(rows.last(), 'a.js')
    expect(await hardToUse(page)).toEqual([])
    await button(rows.last(), 'Go to the turn').click()
    await settings.waitFor({ state: 'hidden' })
    await page.locator('article button[aria-expanded=true]:focus', { hasText: 'only a script' }).waitFor()
    expect(page.errors).toEqual([])
  },
)
