/**
 * The version of every followed file as of the latest look. A look compares stat data, and reads only the files that
 * differ. The first takes ids from Git's index, reads the rest within a budget, and knows any beyond it by stat data.
 */
import type { Stats } from 'node:fs'
import { isByProduct } from '../../base/files.ts'
import { identityOf, offLimits } from '../../base/off-limits.ts'
import { readAhead } from '../thread/read-ahead.ts'
import {
  type FileState,
  hashFile,
  isDue,
  isUntouched,
  onDisk,
  readBytes,
  rest,
  sameStat,
  stateFrom,
  stateOf,
  statsOf,
} from './disk.ts'
import type { Actor, Finder, Found } from './finder.ts'
import { parentOf } from './ignore-rules.ts'
import type { Saved } from './saved.ts'
import { MAX_TEXT_BYTES, type Texts } from './texts.ts'
import { idOf, LOST, shareOf, type Version } from './version.ts'

const MB = 2 ** 20
/** Larger files are told apart by their stat data alone. */
const MAX_HASHED_BYTES = 128 * MB
/** How much is read ahead of any change: of files that only we could keep, and of those that Git has too. */
const UNIQUE_AHEAD = { files: 5000, bytes: 32 * MB }
const IN_GIT_AHEAD = { files: 200, bytes: MB }
const MAX_SAVED_PATHS = 1000

interface Entry {
  version: string
  /** Null for a version that was not seen on disk. */
  state: FileState | null
  isDocument: boolean
}

/** What one look carries along. */
interface Look {
  by: Actor
  /** The version that each file had before, of those that differ. */
  before: Map<string, Version>
  reserved: ReturnType<typeof offLimits>
  /** Whether each folder is a real one, outside DSH's home. */
  folders: Map<string, boolean>
  whole: boolean
}

const stampOf = ({ size, mtime, ctime }: FileState): string => `${size}:${mtime}:${ctime}`

/** The files that are followed, by workspace-relative path. */
export class Snapshot {
  /** A digest of the source. It is not changed by learning more of a file that is as it was. */
  digest: number
  /** Whether every file is known, and not only those that were saved or that a file tool wrote. */
  isListed = false
  readonly #root: string
  readonly #finder: Finder
  readonly #texts: Texts
  readonly #excluded: ReadonlySet<string | undefined>
  /** Null for a file that is followed and absent. */
  readonly #files = new Map<string, Entry | null>()
  /** Untracked files that runs left behind, with their stat data. */
  readonly #byProducts: Map<string, string>
  /** Followed files that a search from nothing would miss. */
  readonly #pinned: Set<string>
  /** What `digest` holds beyond the files' shares. */
  #offset: number
  /** A digest of the source's stat data; undefined until there has been a full look, in this process or an earlier. */
  #statDigest: number | undefined
  #holdsOriginals = false
  #lookedAt = 0

  constructor(root: string, finder: Finder, texts: Texts, excluded: ReadonlySet<string | undefined>, saved?: Saved) {
    this.#root = root
    this.#finder = finder
    this.#texts = texts
    this.#excluded = excluded
    this.digest = saved?.digest ?? 0
    this.#offset = saved?.offset ?? 0
    this.#statDigest = saved?.statDigest
    this.#byProducts = new Map(saved?.byProducts)
    this.#pinned = new Set(saved?.pinned)
    for (const [path, , version, isDocument] of saved?.work ?? [])
      this.#files.set(path, version === null ? null : { version, state: null, isDocument })
  }

  /** Whether there has ever been a full look, before a restart or since. */
  get hasBase(): boolean {
    return this.#statDigest !== undefined
  }

  /** Undefined for a file that is not followed. */
  versionOf(path: string): Version | undefined {
    const entry = this.#files.get(path)
    return entry === null ? null : entry?.version
  }

