/** One question's view of a project: its files, read within a budget and without holding the event loop. */
import { type Dirent, readdirSync, realpathSync, type Stats, statSync } from 'node:fs'
import { resolve } from 'node:path'
import { setImmediate } from 'node:timers/promises'
import { peekText } from '../../base/read-text.ts'
import { attempt } from '../source/disk.ts'
import { isTestFile } from './languages.ts'

/** How many files one question may look into. */
export const MAX_FILES_READ = 2000
/** Larger files are generated, and searching one would hold the event loop. */
const MAX_CODE_BYTES = 400_000
const MAX_CACHED_BYTES = 24 * 2 ** 20
const SLICE_MS = 3

export interface Project {
  root: string
  /** All source paths, relative to the root. */
  files: readonly string[]
  /** The prefixes of linked worktrees inside the workspace, such as `.worktrees/grace/`. */
  checkouts: readonly string[]
  /** Whether Git would leave a file out of a commit. */
  isIgnored(path: string): Promise<boolean>
  /** A file's text on the base. */
  original(path: string): Promise<string | undefined>
}

/** A file's text. The same object is handed out until the file changes, so what is derived can be kept beside it. */
export interface Source {
  path: string
  text: string
}

/** The texts that a session has read, by absolute path, each good while the file's stat data stays the same. */
export class Texts {
  readonly #known = new Map<string, { stamp: string; source: Source }>()
  #bytes = 0

  get(file: string, path: string, stats: Stats): Source | undefined {
    const stamp = `${path} ${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`
    const known = this.#known.get(file)
    if (known?.stamp === stamp) return known.source
    const text = peekText(file)
    if (text === undefined) return undefined
    if (this.#bytes > MAX_CACHED_BYTES) {
      this.#known.clear()
      this.#bytes = 0
    }
    const source = { path, text }
    // A second write within the clock's tick would leave the same stat data.
    if (Date.now() - stats.ctimeMs > (stats.ctimeMs % 1000 === 0 ? 2000 : 20)) {
      this.#known.set(file, { stamp, source })
      this.#bytes += text.length
    }
    return source
  }
}

export class Survey {
  readonly project: Project
  readonly #texts: Texts
  readonly #opened = new Map<string, Source | undefined>()
  readonly #answers = new Map<unknown, unknown>()
  #resumed = performance.now()

  constructor(project: Project, texts: Texts) {
    this.project = project
    this.#texts = texts
  }

  /** The same project for another question, with a budget and answers of its own. */
  apart(): Survey {
    return new Survey(this.project, this.#texts)
  }

  /** Whether the budget for reading is used up. */
  get isSpent(): boolean {
    return this.#opened.size >= MAX_FILES_READ
  }

  /** Lets other work run, if this has had its slice. */
  async pause(): Promise<void> {
    if (performance.now() - this.#resumed < SLICE_MS) return
    await setImmediate()
    this.#resumed = performance.now()
  }

  /** Visits a list that may be very long, pausing on the way. */
  async each<Item>(items: readonly Item[], visit: (item: Item) => void): Promise<void> {
    for (let at = 0; at < items.length; at += 100) {
      for (const item of items.slice(at, at + 100)) visit(item)
      await this.pause()
    }
  }

  /** The paths that pass a test, of the project's or of those given. */
  async filter(test: (path: string) => boolean, paths = this.project.files): Promise<string[]> {
    const found: string[] = []
    await this.each(paths, (path) => test(path) && found.push(path))
    return found
  }

  /** Computes a value once for this question. */
  once<Value>(key: unknown, compute: () => Value): Value {
    if (!this.#answers.has(key)) this.#answers.set(key, compute())
    return this.#answers.get(key) as Value
  }

  /** The files that a runner would run, by their names. */
  tests(): Promise<string[]> {
    return this.once('tests', () => this.filter(isTestFile))
  }

  /** The stat data of anything on the disk, source or not. */
  stat(path: string): Stats | undefined {
    return attempt(() => statSync(resolve(this.project.root, path), { throwIfNoEntry: false }))
  }

  /** Whether a path is a link, or leads through one. */
  isBehindLink(path: string): boolean {
    const { root } = this.project
    return attempt(() => realpathSync(resolve(root, path)) !== resolve(realpathSync(root), path)) ?? false
  }

  /** The entries of a folder on the disk; none if it cannot be listed. */
  list(dir: string): Dirent[] {
    return attempt(() => readdirSync(resolve(this.project.root, dir), { withFileTypes: true })) ?? []
  }

  /** The text of a manifest or a script, which the budget does not limit. */
  text(path: string): string | undefined {
    return this.#read(path, Number.POSITIVE_INFINITY)?.text
  }

  /** The text of a file of code, for a search that goes through all of them. It is not kept, and takes no budget. */
  async skim(path: string): Promise<string | undefined> {
    await this.pause()
    return peekText(resolve(this.project.root, path))
  }

  /** A file of code; undefined if it is missing, too large, not text, or past the budget and not `isOwed`. */
  async open(path: string, isOwed = false): Promise<Source | undefined> {
    await this.pause()
    if (!this.#opened.has(path) && (isOwed || !this.isSpent)) this.#opened.set(path, this.#read(path, MAX_CODE_BYTES))
    return this.#opened.get(path)
  }

  #read(path: string, limit: number): Source | undefined {
    const stats = this.stat(path)
    if (!stats?.isFile() || stats.size > limit) return undefined
    return this.#texts.get(resolve(this.project.root, path), path, stats)
  }
}

/** Whether a path is the folder `dir` or lies below it. */
export function isWithin(dir: string, path: string): boolean {
  return dir === '.' || path === dir || path.startsWith(`${dir}/`)
}

/** The value at a path of keys in parsed JSON or TOML. */
export function field(value: unknown, ...keys: string[]): unknown {
  return keys.reduce((inner, key) => (inner && typeof inner === 'object' ? Reflect.get(inner, key) : undefined), value)
}

/** The entries of a parsed object or list; none for anything else. */
export function entriesOf(value: unknown): [string, unknown][] {
  return value && typeof value === 'object' ? Object.entries(value) : []
}

/** Parsed JSON or TOML, or undefined for a file that is absent or half written. */
export function parsed(text: string | undefined, parse: (text: string) => unknown = JSON.parse): unknown {
  return text === undefined ? undefined : attempt(() => parse(text))
}
