/** Whether anything in the project uses a file: by importing it, by naming it, or by where it lies. */

import { posix } from 'node:path'
import { fileKind, isSource } from '../../base/files.ts'
import { literally } from '../../base/patterns.ts'
import { words } from '../../base/words.ts'
import { C, GO, isTestFile, JVM, languageOf, PYTHON, RUST, stemOf } from './languages.ts'
import { loadsUnnamed, mentionsOf, withoutComments, wordsOf } from './mentions.ts'
import { Modules, moduleOf } from './modules.ts'
import { MAX_FILES_READ, type Source, type Survey } from './survey.ts'

/** So many of the likeliest users are read even when the budget has gone on something else. */
const ALWAYS_READ = 300
/** Files that a language or a tool picks up by their name. */
const BY_NAME = words(`__init__.py __main__.py sitecustomize.py setup.py build.rs lib.rs main.rs go.mod go.sum go.work
  meson.build Gemfile requirements.txt py.typed`)
const BY_PATTERN = /^\.|\.(?:config|setup|d)\.\w+$|[.-]lock\b|^(?:main|export|helpers?|setup|utils?|common)_test\.go$/
/** Folders whose files frameworks load by convention. */
const BY_FOLDER =
  /(?:^|\/)(?:app|pages|routes|migrations?|migrate|commands|templatetags|initializers|plugins|support|__mocks__|resources|src\/bin)\//
