/** Finds the guarded files behind a path as typed: through braces, globs, links and folders. */
import { existsSync, readdirSync, statSync } from 'node:fs'
import { readdir } from 'node:fs/promises'
import { homedir } from 'node:os'
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path'
import picomatch from 'picomatch'
import { isSkippedFolder } from '../files.ts'
import { attempt, readBytes, realTarget } from '../workspace/disk.ts'
import { repositoryTop } from '../workspace/git.ts'
import { IgnoreRules } from '../workspace/ignore-rules.ts'
import type { Asset, Classify } from './assets.ts'
import { mayMatch } from './search.ts'
import type { Filter, Touch } from './touch.ts'

const MAX_PATH_CHARS = 1024
const MAX_EXPANSIONS = 2000
const MAX_BRACES = 100
/** Each further star multiplies the time that a failing match can take. */
const MAX_STARS = 4
const MAX_FOLDERS = 10_000
const MAX_FOLDERS_OUTSIDE = 500

/** A guarded file or folder that a touch reaches. */
export interface Hit {
  /** Relative to the workspace, with forward slashes. */
  path: string
  asset: Asset
  exists: boolean
  /** The call names it, as opposed to a glob or a folder that holds it. */
  direct: boolean
}

const slashed = (path: string): string => path.replaceAll(sep, '/')
const isFolder = (path: string): boolean =>
  attempt(() => statSync(path, { throwIfNoEntry: false })?.isDirectory()) ?? false

function matcher(glob: string): (path: string) => boolean {
  const isTame = glob.split('/').every((name) => name.split(/\*+/).length <= MAX_STARS + 1)
  const safe = isTame && glob.split('**').length <= MAX_STARS ? glob.replace(/[()|+]/g, '\\$&') : '**'
  return attempt(() => picomatch(safe, { dot: true, noextglob: true, nonegate: true })) ?? (() => false)
}

/** The words that a word with `{a,b}` becomes. */
export function expandBraces(word: string): string[] {
  const words = [word]
  for (let at = 0; at < words.length && words.length < MAX_BRACES; ) {
    const text = words[at] ?? ''
    const group = [...text.matchAll(/(?<!\$)\{([^{}]*)\}/g)].find(([, list]) => list?.includes(','))
    if (!group) at++
    else {
      const [head, tail] = [text.slice(0, group.index), text.slice(group.index + group[0].length)]
      words.splice(at, 1, ...(group[1] ?? '').split(',').map((item) => head + item + tail))
    }
  }
  return words
}

/** Whether any of these globs matches a file, by its name or path, or one of the folders that hold it. */
function covering(globs: readonly string[]): (paths: readonly string[]) => boolean {
  const matchers = globs.map((glob) => matcher(glob.replace(/^\.?\/|\/$/g, '')))
  return (paths) =>
    paths.some((path) => {
      const names = path.split('/')
      const parts = names.flatMap((name, at) => [name, names.slice(0, at + 1).join('/')])
      return matchers.some((matches) => parts.some((part) => matches(part)))
    })
}

/** One view of a workspace. It walks each folder once, so make a new one when the files may have been replaced. */
export class Locator {
  readonly #root: string
  readonly #classify: Classify
  readonly #walks = new Map<string, Promise<{ path: string; isLink: boolean }[]>>()

  constructor(root: string, classify: Classify) {
    this.#root = realTarget(root)
    this.#classify = classify
  }

