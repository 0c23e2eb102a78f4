/** A scratch copy of the workspace, in which a check can run on other versions of the source. */
import { cp, lstat, mkdir, mkdtemp, realpath, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { basename, dirname, join } from 'node:path'
import { identityOf, offLimits } from '../../base/off-limits.ts'

export interface Copy {
  /** The copy of the workspace's root. */
  readonly root: string
  /** An empty folder outside `root`, which a check in the copy can write and the plugin can read. */
  readonly marks: string
  /** Makes the copy the workspace as it was when opened, with these files replaced. Null removes one. */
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
  signal: AbortSignal
  /** The folder to make the copy in. */
  parent?: string
}

/** Copies the workspace. It throws a `Refusal` if no copy can be trusted. */
export async function openCopy({ root: real, parent = tmpdir() }: CopyOptions): Promise<Copy> {
  const home = await realpath(await mkdtemp(join(parent, 'proctor-copy-')))
  const root = join(home, 'tree', basename(real))
  const marks = join(home, 'marks')
  const forbidden = offLimits()
  await mkdir(marks)
  await cp(real, root, { recursive: true, verbatimSymlinks: true, filter: (it) => !forbidden.has(identityOf(it)) })
  let replaced: string[] = []
  return {
    root,
    marks,
    async set(files) {
      for (const path of new Set([...replaced, ...files.keys()])) {
        const [from, to, content] = [join(real, path), join(root, path), files.get(path)]
        const stats = await lstat(from).catch(() => undefined)
        await rm(to, { force: true })
        await mkdir(dirname(to), { recursive: true })
        if (content === undefined && stats) await cp(from, to, { verbatimSymlinks: true })
        else if (content != null) await writeFile(to, content, { mode: stats?.mode })
      }
      replaced = [...files.keys()]
    },
    command: (run) => `cd '${root}' || exit\nexport PYTHONDONTWRITEBYTECODE=1\n${run.replaceAll(real, root)}`,
    restore: (output) => output.replaceAll(root, real),
    close: () => rm(home, { recursive: true, force: true }),
  }
}
