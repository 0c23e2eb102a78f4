/** Runs the checks on the base in the scratch copy, where nobody saw them run before the change was made. */

import { isLockFile } from '../../base/files.ts'
import { Refusal } from '../../base/text.ts'
import type { Unstamped } from '../facts.ts'
import { displayLines } from '../project-checks.ts'
import type { Claim } from './claim.ts'
import type { Tree } from './trees.ts'
import { NAME_ERROR, type Trial, type Trials } from './trials.ts'

/** A check that fails only in tests that it names does not keep the next from running. */
const goesOn = ({ check }: Trial): boolean => check.outcome === 'pass' || check.allNamed === true

/** These changed paths as the base has them. Undefined if an original is lost. */
export async function baseTree({ original }: Claim, paths: readonly string[]): Promise<Tree | undefined> {
  const tree: Tree = new Map()
  for (const path of paths) {
    const bytes = await original(path)
    if (bytes === undefined) return undefined
    tree.set(path, bytes)
  }
  return tree
}

async function survey(claim: Claim, paths: readonly string[], trials: Trials): Promise<Trial[]> {
  const { standings } = claim
  const tree = await baseTree(claim, paths)
  if (!tree) return []
  const ran = standings.filter(({ now }) => now.length > 0)
  const found = await trials.each('base', tree, ran, goesOn)
  const red = found.filter(({ check }) => check.outcome !== 'pass')
  if (red.length === 0) return found
  // The packages installed are the new source's, which the base may be unable to use.
  const lacksPackages = ({ check, output }: Trial): boolean => !check.allNamed || NAME_ERROR.test(output)
  if (paths.some(isLockFile) && red.some(lacksPackages)) return []
  // A failure is the base's, and not the copy's, only if the new source does there just as it does in the workspace.
  const isAsInWorkspace = ({ holds, standing, signature }: Trial): boolean =>
    holds || standing.now.some((now) => now.signature === signature)
  const control = await trials.each('control', new Map(), ran.slice(0, found.length), goesOn)
  return control.every(isAsInWorkspace) ? found : []
}

/** The runs of the base, which is the source with these changed paths put back. None if they could not be trusted. */
export async function runBase(claim: Claim, paths: readonly string[], trials: Trials): Promise<Unstamped[]> {
  try {
    const found = await survey(claim, paths, trials)
    return found.map(({ check, standing }) => ({ ...check, command: displayLines(standing.check.run) }))
  } catch (error) {
    if (error instanceof Refusal || trials.site.signal.aborted) return []
    throw error
  }
}
