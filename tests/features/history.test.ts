import { expect, test } from 'bun:test'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { findLines, findWorkspaces } from '../../features/history/queries.ts'
import { boot, start } from '../support/in-process.ts'
import { bash, rewrite } from '../support/model.ts'
import { FIXED, failing } from '../support/projects.ts'
import { folder, writeFiles } from '../support/scratch.ts'

const undated = (text) =>
  text.replace(/\d{4}-\d\d-\d\d \d\d:\d\d/g, '<time>').replace(/proctor-\w{6}\b|session-[\w-]+/g, '<name>')

test("/proctor history lists this session's receipts or all, by verdict, and names a mistake", async () => {
  const script = [rewrite('sum.js', FIXED), 'Done.', bash('node --test'), 'Passes.', rewrite('sum.js', ''), 'Emptied.']
  const { chat, open } = await start({ files: failing, script })
  for (const message of ['Fix it', 'Test it', 'Empty it']) await chat.prompt(message)
  await chat.command('/proctor accept')
  const other = await open()
  const answers = [await chat.command('/proctor history')]
  for (const args of ['', 'Unverified --all', '--all 已验证', 'verfied'])
    answers.push(await other.command(`/proctor history ${args}`))
  expect(answers.map(({ text }) => undated(text))).toMatchSnapshot()
})

test('a Loop that paused and then passed counts once, and its counts are those of the lists', async () => {
  const { chat, runtime } = await start({
    files: failing,
    script: ['Should it add?', rewrite('sum.js', FIXED), 'Done.'],
  })
  await chat.command('/pua loop "Fix it" --verify "node --test"')
  await chat.prompt('Yes')
  const totals = Object.fromEntries(
    ['verified', 'failed', 'superseded'].map((kind) => [kind, findLines(runtime.store, { kind }, 0, 9).total]),
  )
  expect(totals).toEqual({ verified: 1, failed: 0, superseded: 1 })
  expect((await chat.command('/pua kpi')).text.match(/Proven: 1 of 1 /g)).toHaveLength(2)
})

test('pages and filters come from the index, and a damaged row costs only itself', async () => {
  const { store } = (await boot()).runtime
  const receipt = (at) => ({
    verdict: at % 3 ? 'failed' : 'unchanged',
    checks: [],
    turn: at,
    workspace: { id: `w${at % 2}`, name: `n${at}` },
  })
  store.transaction((sql) => {
    const add = (data) => sql.run('INSERT INTO receipt (session, at, data) VALUES (?, 0, ?)', 's', data)
    for (let at = 0; at < 30; at++) add(JSON.stringify(receipt(at)))
    add('{"verdict": "fail')
  })
  const { rows, total } = findLines(store, { kind: 'unchanged', workspace: 'w0' }, 1, 2)
  expect([total, rows.map(({ turn }) => turn), findLines(store, {}, 0, 1).total]).toEqual([5, [18, 12], 30])
  expect(findWorkspaces(store).map(({ id, name }) => `${id} ${name}`)).toEqual(['w1 n29', 'w0 n28'])
})

test('a damaged store is said to be so, and not shown as empty', async () => {
  const home = folder()
  writeFiles(home, { 'proctor/flavors/none': '' })
  writeFileSync(join(home, 'proctor/proctor.db'), 'not a database '.repeat(100))
  const { chat, runtime } = await start({ home })
  expect(await chat.command('/proctor history')).toMatchObject({
    kind: 'error',
    text: expect.stringContaining('The store cannot be used'),
  })
  for (const name of ['totals', 'history.overview'])
    expect((await runtime.registry.answer(name, {})).refusal.en).toContain('The store cannot be used')
})

test('the tokens added are all that was appended, guidance too', async () => {
  const { chat, runtime, requests } = await start({
    files: failing,
    config: { pua: { enabled: true } },
    script: [rewrite('sum.js', FIXED), 'Done.', 'I could not verify this.'],
  })
  await chat.command('/pua loop "Fix it" --verify "node --test"')
  await chat.command('/pua again')
  const { value } = await runtime.registry.answer('totals', {})
  const appended = chat.session.agent.said().join('').length / 4.2
  expect(Math.abs(value.tokens / appended - 1)).toBeLessThan(0.1)
  expect(value.sections.en).toBeGreaterThan(100)
  expect((await chat.command('/pua kpi')).text.split(`about ${value.tokens} tokens`)).toHaveLength(3)
  expect(requests.length).toBeGreaterThan(2)
})
