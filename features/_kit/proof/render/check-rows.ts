/** A receipt's checks as one table: each of the project's with its run, and then whatever else was run. */
import type { Text } from '../../base/text.ts'
import type { CheckRow } from '../facts.ts'
import type { Receipt, ShownCheck } from '../receipt.ts'
import { describeCheck, SOLE_CHECK, STATES } from '../wording.ts'

export interface ShownRow {
  /** What the project calls it, if anything. */
  name?: string
  command: string
  state: CheckRow['state']
  result: Text
  run?: ShownCheck
}

function stateOf({ outcome, flaky, fresh }: ShownCheck): CheckRow['state'] {
  if (flaky) return 'flaky'
  return outcome === 'fail' ? 'failed' : outcome === 'pass' && fresh ? 'passed' : 'inconclusive'
}

/** The project's checks in their order, and then the other runs. */
export function checkRows({ required = [], checks, requested }: Receipt): ShownRow[] {
  // Where the plugin ran them all, no row needs to say so.
  const resultOf = (run: ShownCheck): Text => describeCheck(requested ? { ...run, by: 'agent' } : run)
  const own = required.map(({ name, command, state }): ShownRow => {
    const run = checks.findLast((one) => one.fresh && one.command === command)
    return {
      name: name === SOLE_CHECK ? undefined : name,
      command,
      state,
      run,
      result: run ? resultOf(run) : STATES[state],
    }
  })
  const others = checks.filter((run) => own.every((row) => row.run !== run))
  return [...own, ...others.map((run) => ({ command: run.command, state: stateOf(run), run, result: resultOf(run) }))]
}
