/** A project's files, as they are or as they were on the base. */
import { existsSync, readdirSync } from 'node:fs'
import { basename, dirname, resolve } from 'node:path'
import { peekText } from '../base/read-text.ts'
import { attempt } from './source/disk.ts'

/** What changed files held on the base, by absolute path. Null is a file that was absent. */
export type Originals = ReadonlyMap<string, string | null>

/** Each takes a path from the project's folder. */
export interface Files {
  has(path: string): boolean
  /** Empty for a file that cannot be read. */
  read(path: string): string
  list(folder: string): string[]
}

/** The files in `root`, with the `originals` in the place of those on disk. */
export function filesIn(root: string, originals: Originals = new Map()): Files {
  function has(path: string): boolean {
    const file = resolve(root, path)
    return originals.has(file) ? originals.get(file) !== null : existsSync(file)
  }
  function read(path: string): string {
    const file = resolve(root, path)
    return (originals.has(file) ? originals.get(file)?.replace(/^\ufeff/, '') : peekText(file)) ?? ''
  }
  function list(path: string): string[] {
    const folder = resolve(root, path)
    const former = [...originals.keys()].flatMap((file) => (dirname(file) === folder ? basename(file) : []))
    return [...(attempt(() => readdirSync(folder)) ?? []), ...former].filter((name) => has(resolve(folder, name)))
  }
  return { has, read, list }
}
