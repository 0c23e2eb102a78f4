/** Opens a check's package scripts, Makefile targets and shell wrappers, down to the runners and programs they start. */

import { posix } from 'node:path'
import type { Check, CheckKind, Scope } from '../../shell/facts.ts'
import { MAKEFILES, rulesOf } from '../../shell/makefile.ts'
import { resolvePath } from '../../shell/paths.ts'
import { decides, planShell } from '../../shell/plan.ts'
import { scopeOf } from '../../shell/scope.ts'
import { C, type Language, languageOf, languageOfTool, SHELL } from './languages.ts'
import { languageOfSource } from './mentions.ts'
import { packageOf, packagesOf } from './packages.ts'
import { field, type Survey } from './survey.ts'

const MAX_DEPTH = 4
const MAX_RUNS = 200
const MAX_MAKEFILE_CHARS = 100_000
const MAX_SCRIPT_CHARS = 10_000
const OWN_FOLDER = /\$\(dirname "?\$(?:0|\{?BASH_SOURCE(?:\[0\])?\}?)"?\)/g
const PACKAGE_SCRIPT = /^npm (?:run )?(.*)/
const PICKS_PACKAGE = /^(?:-w|--workspace|-F|--filter|-p|--package|-pl)=(.+)/
const PICKS_ALL_PACKAGES = /^(?:--workspaces|-ws|-r|--recursive)$/

/** One runner or program that a check starts. */
export interface Run extends Scope {
  kind: CheckKind
  /** Absent when there is no telling what it runs. */
  language?: Language
  /** How `tool` is to be read: a runner's name, a file of code, a built program, or an interpreter and its code. */
  form: 'runner' | 'file' | 'binary' | 'inline'
}

/** A step of a wrapper. One that is no known check has neither a scope nor a command. */
type Part = Pick<Check, 'kind' | 'scope'> & { command?: string }

/** The values of one flag. */
export function valuesOf({ flags }: Scope, name: string): string[] {
  return flags.filter((flag) => flag.startsWith(`${name}=`)).map((flag) => flag.slice(name.length + 1))
}

/** What a check starts, in the end. */
export async function runsOf(survey: Survey, { scope, parts, kind }: Check): Promise<Run[]> {
  const scopes = scope ? [scope] : (parts ?? [])
  const runs: Run[] = []
  for (const part of scopes) await open(survey, part, kind, 0, runs)
  return runs.length > 0 ? runs : [unknown('.', kind)]
}

/** The checks of the project's own test script, or its Makefile's, each with the runners that it comes to. */
export async function testScriptOf(survey: Survey, dir: string): Promise<{ command: string; runs: Run[] }[]> {
  const home = packageOf(survey, dir).dir
  const body = scriptOf(survey, home, 'test') ?? targetOf(survey, home, ['test'])
  const steps: { command: string; runs: Run[] }[] = []
  for (const { command, scope, kind } of checksIn(survey, body ?? '', home)) {
    const runs: Run[] = []
    if (scope) await open(survey, scope, kind, 1, runs)
    if (command) steps.push({ command, runs })
  }
  return steps
}

function unknown(dir: string, kind: CheckKind): Run {
  return { tool: '', dir, targets: [], names: [], flags: [], kind, form: 'runner' }
}

async function open(survey: Survey, scope: Scope, kind: CheckKind, depth: number, runs: Run[]): Promise<void> {
  await survey.pause()
  if (depth > MAX_DEPTH || runs.length > MAX_RUNS) return void runs.push(unknown(scope.dir, kind))
  const places = await placesOf(survey, scope)
  if (!places) return void runs.push({ ...scope, kind, form: 'runner' })
  for (const place of places) {
    const inner = checksIn(survey, bodyOf(survey, place) ?? '', place.dir)
    // A shell script that does more than start runners and programs is itself a test, and is read as code.
    const isWrapper =
      inner.some(({ kind }) => kind === 'suite') ||
      inner.every(({ scope, kind }) => kind === 'build' || (scope && isBinary(survey, scope.tool)))
    const isOpened = inner.some(({ scope }) => scope) && (!isShellFile(place.tool) || isWrapper)
    if (!isOpened) runs.push(leafOf(survey, place, kind))
    else
      for (const check of inner)
        await open(survey, check.scope ?? unknown(place.dir, kind), check.kind, depth + 1, runs)
  }
}

