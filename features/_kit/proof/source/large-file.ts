/** Identifies a file that is too large to hold. This thread opens and closes it, and the second may do the reading. */
import { closeSync, constants, readSync } from 'node:fs'
import { openToRead } from '../../base/off-limits.ts'
import { offload } from '../thread/thread.ts'
import { attempt, hashOpenFile, onDisk } from './disk.ts'

/** A smaller file is hashed before a thread would have started. */
const WORTH_A_THREAD = 16 * 2 ** 20

/** The id that Git gives to the file, and its first bytes. */
export async function hashFile(
  file: string,
  size: number,
  algorithm = 'sha1',
): Promise<{ id?: string; head?: Buffer }> {
  const descriptor = attempt(() => openToRead(onDisk(file), constants.O_NOFOLLOW))
  if (descriptor === undefined) return {}
  const here = (): Promise<string | undefined> => hashOpenFile(descriptor, size, algorithm)
  try {
    const head = Buffer.alloc(16)
    readSync(descriptor, head, 0, head.length, 0)
    if (size < WORTH_A_THREAD) return { id: await here(), head }
    return { id: await offload<string | undefined>('hashOpenFile', descriptor, size, algorithm).catch(here), head }
  } catch {
    return {}
  } finally {
    closeSync(descriptor)
  }
}
