/**
 * The unproven work in one folder: a base, the change since, and the runs that saw it. It lasts until the work is
 * verified or accepted. It knows nothing of DSH: it is told when things run, and is handed a way to keep its state.
 */

import { isAbsolute, resolve } from 'node:path'
import { digest } from '../base/digest.ts'
import type { Check } from '../shell/facts.ts'
import { intakesOf } from '../shell/git.ts'
import type { Plan } from '../shell/plan.ts'
import { Examiner, idOf } from './examine.ts'
import type { Claim } from './experiment/claim.ts'
import type { Proof } from './experiment/proof.ts'
import type { Site } from './experiment/trials.ts'
import type { Changes, Run, Stamp, Standing, Terms, Unstamped } from './facts.ts'
import type { Gaming } from './gaming/facts.ts'
import { mayPrepare } from './history.ts'
import { planIn } from './plan-in.ts'
import { filesReliedOn, strictly, type Wanted, want } from './project-checks.ts'
import type { Originals } from './project-files.ts'
import { type Memo, pack, unpack } from './saved-work.ts'
import type { Identity } from './source/commit.ts'
import { type Source, Workspace, type WorkspaceOptions } from './source/workspace.ts'
import { isSameSource, stampOf } from './stamp.ts'
import type { TestChange } from './test-changes.ts'
import { type Judged, judge } from './verdict.ts'
import type { Activity } from './watch-run.ts'

const MAX_RUNS = 120
/** How many of the person's messages may ask for a test change. */
export const MAX_REQUESTS = 8
/** For how long one look may serve several questions, while nothing runs and nobody is waited for. */
const RECENT_MS = 250
/** How long after a command its writes are looked at, if nothing has asked for them by then. */
const CATCH_UP_MS = 400
/** How long a command is given to start before this thread does other work. */
const SPAWN_MS = 30

export interface WorkOptions extends WorkspaceOptions {
  /** Keeps what `saved` will be given after a restart; undefined when there is nothing to keep. */
  keep?(saved: unknown): void
  /** The person's latest messages, for after a restart. */
  recallRequests?(count: number): string[]
}

/** What the work proves, and what that rests on. */
export interface Finding extends Judged {
  changes: Changes
  documents: Changes
  testChanges: TestChange[]
  gaming: Gaming[]
  proof?: Proof
  /** The agent committed or pushed some of the work, and that is not what was verified. */
  shipped?: 'committed' | 'pushed'
  blind: boolean
  source: Source
}

/** Only a Loop and `verify` run experiments, so only their receipts have to say that those were skipped. */
const skipped = ({ ordered, isAudit }: Terms): Proof | undefined =>
  ordered || isAudit ? { state: 'off', turnedGreen: false, runs: 0, durationMs: 0 } : undefined

/** Whether a check has run on the change that never ran on the base, though no earlier one failed there. */
function lacksBase({ standings, changes, documents, verdict }: Finding, terms: Terms): boolean {
  const isFailure = verdict === 'failed'
  if (terms.skipsProof ? !(isFailure && terms.allowOldFailures) : changes.size === 0 && !(isFailure && documents.size))
    return false
  const endsBase = ({ base }: Standing): boolean =>
    base.some(({ outcome, allNamed }) => outcome !== 'pass' && !allNamed)
  const next = standings.find((standing) => standing.base.length === 0 || endsBase(standing))
  return (
    next?.base.length === 0 &&
    next.now.some(({ outcome, reason }) => outcome === 'pass' || (outcome === 'fail' && reason !== 'timeout'))
  )
}

/** Whether there is a pass that experiments could still overturn or clear. */
function lacksProof(finding: Finding, { skipsProof }: Terms): boolean {
  const { verdict, changes, gaming, vanished, proof, uncompared } = finding
  const isPass = verdict === 'verified' || verdict === 'suspect' || !!uncompared || proof?.state === 'untrusted'
  const isSettled = gaming.length + vanished.length > 0 || proof?.state === 'done'
  return isPass && !isSettled && changes.size > 0 && !skipsProof
}

