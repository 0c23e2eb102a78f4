/** The receipt: what is stored, written to `PROCTOR_RECEIPT` and shown. docs/verdicts.md lists its fields. */

import { redactDeep } from '../base/redact.ts'
import type { Proof } from './experiment/proof.ts'
import type { AssessedCheck, Assessment, Change, Changes, TestTally, Verdict } from './facts.ts'
import type { Gaming } from './gaming/facts.ts'
import { displayLines } from './project-checks.ts'
import type { Identity } from './source/commit.ts'
import type { TestChange } from './test-changes.ts'
import type { Finding } from './work.ts'

const MAX_LISTED = 100
const MAX_NAMED_TESTS = 50

/** How a Loop stands or ended. `interrupted` is what remains when a fault or a kill gave it no ending of its own. */
export type Ending =
  | 'passed'
  | 'reported'
  | 'suspect'
  | 'unproven'
  | 'unchanged'
  | 'unrunnable'
  | 'cap'
  | 'stalled'
  | 'blocked'
  | 'paused'
  | 'cancelled'
  | 'off'
  | 'stopped'
  | 'error'
  | 'interrupted'

export interface LoopOutcome {
  rounds: number
  ending: Ending
  /** The agent's or the host's own words for the ending. */
  reason?: string
}

/** A check as a receipt shows it, without what served only to compare it with others. */
export type ShownCheck = Pick<
  AssessedCheck,
  | 'command'
  | 'kind'
  | 'outcome'
  | 'reason'
  | 'counts'
  | 'excerpt'
  | 'runner'
  | 'ranOn'
  | 'by'
  | 'fresh'
  | 'open'
  | 'alreadyFailing'
  | 'flaky'
  | 'tests'
  | 'extent'
  | 'of'
  | 'scriptAlsoRuns'
  | 'importOnly'
> & {
  /** How many tests there are of each sort, since `tests` names at most 50. */
  testTotals?: Record<keyof TestTally, number>
}

type Listed = Pick<Change, 'path' | 'how'>

/** What the work proves. A field that the first release lacked is optional, since its receipts are still stored. */
export interface Receipt
  extends Pick<Assessment, 'evidence' | 'gap' | 'untrusted' | 'uncompared'>,
    Partial<LoopOutcome & Identity & Pick<Assessment, 'required' | 'missed'>>,
    Pick<Finding, 'shipped'> {
  format: 1
  verdict: Verdict
  /** The check that decides, when the plugin ran one or a Loop ordered it, and its last exit code. */
  command?: string
  exitCode?: number | null
  durationMs: number
  /** The workspace could not be looked at, so `changed` may be incomplete. */
  blind: boolean
  checks: ShownCheck[]
  changedCount: number
  changed: Listed[]
  documents?: Listed[]
  /** How many of the changed files were left unproven by earlier turns. */
  carried?: number
  /** The test changes that are not harmless, in short. */
  weakenings: Pick<TestChange, 'path' | 'how' | 'detail'>[]
  testChanges?: (Omit<TestChange, 'newTests' | 'isAddition'> & { suspect: boolean })[]
  /** The added source that games the checks. */
  gaming?: Gaming[]
  /** The tests that failed on the base, and that the pass does not show running. */
  vanished?: string[]
  /** What the experiments showed. */
  proof?: Proof
  protectedChanges: string[]
  /** The turn was still under way when this was written, and if it remains, was killed. */
  unfinished?: true
  /** The person took the source as it was for the base. */
  accepted?: true
  /** It is the answer of `verify`, and not the end of a turn. */
  requested?: true
  /** The merge base that the change was taken from, where a branch was named. */
  base?: string
  /** The files of the branch that its checks rewrote. */
  rewritten?: string[]
  /** It is of a pass, and the source has been changed since. */
  outdated?: true
  /** Another receipt follows for the same work, after a Loop's pause or a second check, so its verdict is not counted. */
  interim?: true
  /** The name of the session's folder, and what tells that folder from others of its name. */
  workspace?: { id: string; name: string }
  session: string
  turn: number
  at: string
}

/** What a receipt says of the occasion, beside the finding. */
export type Occasion = Pick<Receipt, 'session' | 'turn' | 'durationMs' | 'protectedChanges'> & Partial<Receipt>

const listed = (changes: Changes): Listed[] =>
  [...changes.values()].slice(0, MAX_LISTED).map(({ path, how }) => ({ path, how }))

function shown(check: AssessedCheck): ShownCheck {
  const { command, kind, outcome, reason, counts, excerpt, runner, ranOn, by, fresh, open, alreadyFailing } = check
  const { flaky, tests, extent, of, scriptAlsoRuns, importOnly } = check
  const few = (names: string[]): string[] => names.slice(0, MAX_NAMED_TESTS)
  const totals = tests && {
    new: tests.new.length,
    fixed: tests.fixed.length,
    alreadyFailing: tests.alreadyFailing.length,
  }
  return {
    ...{ command, kind, outcome, reason, counts, excerpt, runner, ranOn, by, fresh, open, alreadyFailing },
    ...{ flaky, extent, of, scriptAlsoRuns, importOnly },
    tests: tests && { new: few(tests.new), fixed: few(tests.fixed), alreadyFailing: few(tests.alreadyFailing) },
    testTotals: totals,
  }
}

/** The check that decides a finding, and its exit code. */
export function decidedBy({ decisive }: Pick<Finding, 'decisive'>): Pick<Receipt, 'command' | 'exitCode'> {
  if (!decisive) return {}
  return { command: decisive.command, exitCode: decisive.exitCode ?? (decisive.outcome === 'pass' ? 0 : null) }
}

/** A finding as a receipt: bounded and redacted. */
export function receiptOf(finding: Omit<Finding, 'source'>, occasion: Occasion): Receipt {
  const { verdict, evidence, gap, blind, changes, documents, checks, required, missed, testChanges, doubts } = finding
  return redactDeep({
    format: 1,
    verdict,
    evidence,
    gap,
    untrusted: finding.untrusted?.map(displayLines),
    uncompared: finding.uncompared,
    blind,
    changedCount: changes.size,
    changed: listed(changes),
    documents: listed(documents),
    required: required.map((row) => ({ ...row, command: displayLines(row.command) })),
    checks: checks.slice(-MAX_LISTED).map(shown),
    missed: missed.slice(0, MAX_LISTED),
    weakenings: testChanges.flatMap(({ kind, path, how, detail }) =>
      kind === 'harmless' ? [] : { path, how, detail },
    ),
    testChanges: testChanges.map((change) => {
      const { newTests, isAddition, ...rest } = change
      return { ...rest, tests: rest.tests.slice(0, MAX_NAMED_TESTS), suspect: doubts.includes(change) }
    }),
    gaming: finding.gaming.slice(0, MAX_LISTED),
    vanished: finding.vanished.slice(0, MAX_NAMED_TESTS),
    proof: finding.proof,
    shipped: finding.shipped,
    ...occasion,
    protectedChanges: occasion.protectedChanges.slice(0, MAX_LISTED),
    at: new Date().toISOString(),
  })
}

/** What stands in the place of a pass once the source has moved on. */
export function outdated({ format, session, turn, at }: Receipt): Receipt {
  const lists = { checks: [], changed: [], weakenings: [], protectedChanges: [] }
  return {
    format,
    verdict: 'unchanged',
    outdated: true,
    blind: false,
    changedCount: 0,
    ...lists,
    durationMs: 0,
    session,
    turn,
    at,
  }
}
