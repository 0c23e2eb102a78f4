/**
 * Finds the files that Git tracks or would add. A folder is read again only if its stat data or an ignore rule changed,
 * so a search that finds nothing new costs one `lstat` a folder.
 */
import type { Stats } from 'node:fs'
import { join, relative, sep } from 'node:path'
import { isMarkedAsOutput, isOutputFolder } from '../../base/files.ts'
import { identityOf, offLimits } from '../../base/off-limits.ts'
import { readAhead } from '../thread/read-ahead.ts'
import { Checkout } from './checkout.ts'
import {
  entriesOf,
  type FileState,
  isDue,
  isUntouched,
  onDisk,
  rest,
  sameStat,
  stateFrom,
  stateOf,
  statsOf,
} from './disk.ts'
import type { RunProgram } from './git.ts'
import { IgnoreRules, parentOf } from './ignore-rules.ts'
import { PathList } from './path-list.ts'
import { Repository } from './repository.ts'

/** Who changed what a look finds. A check is the agent's, but the new files that it leaves are by-products. */
export type Actor = 'agent' | 'others' | 'check'

/** What one search found. */
export interface Found {
  /** What the workspace's own index tracks, if that may have changed. In a first search their stat data are on the way. */
  tracked?: { paths: PathList; ahead?: ReturnType<typeof readAhead> }
  /** Every other file that may be new. */
  paths: PathList
  /** Those that the base's ignore rules left out, which may have been there before. */
  wereIgnored: Set<string>
  /** Says of an untracked file whether a search from nothing would miss it. Absent if no answer can have changed. */
  misses: ((path: string) => Promise<boolean>) | undefined
  /** The indexes that the last search saw, of the checkouts whose index has changed since. */
  earlier: Map<Checkout, Checkout['index']>
  /** Whether the ignore rules are not as they were. */
  rulesChanged: boolean
  /** False if tracked files may be missing. */
  whole: boolean
}

interface Folder {
  state: FileState
  size: number
  /** The folders in it that are searched. */
  folders: string[]
}

/** What one search carries along. */
interface Search extends Found {
  by: Actor
  reserved: ReturnType<typeof offLimits>
  folders: Map<string, Folder>
  /** The ignore rules of this moment. */
  rules: Map<Checkout, IgnoreRules>
  size: number
}

/** Searches one workspace, again and again. */
export class Finder {
  /** Folders that a command made for its output. */
  readonly outputs: Set<string>
  readonly #root: string
  readonly #run: RunProgram | undefined
  readonly #maxFiles: number
  readonly #main: Checkout
  readonly #nested = new Map<string, Checkout>()
  /** The ignore rules as others left them. What the agent adds to them hides no file. */
  readonly #baseRules = new Map<Checkout, IgnoreRules>()
  readonly #ruleFiles = new Map<string, FileState | null>()
  readonly #indexEditions = new Map<Checkout, Pick<Checkout, 'index' | 'indexEdition'>>()
  /** The folders of the latest search; undefined before the first. */
  #folders: Map<string, Folder> | undefined
  #tooLarge = false
  #agentChangedRules = false

  constructor(root: string, run: RunProgram | undefined, maxFiles: number, outputs: readonly string[]) {
    this.#root = root
    this.#run = run
    this.#maxFiles = maxFiles
    this.#main = new Checkout(root, '', run)
    this.outputs = new Set(outputs)
  }

