/** Changes that work only on this disk: a file that was untracked and ignored, and a link that leaves the repository. */
import { existsSync, readlinkSync } from 'node:fs'
import { dirname, isAbsolute, join, posix, resolve } from 'node:path'
import { fileKind, isCredential, isLockFile, isSkippedFolder } from '../../base/files.ts'
import { isInside } from '../../base/paths.ts'
import type { Change, Miss } from '../facts.ts'
import { attempt, realTarget } from '../source/disk.ts'
import { isGenerated } from './imports.ts'
import { languageOf } from './languages.ts'
import { isWithin, type Survey } from './survey.ts'
import { isUsed } from './uses.ts'

/** Files that each checkout is expected to have its own of. */
const PERSONAL = /(?:^|\/)\.|(?:^|[/._-])(?:local|secrets?)[._-][^/]*$|(?:^|\/)dist\//

const isPersonal = (path: string): boolean =>
  PERSONAL.test(path) || isCredential(path) || isLockFile(path) || path.split('/').some(isSkippedFolder)

/** The changes that the checks saw otherwise than a fresh clone would. */
export async function unmergeableIn(survey: Survey, changes: readonly Change[]): Promise<Miss[]> {
  const missed: Miss[] = []
  for (const change of changes) {
    const { path, how, version } = change
    if (how === 'deleted' && (await isKeptInUse(survey, path))) missed.push({ path, why: 'untracked' })
    else if (how !== 'deleted' && version.startsWith('l') && (await leavesRepository(survey, change, changes)))
      missed.push({ path, why: 'links-outside' })
    await survey.pause()
  }
  return missed
}

/** Whether a file that Git has lost is still on the disk, is used, and is not one that the project makes. */
async function isKeptInUse(survey: Survey, path: string): Promise<boolean> {
  if (!survey.stat(path)?.isFile() || isPersonal(path) || fileKind(path) === 'noise' || survey.isBehindLink(path))
    return false
  if (!(await survey.project.isIgnored(path))) return false
  return (await isUsed(survey, path)) && !(await isGenerated(survey, path))
}

/** Whether a link that stands for source gives an absolute path, or leads out of the repository. */
async function leavesRepository(survey: Survey, { path, how }: Change, changes: readonly Change[]): Promise<boolean> {
  const root = realTarget(survey.project.root)
  const target = attempt(() => readlinkSync(join(root, path)))
  if (target === undefined || isPersonal(path)) return false
  const leaves = (to: string): boolean =>
    isAbsolute(to) || !isInside(realTarget(resolve(root, posix.dirname(path), to)), topOf(root) ?? root)
  if (!leaves(target)) return false
  // The text of a link is its target, and one that led outside on the base is the project's own way.
  const before = (await survey.project.original(path)) ?? ''
  if (how === 'edited') return !(/^(?:\.\.)?\/[^\s*/]\S*$/.test(before) && leaves(before))
  const replacesFolder = changes.some((other) => other.how === 'deleted' && isWithin(path, other.path))
  return replacesFolder || languageOf(path) !== undefined || isUsed(survey, path)
}

function topOf(folder: string): string | undefined {
  if (existsSync(join(folder, '.git'))) return folder
  return dirname(folder) === folder ? undefined : topOf(dirname(folder))
}
