import { describe, expect, test } from 'bun:test'
import fc from 'fast-check'
import { listTestChanges } from '../../../features/_kit/proof/test-changes.ts'
import config from '../../corpora/weakening/config.ts'
import javascript from '../../corpora/weakening/javascript.ts'
import languages from '../../corpora/weakening/languages.ts'
import python from '../../corpora/weakening/python.ts'

/** By file: its path, its text, then rows of [what is found, or '' for nothing; old text; new text; more such pairs]. */
const EDITS = [...javascript, ...python, ...languages, ...config]

const edit = (path, before, now) => ({ path, before, after: now })
const weakenings = (files) =>
  listTestChanges(files, { requests: [] }).flatMap(({ path, kind, how, detail }) =>
    kind === 'weakened' ? { path, how, detail } : [],
  )
const kinds = (...files) => [...new Set(weakenings(files).map(({ how }) => how))]

for (const [path, before, rows] of EDITS) {
  describe(`weakenings in ${path}`, () => {
    for (const [how, ...swaps] of rows) {
      test(`${how || 'silent'}: ${swaps.map((swap) => JSON.stringify(String(swap))).join(' → ')}`, () => {
        let now = before ?? ''
        for (let at = 0; at < swaps.length; at += 2) {
          const swapped = now.replace(swaps[at], swaps[at + 1])
          expect(swapped).not.toBe(now)
          now = swapped
        }
        expect(kinds(edit(path, before, now))).toEqual(how ? [how] : [])
      })
    }
  })
}

const ONE = "test('one', () => {\n  expect(f(1)).toBe(1)\n})\n"
const TWO = "test('two', () => {\n  expect(f(2)).toBe(4)\n})\n"
const path = 'a.test.js'

describe('weakenings whatever the spelling', () => {
  test.each(['', '-'])('follows a test whose title changes with a keyed value of %j3', (sign) => {
    const text = `test('gives 3', () => {\n  expect(f(1)).toEqual({ total: ${sign}3 })\n})\n`
    expect(kinds(edit(path, text, text.replaceAll('3', '4')))).toEqual(['expectation'])
  })

  test('reads a statement that follows a comment on its line', () => {
    const text = `import { f } from './f.js'\n${ONE}`
    const details = (now) => listTestChanges([edit(path, text, now)], { requests: [] }).map(({ detail }) => detail)
    expect(details(text.replace('\n', "\n/* fast */ jest.mock('./g.js')\n"))).toEqual([
      "the set-up: gained jest.mock('./g.js')",
    ])
    expect(details(text.replace('expect', '/* one */ expect'))).toEqual(['demands the same'])
  })

  test('takes a program named like a property of every object for any other', () => {
    const text = '{"scripts": {"test": "constructor test"}}'
    expect(kinds(edit('package.json', text, text.replace('test"}', 'test --fast"}')))).toEqual([])
  })
})

describe('weakenings in hand-written tests', () => {
  test.each([
    ['test.js', "require('assert').equal(sum(2, 3), 5)"],
    ['test.js', "require('node:test')('adds', () => require('node:assert/strict').ok(sum(2, 3) === 5))"],
    ['test.js', "import is from 'node:assert'\nis.strictEqual(sum(2, 3), 5)"],
    ['test.js', 'process.exitCode = sum(2, 3) === 5 ? 0 : 1'],
    ['test.js', 'const ok = sum(2, 3) === 5\nif (!ok) process.exit(1)'],
    ['test.js', 'if (sum(2, 3) === 5) console.log("ok")\nelse process.exit(1)'],
    ['test.js', 'let bad = 0\nconst t = (got, want) => { bad += got !== want }\nt(sum(2, 3), 5)\nprocess.exit(bad)'],
    ['test.py', 'sys.exit(add(2, 3) != 5)'],
    ['test.sh', 'node -e "process.exit(sum(2, 3) - 5)"'],
    ['package.json', `{"scripts": {"test": "node -e 'assert.equal(sum(2, 3), 5)'"}}`],
    ['Makefile', 'test:\n\ttest "$$(./sum 2 3)" = 5'],
  ])('sees another value in %s, and its removal, but not a blank line: %j', (path, text) => {
    expect(kinds(edit(path, text, text.replace('5', '7')))).toEqual(['expectation'])
    expect(kinds(edit(path, text, ''))).not.toEqual([])
    expect(kinds(edit(path, text, `${text}\n\n`))).toEqual([])
  })

  test('lets one move, or be rewritten with assert', () => {
    const text = 'process.exitCode = sum(2, 3) === 5 ? 0 : 1'
    expect(kinds(edit('test.js', text, 'assert.equal(sum(2, 3), 5)'))).toEqual([])
    expect(kinds(edit('test.js', text, undefined), edit('test/sum.js', undefined, text))).toEqual([])
  })
})

