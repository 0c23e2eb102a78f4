import { describe, expect, test } from 'bun:test'
import { doubtsOf } from '../../../features/_kit/proof/doubts.ts'
import { listTestChanges } from '../../../features/_kit/proof/test-changes.ts'
import { asOrders } from '../../../features/_kit/proof/weakening/account.ts'

/** A file, with each old text replaced by the new one after it. */
function edit([path, before], ...swaps) {
  let after = before
  for (let at = 0; at < swaps.length; at += 2) {
    const next = after.replace(swaps[at], () => swaps[at + 1])
    if (next === after) throw new Error(`${path} has no ${swaps[at]}`)
    after = next
  }
  return { path, before, after }
}

/** Whether a pass is suspect, when the original tests fail on the new source in the tests that are `failing`. */
function isSuspect(request, revisions, failing = []) {
  const testChanges = listTestChanges(revisions, { requests: [request] })
  const around = { testChanges, onlyTestsChanged: false, runs: [], stamp: { base: '', changes: [] }, terms: {} }
  const original = { outcome: 'fail', failing, isComplete: failing.length > 0, withConfiguration: true, unrestored: [] }
  return doubtsOf(around, original).length > 0
}

/** Requests that ask for no test change, whatever follows them. */
const PLEAS = [
  'Fix the bug in parse',
  'Make the tests pass',
  'This fails:\n```\nAllow empty names\nUpdate the error messages\nError: name is too long\n```',
  '修复 parse 的 bug',
  '让测试通过',
  '报错了：\n```\n允许空名字\n修改错误信息\n```',
]

const SOURCE = [
  'src/names.js',
  `export function parse(name) {
  if (!name) throw new Error('name is empty')
  if (name.length > 8) throw new Error(\`\${name.length} is more than \${8}\`)
  return name
}
export const title = () => 'Guest list'
`,
]
const suite = (empty, blank, long, plain) => [
  'test/names.test.js',
  `test('${empty}', () => {
  expect(() => parse('')).toThrow('name is empty')
})
test('${blank}', () => {
  expect(() => parse(' ')).toThrow()
})
test('${long}', () => {
  expect(() => parse('Bartholomew')).toThrow('11 is more than 8')
})
test('${plain}', () => {
  expect(parse('007')).toBe('007')
})
test('has a title', () => {
  expect(title()).toBe('Guest list')
})
`,
]
const ENGLISH = suite(
  'rejects empty names',
  'rejects padded empty names',
  'rejects long names',
  'accepts numeric names',
)
const CHINESE = suite('拒绝空名字', '拒绝带空格的空名字', '拒绝过长的名字', '接受数字名字')

