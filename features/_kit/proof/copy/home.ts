/** The owner-only folder that holds a copy, and goes when it is closed or when this process ends, however it ends. */
import { spawn } from 'node:child_process'
import { lstat, mkdtemp, readdir } from 'node:fs/promises'
import type { Socket } from 'node:net'
import { join } from 'node:path'

const PREFIX = 'proctor-copy-'

/** Waits for its input to close. A check may have left read-only folders, or may still be writing. */
const REMOVER = 'read -r _; for _ in 1 2 3 4 5; do rm -rf "$1" && exit; chmod -R u+rwx "$1"; sleep 0.2; done'

export interface Home {
  path: string
  remove(): Promise<void>
}

/** Starts a process that outlives this one to remove a folder, and returns what makes it do so at once. */
function removerOf(folder: string): () => Promise<void> {
  const child = spawn('/bin/sh', ['-c', REMOVER, 'proctor-remover', folder], {
    cwd: '/',
    detached: true,
    env: { PATH: `/usr/bin:/bin:${process.env.PATH}` },
    stdio: ['pipe', 'ignore', 'ignore'],
  })
  const ended = new Promise((resolve) => child.once('exit', resolve).once('error', resolve))
  const input = child.stdin as Partial<Socket> | null
  input?.on?.('error', () => {})
  input?.unref?.()
  child.unref()
  return async () => {
    child.ref()
    input?.end?.()
    await ended
  }
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0)
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== 'ESRCH'
  }
}

/** Removes this user's copies whose owner died together with its remover, as in a power cut. */
async function sweep(parent: string): Promise<void> {
  for (const name of await readdir(parent).catch(() => [])) {
    const owner = name.startsWith(PREFIX) && /^(\d+)-\w{6}$/.exec(name.slice(PREFIX.length))?.[1]
    if (!owner || isAlive(Number(owner))) continue
    const stats = await lstat(join(parent, name)).catch(() => undefined)
    if (stats?.isDirectory() && stats.uid === process.getuid?.()) await removerOf(join(parent, name))()
  }
}

/** Makes a new home in `parent`. */
export async function makeHome(parent: string): Promise<Home> {
  const path = await mkdtemp(join(parent, `${PREFIX}${process.pid}-`))
  const remove = removerOf(path)
  const swept = sweep(parent)
  return {
    path,
    async remove() {
      await Promise.all([remove(), swept])
      // The remover may have been killed.
      if (await lstat(path).catch(() => undefined)) await removerOf(path)()
    },
  }
}