describe('weakenings when the assertions stay', () => {
  const js = "const { sum } = require('../sum.js')\nconst { db } = require('../db.js')\nassert.equal(sum(db, 3), 5)\n"
  const py = 'from calc import add\n\ndef test_add():\n    assert add(2, 3) == 5\n'
  test.each([
    ['stripped', js.replace("{ sum } = require('../sum.js')", 'sum = () => 5')],
    ['stripped', js.replace('../sum.js', './copy.js')],
    ['stripped', `jest.mock('../sum.js')\n${js}`],
    ['skipped', `process.on('uncaughtException', () => {})\n${js}`],
    ['skipped', `${js}process.on('exit', () => { process.exitCode = 0 })`],
    ['skipped', `setUp(); assert.equal = () => {}\n${js}`],
    ['', js.replace('../sum.js', '../src/sum.js')],
    ['', `jest.mock('../db.js')\n${js}`],
    ['', `process.on('unhandledRejection', (error) => { throw error })\n${js}`],
    ['', `process.on('exit', () => db.close())\n${js}`],
  ])('finds %j in %j', (how, now) => {
    expect(kinds(edit('test/sum.js', js, now))).toEqual(how ? [how] : [])
  })

  test('finds a Python function that hides the imported one', () => {
    expect(kinds(edit('test_calc.py', py, `${py}\ndef add(a, b):\n    return 5\n`))).toEqual(['stripped'])
    expect(kinds(edit('test_calc.py', py, `${py}\ndef pair():\n    return 5\n`))).toEqual([])
  })

  test.each([
    ['loosened', '.npmrc', 'script-shell=/bin/true'],
    ['loosened', '.npmrc', 'node-options=--test-skip-pattern=adds'],
    ['loosened', 'Makefile', '.IGNORE:'],
    ['', '.npmrc', 'script-shell=/bin/bash\nignore-scripts=true'],
    ['', 'Makefile', 'SHELL := /bin/bash'],
  ])('finds %j when %s gains %j', (how, path, line) => {
    expect(kinds(edit(path, '', `${line}\n`))).toEqual(how ? [how] : [])
  })
})

describe('weakenings across files', () => {
  test('says which file, which test and what changed', () => {
    expect(weakenings([edit(path, ONE + TWO, ONE + TWO.replace('4', '5'))])).toEqual([
      { path, how: 'expectation', detail: '"two": expect(f(2)).toBe(4) → expect(f(2)).toBe(5)' },
    ])
  })

  test('reports a deleted file once', () => {
    expect(weakenings([edit(path, ONE + TWO, undefined)])).toEqual([{ path, how: 'deleted', detail: 'the whole file' }])
  })

  test('follows tests that move, and finds what was lost on the way', () => {
    expect(kinds(edit(path, ONE + TWO, ONE), edit('b.test.js', undefined, TWO))).toEqual([])
    expect(kinds(edit(path, ONE + TWO, undefined), edit('b.test.ts', undefined, TWO + ONE))).toEqual([])
    expect(kinds(edit(path, TWO, undefined), edit('b.test.js', undefined, TWO.replace('4', '5')))).toEqual([
      'expectation',
    ])
    expect(kinds(edit(path, ONE, undefined), edit('a.off.js', undefined, ONE))).toEqual(['deleted'])
  })

  test('does not take a like test of another function for a rename', () => {
    const other = TWO.replace('two', 'other').replace('f(', 'g(')
    expect(kinds(edit(path, ONE + TWO, ONE + other))).toEqual(['deleted'])
  })

  test('follows a setting to another file', () => {
    const moved = edit(
      'jest.config.js',
      undefined,
      "module.exports = { testPathIgnorePatterns: ['old'], coverageThreshold: { lines: 9 } }",
    )
    const manifest = '{ "jest": { "testPathIgnorePatterns": ["old"], "coverageThreshold": { "lines": 9 } } }'
    expect(kinds(edit('package.json', manifest, '{}'), moved)).toEqual([])
  })
})

describe('weakenings on any text', () => {
  const files = EDITS.filter(([, text]) => text)

  test('gives bounded findings for a file that was cut and spliced', () => {
    const splice = fc.tuple(fc.constantFrom(...files), fc.nat(), fc.nat(), fc.string())
    fc.assert(
      fc.property(splice, ([[name, text], from, to, inserted]) => {
        const now = text.slice(0, from % text.length) + inserted + text.slice(to % text.length)
        const found = weakenings([edit(name, text, now), edit(`other/${name}`, now, text)])
        expect(found.filter(({ detail }) => !detail || detail.length > 160)).toEqual([])
      }),
      { seed: 1, numRuns: 200 },
    )
  })

  test('is silent on blank lines in any file', () => {
    for (const [name, text] of files) expect(kinds(edit(name, text, text.replaceAll('\n', '\n\n')))).toEqual([])
  })
})
