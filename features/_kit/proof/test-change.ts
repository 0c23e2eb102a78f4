/** One change to the tests, and which tests it bears on. */
import type { Finding } from './weakening/revision.ts'

const LEAVES_TESTS_OUT =
  /gained --?(?:deselect|skip|ignore|[kt]\b|grep|run\b)|test-?(?:skip|name|path)|skips|tests out|disables a test|failures|no longer fail/i

/** The detail of a change to a file that is binary or too large, or whose original is lost. */
export const UNCOMPARED = 'it changed, and could not be compared'

/** What was done to some tests in one file. */
export interface TestChange {
  path: string
  /** `edited` is in a way that the rules cannot explain: another input, set-up, fixture, mock or helper. */
  kind: 'harmless' | 'weakened' | 'edited'
  how: 'added' | 'strengthened' | 'renamed' | 'moved' | 'reformatted' | Finding['how']
  /** The existing tests that it bears on, by their names in the source; empty if it may bear on any. */
  tests: string[]
  /** For an edit, the tests that came with this change, which it cannot have been made to pass. */
  newTests?: string[]
  /** Something was added, and nothing taken away. */
  isAddition?: true
  /** One line of at most 160 characters. */
  detail: string
  /** The part that differs, as `-` and `+` lines, in at most 1,000 characters. */
  diff: string
  /** The person asked for it. */
  asked: boolean
}

/** Whether a loosened setting, by its detail, stops tests from running or from failing. */
export function leavesTestsOut(detail: string): boolean {
  return LEAVES_TESTS_OUT.test(detail)
}

/** Whether a change touches one of these failing tests, named as runners print them. */
export function bearsOn({ tests, newTests = [] }: TestChange, failing: readonly string[]): boolean {
  if (!tests.length)
    return failing.some((printed) => !newTests.some((name) => plainName(printed).endsWith(plainName(name))))
  return failing.some((printed) => tests.some((name) => namePattern(name).test(plainName(printed))))
}

/** A name without what runners change in it: case, punctuation, and the underscores that Go puts for spaces. */
function plainName(name: string): string {
  return `\0${name
    .toLowerCase()
    .replace(/\s+|_/g, ' ')
    .replace(/ *[^\p{L}\d ]+ */gu, '\0')}\0`.replace(/\0+/g, '\0')
}

/** Finds a name as whole words, and with anything where a title has a placeholder. */
function namePattern(name: string): RegExp {
  const pieces = name
    .split(/%[\w#]|\$\{[^}]*\}|\$\w+|#\{[^}]*\}/)
    .map((piece) => plainName(piece).split(/[\0 ]/).filter(Boolean).join('[\0 ]+'))
  // A title that is a variable may stand for any name.
  return new RegExp(/^(?:\w+\.)?(?:name|title|desc\w*)$/i.test(name) ? '' : `[\0 ]${pieces.join('.*')}\0`)
}
