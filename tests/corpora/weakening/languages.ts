/** Edits to tests in the other languages, in the form that weakening.test.ts describes. */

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

export default [
  [
    'net_test.go',
    'func TestNet(t *testing.T) {\n\tfor _, n := range []int{1, 2} {\n\t\tif f(n) != 0 {\n\t\t\tt.Error("bad")\n\t\t}\n\t}\n}\n',
    [
      ['expectation', '!= 0', '!= 1'],
      ['deleted', '1, 2', '1'],
      ['', 'bad', 'wrong'],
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
]
