/** Compares hand-written test programs, which can reach their exit code in more ways than any rule for assertions knows. */
import { failsAt } from './assertions.ts'
import type { Finding, Revision } from './revision.ts'
import { readSuite } from './suite.ts'
import { Code } from './tokens.ts'

const COMPARES = /^[=!]==?$/

const canFail = (code: Code): boolean =>
  code.tokens.some(({ text }, index) => /^exit(?:Code)?$/.test(text) && failsAt(code, index))

/** The values that a program no longer looks for, or the loss of its failing exit. */
export function compareProgram({ path, before = '', after }: Revision, all: readonly Revision[]): Finding[] {
  if (!/\.(?:[cm]?[jt]s|py)$/.test(path) || !/\.exit/.test(before)) return []
  const [outside, ...cases] = readSuite(path, before).cases
  const old = new Code(path, before)
  if (cases.length > 0 || !canFail(old)) return []
  const successors = after === undefined ? all.filter((other) => other.before === undefined) : [{ path, after }]
  const now = successors.map((file) => new Code(file.path, file.after ?? ''))
  const report = (how: Finding['how'], detail: string): Finding => ({ path, how, detail })
  const asserts = successors.some((file) =>
    readSuite(file.path, file.after ?? '').cases.some(({ assertions }) => assertions.length > 0),
  )
  if (!asserts && !now.some(canFail)) return [report('stripped', 'it can no longer fail')]

  const isOpaque = outside?.assertions.length === 0
  const lost = old.tokens.find(({ kind, text }, index) => {
    if ((kind !== 'number' && kind !== 'string') || text === '"__main__') return false
    const isCompared = COMPARES.test(old.text(index - 1)) && text !== '0'
    const counts = isCompared || (isOpaque && kind === 'number' && Number(text) > 1)
    return counts && !now.some((code) => code.counts.has(text))
  })
  return lost ? [report('expectation', `it no longer checks for ${before.slice(lost.from, lost.to)}`)] : []
}
