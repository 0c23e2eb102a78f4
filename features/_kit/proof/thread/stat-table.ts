/**
 * Stat data for a list of files, in memory that two threads share. One reads the list from its start and the other
 * fills it from its end, until they meet, so neither ever waits.
 */
import { type FileState, stateOf } from '../source/disk.ts'

const FIELDS = 4
const [FILLED, LINK, EXECUTABLE, SHARED, RACY] = [1, 2, 4, 8, 16]

export interface StatTable {
  /** Size, both times and inode for each file. */
  numbers: Float64Array
  /** For each file, nothing until its numbers are there. One more says how far the reader has come. */
  flags: Int32Array
}

export function newTable(count: number): StatTable {
  const numbers = new Float64Array(new SharedArrayBuffer(8 * FIELDS * count))
  return { numbers, flags: new Int32Array(new SharedArrayBuffer(4 * (count + 1))) }
}

/** Fills the table from its end. `names` are the paths, with a NUL between them. */
export function fillStates(root: string, names: string, { numbers, flags }: StatTable): void {
  const count = flags.length - 1
  for (let at = count - 1, end = names.length; at > Atomics.load(flags, count); at--) {
    // Names that are cut out one at a time die young, where a list of them all would stay in memory.
    const start = names.lastIndexOf('\0', end - 1) + 1
    const state = stateOf(`${root}/${names.slice(start, end)}`)
    end = start - 1
    if (!state) continue
    const { size, mtime, ctime, inode, link, executable, shared, racy } = state
    numbers.set([size, mtime, ctime, inode], at * FIELDS)
    Atomics.store(flags, at, FILLED | (+link * LINK) | (+executable * EXECUTABLE) | (+shared * SHARED) | (+racy * RACY))
  }
}

/** A file's stat data, if the other thread has found it. Files must be asked for in order. */
export function takeState({ numbers, flags }: StatTable, at: number): FileState | undefined {
  Atomics.store(flags, flags.length - 1, at)
  const bits = Atomics.load(flags, at)
  if (!bits) return undefined
  const field = (place: number): number => numbers[at * FIELDS + place] ?? 0
  return {
    size: field(0),
    mtime: field(1),
    ctime: field(2),
    inode: field(3),
    link: !!(bits & LINK),
    executable: !!(bits & EXECUTABLE),
    shared: !!(bits & SHARED),
    racy: !!(bits & RACY),
  }
}
