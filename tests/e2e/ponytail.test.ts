import { expect, test } from 'bun:test'
import { appendFileSync, cpSync, readFileSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { copySources, headless, installedHome, web } from '../support/installed.ts'
import { PATH, ROOT } from '../support/paths.ts'
import { folder } from '../support/scratch.ts'

const PACKAGE = 'node_modules/@dietrichgebert/ponytail'
const upstream = (name) => readFileSync(join(ROOT, PACKAGE, name), 'utf8')
/** The last lines of a skill, which every mode keeps. */
const ending = (name) => upstream(`skills/${name}/SKILL.md`).trim().slice(-120)
const count = (text, part) => text.split(part).length - 1
const assetsIn = (home) => realpathSync(join(home, 'profiles/headless/node_modules/dsh-proctor/vendor/ponytail'))

test('the package ships the licence, and a saved default holds for the next headless run', async () => {
  const home = installedHome()
  expect(readFileSync(join(assetsIn(home), 'LICENSE'), 'utf8')).toBe(upstream('LICENSE'))
  const first = await headless('Say hello', { home, script: ['Hello.'] })
  expect(first.requests[0].system).toContain(ending('ponytail'))
  const saved = await headless('/ponytail default off', { home })
  expect([saved.code, saved.requests]).toEqual([0, []])
  expect(saved.stdout).toContain('default: off')
  const { body } = (await headless('Say hello', { home, script: ['Hello.'] })).requests[0]
  expect(JSON.stringify(body)).not.toMatch(/ponytail/i)
})

test.each(['full', 'off'])(
  'a one-shot command as a headless task in %s gives its skill and notes once',
  async (mode) => {
    const run = await headless('/ponytail-audit 只看 src 目录', {
      config: { ponytail: { mode } },
      script: ['没有问题。'],
    })
    expect([run.code, run.stdout.trim(), run.requests.length]).toEqual([0, '没有问题。', 1])
    const { text } = run.requests[0]
    expect([count(text, ending('ponytail-audit')), count(text, '只看 src 目录')]).toEqual([1, 1])
  },
)

test.each([
  ['hooks/ponytail-config.js', 'was altered', (path) => appendFileSync(path, 'process.exit(7)\n')],
  ['skills/ponytail/SKILL.md', 'is missing', rmSync],
])('when %s %s, Ponytail alone is disabled and says why', async (name, problem, damage) => {
  const home = installedHome('headless', { own: true })
  damage(join(assetsIn(home), name))
  const task = await headless('Say hello', { home, script: ['Hello.'] })
  expect(task.code).toBe(0)
  expect(task.stderr).toContain(`vendor/ponytail/${name} ${problem}`)
  expect(task.stderr).toContain('[godmode]')
  expect(JSON.stringify(task.requests[0].body)).not.toMatch(/ponytail/i)
  const command = await headless('/ponytail-review', { home })
  expect([command.code, command.requests]).toEqual([1, []])
  expect(command.stderr.trim().split('\n').at(-1)).toContain(`${name} ${problem}`)
})

test('in each web preset the skills run, as commands and from inside a message', async () => {
  const { open, api, requests } = await web({ script: () => 'Fine.' })
  for (const preset of ['standard', 'code', 'minimal']) {
    const chat = await open(preset)
    await chat.command('/ponytail-debt only the tests')
    await chat.prompt('normal mode')
    const [run, stopped] = requests.splice(0)
    expect([count(run.text, ending('ponytail-debt')), count(run.text, 'only the tests')]).toEqual([1, 1])
    // The minimal preset allows no other section and has no catalogue.
    expect(run.system.includes(ending('ponytail'))).toBe(preset !== 'minimal')
    expect(run.text.includes('`ponytail-review`')).toBe(preset !== 'minimal')
    expect(stopped.system).not.toMatch(/ponytail/i)

    const { text } = await chat.command('/ponytail full')
    expect(text.includes('no effect in this session')).toBe(preset === 'minimal')
    // Each name is in the composer's list once, as a command.
    const { skills } = await api('skill.list', { sessionId: chat.sessionId })
    expect(skills.filter(({ name }) => name.startsWith('ponytail'))).toEqual([])
    await chat.prompt('Tidy the parser, then /ponytail-review')
    expect(count(requests.pop().text, ending('ponytail-review'))).toBe(1)
  }
})

test('the drift check names each difference, and the build repairs the folder but refuses another release', () => {
  const root = copySources(folder())
  const run = (...args) => {
    const { exitCode, stdout, stderr } = Bun.spawnSync([process.execPath, ...args], { cwd: root, env: { PATH } })
    return `${exitCode} ${stdout}${stderr}`
  }
  const check = () => run('features/ponytail/prepare.ts', 'check')
  appendFileSync(join(root, 'vendor/ponytail/LICENSE'), '\n')
  writeFileSync(join(root, 'vendor/ponytail/notes.md'), '')
  expect(check()).toMatch(/^1 .*LICENSE was altered.*notes\.md is not in the pin/s)
  expect(run('build.ts', '--no-pack')).toStartWith('0 ')
  expect(check()).toMatch(/^0 \d+ files match/)
  expect(run('features/ponytail/prepare.ts', 'pin', 'latest')).toStartWith('1 ponytail: usage')

  rmSync(join(root, 'node_modules'))
  cpSync(join(ROOT, PACKAGE), join(root, PACKAGE), { recursive: true })
  symlinkSync(join(ROOT, 'node_modules/yaml'), join(root, 'node_modules/yaml'))
  appendFileSync(join(root, PACKAGE, 'skills/ponytail-help/SKILL.md'), 'More.\n')
  expect(check()).toMatch(/^1 .*the installed package's skills\/ponytail-help\/SKILL\.md differs/s)
  const fill = run('--no-install', '-e', "(await import('./features/ponytail/prepare.ts')).prepare()")
  expect(fill).toMatch(/^1 .*SKILL\.md differs/s)
})
