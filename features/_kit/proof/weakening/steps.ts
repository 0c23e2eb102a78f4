/** The simple commands of a shell script, and whether each one's failure would be noticed. */
import { parseShell } from '../../shell/parse.ts'
import type { Guard } from '../../shell/step.ts'

export interface Step {
  /** Its assignments, name and arguments, unquoted. */
  words: string[]
  /** It never runs, or the script succeeds even if it fails. */
  masked: boolean
}

const MAX_STEPS = 10_000
const FAILING = /^(?:false|fail|die|abort|error)/i
const COUNTS_FAILURE = /^\w*(?:fail|err|status|rc|code)\w*=/i
/** Commands that end the script or record a failure by themselves, whatever follows them. */
const SELF_REPORTING = /^(?:exit|exec|return|assert|check|expect)|^\w+=/

/** The steps of a script. `errexit` says whether it stops at the first failure, as under `set -e`. */
export function stepsOf(script: string, errexit: boolean): Step[] {
  const source = script.replace(/^@test .*\{/gm, 'bats_test() {')
  const stops = errexit || source !== script || /^#!\S+ -\w*e/.test(source)
  const steps = parseShell(source, { errexit: stops, maxSteps: MAX_STEPS })
  const failures = steps.filter(({ words = [] }) => isFailure(words) || COUNTS_FAILURE.test(words[0] ?? ''))
  const alarms = new Set(failures.flatMap(({ guard }) => chainOf(guard)))
  const handled = new Set([...alarms].flatMap((guard) => guard.steps))
  const inspected = new Set(steps.flatMap(({ statusOf }) => statusOf ?? []))
  return steps.flatMap((step) => {
    const { words, ignored, guard } = step
    if (!words) return []
    const isDead = chainOf(guard).some(
      ({ steps, passed }) => passed && /^(?:false|exit)$/.test(steps.at(-1)?.program ?? ''),
    )
    const reports = SELF_REPORTING.test(words[0] ?? '') || (step.joint === '||' && isFailure(words))
    const isHeeded = handled.has(step) || (ignored === 'dropped' && (inspected.has(step) || reports))
    return { words, masked: isDead || ignored === 'lost' || (ignored !== undefined && !isHeeded) }
  })
}

/** Whether this command ends the script, or its function, with a failure. */
export function isFailure([name = '', status = '0']: string[]): boolean {
  return /^(?:exit|return)$/.test(name) ? status !== '0' : FAILING.test(name)
}

const chainOf = (guard?: Guard): Guard[] => (guard ? [guard, ...chainOf(guard.outer)] : [])
