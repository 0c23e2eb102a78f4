/** Deleted modules that other code still imports. A pass cannot have loaded that code, which is now broken. */

import { posix } from 'node:path'
import type { Change, Miss } from '../facts.ts'
import { JAVASCRIPT, languageOf, PYTHON } from './languages.ts'
import { withoutComments } from './mentions.ts'
import { moduleOf } from './modules.ts'
import { isWithin, type Source, type Survey } from './survey.ts'

/** Only imports at the margin count: an indented one may be optional. */
const JS_IMPORT =
  /^(?:import |(?:import|export|\})[^'"\n]{0,999}from |(?:const|let|var|\})[^'"\n]{0,999}= ?require\()['"](\.[^'"\n]*)['"]/gm
const PYTHON_IMPORT = /^from (\.*)([\w.]*) import ([\w, ]+|\([^()]{0,9000}\)|\*)|^import ([\w.]+)/gm

/** The deleted files among `changes` that are still imported, each with one file that imports it. */
export async function danglingIn(survey: Survey, changes: readonly Change[]): Promise<Miss[]> {
  const gone = changes.flatMap(({ path, how }) => (how === 'deleted' && leavesGap(survey, path) ? path : []))
  if (gone.length === 0) return []
  const byModule = new Map(gone.map((path) => [moduleOf(path), path]))
  const languages = new Set(gone.map((path) => languageOf(path)))
  const files = await survey.filter((path) => languages.has(languageOf(path)))
  // The budget may not cover every file, and most imports come from near by.
  const around = posix.dirname(posix.dirname(gone[0] ?? '.'))
  const near = await survey.filter((path) => isWithin(around, path), files)
  const found = new Map<string, Miss>()
  for (const by of new Set([...near, ...files])) {
    if (survey.isSpent) break
    const source = await survey.open(by)
    for (const module of source ? importedBy(survey, source) : []) {
      const path = byModule.get(module)
      if (path && languageOf(path) === languageOf(by)) found.set(path, { path, why: 'still-imported', by })
    }
  }
  return [...found.values()]
}

/** Whether a deleted file was a module, and nothing on the disk now answers to its name. */
function leavesGap(survey: Survey, path: string): boolean {
  const language = languageOf(path)
  // Python imports a folder with or without its `__init__.py`.
  if ((language !== JAVASCRIPT && language !== PYTHON) || path.endsWith('__init__.py')) return false
  const module = moduleOf(path)
  const name = posix.basename(module)
  const isBeside = survey.list(posix.dirname(module)).some((entry) => entry.name.startsWith(`${name}.`))
  const isFolder = survey
    .list(module)
    .some((entry) => language === PYTHON || /^(?:index\.|package\.json)/.test(entry.name))
  return !isBeside && !isFolder
}

/** The modules of the project that a file imports, from the root. */
function importedBy(survey: Survey, { path, text }: Source): string[] {
  const dir = posix.dirname(path)
  const code = withoutComments(text)
  if (languageOf(path) === JAVASCRIPT)
    return [...code.matchAll(JS_IMPORT)].map(([, name = '']) => moduleOf(posix.join(dir, name)))

  const packageText = (folder: string): string | undefined =>
    survey.once(`package ${folder}`, () => survey.text(`${folder}/__init__.py`))
  let top = dir
  while (top !== '.' && packageText(top) !== undefined) top = posix.dirname(top)
  return [...code.matchAll(PYTHON_IMPORT)].flatMap(([, dots = '', from, list = '', whole = '']) => {
    const starts = dots ? [posix.join(dir, '../'.repeat(dots.length - 1))] : [top, '.', 'src']
    return starts.flatMap((start) => {
      const module = posix.join(start, (from ?? whole).replaceAll('.', '/')).replace(/\/$/, '')
      // `from shop import money` may mean a name that the package itself now defines.
      const isOwn = (name: string): boolean => path !== `${module}/__init__.py` && !!packageText(module)?.includes(name)
      const names = list.replace(/ as \w+/g, '').match(/\w+/g) ?? []
      return [module, ...names.filter((name) => !isOwn(name)).map((name) => posix.join(module, name))]
    })
  })
}
