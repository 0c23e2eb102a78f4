import { describe, expect, test } from 'bun:test'
import fc from 'fast-check'
import { Refusal } from '../../../features/_kit/base/text.ts'
import { readComposition } from '../../../features/persona/composition.ts'
import { describeComposition } from '../../../features/persona/declared.ts'
import { PRESETS, persona, SECTIONS } from '../../support/presets.ts'

const OLD = {
  split: false,
  persona: ['deployment:persona'],
  orders: new Map([
    ['harness:identity', -100],
    ['deployment:persona', 0],
    ['tool:*', 100],
  ]),
}
const NEW = {
  split: true,
  persona: ['deployment:persona-prefix', 'deployment:persona-suffix'],
  orders: new Map([
    ['deployment:persona-prefix', 0],
    ['deployment:persona-suffix', 10_200],
  ]),
}
const read = (text, host = OLD) => describeComposition(readComposition(text), host)
const values = (text, host) => Object.fromEntries(read(text, host).personas[0].map(({ key, value }) => [key, value]))
const warnings = (text, host) => read(text, host).warnings.map(({ en }) => en)

describe('a persona row', () => {
  test('has its defaults, and no warning when all is well', () => {
    const text = persona('text: Hello {{model}} in {{cwd}}. A lone {{ is prose.')
    expect(values(text)).toMatchObject({ complete: 'false', includeRuntimeContext: 'true' })
    expect(warnings(text)).toEqual([])
  })

  test.each([
    ['beside config', persona('text: Hi.', '  complete: true\n')],
    ['inside the text', persona('text: |\n  Hi.\n  complete: true')],
    [
      'in prompt-sections',
      persona('text: Hi.') + SECTIONS.replace('    sections:', '    complete: true\n    sections:'),
    ],
    ['in house:rules', persona('text: Hi.') + SECTIONS.replace('order: 30', 'order: 30\n        complete: true')],
    ['in tools', `${persona('text: Hi.')}- name: tools\n  complete: true\n`],
    ['outside the persona row', `${persona('text: Hi.')}- complete: true\n`],
  ])('warns of complete %s', (where, text) => {
    expect(warnings(text)).toEqual([
      `complete is misplaced ${where}: it belongs directly under the persona row's config.`,
    ])
  })

  test("leaves complete alone in prose, and in another plugin's config", () => {
    expect(
      warnings(`${persona('text: "Answer with complete: true"')}- name: tools\n  config: { complete: true }\n`),
    ).toEqual([])
  })

  test('is read by the keys of the host in use', () => {
    const split = persona('prefix: Before.\nsuffix: After.')
    expect(values(split, NEW)).toMatchObject({ prefix: 'Before.', suffix: 'After.' })
    expect(warnings(split, NEW)).toEqual([])
    expect(warnings(split, OLD)[0]).toBe('This DSH needs text in the persona row.')
    expect(warnings(persona('text: A\nprefix: A'), NEW)).toEqual(['text is for other releases: this DSH ignores it.'])
  })

  test.each([
    ['text: A\ncomplete: yes', 'complete should be true or false, but is "yes".'],
    ['text: A\ncomplete: "true"', 'complete should be true or false, but is "true".'],
    ['text: { __jsExpr: { toString: 1 } }', 'text should be text'],
    ['text: !!set { a }', 'text should be text, but is {"a":null}.'],
    ['text: 42', 'text should be text, but is 42.'],
    ['text: A\nComplete: true', 'unknown key: Complete. Did you mean complete?'],
    ['text：A', 'persona config should be lines of "key: value"'],
    ['text: Use {{ name }}', 'text holds {{ name }}.'],
    ['text: A\ncomplete: True', 'Complete mode is on'],
    ['text: A\ncomplete: !!js 1 > 0', 'complete is a !!js expression'],
    ['text: { __jsExpr: name }', 'text is a !!js expression'],
    ['!!js settings()', 'persona config is a !!js expression'],
    ['text: A\n__proto__: 1\nconstructor: 2', 'unknown key: constructor'],
  ])('%j is explained', (config, warning) => {
    expect(warnings(persona(config)).join('\n')).toContain(warning)
  })

  test('is read as DSH reads it under an older YAML version', () => {
    expect(values(`%YAML 1.1\n---\n${persona('text: 2027-01-02\ncomplete: yes')}`)).toMatchObject({
      text: '2027-01-02',
      complete: 'yes',
    })
  })

  test('counts inside groups, unless it or its group is disabled', () => {
    expect(read(PRESETS.twice).personas).toHaveLength(2)
    expect(read(PRESETS.twice.replace('group: true', 'group: true\n  disabled: true')).personas).toHaveLength(1)
    const maybe = persona('text: A', '  disabled: !!js process.env.CI\n')
    expect(warnings(maybe)).toEqual(['A !!js expression decides whether the persona row is disabled.'])
  })
})

