// Installs whatever is missing, inside this checkout, then runs Bun with the given arguments. Needs Node 20 and npm.
import { spawnSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { fileURLToPath } from 'node:url'

const root = fileURLToPath(new URL('..', import.meta.url))
const at = (path) => join(root, path)
const bins = ['.runtime/node/bin', '.runtime/node_modules/node/bin', 'node_modules/.bin'].map(at)
const options = { cwd: root, env: { ...process.env, PATH: [...bins, process.env.PATH].join(delimiter) } }

function run(command, ...args) {
  console.error(`setup: ${command} ${args.join(' ')}`)
  return spawnSync(command, args, { ...options, stdio: ['ignore', 2, 2] }).status === 0
}

function stop(problem) {
  console.error(`setup: ${problem}`)
  process.exit(1)
}

/** Installs from a lockfile, unless the folder beside it was already installed from this very one. */
function install(folder, lockfile, ...command) {
  const stamp = at(`${folder}/node_modules/.installed`)
  const wanted = createHash('sha256')
    .update(readFileSync(at(`${folder}/${lockfile}`)))
    .digest('hex')
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === wanted) return
  if (!run(...command)) stop(`could not install the packages in ${lockfile}`)
  writeFileSync(stamp, wanted)
}

/** DSH needs Node 22.19 or later, and does not support the odd release 23. */
function nodeWillDo() {
  const { stdout } = spawnSync('node', ['-p', 'process.versions.node'], { ...options, encoding: 'utf8' })
  const [major, minor] = (stdout ?? '').split('.').map(Number)
  return major >= 24 || (major === 22 && minor >= 19)
}

install('.', 'package-lock.json', 'npm', 'ci', '--include=dev')
// npm never finishes resolving DSH's peers, so the pinned DSH has its own manifest, and Bun installs it.
install('tests/dsh', 'bun.lock', 'bun', 'install', '--cwd', 'tests/dsh', '--frozen-lockfile')

if (!nodeWillDo()) {
  mkdirSync(at('.runtime'), { recursive: true })
  run('micromamba', 'create', '-qy', '-p', at('.runtime/node'), '--override-channels', '-c', 'conda-forge', 'nodejs=24')
}
if (!nodeWillDo()) {
  writeFileSync(at('.runtime/package.json'), '{ "dependencies": { "node": "24" }, "allowScripts": { "node": true } }\n')
  run('npm', 'install', '--prefix', '.runtime')
}
if (!nodeWillDo()) stop('DSH needs Node 22.19 or later, and none could be installed. Put one on PATH and try again.')

const args = process.argv.slice(2)
// Ctrl-C reaches Bun too, which cleans up before this script ends.
process.on('SIGINT', () => undefined)
if (args.length > 0) process.exit(spawnSync('bun', args, { ...options, stdio: 'inherit' }).status ?? 1)
