import { describe, expect, test } from 'bun:test'
import fc from 'fast-check'
import { readPatch } from '../../../features/_kit/dsh/patch.ts'

const patch = (...lines) => ['*** Begin Patch', ...lines, '*** End Patch'].join('\n')
const shown = (text) => readPatch(text).map(({ path, removes }) => `${removes ? '-' : '+'}${path}`)

describe('the paths of a patch', () => {
  test.each([
    ['an indented header after an added file', patch('*** Add File: a', '+x', '  *** Delete File: b'), ['+a', '-b']],
    ['an indented header in an update, which is context', patch('*** Update File: a', ' *** Delete File: b'), ['+a']],
    ['headers as added text', patch('*** Add File: a', '+*** Delete File: b', '+*** Move to: c'), ['+a']],
    ['a move', patch('*** Update File: a', '*** End of File', '*** Move to: b c \t', '+x'), ['+b c', '-a']],
    ['space that only Unicode knows', patch('\u0085*** Delete File: a\u0085'), ['-a']],
    ['a byte order mark, which is no space', patch('*** Delete File: a\ufeff'), ['-a\ufeff']],
    ['a line separator, which ends no line', patch('*** Delete File: a\u2028b'), ['-a\u2028b']],
    ['no end', '*** Begin Patch\n*** Delete File: a', ['-a']],
    ['nothing', patch(), []],
  ])('with %s', (_, text, paths) => {
    expect(shown(text)).toEqual(paths)
  })
})

describe('an update', () => {
  test.each([
    ['starts after its anchor', 'x\nf\nx\n', ['@@ f', '-x', '+y'], 'x\nf\ny\n'],
    ['may be tied to the end', 'x\nx\n', ['-x', '+y', '*** End of File', ''], 'x\ny\n'],
    ['with no old lines appends', 'a\nb', ['@@ a', '+y'], 'a\nb\ny\n'],
    ['prefers an exact line', '  x\nx\n', ['-x', '+y'], '  x\ny\n'],
    ['forgives indentation and line ends', 'a\r\n  x \r\n', ['-x', '+y'], 'a\ny\n'],
    ['forgives typography', '“a” – ‘b’\u00a0c\n', [`-"a" - 'b' c`, '+y'], 'y\n'],
    ['forgives a blank line after it', 'x\n', ['-x', '+y', ''], 'y\n'],
    ['that fits nowhere leaves no text', 'x\n', ['-z', '+y'], undefined],
    ['whose anchor is missing leaves no text', 'x\n', ['@@ f', '-x'], undefined],
  ])('%s', (_, before, lines, after) => {
    expect(readPatch(patch('*** Update File: a', ...lines))[0].rewrite(before)).toBe(after)
  })
})

const LOOKALIKES = ['*** Delete File: z', '*** Move to: z', '*** End Patch', '*** End of File', '@@', '+', '-', '', 'x']
const text = (lines) => lines.map((line) => `${line}\n`).join('')

test('any well-formed patch gives each of its paths and the text that it leaves, however it is wrapped', () => {
  const path = fc.constantFrom('a.js', ' b', 'test/c d.py', '../e', '/f', '标准答案.txt', 'a/*** End Patch')
  const lines = fc.array(fc.constantFrom(...LOOKALIKES), { maxLength: 3 })
  const hunks = fc.array(fc.record({ kept: lines, old: lines, next: lines }), { minLength: 1, maxLength: 3 })
  const marked = (mark, some) => some.map((line) => mark + line)
  const operation = fc.oneof(
    path.map((path) => ({ lines: [`*** Delete File: ${path}`], edits: [{ path, removes: true }] })),
    fc.tuple(path, lines).map(([path, added]) => ({
      lines: [`*** Add File: ${path}`, ...marked('+', added)],
      edits: [{ path, before: 'lost\n', after: text(added) }],
    })),
    fc.tuple(path, fc.option(path), hunks).map(([from, to, parts]) => {
      const file = (side) => text(parts.flatMap((part, at) => [`part ${at}`, ...part[side], ...part.kept]))
      const texts = { before: file('old'), after: file('next') }
      const body = parts.flatMap(({ kept, old, next }, at) => [
        '@@',
        ` part ${at}`,
        ...marked('-', old),
        ...marked('+', next),
        ...marked(' ', kept),
      ])
      return {
        lines: [`*** Update File: ${from}`, ...(to ? [`*** Move to: ${to}`] : []), ...body],
        edits: to
          ? [
              { path: to, from, ...texts },
              { path: from, removes: true },
            ]
          : [{ path: from, ...texts }],
      }
    }),
  )
  const wrap = fc.constantFrom(
    (whole) => whole,
    (whole) => `\n  ${whole} \n\n`,
    (whole) => `<<'EOF'\n${whole}\nEOF\n`,
    (whole) => whole.replaceAll('\n', '\r\n'),
    (whole) => whole.replace(/\*\*\* End Patch$/, '  $&'),
  )
  const property = fc.property(fc.array(operation, { maxLength: 4 }), wrap, (operations, wrapped) => {
    const wanted = operations.flatMap(({ edits }) => edits)
    const read = readPatch(wrapped(patch(...operations.flatMap(({ lines }) => lines))))
    const found = read.map(({ rewrite, ...edit }, at) => {
      const before = wanted[at]?.before
      return { ...edit, before, after: rewrite?.(before) }
    })
    expect(found).toEqual(wanted)
  })
  fc.assert(property, { seed: 7, numRuns: 1000 })
})

test('any text is read without a fault, and gives only paths that it holds', () => {
  const pieces = [...LOOKALIKES, '*** Update File: ', '*** Add File: ', '\n', '\n', '\n', '\r', ' ']
  const property = fc.property(fc.array(fc.constantFrom(...pieces), { maxLength: 20, size: 'max' }), (parts) => {
    const input = parts.join('')
    for (const { path, rewrite } of readPatch(input)) {
      expect(path !== '' && input.includes(path)).toBe(true)
      expect(rewrite?.('x\n\nx') ?? '').toMatch(/^$|\n$/)
    }
  })
  fc.assert(property, { seed: 7, numRuns: 2000 })
})
