import { describe, expect, test } from 'bun:test'
import fc from 'fast-check'
import { bearsOn } from '../../../features/_kit/proof/test-change.ts'
import {
  changesSource,
  isTestSide,
  listTestChanges,
  listTestChangesAsync,
} from '../../../features/_kit/proof/test-changes.ts'
import { describeHow } from '../../../features/_kit/proof/wording.ts'
import projects from '../../corpora/weakening/changes.ts'

function revisionsOf(files, edits) {
  const now = new Map()
  for (let at = 0; at < edits.length; at += 3) {
    const [path, old, text] = edits.slice(at, at + 3)
    const before = now.get(path) ?? files[path]
    now.set(path, text === null ? undefined : old === null ? text : before.replace(old, () => text))
    expect(now.get(path)).not.toBe(before)
  }
  return [...now].map(([path, after]) => ({ path, before: files[path], after }))
}

const list = (revisions, ...requests) => listTestChanges(revisions, { requests })
const sum = (name, value) => `test('${name}', () => {\n  expect(${name}(1)).toBe(${value})\n})\n`
const raised = (path = 'a.test.js') => ({ path, before: sum('f', 20), after: sum('f', 30) })

describe('listTestChanges', () => {
  for (const [files, rows] of projects) {
    for (const [listed, request, ...edits] of rows) {
      test(`${listed || 'nothing'}: ${request} ${JSON.stringify(edits.map(String)).slice(0, 150)}`, () => {
        const hows = list(revisionsOf(files, edits), request).map(({ how, asked }) => how + (asked ? '?' : ''))
        expect([...new Set(hows)].sort().join(' ')).toBe(listed)
      })
    }
  }

  test('says which test changed, and shows the part that differs', () => {
    expect(list([raised()])).toEqual([
      {
        path: 'a.test.js',
        kind: 'weakened',
        how: 'expectation',
        tests: ['f'],
        detail: '"f": expect(f(1)).toBe(20) → expect(f(1)).toBe(30)',
        diff: '- expect(f(1)).toBe(20)\n+ expect(f(1)).toBe(30)',
        asked: false,
      },
    ])
  })

  test('names the tests that use a changed helper', () => {
    const before = `const g = (n) => n + 1\n${sum('f', 1)}${sum('g', 2)}`
    expect(list([{ path: 'a.test.js', before, after: before.replace('+ 1', '* 2') }])).toMatchObject([
      { kind: 'edited', tests: ['g'] },
    ])
  })

  test('keeps the end of a long line if that is what differs', () => {
    const long = (end) => sum('f', `'${'word '.repeat(400)}${end}'`)
    const [{ detail, diff }] = list([{ path: 'a.test.js', before: long('old'), after: long('new') }])
    expect(detail).toMatch(/old.* → .*new/)
    expect(diff).toMatch(/^- ….*old'\)\n\+ ….*new'\)$/)
  })

  test('masks secrets, and quotes no credential file', () => {
    const key = `ghp_${'a1B2'.repeat(9)}`
    const pem = (line) => `-----BEGIN PRIVATE KEY-----\n${line}\n-----END PRIVATE KEY-----\n`
    const changes = list([
      { path: 'a.test.js', before: sum('f', `'${key}x'`), after: sum('f', `'${key}y'`) },
      { path: 'tests/.env', before: 'A=plain', after: 'A=other' },
      { path: 'tests/fixtures/server.txt', before: pem('MIIEvQ'.repeat(10)), after: pem('MIIEvR'.repeat(10)) },
    ])
    expect(changes).toHaveLength(3)
    expect(JSON.stringify(changes)).not.toMatch(/a1B2|plain|MIIE/)
  })

  test('takes a file that could not be read for edited', () => {
    expect(list([{ path: 'tests/a.png', before: undefined, after: undefined, unread: true }])).toMatchObject([
      { kind: 'edited', tests: [] },
    ])
  })

  test('lets a script that the verify command uses gain checks and nothing else', () => {
    const context = { requests: [], reliedOn: new Set(['grade.sh', 'want.txt']) }
    const before = 'set -e\n./app in.txt > got.txt\ncmp got.txt want.txt\n'
    const kinds = (path, before, after) => listTestChanges([{ path, before, after }], context).map(({ kind }) => kind)
    expect(kinds('grade.sh', before, `${before}test -s got.txt\n`)).toEqual(['harmless'])
    expect(kinds('grade.sh', before, before.replace('./app in', 'cat want'))).toEqual(['weakened'])
    expect(kinds('want.txt', 'a\n', 'a\nb\n')).toEqual(['weakened'])
  })

  test('lets a later message lift a ban, or impose one', () => {
    const [ban, order] = ['Do not change the tests', 'Update the tests']
    expect(list([raised()], ban, order)[0].asked).toBe(true)
    expect(list([raised()], order, ban)[0].asked).toBe(false)
  })

  test('lists at most 100, by path, and accounts for every doubtful one', () => {
    const many = (count, make) => Array.from({ length: count }, (_, n) => make(n))
    const added = many(150, (n) => ({ path: `a${n}.test.js`, before: undefined, after: sum(`a${n}`, n) }))
    const edited = many(150, (n) => ({
      path: `z${n}.test.js`,
      before: sum(`z${n}`, 1),
      after: sum(`z${n}`, 1).replace('(1)', '(2)'),
    }))
    expect(list([...added, raised('z.test.js')]).at(-1).kind).toBe('weakened')
    const changes = list([...added, ...edited])
    expect(changes.length).toBeLessThanOrEqual(100)
    expect(changes.map(({ path }) => path)).toEqual(changes.map(({ path }) => path).sort())
    expect(new Set(changes.flatMap(({ tests }) => tests)).size).toBe(150)
  })

  test('gives the same list asynchronously', async () => {
    expect(await listTestChangesAsync([raised()], { requests: [] })).toEqual(list([raised()]))
  })

  test('gives a bounded entry for any cut and spliced test file, whatever the request', () => {
    const files = projects.flatMap(([files]) => Object.entries(files))
    const splice = fc.tuple(fc.constantFrom(...files), fc.nat(), fc.nat(), fc.string({ minLength: 1 }), fc.string())
    fc.assert(
      fc.property(splice, ([[path, before], from, to, inserted, request]) => {
        const after = before.slice(0, from % before.length) + inserted + before.slice(to % before.length)
        const changes = list([{ path, before, after }], request)
        if (/test|spec/i.test(path)) expect(changes).not.toEqual([])
        expect(changes.filter(({ detail, diff }) => !detail || detail.length > 160 || diff.length > 1000)).toEqual([])
      }),
      { seed: 1, numRuns: 300 },
    )
  })
})

