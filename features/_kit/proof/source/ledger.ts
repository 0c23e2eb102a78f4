/** Whose each difference is: for every file that the agent changed, the version that it would have without the agent. */
import { hashOf } from './disk.ts'
import type { Git } from './git.ts'
import type { Step } from './history.ts'
import { merge } from './merge.ts'
import type { Saved } from './saved.ts'
import { decode, type Texts } from './texts.ts'
import { idOf, LOST, type Version } from './version.ts'

const MAX_AUTHORED = 5000
/** The marks under which a file's version and its original are kept from an intake until that is committed. */
const BEFORE_INTAKE = ['<now', '<original'] as const

/** One file, on the base and as last known. */
export interface Slot {
  original: Version
  now: Version
  /** Others overwrote the agent's words, so the file counts as changed even if nothing is left to show. */
  contested?: boolean
}

/** A file as a repository knows it. */
export interface Place {
  /** From the repository's top. */
  name: string
  git: Git | undefined
}

/** Whether a file holds work of the agent's. */
export function isChanged({ original, now, contested }: Slot): boolean {
  return original !== now || contested === true
}

/** The agent's work, and how others' edits and moves of HEAD bear on it. */
export class Ledger {
  /** The agent's work, by workspace-relative path. */
  readonly work: Map<string, Slot>
  /** What HEAD has of that work, where the agent committed it. */
  readonly committed: Map<string, Version>
  /**
   * The originals of the agent's versions that were committed, stashed or undone by others, by name and version, so
   * that they are the agent's again when they come back. A commit's stamp stands in for a version that a rebase alters.
   */
  readonly #authored: Map<string, Version>
  readonly #texts: Texts

  constructor(texts: Texts, saved?: Saved) {
    this.#texts = texts
    this.work = new Map(saved?.work.map(([path, original, now, , contested]) => [path, { original, now, contested }]))
    this.committed = new Map(saved?.committed)
    this.#authored = new Map(saved?.authored.map(([mark, name, original]) => [`${mark} ${name}`, original]))
  }

  /** Whether the agent has no work, here or put aside. */
  get isEmpty(): boolean {
    return this.work.size === 0 && this.#authored.size === 0
  }

