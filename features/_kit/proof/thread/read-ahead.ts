/** Has the second thread look at the files of a large workspace while this one does. */
import type { FileState } from '../source/disk.ts'
import { newTable, takeState } from './stat-table.ts'
import { offload } from './thread.ts'

/** With fewer files, starting a thread takes longer than it saves. */
const WORTH_A_THREAD = 5000

/** Gives a file's stat data by its place in `paths`, or undefined where the caller must look for itself. */
export function readAhead(root: string, paths: readonly string[]): (at: number) => FileState | undefined {
  if (paths.length < WORTH_A_THREAD) return () => undefined
  const table = newTable(paths.length)
  // Whatever the thread does not get to, for any reason, the caller does.
  offload('readAhead', root, paths.join('\0'), table).catch(() => undefined)
  return (at) => takeState(table, at)
}

/** Starts the thread early for a workspace that is about to need it. */
export function expectFiles(count: number): void {
  if (count >= WORTH_A_THREAD) offload('readAhead', '', '', newTable(1)).catch(() => undefined)
}