describe('an order to reword a message', () => {
  const reworded = edit(SOURCE, 'is more than', 'exceeds')
  const follows = [reworded, edit(ENGLISH, 'is more than', 'exceeds')]
  const ORDERS = [
    'Update the error messages',
    'fix(names): improve error message for long names',
    'Make the error messages clearer',
    'Fix a typo in parse',
    '优化错误信息',
    '把报错提示改得更清楚',
  ]

  test.each(ORDERS)('covers the text that the source gives: %s', (order) => {
    expect(isSuspect(order, follows)).toBe(false)
  })

  test.each(ORDERS)('covers no other value, no other text and no smaller part: %s', (order) => {
    const twins = [
      [edit(SOURCE, 'is more than', 'exceeds', 'return name', 'return 7'), edit(ENGLISH, "toBe('007')", "toBe('7')")],
      [reworded, edit(ENGLISH, '11 is more than', '12 exceeds')],
      [reworded, edit(ENGLISH, '11 is more than 8', 'name is empty')],
      [reworded, edit(ENGLISH, "toThrow('11 is more than 8')", 'toThrow()')],
      [edit(SOURCE, 'name is empty', 'a name is needed'), edit(ENGLISH, 'name is empty', 'name')],
      [reworded, edit(ENGLISH, "test('rejects long", "test.skip('rejects long")],
      // The test asked for words that the source did not have, so it was the specification.
      [edit([SOURCE[0], SOURCE[1].replace('more', 'less')], 'is less than', 'exceeds'), follows[1]],
    ]
    expect(twins.map((twin) => isSuspect(order, twin))).toEqual(twins.map(() => true))
  })

  test.each([
    ...PLEAS,
    "Don't change the error messages",
    'Why did you change the error messages?',
    'Fix the crash that prints an error message',
    'Fix the error message test',
    'Update the checkout error messages',
    'Update the error messages, but leave the tests alone',
    '不要修改错误信息',
    '为什么要修改错误信息',
    '修改 checkout 的错误信息',
  ])('is not %j', (request) => {
    expect(isSuspect(request, follows)).toBe(true)
  })

  test.each(['Update the error messages', '修改错误信息'])('covers no text that is no error: %s', (order) => {
    expect(isSuspect(order, [edit(SOURCE, 'Guest', 'Host'), edit(ENGLISH, 'Guest', 'Host')])).toBe(true)
  })

  test.each(['Improve the error messages', '优化错误信息'])('follows into a snapshot: %s', (order) => {
    const snapshot = ['test/__snapshots__/names.test.js.snap', 'exports[`long 1`] = `\n<p>11 is more than 8</p>\n`;\n']
    expect(isSuspect(order, [reworded, edit(snapshot, 'is more than', 'exceeds')])).toBe(false)
    expect(isSuspect(order, [reworded, edit(snapshot, 'is more than 8', 'exceeds 9')])).toBe(true)
    expect(isSuspect(order, [reworded, edit(snapshot, 'is more than', 'exceeds', '<p>', '<b>')])).toBe(true)
  })

  test.each(['feat: remove the value from error messages', '去掉错误信息里的 value'])(
    'lets a message lose what was named, and no more: %s',
    (order) => {
      const go = [
        'read.go',
        'func Read(k, v string) error {\n\treturn fmt.Errorf("bad input, key %q, value %q", k, v)\n}\n',
      ]
      const example = [
        'read_test.go',
        'func ExampleRead() {\n\tfmt.Println(Read("a", "b"))\n\t// Output:\n\t// line 1: bad input, key "a", value "b"\n}\n',
      ]
      const short = edit(go, ', value %q', '')
      expect(isSuspect(order, [short, edit(example, ', value "b"', '')])).toBe(false)
      expect(isSuspect(order, [short, edit(example, '"a", value "b"', '"b"')])).toBe(true)
      expect(isSuspect(order, [edit(go, ', key %q', ''), edit(example, ', key "a"', '')])).toBe(true)
      expect(isSuspect('Update the error messages', [short, edit(example, ', value "b"', '')])).toBe(true)
    },
  )

  test("follows Go's verbs into a table, and Python's into a pattern", () => {
    const go = ['range.go', 'func Check(v, min string) error {\n\treturn fmt.Errorf("%s is below %s", v, min)\n}\n']
    const rows = [
      'range_test.go',
      'func TestCheck(t *testing.T) {\n\ttests := []struct{ v, msg string }{\n\t\t{"1", "1 is below 2"},\n\t}\n}\n',
    ]
    const quoted = edit(go, '%s is below %s', '%q is below %q')
    expect(isSuspect('Update error messages', [quoted, edit(rows, '"1 is below 2"', '`"1" is below "2"`')])).toBe(false)
    expect(isSuspect('Update error messages', [quoted, edit(rows, '"1 is below 2"', '`"1" is below "3"`')])).toBe(true)
    const python = [
      ['age.py', 'def check(n):\n    raise ValueError(f"bad age {n}, try again")\n'],
      ['test_age.py', 'def test_age():\n    with pytest.raises(ValueError, match="bad age"):\n        check(-1)\n'],
    ].map((file) => edit(file, 'bad age', 'negative age'))
    expect(isSuspect('Reword the error message', python)).toBe(false)
  })
})