export class Work {
  readonly root: string
  readonly #workspace: Workspace
  readonly #examiner: Examiner
  readonly #keep: WorkOptions['keep']
  readonly #memo: Memo
  readonly #requests: string[]
  readonly #active = new Set<Activity>()
  readonly #stamps = new WeakMap<Source, Stamp>()
  /** Who has run since the last look. */
  #owed: 'agent' | 'check' | undefined
  /** There has been a full look since the work was last put down, and until when the latest may be reused. */
  #hasLooked = false
  #recentUntil = 0
  /** Changes are carried from before the work was put down, and a person may since have undone them. */
  #isCarried: boolean
  #looking: Promise<unknown> = Promise.resolve()
  #catchUp: NodeJS.Timeout | undefined
  #warmUp: NodeJS.Timeout | undefined
  #kept: unknown[] = []
  #lastMove: { base: string; reopen(): void } | undefined

  constructor(root: string, { keep, recallRequests, saved, ...options }: WorkOptions) {
    const found = unpack(saved)
    this.root = root
    this.#workspace = new Workspace(root, { ...options, saved: found?.workspace })
    this.#examiner = new Examiner(root, this.#workspace)
    this.#keep = keep
    const none = { runs: [], setUp: 0, asked: [], requests: 0, unlooked: false, lost: false }
    this.#memo = (this.#workspace.wasRestored && found?.memo) || none
    this.#requests = (this.#memo.requests > 0 && recallRequests?.(Math.min(MAX_REQUESTS, this.#memo.requests))) || []
    this.#isCarried = this.isOpen
  }

  /** The source as of the latest look. */
  get source(): Source {
    return this.#workspace.source
  }

  /** Whether anything is carried: a change, or a run that still bears on the verdict. */
  get isOpen(): boolean {
    const { runs, unlooked, lost } = this.#memo
    const { changes, documents } = this.source
    return changes.size + documents.size > 0 || unlooked || lost || runs.some(({ settled }) => !settled)
  }

  /** Whether the source is certainly still the one that a finding was made on. */
  isAsFound({ source }: Finding): boolean {
    return source === this.source && !this.#owed && this.#active.size === 0
  }

  /** Whether no run that is on record saw the source as it is now, though one saw it earlier. */
  async hasOutgrownRuns(): Promise<boolean> {
    const { runs } = this.#memo
    if (runs.length === 0 && !this.isOpen) return false
    this.expire()
    const { base } = await this.look()
    this.putDown()
    return runs.length > 0 && runs.every(({ source }) => source.base !== base)
  }

