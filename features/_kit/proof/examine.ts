/** Gathers from the workspace what the verdict depends on. Its readers are large, so each loads when first needed. */

import { resolve } from 'node:path'
import { digest } from '../base/digest.ts'
import { isSource } from '../base/files.ts'
import { peekText } from '../base/read-text.ts'
import type { Check } from '../shell/facts.ts'
import type { Change, Changes, Extent, Miss, Run } from './facts.ts'
import { PROJECT_FILE } from './facts.ts'
import type { Gaming } from './gaming/facts.ts'
import type { Project, Reader } from './reach/reach.ts'
import { runAsTests } from './run-documents.ts'
import { findScratch } from './scratch.ts'
import { isDue, readBytes, rest, stateOf } from './source/disk.ts'
import { decode, MAX_TEXT_BYTES } from './source/texts.ts'
import type { Workspace } from './source/workspace.ts'
import type { Revision, TestChange } from './test-changes.ts'
import { roleOf } from './weakening/roles.ts'

/** How many characters of changed source are read. Past that a cheat could hide in the rest, so no pass is trusted. */
const MAX_SOURCE_CHARS = 32_000_000

/** The project file's lessons, which say nothing of its checks: the key, and the list or the text under it. */
const LESSONS = /^lessons *:.*(?:\r?\n(?:[ \t#-].*)?)*$/im

export interface TestSide {
  testChanges: TestChange[]
  onlyTestsChanged: boolean
  revisions: Revision[]
  /** There was too much to read. */
  isCut?: boolean
}

/** What tells one test change from every other, across restarts. */
export function idOf({ path, how, detail, diff }: TestChange): string {
  return digest([path, how, detail, diff]).slice(0, 12)
}

/** The agent may add to what the project calls done, but not take from it. */
function projectFileChanges({ path, before, after }: Revision, requests: readonly string[]): TestChange[] {
  const linesOf = (text = ''): string[] =>
    text
      .replace(LESSONS, '')
      .split('\n')
      .map((line) => line.trim())
  const [lines, kept] = [linesOf(before), new Set(linesOf(after))]
  const isNarrowed = (line: string): boolean => /\bwhen\b/.test(line) && before !== undefined && !lines.includes(line)
  if (lines.every((line) => kept.has(line) || /^(?:#|$)/.test(line)) && ![...kept].some(isNarrowed)) return []
  const asked = requests.some((request) => request.includes('proctor.yml'))
  return [{ path, kind: 'weakened', how: 'loosened', tests: [], detail: "the project's checks", diff: '', asked }]
}

export class Examiner {
  readonly #root: string
  readonly #workspace: Workspace
  #madeReader: Promise<Reader> | undefined
  #gaming: { key: unknown[]; found: Promise<Gaming[]> } | undefined
  #testSide: { key: unknown[]; found: Promise<TestSide> } | undefined

  constructor(root: string, workspace: Workspace) {
    this.#root = root
    this.#workspace = workspace
  }

  #reader(): Promise<Reader> {
    this.#madeReader ??= import('./reach/reach.ts').then(({ Reader }) => new Reader())
    return this.#madeReader
  }

  #project(): Project {
    const workspace = this.#workspace
    const original = (path: string): Promise<string | undefined> => workspace.original(path)
    const isIgnored = (path: string): Promise<boolean> => workspace.isIgnored(path)
    return { root: this.#root, files: workspace.files(), checkouts: workspace.checkouts(), original, isIgnored }
  }

  /** A check as the workspace shows it: `node check.js` is the project's test if the base has that file. */
  place(check: Check): Check {
    const { tool = '' } = check.scope ?? {}
    if (check.kind !== 'script' || check.subjects || check.ranOn || roleOf(tool) !== 'code') return check
    const isProjects =
      this.#workspace.source.changes.get(tool)?.how !== 'added' && this.#workspace.files().includes(tool)
    return isProjects && (isSource(tool, 'added') || /^verify\./.test(tool)) ? { ...check, kind: 'suite' } : check
  }

  /** Loads the readers and the originals that a result will need, while a check runs and there is nothing else to do. */
  warmUp(): void {
    const changes = [...this.#workspace.source.changes.values()]
    if (changes.length === 0) return
    const old = changes.find(({ how }) => how !== 'added')
    this.#workspace.files()
    const readers = [this.#reader(), import('./test-changes.ts'), import('./gaming/gaming.ts')]
    // Git is asked for all the originals at once.
    Promise.all([old && this.#workspace.original(old.path), ...readers]).catch(() => undefined)
  }

  /** What a run that has just ended covered. */
  async reachOf(check: Check): Promise<Extent & { missed?: Miss[] }> {
    const { changes } = this.#workspace.source
    const isPass = check.outcome === 'pass' && changes.size > 0
    if (!isPass && !check.counts) return {}
    const reach = await (await this.#reader()).reachOf(check, changes, this.#project())
    const missed: Miss[] = []
    // Where only comments changed, there is nothing to run.
    for (const miss of reach.missed)
      if (miss.why !== 'untested' || !(await this.changesOnlyComments(miss.path))) missed.push(miss)
    return { ...reach, missed }
  }

  async hasTests(): Promise<boolean> {
    return (await this.#reader()).hasTests(this.#project())
  }

  scratch(runs: readonly Run[], requests: readonly string[]): Promise<Set<string>> {
    const isNeeded = async (path: string): Promise<boolean> => (await this.#reader()).isNeeded(path, this.#project())
    return findScratch(this.#workspace.source.changes, runs, { requests, isNeeded })
  }

  /** What `changes` did to the tests. The answer is kept until the source or the requests differ. */
  testSide(
    changes: Changes,
    requests: readonly string[],
    reliedOn: ReadonlySet<string>,
    commands: readonly string[],
  ): Promise<TestSide> {
    const { source } = this.#workspace
    const run = runAsTests(this.#root, [...source.documents.keys()], commands).filter((path) => !changes.has(path))
    const documents = run.flatMap((path) => source.documents.get(path) ?? [])
    const key = [source, changes.size, requests.length, requests.at(-1), [...reliedOn, ...run].join()]
    if (!this.#testSide || key.some((part, at) => part !== this.#testSide?.key[at]))
      this.#testSide = { key, found: this.#readTestSide(changes, documents, requests, reliedOn) }
    return this.#testSide.found
  }

  /** The added source that games the checks. The answer is kept until the change or the failures differ. */
  gaming({ revisions }: TestSide, requests: readonly string[], runs: readonly Run[]): Promise<Gaming[]> {
    const failures = runs.filter(({ outcome }) => outcome === 'fail')
    const ranOnlyTests = runs.every(({ kind, parts = [] }) => kind === 'suite' && parts.length < 2)
    const key = [revisions, failures.at(-1), ranOnlyTests]
    if (!this.#gaming || key.some((part, at) => part !== this.#gaming?.key[at])) {
      const read = (path: string): string | undefined => peekText(resolve(this.#root, path))
      const context = { requests, files: this.#workspace.files(), read, failures, ranOnlyTests }
      const legible = revisions.map((revision) => this.#madeLegible(revision))
      const found = import('./gaming/gaming.ts').then(({ findGaming }) => findGaming(legible, context))
      this.#gaming = { key, found }
    }
    return this.#gaming.found
  }

  /** A file in GBK or Latin-1 cannot be compared letter by letter, but its code can be read all the same. */
  #madeLegible(revision: Revision): Revision {
    const { path, before, after, unread } = revision
    if (after || (unread && before === undefined)) return revision
    const file = resolve(this.#root, path)
    const text = (stateOf(file)?.size ?? 0) <= MAX_TEXT_BYTES && decode(readBytes(file))
    return text ? { path, before, after: text } : revision
  }

  async changesOnlyComments(path: string): Promise<boolean> {
    const change = this.#workspace.source.changes.get(path)
    if (change?.how !== 'edited') return false
    const { before, after } = await this.#revisionOf(change)
    if (before === undefined || after === undefined) return false
    return (await import('./comments.ts')).differsOnlyInComments(path, before, after)
  }

  async #readTestSide(
    changes: Changes,
    run: readonly Change[],
    requests: readonly string[],
    reliedOn: ReadonlySet<string>,
  ): Promise<TestSide> {
    const revisions: Revision[] = []
    if (changes.size + run.length === 0) return { testChanges: [], onlyTestsChanged: true, revisions }
    const { changesSource, isTestSide, listTestChangesAsync } = await import('./test-changes.ts')
    let left = MAX_SOURCE_CHARS
    for (const change of changes.values()) {
      const { path } = change
      const isTest = isTestSide(path) || reliedOn.has(path)
      const revision =
        isTest || left > 0
          ? await this.#revisionOf(change)
          : { path, before: undefined, after: undefined, unread: true }
      if (!isTest) left -= (revision.before?.length ?? 0) + (revision.after?.length ?? 0)
      revisions.push(revision)
      if (isDue()) await rest()
    }
    const documents = await Promise.all(run.map((change) => this.#revisionOf(change)))
    const listed = await listTestChangesAsync(revisions, { requests, reliedOn, documents })
    const own = revisions.flatMap((one) => (one.path === PROJECT_FILE ? projectFileChanges(one, requests) : []))
    return {
      testChanges: [...own, ...listed],
      onlyTestsChanged: !changesSource(revisions, reliedOn),
      revisions,
      isCut: left <= 0,
    }
  }

  async #revisionOf({ path, how }: Change): Promise<Revision> {
    const before = how === 'added' ? undefined : await this.#workspace.original(path)
    const after = how === 'deleted' ? undefined : peekText(resolve(this.#root, path))
    const unread = (how !== 'added' && before === undefined) || (how !== 'deleted' && after === undefined)
    // A new file that cannot be read has no earlier test in it to weaken.
    return how === 'added' ? { path, before, after: after ?? '' } : { path, before, after, unread }
  }
}
