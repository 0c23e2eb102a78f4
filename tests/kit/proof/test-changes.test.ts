import { describe, expect, test } from 'bun:test'
import fc from 'fast-check'
import {
  bearsOn,
  changesSource,
  isTestSide,
  listTestChanges,
  listTestChangesAsync,
} from '../../../features/_kit/proof/test-changes.ts'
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
