import { expect, test } from 'bun:test'
import fc from 'fast-check'
import { printable } from '../../../../features/_kit/base/text.ts'
import { renderMarkdown } from '../../../../features/_kit/proof/render/markdown.ts'

/** A receipt with every part that can hold foreign text, `count` times over. */
function receiptWith(text, count = 1) {
  const many = (make) => Array.from({ length: count }, (_, at) => make(`${text}${at || ''}`))
  const tests = { new: many((name) => name), fixed: many((name) => name), alreadyFailing: many((name) => name) }
  const place = (path) => ({ path, from: 14, to: 19 })
  return {
    format: 1,
    verdict: 'failed',
    changedCount: 2,
    durationMs: 1200,
    base: 'a'.repeat(40),
    head: 'b'.repeat(40),
    digest: 'c'.repeat(40),
    required: [{ name: text, command: text, state: 'failed' }],
    checks: [{ command: text, kind: 'suite', outcome: 'fail', fresh: true, open: true, tests, excerpt: text }],
    testChanges: many((path) => ({
      path,
      kind: 'weakened',
      how: 'expectation',
      detail: text,
      diff: `- ${text}\n+ 2`,
      suspect: true,
    })),
    gaming: many((path) => ({ ...place(path), how: 'answers', code: text })),
    missed: many((path) => ({ path, why: 'old-build' })),
    protectedChanges: many((path) => path),
    proof: {
      state: 'done',
      runs: 1,
      neverRun: many((path) => ({ ...place(path), name: text })),
      originalTests: { outcome: 'fail', failing: [text] },
    },
  }
}

test('it has the verdict, a row for each check, the tests, diffs, and the lines that never ran', () => {
  expect(renderMarkdown(receiptWith('a_b.js'))).toMatchSnapshot()
})

test('paths, names and output stay text', () => {
  const html = (text) => Bun.markdown.html(renderMarkdown(receiptWith(text)).en, { autolinks: true })
  const tagsOf = (page) => page.match(/<\/?(?!code\b)\w+/g)
  const plain = tagsOf(html('x'))
  const piece = fc.constantFrom(
    ...[
      '<img src=x>',
      '</table>',
      '[a](http://b.c)',
      '![a](b)',
      '`',
      '``',
      '```',
      '~~~',
      '|',
      '\\',
      '\n',
      '\n\n',
      ' ',
      '    ',
    ],
    ...[
      '# h',
      '**b**',
      '_i_',
      '~~s~~',
      'www.a.com',
      'a@b.cc',
      '@team',
      '#12',
      ':smile:',
      '<!--',
      '$x$',
      '&lt;',
      '- ',
      '1. ',
      '> ',
      '中',
      '(',
      ')',
      '"',
    ],
  )
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 6 }), (pieces) => {
      const page = html(`x${pieces.join('')}`)
      expect(tagsOf(page)).toEqual(plain)
      const outsideCode = page.replace(/<code[^>]*>.*?<\/code>/gs, '')
      expect(outsideCode).not.toMatch(/@|#\d|:smile:|\$|<!--/)
    }),
    { seed: 16, numRuns: 400 },
  )
})

test('the largest receipt fits a comment on GitHub, and says what was left out', () => {
  const { en } = renderMarkdown(receiptWith('long_name '.repeat(100), 100))
  expect(printable(en).length).toBeLessThan(65_536)
  expect(en).toContain('and 88 more')
})
