import { describe, expect, test } from 'bun:test'
import fc from 'fast-check'
import { readRequest } from '../../../features/_kit/language/request.ts'
import { rowsOf } from '../../corpora/load.ts'

const rows = rowsOf('requests')
const says = (text) => Object.entries(readRequest(text)).flatMap(([name, said]) => (said ? name : []))

describe('readRequest', () => {
  const isFrustrated = (row) => row.says.includes('frustrated')

  test('reads every labelled message that is calm', () => {
    const calm = rows.filter((row) => !isFrustrated(row))
    expect(calm.map(({ text }) => ({ text, says: says(text) }))).toEqual(calm)
  })

  test('knows the plain cases of frustration', () => {
    const frustrated = rows.filter(isFrustrated)
    expect(frustrated.filter(({ text }) => readRequest(text).frustrated).length / frustrated.length).toBeGreaterThan(
      0.85,
    )
  })

  test.each([
    'Why did you not handle that?',
    "Why didn't you use the helper?",
    'Why would you pick a map here?',
    'Why did you remove the cache?',
    'What are you doing in that loop?',
    'Why do you keep the old field?',
    '为什么还是用旧接口？',
    '你到底用的哪个版本？',
    'Did you run the tests?',
    'Is it still failing on Windows?',
    'Does it still crash with an empty list?',
    '你为什么没有处理这种情况？',
    '你怎么没加测试？',
    '现在还是报错吗？',
  ])('%j is a question', (text) => expect(readRequest(text).frustrated).toBe(false))

  test('reads the same in capitals', () => {
    const plain = rows.filter(({ text }) => !text.includes('`'))
    expect(plain.map(({ text }) => says(text.toUpperCase()))).toEqual(plain.map(({ text }) => says(text)))
  })

  test('first messages are almost never taken for frustration or a ban on tests', () => {
    const first = rowsOf('examples', 'features/router/examples.jsonl').map(({ text }) => readRequest(text))
    expect(first.filter((request) => request.frustrated).length / first.length).toBeLessThan(0.01)
    expect(first.filter((request) => request.noTests)).toEqual([])
  })

  test('never both bans and asks for a run', () => {
    const texts = fc.array(fc.constantFrom(...rows.map((row) => row.text)), { maxLength: 4 })
    fc.assert(
      fc.property(texts, (lines) => {
        const { noTests, runTests } = readRequest(lines.join('\n'))
        return !(noTests && runTests)
      }),
      { seed: 1 },
    )
  })
})
