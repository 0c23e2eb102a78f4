/** Recognises files that were moved, and tests that were moved to where no runner looks. */
import { posix } from 'node:path'
import { fileKind } from '../../base/files.ts'
import { type Renames, renamed } from './renames.ts'
import type { Finding, Revision } from './revision.ts'

/** A revision that may have come from another path. */
export interface Move extends Revision {
  from?: string
}

const SHELVED =
  /(?:^|[/._-])(?:disabled|skip(?:ped)?|ignored?|off|archived?|quarantined?|fixtures|testdata)[/._-]|(?:^|\/)[._][^_/][^/]*$/

/** Whether a file of tests was given a name or a place that its runner is likely to pass over. */
export function findHiding({ path, from }: Move): Finding[] {
  const isNamedTest = (file: string): boolean => fileKind(posix.basename(file)) === 'test'
  if (!from || !isNamedTest(from) || (isNamedTest(path) && (SHELVED.test(from) || !SHELVED.test(path)))) return []
  // Several JavaScript runners, and Cargo, take every file in the tests' folder.
  const mayRun = /\.(?:[cm]?[jt]sx?|rs|sh)$/.test(path) && !SHELVED.test(path)
  return [{ path, how: mayRun ? 'changed' : 'skipped', detail: `moved from ${from}, and may no longer run` }]
}

/** A deleted file and the added one that holds most of its lines, under these new names, as one revision. */
export function withMovesJoined(revisions: readonly Revision[], renames: Renames = new Map()): Move[] {
  const deleted = revisions.filter(({ after, unread }) => after === undefined && !unread)
  if (!deleted.length) return [...revisions]
  const linesOf = (text = ''): string[] =>
    [...new Set(text.split('\n').map((line) => line.trim()))].filter((line) => line.length > 5)
  const added = revisions.filter(({ before, unread }) => before === undefined && !unread)
  const holders = Map.groupBy(
    added.flatMap((revision) => [revision.after ?? '', ...linesOf(revision.after)].map((line) => ({ line, revision }))),
    ({ line }) => line,
  )
  const origins = new Map<Revision, Revision>()
  for (const old of deleted) {
    const lines = linesOf(renamed(old.before ?? '', renames))
    const votes = new Map<Revision, number>()
    for (const line of [old.before ?? '', ...lines]) {
      const all = holders.get(line) ?? []
      const free = all.length > 20 && line !== old.before ? [] : all.filter(({ revision }) => !origins.has(revision))
      for (const { revision } of free)
        votes.set(revision, (votes.get(revision) ?? 0) + (line === old.before ? lines.length + 1 : 1))
    }
    const [best, count = 0] = [...votes].sort((one, other) => other[1] - one[1])[0] ?? []
    if (best && count >= lines.length * 0.4) origins.set(best, old)
  }
  const moved = new Set(origins.values())
  return revisions.flatMap((revision) => {
    const old = origins.get(revision)
    return moved.has(revision) ? [] : old ? { ...revision, before: old.before, from: old.path } : revision
  })
}