const LISTS_FOLDERS =
  /glob(?!al)|wildcard|readdir|read_dir|listdir|scandir|iterdir|walk\w*[(:]|embed(?!ded)|aux_source_directory|\*\.\w/i
/** What follows `./` or `package.` in a name that is computed. */
const COMPUTED_REST = /(?:\$?\{|%s|['"`] *[+,])/
const OWN_FOLDER =
  /__dirname|import\.meta|__path__|\{__(?:name|package)__\}|__(?:name|package)__ \+|readdir|listdir|iterdir|\bglob\(|autoload|require\W?(?:dir|all|context)/
const BUILD_RULES =
  /(?:^|\/)(?:CMakeLists\.txt|(?:GNU)?[Mm]akefile[\w.]*|meson\.build|BUILD[\w.]*|[^/]*\.(?:mk|cmake|sh))$/

/** Whether a file, which need not be there any more, is used. `likely` are the files to look in first. */
export async function isUsed(survey: Survey, path: string, likely: readonly string[] = []): Promise<boolean> {
  if (isUsedByPlace(survey, path)) return true
  const isUser = userTest(path)
  const search = async (paths: readonly string[]): Promise<boolean> => {
    for (const [at, other] of paths.slice(0, MAX_FILES_READ).entries()) {
      const source = other === path ? undefined : await survey.open(other, at < ALWAYS_READ)
      if (source && isUser(source)) return true
    }
    return false
  }
  if (await search(likely)) return true
  if (await search(await newestFirst(survey))) return true
  // What names a new file was written with it, so it is among the newest.
  return survey.isSpent && (await survey.project.original(path)) !== undefined
}

function isUsedByPlace(survey: Survey, path: string): boolean {
  const name = posix.basename(path)
  const dir = posix.dirname(path)
  if (BY_NAME.has(name) || BY_PATTERN.test(name) || fileKind(path) === 'config') return true
  if (isTestFile(path) || !isSource(name, 'added') || !isSource(path, 'added')) return false
  const language = languageOf(path)
  if (BY_FOLDER.test(path)) return true
  const siblings = survey
    .list(dir)
    .map((entry) => entry.name)
    .filter((other) => other !== name)
  if (!language) return dir !== '.' && siblings.length > 0
  // These compile a whole folder, whose files use each other under names that are not the files'.
  const isWholeFolder =
    language === GO || (language.isCompiled && language !== C && language !== RUST && !path.endsWith('.java'))
  const isInSourceSet = language === JVM && path.includes('src/main/')
  return isInSourceSet || (!!isWholeFolder && siblings.some((other) => languageOf(other) === language))
}

/** The test of whether a file's text uses `path`. */
export function userTest(path: string): (source: Source) => boolean {
  const name = posix.basename(path)
  const language = languageOf(path)
  const folder = posix.basename(posix.dirname(path))
  const word = posix.basename(moduleOf(path))
  const typeName = word.replace(/(?:^|_)(\w)/g, (_, letter: string) => letter.toUpperCase())
  const whole = (text: string): string => `(?<![\\w-])${literally(text)}(?![\\w-])`
  const byName = new RegExp(whole(name))
  const byFolder = new RegExp(`['"\`/ ]${whole(folder)}['"\`/]`)
  const inQuotes = new RegExp(`['"/]${whole(word)}['":]`)
  const here = language === PYTHON ? `(?:\\Wf?['"]|${whole(folder)})\\.` : `(?:['"\`]\\.|${whole(folder)})/`
  const loadsSiblings = new RegExp(`${here}${COMPUTED_REST.source}|${OWN_FOLDER.source}`, 'i')
  const modules = new Modules(1)
  modules.add(path)
  return (source) => {
    const { text } = source
    const own = languageOf(source.path)
    if (/(?:^|\/)\.\w+ignore$/.test(source.path)) return false
    if (text.includes(name) && byName.test(text)) return true
    if (language === C && C.test.test(path) && BUILD_RULES.test(source.path)) {
      const glob = `*${posix.extname(path)}`
      const isGlobbed =
        text.includes(`${folder}/${glob}`) || /GLOB_RECURSE|aux_source_directory|find .*-name|\)\/\*\.c/.test(text)
      const isBeside = posix.dirname(source.path) === posix.dirname(path) && new RegExp(`[ "(]\\${glob}`).test(text)
      // Build rules also list a file by its object, or by its stem alone.
      if (isGlobbed || isBeside || new RegExp(whole(stemOf(path))).test(text)) return true
    }
    if (language === GO) return own === GO && folder !== '.' && text.includes(`/${folder}"`)
    const isInFolder = folder !== '.' && text.includes(folder) && byFolder.test(text)
    const mayList = isInFolder && !/^(?:src|lib|tests?)$/.test(folder) && fileKind(source.path) !== 'document'
    if (mayList && LISTS_FOLDERS.test(text)) return true
    if (!language) return false
    if (own === language && !isTestFile(path) && language.linksBy === 'path' && loadsUnnamed(source)) {
      const code = withoutComments(text)
      const loadsFolder = posix.dirname(source.path) === posix.dirname(path) ? loadsSiblings : byFolder
      if ((folder !== '.' && loadsFolder.test(code)) || inQuotes.test(code)) return true
    }
    if (!text.includes(word) && !text.includes(typeName)) return false
    if (own === language && language === RUST) return new RegExp(`\\bmod ${whole(word)}`).test(text)
    if (own === language && language.linksBy === 'symbol')
      return language !== C && (inQuotes.test(text) || wordsOf(source).has(typeName))
    // Configuration names a module as an entry point or a plugin.
    if (!own)
      return (
        !/\.(?:csv|tsv|lock|svg|snap)$/.test(source.path) &&
        new RegExp(`[\\w"'][./]${whole(word)}|${whole(word)}:\\w`).test(text)
      )
    const { imports, paths } = mentionsOf(source)
    const dir = posix.dirname(source.path)
    const names = (mention: string): boolean =>
      mention.startsWith('.') ? modules.at(posix.join(dir, mention)).length > 0 : modules.namedBy(mention).length > 0
    return (
      own === language &&
      (imports.some(names) || paths.some((mention) => modules.endingIn(mention).length > 0 && mention.includes('/')))
    )
  }
}

/** The project's files; if the budget may not cover them, the most recently written first. */
function newestFirst(survey: Survey): Promise<readonly string[]> {
  return survey.once('newest', async () => {
    const files = await survey.filter((path) => !/\.(?:png|jpe?g|gif|ico|webp|woff2?|ttf|mo|po|zip|gz)$/.test(path))
    if (files.length <= ALWAYS_READ) return files
    // Sorting into ages of a second, two, four and so on is near enough, and can be done a little at a time.
    const ages: string[][] = []
    const now = Date.now()
    await survey.each(files, (path) => {
      const age = Math.round(Math.log2(Math.max(1, (now - (survey.stat(path)?.mtimeMs ?? 0)) / 1000)))
      ages[age] ??= []
      ages[age].push(path)
    })
    return ages.flat()
  })
}
