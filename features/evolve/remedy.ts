/** Compares a step that failed with a later one: whether it is the same work, and what was different about it. */
import { either } from '../_kit/base/index.ts'
import { type Check, includes, NAME_FILTERS, resolvePath, type Scope, type Step } from '../_kit/shell/index.ts'
import type { Cause } from './cause.ts'
import {
  argsOf,
  CUT,
  launcherOf,
  maskedArgs,
  type Named,
  nameFlag,
  nameStep,
  nameValue,
  nameVariable,
  nameWord,
  scriptOf,
  toolOf,
} from './naming.ts'

/** A step, with its result if it is a check. */
export interface Run {
  step: Step
  check?: Omit<Check, 'outcome'>
}

/** What was different when it worked, in names alone. */
export interface Remedy {
  /** The commands that ran in between. */
  first?: Named[]
  /** Another way to start it. */
  use?: string
  /** Variables and flags that it gained. */
  added?: string[]
  /** The option that it lost, which the program had refused. */
  without?: string
  /** Another folder; `.` is the workspace's root. */
  dir?: string
}

/** Programs that can stand in for each other. */
const KIN = [
  ['python', 'py', 'pypy'],
  ['pytest', 'unittest'],
  ['npm', 'pnpm', 'yarn', 'bun'],
  ['node', 'nodejs', 'tsx', 'ts-node', 'bun', 'deno'],
  ['sh', 'bash'],
  ['gcc', 'cc', 'clang'],
  ['docker', 'podman', 'docker-compose'],
  ['curl', 'wget'],
  ['rg', 'grep'],
  ['fd', 'fdfind', 'find'],
  ['make', 'gmake'],
  ['gradle', 'gradlew'],
  ['mvn', 'mvnw'],
]
const MAX_ADDED = 3
/** Flags whose value is a name or a folder, and never a secret. */
const TAKES_NAME =
  /^--?(?:tags|features|env|environment|profile|project|settings|config|import|require|prefix|[a-z-]*dir|[Crw])$/
const PICKS_PLACE =
  /^(?:-[Cwp]|--(?:prefix|workspace|package|project|cwd|manifest-path|directory|test-dir|dir))(?:[= ]|$)/
const NO_PROJECT = /\bno .*\b(?:found|specified|file)|not (?:find|found|contain)|cannot find/i
const TEST_PATH = /::|\*|(?:test|spec)s?(?:_.*)?[./]|_test\./i
/** Flags and variables that change only what is printed. */
const COSMETIC =
  /^-[vqsx]+$|^-count\b|^--tb\b|verbos|quiet|silent|colou?r|report|^--?format|output-on-failure|debug|trace|log|^--bail|^--no-header/i
/** Flags and variables with which a pass proves less: they pick, skip, force or rewrite. */
const LOOSENS = new RegExp(
  either(
    /skip|ignor|exclu|select|filter|grep|only|pattern|shard|short|updat|force/,
    /^--?(?:fix|write|u|m|E|lf)\b/,
    /insecure|unauthorized|verif|allow|bypass|disabl|pass-?with|if-present|dry|retr[yi]|rerun|strict|husky|warn/,
    /no-?(?:check|lint|test|cov|sandbox)|break-system|dangerous|fail-under|threshold|permissive|ndebug|^-Wno|^-vet/,
  ),
  'i',
)
/** The flags of a build tool that only say where things are, or which language it is. Any other may mute it. */
const SUPPLIES =
  /^(?:-[ILlFj]\S*|-isystem\S*|-std(?:lib)?=\S+|-mod=\w+|-tags=\S+|-pthread|-fPI[CE]|-D_\w+_SOURCE\S*|\$\S+)$/
/** An error that is only a warning, which a check was set to fail on. */
const STRICTNESS = /-Werror|\bwarnings?\b/i

const isOperand = (arg: string): boolean => !arg.startsWith('-')
const flagOf = (arg: string): string => arg.split('=', 1)[0] ?? ''

/** Whether two programs do the same job. */
export const areKin = (a: string, b: string): boolean =>
  a === b || KIN.some((kin) => kin.includes(a) && kin.includes(b))