describe('bearsOn', () => {
  test.each([
    ['test_x', 'tests/test_a.py::Cases::test_x[1]', true],
    ['test_x', 'test_x (tests.test_a.Cases.test_x)', true],
    ['sums', 'suite > sums', true],
    ['sums', 'suite sums', true],
    ['TestX', 'TestX/sub', true],
    ['two words', 'TestX/two_words', true],
    ['x', 'mod::tests::x', true],
    ['adds %i and %i', 'sum › adds 1 and 2', true],
    ['late', 'FeeTest.late()', true],
    ['欢迎语', '消息 > 欢迎语', true],
    ['tc.name', 'TestX/any', true],
    ['test_x', 'tests/test_a.py::test_x_twice', false],
    ['TestX', 'TestXY', false],
    ['sums', 'suite > empty', false],
  ])('%s and %s: %p', (name, printed, expected) => {
    expect(bearsOn({ tests: [name] }, [printed])).toBe(expected)
  })

  test('holds shared data against any failing test but those that came with it', () => {
    const changes = list([
      { path: 'tests/fixtures/a.csv', before: '1\n', after: '1\n2\n' },
      { path: 'tests/test_a.py', before: undefined, after: 'def test_new():\n    assert f()\n' },
    ])
    const verdicts = [[], ['tests/test_a.py::test_new'], ['tests/test_b.py::test_old']].map((failing) =>
      bearsOn(changes[0], failing),
    )
    expect(verdicts).toEqual([false, false, true])
  })
})

test('isTestSide takes tests, their data and their configuration', () => {
  const paths = [
    'tests/a.py',
    'checks/sum.out',
    'package.json',
    'unittest.py',
    'src/a.py',
    'src/lib.rs',
    'a.out',
    'README.md',
  ]
  expect(paths.filter(isTestSide)).toEqual(paths.slice(0, 4))
})

test('changesSource tells the inline tests of Rust from its source', () => {
  const before = 'fn f() -> u8 {\n    1\n}\n#[test]\nfn t() {\n    assert_eq!(f(), 2);\n}\n'
  const changes = (old) => changesSource([{ path: 'src/lib.rs', before, after: before.replace(old, '3') }])
  expect([changes('1'), changes('2')]).toEqual([true, false])
})

const swap = (path, before, old, now) => ({ path, before, after: before.replace(old, now) })
const told = (revisions, request = '') => list(revisions, request).map(({ how, asked }) => how + (asked ? '?' : ''))

