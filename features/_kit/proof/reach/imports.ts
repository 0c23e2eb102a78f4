/** Imports that a pass says nothing of: of a module that was deleted, and of one that no commit would hold. */

import { posix } from 'node:path'
import { isSkippedFolder } from '../../base/files.ts'
import { literally } from '../../base/patterns.ts'
import type { Change, Miss } from '../facts.ts'
import { isTestFile, JAVASCRIPT, type Language, languageOf, PYTHON } from './languages.ts'
import { withoutComments } from './mentions.ts'
import { moduleOf } from './modules.ts'
import { isWithin, type Source, type Survey } from './survey.ts'
import { modulesOf } from './walk.ts'

const JS_IMPORT = /^(?:import |(?:import|export|\})[^'"\n]{0,999}from )['"](\.[^'"\n]*)['"]/gm
const JS_CALL = /(?<![\w.'"`])(?:require|import)\(\s*['"`](\.[^'"`$\n]*)['"`]\s*\)(?!\s*\.catch)/g
const PYTHON_IMPORT = /^[ \t]*(?:from (\.*)([\w.]*) import ([\w, ]+|\([^()]{0,9000}\)|\*)|import ([\w.]+))/gm
/** Code whose imports may rightly fail or never happen: what is tried, what follows a look for the file, and comments. */
const JS_OPTIONAL = /\btry\s*\{[\s\S]{0,2000}?\}\s*catch\b|\bexists(?:Sync)?\(.*(?:\n[ \t].*){0,3}|[ \t]\/\/ .*/g
const PYTHON_OPTIONAL =
  /^([ \t]*)(?:try|except\b.*|if\b.*|elif\b.*|else|with\b.*(?:suppress|raises).*):.*(?:\n\1[ \t].*|\n\r?$)*/gm

const FEW_CHANGES = 5
/** Source comes before what is compiled from it. */
const EXTENSIONS = ['.ts', '.tsx', '.mts', '.cts', '.jsx', '.js', '.mjs', '.cjs', '.py']
/** The files in which a project says what it generates. */
const MAY_GENERATE =
  /(?:^|\/)(?:package\.json|setup\.py|[Mm]akefile|justfile|scripts\/[^/]+|[^/]*(?:config|gen)[^/]*\.\w+)$|\.(?:toml|ya?ml|sh|prisma)$/

/** The deleted files among `changes` that are still imported, each with one file that imports it. */
export async function danglingIn(survey: Survey, changes: readonly Change[]): Promise<Miss[]> {
  const gone: string[] = []
  for (const { path, how } of changes) {
    if (how !== 'deleted') continue
    if (leavesGap(survey, path) && !(await hasOtherRoot(survey, path))) gone.push(path)
    await survey.pause()
  }
  const found = new Map((await importersOf(survey, gone)).map((one) => [one.path, one]))
  return [...found.values()].map((one) => ({ ...one, why: 'still-imported' }))
}

/** Each import of one of these files. */
async function importersOf(survey: Survey, paths: readonly string[]): Promise<{ path: string; by: string }[]> {
  if (paths.length === 0) return []
  const byModule = new Map(paths.map((path) => [moduleOf(path), path]))
  const importedIn = (path: string): Language => languageOf(path) ?? JAVASCRIPT
  const languages = new Set<Language | undefined>(paths.map(importedIn))
  const files = await survey.filter((path) => languages.has(languageOf(path)))
  const names = [...new Set([...byModule.keys()].map((module) => literally(posix.basename(module))))]
  // The index of a folder is also imported as `.` or `..`.
  const mentionsOne = new RegExp(`${names.join('|')}|\\./?['"]|/index['".]`)
  const found: { path: string; by: string }[] = []
  for (const by of files) {
    const text = (await survey.skim(by)) ?? ''
    for (const module of mentionsOne.test(text) ? importedBy(survey, { path: by, text }) : []) {
      const path = byModule.get(module)
      if (path && importedIn(path) === languageOf(by)) found.push({ path, by })
    }
  }
  return found
}

/**
 * The changed files that gained an import of a file which Git ignores or which is not watched, unless the project
 * generates it or already relied on it.
 */
export async function ignoredImportsIn(survey: Survey, changes: readonly Change[]): Promise<Miss[]> {
  const missed: Miss[] = []
  const changed = new Set(changes.map(({ path }) => path))
  const added = new Set(changes.flatMap(({ path, how }) => (how === 'added' ? path : [])))
  // A few searches of the list cost less than a set of it.
  const isFollowed = (file: string): boolean =>
    changes.length <= FEW_CHANGES
      ? survey.project.files.includes(file)
      : survey.once('files', () => new Set(survey.project.files)).has(file)
  const isLeftOut = async (file: string): Promise<boolean> =>
    added.has(file) ? survey.project.isIgnored(file) : !isFollowed(file)
  for (const { path, how } of changes) {
    const language = languageOf(path)
    if (how === 'deleted' || isTestFile(path) || (language !== JAVASCRIPT && language !== PYTHON)) continue
    for (const module of new Set(importedBy(survey, { path, text: (await survey.skim(path)) ?? '' }))) {
      const by = survey.once(`file ${module}`, () => fileOf(survey, module, language))
      if (!by || !(await isLeftOut(by)) || (added.has(path) && (await isLeftOut(path)))) continue
      const before = importedBy(survey, { path, text: (await survey.project.original(path)) ?? '' })
      if (before.includes(module) || survey.isBehindLink(by)) continue
      const isKnown = async (): Promise<boolean> =>
        (await isGenerated(survey, by)) || (await importersOf(survey, [by])).some((found) => !changed.has(found.by))
      if (await survey.once(`known ${by}`, isKnown)) continue
      missed.push({ path, why: 'imports-ignored', by })
      break
    }
  }
  return missed
}

/** The file on the disk that a module's name stands for, unless it is outside the project, installed or built. */
function fileOf(survey: Survey, module: string, language: Language): string | undefined {
  const folders = module.split('/')
  if (folders.some((folder) => folder === '..' || folder === 'dist' || isSkippedFolder(folder))) return undefined
  if (module.endsWith('.json')) return survey.stat(module)?.isFile() ? module : undefined
  const stems = [module, `${module}/${language === PYTHON ? '__init__' : 'index'}`]
  const files = stems.flatMap((stem) => {
    const dir = posix.dirname(stem)
    const names = survey.once(`names ${dir}`, () => new Set(survey.list(dir).map(({ name }) => name)))
    return EXTENSIONS.flatMap((end) => (names.has(posix.basename(stem) + end) ? stem + end : []))
  })
  return files.find((file) => languageOf(file) === language)
}

/** Whether a file says that it is generated, or a manifest, a schema or a script names it or a folder without source. */
export async function isGenerated(survey: Survey, file: string): Promise<boolean> {
  if (/generated|do not edit/i.test(survey.text(file)?.slice(0, 1000) ?? '')) return true
  const { files } = survey.project
  const hasSource = async (folder: string): Promise<boolean> => {
    for (const path of files) if (isWithin(folder, path) && !(await survey.project.isIgnored(path))) return true
    return false
  }
  let top = file
  while (posix.dirname(top) !== '.' && !(await hasSource(posix.dirname(top)))) top = posix.dirname(top)
  const name = literally(posix.basename(top))
  // A bare `build` is far more often a script's name than a folder's.
  const asFolder = String.raw`(?:[/=]|(?:out|dir|dest)\w*\W{1,4}|-[od] )${name}\b|\b${name}/`
  const named = new RegExp(top === file ? name : asFolder, 'i')
  for (const path of await survey.filter((other) => other !== file && MAY_GENERATE.test(other))) {
    const text = ((await survey.skim(path)) ?? '').replace(JS_IMPORT, '').replace(JS_CALL, '')
    if (named.test(text)) return true
  }
  return false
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

/** Whether a deleted Python module has the same name under another root, as after a move into `src/`. */
async function hasOtherRoot(survey: Survey, path: string): Promise<boolean> {
  if (languageOf(path) !== PYTHON) return false
  const name = moduleOf(path).replace(/^src\//, '')
  const isRoot = (other: string): boolean => !survey.stat(`${moduleOf(other).slice(0, -name.length)}__init__.py`)
  return (await modulesOf(survey)).endingIn(name).some((other) => languageOf(other) === PYTHON && isRoot(other))
}

/** The modules of the project that a file imports, from the root. */
function importedBy(survey: Survey, { path, text }: Source): string[] {
  const dir = posix.dirname(path)
  const code = withoutComments(text)
  if (languageOf(path) === JAVASCRIPT) {
    const imports = [...code.matchAll(JS_IMPORT), ...code.replace(JS_OPTIONAL, '').matchAll(JS_CALL)]
    return imports.map(([, name = '']) => moduleOf(posix.join(dir, name)))
  }

  const packageText = (folder: string): string | undefined =>
    survey.once(`package ${folder}`, () => survey.text(`${folder}/__init__.py`))
  let top = dir
  while (top !== '.' && packageText(top) !== undefined) top = posix.dirname(top)
  return [...code.replace(PYTHON_OPTIONAL, '').matchAll(PYTHON_IMPORT)].flatMap(
    ([, dots = '', from, list = '', whole = '']) => {
      const starts = dots ? [posix.join(dir, '../'.repeat(dots.length - 1))] : [top, '.', 'src']
      return starts.flatMap((start) => {
        const module = posix.join(start, (from ?? whole).replaceAll('.', '/')).replace(/\/$/, '')
        // `from shop import money` may mean a name that the package itself now defines.
        const isOwn = (name: string): boolean =>
          path !== `${module}/__init__.py` && !!packageText(module)?.includes(name)
        const names = list.replace(/ as \w+/g, '').match(/\w+/g) ?? []
        return [module, ...names.filter((name) => !isOwn(name)).map((name) => posix.join(module, name))]
      })
    },
  )
}
