/**
 * DSH's home and the store, known by device and inode so that no other path or link leads to them unnoticed.
 * Closing any descriptor of a file drops all of the process's POSIX locks on it, and SQLite then loses writes.
 */
import { constants, openSync, type PathLike, readdirSync, type Stats, statSync } from 'node:fs'
import { dirname, join } from 'node:path'

const homes = new Set<string>()
const stores = new Set<{ path: string }>()

/** What tells the file or folder that a path leads to from every other; undefined if there is none. Its stat data save a call. */
export function identityOf(path: PathLike, known?: Stats | null): string | undefined {
  try {
    const rough = known ?? statSync(path, { throwIfNoEntry: false })
    const stats = !rough || Number.isSafeInteger(rough.ino) ? rough : statSync(path, { bigint: true })
    return stats?.ino ? `${stats.dev}:${stats.ino}` : undefined
  } catch {
    return undefined
  }
}

/** Keeps a DSH home out of every workspace that holds it. */
export function reserveHome(folder: string): void {
  homes.add(folder)
}

/** Keeps a SQLite database and its companion files from being opened, and returns what ends that. */
export function reserveStore(path: string): () => void {
  const store = { path }
  stores.add(store)
  return () => stores.delete(store)
}

/** The identities of DSH's home, the store's folder, and the files directly in them, as they are at this moment. */
export function offLimits(): Set<string | undefined> {
  const folders = [...homes, ...[...stores].map(({ path }) => dirname(path))]
  const identities = new Set(folders.flatMap((folder) => [folder, ...filesIn(folder)]).map((path) => identityOf(path)))
  identities.delete(undefined)
  return identities
}

function filesIn(folder: string): string[] {
  try {
    return readdirSync(folder, { withFileTypes: true }).flatMap((it) => (it.isFile() ? join(folder, it.name) : []))
  } catch {
    return []
  }
}

/** Whether a path leads to a store's database or to one of its companion files. */
export function isStoreFile(path: PathLike): boolean {
  const identity = identityOf(path)
  const holds = (store: { path: string }): boolean =>
    ['', '-wal', '-shm', '-journal'].some((suffix) => identityOf(store.path + suffix) === identity)
  return identity !== undefined && [...stores].some(holds)
}

/** The one way to open a file that a person or an agent named. It waits on no pipe, and throws for the store's files. */
export function openToRead(path: PathLike, flags = 0): number {
  if (isStoreFile(path)) throw Object.assign(new Error('it is a file of the store'), { code: 'EBUSY' })
  return openSync(path, constants.O_RDONLY | constants.O_NONBLOCK | flags)
}
