/**
 * Keeps `vendor/ponytail/` equal to the npm release pinned in `vendor/ponytail.json`.
 *
 *   npm run ponytail:check               reports drift, and changes nothing
 *   npm run ponytail:pin -- <version>    installs that release, records its hashes and fills the folder
 */
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { parse } from 'yaml'
import { messageOf } from '../_kit/base/index.ts'
import { findDrift, sha256 } from './assets.ts'

const ROOT = join(import.meta.dirname, '../..')
const PACKAGE = '@dietrichgebert/ponytail'
const UPSTREAM = join(ROOT, 'node_modules', PACKAGE)
const FOLDER = join(ROOT, 'vendor/ponytail')
const PIN = join(ROOT, 'vendor/ponytail.json')
const MODULES = ['hooks/ponytail-config.js', 'hooks/ponytail-instructions.js']
const USAGE = 'usage: npm run ponytail:check, or npm run ponytail:pin -- <exact version>'

interface Pin {
  package: string
  version: string
  sha256: Record<string, string>
}

const readJson = <T>(path: string): T => JSON.parse(readFileSync(path, 'utf8'))
const toJson = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`

/** The installed release: its version, and what the folder should hold. */
function readUpstream(): { version: string; files: Map<string, Buffer | string> } {
  if (!existsSync(UPSTREAM)) throw new Error(`${PACKAGE} is not installed. Run npm install.`)
  const read = (name: string): Buffer => readFileSync(join(UPSTREAM, name))
  const skills = readdirSync(join(UPSTREAM, 'skills')).sort()
  const fileOf = (skill: string): string => `skills/${skill}/SKILL.md`
  const describe = (skill: string): string => parse(String(read(fileOf(skill))).split(/^---$/m)[1] ?? '').description
  const files = new Map<string, Buffer | string>()
  for (const name of ['LICENSE', ...MODULES, ...skills.map(fileOf)]) files.set(name, read(name))
  // Upstream's modules are CommonJS inside our ESM package.
  files.set('package.json', toJson({ type: 'commonjs' }))
  // The front matter is read here, so that start-up needs no YAML parser.
  files.set('descriptions.json', toJson(Object.fromEntries(skills.map((skill) => [skill, describe(skill).trim()]))))
  return { version: readJson<Pin>(join(UPSTREAM, 'package.json')).version, files }
}

/** How the declared and the installed release differ from the pin. */
function upstreamDrift(pin: Pin): string[] {
  const { version, files } = readUpstream()
  const declared = readJson<{ devDependencies: Record<string, string> }>(join(ROOT, 'package.json')).devDependencies
  if (declared[PACKAGE] !== pin.version) return [`package.json asks for ${declared[PACKAGE]}, not ${pin.version}`]
  if (version !== pin.version) return [`${version} is installed, not ${pin.version}`]
  return [...new Set([...files.keys(), ...Object.keys(pin.sha256)])]
    .filter((name) => sha256(files.get(name) ?? '') !== pin.sha256[name])
    .map((name) => `the installed package's ${name} differs from the pin`)
}

function strays(pin: Pin): string[] {
  const names = existsSync(FOLDER) ? readdirSync(FOLDER, { recursive: true, encoding: 'utf8' }) : []
  return names.filter((name) => statSync(join(FOLDER, name)).isFile() && !(name.replaceAll('\\', '/') in pin.sha256))
}

function folderDrift(pin: Pin): string[] {
  const drift = [...findDrift(FOLDER, pin.sha256), ...strays(pin).map((name) => `${name} is not in the pin`)]
  return drift.map((problem) => `vendor/ponytail/${problem}`)
}

function refuseDrift(drift: readonly string[], remedy: string): void {
  if (drift.length > 0) throw new Error([`${PACKAGE} has drifted:`, ...drift, remedy].join('\n  '))
}

function checkUpstream(): Pin {
  const pin = readJson<Pin>(PIN)
  refuseDrift(upstreamDrift(pin), 'Run npm ci to restore the pinned release, or npm run ponytail:pin -- <version>.')
  return pin
}

/** Fills `vendor/ponytail/` from the installed package, and throws if that is not the pinned release. */
export function prepare(): void {
  if (folderDrift(checkUpstream()).length === 0) return
  rmSync(FOLDER, { recursive: true, force: true })
  for (const [name, bytes] of readUpstream().files) {
    mkdirSync(dirname(join(FOLDER, name)), { recursive: true })
    writeFileSync(join(FOLDER, name), bytes)
  }
}

function check(): string {
  const pin = checkUpstream()
  refuseDrift(folderDrift(pin), 'Run npm run build to fill the folder again.')
  return `${Object.keys(pin.sha256).length} files match ${PACKAGE}@${pin.version}.`
}

function movePin(wanted: string): string {
  const install = ['npm', 'install', '--save-dev', '--save-exact', '--ignore-scripts', `${PACKAGE}@${wanted}`]
  if (!Bun.spawnSync(install, { cwd: ROOT, stderr: 'inherit' }).success) {
    throw new Error(`npm could not install ${PACKAGE}@${wanted}, so the pin has not moved.`)
  }
  const { version, files } = readUpstream()
  const hashes = Object.fromEntries([...files].map(([name, bytes]) => [name, sha256(bytes)]))
  writeFileSync(PIN, toJson({ package: PACKAGE, version, sha256: hashes } satisfies Pin))
  prepare()
  return `Pinned ${PACKAGE}@${version}. Read the changes in vendor/ponytail/, then run npm test.`
}

if (import.meta.main) {
  const [action, version = ''] = process.argv.slice(2)
  try {
    if (action === 'check') console.log(check())
    else if (action === 'pin' && /^\d+\.\d+\.\d+(?:-[\w.-]+)?$/.test(version)) console.log(movePin(version))
    else throw new Error(USAGE)
  } catch (error) {
    console.error(`ponytail: ${messageOf(error)}`)
    process.exit(1)
  }
}
