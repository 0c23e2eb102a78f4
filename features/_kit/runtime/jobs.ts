/** A session's background jobs, which may write at any moment until they end. */
import type { Call } from '../api/calls.ts'
import type { Activity } from '../proof/watch-run.ts'
import { editsSource, isPlumbing, mayChangeSource } from '../shell/effects.ts'
import type { Step } from '../shell/step.ts'
import type { JobState } from './ports.ts'

/** Of a job's output, the end is what holds its summary. */
const OUTPUT_CHARS = 64_000
const POLL_MS = 500
/** Commands that run until they are stopped. */
const SERVER =
  /(?:^|[\s/:_.-])(?:dev|serve|server|runserver|start|preview|watch\w*|nodemon|uvicorn|gunicorn)(?:$|[\s:_.-])|\btail -[fF]\b/

export interface Job {
  call: Call
  output: string
  activity: Activity | undefined
  poll?: NodeJS.Timeout
  /** A server is never waited for, nor a job that has outlasted one wait. */
  sort: 'editor' | 'other' | 'endless'
}

function sortOf({ plan }: Call): Job['sort'] {
  if (!plan) return 'other'
  const edits = (step: Step): boolean =>
    (step.program === 'git' || isPlumbing(step) || editsSource(step)) && mayChangeSource(step, plan.context?.root)
  const serves = ({ program, args }: Step): boolean => SERVER.test([program, ...args].join(' ').slice(0, 200))
  if (plan.steps.some(edits)) return 'editor'
  return plan.steps.some(serves) ? 'endless' : 'other'
}

export class Jobs {
  readonly all = new Map<string, Job>()
  readonly #stateOf: (id: string) => JobState | undefined
  readonly #finish: (activity: Activity) => void

  constructor(stateOf: (id: string) => JobState | undefined, finish: (activity: Activity) => void) {
    this.#stateOf = stateOf
    this.#finish = finish
  }

  /** Follows a job. Its activity ends with it, even between turns, so that a person's later edits are not the agent's. */
  add(id: string, call: Call, output: string, activity: Activity | undefined): void {
    const job: Job = { call, output, activity, sort: sortOf(call) }
    this.all.set(id, job)
    if (!activity) return
    if (job.sort === 'endless') {
      this.#finish(activity)
      return
    }
    job.poll = setInterval(() => {
      if (this.stateOf(id).exitCode === undefined) return
      clearInterval(job.poll)
      this.#finish(activity)
    }, POLL_MS).unref()
  }

  /** A job that DSH has forgotten counts as killed. */
  stateOf(id: string): JobState {
    return this.#stateOf(id) ?? { id, exitCode: null }
  }

  append(id: string, output: string): void {
    const job = this.all.get(id)
    if (job) job.output = (job.output + output).slice(-OUTPUT_CHARS)
  }

  /** Stops following a job that has ended, and gives it back. */
  take(id: string): Job | undefined {
    const job = this.all.get(id)
    this.all.delete(id)
    clearInterval(job?.poll)
    if (job?.activity) this.#finish(job.activity)
    return job
  }

  #awaited(which: 'editors' | 'all'): Job[] {
    const isAwaited = ({ sort }: Job): boolean => sort === 'editor' || (sort === 'other' && which === 'all')
    return [...this.all].flatMap(([id, job]) => (isAwaited(job) && this.stateOf(id).exitCode === undefined ? job : []))
  }

  areRunning(which: 'editors' | 'all'): boolean {
    return this.#awaited(which).length > 0
  }

  stopWaitingFor(which: 'editors' | 'all'): void {
    for (const job of this.#awaited(which)) job.sort = 'endless'
  }
}
