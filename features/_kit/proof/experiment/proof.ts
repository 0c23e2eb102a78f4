/** What the experiments showed of one source. docs/proof.md describes them. */
import type { Text } from '../../base/text.ts'

/** One run of the checks in a scratch copy. */
export type Experiment = 'base' | 'original-tests' | 'probes' | 'original-source' | 'broken' | 'uncommitted' | 'control'

/** Changed lines that the checks never ran. */
export interface Unrun {
  path: string
  from: number
  to: number
  /** A whole new file or function, or a part of one. */
  kind: 'file' | 'function' | 'lines'
  name?: string
}

/** How the original tests and their configuration fare on the new source. */
export interface OriginalTests {
  outcome: 'pass' | 'fail'
  /** The tests that fail with them and not with the new ones, where they are named. */
  failing: string[]
  /** Every test ran, so one that is not named passed. */
  isComplete: boolean
  /** They fail just as they did before the change. */
  sameAsBase: boolean
  /** They fail on a name, a type or an import, as after a rename or a move. */
  isNameError: boolean
  /** The original configuration was tried too, with every check. */
  withConfiguration: boolean
  /** The changed files whose tests could not be put back, such as doc tests, which are part of the source. */
  unrestored: string[]
}

/** How the checks fall short of exercising the change. */
export type Shortfall = 'nothing-ran' | 'new-code' | 'tests-pass-without' | 'tests-assert-nothing'

export interface Proof {
  /** `untrusted` is when an experiment or its control could not be run, and `off` when the person skipped them. */
  state: 'done' | 'untrusted' | 'off'
  /** Why it is untrusted. */
  why?: Text
  /** A check was seen to fail on the base, and this change mends it. */
  turnedGreen: boolean
  /** The tests that fail without the change and pass with it. Empty if a check does and names none. */
  failWithout?: string[]
  originalTests?: OriginalTests
  /** Present when it was measured. */
  neverRun?: Unrun[]
  shortfall?: Shortfall
  /** How many times the checks were run in the copy, and how long it all took. */
  runs: number
  durationMs: number
}
