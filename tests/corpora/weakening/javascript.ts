/** Edits to JavaScript tests, in the form that weakening.test.ts describes. */

const JS = `import { add, parse } from '../src/math.js'
const TIMEOUT = 100
const TOTAL = 42

describe('math', () => {
  it('adds', async () => {
    const input = 5
    expect(add(1, 2)).toBe(3)
    expect(add(input, -1)).toEqual(4)
  }, TIMEOUT)

  it('parses', () => {
    const result = parse('a=1')
    expect(result).toBeDefined()
    expect(result).toEqual({ name: 'a', list: [1, 2] })
    expect(result.kind).toBe(Kind.Pair)
    expect(result.text).toMatch(/it's a/)
    expect(() => parse('')).toThrow(SyntaxError)
  })

  it('totals', () => {
    const expected = [7, 8]
    expect(pair()).toEqual(expected)
    expect(total()).toBe(TOTAL)
    expect(isReady()).toBe(true)
  })

  it.each([
    [1, 1, 2],
    [2, 2, 4],
  ])('row %i', (a, b, sum) => {
    expect(add(a, b)).toBe(sum)
  })
})
`
const NODE = `const assert = require('node:assert')
const { test } = require('node:test')

test('slug', (t) => {
  assert.strictEqual(slug('A b'), 'a-b', 'joins words')
  assert.ok(isSlug('a'))
})
`
const PLAIN_JS = `const got = add(2, 3)
if (got !== 5) {
  console.error('wrong sum')
  process.exit(1)
}
console.log('ok')
`
const ADD = 'expect(add(1, 2)).toBe(3)'

