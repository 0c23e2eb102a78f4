/** Whether a check can fail without saying so. If its exit code is hidden, a clean output is then no sign of a pass. */

import { isPlumbing, onlyLooks } from './effects.ts'
import { parseShell } from './parse.ts'
import { type Context, type Recognised, recognise } from './recognise.ts'
import type { Step } from './step.ts'

const MAX_DEPTH = 3
/** Task runners that report a step which failed. npm does not, and the other package managers can be told not to. */
const REPORTS = /^(?:g?make|ninja|just|task|mise|rake|turbo|nx|lerna|mvnw?|gradlew?|sbt|ant|xcodebuild|composer)$/
const REPORTS_UNLESS_SILENT = /^(?:pnpm|yarn|bun)$/
/** `sys.exit(1)`, `process.exit(bad ? 1 : 0)`, `process.exitCode = 1`. */
const FAILING_EXIT = /\b(?:exit|SystemExit)[( ] ?(?:[1-9]|[^()]{1,80}(?:\?| if ))|\bexitCode = [^0]/
const COMPLAINT = /['"`].{0,200}\b(?:usage|error|fail|fatal|cannot|could not|invalid|missing|not found)/i
const COMPLAINT_LINES = 4

/** Whether a program's source ends it with a failure anywhere, with no complaint in the lines just above. */
function exitsSilently(source: string): boolean {
  const lines = source.split('\n')
  const complains = (at: number): boolean =>
    lines.slice(Math.max(0, at - COMPLAINT_LINES), at + 1).some((line) => COMPLAINT.test(line.slice(0, 300)))
  return lines.some((line, at) => FAILING_EXIT.test(line.slice(0, 300)) && !complains(at))
}

/** Installed tools report their failures. The project's own scripts, and questions such as `test -f`, need not. */
function stepMayFailSilently(step: Step, context: Context, depth: number): boolean {
  if (step.program === 'exit') return (step.args[0] ?? '0') !== '0'
  if (!step.suspect || isPlumbing(step)) return false
  const found = recognise(step, context)
  if (!found) return onlyLooks(step) || step.script !== undefined || step.program === 'git'
  return found.kind === 'script' || mayFailSilently(step, found, context, depth + 1)
}

/** Whether the check that `step` was found to be may exit non-zero with no error in its output. */
export function mayFailSilently(step: Step, found: Recognised, context: Context, depth = 0): boolean {
  const { program, args } = step
  const { isProduct, indirect, body, scope } = found
  if (!indirect) return !!isProduct && exitsSilently(context.read?.(scope.tool) ?? '')
  const isHushed = args.some((arg) => /^(?:-s|--silent)$/.test(arg))
  if (REPORTS.test(program) || (REPORTS_UNLESS_SILENT.test(program) && !isHushed)) return false
  // A package script that cannot be read is known by its name.
  if (body === undefined) return !scope.tool.startsWith('npm ')
  return (
    depth > MAX_DEPTH || parseShell(body, { dir: scope.dir }).some((one) => stepMayFailSilently(one, context, depth))
  )
}
