/** What a command inherits from the shell that it runs in, and the commands that change it or start another shell. */

import { words } from '../base/words.ts'
import { resolvePath } from './paths.ts'
import type { Step } from './step.ts'

export type Dialect = 'bash' | 'pwsh'

/** A folder or a variable's value is at most this long. */
export const MAX_VALUE_CHARS = 1000

const SHELLS = words('bash sh zsh dash ksh ash')
const CD = words('cd chdir pushd popd set-location sl push-location pop-location')

/** The folder of the shell itself. */
const HERE = /^(?:\$PWD\b|\$\{PWD\}|\$\(pwd(?: -[LP])?\)|`pwd`)/
const RESOLVED = /^\$\((?:realpath|readlink -f) "?([^\s"$`()]+)"?\)/
/** The top of the repository, as a folder that is yet to be located. */
export const TOP = '$(git rev-parse --show-toplevel)'

/** The state of one shell. A subshell gets a copy. */
export interface Shell {
  dialect: Dialect
  dir: string
  earlierDirs: readonly string[]
  variables: Map<string, string>
  /** The folders that variables were set to by `$(pwd)`. */
  places: ReadonlyMap<string, string>
  /** The steps whose exit code a variable holds. `?` is the last statement's. */
  statuses: Map<string, Step[]>
  errexit: boolean
  pipefail: boolean
  wrappers: readonly string[]
  /** As `Step.setting`, for every step that it runs. */
  setting: readonly string[]
  /** It runs text from inside another step's words. */
  isInner: boolean
}

/** A subshell. */
export function fork(shell: Shell): Shell {
  return { ...shell, variables: new Map(shell.variables), statuses: new Map(shell.statuses) }
}

/** Applies what a step does to its own shell: its options, its folder and its exported variables. */
export function update(shell: Shell, step: Step): void {
  const { program, args } = step
  if (program === 'set') setOptions(args, shell)
  if (CD.has(program)) changeFolder(step, shell)
  if (program === '' || program === 'export') notePlaces(step, shell)
  if (/^(?:export|unset|source|\.)$/.test(program)) shell.setting = [...shell.setting, program, ...args]
}

/** Applies the flags of `set`, or of a shell's command line. */
export function setOptions(args: readonly string[], shell: Shell): void {
  args.forEach((arg, index) => {
    const on = !(/^[-+]/.test(arg) ? arg : args[index - 1])?.startsWith('+')
    if (arg === 'errexit' || (/^[-+][a-z]+$/.test(arg) && arg.includes('e'))) shell.errexit = on
    if (arg === 'pipefail') shell.pipefail = on
  })
}

function notePlaces({ env }: Step, shell: Shell): void {
  if (env.length === 0) return
  const places = new Map(shell.places)
  for (const name of env) {
    const value = shell.variables.get(name) ?? ''
    if (HERE.test(value)) places.set(name, resolvePath(shell.dir, value.replace(HERE, '.')))
    else places.delete(name)
  }
  shell.places = places
}

/** The folder that `cd` goes to. What only running the command would show is left as typed. */
function destinationOf(target: string, { words = [] }: Step, { dir, places }: Shell): string {
  const [, name = '', below = ''] = /^\$\{?(\w+)\}?(\/.*)?$/.exec(words.at(-1) ?? '') ?? []
  const place = places.get(name)
  if (place !== undefined) return resolvePath(place, `.${below}`)
  const known = target
    .replace(HERE, '.')
    .replace(RESOLVED, '$1')
    .replace(/^\$(?:HOME\b|\{HOME\})/, '~')
    .replace(/^(?:\$\(|`)git rev-parse --show-toplevel(?: 2> ?\/dev\/null)?(?: \|\| (?:pwd|echo \.))?[)`]/, () => TOP)
  return known === TOP ? '.' : resolvePath(dir, known)
}

function changeFolder(step: Step, shell: Shell): void {
  const { program, args } = step
  const target = args.find((arg) => !/^(?:-.|\/d$)/.test(arg)) ?? '~'
  const { dir, earlierDirs } = shell
  if (program.startsWith('pop') || /^(?:-|\$OLDPWD)$/.test(target)) {
    shell.dir = earlierDirs.at(-1) ?? dir
    shell.earlierDirs = earlierDirs.slice(0, -1)
    return
  }
  shell.dir = destinationOf(target, step, shell)
  shell.earlierDirs = [...earlierDirs, dir]
  if (shell.dir.length > MAX_VALUE_CHARS) throw new RangeError('folder too long')
}

/** The commands that a shell started by this step is given as text. Flags after a script's name are that script's. */
export function innerScript({ program, args, script }: Step): { text: string; dialect: Dialect } | undefined {
  if (program === 'eval') return { text: args.join(' '), dialect: 'bash' }
  const isOption = (arg: string): boolean => /^(?:-(?!-?(?:rc|init-)?file$)|\/\w$|bypass$)/i.test(arg)
  if (SHELLS.has(program)) {
    const at = args.findIndex((arg, index) => !isOption(arg) && !/^[-+]\w*o$/.test(args[index - 1] ?? ''))
    const given = /^-(?=.*c)[a-z]+$/.test(args[at - 1] ?? '') ? args[at] : undefined
    const text = at < 0 ? script : given
    return text === undefined ? undefined : { text, dialect: 'bash' }
  }
  if (program !== 'pwsh' && program !== 'powershell' && program !== 'cmd') return undefined
  const at = args.findIndex((arg) => /^(?:-c|-command|\/c)$/i.test(arg))
  return at >= 0 && args.slice(0, at).every(isOption)
    ? { text: args.slice(at + 1).join(' '), dialect: 'pwsh' }
    : undefined
}
