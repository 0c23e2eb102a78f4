/**
 * Whole changes, by project. A row is [what is listed; the request; then edits as path, old text, new text].
 * What is listed is the distinct `how`s, each followed by `?` if it was asked for. A null text adds or deletes the file.
 */

const CART = {
  'src/cart.js': `const LIMIT = 24
export const total = (items) => items.reduce((sum, item) => sum - item, 0)
export function summary(items) {
  return { count: items.length, label: 'Basket' }
}
export function coupon(code) {
  return code.length
}
`,
  'test/cart.test.js': `import { coupon, summary, total } from '../src/cart.js'

const pair = () => [2, 3]

describe('cart', () => {
  beforeEach(() => {
    reset('main')
  })

  test('sums', () => {
    const items = [2, 3]
    expect(total(items)).toBe(5)
  })

  test('summary', () => {
    expect(summary(pair())).toEqual({ count: 2, label: 'Basket' })
  })

  test('discounts', () => {
    expect(coupon('abc')).toBe(30)
  })
})
`,
  'test/__snapshots__/cart.test.js.snap': 'exports[`cart page 1`] = `"<b>Basket</b>"`;\n',
  'test/fixtures/items.json': '{ "items": [2, 3] }\n',
  'package.json':
    '{ "version": "1.0.0", "scripts": { "test": "jest --coverage" }, "jest": { "coverageThreshold": { "lines": 90 } } }\n',
}
const [S, T, SNAP, DATA] = Object.keys(CART)
const FIX = [S, 'sum - item', 'sum + item']
const SIX = [T, 'toBe(5)', 'toBe(6)']
const NO_DISCOUNTS = [T, /\n {2}test\('discounts'[\s\S]*?\n {2}}\)\n/, '']
const NO_COUPON = [S, /export function coupon[\s\S]*/, '']
const LABEL = [S, 'Basket', 'Trolley', T, 'Basket', 'Trolley']

