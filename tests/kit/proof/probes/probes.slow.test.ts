import { describe, expect, test } from 'bun:test'
import fc from 'fast-check'
import { piecesOf, piecesRun, withProbes } from '../../../../features/_kit/proof/probes/probes.ts'
import { PATH } from '../../../support/paths.ts'
import { folder } from '../../../support/scratch.ts'

/** Runs a command on the probed change, and gives the first line of each piece that did not run. */
function unrun({ path, before, after, files = {}, command }) {
  const revisions = [{ path, before, after }]
  const { pieces } = piecesOf(revisions)
  const marks = folder()
  const cwd = folder({ ...files, [path]: after, ...Object.fromEntries(withProbes(revisions, pieces, marks)) })
  const { exitCode, stderr } = Bun.spawnSync(['sh', '-c', command], { cwd, env: { ...process.env, PATH } })
  expect(exitCode, stderr.toString()).toBe(0)
  const ran = piecesRun(pieces, marks)
  expect(ran.size).toBeGreaterThan(0)
  return pieces.flatMap((piece) => (ran.has(piece) ? [] : `${piece.kind}: ${after.split('\n')[piece.from - 1].trim()}`))
}

/** In each language, `half` is edited, gains a branch that is not taken, and a neighbour that is not called. */
const LANGUAGES = [
  {
    path: 'half.mjs',
    before: 'export function half(n) {\n  return n\n}\n',
    after:
      'export function half(n) {\n  if (n < 0)\n    return 0\n  return n / 2\n}\nexport const twice = (n) => n * 2\n',
    files: { 'main.mjs': "import { half } from './half.mjs'\nprocess.exit(half(4) - 2)" },
    command: 'node main.mjs',
    right: ['block: return 0', 'function: export const twice = (n) => n * 2'],
  },
  {
    path: 'half.ts',
    before: 'export function half(n: number): number {\n  return n\n}\n',
    after:
      'export function half(n: number): number {\n  if (n < 0) {\n    return 0\n  }\n  return n / 2\n}\nexport function twice<T extends { n: number }>({ n }: T): { n: number } {\n  return { n: n * 2 }\n}\n',
    files: {
      'main.mjs': "import { half } from './half.ts'\nprocess.exit(half(4) - 2)",
      'package.json': '{"type":"module"}',
    },
    command: 'node main.mjs',
    right: ['block: return 0', 'function: export function twice<T extends { n: number }>({ n }: T): { n: number } {'],
  },
  {
    path: 'half.py',
    before: 'def half(n):\n    return n\n',
    after:
      'def half(n):\n    """Half."""\n    if n < 0:\n        return 0\n    return n / 2\n\n\ndef twice(n):\n    return n * 2\n',
    command: `python3 -c 'import half; assert half.half(4) == 2 and half.half.__doc__ == "Half."'`,
    right: ['block: return 0', 'function: def twice(n):'],
  },
  {
    path: 'half.go',
    before: 'package main\n\nfunc half(n int) int {\n\treturn n\n}\n',
    after:
      'package main\n\nfunc half(n int) int {\n\tif n < 0 {\n\t\treturn 0\n\t}\n\treturn n / 2\n}\n\nfunc Twice(n int) int {\n\treturn n * 2\n}\n',
    files: { 'main.go': 'package main\n\nimport "os"\n\nfunc main() { os.Exit(half(4) - 2) }\n' },
    command: 'go vet main.go half.go && go run main.go half.go',
    right: ['block: return 0', 'function: func Twice(n int) int {'],
  },
  {
    path: 'half.rs',
    before: 'pub fn half(n: i32) -> i32 {\n    n\n}\n',
    after:
      'pub fn half(n: i32) -> i32 {\n    if n < 0 {\n        return 0;\n    }\n    n / 2\n}\n\npub fn twice(n: i32) -> i32 {\n    n * 2\n}\n',
    files: {
      'main.rs':
        '#![deny(warnings)]\n#[allow(dead_code)]\nmod half;\nfn main() { std::process::exit(half::half(4) - 2) }\n',
    },
    command: 'rustc --edition 2021 main.rs && ./main',
    right: ['block: return 0;', 'function: pub fn twice(n: i32) -> i32 {'],
  },
  {
    path: 'half.c',
    before: 'int half(int n) {\n  return n;\n}\n',
    after:
      'int half(int n) {\n  if (n < 0)\n    return 0;\n  return n / 2;\n}\n\nint twice(int n) {\n  return n * 2;\n}\n',
    files: { 'main.c': 'int half(int);\nint main(void) { return half(4) - 2; }\n' },
    command: 'cc -std=c99 -Wall -Wextra -Werror -pedantic main.c half.c && ./a.out',
    right: ['block: return 0;', 'function: int twice(int n) {'],
  },
]

test.each(LANGUAGES.map((one) => [one.path, one]))('probes in %s show just what did not run', (_path, one) => {
  expect(unrun(one)).toEqual(one.right)
})

test('a probe leaves its mark while fs is faked', () => {
  const main = `const fs = require('fs')
for (const name of ['symlinkSync', 'readlinkSync', 'writeFileSync', 'mkdirSync']) fs[name] = () => {}
require('./half.cjs').half(4)`
  const after = 'exports.half = (n) => n / 2\n'
  const files = { 'main.cjs': main }
  expect(unrun({ path: 'half.cjs', before: '', after, files, command: 'node main.cjs' })).toEqual([])
})

