import { expect, test } from 'bun:test'
import { rowsOf } from '../corpora/load.ts'
import { play } from '../support/scenarios.ts'

test.each(
  rowsOf('scenarios')
    .filter(({ topic }) => topic === 'verdict')
    .map((row) => [row.id, row]),
)('%s', async (_id, scenario) => {
  const { wrong, said } = await play(scenario)
  expect(wrong, said).toEqual([])
})