/** The arguments that `retry` gained, if it has every operand of `failed`, and no new one but a flag's value. */
function gained(failed: Step, retry: Step, root?: string): string[] | undefined {
  const plain = (step: Step): string[] => maskedArgs(step).filter((arg, at) => at > 0 || arg !== 'run')
  const [left, added] = [plain(failed), [] as string[]]
  let takesValue = false
  for (const arg of plain(retry)) {
    const at = left.findIndex(
      (was) => was === arg || resolvePath(failed.dir, was, root) === resolvePath(retry.dir, arg, root),
    )
    if (at >= 0) left.splice(at, 1)
    else if (!isOperand(arg)) added.push(arg)
    else if (takesValue) added.push(`${added.pop()} ${arg}`)
    else if (/^\w+=/.test(arg)) added.push(arg)
    else return undefined
    takesValue = at < 0 && /^-[^=]*[^=-]$/.test(arg)
  }
  return left.some(isOperand) ? undefined : added.filter((arg) => arg !== '--')
}

/** Whether `retry` sets out to do all that `failed` did. */
export function isSameWork(failed: Run, retry: Run, root?: string): boolean {
  const [was, now] = [failed.check, retry.check]
  if (was && now && (was.key === now.key || (was.scope && now.scope && includes(now.scope, was.scope)))) return true
  if (failed.step.script !== retry.step.script) return false
  // `./build.sh` is `bash build.sh`.
  const [script = '', ...rest] = retry.step.args
  if (resolvePath(retry.step.dir, script, root) === resolvePath(failed.step.dir, failed.step.path, root))
    return /sh$|^python|^node$/.test(retry.step.program) && String(rest) === String(failed.step.args)
  return areKin(toolOf(failed.step), toolOf(retry.step)) && gained(failed.step, retry.step, root) !== undefined
}

/** Whether a pass shows that it ran fewer tests than the failure did. */
function ranFewer({ check: was }: Run, { check: now }: Run): boolean {
  if (!was?.counts || !now?.counts) return false
  return now.counts.passed < was.counts.passed + Math.min(1, was.counts.failed)
}

/** The assignments that a step runs under. */
const variablesOf = ({ setting }: Step): string[] => setting.filter((word) => /^\w+=/.test(word))

function nameAdded(added: string, root?: string): string | undefined {
  if (isOperand(added)) return nameVariable(added, root)
  const [flag = '', value] = added.split(/(?<=^[^= ]*) (.*)/s)
  const anyName = TAKES_NAME.test(flagOf(flag))
  const name = nameFlag(flag, anyName, root)
  return name && value ? `${name} ${nameValue(value, anyName, root) ?? CUT}` : name
}

/** Whether a variable or a flag makes a pass prove less. */
function loosens(added: string): boolean {
  const [name = '', value = ''] = added.split(/[= ](.*)/s)
  if (/^\w*FLAGS\+?$/.test(name)) return !value.split(/\s+/).every((flag) => SUPPLIES.test(flag))
  return NAME_FILTERS.has(name) || LOOSENS.test(value.startsWith('-') ? added : name)
}

/** The variables and flags that `retry` gained. Undefined if they make its pass prove less, or cannot be told. */
function addedTo(failed: Step, retry: Step, exported: readonly string[], root?: string): string[] | undefined {
  const variables = [...exported, ...variablesOf(retry)].filter((set) => !variablesOf(failed).includes(set))
  const news = [...new Set([...variables, ...(gained(failed, retry, root) ?? [])])]
  const nameOf = (added: string): string => added.split(/[= ]/, 1)[0] ?? ''
  const named = news.filter((added) => !COSMETIC.test(nameOf(added))).map((added) => nameAdded(added, root))
  return news.some(loosens) || named.length > MAX_ADDED || named.includes(undefined) ? undefined : (named as string[])
}

/** Whether a flag is the one that the program refused. Go reports `--verbose` as `-verbose`. */
const isRefused = ({ kind, subject }: Cause, arg: string): boolean =>
  kind === 'bad-option' && flagOf(arg).replace(/^-+/, '') === subject?.replace(/^-+/, '')

/** The flags that `retry` lost, unless it is a wider check. */
function droppedFrom(cause: Cause, failed: Run, retry: Run): string[] {
  if (failed.check?.scope && retry.check?.scope && isWider(retry.check.scope, failed.check.scope)) return []
  const matters = (arg: string): boolean => isRefused(cause, arg) || !COSMETIC.test(arg)
  const flags = argsOf(failed.step).filter((arg) => !isOperand(arg) && arg !== '--' && matters(arg))
  return flags.map(flagOf).filter((flag) => !retry.step.args.some((arg) => flagOf(arg) === flag))
}

