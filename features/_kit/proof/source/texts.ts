/**
 * File contents by id. They are held in memory for a turn, written to the DSH home once their file has changed, and
 * otherwise asked of Git.
 */

import { randomUUID } from 'node:crypto'
import { mkdir, readdir, readFile, rename, rm, stat, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { isCredential } from '../../base/files.ts'
import { maskSecrets } from '../../base/secrets.ts'
import type { Git } from './git.ts'

const MB = 2 ** 20
/** No larger file has an original. */
export const MAX_TEXT_BYTES = MB
const MAX_HELD_BYTES = 64 * MB
const MAX_FETCHED_BYTES = 16 * MB
/** So little is held between turns, which spares a small workspace from being read again. */
const MAX_IDLE_BYTES = MB
/** The bounds of the folder that all sessions share. */
const STORED = { files: 20_000, bytes: 256 * MB, days: 30 }
const DAY_MS = 86_400_000
const PRUNED = 'pruned'

const isUtf16 = (bytes: Buffer): boolean => bytes[0] === 0xff && bytes[1] === 0xfe

/** The text in some bytes, unless they are binary. */
export function decode(bytes: Buffer | undefined): string | undefined {
  if (bytes && isUtf16(bytes)) return bytes.toString('utf16le')
  return bytes?.includes(0) ? undefined : bytes?.toString()
}

/** One workspace's texts, over a folder that it shares with others. */
export class Texts {
  /** Empty where nothing is to outlast this process. */
  readonly #folder: string
  readonly #held = new Map<string, Buffer>()
  readonly #stored = new Set<string>()
  readonly #secret = new Set<string>()
  /** Ids that Git was asked for. */
  readonly #asked = new Set<string>()
  #heldBytes = 0
  #writtenSincePrune = 0

  constructor(folder = '') {
    this.#folder = folder
  }

  has(id: string): boolean {
    return this.#held.has(id)
  }

  /** Holds a content in memory, if it is text and there is room. */
  hold(id: string, bytes: Buffer): void {
    if (this.#held.has(id) || bytes.length > Math.min(MAX_TEXT_BYTES, MAX_HELD_BYTES - this.#heldBytes)) return
    if (bytes.includes(0) && !isUtf16(bytes)) return
    this.#held.set(id, bytes)
    this.#heldBytes += bytes.length
  }

  /** A content. If Git must be asked, it is asked at once for those that are likely to be wanted `next`. */
  async get(id: string | undefined, git?: Git, next: () => string[] = () => []): Promise<Buffer | undefined> {
    if (!id || !/^[\da-f]+$/.test(id)) return undefined
    const known =
      this.#held.get(id) ?? (this.#folder ? await readFile(join(this.#folder, id)).catch(() => undefined) : undefined)
    if (known || !git || this.#asked.has(id)) return known
    this.#asked.add(id)
    const others = next().filter((other) => !this.#held.has(other) && !this.#asked.has(other))
    const fetched = await git.texts([...new Set([id, ...others])], MAX_TEXT_BYTES, MAX_FETCHED_BYTES)
    for (const [found, text] of fetched) this.hold(found, Buffer.from(text))
    return this.#held.get(id)
  }

  /** Writes a held content of a changed file to disk, unless it holds a secret or cannot be written. */
  async store(id: string | undefined, path: string): Promise<void> {
    const bytes = id && this.#folder && !this.#stored.has(id) ? this.#held.get(id) : undefined
    if (!id || !bytes || isCredential(path, bytes) || this.#secret.has(id)) return
    const text = decode(bytes) ?? ''
    if (maskSecrets(text) !== text) return void this.#secret.add(id)
    const draft = join(this.#folder, `${randomUUID()}.tmp`)
    try {
      if (this.#writtenSincePrune === 0) await this.#prepare()
      await writeFile(draft, bytes, { mode: 0o600, flag: 'wx' })
      await rename(draft, join(this.#folder, id))
      this.#stored.add(id)
      this.#writtenSincePrune += Math.max(bytes.length, STORED.bytes / STORED.files)
      if (this.#writtenSincePrune > STORED.bytes / 4) await this.#prune()
    } catch {
      await rm(draft, { force: true }).catch(() => undefined)
    }
  }

  /** Makes the folder, and prunes it if nobody has for an hour. */
  async #prepare(): Promise<void> {
    await mkdir(this.#folder, { recursive: true, mode: 0o700 })
    const last = await stat(join(this.#folder, PRUNED)).catch(() => undefined)
    if (!last || Date.now() - last.mtimeMs > DAY_MS / 24) await this.#prune()
  }

  /** Removes what is old, and then the oldest until the rest is within bounds. */
  async #prune(): Promise<void> {
    this.#writtenSincePrune = 1
    await writeFile(join(this.#folder, PRUNED), new Date().toISOString(), { mode: 0o600 })
    const files: { name: string; size: number; at: number }[] = []
    for (const name of await readdir(this.#folder)) {
      const stats = name === PRUNED ? undefined : await stat(join(this.#folder, name)).catch(() => undefined)
      if (stats?.isFile()) files.push({ name, size: stats.size, at: stats.mtimeMs })
    }
    let bytes = 0
    for (const [count, { name, size, at }] of files.sort((a, b) => b.at - a.at).entries()) {
      bytes += size
      if (count < STORED.files && bytes <= STORED.bytes && Date.now() - at < STORED.days * DAY_MS) continue
      await rm(join(this.#folder, name), { force: true })
      this.#stored.delete(name)
    }
  }

  /** Lets go of all but the `needed` contents that are not on disk. False if there was too little to bother. */
  release(needed: ReadonlySet<string | undefined>): boolean {
    this.#asked.clear()
    if (this.#heldBytes <= MAX_IDLE_BYTES) return false
    for (const [id, bytes] of this.#held) {
      if (needed.has(id) && !this.#stored.has(id)) continue
      this.#held.delete(id)
      this.#heldBytes -= bytes.length
    }
    return true
  }
}
