/** Names a shell step for a lesson. Only short names get through: anything that could be a value or prose becomes `…`. */
import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import { either, redact, words } from '../_kit/base/index.ts'
import { baseName, isAbsolute, maskArguments, resolvePath, type Step } from '../_kit/shell/index.ts'
import { family } from './cause.ts'

/** A command in names alone, and the folder that it ran in, unless that is the workspace's root. */
export interface Named {
  command: string
  dir?: string
}

export const CUT = '…'
const MAX_WORD_CHARS = 40
const MAX_WORDS = 7
const MAX_COMMAND_CHARS = 80
/** With more words than these in a row, a name or a list of tasks could be a sentence. */
const MAX_JOINED_WORDS = 4
const MAX_TASKS = 3

const SIGNS = /^[@.]?[\p{L}\d_./][\p{L}\d_./:@+,[\]<>=~-]*$|^\.$/u
const RANDOM = /\d{5}|(?=[a-f]*\d)[\da-f]{8}|(?:[a-z]+\d+){3}|\p{Lo}{9}|:\/\/|.@[a-z].*[.:]/iu
const FLAG = /^(?:--[a-z][a-zA-Z\d-]*|-[a-zA-Z]{1,3}\d{0,2}|-tags|-race|-timeout|-[DP][A-Za-z_.]+|--)$/
const LOOKS_LIKE_PATH = /\/|\.[a-z]{1,7}$|^\.$/
const PLAIN_VALUE = /^(?:\d{1,4}[a-z]?|[1-9]\d{0,2}000|true|false|on|off)$/i
/** The words that a program of unknown habits may be given. Any other could be a password. */
const VERBS = either(
  /build|compile|gen|generate|codegen|install|setup|init|prepare|bootstrap|configure|migrate|upgrade|seed/,
  /create|reset|clean|sync|fetch|start|restart|serve|up|run|test|check|push|dev|db|head|all/,
)
const VERB = new RegExp(`^${VERBS}(?:[:-][a-z]+)?$`)
/** Programs whose operands are tasks, packages or paths. */
const TAKES_NAMES = words(`npm pnpm yarn bun deno nx turbo lerna make gmake cmake ctest ninja meson just task mise rake
  cargo rustup go gradle gradlew mvn mvnw bazel dotnet swift mix pip uv poetry conda gem bundle composer brew apt
  apt-get nvm pyenv git docker docker-compose podman service systemctl venv mkdir rm cp ln touch chmod`)
const INTERPRETER = /^(?:(?:ba|z|da)?sh|source|\.|node|tsx|ts-node|python|ruby|perl|php|pwsh)$/
const RUNNER = /^(?:\w+ (?:run|exec|dlx)|npx|bunx|uvx|pnpx|xvfb-run)$/
/** Variables whose value is a place or a mode. Any other's value is left out, unless it is a small number or a switch. */
const TELLS_VALUE = /(?:PATH|_HOME|_DIR|_ENV|_MODE|_MODULE|_BACKEND|_OPTIONS|FLAGS)$|^(?:TZ|LANG|LC_\w+|CC|CXX)$/

/** The module of `python -m pytest`. */
export const moduleOf = ({ args }: Step): string | undefined => (args[0] === '-m' ? args[1] : undefined)
/** What a step really runs: `pytest` for `python3 -m pytest`. */
export const toolOf = (step: Step): string => family(moduleOf(step) ?? step.program)
/** The arguments of what a step really runs. */
export const argsOf = (step: Step): string[] => step.args.slice(moduleOf(step) ? 2 : 0)

/** The file that a step runs, if it is a script. */
export function scriptOf(step: Step): string | undefined {
  if (INTERPRETER.test(toolOf(step)) && !step.args.includes('--test'))
    return step.args.find((arg) => !arg.startsWith('-'))
  return step.path.includes('/') && !/(?:^|\/)\.?bin\//.test(step.path) ? step.path : undefined
}

/** A word or a path inside the workspace, if it can only be a name. */
export function nameWord(typed: string, root?: string): string | undefined {
  const word = isAbsolute(typed) ? resolvePath('.', typed, root) : typed.replaceAll('\\', '/')
  const isProse = word.split('/').some((part) => part.split(/[-_.:,+]+/).length > MAX_JOINED_WORDS)
  const isName = word.length <= MAX_WORD_CHARS && SIGNS.test(word) && !RANDOM.test(word) && !isProse
  return isName && !isAbsolute(word) && redact(word) === word && !word.includes('[redacted]') ? word : undefined
}

