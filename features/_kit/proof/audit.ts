/** Judges work that is already done, with no model: the checks, then the base and the experiments, then a receipt. */

import type { Site } from './experiment/trials.ts'
import type { Terms } from './facts.ts'
import { decidedBy, type Occasion, type Receipt, receiptOf } from './receipt.ts'
import { type Execute, runChecks, type Verification } from './run-checks.ts'
import { findRewritten, findStrays } from './untracked.ts'
import { movedBetween } from './watch-run.ts'
import { asOrders } from './weakening/account.ts'
import type { Finding, Work } from './work.ts'

const MAX_REWRITTEN = 100

/** How to run things: a check in the workspace, and one in a scratch copy. */
export interface Runners extends Omit<Site, 'root' | 'files' | 'strays'> {
  execute: Execute
}

export interface Audited {
  receipt: Receipt
  finding: Finding
  /** The checks that were run in the workspace, in order. */
  ran: Verification[]
}

/** A pull request's text without the comments and the checklist of its template, which its author did not write. */
function withoutTemplate(task: string): string {
  return task.replace(/<!--.*?(?:-->|$)/gs, '').replace(/^[ \t>]*(?:[-*+]|\d+\.)? *\[[ xX]?\].*/gm, '')
}

/** Runs every check that applies afresh, and proves a pass. Undefined if it was cancelled. */
export async function audit(
  work: Work,
  given: Terms,
  runners: Runners,
  { task, ...occasion }: Pick<Occasion, 'session' | 'workspace' | 'turn' | 'base'> & { task?: string },
  began = Date.now(),
): Promise<Audited | undefined> {
  if (task) work.request(asOrders(withoutTemplate(task)))
  const source = await work.look()
  const { execute, ...launching } = runners
  const site = { ...launching, ...(occasion.base && { strays: () => findStrays(work.root, work.source, began) }) }
  const { changes, documents } = source
  const terms = {
    ...given,
    isAudit: true,
    isBranch: !!occasion.base,
    checks: changes.size + documents.size > 0 ? given.checks : [],
  }
  const ran: Verification[] = []
  let finding: Finding | undefined
  // A check that turns out to fail only as on the base lets those after it run.
  while (!finding || finding.required.some(({ state }) => state === 'not-run')) {
    const checked = await runChecks(work, terms, execute, !finding)
    if (!checked) return undefined
    if (finding && checked.ran.every(({ of }) => ran.some((earlier) => earlier.of === of))) break
    // What an earlier run of the checks left is no part of the branch, which is then judged afresh.
    const written = occasion.base && !finding && !terms.skipsProof ? await findRewritten(work.root, source, began) : []
    if (written.length > 0 && (await work.leaveOutOutputs(written, checked.finding, site)))
      return audit(work, given, runners, occasion, began)
    ran.push(...checked.ran)
    finding = await work.prove(terms, site)
  }
  if (site.signal.aborted) return undefined
  const facts = { requested: true, ...occasion, ...(await work.identity()), ...decidedBy(finding) } as const
  // What passed after a fixer or a generator rewrote the branch is not what would be merged.
  const rewritten = occasion.base ? movedBetween(source, finding.source).slice(0, MAX_REWRITTEN) : []
  const isStale = rewritten.length > 0 && (finding.verdict === 'verified' || finding.verdict === 'unchanged')
  const stale = isStale && ({ verdict: 'unverified', gap: 'stale', evidence: undefined, rewritten } as const)
  const receipt = receiptOf(finding, { ...facts, ...stale, durationMs: Date.now() - began, protectedChanges: [] })
  return { receipt, finding, ran }
}
