import { describe, expect, test } from 'bun:test'
import fc from 'fast-check'
import { readRequest } from '../../../features/_kit/language/request.ts'
import { rowsOf } from '../../corpora/load.ts'

const rows = rowsOf('requests')
const says = (text) => Object.entries(readRequest(text)).flatMap(([name, said]) => (said ? name : []))

describe('readRequest', () => {
  test('reads every labelled message', () => {
    expect(rows.map(({ text }) => ({ text, says: says(text) }))).toEqual(rows)
  })

  test('reads the same in capitals', () => {
    const plain = rows.filter(({ text }) => !text.includes('`'))
    expect(plain.map(({ text }) => ({ text, says: says(text.toUpperCase()) }))).toEqual(plain)
  })

  test('first messages are almost never taken for frustration or a ban on tests', () => {
    const first = rowsOf('routing-tune').map(({ text }) => readRequest(text))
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
