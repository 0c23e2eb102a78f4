/**
 * Whether a pass can have exercised a change. A file is missed where the workspace shows that it cannot have, and where
 * that is left open though a plainer run would settle it.
 */

import { picomatch } from '../../base/libraries.ts'
import { literally } from '../../base/patterns.ts'
import type { Check, Scope } from '../../shell/facts.ts'
import { isAbsolute, isComputed } from '../../shell/paths.ts'
import type { Changes, Extent, Miss } from '../facts.ts'
import { extentOf } from './extent.ts'
import { danglingIn, ignoredImportsIn } from './imports.ts'
import { RUST } from './languages.ts'
import { Misses } from './misses.ts'
import { packagesOf } from './packages.ts'
import { runsOf } from './runs.ts'
import { testsIn } from './selection.ts'
import { isWithin, type Project, Survey, Texts } from './survey.ts'
import { unmergeableIn } from './unmergeable.ts'
import { isUsed } from './uses.ts'

export type { Project }

export interface Reach extends Extent {
  /** Changed files that the workspace shows this run cannot have exercised, and why. */
  missed: Miss[]
}

/** Answers questions about one session's project, and remembers the files that it has read while they stay the same. */
export class Reader {
  readonly #texts = new Texts()

  /** What a check covered. Call it right after a passing run, with the disk as the run left it. */
  async reachOf(typed: Check, changes: Changes, project: Project): Promise<Reach> {
    if (isLost(typed)) return { missed: [...changes.keys()].map((path) => ({ path, why: 'unknown-folder' })) }
    const checkout = checkoutOfCheck(typed, project)
    const survey = await this.#survey(project, checkout)
    const check = {
      ...typed,
      scope: typed.scope && moved(typed.scope, checkout),
      parts: typed.parts?.map((part) => moved(part, checkout)),
    }
    const isHere = (path: string): boolean => checkoutOf(path, project) === checkout
    const here = [...changes.values()].filter(({ path }) => isHere(path))
    const local = here.map((change) => ({ ...change, path: change.path.slice(checkout.length) }))
    const runs = await runsOf(survey, await unrolled(survey, check))
    // A folder above the workspace, or one named by a variable, may hold anything.
    const placed = runs.map((run) =>
      isAbsolute(run.dir) || /^\.\.|\$/.test(run.dir) ? { ...run, dir: '.', language: undefined } : run,
    )
    const misses = new Misses(
      survey,
      check,
      placed,
      local.map(({ path }) => path),
    )
    const found: Miss[] = []
    for (const change of local) {
      const why = await misses.of(change)
      const miss = why ? { why } : await misses.doubtOf(change)
      if (miss) found.push({ ...miss, path: change.path })
      await survey.pause()
    }
    const imports = [
      ...(await danglingIn(survey, local)),
      ...(await ignoredImportsIn(survey, local)),
      ...(await unmergeableIn(survey, local)),
    ]
    const missed = [...new Map([...found, ...imports].map((miss) => [miss.path, miss])).values()].map(
      ({ path, why, by }): Miss => ({ path: checkout + path, why, ...(by && { by: checkout + by }) }),
    )
    for (const path of changes.keys()) if (!isHere(path)) missed.push({ path, why: 'other-checkout' })
    return { missed, ...(check.kind === 'suite' && (await extentOf(survey, check, placed, () => misses.selections()))) }
  }

  /** Whether the project has tests of its own that a runner would run. */
  async hasTests(project: Project): Promise<boolean> {
    const survey = await this.#survey(project, '')
    if ((await survey.tests()).length > 0) return true
    for (const path of await testsIn(survey, RUST))
      if (/#\[(?:\w+::)?\w*test/.test((await survey.open(path))?.text ?? '')) return true
    return /^[ \t]*(?:add_test|gtest_discover_tests|test)\s*\(/im.test(
      `${survey.text('CMakeLists.txt')}\n${survey.text('meson.build')}`,
    )
  }

  /** Whether the remaining source imports, includes, lists, names or implicitly uses a file that was just removed. */
  async isNeeded(path: string, project: Project): Promise<boolean> {
    const checkout = checkoutOf(path, project)
    return isUsed(await this.#survey(project, checkout), path.slice(checkout.length))
  }

  /** One checkout as a project by itself. */
  async #survey(project: Project, checkout: string): Promise<Survey> {
    const whole = new Survey(project, this.#texts)
    if (project.checkouts.length === 0) return whole
    const files = await whole.filter((path) => checkoutOf(path, project) === checkout)
    const own: Project = {
      root: checkout ? `${project.root}/${checkout.slice(0, -1)}` : project.root,
      files: files.map((path) => path.slice(checkout.length)),
      checkouts: [],
      isIgnored: (path) => project.isIgnored(checkout + path),
      original: (path) => project.original(checkout + path),
    }
    return new Survey(own, this.#texts)
  }
}

/** Whether a check ran in a folder that only running its command would show. A script is known by what it loads. */
function isLost({ kind, scope, folders }: Check): boolean {
  if (!scope || folders || kind === 'script' || !isComputed(scope.dir)) return false
  return scope.targets.length === 0 || scope.targets.some(isComputed)
}

/** A check that a loop runs in several folders, as one part for each. A glob stands for the packages that it matches. */
async function unrolled(survey: Survey, check: Check): Promise<Check> {
  const { scope, folders } = check
  if (!scope || !folders) return check
  const packages = (await packagesOf(survey)).map(({ dir }) => dir)
  const lists = folders.map((folder) =>
    survey.stat(folder) ? [folder] : packages.filter((dir) => picomatch()(folder)(dir)),
  )
  if (lists.some(({ length }) => length === 0)) return check
  const parts = lists
    .flat()
    .map((dir) => ({ ...scope, dir, targets: scope.targets.map((path) => path.replace(scope.dir, () => dir)) }))
  return { ...check, scope: undefined, parts }
}

/** The prefix of the linked worktree that holds a path; empty for the main checkout. */
function checkoutOf(path: string, { checkouts }: Project): string {
  return checkouts.reduce(
    (found, prefix) => (`${path}/`.startsWith(prefix) && prefix.length > found.length ? prefix : found),
    '',
  )
}

/** The checkout that a check ran in, or that its arguments point into. */
function checkoutOfCheck({ scope, parts, key }: Check, project: Project): string {
  const named = project.checkouts.filter((prefix) =>
    new RegExp(`(?:^|[\\s'"=/])${literally(prefix.slice(0, -1))}(?![\\w.-])`).test(key),
  )
  return checkoutOf((scope ?? parts?.[0])?.dir ?? '.', project) || (named[0] ?? '')
}

/** A scope as seen from a checkout. */
function moved(scope: Scope, checkout: string): Scope {
  if (checkout === '') return scope
  const home = checkout.slice(0, -1)
  const move = (path: string): string => (isWithin(home, path) ? path.slice(checkout.length) || '.' : path)
  const targets = scope.targets.map(move).filter((path) => path !== '.')
  return { ...scope, tool: scope.tool.replaceAll(checkout, ''), dir: move(scope.dir), targets }
}
