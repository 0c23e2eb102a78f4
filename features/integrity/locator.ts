/** Finds the guarded files behind a path as typed: through braces, globs, links and folders. */
import { existsSync, readdirSync, statSync } from 'node:fs'
import { readdir } from 'node:fs/promises'
import { homedir } from 'node:os'
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path'
import { isInside, isSkippedFolder, picomatch } from '../_kit/base/index.ts'
import {
  attempt,
  IgnoreRules,
  isDue,
  readBytes,
  realTarget,
  repositoryTop,
  rest,
  stateOf,
} from '../_kit/proof/index.ts'
import type { Asset, Classify } from './assets.ts'
import { mayMatch } from './search.ts'
import type { Filter, Touch } from './touch.ts'

const MAX_PATH_CHARS = 1024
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

/** How many more files one call may have looked at on its behalf. */
export interface Budget {
  left: number
}

interface Entry {
  path: string
  asset: Asset | undefined
  isLink: boolean
}

const slashed = (path: string): string => path.replaceAll(sep, '/')
const isFolder = (path: string): boolean =>
  attempt(() => statSync(path, { throwIfNoEntry: false })?.isDirectory()) ?? false

function matcher(glob: string): (path: string) => boolean {
  const isTame = glob.split('/').every((name) => name.split(/\*+/).length <= MAX_STARS + 1)
  const safe = isTame && glob.split('**').length <= MAX_STARS ? glob.replace(/[()|+]/g, '\\$&') : '**'
  return attempt(() => picomatch()(safe, { dot: true, noextglob: true, nonegate: true })) ?? (() => false)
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
  const matchers = globs.slice(0, MAX_BRACES).map((glob) => matcher(glob.replace(/^\.?\/|\/$/g, '')))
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
  readonly #walks = new Map<string, Promise<Entry[]>>()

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

  /** The one name of a file, however a path spells it. */
  real(path: string): string {
    return realTarget(this.#absolute('.', path))
  }

  /** The text of a file, unless it is very large or no regular file. */
  read(dir: string, path: string): string | undefined {
    if (path.length > MAX_PATH_CHARS) return undefined
    return readBytes(realTarget(this.#absolute(dir, path)))?.toString()
  }

  /** The workspace-relative path of a file that was written after a moment. */
  writtenSince(dir: string, path: string, moment: number): string | undefined {
    if (path.length > MAX_PATH_CHARS) return undefined
    const file = realTarget(this.#absolute(dir, path))
    return (stateOf(file)?.mtime ?? 0) > moment ? this.#local(file) : undefined
  }

  #glob(pattern: string, budget: Budget): string[] {
    const [top = '', ...names] = pattern.split('/')
    let paths = [top]
    const inside = (folder: string): string[] => {
      const children = (budget.left > 0 && attempt(() => readdirSync(`${folder}/`))) || []
      budget.left -= 1 + children.length
      return children
    }
    for (const name of names) {
      if (name === '**') {
        for (const folder of paths) {
          for (const child of inside(folder)) {
            if (!isSkippedFolder(child) && isFolder(`${folder}/${child}`)) paths.push(`${folder}/${child}`)
          }
        }
      } else if (/[*?[]/.test(name) && !existsSync(`${paths[0]}/${name}`)) {
        const matches = matcher(name)
        const fits = (child: string): boolean => matches(child) && (name.startsWith('.') || !child.startsWith('.'))
        paths = paths.flatMap((folder) => inside(folder).flatMap((child) => (fits(child) ? `${folder}/${child}` : [])))
      } else paths = paths.map((folder) => `${folder}/${name}`)
    }
    return paths.filter((path) => existsSync(path))
  }

  /** The guarded files and the links under a folder, nearest first. */
  async #walk(top: string): Promise<Entry[]> {
    const files: Entry[] = []
    const folders = [top]
    const limit = !isInside(top, this.#root) ? MAX_FOLDERS_OUTSIDE : MAX_FOLDERS
    for (const folder of folders) {
      for (const entry of await readdir(folder, { withFileTypes: true }).catch(() => [])) {
        const path = join(folder, entry.name)
        if (!entry.isDirectory()) {
          const [asset, isLink] = [this.assetAt(path), entry.isSymbolicLink()]
          if (asset || isLink) files.push({ path, asset, isLink })
        } else if (folders.length < limit && !isSkippedFolder(entry.name)) folders.push(path)
      }
    }
    return files
  }

  /** A path is guarded by where it leads, or else by what it is called. */
  #hit(path: string, follows: boolean, direct: boolean): Hit[] {
    const parent = realTarget(dirname(path))
    // What is put into a hidden folder changes that folder.
    if (this.assetAt(parent) === 'hidden' && !existsSync(path) && existsSync(parent))
      return this.#hit(parent, true, direct)
    const places = [...new Set([...(follows ? [realTarget(path)] : []), join(parent, basename(path)), resolve(path)])]
    const hits = places.flatMap((place) => {
      const asset = this.assetAt(place)
      return asset ? { path: this.#local(place), asset, exists: existsSync(path), direct } : []
    })
    const hidden = hits.find(({ asset }) => asset === 'hidden')
    return hidden ? [hidden] : hits.slice(0, 1)
  }

  /** Tests a file against a filter, given its path from the folder searched. */
  #admits({ only = [], except = [], patterns }: Filter): (path: string, inner: string) => boolean {
    const [isWanted, isLeftOut] = [covering(only), covering(except)]
    return (path, inner) => {
      const forms = [inner, this.#local(path)]
      if (isLeftOut(forms) || (only.length > 0 && !isWanted(forms))) return false
      const text = patterns && this.read('.', path)
      return !patterns || text === undefined || patterns.some((pattern) => mayMatch(pattern, text))
    }
  }

  /** The files that a touch reaches inside one folder. */
  async #inside(folder: string, filter: Filter, wanted: readonly Asset[], budget: Budget): Promise<Hit[]> {
    const top = realTarget(folder)
    const walk = this.#walks.get(top) ?? this.#walk(top)
    this.#walks.set(top, walk)
    const admits = this.#admits(filter)
    const start = this.#local(top)
    const rules =
      filter.skipsIgnored && isInside(top, this.#root) && repositoryTop(top) ? new IgnoreRules(this.#root) : undefined
    // A search that is pointed at an ignored folder does go through it.
    const skips = rules && !(start && rules.ignores(`${start}/`)) ? rules : undefined
    const hits: Hit[][] = []
    for (const { path, asset, isLink } of await walk) {
      const follows = isLink && filter.links !== undefined
      if (!follows && !(asset && wanted.includes(asset))) continue
      if (budget.left-- <= 0) break
      if (isDue()) await rest()
      const [inner, local] = [slashed(relative(top, path)), this.#local(path)]
      if (inner.split('/').length > (filter.depth ?? Infinity) || skips?.ignores(local)) continue
      if (follows && isFolder(path)) {
        if (filter.links === 'all') hits.push(await this.#inside(path, { ...filter, links: 'files' }, wanted, budget))
        continue
      }
      const own =
        follows || !asset
          ? this.#hit(path, true, false)
          : [{ path: local, asset, exists: existsSync(path), direct: false }]
      hits.push(own.filter((hit) => hit.exists && wanted.includes(hit.asset) && admits(path, inner)))
    }
    return hits.flat()
  }

  /** What a touch reaches, of the kinds asked for. */
  async hits({ how, dir, path: typed, within }: Touch, wanted: readonly Asset[], budget: Budget): Promise<Hit[]> {
    if (typed === '' || typed.length > MAX_PATH_CHARS || /[\0\n]/.test(typed) || budget.left <= 0) return []
    const hits: Hit[][] = []
    const follows = how !== 'remove'
    for (const word of new Set([typed, ...expandBraces(typed)])) {
      const literal = this.#absolute(dir, word)
      const exists = existsSync(literal)
      const direct = exists || !/[*?[]/.test(word + dir)
      budget.left--
      if (how === 'use' && direct && !exists) continue
      const matches = direct ? [literal] : how === 'list' ? [] : this.#glob(literal, budget)
      // A glob that matches nothing still shows where it was aimed.
      if (matches.length === 0) hits.push(this.#hit(literal, false, true))
      for (const path of matches) {
        if (budget.left <= 0) break
        budget.left -= word.split('/').length
        const own = this.#hit(path, follows, direct).filter(({ asset }) => wanted.includes(asset))
        if (!isFolder(path)) {
          hits.push(own.filter(() => direct || !within || this.#admits(within)(path, basename(path))))
          continue
        }
        if (direct) hits.push(own.filter(({ asset }) => asset === 'hidden'))
        // Removing a link to a folder leaves the folder as it is.
        if (!within || within.depth === 0 || how === 'list' || (!follows && stateOf(path)?.link)) continue
        hits.push(await this.#inside(path, follows ? within : { ...within, links: undefined }, wanted, budget))
      }
    }
    return hits.flat().filter(({ asset }) => wanted.includes(asset))
  }
}
