import { describe, expect, test } from 'bun:test'
import fc from 'fast-check'
import { Refusal } from '../../../features/_kit/base/text.ts'
import { BUILT_IN_FLAVORS, namesOf, parseFlavor, readFlavors } from '../../../features/voice/flavors.ts'
import { folder } from '../../support/scratch.ts'

const SAMPLE = `name: { en: Surgeon, zh: 外科 }
emoji: 🩺
aliases: [doctor, 医生]
tone: Quiet and exact.
method: Examine first, cut once.
steps:
  - Reproduce it.
  - Change one place.
`
const read = (files) => {
  const home = folder(Object.fromEntries(Object.entries(files).map(([name, text]) => [`flavors/${name}`, text])))
  const { flavors, problems } = readFlavors(home)
  return { own: flavors.slice(BUILT_IN_FLAVORS.length), problems: problems.map(({ en }) => en.replace(home, '')) }
}

test('the 15 built-in flavors share no name, marker, method or tone', () => {
  expect(BUILT_IN_FLAVORS).toHaveLength(15)
  const parts = BUILT_IN_FLAVORS.flatMap((flavor) => [
    ...namesOf(flavor),
    flavor.emoji,
    ...[flavor.tone, flavor.motto, flavor.method, ...flavor.steps].flatMap(({ en, zh }) => [en, zh]),
  ])
  expect(parts.every((part) => typeof part === 'string')).toBe(true)
  expect(new Set(parts).size).toBe(parts.length)
})

describe('a flavor file', () => {
  test('needs only a method', () => {
    expect(read({ 'My Way.yml': 'method: Go slowly.' }).own).toEqual([
      {
        id: 'my-way',
        emoji: '🎭',
        name: { en: 'My Way', zh: 'My Way' },
        aliases: [],
        method: { en: 'Go slowly.', zh: 'Go slowly.' },
        steps: [],
      },
    ])
  })

  test.each([
    ['a BOM and CRLF', `\uFEFF${SAMPLE.replaceAll('\n', '\r\n')}`],
    ['CR alone', SAMPLE.replaceAll('\n', '\r')],
    ['no-break spaces', SAMPLE.replaceAll(' ', '\u00A0')],
    ['full-width colons', SAMPLE.replace(/^(\w+): /gm, '$1：')],
    ['capital keys', SAMPLE.replace('method', 'Method').replace('en:', 'EN:')],
    ['aliases on one line', SAMPLE.replace('[doctor, 医生]', 'doctor，医生')],
    ['a block of text', SAMPLE.replace('Examine first, ', '|\n  Examine first,\n  ')],
    ['an empty key', `${SAMPLE}id:\n`],
  ])('reads the same with %s', (_, text) => {
    expect(read({ 'a.yml': text })).toEqual({ own: [parseFlavor('a', SAMPLE)], problems: [] })
  })

  test.each([
    ['', 'needs a line "method:'],
    ['- a list', 'needs a line "method:'],
    ['metod: x', 'Did you mean method?'],
    ['method: [a, b]', '"method" must be text'],
    ['method: {fr: x}', '"fr" is not one of its keys (en, zh)'],
    [`method: ${'word '.repeat(100)}`, '"method" is too long'],
    [`method: x\n#${'x'.repeat(20_000)}`, 'more than 16000 characters'],
    ['method: x\nsteps: [a, b, c, d, e, f]', 'at most 5 items'],
    ['method: x\nname: 华为', '"华为" is taken'],
    ['method: x\naliases: [Auto]', '"auto" is taken'],
    [Buffer.from('method: é', 'latin1'), 'not UTF-8'],
  ])('is skipped with its cause (%#)', (text, cause) => {
    const { own, problems } = read({ 'bad.yml': text, 'good.yml': SAMPLE })
    expect(own.map(({ id }) => id)).toEqual(['good'])
    expect(problems).toEqual([expect.stringContaining(cause)])
    expect(problems[0]).toContain('bad.yml')
  })

  test('is a flavor or a refusal, whatever it holds', () => {
    const key = fc.constantFrom('id', 'name', 'emoji', 'aliases', 'tone', 'method', 'steps')
    const document = fc.dictionary(key, fc.oneof(fc.string(), fc.jsonValue({ maxDepth: 2 })))
    const texts = fc.oneof(fc.string({ unit: 'grapheme' }), document.map(JSON.stringify))
    fc.assert(
      fc.property(texts, (text) => {
        try {
          return /^.+$/.test(parseFlavor('a', text).method.zh)
        } catch (error) {
          return error instanceof Refusal
        }
      }),
      { seed: 1, numRuns: 300 },
    )
  })
})

describe('the folder', () => {
  test('may be absent, and may hold other files', () => {
    expect(read({})).toEqual({ own: [], problems: [] })
    expect(read({ 'notes.txt': 'x', '._a.yml': '\0', 'a.yml~': 'x' })).toEqual({ own: [], problems: [] })
  })

  test('is read up to 50 files', () => {
    const { own, problems } = read(
      Object.fromEntries(Array.from({ length: 52 }, (_, n) => [`f${n + 10}.yml`, 'method: x'])),
    )
    expect(own).toHaveLength(50)
    expect(problems).toEqual([expect.stringContaining('only the first 50 files')])
  })
})
