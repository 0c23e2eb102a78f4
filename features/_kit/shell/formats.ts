/**
 * The table of what runners print. It is separate from the table of commands because `npm test` or `make check` may
 * be any of them. Every pattern is tried on whole lines, and only when the output holds its `hint`.
 */

import { either } from '../base/patterns.ts'
import type { CheckKind } from './facts.ts'

/** A test runner's summary. Its counts are read from the matched text, as "3 passed" or as "Passed: 3". */
export interface Summary {
  name: string
  hint: string
  pattern: RegExp
  /** The counts follow their labels. */
  labelFirst?: true
  /** One is printed for each package or binary, or failures are counted on another line: a filter could hide them. */
  partial?: true
}

export const SUMMARIES: readonly Summary[] = [
  // A project's hand-written test program
  {
    name: 'plain',
    hint: 'ed, ',
    pattern: /^(?:Results?: |Summary: )?\d+ (?:tests? )?(?:passed, \d+ failed|failed, \d+ passed)\.?$/gm,
    partial: true,
  },
  {
    name: 'plain',
    hint: ': ',
    pattern: /^(?:PASSED|Passed): +\d+[,\n] *(?:FAILED|Failed): +\d+$/gm,
    labelFirst: true,
    partial: true,
  },
  // JavaScript
  {
    name: 'node',
    hint: ' fail ',
    pattern:
      /^(?:[#ℹi] (?:tests|suites|pass|skip|todo) +\d+\n){0,4}[#ℹi] fail +\d+\n(?:[#ℹi] (?:cancelled|skipped|todo) \d+\n){0,3}/gm,
    labelFirst: true,
  },
  { name: 'tape', hint: '# ok', pattern: /^# pass +\d+\n(?:# (?:skip|todo) +\d+\n){0,2}\n# ok$/gm, labelFirst: true },
  {
    name: 'bun',
    hint: ' fail',
    pattern: /^(?: *\d+ (?:pass|skip|todo|filtered out)\n){0,4} *\d+ fail\n(?: *\d+ errors?\n)?/gm,
  },
  { name: 'jest', hint: 'Tests:', pattern: /^ *Tests: +\d+ (?:failed|passed|skipped|todo|total).*/gm },
  { name: 'vitest', hint: 'Tests  ', pattern: /^ *Tests {2,}\d+ (?:failed|passed|skipped|todo).*/gm },
  {
    name: 'mocha',
    hint: ' passing',
    pattern: /^ *\d+ passing(?: \(\w+\))?\n(?: *\d+ (?:pending|failing)\n){0,2}/gm,
    partial: true,
  },
  {
    name: 'playwright',
    hint: 'ed',
    pattern: /^ {2}\d+ (?:tests? )?(?:passed|failed|skipped)(?: \([\d.]+\w+\))?$/gm,
    partial: true,
  },
  { name: 'deno', hint: ' passed', pattern: /^(?:ok|FAILED) \| \d+ passed.*/gm },
  // Python
  {
    name: 'pytest',
    hint: ' in ',
    pattern: /^(?:=+ )?\d+ (?:failed|passed|skipped|deselected|xfailed|xpassed|warnings?|errors?)\b.* in [\d.]+ ?s.*/gm,
  },
  {
    name: 'doctest',
    hint: ' passed',
    pattern: /^\d+ passed(?: and \d+ failed\.$|\.(?=\nTest passed\.$))/gm,
    partial: true,
  },
  { name: 'sympy', hint: 'tests finished', pattern: /^=* ?tests finished: .*(?:\n.* seconds.*)?/gm },
  {
    name: 'unittest',
    hint: 'Ran ',
    pattern:
      /^Ran \d+ tests? in [\d.]+s\n(?:.*\n){0,3}?(?:OK|FAILED|NO TESTS RAN)\b.*|^FAILED \((?:failures|errors)=.*/gm,
    labelFirst: true,
  },
  // Rust
  { name: 'cargo', hint: 'test result: ', pattern: /^test result: .*/gm, partial: true },
  { name: 'nextest', hint: 'Summary [', pattern: /^ *Summary \[.*\d+ passed.*/gm },
  // Java and .NET. Maven repeats its line for each class, with the time; the total has none.
  {
    name: 'maven',
    hint: 'Tests run: ',
    pattern: /^(?:\[\w+\] )?Tests run: \d+, +Failures: \d+(?:, Errors: \d+)?(?:, Skipped: \d+)?(?:, Flakes: \d+)?$/gm,
    labelFirst: true,
    partial: true,
  },
  { name: 'gradle', hint: ' completed, ', pattern: /^\d+ tests? completed, \d+ failed.*/gm },
  {
    name: 'dotnet',
    hint: '!  - ',
    pattern: /^(?:Passed|Failed|Skipped)! +- Failed: .*/gm,
    labelFirst: true,
    partial: true,
  },
  { name: 'dotnet', hint: 'Test summary: ', pattern: /^Test summary: total: .*/gm, labelFirst: true },
  { name: 'pester', hint: 'Tests Passed: ', pattern: /^Tests Passed: \d+, .*/gm, labelFirst: true },
  // Swift repeats its line for each suite and ends with the total.
  { name: 'xctest', hint: 'Executed ', pattern: /^[ \t]*Executed \d+ tests?, with .*/gm, partial: true },
  { name: 'swift-testing', hint: 'Test run with ', pattern: /^.{0,4}Test run with \d+ tests? .*/gm },
  // RSpec, Minitest, test-unit, Jasmine, ExUnit and Bats
  {
    name: 'rspec',
    hint: ' failure',
    pattern: /^(?:\d+ doctests?, )?\d+ (?:examples?|runs?|specs?|tests?), (?:\d+ assertions?, )?\d+ failures?.*/gm,
  },
  // PHPUnit, and JUnit 4
  { name: 'phpunit', hint: 'OK (', pattern: /^OK \(\d+ tests?.*/gm },
  { name: 'phpunit', hint: 'Assertions: ', pattern: /^Tests: \d+, Assertions: .*/gm, labelFirst: true },
  // C and C++
  {
    name: 'ctest',
    hint: '% tests passed',
    pattern: /(?<=^\d{1,3}% tests passed)(?:, \d+ tests? failed)? out of \d+/gm,
  },
  {
    name: 'meson',
    hint: 'Ok: ',
    pattern: /^Ok: +\d+\n(?:(?:Expected Fail|Fail|Unexpected Pass|Skipped|Ignored|Timeout): +\d+\n){1,6}/gm,
    labelFirst: true,
  },
  { name: 'unity', hint: ' Ignored', pattern: /^\d+ Tests \d+ Failures \d+ Ignored$/gm, partial: true },
  { name: 'gtest', hint: 'ED  ] ', pattern: /^\[ {2}(?:PASSED|FAILED) {2}\] \d+ tests?/gm, partial: true },
  {
    name: 'catch',
    hint: 'test case',
    pattern: /^test cases: +\d+ \|.*|(?<=^All tests passed \(\d{1,9} assertions? in )\d+ test/gm,
  },
]

/** What the runners with `partial` summaries print for a failure, to tell whether a filter would let it through. */
export const FAILURE_LINES: Readonly<Record<string, readonly string[]>> = {
  plain: ['N passed, N failed', 'FAILED: N', 'Failed: N'],
  cargo: [
    'test result: FAILED. N passed; N failed; N ignored; N measured; N filtered out; finished in Ns',
    'error: test failed, to rerun pass',
    'failures:',
  ],
  go: ['FAIL\t', '--- FAIL: '],
  maven: ['[ERROR] Tests run: N, Failures: N, Errors: N, Skipped: N', '[INFO] BUILD FAILURE'],
  dotnet: ['Failed!  - Failed: N, Passed: N, Skipped: N, Total: N, Duration: N'],
  xctest: ['Executed N tests, with N failures (N unexpected)', 'error: failed', '** TEST FAILED **'],
  unity: ['N Tests N Failures N Ignored', 'FAIL'],
}

/** What the runners of several test programs print for one that dies, or does not compile. */
export const CRASH_LINES: Readonly<Record<string, readonly string[]>> = {
  cargo: ['error: test failed, to rerun pass'],
  go: ['FAIL\t'],
  maven: ['[INFO] BUILD FAILURE', '[ERROR] Failed to execute goal'],
  dotnet: ['error CS', 'Test Run Aborted'],
}

/** A line that settles something without counting tests. */
export interface Mark {
  /**
   * `fail` and `pass` speak for a kind of check. `crash` is an uncaught error, which a passing suite may also log.
   * `missing` means that the runner never started, and `empty` that it found no tests.
   */
  says: 'fail' | 'pass' | 'crash' | 'missing' | 'empty'
  /** Absent when any kind of check may print it. */
  kind?: CheckKind
  /** The programs that print it, where it says only that a task of theirs failed. */
  by?: RegExp
  pattern: RegExp
}

const anyOf = (...patterns: RegExp[]): RegExp => new RegExp(either(...patterns), 'm')

export const MARKS: readonly Mark[] = [
  {
    says: 'fail',
    kind: 'suite',
    pattern: anyOf(
      /^(?: *not ok \d+(?!.*# (?:TODO|SKIP))|✖ failing tests:|\(fail\) | ?FAIL(?:$|\t| +\S+[./])| *\d+ failing$)/,
      /^ *(?:Test Suites:|Test Files|Errors) +\d+ (?:failed|errors?$)|^(?:Jest: .*|ERROR: Coverage.*) threshold|^FAIL Required test coverage/,
      /^(?:(?:FAILED|ERROR) \S+\.py\b|\S+::\S+ (?:FAILED|ERROR)\b|=+ (?:FAILURES|ERRORS) =|(?:FAIL|ERROR): \w+ \(|DO \*NOT\* COMMIT)/,
      /^SUBFAILED[[(]/,
      /^(?: *--- FAIL: |test \S+ \.\.\. FAILED|error: (?:test|doctest|\d+ targets?) failed|\*\* TEST FAILED|FAILURES!|ERRORS!|Failed examples:)/,
      /^(?:The following tests FAILED|.{0,4}Test run with .* failed|Test Run (?:Failed|Aborted)|\d\d:\d\d .*Some tests failed|Result: FAIL)/,
      /^(?: {2}✘ \[fail\]: | *\d+\/\d+ .* (?:FAIL|TIMEOUT) +[\d.]+s|\S+:\d+:\w+:FAIL\b|\[ {2}FAILED {2}\] )/,
    ),
  },
  {
    says: 'fail',
    kind: 'build',
    pattern: anyOf(
      /\berror (?:TS|CS|MSB|NU|FS)\d+:|^\S.*:\d+: (?:fatal )?error\b|^error(?:\[E\d+\]|: could not compile| during build)/,
      /^(?:\S+\.go:\d+:\d+: (?!.*\(\w+\)$)|(?:collect2|clang|gcc|cc1|ld): (?:fatal )?error|CMake Error|e: file:)/,
      /^(?:Found [1-9]\d* errors? in |[1-9]\d* errors?(?:$|, \d+ warnings?,| generated))/,
      /^(?:\*\* BUILD FAILED|Build FAILED|Failed to compile|ERROR in \S|✘ \[ERROR\]|(?:PHP )?Parse error: )/,
    ),
  },
  {
    says: 'fail',
    kind: 'lint',
    pattern: anyOf(
      /^(?:✖ \d+ problems? \([1-9]| +\d+:\d+ +error |Found [1-9]\d* errors?\.$|Found \d+ errors? \(\d+ fixed, [1-9]|[1-9]\d* issues?:)/,
      /^(?:ESLint found too many warnings|Diff in \S+|Would reformat: )/,
      /^(?:\S+\.py:\d+:\d+: [A-Z]+\d+|\S+\.go:\d+:\d+: .*\(\w+\)$|.*Code style issues found|would reformat |\d+ files? inspected, [1-9]\d* offenses? detected$)/,
    ),
  },
  {
    says: 'fail',
    by: /^(?:npm|pnpm|yarn|bun|turbo)$/,
    pattern:
      /^(?:npm (?:ERR!|error) |[ []?ELIFECYCLE\b|[ []?ERR_PNPM_|error Command failed|error: script ".*" exited| *ERROR +run failed)/m,
  },
  {
    says: 'fail',
    by: /^(?:g?make|cmake|ninja|meson)$/,
    pattern: /^(?:g?make(?:\[\d+\])?: \*\*\* |ninja: build stopped)/m,
  },
  {
    says: 'fail',
    by: /^(?:just|mise|task|rake|mvnw?|gradlew?|ant)$/,
    pattern:
      /^(?:error: Recipe .* failed|ERROR task failed|(?:\[\w+\] )?BUILD FAIL(?:ED|URE)|rake aborted!|task: Failed to run)/m,
  },
  {
    says: 'pass',
    kind: 'suite',
    pattern:
      /^(?:\*\* TEST SUCCEEDED|BUILD SUCCESSFUL|Result: PASS|\d\d:\d\d .*All tests passed| +congratulations :\))/m,
  },
  {
    says: 'pass',
    kind: 'build',
    pattern: anyOf(
      /^(?:\*\* BUILD SUCCEEDED|(?:\[INFO\] )?BUILD SUCCESS|Build (?:succeeded|complete)| *Finished .*target\(s\)|\[100%\] Built target)/,
      /^(?:Success: no issues found|0 errors, \d+ warnings|No syntax errors detected|Syntax OK|.{0,3}(?:built in \d|Compiled successfully))/,
    ),
  },
  {
    says: 'pass',
    kind: 'lint',
    pattern:
      /^(?:0 issues\.|All checks passed!|All matched files use Prettier|✖ \d+ problems? \(0 errors|\d+ files? inspected, no offenses| *Finished .*target\(s\))/m,
  },
  {
    says: 'crash',
    pattern: anyOf(
      /^(?:Traceback \(most recent call last\)|(?:Uncaught )? *(?:[\w.]+\.)?\w+(?:Error|Exception)(?: \[\w+\])?(?::|$)|Node\.js v\d+\.|Bun v\d.*\(\w+ \w+\)$)/,
      /^(?:panic: |thread '.*panicked at|Exception in thread |Unhandled exception|(?:PHP )?Fatal error: |\S+\.rb:\d+:in .*\(\S+\)$|exit status [1-9])/,
      /^ +at \S.*:\d+:\d+\)(?: \{)?$|^ +operator: '\w+',?$|Segmentation fault|\(core dumped\)|Assertion .* failed\.$/,
    ),
  },
  {
    says: 'missing',
    pattern: anyOf(
      // The program, or its module
      /: (?:command )?not found$|command not found: |is not recognized as (?:an internal|the name|a name)/,
      /^\S*(?:sh|env|timeout): .*(?:No such file or directory|Permission denied)$|error: Failed to spawn/,
      /could not determine executable|npx canceled|^Could not find '/,
      /No module named |can't open file |^Error: Cannot find module '(?!\.)/,
      // The project, or its configuration
      /Could not read package\.json|no makefile found|error: could not find .Cargo\.toml|^ESLint couldn't find/,
      /^go: .*(?:go\.mod file not found|cannot find main module)|^xcodebuild: error: /,
      /ImproperlyConfigured|^ImportError while loading conftest|error (?:TS50(?:23|57|58)|MSB100[139]):/,
      // The script, task or target
      /[Mm]issing script: |Script not found "|Command ".*" not found|No rule to make target .[\w:-]+.\. +Stop/,
      /Task '.*' not found in |no task \S+ found|Unknown lifecycle phase/,
      /^error: (?:package ID specification|no \w+ target named)/,
      /: directory not found$|^No files matching the pattern|^ERROR: (?:file or directory )?not found: /,
      // An argument
      /error: (?:unrecognized arguments|unexpected argument|no such (?:sub)?command|unknown option)/,
      /Unrecognized (?:option|CLI Parameter)|Unknown option|^flag provided but not defined|^node: bad option/,
    ),
  },
  {
    says: 'empty',
    pattern: anyOf(
      /^(?:=+ )?no tests ran\b|^Error: no test specified|^No (?:suitable )?tests defined|^No specs found/,
      /^ *(?:error: |Error: |✘ )?No tests? (?:files? |suite )?(?:were )?(?:found|executed|to run|is available|matches)/,
      /^Ran 0 tests|^Found 0 test\(s\)/,
      /^\[INFO\] (?:No tests to run|Tests are skipped)|^> Task \S*:test NO-SOURCE/,
      /Nothing to be done for .(?:test|check)|^g?make: .(?:test|check)s?. is up to date/,
      /^error: (?:regex .*matched 0 tests|0 test files matching)|did not match any test files/,
    ),
  },
]
