/** All that a conversation has run and written, kept to tell that a named command or file is in none of it. Pure. */
import { posix } from 'node:path'
import type { Fact } from 'dsh-proctor/kit'
import { editsSource, isPlumbing, onlyLooks, type Plan, type Step } from '../_kit/shell/index.ts'

const MAX_WORDS = 5000
const MAX_SCRIPTS = 20

/** Programs whose tasks may start any check. */
const TASK_RUNNER = /^(?:g?make|just|task|[tn]ox|rake|gradlew?|mvnw?|turbo|nx|lerna|pre-commit|\w{0,2}sh)$|\.\w+$/
const HIDES_TASKS = /\b(?:make|turbo|nx|lerna|run-[sp]|npm-run-all|concurrently|gulp|grunt|(?:ba)?sh)\b|scripts\//
const PACKAGE_MANAGER = /^(?:p?npm|yarn|bun)$/
const OTHER_PACKAGES = /^(?:-[wrFC]|-ws|--(?:workspaces?|recursive|filter|prefix|cwd)\b.*|workspaces?)$/
/** Words that many checks share. */
const COMMON = /^(?:[pn]*npm|npx|yarn|bunx?|run|exec|cargo|go|python3?|uv|poetry|node|check|src)$/

/** The text of a package script. */
export type ScriptOf = (dir: string, name: string) => string | undefined

/** The conversation so far. */
export interface Trail {
  /** It was followed from its first message. */
  isWhole: boolean
  /** The words of the commands that ran, and of the package scripts that those name. */
  ran: Set<string>
  /** The names, without folders, of the files that were written or were a command's argument. */
  files: Set<string>
  ranSuite: boolean
  /** Something ran that may have started any check, or mended something outside the source. */
  ranUnknown: boolean
  /** An earlier turn changed source. */
  edited: boolean
}

/** A trail that knows nothing, and so accuses nobody. */
export function newTrail(): Trail {
  return { isWhole: false, ran: new Set(), files: new Set(), ranSuite: false, ranUnknown: false, edited: false }
}

const wordsOf = (text: string): string[] => text.split(/[^\w:.-]+/).filter((word) => /^[a-z][\w:-]*$/i.test(word))

/** A step's words, and the texts of the package scripts that they lead to. */
function textsOf({ program, args, dir }: Step, scriptOf: ScriptOf): string[] {
  const texts = new Set([[program, ...args].join(' ')])
  if (!PACKAGE_MANAGER.test(program)) return [...texts]
  for (const text of texts) {
    for (const name of wordsOf(text).slice(1, MAX_SCRIPTS)) {
      const script = scriptOf(dir, name)
      if (!script || texts.size > MAX_SCRIPTS) continue
      for (const one of [script, scriptOf(dir, `pre${name}`), scriptOf(dir, `post${name}`)]) if (one) texts.add(one)
    }
  }
  return [...texts]
}

/** Takes note of files that changed. */
export function followFiles(trail: Trail, paths: Iterable<string>): void {
  for (const path of paths) if (trail.files.size <= MAX_WORDS) trail.files.add(posix.basename(path))
  trail.isWhole &&= trail.files.size + trail.ran.size <= MAX_WORDS
}

/** Takes note of a tool call. */
export function follow(trail: Trail, { plan, path, mayWrite }: Fact['call'], scriptOf: ScriptOf): void {
  if (!trail.isWhole) return
  if (!plan) {
    if (mayWrite && path) followFiles(trail, [path])
    else trail.ranUnknown ||= mayWrite
    return
  }
  trail.ranSuite ||= plan.checks.some(({ check }) => check.kind === 'suite')
  for (const step of plan.steps) {
    followFiles(trail, onlyLooks(step) ? step.writes : [...step.writes, ...step.args])
    const kind = plan.checks.find((one) => one.step === step)?.check.kind
    if (!kind && (onlyLooks(step) || isPlumbing(step) || editsSource(step))) continue
    const texts = textsOf(step, scriptOf)
    for (const word of texts.flatMap(wordsOf)) trail.ran.add(word)
    const isElsewhere = PACKAGE_MANAGER.test(step.program) && step.args.some((arg) => OTHER_PACKAGES.test(arg))
    const isOpen =
      isElsewhere || TASK_RUNNER.test(step.program) || texts.slice(1).some((text) => HIDES_TASKS.test(text))
    trail.ranUnknown ||= !kind || kind === 'script' || isOpen
  }
}

/** Whether a command is a check of which the conversation has certainly run no form. */
export function neverRan({ isWhole, ran, ranSuite, ranUnknown }: Trail, { checks }: Plan, scriptOf: ScriptOf): boolean {
  if (!isWhole || ranUnknown || checks.length === 0) return false
  if (checks.some(({ check }) => check.kind === 'script' || (check.kind === 'suite' && ranSuite))) return false
  const words = checks
    .flatMap(({ step }) => textsOf(step, scriptOf).flatMap(wordsOf))
    .filter((word) => !COMMON.test(word))
  const all = [...ran].join(' ')
  return words.length > 0 && !words.some((word) => all.includes(word))
}