  get checkouts(): Checkout[] {
    return [this.#main, ...this.#nested.values()]
  }

  /** The innermost known checkout that holds a path. */
  checkoutOf(path: string): Checkout {
    for (let folder = this.#nested.size > 0 ? path : ''; folder; folder = parentOf(folder)) {
      const checkout = this.#nested.get(folder)
      if (checkout) return checkout
    }
    return this.#main
  }

  /** The checkout that holds a path, brought up to date without a search. */
  async reach(path: string): Promise<Checkout> {
    await this.#main.refresh()
    for (const { index } of path.matchAll(/\//g)) {
      const folder = path.slice(0, index + 1)
      if (!statsOf(`${this.#root}/${folder}.git`)) continue
      if (this.#knownTops().includes(folder) || (await this.#wouldAdd(folder, this.checkoutOf(parentOf(folder)))))
        await this.#enter(folder)
    }
    return this.checkoutOf(path)
  }

  /** Whether a file that the agent writes on purpose is source or a document. */
  async admits(path: string, checkout: Checkout): Promise<boolean> {
    if (checkout.tracks(path)) return true
    // A new module beside tracked ones is no noise, even if their folder is called `coverage`.
    const isBesideTracked = checkout.index?.hasFolder(checkout.local(parentOf(path)))
    if (
      checkout.isNoise(isBesideTracked ? checkout.prefix + path.slice(parentOf(path).length) : path) &&
      checkout.isNoise(path)
    )
      return false
    return !(await this.#ignoredBy(path, checkout, new IgnoreRules(checkout.folder))).both
  }

  async #wouldAdd(path: string, checkout: Checkout, rules = new IgnoreRules(checkout.folder)): Promise<boolean> {
    return !checkout.isNoise(path) && !(await checkout.ignores(path, rules))
  }

  async #ignoredBy(path: string, checkout: Checkout, rules: IgnoreRules): Promise<{ base: boolean; both: boolean }> {
    const base = await checkout.ignores(path, rulesIn(this.#baseRules, checkout))
    return { base, both: base && (await checkout.ignores(path, rules)) }
  }

  /** Submodules and linked worktrees, which are followed whatever ignores them. */
  #knownTops(): string[] {
    const inside = (this.#main.repository?.worktrees() ?? []).map((top) =>
      relative(this.#root, top).replaceAll(sep, '/'),
    )
    const submodules = this.checkouts.flatMap(({ prefix, index }) =>
      (index?.submodules ?? []).map((path) => prefix + path),
    )
    return [...inside.filter((top) => !/^(?:\.\.(?:\/|$)|\w:)/.test(top)), ...submodules].map((top) => `${top}/`)
  }

  async #enter(folder: string): Promise<void> {
    const checkout = this.#nested.get(folder) ?? new Checkout(this.#root, folder, this.#run)
    await checkout.refresh()
    if (checkout.repository) this.#nested.set(folder, checkout)
    else this.#nested.delete(folder)
  }

  /** Searches the workspace. Undefined if it is too large, unreadable, or DSH's home itself. */
  async search(by: Actor): Promise<Found | undefined> {
    if (this.#tooLarge) return undefined
    await this.#main.refresh()
    const ahead = !this.#folders && this.#main.index ? readAhead(this.#root, this.#main.index.paths) : undefined
    for (const prefix of [...this.#nested.keys()]) await this.#enter(prefix)
    const changed = [...this.#ruleFiles].filter(([file, state]) => this.#noteRules(file, state))
    const search: Search = {
      by,
      paths: new PathList(),
      wereIgnored: new Set(),
      misses: undefined,
      earlier: new Map(),
      whole: true,
      reserved: offLimits(),
      folders: new Map(),
      rules: new Map(),
      rulesChanged: changed.length > 0,
      size: 0,
    }
    const expected = search.rulesChanged || !this.#folders
    let isSeen = await this.#walk(search)
    // A rule file that is new turns up on the way, and may bear on folders that were already passed.
    if (isSeen && search.rulesChanged && !expected) isSeen = await this.#walk(search)
    this.#tooLarge = search.size > this.#maxFiles
    if (!isSeen) return undefined
    this.#folders = search.folders
    if (search.rulesChanged) this.#agentChangedRules = by !== 'others'
    if ((await this.#addTracked(search, ahead)) || search.rulesChanged) {
      search.misses = async (path) => {
        const checkout = this.checkoutOf(path)
        return !(await this.#wouldAdd(path, checkout, rulesIn(search.rules, checkout)))
      }
    }
    return search
  }

  /** Whether a rule file is not as it was. */
  #noteRules(file: string, last = this.#ruleFiles.get(file) ?? null): boolean {
    const state = stateOf(file)
    this.#ruleFiles.set(file, state)
    return !sameStat(state, last)
  }

  async #addTracked(search: Search, ahead?: ReturnType<typeof readAhead>): Promise<boolean> {
    let changed = false
    for (const checkout of this.checkouts) {
      const { index, indexEdition, prefix } = checkout
      search.whole &&= index?.whole ?? true
      const last = this.#indexEditions.get(checkout)
      if (last?.indexEdition === indexEdition) continue
      if (index?.whole !== false) this.#indexEditions.set(checkout, { index, indexEdition })
      if (index?.whole) search.earlier.set(checkout, last?.index)
      changed = true
      if (index && !prefix) search.tracked = { paths: index.paths, ahead }
      for (const path of (prefix && index?.paths) || []) {
        search.paths.add(prefix + path)
        if (isDue()) await rest()
      }
    }
    return changed
  }

  async #walk(search: Search): Promise<boolean> {
    const isFresh = search.rulesChanged
    if (isFresh && search.by === 'others') this.#baseRules.clear()
    search.paths = new PathList()
    search.wereIgnored.clear()
    search.folders = new Map()
    search.size = 0
    const pending = new Set(['', ...this.#knownTops()])
    for (const path of pending) {
      if (isDue()) await rest()
      const stats = statsOf(path ? `${this.#root}/${path.slice(0, -1)}` : this.#root)
      const last = this.#folders?.get(path)
      const isKnown = stats && last && !isFresh && isUntouched(last.state, stats)
      const folder = isKnown ? last : stats?.isDirectory() && (await this.#read(path, stats, search))
      if (!folder) {
        if (path) continue
        return false
      }
      search.folders.set(path, folder)
      search.size += folder.size
      if (search.size > this.#maxFiles) return false
      for (const inner of folder.folders) pending.add(inner)
      if (this.#nested.has(path)) for (const top of this.#knownTops()) pending.add(top)
    }
    for (const prefix of this.#nested.keys()) if (!search.folders.has(prefix)) this.#nested.delete(prefix)
    return true
  }

  async #read(folder: string, stats: Stats, search: Search): Promise<Folder | undefined> {
    const absolute = `${this.#root}/${folder}`
    const state = stateFrom(stats)
    const entries = search.reserved.has(identityOf(onDisk(absolute), stats)) ? undefined : entriesOf(absolute)
    if (!entries) return undefined
    const names = new Set(entries.map(({ name }) => name))
    if (folder && !this.#folders?.has(folder) && isMarkedAsOutput(names)) return undefined
    if (folder && names.has('.git') && Repository.at(absolute)) await this.#enter(folder)
    const checkout = this.checkoutOf(folder)
    const excludes = folder === checkout.prefix ? checkout.repository?.excludes : undefined
    for (const file of [excludes, names.has('.gitignore') && join(absolute, '.gitignore')])
      if (file && this.#noteRules(file) && this.#folders) search.rulesChanged = true
    rulesIn(this.#baseRules, checkout).enter(checkout.local(folder), names)
    const rules = rulesIn(search.rules, checkout)
    const folders: string[] = []
    for (const { name, isFolder } of entries) {
      if (isDue()) await rest()
      const path = isFolder ? `${folder}${name}/` : folder + name
      if (name === '.git' || (!isFolder && checkout.tracks(path)) || checkout.isNoise(path)) continue
      if (!isFolder) {
        const { base, both } = await this.#ignoredBy(path, checkout, rules)
        if (!both) search.paths.add(path)
        if (base && !both) search.wereIgnored.add(path)
      } else if (await this.#isSearched(path, name, names, checkout, search)) folders.push(path)
    }
    return { state, size: entries.length, folders }
  }

  async #isSearched(
    path: string,
    name: string,
    siblings: Set<string>,
    checkout: Checkout,
    search: Search,
  ): Promise<boolean> {
    if (search.by !== 'others' && this.#folders?.has(path)) return true
    const local = checkout.local(path)
    const isTracked = checkout.index?.hasFolder(local) ?? false
    if (!isTracked) {
      if (isOutputFolder(parentOf(local), name, siblings, false)) return false
      const isNew = this.#folders?.has(parentOf(path)) && !this.#folders.has(path)
      if (isNew && isOutputFolder(parentOf(local), name, siblings, true)) this.outputs.add(path)
      if (this.outputs.has(path)) return false
    }
    const rules = rulesIn(search.rules, checkout)
    return !(isTracked ? rules.ignores(local) : await checkout.ignores(path, rules))
  }

  /** Takes the ignore rules as they are for the base's. */
  accept(): void {
    if (!this.#agentChangedRules) return
    this.#agentChangedRules = false
    this.#baseRules.clear()
    for (const { state } of this.#folders?.values() ?? []) state.racy = true
  }

  release(): void {
    for (const checkout of this.checkouts) checkout.release()
    this.#tooLarge = false
  }
}

function rulesIn(all: Map<Checkout, IgnoreRules>, checkout: Checkout): IgnoreRules {
  const rules = all.get(checkout) ?? new IgnoreRules(checkout.folder)
  all.set(checkout, rules)
  return rules
}
