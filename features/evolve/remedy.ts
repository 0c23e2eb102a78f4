/** Tells what got past a failure, by comparing the command that failed with a later one that did not. */
import type { Plan, Step } from '../_kit/shell/index.ts'
import { asName, type Cause, family } from './cause.ts'

/** What was different when it worked. A name is a program with its launcher, an installer or a variable. */
export type Remedy = { how: 'use' | 'install' | 'variable'; name: string } | { how: 'venv' | 'folder' }

/** A failure that nothing has got past yet. It is held in memory only. */
export interface Attempt {
  cause: Cause
  step: Step
  /** An installer that has succeeded since. */
  installer?: string
  /** Whether a file was edited since, which may be the real reason for a later pass. */
  edited?: boolean
}

/** Programs that can stand in for each other. */
const KIN = [
  ['python', 'py', 'pypy'],
  ['pytest', 'unittest'],
  ['npm', 'pnpm', 'yarn', 'bun'],
  ['node', 'nodejs', 'tsx', 'ts-node', 'bun', 'deno'],
  ['gcc', 'cc', 'clang'],
  ['docker', 'podman', 'docker-compose'],
  ['curl', 'wget'],
  ['rg', 'grep'],
  ['fd', 'fdfind', 'find'],
  ['make', 'gmake'],
  ['gradle', 'gradlew'],
  ['mvn', 'mvnw'],
]
const INSTALL =
  /^(?:(?:python[\d.]* -m |uv )?pip3? install|(?:npm|pnpm|yarn|bun) (?:install|add|ci|i)|(?:uv|poetry) (?:sync|add|install)|(?:conda|gem|bundle|cargo) install|go (?:get|install))(?= |$)/
/** Variables that say where things are. Others, such as a switch that skips a check, must not become advice. */
const LOCATING = /^(?:[A-Z_]*PATH|[A-Z]+_HOME|[A-Z]+_SETTINGS_MODULE|LANG|LC_ALL|TZ)$/
const VENV = /(?:^|[/\\])\.?v?env[/\\](?:bin|Scripts)[/\\]/

const isMissing = ({ kind }: Cause): boolean => kind === 'missing-program' || kind === 'missing-module'
const moduleOf = ({ args }: Step): string | undefined => (args[0] === '-m' ? args[1] : undefined)
/** What a step really runs: `pytest` for `python3 -m pytest`. */
const targetOf = (step: Step): string => family(moduleOf(step) ?? step.program)
const operands = (step: Step): string[] => step.args.slice(moduleOf(step) ? 2 : 0).filter((arg) => !arg.startsWith('-'))

/** How a step is started, in names alone: `python3`, `uv run pytest`, `python3 -m pytest`. */
function launcher(step: Step): string | undefined {
  const module = moduleOf(step)
  const runner = step.wrappers.findLast((wrapper) => /^(?:\w+ (?:run|exec|dlx)|npx|bunx|uvx|pnpx)$/.test(wrapper))
  const words = [...(runner?.split(' ') ?? []), step.program, ...(module ? ['-m', module] : [])]
  return words.every(asName) ? words.join(' ') : undefined
}

/** The installer among a command's steps, without what it installs: `pip install`. */
export function installerIn(steps: readonly Step[]): string | undefined {
  return steps.map(({ program, args }) => INSTALL.exec([program, ...args.slice(0, 3)].join(' '))?.[0]).find(Boolean)
}

const areKin = (a: string, b: string): boolean => a === b || KIN.some((kin) => kin.includes(a) && kin.includes(b))

/** Whether a step runs a stand-in for the very program that was missing, whatever it asks of it. */
function standsIn({ cause, step: failed }: Attempt, { program }: Step): boolean {
  const wasMissing = cause.kind === 'missing-program' && cause.subject === failed.program
  return wasMissing && program !== failed.program && areKin(family(program), family(failed.program))
}

/** Whether the thing missing was the one that the step set out to run. Any later use then shows that it is there. */
const lackedTarget = ({ cause, step }: Attempt): boolean =>
  isMissing(cause) && family(cause.subject ?? '') === targetOf(step)

function isRetry(attempt: Attempt, step: Step): boolean {
  const { step: failed } = attempt
  const isSameWork = String(operands(failed)) === String(operands(step)) && failed.script === step.script
  return areKin(targetOf(failed), targetOf(step)) && (isSameWork || lackedTarget(attempt))
}

/**
 * What got past an attempt, if this command did: `null` when it did but nothing worth telling was different. `next` is
 * the cause that the command failed with in turn, which can still show that something is no longer missing.
 */
export function remedyIn(attempt: Attempt, { steps, checks }: Plan, next?: Cause): Remedy | null | undefined {
  const { cause, step: failed, edited } = attempt
  const installer = installerIn(steps) ?? attempt.installer
  const movedOn = next?.kind !== 'missing-program' && next?.subject !== cause.subject
  if (next && !(isMissing(cause) && movedOn)) return undefined
  // Any other step, such as one before a `;`, may have failed unseen.
  const ran = steps.filter((step) => (next ? step.suspect : step.proven) || checks.some((check) => check.step === step))
  const standIn = asName(ran.find((candidate) => standsIn(attempt, candidate))?.program)
  if (standIn) return { how: 'use', name: standIn }
  const step = ran.findLast((candidate) => isRetry(attempt, candidate))
  if (!step || (next && !installer && !lackedTarget(attempt))) return undefined
  if (edited && !isMissing(cause)) return null
  if (installer && isMissing(cause) && areKin(family(step.program), family(failed.program))) {
    return { how: 'install', name: installer }
  }
  const inVenv = ({ path }: Step): boolean => VENV.test(path)
  const activates = steps.some(({ args }) => VENV.test(args[0] ?? '') && args[0]?.endsWith('activate'))
  if (isMissing(cause) && !inVenv(failed) && (inVenv(step) || activates)) return { how: 'venv' }
  const name = launcher(step)
  if (name && name !== launcher(failed)) return { how: 'use', name }
  const variable = steps.flatMap(({ env }) => env).find((set) => LOCATING.test(set) && !failed.env.includes(set))
  if (variable && asName(variable)) return { how: 'variable', name: variable }
  return step.dir !== failed.dir && !edited ? { how: 'folder' } : null
}
