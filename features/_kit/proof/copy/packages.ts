/**
 * Installed packages are too many to copy, so they are linked one by one where that is safe. The check has run in the
 * workspace since the source last changed, so whatever it writes among them is newer than the source.
 */
import { basename, dirname } from 'node:path'
import { attempt, entriesOf, isDue, realTarget, rest, statsOf, textOf } from '../source/disk.ts'

const CACHES = new Set(['.cache', '.vite', '.vite-temp', '.vitest', '.tmp'])

/** Whether this folder is where a package manager installs. */
export function holdsPackages(name: string): boolean {
  return name === 'node_modules' || name === 'site-packages'
}

/** Whether a path lies below a folder of installed packages. */
export function isAmongPackages(path: string): boolean {
  return dirname(path).split('/').some(holdsPackages)
}

/** Whether a folder is a cache that tools fill again, and that could hold code compiled from the real workspace. */
export function isCache(parent: string, name: string): boolean {
  if (name === '__pycache__') return !isAmongPackages(parent)
  return CACHES.has(name) && basename(parent) === 'node_modules'
}

/** Whether a command line may install or remove packages, which a package manager would do through links. */
export function installs(command: string): boolean {
  return /\b(?:npm|pnpm|yarn|bun|pip3?|uv|poetry|pdm)\s(?:[^\n;&|]*\s)?(?:i|ci|install|sync|rebuild)(?![\w:./-])/.test(
    command,
  )
}

/** The names of the packages that a Node package depends on. */
function needsOf(folder: string): string[] {
  const manifest = attempt(() => JSON.parse(textOf(`${folder}/package.json`)))
  return Object.keys({ ...manifest?.dependencies, ...manifest?.peerDependencies, ...manifest?.optionalDependencies })
}

/**
 * The packages in `tops` that may be linked. There are none if anything there was written after `since`, or if one needs
 * a package of the project's own, which it would find in the real workspace. A mix would load some packages twice.
 */
export async function linkablePackages(tops: readonly string[], since: number, signal: AbortSignal): Promise<string[]> {
  const packages: string[] = []
  const own = new Set<string>()
  const pending = tops.map((folder) => ({ folder, isListing: true }))
  for (const { folder, isListing } of pending) {
    const entries = entriesOf(folder) ?? []
    // Python adds its cache to a package's folder at the first import.
    const isCompiled = entries.some(({ name }) => name === '__pycache__')
    if (!isListing && !isCompiled && (statsOf(folder)?.mtimeMs ?? 0) > since) return []
    for (const { name, isFolder } of entries) {
      if (isDue()) await rest().then(() => signal.throwIfAborted())
      const path = `${folder}/${name}`
      if (isFolder) {
        if (name === '__pycache__' || isCache(folder, name)) continue
        const isScope = /^@[^@]*$/.test(name) || name === '.pnpm' || holdsPackages(name)
        const isRecord = name.startsWith('.') || /\.(?:dist|egg)-info$/.test(name)
        if (isListing && !isScope && !isRecord) packages.push(path)
        pending.push({ folder: path, isListing: isListing && isScope })
        continue
      }
      const stats = statsOf(path)
      if (stats?.isFile() && stats.mtimeMs > since) return []
      const named = stats?.isSymbolicLink() && /\/node_modules\/((?:@[^/]+\/)?[^/]+)$/.exec(path)?.[1]
      if (!named || isAmongPackages(realTarget(path))) continue
      if (!isListing) return []
      own.add(named)
    }
  }
  for (const folder of own.size > 0 ? packages : []) {
    if (isDue()) await rest()
    if (needsOf(folder).some((name) => own.has(name))) return []
  }
  return packages
}
