/** What the experiments are given. */
import type { Standing } from '../facts.ts'
import type { Revision, TestChange } from '../test-changes.ts'

/** The pass that is to be proven. */
export interface Claim {
  /** The checks that apply, in order. */
  standings: readonly Standing[]
  revisions: readonly Revision[]
  testChanges: readonly TestChange[]
  reliedOn: ReadonlySet<string>
  requests: readonly string[]
  /** A changed file's bytes on the base: null if it was absent, and undefined if they are lost. */
  original(path: string): Promise<Buffer | null | undefined>
}
