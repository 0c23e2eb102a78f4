/** The error rates of an evaluation, over hundreds of simulated lives of a lesson. */
import { describe, expect, test } from 'bun:test'
import { openStore, simulate } from '../../support/lessons.ts'
import { later, storeFolder } from '../../support/scratch.ts'

function rates(scenario) {
  const store = openStore(storeFolder())
  later(() => store.close())
  return simulate(store, 300, scenario)
}

describe('an evaluation', () => {
  test('calls useless advice improved at most 5% of the time, however often one looks', () => {
    expect(rates({ before: 0.2, after: 0.2, every: 5 }).any).toBeLessThanOrEqual(0.05)
  })

  test('finds advice that halves a 40% rate at least 80% of the time', () => {
    expect(rates({ before: 0.4, after: 0.2 }).last).toBeGreaterThanOrEqual(0.8)
  })
})