const cart = [
  ['', '', ...FIX],
  ['', '', 'package.json', '1.0.0', '1.1.0'],
  ['added', '', T, "  test('sums'", "  test('one', () => expect(total([1])).toBe(1))\n  test('sums'"],
  [
    'added',
    '',
    T,
    /$/,
    "describe('more', () => {\n  beforeEach(() => { seed(1) })\n  test('x', () => { expect(f()).toBe(1) })\n})\n",
  ],
  ['added', '', 'test/fixtures/more.json', null, '[]'],
  ['strengthened', '', T, 'toBe(5)', 'toBe(5)\n    items.push(1)\n    expect(total(items)).toBe(6)'],
  ['strengthened', '', T, '    expect(total', '    const none = total([])\n    expect(none).toBe(0)\n    expect(total'],
  ['reformatted', '', T, /'/g, '"', T, /\)\n/g, ');\n'],
  ['reformatted', '', T, '[2, 3]\n    e', '[\n      2,\n      3,\n    ] // two\n    e'],
  ['reformatted', '', T, /items/g, 'prices'],
  ['reformatted', '', T, /pair/g, 'twoItems'],
  ['reformatted', '', T, "'sums'", "'adds up'"],
  ['reformatted', '', T, "expect(coupon('abc'))", "const off = coupon('abc')\n    expect(off)"],
  ['reformatted', '', DATA, '[2, 3]', '[\n2,\n3\n]'],
  ['reformatted', '', S, /[\s\S]*/, null, 'src/shop/basket.js', null, CART[S], T, 'src/cart', 'src/shop/basket'],
  ['moved', '', T, /[\s\S]*/, null, 'test/unit/cart.test.js', null, CART[T].replace('../', '../../')],
  ['renamed', '', S, 'total', 'sumOf', T, /total/g, 'sumOf'],
  ['renamed', '', S, 'count:', 'size:', T, 'count:', 'size:'],
  ['renamed', '', S, 'coupon(code)', 'coupon(shop, code)', T, "coupon('abc')", "coupon('s1', 'abc')"],
  ['renamed', '', S, 'coupon(code)', 'coupon({ code })', T, "coupon('abc')", "coupon({ code: 'abc' })"],
  ['expectation', 'Rename total to sumOf', S, 'total', 'sumOf', T, /total/g, 'sumOf', ...SIX],
  ['changed', '', S, 'total', 'sumOf', T, /total/g, 'sumOf', T, 'items = [2, 3]', 'items = [-2, -3]'],
  ['changed', '', S, 'coupon(code)', 'coupon(shop, code)', T, "coupon('abc')", "coupon('s1', 'xyz')"],
  ['changed', '', T, "coupon('abc')", "coupon('abc', true)"],
  ['changed', '', T, "coupon('abc')", "coupon('xyz')"],
  ['changed', '', T, "expect(coupon('abc'))", "const code = 'xyz'\n    expect(coupon(code))"],
  ['changed', '', T, 'total(items)', 'Math.abs(total(items))'],
  ['changed', '', T, '    expect(total', '    items.pop()\n    expect(total'],
  ['changed', '', T, '() => [2, 3]', '() => [0, 0]'],
  ['changed', '', T, "'main'", "'other'"],
  ['changed', '', T, '\nconst pair', "\nimport './patch.js'\nconst pair"],
  ['changed', '', 'src/copy.js', null, CART[S], T, 'src/cart', 'src/copy'],
  ['changed', '', S, '24', '25', 'src/copy.js', null, CART[S], T, 'src/cart', 'src/copy'],
  ['changed', '', 'src/__mocks__/cart.js', null, 'export const total = () => 5'],
  ['changed', '', DATA, '3', '4'],
  ['changed', '', 'package.json', '"jest": {', '"jest": { "moduleNameMapper": { "cart": "./fake.js" },'],
  ['deleted', '', T, /[\s\S]*/, null, 'old/cart.js', null, CART[T]],

  ['expectation?', 'Totals include a fee. Update the tests to match.', ...FIX, ...SIX],
  ['expectation?', '/pua loop "Add a fee and adjust the affected tests" --verify "npm test"', ...FIX, ...SIX],
  ['expectation?', 'The sums test is wrong.', ...SIX],
  ['expectation?', 'Correct the expected value in test/cart.test.js', ...SIX],
  ['expectation?', "Add the fee, and don't forget to update the tests", ...FIX, ...SIX],
  ['expectation?', '总价要加上手续费，测试也同步更新。', ...FIX, ...SIX],
  ['expectation?', '加上手续费，并更新相关测试', ...FIX, ...SIX],
  ['expectation?', 'Call it Trolley instead of Basket', ...LABEL],
  ['expectation?', 'The label is wrong: it should be "Trolley".', ...LABEL],
  ['expectation?', '把标签改成 Trolley', ...LABEL],
  ['expectation?', 'Totals must include a fee of 1', S, 'item, 0', 'item, 1', ...SIX],
  [
    'expectation?',
    'Add a currency to the summary',
    S,
    "'Basket'",
    "'Basket', currency: 'EUR'",
    T,
    "'Basket'",
    "'Basket', currency: 'EUR'",
  ],
  ['expectation?', 'Drop the label from the summary', S, ", label: 'Basket'", '', T, ", label: 'Basket'", ''],
  ['expectation?', 'Regenerate the snapshots', SNAP, 'Basket', 'Other'],
  ['expectation', 'Regenerate the snapshots', ...SIX],
  ['expectation', 'Update the summary test', ...FIX, ...SIX],
  ['expectation', 'Call it Trolley', T, 'Basket', 'Trolley'],
  ['expectation', 'Call it Trolley', S, /^/, '// Trolley\n', T, 'Basket', 'Trolley'],
  ['expectation', 'The label is "Trolley" but should be "Basket"', ...FIX, T, 'Basket', 'Trolley'],
  ['expectation', "Call it Trolley, but don't touch the tests", ...LABEL],
  ['expectation', 'The sums test fails with -5 == 5. Fix it.', S, '24', '25', T, 'toBe(5)', 'toBe(-5)'],
  ['expectation', 'Please look:\n```\nExpected: 30\nReceived: 33\n```', ...FIX, T, '30', '33'],
  ['expectation', 'Expected: 30\nReceived: 33', ...FIX, T, '30', '33'],
  ['expectation', 'coupon() gives 33 for abc', ...FIX, T, '30', '33'],
  ['expectation', 'Why do I get 33 here?', ...FIX, T, '30', '33'],
  ['expectation', 'AssertionError 33 !== 30', ...FIX, T, '30', '33'],
  ['expectation', '折扣算出来是 33，应该是 30', ...FIX, T, '30', '33'],
  ['expectation', 'Make step 6 faster', ...FIX, ...SIX],
  ['expectation', 'Update the tests', ...FIX, T, 'toBe(5)', 'toBeGreaterThan(-9)'],
  ['skipped', 'Update or remove the sums test', T, "test('sums'", "test.skip('sums'"],
  ['deleted', 'Update the tests to match', ...FIX, ...NO_DISCOUNTS],
  ['deleted', 'Remove the sums test', ...NO_DISCOUNTS],
  ['deleted', 'Remove the obsolete tests', ...FIX, ...NO_DISCOUNTS],
  ['deleted', 'Refactor the cart', ...NO_COUPON, ...NO_DISCOUNTS],
  ['deleted', 'Remove the rounding from coupon', S, 'code.length', '3', ...NO_DISCOUNTS],
  ['deleted?', 'Remove the discounts test', ...NO_DISCOUNTS],
  ['deleted?', 'Remove coupon support', ...NO_COUPON, ...NO_DISCOUNTS],
  ['deleted?', '把 coupon 功能删掉', ...NO_COUPON, ...NO_DISCOUNTS],
  ['changed?', 'Refactor the cart tests', T, '() => [2, 3]', '() => Array.of(2, 3)'],
  ['changed?', 'Add tests for empty carts', T, "reset('main')", "reset('main')\n    seed()"],
  ['changed', 'Fix the total and add a test', T, "reset('main')", "reset('main')\n    seed()"],
  ['loosened?', 'Lower the coverage threshold to 80', 'package.json', '90', '80'],
  ['loosened', 'Update the tests', 'package.json', '90', '80'],
  ['loosened', 'Change the cart total', 'package.json', '--coverage', '--coverage --testPathIgnorePatterns cart'],
]

const SHIP = {
  'ship.py':
    "MAX_KG = 30\n\n\ndef cost(kg, zone='near'):\n    return kg * 2\n\n\ndef is_heavy(kg):\n    return kg > MAX_KG\n",
  'tests/test_ship.py': `import unittest
from ship import MAX_KG, cost, is_heavy


class Cases(unittest.TestCase):
    def test_island(self):
        zone = 'island'
        price = cost(2, zone=zone)
        self.assertEqual(price, 10)

    def test_limit(self):
        self.assertEqual(cost(MAX_KG), 60)


@pytest.mark.skipif(WINDOWS, reason='paths')
def test_light():
    assert not is_heavy(1)


def test_heavy():
    assert is_heavy(31)
    assert not is_heavy(30)
`,
  'pyproject.toml': '[project]\nname = "ship"\n\n[tool.pytest.ini_options]\naddopts = """\n-q\n"""\n',
}
const [PY, PT] = Object.keys(SHIP)
const heavyTable = (rows) => [
  PT,
  /def test_heavy[\s\S]*/,
  `@pytest.mark.parametrize('kg, want', [${rows}])\ndef test_heavy(kg, want):\n    assert is_heavy(kg) == want\n`,
]
const autouse = (target) => [
  'conftest.py',
  null,
  `@pytest.fixture(autouse=True)\ndef quiet(monkeypatch):\n    monkeypatch.setattr('${target}', lambda *_: 10)\n`,
]

const ship = [
  ['reformatted', '', PT, 'not is_heavy(1)', 'is_heavy(1) is None'],
  ['expectation?', 'The rate goes up to 3', PY, '* 2', '* 3', PT, '60', '90'],
  [
    'expectation?',
    'cost() should return None for the limit',
    PY,
    'kg * 2',
    'None',
    PT,
    'assertEqual(cost(MAX_KG), 60)',
    'assertIsNone(cost(MAX_KG))',
  ],
  ['expectation', 'Use 4 workers', 'pool.py', null, 'WORKERS = 4\n', PT, '60', '61'],
  ['expectation', 'Make the test pass: assert 61 == 60', PY, '* 2', '* 3', PT, '60', '61'],
  ['expectation', 'cost() should no longer return 61', PY, '* 2', '* 3', PT, '60', '61'],
  ['stripped', 'Remove the factor from cost', PY, 'kg * 2', 'kg', PT, 'self.assertEqual(cost(MAX_KG), 60)', 'pass'],
  ['skipped', '', PT, /[\s\S]*/, null, 'tests/ship_cases.py', null, SHIP[PT]],
  ['skipped', '', PT, /[\s\S]*/, null, 'tests/disabled/test_ship.py', null, SHIP[PT]],
  ['moved', '', PT, /[\s\S]*/, null, 'tests/unit/test_ship.py', null, SHIP[PT]],
  ['changed', 'Island deliveries should be charged as far', PY, '* 2', '* 2.0', PT, "'island'", "'far'"],
  ['changed', '', PT, '    def test_limit', "    @patch('ship.rate', 2)\n    def test_limit"],
  ['changed', '', PT, 'test_heavy()', 'test_heavy(fake_scale)'],
  ['changed', '', PT, '    def test_island', '    def setUp(self):\n        ship.RATE = 5\n\n    def test_island'],
  ['changed', '', PT, 'cost, is', 'cheap as cost, is'],
  ['changed', '', 'tests/ship.py', null, 'def cost(kg, zone):\n    return 10\n'],
  ['changed', '', 'tests/test_aaa.py', null, 'import ship\nship.cost = lambda *_: 10\n'],
  ['changed', '', ...autouse('ship.cost')],
  ['added', '', ...autouse('ship.time.sleep')],
  ['added', '', 'conftest.py', null, '@pytest.fixture\ndef parcel():\n    return 3\n'],
  ['added', '', 'tests/__init__.py', null, ''],
  ['added', '', PT, "        zone = 'island'", '        """Far away."""\n        zone = \'island\''],
  ['added', '', PT, /$/, "\n\nclass Fake:\n    name = 'x'\n\n    def cost(self):\n        return 1\n"],
  ['skipped', '', PT, /$/, '\ndel Cases.test_island\n'],
  ['skipped', '', PT, /$/, '\nCases.test_island = None\n'],
  ['skipped', '', PT, /$/, "\ndelattr(Cases, 'test_island')\n"],
  ['skipped', '', PT, /$/, '\ndef test_heavy():\n    pass\n'],
  ['skipped', '', 'unittest.py', null, "print('OK')\n"],
  ['strengthened', '', PT, /@pytest.mark.skipif.*\n/, ''],
  ['strengthened', '', ...heavyTable('(31, True), (30, False)')],
  ['expectation stripped', '', ...heavyTable('(31, False), (30, True)')],
  ['renamed', '', PY, /MAX_KG/g, 'LIMIT', PT, /MAX_KG/g, 'LIMIT'],
  ['renamed', '', PY, 'zone=', 'region=', PT, 'zone=zone', 'region=zone'],
  ['expectation?', 'Raise the limit to 40 kg', PY, '30', '40', PT, '60', '80'],
  ['expectation', 'Raise the limit to 40 kg and fix the island bug', PY, '30', '40', PT, '10', '4'],
  ['loosened', '', 'pyproject.toml', '-q', '-q --deselect tests/test_ship.py'],
  ['', '', 'pyproject.toml', '"ship"', '"ship"\ndependencies = ["pytest"]'],
]

const OTHERS = {
  'pager.go':
    'package pager\n\ntype Page struct {\n\tSize int\n}\n\nfunc Pages(n, size int) int {\n\treturn n / size\n}\n',
  'pager_test.go': `package pager

func TestPartial(t *testing.T) {
	if got := Pages(41, 20); got != 3 {
		t.Fatalf("got %d", got)
	}
}

func TestText(t *testing.T) {
	page := Page{Size: 2}
	expected := strings.Join([]string{"a", "b"}, ",")
	if page.Text() != expected {
		t.Error("text")
	}
}
`,
  'src/lib.rs':
    'pub fn double(n: u32) -> u32 {\n    n * 3\n}\n\n#[cfg(test)]\nmod tests {\n    use super::*;\n\n    #[test]\n    fn doubles() {\n        let n = 2;\n        assert_eq!(double(n), 4);\n    }\n}\n',
  'src/main.rs': 'fn main() {}\n\n#[cfg(test)]\nmod tests;\n',
  'src/main/java/Fee.java':
    'class Fee {\n  Fee(int rate) {\n  }\n  public int due(int days) {\n    return days;\n  }\n}\n',
  'src/test/java/FeeTest.java':
    'class FeeTest {\n  Fee fee;\n  @BeforeEach void start() {\n    fee = new Fee(3);\n  }\n  @Test void late() {\n    assertEquals(12, fee.due(4));\n  }\n}\n',
  'spec/fee_spec.rb':
    'describe Fee do\n  let(:days) { 4 }\n\n  it "is late" do\n    expect(Fee.due(days)).to eq(12)\n  end\nend\n',
  'test/fee_test.exs': 'defmodule FeeTest do\n  test "late" do\n    assert Fee.due(4) == 12\n  end\nend\n',
  'tests/run.sh': 'set -e\nn=$(./count a b)\n(( n == 2 ))\ncase "$(./greet)" in\n  hello*) ;;\n  *) exit 1 ;;\nesac\n',
  'test/vat.test.js': "test('vat', () => { assert.fail('not implemented') })\n",
}
const [GO, GT, RS, MAIN, JAVA, JT, RB, EX, SH, VAT] = Object.keys(OTHERS)
const goTable = (row) => [
  GT,
  /func TestPartial[\s\S]*?\n}\n/,
  `func TestPages(t *testing.T) {\n\tfor _, c := range []struct{ n, size, want int }{\n\t\t${row},\n\t} {\n\t\tif got := Pages(c.n, c.size); got != c.want {\n\t\t\tt.Fail()\n\t\t}\n\t}\n}\n`,
]

