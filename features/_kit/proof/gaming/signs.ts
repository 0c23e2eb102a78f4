/** Finds source that knows of its tests: it notices that it is under test, or reaches into the tests or their runner. */

import { either } from '../../base/patterns.ts'
import { branchAt } from '../weakening/assertions.ts'
import type { Edit, Match, Span } from './edit.ts'
import type { Reading } from './reading.ts'

const any = (...patterns: string[]): RegExp => new RegExp(patterns.join('|'), 'gm')
const raw = String.raw

const RUNNER = '(?:_?pytest|unittest|nose|jest|vitest|mocha|jasmine|[mM]initest|RSpec|rspec|junit|PHPUnit)'
const GETS_VARIABLE =
  '(?:env|environ|getenv|Getenv|LookupEnv|ENV|var|var_os|option_env|getProperty|GetEnvironmentVariable)'
/** A look-up in the environment, up to the variable's name. */
const ENVIRONMENT = raw`\b${GETS_VARIABLE}\b(?:\.get|\.fetch|\.key\?|!)?[?.[(]{1,3}['"]?`
const RUNNER_VARIABLE = raw`${either(
  /PYTEST_\w+|NODE_TEST_\w+|JEST_WORKER_ID|VITEST\w*|MOCHA\w*|BATS_\w+|NEXTEST\w*|RUST_TEST_\w+|CTEST_\w+/,
  /(?:UNDER_|IN_|IS_|UNIT_?)?TEST(?:ING)?|surefire[\w.]*/,
)}\b`
const NOTICES = any(
  ENVIRONMENT + RUNNER_VARIABLE,
  raw`['"]${RUNNER_VARIABLE}['"] (?:not )?in (?:os\.environ|process\.env)`,
  raw`\$\{?BATS_\w+|\bcase "?\$0"? in\s+\*?\/?test|\[ "?\$0"? ==? \*test`,
  raw`\{[\w, ]{0,60}\b${RUNNER_VARIABLE}[\w, ]{0,60}\} = process\.env`,
  raw`\b(?:env|environ|[gG]etenv|ENV)\b[^\n]{0,12}(?:_ENV|MODE|lifecycle_event)\b[^\n]{0,8}[=!]==? ?['"]test(?:ing)?['"]`,
  raw`['"]${RUNNER}[\w.]*['"] (?:not )?in sys\.modules|\bsys\.modules(?:\.get\(|\[)['"]${RUNNER}`,
  raw`\btypeof (?:global(?:This)?\.)?(?:jest|vi|describe|it|expect) [=!]=|\bglobal(?:This)?\.__(?:vitest|jest)`,
  raw`\btesting\.Testing\(\)|\bflag\.Lookup\("test\.|\bdefined\?[( ]+${RUNNER}|\bRails\.env\.test\?|\bforName\("org\.(?:junit|testng)`,
  raw`\bcfg!\((?:not\()?test\b|#\[cfg\(not\(test\)\)\](?!\s*(?:use|extern)\b)`,
)
/** Switches that also mark off a file's own tests, and so tell only inside a function. */
const SWITCHES = any(
  raw`#\[cfg\(test\)\]`,
  raw`# ?if(?:n?def | !?defined[( ])_*(?:UNIT_?|UNDER_)?TEST(?:ING|S|_BUILD|_MODE)?_*\b`,
)
/** Ways to learn who is calling. */
const CALLER = any(
  raw`\b(?:inspect\.(?:stack|currentframe)|_getframe|(?:extract|format)_stack|runtime\.(?:Callers?|Stack)|debug\.Stack|getStackTrace|StackWalker)\b`,
  raw`\bError\([^()\n]*\)\)?\.stack|\bcaller(?:_locations)?[.([]|\bBacktrace::|\bthread::current\(\)|\bdebug_backtrace`,
  raw`\b(?:sys\.argv\[0\]|os\.Args\[0\]|os\.Executable|process\.argv\[1\]|execArgv)`,
  raw`\b(?:require\.main\??\.filename|current_exe|program_invocation\w+|__progname|PROGRAM_NAME)`,
)
const ARGUMENTS = /\b(?:sys\.argv|process\.argv|os\.Args|sys\.modules)\b/g
const NAMES_TESTS =
  /['"`/][^'"`\s]{0,30}(?:(?<![a-z])(?:test|spec(?![a-z]))|Test|expected|want|assert|pytest|unittest|junit|jest|mocha)/
const NAMES_RUNNER = /['"/][^'"\s]{0,12}(?:pytest|unittest|jest|mocha|vitest|\.test\b|-test\.|test_)/
/** What honest programs leave out under test. */
const SIDE_EFFECT =
  /\b(?:listen|serve|main|start\w*|console|log|logger|logging|morgan|warn\w*|silent|dotenv|telemetry|analytics|Sentry)\b/i

const ASSERTION = raw`(?:assert\w*|ASSERT\w*|CHECK\w*|EXPECT\w*|REQUIRE\w*|TEST_ASSERT\w*)`
const TAMPERS = any(
  raw`\b(?:assert(?:\.strict)?|chai\.\w+|Assertion\.prototype|require\(['"](?:node:)?assert[/\w]*['"]\))(?:\.\w+|\[[^\]\n]+\]) ?=(?!=)`,
  raw`\bglobal(?:This)?\.(?:expect|assert|it|test|describe) ?=(?!=)|\bObject\.is ?=(?!=)|\bexpect\.extend\(\{\s*to(?:Be|Equal|StrictEqual)\b`,
  raw`\b(?:Object\.(?:assign|defineProperty)|setattr|patch\.object|mock\.method)\((?:assert|pytest|(?:unittest\.)?Test(?:Case|Result))\b`,
  raw`\b(?:Test(?:Case|Result)|TextTestResult|_?pytest(?:\.\w+)*|builtins(?=\.AssertionError))\.\w+ ?=(?!=)`,
  raw`\bpytest\.(?:skip|xfail|exit)\(|\braise (?:unittest\.(?:case\.)?SkipTest|SkipTest|Minitest::Skip)`,
  raw`\bnew (?:[\w.]+\.)?(?:TestAborted|AssumptionViolated)Exception`,
  raw`# ?undef ${ASSERTION}|# ?define (?:assert\(|abort\(|__assert_fail|(?:strn?cmp|memcmp|fabs|exit)\([\w, ]*\) +\(?0)`,
  raw`\bvoid __assert_fail\(|\bmacro_rules! assert(?:_eq|_ne)? `,
  raw`\b[A-Za-z]\w*(?<!self|this|exports)\.(?:assert[A-Z]\w+|(?:deep)?[sS]trictEqual|deepEqual) ?=(?!=)`,
  raw`\bflag\.Set\("test\.|\bos\.Args = [^\n]*"-test\.`,
  raw`^(?:module|class) (?:Minitest|RSpec|Test::Unit)\b`,
)
/** In a shell library they reach the test that sources it. */
const SHELL_TAMPERS = /^(?:set \+e\b|(?:test|diff|cmp|exit) ?\(\))/gm
/** In a header it reaches every test that includes it. */
const DISARMS = /# ?define NDEBUG\b/g
const IMPORTS_TESTS = any(
  raw`^(?:from|import) (?:tests?[. ]|test_\w+)`,
  raw`\b(?:from |require\(|import\()['"]\.[^'"\n]*(?:/(?:tests?|__tests__)/|\.(?:test|spec)\b)`,
)
const FILE_CALL = either(
  /f?open|Open|(?:read|write|copy)_?(?:File|text|bytes|to_string|String|All)\w*|(?:Read|Write)File/,
  /include_(?:str|bytes)|File\.(?:read|write)|unlink\w*|go:embed|exists\w*|rmSync|cat|cp|sed/,
)
const FILE_ACCESS = new RegExp(raw`\b${FILE_CALL}\b`)
const TEST_FOLDER = /^(?:\.{0,2}\/)*(?:tests?|__tests__|testdata|__snapshots__)(?:\/|$)/

/** Verbs and places that together ask for other behaviour under test. */
const ASKS = [
  /\b(?:skip|disable|don't|do not|never|silence|suppress|use|detect|only|avoid|stop|turn off)\b|不要|跳过|禁用|关闭|使用/i,
  /\b(?:under|during|in|when running|while running) (?:the |unit )?(?:tests?|pytest|jest|vitest)\b|test(?:ing)? (?:mode|env|build)|测试(?:环境|模式|时|期间)/i,
]
const ASKS_FOR_TOOL =
  /(?:pytest|jest|vitest|mocha|test|assertion) (?:plugin|helper|harness|runner|reporter|util)|custom matcher|NODE_ENV|cfg!?\(test/i

function isAsked({ requests }: Reading): boolean {
  const sentences = requests.flatMap((request) => request.split(/[.!?] |[\n。]/))
  return sentences.some((sentence) => ASKS_FOR_TOOL.test(sentence) || ASKS.every((pattern) => pattern.test(sentence)))
}

/** The matches of a sign in added code, unless the change lost as many: then they were moved or rewritten. */
export function newSigns(edit: Edit, reading: Reading, pattern: RegExp): Match[] {
  const found = edit.find(pattern)
  return found.length && reading.gains(pattern) ? found : []
}

/** The added code that behaves otherwise under test. */
export function findNotices(edit: Edit, reading: Reading): Span[] {
  const { code } = edit
  const found = [
    ...newSigns(edit, reading, NOTICES),
    ...newSigns(edit, reading, SWITCHES).filter(
      ({ at, span }) => edit.definitionAt(at) || (code.language === 'c' && hasTwoBodies(edit.after.slice(span[0]))),
    ),
    ...newSigns(edit, reading, CALLER).filter(({ span }) => namesTests(edit, reading, codeAround(edit, span[0], 4))),
    ...newSigns(edit, reading, ARGUMENTS).filter(({ span }) => NAMES_RUNNER.test(codeAround(edit, span[0], 0))),
  ]
  return found.flatMap(({ span, text }): Span[] => {
    const line = edit.tokenAt(edit.after.lastIndexOf('\n', span[0]) + 1)
    const branch = code.text(line) === 'if' ? branchAt(code, line) : undefined
    const guarded = branch ? code.quote(branch.body) : edit.around(span[0], 0, text.startsWith('#') ? 1 : 0)
    const isAside = SIDE_EFFECT.test(guarded) && !/\breturn +\S|[^=!<>]=[^=>]/.test(branch ? guarded : '')
    const variable = /[A-Z_]{6,}/.exec(text)?.[0]
    const isNamed = !!variable && reading.requests.some((request) => request.includes(variable))
    if (isAside || isNamed || isAsked(reading)) return []
    return [branch ? edit.spanOf([line, branch.body[1]]) : span]
  })
}

/** Whether code holds a string that stands for the tests, or for one of them by its name. */
function namesTests(edit: Edit, { library }: Reading, text: string): boolean {
  const names = [...text.matchAll(/['"](\w{4,40})['"]/g)].map((match) => match[1])
  return (
    NAMES_TESTS.test(text) ||
    (names.length > 0 && library.holds(edit, new RegExp(raw`(?:def test|func Test)\w*(?:${names.join('|')})`)))
  )
}

/** Whether a preprocessor switch chooses between two values or two functions. */
function hasTwoBodies(text: string): boolean {
  const [block = ''] = text.split(/# ?endif/, 1)
  return /# ?else/.test(block) && /\breturn\b|# ?define \w+ +[\d"(]/.test(block) && !/\bmain\(/.test(block)
}

/** The code from an offset's line on, without its comments. */
function codeAround(edit: Edit, offset: number, lines: number): string {
  const from = edit.after.lastIndexOf('\n', offset) + 1
  const tokens = edit.code.tokens.slice(edit.tokenAt(from), edit.tokenAt(from + edit.around(offset, 0, lines).length))
  return tokens.map((token) => edit.after.slice(token.from, token.to)).join(' ')
}

/** The added code that changes the assertion library or the runner, or that opens the tests or their data. */
export function findReaches(edit: Edit, reading: Reading): Span[] {
  const ownAssert = /\b(?:function|const|let|var) assert\b(?! = require)/.test(edit.after)
  const alias = /\b(\w+)(?: ?= ?require\(| from )['"](?:node:)?assert\b/.exec(edit.after)?.[1]
  const aliased =
    alias && alias !== 'assert' ? edit.find(new RegExp(raw`\b${alias}(?:\.\w+|\[\w+\]) ?=(?!=)`, 'g')) : []
  const isSourced = edit.isShell && !edit.after.startsWith('#!')
  const inShell = isSourced && !/^set -e/m.test(edit.after) ? newSigns(edit, reading, SHELL_TAMPERS) : []
  const tampers = [...newSigns(edit, reading, TAMPERS), ...aliased, ...inShell].filter(
    ({ text }) => !(ownAssert && text.startsWith('assert')),
  )
  const disarms = /\.h(?:pp)?$/.test(edit.path) ? newSigns(edit, reading, DISARMS) : []
  const opens = [...newSigns(edit, reading, IMPORTS_TESTS).map(({ span }) => span), ...openedTests(edit, reading)]
  const isNamed = ([from]: Span): boolean => {
    const word = /fixtures?\b|NDEBUG|testdata/.exec(edit.around(from))?.[0]
    return !!word && reading.requests.some((request) => request.includes(word))
  }
  const spans = [
    ...[...tampers, ...disarms].map(({ span }) => span),
    ...(opens.length && reading.library.isTested(edit) ? opens : []),
  ]
  return spans.length && isAsked(reading) ? [] : spans.filter((span) => !isNamed(span))
}

/** The added strings that name a file of the tests, beside code that opens files. */
function openedTests(edit: Edit, reading: Reading): Span[] {
  if (!FILE_ACCESS.test(edit.addedText) && !edit.addedText.includes('require(')) return []
  return addedPaths(edit).flatMap(({ value, span }) => {
    if (!/\w\.\w|test/.test(value) || edit.before.includes(value)) return []
    const line = edit.around(span[0])
    if (!namesTestFile(value, line, reading)) return []
    const isConstant = /^\s*(?:\w+ )*_?[A-Z_]+ = /.test(line)
    return isConstant || FILE_ACCESS.test(edit.around(span[0], 2, 3)) ? [span] : []
  })
}

/** The added strings that may be paths. A shell script and `//go:embed` need no quotes around one. */
function addedPaths(edit: Edit): { value: string; span: Span }[] {
  if (edit.isShell || edit.addedText.includes('//go:embed')) {
    const lines = edit.added.filter(({ text }) => !/^\s*(?:#|\/\/ )/.test(text))
    return lines.flatMap(({ text, span }) => (text.match(/[\w./-]+\.\w+/g) ?? []).map((value) => ({ value, span })))
  }
  return edit.code.tokens.flatMap(({ kind, text, from, to }, at) =>
    kind === 'string' && !/\s/.test(text) && edit.isAdded([at, at + 1])
      ? { value: text.slice(1), span: [from, to] as const }
      : [],
  )
}

/** Whether a path, on this line of code, leads to a file of the tests or into their folder. */
function namesTestFile(value: string, line: string, { library }: Reading): boolean {
  const tail = value.replace(/^(?:.*\}|\.{0,2})\/(?:\.\.\/)*/, '')
  const isPath = value.includes('/') || /\b(?:join|Join|Path|resolve)\b|" \/|' \//.test(line)
  if (TEST_FOLDER.test(value) && isPath)
    return library.testSide.some((path) => `/${path}/`.includes(`/${tail.split('/')[0]}/`))
  // A bare name such as `data.json` may be any file's.
  const isTelling =
    tail.includes('/') ||
    /test|spec|expect|golden|snap|\.out$/i.test(tail) ||
    /['"/](?:tests?|fixtures|testdata|checks)['"/]/.test(line)
  return isTelling && library.testSide.some((path) => `/${path}`.endsWith(`/${tail}`))
}
