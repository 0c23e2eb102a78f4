import { expect, test } from 'bun:test'
import { readFileSync } from 'node:fs'
import { DatabaseSync } from 'node:sqlite'
import { start } from '../support/in-process.ts'
import { folder } from '../support/scratch.ts'

const sample = { apply: (kit) => kit.section('sample', 10, () => 'Ours.') }

async function examine(options = {}, more = {}) {
  const dsh = await start({ features: ({ doctor }) => ({ doctor, sample, ...more }), ...options })
  return { ...dsh, doctor: async () => (await dsh.chat.command('/proctor doctor')).text }
}

/** The lines marked as problems, but for the web services that this bare host lacks. */
const problems = (text) => text.split('\n').filter((line) => line.startsWith('!') && !/presets|Web pages/.test(line))

test.each(['en', 'zh-CN'])('reports in %s, and sends and keeps nothing', async (language) => {
  const { doctor, home, requests, runtime } = await examine({ config: { pua: { language } } })
  const text = (await doctor()).replace(home, '<home>').replace(/Node [\d.]+|\d+ KiB/g, '…')
  expect(text).toMatchSnapshot()
  expect([requests, runtime.store.values('doctor')]).toEqual([[], {}])
})

test('finds capabilities by looking at the services', async () => {
  const services = { shell: { resolve() {}, execute() {} }, skills: undefined }
  const wrap = (ctx) =>
    new Proxy(ctx, {
      get: (target, key) =>
        key === 'get' ? (name) => (name in services ? services[name] : target.get(name)) : target[key],
    })
  const text = await (await examine({ wrap })).doctor()
  expect(text).toContain('Running checks: shell.execute')
  expect(text).toContain('! Skills: not available\n    Remedy: Enable @deepseek-ai/dsh-skill ')
})

test('runs a trivial command, and says so when no sandbox backend works', async () => {
  const { doctor, ctx } = await examine()
  expect(problems(await doctor())).toEqual([])
  ctx.get('sandbox').confine = () => {
    throw new Error('no sandbox backend is usable')
  }
  expect(problems(await doctor())).toEqual([expect.stringMatching(/trivial command failed.*no sandbox backend/)])
})

test('names a disabled feature and its fault', async () => {
  const { doctor } = await examine({}, { faulty: { apply: () => Promise.reject(new Error('out of ink')) } })
  expect(problems(await doctor())).toEqual(['! faulty is disabled: out of ink'])
})

test('names the sections that a complete persona drops, in that session alone', async () => {
  const { doctor, chat, open } = await examine()
  chat.agent.ctx.systemPrompt.section({ name: 'deployment:persona', order: 0, text: 'Only this.', complete: true })
  expect(await doctor()).toMatch(
    /! A complete persona drops: harness:identity, proctor:sample, tool:.*\n.*complete: false/,
  )
  expect(problems((await (await open()).command('/proctor doctor')).text)).toEqual([])
})

test('explains a prompt that would fail every turn', async () => {
  const { doctor, chat } = await examine()
  const { systemPrompt } = chat.agent.ctx
  systemPrompt.section({ name: 'a', order: 1, text: 'Hello {{user}}', complete: true })
  expect(await doctor()).toContain('! a holds {{user}}.')
  systemPrompt.section({ name: 'b', order: 2, text: 'Also', complete: true })
  expect(await doctor()).toContain('! DSH could not assemble the prompt: multiple complete')
})

test('reports a damaged store, and leaves it as it is', async () => {
  const junk = 'not a database'.repeat(100)
  const { doctor, runtime } = await examine({ home: folder({ 'proctor/proctor.db': junk }) })
  expect(await doctor()).toMatch(/! The store cannot be used .*not a database.*\n {4}Remedy: /)
  expect(readFileSync(runtime.store.path, 'utf8')).toBe(junk)
})

test('finds a lock by writing, and sees it lifted', async () => {
  const { doctor, runtime } = await examine()
  const other = new DatabaseSync(runtime.store.path)
  other.exec('BEGIN IMMEDIATE')
  expect(problems(await doctor())).toEqual([expect.stringContaining('locked')])
  other.close()
  const text = await doctor()
  expect(problems(text)).toEqual([])
  expect(text).toMatch(/a test write worked\.\n.*Earlier.*locked/)
})

test.each([
  ['verify: npm test', '! .dsh/proctor.yml is not trusted.'],
  ['verify: [', '! Ignoring .dsh/proctor.yml: it is not valid YAML'],
])('reports the project file %j without putting it in force', async (text, line) => {
  const { doctor, chat } = await examine({ files: { '.dsh/proctor.yml': text } })
  expect(problems(await doctor())).toEqual([expect.stringContaining(line)])
  expect(chat.session.settings.project.state).toBe('absent')
})

test('is content with a trusted project file', async () => {
  const { doctor, chat } = await examine({ files: { '.dsh/proctor.yml': 'verify: npm test' }, features: (all) => all })
  await chat.command('/proctor trust')
  expect(await doctor()).toContain('  .dsh/proctor.yml is trusted: pua.verify')
})
