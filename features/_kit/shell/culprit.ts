/** Which step of a command its non-zero exit code, or its timeout, came from. */

import { isPlumbing, onlyLooks } from './effects.ts'
import type { PlannedCheck } from './plan.ts'
import type { Evidence, Settled } from './settle.ts'
import type { Step } from './step.ts'

/** A check of the command, before the exit code has been laid on a step. */
export interface Candidate {
  planned: PlannedCheck
  evidence: Evidence
  /** Its outcome by its output alone. */
  byOutput: Settled
}

const saidItPassed = ({ byOutput }: Candidate): boolean => byOutput.outcome === 'pass' && byOutput.reason === undefined

/** The step that was running when time ran out. */
export function stalledStep(steps: readonly Step[], candidates: readonly Candidate[]): Step | undefined {
  const unfinished = candidates.findLast((candidate) => !saidItPassed(candidate))
  return unfinished?.planned.step ?? steps.findLast((step) => !onlyLooks(step)) ?? steps.at(-1)
}

/** The step that a non-zero exit code came from. */
export function failedStep(
  steps: readonly Step[],
  candidates: readonly Candidate[],
  lines: readonly string[],
): Step | undefined {
  const suspects = steps.filter(({ suspect }) => suspect)
  const ending = lines.filter(Boolean).slice(-2)
  const complains = ({ program }: Step): boolean =>
    ending.some((line) => line.startsWith(`${program}: `) || line.includes(`: ${program}: `))
  const checks = candidates.filter(({ planned }) => planned.step.suspect)
  const complaining = suspects.find((step) => step.program !== '' && complains(step))
  if (complaining) return complaining
  const failing = checks.filter(({ byOutput }) => byOutput.outcome === 'fail' || byOutput.reason === 'no-tests')
  if (failing.length > 0)
    return (failing.findLast(({ planned }) => wasAnnounced(planned, lines)) ?? failing[0])?.planned.step
  const lastPassed = checks.findLast(saidItPassed)?.planned.step
  const fallible = suspects.slice(lastPassed ? suspects.indexOf(lastPassed) + 1 : 0).filter((step) => !isPlumbing(step))
  const announced = checks.findLast(({ planned }) => fallible.includes(planned.step) && wasAnnounced(planned, lines))
  // Most programs explain a failure, so a silent one is likeliest a probe's.
  const probe = ending.length === 0 ? fallible.findLast(onlyLooks) : undefined
  // A compiler's failure would have been recognised, and Git's or an installer's would end with an error line.
  const isCompiler = ({ check, indirect }: PlannedCheck): boolean => check.kind === 'build' && !indirect
  const planned = checks.map((candidate) => candidate.planned).filter(({ step }) => fallible.includes(step))
  const other = fallible.find((step) => !onlyLooks(step) && !planned.some((check) => check.step === step))
  const explained = ending.some((line) => /^(?:fatal|error|E):|^npm (?:error|ERR!)/i.test(line)) ? other : undefined
  const likeliest = explained ?? planned.find((check) => !isCompiler(check))?.step ?? other ?? fallible[0]
  return probe ?? announced?.planned.step ?? likeliest ?? lastPassed ?? suspects.at(-1)
}

/** Whether a package manager printed that it was starting this script. */
function wasAnnounced({ check }: PlannedCheck, lines: readonly string[]): boolean {
  const name = check.scope?.tool.split(' ').at(-1)
  return lines.some((line) => line.startsWith('> ') && line.split(' ', 3).includes(name ?? ''))
}
