/** Stat data for a list of files, in memory that two threads share. */
import type { FileState } from '../source/disk.ts'
import { column, withRoom } from './shared.ts'

const FIELDS = 4
const [FILLED, LINK, EXECUTABLE, SHARED, RACY] = [1, 2, 4, 8, 16]

export interface StatTable {
  /** Size, both times and inode for each file. */
  numbers: Float64Array
  /** For each file, nothing until its numbers are there. */
  flags: Uint8Array
}

export function newTable(rows: number): StatTable {
  return { numbers: column(Float64Array, FIELDS * rows), flags: column(Uint8Array, rows) }
}

/** Makes room for this many rows. */
export function growTable(table: StatTable, rows: number): void {
  table.numbers = withRoom(table.numbers, FIELDS * rows)
  table.flags = withRoom(table.flags, rows)
}

export function putState({ numbers, flags }: StatTable, row: number, state: FileState | null): void {
  if (!state) return void Atomics.store(flags, row, 0)
  const { size, mtime, ctime, inode, link, executable, shared, racy } = state
  const at = row * FIELDS
  numbers[at] = size
  numbers[at + 1] = mtime
  numbers[at + 2] = ctime
  numbers[at + 3] = inode
  Atomics.store(flags, row, FILLED | (+link * LINK) | (+executable * EXECUTABLE) | (+shared * SHARED) | (+racy * RACY))
}

export function stateAt({ numbers, flags }: StatTable, row: number): FileState | null {
  const bits = Atomics.load(flags, row)
  if (!bits) return null
  const at = row * FIELDS
  return {
    size: numbers[at] ?? 0,
    mtime: numbers[at + 1] ?? 0,
    ctime: numbers[at + 2] ?? 0,
    inode: numbers[at + 3] ?? 0,
    link: !!(bits & LINK),
    executable: !!(bits & EXECUTABLE),
    shared: !!(bits & SHARED),
    racy: !!(bits & RACY),
  }
}
