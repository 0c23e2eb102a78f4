/** Turns a command that has ended into runs, each stamped with the source that it saw. */

import { isLockFile } from '../base/files.ts'
import { mayChangeSource, onlyLooks } from '../shell/effects.ts'
import type { Check, Judgement } from '../shell/facts.ts'
import { judgeVerify, type ShellResult } from '../shell/judge.ts'
import { signatureOf } from '../shell/output.ts'
import { isTemporary } from '../shell/paths.ts'
import { decides, display, type Plan } from '../shell/plan.ts'
import { stepKey } from '../shell/scope.ts'
import type { Step } from '../shell/step.ts'
import type { Unstamped } from './facts.ts'
import { lineOf, variablesOf, type Wanted } from './project-checks.ts'
import type { Source } from './source/workspace.ts'

/** Git's report of a branch that the other side took. */
const PUSHED = /^To \S.*\r?\n [ +*] (?:[\da-f]+\.{2,3}[\da-f]+|\[new branch\]) /m

/** Something that is running and may write anywhere. */
export interface Activity {
  /** It only builds and tests, so the files that it makes are by-products. */
  readonly onlyChecks: boolean
  /** The source as it began, where that was looked at. */
  readonly began: Source
  /** Something else may have written while it ran. */
  overlapped: boolean
}

/** The files that differ between two moments, but for the lock files that a runner updates before it starts. */
export function movedBetween(before: Source, after: Source): string[] {
  const paths = new Set([...before.changes.keys(), ...after.changes.keys()])
  const differs = (path: string): boolean => before.changes.get(path)?.version !== after.changes.get(path)?.version
  return [...paths].filter((path) => differs(path) && !isLockFile(path))
}

/** The source that a command's last check saw. Undefined if it may have seen one that lay between the two looks. */
export function sourceSeen(plan: Plan, { began, overlapped }: Activity, ended: Source): Source | undefined {
  if (began.changes === ended.changes && began.base === ended.base) return ended
  const last = plan.checks.at(-1)?.step
  const earlier = plan.steps.slice(0, last ? plan.steps.indexOf(last) : 0)
  const isTest = (step: Step): boolean =>
    plan.checks.some((planned) => planned.step === step && planned.check.kind === 'suite')
  const writesFirst = earlier.some((step) => !isTest(step) && mayChangeSource(step, plan.context?.root))
  const isScript = plan.checks.some(({ check }) => check.kind === 'script')
  if (overlapped) return undefined
  if (plan.writesAfterCheck) return writesFirst || isScript ? undefined : began
  if (writesFirst) return ended
  // What a program writes as new files is its output.
  const isOutput = (path: string): boolean => !began.changes.has(path) && ended.changes.get(path)?.how === 'added'
  return began.base === ended.base && movedBetween(began, ended).every(isOutput) ? ended : undefined
}

/** A whole command line as one run, since the project names it as a check. */
export function wholeRun(plan: Plan, result: ShellResult, by: Unstamped['by']): Unstamped {
  const check = judgeVerify(plan, result)
  const signature = check.outcome === 'pass' ? undefined : signatureOf(result.output)
  return { ...check, by, line: lineOf(plan.command), exitCode: result.exitCode, signature }
}

/** Whether a suite ran between moving files away and a move back, and so on source that no look has seen. */
function isStaged({ steps }: Plan, step: Step, { kind, ranOn }: Check): boolean {
  const moves = ({ program, args }: Step): boolean => program === 'mv' && !args.every(isTemporary)
  const at = steps.indexOf(step)
  return kind === 'suite' && !ranOn && steps.slice(0, at).some(moves) && steps.slice(at).some(moves)
}

/** The runs in one of the agent's commands: its checks, and whatever else the project's checks are made of. */
export function runsIn(
  plan: Plan,
  result: ShellResult,
  judgement: Judgement,
  wanted: readonly Wanted[],
  fromRoot: boolean,
): Unstamped[] {
  const line = lineOf(plan.command)
  if (fromRoot && wanted.some((check) => check.line === line && check.parts.length === 0))
    return [wholeRun(plan, result, 'agent')]

  const checks = judgement.checks.map((check): Unstamped => {
    const step = plan.checks.findLast((planned) => planned.check.key === check.key)?.step
    const isPiped = (check.parts?.length ?? 0) > 1 && !step?.proven
    const signature = check.key === judgement.failure?.key ? judgement.failure.signature : undefined
    const run = { ...check, by: 'agent', signature, variables: step && variablesOf(step) } as const
    return { ...run, ...(isPiped && { piped: true }), ...(step && isStaged(plan, step, check) && { ranOn: 'earlier' }) }
  })
  const keys = new Set(wanted.flatMap(({ parts }) => parts.map(({ key }) => key)))
  const others = plan.steps.flatMap((step): Unstamped[] => {
    const key = keys.size > 0 && decides(step) ? stepKey(step) : ''
    if (!keys.has(key) || plan.checks.some((planned) => planned.step === step)) return []
    const failed = judgement.failure?.key === key
    if (!failed && !(step.proven && result.exitCode === 0)) return []
    const command = display([step.path, ...step.args].join(' '))
    return [
      { key, command, kind: 'build', outcome: failed ? 'fail' : 'pass', by: 'agent', variables: variablesOf(step) },
    ]
  })
  return [...others, ...checks]
}

/** Whether a command does more than check and look, and so may be what a failing check was waiting for. */
export function prepares({ steps, checks }: Plan): boolean {
  const isNote = (path: string): boolean => /\.(?:log|out|md)$/i.test(path)
  const asks = (step: Step): boolean => onlyLooks(step) || /^-(?:v|V|-version)$/.test(step.args.join())
  return steps.some((step) => (asks(step) ? !step.writes.every(isNote) : !checks.some((check) => check.step === step)))
}

/** Whether a command sent commits to another repository: Git says so, or a quiet push is known to have succeeded. */
export function pushes({ steps }: Plan, { exitCode, output }: ShellResult): boolean {
  const push = steps.find(({ program, args }) => program === 'git' && args.includes('push') && !args.includes('stash'))
  if (push?.args.some((arg) => /^(?:-n|-d|--dry-run|--delete)$/.test(arg))) return false
  return (push?.proven === true && exitCode === 0) || PUSHED.test(output.slice(-4000))
}