/** The same check in each package that its flags pick; undefined if they pick something that cannot be found. */
async function placesOf(survey: Survey, scope: Scope): Promise<Scope[] | undefined> {
  if (!/^(?:npm|cargo|mvn|gradle)\b/.test(scope.tool)) return [scope]
  const picks = scope.flags.flatMap((flag) => PICKS_PACKAGE.exec(flag)?.[1]?.split(',') ?? [])
  picks.push(...[...scope.tool.matchAll(/^gradle :?([\w:-]+):\w+$/g)].map(([, path = '']) => path.replaceAll(':', '/')))
  picks.push(...valuesOf(scope, '--manifest-path').map((path) => posix.dirname(path)))
  const script = PACKAGE_SCRIPT.exec(scope.tool)?.[1]
  const isEach = script !== undefined && scope.flags.some((flag) => PICKS_ALL_PACKAGES.test(flag))
  if (picks.length === 0 && !isEach) return [scope]
  const all = await packagesOf(survey)
  const picked = picks.map((pick) =>
    all.find(({ name, dir }) => name === pick || name.endsWith(`/${pick}`) || dir === resolvePath(scope.dir, pick)),
  )
  if (picked.includes(undefined)) return undefined
  const each = all.filter(({ dir, json }) => dir !== scope.dir && field(json, 'scripts', script ?? ''))
  const flags = scope.flags.filter((flag) => !PICKS_PACKAGE.test(flag) && !PICKS_ALL_PACKAGES.test(flag))
  return (picks.length > 0 ? picked : each).map((owner) => {
    const dir = owner?.dir ?? scope.dir
    return {
      ...scope,
      dir,
      flags,
      targets: scope.targets.map((path) => posix.join(dir, posix.relative(scope.dir, path))),
    }
  })
}

const isShellFile = (tool: string): boolean => !tool.includes(' ') && languageOf(tool) === SHELL && tool.includes('.')

function isBinary(survey: Survey, path: string): boolean {
  return !languageOf(posix.extname(path)) && !!survey.stat(path)?.isFile() && !survey.text(path)?.startsWith('#!')
}

/** The shell text that a wrapper runs. */
function bodyOf(survey: Survey, scope: Scope): string | undefined {
  const { tool, dir, targets, names, flags } = scope
  const script = PACKAGE_SCRIPT.exec(tool)?.[1]
  if (script) {
    const given = [
      ...targets.map((path) => posix.relative(dir, path)),
      ...names.map((name) => `--grep=${name}`),
      ...flags,
    ]
    return scriptOf(survey, dir, script, given.map((word) => ` '${word.replaceAll("'", '')}'`).join(''))
  }
  if (targets.length + names.length + flags.length > 0) return undefined
  if (tool.startsWith('make ') && !buildSystemOf(survey, dir)) return targetOf(survey, dir, tool.split(' ').slice(1))
  const text = isShellFile(tool) ? survey.text(tool) : undefined
  const own = posix.join(survey.project.root, posix.dirname(tool))
  return text !== undefined && text.length < MAX_SCRIPT_CHARS ? text.replace(OWN_FOLDER, () => own) : undefined
}

function scriptOf(survey: Survey, dir: string, name: string, given = ''): string | undefined {
  const [before, body, after] = [`pre${name}`, name, `post${name}`].map((key) =>
    field(packageOf(survey, dir).json, 'scripts', key),
  )
  if (typeof body !== 'string' || packageOf(survey, dir).dir !== dir) return undefined
  return [before, body + given, after].flatMap((text) => (typeof text === 'string' ? `(${text})` : [])).join(' && ')
}

