/**
 * A scratch copy of the workspace, in which a check can run on other versions of the source.
 *
 * It holds the whole repository with its ignored files, and whatever outside it leads back to the workspace. Absolute
 * paths in links, text files, variables and the command are turned to the copy. Nothing is run to make it.
 */
import { mkdir, statfs } from 'node:fs/promises'
import { homedir, tmpdir } from 'node:os'
import { join } from 'node:path'
import { isInside } from '../../base/paths.ts'
import { isDue, realTarget, rest, statsOf } from '../source/disk.ts'
import { repositoryTop } from '../source/repository.ts'
import { prepareShell } from './environment.ts'
import { makeHome } from './home.ts'
import { Mirror } from './mirror.ts'
import { findOutside, type Variables } from './outside.ts'
import { installs } from './packages.ts'
import { asRefusal, needsPosix, noPlace, notInCopy } from './refusals.ts'
import { Tree } from './tree.ts'

/** The most that a copy may take. It never takes more than half of the disk's free space. */
const MAX_BYTES = 4 * 2 ** 30

export interface Copy {
  /** The folder that holds all of the copy. A sandbox must let a check write there, and needs to allow nothing else. */
  readonly home: string
  /** The copy of the workspace's root. */
  readonly root: string
  /** An empty folder outside `root`, which a check in the copy can write and the plugin can read. */
  readonly marks: string
  /**
   * Makes the copy the workspace as it was when opened, with these files replaced. Null removes one, or a folder. It throws a
   * `Refusal` if source that it must put back has since changed in the workspace.
   */
  set(files: ReadonlyMap<string, string | Buffer | null>): Promise<void>
  /** A check's command line as it must be run, from the workspace's root, to act on the copy alone. */
  command(run: string): string
  /** Output with the copy's paths turned back into the workspace's. */
  restore(output: string): string
  close(): Promise<void>
}

export interface CopyOptions {
  root: string
  /** The source files, relative to `root`. */
  files: readonly string[]
  /** The checks that will be run. */
  commands: readonly string[]
  /** It removes the copy too. */
  signal: AbortSignal
  /** No sandbox keeps a check from the person's Go cache, which goes by content, and so may serve the copy too. */
  sharesCaches?: boolean
  /** The folder to make the copy in. */
  parent?: string
  /** The variables that the shell inherits. */
  env?: Variables
  maxBytes?: number
}

/** The copy's path is put into scripts unquoted, so it must need no quotes. */
function placeFor(top: string, parent: string | undefined): string {
  const places = (parent ? [parent] : [tmpdir(), '/tmp', '/var/tmp']).map((path) => realTarget(path))
  const place = places.find((path) => /^[\w./+-]+$/.test(path) && !isInside(path, top) && statsOf(path)?.isDirectory())
  if (!place) throw noPlace()
  return place
}

async function build(home: string, real: string, top: string, options: CopyOptions): Promise<Omit<Copy, 'close'>> {
  const { files, commands, signal, sharesCaches, env = process.env } = options
  const { bavail, bsize } = await statfs(home)
  const maxBytes = Math.min(options.maxBytes ?? MAX_BYTES, (bavail * bsize) / 2)
  const sources = new Set<string>()
  for (const path of files) {
    if (isDue()) await rest()
    sources.add(`${real}/${path}`)
  }
  const mirror = new Mirror(join(home, 'fs'))
  const tree = new Tree({ mirror, sources, mayLink: !commands.some(installs), maxBytes, signal })
  if (!tree.include(top)) throw notInCopy(top)
  tree.include(options.root)
  for (const path of await findOutside({ root: real, top }, files, commands, env)) tree.include(path)
  await tree.fill()

  const [root, marks] = [mirror.prefix + real, join(home, 'marks')]
  await mkdir(marks)
  return {
    home,
    root,
    marks,
    command: await prepareShell(home, real, mirror, env, { mesonBuilds: tree.mesonBuilds, sharesCaches }),
    restore: (output) => output.replaceAll(root, () => options.root).replaceAll(mirror.prefix, ''),
    async set(replaced) {
      const byPath = new Map([...replaced].map(([path, content]) => [join(real, path), content]))
      const stray = [...byPath.keys()].find((path) => !mirror.holds(path))
      if (stray) throw notInCopy(stray)
      await tree.reset(byPath)
    },
  }
}

/** Copies the workspace. It throws a `Refusal` if no copy can be trusted, and the signal's reason once cancelled. */
export async function openCopy(options: CopyOptions): Promise<Copy> {
  const { signal } = options
  if (process.platform === 'win32') throw needsPosix()
  function fail(error: unknown): never {
    signal.throwIfAborted()
    throw asRefusal(error)
  }
  const real = realTarget(options.root)
  const repository = repositoryTop(real)
  // A repository of dotfiles is no part of the projects below it.
  const top = repository && !isInside(realTarget(homedir()), repository) ? repository : real
  const home = await makeHome(placeFor(top, options.parent)).catch(fail)

  let writing: Promise<unknown> = Promise.resolve()
  async function close(): Promise<void> {
    signal.removeEventListener('abort', close)
    await writing.catch(() => {})
    await home.remove()
  }
  try {
    const copy = await build(home.path, real, top, options)
    signal.throwIfAborted()
    signal.addEventListener('abort', close)
    function set(files: Parameters<Copy['set']>[0]): Promise<void> {
      const done = signal.aborted ? Promise.reject(signal.reason) : copy.set(files).catch(fail)
      writing = done
      return done
    }
    return { ...copy, set, close }
  } catch (error) {
    await close()
    return fail(error)
  }
}
