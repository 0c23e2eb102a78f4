/** How much of a step's output and exit code reaches the result, through pipes, redirects and `echo`s. */

import { literally } from '../base/patterns.ts'
import { words } from '../base/words.ts'
import { readOptions } from './flags.ts'
import type { Step } from './step.ts'

/**
 * `all` of it; its `end`; its `last` line or two; its `start`; only the lines that name `failures`; `some` other lines;
 * or `none`.
 */
export type View = 'all' | 'end' | 'last' | 'start' | 'failures' | 'some' | 'none'

const ECHOES = words('echo printf write-output write-host')
const PASSES_ALL = words('cat tee less more tr sort uniq nl out-string out-host tee-object')
const GREPS = words('grep egrep rg select-string sls findstr')
/** Fewer last lines than this could be all blank, or all footer. */
const MIN_TAIL_LINES = 3

/** How much of a step's standard output is in a result of `lineCount` lines. `failures` are lines that it may print. */
export function viewOf(step: Step, steps: readonly Step[], lineCount: number, failures: readonly string[] = []): View {
  let view: View = 'all'
  for (let from = step, hops = 0; hops < steps.length; hops++) {
    const next = readerOf(from, steps)
    if (!next) return from.stdout === undefined ? view : 'none'
    const filter = from.captured ? 'all' : filterOf(next, lineCount, failures)
    view = narrowed(view, filter, failures)
    from = next
  }
  return 'some'
}

/** What is left of a view after one more filter. */
function narrowed(view: View, filter: View, failures: readonly string[]): View {
  if (filter === 'all' || filter === view) return view
  if (view === 'all') return filter
  const keepsThem = filter === 'end' || (filter === 'start' && failures.length === 0)
  return view === 'failures' && keepsThem ? 'failures' : 'some'
}

/** The step that a step's output goes on to: through a pipe, a file, or a substitution that is echoed whatever happens. */
function readerOf(from: Step, steps: readonly Step[]): Step | undefined {
  const { stdout, captured } = from
  if (stdout === undefined) return from.into
  const later = steps.slice(steps.indexOf(from) + 1)
  if (!captured) return later.find(({ args, reads }) => args.includes(stdout) || reads.includes(stdout))
  const echoes = later.filter((step) => isEcho(step) && step.args.join(' ').includes(captured))
  const isShown = (step: Step): boolean =>
    step.into ? isShown(step.into) : !step.args.some((arg) => /^-\w?q/.test(arg))
  return echoes.find((step) => step.guard === from.guard && isShown(step)) ?? echoes.find(isShown)
}

/** Whether a search lets through one of the lines that tell of a failure; if those are unknown, whether it looks for any. */
function keepsFailures({ program, args }: Step, failures: readonly string[]): boolean {
  const options = readOptions(args, /^(?:-[eABCm]|--regexp)$/)
  // `--- (PASS|FAIL)` keeps a test's line, and not that of its package.
  const pattern = [...options.values(/^(?:-e|--regexp)$/), ...options.operands]
    .join('|')
    .replace(/--- \\?\([^)]{1,80}\)/g, (group) => group.replaceAll('|', '|--- '))
  if (failures.length === 0) return /fail|err/i.test(args.join(' '))
  const ignoresCase = options.has(/^(?:-i|--ignore-case)$/) || /^s/.test(program)
  const fold = (text: string): string => (ignoresCase ? text.toLowerCase() : text)
  const choices = pattern.split(/\\?\|/).map((choice) => choice.replace(/\\?[()]/g, ''))
  const keeps = (choice: string, line: string): boolean => {
    // `test result: FAILED` is not kept by `result.*0 failed`, nor by `^failed`.
    const [first = '', ...rest] = fold(choice).split(/\.[*+]|\\s[*+]?|\[[^\]]*\][*+]?|\\d[*+]?/)
    const starts = first.startsWith('^') ? line.startsWith(first.slice(1)) : line.includes(first)
    return /[a-z]{2}|---/i.test(choice) && starts && rest.every((part) => line.includes(part.trim()))
  }
  const named = [...choices, ...(pattern.match(/(?<!--- \\?\(?)\bFAIL\w*/g) ?? [])]
  return failures.some((line) => named.some((choice) => keeps(choice, fold(line))))
}

