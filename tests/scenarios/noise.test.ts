import { expect, test } from 'bun:test'
import { rowsOf } from '../corpora/load.ts'
import { play } from '../support/scenarios.ts'

test.each(
  rowsOf('scenarios')
    .filter(({ topic }) => topic === 'noise')
    .map((row) => [row.id, row]),
)('%s', async (_id, scenario) => {
  const { wrong, requests } = await play(scenario)
  expect(wrong, requests.at(-1)?.ours).toEqual([])
})
