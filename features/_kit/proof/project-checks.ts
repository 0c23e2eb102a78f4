/** The project's checks: which apply to a change, and which runs are runs of them. */

import { digest } from '../base/digest.ts'
import { picomatch } from '../base/libraries.ts'
import { resolvePath } from '../shell/paths.ts'
import { decides, display, type Plan } from '../shell/plan.ts'
import { stepKey } from '../shell/scope.ts'
import type { Step } from '../shell/step.ts'
import type { ProjectCheck, Run } from './facts.ts'
import { roleOf } from './weakening/roles.ts'

/** Variables that change how a check looks, and not what it runs. */
const COSMETIC = /^(?:export )?(?:CI|TERM|LANG|LC_ALL|(?:FORCE|NO)_COLOR|PYTHON(?:UNBUFFERED|DONTWRITEBYTECODE))=\S*$/

/** Scripts that only put a toolchain on the path. */
const TOOLCHAIN = /(?:\bactivate(?:\.\w+)?|nvm\.sh|cargo\/env|conda\.sh|profile|bashrc)\b/

/** A script that is named as a check and lies outside the code. `node src/app.js` runs the thing to be fixed. */
const CHECK_SCRIPT =
  /^(?!(?:src|lib|app)\/)(?:.*[/_-])?(?:check|verify|validate|accept|assert|smoke|grade|score|spec\b|selftest|lint|typecheck|audit)[\w-]*\.\w+$/i

const EXPECTED_OUTPUT = /(?:^|[/._-])(?:expect(?:ed)?|golden|want|approved)(?:$|[/._-])/i

/** One program that a check needs to pass. */
export type Part = Pick<Run, 'key' | 'variables'>

/** One of the project's checks, read. */
export interface Wanted extends ProjectCheck {
  /** The `line` of a run of this very command. */
  line: string
  /** The programs that it is made of, if passing each of them is the same as passing it. */
  parts: Part[]
}

/** What tells a command line from every other. */
export function lineOf(command: string): string {
  return digest(command.trim()).slice(0, 16)
}

/** A check's command as it is run. A failure on an earlier line, or before `| tee`, is not to be lost. */
export function strictly(run: string): string {
  if (process.platform === 'win32') return run
  const flags = [/[^\\|&]\n/.test(run.trim()) && '-e', /\|&? *(?:tee|tail|cat)\b/.test(run) && '-o pipefail']
  return flags.some(Boolean) ? `set ${flags.filter(Boolean).join(' ')}\n${run}` : run
}

/** A digest of the variables set for a step that could narrow it, or undefined if there are none. */
export function variablesOf({ setting }: Step): string | undefined {
  const alters = (word: string, at: number): boolean =>
    /^(?:source|\.)$/.test(setting[at - 1] ?? '')
      ? !TOOLCHAIN.test(word)
      : /^(?:export )?\w+=/.test(word) && !COSMETIC.test(word)
  const assignments = setting.filter(alters)
  return assignments.length === 0 ? undefined : digest(assignments).slice(0, 12)
}

/** Reads a check. `plan` is its command's. */
export function want(check: ProjectCheck, { steps, checks }: Plan): Wanted {
  const programs = steps.filter(({ program }) => program !== 'cd')
  const partOf = (step: Step): Part | undefined => {
    const key = checks.find((planned) => planned.step === step)?.check.key ?? (decides(step) && stepKey(step))
    const isPlain = step.proven && step.writes.length + step.reads.length === 0
    return key && isPlain ? { key, variables: variablesOf(step) } : undefined
  }
  const parts = programs.flatMap((step) => partOf(step) ?? [])
  return { ...check, line: lineOf(strictly(check.run)), parts: parts.length === programs.length ? parts : [] }
}

/** Whether a check applies when these paths have changed. A folder stands for all that is in it. */
export function applies({ when }: ProjectCheck, paths: readonly string[]): boolean {
  if (!when) return true
  const widened = (glob: string): string[] => [glob, `${glob}/**`]
  const globs = when.map((glob) =>
    glob
      .replaceAll('\\', '/')
      .replace(/^(!?)\.?\//, '$1')
      .replace(/\/$/, ''),
  )
  const ignore = globs.flatMap((glob) => (glob.startsWith('!') ? widened(glob.slice(1)) : []))
  const wanted = globs.flatMap((glob) => (glob.startsWith('!') ? [] : widened(glob)))
  const matches = picomatch()(wanted.length > 0 ? wanted : '**', { dot: true, ignore })
  return paths.some((path) => matches(path))
}

/** The latest runs that decide a check: one of its very command, else one for each part. Undefined marks a gap. */
export function runsOf<Seen extends Omit<Run, 'source' | 'setUp'>>(
  { line, parts }: Wanted,
  runs: readonly Seen[],
): (Seen | undefined)[] {
  const counts = (run: Seen): boolean => run.outcome === 'fail' || (run.outcome === 'pass' && !run.piped && !run.reason)
  const whole = runs.findLast((run) => run.line === line)
  const later = whole ? runs.slice(runs.indexOf(whole) + 1) : runs
  const each = parts.map(({ key, variables }) =>
    later.findLast((run) => run.key === key && run.variables === variables && !run.line && counts(run)),
  )
  const overrules = each.some((run) => run?.outcome === 'fail') || (each.length > 0 && each.every(Boolean))
  return overrules || (!whole && each.length > 0) ? each : [whole]
}

/** The check scripts that a command runs and the expected outputs that it compares with, bar those that are tests. */
export function filesReliedOn({ checks, steps }: Plan): string[] {
  const tools = checks.flatMap(({ check }) => [check.scope ?? [], check.parts ?? []].flat()).map(({ tool }) => tool)
  const compared = steps.flatMap(({ program, args, dir }) =>
    /^(?:diff|cmp)$/.test(program) ? args.map((arg) => resolvePath(dir, arg)) : [],
  )
  const written = steps.flatMap(({ writes, dir }) => writes.map((path) => resolvePath(dir, path)))
  const expected = compared.filter((path) => EXPECTED_OUTPUT.test(path) && !written.includes(path))
  return [...tools.filter((tool) => CHECK_SCRIPT.test(tool)), ...expected].filter((path) => !roleOf(path))
}

/** A check's command on one line, for people. */
export function displayLines(run: string): string {
  return display(run.trim().replace(/(?<![\\|&;]|\b(?:do|then|else))\n+/g, '; '))
}
