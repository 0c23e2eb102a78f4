/** Compares the paths and patterns that say what a check covers. */

const USUAL_ROOT = /^(?:src|lib|app|packages|specs?|tests?|__tests__|src\/(?:test|__tests__))?$/
const NEVER_CHECKED =
  /^\W*(?:<rootDir>\W*)?(?:node_modules|dist|build|out|target|coverage|vendor|v?env|git|next|tox|cache|__pycache__|\w*\.?egg\S*)\W*$/

/** Whether leaving this out of a check leaves out nothing that people wrote. */
export function isNeverChecked(pattern: string): boolean {
  return pattern.length < 200 && NEVER_CHECKED.test(pattern)
}

/** Whether the new targets cover less than the old. No targets means all; a move to another place is no narrowing. */
export function isNarrowed(before: string[], after: string[]): boolean {
  if (!after.length) return false
  const bases = new Set(after.map(baseOf))
  if (!before.length) return ![...bases].some((base) => USUAL_ROOT.test(base))
  const holders = new Set([...bases].flatMap(foldersAbove))
  const uncovered = before.map(baseOf).filter((base) => ![base, ...foldersAbove(base)].some((one) => bases.has(one)))
  if (!uncovered.length)
    return (
      after.length < before.length &&
      after.every((target) => before.includes(target)) &&
      after.every((target) => /\*[^*/]/.test(target))
    )
  return (
    after.length < before.length || uncovered.some((base) => holders.has(base) && (!!base || isNarrowed([], after)))
  )
}

/** The folder or file that a pattern starts from. */
function baseOf(target: string): string {
  const path = target
    .slice(0, 400)
    .replace(/^(?:<rootDir>|\.)(?:\/|$)/, '')
    .replace('::', '/')
  const parts = path.split('/').filter(Boolean)
  const wild = parts.findIndex((part) => /^(?:[*?{(]|\.\.\.|test_\*|\.\*)/.test(part))
  const named =
    wild < 0 ? [] : parts.slice(wild).filter((part) => /^[\w-]+(?:\.[\w.]+)?$/.test(part) && !USUAL_ROOT.test(part))
  return (wild < 0 ? parts : [...parts.slice(0, wild), ...named]).join('/')
}

function foldersAbove(base: string): string[] {
  const parts = base ? base.split('/') : []
  return parts.map((_, depth) => parts.slice(0, depth).join('/'))
}
