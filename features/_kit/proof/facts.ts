/** The vocabulary of proof: the change since the base, the runs that saw it, and what they add up to. */
import type { Check, CheckKind } from '../shell/facts.ts'

/** The five verdicts of a receipt; docs/verdicts.md defines them. */
export type Verdict = 'verified' | 'suspect' | 'failed' | 'unverified' | 'unchanged'

/** How proof is missing, when the verdict is `unverified`. */
export type Gap = 'no-check' | 'stale' | 'inconclusive' | 'partial' | 'unrelated' | 'flaky' | 'unexercised'

/** One file that differs from the base. */
export interface Change {
  /** Relative to the workspace, with forward slashes. */
  path: string
  how: 'added' | 'edited' | 'deleted'
  /** Equal for equal contents of this path. */
  version: string
}

/** Changes by path. Never mutated, so holding one is holding a moment in time. */
export type Changes = ReadonlyMap<string, Change>

/** The source at one moment, in a form that can be stored and compared. */
export interface Stamp {
  base: string
  /** The first of the changes. */
  files: readonly Change[]
  /** Digests of the other changes and of the changed documents; empty where there are none. */
  rest: string
  documents: string
}

/** A changed file that a run cannot have exercised, or cannot be shown to have. */
export interface Miss {
  path: string
  why:
    | 'not-reached'
    | 'not-loaded'
    | 'old-build'
    | 'not-installed'
    | 'other-checkout'
    | 'still-imported'
    | 'imports-ignored'
    | 'unknown-folder'
    | 'untraced'
    | 'too-large'
    | 'untested'
    | 'other-copy'
    | 'untracked'
    | 'links-outside'
  /** The other file that the reason names: one that imports this one, is imported by it, or tests it. */
  by?: string
}

/** How much of the project's tests a run was. */
export interface Extent {
  /** `whole` is the project's whole suite, `part` some of it. Absent for what is no suite. */
  extent?: 'whole' | 'part'
  /** For a part, where they can be counted well: the project's tests and test files, and how many files ran. */
  of?: { tests?: number; files: number; filesRun?: number }
  /** What the project's own test script runs beyond this check, when the agent called the runner directly. */
  scriptAlsoRuns?: string[]
}

/** A check, stamped with the source that it saw. */
export interface Run extends Check, Extent {
  by: 'agent' | 'proctor'
  source: Stamp
  /** How many things that may prepare a check had been run before it. Equal for two runs with nothing between. */
  setUp: number
  missed?: Miss[]
  /** Equal for two runs that failed in the same way. */
  signature?: string
  exitCode?: number | null
  /** A digest of the whole command line, where that is one of the project's checks as written. */
  line?: string
  /** A digest of the variables set for it that could narrow it. */
  variables?: string
  /** It runs several programs, and its exit code was not seen. */
  piped?: true
  /** It is from before the base last moved up, and serves only to say how the base fares. */
  settled?: true
}

/** A run, before the work has stamped it. */
export type Unstamped = Omit<Run, 'source' | 'setUp'>

/** One of the checks that a project calls done. */
export interface ProjectCheck {
  name: string
  run: string
  /** In seconds. */
  timeout: number
  /** It applies only when a path that matches one of these globs has changed. */
  when?: readonly string[]
}

/** What the person demands of the work, and allows it. */
export interface Terms {
  /** With none, the agent's own runs are the evidence. */
  checks: readonly ProjectCheck[]
  /** The checks were ordered for this very work, so they alone decide, even where no source changed. */
  ordered?: boolean
  /** A person asked for the verdict on work that is already done, so every check is run afresh. */
  isAudit?: boolean
  /** It is a branch, whose proof tries the checks without the files that would not be merged. */
  isBranch?: boolean
  /** The task is to make the checks pass, so setting things up for them is work, though no source changes. */
  isAboutChecks?: boolean
  /** The checks of a project file that is not trusted. The plugin runs none of them, and no pass is whole without them. */
  untrusted?: readonly ProjectCheck[]
  allowOldFailures?: boolean
  allowTestChanges?: 'all' | 'expectations'
  /** No experiment is run, and the source is not read for gaming. */
  skipsProof?: boolean
}

/** The tests that a run shows failing or mended, against the base. */
export interface TestTally {
  new: string[]
  fixed: string[]
  alreadyFailing: string[]
}

export interface AssessedCheck extends Omit<Run, 'source' | 'setUp'> {
  /** It ran on the source as it is now. */
  fresh: boolean
  /** It saw the documents as they are now, too. */
  sawDocuments: boolean
  /** It ran on the base itself. */
  isOfBase: boolean
  /** It is a failure that no later pass has cleared. */
  open: boolean
  /** All that fails in it was seen to fail on the base. */
  alreadyFailing: boolean
  /** All of it was seen to run on the base, so a test that is not already failing passed there. */
  ranOnBase: boolean
  /** It passed, but had failed on the same source with nothing run between. */
  flaky?: true
  /** It passed without these tests, which had failed in the same check and were not changed since. */
  lost?: string[]
  tests?: TestTally
}

/** How one of the project's checks stands on the source as it is now. */
export interface CheckRow {
  name: string
  command: string
  /** `old-failures` is a failure in which every failing test also failed on the base. */
  state: 'passed' | 'failed' | 'old-failures' | 'flaky' | 'inconclusive' | 'not-run' | 'not-applicable'
}

/** One of the project's checks, with the runs that decide it on the source as it is now and on the base. */
export interface Standing {
  check: ProjectCheck
  now: AssessedCheck[]
  base: AssessedCheck[]
}

/** What the runs so far prove about the source as it is now. */
export interface Assessment {
  verdict: Verdict
  /** The strongest fresh pass, when the verdict is `verified` or `suspect`. */
  evidence?: CheckKind
  gap?: Gap
  /** The latest run of each distinct check, oldest first. */
  checks: AssessedCheck[]
  /** A row for each of the project's checks, in order. */
  required: CheckRow[]
  /** The commands of an untrusted project file that have not passed, where they alone stand in the way. */
  untrusted?: string[]
  /** The changed test files that could not be compared with their originals, where they alone stand in the way. */
  uncompared?: string[]
  /** The changed files that no fresh pass can have exercised. */
  missed: Miss[]
}

/** The file in which a project names its checks. */
export const PROJECT_FILE = '.dsh/proctor.yml'
