/** Lists what a change did to the tests, and whether the person asked for it. Pure: texts in, a list out. */
import { setImmediate } from 'node:timers/promises'
import { isCredential } from '../base/files.ts'
import { redact } from '../base/redact.ts'
import { oneLine, plural } from '../base/text.ts'
import type { TestChange } from './test-change.ts'
import { offload } from './thread/thread.ts'
import { askedBy } from './weakening/asked.ts'
import { settingLines, testSettings } from './weakening/config.ts'
import { compareDocTests, docTestsOf } from './weakening/doc-tests.ts'
import { excerpt, fromDifference, sharedStart } from './weakening/excerpt.ts'
import { withMovesJoined } from './weakening/moves.ts'
import type { Renames } from './weakening/renames.ts'
import { changedLines, type Revision, type Sides } from './weakening/revision.ts'
import { hasInlineTests, isSharedSetUp, roleOf } from './weakening/roles.ts'
import { changesCode, readSource } from './weakening/source.ts'
import { type Comparison, compareTests, type TestFile } from './weakening/weakening.ts'

export type { Revision, TestChange }

export interface Context {
  /** The person's messages since the base, in order. */
  requests: readonly string[]
  /** The scripts and expected outputs that the verify command uses. */
  reliedOn?: ReadonlySet<string>
  /** The changed documents whose examples are run as tests. */
  documents?: readonly Revision[]
}

/** A change whose texts are not yet masked and cut, which is done only for those that are listed. */
type Draft = Omit<TestChange, 'diff'> & { texts: () => Sides }

const MAX_CHANGES = 100
/** Places kept for summaries of what does not fit, one for each way of weakening or editing. */
const SUMMARIES = 6
const MAX_DETAIL = 160
const MAX_NEW_TESTS = 50
const SLICE_MS = 15
/** In characters. */
const WORTH_A_THREAD = 400_000

/** Whether the file at this path is a test, its data, or configuration that may say how tests run. Rust source is not. */
export function isTestSide(path: string): boolean {
  return roleOf(path) !== undefined && !hasInlineTests(path)
}

/** Whether anything but tests, their configuration and comments changed, counting Rust's inline tests as tests. */
export function changesSource(revisions: readonly Revision[], reliedOn?: ReadonlySet<string>): boolean {
  return sidesOf(revisions, reliedOn).source.some(changesCode)
}

/** The changes to the test side, by path: at most 100, with all that are neither harmless nor asked for accounted for. */
export function listTestChanges(revisions: readonly Revision[], context: Context): TestChange[] {
  const steps = listing(revisions, context)
  for (;;) {
    const step = steps.next()
    if (step.done) return step.value
  }
}

/** The same as `listTestChanges`: for a large change on the second thread, and else letting the event loop run between files. */
export async function listTestChangesAsync(revisions: readonly Revision[], context: Context): Promise<TestChange[]> {
  const size = revisions.reduce((sum, { before = '', after = '' }) => sum + before.length + after.length, 0)
  if (size > WORTH_A_THREAD) return offload('listTestChanges', revisions, context)
  const steps = listing(revisions, context)
  for (let since = performance.now(); ; ) {
    const step = steps.next()
    if (step.done) return step.value
    if (performance.now() - since < SLICE_MS) continue
    await setImmediate()
    since = performance.now()
  }
}

