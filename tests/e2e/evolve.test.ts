import { expect, test } from 'bun:test'
import { mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { parse } from 'yaml'
import { review } from '../../features/evolve/review.ts'
import { browse, browserTest, openSettings, sees } from '../support/browser.ts'
import { start } from '../support/in-process.ts'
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

test('headless: a recovery is shared, and reaches a clone whose store is empty', async () => {
  const files = {
    '.dsh/proctor.yml': '# Ours.\n',
    'tools/codegen.sh': 'echo "exports.two = 2" > api.js\n',
    'test/api.test.js': "require('node:test')('loads', () => require('../api.js'))\n",
  }
  const shared = { home: installedHome(), cwd: folder(files) }
  const script = [bash('node --test'), bash('sh tools/codegen.sh && node --test'), 'They pass.']
  await headless('Run the tests', { ...shared, script })
  const { chat } = await start(shared)
  const evolve = async (line) => (await chat.command(`/evolve ${line}`)).text
  const id = (await evolve('list')).slice(0, 8)
  for (const move of ['accept', 'promote']) await evolve(`${move} ${id}`)
  await headless(`/evolve share ${id}`, shared)
  const lesson = 'Run `sh tools/codegen.sh` before `node --test`.'
  const file = readFileSync(join(shared.cwd, '.dsh/proctor.yml'), 'utf8')
  expect(file).toBe(`# Ours.\nlessons:\n  - ${lesson}\n`)
  const clone = { files: { '.dsh/proctor.yml': file }, env: { PROCTOR_TRUST: '1' }, script: ['Seen.'] }
  expect((await headless('Look around', clone)).requests[0].ours).toContain(lesson)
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
  await sees(proposals.getByRole('group', { name: 'Text' }), /`node` worked/)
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

browserTest(
  'in Chinese, the page adds and shares a lesson, loses no typed text, and pages past rejections',
  async () => {
    const dsh = await web({ files: { 'app.js': '' }, script: ['好。'] })
    const store = storeOf(dsh.home)
    await (await dsh.open()).prompt('看一下')
    const page = await browse(dsh, { lang: 'zh' })
    const dialog = await openSettings(page, 'Proctor')
    const press = (name, scope = dialog) => scope.getByRole('button', { name, exact: typeof name === 'string' }).click()
    const reopen = async () => {
      await page.keyboard.press('Escape')
      await dialog.waitFor({ state: 'hidden' })
      await openSettings(page, 'Proctor')
    }
    const words = '先构建：\n\n  1.  核心包\n  2.  其余的包'
    await press('添加经验')
    await dialog.getByLabel('新经验').fill(words)
    await reopen()
    expect(await dialog.getByLabel('新经验').inputValue()).toBe(words)
    await press('添加')
    const added = dialog.getByRole('region', { name: '刚刚添加' })
    for (const name of ['接受', '启用', '共享', '写入项目文件', '审计记录']) await press(name, added)
    await sees(added, /共享 → 已启用/)
    expect(parse(readFileSync(join(dsh.cwd, '.dsh/proctor.yml'), 'utf8'))).toEqual({ lessons: [words] })
    expect((await added.innerText()).replace(/\.dsh\S*|\/proctor trust|PROCTOR_TRUST|\b[\da-f]{8}\b/g, '')).not.toMatch(
      /[a-z]{3}/i,
    )

    const proposals = dialog.getByRole('list', { name: '提案' })
    const text = proposals.getByLabel('新文本')
    await press('收起')
    await press(/先构建/, proposals)
    for (const name of ['编辑', '保存']) await press(name, proposals)
    await text.waitFor({ state: 'detached' })
    await sees(proposals, /已启用 · 所有工作区/)
    await press('编辑', proposals)
    await text.fill('我的  改动')
    const [{ id }] = store.all('SELECT id FROM lesson_proposal')
    store.transaction((sql) => review(sql, { move: 'edit', id, words: '别处的改动' }))
    await press('保存', proposals)
    await sees(proposals, '你输入的文字已保留')
    await reopen()
    await press(/别处的改动.*未保存/, proposals)
    const slow = Promise.withResolvers()
    await page.route('**/lessons.move', (route) => slow.promise.then(() => route.continue()), { times: 1 })
    await press('仍然保存', proposals)
    await text.fill('我的  改动，还有更多')
    slow.resolve()
    await sees(proposals.getByRole('group', { name: '文本' }), '我的 改动')
    expect(await text.inputValue()).toBe('我的  改动，还有更多')
    await press('取消', proposals)

    fill(store, 9, 9)
    await reopen()
    await dialog.getByLabel('状态', { exact: true }).first().selectOption('pending')
    const rows = proposals.getByRole('listitem')
    for (const at of [0, 1, 2]) {
      await rows.nth(at).getByRole('button').first().click()
      await press('拒绝', rows.nth(at))
      await rows.nth(at).getByLabel('理由').fill('不需要')
      await press('拒绝', rows.nth(at))
      await sees(rows.nth(at), /· 已拒绝/)
    }
    await press('下一页')
    await sees(proposals, /tool-0/)
    await sees(proposals, /我的/)
    expect(page.errors).toEqual([])
  },
)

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