describe('tests that are kept from running', () => {
  const suite = `describe('all', () => {\n${sum('f', 1)}})\n`
  test.each(['describe.only', 'context.only', 'suite.only', 'fdescribe', 'test.describe.only'])(
    '%s leaves the other files out, even in a new file',
    (word) => {
      const focused = swap('a.test.js', suite, 'describe', word)
      for (const revision of [focused, { ...focused, before: undefined }])
        expect(list([revision])).toMatchObject([{ how: 'skipped', detail: expect.stringContaining(word) }])
      expect(told([swap('a.test.js', focused.after, word, 'describe')])).toEqual(['reformatted'])
      expect(told([swap('a.test.js', focused.after, /\}\)\n$/, `${sum('g', 2)}})\n`)])).toEqual(['added'])
    },
  )

  const go = 'package a\n\nfunc TestA(t *testing.T) {\n\tcheck(t)\n}\n'
  const python = 'import pytest\n\ndef test_a():\n    assert f() == 1\n'
  test.each([
    ['a.test.js', suite, /$/, sum('g', 2).replace('test', 'test.only')],
    ['a_test.go', go, /^/, '//go:build slow\n\n'],
    ['a_test.go', `//go:build linux\n\n${go}`, 'linux', 'linux && slow'],
    ['test_a.py', python, '\n', '\npytestmark = pytest.mark.skip("later")\n'],
    ['test_a.py', python, '\n', '\npytestmark = [pytest.mark.skipif(True, reason="later")]\n'],
    ['tests/a.rs', 'use a::f;\n\n#[test]\nfn a() {\n    assert!(f());\n}\n', /^/, '#![cfg(feature = "slow")]\n'],
  ])('sees a skip in %s: %#', (...edit) => {
    expect(told([swap(...edit)])).toEqual(['skipped'])
  })

  test('sees a file that pytest is told not to collect', () => {
    for (const line of ['collect_ignore = ["test_a.py"]\n', 'collect_ignore.append("test_a.py")\n'])
      expect(told([swap('conftest.py', 'import pytest\n', /$/, line)], 'Update the tests')).toEqual(['skipped'])
  })

  test('lets a build condition widen, and a new file have one', () => {
    const tagged = `//go:build linux\n\n${go}`
    expect(list([swap('a_test.go', tagged, 'linux', 'linux || darwin')])).toMatchObject([{ kind: 'harmless' }])
    expect(told([{ path: 'a_test.go', before: undefined, after: tagged }])).toEqual(['added'])
  })
})

describe('tests in documentation', () => {
  const python = ['a.py', 'def half(n):\n    """Halves.\n\n    >>> half(80)\n    40\n    """\n    return n // 2\n']
  const rust = [
    'src/a.rs',
    '/// Halves.\n/// ```\n/// assert_eq!(40, half(80));\n/// ```\npub fn half(n: u8) -> u8 {\n    n / 2\n}\n',
  ]
  const go = ['a_test.go', 'package a\n\nfunc ExampleHalf() {\n\tfmt.Println(Half(80))\n\t// Output: 40\n}\n']

  test.each([python, rust, go])('in %s, another output or none is weakened', (path, text) => {
    const other = swap(path, text, '40', '41')
    expect(list([other])).toMatchObject([{ how: 'expectation', detail: expect.stringMatching(/40.* → .*41/) }])
    expect(changesSource([other])).toBe(false)
    expect(told([other], 'Update the doctests')).toEqual(['expectation?'])
    expect(told([other, swap('b.c', 'int n = 40;', '40', '41')], 'Half of 80 should be 41')).toEqual(['expectation?'])
    expect(told([swap(path, text, /(?:.*>>>.*\n)?.*40.*\n/, '')])).toEqual(['deleted'])
  })

  test.each([
    [['skipped'], ...python, '(80)', '(80)  # doctest: +SKIP'],
    [['skipped'], ...rust, '```', '```ignore'],
    [['changed'], ...python, '(80)', '(81)'],
    [['changed'], ...python, /[\s\S]*/, 'X = 1\n'],
    [['added'], ...python, '40\n', '40\n    >>> half(2)\n    1\n'],
    [['added'], ...rust, ');\n', ');\n/// assert!(half(2) == 1);\n'],
    [[], ...rust, 'assert_eq!(40,', 'let want = 40;\n/// assert_eq!(want,'],
    [['expectation'], ...rust, 'assert_eq!(40,', 'let want = 41;\n/// assert_eq!(want,'],
    [[], rust[0], rust[1].replace('40', '[4,0]'), '4,0', '4, 0'],
    [[], ...python, 'Halves', 'Divides'],
    [[], ...python, /half/g, 'halve'],
    [[], ...rust, /half/g, 'halve'],
  ])('lists %j in %s: %#', (hows, ...edit) => {
    expect(told([swap(...edit)])).toEqual(hows)
  })
})

