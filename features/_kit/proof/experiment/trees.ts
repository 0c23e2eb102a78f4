/** The trees that the experiments try, each as the files that differ from the workspace. Null removes a file. */

import { type Revision, rustParts } from '../test-changes.ts'
import { renamed, takenUp } from '../weakening/renames.ts'
import { changedLines } from '../weakening/revision.ts'
import { hasInlineTests, roleOf } from '../weakening/roles.ts'
import { readSource } from '../weakening/source.ts'

export type Tree = Map<string, string | Buffer | null>

/** The changed files by side. A Rust file with tests in it is on both. */
export interface Sides {
  tests: Revision[]
  /** The changed files that say how tests run, and that were changed in that respect. */
  configuration: Revision[]
  source: Revision[]
}

/** A shell stops at the first line, and nothing parses the second. */
const GARBAGE = 'exit 97\n)]} broken on purpose {[(\n'

/** Parts the change. `listed` are the paths whose test changes were listed, and `reliedOn` the check's own files. */
export function sidesOf(
  revisions: readonly Revision[],
  listed: ReadonlySet<string>,
  reliedOn: ReadonlySet<string>,
): Sides {
  const sides: Sides = { tests: [], configuration: [], source: [] }
  for (const revision of revisions) {
    const { path, before, after } = revision
    const role = roleOf(path)
    if (hasInlineTests(path)) {
      const [old, now] = [rustParts(before), rustParts(after)]
      if (old.tests !== now.tests) sides.tests.push(revision)
      if (old.source !== now.source || revision.unread) sides.source.push(revision)
    } else if (role === 'config' && !/\.(?:py|[cm]?[jt]sx?)$/.test(path))
      (listed.has(path) ? sides.configuration : sides.source).push(revision)
    else (role || reliedOn.has(path) ? sides.tests : sides.source).push(revision)
  }
  return sides
}

/** A Rust file with the code of one text and the tests of another. */
function spliced(code: string | undefined, tests: string | undefined): string | null {
  return code === undefined ? null : [rustParts(code).source, rustParts(tests).tests, ''].join('\n')
}

/** The new source under the original tests, which are given the names that both the source and the tests took up. */
export function withOriginalTests({ tests, configuration, source }: Sides, andConfiguration: boolean): Tree {
  const reading = readSource(source)
  let step = reading.next()
  while (!step.done) step = reading.next()
  const { renames } = step.value
  const tree: Tree = new Map()
  for (const { path, before, after } of tests) {
    const isInline = hasInlineTests(path)
    const [old, now] = isInline ? [rustParts(before).tests, rustParts(after).tests] : [before, after]
    const isCode = roleOf(path) !== 'data'
    const text = old && now && isCode ? renamed(old, takenUp(renames, old, now)) : old
    // A Rust file that is gone was all tests, or took its code with it.
    if (isInline) tree.set(path, spliced(after ?? (rustParts(before).source ? undefined : ''), text))
    else tree.set(path, text ?? null)
  }
  for (const { path, before } of andConfiguration ? configuration : []) tree.set(path, before ?? null)
  return tree
}

/** The files with a change to their tests that `withOriginalTests` leaves as it is. */
export function unrestoredIn({ tests, configuration }: Sides, changes: readonly { path: string }[]): string[] {
  const losesDocTest = ({ path, before, after }: Revision): boolean =>
    hasInlineTests(path) && changedLines(before, after).lost.some((line) => /^\s*\/\/[/!].*(?:assert|```)/.test(line))
  const restored = new Set([...tests, ...configuration].flatMap((one) => (losesDocTest(one) ? [] : one.path)))
  return [...new Set(changes.map(({ path }) => path))].filter((path) => !restored.has(path))
}

/** The original source under the new tests. What cannot be read, such as a large lock file, stays as it is. */
export function withOriginalSource({ source }: Sides): Tree {
  const textOf = ({ path, before, after }: Revision): string | null =>
    hasInlineTests(path) && after !== undefined ? spliced(before, after) : (before ?? null)
  return new Map(source.flatMap((revision) => (revision.unread ? [] : [[revision.path, textOf(revision)]])))
}

/** These files, such that nothing can load or run them. */
export function withBroken(paths: readonly string[]): Tree {
  return new Map(paths.map((path) => [path, GARBAGE]))
}
