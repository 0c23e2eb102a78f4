import { expect, test } from 'bun:test'
import { join } from 'node:path'
import { headless, leanHome, plugin, tarball, web } from '../support/installed.ts'
import { folder } from '../support/scratch.ts'

/** The plugins that this one replaces, and the commands that their stand-ins register. */
const ORIGINALS = {
  '@panando/dsh-pua': ['pua'],
  '@michengai/dsh-pua': ['pua-cancel-loop'],
  'dsh-ponytail': ['ponytail', 'ponytail-review', 'ponytail-help'],
  'dsh-flash-godmode': ['router'],
  'dsh-evolver': ['evolve'],
  '@yadsh/dsh-preset-persona-editor': ['persona'],
}

/** A plugin may register at once, once a service arrives, or after waiting for something of its own. */
const STYLES = [
  "export const inject = ['commands']\nexport const apply = register",
  "export function apply(ctx) { ctx.inject(['commands'], register) }",
  "export const inject = ['commands']\nexport async function apply(ctx) { await new Promise((done) => setTimeout(done, 300)); register(ctx) }",
]

async function standIn([name, commands], index) {
  const path = join(folder(), `stand-in-${index}.tgz`)
  const manifest = {
    name,
    version: '0.0.0',
    type: 'module',
    main: 'index.js',
    dsh: { bundle: { patch: './rows.yml' } },
  }
  const files = {
    'package/package.json': JSON.stringify(manifest),
    'package/rows.yml': JSON.stringify([{ insert: [{ id: `stand-in-${index}`, name }] }]),
    'package/index.js': `function register(ctx) {
      for (const name of ${JSON.stringify(commands)})
        ctx.commands.register({ name, description: name, handler: () => ({ kind: 'success', text: 'stand-in' }) })
    }\n${STYLES[index % STYLES.length]}`,
  }
  await Bun.write(path, await new Bun.Archive(files, { compress: 'gzip' }).bytes())
  return path
}

async function crowdedHome(profile, first) {
  const home = profile === 'web' ? folder() : leanHome()
  const theirs = await Promise.all(Object.entries(ORIGINALS).map(standIn))
  for (const paths of first === 'ours' ? [[tarball()], theirs] : [theirs, [tarball()]])
    plugin(home, profile, 'add', ...paths)
  return home
}

function expectRemedies(text, profile) {
  for (const name of Object.keys(ORIGINALS)) expect(text).toContain(`dsh plugin --profile ${profile} remove ${name}\``)
}

test('a clean install has no problems, headless or on the web', async () => {
  const { code, stdout, requests } = await headless('/proctor doctor')
  expect([code, requests]).toEqual([0, []])
  expect(stdout).toMatch(/^No problems found\.\nHost\n {2}DSH \d\S+ · --profile headless/)
  const dsh = await web()
  expect((await (await dsh.open()).command('/proctor doctor')).text).toStartWith('No problems found.')
  expect((await (await dsh.open('minimal')).command('/proctor doctor')).text).toContain('A complete persona drops: ')
})

test.each(['ours', 'theirs'])('the web profile starts beside the originals, %s installed first', async (first) => {
  const chat = await (await web({ home: await crowdedHome('web', first), script: ['Hello.'] })).open()
  const { text } = await chat.command('/proctor doctor')
  expectRemedies(text, 'web')
  for (const name of ['pua', 'pua-cancel-loop', 'persona']) {
    expect(text).toMatch(new RegExp(`another plugin holds:.* /${name}(,|\n)`))
    expect((await chat.command(`/${name}`)).text).toBe('stand-in')
  }
})

test.each(['ours', 'theirs'])('headless runs beside them, %s installed first, and the remedy works', async (first) => {
  const home = await crowdedHome('headless', first)
  expect(await headless('Say hello', { home, script: ['Hello.'] })).toMatchObject({ code: 0, stdout: 'Hello.\n' })
  const { stdout } = await headless('/proctor doctor', { home, env: { LC_ALL: 'zh_CN.UTF-8' } })
  expectRemedies(stdout, 'headless')
  expect(stdout).toMatch(/被其他插件占用的命令：.*\/pua/)
  plugin(home, 'headless', 'remove', ...Object.keys(ORIGINALS))
  expect((await headless('/proctor doctor', { home })).stdout).toStartWith('No problems found.')
})
