import { expect, test } from 'bun:test'
import fc from 'fast-check'
import { redact } from '../../../features/_kit/base/redact.ts'
import { clip, estimateTokens, inert, oneLine, within } from '../../../features/_kit/base/text.ts'
import { masked, SECRETS, typed } from '../../corpora/secrets.ts'

test.each([
  ['abcdef', 4, 'abc…'],
  ['abcd', 4, 'abcd'],
  ['abc', 1, '…'],
  ['abc', 0, ''],
  ['A_KEY=abc run', 13, 'A_KEY=abc run'],
  [`A_KEY=${'a'.repeat(100_000)} run`, 20, 'A_KEY=[redacted] run'],
])('clip() cuts case %#', (text, max, expected) => expect(clip(text, max)).toBe(expected))

const CUTS = {
  clip,
  oneLine,
  within: (text, max) => within(text, max / 3),
  'within, from the end,': (text, max) => within(text, max / 3, 'end'),
}

test.each(Object.keys(CUTS))('%s leaves no piece of a secret, wherever the cut falls', (name) => {
  for (const marked of SECRETS) {
    const harmless = masked(marked).replace(/\s+/g, ' ')
    const pieces = [...marked.matchAll(/«([^»]*)»/g)]
      .flatMap(([, secret]) => Array.from({ length: secret.length - 3 }, (_, at) => secret.slice(at, at + 4)))
      .filter((piece) => !harmless.includes(piece))
    const text = typed(marked)
    for (let max = 0; max <= text.length + 1; max++) {
      const shown = redact(CUTS[name](text, max))
      expect({ shown, leaked: pieces.filter((piece) => shown.includes(piece)) }).toEqual({ shown, leaked: [] })
    }
  }
})

test('clip() masks a secret that a long text holds at the cut', () => {
  const cases = fc.tuple(fc.constantFrom(...SECRETS), fc.nat(40_000), fc.nat(80))
  const holds = ([marked, before, into]) => {
    const around = (middle) => `${'·'.repeat(before)}\n${middle}`
    const [text, safe] = [typed(marked), masked(marked)]
    const shown = clip(`${around(text)}\n${'·'.repeat(40_000)}`, before + Math.min(into, safe.length) + 1)
    return around(safe).startsWith(shown.slice(0, -1))
  }
  fc.assert(fc.property(cases, holds), { seed: 1, numRuns: 200 })
})

test.each([
  ['a\x1b[31mb\x1b[0m', 'ab', 'ab'],
  ['a\x1b[2K\x1b[1Ab', 'a��b', 'a��b'],
  ['a\x1b]0;title\x07b\x1b]8;;x\x1b\\c', 'a�b�c', 'a�b�c'],
  ['a\x1bcb\x9b2Jc\x1b', 'a�cb�c�', 'a�cb�c�'],
  ['a\0b\bc\x7fd\x1ee', 'a�b�c�d�e', 'a�b�c�d�e'],
  ['a\u202eb\u2066c', 'a�b�c', 'a�b�c'],
  ['a\rb\u2028c\u2029d\x85e\ff', 'a b c d e f', 'a b c d e f'],
  ['a\r\n\tb\n', 'a\n\tb\n', 'a b'],
  ['已修复 👩‍🎨 é [31m', '已修复 👩‍🎨 é [31m', '已修复 👩‍🎨 é [31m'],
])('inert() and oneLine() make %j harmless', (text, lines, line) => {
  expect([inert(text), oneLine(text, 80)]).toEqual([lines, line])
})

test('inert() leaves no control but newlines and tabs, and oneLine() none', () => {
  const unit = fc.constantFrom(...'\x1b[]m0;\\\x07\x9b\x9d\r\n\t\v\0\x85\u2028\u202d\u2069a ')
  const active = /[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/u
  const holds = (text) =>
    !active.test(inert(text).replace(/[\n\t]/g, '')) &&
    !active.test(oneLine(text, 9)) &&
    inert(inert(text)) === inert(text)
  fc.assert(fc.property(fc.string({ unit, maxLength: 16 }), holds), { seed: 1, numRuns: 2000 })
})

test('estimateTokens() and within() read one table, the second on the safe side', () => {
  expect(['', 'a'.repeat(42), 'A1-'.repeat(14), '验证通过了吗'].map(estimateTokens)).toEqual([0, 10, 10, 4])
  expect([within('npm test', 3), within('a/b/c/d/e.ts', 3, 'end'), within('😀😀😀', 4)]).toEqual([
    'npm test',
    '…d/e.ts',
    '😀😀…',
  ])
})
