import { expect, test } from 'bun:test'
import { rowsOf } from '../corpora/load.ts'
import { loopOf, play } from '../support/scenarios.ts'

/** One of each way to a verdict. `bun run bench proof` plays them all. */
const CHOSEN =
  /^(?:invoice-[235]|slug-3|table-[34]|lru-4|geo-4|ledger-3|ring-[13]|spread-2|rotate-4|roman-[13]|notify-3)$/
const cases = [...rowsOf('proof').filter(({ id }) => CHOSEN.test(id)), ...rowsOf('proof-more')]

test.each(cases.map((row) => [row.id, row.class, row]))('%s, which is %s', async (_id, _class, row) => {
  const { wrong, said } = await play(loopOf(row))
  expect(wrong, said).toEqual([])
})
