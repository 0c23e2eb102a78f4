/** Whether a filter may hide a later test program that died or did not compile, and so printed no summary at all. */

import { resolve } from 'node:path'
import { cargoSummaries } from './cargo.ts'
import { summariesDueOf } from './failing/finish.ts'
import { CRASH_LINES } from './formats.ts'
import type { Plan, PlannedCheck } from './plan.ts'
import type { Evidence } from './settle.ts'
import { viewOf } from './view.ts'

/** How many summaries a check prints if every one of its programs ends. */
function dueOf(planned: PlannedCheck, runner: string, plan: Plan): number {
  const { step, check } = planned
  const { root } = plan.context
  const { tool, dir = step.dir, targets = [] } = check.scope ?? {}
  if (tool === 'cargo test' && runner === 'cargo' && root !== undefined)
    return cargoSummaries(resolve(root, dir), step.args)
  if (tool === 'go test' && targets.length <= 1 && !targets.join().includes('...')) return 1
  if (runner in CRASH_LINES) return Number.POSITIVE_INFINITY
  // Each round of a loop around the check prints the same.
  return planned.indirect ? summariesDueOf({ ...planned, step: { ...step, conditional: false } }, plan) : 1
}

/** Whether the summaries in view may not be all that the check had to print. */
export function mayHideRun(
  planned: PlannedCheck,
  { tallies, view }: Pick<Evidence, 'tallies' | 'view'>,
  plan: Plan,
  lineCount: number,
): boolean {
  const { step } = planned
  const runner = tallies[0]?.runner
  if (runner === undefined || view === 'all' || view === 'end' || view === 'last') return false
  // These report a dead program on stderr, which passes by a pipe unless it is redirected.
  if (step.stderr === undefined && /^(?:cargo|g?make)$/.test(step.program)) return false
  const lines = CRASH_LINES[runner] ?? (/make$/.test(step.program) ? ['make: *** [test] Error N'] : undefined)
  if (lines && viewOf(step, plan.steps, lineCount, lines) === 'failures') return false
  return tallies.length < dueOf(planned, runner, plan)
}
