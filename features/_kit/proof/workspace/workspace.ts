/**
 * What source changed during one piece of work, from the file system alone. It runs no program and writes nothing.
 *
 * A look compares stat data and reads only the files that differ. Originals are read within a budget, and beyond it
 * come from Git's index; a file whose original is known from neither counts as edited once its stat data differs.
 */
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path'
import { setImmediate } from 'node:timers/promises'
import { fileKind, isByProduct, isSource } from '../../base/files.ts'
import { identityOf, offLimits } from '../../base/off-limits.ts'
import type { Change, Changes, Weakening } from '../facts.ts'
import { hashOf, readBytes, realTarget, type FileState as Stat, sameStat, stateOf } from '../source/disk.ts'
import { GitIndex } from '../source/git-index.ts'
import { IgnoreRules, parentOf } from '../source/ignore-rules.ts'
import { Repository } from '../source/repository.ts'
import { findWeakenings, type History } from '../weakening/history.ts'
import { roleOf } from '../weakening/roles.ts'
import { type Folders, list, type Steps } from './listing.ts'

/** Past this many files and folders, ignored folders aside, the workspace is not looked at. */
export const MAX_FILES = 200_000

const MB = 2 ** 20
const TESTS_AT_BASELINE = { files: 800, bytes: 8 * MB }
const RECENT_AT_BASELINE = { files: 600, bytes: 6 * MB }
const TESTS_AT_FAILURE = { files: 10_000, bytes: 32 * MB }
const MAX_TEXT_BYTES = MB
const MAX_KEPT_BYTES = 64 * MB
const SLICE_MS = 1
/** From this many files, the first look is worth taking beside a check instead of before it. */
const LARGE = 2000

type FileState = Stat & { hash?: string; text?: string }

/** The original of a file that was written with no look beforehand. */
const UNSEEN: FileState = {
  size: -1,
  mtime: 0,
  ctime: 0,
  inode: 0,
  link: false,
  executable: false,
  shared: false,
  racy: false,
}

/** Files by path; null for one that does not exist. */
type States = Map<string, FileState | null>

/** What is held only until the turn is over. */
interface Turn {
  /** The ignore rules as the turn found them. */
  rules: IgnoreRules
  /** Set once the baseline has listed the workspace. */
  folders?: Folders
  baseline?: Promise<void>
  indexed?: GitIndex
}

/** Follows the source under one root through one piece of work. */
export class Workspace {
  readonly #root: string
  readonly #maxFiles: number
  /** The person's message. A file that it names is no scratch file, whatever it is called. */
  readonly #asked: string
  readonly #excluded: ReadonlySet<string | undefined>
  #turn: Turn
  /** Each file as the work found it. */
  #found: States = new Map()
  /** The latest state of each file that has been touched since. */
  #latest: States = new Map()
  /** `#latest` at the first failure; a file missing here was then as the work found it. */
  #atFailure: States | undefined
  #changes: Changes = new Map()
  #draft: Map<string, Change> | undefined
  #weakenings: Weakening[] | undefined
  #keptBytes = 0
  #blind = false
  #queue: Promise<unknown> = Promise.resolve()

  constructor(root: string, maxFiles = MAX_FILES, asked = '', exclude: readonly string[] = []) {
    this.#asked = asked
    this.#root = realTarget(resolve(root))
    this.#maxFiles = maxFiles
    this.#excluded = new Set(exclude.map((path) => this.#localise(path)))
    this.#turn = { rules: new IgnoreRules(this.#root) }
  }

  /** The source that differs from how the work found it: a new map exactly when something changed. */
  get changes(): Changes {
    return this.#changes
  }

  /** Whether a look gave up, so that `changes` may lack what shell commands did. */
  get blind(): boolean {
    return this.#blind
  }

