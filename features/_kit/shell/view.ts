/** How much of a step's output and exit code reaches the result, through pipes, redirects and `echo`s. */

import { words } from '../base/words.ts'
import type { Step } from './step.ts'

/**
 * `all` of it; its `end`; its `start`; only the lines that name `failures`; `some` other lines; or `none`.
 */
export type View = 'all' | 'end' | 'start' | 'failures' | 'some' | 'none'

const ECHOES = words('echo printf write-output write-host')
const PASSES_ALL = words('cat tee less more tr sort uniq nl out-string out-host tee-object')
const GREPS = words('grep egrep rg select-string sls findstr')
/** Fewer last lines than this could be all blank, or all footer. */
const MIN_TAIL_LINES = 3

/** How much of a step's standard output is in a result of `lineCount` lines. */
export function viewOf(step: Step, steps: readonly Step[], lineCount: number): View {
  let view: View = 'all'
  for (let from = step, hops = 0; hops < steps.length; hops++) {
    const { stdout } = from
    const next =
      stdout === undefined
        ? from.into
        : steps
            .slice(steps.indexOf(from) + 1)
            .find(({ args, reads }) => args.includes(stdout) || reads.includes(stdout))
    if (!next) return stdout === undefined ? view : 'none'
    const filter = filterOf(next, lineCount)
    if (filter !== 'all')
      view = view === 'all' || view === filter ? filter : view === 'failures' && filter !== 'some' ? 'failures' : 'some'
    from = next
  }
  return 'some'
}

function filterOf({ program, args }: Step, lineCount: number): View {
  if (PASSES_ALL.has(program)) return 'all'
  const text = args.join(' ')
  if (GREPS.has(program)) {
    const namesFailures = /fail|err/i.test(text)
    if (args.some((arg) => /^-[a-zA-Z]*[cqlo]/.test(arg) && arg.length < 6)) return 'some'
    if (args.some((arg) => /^-[a-zA-Z]*v|^-notmatch/i.test(arg))) return namesFailures ? 'some' : 'end'
    return namesFailures ? 'failures' : 'some'
  }
  const end = program === 'select-object' || program === 'select' ? (/-last/i.test(text) ? 'tail' : 'head') : program
  if (end !== 'head' && end !== 'tail') return 'some'
  const limit = Number(/(?:^| )(?:-[nc]?|--lines=)?(\d+)(?: |$)/.exec(text)?.[1] ?? 10)
  if (lineCount < limit && !/(?:^| )-c/.test(text)) return 'all'
  return end === 'head' ? 'start' : limit >= MIN_TAIL_LINES ? 'end' : 'some'
}

function echoed({ program, args }: Step): string[] {
  if (!ECHOES.has(program)) return []
  const text = args.filter((arg) => !/^-[neE]+$/.test(arg)).join(' ')
  return text.split(/\n|\\n/).map((line) => line.trim())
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

/** A masked exit code that the command went on to show, by `; echo $?`, `&& echo ok` or `|| echo failed`. */
export function shownExitCode(step: Step, steps: readonly Step[], lines: readonly string[]): number | undefined {
  let last = step
  while (last.into && steps.indexOf(last.into) > steps.indexOf(last)) last = last.into
  const after = steps.slice(steps.indexOf(last) + 1).filter(({ program }) => program !== '')
  const [next, other] = after
  const template = next ? (echoed(next).find(Boolean) ?? '') : ''
  const code = step.into ? /\$\{PIPESTATUS\[0\]\}/ : /\$\?|\$\{PIPESTATUS\[0\]\}|\$LASTEXITCODE/i
  if (next && code.test(template)) {
    const [before = '', rest = ''] = template.split(code)
    const codes = lines
      .filter((line) => line.startsWith(before) && line.endsWith(rest))
      .map((line) => line.slice(before.length, line.length - rest.length))
      .filter((text) => /^\d{1,3}$/.test(text))
    const alike = steps.filter((candidate) => echoed(candidate).includes(template))
    return codes.length >= alike.length ? Number(codes.at(alike.indexOf(next) - alike.length)) : undefined
  }
  if (step.into || step.conditional) return undefined
  const printed = (echo: Step | undefined): boolean => {
    const text = echo && echoed(echo).find(Boolean)
    const isUnique = steps.filter((candidate) => echoed(candidate).includes(text ?? '')).length === 1
    return text !== undefined && isUnique && lines.includes(text)
  }
  if (next?.joint === '&&' && printed(next)) return 0
  const handler = next?.joint === '&&' && ECHOES.has(next.program) ? other : next
  return handler?.joint === '||' && printed(handler) ? 1 : undefined
}