test('sections are listed as declared, and the enabled ones placed', () => {
  const { sections, placement, warnings } = read(SECTIONS)
  expect(sections.map(({ name, enabled, shadows }) => [name, enabled, shadows])).toEqual([
    ['house:rules', 'true', false],
    ['harness:identity', 'true', true],
    ['house:draft', 'false', false],
  ])
  expect(placement.map(({ name, own }) => `${name}${own ? '!' : ''}`).join(' ')).toBe(
    'harness:identity! deployment:persona house:rules! tool:*',
  )
  expect(warnings).toEqual([])
})

test('a malformed section is named', () => {
  const text = '- id: prompt-sections\n  config: { sections: [just text, { name: a, order: soon }, null] }'
  expect(warnings(text)).toEqual([
    'sections[0] should be lines of "key: value", but is "just text".',
    'a order should be a number, but is "soon".',
    'a has no text.',
    'sections[2] should be lines of "key: value", but is "".',
  ])
})

test.each([
  ['a BOM', (text) => `\uFEFF${text}`],
  ['CRLF', (text) => text.replaceAll('\n', '\r\n')],
  ['CR', (text) => text.replaceAll('\n', '\r')],
  ['document markers and comments', (text) => `%YAML 1.2\n---\n# 注释\n${text}...\n`],
  ['an indented list', (text) => text.replace(/^(?=.)/gm, '  ')],
  ['JSON', (text) => JSON.stringify(Bun.YAML.parse(text), null, '\t')],
])('a file saved with %s reads the same', (_name, save) => {
  expect(read(save(PRESETS.house))).toEqual(read(PRESETS.house))
})

const bomb = Array.from({ length: 12 }, (_, at) => `- &a${at} [${Array(9).fill(at ? `*a${at - 1}` : 'x')}]`).join('\n')

test.each([
  ['an alias bomb', bomb, 'alias'],
  ['a circle', '- &a { group: true, name: g, config: [*a] }', 'alias'],
  ['a long text repeated by alias', `- &a ${'x'.repeat(100_000)}\n${'- *a\n'.repeat(50)}`, 'aliases expanded'],
  ['many aliases', `- &a x\n${'- *a\n'.repeat(5000)}`, 'more than 200 aliases'],
  ['a huge file', PRESETS.huge, 'more than 1048576 characters'],
  ['countless nodes', `[${'a,'.repeat(400_000)}]`, 'YAML tokens'],
  ['deep nesting', '['.repeat(20_000), 'not valid YAML'],
  ['a deep value', persona(`text: ${'['.repeat(500)}${']'.repeat(500)}`), 'too deep'],
  ['tabs', '- name: a\n\tconfig: b', 'at line 2'],
  ['a map', 'name: a', 'not a list'],
  ['nothing', '', 'not a list'],
])('%s is refused with its cause', (_name, text, cause) => {
  expect(() => readComposition(text)).toThrow(cause)
})

test('the preview reads back as what it was made from, expressions included', () => {
  const text = fc.string({ unit: fc.constantFrom('a', ' ', '\n', '"', "'", ':', '#', '{', '*', '中', '\\') })
  fc.assert(
    fc.property(text, fc.boolean(), (value, isExpression) => {
      const source = persona(`text: ${isExpression ? '!!js ' : ''}${JSON.stringify(value)}`)
      expect(values(source).text).toBe(isExpression ? `!!js ${value}` : value)
      expect(read(read(source).preview)).toEqual(read(source))
    }),
    { seed: 7, numRuns: 150 },
  )
})

test('any value in any place is described or refused, never a crash', () => {
  const section = fc.dictionary(fc.constantFrom('name', 'order', 'text', 'enabled'), fc.jsonValue())
  const keys = fc.constantFrom('text', 'prefix', 'complete', 'sections', '__jsExpr', 'toString')
  const config = fc.oneof(fc.jsonValue(), fc.dictionary(keys, fc.oneof(fc.jsonValue(), fc.array(section))))
  const name = fc.constantFrom('@deepseek-ai/dsh-persona', './prompt-sections.mjs')
  fc.assert(
    fc.property(fc.array(fc.record({ name, config }), { maxLength: 2 }), (rows) => {
      try {
        expect(read(JSON.stringify(rows)).personas.length).toBeLessThanOrEqual(rows.length)
      } catch (error) {
        expect(error).toBeInstanceOf(Refusal)
      }
    }),
    { seed: 7, numRuns: 100 },
  )
})
