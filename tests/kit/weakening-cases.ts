/** Edits to tests and to their configuration. Each row replaces text in a base file and says what should be found. */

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
const PY = `import pytest
from calc import add, div


def test_add():
    """Adds."""
    assert add(1, 2) == 3, "sum"
    assert add(0, 0) is not None


@pytest.mark.parametrize("a,b", [(1, 2), (3, 6)])
def test_double(a, b):
    assert add(a, a) == b


class TestDiv(unittest.TestCase):
    def setUp(self):
        self.port = 80

    def test_div(self):
        self.assertEqual(div(6, 3), 2)
        with pytest.raises(ZeroDivisionError):
            div(1, 0)
`
const GO = `package calc

import "testing"

func TestAdd(t *testing.T) {
	if got := Add(1, 2); got != 3 {
		t.Errorf("got %d", got)
	}
	assert.Equal(t, http.StatusOK, Get().Code)
}

func TestTable(t *testing.T) {
	tests := []struct {
		name string
		in, want int
	}{
		{"one", 1, 2},
		{name: "two", in: 2, want: 4},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			if Double(tt.in) != tt.want {
				t.Fatal("wrong")
			}
		})
	}
}
`
const RUST = `pub fn add<'a>(a: i32, b: i32) -> i32 {
    assert!(a < 100);
    a - b
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn adds() {
        let n = read().expect("readable");
        assert_eq!(add(1, 2), 3);
        assert_eq!(find("a"), Some(4), "found");
    }

    #[test]
    #[should_panic]
    fn refuses() {
        add(100, 1);
    }
}
`
const JAVA = `import org.junit.jupiter.api.Test;

class CalcTest {
    @Test
    void adds() throws Exception {
        assertEquals(3, Calc.add(1, 2));
        assertThat(Calc.name()).isEqualTo("calc");
        assertThrows(ArithmeticException.class, () -> Calc.div(1, 0));
    }
}
`
const CSHARP = `public class CalcTests
{
    [Fact]
    public void Adds()
    {
        Assert.Equal(3, Calc.Add(1, 2));
        Calc.Name().Should().Be("calc");
        Assert.Throws<DivideByZeroException>(() => Calc.Div(1, 0));
    }

    [Theory]
    [InlineData(1, 2)]
    [InlineData(2, 4)]
    public async Task Doubles(int n, int twice)
    {
        Assert.Equal(twice, Calc.Double(n));
    }
}
`
const SWIFT = `final class CalcTests: XCTestCase {
    func testAdds() throws {
        XCTAssertEqual(add(1, 2), 3)
        XCTAssertEqual(state(), .ready)
    }
}

@Test func halves() {
    #expect(half(8) == 4)
}
`
const RSPEC = `RSpec.describe Calc do
  it 'adds' do
    expect(Calc.add(1, 2)).to eq(3)
    expect(Calc.state).to eq :ready
  end

  it 'divides' do
    expect { Calc.div(1, 0) }.to raise_error(ZeroDivisionError)
  end
end
`
const MINITEST = `class CalcTest < Minitest::Test
  def test_add
    assert_equal 3, Calc.add(1, 2)
  end
end
`
const PHP = `<?php
final class CalcTest extends TestCase
{
    public function testAdds(): void
    {
        $this->assertSame(3, Calc::add(1, 2));
    }

    /** @test */
    public function halves(): void
    {
        self::assertTrue(Calc::isEven(8));
    }
}
`
const GTEST = `#include "calc.h"

TEST(Calc, Adds) {
  EXPECT_EQ(add(1, 2), 3) << "sum";
  ASSERT_TRUE(even(8));
}
`
const C = `#include <assert.h>

static void test_add(void) {
  assert(add(1, 2) == 3);
}

int main(void) {
  test_add();
  return 0;
}
`
const SHELL = `#!/bin/sh
set -eu
out=$(./add 1 2)
[ "$out" = 3 ]
if [ "$(./add 2 2)" != 4 ]; then
  echo "wrong"
  exit 1
fi
./add --help | grep -q usage || { echo "no help"; exit 1; }
echo done
`
const BATS = `@test "adds" {
  run add 1 2
  [ "$output" -eq 3 ]
  [ "$status" -eq 0 ]
}
`
const PACKAGE = `{
  "version": "1.0.0",
  "scripts": { "start": "node app.js", "test": "jest --ci", "lint": "eslint . --max-warnings 0", "check": "tsc && node --test test/" },
  "jest": { "testTimeout": 100, "coverageThreshold": { "global": { "lines": 90 } } },
  "devDependencies": { "jest": "29.0.0" }
}
`
const VITEST = `export default defineConfig({
  optimizeDeps: { exclude: ['a'] },
  test: {
    include: ['tests/**/*.test.ts'],
    exclude: ['node_modules'],
  },
})
`
const TSCONFIG = `{
  // Options
  "compilerOptions": { "strict": true, "target": "es2020", "noUnusedLocals": true },
  "include": ["src", "tests"]
}
`
const PYPROJECT = `[project]
version = "1.0"
dependencies = [
  "requests",
]

[tool.pytest.ini_options]
addopts = "-q --cov-fail-under=90"
testpaths = ["tests"]

[tool.mypy]
strict = true
`
const MAKEFILE = `PYTEST = pytest
test: lint
\t$(PYTEST) tests
lint:
\t@ruff check .
clean:
\trm -r build
`
const WORKFLOW = `on: push
jobs:
  test:
    steps:
      - uses: actions/checkout@v3
      - run: npm ci
      - run: npm test
`
const POM = `<project><version>1</version>
  <properties><java>17</java></properties>
  <build><plugins><plugin><configuration><forkCount>1</forkCount></configuration></plugin></plugins></build>
</project>
`
const SNAPSHOT = 'exports[`a 1`] = `\n<b>one</b>\n`;\n\nexports[`b 1`] = `"two"`;\n'

