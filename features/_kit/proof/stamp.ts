/** Stamps tell whether two moments saw the same source. */
import { digest } from '../base/digest.ts'
import type { Change, Changes, Stamp } from './facts.ts'

/** How many changes a stamp names one by one. */
const MAX_NAMED = 200

const depth = ({ path }: Change): number => path.split('/').length
const digestOf = (changes: readonly Change[]): string => (changes.length === 0 ? '' : digest(changes).slice(0, 16))

/** The shallowest first, since scratch files lie near the top. */
function inOrder(changes: Changes): Change[] {
  return [...changes.values()].sort((a, b) => depth(a) - depth(b) || (a.path < b.path ? -1 : 1))
}

/** The stamp of the source that has these changes on this base. */
export function stampOf({ base, changes, documents }: { base: string; changes: Changes; documents: Changes }): Stamp {
  const all = inOrder(changes)
  return {
    base,
    files: all.slice(0, MAX_NAMED),
    rest: digestOf(all.slice(MAX_NAMED)),
    documents: digestOf(inOrder(documents)),
  }
}

/** Whether two stamps are of the same source, leaving aside documents and the `scratch` files. */
export function isSameSource(a: Stamp, b: Stamp, scratch: ReadonlySet<string>): boolean {
  if (a.base !== b.base || a.rest !== b.rest) return false
  const [left = [], right = []] = [a, b].map(({ files }) => files.filter(({ path }) => !scratch.has(path)))
  const isMatched = ({ path, version }: Change, at: number): boolean =>
    right[at]?.path === path && right[at].version === version
  return left.length === right.length && left.every(isMatched)
}

/** Whether a stamp is of the base itself, with no change but `scratch` files. */
export function isBase({ files, rest, documents }: Stamp, scratch: ReadonlySet<string>): boolean {
  return rest === '' && documents === '' && files.every(({ path }) => scratch.has(path))
}

/** The version that a file had at a stamp; undefined if it was as on the base. */
export function versionAt({ files }: Stamp, path: string): string | undefined {
  return files.find((file) => file.path === path)?.version
}
