/**
 * A second thread for work on large workspaces, since one event loop serves every session of the web UI. It starts when
 * first needed, and ends when it has been idle for a while.
 */
import { Worker } from 'node:worker_threads'

const IDLE_MS = 10_000
/** Its garbage is short-lived, and a small nursery keeps that from adding to DSH's memory. */
const LIMITS = { maxYoungGenerationSizeMb: 4 }
/** The bundle has it beside its other files. */
const ENTRY = new URL(import.meta.url.endsWith('.ts') ? 'worker.ts' : 'worker.js', import.meta.url)

export interface Order {
  id: number
  task: 'wake' | 'fillStates' | 'markUntouched' | 'hashOpenFile' | 'listTestChanges'
  args: unknown[]
}

export interface Answer {
  id: number
  value?: unknown
  error?: unknown
}

interface Thread {
  worker: Worker
  waiting: Map<number, (answer: Answer) => void>
  idle?: NodeJS.Timeout
}

let running: Thread | undefined
let lastId = 0

function end(thread: Thread, error?: unknown): void {
  if (running === thread) running = undefined
  void thread.worker.terminate()
  for (const [id, settle] of thread.waiting) settle({ id, error: error ?? new Error('the thread has ended') })
}

function start(): Thread {
  // DSH's own options, such as a loader, are not for this thread.
  const thread: Thread = { worker: new Worker(ENTRY, { resourceLimits: LIMITS, execArgv: [] }), waiting: new Map() }
  thread.worker.on('message', (answer: Answer) => thread.waiting.get(answer.id)?.(answer))
  thread.worker.on('error', (error) => end(thread, error)).on('exit', () => end(thread))
  return thread
}

/** Runs one of the tasks in worker.ts on the thread. Its arguments and its result are copied. */
export function offload<Result>(task: Order['task'], ...args: unknown[]): Promise<Result> {
  return new Promise((resolve, reject) => {
    running ??= start()
    const [thread, id] = [running, ++lastId]
    clearTimeout(thread.idle)
    thread.worker.ref()
    thread.waiting.set(id, ({ value, error }) => {
      thread.waiting.delete(id)
      if (error === undefined) resolve(value as Result)
      else reject(error)
      if (thread.waiting.size > 0) return
      thread.worker.unref()
      // A comparison leaves a large heap behind, which only the thread's end gives back.
      thread.idle = setTimeout(end, task === 'listTestChanges' ? 0 : IDLE_MS, thread).unref()
    })
    thread.worker.postMessage({ id, task, args } satisfies Order)
  })
}