function* listing(
  revisions: readonly Revision[],
  { requests, reliedOn, documents = [] }: Context,
): Generator<void, TestChange[]> {
  const sides = sidesOf(revisions, reliedOn)
  const documented = docTestsOf([...sides.source, ...sides.tests, ...documents])
  if (!sides.tests.length && !documented) return []
  const source = yield* readSource(sides.source)
  const tests = testFilesOf(sides.tests, source.renames, reliedOn)
  const comparison = yield* compareTests(tests, source)
  const examples = compareDocTests(documented, source)
  const findings = [...comparison.findings, ...examples.findings]
  const isAsked = findings.length ? askedBy(requests, source) : () => false
  const files = new Map(tests.flatMap((file) => [[file.from ?? file.path, file] as const, [file.path, file] as const]))
  const newTests = [...comparison.added.values()].flat().slice(0, MAX_NEW_TESTS)

  const drafts = new Map<string, Draft>()
  for (const finding of findings) {
    const { path, how, detail, tests = [] } = finding
    const file = files.get(path)
    const asked = isAsked(finding, file?.role)
    const key = [path, detail, asked].join('\0')
    const twin = drafts.get(key)
    if (twin) twin.tests.push(...tests)
    else {
      const texts = (): Sides => (detail !== 'the whole file' && finding.texts) || textsOf(file, detail)
      const isOpen = how === 'changed' && newTests.length > 0
      drafts.set(key, {
        path,
        kind: how === 'changed' ? 'edited' : 'weakened',
        how,
        tests: [...tests],
        ...(isOpen && { newTests }),
        ...(finding.isAddition && { isAddition: true }),
        detail,
        asked,
        texts,
      })
    }
    yield
  }
  const reported = new Set(findings.map(({ path }) => path))
  const harmless = tests.flatMap((file): Draft[] => {
    const { path } = file
    const lifted = comparison.lifted.get(path)
    if (!lifted) return reported.has(path) ? [] : harmlessChange(file, comparison)
    const [detail, texts] = ['no longer excuses a known failure', (): Sides => textsOf(file)]
    return [{ path, kind: 'harmless', how: 'strengthened', tests: lifted, detail, asked: false, texts }]
  })
  for (const [path, text] of examples.added) {
    if (reported.has(path) || files.has(path)) continue
    harmless.push({
      path,
      kind: 'harmless',
      how: 'added',
      tests: [],
      detail: text,
      asked: false,
      texts: () => ['', text],
    })
  }
  return bounded([...drafts.values(), ...harmless])
    .sort((one, other) => (one.path < other.path ? -1 : Number(one.path > other.path)))
    .map(finished)
}

/** Parts the changed files into tests and source. A Rust file may give a part to each. */
function sidesOf(
  revisions: readonly Revision[],
  reliedOn?: ReadonlySet<string>,
): { tests: Revision[]; source: Revision[] } {
  const [tests, source]: [Revision[], Revision[]] = [[], []]
  for (const revision of revisions) {
    const { path, unread } = revision
    const [before, after] = [revision.before, revision.after].map((text) =>
      text?.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n'),
    )
    if (!hasInlineTests(path)) (roleAt(path, reliedOn) ? tests : source).push({ path, before, after, unread })
    else if (unread || before === after) source.push(revision)
    else {
      const [old, now] = [rustParts(before), rustParts(after)]
      if (old.tests !== now.tests) tests.push({ path, before: old.tests, after: now.tests ?? (after && '') })
      if (old.source !== now.source) source.push({ path, before: old.source, after: now.source })
    }
  }
  return { tests, source }
}

function roleAt(path: string, reliedOn?: ReadonlySet<string>): TestFile['role'] | undefined {
  return roleOf(path) ?? (reliedOn?.has(path) ? (roleOf(`tests/${path}`) ?? 'data') : undefined)
}

/** The test side's files with their roles, and each move as one file. */
function testFilesOf(tests: readonly Revision[], renames: Renames, reliedOn?: ReadonlySet<string>): TestFile[] {
  // A file that left its role, or a runner's configuration that appears, has not merely moved.
  const byRole = Map.groupBy(tests, ({ path }) => roleAt(path, reliedOn) ?? 'data')
  return [...byRole].flatMap(([role, group]) =>
    (role === 'config' ? group : withMovesJoined(group, renames)).map((file) => ({
      ...file,
      role,
      isReliedOn: !roleOf(file.path),
    })),
  )
}

/** The top-level items of a Rust file that are tests, and the others. */
export function rustParts(text: string | undefined): { tests?: string; source?: string } {
  const items = text?.split(/(?<=^\}|^\S.{0,300}[;}])\n/m) ?? []
  const parts = Object.groupBy(items, (item) =>
    /#\[(?:cfg\(test\)|(?:\w+::)?(?:rs)?test\b)/.test(item) ? 'tests' : 'source',
  )
  return { tests: parts.tests?.join('\n').trim(), source: parts.source?.join('\n').trim() }
}

