/** A session's unproven work, and the checks that the plugin runs on it. */
import { fenced, join, oneLine, type Text } from '../base/text.ts'
import type { Audited } from '../proof/audit.ts'
import type { Changes, ProjectCheck, Terms } from '../proof/facts.ts'
import type { Originals } from '../proof/project-files.ts'
import type { LoopOutcome, Receipt } from '../proof/receipt.ts'
import type { Checked, Verification } from '../proof/run-checks.ts'
import type { Source } from '../proof/source/workspace.ts'
import { REASONS } from '../proof/wording.ts'
import type { Finding } from '../proof/work.ts'
import { excerpt } from '../shell/output.ts'

/** What a Loop demands of the work, and how it stands. */
export interface Order extends LoopOutcome {
  terms: Terms
}

/** The folder that is judged, its changed source, and what the base has in the place of what changed. */
export interface JudgedChange {
  root: string
  changes: Changes
  originals: Originals
}

/** What `verify` is asked to judge. */
export interface Audit {
  /** A branch, tag or commit. Without one it is the session's unproven work. */
  base?: string
  task?: string
  terms(change: JudgedChange): Terms
}

export interface Work {
  /** The source and the documents that differ from the base, as of the latest look. */
  readonly source: Source
  /** How many files of the work are not proven, as of the latest look. */
  readonly unproven: number
  /** When the person's latest message opened a turn. */
  readonly startedAt: number
  /** Something that may write has run since. */
  readonly touched: boolean
  /** What must pass: the Loop's checks if it ordered any, else the project's. */
  readonly terms: Terms
  /** The latest pass came with test changes that make it suspect. */
  readonly isSuspect: boolean
  /** Written by loop. It holds until the person's next task. */
  order: Order | undefined
  /** Written by integrity: protected files that the agent changed after it was told to leave them. */
  readonly protectedChanges: Set<string>
  look(): Promise<Source>
  /** What the work proves now. */
  assess(): Promise<Finding>
  /** Whether a changed file differs from the base in nothing but comments and docstrings. */
  changesOnlyComments(path: string): Promise<boolean>
  /** Looks at the source, and gives the receipt back, or an `outdated` one if others have changed it since its pass. */
  standing(receipt: Receipt): Promise<Receipt>
  /** What the work proves now, as a receipt. It is not issued. */
  receipt(): Promise<Receipt>
  /** The receipt that stands if this turn never ends. */
  unfinished(): Receipt
  /** Issues the last turn's receipt again, since how it ended has changed. */
  reissue(): void
  /** Takes the source as it is for the base. The receipt of what was accepted is issued; undefined if there was nothing. */
  accept(): Promise<Receipt | undefined>
}

export interface Checker {
  /** The check that is running now. */
  readonly running: { command: string; since: number; experiment?: Text } | undefined
  /** A subagent or a background job, other than a server, is still at work. */
  readonly hasHelpers: boolean
  /** The project's checks as this session has them, from its project file or `pua.verify`. */
  readonly checks: readonly ProjectCheck[]
  /** The checks that its project file would name, were it trusted. */
  readonly untrusted: readonly ProjectCheck[]
  /**
   * Runs the checks that the work lacks, in DSH's shell under the session's sandbox; with `again`, those that failed
   * too. Resolves to undefined if `signal` killed one, and refuses if DSH could not start one: neither is a failed check.
   */
  run(signal: AbortSignal, again?: boolean): Promise<Checked | undefined>
  /** Runs the checks before any work. If they pass on work that is carried, that is proven, and the base moves up. */
  runFirst(signal: AbortSignal): Promise<Checked | undefined>
  /** Proves a pass by experiments in a scratch copy. Undefined if `signal` stopped them. */
  prove(signal: AbortSignal): Promise<Finding | undefined>
  /** Runs the checks and the proof now, and issues the receipt. Undefined if `signal` or `cancel` stopped it. */
  verify(audit: Audit, signal: AbortSignal): Promise<Audited | undefined>
  /** Stops `verify`. It is there only while that runs. */
  readonly cancel: (() => void) | undefined
  /**
   * Waits for subagents, and for at most `seconds` for background jobs: those that edit source, or `all` but servers.
   * It stops early when the agent has a message to read. True if there was anything to wait for.
   */
  waitForHelpers(jobs: 'editors' | 'all', seconds: number, signal: AbortSignal): Promise<boolean>
  /** From now on a headless run exits non-zero unless the work ends verified. */
  enforce(): void
}

/** Tells the model how a verify command fell short, with at most `maxChars` of its output. */
export function describeFailure({ check, exitCode, output }: Verification, maxChars: number): Text {
  const command = `\`${oneLine(check.command, 200)}\``
  const status = { en: `exit code ${exitCode ?? 'none'}`, zh: `退出码 ${exitCode ?? '无'}` }
  const how = check.reason ? REASONS[check.reason] : exitCode === 0 ? REASONS.masked : status
  const shown = excerpt(output, maxChars).trim()
  return join([
    { en: `${command} does not pass (${how.en}).`, zh: `${command} 未通过（${how.zh}）。` },
    shown !== '' && fenced(shown),
  ])
}