  #local(path: string): string {
    return slashed(relative(this.#root, path))
  }

  /** What the file at a path is, going by that path alone. */
  assetAt(path: string): Asset | undefined {
    const absolute = resolve(this.#root, path)
    return absolute === this.#root ? undefined : this.#classify(this.#local(absolute), slashed(absolute))
  }

  /** The absolute path that a word stands for. `..` is left for the file system, which follows links first. */
  #absolute(dir: string, word: string): string {
    const from = (base: string, typed: string): string => {
      const here = typed.replace(/^(?:\$PWD\b|\$\{PWD\}|\$\(pwd\)|`pwd`)/, '.')
      const path = here
        .replace(/^(?:~|\$HOME|\$\{HOME\})(?=\/|$)/, () => homedir())
        .replace('$(git rev-parse --show-toplevel)', () => repositoryTop(this.#root) ?? this.#root)
      return isAbsolute(path) ? slashed(path) : `${base}/${path}`
    }
    return from(from(slashed(this.#root), dir), word.replaceAll('\\', '/'))
  }

  /** The text of a file, unless it is very large or no regular file. */
  read(dir: string, path: string): string | undefined {
    if (path.length > MAX_PATH_CHARS) return undefined
    return readBytes(realTarget(this.#absolute(dir, path)))?.toString()
  }

  #glob(pattern: string): string[] {
    const [top = '', ...names] = pattern.split('/')
    let paths = [top]
    let budget = MAX_EXPANSIONS
    const inside = (folder: string): string[] => (budget-- > 0 && attempt(() => readdirSync(`${folder}/`))) || []
    for (const name of names) {
      if (name === '**') {
        for (const folder of paths) {
          const children = inside(folder).flatMap((child) => (isSkippedFolder(child) ? [] : `${folder}/${child}`))
          paths.push(...children.slice(0, MAX_EXPANSIONS).filter(isFolder))
        }
      } else if (/[*?[]/.test(name) && !existsSync(`${paths[0]}/${name}`)) {
        const matches = matcher(name)
        const fits = (child: string): boolean => matches(child) && (name.startsWith('.') || !child.startsWith('.'))
        paths = paths.flatMap((folder) => inside(folder).flatMap((child) => (fits(child) ? `${folder}/${child}` : [])))
      } else paths = paths.map((folder) => `${folder}/${name}`)
    }
    return paths.slice(0, MAX_EXPANSIONS).filter((path) => existsSync(path))
  }

  /** The guarded files and the links under a folder, nearest first. */
  async #walk(top: string): Promise<{ path: string; isLink: boolean }[]> {
    const files: { path: string; isLink: boolean }[] = []
    const folders = [top]
    const limit = this.#local(top).startsWith('..') ? MAX_FOLDERS_OUTSIDE : MAX_FOLDERS
    for (const folder of folders) {
      for (const entry of await readdir(folder, { withFileTypes: true }).catch(() => [])) {
        const path = join(folder, entry.name)
        if (!entry.isDirectory()) {
          if (entry.isSymbolicLink() || this.assetAt(path)) files.push({ path, isLink: entry.isSymbolicLink() })
        } else if (folders.length < limit && !isSkippedFolder(entry.name)) folders.push(path)
      }
    }
    return files
  }

  /** A path is guarded by where it leads, or else by what it is called. */
  #hit(path: string, follows: boolean, direct: boolean): Hit[] {
    const named = join(realTarget(dirname(path)), basename(path))
    const places = [...(follows ? [realTarget(path)] : []), named, resolve(path)]
    const place = places.find((one) => this.assetAt(one) === 'hidden') ?? places.find((one) => this.assetAt(one))
    const asset = place && this.assetAt(place)
    return asset ? [{ path: this.#local(place), asset, exists: existsSync(path), direct }] : []
  }

  /** Tests a file against a filter, given its path from the folder searched. */
  #admits({ only = [], except = [], patterns, skipsIgnored }: Filter): (path: string, inner: string) => boolean {
    const [isWanted, isLeftOut] = [covering(only), covering(except)]
    const rules = skipsIgnored && repositoryTop(this.#root) ? new IgnoreRules(this.#root) : undefined
    return (path, inner) => {
      const local = this.#local(path)
      if (isLeftOut([inner, local]) || (only.length > 0 && !isWanted([inner, local]))) return false
      if (inner.includes('/') && !local.startsWith('..') && rules?.ignores(local)) return false
      const text = patterns && this.read('.', path)
      return text === undefined || !patterns || patterns.some((pattern) => mayMatch(pattern, text))
    }
  }

  /** What a touch reaches, of the kinds asked for. */
  async hits({ how, dir, path: typed, within }: Touch, wanted: readonly Asset[]): Promise<Hit[]> {
    if (typed === '' || typed.length > MAX_PATH_CHARS || /[\0\n]/.test(typed)) return []
    const isWanted = ({ asset }: Hit): boolean => wanted.includes(asset)
    const hits: Hit[][] = []
    const admits = this.#admits(within ?? {})
    for (const word of new Set([typed, ...expandBraces(typed)])) {
      const literal = this.#absolute(dir, word)
      const direct = existsSync(literal) || !/[*?[]/.test(word + dir)
      const matches = direct ? [literal] : this.#glob(literal)
      // A glob that matches nothing still shows where it was aimed.
      if (matches.length === 0 || (how === 'list' && !direct)) hits.push(this.#hit(literal, false, true))
      for (const path of how === 'list' && !direct ? [] : matches) {
        const own = this.#hit(path, how !== 'remove', direct).filter(isWanted)
        if (!isFolder(path)) hits.push(own.filter(() => direct || admits(path, basename(path))))
        else if (direct) hits.push(own.filter(({ asset }) => asset === 'hidden'))
        if (!within || within.depth === 0 || how === 'list' || !isFolder(path)) continue
        const top = realTarget(path)
        // Removing a link to a folder leaves the folder as it is.
        if (how === 'remove' && !word.endsWith('/') && top !== join(realTarget(dirname(path)), basename(path))) continue
        if (!this.#walks.has(top)) this.#walks.set(top, this.#walk(top))
        for (const { path: file, isLink } of (await this.#walks.get(top)) ?? []) {
          const inner = slashed(relative(top, file))
          if (inner.split('/').length > (within.depth ?? Infinity)) continue
          const asset = this.assetAt(file)
          const follows = isLink && how !== 'remove' && within.followsLinks === true
          if (!follows && !(asset && wanted.includes(asset))) continue
          const inside = this.#hit(file, follows, false).filter((hit) => hit.exists && isWanted(hit))
          if (inside.length > 0 && admits(file, inner)) hits.push(inside)
        }
      }
    }
    return hits.flat().filter(isWanted)
  }
}
