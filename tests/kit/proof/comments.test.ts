import { expect, test } from 'bun:test'
import { differsOnlyInComments } from '../../../features/_kit/proof/comments.ts'

test.each([
  ['a.ts', 'let a = 1\n', '/**\n * One.\n */\nlet a = 1 // so\n'],
  ['a.tsx', 'x = (\n  <p>\n    hi\n  </p>\n)\n', 'x = (\n  <p>\n    {/* greeting */}\n    hi\n  </p>\n)\n'],
  [
    'a.py',
    'def f():\n    return 1\n',
    "'''Tools.'''\ndef f():\n    '''One.\n\n    Always.\n    '''\n    return 1  #so\n",
  ],
  ['a.go', 'package a\nfunc F() {}\n', '// Package a.\npackage a\n\n// F does nothing.\nfunc F() {}\n'],
  ['a.rs', "fn f<'a>() {}\n", "//! Tools.\n/// It's nothing.\nfn f<'a>() {}\n"],
  ['A.java', 'class A {}\n', '/** @author me */\nclass A {}\n'],
  ['a.c', 'int a;\n', '/* 计数 */\nint a;\n'],
  ['a.rb', 'def f; end\n', '=begin\nNothing.\n=end\ndef f; end\n'],
  ['a.sh', '#!/bin/sh\necho $#\n', "#!/bin/sh\n#it's a count\necho $# # of arguments\n"],
  ['a.sql', 'select 1;\n', '/* all\nof it */\nselect 1; -- one\n'],
  ['a.lua', 'x = 1\n', '--[[ long\nnote ]]\nx = 1\n'],
  ['a.ex', 'def f, do: 1\n', '@doc """\nOne.\n"""\ndef f, do: 1\n'],
  ['a.vue', '<p/>\n<script>\nlet a\n</script>\n', '<!-- hi -->\n<p/>\n<script>\n// one\nlet a\n</script>\n'],
  ['a.yml', 'a: 1\r\n', '# why\r\na: 1 # so\r\n'],
  ['Makefile', 'all:\n\tcc a.c\n', '# Builds.\nall:\n\tcc a.c\n'],
  ['a.dart', 'var a = 1;\n', '/// One.\nvar a = 1;\n'],
])('%s differs only in comments', (path, before, after) => {
  expect(differsOnlyInComments(path, before, after)).toBe(true)
})

test.each([
  ['code that is commented out', 'a.js', 'f()\n', '// f()\n'],
  ['a string that looks like a comment', 'a.js', "u = 'http://a'\n", "u = 'http://b'\n"],
  ['the same in a shell', 'a.sh', 'echo "a # b"\n', 'echo "a # c"\n'],
  ['a shebang', 'a.sh', '#!/bin/sh\nls\n', '#!/bin/bash\nls\n'],
  ['a suppression', 'a.ts', 'f()\n', '// @ts-ignore\nf()\n'],
  ['a build constraint', 'a.go', 'package a\n', '//go:build linux\npackage a\n'],
  ["a doctest's result", 'a.py', "'''\n>>> 1\n1\n'''\n", "'''\n>>> 1\n2\n'''\n"],
  ['a Rust example', 'a.rs', 'fn f() {}\n', '/// ```\n/// f();\n/// ```\nfn f() {}\n'],
  ['indentation', 'a.yml', 'a:\n  b: 1\n', 'a:\nb: 1\n'],
  ['a mode', 'a.sh', 'ls\n', 'ls\n'],
  ['a language that is not known', 'a.xyz', 'a\n', '# b\na\n'],
])('%s is more than a comment', (_name, path, before, after) => {
  expect(differsOnlyInComments(path, before, after)).toBe(false)
})
