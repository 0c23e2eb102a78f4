/** One simple command of a shell command, with its wrappers removed. */
export interface Step {
  /** Base name, without `.exe` or `.cmd`. Empty for a bare assignment or redirect, and for an opaque step. */
  program: string
  /** The program as typed, with its folder. */
  path: string
  /** Unquoted values. Globs, and expansions whose value the command does not show, are left as typed. */
  args: string[]
  /** Its assignments, wrappers, name and arguments, with nothing filled in. Absent if it is inside another's words. */
  words?: string[]
  /** The folder after the `cd`s so far: relative to the workspace, or absolute. */
  dir: string
  /** Redirect sources and targets, as typed. Devices such as `/dev/null` are left out. */
  reads: string[]
  writes: string[]
  /** Inline text: a heredoc, a here-string, or an interpreter's `-c` or `-e` argument. */
  script?: string
  /** What it was started through, outermost first: `timeout`, `npx`, `uv run`, `bash`. */
  wrappers: string[]
  /** The names of the variables that it sets. */
  env: string[]
  /** The assignments and wrappers typed before it, and the `export`s and `source`s that came earlier. */
  setting: readonly string[]
  /** Some of its words are only known when it runs. */
  dynamic: boolean
  /** It stands for text that could not be parsed, and may do anything. `args` holds that text's words. */
  opaque?: true
  /** How it is joined to the step before it. */
  joint: ';' | '&&' | '||' | '|'
  /** If the whole command exits 0, this step ran and exited 0. */
  proven: boolean
  /** If the whole command exits non-zero, the code may be this step's. */
  suspect: boolean
  /** It may never have run, or not to its end: it is in a branch, a loop, a function or the background. */
  conditional: boolean
  /** How many times it certainly runs, in loops whose length the command shows. */
  repeats?: number
  /** The nearest `if`, `&&` or `||` that decides whether it runs. */
  guard?: Guard
  /** Its exit code is inverted by `!`. */
  negated?: boolean
  /**
   * Why its failure is not handed to the construct around it: it is `tested` by `if` or `||`, `dropped` by the next
   * statement, or `lost` in a pipe, in the background or after the script's end.
   */
  ignored?: 'tested' | 'dropped' | 'lost'
  /** The steps of the statement whose exit code it mentions, by `$?` or by a variable that was set from it. */
  statusOf?: Step[]
  /** The text of the command substitution that takes its standard output. */
  captured?: string
  /** The step that its output is piped into. */
  into?: Step
  /** The file or device that its standard output goes to. */
  stdout?: string
  /** The same for its errors; `&1` when they go with the standard output. */
  stderr?: string
}

/** A condition on the exit code of some steps. */
export interface Guard {
  steps: Step[]
  /** Whether it holds when they pass, or when they fail. */
  passed: boolean
  outer?: Guard
}
