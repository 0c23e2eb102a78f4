/** Finds the files that a path or a module name may stand for, in any language. */

import { posix } from 'node:path'
import { shareOf } from '../source/version.ts'
import { languageOf } from './languages.ts'

const FOLDER_FILE = /(?:^|\/)(?:index|__init__|mod)$/

/** A path as an import spells it: with no extension of code, and a folder in place of the file that stands for it. */
export function moduleOf(path: string): string {
  const bare = languageOf(path) && path.includes('.') ? path.slice(0, path.lastIndexOf('.')) : path
  // `button.ios.js` and `types.d.ts` are imported without their middle part.
  return (
    bare
      .replace(/\.(?:d|ios|android|native|web)$/, '')
      .replace(FOLDER_FILE, '')
      .replace(/\/$/, '') || '.'
  )
}

const lastPart = (module: string): string => module.slice(module.lastIndexOf('/') + 1)

/** Rows of a list by a hash of their key, with no object for any: a project may have 100,000 files. */
class Chains {
  readonly #latest: Int32Array
  readonly #earlier: Int32Array

  constructor(rows: number) {
    this.#latest = new Int32Array(rows + 1).fill(-1)
    this.#earlier = new Int32Array(rows)
  }

  #slotOf(key: string): number {
    return (shareOf(key, '') >>> 0) % this.#latest.length
  }

  add(key: string, row: number): void {
    const slot = this.#slotOf(key)
    this.#earlier[row] = this.#latest[slot] ?? -1
    this.#latest[slot] = row
  }

  /** The rows that may have this key, in order. */
  rows(key: string): number[] {
    const rows: number[] = []
    for (let row = this.#latest[this.#slotOf(key)] ?? -1; row >= 0; row = this.#earlier[row] ?? -1) rows.push(row)
    return rows.reverse()
  }
}

export class Modules {
  readonly #paths: string[] = []
  readonly #byLastPart: Chains
  readonly #byFolder: Chains
  /** The files of each last part that has been asked about. */
  readonly #named = new Map<string, { module: string; path: string }[]>()

  /** All of the `count` files must be added before the first question. */
  constructor(count: number) {
    this.#byLastPart = new Chains(count)
    this.#byFolder = new Chains(count)
  }

  add(path: string): void {
    const row = this.#paths.push(path) - 1
    this.#byLastPart.add(lastPart(moduleOf(path)), row)
    this.#byFolder.add(posix.dirname(path), row)
  }

  #like(wanted: string): { module: string; path: string }[] {
    const key = lastPart(wanted)
    const found =
      this.#named.get(key) ?? this.#find(this.#byLastPart, key).map((path) => ({ module: moduleOf(path), path }))
    this.#named.set(key, found)
    return found
  }

  #find(chains: Chains, key: string): string[] {
    return chains.rows(key).map((row) => this.#paths[row] ?? '')
  }

  /** The files that are this module, given from the root. */
  at(path: string): string[] {
    const wanted = moduleOf(path)
    return this.#like(wanted)
      .filter(({ module }) => module === wanted)
      .map(({ path }) => path)
  }

  /** The files that are this module, given from a folder that is not known. */
  endingIn(path: string): string[] {
    const wanted = moduleOf(path.replace(/^[./]*\//, ''))
    return this.#like(wanted)
      .filter(({ module }) => module === wanted || module.endsWith(`/${wanted}`))
      .map(({ path }) => path)
  }

  /** As `endingIn`, for a path whose start may be an alias or a variable: `@/a/b`, `$ROOT/a/b.sh`. */
  namedBy(path: string): string[] {
    const found = this.endingIn(path)
    const rest = path.slice(path.indexOf('/') + 1)
    return found.length > 0 || rest === path ? found : this.namedBy(rest)
  }

  /** The files directly in a folder. */
  inFolder(dir: string): readonly string[] {
    return this.#find(this.#byFolder, dir).filter((path) => posix.dirname(path) === dir)
  }
}

/** Adds a value to the list kept under a key. */
export function append<Value>(lists: Map<string, Value[]>, key: string, value: Value): void {
  const list = lists.get(key)
  if (list) list.push(value)
  else lists.set(key, [value])
}