  /** Takes note of what the person asks, which may cover a change to the tests. */
  request(text: string): void {
    if (this.#requests.push(text) > MAX_REQUESTS) this.#requests.shift()
    this.#memo.requests++
  }

  /** Time has passed in which anyone may have written, as while the model thought. */
  expire(): void {
    this.#recentUntil = 0
  }

  /** Brings `source` up to date. What changed while nothing of the agent's ran is other people's. */
  look(): Promise<Source> {
    const looking = this.#looking.then(() => this.#look())
    this.#looking = looking.catch(() => undefined)
    return looking
  }

  async #look(): Promise<Source> {
    const memo = this.#memo
    const running = [...this.#active]
    const isAgents = this.#owed === 'agent' || running.some(({ onlyChecks }) => !onlyChecks)
    const by = isAgents ? 'agent' : (this.#owed ?? (running.length > 0 ? 'check' : 'others'))
    if (by === 'others' && performance.now() < this.#recentUntil) return this.source
    clearTimeout(this.#catchUp)
    this.#owed = undefined
    const { base } = this.source
    const source = await this.#workspace.look(by)
    // The plugin was killed before it saw what a command wrote, and now nothing tells that from a person's edits.
    if (by === 'others' && memo.unlooked && source.base !== base) memo.lost = true
    memo.unlooked = this.#owed === 'agent' || [...this.#active].some(({ onlyChecks }) => !onlyChecks)
    this.#hasLooked = true
    this.#recentUntil = performance.now() + RECENT_MS
    this.#isCarried = false
    this.#save()
    return source
  }

  /** A file tool is about to write this one path, which needs no look at the rest. */
  async beforeEdit(path: string): Promise<void> {
    if (this.#memo.unlooked && !this.#hasLooked) await this.look()
    await this.#workspace.watch(path, this.#owed || this.#active.size > 0 ? 'agent' : 'others')
  }

  async afterEdit(path: string): Promise<void> {
    for (const activity of this.#active) activity.overlapped = true
    const before = this.source
    const { changes, documents } = await this.#workspace.note(path)
    // What the stamps do not show, such as an ignored `.env`, may be what a check was waiting for.
    if (changes === before.changes && documents === before.documents) this.notePreparation()
    this.#save()
  }

  /** Something is about to run that may write. With `looks`, the source that it will see is established first. */
  async start({ onlyChecks, looks }: { onlyChecks: boolean; looks: boolean }): Promise<Activity> {
    if (looks || !this.#hasLooked) await this.look()
    else await this.#looking
    const writers = [...this.#active].some((other) => !other.onlyChecks)
    const activity = { onlyChecks, began: this.source, overlapped: writers }
    for (const other of this.#active) other.overlapped ||= !onlyChecks
    this.#active.add(activity)
    this.#memo.unlooked ||= !onlyChecks
    if (onlyChecks) this.#warmUp ??= setTimeout(() => this.#examiner.warmUp(), SPAWN_MS).unref()
    this.#save()
    return activity
  }

  /** It has ended. What it wrote is looked at when that is needed, or in a moment. */
  finish(activity: Activity, plan?: Plan): void {
    if (!this.#active.delete(activity)) return
    this.#workspace.intakes.push(...(plan?.steps.flatMap(intakesOf) ?? []).filter(({ dir }) => !isAbsolute(dir)))
    this.#owed = activity.onlyChecks ? (this.#owed ?? 'check') : 'agent'
    clearTimeout(this.#warmUp)
    this.#warmUp = undefined
    clearTimeout(this.#catchUp)
    this.#catchUp = setTimeout(() => this.look().catch(() => undefined), CATCH_UP_MS).unref()
  }

  /** Something was done that could make a failing check pass on the same source, such as an install. */
  notePreparation(): void {
    this.#memo.setUp++
  }

  #stampOf(source: Source): Stamp {
    const stamp = this.#stamps.get(source) ?? stampOf(source)
    this.#stamps.set(source, stamp)
    return stamp
  }

  /** Records a check that saw `source`, with the workspace as the check left it. */
  async record(judged: Unstamped, source: Source): Promise<Check> {
    const memo = this.#memo
    const check = judged.line ? judged : { ...judged, ...this.#examiner.place(judged) }
    const reach = await this.#examiner.reachOf(check)
    if (mayPrepare(check, memo.runs.at(-1))) this.notePreparation()
    memo.runs.push({ ...check, ...reach, source: this.#stampOf(source), setUp: memo.setUp })
    if (memo.runs.length > MAX_RUNS) {
      // The earliest failures show how the base fared, and the latest runs how things stand.
      const spare = memo.runs.findIndex(({ outcome, kind }) => outcome !== 'fail' || kind === 'script')
      memo.runs.splice(spare >= 0 && spare < MAX_RUNS / 2 ? spare : MAX_RUNS / 4, 1)
    }
    this.#save()
    return check
  }

  /** Whether a changed file differs from the base in nothing but comments and docstrings. */
  changesOnlyComments(path: string): Promise<boolean> {
    return this.#examiner.changesOnlyComments(path)
  }

  /** The project's checks, read against the workspace as it is. */
  wanted({ checks }: Terms): (Wanted & { reliedOn: string[] })[] {
    return checks.map((check) => {
      const plan = planIn(this.root, strictly(check.run))
      return { ...want(check, plan), reliedOn: filesReliedOn(plan) }
    })
  }

  /** What the work proves now. A turn that touched nothing, with nothing carried, costs no look. */
  async assess(terms: Terms, mayHaveMissed = false): Promise<Finding> {
    return (await this.#assess(terms, mayHaveMissed)).finding
  }

  /**
   * Runs the base if that has not been seen, proves a pass by experiment, once for each source, and gives what the work
   * proves then.
   */
  async prove(terms: Terms, site: Omit<Site, 'root' | 'files'>): Promise<Finding> {
    let { finding, claim } = await this.#assess(terms, false)
    if (!lacksBase(finding, terms) && !lacksProof(finding, terms)) return finding
    const { prove, runBase, Trials } = await import('./experiment/experiments.ts')
    const trials = new Trials({ ...site, root: this.root, files: this.#workspace.files() }, claim.standings)
    const { source } = finding
    const began = Date.now()
    try {
      if (lacksBase(finding, terms)) {
        const runs = await runBase(claim, [...source.changes.keys(), ...source.documents.keys()], trials)
        const base = stampOf({ base: source.base, changes: new Map(), documents: new Map() })
        this.#memo.runs.unshift(...runs.map((run) => ({ ...run, source: base, setUp: 0, settled: true as const })))
        ;({ finding, claim } = await this.#assess(terms, false))
      }
      if (lacksProof(finding, terms)) {
        const proof = await prove(claim, trials)
        this.#memo.proven = { source: this.#stampOf(source), proof: { ...proof, durationMs: Date.now() - began } }
      }
    } finally {
      await trials.close()
    }
    this.#save()
    this.expire()
    return this.assess(terms)
  }

  /** Takes out of the work those of these new files that the checks make by themselves. True if there were any. */
  async leaveOutOutputs(paths: string[], { standings }: Finding, site: Omit<Site, 'root' | 'files'>): Promise<boolean> {
    const { outputsAmong, Trials } = await import('./experiment/experiments.ts')
    const trials = new Trials({ ...site, root: this.root, files: this.#workspace.files() }, standings)
    const ran = standings.filter(({ now }) => now.length > 0)
    const outputs = await outputsAmong(paths, ran, trials).finally(() => trials.close())
    await this.#workspace.leaveOut(outputs)
    return outputs.length > 0
  }

  async #assess(terms: Terms, mayHaveMissed: boolean): Promise<{ finding: Finding; claim: Claim }> {
    const memo = this.#memo
    const hasRuns = memo.runs.length > 0 && (this.isOpen || terms.ordered)
    if (this.#owed || this.#active.size > 0 || memo.unlooked || hasRuns || this.#isCarried) await this.look()
    const { source } = this
    const [runs, requests] = [[...memo.runs], [...this.#requests]]
    const scratch = await this.#examiner.scratch(runs, requests)
    const changes = new Map([...source.changes].filter(([path]) => !scratch.has(path)))
    const checks = this.wanted(terms)
    const reliedOn = new Set(checks.flatMap((check) => check.reliedOn))
    const { documents } = source
    const yardsticks = [...documents].filter(([path]) => reliedOn.has(path))
    const examined = yardsticks.length > 0 ? new Map([...changes, ...yardsticks]) : changes
    const commands = [...checks.map(({ run }) => run), ...runs.map(({ command }) => command)]
    const testSide = await this.#examiner.testSide(examined, requests, reliedOn, commands)
    const { testChanges: listed, onlyTestsChanged, revisions } = testSide
    const testChanges = listed.map((change) => ({
      ...change,
      asked: change.asked || memo.asked.includes(idOf(change)),
    }))
    memo.asked = testChanges.filter(({ asked }) => asked).map(idOf)
    const isWeak = ({ outcome, kind, importOnly }: Run): boolean =>
      outcome === 'pass' && (kind === 'build' || kind === 'lint' || importOnly === true)
    const hasTests = changes.size > 0 && runs.some(isWeak) && (await this.#examiner.hasTests())
    const blind = source.blind || memo.lost || mayHaveMissed || testSide.isCut === true
    const stamp = this.#stampOf(source)
    const isRead = !terms.skipsProof && changes.size > 0 && runs.some(({ outcome }) => outcome !== 'unknown')
    const gaming = isRead ? await this.#examiner.gaming(testSide, requests, runs) : []
    const proven = memo.proven && isSameSource(memo.proven.source, stamp, scratch) ? memo.proven.proof : undefined
    const facts = { changes, documents, testChanges, gaming, blind, proof: terms.skipsProof ? skipped(terms) : proven }
    const original = (path: string): ReturnType<Claim['original']> => this.#workspace.originalBytes(path)
    const untrusted = this.wanted({ checks: terms.untrusted ?? [] })
    const judged = judge({
      ...facts,
      stamp,
      scratch,
      runs,
      terms: { ...terms, checks, untrusted },
      onlyTestsChanged,
      hasTests,
    })
    return {
      finding: { ...judged, ...facts, shipped: this.#shipped(judged, changes, scratch), source },
      claim: { standings: judged.standings, revisions, testChanges, reliedOn, requests, original },
    }
  }

  #shipped({ verdict }: Judged, changes: Changes, scratch: ReadonlySet<string>): Finding['shipped'] {
    const { committed } = this.#workspace
    const { pushed } = this.#memo
    const kept = [...committed].filter(([path]) => !scratch.has(path))
    const isWhole =
      kept.length === changes.size &&
      kept.every(([path, version]) => changes.get(path)?.version === (version ?? 'absent'))
    const isProven = verdict === 'verified' && isWhole
    if (pushed && !(isProven && pushed === digest([...committed]))) return 'pushed'
    return committed.size > 0 && !isProven ? 'committed' : undefined
  }

  /** The agent has pushed, and with that whatever it has committed of the work. */
  async notePush(): Promise<void> {
    await this.look()
    const { committed } = this.#workspace
    if (committed.size > 0) this.#memo.pushed = digest([...committed])
    this.#save()
  }

  /** Takes a commit for the base. */
  async startFrom(commit: string): Promise<void> {
    await this.look()
    await this.#workspace.startFrom(commit)
  }

  /** The text that each changed file had on the base, by absolute path. Null is a file that was absent, or had none. */
  async originals(): Promise<Originals> {
    const { changes, documents } = this.source
    const texts = new Map<string, string | null>()
    for (const path of [...changes.keys(), ...documents.keys()])
      texts.set(resolve(this.root, path), (await this.#workspace.original(path)) ?? null)
    return texts
  }

  /** What ties the source as of the latest look to a commit. */
  identity(): Promise<Identity | undefined> {
    return this.#workspace.identity()
  }

  /** Takes up again the work that last moved the base, if no experiment tried it and nothing has changed since. */
  async reopen(): Promise<void> {
    const { base, changes, documents } = await this.look()
    if (this.#lastMove?.base === base && changes.size + documents.size === 0) this.#lastMove.reopen()
    this.#lastMove = undefined
  }

  /**
   * Takes the source as of the latest look for the base, which `reopen` may undo if it `isProvisional`. The runs that saw
   * it go on to say how the base fares.
   */
  moveBase({ keepsRequest = false, isProvisional = false } = {}): void {
    const memo = this.#memo
    const now = JSON.stringify(this.#stampOf(this.source))
    const fresh = memo.runs.filter(({ source, ranOn }) => !ranOn && JSON.stringify(source) === now)
    const undo = this.#workspace.accept()
    const [before, requests] = [{ ...memo }, [...this.#requests]]
    const reopen = (): void => {
      undo()
      this.#requests.unshift(...requests)
      Object.assign(memo, { ...before, requests: this.#requests.length })
    }
    this.#lastMove = isProvisional ? { base: this.source.base, reopen } : undefined
    const source = this.#stampOf(this.source)
    const latest = new Map(fresh.map((run) => [`${run.key} ${run.line}`, run]))
    const runs = [...latest.values()].flatMap(({ missed, ...run }) =>
      run.kind === 'script' && !run.line ? [] : { ...run, source, settled: true as const },
    )
    this.#requests.splice(0, this.#requests.length - Number(keepsRequest))
    Object.assign(memo, {
      runs,
      asked: [],
      requests: this.#requests.length,
      lost: false,
      proven: undefined,
      pushed: undefined,
    })
    this.#save()
  }

  /** Nothing more will run for now. The next command starts with a look, and what can be read again is let go. */
  putDown(): void {
    this.#isCarried = this.isOpen
    this.#save()
    if (this.#active.size > 0 || this.#owed) return
    this.#hasLooked = false
    this.#recentUntil = 0
    this.#workspace.release()
  }

  #save(): void {
    const { runs, setUp, asked, requests, unlooked, lost, proven, pushed } = this.#memo
    const ran = [runs.at(-1), runs.length, runs.length && setUp, proven]
    const state = [
      this.source,
      ...ran,
      asked.join(),
      requests,
      unlooked,
      lost,
      pushed,
      digest([...this.#workspace.committed]),
    ]
    if (state.every((part, at) => part === this.#kept[at])) return
    this.#kept = state
    this.#keep?.(this.isOpen || runs.length > 0 ? pack(this.#memo, this.#workspace.save()) : undefined)
  }
}
