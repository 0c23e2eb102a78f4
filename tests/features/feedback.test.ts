import { describe, expect, test } from 'bun:test'
import { start } from '../support/in-process.ts'
import { folder } from '../support/scratch.ts'

const features = ({ controls, feedback, voice }) => ({ controls, feedback, voice })
const begin = (pua, options) => start({ script: () => 'ok', config: { pua }, features, ...options })

/** The turns, of so many, after which the reminder shows. */
async function reminded(chat, turns) {
  const shown = []
  for (let turn = 1; turn <= turns; turn++) {
    await chat.prompt('hello')
    if ((await chat.command('/pua status')).text.includes('/pua survey')) shown.push(turn)
  }
  return shown
}

describe('the reminder', () => {
  test('shows every fifth PUA turn, to the person alone', async () => {
    const { chat, requests } = await begin({ enabled: true })
    expect(await reminded(chat, 11)).toEqual([5, 10])
    expect(requests).toHaveLength(11)
    expect(JSON.stringify(requests.at(-1).body)).not.toContain('/pua survey')
  })

  test.each([{ enabled: false }, { feedbackFrequency: 0 }, { offline: true }, { flavor: 'none' }])(
    'never shows with %j',
    async (pua) => {
      const { chat } = await begin({ enabled: true, feedbackFrequency: 1, ...pua })
      expect(await reminded(chat, 2)).toEqual([])
    },
  )

  test('is taken down by /pua offline, in that session only', async () => {
    const { chat, open } = await begin({ enabled: true, feedbackFrequency: 1 })
    await chat.prompt('hello')
    await chat.command('/pua offline')
    expect(chat.session.notices.all).toEqual([])
    expect(await reminded(chat, 1)).toEqual([])
    expect(await reminded(await open(), 1)).toEqual([1])
  })
})

describe('/pua survey', () => {
  test('asks, stores the answers, and shows them after a restart', async () => {
    const first = await begin({ flavor: 'huawei' })
    const said = []
    for (const args of ['', 'quick', '4 caught a false pass', '２分，误报太多'])
      said.push((await first.chat.command(`/pua survey ${args}`)).text)
    await first.stop()
    const { chat } = await begin({ language: 'zh' }, { home: first.home })
    said.push((await chat.command('/pua survey')).text)
    expect(said.map((text) => text.replace(/\d{4}-\d\d-\d\d/g, 'DATE'))).toMatchSnapshot()
    expect(first.requests).toHaveLength(0)
  })

  test('reads a rating as people type it, and stores nothing else', async () => {
    const { chat, runtime } = await begin({})
    for (const args of ['0', '6', '45', '4.5', '4/10', '3rd try', 'the codebase', `3 ${'x'.repeat(1001)}`])
      expect((await chat.command(`/pua survey ${args}`)).kind).toBe('error')
    expect(runtime.store.values('survey')).toEqual({})
    const secret = `sk-${'a1B2'.repeat(8)}`
    for (const args of ['5/5', '"4. Fine"', 'quick 3', '2, 3 false alarms', `1 it printed ${secret}`, '3 分析不错'])
      await chat.command(`/pua survey ${args}`)
    expect(Object.values(runtime.store.values('survey')).map(({ rating, note }) => [rating, note])).toEqual([
      [5, ''],
      [4, 'Fine'],
      [3, ''],
      [2, '3 false alarms'],
      [1, 'it printed [redacted]'],
      [3, '分析不错'],
    ])
  })

  test('does not claim to have saved what it could not', async () => {
    const { chat } = await begin({}, { home: folder({ 'proctor/proctor.db': 'not a database'.repeat(100) }) })
    expect((await chat.command('/pua survey 4')).kind).toBe('error')
  })
})
