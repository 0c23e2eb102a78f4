/** Lists a workspace's files by name, leaving out the folders that cannot hold source. */
import { readdirSync } from 'node:fs'
import { fileKind, isMarkedAsOutput, isOutputFolder } from '../../base/files.ts'
import { identityOf, offLimits } from '../../base/off-limits.ts'
import { attempt } from '../source/disk.ts'
import type { IgnoreRules } from '../source/ignore-rules.ts'

/** Work that yields wherever the event loop may be given a turn. */
export type Steps<Result = void> = Generator<void, Result>

/** For each folder met, with its closing slash, whether it was entered. */
export type Folders = ReadonlyMap<string, boolean>

/**
 * Lists the workspace, or gives undefined past `limit` entries or for an unreadable root. Folders that the first
 * listing met are entered or left as they were then, whatever the rules say now.
 */
export function* list(
  root: string,
  rules: IgnoreRules,
  limit: number,
  first?: Folders,
): Steps<{ files: string[]; folders: Folders } | undefined> {
  const files: string[] = []
  const folders = new Map<string, boolean>()
  const pending = ['']
  const reserved = offLimits()
  let count = 0
  for (const folder of pending) {
    yield
    const isHome = reserved.has(identityOf(`${root}/${folder}`))
    const entries = isHome ? undefined : attempt(() => readdirSync(`${root}/${folder}`, { withFileTypes: true }))
    if (!entries && !folder) return undefined
    const names = new Set(entries?.map((entry) => entry.name))
    if (!entries || (folder && !first?.get(folder) && isMarkedAsOutput(names))) continue
    count += entries.length
    if (count > limit) return undefined
    folders.set(folder, true)
    rules.enter(folder, names)
    for (const entry of entries) {
      if (!entry.isDirectory()) {
        if (entry.name !== '.git' && (entry.isFile() || entry.isSymbolicLink())) files.push(folder + entry.name)
        continue
      }
      const path = `${folder}${entry.name}/`
      const isWanted =
        first?.get(path) ??
        !(
          fileKind(`${path}file`) === 'noise' ||
          isOutputFolder(folder, entry.name, names, !!first) ||
          rules.ignores(path)
        )
      folders.set(path, false)
      if (isWanted) pending.push(path)
    }
  }
  return { files, folders }
}
