/** A limit on how long a dropped-in file may hold up DSH's start. */
import { runInNewContext } from 'node:vm'
import { Refusal } from '../base/text.ts'

/** For a file's import, and again for its `apply`. */
export const PATIENCE_MS = 5000

/** The result of `work`, or a refusal once it has waited, or spun before its first `await`, for `ms`. */
export async function inTime<T>(work: () => T, ms: number): Promise<Awaited<T>> {
  const late = new Refusal({
    en: `it did not finish loading within ${ms / 1000} s`,
    zh: `未能在 ${ms / 1000} 秒内加载完毕`,
  })
  let timer: NodeJS.Timeout | undefined
  try {
    // Only a script's timeout can stop a loop that never yields.
    const result: T = runInNewContext('work()', { work }, { timeout: ms, displayErrors: false })
    const expiry = new Promise<never>((_, reject) => {
      timer = setTimeout(reject, ms, late)
    })
    return await Promise.race([result, expiry])
  } catch (error) {
    throw (error as NodeJS.ErrnoException | undefined)?.code === 'ERR_SCRIPT_EXECUTION_TIMEOUT' ? late : error
  } finally {
    clearTimeout(timer)
  }
}
