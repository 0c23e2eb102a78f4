/** Looks at one file without following a link or waiting on a pipe. */
import { createHash } from 'node:crypto'
import { closeSync, constants, fstatSync, lstatSync, readlinkSync, readSync, realpathSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import { openToRead } from '../../base/off-limits.ts'

/** Larger files are told apart by their stat data alone. */
const MAX_READ_BYTES = 32 * 2 ** 20

/** One file at one moment. */
export interface FileState {
  size: number
  mtime: number
  ctime: number
  inode: number
  link: boolean
  /** Written so recently that a further write could leave the same stat data. */
  racy: boolean
  /** Git's id for the content, if it was read. */
  hash?: string
  /** Kept for tests and their configuration only. */
  text?: string
}

/** The result of a file-system call, or undefined if the file is missing or out of reach. */
export function attempt<T>(call: () => T): T | undefined {
  try {
    return call()
  } catch {
    return undefined
  }
}

/** The stat data of a regular file or a link; null for anything else. */
export function stateOf(file: string): FileState | null {
  const stats = attempt(() => lstatSync(file, { throwIfNoEntry: false }))
  if (!stats || !(stats.isFile() || stats.isSymbolicLink())) return null
  const tick = stats.ctimeMs % 1000 === 0 ? 2000 : 20
  return {
    size: stats.size,
    mtime: stats.mtimeMs,
    ctime: stats.ctimeMs,
    inode: stats.ino,
    link: stats.isSymbolicLink(),
    racy: Math.abs(Date.now() - stats.ctimeMs) < tick,
    hash: undefined,
    text: undefined,
  }
}

/** Whether two looks found the same stat data, or both found nothing. */
export function sameStat(a: FileState | null, b: FileState | null): boolean {
  if (!a || !b) return a === b
  return a.size === b.size && a.mtime === b.mtime && a.ctime === b.ctime && a.inode === b.inode
}

/** The bytes of a regular file, or the target of a link. */
export function readBytes(file: string, link = false): Buffer | undefined {
  return attempt(() => {
    if (link) return readlinkSync(file, 'buffer')
    const descriptor = openToRead(file, constants.O_NOFOLLOW)
    try {
      const stats = fstatSync(descriptor)
      if (!stats.isFile() || stats.size > MAX_READ_BYTES) return undefined
      const bytes = Buffer.allocUnsafe(stats.size)
      return bytes.subarray(0, readSync(descriptor, bytes))
    } finally {
      closeSync(descriptor)
    }
  })
}

/** The id that Git gives to this content, so that it can be compared with the ids in Git's index. */
export function hashOf(bytes: Buffer): string {
  return createHash('sha1').update(`blob ${bytes.length}\0`).update(bytes).digest('hex')
}

/** Where a write to this absolute path lands, whether or not the file and its folders exist yet. */
export function realTarget(file: string, hops = 0): string {
  const real = attempt(() => realpathSync.native(file))
  if (real || dirname(file) === file) return real ?? file
  const folder = realTarget(dirname(file), hops)
  const dangling = hops < 8 ? attempt(() => readlinkSync(file)) : undefined
  return dangling ? realTarget(resolve(folder, dangling), hops + 1) : join(folder, basename(file))
}
