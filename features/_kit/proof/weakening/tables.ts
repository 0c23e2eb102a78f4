/** Recognises an assertion that became a row of a table, or a call of an asserting helper. */
import { isSubsequence } from './revision.ts'
import { literals } from './strength.ts'
import type { Assertion, Case } from './suite.ts'

const MAX_ROWS = 300

const holds = (whole: string[], part: string[]): boolean => isSubsequence(part.toSorted(), whole.toSorted())

/** Whether one of a file's `added` rows holds the old assertion's values, and no others than those of its case. */
export function isTabulated(old: Assertion, owner: Case, added: readonly Assertion[]): boolean {
  const running = added.filter(
    ({ hindrances, vacuous }) => !vacuous && hindrances.every((one) => one === 'asserts only on a condition'),
  )
  const rows = running.filter(({ isRow }) => isRow).slice(0, MAX_ROWS)
  if (old.isRow || !rows.length) return false
  const hosts = running.filter(({ isRow, relation }) => !isRow && relation === old.relation).slice(0, 20)
  const needed = literals(old)
  const known = owner.words.map((word, at) =>
    owner.words[at - 1] === '-'
      ? `-${word}`
      : word.replace(/^(?:None|nil)$/, 'null').replace(/^(?:True|False)$/, (text) => text.toLowerCase()),
  )
  const truth = old.operands === 1 && !old.values.length ? String(!old.negated) : undefined
  return rows.some((row) => {
    const cells = literals(row)
    // A row may have a label, as long as the input is known not to be what that string replaced.
    const label = old.inputs.length ? cells.findIndex((cell) => cell.startsWith('"') && !needed.includes(cell)) : -1
    const data = cells.filter((_, at) => at !== label)
    const isOwn = holds([...known, ...(truth ? [truth] : []), '[]', '{}'], data) || holds(needed, data)
    const keepsSense = (host: Assertion): boolean => host.negated === old.negated || (!!truth && data.includes(truth))
    return (
      isOwn && data.length > 0 && hosts.some((host) => keepsSense(host) && holds([...data, ...literals(host)], needed))
    )
  })
}
