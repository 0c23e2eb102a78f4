/**
 * Copies files into a mirror, and puts them back after a check. All source gets one time, later than that of every other
 * file, so a build makes the project's own code again and keeps what it built of its dependencies.
 */
import * as fs from 'node:fs'
import { copyFile, open, rm, writeFile } from 'node:fs/promises'
import { basename, dirname, isAbsolute, resolve } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { identityOf, offLimits } from '../../base/off-limits.ts'
import { isInside } from '../../base/paths.ts'
import { attempt, entriesOf, isDue, nameOf, onDisk, realTarget, rest, statsOf } from '../source/disk.ts'
import { Repository } from '../source/repository.ts'
import { type Mirror, SNIFF_BYTES, startsAsText } from './mirror.ts'
import { CARGO_MARK, siblingAt } from './outside.ts'
import { holdsPackages, isAmongPackages, isCache, linkablePackages } from './packages.ts'
import { changedSince, notInCopy, tooLarge, tooManyFiles, tooScattered } from './refusals.ts'

const MAX_FILES = 500_000
const MAX_OUTSIDE = 100
/** Past this size a file is not read on the event loop. */
const SMALL_BYTES = 512 * 1024
const MAX_TEXT_BYTES = 32 * 2 ** 20
/** The coarsest that a tool or a file system tells two times apart. */
const TICK_MS = 2000
const READING = fs.constants.O_RDONLY | fs.constants.O_NONBLOCK | fs.constants.O_NOFOLLOW

export interface TreeOptions {
  mirror: Mirror
  /** The real paths of the source files. */
  sources: ReadonlySet<string>
  mayLink: boolean
  maxBytes: number
  signal: AbortSignal
}

/** What stands at a path of the copy. A `build` folder is Cargo's, which lasts from one check to the next. */
type Entry =
  | { kind: 'folder' | 'build'; mode: number }
  | { kind: 'link'; target: string }
  | { kind: 'text'; text: string }
  | { kind: 'file'; mode: number; ctime: number }

export class Tree {
  /** Meson's build folders. They keep their paths in binary files, which are left out to be made again. */
  readonly mesonBuilds: string[] = []
  readonly #options: TreeOptions
  readonly #mirror: Mirror
  readonly #forbidden = offLimits()
  /** By real path, each folder before what it holds. */
  readonly #entries = new Map<string, Entry>()
  readonly #sourceFolders = new Set<string>()
  readonly #linked = new Set<string>()
  readonly #opened = Date.now()
  readonly #buffer = Buffer.allocUnsafe(SMALL_BYTES + 1)
  /** What is still to be copied. Packages and builds wait for the source, as its times and size decide about them. */
  readonly #waiting = { plain: [] as string[], packages: [] as string[], builds: [] as string[] }
  #replaced = new Set<string>()
  #newestSource = 0
  #bytes = 0
  /** Whatever has a change time from this one on was touched by a check. */
  #sealed = 0

  constructor(options: TreeOptions) {
    this.#options = options
    this.#mirror = options.mirror
  }

