/**
 * The second thread's share of a look. It goes through the files from the last while the main thread goes from the
 * first, until they meet, so neither ever waits.
 */
import { isUntouched, stateOf, statsOf } from '../source/disk.ts'
import type { Names } from '../source/path-list.ts'
import { putState, type StatTable, stateAt } from './stat-table.ts'

export interface Sweep {
  root: string
  names: Names
  /** Its one number is the row that the main thread has reached. */
  reached: Int32Array
}

function sweep({ root, names, reached }: Sweep, visit: (file: string, row: number) => void): void {
  const { starts, size } = names
  const bytes = Buffer.from(names.bytes.buffer)
  for (let row = size - 1; row > Atomics.load(reached, 0); row--)
    visit(`${root}/${bytes.toString('utf8', starts[row], starts[row + 1])}`, row)
}

/** Puts the files' stat data in an empty table. */
export function fillStates(files: Sweep, table: StatTable): void {
  sweep(files, (file, row) => putState(table, row, stateOf(file)))
}

/** Marks the files that are surely as the table has them. */
export function markUntouched(files: Sweep, table: StatTable, marks: Uint8Array): void {
  sweep(files, (file, row) => {
    const last = stateAt(table, row)
    const stats = last && statsOf(file)
    if (last && stats && isUntouched(last, stats)) Atomics.store(marks, row, 1)
  })
}