  /** The source files that exist. */
  paths(): string[] {
    const paths: string[] = []
    for (const [path, entry] of this.#files) if (entry && !entry.isDocument) paths.push(path)
    return paths
  }

  /** Every followed path, absent files and documents too. */
  followed(): string[] {
    return [...this.#files.keys()]
  }

  /** A file's version, for which it is read if only its stat data are known. */
  async identify(path: string): Promise<Version | undefined> {
    const { version, state } = this.#files.get(path) ?? {}
    if (version && state && !idOf(version) && sameStat(state, stateOf(`${this.#root}/${path}`)))
      this.#learn(path, (await this.#entryOf(path, state)).entry)
    return this.versionOf(path)
  }

  isDocument(path: string): boolean {
    return this.#files.get(path)?.isDocument ?? this.#finder.checkoutOf(path).kindOf(path) === 'document'
  }

  /** Takes a version for a file's without looking, and without changing the digest. Undefined stops following it. */
  assume(path: string, version: Version | undefined): void {
    this.#set(path, version ? { version, state: null, isDocument: this.isDocument(path) } : null, true)
    if (version === undefined) this.#files.delete(path)
  }

  #set(path: string, entry: Entry | null, quietly = false): void {
    const last = this.#files.get(path) ?? null
    this.#files.set(path, entry)
    const shares = share(path, last) ^ share(path, entry)
    if (!quietly) this.digest ^= shares
    // Until the files are listed, the saved digests stand for those that are met for the first time.
    else if (this.isListed || last) this.#offset ^= shares
    if (this.#statDigest !== undefined && (this.isListed || last?.state || (last === null && !quietly)))
      this.#statDigest ^= statShare(path, last) ^ statShare(path, entry)
  }

  #newLook(by: Actor): Look {
    return { by, before: new Map(), reserved: offLimits(), folders: new Map(), whole: true }
  }

  /** Looks at every file. It gives the earlier version of each that differs, and whether all could be seen. */
  async compare(found: Found, by: Actor, wanted: readonly string[]): Promise<Pick<Look, 'before' | 'whole'>> {
    const look = this.#newLook(by)
    const startedAt = Date.now()
    const ahead = readAhead(this.#root, this.followed())
    let at = 0
    for (const [path, last] of this.#files) {
      if (isDue()) await rest()
      const seen = ahead(at++)
      if (seen && last?.state && !last.state.racy && sameStat(last.state, seen)) continue
      const stats = statsOf(`${this.#root}/${path}`)
      if (stats && last?.state ? !isUntouched(last.state, stats) : stats !== last)
        await this.#examine(path, stats, look)
    }
    if (this.isListed) await this.#discover(found, look)
    else await this.#list(found, look, wanted)
    if (!this.#holdsOriginals) await this.#holdOriginals()
    if (!this.isListed) await this.#settleDigests()
    else if (found.misses) await this.#pin(found.misses, by === 'others' && found.rulesChanged, look)
    this.#lookedAt = startedAt
    return { before: look.before, whole: look.whole && found.whole }
  }

  /** Looks at one file that a file tool writes, and gives its earlier version if it differs. */
  async compareOne(path: string, by: Actor, hasWritten: boolean): Promise<Look['before']> {
    const look = this.#newLook(by)
    const isNew = !this.#files.has(path)
    const checkout = await this.#finder.reach(path)
    if (isNew && !(await this.#finder.admits(path, checkout))) return look.before
    const state = stateOf(`${this.#root}/${path}`)
    if (isNew && !this.#isAllowed(path, state, look)) return look.before
    if (hasWritten && !checkout.tracks(path)) this.#pinned.add(path)
    const isByProduct = this.#byProducts.has(path)
    if (hasWritten) this.#byProducts.delete(path)
    else if (isByProduct) return look.before
    if (isNew && !isByProduct) {
      // A file that no search has met may have been there all along.
      if (!hasWritten && (by === 'others' || !this.isListed))
        this.#set(path, state && (await this.#entryOf(path, state)).entry, !this.isListed)
      else if (!this.isListed) this.assume(path, LOST)
    }
    if (!this.#files.has(path)) this.#files.set(path, null)
    await this.#examine(path, statsOf(`${this.#root}/${path}`), look, true)
    return look.before
  }

  /** Brings one followed file up to date. */
  async #examine(path: string, stats: Stats | null | undefined, look: Look, mustRead = false): Promise<void> {
    const last = this.#files.get(path) ?? null
    if (stats === undefined) {
      look.whole = false
      return
    }
    const state = stats && (stats.isFile() || stats.isSymbolicLink()) ? stateFrom(stats) : null
    const entry =
      state && this.#isAllowed(path, state, look) ? (await this.#entryOf(path, state, mustRead)).entry : null
    const isLearnt =
      last !== null && entry !== null && idOf(last.version) === undefined && sameStat(last.state, entry.state)
    this.#set(path, entry, isLearnt)
    if (!isLearnt && entry?.version !== last?.version) look.before.set(path, last?.version ?? null)
  }

  /** Identifies a file, reading it unless Git's index vouches for it and its text is not wanted. */
  async #entryOf(path: string, state: FileState, mustRead = true): Promise<{ entry: Entry; head?: Buffer }> {
    const checkout = this.#finder.checkoutOf(path)
    const file = `${this.#root}/${path}`
    let id = checkout.index?.certainId(checkout.local(path), state)
    let head: Buffer | undefined
    if (state.size <= MAX_TEXT_BYTES && (!id || mustRead)) {
      head = readBytes(file, state.link)
      if (head) id ??= await checkout.idOf(path, head)
      if (head && id) this.#texts.hold(id, head)
    } else if (!id && state.size <= MAX_HASHED_BYTES) {
      ;({ id, head } = (await hashFile(file, state.size, checkout.repository?.algorithm)) ?? {})
    }
    const version = checkout.modeOf(path, state) + (id ?? `?${stampOf(state)}`)
    return { entry: { version, state, isDocument: this.isDocument(path) }, head }
  }

  /** Whether a path is none of DSH's, and leads through no link. */
  #isAllowed(path: string, state: FileState | null, look: Look): boolean {
    if (this.#excluded.has(path) || !this.#isOwnFolder(parentOf(path), look)) return false
    return !(state?.link || state?.shared) || !look.reserved.has(identityOf(onDisk(`${this.#root}/${path}`)))
  }

  #isOwnFolder(folder: string, look: Look): boolean {
    let isOwn = look.folders.get(folder)
    if (isOwn !== undefined) return isOwn
    const absolute = folder ? `${this.#root}/${folder.slice(0, -1)}` : this.#root
    isOwn = !statsOf(absolute)?.isSymbolicLink() && !look.reserved.has(identityOf(onDisk(absolute)))
    isOwn &&= !folder || this.#isOwnFolder(parentOf(folder), look)
    look.folders.set(folder, isOwn)
    return isOwn
  }

  /** Follows the files of the first search, reading only those that are `wanted`. */
  async #list(found: Found, look: Look, wanted: readonly string[]): Promise<void> {
    const mustRead = new Set(wanted)
    for (const path of this.#pinned) found.paths.set(path, false)
    const paths = [...found.paths.keys()]
    const ahead = readAhead(this.#root, paths)
    for (const [at, path] of paths.entries()) {
      if (isDue()) await rest()
      const checkout = this.#finder.checkoutOf(path)
      if (this.#files.has(path) || (this.#byProducts.has(path) && !checkout.tracks(path))) continue
      const state = ahead(at) ?? stateOf(`${this.#root}/${path}`)
      if (!this.#isAllowed(path, state, look)) continue
      if (!state) {
        look.whole &&= statsOf(`${this.#root}/${path}`) !== undefined
        this.#files.set(path, null)
      } else if (state.racy || mustRead.has(path)) this.#files.set(path, (await this.#entryOf(path, state)).entry)
      else {
        const id = checkout.index?.certainId(checkout.local(path), state)
        const version = checkout.modeOf(path, state) + (id ?? '?')
        this.#files.set(path, {
          version: id ? version : version + stampOf(state),
          state,
          isDocument: checkout.kindOf(path) === 'document',
        })
      }
    }
  }

  /** Works the digests out from all the files. Without a sign that anything moved, `digest` stays as it was. */
  async #settleDigests(): Promise<void> {
    let [shares, statDigest] = [0, 0]
    for (const [path, entry] of this.#files) {
      shares ^= share(path, entry)
      statDigest ^= statShare(path, entry)
      if (isDue()) await rest()
    }
    if ((this.#statDigest ?? statDigest) === statDigest) this.#offset = this.digest ^ shares
    else this.digest = shares ^ this.#offset
    this.#statDigest = statDigest
    this.isListed = true
  }

  /** Follows the files that are new, but for by-products. */
  async #discover(found: Found, look: Look): Promise<void> {
    for (const path of this.#byProducts.keys()) found.paths.set(path, false)
    for (const [path, wasIgnored] of found.paths) {
      if (isDue()) await rest()
      if (this.#files.has(path)) continue
      const state = stateOf(`${this.#root}/${path}`)
      const isTracked = this.#finder.checkoutOf(path).tracks(path)
      const stamp = this.#byProducts.get(path)
      this.#byProducts.delete(path)
      if (!this.#isAllowed(path, state, look)) continue
      if (isTracked) this.#files.set(path, null)
      if (!state) continue
      const isLeftOver = look.by === 'check' || (stamp && (look.by === 'others' || stamp === stampOf(state)))
      const read = isLeftOver && !isTracked ? undefined : await this.#entryOf(path, state, false)
      if (!read || (!isTracked && isByProduct(path, read.head))) {
        this.#byProducts.set(path, stampOf(state))
        continue
      }
      const wasThere = wasIgnored && state.ctime <= this.#lookedAt
      this.#set(path, read.entry, wasThere)
      if (!wasThere) look.before.set(path, null)
    }
  }

  /** Reads files before anything changes them: tests and configuration first, and chiefly those that Git lacks. */
  async #holdOriginals(): Promise<void> {
    this.#holdsOriginals = true
    const [unique, inGit] = [{ ...UNIQUE_AHEAD }, { ...IN_GIT_AHEAD }]
    for (const forChecks of [true, false]) {
      for (const [path, entry] of this.#files) {
        if (isDue()) await rest()
        if (inGit.files === 0 && !this.isListed && entry && idOf(entry.version)) continue
        if (!entry?.state || entry.state.size > MAX_TEXT_BYTES) continue
        const checkout = this.#finder.checkoutOf(path)
        const id = idOf(entry.version)
        const isInGit = id && (!this.isListed || checkout.index?.certainId(checkout.local(path), entry.state))
        const budget = isInGit ? inGit : unique
        if (id && this.#texts.has(id)) continue
        if (budget.files === 0 || budget.bytes < entry.state.size) continue
        if (forChecks === ['source', 'document'].includes(checkout.kindOf(path))) continue
        budget.files--
        budget.bytes -= entry.state.size
        const read = await this.#entryOf(path, entry.state)
        if (!id && sameStat(entry.state, stateOf(`${this.#root}/${path}`))) this.#learn(path, read.entry)
      }
    }
    // Beyond the budget, a file that was only copied or linked since Git saw it is taken for what Git saw.
    for (const [path, entry] of this.isListed ? [] : this.#files) {
      if (!entry?.state || idOf(entry.version)) continue
      const checkout = this.#finder.checkoutOf(path)
      const id = checkout.index?.likelyId(checkout.local(path), entry.state)
      if (id) entry.version = entry.version[0] + id
      if (isDue()) await rest()
    }
  }

  #learn(path: string, entry: Entry): void {
    if (this.isListed) this.#set(path, entry, true)
    else this.#files.set(path, entry)
  }

  /** Goes on following what the agent ignored or untracked, and stops following what others ignored. */
  async #pin(misses: NonNullable<Found['misses']>, othersChangedRules: boolean, look: Look): Promise<void> {
    for (const [path, entry] of this.#files) {
      if (isDue()) await rest()
      if (!entry || this.#pinned.has(path) || this.#finder.checkoutOf(path).tracks(path) || !(await misses(path)))
        continue
      if (!othersChangedRules) this.#pinned.add(path)
      else {
        if (!look.before.has(path)) look.before.set(path, entry.version)
        this.#set(path, null)
      }
    }
  }

  /** Stops following an absent file that Git does not track, so that it is judged afresh if it comes back. */
  forget(path: string): void {
    if (this.#files.get(path) !== null || this.#finder.checkoutOf(path).tracks(path)) return
    this.#files.delete(path)
    this.#pinned.delete(path)
  }

  /** Stops following the files of a checkout that has gone. */
  dropUnder(prefix: string): void {
    for (const path of this.#files.keys()) if (path.startsWith(prefix)) this.assume(path, undefined)
  }

  /** Whether a file at this path would be followed, if Git tracked it. */
  mayFollow(path: string): boolean {
    return this.#isAllowed(path, null, this.#newLook('others'))
  }

  /** The bytes of a file that is as the latest look found it, or that no look has met. */
  read(path: string): Buffer | undefined {
    const state = stateOf(`${this.#root}/${path}`)
    const last = this.#files.get(path)
    const isAsFound = last === undefined ? !this.isListed : sameStat(state, last?.state ?? null)
    if (!state || !isAsFound || state.size > MAX_TEXT_BYTES || !this.#isAllowed(path, state, this.#newLook('others')))
      return undefined
    return readBytes(`${this.#root}/${path}`, state.link)
  }

  /** The texts that were read ahead are gone, and must be read again. */
  dropReadAhead(): void {
    this.#holdsOriginals = false
  }

  save(): Pick<Saved, 'digest' | 'offset' | 'statDigest' | 'byProducts' | 'pinned'> {
    return {
      digest: this.digest,
      offset: this.#offset,
      statDigest: this.#statDigest,
      byProducts: [...this.#byProducts].slice(-MAX_SAVED_PATHS),
      pinned: [...this.#pinned].slice(-MAX_SAVED_PATHS),
    }
  }
}

function share(path: string, entry: Entry | null): number {
  return entry && !entry.isDocument ? shareOf(path, entry.version) : 0
}

function statShare(path: string, entry: Entry | null): number {
  return entry?.state && !entry.isDocument ? shareOf(path, '', (entry.state.ctime * 1000) ^ entry.state.size) : 0
}
