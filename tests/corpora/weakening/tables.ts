/**
 * Tables of cases, as [path, text]. `ROWS` stands for rows that `row` writes from an input and an expected value.
 * Each is tried with a row changed, lost, gained and moved.
 */

const braces = (input, expected) => `\t\t{"${input}", ${expected}},\n`
const tuple = (input, expected) => `    ("${input}", ${expected}),\n`
const array = (input, expected) => `  ['${input}', ${expected}],\n`
const entry = (input, expected) => `    "${input}": ${expected},\n`
const goTest = (body) => `package size\n\nfunc TestSize(t *testing.T) {\n${body}}\n`
const goLoop = (over) =>
  `\tfor in, c := range ${over} {\n\t\tif Size(in) != c {\n\t\t\tt.Errorf("bad %v", in)\n\t\t}\n\t}\n`

export default [
  [
    'size_test.go',
    goTest('\tchecks{\nROWS\t}.run(t)\n'),
    (input, expected) => `\t\t{"${input}", Size("${input}"), ${expected}},\n`,
  ],
  [
    'size_test.go',
    goTest(`\tknown := []struct {\n\t\tin string\n\t\tn int\n\t}{\nROWS\t}\n${goLoop('known')}`),
    braces,
  ],
  ['size_test.go', `${goTest(goLoop('known'))}\nvar known = []pair{\nROWS}\n`, braces],
  ['size_test.go', goTest(goLoop('map[string]int{\nROWS\t}')), entry],
  ['size_test.go', goTest('\trunCases(t, []pair{\nROWS\t})\n'), braces],
  [
    'test_size.py',
    'KNOWN: Pairs = (\nROWS)\n\n@pytest.mark.parametrize(["word", "n"], KNOWN + MORE)\ndef test_size(word, n):\n    assert size(word) == n\n',
    tuple,
  ],
  [
    'test_size.py',
    '@pytest.mark.parametrize(("word", "n"), (\nROWS))\ndef test_size(word, n):\n    assert size(word) == n\n',
    tuple,
  ],
  [
    'test_size.py',
    'KNOWN = [\nROWS]\n\ndef test_size():\n    for word, n in KNOWN:\n        assert size(word) == n\n',
    tuple,
  ],
  [
    'test_size.py',
    'KNOWN = {\nROWS}\n\ndef test_size():\n    for word, n in sorted(KNOWN.items()):\n        assert size(word) == n\n',
    entry,
  ],
  [
    'test_size.py',
    'class TestSize(TestCase):\n  known = [\nROWS  ]\n\n  def test_size(self):\n    for word, n in self.known:\n      self.assertEqual(size(word), n)\n',
    tuple,
  ],
  ['tests/known.py', 'KNOWN = [\nROWS]\n', tuple],
  [
    'size.test.ts',
    "const known: Array<[string, number]> = [\nROWS]\ntest.each(known)('%s', (word, n) => {\n  expect(size(word)).toBe(n)\n})\n",
    array,
  ],
  [
    'size.test.ts',
    'const known = [\nROWS] as const\nfor (const [word, n] of known) {\n  it(word, () => expect(size(word)).toBe(n))\n}\n',
    array,
  ],
  [
    'size.test.js',
    "it('sizes', () => {\n  ;[\nROWS  ].forEach(([word, n]) => assert.equal(size(word), n))\n})\n",
    array,
  ],
  [
    'size.test.js',
    'const known = {\nROWS}\nObject.entries(known).forEach(([word, n]) => {\n  it(word, () => assert.equal(size(word), n))\n})\n',
    entry,
  ],
  [
    'size.test.js',
    "test.each`\n  word | n\nROWS`('$word', ({ word, n }) => {\n  expect(size(word)).toBe(n)\n})\n",
    (input, expected) => `  \${'${input}'} | \${${expected}}\n`,
  ],
  [
    'tests/size.rs',
    'const KNOWN: [(&str, usize); COUNT] = [\nROWS];\n\n#[test]\nfn sizes() {\n    for (word, n) in KNOWN.iter() {\n        assert_eq!(size(word), *n);\n    }\n}\n',
    tuple,
  ],
  [
    'src/size.rs',
    '#[cfg(test)]\nmod tests {\n  #[test]\n  fn sizes() {\n    let known = vec![\nROWS    ];\n    for &(word, n) in &known {\n      assert_eq!(size(word), n);\n    }\n  }\n}\n',
    tuple,
  ],
  [
    'tests/size.c',
    'static const struct pair known[COUNT] = {\nROWS};\n\nint main(void) {\n  for (size_t i = 0; i < sizeof(known) / sizeof(*known); i++) {\n    assert(size(known[i].word) == known[i].n);\n  }\n}\n',
    braces,
  ],
  [
    'tests/size_test.cpp',
    'TEST(Size, Known) {\n  std::vector<Pair> known = {\nROWS  };\n  for (const auto& one : known) {\n    EXPECT_EQ(size(one.word), one.n);\n  }\n}\n',
    braces,
  ],
  [
    'src/test/java/SizeTest.java',
    'class SizeTest {\n  static Stream<Arguments> known() {\n    return Stream.of(\nROWS      Arguments.of("", 0));\n  }\n  @ParameterizedTest\n  @MethodSource("known")\n  void sizes(String word, int n) {\n    assertEquals(n, size(word));\n  }\n}\n',
    (input, expected) => `      Arguments.of("${input}", ${expected}),\n`,
  ],
  [
    'spec/size_spec.rb',
    'describe Size do\n  {\nROWS  }.each do |word, n|\n    it "counts" do\n      expect(size(word)).to eq(n)\n    end\n  end\nend\n',
    (input, expected) => `    "${input}" => ${expected},\n`,
  ],
  [
    'tests/SizeTest.php',
    '<?php\nclass SizeTest extends TestCase {\n  public function testSizes() {\n    $known = [\nROWS    ];\n    foreach ($known as [$word, $n]) {\n      $this->assertSame($n, size($word));\n    }\n  }\n}\n',
    array,
  ],
]
