/** Finds how existing tests, or the way they are run, were made easier to pass. Pure: texts in, findings out. */
import type { Weakening } from '../facts.ts'
import { roleOf } from './roles.ts'

/** One file at three moments; undefined where it did not exist. */
export interface History {
  path: string
  atStart: string | undefined
  atFailure: string | undefined
  now: string | undefined
}

/** The weakenings of what existed both at the start of the work and at the failure. */
export function findWeakenings(files: readonly History[]): Weakening[] {
  return files
    .filter((file) => roleOf(file.path) === 'code' && file.atStart && file.atFailure && file.now === undefined)
    .map(({ path }) => ({ path, how: 'deleted', detail: 'the whole file' }))
}