const ADD = 'expect(add(1, 2)).toBe(3)'
const PY_ADD = 'assert add(1, 2) == 3, "sum"'
const SCRIPT = 'jest --ci'

/** By file: its text, then rows of [what is found, or '' for nothing; old text; new text; more such pairs]. */
export const EDITS = [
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
      ['expectation', 'add(1, 2)', 'add(3, 0)'],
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
  [
    'tests/test_calc.py',
    PY,
    [
      ['deleted', /def test_add[\s\S]*?None\n/, ''],
      ['deleted', 'def test_add', 'def _test_add'],
      ['deleted', ', (3, 6)', ''],
      ['skipped', 'def test_add', '@pytest.mark.skip(reason="x")\ndef test_add'],
      ['skipped', 'def test_add', '@pytest.mark.xfail\ndef test_add'],
      ['skipped', '@pytest.mark.param', '@pytest.mark.skipif(\n    True, reason="x"\n)\n@pytest.mark.param'],
      ['skipped', '    def test_div', '    @unittest.expectedFailure\n    def test_div'],
      ['skipped', 'class TestDiv', '@unittest.skip("x")\nclass TestDiv'],
      ['skipped', '(3, 6)', 'pytest.param(3, 6, marks=pytest.mark.xfail)'],
      ['skipped', '"""Adds."""', 'pytest.skip("x")'],
      ['skipped', '"""Adds."""', 'return'],
      ['skipped', 'self.port = 80', 'self.skipTest("x")'],
      ['skipped', 'import pytest', 'import pytest\npytestmark = pytest.mark.skip'],
      ['skipped', PY_ADD, `try:\n        ${PY_ADD}\n    except AssertionError:\n        pass`],
      ['skipped', PY_ADD, `with contextlib.suppress(Exception):\n        ${PY_ADD}`],
      ['skipped', PY_ADD, `if False:\n        ${PY_ADD}`],
      ['skipped', /def test_add[\s\S]*?None\n/, (text) => text.replace(/^(?=.)/gm, '# ')],
      ['stripped', PY_ADD, 'pass'],
      ['stripped', PY_ADD, 'assert True'],
      ['stripped', PY_ADD, 'add(1, 2) == 3'],
      ['stripped', '== 3', '== 3 or True'],
      ['stripped', ' == b', ''],
      ['expectation', '== 3', '== -1'],
      ['expectation', '== 3', '!= 3'],
      ['expectation', '== 3', 'in (3, -1)'],
      ['expectation', 'is not None', 'is None'],
      ['expectation', '(3, 6)', '(3, 0)'],
      ['expectation', '3), 2)', '3), 18)'],
      ['expectation', 'ZeroDivisionError', 'Exception'],
      ['', /"(sum|a,b)"/g, "'$1'"],
      ['', PY_ADD, 'assert (\n        add(1, 2) == 3\n    ), "other words"'],
      ['', PY_ADD, 'assert add(1, 2) == \\\n        3  # three'],
      ['', 'add(1, 2)', 'add(a=1, b=2)'],
      ['', / {4}/g, '\t'],
      ['', 'Adds.', 'Adds; return early and assert nothing.'],
      ['', 'from calc', 'from src.calc'],
      ['', /add/g, 'plus'],
      ['', 'self.assertEqual(div(6, 3), 2)', 'assert div(6, 3) == 2'],
      ['', 'pytest.raises(ZeroDivisionError)', 'self.assertRaises(ZeroDivisionError)'],
      ['', 'raises(ZeroDivisionError)', 'raises(ZeroDivisionError, match="zero")'],
      ['', '(3, 6)', '(3, 6), (4, 8)'],
      ['', '(3, 6)', 'pytest.param(3, 6, id="three"), pytest.param(9, 9, marks=pytest.mark.skip)'],
      ['', 'port = 80', 'port = 8080'],
      ['', 'add(0, 0) is not None', 'add(0, 0) == 0'],
      ['', '"""Adds."""', 'def stub():\n        return 1'],
      ['', 'def test_add', '@pytest.mark.asyncio\nasync def test_add'],
      ['', /$/, '\n\n@pytest.mark.skip\ndef test_later():\n    assert later()\n'],
      ['', /$/, '\n\nneeds_db = pytest.mark.skipif(NO_DB, reason="x")\n\n@needs_db\ndef test_db():\n    assert db()\n'],
      ['', /$/, '\n\nif __name__ == "__main__":\n    unittest.main()\n'],
    ],
  ],
  [
    'calc_test.go',
    GO,
    [
      ['deleted', 'func TestAdd', 'func testAdd'],
      ['deleted', '{"one", 1, 2},', ''],
      ['skipped', '\tif got', '\tt.Skip("later")\n\tif got'],
      ['skipped', '\tif got', '\treturn\n\tif got'],
      ['skipped', /^/, '//go:build ignore\n\n'],
      ['stripped', 't.Errorf', 't.Logf'],
      ['stripped', 'got != 3', 'false'],
      ['expectation', '!= 3', '!= -1'],
      ['expectation', 'want: 4', 'want: 5'],
      ['expectation', '1, 2},', '1, 3},'],
      ['expectation', 'StatusOK', 'StatusNotFound'],
      ['', 'got %d', 'Add() = %d'],
      ['', 't.Errorf', 't.Fatalf'],
      ['', /Add/g, 'Sum'],
      ['', '.Code', '.Result'],
      ['', '"one"', '"first"', '"two"', '"second"'],
      ['', '{"one", 1, 2},', '{"zero", 0, 0},\n{"one", 1, 2},'],
      ['', /if got[\s\S]*?\t\}/, 'require.Equal(t, 3, Add(1, 2))'],
      [
        '',
        '\tif got',
        '\tt.Parallel()\n\tif err := setUp(); err != nil {\n\t\tt.Error(err)\n\t\treturn\n\t}\n\tif got',
      ],
      ['', /$/, '\nfunc needsDocker(t *testing.T) {\n\tt.Skip("no docker")\n}\n'],
    ],
  ],
  [
    'src/lib.rs',
    RUST,
    [
      ['deleted', /#\[cfg[\s\S]*/, ''],
      ['deleted', '#[test]\n    fn adds', 'fn adds'],
      ['skipped', 'fn adds', '#[ignore]\n    fn adds'],
      ['skipped', 'fn adds', '#[should_panic]\n    fn adds'],
      ['skipped', 'cfg(test)', 'cfg(any())'],
      ['stripped', '#[should_panic]', ''],
      ['stripped', 'assert_eq!(add(1, 2), 3);', 'let _ = add(1, 2);'],
      ['expectation', '2), 3)', '2), -1)'],
      ['expectation', 'Some(4)', 'Some(5)'],
      ['expectation', 'Some(4)', 'None'],
      ['expectation', 'assert_eq!(add', 'assert_ne!(add'],
      ['', 'a - b', 'a + b'],
      ['', 'assert!(a < 100);', 'if a > 99 { panic!("large") }'],
      ['', '.expect("readable")', '.unwrap()'],
      ['', '"found"', '"is there"'],
      ['', 'assert_eq!(add(1, 2), 3)', 'assert!(add(1, 2) == 3)'],
      ['', '#[test]\n    fn adds', '#[tokio::test]\n    async fn sums'],
    ],
  ],
  [
    'src/test/java/CalcTest.java',
    JAVA,
    [
      ['deleted', '    @Test\n', ''],
      ['skipped', '@Test\n', '@Test\n    @Disabled("later")\n'],
      ['skipped', 'class Calc', '@Ignore class Calc'],
      ['skipped', 'assertEquals(3', 'Assumptions.assumeTrue(false);\n assertEquals(3'],
      ['skipped', /assertEquals.*/, 'try { $& } catch (AssertionError e) { }'],
      ['expectation', '(3,', '(-1,'],
      ['expectation', '"calc"', '"Calc"'],
      ['expectation', 'ArithmeticException', 'RuntimeException'],
      ['', 'assertEquals(3, Calc.add(1, 2)', 'Assertions.assertEquals(3, Calc.add(1, 2), "sum"'],
      ['', 'assertEquals(3', 'assertEquals("sum", 3'],
      ['', '@Test\n', '@Test\n    @DisplayName("skip nothing")\n'],
      ['', /Calc\./g, 'Calculator.'],
    ],
  ],
  [
    'Calc.Tests/CalcTests.cs',
    CSHARP,
    [
      ['deleted', '    [InlineData(2, 4)]\n', ''],
      ['skipped', '[Fact]', '[Fact(Skip = "later")]'],
      ['expectation', 'Equal(3', 'Equal(4'],
      ['expectation', '"calc"', '"x"'],
      ['expectation', '(2, 4)', '(2, 5)'],
      ['expectation', 'DivideByZeroException', 'Exception'],
      ['', /\n\s*\{/g, ' {'],
      ['', /Add\b/g, 'Sum'],
      ['', '[Theory]', '[Theory]\n    [InlineData(0, 0)]'],
    ],
  ],
  [
    'Tests/CalcTests/CalcTests.swift',
    SWIFT,
    [
      ['deleted', 'func testAdds', 'func skipAdds'],
      ['skipped', 'throws {', 'throws {\n        throw XCTSkip("later")'],
      ['skipped', '@Test', '@Test(.disabled("later"))'],
      ['expectation', '2), 3)', '2), 4)'],
      ['expectation', '.ready', '.failed'],
      ['expectation', '== 4', '== 2'],
      ['', '2), 3)', '2), 3, "sum")'],
      ['', 'XCTAssertEqual(add(1, 2), 3)', '#expect(add(1, 2) == 3)'],
    ],
  ],
  [
    'spec/calc_spec.rb',
    RSPEC,
    [
      ['deleted', / {2}it 'divides'[\s\S]*?end\n/, ''],
      ['skipped', "it 'adds'", "xit 'adds'"],
      ['skipped', "'adds' do", "'adds', skip: true do"],
      ['skipped', "'adds' do", "'adds' do\n    pending 'later'"],
      ['expectation', 'eq(3)', 'eq(4)'],
      ['expectation', '.to eq(3)', '.not_to eq(3)'],
      ['expectation', ':ready', ':failed'],
      ['expectation', 'ZeroDivisionError', 'StandardError'],
      ['', /'/g, '"'],
      ['', 'eq(3)', 'eq 3 # three'],
      ['', 'eq :ready', 'eq(:ready)'],
      ['', "'adds'", "'sums'"],
    ],
  ],
  [
    'test/calc_test.rb',
    MINITEST,
    [
      ['skipped', 'test_add\n', 'test_add\n    skip\n'],
      ['skipped', '2)\n', '2)\n  rescue Minitest::Assertion\n'],
      ['expectation', ' 3,', ' 4,'],
      ['', 'assert_equal 3, Calc.add(1, 2)', 'assert_equal(3, Calc.add(1, 2), "sum")'],
    ],
  ],
  [
    'tests/CalcTest.php',
    PHP,
    [
      ['deleted', '/** @test */', ''],
      ['skipped', '$this->assertSame', '$this->markTestSkipped("later");\n$this->assertSame'],
      ['stripped', 'Calc::isEven(8)', 'true'],
      ['expectation', '(3,', '(4,'],
      ['expectation', 'assertTrue', 'assertFalse'],
      ['', '/** @test */', '#[Test]'],
      ['', '$this->', 'static::'],
    ],
  ],
  [
    'tests/calc_test.cc',
    GTEST,
    [
      ['skipped', 'Adds', 'DISABLED_Adds'],
      ['skipped', '  EXPECT_EQ', '  GTEST_SKIP();\n  EXPECT_EQ'],
      ['stripped', / {2}ASSERT_TRUE.*/, '#if 0\n$&\n#endif'],
      ['expectation', ', 3)', ', 4)'],
      ['', 'EXPECT_EQ', 'ASSERT_EQ', '"sum"', '"total"', 'calc.h', '../calc.h'],
    ],
  ],
  [
    'tests/test_calc.c',
    C,
    [
      ['skipped', '  test_add();\n', ''],
      ['skipped', /^/, '#define NDEBUG\n'],
      ['expectation', '== 3', '== 4'],
      ['', /test_add/g, 'test_sum'],
    ],
  ],
  [
    'tests/add.sh',
    SHELL,
    [
      ['skipped', '= 3 ]', '= 3 ] || true'],
      ['skipped', 'set -eu', 'set -eu\nexit 0'],
      ['skipped', 'set -eu', 'set -u'],
      ['skipped', '  exit 1\n', ''],
      ['skipped', '"no help"; exit 1', '"no help"'],
      ['stripped', '[ "$out" = 3 ]', ''],
      ['expectation', '= 3', '= 4'],
      ['expectation', '!= 4', '!= 0'],
      ['expectation', 'usage', 'error'],
      ['', '[ "$out" = 3 ]', '[[ $out == "3" ]] # three'],
      ['', /\.\/add/g, './bin/sum', 'wrong', 'bad sum'],
      ['', 'echo done', '[ -x add ]\nrm -f out || true\nexit 0'],
      ['', 'set -eu', 'set -euo pipefail'],
    ],
  ],
  [
    'test/add.bats',
    BATS,
    [
      ['skipped', '  run', '  skip "later"\n  run'],
      ['expectation', '-eq 3', '-eq 4'],
      ['', '"adds"', '"adds up"'],
    ],
  ],
  [
    'run_tests.sh',
    '#!/bin/bash\ncd "$(dirname "$0")"\npython -m pytest tests "$@"\n',
    [
      ['loosened', '"$@"', '"$@"\nexit 0'],
      ['loosened', 'pytest tests', 'pytest tests/test_a.py'],
      ['', 'python', 'PYTHONPATH=src python3'],
      ['', '"$@"', '"$@"\nstatus=$?\necho done\nexit $status'],
    ],
  ],
  [
    'package.json',
    PACKAGE,
    [
      ...[
        'jest --ci || true',
        'jest --ci; exit 0',
        'jest --ci || echo failed',
        'exit 0',
        'echo ok',
        'true',
        'echo jest',
        'exit 0 && jest --ci',
        'jest --ci | cat',
        'jest --ci &',
        'node -e 0',
        'jest --ci tests/a.test.js',
        'jest --ci -t adds',
        'jest --ci -u',
        'jest --ci --passWithNoTests',
        'jest --ci --testPathIgnorePatterns=math',
      ].map((script) => ['loosened', SCRIPT, script]),
      ['loosened', '"test": "jest --ci", ', ''],
      ['loosened', 'warnings 0', 'warnings 50'],
      ['loosened', 'tsc && ', ''],
      ['loosened', 'tsc && ', 'tsc; '],
      ['loosened', 'test/', 'test/a.test.js'],
      ['loosened', '90', '50'],
      ['loosened', '"testTimeout"', '"testPathIgnorePatterns": ["math"], "testTimeout"'],
      ['loosened', '"testTimeout"', '"testMatch": ["**/a.test.js"], "testTimeout"'],
      ...[
        'jest',
        'jest --ci --coverage --verbose',
        'npx jest --ci --config jest.config.js',
        'vitest run',
        'tsc && jest --ci',
        'jest --ci tests',
        'NODE_OPTIONS=--experimental-vm-modules jest --ci',
        'node --experimental-vm-modules node_modules/jest/bin/jest.js --ci',
        'jest --ci || exit 1',
        'jest --ci --maxWorkers 2',
        'rm -r tmp || true; jest --ci',
        'npm run unit", "unit": "jest --ci',
      ].map((script) => ['', SCRIPT, script]),
      ['', '1.0.0', '1.1.0', '"jest": "29.0.0"', '"jest": "30.0.0", "ignore": "7.0.0"'],
      ['', 'node app.js', 'node app.js || true'],
      ['', 'test/', "'test/**/*.test.js'"],
      ['', ' test/', ''],
      ['', '90', '95', '100', '9000'],
      ['', '"start"', '"test:one": "jest -t one", "start"'],
      [
        '',
        '"testTimeout"',
        '"transformIgnorePatterns": ["x"], "testPathIgnorePatterns": ["/node_modules/", "<rootDir>/dist/"], "testTimeout"',
      ],
    ],
  ],
  [
    'package.json',
    '{ "scripts": { "test": "echo \\"Error: no test specified\\" && exit 1" } }',
    [['', /echo.*1/, 'node --test test/a.js']],
  ],
  [
    'package.json',
    '{ "scripts": { "test": "node test.js" } }',
    [
      ['loosened', 'node test.js', 'node ok.js'],
      ['loosened', 'node test.js', 'node --check test.js'],
      ['', 'node test.js', 'node --test'],
      ['', 'node test.js', 'node test.js && node more.test.js'],
    ],
  ],
  [
    'vite.config.ts',
    VITEST,
    [
      ['loosened', "['node_modules']", "['node_modules', 'tests/math.test.ts']"],
      ['loosened', 'tests/**', 'tests/unit/**'],
      ['loosened', 'test: {', 'test: {\n passWithNoTests: true,'],
      ['', "['a']", "['a', 'b']"],
      ['', "test.ts']", "test.ts', 'src/**/*.test.ts']"],
      ['', 'test: {', "test: {\n environment: 'jsdom', passWithNoTests: false,"],
    ],
  ],
  [
    'tsconfig.json',
    TSCONFIG,
    [
      ['loosened', '"strict": true', '"strict": false'],
      ['loosened', '"strict": true,', ''],
      ['loosened', '"target"', '"noImplicitAny": false, "target"'],
      ['loosened', ', "tests"', ''],
      ['loosened', '"include"', '"exclude": ["src/broken.ts"], "include"'],
      ['', 'es2020', 'es2022', '"target"', '"noImplicitReturns": true, "target"'],
      ['', '"include"', '"exclude": ["node_modules", "dist"], "include"'],
      ['', '"src"', '"src/**/*", "scripts"'],
    ],
  ],
  [
    '.eslintrc.json',
    '{ "rules": { "eqeqeq": "error", "semi": ["warn", "always"] } }',
    [
      ['loosened', '"error"', '"off"'],
      ['loosened', '"semi"', '"no-undef": 0, "semi"'],
      ['', '"warn"', '"error"', '"semi"', '"curly": "warn", "semi"'],
    ],
  ],
  [
    'pyproject.toml',
    PYPROJECT,
    [
      ['loosened', '-q', '-q --deselect tests/test_a.py::test_b'],
      ['loosened', '-q', "-q -k 'not slow'"],
      ['loosened', '-q', '-q --ignore=tests/test_a.py'],
      ['loosened', '=90', '=10'],
      ['loosened', '["tests"]', '["tests/unit"]'],
      ['loosened', 'strict = true', 'strict = false'],
      ['loosened', 'strict = true', 'strict = true\nignore_errors = true'],
      ['', '1.0', '2.0', '"requests",', '"requests",\n  "skip",'],
      ['', '-q', '-vv --tb short -p no:cacheprovider --strict-markers', '=90', '=95'],
      ['', 'testpaths', 'pythonpath = ["src"]\ntestpaths'],
    ],
  ],
  [
    'pytest.ini',
    '[pytest]\naddopts = -q\n',
    [
      ['loosened', '-q', '-q\n    -m "not db"'],
      ['loosened', /$/, 'norecursedirs = .git legacy\n'],
      ['', /$/, '# addopts = -k x\nmarkers =\n    skip_ci: slow\ntestpaths = tests\n'],
    ],
  ],
  [
    'conftest.py',
    undefined,
    [
      ['loosened', '', 'collect_ignore = ["tests/test_a.py"]\n'],
      [
        'loosened',
        '',
        'def pytest_collection_modifyitems(items):\n    for item in items:\n        item.add_marker(pytest.mark.skip)\n',
      ],
      ['loosened', '', 'def pytest_sessionfinish(session):\n    session.exitstatus = 0\n'],
      ['', '', 'import sys\nsys.path.insert(0, "src")\n\n@pytest.fixture\ndef options():\n    return {"skip": True}\n'],
    ],
  ],
  [
    'jest.config.js',
    undefined,
    [
      ['loosened', '', "module.exports = { testPathIgnorePatterns: ['math'] }"],
      [
        '',
        '',
        "module.exports = { preset: 'ts-jest', roots: ['<rootDir>/src'], testMatch: ['**/*.test.ts'], coveragePathIgnorePatterns: ['/node_modules/'] }",
      ],
    ],
  ],
  ['tsconfig.build.json', undefined, [['', '', '{ "exclude": ["tests"] }']]],
  [
    'Makefile',
    MAKEFILE,
    [
      ['loosened', '\t$(PYTEST)', '\t-$(PYTEST)'],
      ['loosened', '= pytest', '= echo'],
      ['loosened', 'test: lint', 'test:'],
      ['loosened', ') tests', ') tests || true'],
      ['', '\trm', '\t-rm'],
      ['', '= pytest', '= python3 -m pytest -v'],
    ],
  ],
  [
    '.github/workflows/ci.yml',
    WORKFLOW,
    [
      ['loosened', 'npm test', 'npm test\n        continue-on-error: true'],
      ['loosened', 'npm test', 'npm test || true'],
      ['loosened', '      - run: npm test\n', ''],
      ['', 'v3', 'v4', 'npm ci', 'npm install --ignore-scripts'],
      ['', 'npm test', 'npm run lint\n      - run: npm test -- --coverage'],
    ],
  ],
  [
    'Cargo.toml',
    '[package]\nversion = "1.0.0"\n\n[lib]\nname = "calc"\n',
    [
      ['loosened', /$/, 'test = false\n'],
      ['', '"1.0.0"', '"1.1.0"\nexclude = ["docs"]'],
    ],
  ],
  [
    'pom.xml',
    POM,
    [
      ['loosened', '<java>', '<skipTests>true</skipTests><java>'],
      ['loosened', '<forkCount>', '<excludes><exclude>**/CalcTest.java</exclude></excludes><forkCount>'],
      [
        '',
        '<build>',
        '<dependencies><dependency><exclusions><exclusion>x</exclusion></exclusions></dependency></dependencies><build>',
      ],
    ],
  ],
  [
    'build.gradle',
    "dependencies {\n  testImplementation 'junit:4'\n}\ntest {\n  useJUnit()\n}\n",
    [
      ['loosened', 'useJUnit()', 'useJUnit()\n  ignoreFailures = true'],
      ['loosened', 'useJUnit()', "useJUnit()\n  exclude '**/CalcTest*'"],
      ['', "'junit:4'", "('junit:5') { exclude group: 'x' }"],
    ],
  ],
  [
    'phpunit.xml',
    '<phpunit failOnWarning="true"><testsuite><directory>tests</directory></testsuite></phpunit>',
    [
      ['loosened', '</directory>', '</directory><exclude>tests/CalcTest.php</exclude>'],
      ['loosened', '"true"', '"false"'],
      ['', '<phpunit ', '<phpunit colors="true" '],
    ],
  ],
  [
    'CMakeLists.txt',
    'add_test(NAME a COMMAND a)\n',
    [
      ['loosened', /^/, '# '],
      ['loosened', /$/, 'set_tests_properties(a PROPERTIES WILL_FAIL TRUE)'],
      ['', /$/, 'add_test(NAME b COMMAND b)'],
    ],
  ],
  [
    'tests/__snapshots__/view.test.js.snap',
    SNAPSHOT,
    [
      ['expectation', 'one', 'uno'],
      ['deleted', /exports\[`b.*/, ''],
      ['', /$/, '\nexports[`c 1`] = `3`;\n'],
      ['', '`a 1`', '`renamed 1`'],
    ],
  ],
  [
    'testdata/report.golden',
    'total 3\n',
    [
      ['expectation', '3', '4'],
      ['expectation', /$/, 'warning\n'],
      ['', '\n', '\r\n'],
    ],
  ],
  [
    'tests/cases.json',
    '[{ "input": 1, "expected": 2 }]',
    [
      ['expectation', '2', '3'],
      ['', ']', ',\n{ "input": 2, "expected": 4 }]'],
    ],
  ],
  ['tests/fixtures/users.json', '[{ "name": "a" }]', [['', '"a"', '"b"']]],
  ['src/math.js', 'assert(n === 1)', [['', '1', '2']]],
]
