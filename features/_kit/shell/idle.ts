/** The arguments with which a test runner or a task runner lists, compiles or measures, and runs no test. */

import type { CheckKind } from './facts.ts'

/** With one of these any program checks nothing. */
const INFORMATION = [
  /^(?:--?(?:help|version|init|dumpversion|clearCache|showBuildSettings|showsdks|showdestinations)|-h)$/,
  /^--?(?:list|(?:gtest_)?list[-_]?(?:[tT]est[\w-]*|suites|groups|tags|presets|content)|listFilesOnly)(?:=|$)/,
  /^--?(?:collect-?only|co|(?:test-)?dry-?run|fixtures(?:-per-test)?|markers|setup-(?:plan|only))(?:=(?!false)|$)/,
  /^--?(?:showConfig|show-config|print-config)$/,
]

/** Whether an argument asks any program only for information. */
export const asksOnly = (arg: string): boolean => INFORMATION.some((pattern) => pattern.test(arg))

/** The first row whose tool and arguments match decides. The arguments are matched as one line, with a space at each end. */
const ROWS: readonly [tool: RegExp, args: RegExp, kind: CheckKind | 'none'][] = [
  [/^go (?:test|build|vet)$/, /^(?!.* -args ).* (?:-n|-exec[ =](?:\S*\/)?(?:true|echo)) /, 'none'],
  [/^go test$/, /^(?=.* --?(?:bench|fuzz)[ =]).* --?run[ =](?:\^?\$\^?|\^?(?:none|NONE|[xX]{3,})\$?|-) /, 'script'],
  [/^go test$/, /^(?!.* -args ).* (?:-c|--?count[ =]0|--?run[ =](?:\^\$|\$\^)) /, 'build'],
  [/^ginkgo$/, /^ (?:build|outline|labels|generate|bootstrap|unfocus|version) /, 'none'],
  [/^(?:cargo|deno|zig|stack) test$/, / --(?:no-run|no-run-tests|test-no-exec) /, 'build'],
  [/^vitest$/, /(?:^| \S*vitest\S*) (?:list|init) /, 'none'],
  [/^vitest$/, /(?:^| \S*vitest\S*) bench /, 'script'],
  [/^jasmine$/, / (?:init|examples|enumerate) /, 'none'],
  [/^pytest$/, / (?:-V+|--cache-show\S*) /, 'none'],
  [
    /^(?:tox|nox)$/,
    / (?:-[la]v?|list|config|devenv|--(?:listenvs\S*|list-sessions|showconfig|notest|install-only)) /,
    'none',
  ],
  [/^ctest$/, / (?:-N|--show-only\S*|--print-labels) /, 'none'],
  [/^dotnet test$/, / -t /, 'none'],
  [/^swift test$/, / (?:list|-l) /, 'none'],
  [/^bazel test$/, / --(?:nobuild|check_tests_up_to_date) /, 'none'],
  [/^(?:behave|cucumber)$/, / -d /, 'none'],
  [/^bats$/, / (?:-c|--count) /, 'none'],
  [/^prove$/, / (?:-D|--dry) /, 'none'],
  [/^make\b/, / (?:-[Bikrsw]*[nqt][Biknprsw]*|--(?:just-print|recon|question|touch)) /, 'none'],
  [/^ninja\b/, / -[nt] /, 'none'],
  [/^(?:just|task|mise|rake|turbo) /, / (?:-n|--dry(?:=\w+)?|--show|--summary) /, 'none'],
  [/^gradle /, / -m /, 'none'],
  [/^gradle /, / (?:-x|--exclude-task)[ =](?:\S*:)?test /, 'build'],
  [/^mvn /, / -D ?(?:skipTests|maven\.test\.skip(?:\.exec)?)(?:=true)? /, 'build'],
]
/** Longer argument lists are lists of files, and are read only this far. */
const MAX_CHARS = 2000

/** What a runner comes to when its arguments stop it from running tests: a lesser kind of check, or `none`. */
export function kindWithoutTests(tool: string, args: readonly string[]): CheckKind | 'none' | undefined {
  const line = ` ${args.map((arg) => arg.replace(/\s/g, '_')).join(' ')} `.slice(0, MAX_CHARS)
  return ROWS.find(([name, pattern]) => name.test(tool) && pattern.test(line))?.[2]
}
