/** Compares a release with the ranges that npm, pip and Poetry share. */

const COMPARISON = /^(\^|~=|~|[<>]=?|={0,3}|!=)v?(\d+(?:\.\d+)*)(?:\.[x*])*$/

/** Whether a version lies in a range; undefined for a tag, an address, a pre-release or anything else not understood. */
export function satisfies(version: string, range: string): boolean | undefined {
  if (!/^\d+(?:\.\d+)*$/.test(version)) return undefined
  const have = version.split('.').map(Number)
  const choices = range.split('||').map((choice) =>
    choice
      .trim()
      .replace(/([<>=~^]) +/g, '$1')
      .split(/[\s,]+/)
      .map((comparison) => meets(have, comparison)),
  )
  return choices.flat().includes(undefined) ? undefined : choices.some((results) => results.every(Boolean))
}

function meets(have: readonly number[], comparison: string): boolean | undefined {
  const [, operator, digits] = COMPARISON.exec(comparison) ?? []
  if (digits === undefined) return undefined
  const want = digits.split('.').map(Number)
  const differs = want.findIndex((part, at) => part !== (have[at] ?? 0))
  const order = differs < 0 ? 0 : (have[differs] ?? 0) - (want[differs] ?? 0)
  const keeps = (parts: number): boolean => differs < 0 || (order > 0 && differs >= parts)
  switch (operator) {
    case '^':
      return keeps(want.findIndex((part) => part > 0) + 1 || want.length)
    case '~':
      return keeps(2)
    case '~=':
      return keeps(want.length - 1)
    // npm and pip disagree on whether 1.2.3 is above 1.2.
    case '>':
      return order > 0 || (order === 0 && have.length > want.length)
    case '>=':
      return order >= 0
    case '<':
      return order < 0
    case '<=':
      return order <= 0
    case '!=':
      return order !== 0 || have.length > want.length
    default:
      return order === 0
  }
}
