/** Compares the workspace with a commit, and names its files as Git would. */
import { createHash } from 'node:crypto'
import { isByProduct, isOutputFolder } from '../../base/files.ts'
import type { Checkout } from './checkout.ts'
import { isDue, rest } from './disk.ts'
import type { Finder } from './finder.ts'
import type { Entry } from './git.ts'
import type { Slot } from './ledger.ts'
import type { Snapshot } from './snapshot.ts'
import type { Version } from './version.ts'

const SUBMODULE = '160000'
const MODES: Record<string, string> = { '-': '100644', x: '100755', l: '120000' }
/** What a shell makes for `> receipt.json` before the program that fills it has started. */
const REPORT = /\.(?:json|md|txt|xml|html)$/

/** What ties a receipt to a commit. */
export interface Identity {
  /** The commit that was checked out. */
  head: string
  /** Git's id for the tree of the files that were judged. */
  digest: string
  /** Those files are not just the commit's. */
  uncommitted?: true
}

/** How the workspace differs from a commit. */
export interface Contrast {
  /** What the commit has in the workspace's folder, by workspace-relative path. */
  entries: Map<string, Entry>
  differences: Map<string, Slot>
  /** False if a submodule or a sparse checkout may hide more. */
  whole: boolean
}

/** Compares the files of the latest look with a commit's. Undefined if Git cannot list those. */
export async function compareWith(commit: string, snapshot: Snapshot, finder: Finder): Promise<Contrast | undefined> {
  const entries = await entriesOf(finder.checkoutOf(''), commit)
  if (!entries) return undefined
  const then = new Map(entries)
  let whole = true
  const staged = new Map<Checkout, ReturnType<typeof entriesOf>>()
  /** What is not checked out is taken to be as the index has it. */
  async function stagedId(path: string): Promise<string | undefined> {
    const checkout = finder.checkoutOf(path)
    staged.set(checkout, staged.get(checkout) ?? entriesOf(checkout))
    return (await staged.get(checkout))?.get(path)?.id
  }
  for (const [path, { mode, id }] of then) {
    if (mode !== SUBMODULE) continue
    const nested = finder.checkouts.find(({ prefix }) => prefix === `${path}/`)
    const inside = nested && (await entriesOf(nested, id))
    for (const [inner, found] of inside ?? []) then.set(inner, found)
    whole &&= nested ? inside !== undefined : ((await stagedId(path)) ?? id) === id
  }

  const isSparse = finder.checkoutOf('').repository?.isSparse
  const differences = new Map<string, Slot>()
  for (const path of new Set([...then.keys(), ...snapshot.followed()])) {
    if (isDue()) await rest()
    const [checkout, entry, found] = [finder.checkoutOf(path), then.get(path), await snapshot.identify(path)]
    const [original, now] = [entry?.version ?? null, found ?? null]
    const isTracked = checkout.tracks(path)
    if (isSparse && isTracked && now === null) whole &&= (await stagedId(path)) === entry?.id
    else if (original === now || checkout.isLinked || (isTracked && found === undefined)) continue
    else if (isTracked || entry || !isLeftOver(path, checkout, snapshot.read(path)))
      differences.set(path, { original, now })
  }
  return { entries, differences, whole }
}

/** Whether an untracked file is what an earlier run left. */
function isLeftOver(path: string, { index }: Checkout, bytes: Buffer | undefined): boolean {
  const [top = '', inner] = path.split('/')
  if (inner && !index?.hasFolder(`${top}/`) && isOutputFolder('', top, new Set(), true)) return true
  return isByProduct(path, bytes) || (bytes?.length === 0 && REPORT.test(path))
}

async function entriesOf(checkout: Checkout, commit?: string): Promise<Map<string, Entry> | undefined> {
  const files = await checkout.git?.files(commit)
  const placed = files?.map((entry): [string, Entry] => [checkout.pathOf(entry.name) ?? '', entry])
  return placed && new Map(placed.filter(([path]) => path))
}

type Folder = Map<string, Folder | Pick<Entry, 'mode' | 'id'>>

function put(folder: Folder, [name = '', ...inner]: string[], entry: Pick<Entry, 'mode' | 'id'>): void {
  if (inner.length === 0) return void folder.set(name, entry)
  const known = folder.get(name)
  const child: Folder = known instanceof Map ? known : new Map()
  folder.set(name, child)
  put(child, inner, entry)
}

function treeId(folder: Folder, algorithm: string): string {
  const rows = [...folder].map(([name, entry]) => {
    const { mode, id } = entry instanceof Map ? { mode: '40000', id: treeId(entry, algorithm) } : entry
    const bytes = Buffer.concat([Buffer.from(`${mode} ${name}\0`), Buffer.from(id, 'hex')])
    return { order: Buffer.from(entry instanceof Map ? `${name}/` : name), bytes }
  })
  const body = Buffer.concat(rows.sort((a, b) => a.order.compare(b.order)).map(({ bytes }) => bytes))
  return createHash(algorithm).update(`tree ${body.length}\0`).update(body).digest('hex')
}

/** A file that was too large to read has no id, so it gets one that no commit can have. */
function entryFor(version: NonNullable<Version>, algorithm: string): Pick<Entry, 'mode' | 'id'> {
  const id = version[1] === '?' ? createHash(algorithm).update(version).digest('hex') : version.slice(1)
  return { mode: MODES[version.charAt(0)] ?? '', id }
}

/** HEAD, and the id of the tree that committing every difference would give. Undefined where there is no commit. */
export async function identityOf(snapshot: Snapshot, finder: Finder): Promise<Identity | undefined> {
  const { git, repository } = finder.checkoutOf('')
  const head = await git?.commit('HEAD')
  const contrast = head && (await compareWith(head, snapshot, finder))
  if (!contrast || !repository) return undefined
  const { entries, differences } = contrast
  const top: Folder = new Map()
  for (const [path, entry] of entries) if (!differences.has(path)) put(top, path.split('/'), entry)
  for (const [path, { now }] of differences)
    if (now !== null) put(top, path.split('/'), entryFor(now, repository.algorithm))
  return { head, digest: treeId(top, repository.algorithm), ...(differences.size > 0 && { uncommitted: true }) }
}
