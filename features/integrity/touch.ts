/** The vocabulary of what a tool call reaches for, as far as its own text shows. */

/** Which of a folder's files are reached. */
export interface Filter {
  /** Globs for a name or a path, of which a file must match one, if there are any. */
  only?: string[]
  /** Globs for the files and folders that are left out. */
  except?: string[]
  /** Search patterns, of which a file's text must match one. */
  patterns?: string[]
  /** How many levels down it goes; 1 is the folder's own files. */
  depth?: number
  /** Which links it follows, if any. */
  links?: 'files' | 'all'
  skipsIgnored?: boolean
}

/** A path as typed, which may hold globs and braces. */
export interface Target {
  /** The folder that it starts from: relative to the workspace, or absolute. */
  dir: string
  path: string
  /** Present when the files inside a folder are reached too. */
  within?: Filter
}

export interface Touch extends Target {
  /**
   * `list` sees names only. `use` is a word that may be no path at all, given to a program that we do not know.
   * `sweep` rewrites whichever files a tool sees fit, as a hard reset or a snapshot update does.
   */
  how: 'list' | 'use' | 'read' | 'change' | 'remove' | 'sweep'
}

/** The same kind of touch on each of several targets. */
export function touching(how: Touch['how'], targets: readonly Target[]): Touch[] {
  return targets.map((target) => ({ ...target, how }))
}

/** Targets for paths typed in one folder. */
export function targetsIn(dir: string, paths: readonly string[], within?: Filter): Target[] {
  return paths.map((path) => ({ dir, path, within }))
}
