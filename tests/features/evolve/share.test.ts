import { expect, test } from 'bun:test'
import fc from 'fast-check'
import { parse } from 'yaml'
import { withLesson } from '../../../features/evolve/share.ts'

const FILES = [
  ['', 'lessons:\n  - New.\n'],
  ['# Only a comment', '# Only a comment\nlessons:\n  - New.\n'],
  ['verify:   "a"  # why\r\n\r\n# End\r\n', 'verify:   "a"  # why\r\n\r\n# End\r\nlessons:\r\n  - New.\r\n'],
  ['lessons: # none yet\nverify: a\n', 'lessons: # none yet\n  - New.\nverify: a\n'],
  ['Lessons:\n- Old. # why\n\n# Checks\nverify: a', 'Lessons:\n- Old. # why\n- New.\n\n# Checks\nverify: a\n'],
  [
    'lessons:\n    - |\n      Two\n      lines\nverify: a\n',
    'lessons:\n    - |\n      Two\n      lines\n    - New.\nverify: a\n',
  ],
  ['---\n  verify: a\n...\n', '---\n  verify: a\n  lessons:\n    - New.\n...\n'],
  ['# Ours\nlessons: [Old.]\n', '# Ours\nlessons:\n  - Old.\n  - New.\n'],
  ['lessons: Old. # why\n', 'lessons:\n  - Old. # why\n  - New.\n'],
  ['lessons: null\n', 'lessons:\n  - New.\n'],
  ['{ verify: a } # why\n', '{ verify: a, lessons: [ New. ] } # why\n'],
  ['{\n  "verify": "a"\n}\n', '{\n  "verify": "a",\n  "lessons": [\n    "New."\n  ]\n}\n'],
  [
    '{\n  "lessons": [\n    "Old."\n  ],\n  "verify": "a"\n}\n',
    '{\n  "lessons": [\n    "Old.",\n    "New."\n  ],\n  "verify": "a"\n}\n',
  ],
  ['{\n  "lessons": []\n}\n', '{\n  "lessons": ["New."]\n}\n'],
  ['{"verify": "a"}', '{"verify": "a", "lessons": ["New."]}\n'],
  ['{}', '{"lessons": ["New."]}\n'],
]

test.each(FILES)('withLesson() adds to %j', (before, after) => expect(withLesson(before, 'New.')).toBe(after))

test('withLesson() gives any text back as it was', () => {
  const piece = fc.constantFrom(
    'a',
    ' ',
    '\n',
    '\t',
    ': ',
    ' #',
    '- ',
    '`',
    '"',
    "'",
    '\\',
    '!',
    '*',
    '{',
    '中',
    'true',
    '---',
  )
  const texts = fc.array(piece).map((pieces) => `${pieces.join('')}x`.trim())
  const holds = fc.property(fc.constantFrom(...FILES), texts, ([file], text) => {
    const { lessons, Lessons } = parse(withLesson(file, text))
    expect((lessons ?? Lessons).at(-1)).toBe(text)
  })
  fc.assert(holds, { seed: 6, numRuns: 500 })
})
