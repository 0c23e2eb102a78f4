/** The vocabulary of what happened in a turn. Each tool result is judged once, into these shapes. */

export type Outcome = 'pass' | 'fail' | 'unknown'

/** The five verdicts of a receipt; docs/verdicts.md defines them. */
export type Verdict = 'verified' | 'suspect' | 'failed' | 'unverified' | 'unchanged'

/** What a check is evidence of: the project's tests, the agent's own script, a build or type check, or a lint. */
export type CheckKind = 'suite' | 'script' | 'build' | 'lint'

/** One test run, build, lint or script inside a shell command. */
export interface Check {
  /** The same for every way of typing one check: pipes, redirects, wrappers and verbosity flags do not change it. */
  key: string
  /** The check's own simple command, bounded, for people to read. */
  command: string
  kind: CheckKind
  outcome: Outcome
  /** Why the outcome is not a plain pass or fail. */
  reason?: 'timeout' | 'missing-runner' | 'no-tests' | 'masked'
  counts?: { passed: number; failed: number; skipped: number }
  /** The part of the output that names the failure, or the summary of a pass. At most 600 characters. */
  excerpt?: string
  /** What it looks at, for telling whether one check includes another. */
  scope?: Scope
  /** The checks that it is known to run in turn: those of a package script, or of a verify command. */
  parts?: Scope[]
  /** Whose summary it printed: `jest`, `pytest`, `go`. */
  runner?: string
  /** Present when a script is evidence only if one of these names is a changed file or one of its folders. */
  subjects?: string[]
  /** Present when it ran with the work stashed away, in another project, or before an edit in the same command. */
  ranOn?: 'original' | 'elsewhere' | 'earlier'
}

/** A check's command, reduced to what decides which code it looks at. */
export interface Scope {
  /** The runner or task: `pytest`, `go test`, `npm run lint`. */
  tool: string
  dir: string
  /** Files, folders and test ids, relative to the workspace. */
  targets: string[]
  /** Patterns that pick tests by name. */
  names: string[]
  /** Every other flag that may matter. */
  flags: string[]
}

/** A real failure of a shell command. Probes that find nothing, denials and cancellations are none. */
export interface Failure {
  /** The problem: the failing check's key, or the like for a command that is no check. */
  key: string
  /** The program that failed, without its folder: `pytest`, `npm`, `python`. */
  program: string
  /** The one line that best names the error, at most 200 characters. */
  error: string
  /** Equal for two runs that failed in the same way, whatever their timings, ids and line numbers. */
  signature: string
}

/** What one shell command did. */
export interface Judgement {
  role: 'check' | 'probe' | 'change'
  outcome: Outcome
  checks: Check[]
  /** Present exactly when the outcome is `fail`. */
  failure?: Failure
}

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
