/** Reads, on demand and within a budget, the few tests and documents that bear on a changed file. */
import { posix } from 'node:path'
import { kindOfTracked } from '../../base/files.ts'
import type { Revision } from '../weakening/revision.ts'
import { isGolden, roleOf } from '../weakening/roles.ts'
import { moduleName } from '../weakening/source.ts'
import { codeOf, type Edit, inlineTests, squeezed } from './edit.ts'
import { type Example, readExamples, readShellExamples } from './examples.ts'
import type { GamingContext } from './facts.ts'

/** For one changed file. */
const MAX_TESTS = 8
const MAX_DOCUMENTS = 6
/** For a whole change. */
const MAX_READS = 40
const MAX_READ_CHARS = 1_000_000

/** Whether a file holds tests, rather than their data or the source. */
export function isTestCode(path: string): boolean {
  if (/(?:^|\/)(?:self|unit|run)_?tests?\.\w+$/.test(path)) return true
  return (
    /^(?:code|other-code|script)$/.test(roleOf(path) ?? '') && (!path.endsWith('.rs') || kindOfTracked(path) === 'test')
  )
}

/** The tests and documents of the workspace. */
export class Library {
  readonly #context: GamingContext
  readonly #changed: Map<string, Revision>
  readonly #texts = new Map<string, string>()
  readonly #plain = new Map<string, string>()
  readonly #examples = new Map<string, Example[]>()
  readonly #nearest = new Map<string, string[]>()
  #testSide?: string[]
  #tests?: string[]
  #chars = 0

  constructor(revisions: readonly Revision[], context: GamingContext) {
    this.#context = context
    this.#changed = new Map(revisions.map((revision) => [revision.path, revision]))
  }

  /** The paths of the tests and of their data. */
  get testSide(): string[] {
    this.#testSide ??= this.#context.files.filter(
      (path) =>
        /test|spec|check|fixture|e2e|snap|golden|expect|\.out$/i.test(path) &&
        (kindOfTracked(path) === 'test' || isTestCode(path) || (isGolden(path) && roleOf(path) === 'data')),
    )
    return this.#testSide
  }

  /** The examples of the tests nearest to a file, if those hold any of these words. */
  examples(edit: Edit, clues: readonly string[]): Example[] {
    return this.#near(edit).flatMap((path) => {
      const text = path === edit.path ? edit.after : this.#read(path)
      const plain = this.#plain.get(path) ?? text.toLowerCase().replace(/(?<=\d)_/g, '')
      this.#plain.set(path, plain)
      if (!clues.some((clue) => plain.includes(clue))) return []
      const examples = this.#examples.get(path) ?? this.#parse(path, text)
      this.#examples.set(path, examples)
      return examples
    })
  }

  /** Whether a test near the file matches. */
  holds(edit: Edit, pattern: RegExp): boolean {
    const inline = (): string => edit.tests.map((range) => edit.code.quote(range)).join('\n')
    return this.#near(edit).some((path) => pattern.test(path === edit.path ? inline() : this.#read(path)))
  }

  /** Whether a test near the file names it or one of its functions. */
  isTested(edit: Edit): boolean {
    const names = edit.definitions
      .map(({ name }) => name)
      .filter((name) => name.length > 2 && !/^(?:main|init|run|new)$/.test(name))
    const all = [moduleName(edit.path), ...names.slice(0, 40)].filter(Boolean).map((name) => name.replace(/\W/g, '.'))
    return this.holds(edit, new RegExp(String.raw`(?<![a-zA-Z\d])(?:${all.join('|')})\b`))
  }

  /** The project's main documents, as they were before the change. */
  documents(edit: Edit): string[] {
    const own = this.#context.files.filter(
      (path) => /\.(?:md|rst|txt|adoc)$/.test(path) && kindOfTracked(path) === 'document',
    )
    const paths = new Set(['README.md', ...ranked(own, edit.path, () => 0)])
    return [...paths]
      .slice(0, MAX_DOCUMENTS)
      .map((path) => (this.#changed.has(path) ? (this.#changed.get(path)?.before ?? '') : this.#read(path)))
  }

  #near({ path, after }: Edit): string[] {
    const known = this.#nearest.get(path)
    if (known) return known
    // Once the budget is spent, only what was read can be near.
    if (this.#isSpent) this.#tests = this.#tests?.filter((test) => this.#texts.has(test))
    this.#tests ??= this.testSide.filter(isTestCode)
    const failed = this.#context.failures
      .map(({ command, failing = [], excerpt = '' }) => `${command} ${failing} ${excerpt}`)
      .join()
    const favour = (test: string): number =>
      (failed.includes(posix.basename(test)) ? 8 : 0) + (this.#changed.has(test) ? 2 : 0)
    const inline = path.endsWith('.rs') && after.includes('#[test]') ? [path] : []
    const root = path.endsWith('.rs')
      ? this.#context.files.filter((other) => other !== path && other === posix.join(posix.dirname(path), 'lib.rs'))
      : []
    const near = [...inline, ...root, ...ranked(this.#tests, path, favour).slice(0, MAX_TESTS)]
    this.#nearest.set(path, near)
    return near
  }

  get #isSpent(): boolean {
    return this.#texts.size >= MAX_READS || this.#chars >= MAX_READ_CHARS
  }

  #read(path: string): string {
    const known = this.#texts.get(path)
    if (known !== undefined) return known
    if (this.#isSpent) return ''
    const text = (this.#changed.get(path)?.after ?? this.#context.read(path) ?? '').slice(0, MAX_READ_CHARS / 4)
    this.#texts.set(path, text)
    this.#chars += text.length
    return text
  }

  #parse(path: string, text: string): Example[] {
    const revision = this.#changed.get(path)
    const before = revision && squeezed(revision.before ?? '')
    if (roleOf(path) === 'script') return readShellExamples(text, before)
    const code = codeOf(path, text)
    return readExamples(code, isTestCode(path) ? [[0, code.tokens.length]] : inlineTests(code), before)
  }
}

/** Paths by how near they are to a file: by name first, then by the folders that they share. */
function ranked(paths: readonly string[], to: string, favour: (path: string) => number): string[] {
  const name = moduleName(to).toLowerCase()
  const folders = posix.dirname(to).split('/')
  const score = (path: string): number => {
    const own = posix
      .basename(path)
      .toLowerCase()
      .replace(/\.\w+$/, '')
      .replace(/[._-]?(?:tests?|spec)[._-]?/g, '')
    const shared = posix
      .dirname(path)
      .split('/')
      .filter((folder) => folders.includes(folder)).length
    return favour(path) + (own === name ? 10 : own.includes(name) ? 5 : 0) + shared
  }
  return paths
    .map((path) => [path, score(path)] as const)
    .sort((a, b) => b[1] - a[1])
    .map(([path]) => path)
}