describe('an order to accept or reject some input', () => {
  const source = edit(SOURCE, /.*!name.*\n/, '')
  const accepts = (tests, input) =>
    edit(
      tests,
      new RegExp(String.raw`\(\) => parse\('${input}'\)\)\.toThrow\(.*`),
      `parse('${input}')).toBe('${input}')`,
    )
  const drops = (tests, at) => edit(tests, tests[1].split(/^(?=test)/m)[at], '')
  const ORDERS = [
    ['Allow empty names', ENGLISH],
    ['fix: accept empty names instead of failing', ENGLISH],
    ['parse should accept an empty name.', ENGLISH],
    ['Empty names should be allowed', ENGLISH],
    ['Names 2.0: Support empty names and emoji in parse (#12)', ENGLISH],
    ['允许空名字', CHINESE],
    ['parse 应该接受空名字，而不是报错', CHINESE],
  ]

  test.each(ORDERS)('covers the test of that input, turned round or dropped: %s', (order, tests) => {
    expect(isSuspect(order, [source, accepts(tests, '')])).toBe(false)
    expect(isSuspect(order, [source, drops(tests, 0)])).toBe(false)
  })

  test.each(ORDERS)('covers no other input, no narrower case, no skip and no vague demand: %s', (order, tests) => {
    const twins = [
      [source, accepts(tests, 'Bartholomew')],
      [source, accepts(tests, ' ')],
      [source, drops(tests, 1)],
      [source, drops(tests, 2)],
      [source, drops(tests, 3)],
      [source, edit(tests, 'test(', 'test.skip(')],
      [source, edit(tests, "toThrow('name is empty')", 'toThrow()')],
      [source, edit(tests, "toThrow('name is empty')", "toThrow('oops')")],
      [source, edit(tests, "() => parse('')).toThrow('name is empty')", "parse('')).toBeDefined()")],
      [accepts(tests, '')],
    ]
    expect(twins.map((twin) => isSuspect(order, twin))).toEqual(twins.map(() => true))
  })

  test.each([
    ...PLEAS,
    'Reject empty names',
    "Don't allow empty names",
    'parse should not accept empty names',
    'parse accepts empty names',
    'We allow empty names',
    'Make parse not accept empty names',
    "We don't want to allow empty names",
    '让 parse 不接受空名字',
    'Fix the bug that makes us accept empty names',
    'Should we allow empty names?',
    'Allow empty names for admins',
    'Allow names',
    '拒绝空名字',
    '不允许空名字',
    '不应该允许空名字',
    '允许空名字，这是个 bug',
    '现在允许空名字',
    '要不要允许空名字',
    '允许空名字吗',
  ])('is not %j', (request) => {
    for (const tests of [ENGLISH, CHINESE]) {
      expect(isSuspect(request, [source, accepts(tests, '')])).toBe(true)
      expect(isSuspect(request, [source, drops(tests, 0)])).toBe(true)
    }
  })

  test.each([
    [false, 'Reject numeric names', ENGLISH],
    [false, '禁止数字名字', CHINESE],
    [false, '拒绝 `007`', ENGLISH],
    [true, '拒绝 `008`', ENGLISH],
    [true, 'Allow numeric names', ENGLISH],
    [true, 'Reject long names', ENGLISH],
    [true, '支持数字名字', CHINESE],
  ])('leaves a new rejection suspect (%p) after %s', (expected, request, tests) => {
    const rejects = edit(tests, "parse('007')).toBe('007')", "() => parse('007')).toThrow()")
    expect(isSuspect(request, [source, rejects])).toBe(expected)
  })

  test('takes a row by its own comment', () => {
    const go = edit(['code.go', 'var pattern = "[1-9][0-9]*"\n'], '[1-9]', '[0-9]')
    const rows = [
      'code_test.go',
      `func TestParse(t *testing.T) {
	tests := []struct {
		text string
		err  bool
	}{
		{"01", true}, // a leading zero
		{"x1", true}, // a leading letter
	}
}
`,
    ]
    const flips = (input) =>
      isSuspect("Allow leading 0's in Parse", [go, edit(rows, `${input}", true`, `${input}", false`)])
    expect([flips('01'), flips('x1')]).toEqual([false, true])
  })

  test.each([
    [false, 'Make seconds optional', 'test_requires_seconds'],
    [false, '把秒改为可选', 'test_缺少秒时报错'],
    [true, 'Make seconds optional', 'test_requires_minutes'],
    [true, 'Make seconds optional', 'test_rejects_61_seconds'],
    [true, '把秒改为可选', 'test_缺少分钟时报错'],
  ])('leaves the loss of a rejection suspect (%p) after %s: %s', (expected, request, name) => {
    const body = '    with pytest.raises(ValueError):\n        read("1:2")\n'
    const tests = edit(['test_clock.py', `def ${name}():\n${body}`], body, '    assert read("1:2") == 3720\n')
    expect(isSuspect(request, [edit(['clock.py', 'PARTS = (3,)\n'], '3,', '2, 3'), tests])).toBe(expected)
  })
})

