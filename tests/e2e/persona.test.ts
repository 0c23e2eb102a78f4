import { expect, test } from 'bun:test'
import { existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { browse, browserTest, openSettings, sees } from '../support/browser.ts'
import { headless, installedHome, web } from '../support/installed.ts'
import { MARKUP, PRESETS, persona, savePresets } from '../support/presets.ts'
import { folder, writeFiles } from '../support/scratch.ts'

/** A plugin that makes the real registry answer as another host might, by the word in the home's `quirk` file. */
const QUIRKS = `import { readFileSync } from 'node:fs'
export const inject = ['agentPresets']
export function apply({ agentPresets }) {
  const real = Object.getPrototypeOf(agentPresets)
  const { list, read } = real
  const is = (word) => readFileSync(process.env.DSH_HOME + '/quirk', 'utf8') === word
  const tree = 'row tools refused\\n  caused by: no such module\\n    at its import'
  real.list = async function () {
    if (is('refuses')) throw new Error('the roster is away')
    return (await list.call(this)).map((one) => (is('tree') && one.id === 'solo' ? { ...one, broken: tree } : one))
  }
  Object.defineProperty(real, 'read', { get: () => (is('no reader') ? undefined : read) })
  Object.defineProperty(real, 'readDocument', { get: () => (is('nonsense') ? async () => 42 : undefined) })
}`

async function openPage(presets, options, title = 'Persona') {
  const home = savePresets(installedHome('web'), presets)
  const quirk = (word) => writeFiles(home, { quirk: word })
  quirk('')
  const patches = [{ insert: [{ id: 'quirks', name: join(folder({ 'quirks.mjs': QUIRKS }), 'quirks.mjs') }] }]
  const dsh = await web({ home, patches })
  const page = await browse(dsh, options)
  const dialog = await openSettings(page, title)
  const card = (id) =>
    dialog.locator('.pr-list > li').filter({ has: page.locator('b', { hasText: new RegExp(`^${id}$`) }) })
  const press = (scope, name) => scope.getByRole('button', { name }).first().click()
  const open = async (id) => {
    await press(card(id), id)
    return card(id)
  }
  return { dsh, home, page, dialog, card, open, press, quirk }
}

test('on headless, /persona outlines the running prompt and asks no model', async () => {
  const { code, stdout, requests } = await headless('/persona')
  expect([code, requests]).toEqual([0, []])
  expect(stdout).toMatch(/^This session's system prompt · ~\d+ tokens\n {2}harness:identity · ~\d+ tokens/)
})

test("on the web, a preset's sections are in a real session's request, in order", async () => {
  const dsh = await web({ script: ['Hello.'] })
  const { value } = await dsh.rpc('persona.read', { id: 'standard', lang: 'en', load: false })
  expect((await dsh.api('session.list')).items).toEqual([])
  const chat = await dsh.open('standard')
  await chat.prompt('Say hello')
  const [{ system, body }] = dsh.requests
  const shown = value.prompt.sections.map(({ text }) =>
    text.replace('{{model}}', body.model).replace('{{cwd}}', dsh.cwd),
  )
  // The request also has sections that are written for one agent at a time.
  const places = shown.map((text) => system.indexOf(text))
  expect(places[0]).toBe(0)
  expect(places).toEqual(places.toSorted((a, b) => a - b))
  expect((await chat.command('/persona standard minimal')).text).toContain('tool:bash · only in standard')
  expect((await dsh.rpc('persona.read', { id: 7 })).refusal).toContain('bad input')
})

browserTest('the Persona page reads every kind of preset, and runs none unasked', async () => {
  const { home, page, dialog, card, open, press } = await openPage(PRESETS)
  const pages = await dialog.getByRole('navigation').getByRole('button').allInnerTexts()
  expect(pages[pages.indexOf('Agent presets') + 1]).toBe('Persona')
  await sees(dialog, 'A preset applies to new sessions.')
  const closed = {
    nameless: ['Cannot compose', 'names no plugin'],
    huge: ['Unreadable', 'larger than 1 MiB'],
    twice: ['Two rows', 'There are 2 persona rows'],
    house: ['Custom', 'unknown key: mood'],
    computed: ['Custom', 'text is a !!js expression'],
    solo: ['Custom', 'Complete mode is on'],
    bare: ['Inherited'],
    standard: ['Custom', 'default'],
  }
  for (const [id, texts] of Object.entries(closed)) for (const text of texts) await sees(card(id), text)

  const house = await open('house')
  await sees(house.getByRole('group', { name: 'Text' }), MARKUP)
  expect(await house.locator('img').count()).toBe(0)
  await sees(house.getByRole('group', { name: 'Runtime context' }), /^Off$/)
  await sees(house.getByRole('button', { name: 'harness:identity' }), 'shadows')
  await sees(house.getByRole('button', { name: 'house:draft' }), 'order 2500 · enabled: false')
  await press(house, 'house:rules')
  await sees(house, 'Name things plainly.')
  await press(house, 'Placement')
  expect(await house.getByRole('list', { name: 'Placement' }).innerText()).toMatch(
    /harness:identity\nfrom this preset.*deployment:persona.*house:rules.*plan:policy.*tool:\*/s,
  )
  await press(house, 'YAML preview')
  await sees(house.getByRole('group', { name: 'YAML preview' }), 'name: ./prompt-sections.mjs')
  await press(house, 'Composition')
  expect(await house.getByRole('group', { name: 'Composition' }).textContent()).toBe(PRESETS.house)
  await press(house, 'Load and assemble')
  await press(house.getByRole('region', { name: 'Assembled prompt' }), /harness:identity ~\d+ tokens/)
  await sees(house, 'You work for the house.')
  await sees(house, 'Assembled without a session')

  await sees(await open('nameless'), 'Still readable.')
  await sees(await open('bare'), "the deployment's persona")
  await sees(await open('twice'), /^Two\.$/)
  await sees((await open('minimal')).getByRole('region', { name: 'Dropped by' }), 'harness:identity')
  await sees(card('minimal'), 'Complete mode is on')
  await sees(await open('computed'), '!!js (process.getBuiltinModule')

  await press(dialog, 'Compare two presets')
  await dialog.getByLabel('Second preset').selectOption('minimal')
  await sees(dialog.getByRole('button', { name: /^Complete mode/ }), 'false → true')
  await sees(dialog.getByRole('button', { name: /^tool:bash/ }), '→ absent')
  await dialog.getByLabel('First preset').selectOption('computed')
  await press(dialog, /^Text ~/)
  await sees(dialog.getByRole('group', { name: 'computed' }), '!!js')
  await sees(dialog, 'Only the declared persona and sections were compared')
  await dialog.getByLabel('First preset').selectOption('huge')
  await sees(dialog, 'They could not be compared')
  expect([existsSync(join(home, 'evaluated')), page.errors]).toEqual([false, []])
})

browserTest("the Persona page tells a host's faults from a preset's, and reloads", async () => {
  const { home, page, dialog, card, open, press, quirk } = await openPage({ solo: PRESETS.solo, bare: PRESETS.bare })
  const solo = await open('solo')
  await sees(solo, 'Only this.')
  savePresets(home, { solo: persona('prefix: Before.\nsuffix: After.') })
  await press(solo, 'Reload solo')
  await sees(solo.getByRole('group', { name: 'Prefix' }), 'Before.')
  await sees(solo.getByRole('group', { name: 'Suffix' }), 'After.')
  await sees(solo, 'This DSH needs text')
  await open('solo')

  const reload = (word) => {
    quirk(word)
    return press(dialog, 'Reload the roster')
  }
  await reload('tree')
  await sees(solo, 'row tools refused')
  expect(await solo.innerText()).not.toContain('caused by')
  await sees(await open('solo'), 'Before.')
  expect(await solo.getByRole('alert').innerText()).toBe(
    'row tools refused\n  caused by: no such module\n    at its import',
  )
  await open('solo')
  await reload('no reader')
  await sees(solo, 'offers no way to read')
  await reload('nonsense')
  await sees(solo, 'something that is not a composition')

  // An open card follows the roster, and leave to load a preset holds only for the text that was on show.
  await reload('')
  savePresets(home, { solo: PRESETS.solo })
  await sees(await open('solo'), 'Only this.')
  await press(solo, 'Load and assemble')
  await sees(solo, 'Assembled without a session')
  expect(await solo.locator(':focus').count()).toBe(1)
  savePresets(home, { solo: PRESETS.computed })
  await reload('')
  await sees(solo, '!!js (process.getBuiltinModule')
  await press(solo, 'Reload solo')
  await sees(solo, 'Load and assemble')
  expect(existsSync(join(home, 'evaluated'))).toBe(false)
  await press(solo, 'Load and assemble')
  await sees(solo, 'Assembled without a session')
  expect(existsSync(join(home, 'evaluated'))).toBe(true)
  await open('solo')

  await reload('refuses')
  await sees(dialog, 'the roster is away')
  expect(await card('bare').count()).toBe(1)
  quirk('')
  await sees(await open('bare'), 'No persona row')
  await sees(dialog, 'the roster is away')
  await press(dialog, 'Dismiss')
  await dialog.getByText('the roster is away').waitFor({ state: 'detached' })
  rmSync(join(home, '.agent-presets/bare'), { recursive: true })
  await reload('')
  await card('bare').waitFor({ state: 'detached' })
  expect(page.errors).toEqual([])
})

browserTest('the Persona page takes 100 presets, in Chinese, in the dark and by keyboard', async () => {
  const many = Object.fromEntries(Array.from({ length: 100 }, (_, at) => [`team-${at}`, persona(`text: 第 ${at} 组`)]))
  const { page, dialog, card } = await openPage(many, { lang: 'zh', dark: true }, '人设')
  await sees(dialog, '共 104 项')
  await sees(card('standard'), '标准模式')
  await dialog.getByRole('searchbox', { name: '筛选预设' }).fill('team-77')
  await page.keyboard.press('Tab')
  await page.keyboard.press('Enter')
  await sees(card('team-77').getByRole('group', { name: '文本' }), '第 77 组')
  expect(page.calls.filter((name) => name.startsWith('persona.'))).toEqual(['persona.list', 'persona.read'])
})
