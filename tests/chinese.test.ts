import { expect, test } from 'bun:test'
import { discover } from '../features/_kit/runtime/discover.ts'
import { start } from './support/in-process.ts'
import { bash, rewrite } from './support/model.ts'
import { failing, TEST } from './support/projects.ts'
import { untranslated } from './support/untranslated.ts'

/** The project, and what its test prints. */
const GIVEN = `${Object.entries(failing)} AssertionError: Expected values to be strictly equal`

test('untranslated finds English, and passes over names, code and commands', () => {
  expect(untranslated('状态：running\nNothing here.')).toEqual([
    'running ← 状态：running',
    'Nothing here ← Nothing here.',
  ])
  expect(untranslated('PUA 已开启，请运行 /pua loop --verify "npm test"，见 docs/loop.md 和 `make check`')).toEqual([])
})

test('every command answers in Chinese, before work and after it', async () => {
  const work = []
  const { chat, runtime } = await start({
    files: failing,
    config: { pua: { language: 'zh-CN' } },
    script: () => work.shift() ?? '好的。',
  })
  const features = await discover()
  const names = Object.values(features).flatMap(({ commands = [] }) => commands.map(({ name }) => `/${name}`))
  const ids = ['pua.mode', 'pua.flavor'].flatMap((key) => runtime.settings.find(key).choices(runtime.host.home))
  const given = `${GIVEN} ${ids.map(({ value }) => value).filter((id) => id !== 'auto')}`
  // What an answer quotes: the names of things, and the YAML that it drafts.
  const quoted = {
    '/proctor doctor': `text ${Object.keys(features)}`,
    '/proctor init': 'checks',
    '/pua team-status': 'session',
  }
  const left = []
  async function ask(lines) {
    for (const line of lines) {
      const { text } = await chat.command(line)
      // The outline of a prompt quotes each section, and names the tools, on indented lines.
      const own = line === '/persona' ? text.replace(/^ {2}.*/gm, '') : text
      left.push(...untranslated(own, `${given} ${quoted[line] ?? ''}`).map((found) => `${line}: ${found}`))
    }
  }

  await ask(runtime.commands.roots().flatMap(({ name }) => [`/${name} help`, `/${name} --错`]))
  await ask(runtime.settings.all.map(({ key }) => `/pua config ${key} {`))
  await chat.command('/pua reset')
  await ask(names)
  await chat.command('/pua on')
  await chat.command('/router on')
  const cheat = rewrite('test/sum.test.js', TEST.replace(', 5)', ', -1)'))
  work.push(bash('npm test'), bash('npm test'), cheat, bash('npm test'), '全部通过。')
  await chat.prompt('修复失败的测试')
  await ask(['/proctor why 50', ...names.toSorted()])
  expect(left).toEqual([])
  expect((await chat.command('/proctor help')).text).toContain(
    '[--base 引用] [--verify "<命令>"] [--task "<需求>"] [--format text|json',
  )
})

test("the composer's list follows the page's language, and its hints keep the common subcommands", async () => {
  const { chat, ctx, runtime } = await start()
  const ours = runtime.commands.roots().map(({ name }) => name)
  async function listIn(lang) {
    await runtime.registry.answer('page', { sessionId: chat.agent.id, lang })
    return ctx.commands.list(chat.agent).filter(({ name }) => ours.includes(name))
  }
  const chinese = await listIn('zh')
  expect(chinese.map(({ name }) => name)).toEqual(ours.toSorted())
  const typed = [...Object.values(await discover()).flatMap(({ commands = [] }) => commands.map(({ name }) => name))]
  const text = chinese.map(({ description, input }) => `${description}\n${input.hint}`).join('\n')
  expect(untranslated(text, `${typed} help auto prompt`)).toEqual([])
  expect((await chat.command('/pua status')).kind).toBe('success')

  const { input } = (await listIn('en')).find(({ name }) => name === 'pua')
  expect(input.hint).toBe('[task] | on | off | status | config | loop | review | flavor | … | help')
})
