/** Looks at files without following a link, waiting on a pipe or holding the event loop. */
import { isUtf8 } from 'node:buffer'
import { createHash } from 'node:crypto'
import * as fs from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import { setImmediate } from 'node:timers/promises'
import { openToRead } from '../../base/off-limits.ts'

const MAX_READ_BYTES = 32 * 2 ** 20
const CHUNK_BYTES = 256 * 1024
const SLICE_MS = 2
/** A byte of a name that is not UTF-8 stands in a path as the lone surrogate of this code plus the byte. */
const RAW_BYTE = 0xdc00

/** One file or folder at one moment. */
export interface FileState {
  size: number
  mtime: number
  ctime: number
  inode: number
  link: boolean
  executable: boolean
  /** It has other hard links. */
  shared: boolean
  /** Written so recently that a further write could leave the same stat data. */
  racy: boolean
}

let sliceEnd = 0

/** Whether the event loop has waited long enough. In a long loop: `if (isDue()) await rest()`. */
export function isDue(): boolean {
  return performance.now() > sliceEnd
}

/** Gives the event loop a turn. */
export async function rest(): Promise<void> {
  await setImmediate()
  sliceEnd = performance.now() + SLICE_MS
}

/** The result of a file-system call, or undefined if the file is missing or out of reach. */
export function attempt<T>(call: () => T): T | undefined {
  try {
    return call()
  } catch {
    return undefined
  }
}

/** A name as a string from which `onDisk` gets the same bytes back, even if they are not UTF-8. */
export function nameOf(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString()
  let name = ''
  for (let at = 0; at < bytes.length; ) {
    const length = [1, 2, 3, 4].find((count) => isUtf8(bytes.subarray(at, at + count)))
    name += length ? bytes.toString('utf8', at, at + length) : String.fromCharCode(RAW_BYTE + bytes.readUInt8(at))
    at += length ?? 1
  }
  return name
}

/** A path as the file system wants it. */
export function onDisk(path: string): string | Buffer {
  if (path.isWellFormed() || process.platform === 'win32') return path
  const bytes = (char: string): Buffer => (char.isWellFormed() ? Buffer.from(char) : Buffer.of(char.charCodeAt(0)))
  return Buffer.concat([...path].map(bytes))
}

/** The stat data of a path: null if nothing is there, undefined if that cannot be told. */
export function statsOf(path: string): fs.Stats | null | undefined {
  try {
    return fs.lstatSync(onDisk(path), { throwIfNoEntry: false }) ?? null
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ENOTDIR' ? null : undefined
  }
}

/** What is kept of stat data. */
export function stateFrom(stats: fs.Stats): FileState {
  const tick = stats.ctimeMs % 1000 === 0 ? 2000 : 20
  return {
    size: stats.size,
    mtime: stats.mtimeMs,
    ctime: stats.ctimeMs,
    inode: stats.ino,
    link: stats.isSymbolicLink(),
    executable: (stats.mode & 0o100) !== 0,
    shared: stats.nlink > 1,
    racy: Math.abs(Date.now() - stats.ctimeMs) < tick,
  }
}

/** The stat data of a regular file or a link; null for anything else. */
export function stateOf(file: string): FileState | null {
  const stats = statsOf(file)
  return stats && (stats.isFile() || stats.isSymbolicLink()) ? stateFrom(stats) : null
}

/** Whether two looks found the same stat data, or both found nothing. */
export function sameStat(a: FileState | null, b: FileState | null): boolean {
  if (!a || !b) return a === b
  return a.size === b.size && a.mtime === b.mtime && a.ctime === b.ctime && a.inode === b.inode
}

/** Whether a path is surely as an earlier look found it. */
export function isUntouched(last: FileState, stats: fs.Stats): boolean {
  const { size, mtimeMs, ctimeMs, ino } = stats
  return !last.racy && last.ctime === ctimeMs && last.mtime === mtimeMs && last.size === size && last.inode === ino
}

/** What a folder holds, or undefined if it cannot be read. */
export function entriesOf(folder: string): { name: string; isFolder: boolean }[] | undefined {
  return attempt(() => {
    const entries = fs.readdirSync(onDisk(folder), { withFileTypes: true })
    if (!entries.some(({ name }) => name.includes('\uFFFD')))
      return entries.map((entry) => ({ name: entry.name, isFolder: entry.isDirectory() }))
    const names = fs.readdirSync(onDisk(folder), 'buffer').map((name) => nameOf(Buffer.from(name)))
    return names.map((name) => ({ name, isFolder: statsOf(`${folder}/${name}`)?.isDirectory() ?? false }))
  })
}

/** The bytes of a regular file from an offset on, or the target of a link. */
export function readBytes(file: string, link = false, from = 0): Buffer | undefined {
  return attempt(() => {
    if (link) return fs.readlinkSync(onDisk(file), 'buffer')
    const descriptor = openToRead(onDisk(file), fs.constants.O_NOFOLLOW)
    try {
      const stats = fs.fstatSync(descriptor)
      if (!stats.isFile() || stats.size - from > MAX_READ_BYTES) return undefined
      const bytes = Buffer.allocUnsafe(stats.size - from)
      return bytes.subarray(0, fs.readSync(descriptor, bytes, 0, bytes.length, from))
    } finally {
      fs.closeSync(descriptor)
    }
  })
}

/** The text of a regular file, or nothing. */
export function textOf(file: string | undefined): string {
  return (file && fs.existsSync(file) && readBytes(file)?.toString()) || ''
}

/** The id that Git gives to this content. */
export function hashOf(bytes: Buffer, algorithm = 'sha1'): string {
  return createHash(algorithm).update(`blob ${bytes.length}\0`).update(bytes).digest('hex')
}

/** The id that Git gives to a large open file, which is read piece by piece. Undefined if it is shorter than `size`. */
export async function hashOpenFile(descriptor: number, size: number, algorithm: string): Promise<string | undefined> {
  const hash = createHash(algorithm).update(`blob ${size}\0`)
  const chunk = Buffer.allocUnsafe(CHUNK_BYTES)
  for (let at = 0; at < size; ) {
    const count = fs.readSync(descriptor, chunk, 0, CHUNK_BYTES, at)
    if (count === 0) return undefined
    hash.update(chunk.subarray(0, count))
    at += count
    if (isDue()) await rest()
  }
  return hash.digest('hex')
}

/** Where a write to this absolute path lands, whether or not the file and its folders exist yet. */
export function realTarget(file: string, hops = 0): string {
  const real = attempt(() => fs.realpathSync.native(file))
  if (real || dirname(file) === file) return real ?? file
  const folder = realTarget(dirname(file), hops)
  const dangling = hops < 8 ? attempt(() => fs.readlinkSync(file)) : undefined
  return dangling ? realTarget(resolve(folder, dangling), hops + 1) : join(folder, basename(file))
}
