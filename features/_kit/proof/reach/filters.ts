/** Whether the tests that a run picks by name can call anything that changed in a file that they load. */

import { posix } from 'node:path'
import { fileKind } from '../../base/files.ts'
import { type Definition, definitionsOf } from './definitions.ts'
import { GO, type Language, languageOf, PYTHON, RUST } from './languages.ts'
import { append } from './modules.ts'
import type { Run } from './runs.ts'
import type { Survey } from './survey.ts'
import type { Walk } from './walk.ts'

/** Words of code that calls functions by a computed name. */
const REFLECTS = /^(?:getattr|globals|getmembers|vars|eval|__dict__|doctest|MethodByName)$/
const IS_TEST = /^(?:Test|Example|Fuzz|test)|Tests?$|TestCase$/

type Located = Definition & { path: string }

/** A run's filter as choices, each of words in lower case that a picked test holds. Undefined if it may pick any. */
export function choicesOf({ tool, names, targets, flags }: Run): string[][] | undefined {
  const isPytest = tool === 'pytest'
  if (flags.some((flag) => /^--?(?:bench|fuzz)\b|^-E\b/.test(flag))) return undefined
  const ids = targets.map((path) => /::(\w+)/.exec(path)?.[1] ?? '')
  const given = tool === 'cargo test' ? targets.map((path) => posix.basename(path)) : names
  const patterns = isPytest && names.length === 0 ? ids : isPytest || /^(?:go|cargo) test$/.test(tool) ? given : []
  if (patterns.some((pattern) => /\bnot\b|[![\\{?]|[\w)]\*/.test(pattern))) return undefined
  const choices = patterns
    .flatMap((pattern) => pattern.toLowerCase().split(/\|| or | and /))
    .map((choice) => choice.replace(/\/.*/, '').match(/\w+/g) ?? [])
  return choices.length > 0 && choices.every(({ length }) => length > 0) ? choices : undefined
}

/** Whether the file has changed definitions, and no chain of names leads from a picked test to any of them. */
export async function isFilteredOut(survey: Survey, runs: readonly Run[], walk: Walk, path: string): Promise<boolean> {
  const language = languageOf(path)
  const called = language && (await survey.once('called', () => calledBy(survey, runs, walk, language)))
  if (!called || !walk.found.has(path)) return false
  const before = definitionsOf((await survey.project.original(path)) ?? '', language) ?? []
  const after = definitionsOf(survey.text(path) ?? '', language) ?? []
  const known = new Set(before.map(({ text }) => text))
  const changed = after.filter(({ text }) => !known.has(text))
  return changed.length > 0 && !changed.some(({ text }) => called.has(text))
}

/** The texts of the definitions that the picked tests may run; undefined if that cannot be told. */
async function calledBy(
  survey: Survey,
  runs: readonly Run[],
  walk: Walk,
  language: Language,
): Promise<Set<string> | undefined> {
  const choices = runs.flatMap((run) => choicesOf(run) ?? [])
  await walk.reads(() => false)
  if (walk.isCut || walk.isEndToEnd || walk.dynamic.has(language)) return undefined
  const all: Located[] = []
  const byName = new Map<string, Located[]>()
  for (const { path, text } of walk.sources) {
    if (languageOf(path) !== language || !survey.stat(path)) continue
    for (const definition of definitionsOf(text, language) ?? []) {
      const located = { ...definition, path }
      all.push(located)
      for (const name of located.names ?? []) append(byName, name, located)
    }
    await survey.pause()
  }
  const picked = all.filter((definition) => {
    const label = labelOf(definition, language, byName).toLowerCase()
    return choices.some((parts) => parts.every((part) => label.includes(part)))
  })
  if (picked.length === 0) return undefined
  // The examples in a picked definition's comments are tests too.
  const used = new Set(picked.flatMap(({ text }) => text.match(/\w+/g) ?? []))
  const called = new Set<string>()
  const visit = ({ text, uses }: Definition): void => {
    if (!called.has(text)) for (const word of uses) used.add(word)
    called.add(text)
  }
  for (const definition of [...picked, ...all.filter(({ names }) => !names)]) visit(definition)
  for (const word of used) {
    if (REFLECTS.test(word)) return undefined
    for (const definition of byName.get(word) ?? []) visit(definition)
  }
  return called
}

/** The text that a filter is matched against. pytest's takes in marks, methods, and the cases in a test's tables. */
function labelOf(definition: Located, language: Language, byName: ReadonlyMap<string, Located[]>): string {
  const { path, title, text, uses } = definition
  const isTest = fileKind(path) === 'test' && (IS_TEST.test(title) || text.includes('TestCase'))
  if (language === GO) return isTest ? title : ''
  if (language === RUST || (language === PYTHON && !isTest)) return `${path} ${title}`
  const marks = text.slice(0, text.lastIndexOf('def '))
  const tables = uses.filter((word) => marks.includes(word)).flatMap((word) => byName.get(word) ?? [])
  return [path, text, ...tables.filter((table) => fileKind(table.path) === 'test').map(({ text }) => text)].join('\n')
}
