/** How control reaches a step, and what becomes of its exit code. The walker in `parse.ts` hands these down the tree. */

import type { AndOr, ArithmeticFor } from 'unbash'
import type { Step } from './step.ts'

export type Flow = Pick<Step, 'proven' | 'suspect' | 'conditional' | 'repeats' | 'guard' | 'negated' | 'ignored'>

/** The flow of a step whose exit code cannot be the command's. */
export const masked = (flow: Flow): Flow => ({ ...flow, proven: false, suspect: false })

/** The flow of a step that may never run. */
export const maybe = (flow: Flow): Flow => ({ ...flow, proven: false, conditional: true, repeats: undefined })

/** The flow of a step whose failure is not handed on. What is lost stays lost, however deep the step lies. */
export const ignored = (flow: Flow, how: Step['ignored']): Flow =>
  flow.ignored === 'lost' ? flow : { ...flow, ignored: how }

/** The flow of a step that runs only when `steps` passed, or only when they failed. */
export const guarded = (flow: Flow, steps: Step[], passed: boolean): Flow => ({
  ...flow,
  guard: { steps, passed, outer: flow.guard },
})

/** Whether a list ends in `|| exit 1`, or in a group that does. */
export function endsInExit({ commands, operators }: AndOr): boolean {
  const handler = commands.at(-1)
  const last = handler?.type === 'BraceGroup' ? handler.body.commands.at(-1)?.command : handler
  return (
    operators.at(-1) === '||' && last?.type === 'Command' && last.name?.value === 'exit' && last.args[0]?.text !== '0'
  )
}

/** How often a loop over these words runs; 0 if they do not show it. */
export function roundsOver(list: readonly string[]): number {
  const counts = list.map((word) => {
    const [, from = '1', to] =
      /^\{(\d+)\.\.(\d+)\}$/.exec(word) ?? /^(?:\$\(|`)seq (?:(\d+) )?(\d+)[)`]$/.exec(word) ?? []
    return to ? Math.max(0, Number(to) - Number(from) + 1) : /[$`*?[{]/.test(word) ? Number.NaN : 1
  })
  return counts.reduce((total, count) => total + count, 0) || 0
}

/** How often `for ((i = 0; i < 5; i++))` runs; 0 for a loop of any other shape. */
export function roundsUpTo({ initialize, test, update }: ArithmeticFor): number {
  if (initialize?.type !== 'ArithmeticBinary' || test?.type !== 'ArithmeticBinary') return 0
  if (update?.type !== 'ArithmeticUnary' || update.operator !== '++' || !/^<=?$/.test(test.operator)) return 0
  const [from = 0, to = 0] = [initialize, test].map(({ right }) =>
    right.type === 'ArithmeticWord' ? Number(right.value) : Number.NaN,
  )
  return Math.max(0, to - from + Number(test.operator === '<=')) || 0
}
