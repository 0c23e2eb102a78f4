/** One working tree in the workspace: its own, a submodule, a nested repository or a linked worktree. */
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import { fileKind, isDocument, kindOfTracked } from '../../base/files.ts'
import { type FileState, hashOf, isDue, realTarget, rest, sameStat, textOf } from './disk.ts'
import { Git, type RunProgram } from './git.ts'
import { GitIndex } from './git-index.ts'
import { IgnoreRules, type Rules, rulesOf } from './ignore-rules.ts'
import { Repository } from './repository.ts'

/** Says what Git tracks and ignores there, and what it calls a content. It takes workspace-relative paths. */
export class Checkout {
  /** Empty for the workspace's own; otherwise with a closing slash. */
  readonly prefix: string
  readonly folder: string
  /** Undefined where there is no Git. */
  repository: Repository | undefined
  /** Current after `refresh`. */
  index: GitIndex | undefined
  /** Differs whenever the index does. */
  indexEdition = 0
  readonly #run: RunProgram | undefined
  #indexState: FileState | null = null
  #settings: ReturnType<Git['settings']> | undefined
  #globalRules: Rules | undefined

  constructor(root: string, prefix: string, run: RunProgram | undefined) {
    this.prefix = prefix
    this.folder = resolve(root, prefix)
    this.#run = run
  }

  get git(): Git | undefined {
    return this.repository && new Git(this.repository, this.#run)
  }

  get isLinked(): boolean {
    return this.prefix !== '' && this.repository?.own !== this.repository?.common
  }

  /** Finds the repository again, and reads its index if that changed. */
  async refresh(): Promise<void> {
    const repository = this.prefix ? Repository.at(this.folder) : Repository.around(this.folder)
    const state = repository ? GitIndex.stateIn(repository) : null
    const isSame = sameStat(state, this.#indexState)
    this.repository = repository
    if (isSame && this.index?.whole) return
    if (!isSame) this.indexEdition++
    this.#indexState = state
    this.index = repository && (await this.#readIndex(repository))
  }

  async #readIndex(repository: Repository): Promise<GitIndex> {
    const reading = GitIndex.read(repository)
    let step = reading.next()
    for (; !step.done; step = reading.next()) if (isDue()) await rest()
    const index = step.value
    const files = index.whole ? undefined : await this.git?.files()
    for (const { name, mode } of files ?? [])
      if (name.startsWith(repository.inner)) index.add(name.slice(repository.inner.length), Number.parseInt(mode, 8))
    if (files) index.whole = true
    return index
  }

  /** The path from this checkout's folder. */
  local(path: string): string {
    return this.prefix ? path.slice(this.prefix.length) : path
  }

  /** The path from the repository's top, which is the same in all of its worktrees. */
  nameOf(path: string): string {
    return (this.repository?.inner ?? '') + this.local(path)
  }

  /** The workspace-relative path of a name from the repository's top, if it lies in the workspace. */
  pathOf(name: string): string | undefined {
    const inner = this.repository?.inner ?? ''
    return name.startsWith(inner) ? this.prefix + name.slice(inner.length) : undefined
  }

  tracks(path: string): boolean {
    return this.index?.has(this.local(path)) ?? false
  }

  kindOf(path: string): ReturnType<typeof kindOfTracked> {
    return kindOfTracked(this.local(path))
  }

  isDocument(path: string): boolean {
    return isDocument(this.local(path))
  }

  /** Whether an untracked file, or a folder with its closing slash, is noise by its name. */
  isNoise(path: string): boolean {
    return fileKind(this.local(path.endsWith('/') ? `${path}file` : path)) === 'noise'
  }

  /** Git is asked only once an untracked file or a line end makes the answer matter. */
  async #setting(): ReturnType<Git['settings']> {
    this.#settings ??= this.git?.settings()
    return this.#settings ?? { convertsLineEnds: false }
  }

  /** Whether these rules ignore an untracked path, or else the person's own for all their repositories do. */
  async ignores(path: string, rules: IgnoreRules): Promise<boolean> {
    const ignored = rules.ignores(this.local(path))
    if (ignored !== undefined || !this.repository) return ignored ?? false
    if (!this.#globalRules) {
      const usual = join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'git', 'ignore')
      const file = (await this.#setting()).excludesFile?.replace(/^~(?=\/)/, homedir) ?? usual
      this.#globalRules = rulesOf([textOf(realTarget(resolve(this.repository.top, file)))])
    }
    return this.#globalRules.ignores(this.nameOf(path))
  }

  /** Whether Git would leave a file out of a commit: it is untracked, and the rules of this moment ignore it. */
  async leavesOut(path: string): Promise<boolean> {
    return !!this.index?.whole && !this.tracks(path) && this.ignores(path, new IgnoreRules(this.folder))
  }

  /** The first letter of a file's version. */
  modeOf(path: string, state: FileState): string {
    if (state.link) return 'l'
    const hasModes = this.repository?.hasModes ?? true
    return (hasModes ? state.executable : this.index?.isExecutable(this.local(path))) ? 'x' : '-'
  }

  /** The id that Git would give to a file with these bytes, whose line ends it may convert. */
  async idOf(path: string, bytes: Buffer): Promise<string> {
    const algorithm = this.repository?.algorithm
    const raw = hashOf(bytes, algorithm)
    if (!this.repository || !bytes.includes('\r\n') || bytes.includes(0)) return raw
    const recorded = this.index?.recorded(this.local(path))
    if (recorded?.id === raw) return raw
    const converted = hashOf(Buffer.from(bytes.toString('latin1').replaceAll('\r\n', '\n'), 'latin1'), algorithm)
    const isAsRecorded = recorded?.id === converted && recorded.size === bytes.length
    return isAsRecorded || (await this.#setting()).convertsLineEnds ? converted : raw
  }

  release(): void {
    this.#globalRules = undefined
  }
}
