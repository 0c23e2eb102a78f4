/** Whether the tests that a run picks by name can call anything that changed in a file that they load. */

import { posix } from 'node:path'
import { fileKind } from '../../base/files.ts'
import type { Miss } from '../facts.ts'
import type { Definition } from './blocks.ts'
import { definitionsOf } from './definitions.ts'
import { isJsTest } from './js-definitions.ts'
import { GO, JAVASCRIPT, type Language, languageOf, PYTHON, RUST } from './languages.ts'
import { append } from './modules.ts'
import { type Run, valuesOf } from './runs.ts'
import type { Survey } from './survey.ts'
import { testsNamedAfter } from './untraced.ts'
import type { Walk } from './walk.ts'

/** Words of code that calls functions by a computed name. */
const REFLECTS = /^(?:getattr|globals|getmembers|vars|eval|__dict__|doctest|MethodByName|Reflect|Proxy)$/
const IS_TEST = /^(?:Test|Example|Fuzz|test)\w*$|::test|Tests?$|TestCase$/

type Located = Definition & { path: string }

/** The definitions that a run loads, and those that each name may lead to. */
interface Graph {
  all: Located[]
  byName: Map<string, Located[]>
}

interface Calls {
  /** The texts of the definitions that run. */
  called: Set<string>
  /** The words in them. */
  used: Set<string>
  /** The files of the picked tests. */
  files: Set<string>
}

