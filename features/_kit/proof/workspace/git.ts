/** What the workspace can learn from a repository's own files, without running Git. */
import { existsSync } from 'node:fs'
import { dirname, join, relative, resolve, sep } from 'node:path'
import { type FileState, readBytes } from './disk.ts'

const ENTRY = { mtime: 8, size: 36, hash: 40, flags: 60, name: 62 }

/** The top folder of the repository that holds this folder. */
export function repositoryTop(folder: string): string | undefined {
  for (let top = folder; ; top = dirname(top)) {
    if (existsSync(join(top, '.git'))) return top
    if (dirname(top) === top) return undefined
  }
}

/** The text of `info/exclude`, which linked worktrees share with their main one. */
export function readExcludes(top: string): string {
  const own = gitFolder(top)
  const common = resolve(own, readBytes(join(own, 'commondir'))?.toString().trim() ?? '')
  return readBytes(join(common, 'info', 'exclude'))?.toString() ?? ''
}

/**
 * Takes a copy of Git's index, and returns a look-up of the content id of a file that is still as Git last saw it.
 * That gives the original of a file in a large repository without having read it.
 */
export function indexedHashes(root: string): (path: string, state: FileState) => string | undefined {
  const top = repositoryTop(root)
  const index = top && readBytes(join(gitFolder(top), 'index'))
  if (!top || !index) return () => undefined
  const prefix = top === root ? '' : `${relative(top, root).replaceAll(sep, '/')}/`
  let offsets: Map<string, number> | undefined
  return (path, state) => {
    offsets ??= entryOffsets(index)
    const at = offsets.get(Buffer.from(prefix + path).toString('latin1'))
    if (at === undefined || index.readUInt32BE(at + ENTRY.size) !== state.size) return undefined
    const mtime = index.readUInt32BE(at + ENTRY.mtime) * 1000 + index.readUInt32BE(at + ENTRY.mtime + 4) / 1e6
    return Math.abs(mtime - state.mtime) < 0.01 ? index.toString('hex', at + ENTRY.hash, at + ENTRY.flags) : undefined
  }
}

/** In a linked worktree or a submodule, `.git` is a file that names the folder. */
function gitFolder(top: string): string {
  const pointer = readBytes(join(top, '.git'))?.toString()
  return resolve(top, pointer?.replace('gitdir:', '').trim() ?? '.git')
}

/** Reads versions 2 to 4 of gitformat-index(5); a damaged index gives fewer entries. */
function entryOffsets(index: Buffer): Map<string, number> {
  const offsets = new Map<string, number>()
  if (index.length < 12 || index.toString('latin1', 0, 4) !== 'DIRC') return offsets
  const compressed = index.readUInt32BE(4) === 4
  let name = ''
  let at = 12
  for (let left = index.readUInt32BE(8); left > 0 && at + ENTRY.name < index.length; left--) {
    let start = at + ENTRY.name + (index.readUInt16BE(at + ENTRY.flags) & 0x4000 ? 2 : 0)
    let dropped = compressed ? -1 : name.length
    for (let byte = 128; compressed && byte > 127; ) {
      byte = index[start++] ?? 0
      dropped = (dropped + 1) * 128 + (byte & 127)
    }
    const end = index.indexOf(0, start)
    if (end < 0 || name.length > 4096) break
    name = name.slice(0, name.length - dropped) + index.toString('latin1', start, end)
    offsets.set(name, at)
    at = compressed ? end + 1 : at + ((end - at + 8) & ~7)
  }
  return offsets
}
