/** Turns each tool call into one fact, and keeps the work's view of the workspace current at the least cost. */

import { isAbsolute, join, relative } from 'node:path'
import type { ShellOutput } from '../api/agent.ts'
import type { Call, Fact, ToolUse } from '../api/calls.ts'
import type { Changes } from '../proof/facts.ts'
import { planIn } from '../proof/plan-in.ts'
import type { Work } from '../proof/work.ts'
import type { Judgement } from '../shell/facts.ts'
import { judgeShell } from '../shell/judge.ts'
import { parseShell } from '../shell/parse.ts'
import { onlyChecks } from '../shell/plan.ts'
import type { JobState, ToolOutcome } from './ports.ts'
import type { OpenSession } from './session.ts'

/** Of a background job's output, the end is what holds its summary. */
const JOB_OUTPUT_CHARS = 64_000

/** A call that is being followed. */
export interface Watched extends Call {
  /** For a check: how the work stood when it began. */
  began?: Pick<Work, 'changes' | 'writes'>
}

interface Shells {
  /** Where a persistent shell now stands. */
  dir: string
  jobs: Map<string, { call: Watched; changes: Changes; output: string }>
}

const shells = (): Shells => ({ dir: '.', jobs: new Map() })

/** Reads a call before it runs. */
export function observeCall(session: OpenSession, use: ToolUse): Watched {
  if (!use.command) return use
  const { text, dialect, workdir = session.state(shells).dir } = use.command
  const plan = planIn(
    session.cwd,
    text,
    dialect,
    (isAbsolute(workdir) ? relative(session.cwd, workdir) : workdir) || '.',
  )
  return { ...use, plan, mayWrite: !plan.readsOnly }
}

function absolute(session: OpenSession, path: string): string {
  return isAbsolute(path) ? path : join(session.cwd, path)
}

/** Takes the picture that a writing call will be compared with. A call that only reads costs nothing. */
export async function prepareCall(session: OpenSession, call: Watched): Promise<void> {
  const { work } = session
  const { plan, path, mayWrite } = call
  if (mayWrite && path) await work.beforeEdit(absolute(session, path))
  else if (mayWrite) await work.beforeWriting(plan)
  if (plan?.hasCheck) {
    if (plan.writesAfterCheck || session.othersAreWorking) await work.look()
    call.began = { changes: work.changes, writes: work.writes }
  }
  // The turn may be closed before the result comes.
  if (mayWrite && !path) work.wrote()
}

function judged(call: Watched, judgement: Judgement, { denied }: ShellOutput): Fact {
  const refused = denied && judgement.outcome === 'fail'
  return {
    call,
    by: 'agent',
    judgement: refused ? { ...judgement, outcome: 'unknown', failure: undefined } : judgement,
  }
}

async function finishJob(session: OpenSession, { id, exitCode }: JobState): Promise<Fact | undefined> {
  const { jobs } = session.state(shells)
  const job = jobs.get(id)
  if (!job?.call.plan || exitCode === undefined) return undefined
  jobs.delete(id)
  if (job.call.mayWrite) session.work.wrote()
  if (exitCode === null) return undefined
  const result = { exitCode, output: job.output }
  const judgement = judgeShell(job.call.plan, result)
  // It ran on the source as it was when it started.
  await session.work.record(judgement.checks, 'agent', job.changes)
  return judged(job.call, judgement, result)
}

/** Judges a result, and records its checks and changes in the work. */
export async function observeResult(
  session: OpenSession,
  call: Watched,
  outcome: ToolOutcome,
): Promise<Fact | undefined> {
  const { work } = session
  const state = session.state(shells)
  const { plan, command } = call
  // A check does not vouch for what its own command line wrote after it, or another session while it ran.
  const { began } = call
  const ranOn = plan?.writesAfterCheck || began?.writes !== work.writes ? began?.changes : undefined
  if (call.mayWrite) work.writes++
  if (call.mayWrite && call.path) work.afterEdit(absolute(session, call.path))
  else if (call.mayWrite) work.wrote()

  if (outcome.kind === 'refused') return undefined
  if (outcome.kind === 'error') return { call, by: 'agent', error: outcome }
  if (outcome.kind === 'edit') return { call, by: 'agent', edit: outcome }
  if (outcome.kind === 'job-started') {
    if (plan?.hasCheck) await work.look()
    state.jobs.set(outcome.id, { call, changes: work.changes, output: outcome.output })
  }
  if (outcome.kind === 'job') {
    const job = state.jobs.get(outcome.id)
    if (job) job.output = (job.output + outcome.output).slice(-JOB_OUTPUT_CHARS)
    return (await finishJob(session, outcome)) ?? { call, by: 'agent' }
  }
  if (outcome.kind !== 'shell' || !plan || !command) return { call, by: 'agent' }

  if (outcome.aborted) return undefined
  if (outcome.persistent) {
    // One more command shows where the last `cd` left the shell. A timeout or an exit starts a new one.
    const last = parseShell(`${command.text}\ntrue`, { dialect: command.dialect, dir: state.dir }).at(-1)
    state.dir = outcome.exitCode === null ? '.' : (last?.dir ?? state.dir)
  }
  const judgement = judgeShell(plan, outcome)
  if (judgement.checks.length > 0) {
    await work.look()
    await work.record(judgement.checks, 'agent', ranOn ?? work.changes)
  }
  return judged(call, judgement, outcome)
}

/** Whether a background job that may edit source is still running. */
export function hasWritingJob(session: OpenSession): boolean {
  return [...session.state(shells).jobs].some(
    ([id, { call }]) => call.plan && !onlyChecks(call.plan) && session.agent.job(id)?.exitCode === undefined,
  )
}

/** Facts for background jobs that ended without the agent reading their last output. */
export async function finishedJobs(session: OpenSession): Promise<Fact[]> {
  const facts: Fact[] = []
  for (const [id, { call }] of session.state(shells).jobs) {
    if (call.mayWrite) session.work.wrote()
    const fact = await finishJob(session, session.agent.job(id) ?? { id, exitCode: null })
    if (fact) facts.push(fact)
  }
  return facts
}
