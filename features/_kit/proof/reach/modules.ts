/** Finds the files that a path or a module name may stand for, in any language. */

import { posix } from 'node:path'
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

export class Modules {
  readonly #byLastPart = new Map<string, { module: string; path: string }[]>()
  readonly #byFolder = new Map<string, string[]>()

  add(path: string): void {
    const module = moduleOf(path)
    append(this.#byLastPart, lastPart(module), { module, path })
    append(this.#byFolder, posix.dirname(path), path)
  }

  /** The files that are this module, given from the root. */
  at(path: string): string[] {
    const wanted = moduleOf(path)
    return (this.#byLastPart.get(lastPart(wanted)) ?? [])
      .filter(({ module }) => module === wanted)
      .map(({ path }) => path)
  }

  /** The files that are this module, given from a folder that is not known. */
  endingIn(path: string): string[] {
    const wanted = moduleOf(path.replace(/^[./]*\//, ''))
    return (this.#byLastPart.get(lastPart(wanted)) ?? [])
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
    return this.#byFolder.get(dir) ?? []
  }
}

/** Adds a value to the list kept under a key. */
export function append<Value>(lists: Map<string, Value[]>, key: string, value: Value): void {
  const list = lists.get(key)
  if (list) list.push(value)
  else lists.set(key, [value])
}
