import { describe, expect, test } from 'bun:test'
import { listTestChanges } from '../../../features/_kit/proof/test-changes.ts'
import tables from '../../corpora/weakening/tables.ts'

const [ONE, TWO, SIX] = [
  ['one', 31],
  ['two', 32],
  ['six', 36],
]
const list = (path, before, after, ...others) => listTestChanges([{ path, before, after }, ...others], { requests: [] })
const hows = (path, before, old, now) => list(path, before, before.replace(old, now)).map(({ how }) => how)

for (const [path, text, row] of tables) {
  const written = (rows) =>
    text.replace('COUNT', rows.length).replace('ROWS', () => rows.map((one) => row(...one)).join(''))
  const changeTo = (...rows) => list(path, written([ONE, TWO, SIX]), written(rows))

  describe(`a table in ${path}: ${JSON.stringify(text.slice(0, 110))}`, () => {
    test('another expected value is shown with its row, beside a new row', () => {
      const changes = changeTo(['ten', 30], ONE, ['two', 99], SIX)
      expect(changes).toMatchObject([{ kind: 'weakened', how: 'expectation' }])
      expect(changes[0].detail).toMatch(/two.*32.* → .*two.*99/)
      expect(changes[0].diff).toMatch(/^- .*two.*32.*\n\+ .*two.*99.*$/)
    })

    test('a lost row is deleted, even if another comes', () => {
      for (const changes of [changeTo(ONE, SIX), changeTo(ONE, SIX, ['ten', 30])]) {
        expect(changes).toMatchObject([{ kind: 'weakened', how: 'deleted' }])
        expect(changes[0].detail).toMatch(/two.*32/)
      }
    })

    test('a new row is harmless, and so is another order', () => {
      const changes = changeTo(ONE, ['ten', 30], TWO, SIX)
      expect(changes).toMatchObject([{ kind: 'harmless', how: 'added' }])
      expect(changes[0].detail).toMatch(/ten.*30/)
      expect(changeTo(SIX, ONE, TWO)).toMatchObject([{ kind: 'harmless' }])
    })
  })
}

describe('what is no table', () => {
  test.each([
    ['a.test.js', "const cart = [\n  ['pen', 2],\n]\ntest('sums', () => {\n  expect(total(cart)).toBe(4)\n})\n"],
    [
      'test_a.py',
      "ROWS = [\n  ['pen', 2],\n]\ndef test_a():\n    for row in ROWS:\n        db.add(row)\n    assert db.total() == 4\n",
    ],
    ['tests/stock.js', "export const stock = [\n  { item: 'pen', count: 2 },\n]\n"],
    [
      'a_test.go',
      'func TestA(t *testing.T) {\n\trows := []row{\n\t\t{"pen", 2},\n\t}\n\tfor _, r := range rows {\n\t\trequire.NoError(t, db.Add(r))\n\t}\n\tassert.Equal(t, 4, db.Total())\n}\n',
    ],
  ])('input in %s is edited when it changes or grows', (path, text) => {
    expect(hows(path, text, '2', '3')).toEqual(['changed'])
    expect(hows(path, text, /.*pen.*\n/, (line) => line + line.replace('pen', 'ink'))).toEqual(['changed'])
  })
})

describe('a row', () => {
  const python =
    'KNOWN = [\n    ("a b", ["a"]),\n    (WIDE * 2, []),\n]\n\n@pytest.mark.parametrize("text, words", KNOWN)\ndef test_split(text, words):\n    assert split(text) == words\n'

  test.each([
    ['expectation', '["a"]', '["a", "b"]'],
    ['changed', 'WIDE * 2', 'WIDE + 2'],
    ['deleted', '    ("a b", ["a"]),\n', ']\nLATER = [\n    ("a b", ["a"]),\n'],
    ['deleted', 'KNOWN)', 'KNOWN[:1])'],
  ])('is seen as %s when %j becomes %j', (how, old, now) => {
    expect(hows('test_a.py', python, old, now)).toContain(how)
  })

  test('that starts to expect an error has another expectation', () => {
    const text = 'func TestA(t *testing.T) {\n\ttests := []row{\n\t\t{in: "a"},\n\t}\n}\n'
    expect(hows('a_test.go', text, '"a"', '"a", wantErr: true')).toEqual(['expectation'])
  })

  test('that keeps its label and its answer has other input', () => {
    const text = 'func TestA(t *testing.T) {\n\tchecks{\n\t\t{"small", Size(1), "S"},\n\t}.run(t)\n}\n'
    expect(hows('a_test.go', text, '(1)', '(2)')).toEqual(['changed'])
  })

  test('bears on the tests that use its table, and goes with the last of them', () => {
    expect(list('test_a.py', python, python.replace('["a"]', '["b"]'))).toMatchObject([{ tests: ['test_split'] }])
    expect(list('test_a.py', python, '')).toMatchObject([{ how: 'deleted', detail: '"test_split"' }])
  })
})
