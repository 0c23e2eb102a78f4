/** Judges work that is already done, with no model: the checks, then the base and the experiments, then a receipt. */
import type { Site } from './experiment/trials.ts'
import type { Terms } from './facts.ts'
import { decidedBy, type Occasion, type Receipt, receiptOf } from './receipt.ts'
import { type Execute, runChecks, type Verification } from './run-checks.ts'
import type { Finding, Work } from './work.ts'

/** How to run things: a check in the workspace, and one in a scratch copy. */
export interface Runners extends Omit<Site, 'root' | 'files'> {
  execute: Execute
}

export interface Audited {
  receipt: Receipt
  finding: Finding
  /** The checks that were run in the workspace, in order. */
  ran: Verification[]
}

/** Runs every check that applies afresh, and proves a pass. Undefined if it was cancelled. */
export async function audit(
  work: Work,
  given: Terms,
  { execute, ...site }: Runners,
  occasion: Pick<Occasion, 'session' | 'workspace' | 'turn' | 'base'>,
): Promise<Audited | undefined> {
  const began = Date.now()
  const { changes, documents } = await work.look()
  const terms = { ...given, isAudit: true, checks: changes.size + documents.size > 0 ? given.checks : [] }
  const ran: Verification[] = []
  let finding: Finding | undefined
  // A check that turns out to fail only as on the base lets those after it run.
  while (!finding || finding.required.some(({ state }) => state === 'not-run')) {
    const checked = await runChecks(work, terms, execute, !finding)
    if (!checked) return undefined
    if (finding && checked.ran.every(({ of }) => ran.some((earlier) => earlier.of === of))) break
    ran.push(...checked.ran)
    finding = await work.prove(terms, site)
  }
  if (site.signal.aborted) return undefined
  const facts = { requested: true, ...occasion, ...(await work.identity()), ...decidedBy(finding) } as const
  const receipt = receiptOf(finding, { ...facts, durationMs: Date.now() - began, protectedChanges: [] })
  return { receipt, finding, ran }
}
