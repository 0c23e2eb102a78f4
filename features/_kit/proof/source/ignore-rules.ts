/** Git's ignore rules for a workspace. Each rule file is read once, so an instance holds the rules of one moment. */
import { existsSync } from 'node:fs'
import { join, relative, sep } from 'node:path'
import ignore from 'ignore'
import { textOf } from './disk.ts'
import { Repository, repositoryTop } from './repository.ts'

/** The rules of some ignore files. */
export interface Rules {
  add(rule: string): unknown
  ignores(path: string): boolean
  test(path: string): { ignored: boolean; unignored: boolean }
}

/** The rules of one folder, and how to turn a workspace path into a path from that folder. */
interface Layer {
  rules: Rules
  localise: (path: string) => string
}

/** Answers for workspace-relative paths. A folder's path ends in a slash, and the root's is empty. */
export class IgnoreRules {
  readonly #root: string
  /** Innermost first; null for an ignored folder. */
  readonly #layers = new Map<string, Layer[] | null>()

  constructor(root: string) {
    this.#root = root
  }

  /** Whether a path is ignored; undefined if no rule speaks of it. */
  ignores(path: string): boolean | undefined {
    const layers = this.#layersOf(parentOf(path))
    return !layers || isIgnored(layers, path)
  }

  /** Fixes a folder's rules now. Its listing saves looking for rule files that are not there. */
  enter(folder: string, names: ReadonlySet<string>): void {
    this.#layersOf(folder, names)
  }

  #layersOf(folder: string, names?: ReadonlySet<string>): Layer[] | null {
    let layers = this.#layers.get(folder)
    if (layers !== undefined) return layers
    const outer = folder ? this.#layersOf(parentOf(folder)) : layersAbove(this.#root)
    if (!outer || (folder && isIgnored(outer, folder))) layers = null
    else if (names && !names.has('.gitignore') && !names.has('.git')) layers = outer
    else layers = withFolder(outer, join(this.#root, folder), (path) => path.slice(folder.length))
    this.#layers.set(folder, layers)
    return layers
  }
}

/** The folder that holds a file or folder, with its closing slash. */
export function parentOf(path: string): string {
  return path.slice(0, path.lastIndexOf('/', path.length - 2) + 1)
}

/** The rules in the texts of some ignore files, of which the last wins. */
export function rulesOf(texts: readonly string[]): Rules {
  const rules = ignore({ ignorecase: process.platform !== 'linux', allowRelativePaths: true })
  for (const text of texts) rules.add(text)
  return rules
}

function withFolder(outer: Layer[], folder: string, localise: Layer['localise']): Layer[] {
  const isTop = existsSync(join(folder, '.git'))
  const texts = [isTop ? textOf(Repository.at(folder)?.excludes) : '', textOf(join(folder, '.gitignore'))]
  return [...(texts.some(Boolean) ? [{ rules: rulesOf(texts), localise }] : []), ...(isTop ? [] : outer)]
}

function layersAbove(root: string): Layer[] {
  let folder = repositoryTop(root) ?? root
  let layers: Layer[] = []
  const steps = folder === root ? [] : relative(folder, root).split(sep)
  for (const [depth, step] of steps.entries()) {
    const prefix = `${steps.slice(depth).join('/')}/`
    layers = withFolder(layers, folder, (path) => prefix + path)
    folder = join(folder, step)
  }
  // A workspace that the repository around it ignores is a project of its own.
  return isIgnored(layers, '') ? [] : layers
}

function isIgnored(layers: Layer[], path: string): boolean | undefined {
  for (const [depth, layer] of layers.entries()) {
    const { ignored, unignored } = layer.rules.test(layer.localise(path))
    if (ignored) return true
    if (!unignored) continue
    // Outer rules would go on ignoring everything inside a folder that an inner rule brought back.
    for (const outer of path.endsWith('/') ? layers.slice(depth + 1) : []) {
      outer.rules.add(`!/${outer.localise(path).replace(/[\\*?[]/g, '\\$&')}`)
    }
    return false
  }
  return undefined
}
