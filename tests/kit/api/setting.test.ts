import { expect, test } from 'bun:test'
import { Type } from '@sinclair/typebox'
import fc from 'fast-check'
import { parseSetting } from '../../../features/_kit/api/setting.ts'

const read = (typed) => parseSetting({ key: 'a.list', schema: Type.Array(Type.String()) }, typed, '')

test.each([
  ['src/{a, b}.js', ['src/{a, b}.js']],
  ['src/{a, {b, c}}.js, docs/**', ['src/{a, {b, c}}.js', 'docs/**']],
  ['a[, ]b，@(c, d)', ['a[, ]b', '@(c, d)']],
  ['a,b, c,\n d\r\n\n', ['a,b', 'c', 'd']],
  ['["eval/**","b/**"]', ['eval/**', 'b/**']],
  ["[ “a, b”， 'c' ]", ['a, b', 'c']],
  ['[]', []],
  ['[ab]', ['[ab]']],
  ['open{\nb, c', ['open{', 'b', 'c']],
])('a list typed as %j has the items %j', (typed, items) => {
  expect(read(typed)).toEqual(items)
})

test('a typed list gives back the globs that it was joined from', () => {
  const globs = fc.array(fc.stringMatching(/^[a-z*/]{1,4}(\{[a-z](, ?[a-z]){0,2}\})?$/))
  fc.assert(
    fc.property(globs, fc.constantFrom(', ', '\n', '，'), (items, separator) => {
      expect(read(items.join(separator))).toEqual(items)
    }),
    { seed: 1 },
  )
})