const isWider = (now: Scope, was: Scope): boolean =>
  includes(now, was) && now.names.length + now.targets.length < was.names.length + was.targets.length

/** The other way in which `retry` was started, if it was. */
export function otherStart(failed: Step, retry: Step, root?: string): string | undefined {
  const start = (step: Step): string | undefined =>
    launcherOf(step.path.includes('/') ? { ...step, path: resolvePath(step.dir, step.path, root) } : step, root)
  if (start(retry) === start(failed)) return undefined
  return areKin(toolOf(retry), toolOf(failed)) ? launcherOf(retry, root) : nameStep(retry, root)?.command
}

/**
 * What changed in the command itself, given the variables `exported` in between. Undefined if the change makes the
 * pass prove less, or cannot be told.
 */
export function changeIn(
  cause: Cause,
  failed: Run,
  retry: Run,
  exported: readonly string[],
  root?: string,
): Remedy | undefined {
  const [was, now] = [failed.step, retry.step]
  const added = addedTo(was, now, exported, root)
  const dropped = droppedFrom(cause, failed, retry)
  const without = dropped.find((flag) => isRefused(cause, flag))
  // What a compiler or a linter found in the source is still there, however the command is changed.
  const isFinding = cause.kind === 'diagnostic' || (cause.kind === 'other' && STRICTNESS.test(cause.line ?? ''))
  if (isFinding && added?.length) return undefined
  if (!added || dropped.some((flag) => flag !== without) || ranFewer(failed, retry) || now.wrappers.includes('sudo'))
    return undefined
  const dir = now.dir === was.dir ? undefined : nameWord(now.dir)
  const isMoved = now.dir !== was.dir || added.some((one) => PICKS_PLACE.test(one))
  if (isMoved && ((now.dir !== was.dir && !dir) || !isSameInOtherPlace(cause, failed, retry, root))) return undefined
  return { use: otherStart(was, now, root), added: added.length > 0 ? added : undefined, without, dir }
}

/** Whether a run in another folder or package is the same work. There, `npm test` may well be other tests. */
function isSameInOtherPlace({ kind, line = '' }: Cause, failed: Run, retry: Run, root?: string): boolean {
  const [was, now] = [failed.step, retry.step]
  const files = ({ args, dir }: Step): string[] =>
    args.filter((arg) => isOperand(arg) && /\.\w+$/.test(arg)).map((arg) => resolvePath(dir, arg, root))
  if (files(was).some((file) => files(now).includes(file))) return true
  const [outer = '', inner = ''] = [was.dir, now.dir].map((dir) => (dir === '.' ? '' : `${dir}/`)).sort()
  if (!inner.startsWith(outer)) return false
  const [before, after] = [failed.check?.counts, retry.check?.counts]
  if (kind === 'assertion' || before?.passed) return !!before && after?.passed === before.passed + before.failed
  const canBeLost = failed.check?.kind === 'suite' || scriptOf(was) !== undefined
  const isImport = kind === 'bad-import' || kind === 'missing-module'
  return isImport ? canBeLost : /^(?:missing-|no-repository)/.test(kind) || (kind === 'other' && NO_PROJECT.test(line))
}

/**
 * The command that a lesson is about: without what only changes its output, the files that `isThrowaway`, or the tests
 * that a suite picked.
 */
export function targetOf(
  { step, check }: Run,
  isThrowaway: (arg: string) => boolean,
  root?: string,
): Named | undefined {
  const picks = (arg: string, before = ''): boolean =>
    arg !== scriptOf(step) && (NAME_FILTERS.has(flagOf(arg)) || NAME_FILTERS.has(before) || TEST_PATH.test(arg))
  const args = maskedArgs(step).filter((arg, at, all) => {
    if (check?.kind === 'suite' && picks(arg, all[at - 1])) return false
    return isOperand(arg) ? !isThrowaway(arg) : !COSMETIC.test(arg)
  })
  return nameStep(step, root, args.at(-1) === '--' ? args.slice(0, -1) : args)
}
