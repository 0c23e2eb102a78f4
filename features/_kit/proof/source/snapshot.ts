/**
 * The version of every followed file as of the latest look. A look compares stat data, and reads only the files that
 * differ. The first takes ids from Git's index, reads the rest within a budget, and knows any beyond it by stat data.
 */
import { isByProduct } from '../../base/files.ts'
import { identityOf, offLimits } from '../../base/off-limits.ts'
import { readAhead } from '../thread/read-ahead.ts'
import { type FileState, isDue, onDisk, readBytes, rest, sameStat, stateFrom, stateOf, statsOf } from './disk.ts'
import { type Entry, FileTable } from './file-table.ts'
import type { Actor, Finder, Found } from './finder.ts'
import { parentOf } from './ignore-rules.ts'
import { hashFile } from './large-file.ts'
import type { Saved } from './saved.ts'
import { MAX_TEXT_BYTES, type Texts } from './texts.ts'
import { idOf, LOST, type Version } from './version.ts'

const MB = 2 ** 20
/** Larger files are told apart by their stat data alone. */
const MAX_HASHED_BYTES = 128 * MB
/** How much is read ahead of any change: of files that only we could keep, and in a small workspace of those that Git has too. */
const UNIQUE_AHEAD = { files: 5000, bytes: 32 * MB }
const IN_GIT_AHEAD = { files: 200, bytes: MB, among: 1000 }
const MAX_SAVED_PATHS = 1000
/** So many files may be added before the table has to be copied to a larger one. */
const NEW_FILES = 1000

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
  readonly #files = new FileTable()
  /** Untracked files that runs left behind, with their stat data. */
  readonly #byProducts: Map<string, string>
  /** Followed files that a search from nothing would miss. */
  readonly #pinned: Set<string>
  /** Files that the agent took out of Git's index, and whether each is ignored too, which makes it count as deleted. */
  readonly #untracked: Map<string, boolean>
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
    this.#untracked = new Map(saved?.untracked)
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
  paths(): readonly string[] {
    return this.#files.sources()
  }

  /** Every followed path, absent files and documents too. */
  followed(): Iterable<string> {
    return this.#files.paths()
  }

  /** A file's version, for which it is read if only its stat data are known. */
  async identify(path: string): Promise<Version | undefined> {
    const { version, state } = this.#files.get(path) ?? {}
    if (version && state && !idOf(version) && sameStat(state, stateOf(`${this.#root}/${path}`)))
      this.#learn(path, (await this.#entryOf(path, state)).entry)
    return this.versionOf(path)
  }

  isDocument(path: string): boolean {
    return this.#files.get(path)?.isDocument ?? this.#finder.checkoutOf(path).isDocument(path)
  }

  /** Takes a version for a file's without looking, and without changing the digest. Undefined stops following it. */
  assume(path: string, version: Version | undefined): void {
    this.#set(
      path,
      typeof version === 'string' ? { version, state: null, isDocument: this.isDocument(path) } : version,
      true,
    )
  }

  #set(path: string, entry: Entry | null | undefined, quietly = false): void {
    const files = this.#files
    const last = files.get(path) ?? null
    const { shares, statShares } = files
    files.set(path, entry)
    if (!quietly) this.digest ^= shares ^ files.shares
    // Until the files are listed, the saved digests stand for those that are met for the first time.
    else if (this.isListed || last) this.#offset ^= shares ^ files.shares
    if (this.#statDigest !== undefined && (this.isListed || last?.state || (last === null && !quietly)))
      this.#statDigest ^= statShares ^ files.statShares
  }

  #newLook(by: Actor): Look {
    return { by, before: new Map(), reserved: offLimits(), folders: new Map(), whole: true }
  }

  /** Looks at every file. It gives the earlier version of each that differs, and whether all could be seen. */
  async compare(found: Found, by: Actor, wanted: readonly string[]): Promise<Pick<Look, 'before' | 'whole'>> {
    const look = this.#newLook(by)
    const startedAt = Date.now()
    for (const path of await this.#files.touched(this.#root)) {
      await this.#examine(path, look)
      if (isDue()) await rest()
    }
    if (this.isListed) {
      await this.#discover(found, look)
      if (!this.#holdsOriginals) await this.#holdOriginals([...this.followed()])
      if (found.misses) await this.#pin(found, found.misses, look)
    } else await this.#list(found, look, wanted)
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
    await this.#examine(path, look, true)
    return look.before
  }

  /** Brings one followed file up to date. */
  async #examine(path: string, look: Look, mustRead = false): Promise<void> {
    const last = this.#files.get(path) ?? null
    const stats = statsOf(`${this.#root}/${path}`)
    if (stats === undefined) {
      look.whole = false
      return
    }
    const state = stats && (stats.isFile() || stats.isSymbolicLink()) ? stateFrom(stats) : null
    const isLeftOut = last === null && this.#untracked.get(path) && !this.#finder.checkoutOf(path).tracks(path)
    const entry =
      state && !isLeftOut && this.#isAllowed(path, state, look)
        ? (await this.#entryOf(path, state, mustRead)).entry
        : null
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
      ;({ id, head } = await hashFile(file, state.size, checkout.repository?.algorithm))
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
    const stats = statsOf(absolute)
    isOwn = !stats?.isSymbolicLink() && !look.reserved.has(identityOf(onDisk(absolute), stats))
    isOwn &&= !folder || this.#isOwnFolder(parentOf(folder), look)
    look.folders.set(folder, isOwn)
    return isOwn
  }

  /** Follows the files of the first search, reading at first only those that are `wanted`. */
  async #list({ tracked, paths }: Found, look: Look, wanted: readonly string[]): Promise<void> {
    const mustRead = new Set(wanted)
    const unknown: string[] = []
    for (const path of this.#pinned) paths.add(path)
    const lists = [...(tracked ? [tracked] : []), { paths, ahead: readAhead(this.#root, paths) }]
    this.#files.expect(paths.size + (tracked?.paths.size ?? 0) + NEW_FILES)
    for (const { paths, ahead } of lists) {
      for (let row = 0; row < paths.size; row++) {
        if (isDue()) await rest()
        const path = paths.at(row)
        const checkout = this.#finder.checkoutOf(path)
        if (this.#files.has(path) || (this.#byProducts.has(path) && !checkout.tracks(path))) continue
        const state = ahead?.(row) ?? stateOf(`${this.#root}/${path}`)
        if (!this.#isAllowed(path, state, look)) continue
        if (!state) {
          look.whole &&= statsOf(`${this.#root}/${path}`) !== undefined
          this.#files.set(path, null)
        } else if (state.racy || mustRead.has(path)) this.#files.set(path, (await this.#entryOf(path, state)).entry)
        else {
          const id = checkout.index?.certainId(checkout.local(path), state)
          if (!id) unknown.push(path)
          const version = checkout.modeOf(path, state) + (id ?? `?${stampOf(state)}`)
          this.#files.set(path, { version, state, isDocument: checkout.isDocument(path) })
        }
      }
    }
    await this.#holdOriginals(this.#files.size > IN_GIT_AHEAD.among ? unknown : [...this.followed()])
    await this.#guessIds(unknown)
    // Without a sign that anything moved, `digest` stays as it was.
    const { shares, statShares } = this.#files
    if ((this.#statDigest ?? statShares) === statShares) this.#offset = this.digest ^ shares
    else this.digest = shares ^ this.#offset
    this.#statDigest = statShares
    this.isListed = true
  }

  /** Beyond the budget for reading, a file that was only copied or linked since Git saw it is taken for what Git saw. */
  async #guessIds(paths: readonly string[]): Promise<void> {
    for (const path of paths) {
      const entry = this.#files.get(path)
      if (!entry?.state || idOf(entry.version)) continue
      const checkout = this.#finder.checkoutOf(path)
      const id = checkout.index?.likelyId(checkout.local(path), entry.state)
      if (id) this.#files.set(path, { ...entry, version: entry.version[0] + id })
      if (isDue()) await rest()
    }
  }

  /** Follows the files that are new, but for by-products. */
  async #discover({ tracked, paths, wereIgnored }: Found, look: Look): Promise<void> {
    for (const path of this.#byProducts.keys()) {
      paths.add(path)
      wereIgnored.delete(path)
    }
    const fresh = new Set<string>()
    for (const list of [paths, tracked?.paths ?? []]) {
      for (const path of list) {
        if (isDue()) await rest()
        if (!this.#files.has(path)) fresh.add(path)
      }
    }
    for (const path of fresh) {
      if (isDue()) await rest()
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
      const wasThere = wereIgnored.has(path) && state.ctime <= this.#lookedAt
      this.#set(path, read.entry, wasThere)
      if (!wasThere) look.before.set(path, null)
    }
  }

  /** Reads files before anything changes them: tests and configuration first, and chiefly those that Git lacks. */
  async #holdOriginals(paths: readonly string[]): Promise<void> {
    this.#holdsOriginals = true
    const [unique, inGit] = [{ ...UNIQUE_AHEAD }, { ...IN_GIT_AHEAD }]
    for (const forChecks of [true, false]) {
      for (const path of paths) {
        if (isDue()) await rest()
        const entry = this.#files.get(path)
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
  }

  #learn(path: string, entry: Entry): void {
    if (this.isListed) this.#set(path, entry, true)
    else this.#files.set(path, entry)
  }

  /**
   * Goes on following what the agent ignored or untracked, and stops following what others ignored. A file that the agent
   * both untracked and ignored is gone for whoever merges.
   */
  async #pin({ earlier, rulesChanged }: Found, misses: NonNullable<Found['misses']>, look: Look): Promise<void> {
    for (const path of this.followed()) {
      if (isDue()) await rest()
      const checkout = this.#finder.checkoutOf(path)
      if (checkout.tracks(path)) continue
      const entry = this.#files.get(path)
      const isNewlyUntracked = entry && look.by !== 'others' && earlier.get(checkout)?.has(checkout.local(path))
      const isUntracked = this.#untracked.has(path) || (isNewlyUntracked && !checkout.isNoise(path))
      if (!isUntracked && (!entry || this.#pinned.has(path))) continue
      const isMissed = await misses(path)
      if (isUntracked) this.#untracked.set(path, isMissed)
      if (!entry) await this.#examine(path, look)
      else if (isMissed && !isUntracked && !(look.by === 'others' && rulesChanged)) this.#pinned.add(path)
      else if (isMissed) {
        if (!look.before.has(path)) look.before.set(path, entry.version)
        this.#set(path, null)
      }
    }
  }

  /** Stops following an absent file that Git does not track, so that it is judged afresh if it comes back. */
  forget(path: string): void {
    if (this.#files.get(path) !== null || this.#finder.checkoutOf(path).tracks(path)) return
    this.#files.set(path, undefined)
    this.#pinned.delete(path)
    this.#untracked.delete(path)
  }

  /** Stops following the files of a checkout that has gone. */
  dropUnder(prefix: string): void {
    for (const path of this.followed()) if (path.startsWith(prefix)) this.assume(path, undefined)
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

  /** The turn is over. Texts that were read ahead and then dropped must be read again. */
  release(hasDroppedTexts: boolean): void {
    this.#files.release()
    if (hasDroppedTexts) this.#holdsOriginals = false
  }

  save(): Pick<Saved, 'digest' | 'offset' | 'statDigest' | 'byProducts' | 'pinned' | 'untracked'> {
    return {
      digest: this.digest,
      offset: this.#offset,
      statDigest: this.#statDigest,
      byProducts: [...this.#byProducts].slice(-MAX_SAVED_PATHS),
      pinned: [...this.#pinned].slice(-MAX_SAVED_PATHS),
      untracked: [...this.#untracked].slice(-MAX_SAVED_PATHS),
    }
  }
}
