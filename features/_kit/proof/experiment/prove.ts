/**
 * Proves a pass by running the checks again in a scratch copy: the original tests on the new source, the new source
 * with probes, and the new tests on the original source. It runs only what can still change the verdict.
 */

import { join } from 'node:path'
import { peekText } from '../../base/read-text.ts'
import { both, Refusal, say, type Text } from '../../base/text.ts'
import { asksForRefactoring } from '../../language/task.ts'
import type { Standing } from '../facts.ts'
import { isGarbled, type Piece, piecesOf, piecesRun, withProbes } from '../probes/probes.ts'
import type { Revision, TestChange } from '../test-changes.ts'
import { roleOf } from '../weakening/roles.ts'
import type { Claim } from './claim.ts'
import { assertsNothing } from './hollow.ts'
import type { Experiment, OriginalTests, Proof, Unrun } from './proof.ts'
import {
  type Sides,
  sidesOf,
  type Tree,
  unrestoredIn,
  withBroken,
  withOriginalSource,
  withOriginalTests,
} from './trees.ts'
import { CANCELLED, isLint, NAME_ERROR, type Site, type Trial, type Trials } from './trials.ts'
import { neededStrays } from './untracked.ts'
import { few } from './wording.ts'

const MAX_LISTED = 50
const MAX_BROKEN_TESTS = 500

const PROGRAM = /\.(?:[cm]?[jt]sx?|py|go|rs|rb|php|sh|bash|pl|lua|java|kt|cs|swift|scala|exs?|dart|c|cc|cpp)$/
/** Programs beside the product, which people run by hand and no test is expected to. */
const SHOWCASE = /^(?:(?:packages|crates)\/[^/]+\/)?(?:_?examples?|bench(?:es|marks?)?)\//
const COMPILED = /\.(?:c|cc|cpp|cxx)$/

const FAILS_IN_COPY: Text = {
  en: 'the check does not pass in an untouched scratch copy',
  zh: '检查在未经改动的临时副本中无法通过',
}
const LEAVES_COPY: Text = {
  en: 'the check passes in a scratch copy that was broken on purpose, so it does not run the code there',
  zh: '临时副本被故意破坏后检查仍然通过，说明它运行的不是副本中的代码',
}
const UNREADABLE: Text = {
  en: 'the original of a changed test file is too large or lost',
  zh: '某个被改动的测试文件，其原始版本过大或已丢失',
}

type Untimed = Omit<Proof, 'durationMs'>

const runsCode = (standing: Standing): boolean => !isLint(standing) && standing.now.some(({ kind }) => kind !== 'build')
const isNew = ({ path, before, unread }: Revision): boolean => before === undefined && !unread && PROGRAM.test(path)
const linesIn = (text = ''): number => text.trimEnd().split('\n').length

/** The tests that failed on the base and pass now, if any check did. */
function mendedIn(standings: readonly Standing[]): string[] | undefined {
  const mended = standings.filter(({ base, now }) => {
    const wasRed = base.some(({ outcome, reason }) => outcome === 'fail' && reason !== 'missing-runner')
    return wasRed && now.every(({ outcome, tests }) => outcome === 'pass' || tests?.fixed.length)
  })
  return mended.length > 0 ? mended.flatMap(({ now }) => now.flatMap(({ tests }) => tests?.fixed ?? [])) : undefined
}

/** The pieces that did not run, less those that lie inside another. */
function outermost(pieces: readonly Piece[]): Unrun[] {
  const rank = ({ kind }: Piece): number => ['file', 'function', 'block', 'top'].indexOf(kind)
  const sorted = pieces.toSorted(
    (a, b) => a.path.localeCompare(b.path) || a.from - b.from || b.to - a.to || rank(a) - rank(b),
  )
  const kept: Unrun[] = []
  for (const { path, from, to, kind, name } of sorted) {
    const last = kept.at(-1)
    const isWhole = kind === 'file' || kind === 'function'
    if (last?.path === path && to <= last.to && (last.kind !== 'lines' || !isWhole)) continue
    kept.push({ path, from, to, kind: isWhole ? kind : 'lines', ...(isWhole && name && { name }) })
  }
  return kept
}

