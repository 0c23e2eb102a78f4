/** Short names for what a file holds, and for what a whole tree does. */

/**
 * A mode (`-` plain, `x` executable, `l` link) and then an id: Git's for the content, or `?` and the stat data for a
 * file that was not read. Null is a file that does not exist.
 */
export type Version = string | null

/** A file that existed, of which nothing more is known. */
export const LOST = '-?'

/** The version that a mode and an object id of Git's stand for. A submodule is no file. */
export function versionInGit(mode: string, id: string): Version {
  if (mode === '120000') return `l${id}`
  return mode.startsWith('100') ? (mode === '100755' ? 'x' : '-') + id : null
}

/** The content id of a version, if its content was ever known. */
export function idOf(version: Version): string | undefined {
  return version && version[1] !== '?' ? version.slice(1) : undefined
}

/** One file's share of a tree's digest. Shares combine by XOR, so one can be taken out again without the others. */
export function shareOf(path: string, version: Version, seed = 0): number {
  if (version === null) return 0
  let hash = 0x811c9dc5 ^ seed
  for (let at = 0; at < path.length; at++) hash = Math.imul(hash ^ path.charCodeAt(at), 0x01000193)
  for (let at = 0; at < version.length; at++) hash = Math.imul(hash ^ version.charCodeAt(at), 0x01000193)
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b)
  return hash ^ (hash >>> 13)
}
