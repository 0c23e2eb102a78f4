/** The table of how runners name their failing tests. Each reader is tried only when the output holds its hint. */

import { groupsOf, matching, type Named, oneEach, qualified, type Reader, sections, sumOf } from './named.ts'
import { flatTap, nodeSpec, nodeTap } from './node.ts'

const JEST_LINE = /^ ?(?:(FAIL|PASS) +(\S.*?)(?: \([\d.]+ m?s.*\))?| {1,2}● (\S.*))$/gm

function jest(text: string): Named {
  const tests: string[] = []
  const unloaded: string[] = []
  const files = new Set<string>()
  let file = ''
  for (const [status, path = '', title] of groupsOf(text, JEST_LINE)) {
    if (status) file = status === 'FAIL' ? path : ''
    else if (file && title !== 'Console') {
      files.add(file)
      if (title === 'Test suite failed to run') unloaded.push(file)
      else tests.push(qualified(file, title))
    }
  }
  const isWhole = files.size === sumOf(text, /^Test Suites: +(\d+) failed/gm)
  return { names: [...tests, ...unloaded], explains: isWhole ? new Set(tests).size : undefined }
}

/** Vitest counts files and suites that failed by themselves apart from tests. */
function vitest(text: string): Named {
  const failures = sections(text, /^⎯+ Failed (?:Suites|Tests) \d+ ⎯+$/m, /^ *Test Files /m)
  const names = groupsOf(failures, /^ FAIL +(.*?)(?: \[ .* \])?$/gm).map(([name = '']) => name.replaceAll(' > ', ' › '))
  const suites = sumOf(text, /^⎯+ Failed Suites (\d+) /gm)
  const hasFirst = (/⎯\[(\d+)\/\d+\]⎯/.exec(failures)?.[1] ?? '1') === '1'
  return { names, explains: hasFirst ? new Set(names).size - suites : undefined }
}