  /**
   * Takes the turn's first full look, once, keeping the originals that `watch` saw. With `beside`, for a command that
   * is unlikely to write source, a large workspace resolves once it is listed and is looked at while the command runs.
   */
  baseline(beside = false): Promise<void> {
    if (this.#turn.baseline) return this.#turn.baseline
    const listed = Promise.withResolvers<void>()
    this.#turn.baseline = this.#run(this.#takeBaseline(beside ? listed.resolve : undefined))
    this.#turn.baseline.catch(() => {
      this.#blind = true
    })
    return Promise.race([this.#turn.baseline, listed.promise])
  }

  /** Whether this file was there when the work first looked. */
  had(path: string): boolean {
    return Boolean(this.#found.get(path))
  }

  /** Looks again and updates `changes`. Does nothing without a baseline. */
  scan(): Promise<void> {
    return this.#run(this.#compare())
  }

  /** Remembers one file just before a file tool writes it. */
  watch(path: string): void {
    const local = this.#localise(path)
    if (local === undefined || this.#turn.rules.ignores(local) || !canBeSource(local)) return
    if (!this.#found.has(local) && !this.#wasListed(local)) this.#found.set(local, stateOf(this.#file(local)))
    this.#readOriginal(local)
  }

  /** Updates `changes` for one file just after a file tool wrote it. */
  note(path: string): void {
    const local = this.#localise(path)
    if (local === undefined || !canBeSource(local)) return
    if (!this.#found.has(local)) this.#found.set(local, this.#wasListed(local) ? null : { ...UNSEEN })
    this.#examine(local, new IgnoreRules(this.#root))
    this.#publish()
  }

  /** Remembers how the tests and their configuration read at the latest look, now that a check has failed. The earliest mark wins. */
  async markFailure(): Promise<void> {
    if (this.#atFailure) return
    await this.baseline()
    this.#atFailure ??= new Map(this.#latest)
    await this.#run(this.#readOriginals(this.#unread().filter(roleOf), TESTS_AT_FAILURE))
  }

  /** How existing tests and their configuration were weakened since the mark, as of the latest look. */
  weakenings(): Weakening[] {
    const atFailure = this.#atFailure
    if (!atFailure) return []
    this.#weakenings ??= findWeakenings(
      [...this.#latest].flatMap(([path, latest]): History[] => {
        const found = this.#found.get(path) ?? null
        const failed = atFailure.has(path) ? atFailure.get(path) : found
        if (!roleOf(path) || [found, failed, latest].some((state) => state && state.text === undefined)) return []
        return [{ path, atStart: found?.text, atFailure: failed?.text, now: latest?.text }]
      }),
    )
    return this.#weakenings
  }

  /** Ends the turn: stops any look, and drops all but the files that changed. A new baseline may follow. */
  release(): void {
    this.#publish()
    const differs = (path: string, states?: States): boolean =>
      !!states?.has(path) && versionOf(states.get(path)) !== versionOf(this.#found.get(path))
    const kept = new Set(
      [...this.#latest.keys()].filter((path) => differs(path, this.#latest) || differs(path, this.#atFailure)),
    )
    const keep = (states: States): States => new Map([...states].filter(([path]) => kept.has(path)))
    this.#found = keep(this.#found)
    this.#latest = keep(this.#latest)
    this.#atFailure &&= keep(this.#atFailure)
    this.#keptBytes = [...this.#found.values(), ...this.#latest.values()].reduce(
      (sum, state) => sum + (state?.text?.length ?? 0),
      0,
    )
    this.#turn = { rules: new IgnoreRules(this.#root) }
  }

  /** Runs one look after those before it, in slices, for as long as its turn lasts. */
  #run(steps: Steps): Promise<void> {
    const turn = this.#turn
    const look = this.#queue.then(async () => {
      let sliceEnd = performance.now() + SLICE_MS
      while (turn === this.#turn && !steps.next().done) {
        if (performance.now() < sliceEnd) continue
        await setImmediate()
        sliceEnd = performance.now() + SLICE_MS
      }
      this.#publish()
    })
    this.#queue = look.catch(() => {})
    return look
  }

  *#list(rules: IgnoreRules): ReturnType<typeof list> {
    const listing = this.#blind ? undefined : yield* list(this.#root, rules, this.#maxFiles, this.#turn.folders)
    this.#blind = !listing
    return listing
  }

  *#takeBaseline(goAhead: (() => void) | undefined): Steps {
    const turn = this.#turn
    const listing = yield* this.#list(turn.rules)
    if (!listing) return
    const rules = new IgnoreRules(this.#root)
    for (const path of [...this.#latest.keys()]) yield this.#examine(path, rules)
    const since = goAhead && listing.files.length >= LARGE ? Date.now() : undefined
    if (since) goAhead?.()
    for (const [count, path] of listing.files.entries()) {
      if (!this.#found.has(path) && canBeSource(path)) {
        const state = stateOf(this.#file(path))
        // A file that the command reached first has lost its original, and counts as changed.
        const reached = since && (!state || (state.ctime >= since && state.ctime <= Date.now() + 1))
        this.#found.set(path, reached ? { ...UNSEEN } : state)
      }
      if (count % 64 === 0) yield
    }
    turn.folders = listing.folders
    const unread = this.#unread()
    yield* this.#readOriginals(unread.filter(isCheckFile), this.#atFailure ? TESTS_AT_FAILURE : TESTS_AT_BASELINE)
    yield* this.#readOriginals(unread, RECENT_AT_BASELINE)
    const repository = unread.some((path) => !this.#found.get(path)?.hash) && Repository.around(this.#root)
    if (repository) turn.indexed = yield* GitIndex.read(repository)
  }

  *#compare(): Steps {
    const rules = new IgnoreRules(this.#root)
    const listing = this.#turn.folders && (yield* this.#list(rules))
    if (!listing) return
    let count = 0
    for (const path of this.#found.keys()) {
      this.#examine(path, rules)
      if (++count % 16 === 0) yield
    }
    for (const path of listing.files) {
      if (this.#found.has(path) || !canBeSource(path)) continue
      this.#found.set(path, null)
      yield this.#examine(path, rules)
    }
  }

  /** Brings one file's entry in `changes` up to date. `rules` are the ignore rules of this moment. */
  #examine(path: string, rules: IgnoreRules): void {
    const found = this.#found.get(path) ?? null
    const last = this.#latest.has(path) ? (this.#latest.get(path) ?? null) : found
    const file = this.#file(path)
    let state: FileState | null = stateOf(file)
    if (found && sameStat(state, last) && !(last?.racy && last.hash)) return
    if (found ? this.#turn.rules.ignores(path) : this.#turn.rules.ignores(path) || rules.ignores(path)) state = found
    if (sameStat(state, last) && !last?.racy) return
    // A folder on the way may have been replaced by a link.
    if (state && realTarget(dirname(file)) !== join(dirname(file))) state = null
    if (this.#isOffLimits(path)) state = found
    if (state && state !== found) {
      const bytes = this.#read(path, state)
      if (!found && isByProduct(path, bytes)) state = null
    }
    if (found) found.hash ??= this.#turn.indexed?.likelyId(path, found)
    if (last !== found && last !== this.#atFailure?.get(path)) this.#keptBytes -= last?.text?.length ?? 0
    this.#latest.set(path, state)
    if (roleOf(path)) this.#weakenings = undefined
    this.#record(path, found, state)
  }

  #isOffLimits(path: string): boolean {
    const reserved = offLimits()
    for (let part = path; part; part = parentOf(part)) if (reserved.has(identityOf(this.#file(part)))) return true
    return this.#excluded.has(path)
  }

  #record(path: string, found: FileState | null, state: FileState | null): void {
    const how = !found ? 'added' : state ? 'edited' : 'deleted'
    const version = versionOf(state)
    const counts = version !== versionOf(found) && (isSource(path, how) || this.#asked.includes(path))
    const change = counts ? ({ path, how, version } as const) : undefined
    if (change?.version === (this.#draft ?? this.#changes).get(path)?.version) return
    this.#draft ??= new Map(this.#changes)
    if (change) this.#draft.set(path, change)
    else this.#draft.delete(path)
  }

  #publish(): void {
    this.#changes = this.#draft ?? this.#changes
    this.#draft = undefined
  }

  /** The files whose originals have not been read, the most recently modified first. */
  #unread(): string[] {
    const unread: { path: string; mtime: number }[] = []
    for (const [path, state] of this.#found) {
      if (state && !state.hash) unread.push({ path, mtime: state.racy ? Number.MAX_VALUE : state.mtime })
    }
    return unread.sort((a, b) => b.mtime - a.mtime).map(({ path }) => path)
  }

  *#readOriginals(paths: string[], { files, bytes }: { files: number; bytes: number }): Steps {
    for (const path of paths) {
      const state = this.#found.get(path)
      if (!state || state.hash || state.size > Math.min(bytes, 2 * MB)) continue
      if (files-- === 0) return
      bytes -= state.size
      yield this.#readOriginal(path)
    }
  }

  #readOriginal(path: string): void {
    const found = this.#found.get(path)
    if (found && !found.hash && sameStat(found, stateOf(this.#file(path)))) this.#read(path, found)
  }

  #read(path: string, state: FileState): Buffer | undefined {
    const bytes = readBytes(this.#file(path), state.link)
    if (!bytes) return undefined
    state.hash = hashOf(bytes)
    if (roleOf(path) && bytes.length <= Math.min(MAX_TEXT_BYTES, MAX_KEPT_BYTES - this.#keptBytes)) {
      state.text = bytes.toString(bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf16le' : 'utf8')
      this.#keptBytes += state.text.length
    }
    return bytes
  }

  /** Whether the baseline would have met this file, had it existed. */
  #wasListed(path: string): boolean {
    const { folders } = this.#turn
    if (!folders) return false
    let folder = parentOf(path)
    while (!folders.has(folder)) folder = parentOf(folder)
    return folders.get(folder) === true
  }

  #localise(path: string): string | undefined {
    const local = relative(this.#root, realTarget(resolve(this.#root, path))).replaceAll(sep, '/')
    return !local || local.split('/')[0] === '..' || isAbsolute(local) ? undefined : local
  }

  #file(path: string): string {
    return `${this.#root}/${path}`
  }
}

function canBeSource(path: string): boolean {
  return isSource(path, 'edited')
}

function isCheckFile(path: string): boolean {
  return fileKind(path) !== 'source'
}

function versionOf(state: FileState | null | undefined): string {
  return state ? (state.hash ?? `${state.size}:${state.mtime}:${state.ctime}`) : 'absent'
}
