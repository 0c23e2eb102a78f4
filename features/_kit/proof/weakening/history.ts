/** Weakenings between a check's failure and its pass. */
import type { Weakening } from '../facts.ts'
import { listTestChanges, type Revision } from '../test-changes.ts'

/** One file at three moments; undefined where it did not exist. */
export interface History {
  path: string
  atStart: string | undefined
  atFailure: string | undefined
  now: string | undefined
}

function weakenings(revisions: Revision[], reliedOn?: Set<string>): Weakening[] {
  const changed = revisions.filter(({ before, after }) => before !== after)
  return listTestChanges(changed, { requests: [], reliedOn }).flatMap(({ path, kind, how, detail }) =>
    kind === 'weakened' ? { path, how: how as Weakening['how'], detail } : [],
  )
}

/** The weakenings that show both against the failure and against the start of the work. */
export function findWeakenings(files: readonly History[]): Weakening[] {
  const since = (moment: 'atStart' | 'atFailure'): Weakening[] =>
    weakenings(files.map((file) => ({ path: file.path, before: file[moment], after: file.now })))
  const paths = new Set(since('atStart').map(({ path }) => path))
  return since('atFailure').filter(({ path }) => paths.has(path))
}

/** How a check script or an expected output that is not named as a test was weakened. */
export function findYardstickChanges(path: string, before: string, after: string | undefined): Weakening[] {
  return weakenings([{ path, before, after }], new Set([path]))
}

/** A module that exits with success as it is loaded. */
export function findEarlyExit(path: string, read: () => string | undefined): Weakening[] {
  return /\.(?:[cm]?[jt]s|py)$/.test(path) ? weakenings([{ path, before: undefined, after: read() }]) : []
}
