/** Tells the packages of one workspace apart, by their manifests. */
import { join, posix } from 'node:path'
import { peekText } from '../base/read-text.ts'

const MANIFESTS = ['package.json', 'pyproject.toml', 'setup.py', 'Cargo.toml', 'go.mod', 'pom.xml', 'composer.json']
const MAX_PATHS = 50

/** The nearest folder below the root, from `dir` upwards, that has a manifest. */
function packageAt(root: string, dir: string): { dir: string; manifest: string } | undefined {
  if (dir === posix.dirname(dir)) return undefined
  const manifest = MANIFESTS.map((name) => peekText(join(root, dir, name)) ?? '').join('')
  return manifest ? { dir, manifest } : packageAt(root, posix.dirname(dir))
}

/** Whether all of `paths` lie in packages beside the one at `dir`, whose manifest names none of them. */
export function areUnrelated(root: string, dir: string, paths: readonly string[]): boolean {
  const checked = paths.length > 0 && paths.length <= MAX_PATHS ? packageAt(root, dir) : undefined
  if (!checked) return false
  const words = new Set(checked.manifest.split(/[^\p{L}\d_-]+/u))
  return paths.every((path) => {
    const changed = packageAt(root, posix.dirname(path))
    if (!changed || path.startsWith(`${checked.dir}/`) || checked.dir.startsWith(`${changed.dir}/`)) return false
    const name = /\bname"? *[:=] *["'](?:@[\w-]+\/)?([\w-]+)/.exec(changed.manifest)?.[1]
    return !words.has(posix.basename(changed.dir)) && !words.has(name ?? '.')
  })
}
