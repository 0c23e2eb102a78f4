/**
 * Follows a workspace's source from a lasting base, and tells the agent's work from what others brought.
 *
 * A look has four parts: the finder says which files there are, the reflog how HEAD moved, the snapshot which files
 * differ, and the ledger whose each difference is. Nothing is ever written in the workspace.
 */
import { randomInt } from 'node:crypto'
import { join, relative, resolve, sep } from 'node:path'
import { isInside } from '../../base/paths.ts'
import type { Intake } from '../../shell/git.ts'
import type { Change, Changes } from '../facts.ts'
import type { Checkout } from './checkout.ts'
import { compareWith, type Identity, identityOf } from './commit.ts'
import { isDue, realTarget, rest, stateOf, statsOf } from './disk.ts'
import { type Actor, Finder } from './finder.ts'
import { Git, type RunProgram } from './git.ts'
import { type Cursor, readLog, START, type Step, stepsOf, withIntakes } from './history.ts'
import { isChanged, Ledger, type Place, type Slot } from './ledger.ts'
import { Repository } from './repository.ts'
import { placeOf, readSaved, type Saved } from './saved.ts'
import { Snapshot } from './snapshot.ts'
import { decode, Texts } from './texts.ts'
import { idOf, shareOf, type Version } from './version.ts'

/** Past this many files and folders, ignored folders aside, the workspace is not looked at. */
export const MAX_FILES = 200_000

/** Past this many changed files, only the originals that Git lacks are written to the DSH home. */
const MAX_FULLY_KEPT = 200

/** The source at one moment. It is immutable, and the very same object while nothing has changed. */
export interface Source {
  /** Changes whenever anyone but the agent moved the source, so that older passes are stale. */
  base: string
  /** The agent's work: the source that differs from the base, in content or mode. */
  changes: Changes
  /** The documents that it changed, and tools' own state. */
  documents: Changes
  /** The workspace could not be seen whole. */
  blind: boolean
}

export interface WorkspaceOptions {
  /** A folder in the DSH home, for the texts of changed files. All sessions may share one. */
  originals?: string
  /** Files that are never source, absolute or from the root. */
  exclude: readonly string[]
  /** How to run Git. Without it, whatever a checkout or a pull brings during the agent's work counts as that work. */
  run?: RunProgram
  /** What `save` gave. */
  saved?: unknown
  maxFiles?: number
}

/** The moves of one working tree's HEAD. It has no checkout if it lies outside the workspace. */
interface Moves {
  checkout: Checkout | undefined
  git: Git
  steps: Step[]
}

type State = Omit<Saved, 'format' | 'place'>

/** Follows the source under one root, for as long as a session lasts. */
export class Workspace {
  /** It goes on from what `save` gave, which was sound and of this very folder. */
  readonly wasRestored: boolean
  /** What the agent's commands since the last look may have brought in. */
  readonly intakes: Intake[] = []
  readonly #root: string
  readonly #run: RunProgram | undefined
  readonly #excluded: Set<string | undefined>
  readonly #texts: Texts
  readonly #finder: Finder
  readonly #snapshot: Snapshot
  readonly #ledger: Ledger
  /** By prefix, or by absolute path for a worktree that the agent made outside the workspace. */
  #cursors: Map<string, Cursor>
  #worktrees: readonly string[]
  #outside: ReadonlySet<string> | undefined
  #stashSize = 0
  /** The part of `base` that the originals do not account for. */
  #salt: number
  /** The latest look did not see everything. */
  #blind: boolean
  /** Edits of the agent's that a blind look missed: `owed` if the next look can find them, `lost` if none can. */
  #missed: Saved['missed']
  #source: Source
  #queue: Promise<unknown> = Promise.resolve()
  #pending = 0
  /** What to save while a look is under way, when the snapshot may be ahead of the ledger. */
  #stateBeforeLook: State | undefined

