/** Experiments on files that Git does not track: those that a pass needs though no merge brings them, and a check's outputs. */
import { basename, dirname, join } from 'node:path'
import { Refusal } from '../../base/text.ts'
import type { Standing } from '../facts.ts'
import { statsOf } from '../source/disk.ts'
import { changedLines, wordsIn } from '../weakening/revision.ts'
import { baseTree } from './base.ts'
import type { Claim } from './claim.ts'
import type { Tree } from './trees.ts'
import type { Trial, Trials } from './trials.ts'

/** In these languages a file joins its package by standing in the folder. */
const JOINS_UNNAMED = /\.(?:go|java|kt|cs|swift)$/

const without = (paths: readonly string[]): Tree => new Map(paths.map((path) => [path, null]))

async function fare(
  trials: Trials,
  tree: Tree,
  standings: readonly Standing[],
  isWell: (trial: Trial) => boolean = ({ holds }) => holds,
): Promise<boolean> {
  return (await trials.each('uncommitted', tree, standings, isWell)).every(isWell)
}

/** Whether the base did no worse in a trial than it does with every file in place. */
function isAsBase({ check, standing, signature }: Trial): boolean {
  const isKnown = (name: string): boolean => standing.base.some(({ failing }) => failing?.includes(name))
  const failsAsBefore = check.allNamed === true && !!check.failing?.every(isKnown)
  return check.outcome === 'pass' || failsAsBefore || standing.base.some((old) => old.signature === signature)
}

/** The strays that the change begins to use, as far as its text shows. */
function takenUpBy({ revisions }: Claim, strays: readonly string[]): string[] {
  const named = new Set(
    revisions.flatMap(({ before = '', after }) => {
      const old = new Set(wordsIn(before))
      return wordsIn(changedLines(before, after).gained.join('\n')).filter((word) => !old.has(word))
    }),
  )
  const isBeside = (stray: string): boolean => revisions.some(({ path }) => dirname(path) === dirname(stray))
  return strays.filter(
    (stray) =>
      revisions.some(({ path }) => path === stray) ||
      (JOINS_UNNAMED.test(stray) && isBeside(stray)) ||
      wordsIn(basename(stray).replace(/\.\w+$/, '')).some((word) => named.has(word)),
  )
}

/** The strays that the checks need with the change, and not without it. What the base needs too is its environment. */
export async function neededStrays(claim: Claim, trials: Trials): Promise<string[]> {
  const strays = (await trials.site.strays?.()) ?? []
  const likely = takenUpBy(claim, strays)
  const paths = claim.revisions.map(({ path }) => path)
  const onBase = claim.standings.filter(({ base }, at) => at === 0 || base.length > 0)
  for (const group of likely.length < strays.length ? [strays, likely] : [strays]) {
    if (group.length === 0 || (await fare(trials, without(group), claim.standings))) break
    const base = await baseTree(claim, paths)
    if (!base || (await fare(trials, new Map([...without(group), ...base]), onBase, isAsBase)))
      return likely.length > 0 ? likely : [...group]
  }
  return []
}

/** Those of these files that the checks make by themselves, and pass without. */
export async function outputsAmong(
  paths: readonly string[],
  standings: readonly Standing[],
  trials: Trials,
): Promise<string[]> {
  try {
    const isSpare = await fare(trials, without(paths), standings)
    const { root } = await trials.copy
    const remade = paths.filter((path) => statsOf(join(root, path)))
    if (remade.length === paths.length || remade.length === 0) return isSpare ? remade : []
    return isSpare ? remade : await outputsAmong(remade, standings, trials)
  } catch (error) {
    if (error instanceof Refusal || trials.site.signal.aborted) return []
    throw error
  }
}
