/** One simple command of a shell command, with its wrappers removed. */
export interface Step {
  /** Base name, without `.exe` or `.cmd`. Empty for a bare assignment or redirect, and for an opaque step. */
  program: string
  /** The program as typed, with its folder. */
  path: string
  /** Unquoted values. Globs, and expansions whose value the command does not show, are left as typed. */
  args: string[]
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
  /** The step that its output is piped into. */
  into?: Step
  /** The file or device that its standard output goes to. */
  stdout?: string
  /** The same for its errors; `&1` when they go with the standard output. */
  stderr?: string
}
