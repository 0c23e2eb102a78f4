/** What a Git repository's own files say, without running Git. */
import { existsSync } from 'node:fs'
import { basename, dirname, join, relative, resolve, sep } from 'node:path'
import { digest } from '../../base/digest.ts'
import { entriesOf, realTarget, statsOf, textOf } from './disk.ts'

/** The top folder of the repository that holds this folder. */
export function repositoryTop(folder: string): string | undefined {
  for (let top = folder; ; top = dirname(top)) {
    if (existsSync(join(top, '.git'))) return top
    if (dirname(top) === top) return undefined
  }
}

/** An id that a folder of a repository has in all of its worktrees: a digest of its path in the main one. */
export function repositoryId(folder: string): string | undefined {
  const repository = Repository.around(realTarget(folder))
  if (!repository) return undefined
  const { top, inner, own } = repository
  // Any folder's `.git` can name a repository, so that repository must name the folder too.
  const isLinked = realTarget(resolve(own, textOf(join(own, 'gitdir')).trim())) === join(top, '.git')
  const common = realTarget(repository.common)
  const main = !isLinked ? top : basename(common) === '.git' ? dirname(common) : common
  return digest(join(main, inner.slice(0, -1))).slice(0, 16)
}

/** One working tree of a repository, seen from its top or from a folder inside it. */
export class Repository {
  readonly top: string
  /** From the top to the folder that it is seen from: empty, or with a closing slash. */
  readonly inner: string
  /** Git's folder for this working tree. */
  readonly own: string
  /** Git's folder for all of the repository's working trees. */
  readonly common: string
  readonly algorithm: 'sha1' | 'sha256'
  /** Whether the file system keeps the executable bit. */
  readonly hasModes: boolean

  /** The repository whose top this folder is. */
  static at(top: string, inner = ''): Repository | undefined {
    const dotGit = join(top, '.git')
    // In a linked worktree or a submodule, `.git` is a file that names the folder.
    const own = statsOf(dotGit)?.isFile() ? resolve(top, textOf(dotGit).replace('gitdir:', '').trim()) : dotGit
    return existsSync(join(own, 'HEAD')) ? new Repository(top, inner, own) : undefined
  }

  /** The repository that holds this folder. */
  static around(folder: string): Repository | undefined {
    const top = repositoryTop(folder)
    if (!top) return undefined
    return Repository.at(top, top === folder ? '' : `${relative(top, folder).replaceAll(sep, '/')}/`)
  }

  private constructor(top: string, inner: string, own: string) {
    this.top = top
    this.inner = inner
    this.own = own
    this.common = resolve(own, textOf(join(own, 'commondir')).trim())
    const config = textOf(join(this.common, 'config'))
    this.algorithm = /^\s*objectformat\s*=\s*sha256/im.test(config) ? 'sha256' : 'sha1'
    this.hasModes = process.platform !== 'win32' && !/^\s*filemode\s*=\s*false/im.test(config)
  }

  get excludes(): string {
    return join(this.common, 'info', 'exclude')
  }

  /** Whether tracked files may be absent on purpose. */
  get isSparse(): boolean {
    return existsSync(join(this.own, 'info', 'sparse-checkout'))
  }

  /** Whether older history was left out of the clone. */
  get isShallow(): boolean {
    return existsSync(join(this.common, 'shallow'))
  }

  /** The top folders of the repository's other linked worktrees. */
  worktrees(): string[] {
    const folder = join(this.common, 'worktrees')
    const names = existsSync(folder) ? entriesOf(folder) : undefined
    const tops = (names ?? []).flatMap(({ name }) => {
      const dotGit = textOf(join(folder, name, 'gitdir')).trim()
      return dotGit ? realTarget(dirname(resolve(folder, name, dotGit))) : []
    })
    return tops.filter((top) => top !== this.top)
  }
}