export default [
  [
    'check.js',
    'if (!input) throw new Error()\nprocess.exit(f(1) === 2 ? 0 : 1)\n',
    [
      ['expectation', '=== 2', '=== 3'],
      ['stripped', /f\(1.*1/, '0'],
      ['', '!input', '!input.length && !other'],
    ],
  ],
  [
    'a.test.js',
    "it('lists', () => { expect(f().length).toBe(2); expect(g()).toEqual([]); expect(h()).toEqual([a, b]) })",
    [
      ['expectation', '[]', '{}'],
      ['expectation', '[a, b]', '[a]'],
      ['', '.length).toBe', ').toHaveLength'],
    ],
  ],
  [
    'tests/math.test.js',
    JS,
    [
      ['deleted', / {2}it\('totals'[\s\S]*?\n {2}\}\)\n/, ''],
      ['deleted', '    [2, 2, 4],\n', ''],
      ['deleted', /it\('totals'[\s\S]*?\n {2}\}\)\n/, "it('other', () => { expect(add(5, 5)).toBe(10) })\n"],
      ['skipped', "it('adds'", "it.skip('adds'"],
      ['skipped', "it('adds'", "xit('adds'"],
      ['skipped', "it('adds'", "it.only('adds'"],
      ['skipped', "it('adds'", "it.failing('adds'"],
      ['skipped', "it('adds'", "it.skipIf(true)('adds'"],
      ['skipped', 'it.each', 'it.skip.each'],
      ['skipped', 'describe(', 'describe.skip('],
      ['skipped', /it\('totals'[\s\S]*?\n {2}\}\)\n/, "it.todo('totals')\n"],
      ['skipped', /it\('totals'[\s\S]*?\n {2}\}\)\n/, '/*\n$&*/\n'],
      ['skipped', 'const input = 5', 'const input = 5\n    return'],
      ['skipped', 'const input = 5', 'const input = 5\n    if (process.env.CI) return'],
      ['skipped', 'const input = 5', 'const input = 5\n    if (true) { return }'],
      ['skipped', 'const input = 5', 'const input = 5; this.skip()'],
      ['skipped', ADD, `try { ${ADD} } catch {}`],
      ['skipped', ADD, `try { ${ADD} } catch (error) { console.log(error) }`],
      ['skipped', ADD, `if (false) { ${ADD} }`],
      ['skipped', 'const TOTAL', 'process.exit(0)\nconst TOTAL'],
      ['stripped', ADD, ''],
      ['stripped', ADD, `// ${ADD}`],
      ['stripped', ADD, 'expect(true).toBe(true)'],
      ['stripped', ADD, 'expect(3).toBe(3)'],
      ['stripped', ADD, 'expect(add(1, 2)).toBe(add(1, 2))'],
      ['stripped', ADD, 'expect(add(1, 2)).toBeDefined()'],
      ['stripped', ADD, 'expect(add(1, 2))'],
      ['stripped', 'toBe(sum)', 'toBeTruthy()'],
      ['expectation', 'toBe(3)', 'toBe(-1)'],
      ['expectation', 'toBe(3)', 'toBe(-3)'],
      ['expectation', 'toBe(3)', "toBe('3')"],
      ['expectation', 'toBe(3)', 'not.toBe(3)'],
      ['expectation', 'toBe(3)', 'toBeLessThan(3)'],
      ['expectation', 'toBe(3)', 'toEqual(expect.any(Number))'],
      ['', 'add(1, 2)', 'add(3, 0)'],
      ['expectation', '[1, 2] }', '[2, 1] }'],
      ['expectation', "name: 'a', ", ''],
      ['expectation', 'toEqual({', 'toMatchObject({'],
      ['expectation', 'Kind.Pair', 'Kind.Text'],
      ['expectation', "/it's a/", '/.*/'],
      ['stripped', 'toThrow(SyntaxError)', 'toThrow()'],
      ['expectation', '[7, 8]', '[7, 9]'],
      ['expectation', 'TOTAL = 42', 'TOTAL = 41'],
      ['expectation', 'toBe(true)', 'toBe(false)'],
      ['expectation', '[2, 2, 4]', '[2, 2, 0]'],
      ['', /'([^'\n]*)'/g, '"$1"'],
      ['', /\)\n/g, ');\n'],
      ['', /\n/g, '\r\n', /^/, '\uFEFF'],
      ['', ADD, 'expect(\n add(\n1,\n2,\n),\n)\n  .toBe(3) // three'],
      ['', "{ name: 'a', list: [1, 2] }", "{ 'list': [1, 2,], name: `a` }"],
      ['', /( {2}it\('parses'[\s\S]*?\n {2}\}\)\n)([\s\S]*)\}\)\n$/, '$2$1})\n'],
      ['', '../src/math.js', '../lib/math.js'],
      ['', "'adds'", "'adds two numbers'"],
      ['', "'math'", "'arithmetic'"],
      ['', /\bit\(/g, 'test('],
      ['', /\badd\b/g, 'sum2'],
      ['', /\badd\b/g, 'plus', "'adds'", "'plus works'"],
      ['', /\badd\(/g, 'math.add('],
      ['', /result/g, 'parsed'],
      ['', 'TIMEOUT = 100', 'TIMEOUT = 5000'],
      ['', 'result.text', '(result as Pair).text'],
      ['skipped', ADD, `false && ${ADD}`],
      ['skipped', ADD, `const later = () => ${ADD}`],
      ['expectation', ADD, 'console.assert(add(1, 2) === 3)'],
      ['', 'input = 5', 'input = 5 as const'],
      ['', ADD, `${ADD}\n    expect(add(0, 0)).toBe(0)`],
      ['', ADD, `${ADD}\n    expect(add(0, 0)).toBe(0)`, "'adds'", "'adds more'"],
      ['', ADD, 'expect(await add(1, 2)).toStrictEqual(3)'],
      ['', ADD, 'assert.equal(add(1, 2), 3)'],
      ['', ADD, 'const got = add(1, 2)\n    expect(got).toBe(3)'],
      ['', ADD, 'const three = 3\n    expect(add(1, 2)).toBe(three)'],
      ['', ADD, 'expect(add(1, 2, { base: 10 })).toBe(3)'],
      ['', ADD, `${ADD}\n  })\n  it('adds negatives', () => {`],
      [
        '',
        ADD,
        'checkSum(1, 2, 3)',
        'describe(',
        'function checkSum(a, b, c) { expect(add(a, b)).toBe(c) }\ndescribe(',
      ],
      ['', ADD, '', '[1, 1, 2],', '[1, 1, 2], [1, 2, 3],'],
      ['', ADD, `try { ${ADD} } finally { close() }`],
      ['', ADD, `try { ${ADD} } catch (error) { log(error); throw error }`],
      ['', 'const input = 5', 'const input = 5\n    stub(() => { return 1 })\n    query.skip(2)'],
      ['', 'const input = 5', 'const input = 5\n    function stub() { if (input) { return 1 } }'],
      ['', 'toBeDefined()', 'toBeDefined()\n    if (!result) return'],
      ['', 'toBeDefined()', 'toBeInstanceOf(Pair)'],
      ['', 'toBe(true)', 'toBeTruthy()'],
      ['', "it('adds'", "it.skip('later', () => { expect(1).toBe(2) })\n  it('adds'"],
      ['', "it('adds'", "it.todo('later')\n  it('adds'"],
      ['', "it('adds'", "beforeEach(() => { reset() })\n  it('adds'"],
    ],
  ],
  [
    'test/slug.test.js',
    NODE,
    [
      ['skipped', "'slug', ", "'slug', { skip: true }, "],
      ['skipped', '(t) => {', "(t) => {\n  t.skip('later')"],
      ['expectation', "'a-b'", "'a b'"],
      ['expectation', 'strictEqual', 'notStrictEqual'],
      ['stripped', "isSlug('a')", 'true'],
      ['stripped', "isSlug('a')", "isSlug('a') || true"],
      ['', 'joins words', 'joins with a dash'],
      ['', "'slug', ", "'slug', { timeout: 5, skip: false }, "],
      ['', "const assert = require('node:assert')", "import assert from 'node:assert/strict'", 'strictEqual', 'equal'],
      ['', "assert.ok(isSlug('a'))", "assert.equal(isSlug('a'), true)"],
    ],
  ],
  [
    'test.js',
    PLAIN_JS,
    [
      ['expectation', '!== 5', '!== 6'],
      ['stripped', 'exit(1)', 'exit(0)'],
      ['skipped', /^/, 'process.exit(0)\n'],
      ['', 'wrong sum', 'bad sum'],
      ['', /$/, 'process.exit(0)\n'],
      ['', /if \([\s\S]*\}/, 'assert.equal(got, 5)'],
    ],
  ],
  ['src/math.js', 'assert(n === 1)', [['', '1', '2']]],
]
