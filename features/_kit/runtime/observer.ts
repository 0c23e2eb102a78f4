/** Turns each tool call into one fact, and keeps the work's view of the workspace current at the least cost. */
import { isAbsolute, join, relative } from 'node:path'
import { fileKind } from '../base/files.ts'
import { peekText } from '../base/read-text.ts'
import type { JobState, ShellOutput, ToolOutcome, ToolUse } from '../dsh/tools.ts'
import type { Changes } from '../proof/facts.ts'
import type { Work } from '../proof/work.ts'
import { onlyLooks } from '../shell/effects.ts'
import type { Judgement } from '../shell/facts.ts'
import { judgeShell } from '../shell/judge.ts'
import { packageScript } from '../shell/package-scripts.ts'
import { parseShell } from '../shell/parse.ts'
import { resolvePath } from '../shell/paths.ts'
import { onlyChecks, type Plan, planShell } from '../shell/plan.ts'
import type { Session } from './session.ts'

/** Of a background job's output, the end is what holds its summary. */
const JOB_OUTPUT_CHARS = 64_000

/** A tool call before it runs. */
export interface Call extends ToolUse {
  /** For a shell: what its command line will do. */
  plan?: Plan
  /** For a check: how the work stood when it began. */
  began?: Pick<Work, 'changes' | 'writes'>
}

/** A tool call that ran, judged once. Denied and cancelled calls are no facts. */
export interface Fact {
  call: Call
  /** `proctor` for a verify command that the plugin ran itself. */
  by: 'agent' | 'proctor'
  /** For a shell command, or a background job once it has finished. */
  judgement?: Judgement
  /** For a file tool: the text before and after, whole or only the part replaced. */
  edit?: { before: string; after: string }
  /** For a tool that failed, such as an edit whose text was not found. */
  error?: { code: string; message: string }
}

interface Shells {
  /** Where a persistent shell now stands. */
  dir: string
  jobs: Map<string, { call: Call; changes: Changes; output: string }>
}

const shells = (): Shells => ({ dir: '.', jobs: new Map() })

/** Plans a command line in a session's workspace. */
export function planIn(session: Session, command: string, dialect: 'bash' | 'pwsh', dir = '.'): Plan {
  const root = session.cwd
  const read = (path: string): string | undefined => peekText(absolute(session, path))
  return planShell(command, { dialect, dir, root, script: (at, name) => packageScript(root, at, name), read })
}

/** Reads a call before it runs. */
export function observeCall(session: Session, use: ToolUse): Call {
  if (!use.command) return use
  const { text, dialect, workdir = session.state(shells).dir } = use.command
  const plan = planIn(session, text, dialect, (isAbsolute(workdir) ? relative(session.cwd, workdir) : workdir) || '.')
  return { ...use, plan, mayWrite: !plan.readsOnly }
}

function absolute(session: Session, path: string): string {
  return isAbsolute(path) ? path : join(session.cwd, path)
}

/** The text of each document that a call names as one to write, by absolute path. The workspace does not follow them. */
export function documentsOf(session: Session, { path, plan, mayWrite }: Call): [string, string | undefined][] {
  const named = plan?.steps.flatMap((step) =>
    [...step.writes, ...(onlyLooks(step) ? [] : step.args)].map((typed) => resolvePath(step.dir, typed)),
  )
  const files = (mayWrite ? (named ?? [path ?? '']) : []).map((file) => absolute(session, file))
  return files
    .filter((file) => fileKind(relative(session.cwd, file)) === 'document')
    .map((file) => [file, peekText(file)])
}

/** Takes the picture that a writing call will be compared with. A call that only reads costs nothing. */
export async function prepareCall(session: Session, call: Call): Promise<void> {
  const { work } = session
  const { plan, path, mayWrite } = call
  if (mayWrite && path) await work.beforeEdit(absolute(session, path))
  else if (mayWrite) await work.beforeWriting(plan)
  if (plan?.hasCheck) {
    if (plan.writesAfterCheck || session.hasCompany) await work.look()
    call.began = { changes: work.changes, writes: work.writes }
  }
  // The turn may be closed before the result comes.
  if (mayWrite && !path) work.wrote()
}

function judged(call: Call, judgement: Judgement, { denied }: ShellOutput): Fact {
  const refused = denied && judgement.outcome === 'fail'
  return {
    call,
    by: 'agent',
    judgement: refused ? { ...judgement, outcome: 'unknown', failure: undefined } : judgement,
  }
}

async function finishJob(session: Session, { id, exitCode }: JobState): Promise<Fact | undefined> {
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
export async function observeResult(session: Session, call: Call, outcome: ToolOutcome): Promise<Fact | undefined> {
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
export function hasWritingJob(session: Session): boolean {
  return [...session.state(shells).jobs].some(
    ([id, { call }]) => call.plan && !onlyChecks(call.plan) && session.agent.job(id)?.exitCode === undefined,
  )
}

/** Facts for background jobs that ended without the agent reading their last output. */
export async function finishedJobs(session: Session): Promise<Fact[]> {
  const facts: Fact[] = []
  for (const [id, { call }] of session.state(shells).jobs) {
    if (call.mayWrite) session.work.wrote()
    const fact = await finishJob(session, session.agent.job(id) ?? { id, exitCode: null })
    if (fact) facts.push(fact)
  }
  return facts
}
