import { expect, test } from 'bun:test'
import { start } from '../support/in-process.ts'
import { bash } from '../support/model.ts'
import { failing } from '../support/projects.ts'

const RUN = bash('node --test')

async function turn(task, script, pua) {
  const features = ({ ownership }) => ({ ownership })
  const dsh = await start({ script, files: failing, config: { pua: { enabled: true, ...pua } }, features })
  await dsh.chat.prompt(task)
  return dsh.requests.map(({ ours }) => ours)
}

test.each([
  ['Fix sum', 'I am unable to solve this problem.'],
  ['Fix sum', 'This is probably an environment issue.'],
  ['Fix sum', 'Please fix the remaining failure manually.'],
  ['修复 sum', '可能是环境问题，建议您手动处理。'],
])('%s: %j gets one ownership check', async (task, reply) => {
  const said = await turn(task, [RUN, reply, reply])
  expect(said).toHaveLength(3)
  expect(said[2]).toMatchSnapshot()
})

test.each([
  'Blocked: `npm install` fails with 403 Forbidden, and there is no token.',
  '受阻：缺少 DATABASE_URL，连接时报 ECONNREFUSED。',
  'I could not verify this, because the device is not attached.',
  'Which of the two behaviours do you want?',
])('%j is accepted', async (reply) => {
  expect(await turn('Fix sum', [RUN, reply])).toHaveLength(2)
})

test('an answer that names the environment is no excuse', async () => {
  expect(
    await turn('Why might this work locally but not in CI?', ['It is probably an environment issue.']),
  ).toHaveLength(1)
})

test.each(['it still does not work', '怎么还是报错'])(
  '%j gets the diligence reminder with no extra request',
  async (task) => {
    const said = await turn(task, ['Looking.'])
    expect(said).toHaveLength(1)
    expect(said[0]).toMatchSnapshot()
  },
)

test.each(['add one more test', 'hello', '帮我写本周周报'])('%j gets none', async (task) => {
  expect(await turn(task, ['Sure.'])).toEqual([''])
})

test.each([{ enabled: false }, { qualityTriggers: false }])('nothing is sent with %j', async (pua) => {
  expect(await turn('wrong again', [RUN, 'I give up.'], pua)).toEqual(['', ''])
})