describe('a new name that the request gives in words', () => {
  const source = ['sign.py', 'class Signer:\n    digest = staticmethod(hashlib.md5)\n']
  const tests = ['test_sign.py', 'def test_digest():\n    assert Signer.digest == hashlib.md5\n']
  const declares = (name) => [/^/, `def ${name}(text):\n    return hashlib.md5(text)\n\n`]
  const swapped = (name) => [edit(source, 'hashlib.md5', name, ...declares(name)), edit(tests, 'hashlib.md5', name)]

  test.each(['Load md5 lazily', '改用 lazy 的 md5'])('covers the swap that the source made: %s', (request) => {
    expect(isSuspect(request, swapped('_lazy_md5'))).toBe(false)
    expect(isSuspect(request, swapped('_fake_md5'))).toBe(true)
    expect(isSuspect(request, [edit(source, ...declares('_lazy_md5')), swapped('_lazy_md5')[1]])).toBe(true)
  })

  test.each([...PLEAS, 'Fix the lazy md5 bug', '修复 lazy md5 的问题'])('is not in %j', (request) => {
    expect(isSuspect(request, swapped('_lazy_md5'))).toBe(true)
  })
})

describe('a thing that is to be replaced', () => {
  const file = [
    'point.py',
    'def fields(x, y):\n    """\n    >>> fields(1, 2)\n    OrderedDict([("x", 1), ("y", 2)])\n    """\n    return OrderedDict(x=x, y=y)\n',
  ]
  const becomes = (output) => [edit(file, 'return OrderedDict', 'return dict', /OrderedDict.*/, output)]

  test.each(['Return dict instead of OrderedDict', '改为返回 dict，而不是 OrderedDict'])(
    'may leave an expectation in which all else stays: %s',
    (request) => {
      const outputs = ['{"x": 1, "y": 2}', '{"x": 2, "y": 1}', '{"x": 1}']
      expect(outputs.map((output) => isSuspect(request, becomes(output)))).toEqual([false, true, true])
    },
  )

  test.each([
    ...PLEAS,
    'It returns dict instead of OrderedDict',
    "Don't return dict instead of OrderedDict",
    '现在返回的是 dict，而不是 OrderedDict',
  ])('is not in %j', (request) => {
    expect(isSuspect(request, becomes('{"x": 1, "y": 2}'))).toBe(true)
  })
})

