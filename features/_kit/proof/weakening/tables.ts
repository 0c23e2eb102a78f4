/** Follows the rows of tables: what a lost row became, and an assertion that became a row or a helper's call. */
import { isSubsequence } from './revision.ts'
import { literals } from './strength.ts'
import type { Assertion, Case } from './suite.ts'

const MAX_ROWS = 300

const holds = (whole: string[], part: string[]): boolean => isSubsequence(part.toSorted(), whole.toSorted())

/** The new row that is most like a lost one. Its earlier cells, which hold the inputs, weigh more than its last. */
export function likestRow(old: Assertion, rows: readonly Assertion[]): Assertion | undefined {
  const cellsOf = ({ parts }: Assertion): string[] => parts.cells?.map((cell) => cell.join(' ')) ?? []
  const cells = cellsOf(old)
  const likeness = (row: Assertion): number => {
    const others = cellsOf(row)
    if (cells.length === 1 && others.length === 1) return 0.5
    return cells.reduce((sum, cell, at) => sum + (others.includes(cell) ? cells.length - at : 0), 0)
  }
  const scores = rows.map(likeness)
  const best = Math.max(0, ...scores)
  return best ? rows[scores.indexOf(best)] : undefined
}

/** Whether a row such as `{"label", Size(1), "1B"}` keeps its label and its answer, and only calls with other input. */
export function callsWithOtherInput({ parts: was }: Assertion, { parts: is }: Assertion): boolean {
  const [[call = [], answer = [], more] = [], [newCall = [], newAnswer = [], newMore] = []] = [was.cells, is.cells]
  const isSameCall = call[1] === '(' && newCall[1] === '(' && call[0] === newCall[0]
  return (
    isSameCall &&
    !more &&
    !newMore &&
    answer.length === 1 &&
    answer.join() === newAnswer.join() &&
    !!was.label &&
    was.label === is.label
  )
}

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