  /** The versions that may come back, each with its file's name and its original. */
  authored(): Saved['authored'] {
    return [...this.#authored].map(([key, original]) => {
      const space = key.indexOf(' ')
      return [key.slice(0, space), key.slice(space + 1), original]
    })
  }

  clear(): void {
    this.work.clear()
    this.committed.clear()
    this.#authored.clear()
  }

  /** HEAD has moved, and has this version of a file. */
  noteHead(path: string, version: Version, { original }: Slot, isAgentsCommit: boolean): void {
    if (version === original) this.committed.delete(path)
    else if (isAgentsCommit || this.committed.has(path)) this.committed.set(path, version)
  }

  #record(name: string, mark: Version, original: Version): void {
    this.#authored.delete(`${mark} ${name}`)
    if (mark !== original) this.#authored.set(`${mark} ${name}`, original)
    const [oldest] = this.#authored.size > MAX_AUTHORED ? this.#authored.keys() : []
    if (oldest) this.#authored.delete(oldest)
  }

  /** A version without the agent's part. */
  withoutAgent(name: string, version: Version): Version {
    const original = this.#authored.get(`${version} ${name}`)
    return original === undefined ? version : original
  }

  /** Remembers the agent's version of a file, which is about to go and may come back. */
  putAside(name: string, { original, now }: Slot): void {
    if (now !== null && now !== original) this.#record(name, now, original)
  }

  /** `original` with the change from `from` to `to`. Undefined if that needs texts that are not to be had. */
  async #carry(
    from: Version,
    original: Version,
    to: Version,
    { git }: Place,
  ): Promise<{ version: Version; clean: boolean } | undefined> {
    if (original === from || original === to) return { version: to, clean: true }
    if (from === to) return { version: original, clean: true }
    // They deleted the file or wrote it afresh, which leaves nothing of the agent's.
    if (from === null || to === null) return { version: to, clean: true }
    if (original === null) return { version: null, clean: false }
    const mode = (from[0] === to[0] ? original : to).charAt(0)
    const ids = [from, original, to].map((version) => version.slice(1))
    const [fromId, originalId, toId] = ids
    if (originalId === fromId || originalId === toId) return { version: mode + toId, clean: true }
    if (fromId === toId) return { version: mode + originalId, clean: true }
    const texts: string[] = []
    for (const id of ids) {
      const text = decode(await this.#texts.get(id, git, () => ids.filter((one) => !one.startsWith('?'))))
      if (text === undefined) return undefined
      // Git's copy of a file may differ from the one on disk in its line ends alone.
      texts.push(text.replaceAll('\r\n', '\n'))
    }
    const [shared = '', before = '', theirs = ''] = texts
    const { text, clean } = merge(shared, before, theirs)
    if (text === theirs || text === before) return { version: mode + (text === before ? originalId : toId), clean }
    const hasCrlf = (await this.#texts.get(toId))?.includes('\r\n')
    const bytes = Buffer.from(hasCrlf ? text.replaceAll('\n', '\r\n') : text)
    const id = hashOf(bytes, toId?.length === 64 ? 'sha256' : 'sha1')
    this.#texts.hold(id, bytes)
    return { version: mode + id, clean }
  }

  /** A file after others changed it to `to`. */
  async afterOthers(slot: Slot, to: Version, place: Place): Promise<Slot> {
    const original = this.withoutAgent(place.name, to)
    if (!isChanged(slot)) return { original, now: to }
    if (to === slot.now) return slot
    this.putAside(place.name, slot)
    if (to === slot.original) return { original: to, now: to }
    if (original !== to) return { original, now: to }
    const carried = await this.#carry(slot.now, slot.original, to, place)
    // Without the texts, their edit would show as the agent's, so the original is better lost.
    if (!carried) return { original: idOf(slot.original) ? LOST : slot.original, now: to }
    return { original: carried.version, now: to, contested: slot.contested || !carried.clean }
  }

  /** A file after one move of HEAD that changed it. */
  async afterStep(slot: Slot, step: Step, file: Step['files'][number], isAgent: boolean, place: Place): Promise<Slot> {
    const { name, to } = file
    const [from = null, second] = file.from
    if (step.kind === 'intake') return this.#afterIntake(slot, from, to, place)
    for (const mark of BEFORE_INTAKE) this.#authored.delete(`${mark} ${name}`)
    const now = slot.now === from ? to : slot.now
    const isReplay = this.#authored.has(`${step.stamp} ${name}`) && (step.kind === 'pick' || !isChanged(slot))
    if (isReplay && (step.kind === 'pick' || step.kind === 'write'))
      return { original: await this.#replay(slot, step.stamp, from, to, place), now }
    if (step.kind === 'write' && (isAgent || isChanged(slot))) {
      const original = isAgent || to === slot.now ? slot.original : (await this.afterOthers(slot, to, place)).original
      this.#recordCommit(step.stamp, name, from, to, original)
      return { ...slot, original: slot.now === from ? original : slot.original, now }
    }
    if (slot.now === from && slot.original !== from) this.#record(name, from, slot.original)
    const before = this.withoutAgent(name, from)
    let after = this.withoutAgent(name, to)
    if (after === to && step.kind !== 'switch') {
      const isByHand = isAgent && step.kind === 'resolve' && second !== undefined
      const stripped = isByHand ? undefined : await this.#strip(to, file.from, place)
      // Where the two cannot be told apart, a file that both touched has the others' content for its original.
      const other = second === undefined ? to : this.withoutAgent(name, second)
      if (stripped !== undefined) after = stripped
      else after = second !== undefined && other !== second && before === from ? from : other
    }
    if (step.kind !== 'switch') this.#record(name, to, after)
    if (!isAgent && !isChanged(slot)) return { original: after, now: to }
    const carried = await this.#carry(before, slot.original, after, place)
    return { original: carried?.clean ? carried.version : after, now }
  }

  /** Whether a version has a commit's change in it, or other words in its place, as after a conflict. */
  async mayHold(version: Version, { from: [from = null], to }: Step['files'][number], place: Place): Promise<boolean> {
    const carried = await this.#carry(from, version, to, place)
    return !carried?.clean || carried.version === version
  }

  /** A file after Git brought into it, uncommitted, the change of other commits from `from` to `to`. */
  async #afterIntake(slot: Slot, from: Version, to: Version, place: Place): Promise<Slot> {
    const { name } = place
    const known = this.withoutAgent(name, to)
    const theirs = known === to ? ((await this.#strip(to, [from], place)) ?? to) : known
    const carried = await this.#carry(this.withoutAgent(name, from), slot.original, theirs, place)
    const original = carried?.clean ? carried.version : theirs
    if (original === slot.original) return slot
    if (!this.#authored.has(`${BEFORE_INTAKE[0]} ${name}`)) {
      this.#record(name, BEFORE_INTAKE[0], slot.now)
      this.#record(name, BEFORE_INTAKE[1], slot.original)
    }
    return { ...slot, original }
  }

  /** The original of a file that the agent has brought to the version `now`. An intake that is given up leaves nothing. */
  originalAt(name: string, slot: Slot, now: Version): Version {
    const [before, original = null] = BEFORE_INTAKE.map((mark) => this.#authored.get(`${mark} ${name}`))
    if (before !== now) return slot.original
    for (const mark of BEFORE_INTAKE) this.#authored.delete(`${mark} ${name}`)
    return original
  }

  /** A version that was built on `parents`, less the agent's part of each. Undefined if that does not come out cleanly. */
  async #strip(version: Version, parents: Version[], place: Place): Promise<Version | undefined> {
    let stripped = version
    for (const parent of parents) {
      const original = this.withoutAgent(place.name, parent)
      const carried = await this.#carry(parent, original, stripped, place)
      if (!carried || !(carried.clean || original === null)) return undefined
      stripped = carried.version
    }
    return stripped
  }

  #recordCommit(stamp: string, name: string, from: Version, to: Version, original: Version): void {
    if (to !== original) {
      this.#record(name, `${stamp}^`, this.withoutAgent(name, from))
      this.#record(name, stamp, original)
    }
    this.#record(name, to, original)
  }

  /** The original under a copy of one of the agent's commits, which may hold an edit of the person's as well. */
  async #replay(slot: Slot, stamp: string, from: Version, to: Version, place: Place): Promise<Version> {
    const [parent, original] = [`${stamp}^`, stamp].map((mark) => this.withoutAgent(place.name, mark))
    const carried = await this.#carry(parent ?? null, slot.original, original ?? null, place)
    const result = carried ? carried.version : slot.original
    this.#recordCommit(stamp, place.name, from, to, result)
    return result
  }
}
