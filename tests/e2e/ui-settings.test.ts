import { expect, test } from 'bun:test'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { browse, browserTest, openSettings, pick, sees } from '../support/browser.ts'
import { build, copySources, installedHome, plugin, web } from '../support/installed.ts'
import { rewrite } from '../support/model.ts'
import { FIXED, failing } from '../support/projects.ts'
import { folder, until, writeFiles } from '../support/scratch.ts'

const button = (scope, name) => scope.getByRole('button', { name, exact: typeof name === 'string' })
const field = (scope, name) => scope.getByLabel(name, { exact: true })

test('the browser bundle is under 100 KB and requires only React', () => {
  const bundle = readFileSync(join(installedHome('web'), 'profiles/web/node_modules/dsh-proctor/lib/client.js'))
  expect(bundle.length).toBeLessThan(100_000)
  expect([...new Set(String(bundle).match(/require\("[^"]*"\)/g))]).toEqual([
    'require("react")',
    'require("react/jsx-runtime")',
  ])
})

test('the channel checks its input, and refuses a foreign origin', async () => {
  const dsh = await web()
  const { sessionId } = await dsh.open()
  const set = (patch) => dsh.rpc('session.set', { sessionId, patch })
  const from = async (origin) =>
    (await dsh.post('/proctor', 'session.set', { sessionId, patch: { 'pua.enabled': 'on' } }, { origin })).status

  for (const origin of ['https://example.com', 'http://127.0.0.1:1', 'null']) expect(await from(origin)).toBe(403)
  expect((await dsh.rpc('nothing', {})).refusal).toBe('proctor has no endpoint "nothing"')
  expect((await dsh.rpc('session.set', null)).refusal).toContain('bad input at /')
  expect((await dsh.rpc('receipt', { sessionId, turn: '1 OR 1' })).refusal).toContain('bad input at /turn')
  expect((await dsh.rpc('defaults.save', { patch: {} })).refusal).toContain('bad input at /seen')
  expect((await set({ 'pua.verify': ['a'] })).refusal).toContain('bad input at /patch/pua.verify')
  expect((await set({ 'pua.enabled': 'on', 'pua.nope': '1' })).refusal.en).toContain('There is no setting pua.nope')
  expect((await dsh.rpc('session.on', { sessionId: 'nobody' })).refusal.en).toContain('not open in DSH')
  expect((await dsh.rpc('loop.start', { sessionId, order: { task: ' ' } })).refusal.en).toContain('needs a task')
  expect(await dsh.rpc('session.on', { sessionId })).toEqual({ value: false })

  expect(await from(dsh.url)).toBe(200)
  expect(await dsh.rpc('session.on', { sessionId })).toEqual({ value: true })
})

browserTest('the Proctor page shows the totals, and saves, discards and refuses defaults', async () => {
  const dsh = await web({ files: failing, script: ['Done.', rewrite('sum.js', FIXED), 'Done.'] })
  const session = await dsh.open()
  await session.command('/pua loop "Fix the test" --verify "node --test"')
  const fresh = await dsh.open()
  const setting = async (key) => (await fresh.command(`/proctor config ${key}`)).text.split('\n')[0]
  const page = await browse(dsh)
  const settings = await openSettings(page, 'Proctor')

  const total = (name) => settings.locator(`.pr-tiles span:text-is("${name}") + b`).textContent()
  expect([await total('verified'), await total('failed'), await total('extra requests')]).toEqual(['1', '0', '1'])
  expect(Number(await total('tokens added'))).toBeGreaterThan(50)
  await button(settings, 'How Loops ended').click()
  await sees(settings, 'the check passed')
  await button(settings, 'Instructions by rule').click()
  await sees(settings, 'loop · check-failed')

  const [save, discard] = [button(settings, 'Save'), button(settings, 'Discard')]
  expect(await save.isDisabled()).toBe(true)
  await field(settings, 'Subagents').check()
  await discard.click()
  expect(await field(settings, 'Subagents').isChecked()).toBe(false)

  await button(settings, /^Reminders & verification/).click()
  await field(settings, 'PUA').check()
  await field(settings, 'Verify timeout (s)').fill('3601')
  await save.click()
  await sees(settings.getByRole('alert'), 'from 1 to 3600')
  expect(await setting('enabled')).toBe('pua.enabled = false (built-in)')
  await field(settings, 'Verify timeout (s)').fill('30')
  await save.click()
  await sees(settings, 'Saved.')
  expect(await setting('verificationTimeout')).toBe('pua.verificationTimeout = 30 (saved default)')
  await page.locator('[aria-label="PUA: on"]').waitFor()

  await field(settings, 'Loop rounds').fill('2')
  await fresh.command('/proctor config maxIterations 5')
  await save.click()
  await sees(settings.getByRole('alert'), 'saved elsewhere as "5"')
  await discard.click()
  await until(async () => (await field(settings, 'Loop rounds').inputValue()) === '5')
  await button(settings, 'Restore Loop rounds').click()
  expect(await field(settings, 'Loop rounds').inputValue()).toBe('10')
  await field(settings, 'Language').selectOption('中文')
  await save.click()
  await sees(settings, '已保存。')
  expect(await setting('maxIterations')).toBe('pua.maxIterations = 10 (内置)')

  await openSettings(page, 'Plugins')
  await settings.getByRole('tab', { name: 'Proctor' }).click()
  await sees(settings.getByRole('tabpanel'), '默认设置')
  expect(page.errors).toEqual([])
})

const IMPORTS = `
import { Button, List, Loaded, Refusal, Type, call, useData, useHostRows, useRows } from 'dsh-proctor/kit'
import { createElement as h } from 'react'
`
const EXTRA = {
  'features/a-throws.ts': "export function ui() { throw new Error('no ui') }",
  'features/a-waits.ts': 'export const ui = () => new Promise(() => {})',
  'features/a-crashes.ts': `
    function Crash() { throw new Error('no view') }
    export function ui(page) {
      page.composer(Crash)
      page.strip(1, Crash)
      page.options(1, Crash)
      page.block({ order: 1, title: 'Crash' }, Crash)
    }`,
  'features/tasks.ts': `${IMPORTS}
    export function apply(kit) {
      const open = new Set(Array.from({ length: 11 }, (_, at) => 'Task ' + at))
      kit.rpc('tasks', Type.Object({}), ({ offset, limit }) => ({
        rows: [...open].slice(offset, offset + limit).map((id) => ({ id })),
        total: open.size,
      }))
      kit.rpc('tasks.close', Type.Object({}), ({ id }) => open.delete(id))
    }
    function Tasks() {
      const listing = useHostRows('tasks', 4)
      const close = (row, then) => () => call('tasks.close', row).then(then)
      const detail = (row, update) => [
        h(Button, { key: 0, label: 'Close', onClick: close(row, () => update({ ...row, closed: true })) }),
        h(Button, { key: 1, label: 'Remove', onClick: close(row, listing.data.reload) }),
      ]
      return h(List, { label: 'Tasks', empty: 'None', listing, summary: (row) => row.id + (row.closed ? ' closed' : ''), detail })
    }
    export function ui(page) { page.block({ order: 21, title: 'Paged' }, Tasks) }`,
  'features/rows.ts': `${IMPORTS}
    const about = (name) => ({ panel: 'basics', label: { en: name, zh: name }, help: { en: 'Help', zh: 'Help' } })
    export const settings = {
      names: { key: 'rows.names', schema: Type.Array(Type.String(), { default: ['a', 'b'] }), ...about('Names') },
      shared: { key: 'rows.shared', schema: Type.Boolean({ default: true }), global: true, ...about('Shared') },
    }
    export function apply(kit) {
      let calls = 0
      kit.rpc('rows', Type.Object({}), () => {
        if (++calls === 2) throw new Refusal('not now')
        return Array.from({ length: 5000 }, (_, at) => ({ id: 'Row ' + at }))
      })
    }
    function Rows() {
      const data = useData('rows', {})
      const summary = (row) => row.id
      const list = { label: 'Rows', empty: 'None', listing: useRows(data.value ?? [], 20, summary), summary }
      const detail = (row) => h(Button, { label: 'Reload ' + row.id, onClick: data.reload })
      return h(Loaded, { data }, h(List, { ...list, detail }))
    }
    export function ui(page) { page.block({ order: 20, title: 'Many' }, Rows) }`,
}

browserTest('added features get their place, and failing ones lose only theirs', async () => {
  const sources = copySources(folder())
  writeFiles(sources, EXTRA)
  // The page of a host with no transcript cards.
  const adapter = 'features/_kit/ui/dsh.ts'
  writeFiles(sources, {
    [adapter]: readFileSync(join(sources, adapter), 'utf8').replace("inject: ['slots', service]", "inject: ['absent']"),
  })
  const home = folder()
  plugin(home, 'web', 'add', build(sources))
  const dsh = await web({ home, files: failing, script: [rewrite('sum.js', FIXED), 'Edited.'] })
  const page = await browse(dsh)
  const strip = page.getByRole('region', { name: 'Proctor' })
  const crashed = 'the a-crashes view failed: no view'

  await sees(strip, crashed)
  const session = dsh.attach((await dsh.api('session.list')).items[0].sessionId)
  await session.prompt('Fix sum')
  await sees(strip.getByRole('article', { name: 'Receipt' }), 'unverified')

  await pick(page, 'Options')
  const options = page.getByRole('dialog', { name: 'PUA options' })
  await sees(options, crashed)
  expect(await field(options, 'Names').inputValue()).toBe('a\nb')
  expect(await field(options, 'Shared').count()).toBe(0)
  await field(options, 'Names').fill(' x y \n\nz\n')
  await button(options, 'Done').click()
  await until(async () => (await session.command('/proctor config rows.names')).text.includes('["x y","z"] (session)'))

  const settings = await openSettings(page, 'Proctor')
  await sees(settings, crashed)
  expect(await field(settings, 'Shared').isChecked()).toBe(true)
  const many = settings.getByRole('region', { name: 'Many' })
  await button(many, 'Next').click()
  await sees(many, '21–40 of 5000')
  expect(await many.getByRole('listitem').count()).toBe(20)
  await many.getByRole('searchbox').fill('４９９９ row')
  await button(many, 'Row 4999').click()
  await button(many, 'Reload Row 4999').click()
  await sees(many.getByRole('alert'), 'not now')
  expect(await many.getByRole('listitem').count()).toBe(1)
  await button(many, 'Dismiss').click()
  expect(await many.getByRole('alert').count()).toBe(0)

  // Rows that leave the list make the next page skip none, and a page that empties gives way to the one before.
  const paged = settings.getByRole('region', { name: 'Paged' })
  const shows = (...numbers) =>
    until(
      async () =>
        `${await paged.locator('.pr-fold-head').allTextContents()}` === `${numbers.map((at) => `Task ${at}`)}`,
      `tasks ${numbers}`,
    )
  async function act(number, label) {
    const row = paged.getByRole('listitem').filter({ has: button(page, `Task ${number}`) })
    await button(row, `Task ${number}`).click()
    await button(row, label).click()
    await button(paged, `Task ${number}`).waitFor({ state: 'detached' })
  }
  for (const number of [1, 2]) await act(number, 'Close')
  await button(paged, 'Next').click()
  await shows(4, 5, 6, 7)
  for (const number of [4, 5, 6, 7]) await act(number, 'Close')
  await button(paged, 'Next').click()
  await shows(8, 9, 10)
  for (const number of [8, 9, 10]) await act(number, 'Remove')
  await shows(0, 3)
  expect(page.errors.filter((message) => message !== 'no view')).toEqual([])
})