function filterOf(step: Step, lineCount: number, failures: readonly string[]): View {
  const { program, args } = step
  if (PASSES_ALL.has(program)) return 'all'
  const text = args.join(' ')
  if (GREPS.has(program)) {
    if (args.some((arg) => /^-[a-zA-Z]*[cqlom]/.test(arg) && arg.length < 6)) return 'some'
    if (args.some((arg) => /^-[a-zA-Z]*v|^-notmatch/i.test(arg)))
      return /fail|err/i.test(text) || keepsFailures(step, failures) ? 'some' : 'end'
    return keepsFailures(step, failures) ? 'failures' : 'some'
  }
  const end = program === 'select-object' || program === 'select' ? (/-last/i.test(text) ? 'tail' : 'head') : program
  if (end !== 'head' && end !== 'tail') return 'some'
  const limit = Number(/(?:^| )(?:-[nc]?|--lines=)?(\d+)(?: |$)/.exec(text)?.[1] ?? 10)
  if (lineCount < limit && !/(?:^| )-c/.test(text)) return 'all'
  return end === 'head' ? 'start' : limit >= MIN_TAIL_LINES ? 'end' : 'last'
}

/** Whether a step only prints its arguments. */
export const isEcho = ({ program }: Step): boolean => ECHOES.has(program)

/** The lines that an `echo` prints, without their colours. What is only known when it runs is left as typed. */
export function echoed(step: Step): string[] {
  if (!isEcho(step)) return []
  const args = step.args.filter((arg) => !/^-[neE]+$/.test(arg))
  const values = step.program === 'printf' ? args.splice(1) : []
  const text = args.join(' ').replace(/%-?\d*[sd]/g, (typed) => values.shift() ?? typed)
  return text
    .replace(/\\(?:e|033|x1b)\[[\d;]*m/g, '')
    .split(/\n|\\n/)
    .map((line) => line.trim())
}

const EXPANSION = /\$\(\(.{0,80}?\)\)|\$\(.{0,400}?\)|\$\{.{0,80}?\}|\$[\w?]+/
const MAX_EXPANSIONS = 4

/** The stretches of an echoed line between its expansions. */
export const literalsOf = (template: string): string[] => template.split(EXPANSION)

/** The source of a pattern for what a stretch of an echoed line prints, if each expansion is one word. */
export function patternOf(template: string): string {
  const literals = literalsOf(template).map(literally)
  return literals.length > MAX_EXPANSIONS + 1 ? '(?!)' : literals.join('\\S{0,20}')
}

/** The lines without the labels that `echo "run $i: $out"` and `echo -n "run $i: "` put before a step's output. */
export function withoutLabels(lines: readonly string[], steps: readonly Step[]): readonly string[] {
  const captures = steps.flatMap(({ captured }) => captured ?? [])
  const labels = steps.filter(isEcho).flatMap((step) => {
    const line = echoed(step).at(-1) ?? ''
    const isOpen = step.args[0] === '-n' || step.program === 'printf'
    const capture = captures.find((text) => line.endsWith(text))
    const label = capture ? line.slice(0, -capture.length).trim() : isOpen ? line : ''
    return literalsOf(label).join('').trim() ? patternOf(label) : []
  })
  if (labels.length === 0) return lines
  const label = new RegExp(`^(?:${labels.join('|')}) `)
  return lines.map((line) => line.replace(label, ''))
}

/** The lines that the command's own `echo`s did not print. */
export function withoutEchoes(lines: readonly string[], steps: readonly Step[]): readonly string[] {
  const own = new Set(
    steps.flatMap((step) => [
      ...echoed(step),
      ...(step.program === 'cat' && !step.stdout ? (step.script?.split('\n') ?? []) : []),
    ]),
  )
  own.delete('')
  if (own.size === 0) return lines
  // Each is taken out once, from the end: a runner may have printed the same words itself.
  return lines
    .toReversed()
    .filter((line) => !own.delete(line.trim()))
    .reverse()
}
