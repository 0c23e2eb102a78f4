import { expect, test } from 'bun:test'
import fc from 'fast-check'
import { merge } from '../../../../features/_kit/proof/source/merge.ts'

test('merge() keeps their edits and drops the agent’s, even on one line, wherever they touch different words', () => {
  const word = fc.record({ by: fc.constantFrom('nobody', 'agent', 'person'), gap: fc.constantFrom(' ', '\n', ', ') })
  const property = fc.property(fc.array(word, { maxLength: 30 }), (words) => {
    const text = (...editors) =>
      words.map(({ by, gap }, n) => `${editors.includes(by) ? by : 'word'}${n}${gap}`).join('')
    expect(merge(text('agent'), text(), text('agent', 'person'))).toEqual({ text: text('person'), clean: true })
  })
  fc.assert(property, { seed: 1, numRuns: 300 })
})

test('merge() gives their text if the agent changed nothing or they undid it, and the original if they did nothing', () => {
  const text = fc.string({ unit: fc.constantFrom('a', 'b', ' ', '\n', '中'), maxLength: 20 })
  const property = fc.property(text, text, (a, b) => {
    expect([merge(a, a, b), merge(a, b, b), merge(a, b, a)]).toEqual(Array(3).fill({ text: b, clean: true }))
  })
  fc.assert(property, { seed: 1, numRuns: 300 })
})
