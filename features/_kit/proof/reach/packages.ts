/** The packages of one workspace, and which depend on which, from their manifests. */
import { posix } from 'node:path'
import { upFrom } from '../../base/paths.ts'
import { words } from '../../base/words.ts'
import { entriesOf, field, isWithin, parsed, type Source, type Survey } from './survey.ts'

const MANIFESTS = words(`package.json pyproject.toml setup.py Cargo.toml go.mod pom.xml build.gradle build.gradle.kts
  composer.json Gemfile Package.swift`)
const NAME = /^module +(\S+)|^[ \t]*name *= *["']([^"'\n]+)/m
const ALIASES = /\b(?:alias|moduleNameMapper|tsconfigPaths|conditions|customConditions)\b|"paths"/
/** Aliases that are not a plain list, or conditions for `exports`. */
const COMPUTED_ALIASES = /\b(?:alias|moduleNameMapper)\b(?!["']?: *[{[](?![^}\]]*\.\.\.))|\bconditions\b/
const READS_TSCONFIG = /ts-?(?:config)?-?paths|pathsToModuleNameMapper|next\/jest|@nx\/|@nrwl\//i
const ALIAS_FILES = /^(?:(?:vite|vitest|jest|babel)\.[\w.-]+|[tj]sconfig[\w.-]*\.json|\.babelrc|package\.json)$/

export interface Package {
  dir: string
  /** As code and other manifests spell it; the folder's name if the manifest gives none. */
  name: string
  /** The text of its manifests. */
  manifest: string
  /** Its package.json, parsed. */
  json: unknown
}

function packageIn(survey: Survey, dir: string): Package | undefined {
  return survey.once(`package ${dir}`, () => {
    const texts = [...MANIFESTS].flatMap((name) => survey.text(posix.join(dir, name)) ?? [])
    if (texts.length === 0 && dir !== '.') return undefined
    const manifest = texts.join('\n')
    const json = parsed(survey.text(posix.join(dir, 'package.json')))
    const [, module, assigned] = NAME.exec(manifest) ?? []
    return { dir, name: String(module ?? field(json, 'name') ?? assigned ?? posix.basename(dir)), manifest, json }
  })
}

/** The package that a folder belongs to: the nearest with a manifest, or else the workspace itself. */
export function packageOf(survey: Survey, dir: string): Package {
  for (const folder of upFrom(dir)) {
    const found = packageIn(survey, folder)
    if (found) return found
  }
  return packageOf(survey, '.')
}

/** Every package of the workspace. */
export function packagesOf(survey: Survey): Promise<Package[]> {
  return survey.once('packages', async () => {
    const found = new Set<Package>()
    for (const path of await survey.filter((path) => MANIFESTS.has(path.slice(path.lastIndexOf('/') + 1)))) {
      found.add(packageOf(survey, posix.dirname(path)))
      await survey.pause()
    }
    return [...found]
  })
}

/** Whether one of `users` is `used`, lies inside it, or names it in a manifest, directly or through others. */
export async function dependsOn(survey: Survey, users: Iterable<Package>, used: Package): Promise<boolean> {
  const all = await packagesOf(survey)
  const lastWord = (name: string): string => posix.basename(name).replaceAll('_', '-')
  const queue = new Set(users)
  for (const user of queue) {
    if (isWithin(used.dir, user.dir)) return true
    // A workspace's list of members says where packages are, and not what the root uses.
    const wants = user.manifest.replace(/\b(?:members|workspaces)"? *[=:] *\[[^\]]*\]/g, '')
    const named = new Set(wants.replaceAll('_', '-').split(/[^\p{L}\d-]+/u))
    for (const other of all) if (named.has(lastWord(other.name)) || named.has(lastWord(other.dir))) queue.add(other)
    await survey.pause()
  }
  return false
}

/** The files that importing a JavaScript package, or a path inside it, may load under any condition. */
export function entryPoints({ dir, json }: Package, subpath: string): string[] {
  const leaves = (value: unknown): string[] =>
    typeof value === 'string'
      ? [value]
      : entriesOf(value).flatMap(([key, inner]) => (key === 'types' ? [] : leaves(inner)))
  const exported = field(json, 'exports')
  const bySubpath = entriesOf(exported).filter(([key]) => key.startsWith('.'))
  const wanted = subpath ? `./${subpath}` : '.'
  const listed = bySubpath.flatMap(([key, value]) => {
    const [start = '', end] = key.split('*')
    if (end === undefined) return key === wanted ? leaves(value) : []
    if (!wanted.startsWith(start) || !wanted.endsWith(end)) return []
    return leaves(value).map((leaf) => leaf.replace('*', wanted.slice(start.length, wanted.length - end.length)))
  })
  const main = leaves([bySubpath.length > 0 ? undefined : exported, field(json, 'main'), field(json, 'module')])
  const found = listed.length > 0 ? listed : subpath ? [subpath] : main.length > 0 ? main : ['index']
  return found.map((path) => posix.join(dir, path))
}

/** The files, in a folder and above it, that set up a runner or a compiler. */
function settingsFor(survey: Survey, dir: string): Source[] {
  return upFrom(dir).flatMap((folder) =>
    survey.once(`settings ${folder}`, () =>
      survey
        .list(folder)
        .filter(({ name }) => ALIAS_FILES.test(name))
        .map(({ name }) => ({ path: name, text: survey.text(posix.join(folder, name)) ?? '' })),
    ),
  )
}

/** Whether a runner or compiler, as set up for this folder, may send an import somewhere other than Node would. */
export function hasAliases(survey: Survey, dir: string): boolean {
  return survey.once(`aliases ${dir}`, () => settingsFor(survey, dir).some(({ text }) => ALIASES.test(text)))
}

/**
 * Whether a runner may load a package's source in place of its build. The `paths` of tsconfig.json are for the type
 * checker: of the `runners`, Vitest and Jest follow them only with a plug-in, and Node's only through a loader.
 */
export function isSentToSource(survey: Survey, dir: string, owner: Package, runners: readonly string[]): boolean {
  const settings = settingsFor(survey, dir)
  const isCompilers = ({ path }: Source): boolean => /^[tj]sconfig/.test(path)
  const own = settings.filter((file) => !isCompilers(file))
  const hasLoader = own.some(({ text }) => /"(?:tsx|@swc-node\/register)":/.test(text))
  const ignoresPaths = (runner: string): boolean =>
    /^(?:vitest|jest)\b/.test(runner) ||
    (!hasLoader && /^(?:node|mocha|ava|tape|uvu)\b(?!.*(?<!\.)\btsx\b)/.test(runner))
  const readsPaths =
    runners.length === 0 || !runners.every(ignoresPaths) || own.some(({ text }) => READS_TSCONFIG.test(text))
  if (readsPaths && settings.some((file) => isCompilers(file) && ALIASES.test(file.text))) return true
  const names = [owner.name.replace(/\/.*/, ''), ...owner.dir.split('/').map((folder) => `${folder}/`)]
  return own.some(({ text }) => {
    const aliases = /\b(?:alias|moduleNameMapper)\b[\s\S]*/.exec(text)?.[0] ?? ''
    return COMPUTED_ALIASES.test(text) || names.some((name) => aliases.includes(name))
  })
}