const BUN_LINE =
  /^(?:(?:::group::)?(\S+\.[cm]?[jt]sx?):|(?:\(fail\)|✗) (.*?)(?: \[[\d.]+m?s\])?|(# Unhandled error .*)|\d+ tests? (?:failed|skipped|todo):)$/gm

/** Bun counts a file that fails to load twice, as a failure and as an error. */
function bun(text: string): Named {
  const names: string[] = []
  let unloaded = 0
  let file = ''
  for (const [path = '', title = '', unhandled] of groupsOf(text, BUN_LINE)) {
    if (!title && !unhandled) file = path
    else if (file) names.push(qualified(file, title.replaceAll(' > ', ' › ')))
    if (unhandled) unloaded++
  }
  return { names, explains: new Set(names).size + unloaded }
}

function mocha(text: string): Named {
  const failures = sections(text, /^ {2}\d+ failing$/m, /^ {2}\d+ passing/m)
  const titles = groupsOf(failures, /^ {2}\d+\) ((?:.*\n(?= {7})){0,20}?.*):\n(?! {7})/gm)
  return oneEach(titles.map(([title = '']) => qualified(...title.split(/\n */))))
}

/** AVA runs a failure's message on from its title, and prints the title alone further down. */
function ava(text: string): Named {
  const headings = new Set(groupsOf(text, /^\n {2}(\S.*)$/gm).flat())
  const tests = groupsOf(text, /^ {2}[✘✖] \[fail\]: (.*)$/gm).flatMap(([line = '']) => {
    const ends = Array.from(line.matchAll(/ |$/g), ({ index }) => index)
    return ends.map((end) => line.slice(0, end)).findLast((title) => headings.has(title)) ?? []
  })
  const unloaded = groupsOf(text, /^ {2}[✘✖] (\S+) exited with a non-zero exit code/gm).flat()
  return { ...oneEach(tests), names: [...tests, ...unloaded] }
}

/** Deno lists the steps that failed, and counts the tests that hold them. */
function deno(text: string): Named {
  const list = sections(text, /^ FAILURES$/m, /^FAILED \|/m)
  const entries = groupsOf(list, /^(?:(.*) => (.*):\d+:\d+|(\S+) \(uncaught error\))$/gm)
  const paths = entries.map(([title = '', file, unloaded]) => [file || unloaded, ...title.split(' ... ')])
  const names = paths.map((path) => qualified(...path))
  const tests = new Set(paths.map(([file, test]) => qualified(file, test)))
  return { names, explains: new Set(names).size === names.length ? tests.size : undefined }
}

function playwright(text: string): Named {
  const list = sections(text, /^ {2}\d+ failed$/m, /^ {0,3}\S/m)
  return matching(/^ {4}(.*?):\d+:\d+ › (.*?)(?: ─+)?$/gm)(list)
}

const PYTEST_CASE = String.raw`::[^\s[]+(?:\[.*?\])?`
const PYTEST_FILE = String.raw`[^\s:]+\.\w+`
const PYTEST_SUMMARY = new RegExp(`^(FAILED|ERROR) (${PYTEST_FILE}(?:${PYTEST_CASE})?)(?: - .*)?$`, 'gm')
const PYTEST_VERBOSE = new RegExp(String.raw`^(${PYTEST_FILE}${PYTEST_CASE}) (FAILED|ERROR)\b`, 'gm')
/** `SUBFAILED[message] (i=1) test_a.py::test_adds - assert 1 == 0` */
const PYTEST_SUBTEST = new RegExp(String.raw`^SUBFAILED([[(].*?[\])]) (${PYTEST_FILE}${PYTEST_CASE})(?: - .*)?$`, 'gm')

/** A test that fails and then breaks in its teardown is counted twice. Each subtest is counted, and named by itself. */
function pytest(text: string): Named {
  const verbose = groupsOf(text, PYTEST_VERBOSE).map((entry) => entry.toReversed())
  const tests = [...groupsOf(text, PYTEST_SUMMARY), ...verbose]
  const subtests = groupsOf(text, PYTEST_SUBTEST).map(([label, id]) => `${id} ${label}`)
  return {
    names: [...tests.map(([, id = '']) => id), ...subtests],
    explains: new Set([...tests.map(String), ...subtests]).size,
  }
}

/** Python prints `test_a (module.Class.test_a)` from 3.11, and `test_a (module.Class)` before. */
function unittest(text: string): Named {
  const entries = groupsOf(text, /^={20,}\n(?:FAIL|ERROR|UNEXPECTED SUCCESS): (\S+) \(([\w.]+)\)(.*)$/gm)
  return oneEach(
    entries.map(([method = '', owner = '', subtest]) => {
      if (owner.startsWith('unittest.loader.')) return method
      return `${owner.endsWith(`.${method}`) ? owner : `${owner}.${method}`}${subtest}`
    }),
  )
}

const GO_LINE = /^(?: *--- FAIL: (\S+) \(.*|(FAIL)|(FAIL|ok {2})[\t ]+(\S+)[\t ].*)$/gm

/** Go counts nothing but packages. One that ran to its end prints a bare `FAIL` before its own line. */
function go(text: string): Named {
  const names: string[] = []
  let tests: string[] = []
  let hasEnded = false
  let explains = 0
  for (const [test, end, status, name] of groupsOf(text, GO_LINE)) {
    if (test) tests.push(test)
    hasEnded = status ? hasEnded : Boolean(end)
    if (!status) continue
    const parents = new Set(tests.flatMap((id) => Array.from(id.matchAll(/\//g), ({ index }) => id.slice(0, index))))
    if (status === 'FAIL') for (const id of tests) if (!parents.has(id)) names.push(qualified(name, id))
    if (status === 'FAIL' && hasEnded && tests.length > 0) explains++
    tests = []
    hasEnded = false
  }
  return { names, explains }
}

/** What a name leaves out of the flags that pick a target: `-p cart --test it` gives `cart test it`. */
const CARGO_FLAG = / ?--lib$|(?<=^| )--?(?:p )?/g

/** Cargo names each failed target on its other stream, so the two are paired by their order. */
function cargo(text: string): Named {
  const lists = groupsOf(text, /^failures:\n((?: {4}.*\n)+)\ntest result: FAILED/gm).flat()
  const targets = groupsOf(text, /^error: (?:doc)?test failed, to rerun pass [`'](.*)[`']$/gm).flat()
  if (lists.length !== targets.length) return { names: [] }
  return oneEach(
    lists.flatMap((list, at) =>
      groupsOf(list, /^ {4}(.*?)(?: \(line \d+\).*)?$/gm).map(([test]) =>
        qualified(targets[at]?.replace(CARGO_FLAG, ''), test),
      ),
    ),
  )
}

function nextest(text: string): Named {
  const list = sections(text, /^ +Summary \[.*$/m, /^\S/m)
  const entry = /^ +(?:TRY \d+ )?(?:FAIL|TIMEOUT|ABORT|SIG[A-Z]+|LEAK-FAIL) \[.*?\] (?:\(.*?\) )?(\S+) +(.*)$/gm
  return matching(entry)(list)
}

/** Surefire prints `Class.test` from version 3, and `test(Class)` before. */
function maven(text: string): Named {
  const entries = groupsOf(
    text,
    /^(?:\[ERROR\] )?(?!Tests run|\[)(\S.*?) (?:--| ?)? ?Time elapsed: .*<<< (?:FAILURE|ERROR)!$/gm,
  )
  return oneEach(entries.map(([name = '']) => name.replace(/^([^.(]+)\(([\w$]+(?:\.[\w$]+)*)\)$/, '$2.$1')))
}

function rspec(text: string): Named {
  const examples = groupsOf(text, /^rspec '?(?:\.\/)?(\S+?)(?::\d+|\[[\d:]+\])'? # (.*)$/gm).map(([file, title = '']) =>
    qualified(file, title.replace(/(?<=\.rb):\d+|:0x[\da-f]+/g, '')),
  )
  const unloaded = groupsOf(text, /^An error occurred while loading (?:\.\/)?(\S+)\.(?: |$)/gm).flat()
  return { ...oneEach(examples), names: [...examples, ...unloaded] }
}

/** Minitest numbers the examples of a spec in the order of their lines. */
function minitest(text: string): Named {
  const entries = groupsOf(text, /^(?: *\d+\) )?(?:Failure|Error):\n(\S.*?#.*?)(?: \[.*:\d+\])?:$/gm)
  return oneEach(entries.map(([name = '']) => name.replace(/#test_\d{4}_/, '#')))
}

function phpunit(text: string): Named {
  const list = sections(text, /^There (?:was|were) \d+ (?:error|failure)s?:$/m, /^There (?:was|were) \d/m)
  const entries = groupsOf(list, /^\d+\) ([\w\\]+::\w+(?:(?: with data set )?(?:#\d+|".*?"))?|\w+\([\w.$]+\))/gm)
  return oneEach(entries.flat())
}

const unity: Reader = (text, local) => {
  const entries = groupsOf(text, /^[.!]*?([^\s!:]*[^\s!:.]\.c\w*):\d+:(\w+(?:\(.*?\))?):FAIL\b/gm)
  return oneEach(entries.map(([file = '', test]) => qualified(local(file), test)))
}

export const READERS: readonly (readonly [hint: string, read: Reader])[] = [
  [' failureType: ', nodeTap],
  ['✖ failing tests:', nodeSpec],
  ['not ok ', flatTap],
  ['  ● ', jest],
  ['⎯ Failed ', vitest],
  [' fail\n', bun],
  [' failing\n', mocha],
  ['  ─\n', ava],
  ['\n  Message:', matching(/^\d+\) (.*)\n {2}Message:/gm)], // Jasmine
  [' FAILURES\n', deno],
  [' failed\n    ', playwright],
  ['.py', pytest],
  ['====\n', unittest],
  ['--- FAIL: ', go],
  ['\ntest result: FAILED', cargo],
  ['Summary [', nextest],
  ['Time elapsed: ', maven],
  [' FAILED\n', matching(/^(?!> Task)(\S.*?) > (.*) FAILED$/gm)], // Gradle
  ['  Failed ', matching(/^ {2}Failed (\S.*?) \[(?:< )?\d[\w .]*\]$/gm)], // dotnet
  ['[-] ', matching(/^ *\[-\] (.*?) [\d.]+m?s \(.*\)$/gm)], // Pester
  ['Test Case ', matching(/^Test Case '(.*)' failed /gm)], // XCTest
  [' failed after ', matching(/^\S{1,2} +Test (?!run with)(.*) failed after /gm)], // Swift Testing
  [' example', rspec],
  [' runs, ', minitest],
  [') test ', matching(/^ +\d+\) test (.* \([\w.]+\))$/gm)], // ExUnit
  ['\nThere w', phpunit],
  ['The following tests FAILED', matching(/^\t *\d+ - (.*) \((?!Skipped|Disabled)[\w ]+\)(?: .*)?$/gm)], // CTest
  ['\nOk: ', matching(/^ *\d+\/\d+ (\S.*?) +(?:FAIL|TIMEOUT|ERROR|UNEXPECTEDPASS) +[\d.]+s/gm)], // Meson
  ['[  FAILED  ] ', matching(/^\[ {2}FAILED {2}\] ([\w/]+\.[\w/]+)/gm)], // GoogleTest
  [':FAIL', unity],
]
