/** What is known about a shell command before it runs: whether it can write, and which checks it holds. */

import { digest } from '../base/digest.ts'
import { maskSecrets } from '../base/secrets.ts'
import { oneLine } from '../base/text.ts'
import { editsSource, isPlumbing, mayChangeSource, readsOnly } from './effects.ts'
import type { Check, Scope } from './facts.ts'
import { splitGit } from './git.ts'
import { maskArguments } from './mask.ts'
import { narrowedByVariable } from './option-variables.ts'
import { parseShell } from './parse.ts'
import { isAbsolute, isComputed, resolvePath } from './paths.ts'
import { pythonSettingOf } from './python.ts'
import { type Context, type Recognised, recognise, strongest } from './recognise.ts'
import { boundKey, keyOf, stepKey } from './scope.ts'
import { mayFailSilently } from './silent.ts'
import type { Dialect } from './state.ts'
import type { Step } from './step.ts'

const MAX_COMMAND_CHARS = 200
const MAX_FOLDERS = 50
const MAX_SCRIPT_DEPTH = 3
const MAX_SCRIPT_LOOKUPS = 20

export interface PlanOptions extends Context {
  dialect?: Dialect
  /** The folder that the command starts in: relative to the workspace, or absolute. */
  dir?: string
  /** Where a folder named in the command really is. */
  locate?: (dir: string) => string
}

/** A check that has yet to run. */
export interface PlannedCheck {
  step: Step
  check: Omit<Check, 'outcome'>
  /** It runs other programs, whose failures its exit code may hide. */
  indirect: boolean
  /** It is a package script that runs nothing, such as `echo ok`. */
  hollow: boolean
  /** It is the project's own program, given something to work on. */
  runsSample: boolean
  /** It may fail with no error in its output. Asked only of a check whose exit code is hidden. */
  mayFailSilently(): boolean
  /** The text of the package script that it runs. */
  body?: string
}

export interface Plan {
  command: string
  /** The folders of the steps are relative to the workspace wherever `root` shows them to be inside it. */
  steps: Step[]
  checks: PlannedCheck[]
  /** It certainly writes no file. */
  readsOnly: boolean
  hasCheck: boolean
  /** A step that may change source comes after the last check. */
  writesAfterCheck: boolean
  /** Reads the workspace as it is at that moment. */
  context: Context
}

/** Whether a command does nothing but run the project's tests or build, and look at things. */
export function onlyChecks({ steps, checks }: Plan): boolean {
  const running = checks.filter(({ check }) => check.kind === 'suite' || check.kind === 'build').map(({ step }) => step)
  return steps.every((step) => (running.includes(step) ? step.writes.length === 0 : readsOnly(step)))
}

/** Reads a shell command without running it. */
export function planShell(command: string, options: PlanOptions = {}): Plan {
  const { root } = options
  const steps = parseShell(command, options)
  const written = new Map<string, string>()
  let lookups = 0
  const context: Context = {
    root,
    read: (path) => written.get(path) ?? options.read?.(path),
    script: (dir, name) => (lookups++ < MAX_SCRIPT_LOOKUPS ? options.script?.(dir, name) : undefined),
  }
  const checks: PlannedCheck[] = []
  let stashed = false
  for (const step of steps) {
    step.dir = resolvePath('.', options.locate?.(step.dir) ?? step.dir, root)
    for (const [path, text] of textWritten(step, root)) written.set(path, text)
    stashed = stashAfter(step) ?? stashed
    const planned = planCheck(step, context, 0)
    if (!planned) continue
    if (stashed) planned.check.ranOn = 'original'
    else if (planned.check.kind !== 'script' && isElsewhere(homeOf(planned), root)) planned.check.ranOn = 'elsewhere'
    const folders = loopedFolders(planned, steps)
    if (folders) planned.check.folders = folders
    checks.push(planned)
  }
  // A script that may be no check at all, such as `apply_fix.py`, may well be an edit.
  const last = checks.findLast(({ check }) => !check.subjects) ?? checks.at(-1)
  const lastEdit = steps.slice(0, last ? steps.indexOf(last.step) : 0).findLastIndex((step) => editsSource(step, root))
  for (const { step, check } of checks) if (steps.indexOf(step) < lastEdit) check.ranOn ??= 'earlier'
  return {
    command,
    steps,
    checks,
    context: { root, read: options.read, script: options.script },
    readsOnly: steps.every(readsOnly),
    hasCheck: last !== undefined,
    writesAfterCheck:
      last !== undefined && steps.slice(steps.indexOf(last.step) + 1).some((step) => mayChangeSource(step, root)),
  }
}

/** The files that a step fills from a heredoc, with their text. */
export function textWritten({ program, args, writes, script, dir }: Step, root?: string): [string, string][] {
  if (script === undefined || (program !== 'cat' && program !== 'tee')) return []
  return (program === 'tee' ? args : writes).map((path) => [resolvePath(dir, path, root), script])
}

/** Whether the work is stashed away after a `git stash` step; undefined for any other step. */
export function stashAfter({ program, args }: Step): boolean | undefined {
  const git = program === 'git' ? splitGit(args) : undefined
  if (git?.name !== 'stash') return undefined
  const [action = 'push'] = git.rest
  return /^(?:pop|apply)$/.test(action) ? false : /^(?:push|save|-)/.test(action) ? true : undefined
}

