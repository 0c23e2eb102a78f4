/** What runs on the second thread. It opens no file, since closing a descriptor of the store's would drop its locks. */
import { parentPort } from 'node:worker_threads'
import { supplementNode } from '../../base/older-node.ts'
import { hashOpenFile } from '../source/disk.ts'
import { fillStates, markUntouched } from './sweep.ts'
import type { Answer, Order } from './thread.ts'

const TASKS: Record<Order['task'], () => Promise<(...args: never[]) => unknown>> = {
  wake: async () => () => undefined,
  fillStates: async () => fillStates,
  markUntouched: async () => markUntouched,
  hashOpenFile: async () => hashOpenFile,
  listTestChanges: async () => (await import('../test-changes.ts')).listTestChanges,
}

async function answer({ id, task, args }: Order): Promise<Answer> {
  try {
    return { id, value: (await TASKS[task]())(...(args as never[])) }
  } catch (error) {
    return { id, error }
  }
}

supplementNode()
parentPort?.on('message', async (order: Order) => parentPort?.postMessage(await answer(order)))
