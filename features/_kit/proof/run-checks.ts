/** Runs the project's checks that the work still lacks. It is handed a way to run a command. */

import type { Check } from '../shell/facts.ts'
import type { ShellResult } from '../shell/judge.ts'
import type { Plan } from '../shell/plan.ts'
import type { CheckRow, ProjectCheck, Terms } from './facts.ts'
import { planIn } from './plan-in.ts'
import { displayLines, strictly } from './project-checks.ts'
import { movedBetween, wholeRun } from './watch-run.ts'
import type { Finding, Work } from './work.ts'

/** How often one check is run while the source keeps changing under it. */
const MAX_TRIES = 3

/** Runs a check's command. Undefined if it was cancelled. */
export type Execute = (command: string, of: ProjectCheck) => Promise<ShellResult | undefined>

/** One check that the plugin ran. */
export interface Verification {
  of: ProjectCheck
  plan: Plan
  check: Check
  exitCode: number | null
  output: string
}

export interface Checked {
  finding: Finding
  /** In the order run. */
  ran: Verification[]
}

async function runOne(work: Work, of: ProjectCheck, execute: Execute): Promise<Verification | undefined> {
  let rewritten: string | undefined
  for (let tries = 1; ; tries++) {
    const plan = planIn(work.root, strictly(of.run))
    const activity = await work.start({ onlyChecks: true, looks: true })
    const result = await execute(plan.command, of).finally(() => work.finish(activity))
    if (!result) return undefined
    const { began, overlapped } = activity
    const ended = await work.look()
    const moved = movedBetween(began, ended).sort().join('\n')
    // A check that rewrites the same files at every run, with nothing else at work, is writing its own reports.
    const isStill = began.base === ended.base && (moved === '' || (moved === rewritten && !overlapped))
    if (isStill || tries === MAX_TRIES) {
      const run = { ...wholeRun(plan, result, 'proctor'), command: displayLines(of.run) }
      const check = await work.record(run, isStill ? ended : began)
      return { of, plan, check, exitCode: result.exitCode, output: result.output }
    }
    rewritten = overlapped ? undefined : moved
  }
}

/** Whether a row counts as a pass under these terms. */
export function holds({ state }: CheckRow, { allowOldFailures }: Terms): boolean {
  return state === 'passed' || state === 'not-applicable' || (state === 'old-failures' && allowOldFailures === true)
}

/**
 * Runs, in order, each check that applies and has no result on this source, and stops at the first that falls short.
 * With `again`, one that has failed here is run once more, and in an audit so is any other. Undefined if a run was cancelled.
 */
export async function runChecks(
  work: Work,
  terms: Terms,
  execute: Execute,
  again = false,
): Promise<Checked | undefined> {
  const ran: Verification[] = []
  let finding = await work.assess(terms)
  // A later check may rewrite source, as a build does, and so make an earlier pass stale once.
  for (const [at, check] of [...terms.checks.entries(), ...terms.checks.entries()]) {
    const state = finding.required[at]?.state
    const fellShort = state === 'failed' || state === 'old-failures' || state === 'inconclusive'
    const isRetry =
      again && (fellShort || (terms.isAudit && state !== 'not-applicable')) && ran.every(({ of }) => of !== check)
    if (state === 'not-run' || isRetry) {
      const verification = await runOne(work, check, execute)
      if (!verification) return undefined
      ran.push(verification)
      finding = await work.assess(terms)
    }
    const row = finding.required[at]
    if (row && !holds(row, terms) && row.state !== 'old-failures') break
  }
  return { finding, ran }
}