/** A flag, with its value only if that is a path, a small number or a switch, or `anyName` allows it. */
export function nameFlag(typed: string, anyName: boolean, root?: string): string | undefined {
  const [flag = '', value] = typed.split(/=(.*)/s)
  if (!FLAG.test(flag) || flag.length > MAX_WORD_CHARS || flag.split(/-+/).length > MAX_JOINED_WORDS + 1)
    return undefined
  return value === undefined ? flag : `${flag}=${nameValue(value, anyName, root) ?? CUT}`
}

/** A value that is a path, a small number or a switch; with `anyName`, any other name too. */
export function nameValue(value: string, anyName: boolean, root?: string): string | undefined {
  if (PLAIN_VALUE.test(value)) return value
  return anyName || LOOKS_LIKE_PATH.test(value) ? nameWord(value, root) : undefined
}

/** `TZ=UTC`, or `DATABASE_URL=…` where the value is not for telling. */
export function nameVariable(assignment: string, root?: string): string | undefined {
  const [name = '', value = ''] = assignment.split(/=(.*)/s)
  if (!/^\w+$/.test(name) || !nameWord(name)) return undefined
  const own = value.replace(new RegExp(`:?\\$\\{?${name}\\}?:?`), '')
  const searched = /^-[ILl]/.test(own) && nameWord(own.slice(2)) ? own : undefined
  const told = TELLS_VALUE.test(name)
    ? (nameFlag(own, false) ?? nameValue(own, true, root) ?? searched)
    : PLAIN_VALUE.exec(own)?.[0]
  const isSecret = redact(`${name}=${own}`).includes('[redacted]') || /PASS|PIN|KEY|TOKEN|SECRET/i.test(name)
  return `${name}=${told && !isSecret ? value.replace(own, told) : CUT}`
}

/** How a step is started: `python3`, `uv run pytest`, `python3 -m pytest`, `.venv/bin/pytest`. */
export function launcherOf(step: Step, root?: string): string | undefined {
  const module = moduleOf(step)
  const runner = step.wrappers.findLast((wrapper) => RUNNER.test(wrapper))
  const program =
    nameWord(step.path, root) ?? (scriptOf(step) === step.path ? undefined : nameWord(baseName(step.path)))
  if (!program || (module && !nameWord(module))) return undefined
  return [runner, program, module && `-m ${module}`].filter(Boolean).join(' ')
}

/** A step's arguments with its secrets masked. */
export const maskedArgs = (step: Step): string[] =>
  maskArguments(step.program, step.args, step.script).slice(moduleOf(step) ? 2 : 0)

function nameArguments(step: Step, args: readonly string[], root?: string): string[] {
  let tasks = TAKES_NAMES.has(toolOf(step)) ? MAX_TASKS : 0
  const script = scriptOf(step)
  const named = args.slice(0, MAX_WORDS + 1).map((arg, at) => {
    if (arg === '--') tasks = 0
    if (arg.startsWith('-')) return nameFlag(arg, tasks > 0, root)
    if (/^\w+=(?!=)/.test(arg)) return nameVariable(arg, root)
    if (VERB.test(arg) || /^[ugoa]*\+[rwx]+$/.test(arg)) return arg
    const isName = arg === script || ((!/^-[pu]$/.test(args[at - 1] ?? '') || step.program !== 'docker') && tasks-- > 0)
    const isPath = (): boolean => !!root && !!nameWord(arg) && existsSync(resolve(root, step.dir, arg))
    const word = nameValue(arg, isName || isPath(), root)
    return word && /[<>[]/.test(word) ? `'${word}'` : word
  })
  const cut = named.findIndex((word, at) => !word || at === MAX_WORDS)
  return (cut < 0 ? named : [...named.slice(0, cut), CUT]) as string[]
}

/** A step as a lesson may quote it, with these of its arguments. Undefined if too little of it can be told. */
export function nameStep(step: Step, root?: string, args = maskedArgs(step)): Named | undefined {
  const launcher = launcherOf(step, root)
  const dir = step.dir === '.' ? undefined : nameWord(step.dir)
  if (!launcher || step.script !== undefined || step.wrappers.includes('sudo') || (step.dir !== '.' && !dir))
    return undefined
  const named = nameArguments(step, args, root)
  while ([launcher, ...named].join(' ').length > MAX_COMMAND_CHARS && named.length > 1) named.splice(-2, 2, CUT)
  const needsOperand = TAKES_NAMES.has(toolOf(step)) || INTERPRETER.test(toolOf(step))
  if (needsOperand && named.at(-1) === CUT && named.slice(0, -1).every((word) => word.startsWith('-'))) return undefined
  return { command: [launcher, ...named].join(' '), dir }
}