/** The text of a folder's Makefile; empty if it has none, or a generated one's size. */
export function makefileIn(survey: Survey, dir: string): string {
  const [makefile = ''] = MAKEFILES.flatMap((name) => survey.text(posix.join(dir, name)) ?? [])
  return makefile.length < MAX_MAKEFILE_CHARS ? makefile : ''
}

/** Targets as shell text: `make` for each prerequisite that is a task, then the recipe. Undefined if one has no rule. */
function targetOf(survey: Survey, dir: string, targets: readonly string[]): string | undefined {
  const rules = rulesOf(makefileIn(survey, dir))
  const commands: string[] = []
  for (const target of targets) {
    const { prerequisites, recipe } = rules.get(target) ?? {}
    if (!prerequisites || !recipe) return undefined
    const automatic: Record<string, string> = {
      '$@': target,
      '$<': prerequisites[0] ?? '',
      '$^': prerequisites.join(' '),
    }
    const fill = (line: string): string =>
      line.replace(/\$[@<^]|\$\(\w*(?:FLAGS|LIBS)\)/g, (name) => automatic[name] ?? '')
    commands.push(
      ...prerequisites.filter((name) => rules.has(name) && !/[./]/.test(name)).map((name) => `make ${name}`),
      ...recipe.filter((line) => !line.startsWith('#')).map((line) => `(${fill(line)}\n)`),
    )
  }
  return commands.join(' && ')
}

/** The steps of shell text that matter. */
function checksIn(survey: Survey, body: string, dir: string): Part[] {
  if (body === '') return []
  const { steps, checks } = planShell(body, { dir, root: survey.project.root })
  return steps.flatMap((step): Part[] => {
    const check = checks.find((planned) => planned.step === step)?.check
    // A loop over programs, `for t in a b; do ./$t; done`, runs those that it lists.
    const listed = /^(?:\.\/)?\$\{?(\w+)\}?$/.exec(step.path)?.[1]
    const names = listed && new RegExp(`\\bfor ${listed} in ([\\w ./-]+)[;\\n]`).exec(body)?.[1]?.match(/\S+/g)
    if (names)
      return names.map((name) => ({ kind: 'script', scope: scopeOf(resolvePath(step.dir, name), [], step.dir) }))
    if (check) return [step.dynamic ? { kind: check.kind, command: check.command } : check]
    if (step.program === 'make' || (step.program === 'cmake' && !step.args.includes('-P'))) return [{ kind: 'build' }]
    return decides(step) ? [{ kind: 'script' }] : []
  })
}

/** The runner that `make test` or `ninja test` stands for in a generated build tree. */
function buildSystemOf(survey: Survey, dir: string): string | undefined {
  if (survey.stat(posix.join(dir, 'CTestTestfile.cmake'))) return 'ctest'
  return survey.stat(posix.join(dir, 'meson-private')) && 'meson test'
}

function leafOf(survey: Survey, scope: Scope, kind: CheckKind): Run {
  const { tool, dir } = scope
  const generated = /^(?:make|ninja) test$/.test(tool) ? buildSystemOf(survey, dir) : undefined
  if (generated) return { ...scope, tool: generated, kind, language: C, form: 'runner' }
  const [program = ''] = tool.split(' ', 1)
  const runner = languageOfTool(/^(?:mvn|gradle|sbt)$/.test(program) && kind === 'suite' ? program : tool)
  if (runner) return { ...scope, kind, language: runner, form: 'runner' }
  if (tool !== program && /^(?:python|node|bun|deno|tsx|ts-node|ruby|php)$/.test(program) && kind === 'script')
    return { ...scope, kind, language: languageOfTool(program), form: 'inline' }
  if (tool === '' || !survey.stat(tool)?.isFile()) return { ...scope, kind, form: 'runner' }
  if (isBinary(survey, tool)) return { ...scope, kind, language: C, form: 'binary' }
  return { ...scope, kind, language: languageOfSource({ path: tool, text: survey.text(tool) ?? '' }), form: 'file' }
}
