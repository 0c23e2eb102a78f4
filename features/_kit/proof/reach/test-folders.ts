/** The folders to which a project's settings keep a runner that is given no path. */
import { posix } from 'node:path'
import { PYTEST_SETTINGS } from '../run-documents.ts'
import { packageOf } from './packages.ts'
import type { Run } from './runs.ts'
import { field, type Survey } from './survey.ts'

/** A list in TOML, or the rest of the line and the indented lines below it. */
const TEST_PATHS = /^testpaths *[=:] *(\[[^\]]*\]|.*(?:\r?\n[ \t]+\S.*)*)/m
const OWN_SETTINGS = /^(?:-c|--config|--rootdir|--rootDir|--roots|--override-ini|--pyargs)\b/

/** Empty if they name none, or name them by a pattern. */
export function testFoldersOf(survey: Survey, { tool, dir, targets, flags }: Run): string[] {
  if (targets.length > 0 || flags.some((flag) => OWN_SETTINGS.test(flag))) return []
  const named = tool === 'pytest' ? pytestFolders(survey, dir) : tool === 'jest' ? jestFolders(survey, dir) : []
  return named.every((folder) => survey.stat(folder)) ? named : []
}

function pytestFolders(survey: Survey, dir: string): string[] {
  const settings = PYTEST_SETTINGS.map((name) => survey.text(posix.join(dir, name))).join('\n')
  const list = TEST_PATHS.exec(settings)?.[1]?.replace(/#.*/g, '')
  return (list?.match(/[^\s'",[\]]+/g) ?? []).map((path) => posix.join(dir, path, '.'))
}

function jestFolders(survey: Survey, dir: string): string[] {
  const owner = packageOf(survey, dir)
  const [rootDir, roots, projects] = ['rootDir', 'roots', 'projects'].map((key) => field(owner.json, 'jest', key))
  const root = posix.join(owner.dir, typeof rootDir === 'string' ? rootDir : '', '.')
  if (projects) return []
  if (!Array.isArray(roots)) return rootDir ? [root] : []
  return roots.map((path) => posix.join(root, String(path).replace('<rootDir>', '.'), '.'))
}
