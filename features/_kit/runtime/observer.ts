/** Turns each tool call into one fact, and tells the work what is running and what it saw. */

import { isAbsolute, relative, resolve } from 'node:path'
import type { ShellOutput } from '../api/agent.ts'
import type { Call, Fact, ToolUse } from '../api/calls.ts'
import { pua } from '../api/shared-settings.ts'
import { planIn } from '../proof/plan-in.ts'
import { variablesOf } from '../proof/project-checks.ts'
import type { Source } from '../proof/source/workspace.ts'
import { type Activity, prepares, pushes, runsIn, sourceSeen } from '../proof/watch-run.ts'
import { judgeShell } from '../shell/judge.ts'
import { parseShell } from '../shell/parse.ts'
import { onlyChecks, type Plan } from '../shell/plan.ts'
import type { JobState, ToolOutcome } from './ports.ts'
import type { OpenSession } from './session.ts'

interface Shells {
  /** Where a persistent shell now stands, and whether it has been given variables or aliases. */
  dir: string
  isAltered: boolean
  /** The foreground calls that have yet to come back. */
  running: Map<Call, Activity>
}

const shells = (): Shells => ({ dir: '.', isAltered: false, running: new Map() })

const startOf = (session: OpenSession, workdir = session.state(shells).dir): string =>
  (isAbsolute(workdir) ? relative(session.cwd, workdir) : workdir) || '.'

/** Reads a call before it runs. */
export function observeCall(session: OpenSession, use: ToolUse): Call {
  if (!use.command) return use
  const { text, dialect, workdir } = use.command
  const plan = planIn(session.cwd, text, dialect, startOf(session, workdir))
  return { ...use, plan, mayWrite: !plan.readsOnly }
}

/** Establishes the source that a writing call will be compared with. A call that only reads costs nothing. */
export async function prepareCall(session: OpenSession, call: Call): Promise<void> {
  const { work } = session
  const { plan, edits, mayWrite } = call
  if (!mayWrite && !plan?.hasCheck) return
  await work.closed
  work.task.touched = true
  work.engine.expire()
  if (edits) {
    for (const { path } of edits) await work.engine.beforeEdit(resolve(session.cwd, path))
    return
  }
  const looks = plan !== undefined && (plan.hasCheck || work.terms.checks.length > 0)
  const activity = await work.engine.start({ onlyChecks: plan !== undefined && onlyChecks(plan), looks })
  session.state(shells).running.set(call, activity)
}

/** Judges a finished command, and records its runs with the source that `seen` gives. */
async function settle(
  session: OpenSession,
  call: Call,
  result: ShellOutput,
  seen: (plan: Plan) => Promise<{ source: Source; isUnsure: boolean }>,
): Promise<Fact> {
  const { work } = session
  const { engine } = work
  const plan = call.plan as Plan
  const judgement = judgeShell(plan, result)
  const fromRoot = resolve(session.cwd, startOf(session, call.command?.workdir)) === resolve(session.cwd)
  const { checks, untrusted = [] } = work.terms
  const runs = runsIn(plan, result, judgement, engine.wanted({ checks: [...checks, ...untrusted] }), fromRoot)
  if (runs.length > 0) {
    const { source, isUnsure } = await seen(plan)
    const variables = session.state(shells).isAltered && { variables: 'shell', line: undefined }
    // A run of some source in between speaks neither for the base nor for the work as it is.
    for (const run of runs)
      await engine.record({ ...run, ...variables, ranOn: run.ranOn ?? (isUnsure ? 'earlier' : undefined) }, source)
    if (plan.writesAfterCheck) engine.notePreparation()
    // Features ask at once whether the pass is suspect.
    if (runs.some(({ outcome }) => outcome === 'pass') && session.get(pua.enabled)) await work.assess()
  }
  if (call.mayWrite && pushes(plan, result)) await engine.notePush()
  const refused = result.denied && judgement.outcome === 'fail'
  return {
    call,
    by: 'agent',
    judgement: refused ? { ...judgement, outcome: 'unknown', failure: undefined } : judgement,
  }
}

async function finishJob(session: OpenSession, { id, exitCode }: JobState): Promise<Fact | undefined> {
  const job = exitCode === undefined ? undefined : session.jobs.take(id)
  if (!job?.call.plan || exitCode == null) return undefined
  const { call, output, activity } = job
  return settle(session, call, { exitCode, output }, async () => {
    const now = await session.work.look()
    const source = activity?.began ?? now
    return { source, isUnsure: source.changes.size === 0 && now.changes.size > 0 }
  })
}

/** Follows a persistent shell to where a command left it. A timeout or an exit starts a new one. */
function followShell(state: Shells, { text, dialect }: NonNullable<Call['command']>, exitCode: number | null): void {
  // One more command shows where the last `cd` left the shell, and what was exported.
  const steps = parseShell(`${text}\ntrue`, { dialect, dir: state.dir })
  const last = steps.at(-1)
  const alters = steps.some(({ program }) => program === 'alias') || (last && variablesOf(last) !== undefined)
  state.dir = exitCode === null ? '.' : (last?.dir ?? state.dir)
  state.isAltered = exitCode !== null && (state.isAltered || alters === true)
}

/** Judges a result, and records its checks and changes in the work. */
export async function observeResult(session: OpenSession, call: Call, outcome: ToolOutcome): Promise<Fact | undefined> {
  const { work, jobs } = session
  const state = session.state(shells)
  const { plan, command, edits = [] } = call
  const activity = state.running.get(call)
  state.running.delete(call)
  if (activity && (!plan || prepares(plan))) work.engine.notePreparation()
  if (outcome.kind === 'job-started') jobs.add(outcome.id, call, outcome.output, activity)
  else if (activity) work.engine.finish(activity, plan)
  for (const { path } of edits) await work.engine.afterEdit(resolve(session.cwd, path))

  if (outcome.kind === 'refused') return undefined
  if (outcome.kind === 'error') return { call, by: 'agent', error: outcome }
  if (outcome.kind === 'edit') return { call, by: 'agent', edit: outcome }
  if (outcome.kind === 'job') {
    jobs.append(outcome.id, outcome.output)
    return (await finishJob(session, outcome)) ?? { call, by: 'agent' }
  }
  if (outcome.kind !== 'shell' || !plan || !command) return { call, by: 'agent' }
  if (outcome.aborted) return undefined

  const fact = await settle(session, call, outcome, async () => {
    const ended = await work.look()
    const source = activity ? sourceSeen(plan, activity, ended) : ended
    return { source: source ?? activity?.began ?? ended, isUnsure: !source }
  })
  if (outcome.persistent) followShell(state, command, outcome.exitCode)
  return fact
}

/** Facts for background jobs that ended without the agent reading their last output. */
export async function finishedJobs(session: OpenSession): Promise<Fact[]> {
  const facts: Fact[] = []
  for (const id of [...session.jobs.all.keys()]) {
    const fact = await finishJob(session, session.jobs.stateOf(id))
    if (fact) facts.push(fact)
  }
  return facts
}

/** A turn has ended, and the results of its calls may never come. */
export function abandonCalls(session: OpenSession): void {
  const { running } = session.state(shells)
  for (const activity of running.values()) session.work.engine.finish(activity)
  running.clear()
}