  /** Has a folder or file copied, unless it is DSH's or holds the copy itself. It says whether the copy will have it. */
  include(named: string): boolean {
    const real = realTarget(named)
    if (!this.#mirror.holds(real)) {
      if (isInside(this.#mirror.prefix, real) || this.#isOffLimits(real)) return false
      if (this.#mirror.folders.length > MAX_OUTSIDE) throw tooScattered(MAX_OUTSIDE)
      this.#waiting.plain.push(real)
    }
    this.#mirror.add(real, named)
    return true
  }

  /** Copies all that was included, and all that it turns out to need. */
  async fill(): Promise<void> {
    for (let path of this.#options.sources) {
      if (isDue()) await this.#rest()
      for (path = dirname(path); !this.#sourceFolders.has(path); path = dirname(path)) this.#sourceFolders.add(path)
    }
    const { plain, packages, builds } = this.#waiting
    while (plain.length + packages.length + builds.length > 0) {
      for (let path = plain.shift(); path; path = plain.shift()) {
        this.#makeParents(path)
        await this.#copy(path, true)
      }
      for (const kind of Map.groupBy(packages.splice(0), (path) => basename(path)).values())
        await this.#copyPackages(kind)
      for (const folder of builds.splice(0)) await this.#copyBuild(folder)
    }
    await this.#seal()
  }

  /** Undoes all that happened since the copy was filled, and then replaces these files, given by real path. */
  async reset(files: ReadonlyMap<string, string | Buffer | null>): Promise<void> {
    const intact = new Set<string>()
    await this.#prune('', intact)
    const now = Date.now()
    const removed = new Set<string>()
    for (const [path, entry] of this.#entries) {
      if (isDue()) await this.#rest()
      if (files.has(path) || removed.has(dirname(path))) removed.add(path)
      if (intact.has(path) || removed.has(path)) continue
      if (entry.kind !== 'file') this.#make(path, entry)
      else await this.#restore(path, entry.ctime, now)
    }
    for (const [path, content] of files) {
      if (isDue()) await this.#rest()
      await this.#replace(path, content, now)
    }
    for (const [path, content] of files) if (content === null) this.#removeEmptyParents(path)
    this.#replaced = new Set(files.keys())
    await this.#seal()
  }

  #at(path: string): string | Buffer {
    return onDisk(this.#mirror.prefix + path)
  }

  /** Whatever an experiment has replaced is source too, even a document. */
  #isSource(path: string): boolean {
    return this.#options.sources.has(path) || this.#replaced.has(path)
  }

  async #rest(): Promise<void> {
    await rest()
    this.#options.signal.throwIfAborted()
  }

  /** Whether a path lies in DSH's home. A workspace that is itself in there may still be copied. */
  #isOffLimits(path: string): boolean {
    if (this.#forbidden.has(identityOf(path))) return true
    const isWorkspace = this.#mirror.folders.length === 0
    return !isWorkspace && dirname(path) !== path && this.#isOffLimits(dirname(path))
  }

  #make(path: string, entry: Exclude<Entry, { kind: 'file' }>): void {
    if (entry.kind === 'link') fs.symlinkSync(onDisk(entry.target), this.#at(path))
    else if (entry.kind === 'text') fs.writeFileSync(this.#at(path), entry.text, { flag: 'wx' })
    else fs.mkdirSync(this.#at(path), entry.mode | 0o700)
    this.#entries.set(path, entry)
  }

  #makeParents(path: string): void {
    const parent = path.slice(0, path.lastIndexOf('/'))
    if (this.#entries.has(parent)) return
    if (parent) this.#makeParents(parent)
    this.#make(parent, { kind: 'folder', mode: 0o700 })
  }

  async #copyPackages(folders: readonly string[]): Promise<void> {
    const { mayLink, signal } = this.#options
    const isLinkable = mayLink && !folders.some((folder) => this.#sourceFolders.has(folder))
    for (const path of isLinkable ? await linkablePackages(folders, this.#newestSource, signal) : [])
      this.#linked.add(path)
    for (const folder of folders) await this.#copyEntries(folder, entriesOf(folder) ?? [], false)
  }

  /** Cargo can start from nothing, so a build that would take half of the room that is left stays behind. */
  async #copyBuild(top: string): Promise<void> {
    let room = (this.#options.maxBytes - this.#bytes) / 2
    const pending = [top]
    for (const folder of pending) {
      for (const { name, isFolder } of entriesOf(folder) ?? []) {
        if (isDue()) await this.#rest()
        if (isFolder && name !== 'incremental') pending.push(`${folder}/${name}`)
        room -= statsOf(`${folder}/${name}`)?.size ?? 0
        if (room < 0) return
      }
    }
    await this.#copyEntries(top, entriesOf(top) ?? [], false)
    for (const path of this.#entries.keys()) if (path.startsWith(`${top}/`)) this.#entries.delete(path)
  }

  async #copyEntries(folder: string, entries: readonly { name: string }[], isProject: boolean): Promise<void> {
    const has = (wanted: string): boolean => entries.some(({ name }) => name === wanted)
    const isGit = has('HEAD') && has('objects') && has('refs')
    const isMeson = folder.endsWith('/meson-private') && has('coredata.dat')
    if (isMeson) this.mesonBuilds.push(dirname(folder))
    const isLeftOut = (name: string): boolean =>
      isCache(folder, name) ||
      (isGit && name === 'lfs') ||
      (isMeson && name.includes('.dat')) ||
      (name === 'incremental' && has('.fingerprint'))
    for (const { name } of entries) {
      if (isDue()) await this.#rest()
      const path = `${folder}/${name}`
      if (this.#mirror.folders.includes(path) || (this.#linked.has(path) && this.#entries.has(path))) continue
      if (this.#linked.has(path)) this.#make(path, { kind: 'link', target: path })
      else if (isGit && name === 'objects') this.#borrowObjects(path)
      else if (!isLeftOut(name)) await this.#copy(path, isProject && !isGit)
    }
  }

  /** Git reads objects from an alternate folder, and writes new ones to its own. */
  #borrowObjects(path: string): void {
    if (this.#entries.has(path)) return
    for (const folder of [path, `${path}/info`, `${path}/pack`]) this.#make(folder, { kind: 'folder', mode: 0o700 })
    this.#make(`${path}/info/alternates`, { kind: 'text', text: `${path}\n` })
  }

  async #copy(path: string, isProject: boolean): Promise<void> {
    const stats = statsOf(path)
    const known = this.#entries.get(path)
    // A folder may be known only as the parent of something else.
    if (!stats || (known && known.kind !== 'folder')) return
    if (stats.isSymbolicLink()) return this.#copyLink(path)
    if (this.#forbidden.has(identityOf(path, stats))) return
    if (this.#entries.size > MAX_FILES) throw tooManyFiles(MAX_FILES)
    if (stats.isDirectory()) {
      const entries = entriesOf(path) ?? []
      const isBuild = entries.some(({ name }) => name === CARGO_MARK) && !this.#sourceFolders.has(path)
      if (!known) this.#make(path, { kind: isBuild ? 'build' : 'folder', mode: stats.mode })
      if (isBuild) this.#waiting.builds.push(path)
      else if (holdsPackages(basename(path)) && !isAmongPackages(path)) this.#waiting.packages.push(path)
      else await this.#copyEntries(path, entries, isProject)
    } else if (stats.isFile()) {
      this.#bytes += stats.size
      if (this.#bytes > this.#options.maxBytes) throw tooLarge(this.#options.maxBytes)
      // In a linked worktree, this file names the folder that Git would write to.
      const repository = path.endsWith('/.git') ? Repository.at(dirname(path)) : undefined
      if (repository && !this.include(repository.common)) return
      if (this.#options.sources.has(path) && stats.mtimeMs <= this.#opened + 1) {
        this.#newestSource = Math.max(this.#newestSource, stats.mtimeMs)
      }
      await this.#copyFile(path, stats, this.#opened, isProject)
    }
  }

  /** A link leads to the copy of its target. Only programs and what cannot be written are left where they are. */
  #copyLink(path: string): void {
    const written = attempt(() => nameOf(fs.readlinkSync(onDisk(path), 'buffer')))
    if (written === undefined) return
    const named = resolve(dirname(path), written)
    const real = realTarget(path)
    const { prefix } = this.#mirror
    if (this.#mirror.holds(named)) {
      this.#make(path, { kind: 'link', target: isAbsolute(written) ? prefix + named : written })
    } else if (this.#mirror.holds(real) || isInside(path, real)) {
      this.#make(path, { kind: 'link', target: prefix + real })
    } else if (!this.#isOffLimits(real)) {
      const stats = statsOf(real)
      const isData = stats?.isDirectory() || (stats?.isFile() && !(stats.mode & 0o111))
      const isWritable = isData && attempt(() => fs.accessSync(real, fs.constants.W_OK) ?? true)
      const isCopied = !stats || (isWritable && this.include(real))
      this.#make(path, { kind: 'link', target: isCopied ? prefix + real : named })
    }
  }

  /** Includes the folders outside the copy that a file names by a relative path. */
  #includeSiblings(path: string, bytes: Buffer): void {
    const top = this.#mirror.folders.find((folder) => isInside(path, folder)) ?? path
    const climb = '../'.repeat(path.slice(top.length).split('/').length - 1)
    if (!climb || !bytes.includes(climb) || /\.(?:md|rst|map|log)$/.test(path) || !startsAsText(bytes)) return
    for (const word of new Set(bytes.toString().match(/(?:\.\.\/)+[\w.@/-]+/g))) {
      const target = resolve(dirname(path), word)
      const sibling = word.startsWith(climb) && siblingAt(target, top)
      if (sibling) this.include(sibling)
    }
  }

  async #copyFile(path: string, stats: fs.Stats, now: number, isProject: boolean): Promise<void> {
    const isSource = this.#isSource(path)
    const time = isSource ? now : Math.min(stats.mtimeMs, this.#opened - TICK_MS)
    const bytes = stats.size > SMALL_BYTES ? await readLarge(path) : this.#readSmall(path)
    if (bytes === undefined) {
      if (isSource) throw notInCopy(path)
      return
    }
    if (bytes && bytes.length <= SMALL_BYTES) {
      if (isProject) this.#includeSiblings(path, bytes)
      writeSmall(this.#at(path), this.#mirror.relocateFile(bytes), stats.mode, time)
    } else {
      const to = this.#at(path)
      if (bytes) await writeFile(to, this.#mirror.relocateFile(bytes), { flag: 'wx' })
      else await copyFile(onDisk(path), to, fs.constants.COPYFILE_FICLONE | fs.constants.COPYFILE_EXCL)
      fs.chmodSync(to, stats.mode & 0o777)
      fs.utimesSync(to, time / 1000, time / 1000)
    }
    this.#entries.set(path, { kind: 'file', mode: stats.mode, ctime: stats.ctimeMs })
  }

  /** The bytes last only until the next call. */
  #readSmall(path: string): Buffer | undefined {
    const file = attempt(() => fs.openSync(onDisk(path), READING))
    if (file === undefined) return undefined
    try {
      return this.#buffer.subarray(0, fs.readSync(file, this.#buffer))
    } finally {
      fs.closeSync(file)
    }
  }

  /** Removes from a folder of the copy all that is not as it was made, and notes the rest. It follows no link. */
  async #prune(path: string, intact: Set<string>): Promise<void> {
    if (isDue()) await this.#rest()
    const at = this.#mirror.prefix + path
    const stats = statsOf(at)
    const entry = this.#entries.get(path)
    if (stats?.isDirectory()) {
      if ((stats.mode & 0o700) !== 0o700) fs.chmodSync(onDisk(at), stats.mode | 0o700)
      const entries = entriesOf(at) ?? []
      if (entry?.kind === 'build') return void intact.add(path)
      for (const { name } of entries) await this.#prune(`${path}/${name}`, intact)
      if (entry?.kind === 'folder') return void intact.add(path)
    } else if (stats && entry && stats.ctimeMs < this.#sealed && !this.#replaced.has(path)) {
      if (entry.kind !== 'folder' && entry.kind !== 'build') return void intact.add(path)
    }
    await rm(onDisk(at), { recursive: true, force: true })
  }

  async #restore(path: string, ctime: number, now: number): Promise<void> {
    const stats = statsOf(path)
    const isSame = stats?.ctimeMs === ctime
    if (!isSame && this.#options.sources.has(path)) throw changedSince(path)
    if (stats?.isFile() && !this.#forbidden.has(identityOf(path))) await this.#copyFile(path, stats, now, false)
  }

  async #replace(path: string, content: string | Buffer | null, now: number): Promise<void> {
    const { prefix } = this.#mirror
    const at = prefix + path
    if (!isInside(realTarget(dirname(at)), prefix)) throw notInCopy(path)
    const entry = this.#entries.get(path)
    if (statsOf(at)) await rm(onDisk(at), { recursive: true })
    if (content === null) return
    const bytes = this.#mirror.relocateFile(Buffer.from(content))
    const isScript = bytes.subarray(0, 2).toString() === '#!'
    fs.mkdirSync(onDisk(dirname(at)), { recursive: true })
    writeSmall(onDisk(at), bytes, entry?.kind === 'file' ? entry.mode : isScript ? 0o755 : 0o644, now)
  }

  /** An empty folder would still be a package to Python. */
  #removeEmptyParents(path: string): void {
    for (let folder = dirname(path); !this.#mirror.folders.includes(folder); folder = dirname(folder)) {
      if (!attempt(() => fs.rmdirSync(this.#at(folder)) ?? true)) return
    }
  }

  /** Waits for the file system's clock to pass all that was written. */
  async #seal(): Promise<void> {
    const touch = (): number => {
      fs.lutimesSync(this.#mirror.prefix, new Date(), new Date())
      return fs.lstatSync(this.#mirror.prefix).ctimeMs
    }
    const written = touch()
    do {
      await sleep(1)
      this.#sealed = touch()
    } while (this.#sealed === written)
  }
}

/** A large file's bytes if it is text, null if it is to be copied unread, and undefined if it cannot be read. */
async function readLarge(path: string): Promise<Buffer | null | undefined> {
  const file = await open(onDisk(path), READING).catch(() => undefined)
  if (!file) return undefined
  try {
    const { buffer } = await file.read(Buffer.alloc(SNIFF_BYTES), 0, SNIFF_BYTES, 0)
    return startsAsText(buffer) && (await file.stat()).size <= MAX_TEXT_BYTES ? await file.readFile() : null
  } finally {
    await file.close()
  }
}

function writeSmall(path: string | Buffer, bytes: Buffer, mode: number, time: number): void {
  const file = fs.openSync(path, 'wx')
  try {
    for (let done = 0; done < bytes.length; ) done += fs.writeSync(file, bytes, done)
    fs.fchmodSync(file, mode & 0o777)
    fs.futimesSync(file, time / 1000, time / 1000)
  } finally {
    fs.closeSync(file)
  }
}
