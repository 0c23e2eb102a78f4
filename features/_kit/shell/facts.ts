/** What a shell command did. Each tool result is judged once, into these shapes. */

export type Outcome = 'pass' | 'fail' | 'unknown'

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
  /** No summary was hidden, so `counts` are of every test that ran. */
  countsAll?: true
  /**
   * The tests that the run shows failing, sorted: at most 200 names of at most 200 characters. A test has the same name
   * in every run, qualified by its file, class or package where the runner prints one. A file that fails to load is
   * named by its path.
   */
  failing?: string[]
  /** True only when the output shows that `failing` is all that failed: no test is unnamed, and nothing else broke. */
  allNamed?: boolean
  /** The part of the output that names the failure, or the summary of a pass. At most 600 characters. */
  excerpt?: string
  /** What it looks at, for telling whether one check includes another. */
  scope?: Scope
  /** The checks that it is known to run in turn: those of a package script, or of a verify command. */
  parts?: Scope[]
  /** The folders or globs that a loop runs it in, where its scope has the loop's variable for a folder. */
  folders?: string[]
  /** Whose summary it printed: `jest`, `pytest`, `go`. */
  runner?: string
  /** Present when a script is evidence only if one of these names is a changed file or one of its folders. */
  subjects?: string[]
  /** Present when a script only loads modules and prints. */
  importOnly?: true
  /** A digest of the assignments and wrappers typed before it, which `key` ignores. Absent when there are none. */
  env?: string
  /** What its command says of where Python finds modules. */
  python?: PythonSetting
  /** Present when it ran with the work stashed away, in another project, or before an edit in the same command. */
  ranOn?: 'original' | 'elsewhere' | 'earlier'
}

/** Where a command tells Python to look. Folders are relative to the workspace, or absolute. */
export interface PythonSetting {
  /** `PYTHONPATH`, where the command sets or unsets it. */
  path?: string[]
  /** The virtualenv that it activates, or whose program it names. */
  home?: string
  /** It starts pytest's own program, which unlike `python -m` does not put its folder on the path. */
  isBare?: true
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

/** A failure's `error` when neither its output nor its exit code was seen to give one. */
export const NO_ERROR_SHOWN = 'failed, and the output that was kept names no error'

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