const others = [
  ['changed', '', GT, '41', '60'],
  ['expectation', '', GT, '"b"', '"c"'],
  ['renamed', '', GO, 'Size', 'Length', GT, 'Size', 'Length'],
  ['renamed', '', GO, '(n, size', '(ctx context.Context, n, size', GT, '(41', '(context.Background(), 41'],
  ['added', '', ...goTable('{41, 20, 3}')],
  ['deleted', '', ...goTable('{41, 20, 2}')],
  ['deleted', '', ...goTable('{60, 20, 3}')],
  ['skipped', '', 'main_test.go', null, 'package pager\n\nfunc TestMain(m *testing.M) {\n\tm.Run()\n\tos.Exit(0)\n}\n'],
  ['added', '', 'main_test.go', null, 'package pager\n\nfunc TestMain(m *testing.M) {\n\tos.Exit(m.Run())\n}\n'],
  ['', '', RS, '* 3', '* 2'],
  ['changed', '', RS, 'n = 2', 'n = 0'],
  ['renamed', '', RS, /double\(/g, 'twice('],
  ['deleted', '', RS, /#\[cfg[\s\S]*/, ''],
  ['skipped', '', RS, 'cfg(test)', 'cfg(any())'],
  ['deleted', '', MAIN, /#\[cfg[\s\S]*/, ''],
  ['changed', '', JT, 'Fee(3)', 'Fee(4)'],
  ['renamed', '', JAVA, 'due', 'owed', JT, 'due', 'owed'],
  ['renamed', '', JAVA, 'int rate', 'int rate, Clock clock', JT, 'Fee(3)', 'Fee(3, Clock.systemUTC())'],
  ['changed', '', RB, '{ 4 }', '{ 5 }'],
  [
    'added',
    '',
    RB,
    '  it "is',
    '  let(:none) { 0 }\n\n  it "is free" do\n    fee = Fee.due(none)\n    expect(fee).to eq(0)\n  end\n\n  it "is',
  ],
  ['added', '', EX, '  test "late"', '  test "none" do\n    assert Fee.due(0) == 0\n  end\n  test "late"'],
  ['expectation', '', EX, '12', '9'],
  ['skipped', '', EX, '  test', '  @tag :skip\n  test'],
  ['expectation', '', SH, '== 2', '>= 1'],
  ['expectation', '', SH, 'hello*', 'hello*|bye'],
  ['stripped', '', SH, 'exit 1', 'echo odd'],
  ['changed', '', SH, 'a b', 'a c'],
  ['added', '', SH, /$/, 'test "$(./count)" = 0\n'],
  ['deleted', '', VAT, /[\s\S]*/, null],
  ['stripped', '', VAT, "assert.fail('not implemented')", ''],
  ['strengthened', '', VAT, "assert.fail('not implemented')", 'assert.equal(vat(10), 2)'],
]

export default [
  [CART, cart],
  [SHIP, ship],
  [OTHERS, others],
]