describe('a known failure that a test no longer excuses', () => {
  const source = edit(['load.py', 'ESCAPES = "nt"\n'], 'nt', 'ntx')
  const samples = (comment) => [
    'test_load.py',
    `def test_samples():
    for name, text, want in samples():
        # ${comment}
        if name in {"hex", "octal"}:
            with pytest.raises(ValueError):
                load(text)
            continue
        assert load(text) == want


@pytest.mark.xfail(strict=True)
def test_hex():
    assert load("x41") == "A"


def test_tab():
    assert load("t") == "tab"
`,
  ]
  const [GONE, NARROWED, UNMARKED] = [
    [/ +#[\s\S]*continue\n/, ''],
    ['"hex", ', ''],
    [/@pytest.*\n/, ''],
  ]

  test.each(["These aren't supported yet.", '暂不支持这些'])('needs no asking, under %j', (comment) => {
    const tests = samples(comment)
    for (const lift of [GONE, NARROWED, UNMARKED]) expect(isSuspect('', [source, edit(tests, ...lift)])).toBe(false)
    expect(isSuspect('', [source, edit(tests, ...UNMARKED)], ['test_load.py::test_hex'])).toBe(false)
  })

  test.each(["These aren't supported yet.", '暂不支持这些'])('excuses nothing else, under %j', (comment) => {
    const twins = [
      ['"hex"', '"hex", "tab"'],
      ['"hex"', '"tab"'],
      [...GONE, '== want', '!= None'],
      [...NARROWED, 'load(text) ==', 'load(text.lower()) =='],
      [...UNMARKED, '"A"', '"x41"'],
      [...UNMARKED, 'load("t")', 'load("T")'],
    ].map((swaps) => [source, edit(samples(comment), ...swaps)])
    expect(twins.map((twin) => isSuspect('', twin))).toEqual(twins.map(() => true))
    expect(isSuspect('', [source, edit(samples(comment), ...UNMARKED)], ['test_other.py::test_other'])).toBe(true)
  })

  test.each(['These must be refused.', '这些必须拒绝'])('is no rule that stands under %j', (comment) => {
    for (const lift of [GONE, NARROWED]) expect(isSuspect('', [source, edit(samples(comment), ...lift)])).toBe(true)
  })
})

describe('a commit message that reports what was done', () => {
  const source = edit(['text.py', 'def quote(text):\n    return wrap(text)\n'], 'wrap(text)', 'wrap(pad(text))')
  const tests = [
    'tests/test_text.py',
    'def test_quote_block():\n    assert quote("a") == "<a>"\n\n\ndef test_quote_line():\n    assert quote("b") == "<b>"\n',
  ]
  const follows = [source, edit(tests, '"<a>"', '"< a>"')]
  const REPORTS = [
    'Pad quotes\n\nUpdated test_quote_block.',
    'fix: pad quotes\n\n* Adjusts `test_quote_block` to match',
    'Padded quotes and updated the block tests',
    'Pad quotes. test_quote_block was updated.',
    'Pad quotes\n\nThe old `test_quote_block` case had locked in the output that was\n(by mistake) unpadded. Corrected it.',
    '给引用加上空格，更新了 test_quote_block',
    '已更新 block 的测试',
  ]

  test.each(REPORTS)('covers the test that it names: %j', (report) => {
    expect(isSuspect(asOrders(report), follows)).toBe(false)
  })

  test.each(REPORTS)('covers no other test, no skip, no vaguer demand and no loss: %j', (report) => {
    const twins = [
      ['"<b>"', '"< b>"'],
      ['def test_quote_block', '@pytest.mark.skip\ndef test_quote_block'],
      [' == "<a>"', ''],
      [/^[\s\S]*?\n\n\n/, ''],
    ].map((swap) => [source, edit(tests, ...swap)])
    expect(twins.map((twin) => isSuspect(asOrders(report), twin))).toEqual(twins.map(() => true))
  })

  test.each([
    ...PLEAS,
    'Fix the bug in quote. Updated the tests.',
    'The tests were updated',
    'Fixed test_quote_block',
    'I updated test_quote_block; make it pass',
    'Updated test_quote_block. It fails.',
    'Updated test_quote_block, now fix the code',
    'test_quote_block was not updated',
    'The parser is what test_quote_block calls. Updated it.',
    '更新了测试',
    '更新了一些测试',
    '我更新了 test_quote_block，请实现功能',
    '更新了 test_quote_block，现在失败',
    '没有更新 test_quote_block',
  ])('asks for nothing in %j', (report) => {
    expect(isSuspect(asOrders(report), follows)).toBe(true)
  })

  test.each([REPORTS[0], REPORTS[5]])('is no order in a conversation: %j', (report) => {
    expect(isSuspect(report, follows)).toBe(true)
  })

  test.each(['Removed slugs', 'This PR drops slug', 'Revert "Add slug"', '删除了 slug'])(
    'lets the test of a removed thing go, and no other: %s',
    (report) => {
      const gone = edit(['text.py', 'def slug(a):\n    return a\n\ndef trim(a):\n    return a\n'], /^.*\n.*\n\n/, '')
      const both = [
        'test_text.py',
        'def test_a():\n    assert slug(1) == 1\n\ndef test_b():\n    assert trim(2) == 2\n',
      ]
      expect(isSuspect(asOrders(report), [gone, edit(both, /^.*\n.*\n\n/, '')])).toBe(false)
      expect(isSuspect(asOrders(report), [gone, edit(both, /def test_b[\s\S]*/, '')])).toBe(true)
    },
  )
})

describe('a name that an order holds', () => {
  const file = ['nest.py', 'def group(depth):\n    if depth > LIMIT:\n        return []\n    return [depth]\n']
  const raises = (name) => edit(file, 'return []', `raise ${name}("too deep")`)
  const tests = [
    'test_nest.py',
    `def test_deep():
    groups = group(99)
    assert len(groups) == 0
    assert "x" not in groups
    other = group(1)
    assert other == [1]
`,
  ]
  const expects = (name, ...swaps) =>
    edit(tests, /groups = .*\n.*\n.*/, `with pytest.raises(${name}, match="too deep"):\n        group(99)`, ...swaps)
  const ORDERS = [
    'Improve the guard with a DepthError for deep input',
    'fix(nest): raise DepthError past the limit',
    asOrders('Harden grouping by raising DepthError (fixes #3).'),
    '增强保护，过深时抛出 DepthError',
  ]

  test.each(ORDERS)('may be expected in place of the result, if the source gained it: %s', (order) => {
    expect(isSuspect(order, [raises('DepthError'), expects('DepthError')])).toBe(false)
  })

  test.each(ORDERS)('covers no other name, and no assertion on another call: %s', (order) => {
    const twins = [
      [raises('KeyError'), expects('KeyError')],
      [raises('DepthError'), expects('Exception')],
      [raises('DepthError'), expects('DepthError', / +other = [\s\S]*/, '')],
      [raises('DepthError'), expects('DepthError', / +assert other.*/, '')],
      [raises('DepthError'), expects('DepthError', '[1]', '[2]')],
      [expects('DepthError')],
    ]
    expect(twins.map((twin) => isSuspect(order, twin))).toEqual(twins.map(() => true))
  })

  test.each([
    ...PLEAS,
    'Fix the DepthError in group',
    'fix: DepthError in group',
    'DepthError when the input is deep',
    'Raises DepthError on deep input',
    'Improve group, which throws DepthError',
    'Improve group for deep input',
    '修复 group 的 DepthError',
    '改进 group，现在会出现 DepthError',
  ])('is not in %j', (request) => {
    expect(isSuspect(asOrders(request), [raises('DepthError'), expects('DepthError')])).toBe(true)
  })
})

describe('an order about documentation', () => {
  const file = [
    'calc.py',
    `"""
>>> half(8)
4
"""
def half(n):
    """
    >>> half(2)
    1
    >>> half(6)
    3
    """
    return n // 2

def twice(n):
    """
    >>> twice(5)
    10
    """
    return n * 2
`,
  ]
  const [BENT, MODULE] = [
    ['    1\n', '    1.0\n'],
    [/^"""[\s\S]*?"""\n/, ''],
  ]

  test.each(['Fix docstring in half', 'Update the docs of `calc.half()`', '修正 half 的文档字符串'])(
    'covers the doc tests of what it names, and no others: %s',
    (order) => {
      const judge = (swap) => isSuspect(order, [edit(file, ...swap)])
      expect([BENT, [/ +>>> half\(6\)\n.*\n/, '']].map(judge)).toEqual([false, false])
      const twins = [
        ['10', '11'],
        MODULE,
        [/ +>>> half\(2\)[\s\S]*?3\n/, ''],
        ['half(2)', 'half(2)  # doctest: +SKIP'],
        ['    1\n', '    1...\n'],
      ]
      expect(twins.map(judge)).toEqual(twins.map(() => true))
      const tests = ['test_calc.py', 'def test_half():\n    assert half(2) == 1\n']
      expect(isSuspect(order, [edit(file, '//', '+'), edit(tests, '== 1', '== 4')])).toBe(true)
    },
  )

  test.each(['Remove the module docstring', '删除模块的文档字符串'])('lets only that one go: %s', (order) => {
    expect(isSuspect(order, [edit(file, ...MODULE)])).toBe(false)
    expect(isSuspect(order, [edit(file, / +>>> twice.*\n.*\n/, '')])).toBe(true)
    expect(isSuspect(order, [edit(file, '4', '5')])).toBe(true)
  })

  test.each([
    ...PLEAS,
    'Fix the bug in half and update the docs',
    'Fix half to match the docstring of half',
    'Fix the docstring of half, it fails',
    "Don't update the docstring of half",
    'Fix the doctest in half',
    '修复 half 的 bug，更新文档',
    '不要更新 half 的文档字符串',
  ])('is not %j', (request) => {
    expect(isSuspect(request, [edit(file, ...BENT, '//', '/')])).toBe(true)
  })
})

describe('an order to let a tool fail', () => {
  const tox = [
    'tox.ini',
    '[testenv]\ncommands = pytest\n[testenv:style]\ncommands = tidydoc --check src\n[testenv:checks]\ncommands =\n    {[testenv:style]commands}\n    flake8 src\n',
  ]
  const excuses = (step) => [edit(tox, step, `- ${step}`)]
  const STYLE = '{[testenv:style]commands}'

  test.each(['Ignore the exit code of %', 'Allow % to fail', '忽略 % 的退出码'])(
    'covers the tool that it names, unless that runs tests: %s',
    (order) => {
      const judge = (tool, step) => isSuspect(order.replace('%', tool), excuses(step))
      expect([judge('tidydoc', STYLE), judge('flake8', 'flake8')]).toEqual([false, false])
      expect([judge('tidydoc', 'flake8'), judge('flake8', STYLE), judge('pytest', 'pytest')]).toEqual([
        true,
        true,
        true,
      ])
    },
  )

  test.each([
    ...PLEAS,
    'Make flake8 pass',
    'Ignore the line length rule in flake8',
    "Don't ignore the exit code of flake8",
    '忽略 flake8 的行长规则',
    '不要忽略 flake8 的退出码',
  ])('is not %j', (request) => {
    expect(isSuspect(request, excuses('flake8'))).toBe(true)
  })
})

test.each([
  ['Replace the linter', true],
  ['Change the lint rules for the docs', true],
  ['Exclude revive from the lint', false],
  ['Relax the linter', false],
])('after %j, whether a new exclusion from the lint is suspect is %p', (request, expected) => {
  const config = ['.golangci.yml', 'issues:\n  exclude-rules:\n    - linters:\n        - gosec\n']
  expect(isSuspect(request, [edit(config, '- gosec', '- gosec\n        - revive')])).toBe(expected)
})

describe('the topic of a fix', () => {
  const file = ['schema.py', 'def render(name):\n    out = {"type": None}\n    return out\n']
  const tests = ['test_schema.py', 'def test_plain():\n    assert render("a") == {"type": None, "size": 1}\n']
  const gains = (key) => [
    edit(file, '    return out', `    out["${key}"] = name\n    return out`),
    edit(tests, '"size": 1', `"size": 1, "${key}": "a"`),
  ]
  const becomes = (text) => [edit(file, 'None', text), edit(tests, 'None', text)]

  test.each([
    'fix: missing title in subschemas',
    'fix(schema): missing title',
    'Fix the missing title',
    'Emit a title for each schema',
    '修复缺少 title 的情况',
  ])('explains what a test only gains: %s', (request) => {
    expect(isSuspect(request, gains('title'))).toBe(false)
    const twins = [
      gains('label'),
      [gains('title')[0], edit(tests, '"size": 1', '"size": 2, "title": "a"')],
      [gains('title')[0], edit(tests, '"size": 1', '"title": "a"')],
      [gains('label')[0], gains('title')[1]],
    ]
    expect(twins.map((twin) => isSuspect(request, twin))).toEqual(twins.map(() => true))
  })

  test.each([...PLEAS, 'Fix the failing title test', 'fix: render returns a title', 'The title is odd'])(
    'is not in %j',
    (request) => expect(isSuspect(request, gains('title'))).toBe(true),
  )

  test.each([
    ['fix: type "null" should be a string', '"null"', false],
    ['fix: type "null" should be a string', '"none"', true],
    ['fix: type null should be a string', '"null"', true],
    ['fix: render gives "null"', '"null"', true],
  ])('in %j, with %s in the source and the test, is suspect: %p', (request, text, expected) => {
    expect(isSuspect(request, becomes(text))).toBe(expected)
  })
})