  constructor(root: string, { originals, exclude, run, saved: unchecked, maxFiles = MAX_FILES }: WorkspaceOptions) {
    this.#root = realTarget(resolve(root))
    const saved = readSaved(unchecked, this.#root)
    this.wasRestored = saved !== undefined
    this.#excluded = new Set(exclude.map((path) => this.#localise(path)))
    this.#run = run
    this.#texts = new Texts(originals)
    this.#finder = new Finder(this.#root, run, maxFiles, saved?.outputs ?? [])
    this.#snapshot = new Snapshot(this.#root, this.#finder, this.#texts, this.#excluded, saved)
    this.#ledger = new Ledger(this.#texts, saved)
    this.#cursors = new Map(saved?.cursors.map(([key, cursor]) => [key, { ...cursor }]))
    this.#worktrees = saved?.worktrees ?? []
    this.#salt = saved?.salt ?? randomInt(2 ** 31)
    this.#blind = saved?.blind ?? false
    this.#missed = saved?.missed
    this.#source = { base: '', changes: new Map(), documents: new Map(), blind: false }
    this.#publish()
  }

  /** The source as of the latest look. */
  get source(): Source {
    return this.#source
  }

  /** Looks at every file, and puts what differs since the last look down to `by`. The first look is the base. */
  look(by: Actor): Promise<Source> {
    return this.#enqueue(async () => {
      this.#stateBeforeLook = this.#state()
      const hadBase = this.#snapshot.hasBase
      const whole = await this.#look(by === 'others' && this.#missed === 'owed' ? 'agent' : by).catch((error) => {
        this.#missed = 'lost'
        this.#publish()
        throw error
      })
      if (by !== 'others' && !hadBase && (this.#blind || whole === undefined)) this.#missed = 'lost'
      else if (whole !== undefined && this.#missed === 'owed') this.#missed = undefined
      else if (whole === undefined && by !== 'others') this.#missed ??= 'owed'
      this.#blind = !whole
      return this.#publish()
    })
  }

