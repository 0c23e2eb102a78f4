/**
 * Git's index, read directly: which files are tracked, and the content id of each that is still as Git last saw it.
 * Git's own commands for this cost a process at every look, and run the repository's filters.
 */
import { join } from 'node:path'
import { expectFiles } from '../thread/read-ahead.ts'
import { type FileState, nameOf, readBytes, stateOf } from './disk.ts'
import { parentOf } from './ignore-rules.ts'
import { PathList } from './path-list.ts'
import type { Repository } from './repository.ts'

const ENTRY = { ctime: 0, mtime: 8, mode: 24, size: 36, id: 40 }
const EXTENDED = 0x4000
const INTENT_TO_ADD = 0x2000
const TYPE = { folder: 0o04, submodule: 0o16 }
/** The offset of an entry that has no stat data. */
const BARE = -1

/** Paths are relative to the folder that the repository is seen from. */
export class GitIndex {
  readonly submodules: string[] = []
  /** False for an index that is split, damaged or of an unknown version. */
  whole = true
  readonly paths = new PathList()
  /** Where each path's entry starts, by its row. */
  readonly #offsets: number[] = []
  readonly #folders = new Set<string>()
  readonly #bytes: Buffer
  readonly #idLength: number
  readonly #writtenAt: number

  /** The index's own stat data, which changes whenever it does. */
  static stateIn(repository: Repository): FileState | null {
    return stateOf(join(repository.own, 'index'))
  }

  /** Reads versions 2 to 4 of gitformat-index(5), yielding wherever the event loop may be given a turn. */
  static *read(repository: Repository): Generator<void, GitIndex> {
    const state = GitIndex.stateIn(repository)
    const bytes = readBytes(join(repository.own, 'index')) ?? Buffer.alloc(0)
    const index = new GitIndex(bytes, repository.algorithm === 'sha1' ? 20 : 32, state?.mtime ?? 0)
    if (state) index.whole = yield* index.#parse(repository.inner)
    return index
  }

  private constructor(bytes: Buffer, idLength: number, writtenAt: number) {
    this.#bytes = bytes
    this.#idLength = idLength
    this.#writtenAt = writtenAt
  }

  *#parse(inner: string): Generator<void, boolean> {
    const bytes = this.#bytes
    if (bytes.length < 12 || bytes.toString('latin1', 0, 4) !== 'DIRC' || bytes.readUInt32BE(4) > 4) return false
    const compressed = bytes.readUInt32BE(4) === 4
    const flags = ENTRY.id + this.#idLength
    const count = bytes.readUInt32BE(8)
    if (count * flags > bytes.length) return false
    expectFiles(count)
    this.paths.expect(count)
    let name = ''
    let at = 12
    for (let left = count; left > 0; left--) {
      if (at + flags + 4 > bytes.length) return false
      const isExtended = (bytes.readUInt16BE(at + flags) & EXTENDED) !== 0
      let start = at + flags + (isExtended ? 4 : 2)
      let dropped = compressed ? -1 : name.length
      for (let byte = 128; compressed && byte > 127; ) {
        byte = bytes[start++] ?? 0
        dropped = (dropped + 1) * 128 + (byte & 127)
      }
      let end = start
      while (bytes[end]) end++
      if (end >= bytes.length || name.length > 4096) return false
      name = name.slice(0, name.length - dropped) + bytes.toString('latin1', start, end)
      const path = /[\x80-\xff]/.test(name) ? nameOf(Buffer.from(name, 'latin1')) : name
      const hasContent = !isExtended || !(bytes.readUInt16BE(at + flags + 2) & INTENT_TO_ADD)
      if (path.startsWith(inner))
        this.add(path.slice(inner.length), bytes.readUInt32BE(at + ENTRY.mode), hasContent ? at : BARE)
      at = compressed ? end + 1 : at + ((end - at + 8) & ~7)
      if (left % 256 === 0) yield
    }
    // Extensions follow, and a split index names its other half in one of them.
    for (; at + 8 + this.#idLength <= bytes.length; at += 8 + bytes.readUInt32BE(at + 4))
      if (bytes.toString('latin1', at, at + 4) === 'link') return false
    return true
  }

  /** Takes a path for tracked, unless it leads out of the working tree. */
  add(path: string, mode: number, offset = BARE): void {
    if (/(?:^|[\\/])(?:\.\.|\.git|)(?:\/|$)/i.test(path) || mode >>> 12 === TYPE.folder) return
    if (mode >>> 12 === TYPE.submodule) this.submodules.push(path)
    else this.#offsets[this.paths.add(path)] ??= offset
    // A lone `.gitkeep` holds a place for output.
    if (path[path.lastIndexOf('/') + 1] === '.') return
    for (let folder = parentOf(path); folder && !this.#folders.has(folder); folder = parentOf(folder))
      this.#folders.add(folder)
  }

  #offsetOf(path: string): number {
    const row = this.paths.rowOf(path)
    return row < 0 ? BARE : (this.#offsets[row] ?? BARE)
  }

  has(path: string): boolean {
    return this.paths.rowOf(path) >= 0
  }

  /** Whether a folder, with its closing slash, holds tracked files. */
  hasFolder(path: string): boolean {
    return this.#folders.has(path)
  }

  isExecutable(path: string): boolean {
    const at = this.#offsetOf(path)
    return at !== BARE && (this.#bytes.readUInt32BE(at + ENTRY.mode) & 0o100) !== 0
  }

  /** The content id and the size on disk that Git last saw. */
  recorded(path: string): { id: string; size: number } | undefined {
    const at = this.#offsetOf(path)
    if (at === BARE) return undefined
    const id = this.#bytes.toString('hex', at + ENTRY.id, at + ENTRY.id + this.#idLength)
    return { id, size: this.#bytes.readUInt32BE(at + ENTRY.size) }
  }

  /** The id of a file with the size and modification time that Git saw, as one that was only copied or linked has. */
  likelyId(path: string, state: FileState): string | undefined {
    const recorded = this.#agrees(path, ENTRY.mtime, state.mtime) ? this.recorded(path) : undefined
    return recorded?.size === state.size ? recorded.id : undefined
  }

  /** The id of a file that nothing has touched since Git saw it. */
  certainId(path: string, state: FileState): string | undefined {
    // On Windows, Git records the time of creation in this field.
    const sameCtime = process.platform === 'win32' || this.#agrees(path, ENTRY.ctime, state.ctime)
    return sameCtime && state.ctime < this.#writtenAt ? this.likelyId(path, state) : undefined
  }

  #agrees(path: string, field: number, time: number): boolean {
    const at = this.#offsetOf(path)
    if (at === BARE) return false
    const seconds = this.#bytes.readUInt32BE(at + field)
    const nanoseconds = this.#bytes.readUInt32BE(at + field + 4)
    // Some builds of Git keep whole seconds only.
    if (nanoseconds === 0) return seconds === Math.floor(time / 1000) && time + 1000 < this.#writtenAt
    return Math.abs(seconds * 1000 + nanoseconds / 1e6 - time) < 0.01
  }
}
