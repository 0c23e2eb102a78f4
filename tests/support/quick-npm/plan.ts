/**
 * Prints the shell commands that the tests' `npm` runs. npm takes longer to load than a fixture's tests take to run, so
 * a plain `npm test` or `npm run NAME` prints npm's banner and runs the script. All else goes to the real npm.
 */
import { existsSync, readFileSync } from 'node:fs'
import { delimiter, dirname, join } from 'node:path'

/** Settings that have no bearing on how a script is run. */
const HARMLESS = /^npm_config_(?:cache|logs_dir|registry|update_notifier|verify_deps_before_run)$/i

const quoted = (text) => `'${text.replaceAll("'", `'\\''`)}'`
const isInPackage = (folder) =>
  existsSync(join(folder, 'package.json')) || (folder !== dirname(folder) && isInPackage(dirname(folder)))

function manifest() {
  try {
    return JSON.parse(readFileSync('package.json', 'utf8')) ?? {}
  } catch {
    return {}
  }
}

/** What npm would do, if nothing but one script of this folder's manifest decides it. */
function plainRun(args) {
  const event = /^(?:run |(?=test$))([\w:]+)$/.exec(args.join(' '))?.[1]
  const { name, version, scripts, ...more } = manifest()
  const script = event && scripts?.[event]
  const isPlain =
    typeof script === 'string' &&
    /^\S.*\S$/.test(script) &&
    !script.includes('npm_') &&
    !scripts[`pre${event}`] &&
    !scripts[`post${event}`] &&
    Object.keys(more).every((key) => ['type', 'main', 'private'].includes(key)) &&
    Object.keys(process.env).every((key) => !/^npm_config_/i.test(key) || HARMLESS.test(key)) &&
    !existsSync('.npmrc') &&
    !isInPackage(dirname(process.cwd()))
  if (!isPlain) return undefined
  const banner = `\n> ${name && version ? `${name}@${version} ` : ''}${event}\n> ${script}\n\n`
  return `printf %s ${quoted(banner)}
    export PATH="$PWD/node_modules/.bin:$PATH" npm_lifecycle_event=${event}
    exec sh -c ${quoted(script)}`
}

function realNpm() {
  const others = process.env.PATH.split(delimiter).filter((folder) => !existsSync(join(folder, 'plan.ts')))
  return `exec ${quoted(Bun.which('npm', { PATH: others.join(delimiter) }))} "$@"`
}

const [project, ...args] = process.argv.slice(2)
process.chdir(project)
console.log(plainRun(args) ?? realNpm())
