/** How many test programs `cargo test` runs, from the layout of the crates. */

import { readdirSync } from 'node:fs'
import { resolve } from 'node:path'
import { peekText } from '../base/read-text.ts'
import { readOptions } from './flags.ts'

const MAX_MEMBERS = 100
const PICKS_ONE = /^--(?:lib|doc|bin|test)$/

/** The entries of a folder; none if it cannot be listed. */
export function entriesIn(folder: string, recursive = false): string[] {
  try {
    return readdirSync(folder, { recursive, encoding: 'utf8' })
  } catch {
    return []
  }
}

const manifestOf = (crate: string): string => peekText(resolve(crate, 'Cargo.toml')) ?? ''

/** How many programs of tests a crate has by Cargo's conventions, doc tests aside. */
export function programsIn(crate: string): number {
  const inFolder = (folder: string): string[] =>
    entriesIn(resolve(crate, folder)).filter(
      (name) => name.endsWith('.rs') || entriesIn(resolve(crate, folder, name)).includes('main.rs'),
    )
  const roots = entriesIn(resolve(crate, 'src')).filter((name) => /^(?:lib|main)\.rs$/.test(name))
  return roots.length + inFolder('src/bin').length + inFolder('tests').length
}

/** The folders of a workspace's members, the root's own crate among them. */
function membersOf(root: string): string[] {
  const list = /^members *= *\[([^\]]*)/m.exec(manifestOf(root))?.[1] ?? ''
  const folders = [...list.matchAll(/["']([^"'\n]+)["']/g)].flatMap(([, path = '']) =>
    path.endsWith('/*') ? entriesIn(resolve(root, path, '..')).map((name) => resolve(root, path, '..', name)) : path,
  )
  return [...new Set([root, ...folders.map((path) => resolve(root, path))])]
}

/** The summaries of one crate. A target that its manifest gives a path of its own may be one more. */
function summariesOf(crate: string, args: readonly string[]): number {
  const manifest = manifestOf(crate)
  if (!manifest.includes('[package]')) return 0
  const picked = args.filter((arg) => PICKS_ONE.test(arg)).length
  if (picked > 0) return picked
  const placed = manifest.match(/^path *= *"(?!src\/(?:lib|main|bin\/[^/]+)\.rs|tests\/[^/]+\.rs|benches|examples)/gm)
  const skipsDocs = /^doctest *= *false/m.test(manifest) || args.some((arg) => /^--(?:tests|all-targets)$/.test(arg))
  const hasDocs = !skipsDocs && entriesIn(resolve(crate, 'src')).includes('lib.rs')
  return programsIn(crate) + (placed?.length ?? 0) + Number(hasDocs)
}

/** How many summaries `cargo test` prints in the folder `dir` if no program dies. Infinite if that cannot be told. */
export function cargoSummaries(dir: string, args: readonly string[]): number {
  const options = readOptions(args, /^(?:-p|--package)$/)
  const names = options.values(/^(?:-p|--package)$/)
  const takesAll = options.has(/^--(?:workspace|all)$/) || !manifestOf(dir).includes('[package]')
  const members = takesAll || names.length > 0 ? membersOf(dir) : [dir]
  if (members.length > MAX_MEMBERS || options.has(/^--manifest-path$/)) return Number.POSITIVE_INFINITY
  const isNamed = (crate: string): boolean => names.includes(/^name *= *"(.*)"/m.exec(manifestOf(crate))?.[1] ?? '')
  const crates = names.length > 0 ? members.filter(isNamed) : members
  const total = crates.reduce((sum, crate) => sum + summariesOf(crate, args), 0)
  return total > 0 && crates.length >= names.length ? total : Number.POSITIVE_INFINITY
}
