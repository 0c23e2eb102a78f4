import { expect, test } from 'bun:test'
import { start } from '../support/in-process.ts'
import { bash, rewrite, write } from '../support/model.ts'
import { BROKEN, failing } from '../support/projects.ts'

const RUN = bash('node --test')
const tweak = (count) => write('sum.js', BROKEN.replace('a - b', `a - b - ${count}`))
const SPIN = [rewrite('sum.js', BROKEN.replace('a - b', 'a - b - 1')), RUN, tweak(2), RUN, tweak(3), RUN, tweak(4), RUN]

test.each([
  ['Fix sum', 'The agent is going in circles'],
  ['修复 sum', '代理在原地打转'],
])('/proctor why gives sentences and counts runs, for %s', async (task, sentence) => {
  const dsh = await start({ script: [...SPIN, 'Done.', 'Done.'], files: failing, config: { pua: { enabled: true } } })
  await dsh.chat.prompt(task)
  const { text } = await dsh.chat.command('/proctor why')
  expect(text).toContain(sentence)
  expect(text.match(/\d×/g)).toEqual(['4×', '3×', '2×', '1×'])
  expect(text).not.toMatch(/(?:pressure|evidence)\//)
  for (const { data } of dsh.runtime.store.latest('decision', dsh.chat.agent.id, 100))
    expect(data).toMatchObject({ turn: 1, summary: { en: expect.any(String), zh: expect.stringMatching(/。$/) } })
})

test('/proctor why counts a run that made progress, and shows the values that were compared', async () => {
  const suite = (count) =>
    `const { test } = require('node:test')\nfor (let n = 0; n < ${count}; n++) test('t' + n, () => require('node:assert').equal('1.02kb', '1kb'))\n`
  const script = [RUN, bash(`cat > test/kb.test.js <<'END'\n${suite(1)}END`), RUN, RUN, RUN, 'It still fails.']
  const files = { 'test/kb.test.js': suite(2) }
  const dsh = await start({ script, files, config: { pua: { enabled: true } } })
  await dsh.chat.prompt('Fix kb')
  const { text } = await dsh.chat.command('/proctor why')
  expect(text.match(/\d×/g)).toEqual(['4×', '3×', '2×', '1×'])
  expect(text).toContain("'1.02kb'")
  expect(text).not.toContain('[redacted]')
})