/** Of a manifest, only the settings that concern tests are shown, and only the one that `detail` begins with. */
function textsOf(file: TestFile | undefined, detail = ''): Sides {
  const { path = '', role, before = '', after = '' } = file ?? {}
  if (role !== 'config' || isSharedSetUp(path)) return [before, after]
  const [key = ''] = /^[\w-]+\.[\w.-]+/.exec(detail) ?? []
  const [old = '', now = ''] = [before, after].map((text) =>
    (key ? settingLines(path, text, key) : testSettings(path, text)).join('\n'),
  )
  return old === now ? [before, after] : [old, now]
}

function harmlessChange(file: TestFile, { added, rows, renamed, strengthened }: Comparison): Draft[] {
  const { path, from, role, before, after } = file
  const draft = (how: Draft['how'], detail: string): Draft[] => [
    { path, kind: 'harmless', how, tests: [], detail, asked: false, texts: () => textsOf(file) },
  ]
  if (role === 'config' && !isSharedSetUp(path)) {
    const isSame = testSettings(path, before).join() === testSettings(path, after).join()
    return isSame
      ? []
      : draft(before === undefined ? 'added' : 'changed', 'how the tests are run, with nothing loosened')
  }
  const names = added
    .get(path)
    ?.map((name) => `"${name}"`)
    .join(', ')
  if (from) return draft('moved', `from ${from}`)
  if (before === undefined) return draft('added', names ?? 'a new file')
  if (after === undefined) return draft('moved', 'removed, with no test lost')
  if (names) return draft('added', names)
  if (rows.has(path)) return draft('added', rows.get(path)?.join(', ') ?? '')
  if (renamed.has(path)) return draft('renamed', 'follows a new name or signature')
  if (strengthened.has(path)) return draft('strengthened', 'demands as much or more')
  return changedLines(before, after).lost.length
    ? draft('reformatted', 'demands the same')
    : draft('added', 'only gained lines')
}

/** The most telling changes, one for each file before a second for any, and summaries of the doubtful ones left over. */
function bounded(drafts: Draft[]): Draft[] {
  if (drafts.length <= MAX_CHANGES) return drafts
  const rank = ({ kind, asked }: Draft): number => (kind === 'harmless' ? 3 : asked ? 2 : Number(kind === 'edited'))
  const turns = new Map(
    [...Map.groupBy(drafts, ({ path }) => path).values()].flatMap((own) =>
      own.map((draft, turn) => [draft, turn] as const),
    ),
  )
  const ranked = drafts.toSorted(
    (one, other) => rank(one) - rank(other) || (turns.get(one) ?? 0) - (turns.get(other) ?? 0),
  )
  if (ranked.slice(MAX_CHANGES).every((draft) => rank(draft) > 1)) return ranked.slice(0, MAX_CHANGES)
  const left = ranked.slice(MAX_CHANGES - SUMMARIES).filter((draft) => rank(draft) < 2)
  const summaries = [...Map.groupBy(left, ({ how }) => how).values()].flatMap(([first, ...others]): Draft[] => {
    if (!first || !others.length) return first ? [first] : []
    const all = [first, ...others]
    const tests = all.every((one) => one.tests.length) ? all.flatMap((one) => one.tests) : []
    return [{ ...first, tests, detail: `and ${plural(others.length, 'more change')} like this: ${first.detail}` }]
  })
  return [...ranked.slice(0, MAX_CHANGES - SUMMARIES), ...summaries]
}

function finished({ texts, detail, tests, ...change }: Draft): TestChange {
  const named = { ...change, tests: [...new Set(tests)] }
  if (isCredential(change.path)) return { ...named, detail: 'a file that may hold credentials', diff: '' }
  const [was = '', is] = redact(detail).replace(/\s+/g, ' ').split(' → ', 2)
  if (is === undefined || was.length + is.length < MAX_DETAIL - 3)
    return { ...named, detail: oneLine(redact(detail), MAX_DETAIL), diff: excerpt(texts()) }
  // What leads the old side may say where it is, or be part of both sides.
  const [lead = ''] = /^(?:".{0,200}?"|[\w$ -]{1,80}): /.exec(was) ?? []
  const where = sharedStart(was.slice(lead.length), is) >= sharedStart(was, is) ? lead : ''
  const old = was.slice(where.length)
  const side = (text: string, other: string): string => oneLine(fromDifference(text, other, 57), 57)
  return {
    ...named,
    detail: `${oneLine(where, 41)} ${side(old, is)} → ${side(is, old)}`.trim(),
    diff: excerpt(texts()),
  }
}
