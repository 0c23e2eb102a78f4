/** Finds what is on disk beside a branch's commits: files that no merge would bring, and new ones that a check wrote. */
import {
  fileKind,
  isByProduct,
  isCredential,
  isLockFile,
  isMarkedAsOutput,
  isOutputFolder,
  isSkippedFolder,
} from '../base/files.ts'
import { Checkout } from './source/checkout.ts'
import { entriesOf, isDue, rest, statsOf } from './source/disk.ts'
import type { Source } from './source/workspace.ts'

type Index = NonNullable<Checkout['index']>

async function indexOf(root: string): Promise<Index | undefined> {
  const checkout = new Checkout(root, '', undefined)
  await checkout.refresh()
  return checkout.index?.whole ? checkout.index : undefined
}

const isWrittenSince = (path: string, since: number): boolean => (statsOf(path)?.mtimeMs ?? 0) >= since

/** Whether a folder is a tool's: packages, a cache, a build, a repository of its own, or the empty place for one. */
function isToolFolder(root: string, parent: string, name: string, siblings: ReadonlySet<string>): boolean {
  if (name.startsWith('.') || isSkippedFolder(name) || isOutputFolder(parent, name, siblings, true)) return true
  const inside = new Set(entriesOf(`${root}/${parent}${name}`)?.map((entry) => entry.name))
  return inside.size === 0 || inside.has('.git') || isMarkedAsOutput(inside)
}

/** Whether a file is one that every checkout is expected to get by other means than Git. */
function isToolFile(root: string, path: string): boolean {
  const name = path.slice(path.lastIndexOf('/') + 1)
  const isEmptyReport = statsOf(`${root}/${path}`)?.size === 0 && !name.endsWith('.py')
  const isKnown = fileKind(name) === 'noise' || isLockFile(path) || isByProduct(path, undefined)
  return name === '.git' || isKnown || isEmptyReport || isCredential(path) || isSkippedFolder(name)
}

/** The files and whole folders that are neither tracked nor part of the change, less tools' own and any written `since`. */
export async function findStrays(root: string, { changes, documents }: Source, since: number): Promise<string[]> {
  const index = await indexOf(root)
  if (!index) return []
  const present = [...changes.values(), ...documents.values()].filter(({ how }) => how !== 'deleted')
  const changed = new Set(present.map(({ path }) => path))
  const holders = new Set(
    [...changed].flatMap((path) => [...path.matchAll(/\//g)].map((at) => path.slice(0, at.index))),
  )
  const strays: string[] = []
  const folders = ['']
  for (const folder of folders) {
    const entries = entriesOf(`${root}/${folder}`) ?? []
    const names = new Set(entries.map(({ name }) => name))
    if (folder && names.has('.git')) continue
    for (const { name, isFolder } of entries) {
      if (isDue()) await rest()
      const path = folder + name
      if (index.has(path) || changed.has(path)) continue
      if (isFolder && (index.hasFolder(`${path}/`) || holders.has(path))) folders.push(`${path}/`)
      else if (isFolder ? isToolFolder(root, folder, name, names) : isToolFile(root, path)) continue
      else if (isFolder || !isWrittenSince(`${root}/${path}`, since)) strays.push(path)
    }
  }
  return strays
}

/** The new files of a change that Git does not track, and that were written again `since`. */
export async function findRewritten(root: string, { changes, documents }: Source, since: number): Promise<string[]> {
  const written = [...changes.values(), ...documents.values()].filter(
    ({ path, how }) => how === 'added' && isWrittenSince(`${root}/${path}`, since),
  )
  const index = written.length > 0 ? await indexOf(root) : undefined
  return written.flatMap(({ path }) => (index && !index.has(path) ? path : []))
}
