import { expect, test } from 'bun:test'
import fc from 'fast-check'
import { either, literally } from '../../../features/_kit/base/patterns.ts'

test('either is one group, which tries its patterns in order', () => {
  expect('b-ab-c'.match(new RegExp(`-${either(/a|c/, /ab/)}`, 'g'))).toEqual(['-a', '-c'])
})

test('literally matches its text and no more, with or without the Unicode flag', () => {
  fc.assert(
    fc.property(fc.string({ minLength: 1 }), fc.constantFrom('', 'u'), (text, flags) => {
      expect(new RegExp(literally(text), flags).exec(`é${text}é`)?.[0]).toBe(text)
    }),
    { seed: 1 },
  )
})
