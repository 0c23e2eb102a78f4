/** The vocabulary of proof: changes, runs and verdicts. */
import type { Check, CheckKind } from '../shell/facts.ts'

/** The five verdicts of a receipt; docs/verdicts.md defines them. */
export type Verdict = 'verified' | 'suspect' | 'failed' | 'unverified' | 'unchanged'

/** One source file that differs from how the work found it. */
export interface Change {
  /** Relative to the workspace, with forward slashes. */
  path: string
  how: 'added' | 'edited' | 'deleted'
  /** Equal for equal contents of this path. */
  version: string
}

/** Every source change so far, by path. Never mutated, so holding one is holding a moment in time. */
export type Changes = ReadonlyMap<string, Change>

/** A check, with the state of the source that it ran on. */
export interface Run extends Check {
  changes: Changes
  by: 'agent' | 'proctor'
}

/** One way in which an existing test, or the runner's script or configuration, was made easier to pass. */
export interface Weakening {
  path: string
  how: 'deleted' | 'skipped' | 'stripped' | 'expectation' | 'loosened'
  /** The test, line or setting concerned, at most 160 characters. */
  detail: string
}

/** What the runs so far prove about the source as it is now. */
export interface Assessment {
  verdict: Verdict
  /** The strongest fresh pass, when the verdict is `verified` or `suspect`. */
  evidence?: CheckKind
  /** What is missing, when the verdict is `unverified`. */
  gap?: 'no-check' | 'stale' | 'inconclusive'
  /** The latest run of each distinct check, oldest first. */
  checks: AssessedCheck[]
}

export interface AssessedCheck extends Check {
  by: Run['by']
  /** It ran on the source as it is now. */
  fresh: boolean
  /** It is a failure that no later pass has cleared. */
  open: boolean
  /** It was also seen to fail on the source as the work found it. */
  alreadyFailing: boolean
}