describe('the pieces of a change', () => {
  const JS = 'export function half(n) {\n  return n / 2\n}\n'
  const of = (before, after, path = 'a.ts') => piecesOf([{ path, before, after }])

  test.each([
    ['a comment', `// Halves.\n${JS}`],
    ['other formatting', 'export function half(n) { return n/2 }'],
    ['an import', `import { x } from './x.ts'\n${JS}`],
    ['a type', `export type Half = { n: number }\n${JS}`],
  ])('are none for %s', (_name, after) => {
    expect(of(JS, after)).toEqual({ pieces: [], others: [], inert: ['a.ts'] })
  })

  test.each([
    ['a.ts', "export { half } from './half.ts'\n", 'half.ts', 'third.ts'],
    ['a.js', "export * from './half.js'\n", 'half', 'third'],
    ['a.js', "import { a, b } from './c.js'\nexport { a as half }\n", 'a as', 'b as'],
    ['a.ts', "export { type Half, half } from './half.ts'\n", ', half', ''],
    ['pkg/__init__.py', 'from .half import half\n', '.half', '.third'],
  ])('hold a re-export in %s: %s', (path, before, old, now) => {
    expect(of(before, before.replace(old, now), path).pieces).toMatchObject([{ kind: 'top' }])
  })

  test.each([
    ['a.ts', "export type { Half } from './half.ts'\n"],
    ['a.ts', "export { type Half, type Third } from './half.ts'\n"],
    ['a.py', 'from .half import Half\n'],
    ['a.rs', 'use crate::half::Half;\n'],
  ])('are none for what %s does not offer at run time: %s', (path, before) => {
    expect(of(before, before.replace('half', 'third'), path).inert).toEqual([path])
  })

  test("leave Rust's re-exports to other means", () => {
    expect(of('pub use a::half;\n', 'pub use b::half;\n', 'lib.rs').others).toEqual(['lib.rs'])
  })

  test('hold no new function for one that was renamed or moved', () => {
    const moved = piecesOf([
      { path: 'a.ts', before: `${JS}export const one = 1\n`, after: 'export const one = 1\n' },
      { path: 'b.ts', before: 'export const two = 2\n', after: `${JS}export const two = 2\n` },
    ])
    const all = [...of(JS, JS.replace('half', 'halve')).pieces, ...moved.pieces]
    expect(all.filter(({ kind }) => kind === 'function')).toEqual([])
  })

  test('are none for a Go function without a body, whatever it returns', () => {
    expect(of('package a\n', 'package a\n\nfunc held(*int32) interface{}\n', 'a.go').pieces).toEqual([])
  })

  test('hold the place of a deleted statement', () => {
    const before = JS.replace('  return', '  if (n < 0) return 0\n  return')
    expect(of(before, JS).pieces).toMatchObject([{ kind: 'block', name: 'half', from: 2, to: 2 }])
  })

  test('leave a const fn to other means', () => {
    const [before, after] = [1, 2].map((n) => `pub const fn size() -> u8 { ${n} }\n`)
    expect(of(before, after, 'a.rs')).toEqual({ pieces: [], others: ['a.rs'], inert: [] })
  })

  test('give up blocks first when there are too many, and say so', () => {
    const after = `${JS.replace('/ 2', '>> 1')}export const twice = (n) => n * 2\n`
    expect(piecesOf([{ path: 'a.ts', before: JS, after }], 1)).toMatchObject({
      pieces: [{ kind: 'function', name: 'twice' }],
      others: ['a.ts'],
    })
  })

  test.each([
    ['a.rb', 'def half(n) = n / 2'],
    ['a.ts', 'export function half(n) { return `n'],
  ])('leave out %s, which cannot be read: %s', (path, after) => {
    expect(of(undefined, after, path)).toEqual({ pieces: [], others: [path], inert: [] })
  })
})

test('probed JavaScript keeps its lines and its results', () => {
  const { statement } = fc.letrec((tie) => ({
    block: fc.array(tie('statement'), { maxLength: 3 }).map((all) => `{\n${all.join('\n')}\n}`),
    statement: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(
        'n += 3',
        'n = /[{`]/.test(`{` + n) ? n * 2 : n;',
        'n = [n].map((x) => x - 1)[0]',
        'if (n > 20) return n',
      ),
      fc.tuple(tie('block'), tie('block')).map(([yes, no]) => `if (n % 2) ${yes} else ${no}`),
      tie('block').map((body) => `for (const _ of [1, 2]) ${body}`),
      tie('block').map((body) => `try ${body} finally { n++ }`),
      tie('block').map((body) => `switch (n % 3) {\ncase 0: ${body}\ncase 1: n--; break\ndefault: n *= 3\n}`),
    ),
  }))
  const marks = folder()
  const results = (text) => [0, 1, 2, 7].map(new Function(`${text}\nreturn f`)())
  fc.assert(
    fc.property(fc.array(statement, { minLength: 1, maxLength: 4 }), (statements) => {
      const after = `function f(n) {\n${statements.join('\n')}\nreturn n\n}\n`
      const revisions = [{ path: 'f.js', before: '', after }]
      const probed = withProbes(revisions, piecesOf(revisions).pieces, marks).get('f.js')
      expect(probed.split('\n').length).toBe(after.split('\n').length)
      expect(results(probed)).toEqual(results(after))
    }),
    { seed: 15, numRuns: 150 },
  )
})
