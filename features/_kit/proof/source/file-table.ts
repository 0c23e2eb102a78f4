/** What is known of each followed file. It reads as a map from path to entry, and keeps no object for any file. */
import { compareAhead } from '../thread/read-ahead.ts'
import { bufferWithRoom } from '../thread/shared.ts'
import { growTable, newTable, putState, stateAt } from '../thread/stat-table.ts'
import { type FileState, isDue, isUntouched, rest, statsOf } from './disk.ts'
import { PathList } from './path-list.ts'
import { shareOf } from './version.ts'

/** A row's first two bytes are its kind and the length of the version that follows: a mode and an id, or stat data. */
const ROW_BYTES = 72
const [UNFOLLOWED, ABSENT, SOURCE, DOCUMENT] = [0, 1, 2, 3]

export interface Entry {
  version: string
  /** Null for a version that was not seen on disk. */
  state: FileState | null
  isDocument: boolean
}

/** An entry is null for a file that is followed and absent, and undefined for one that is not followed. */
export class FileTable {
  /** Digests of the source files' versions, and of their stat data. */
  shares = 0
  statShares = 0
  readonly #paths = new PathList()
  readonly #states = newTable(0)
  #rows: Buffer = Buffer.alloc(0)
  #sources: string[] | undefined

  /** How many paths it has ever held. */
  get size(): number {
    return this.#paths.size
  }

  /** Makes room for this many more files at once. */
  expect(count: number): void {
    const rows = this.size + count
    if (rows * ROW_BYTES <= this.#rows.length) return
    this.#rows = bufferWithRoom(this.#rows, rows * ROW_BYTES)
    growTable(this.#states, this.#rows.length / ROW_BYTES)
    this.#paths.expect(count)
  }

  #kindAt(row: number): number {
    return (row >= 0 && this.#rows[row * ROW_BYTES]) || UNFOLLOWED
  }

  #entryAt(row: number): Entry | null | undefined {
    const kind = this.#kindAt(row)
    if (kind < SOURCE) return kind === ABSENT ? null : undefined
    const start = row * ROW_BYTES + 2
    const version = this.#rows.toString('latin1', start, start + (this.#rows[start - 1] ?? 0))
    return { version, state: stateAt(this.#states, row), isDocument: kind === DOCUMENT }
  }

  has(path: string): boolean {
    return this.#kindAt(this.#paths.rowOf(path)) !== UNFOLLOWED
  }

  get(path: string): Entry | null | undefined {
    return this.#entryAt(this.#paths.rowOf(path))
  }

  set(path: string, entry: Entry | null | undefined): void {
    this.expect(1)
    const row = this.#paths.add(path)
    const start = row * ROW_BYTES
    const kind = entry ? (entry.isDocument ? DOCUMENT : SOURCE) : entry === null ? ABSENT : UNFOLLOWED
    if (kind !== this.#kindAt(row)) this.#sources = undefined
    this.#toggle(path, this.#entryAt(row))
    this.#toggle(path, entry)
    this.#rows[start] = kind
    this.#rows[start + 1] = entry ? this.#rows.write(entry.version, start + 2, ROW_BYTES - 2, 'latin1') : 0
    putState(this.#states, row, entry?.state ?? null)
  }

  /** Puts a file's shares into the digests, or takes them out again. */
  #toggle(path: string, entry: Entry | null | undefined): void {
    if (!entry || entry.isDocument) return
    this.shares ^= shareOf(path, entry.version)
    if (entry.state) this.statShares ^= shareOf(path, '', (entry.state.ctime * 1000) ^ entry.state.size)
  }

  /** Every followed path. */
  *paths(): Generator<string> {
    for (let row = 0; row < this.size; row++) if (this.#kindAt(row) !== UNFOLLOWED) yield this.#paths.at(row)
  }

  /** The source files that exist. */
  sources(): readonly string[] {
    if (this.#sources) return this.#sources
    this.#sources = []
    for (let row = 0; row < this.size; row++) if (this.#kindAt(row) === SOURCE) this.#sources.push(this.#paths.at(row))
    return this.#sources
  }

  /** The followed files under `root` that may not be as their entries say. */
  async touched(root: string): Promise<string[]> {
    const isAsItWas = compareAhead(root, this.#paths, this.#states)
    const found: string[] = []
    for (let row = 0; row < this.size; row++) {
      if (isAsItWas(row) || this.#kindAt(row) === UNFOLLOWED) continue
      const path = this.#paths.at(row)
      const last = stateAt(this.#states, row)
      const stats = statsOf(`${root}/${path}`)
      if (stats && last ? !isUntouched(last, stats) : stats !== null || this.#kindAt(row) !== ABSENT) found.push(path)
      if (isDue()) await rest()
    }
    return found
  }

  /** Lets go of what can be worked out again. */
  release(): void {
    this.#sources = undefined
  }
}
