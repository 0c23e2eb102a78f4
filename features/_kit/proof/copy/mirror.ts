/**
 * Where things are in a copy. Each copied folder keeps its whole path below one prefix, so that relative paths between
 * folders hold, and an absolute path only needs the prefix.
 */

import { isUtf8 } from 'node:buffer'
import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import { isInside } from '../../base/paths.ts'
import { literally } from '../../base/patterns.ts'

/** A path starts a word, or follows a compiler's flag (`-I/src`) or `file://`. */
const BEFORE = String.raw`(?<=^|[^\w./@~})*-]|:-|(?:^|[\s"',=])-[A-Za-z]+|file://)`
const AFTER = String.raw`(?![\w@+-]|\.\w|\p{L})`
/** How much of a file is searched for a zero byte, as Git does. */
export const SNIFF_BYTES = 8000

/** Whether a file that starts with these bytes is text. */
export function startsAsText(bytes: Buffer): boolean {
  return !bytes.subarray(0, SNIFF_BYTES).includes(0)
}

export class Mirror {
  readonly prefix: string
  /** The real paths of what is copied. */
  readonly folders: string[] = []
  /** Each way to write a copied folder's path, and its real path. */
  readonly #spellings = new Map<string, string>()
  #needles: Buffer[] = []
  #pattern = /(?!)/g

  constructor(prefix: string) {
    this.prefix = prefix
  }

  /** Whether a real path is among what is copied. */
  holds(path: string): boolean {
    return this.folders.some((folder) => isInside(path, folder))
  }

  /** Takes in a folder by its real path, and by the path that it was named by. */
  add(real: string, named = real): void {
    if (!this.holds(real)) this.folders.push(real)
    const home = homedir()
    for (const path of [real, named]) {
      this.#spellings.set(path, real)
      if (!path.startsWith(`${home}/`)) continue
      for (const word of ['~', '$HOME', `\${HOME}`, '$(HOME)'])
        this.#spellings.set(word + path.slice(home.length), real)
    }
    const all = [...this.#spellings.keys()].sort((a, b) => b.length - a.length)
    const ends = new Set(all.map((path) => path.slice(path.lastIndexOf('/'))))
    this.#needles = [...ends].map((end) => Buffer.from(end))
    const choices = all.map(literally).join('|')
    this.#pattern = new RegExp(`${BEFORE}(${choices})${AFTER}(?=((?:/[\\w.@-]+)?))`, 'gu')
  }

  /** Text with the paths of copied folders leading into the copy. */
  relocate(text: string): string {
    return text.replace(this.#pattern, (_, spelling: string, next: string) => {
      const real = this.#spellings.get(spelling) ?? spelling
      // "/app/login" may be a route, and "~/app/login" a bundler's alias.
      return /^~?\/[^/]*$/.test(spelling) && !existsSync(real + next) ? spelling : this.prefix + real
    })
  }

  /** A file's content as the copy must hold it. Only text can be relocated. */
  relocateFile(bytes: Buffer): Buffer {
    const mayNeedIt = this.#needles.some((needle) => bytes.includes(needle)) && startsAsText(bytes) && isUtf8(bytes)
    return mayNeedIt ? Buffer.from(this.relocate(bytes.toString())) : bytes
  }
}
