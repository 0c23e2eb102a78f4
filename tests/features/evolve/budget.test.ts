import { expect, test } from 'bun:test'
import fc from 'fast-check'
import { fitting, tokenCeiling } from '../../../features/evolve/budget.ts'
import { tokens } from '../../support/tokens.ts'

const HAN = Array.from({ length: 0x5200 }, (_, n) => String.fromCodePoint(0x4e00 + n))

test('only a Han character that is one token is counted as one', () => {
  const cheap = HAN.filter((character) => tokenCeiling(character) === 1)
  expect(cheap.length).toBeGreaterThan(3500)
  expect(cheap.filter((character) => tokens(character) > 1)).toEqual([])
})

test('the lessons that open a session stay within 400 tokens, however rare their characters', () => {
  const lesson = fc.array(fc.oneof(fc.constantFrom(...HAN), fc.constantFrom(...' ，的𠮷')), { size: 'medium' })
  fc.assert(
    fc.property(fc.array(lesson, { minLength: 8 }), (lessons) => {
      const texts = lessons.map((characters) => `[proctor] 经验 0a1b2c3d：${characters.join('')}`)
      expect(tokens(fitting(texts, String, 32).join('\n'))).toBeLessThanOrEqual(400)
    }),
    { seed: 6, numRuns: 50 },
  )
})
