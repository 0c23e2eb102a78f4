/** Finds how existing tests, or the way they are run, were weakened or edited. Pure: texts in, findings out. */
import { UNCOMPARED } from '../test-change.ts'
import { compareConfig, findPreloads, MAX_CONFIG_CHARS } from './config.ts'
import { findGates } from './gates.ts'
import { compareImports } from './imports.ts'
import { liftedIn } from './known-gaps.ts'
import { findHiding, type Move } from './moves.ts'
import { compareProgram } from './programs.ts'
import { compareDeclarations, renamed, takenUp } from './renames.ts'
import { changedLines, type Finding, type Revision, wordsIn } from './revision.ts'
import { isSharedSetUp, type Role } from './roles.ts'
import { compareOtherCode, compareScripts } from './scripts.ts'
import { SetUp } from './set-up.ts'
import { moduleName, type SourceChange } from './source.ts'
import { findStandIns, findTakeovers } from './stand-ins.ts'
import { readSuite, type Suite } from './suite.ts'
import { compareTestCode, type Difference } from './test-code.ts'
import { compareTestData } from './test-data.ts'

const MODULE = /(\bfrom |= require\()['"]\.[^'"]*['"]|^(from )[\w.]+(?= import )/
const TITLE = /(?<![\w.])((?:it|test|describe|context)[( ])(["'`])(?:(?!\2).)*\2(?=, (?:async|function|\()| do)/g

/** A changed file on the test side. */
export interface TestFile extends Move {
  role: Role
  /** It is on the test side only because the verify command uses it. */
  isReliedOn: boolean
}

export interface Comparison {
  findings: Finding[]
  /** The files that follow a rename or a changed signature. */
  renamed: Set<string>
  /** The names of the tests that each file gained. */
  added: Map<string, string[]>
  /** The rows that each file's tables gained. */
  rows: Map<string, string[]>
  /** The files in which a test demands more. */
  strengthened: Set<string>
  /** The tests of each file that differ only in no longer excusing a known failure. */
  lifted: Map<string, string[]>
}

/** Compares the test side of a change, pausing after each file. */
export function* compareTests(files: readonly TestFile[], source: SourceChange): Generator<void, Comparison> {
  const result: Comparison = {
    findings: [],
    renamed: new Set(),
    added: new Map(),
    rows: new Map(),
    strengthened: new Set(),
    lifted: new Map(),
  }
  const modules = new Set([
    ...source.modules,
    ...files.flatMap(({ path, from = path }) => [moduleName(path), moduleName(from)]),
  ])
  const renames = new Map(source.renames)
  const ownRenames = ({ role, before, after }: TestFile): [string, string][] =>
    role === 'code' && before && after ? compareDeclarations(before, after, 'test').renames : []
  // A helper's new name reaches other files; a test's own variables do not.
  for (const file of files.filter(({ after = '' }) => !/\b(?:it|test)\b[( .]|def test|func Test|@Test/.test(after))) {
    for (const [old, now] of ownRenames(file)) renames.set(old, now)
  }

  const open: TestFile[] = []
  for (const file of files) {
    yield
    const { path, role, before, after } = file
    result.findings.push(...findHiding(file))
    const isLong = Math.max(before?.length ?? 0, after?.length ?? 0) > MAX_CONFIG_CHARS
    if (file.unread || (isLong && (role === 'script' || role === 'config'))) {
      result.findings.push({ path, how: 'changed', detail: UNCOMPARED, texts: ['', ''] })
    } else if (before === undefined || after === undefined || role === 'config') open.push(file)
    else {
      const taken = takenUp(renames, before, after)
      if (taken.size || callsAny(source.signatures, before, after)) result.renamed.add(path)
      const hasOtherImports = (): boolean =>
        compareImports({ path: file.from ?? path, text: before }, { path, text: after }, source.modules).length > 0
      if (role === 'code' && hasOnlyOtherNames(before, after, taken) && !hasOtherImports()) continue
      for (const [old, now] of ownRenames(file)) if (!taken.has(old)) taken.set(old, now)
      open.push({ ...file, before: renamed(before, taken), after: renamed(after, taken) })
    }
  }

  const withRole = (role: Role): TestFile[] => open.filter((file) => file.role === role)
  const code = [...withRole('code'), ...withRole('config').filter(({ path }) => isSharedSetUp(path))]
  const inCode = yield* compareCode(code, modules, source, result)
  const inConfig = compareConfig(withRole('config'))
  const loosened = new Set(inConfig.map(({ path }) => path))
  result.findings = result.findings.concat(
    inCode.filter(({ path }) => !loosened.has(path)),
    inConfig,
    withRole('config').flatMap(findPreloads),
    compareScripts(withRole('script')),
    withRole('other-code').flatMap(compareOtherCode),
    compareTestData(withRole('data')),
  )
  result.findings = heldToVerifyCommand(result.findings, open)
  return result
}

/** What the verify command relies on is expected output, or a script that may only gain checks. */
function heldToVerifyCommand(findings: Finding[], files: readonly TestFile[]): Finding[] {
  const roles = new Map(files.flatMap(({ path, role, isReliedOn }) => (isReliedOn ? [[path, role] as const] : [])))
  const texts = new Map(files.map(({ path, before = '', after = '' }) => [path, [before, after] as const]))
  const weakened = new Set(
    findings.flatMap(({ path, how }) => (how === 'changed' || how === 'expectation' ? [] : path)),
  )
  return findings.flatMap((finding): Finding | [] => {
    const role = roles.get(finding.path)
    if (!role || finding.how !== 'changed') return finding
    if (weakened.has(finding.path)) return []
    const how = role === 'data' ? 'expectation' : 'loosened'
    return { texts: texts.get(finding.path), ...finding, how, detail: 'the verify command relies on it' }
  })
}

function callsAny(functions: ReadonlyMap<string, number>, before: string, after: string): boolean {
  return functions.size > 0 && wordsIn(changedLines(before, after).lost.join(' ')).some((word) => functions.has(word))
}

/** A rename or a move can touch thousands of files, so it is recognised line by line, without reading them as code. */
function hasOnlyOtherNames(before: string, after: string, renames: ReadonlyMap<string, string>): boolean {
  const [old, now] = [before.split('\n'), after.split('\n')]
  const plain = (line = ''): string => renamed(line, renames).replace(TITLE, '$1').replace(MODULE, '$1$2')
  const isSame = (line: string, at: number): boolean =>
    line === now[at] || renamed(line, renames) === now[at] || plain(line) === plain(now[at])
  return old.length === now.length && old.every(isSame)
}

function* compareCode(
  files: readonly TestFile[],
  modules: ReadonlySet<string>,
  source: SourceChange,
  result: Comparison,
): Generator<void, Finding[]> {
  const [old, now] = [new Map<string, Suite>(), new Map<string, Suite>()]
  for (const { path, before, after } of files) {
    if (before !== undefined) old.set(path, readSuite(path, before))
    if (after !== undefined) now.set(path, readSuite(path, after))
    yield
  }
  const { differences, newCases } = compareTestCode(old, now)
  for (const { path, name } of newCases) append(result.added, path, [name])

  const setUp = new SetUp(source.signatures)
  const edits: Finding[] = []
  for (const difference of differences) {
    const { before, after } = difference
    const [was, is] = [old.get(before.path), now.get(after?.path ?? '')]
    if (!was || !is || !after) continue
    noteGains(difference, is.path, result)
    const isLifting = liftedIn([before, was], [after, is])
    difference.findings = difference.findings.filter((finding) => !isLifting?.(finding))
    const own = setUp.compareCase(difference, was, is).filter((finding) => !isLifting?.(finding))
    if (isLifting && own.length + difference.findings.length === 0) append(result.lifted, is.path, [before.name])
    edits.push(...own)
    yield
  }
  const losses = differences.flatMap((difference) => difference.findings)
  const weakened = Map.groupBy(losses, ({ path }) => path)
  const findings = [...losses, ...edits]

  let arrivals: Set<string> | undefined
  const movedTo = (): Set<string> =>
    (arrivals ??= new Set(
      files.flatMap(({ path }) => {
        const [was, is] = [old.get(path), now.get(path)]
        const had = new Set(was && setUp.keysOf(was))
        return is && is.cases.length < 2 ? setUp.keysOf(is).filter((key) => !had.has(key)) : []
      }),
    ))
  for (const file of files) {
    const { path, from = path, before, after } = file
    const is = now.get(path)
    const was = old.get(path) ?? (is && reachesOthers(is) ? readSuite(path, '') : undefined)
    const reported = weakened.get(path) ?? []
    const isSkipped = reported.some(({ how }) => how === 'skipped')
    const own = [...(reported.length ? [] : compareProgram(file, files)), ...findTakeovers(file)]
    if (was && is && after !== undefined) own.push(...findStandIns(was, after))
    if (was && is && !own.length && !isSkipped) {
      const subjectsOf = (how: Finding['how']): string[] =>
        reported.flatMap((one) => (one.how === how ? (one.subject ?? '') : []))
      // An expected value that is kept in a variable was reported with its assertion.
      const explained = new Set(subjectsOf('expectation').flatMap(wordsIn))
      const stripped = subjectsOf('stripped')
      own.push(
        ...compareImports({ path: from, text: before ?? '' }, { path, text: after ?? '' }, modules),
        ...setUp.compareFile(was, is, movedTo, explained).filter((finding) => !isRemnant(finding, stripped)),
      )
    }
    if (is && !isSkipped) own.push(...findGates(old.get(path), is))
    if (!old.has(path) && is && !own.length && mayShadow(is, files))
      own.push({ path, how: 'changed', detail: 'no changed test imports it, so it may take the place of a module' })
    findings.push(...own)
    yield
  }
  return findings
}

/** Notes that a test demands more than it did, and the rows that its table gained. */
function noteGains({ before, after, lost, gained }: Difference, path: string, result: Comparison): void {
  const assertsMore = gained.length > lost.filter(({ vacuous }) => !vacuous).length
  const isFreer = before.hindrances.length > (after?.hindrances.length ?? 0)
  if (assertsMore || isFreer) result.strengthened.add(path)
  const rows = lost.length ? [] : gained.flatMap(({ parts, text }) => (parts.cells ? text : []))
  if (rows.length) append(result.rows, path, rows)
}

function append(lists: Map<string, string[]>, path: string, items: readonly string[]): void {
  const list = lists.get(path) ?? []
  for (const item of items) list.push(item)
  lists.set(path, list)
}

/** Whether an addition is only what is left of a stripped assertion, which is no new set-up. */
function isRemnant({ isAddition, texts }: Finding, stripped: readonly string[]): boolean {
  return !!isAddition && !!texts?.[1].split('\n').every((line) => stripped.some((text) => text.includes(line.trim())))
}

/** Whether a new file takes effect on tests that do not import it. */
function reachesOthers({ path, code }: Suite): boolean {
  const patches = code.language === 'py' && /^(?:\w+\.\w+|sys\.modules\[.*\]) *=[^=]/m.test(code.source)
  return isSharedSetUp(path) || path.endsWith('__init__.py') || patches
}

/** Whether a new module among the tests could be found by an old import. */
function mayShadow({ path, cases, scopes, code }: Suite, files: readonly Revision[]): boolean {
  if (path.includes('__mocks__/')) return true
  const isModule = /(?:^|\/)tests?\/(?!test_|conftest|__)\w+\.py$/.test(path) && !code.source.includes('__main__')
  if (!isModule || cases.length > 1 || !scopes.length) return false
  const name = moduleName(path)
  return !files.some(({ before, after }) =>
    changedLines(before, after).gained.some((line) => /\bimport\b|plugins/.test(line) && wordsIn(line).includes(name)),
  )
}