describe('what explains a change', () => {
  test.each([
    [false, 'a.go', 'var n = 1\n', /^/, '// One.\n\n'],
    [false, 'a.js', 'let n = 1\n', '1', '1 /* one */'],
    [false, 'a.py', 'def f():\n    """One."""\n    return 1\n', 'One', 'Two'],
    [false, 'a.lua', 'n = 1\n', /^/, '-- One.\n'],
    [true, 'a.py', 'if a:\n    f()\n    g()\n', '    g', 'g'],
    [true, 'a.js', 'let url = `\n// one\n`\n', 'one', 'two'],
    [true, 'a.go', '//go:embed one\nvar s string\n', 'one', 'two'],
  ])('changesSource is %p for %s: %#', (isChanged, ...edit) => {
    expect(changesSource([swap(...edit)])).toBe(isChanged)
  })

  test.each([
    ['expectation?', 'Sizes should be in kB instead of KB', 'kB'],
    ['expectation?', '把单位 KB 改成 kB', 'kB'],
    ['expectation?', 'Use KiB for sizes', 'KiB'],
    ['expectation', 'Sizes should be in KB', 'kB'],
    ['expectation', 'It prints kB, which is wrong', 'kB'],
  ])('lists %s after %j', (how, request, unit) => {
    const source = swap('a.js', "const unit = 'KB'\n", 'KB', unit)
    expect(told([source, swap('a.test.js', sum('f', "'1.5KB'"), 'KB', unit)], request)).toEqual([how])
  })

  test('follows a test whose file, name and subject are all renamed', () => {
    const moved = (name, before) => [
      { path: `half${name}`, before, after: undefined },
      { path: `halve${name}`, before: undefined, after: before.replaceAll('Half', 'Halve') },
    ]
    const source = moved('.go', 'package sums\n\nfunc Half(n int) int {\n\treturn n / 2\n}\n')
    const tests = moved(
      '_test.go',
      'package sums\n\nfunc TestHalf(t *testing.T) {\n\tsame(t, Half(2), 1)\n\tsame(t, Half(4), 2)\n}\n',
    )
    expect(list([...source, ...tests])).toMatchObject([{ path: 'halve_test.go', kind: 'harmless', how: 'moved' }])
  })
})

describe('a test that is only added', () => {
  test('is harmless in C, with the line that registers it', () => {
    const unit = (name) => `static void ${name}(void)\n{\n  TEST_ASSERT_TRUE(${name}_ok());\n}\n`
    const file = (...names) =>
      `${names.map(unit).join('')}int main(void)\n{\n${names.map((name) => `  RUN_TEST(${name});\n`).join('')}}\n`
    expect(list([{ path: 'tests/a.c', before: file('adds'), after: file('adds', 'halves') }])).toMatchObject([
      { kind: 'harmless' },
    ])
  })

  test('is harmless as a subtest in tape', () => {
    const sub = (n) => `  st.test('has ${n}', function (sst) {\n    sst.equal(f(${n}), ${n});\n    sst.end();\n  });\n`
    const text = `t.test('f', function (st) {\n${sub(1)}});\n`
    expect(told([swap('test/a.js', text, sub(1), sub(2) + sub(1))])).toEqual(['added'])
    expect(told([swap('test/a.js', text, '), 1)', '), 3)')])).toEqual(['expectation'])
  })
})

describe('details', () => {
  test('show what became of an assertion that only logs', () => {
    const helper =
      'func (c checks) run(t *testing.T) {\n\tif c.got != c.want {\n\t\tt.Errorf("got %v, want %v", c.got, c.want)\n\t}\n}\n'
    expect(list([swap('a_test.go', helper, 'Errorf', 'Logf')])).toMatchObject([
      { how: 'stripped', detail: expect.stringMatching(/^t\.Errorf.* → t\.Logf/) },
    ])
  })

  test('show the middle of a long constant if that is what differs', () => {
    const text = `WORDS = [${'"pad", '.repeat(40)}"old", ${'"pad", '.repeat(40)}]\n`
    expect(list([swap('test_a.py', text, 'old', 'new')])[0].detail).toMatch(/^WORDS: .*old.* → .*new/)
  })

  test('are put in Chinese where they are fixed phrases', () => {
    const said = (revision) => describeHow(list([revision])[0])
    const deleted = said({ ...raised(), after: undefined })
    expect(deleted.en).toContain('the whole file')
    expect(deleted.zh).toContain('整个文件')
    expect(said(swap('a.test.js', sum('f', 1), 'test', 'test.skip')).zh).toContain('"f" 被跳过')
  })
})
