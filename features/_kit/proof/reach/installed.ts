/** Whether a changed manifest asks for a dependency that is not installed. Only what the change asks for is looked up. */
import { posix, resolve } from 'node:path'
import { toml } from '../../base/libraries.ts'
import { upFrom } from '../../base/paths.ts'
import { packagesOf } from './packages.ts'
import { entriesOf, field, parsed, type Survey } from './survey.ts'
import { satisfies } from './versions.ts'

const REQUIREMENTS = /(?:^|\/)requirements(?:[/_.-]?(?:base|common|main|prod|dev|tests?))?\.txt$/
const REQUIREMENT = /^([A-Za-z\d][\w.-]*)(?:\[[^\]]*\])?\s*((?:[<>=!~]=?=?\s*[\w.*]+\s*,?\s*)*)(?:\\|#.*)?$/

/** Readers of the packages that a manifest asks for, each with its range of versions. */
const MANIFESTS = new Map([
  ['package.json', nodeWants],
  ['package-lock.json', lockWants],
  ['pyproject.toml', projectWants],
])

/** Whether this file is a manifest whose change names a package, or a version, that the workspace lacks. */
export async function isNotInstalled(survey: Survey, path: string): Promise<boolean> {
  const name = posix.basename(path)
  const read = REQUIREMENTS.test(path) ? listWants : MANIFESTS.get(name)
  if (!read) return false
  const before = read(await survey.project.original(path))
  await survey.pause()
  const asked = [...read(survey.text(path))].filter(([name, range]) => before.get(name) !== range)
  if (asked.length === 0) return false
  const dir = posix.dirname(path)
  const versionOf = name.endsWith('.json') ? await nodeModules(survey, dir) : virtualenv(survey, dir)
  if (!versionOf) return false
  for (const [name, range] of asked) {
    const version = versionOf(name)
    if (version === undefined || satisfies(version, range) === false) return true
    await survey.pause()
  }
  return false
}

function nodeWants(text: string | undefined): Map<string, string> {
  const json = parsed(text)
  const wants = ['dependencies', 'devDependencies'].flatMap((key) => entriesOf(field(json, key)))
  return new Map(
    wants
      .map(([name, range]) => [name, String(range)] as const)
      .filter(([, range]) => !/^(?:workspace|file|link|portal):/.test(range)),
  )
}

function lockWants(text: string | undefined): Map<string, string> {
  const wants = new Map<string, string>()
  for (const [place, entry] of entriesOf(field(parsed(text), 'packages'))) {
    const isSure =
      place.startsWith('node_modules/') && !['optional', 'devOptional', 'peer', 'link'].some((key) => field(entry, key))
    if (isSure) wants.set(place.slice('node_modules/'.length), String(field(entry, 'version')))
  }
  return wants
}

const normalised = (name: string): string => name.toLowerCase().replace(/[_.-]+/g, '_')

/** Requirements with a marker or an address are left out, since they may rightly be absent. */
function listWants(text: string | undefined): Map<string, string> {
  const matches = (text ?? '').split('\n').map((line) => REQUIREMENT.exec(line.trim().slice(0, 200)))
  return new Map(matches.flatMap((match) => (match ? [[normalised(match[1] ?? ''), match[2]?.trim() ?? '']] : [])))
}

function projectWants(text: string | undefined): Map<string, string> {
  const project = parsed(text, (text) => toml().parse(text))
  const wants = listWants(
    entriesOf(field(project, 'project', 'dependencies'))
      .map(([, line]) => line)
      .join('\n'),
  )
  for (const [name, range] of entriesOf(field(project, 'tool', 'poetry', 'dependencies')))
    if (name !== 'python' && typeof range === 'string') wants.set(normalised(name), range)
  return wants
}

/** Gives the installed version of a package, an empty one if it cannot be told, and undefined if it is absent. */
type Lookup = (name: string) => string | undefined

async function nodeModules(survey: Survey, dir: string): Promise<Lookup | undefined> {
  const folders = upFrom(resolve(survey.project.root, dir).replaceAll('\\', '/'))
  // Yarn's Plug'n'Play and Deno keep packages elsewhere.
  if (folders.some((folder) => survey.stat(`${folder}/.pnp.cjs`) || survey.stat(`${folder}/deno.json`)))
    return undefined
  const own = new Set((await packagesOf(survey)).map(({ name }) => name))
  return (name) => {
    if (own.has(name)) return ''
    const place = folders.map((folder) => `${folder}/node_modules/${name}`).find((path) => survey.stat(path))
    return place && String(field(parsed(survey.text(`${place}/package.json`)), 'version') ?? '')
  }
}

/** The folders of installed packages in one virtualenv. */
export function sitesOf(survey: Survey, home: string): string[] {
  return [`${home}/Lib`, ...survey.list(`${home}/lib`).map(({ name }) => `${home}/lib/${name}`)]
    .map((lib) => `${lib}/site-packages`)
    .filter((site) => survey.stat(site))
}

/** The folders of installed packages in the virtualenv nearest to a folder, if the workspace has one. */
export function sitePackagesOf(survey: Survey, dir: string): string[] {
  const homes = upFrom(dir).flatMap((folder) =>
    ['.venv', 'venv', 'env', '.env'].map((name) => posix.join(folder, name)),
  )
  return survey.once(
    `sites ${dir}`,
    () => homes.map((home) => sitesOf(survey, home)).find((sites) => sites.length > 0) ?? [],
  )
}

function virtualenv(survey: Survey, dir: string): Lookup | undefined {
  const sites = sitePackagesOf(survey, dir)
  if (!sites[0]) return undefined
  const settings = survey.text(sites[0].replace(/(?:Lib|lib\/[^/]+)\/site-packages$/, 'pyvenv.cfg'))
  const isOpen = /include-system-site-packages *= *true/.test(settings ?? '')
  const versions = new Map<string, string>()
  for (const { name } of sites.flatMap((site) => survey.list(site))) {
    const [, project = name, version = ''] =
      /^(.+?)(?:-(\d[^-]*).*?)?\.(?:dist-info|egg-info|egg-link|py)$/.exec(name) ?? []
    if (!versions.get(normalised(project))) versions.set(normalised(project), version)
  }
  return (name) => versions.get(name) ?? (isOpen ? '' : undefined)
}
