/** A set of paths, numbered in the order of adding. It keeps no object for each, so 100,000 cost a few megabytes. */
import { bufferWithRoom, column, withRoom } from '../thread/shared.ts'
import { shareOf } from './version.ts'

const USUAL_BYTES = 100

/** What the second thread needs of a list. */
export interface Names {
  /** In UTF-8, one after the other. A path that is not text takes no bytes. */
  bytes: Uint8Array
  /** Where each row starts, and where the last ends. */
  starts: Int32Array
  size: number
}

export class PathList {
  size = 0
  #bytes: Buffer = Buffer.alloc(0)
  #starts = column(Int32Array, 1)
  #hashes = column(Int32Array, 0)
  /** An open-addressed hash table of rows, each plus one. It is never more than half full. */
  #slots = new Int32Array(16)
  /** The paths that UTF-8 cannot hold, by row. */
  readonly #odd = new Map<number, string>()
  /** Callers ask several things of one path in a row. */
  #latest: string | undefined
  #latestRow = -1

  get names(): Names {
    return { bytes: this.#bytes, starts: this.#starts, size: this.size }
  }

  at(row: number): string {
    const path = this.#bytes.toString('utf8', this.#starts[row], this.#starts[row + 1]) || (this.#odd.get(row) ?? '')
    this.#latest = path
    this.#latestRow = row
    return path
  }

  /** A path's row, or -1. */
  rowOf(path: string): number {
    return path === this.#latest ? this.#latestRow : (this.#slots[this.#slotOf(path, shareOf(path, ''))] ?? 0) - 1
  }

  /** Makes room for this many more paths at once. Room that is never used takes no memory. */
  expect(count: number, bytes = USUAL_BYTES * count): void {
    const rows = this.size + count
    this.#starts = withRoom(this.#starts, rows + 1)
    this.#hashes = withRoom(this.#hashes, rows)
    this.#bytes = bufferWithRoom(this.#bytes, (this.#starts[this.size] ?? 0) + bytes)
    if (2 * rows > this.#slots.length) this.#spread(2 ** Math.ceil(Math.log2(3 * rows)))
  }

  /** A path's row, which is a new one if it had none. */
  add(path: string): number {
    this.expect(1, 3 * path.length)
    const hash = shareOf(path, '')
    const slot = this.#slotOf(path, hash)
    const known = this.#slots[slot]
    if (known) return known - 1
    const row = this.size++
    const start = this.#starts[row] ?? 0
    const isText = path.isWellFormed()
    if (!isText) this.#odd.set(row, path)
    this.#starts[row + 1] = start + (isText ? this.#bytes.write(path, start) : 0)
    this.#hashes[row] = hash
    this.#slots[slot] = row + 1
    return row
  }

  /** The slot that holds a path, or else the free one where it belongs. */
  #slotOf(path: string, hash: number): number {
    const mask = this.#slots.length - 1
    for (let slot = hash & mask; ; slot = (slot + 1) & mask) {
      const row = (this.#slots[slot] ?? 0) - 1
      if (row < 0 || (this.#hashes[row] === hash && this.at(row) === path)) return slot
    }
  }

  #spread(length: number): void {
    const slots = new Int32Array(length)
    const mask = slots.length - 1
    for (let row = 0; row < this.size; row++) {
      let slot = (this.#hashes[row] ?? 0) & mask
      while (slots[slot]) slot = (slot + 1) & mask
      slots[slot] = row + 1
    }
    this.#slots = slots
  }

  *[Symbol.iterator](): Generator<string> {
    for (let row = 0; row < this.size; row++) yield this.at(row)
  }
}
