/**
 * A run of some tests may reach a file that no import leads to: through a framework, a computed import, or more files
 * than are read. Only running it would tell, so the file's own tests decide: if it has any, one of them must have run.
 */

import { posix } from 'node:path'
import { upFrom } from '../../base/paths.ts'
import type { Miss } from '../facts.ts'
import { isTestFile, type Language, languageOf, PYTHON } from './languages.ts'
import { append, moduleOf } from './modules.ts'
import type { Run } from './runs.ts'
import { testsIn } from './selection.ts'
import type { Survey } from './survey.ts'
import { userTest } from './uses.ts'

const MAX_CANDIDATES = 30

/** The runners that set up a whole application first, by the language of the tests that their arguments pick. */
const FRAMEWORKS: ReadonlyMap<string, Language | undefined> = new Map([
  ['manage.py test', PYTHON],
  ['tox', PYTHON],
  ['nox', PYTHON],
  ['rails test', languageOf('.rb')],
  ['artisan test', languageOf('.php')],
])

/** A framework's run of some tests, with their language. Any other run is given back as it is. */
export function loadsByConvention(run: Run): Run {
  const language = FRAMEWORKS.get(run.tool)
  return language && run.targets.length > 0 ? { ...run, language } : run
}

const squeezed = (name: string): string => name.toLowerCase().replace(/[_-]/g, '')

/** What a test is named after: `money` for `test_money.py`, `money.spec.ts` and `MoneyTests.java`. */
function subjectOf(test: string): string {
  const stem = posix.basename(test).replace(/\..*/, '')
  return squeezed(stem.replace(/^[Tt]est_?|_(?:test|spec)s?$|(?:Tests?|Spec|IT)$/, ''))
}

/** The folder that a test speaks for: `shop` for `shop/tests.py` and `shop/tests/test_views.py`. */
const homeOfTest = (test: string): string => posix.dirname(test.replace(/(?:^|\/)(?:tests?|spec|__tests__)\/.*/, '/-'))

/** A language's tests by what they are named after, and by the folder that they speak for. */
function indexOf(survey: Survey, language: Language): Promise<Map<string, string[]>> {
  return survey.once(`index ${language.extensions}`, async () => {
    const index = new Map<string, string[]>()
    await survey.each(await testsIn(survey, language), (test) => {
      append(index, subjectOf(test), test)
      // The top of a project holds everything, and so says nothing.
      if (!/^(?:[./]|(?:.*\/)?src)$/.test(homeOfTest(test))) append(index, `${homeOfTest(test)}/`, test)
    })
    return index
  })
}

/** The test files that are named after a file. */
export async function testsNamedAfter(survey: Survey, path: string, language: Language): Promise<string[]> {
  return (await indexOf(survey, language)).get(squeezed(posix.basename(moduleOf(path)))) ?? []
}

/**
 * Why the tests that `ran` do not vouch for a file that they are not seen to reach; undefined if they do. A file with no
 * test of its own is vouched for if they load code that they do not name.
 */
export async function untracedIn(
  survey: Survey,
  path: string,
  language: Language,
  ran: ReadonlySet<string>,
  isDynamic: boolean,
): Promise<Omit<Miss, 'path'> | undefined> {
  if (ran.has(path)) return undefined
  if (isTestFile(path)) return { why: 'not-reached' }
  const index = await indexOf(survey, language)
  const named = await testsNamedAfter(survey, path, language)
  const beside =
    upFrom(posix.dirname(path))
      .map((folder) => index.get(`${folder}/`))
      .find(Boolean) ?? []
  const own = [...named, ...beside]
  if (own.some((test) => ran.has(test))) return undefined
  const isUser = userTest(path)
  const userAmong = async (tests: readonly string[]): Promise<string | undefined> => {
    for (const test of tests.slice(0, MAX_CANDIDATES)) {
      const source = await survey.open(test, true)
      if (source && isUser(source)) return test
    }
    return undefined
  }
  // A large project that links by symbol is not walked at all.
  if (await userAmong([...ran])) return undefined
  const by = await userAmong(own)
  if (by) return { why: 'untraced', by }
  return isDynamic ? undefined : { why: 'too-large' }
}
