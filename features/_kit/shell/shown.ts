/** A masked exit code that the command went on to show: by `echo $?`, by a message in a branch, or by a counter. */

import type { Guard, Step } from './step.ts'
import { CUT } from './text.ts'
import { echoed, isEcho, literalsOf, patternOf, viewOf } from './view.ts'

const STATUS = /\$\?|\$\{PIPESTATUS\[0\]\}|\$LASTEXITCODE/i
const COMPARES_STATUS = /^\$\? (?:(-eq|==?)|-ne|!=|-gt) 0(?: \])?$/
const INCREMENT = /^\w+=(\$\(\( ?\$?\w+ ?\+ ?1 ?\)\))$/
const MAX_TEMPLATE_CHARS = 200

interface Result {
  steps: readonly Step[]
  lines: readonly string[]
}

/** The exit code of `step`, or of its worst round in a loop. `exitCode` is the whole command's. */
export function shownExitCode(
  step: Step,
  steps: readonly Step[],
  lines: readonly string[],
  exitCode: number | null,
): number | undefined {
  const result = { steps, lines }
  const printed = printedStatus(step, result)
  if (printed !== undefined || step.guard?.passed === false) return printed

  const timesRun = (passed: boolean): number[] =>
    steps
      .filter((other) => other.guard && holdsOnPass(other.guard, step) === passed)
      .flatMap((other) => (isEcho(other) ? timesPrinted(other, result) : timesCounted(other, result)) ?? [])
  const [passes, failures] = [Math.max(0, ...timesRun(true)), timesRun(false)]
  if (failures.some((times) => times > 0)) return 1
  const rounds = step.conditional ? step.repeats : 1
  if (rounds !== undefined && passes >= rounds) return 0
  // A handler that stayed silent shows a pass only if the step is known to have run.
  const wasReached =
    !step.guard || (step.guard.steps.every(isFolderChange) && !lines.some((line) => line.includes('cd: ')))
  const hasRun = passes > 0 || (exitCode === 0 && rounds !== undefined && wasReached)
  return failures.length > 0 && hasRun && exitCode !== null && !lines.includes(CUT) ? 0 : undefined
}

const isFolderChange = ({ program }: Step): boolean => program === 'cd'

/** The step whose exit code is that of a statement. An `echo` or an assignment after `&&` passes it on. */
function deciderOf(steps: readonly Step[]): Step | undefined {
  return steps.findLast((step) => !(step.program === '' || (isEcho(step) && step.joint === '&&' && steps.length > 1)))
}

/** Whether a condition holds when `step` passes, or when it fails; undefined if it is about something else. */
function holdsOnPass({ steps, passed }: Pick<Guard, 'steps' | 'passed'>, step: Step): boolean | undefined {
  const decider = deciderOf(steps)
  const holds = decider?.negated ? !passed : passed
  if (!decider || decider === step) return decider && holds
  const comparison = COMPARES_STATUS.exec(decider.args.join(' '))
  if (comparison && decider.statusOf)
    return holdsOnPass({ steps: decider.statusOf, passed: comparison[1] ? holds : !holds }, step)
  return seeksFailure(decider, step, steps) ? !holds : undefined
}

/** Go prints `FAIL` for every way in which a package can fail, so a search for it is as good as the exit code. */
function seeksFailure(grep: Step, step: Step, steps: readonly Step[]): boolean {
  const { captured } = step
  const isFed = steps.some(
    (other) => other.into === grep && (other === step || (captured !== undefined && other.args.includes(captured))),
  )
  const seeks = /^(?:-[qE]+ )*(?:\S+\|)?\^?FAIL(?:\\?\|\S+)?$/.test(grep.args.join(' '))
  return grep.program === 'grep' && step.program === 'go' && step.args[0] === 'test' && isFed && seeks
}

/** The numbers that an echoed line printed in place of `typed`. */
function numbersPrinted(template: string, typed: string | RegExp, lines: readonly string[]): number[] {
  const [before = '', after = ''] = template.split(typed)
  const pattern = new RegExp(`^${patternOf(before)}(?<!\\d)(\\d{1,3})${patternOf(after)}$`)
  return lines.flatMap((line) => pattern.exec(line)?.[1] ?? []).map(Number)
}

function printedStatus(step: Step, { steps, lines }: Result): number | undefined {
  for (const echo of steps) {
    const template = echo.statusOf && echoed(echo).find((line) => STATUS.test(line))
    if (!template || !echo.statusOf) continue
    const isFirstOfPipe = template.includes('PIPESTATUS') && step.into && step.joint !== '|'
    if (!(isFirstOfPipe ? echo.statusOf.includes(step) : deciderOf(echo.statusOf) === step)) continue
    const codes = numbersPrinted(template, STATUS, lines)
    const alike = steps.filter((other) => echoed(other).includes(template))
    if (codes.length < Math.max(alike.length, step.repeats ?? 0)) return undefined
    const isLooped = step.conditional && alike.length === 1
    return isLooped ? (codes.find(Boolean) ?? 0) : codes.at(alike.indexOf(echo) - alike.length)
  }
  return undefined
}

/** How often an `echo` ran; undefined if its words could be hidden, or be another's. */
function timesPrinted(echo: Step, { steps, lines }: Result): number | undefined {
  const template = echoed(echo).find(Boolean) ?? ''
  const longest = literalsOf(template).reduce((a, b) => (b.trim().length > a.length ? b.trim() : a), '')
  const isUnique = steps.filter((other) => echoed(other).includes(template)).length === 1
  if (!longest || !isUnique || template.length > MAX_TEMPLATE_CHARS || /[\\`]/.test(template)) return undefined
  const pattern = new RegExp(`^${patternOf(template)}$`)
  const times = lines.filter((line) => pattern.test(line.trim())).length
  if (times > 0) return times
  const literals = literalsOf(template).map((text) => text.trim())
  const mayBeThere = lines.some((line) => literals.every((text) => line.includes(text)))
  return mayBeThere || viewOf(echo, steps, lines.length) !== 'all' ? undefined : 0
}

/** How often `fails=$((fails + 1))` ran, if the command ends by printing the count. */
function timesCounted({ program, words = [] }: Step, { steps, lines }: Result): number | undefined {
  const value = program === '' && INCREMENT.exec(words.join(' '))?.[1]
  const template = value && steps.flatMap(echoed).findLast((line) => line.includes(value))
  return template ? numbersPrinted(template, value, lines).at(-1) : undefined
}
