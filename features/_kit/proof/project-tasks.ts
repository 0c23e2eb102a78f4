/** The named tasks of a project, its package scripts and Make targets, and all that each one runs. */
import { commandsOf, MAKEFILES, rulesOf } from '../shell/makefile.ts'
import { readPackage } from '../shell/package-scripts.ts'
import { parseShell } from '../shell/parse.ts'
import type { Step } from '../shell/step.ts'
import type { Files } from './project-files.ts'

export interface Task {
  /** The command that starts it. */
  run: string
  /** The file that defines it. */
  from: string
  /** Its commands, and those of the tasks that it calls. */
  steps: Step[]
}

/** Finds a task by its name. */
export type Tasks = (name: string) => Task | undefined

const LOCK_FILES = [
  ['pnpm-lock.yaml', 'pnpm'],
  ['yarn.lock', 'yarn'],
  ['bun.lock', 'bun'],
  ['bun.lockb', 'bun'],
] as const
/** Programs whose operands are the names of scripts. */
const CALLS_SCRIPTS = /^(?:npm|pnpm|yarn|bun|run-[sp]|npm-run-all2?|concurrently)$/

/** The scripts of a project's package. */
export function packageTasks({ has, read }: Files): Tasks {
  const { scripts, manager: named } = readPackage(read('package.json'))
  const manager = named ?? LOCK_FILES.find(([file]) => has(file))?.[1] ?? 'npm'
  const matching = (word: string): string[] => {
    const name = word.replace(/^(?:npm|pnpm|yarn|bun)(?::| (?:run )?)/, '')
    return [...scripts.keys()].filter(
      (key) => key === name || (name.endsWith('*') && key.startsWith(name.replace(/\*+$/, ''))),
    )
  }
  const stepsOf = (name: string, seen: Set<string>): Step[] =>
    [`pre${name}`, name, `post${name}`].flatMap((key) => {
      if (seen.has(key)) return []
      seen.add(key)
      return parseShell(scripts.get(key) ?? '').flatMap((step) => {
        const calls = CALLS_SCRIPTS.test(step.program) || step.args[0] === '--run'
        const isBunsOwn = step.program === 'bun' && /^(?:test|build)$/.test(step.args[0] ?? '')
        const called = calls && !isBunsOwn ? step.args.flatMap(matching) : []
        // What follows `--` goes to the script, and may turn it into a fixer or a watcher.
        const own = called.length === 0 || step.args.some((arg) => /^--(?:$|fix|watch|write)/.test(arg)) ? [step] : []
        return [...own, ...called.flatMap((inner) => stepsOf(inner, seen))]
      })
    })
  return (name) => {
    const text = scripts.get(name)
    if (!text?.trim() || text.includes('no test specified') || !/^[\w:.-]+$/.test(name)) return undefined
    // `bun test` is Bun's own runner.
    const run = name === 'test' && manager !== 'bun' ? `${manager} test` : `${manager} run ${name}`
    return { run, from: 'package.json', steps: stepsOf(name, new Set()) }
  }
}

/** The targets of a project's Makefile. One that CMake generated is not the project's. */
export function makeTasks({ has, read }: Files): Tasks {
  const from = MAKEFILES.find((file) => has(file))
  const text = from ? read(from) : ''
  const rules = rulesOf(text.startsWith('# CMAKE generated') ? '' : text)
  const stepsOf = (targets: readonly string[], seen: Set<string>): Step[] =>
    commandsOf(rules, targets, seen)
      .flatMap((command) => parseShell(command))
      .flatMap((step) =>
        step.program === 'make' && step.args.every((arg) => rules.has(arg)) ? stepsOf(step.args, seen) : step,
      )
  return (name) =>
    from && rules.has(name) ? { run: `make ${name}`, from, steps: stepsOf([name], new Set()) } : undefined
}

/** Whether a task never ends. */
export function watches({ steps }: Task): boolean {
  return steps.some(({ program, args }) =>
    [program, ...args].some(
      (word) =>
        /^(?:--watch(?:All)?(?:=true)?|watch|nodemon|watchexec|chokidar|ptw|--ui)$/.test(word) ||
        (word === '-w' && /^(?:tsc|vue-tsc|rollup|webpack|mocha|vitest|ava|babel)$/.test(program)),
    ),
  )
}

/** Whether a task rewrites source. */
export function fixes({ steps }: Task): boolean {
  return steps.some(({ program, args }) => {
    const line = [program, ...args].join(' ')
    const formats = /^(?:black|isort|ruff format|cargo fmt|go fmt|deno fmt|dprint fmt)\b/.test(line)
    if (formats) return !/ --(?:check|diff)/.test(line)
    if (/^(?:prettier|gofmt|goimports) (?:.* )?-w\b|^(?:rubocop) (?:.* )?-[aA]\b|^clang-format (?:.* )?-i\b/.test(line))
      return true
    return args.some((arg) => /^--(?:fix|write|apply(?:-unsafe)?|auto-?correct(?:-all)?)$/.test(arg))
  })
}