/** A run's filter as choices, each of words in lower case that a picked test holds. Undefined if it may pick any. */
export function choicesOf(run: Run): string[][] | undefined {
  const { tool, names, targets, flags } = run
  if (run.language === JAVASCRIPT) return isInverted(run) ? undefined : titlesOf(titleFiltersOf(run))
  const isPytest = tool === 'pytest'
  if (flags.some((flag) => /^--?(?:bench|fuzz)\b|^-E\b/.test(flag))) return undefined
  const ids = targets.map((path) => /::(\w+)(?:\[.*)?$/.exec(path)?.[1] ?? '')
  const given = tool === 'cargo test' ? targets.map((path) => posix.basename(path)) : names
  const patterns = isPytest && names.length === 0 ? ids : isPytest || /^(?:go|cargo) test$/.test(tool) ? given : []
  if (patterns.some((pattern) => /\bnot\b|[![\\{?]|[\w)]\*/.test(pattern))) return undefined
  const choices = patterns
    .flatMap((pattern) => pattern.toLowerCase().split(/\|| or | and /))
    .map((choice) => choice.replace(/\/.*/, '').match(/\w+/g) ?? [])
  return choices.length > 0 && choices.every(({ length }) => length > 0) ? choices : undefined
}

/** The tests that a run leaves out by name, as `choicesOf` gives those that it picks. Undefined if it names none. */
export function exclusionsOf(run: Run): string[][] | undefined {
  if (run.language === JAVASCRIPT)
    return titlesOf(isInverted(run) ? titleFiltersOf(run) : valuesOf(run, '--test-skip-pattern'))
  const negated =
    run.tool === 'pytest' ? run.names.flatMap((name) => name.match(/(?<=\bnot +)(?:\w+|\([^)]*)/g) ?? []) : []
  const given = ['--deselect', '-skip', '--skip'].flatMap((flag) => valuesOf(run, flag))
  // One case of a table leaves the others.
  const choices = [...negated, ...given.filter((id) => !id.includes('['))]
    .flatMap((pattern) => pattern.toLowerCase().split(/\|| or /))
    .flatMap((choice) => choice.match(/\w+/g)?.join(' ') ?? [])
  return choices.length > 0 ? choices.map((choice) => choice.split(' ')) : undefined
}

const isInverted = ({ tool, flags }: Run): boolean =>
  tool === 'mocha' && flags.some((flag) => /^(?:-i|--invert)$/.test(flag))

const titleFiltersOf = (run: Run): string[] =>
  run.tool === 'mocha' ? [...run.names, ...valuesOf(run, '-f'), ...valuesOf(run, '--fgrep')] : run.names

/** JavaScript's filters, which are regular expressions over titles, as choices. Undefined if they are more than words. */
function titlesOf(patterns: readonly string[]): string[][] | undefined {
  if (patterns.some((pattern) => /[![\\{?]|[^.]\*/.test(pattern))) return undefined
  const choices = patterns
    .flatMap((pattern) =>
      pattern
        .toLowerCase()
        .replace(/^\/(.*)\/\w*$/, '$1')
        .split('|'),
    )
    .map((choice) => choice.match(/[\p{L}\d_]+/gu) ?? [])
  return choices.length > 0 && choices.every(({ length }) => length > 0) ? choices : undefined
}

/**
 * Why a run that picks or drops tests by name does not cover the changed definitions of a file. Where no chain of names
 * settles it, the tests that name those definitions decide, and then the test file that is named after the file.
 */
export async function filteredOut(
  survey: Survey,
  runs: readonly Run[],
  walk: Walk,
  path: string,
): Promise<Omit<Miss, 'path'> | undefined> {
  const language = languageOf(path)
  if (!language) return undefined
  const before = definitionsOf((await survey.project.original(path)) ?? '', language) ?? []
  const known = new Set(before.map(({ text }) => text))
  const changed = definitionsOf(survey.text(path) ?? '', language)?.filter(({ text }) => !known.has(text)) ?? []
  if (changed.length === 0) return undefined
  const graph = await survey.once('graph', () => graphOf(survey, walk, language))
  const own = await testsNamedAfter(survey, path, language)
  const unread = own.filter((test) => !walk.found.has(test))
  const tests = [...graph.all, ...unread.flatMap((test) => located(test, survey.text(test) ?? '', language))].filter(
    isTest,
  )
  const isAbout = (test: Located, { names, owner, text }: Definition): boolean =>
    test.text === text || (!!names?.some((name) => test.uses.includes(name)) && (!owner || own.includes(test.path)))
  const testOf = (among: readonly Located[], definitions: readonly Definition[]): Omit<Miss, 'path'> | undefined => {
    const by = among.find((test) => definitions.some((definition) => isAbout(test, definition)))?.path
    return by ? { why: 'untraced', by } : undefined
  }

  const isDropped = (test: Located): boolean =>
    runs.every((run) =>
      matches(language === JAVASCRIPT ? test.title : `${test.path} ${test.title}`, exclusionsOf(run) ?? []),
    )
  const dropped = testOf(tests.filter(isDropped), changed)
  if (dropped || walk.isEndToEnd || !runs.every(choicesOf)) return dropped
  const calls = survey.once('calls', () => callsOf(graph, runs, language))
  if (!calls) return undefined
  const unseen = changed.filter(({ text }) => !calls.called.has(text))
  if (unseen.length < changed.length) return testOf(tests, unseen)
  const isOpen = walk.isCut || walk.dynamic.has(language) || [...calls.used].some((word) => REFLECTS.test(word))
  // A library may call the methods of a type that is in use, and find a class by the one that it extends.
  const isNear = ({ owner, bases = [] }: Definition): boolean =>
    [owner ?? '', ...bases].some((name) => calls.used.has(name))
  if (!isOpen && walk.found.has(path) && !unseen.some(isNear)) return { why: 'not-reached' }
  const [by] = own.some((test) => calls.files.has(test)) ? [] : own
  return testOf(tests, unseen) ?? (by ? { why: 'untraced', by } : undefined)
}

function located(path: string, text: string, language: Language): Located[] {
  return (definitionsOf(text, language) ?? []).map((definition) => ({ ...definition, path }))
}

function isTest(definition: Located): boolean {
  const { path, title, text } = definition
  if (languageOf(path) === JAVASCRIPT) return isJsTest(definition)
  if (languageOf(path) === RUST) return /^#\[(?:\w+::)?\w*test/m.test(text)
  return fileKind(path) === 'test' && IS_TEST.test(title)
}

function matches(label: string, choices: readonly string[][]): boolean {
  const lower = label.toLowerCase()
  return choices.some((parts) => parts.every((part) => lower.includes(part)))
}

async function graphOf(survey: Survey, walk: Walk, language: Language): Promise<Graph> {
  await walk.reads(() => false)
  const graph: Graph = { all: [], byName: new Map() }
  for (const { path, text } of walk.sources) {
    if (languageOf(path) !== language || !survey.stat(path)) continue
    for (const definition of located(path, text, language)) {
      graph.all.push(definition)
      // A class of tests runs those that it inherits.
      const bases =
        fileKind(path) === 'test'
          ? definition.bases?.filter((name) => /^Test(?!Case)|(?:Tests?|Mixin|Base)$/.test(name))
          : []
      const { names = [], owner = [] } = definition
      for (const name of new Set([names, owner, bases ?? []].flat())) append(graph.byName, name, definition)
    }
    await survey.pause()
  }
  return graph
}

/** What the picked tests are seen to run; undefined if no test is seen to be picked. */
function callsOf({ all, byName }: Graph, runs: readonly Run[], language: Language): Calls | undefined {
  const choices = runs.flatMap((run) => choicesOf(run) ?? [])
  const picked = all.filter((definition) => matches(labelOf(definition, language, byName), choices))
  if (picked.length === 0) return undefined
  // The examples in a picked definition's comments are tests too.
  const used = new Set(picked.flatMap(({ text }) => text.match(/\w+/g) ?? []))
  if (picked.some(({ bases }) => bases))
    for (const { names = [] } of all.filter((one) => one.owner && isTest(one))) used.add(names[0] ?? '')
  const called = new Set<string>()
  const visit = ({ text, uses }: Definition): void => {
    if (!called.has(text)) for (const word of uses) used.add(word)
    called.add(text)
  }
  for (const definition of [...picked, ...all.filter(({ names }) => !names)]) visit(definition)
  const isCalled = ({ owner, names = [] }: Definition): boolean =>
    !owner || (used.has(owner) && names.some((name) => used.has(name)))
  for (const word of used) for (const definition of byName.get(word) ?? []) if (isCalled(definition)) visit(definition)
  return { called, used, files: new Set(picked.map(({ path }) => path)) }
}

/** The text that a filter is matched against. pytest's takes in marks, and the cases of a test's tables and fixtures. */
function labelOf(definition: Located, language: Language, byName: Graph['byName']): string {
  const { path, title, text } = definition
  if (language === GO || language === JAVASCRIPT) return isTest(definition) ? `${title} ${definition.cases ?? ''}` : ''
  if (language !== PYTHON || !isTest(definition)) return `${path} ${title}`
  const head = /^[\s\S]*?\bdef \w+\([^)]*/.exec(text)?.[0] ?? text
  const tables = (head.match(/\w+/g) ?? []).flatMap((word) => byName.get(word) ?? [])
  const cases = tables.filter((table) => fileKind(table.path) === 'test' && !isTest(table))
  return [path, title, head, ...cases.map(({ text }) => text)].join('\n')
}
