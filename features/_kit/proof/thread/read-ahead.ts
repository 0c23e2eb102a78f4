/** Has the second thread look at the files of a large workspace while this one does. Rows must be asked for in order. */
import type { FileState } from '../source/disk.ts'
import type { PathList } from '../source/path-list.ts'
import { column } from './shared.ts'
import { newTable, type StatTable, stateAt } from './stat-table.ts'
import type { Sweep } from './sweep.ts'
import { type Order, offload } from './thread.ts'

/** With fewer files, starting a thread takes longer than it saves. */
const WORTH_A_THREAD = 5000

function begin(task: Order['task'], root: string, { names }: PathList, ...more: unknown[]): (row: number) => void {
  const reached = column(Int32Array, 1)
  // Whatever the thread does not get to, for any reason, the caller does.
  if (names.size >= WORTH_A_THREAD)
    offload(task, { root, names, reached } satisfies Sweep, ...more).catch(() => undefined)
  return (row) => Atomics.store(reached, 0, row)
}

/** Gives a file's stat data by its row, or null where the caller must look for itself. */
export function readAhead(root: string, paths: PathList): (row: number) => FileState | null {
  const table = newTable(paths.size)
  const reach = begin('fillStates', root, paths, table)
  return (row) => {
    reach(row)
    return stateAt(table, row)
  }
}

/** Says by its row that a file is as `table` has it. False where the caller must look for itself. */
export function compareAhead(root: string, paths: PathList, table: StatTable): (row: number) => boolean {
  const marks = column(Uint8Array, paths.size)
  const reach = begin('markUntouched', root, paths, table, marks)
  return (row) => {
    reach(row)
    return Atomics.load(marks, row) === 1
  }
}

/** Starts the thread early for a workspace that is about to need it. */
export function expectFiles(count: number): void {
  if (count >= WORTH_A_THREAD) offload('wake').catch(() => undefined)
}