  /** Takes a commit for the base, so that all in which the latest look differs from it is the work. */
  startFrom(commit: string): Promise<Source> {
    return this.#enqueue(async () => {
      const contrast = await compareWith(commit, this.#snapshot, this.#finder)
      if (!contrast?.whole) this.#missed = 'lost'
      return this.#takeUp(contrast?.differences ?? new Map())
    })
  }

  /** Stops following untracked files that have turned out to be no source. */
  leaveOut(paths: readonly string[]): Promise<Source> {
    return this.#enqueue(async () => {
      for (const path of paths) {
        this.#excluded.add(path)
        this.#snapshot.assume(path, undefined)
        this.#ledger.work.delete(path)
      }
      return this.#publish()
    })
  }

  #takeUp(work: ReadonlyMap<string, Slot>): Source {
    this.#ledger.clear()
    for (const [path, slot] of work) this.#ledger.work.set(path, slot)
    return this.#publish()
  }

  /** What ties the latest look to a commit. Undefined without Git, or if that look was not whole. */
  identity(): Promise<Identity | undefined> {
    const isWhole = (): boolean => this.#snapshot.isListed && !this.#blind
    return this.#enqueue(async () => (isWhole() ? identityOf(this.#snapshot, this.#finder) : undefined))
  }

  /** A file tool is about to write this path. If the file differs from the last look, `by` changed it. */
  async watch(path: string, by: Actor = 'others'): Promise<void> {
    await this.#lookAt(path, by, false)
  }

  /** A file tool has written this path. */
  note(path: string): Promise<Source> {
    return this.#lookAt(path, 'agent', true)
  }

  /** The text of a file on the base. Undefined if it was absent, binary or too large, or is lost. */
  original(path: string): Promise<string | undefined> {
    return this.#enqueue(async () => {
      if (isDue()) await rest()
      const local = this.#snapshot.versionOf(path) === undefined ? this.#localise(path) : path
      if (local === undefined) return undefined
      const slot = this.#ledger.work.get(local)
      const bytes = slot ? undefined : this.#snapshot.read(local)
      const checkout =
        slot && this.#snapshot.isListed ? this.#finder.checkoutOf(local) : await this.#finder.reach(local)
      const id = idOf(slot ? slot.original : (this.#snapshot.versionOf(local) ?? null))
      const next = (): string[] => [...this.#ledger.work.values()].flatMap(({ original }) => idOf(original) ?? [])
      return decode(bytes ?? (await this.#texts.get(id, checkout.git, next)))
    })
  }

  /** The bytes of a changed file on the base, whatever its size. Null if it was absent; undefined if it is lost or a link. */
  async originalBytes(path: string): Promise<Buffer | null | undefined> {
    const { original, now } = this.#ledger.work.get(path) ?? {}
    if (original === null || original === undefined) return original
    if (original.startsWith('l') || now?.startsWith('l')) return undefined
    const text = await this.original(path)
    if (text !== undefined && !/[\ufffd\ufeff]/.test(text)) return Buffer.from(text)
    const id = idOf(original)
    return (id && (await this.#finder.checkoutOf(path).git?.bytes(id))) || this.#texts.get(id)
  }

  /** The versions in HEAD of the changed files that the agent has committed. */
  get committed(): ReadonlyMap<string, Version> {
    return this.#ledger.committed
  }

  /** Every source file as of the latest look. */
  files(): readonly string[] {
    return this.#snapshot.paths()
  }

  /** Whether Git would leave a file out of a commit, as of the latest look. */
  isIgnored(path: string): Promise<boolean> {
    return this.#finder.checkoutOf(path).leavesOut(path)
  }

  /** The prefixes of the linked worktrees that are followed, each with its closing slash. */
  checkouts(): readonly string[] {
    return this.#worktrees
  }

  /** Takes the source as of the latest look for the base. What it returns undoes that, while the source is as it is. */
  accept(): () => void {
    const work = new Map(this.#ledger.work)
    this.#ledger.clear()
    this.#finder.accept()
    for (const cursor of this.#cursors.values()) cursor.visited = cursor.visited.slice(-1)
    if (this.#missed === 'lost') this.#missed = undefined
    this.#publish()
    return () => void this.#takeUp(work)
  }

  /** What a later process needs to go on from here, as JSON that grows with the change. */
  save(): unknown {
    return { format: 1, place: placeOf(this.#root), ...(this.#stateBeforeLook ?? this.#state()) } satisfies Saved
  }

  #state(): State {
    return {
      ...this.#snapshot.save(),
      salt: this.#salt,
      blind: this.#blind,
      missed: this.#missed,
      work: [...this.#ledger.work].map(([path, { original, now, contested = false }]) => {
        return [path, original, now, this.#snapshot.isDocument(path), contested]
      }),
      authored: this.#ledger.authored(),
      committed: [...this.#ledger.committed],
      cursors: [...this.#cursors].map(([key, cursor]) => [key, { ...cursor }]),
      worktrees: [...this.#worktrees],
      outputs: [...this.#finder.outputs],
    }
  }

  /** The turn is over: drops the texts and indexes that can be read again. */
  release(): void {
    const release = (): void => {
      const versions = [...this.#ledger.work.values()].flatMap(({ original, now }) => [original, now])
      const putAside = this.#ledger.authored().map(([, , original]) => original)
      this.#snapshot.release(this.#texts.release(new Set([...versions, ...putAside].map(idOf))))
      this.#finder.release()
    }
    if (this.#pending === 0) release()
    else void this.#enqueue(async () => release())
  }

  #enqueue<Result>(task: () => Promise<Result>): Promise<Result> {
    this.#pending++
    const result = this.#queue.then(task).finally(() => {
      this.#pending--
      this.#stateBeforeLook = undefined
    })
    this.#queue = result.catch(() => undefined)
    return result
  }

  #lookAt(path: string, by: Actor, hasWritten: boolean): Promise<Source> {
    return this.#enqueue(async () => {
      this.#stateBeforeLook = this.#state()
      // A path that cannot even be looked up cannot be written either.
      const local = statsOf(resolve(this.#root, path)) === undefined ? undefined : this.#localise(path)
      if (local !== undefined) await this.#attribute(await this.#snapshot.compareOne(local, by, hasWritten), [], by)
      return this.#publish()
    })
  }

  /** Whether everything was seen; undefined if nothing was. */
  async #look(by: Actor): Promise<boolean | undefined> {
    const found = await this.#finder.search(by)
    if (!found) return undefined
    const isFirst = !this.#snapshot.isListed
    await this.#followWorktrees()
    const moves = await this.#readMoves(by)
    // After a restart, nothing is known of how a file was, so any version of the agent's may have come back.
    const names = isFirst ? new Set(this.#ledger.authored().map(([, name]) => name)) : []
    const wanted = [...names].flatMap((name) =>
      this.#finder.checkouts.flatMap((checkout) => checkout.pathOf(name) ?? []),
    )
    const { before, whole } = await this.#snapshot.compare(found, by, wanted)
    const stash = this.#finder.checkouts[0]?.repository?.common
    const stashSize = (stash && stateOf(join(stash, 'logs', 'refs', 'stash'))?.size) || 0
    await this.#attribute(before, moves, by, {
      stashed: stashSize > this.#stashSize,
      unknown: isFirst ? wanted : undefined,
    })
    this.#stashSize = stashSize
    return whole
  }

  /** A worktree's coming and going changes nothing, so its files start from the commit that it was made on. */
  async #followWorktrees(): Promise<void> {
    const linked = this.#finder.checkouts.filter(({ isLinked }) => isLinked)
    const base = this.#base()
    for (const prefix of this.#worktrees.filter((known) => !linked.some((one) => one.prefix === known))) {
      for (const path of this.#ledger.work.keys()) if (path.startsWith(prefix)) this.#ledger.work.delete(path)
      this.#snapshot.dropUnder(prefix)
    }
    for (const { prefix, repository, git } of this.#snapshot.isListed ? linked : []) {
      if (!repository || this.#worktrees.includes(prefix)) continue
      const commit = readLog(repository, START).lines[0]?.to ?? 'HEAD'
      for (const { name, version } of (await git?.files(commit)) ?? []) {
        const isAbsent = repository.isSparse && !stateOf(join(repository.top, name))
        if (!isAbsent && this.#snapshot.versionOf(prefix + name) === undefined)
          this.#snapshot.assume(prefix + name, version)
        if (isDue()) await rest()
      }
    }
    this.#worktrees = linked.map(({ prefix }) => prefix)
    this.#salt ^= base ^ this.#base()
  }

  async #readMoves(by: Actor): Promise<Moves[]> {
    const { checkouts } = this.#finder
    const isAgent = by !== 'others'
    // Commits in a worktree elsewhere are the agent's if it made that worktree, and may be merged here later.
    const outside = (checkouts[0]?.repository?.worktrees() ?? []).filter((top) => this.#localise(top) === undefined)
    const agents = outside.filter((top) => this.#cursors.has(top) || (isAgent && this.#outside?.has(top) === false))
    this.#outside = new Set(outside)
    const trees = [
      ...checkouts.map((checkout) => ({ key: checkout.prefix, checkout, repository: checkout.repository })),
      ...agents.map((top) => ({ key: top, checkout: undefined, repository: Repository.at(top) })),
    ]
    const cursors = new Map<string, Cursor>()
    const moves: Moves[] = []
    const intakes = this.intakes.splice(0)
    for (const { key, checkout, repository } of trees) {
      if (!repository) continue
      const known = this.#cursors.get(key)
      const { lines, cursor } = readLog(repository, known ?? (this.#snapshot.isListed && isAgent ? START : undefined))
      cursors.set(key, { ...cursor })
      const git = new Git(repository, this.#run)
      const news = !known && (!checkout || checkout.isLinked) ? lines.slice(1) : lines
      const isWanted = isAgent || !this.#ledger.isEmpty
      const moved = await stepsOf(news, cursors.get(key) ?? cursor, isWanted ? git : undefined, isAgent)
      const own = intakes.filter(({ dir }) => this.#finder.checkoutOf(`${dir}/`) === checkout)
      const steps = await withIntakes(moved, own, news, git)
      // A commit must be known for the agent's before a merge elsewhere brings it.
      if (key === '') moves.push({ checkout, git, steps })
      else moves.unshift({ checkout, git, steps })
    }
    this.#cursors = cursors
    return moves
  }

  /**
   * Enters a look in the ledger. `before` has the earlier version of each file that differs. `unknown` is given on the
   * first look, when a file that is not in `before` may differ too, and lists those worth examining.
   */
  async #attribute(
    before: Map<string, Version>,
    moves: Moves[],
    by: Actor,
    more: { stashed?: boolean; unknown?: string[] } = {},
  ): Promise<void> {
    const { work } = this.#ledger
    const isAgent = by !== 'others'
    const current = (path: string): Version => this.#snapshot.versionOf(path) ?? null
    const slots = new Map<string, Slot>()
    const slotOf = (path: string): Slot => {
      const last = before.has(path) ? (before.get(path) ?? null) : current(path)
      return slots.get(path) ?? work.get(path) ?? { original: last, now: last }
    }
    for (const { checkout, git, steps } of moves) {
      const isSparse = steps.length > 0 && checkout?.repository?.isSparse
      for (const step of steps) {
        for (const file of step.files) {
          if (isDue()) await rest()
          const path = checkout?.pathOf(file.name)
          const place = { name: file.name, git }
          if (
            step.kind === 'intake' &&
            !(path && (before.has(path) || slots.has(path)) && (await this.#ledger.mayHold(current(path), file, place)))
          )
            continue
          const [from = null] = file.from
          const slot =
            path === undefined ? { original: this.#ledger.withoutAgent(file.name, from), now: from } : slotOf(path)
          const after = await this.#ledger.afterStep(slot, step, file, isAgent, place)
          const isLeftOut =
            path === undefined || (current(path) === null && (isSparse || !this.#snapshot.mayFollow(path)))
          if (isLeftOut) continue
          slots.set(path, after)
          if (!this.#snapshot.isDocument(path) && step.kind !== 'intake')
            this.#ledger.noteHead(path, file.to, after, isAgent && step.kind === 'write')
        }
      }
    }
    for (const path of new Set([...before.keys(), ...slots.keys(), ...(more.unknown ?? [])])) {
      if (isDue()) await rest()
      const [last, slot, now] = [work.get(path), slotOf(path), current(path)]
      const place = this.#placeOf(path)
      const isAgents = isAgent && (last !== undefined || !more.unknown)
      if (isAgents && more.stashed) this.#ledger.putAside(place.name, slot)
      const next = isAgents
        ? {
            original: this.#ledger.originalAt(place.name, slot, now),
            now,
            contested: slot.contested && slot.now === now,
          }
        : await this.#ledger.afterOthers(slot, now, place)
      // Others' edit of a changed file may leave its original as it was, and must still make a pass stale.
      if (!isAgent && !this.#snapshot.isDocument(path) && (last || (isChanged(next) && before.has(path))))
        this.#salt ^= shareOf(path, last ? last.now : (before.get(path) ?? null), 1) ^ shareOf(path, now, 1)
      if (isChanged(next)) {
        work.set(path, next)
        // The latest text serves to take others' edits apart from the agent's, which a new file does not need.
        const versions =
          next.original === null
            ? []
            : work.size > MAX_FULLY_KEPT
              ? this.#notInGit(path, next.original)
              : [next.original, now]
        await Promise.all(versions.map((version) => this.#texts.store(idOf(version), path)))
      } else {
        work.delete(path)
        if (before.has(path)) this.#snapshot.forget(path)
      }
    }
  }

  #notInGit(path: string, version: Version): Version[] {
    const checkout = this.#finder.checkoutOf(path)
    return this.#run && checkout.index?.recorded(checkout.local(path))?.id === idOf(version) ? [] : [version]
  }

  #placeOf(path: string): Place {
    const checkout = this.#finder.checkoutOf(path)
    return { name: checkout.nameOf(path), git: checkout.git }
  }

  /** The snapshot's digest with each changed file's original in its place. */
  #base(): number {
    let base = this.#snapshot.digest ^ this.#salt
    for (const [path, { original, now }] of this.#ledger.work)
      if (!this.#snapshot.isDocument(path)) base ^= shareOf(path, original) ^ shareOf(path, now)
    return base
  }

  #publish(): Source {
    const [changes, documents] = [new Map<string, Change>(), new Map<string, Change>()]
    for (const [path, { original, now }] of this.#ledger.work) {
      const how = original === null ? 'added' : now === null ? 'deleted' : 'edited'
      ;(this.#snapshot.isDocument(path) ? documents : changes).set(path, { path, how, version: now ?? 'absent' })
    }
    const last = this.#source
    const next: Source = {
      base: (this.#base() >>> 0).toString(16).padStart(8, '0'),
      changes: areSame(changes, last.changes) ? last.changes : changes,
      documents: areSame(documents, last.documents) ? last.documents : documents,
      blind: this.#blind || this.#missed !== undefined,
    }
    const isSame = next.base === last.base && next.blind === last.blind
    if (!isSame || next.changes !== last.changes || next.documents !== last.documents) this.#source = next
    return this.#source
  }

  #localise(path: string): string | undefined {
    const real = realTarget(resolve(this.#root, path))
    if (!isInside(real, this.#root)) return undefined
    return relative(this.#root, real).replaceAll(sep, '/') || undefined
  }
}

function areSame(a: Changes, b: Changes): boolean {
  const isInB = ({ path, how, version }: Change): boolean =>
    b.get(path)?.version === version && b.get(path)?.how === how
  return a.size === b.size && [...a.values()].every(isInB)
}