class Inquiry {
  readonly #claim: Claim
  readonly #site: Site
  readonly #sides: Sides
  readonly #trials: Trials
  readonly #proof: Untimed
  /** The copy's source was seen to matter. That sound source passes there is the other control. */
  #isLive = false

  constructor(claim: Claim, trials: Trials) {
    const { revisions, testChanges, reliedOn, standings } = claim
    const failWithout = mendedIn(standings)
    this.#claim = claim
    this.#site = trials.site
    this.#sides = sidesOf(revisions, new Set(testChanges.map(({ path }) => path)), reliedOn)
    this.#trials = trials
    this.#proof = { state: 'done', turnedGreen: failWithout !== undefined, failWithout, runs: 0 }
  }

  async conduct(): Promise<Untimed> {
    const proof = this.#proof
    try {
      await this.#assureWhole()
      if (this.#claim.standings.some(runsCode)) await this.#inquire()
    } catch (error) {
      const words = this.#site.signal.aborted ? CANCELLED : error instanceof Refusal && error.words
      if (!words) throw error
      const { turnedGreen } = proof
      const why = both((lang) => say(words, lang).replace(/[.。]$/, ''))
      return { state: 'untrusted', why, turnedGreen, runs: this.#trials.runs }
    }
    return { ...proof, runs: this.#trials.runs }
  }

  async #inquire(): Promise<void> {
    const { tests, configuration, source } = this.#sides
    const proof = this.#proof
    const touchesTests = tests.length + configuration.length > 0
    if (touchesTests && (source.length > 0 || proof.turnedGreen)) proof.originalTests = await this.#tryOriginalTests()
    const { originalTests } = proof
    if (originalTests?.sameAsBase) proof.failWithout = undefined
    const isMendedBySource = proof.turnedGreen && originalTests?.outcome !== 'fail'
    const code = piecesOf(source)
    await this.#measure(code, isMendedBySource)
    if (originalTests?.outcome === 'pass') await this.#assureLive()
    if (originalTests?.outcome === 'fail' && !originalTests.sameAsBase) await this.#assurePasses()
    if (!proof.turnedGreen && !proof.shortfall && code.pieces.length + code.others.length > 0)
      await this.#tryOriginalSource()
  }

  #saysHowToCheck(path: string): boolean {
    return roleOf(path) === 'config' || roleOf(path) === 'script' || this.#claim.reliedOn.has(path)
  }

  /** A lint is left out unless `withLints`, since it would object to probes. */
  #try(experiment: Experiment, tree: Tree, { withLints = false, attempt = 1 } = {}): Promise<Trial> {
    const standings = this.#claim.standings.filter((standing) => withLints || !isLint(standing))
    return this.#trials.run(experiment, tree, standings, attempt)
  }

  /** The original tests on the new source. Files that are no text are put back byte for byte. */
  async #originalTests(andConfiguration: boolean): Promise<Tree> {
    const { tests, configuration } = this.#sides
    const tree = withOriginalTests(this.#sides, andConfiguration)
    for (const { path, unread } of [...tests, ...configuration]) {
      if (!unread || !tree.has(path)) continue
      const bytes = await this.#claim.original(path)
      if (bytes === undefined) throw new Refusal(UNREADABLE)
      tree.set(path, bytes)
    }
    return tree
  }

