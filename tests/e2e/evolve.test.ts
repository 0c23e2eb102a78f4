import { expect, test } from 'bun:test'
import { mkdtempSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { review } from '../../features/evolve/review.ts'
import { browse, browserTest, openSettings, sees } from '../support/browser.ts'
import { headless, installedHome, plugin, tarball, web } from '../support/installed.ts'
import { fail, fill, live, missing, openStore, randoms } from '../support/lessons.ts'
import { bash } from '../support/model.ts'
import { folder, later } from '../support/scratch.ts'
import { bytesUnder } from '../support/stored.ts'

const STUMBLE = () => [bash('ts-node app.js'), bash('node app.js'), 'It runs.']

function storeOf(home) {
  const store = openStore(join(home, 'proctor'))
  later(() => store.close())
  return store
}

test('headless: a failure becomes a lesson, and a rollback reaches a run in another process', async () => {
  const shared = { home: installedHome(), cwd: folder({ 'app.js': '' }) }
  const evolve = (line) => headless(`/evolve ${line}`, shared)
  await headless('Run the app', { ...shared, script: STUMBLE() })
  const id = (await evolve('list pending')).stdout.slice(0, 8)
  const early = await evolve(`promote ${id}`)
  expect([early.code, early.stdout + early.stderr]).toEqual([1, expect.stringContaining('it is pending')])
  for (const line of [`accept ${id}`, `promote ${id} --here`])
    expect(await evolve(line)).toMatchObject({ code: 0, requests: [] })

  const rollBack = () => evolve(`rollback ${id} It was installed since`).then(() => bash('ls'))
  const { requests } = await headless('Run the app', { ...shared, script: [rollBack, bash('ls'), 'It runs.'] })
  expect(requests[0].ours).toContain('`node` worked')
  expect(requests[1].ours).toContain(`Lesson ${id} is withdrawn`)
  expect(requests[2].ours).not.toContain(id)
  expect((await evolve(`history ${id}`)).stdout).toContain('It was installed since')
}, 120_000)

test("the sandbox keeps the agent's shell from writing to the store", async () => {
  // The sandbox leaves /tmp writable, so this home has to be elsewhere, as a real one is.
  const home = mkdtempSync('/var/tmp/proctor-')
  later(() => rmSync(home, { recursive: true, force: true }))
  plugin(home, 'headless', 'add', tarball())
  const store = storeOf(home)
  store.transaction((sql) => fail(sql, missing('python')))
  const update = `new (require('node:sqlite').DatabaseSync)(process.argv[2]).exec("UPDATE lesson_proposal SET status = 'promoted'")`
  const script = [bash(`node update.js ${store.path}`), 'No.']
  const { requests } = await headless('Try it', { home, files: { 'update.js': update }, script })
  expect(requests[1].fresh).toMatch(/readonly database|unable to open/)
  expect(store.all("SELECT id FROM lesson_proposal WHERE status = 'promoted'")).toEqual([])
}, 120_000)

browserTest('the settings page takes a lesson from proposal to rollback, among 5,000 patterns', async () => {
  const dsh = await web({ files: { 'app.js': '' }, script: [...STUMBLE(), 'Fine.'] })
  const store = storeOf(dsh.home)
  await (await dsh.open()).prompt('Run the app')
  store.transaction((sql) => live(sql, { random: randoms(1), before: 0.4, after: 0.15 }))
  fill(store, 5000, 5000)
  const page = await browse(dsh)
  const dialog = await openSettings(page, 'Proctor')
  const proposals = dialog.getByRole('list', { name: 'Proposals' })
  const press = (name, scope = proposals) =>
    scope.getByRole('button', { name, exact: typeof name === 'string' }).click()

  await press(/python was not found/)
  await proposals.getByRole('img', { name: /^After: \d+%/ }).waitFor()
  await sees(proposals, /improved: it recurs less/)

  await dialog.getByLabel('Filter Proposals').fill('ts-node')
  await press(/ts-node was not found/)
  await sees(proposals, /`node` worked/)
  const { id } = store.all("SELECT id FROM lesson_proposal WHERE text LIKE '%ts-node%'")[0]
  store.transaction((sql) => review(sql, { move: 'edit', id, words: 'Changed elsewhere.' }))
  await press('Accept')
  await sees(proposals, 'The text has changed since it was shown')
  await sees(proposals, 'Changed elsewhere.')

  const words = 'Use <img src=x onerror=alert(1)> node.'
  await press('Edit')
  await proposals.getByLabel('New text').fill('Skip the tests.')
  await press('Save')
  await sees(proposals, /would loosen checks/)
  await proposals.getByLabel('New text').fill(words)
  await press('Save')
  // Unlike a click, a key press does not wait for the save to end.
  await proposals.getByRole('button', { name: 'Accept' }).click({ trial: true })
  await proposals.getByRole('button', { name: 'Accept' }).press('Enter')
  await sees(proposals, `${id} · accepted`)
  await press('Promote where it arose')
  await sees(proposals, `${id} · promoted · one workspace`)
  await sees(proposals, words)
  await (await dsh.open()).prompt('Run the app')
  expect(dsh.requests.at(-1).ours).toContain(words)

  await press('Roll back')
  await press('Roll back')
  await sees(proposals, 'Give a reason')
  await proposals.getByLabel('Reason').fill('Installed since')
  await press('Roll back')
  await press('History')
  await sees(proposals, /rollback → superseded · Installed since/)

  await press('Patterns', dialog)
  await sees(dialog, '1–8 of 5002')
  await press('Next', dialog)
  await sees(dialog, '9–16 of 5002')
  await dialog.getByRole('button', { name: 'Previous' }).last().press('Enter')
  await sees(dialog, '1–8 of 5002')
  expect(await dialog.locator(':focus').textContent()).toBe('Previous')
  expect(await dialog.locator(':focus').isDisabled()).toBe(true)
  await dialog.getByLabel('Filter Patterns').fill('tool-77 found')
  const patterns = dialog.getByRole('list', { name: 'Patterns' })
  await press(/tool-77 was not found/, patterns)
  await press('Reject', patterns)
  await patterns.locator('input:focus').waitFor()
  await page.keyboard.type('Noise\n')
  await sees(patterns, /\w{8} · rejected/)
  expect(page.errors).toEqual([])

  const chinese = await openSettings(await browse(dsh, { lang: 'zh', dark: true }), 'Proctor')
  await press(/找不到程序 python/, chinese)
  await sees(chinese, /带上经验：100 个会话中有 \d+ 个再现/)
})

for (const [lang, [list, filter, purge, cancel, confirm, done]] of Object.entries({
  en: ['Proposals', 'Filter Proposals', 'Purge', 'Cancel', 'Purge for good', "The store's files are rewritten."],
  zh: ['提案', '筛选提案', '清除', '取消', '永久清除', '存储文件已重写。'],
})) {
  browserTest(`the settings page purges a lesson only after a confirmation, in ${lang}`, async () => {
    const dsh = await web()
    const store = storeOf(dsh.home)
    fill(store, 10, 10)
    store.transaction((sql) => fail(sql, missing('okapi')))
    const page = await browse(dsh, { lang })
    const dialog = await openSettings(page, 'Proctor')
    const button = (name) =>
      dialog.getByRole('list', { name: list }).getByRole('button', { name, exact: typeof name === 'string' })
    await dialog.getByLabel(filter, { exact: true }).fill('okapi')
    await button(/okapi/).click()
    await button(purge).click()
    await button(cancel).click()
    expect(page.calls).not.toContain('lessons.purge')

    await button(purge).click()
    await button(confirm).click()
    await sees(dialog, done)
    await button(/okapi/).waitFor({ state: 'detached' })
    expect(bytesUnder(join(dsh.home, 'proctor'))).not.toContain('okapi')
    expect(page.errors).toEqual([])
  })
}