/** Whether a step's own success is part of what its command's exit code means. */
export function decides(step: Step): boolean {
  return step.suspect && !isPlumbing(step)
}

/** All that has to pass for these steps to pass: their checks, and any other program that decides. */
export function partsOf(steps: readonly Step[], checks: readonly PlannedCheck[]): Scope[] {
  return steps.flatMap((step) => {
    const check = checks.find((planned) => planned.step === step)?.check
    if (!check && !decides(step)) return []
    return check?.scope ?? { tool: check?.key ?? stepKey(step), dir: '.', targets: [], names: [], flags: [] }
  })
}

/** A command as people read it: on one line, bounded, and with no secret. */
export function display(command: string): string {
  return oneLine(maskSecrets(command), MAX_COMMAND_CHARS)
}

/** Whether a package script's steps only print or exit. */
export function isHollow(steps: readonly Step[]): boolean {
  return steps.every((step) => /^(?:echo|printf|true|:|exit)$/.test(step.program))
}

/** The folder of the project that a check is of. A build system may be pointed at a build tree anywhere. */
function homeOf({ step, check: { scope } }: PlannedCheck): string {
  return scope?.tool.startsWith('npm ') ? scope.dir : step.dir
}

/** The folders or globs that a check's folder stands for, as in `for d in api web; do (cd $d && npm test); done`. */
function loopedFolders({ step, check }: PlannedCheck, steps: readonly Step[]): string[] | undefined {
  const dir = check.scope?.dir ?? ''
  const [typed, name] = /\$\{?(\w+)\}?/.exec(dir) ?? []
  if (!typed) return undefined
  const loop = steps.slice(0, steps.indexOf(step)).findLast(({ program, env }) => program === 'for' && env[0] === name)
  const folders =
    loop?.args.map((word) =>
      resolvePath(
        '.',
        dir.replace(typed, () => word),
      ),
    ) ?? []
  const isListed = folders.length > 0 && !loop?.args.some(isAbsolute) && !folders.some(isComputed)
  return isListed && folders.length <= MAX_FOLDERS ? folders : undefined
}

function isElsewhere(dir: string, root?: string): boolean {
  if (/^(?:\$\(|`)mktemp\b/.test(dir)) return true
  // A folder above the workspace holds it, and one named by a variable may.
  return root !== undefined && isAbsolute(dir) && !/^~|\$/.test(dir) && isAbsolute(resolvePath('.', root, dir))
}

function planCheck(step: Step, context: Context, depth: number): PlannedCheck | undefined {
  const found = recognise(step, context)
  if (!found) return undefined
  const body = found.body === undefined ? undefined : parseShell(found.body, { dir: found.scope.dir })
  const inner =
    depth < MAX_SCRIPT_DEPTH ? (body?.flatMap((part) => planCheck(part, context, depth + 1) ?? []) ?? []) : []
  const kind = kindOf(found, inner, body ?? [])
  if (!kind) return undefined
  const narrowed = narrowedByVariable(found.scope, step)
  const { scope, subjects } = { ...found, ...narrowed }
  const key = boundKey(keyOf(scope))
  const quoted = maskArguments(step.program, step.args, step.script).map((arg) =>
    /[\s|;&]/.test(arg) ? `"${maskSecrets(arg)}"` : arg,
  )
  const runner = step.wrappers.filter((wrapper) => / |x$/.test(wrapper)).slice(-1)
  const typed = [narrowed?.assignment ?? [], runner, step.path, quoted].flat()
  const check: PlannedCheck['check'] = { key, command: display(typed.join(' ')), kind }
  if (key === keyOf(scope)) check.scope = scope
  if (subjects) check.subjects = subjects
  if (found.importOnly) check.importOnly = true
  if (step.setting.length > 0) check.env = digest(maskArguments('', step.setting)).slice(0, 12)
  const python = pythonSettingOf(step, context.root)
  if (python) check.python = python
  const hasInput = scope.targets.length + scope.flags.length > Number(/^(?:go run|java)$/.test(scope.tool))
  const runsSample = found.isProduct === true && (hasInput || step.joint === '|' || step.reads.length > 0)
  const isWhole = scope.targets.length + scope.names.length + scope.flags.length === 0
  if (isWhole && body && inner.length > 0) check.parts = partsOf(body, inner)
  const hollow = body !== undefined && isHollow(body)
  const isSilent = (): boolean => mayFailSilently(step, found, context)
  return { step, check, indirect: !!found.indirect, hollow, runsSample, mayFailSilently: isSilent, body: found.body }
}

/** A package script's text knows better than its name, as far as that text is understood. */
function kindOf(found: Recognised, inner: readonly PlannedCheck[], body: readonly Step[]): Check['kind'] | undefined {
  if (found.kind === undefined && /watch|dev|serve|start/.test(found.scope.tool)) return undefined
  const known = inner.filter(({ check }) => check.kind !== 'script')
  const isUnderstood =
    known.length > 0 && body.every((step) => !decides(step) || known.some((part) => part.step === step))
  return strongest([...known.map(({ check }) => check.kind), isUnderstood ? undefined : found.kind])
}