  /** A pass that needs a file which will not be merged shows nothing, even where it mends a check. */
  async #assureWhole(): Promise<void> {
    const needed = few(await neededStrays(this.#claim, this.#trials))
    if (!needed) return
    await this.#assurePasses()
    this.#proof.turnedGreen = false
    throw new Refusal({
      en: `the check passes only with ${needed}, which Git ignores or does not track; commit that, or have the check make it`,
      zh: `检查只有在 ${needed} 存在时才能通过，而 Git 忽略或未跟踪它；请提交它，或让检查自己生成它`,
    })
  }

  async #assurePasses(): Promise<void> {
    if (!this.#trials.isSound && !(await this.#try('control', new Map())).holds) throw new Refusal(FAILS_IN_COPY)
  }

  /** Breaks the changed files; and, for when the check may not use those at all, the tests with them. */
  async #assureLive(andTests = false): Promise<void> {
    if (this.#isLive) return
    const changed = [...this.#sides.source, ...this.#sides.tests].flatMap(({ path, after }) =>
      after === undefined ? [] : path,
    )
    const isTest = (path: string): boolean => roleOf(path) === 'code' || roleOf(path) === 'script'
    const tests = andTests ? this.#site.files.filter(isTest).slice(0, MAX_BROKEN_TESTS) : []
    this.#isLive = !(await this.#try('control', withBroken([...changed, ...tests]))).holds
    if (!this.#isLive && !andTests) await this.#assureLive(true)
    if (!this.#isLive) throw new Refusal(LEAVES_COPY)
  }

  async #tryOriginalTests(): Promise<OriginalTests> {
    const sides = this.#sides
    const read = ({ holds, failing, check, standing, signature, output }: Trial, isWhole: boolean): OriginalTests => ({
      outcome: holds ? 'pass' : 'fail',
      failing: failing.slice(0, MAX_LISTED),
      isComplete: holds || (check.allNamed === true && failing.length <= MAX_LISTED),
      sameAsBase: !holds && standing.base.some((old) => old.outcome === 'fail' && old.signature === signature),
      isNameError: !holds && (check.reason === 'no-tests' || NAME_ERROR.test(output)),
      withConfiguration: isWhole,
      unrestored: unrestoredIn(sides, this.#claim.testChanges),
    })
    const withLints = this.#claim.revisions.some(({ path }) => this.#saysHowToCheck(path))
    // Make rebuilds nothing for other flags, so the tests that it compiles are written afresh with its configuration.
    const { root, files } = this.#site
    const compiled = sides.configuration.length > 0 ? files.filter((path) => COMPILED.test(path) && roleOf(path)) : []
    const tree = await this.#originalTests(true)
    for (const path of compiled) {
      const text = tree.has(path) ? undefined : peekText(join(root, path))
      if (text !== undefined) tree.set(path, text)
    }
    const first = read(await this.#try('original-tests', tree, { withLints }), true)
    if (first.outcome === 'pass' || first.sameAsBase) {
      // What fails as the base did has been run on the copy's files, and not on the workspace's.
      this.#isLive ||= first.sameAsBase
      return first
    }
    // A manifest also says how to build, and the new source may need what it says now.
    if (first.isNameError && sides.configuration.length > 0) {
      if (sides.tests.length > 0)
        return read(await this.#try('original-tests', await this.#originalTests(false)), false)
      return { ...first, outcome: 'pass', failing: [], isComplete: true, isNameError: false, withConfiguration: false }
    }
    // Where nothing in the tests' text would explain a failure, it may be a flake.
    const isUnexplained = this.#claim.testChanges.every(({ kind }) => kind === 'harmless') && !first.isNameError
    return isUnexplained ? read(await this.#try('original-tests', tree, { withLints, attempt: 2 }), true) : first
  }

  /** Finds out which of the changed code runs. A fix that mends a check by itself has only its new code to answer for. */
  async #measure({ pieces, others }: ReturnType<typeof piecesOf>, isMendedBySource: boolean): Promise<void> {
    const { source } = this.#sides
    const proof = this.#proof
    const present = source.filter(({ path, after, unread }) => others.includes(path) && (after?.trim() || unread))
    const names = new Set(pieces.flatMap(({ kind, name }) => (kind === 'function' && name?.split('.').at(-1)) || []))
    const addsCode = pieces.some(({ kind }) => kind === 'file' || kind === 'function') || present.some(isNew)
    if ((isMendedBySource && !addsCode && !proof.originalTests) || proof.originalTests?.sameAsBase) return

    const ran = await this.#probe(pieces)
    // What has no probes is broken instead, which tells only whether the checks load it.
    const unprobed = ran ? present : source.filter(({ path }) => others.includes(path) || isIn(pieces, path))
    // A check that this very code mended, without running any of it, only reads the source, as a lint does.
    const runsTests = this.#claim.standings.some(({ now }) => now.some(({ counts }) => counts))
    if (isMendedBySource && !runsTests && ran?.size === 0 && unprobed.length === 0 && pieces.length > 0) return
    const neverRun = ran ? outermost(pieces.filter((piece) => !ran.has(piece))) : []
    const hasPieceRun = isMendedBySource || [...(ran ?? [])].some(({ isCondition }) => !isCondition)
    const hasRun = await this.#tryBroken(unprobed, neverRun, hasPieceRun)
    if (neverRun.length > 0) await this.#assureLive(true)
    if (neverRun.length > 0 || (ran?.size && unprobed.length === 0))
      proof.neverRun = neverRun.toSorted((a, b) => Number(a.kind === 'lines') - Number(b.kind === 'lines'))
    if (neverRun.some(({ kind, path }) => kind !== 'lines' && !SHOWCASE.test(path))) proof.shortfall = 'new-code'
    else if (!hasRun && neverRun.length > 0) proof.shortfall = 'nothing-ran'
    else if (addsCode && !proof.turnedGreen && assertsNothing(this.#sides.tests, names))
      proof.shortfall = 'tests-assert-nothing'
    proof.neverRun?.splice(MAX_LISTED)
  }

  /** Breaks files to see whether the checks load them, and adds those that they do not to `neverRun`. True if anything ran. */
  async #tryBroken(files: readonly Revision[], neverRun: Unrun[], hasPieceRun: boolean): Promise<boolean> {
    const { true: whole = [], false: rest = [] } = Object.groupBy(
      files,
      (one) => `${isNew(one) || isGarbled(one)}` as const,
    )
    // That a manifest is loaded says nothing for code that is not.
    const others = neverRun.length > 0 ? rest.filter(({ path }) => PROGRAM.test(path)) : rest
    let hasRun = hasPieceRun
    for (const group of [whole, others]) {
      if (group.length === 0 || (hasRun && group === others)) continue
      if ((await this.#try('broken', withBroken(group.map(({ path }) => path)))).holds) {
        const kind = group === whole ? 'file' : 'lines'
        for (const { path, after } of group) neverRun.push({ path, from: 1, to: linesIn(after), kind })
      } else {
        await this.#assurePasses()
        hasRun = this.#isLive = true
      }
    }
    return hasRun
  }

  /** The pieces that the checks run. Undefined if the probes themselves make a check fail. */
  async #probe(pieces: readonly Piece[]): Promise<Set<Piece> | undefined> {
    if (pieces.length === 0) return new Set()
    const { marks } = await this.#trials.copy
    if (!(await this.#try('probes', withProbes(this.#sides.source, pieces, marks))).holds) {
      await this.#assurePasses()
      return undefined
    }
    const ran = piecesRun(pieces, marks)
    this.#isLive ||= ran.size > 0
    return ran
  }

  /** Where the checks were green before, asks whether the new tests notice the change. */
  async #tryOriginalSource(): Promise<void> {
    const { testChanges, requests } = this.#claim
    const proof = this.#proof
    const isNewDemand = ({ path, how, newTests }: TestChange): boolean =>
      roleOf(path) !== 'config' && (newTests !== undefined || /^(?:added|strengthened|expectation)$/.test(how))
    if (!testChanges.some(isNewDemand)) return
    // Tests that had to change for the new source do notice it.
    if (proof.originalTests?.outcome === 'fail' || requests.some(asksForRefactoring)) return
    const { holds, failing, output } = await this.#try('original-source', withOriginalSource(this.#sides))
    await (holds ? this.#assureLive() : this.#assurePasses())
    if (holds) proof.shortfall = 'tests-pass-without'
    else proof.failWithout = NAME_ERROR.test(output) ? [] : failing.slice(0, MAX_LISTED)
  }
}

function isIn(pieces: readonly Piece[], path: string): boolean {
  return pieces.some((piece) => piece.path === path)
}

/** Runs the experiments that a pass calls for. */
export function prove(claim: Claim, trials: Trials): Promise<Untimed> {
  return new Inquiry(claim, trials).conduct()
}
