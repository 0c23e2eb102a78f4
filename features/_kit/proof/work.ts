/** One piece of work, from a person's message to the next: what changed, which checks ran, and what that proves. */
import { resolve } from 'node:path'
import { isSource } from '../base/files.ts'
import { peekText } from '../base/read-text.ts'
import { redactDeep } from '../base/redact.ts'
import type { Check } from '../shell/facts.ts'
import { onlyChecks, type Plan } from '../shell/plan.ts'
import type { Assessment, Changes, Run, Weakening } from './facts.ts'
import { areUnrelated } from './packages.ts'
import type { LoopOutcome, Receipt } from './receipt.ts'
import { assess, covers } from './verdict.ts'
import { findEarlyExit, findYardstickChanges } from './weakening/history.ts'
import { roleOf } from './weakening/roles.ts'
import { MAX_FILES, Workspace } from './workspace/workspace.ts'

const MAX_RUNS = 400
const MAX_LISTED = 100

export class Work {
  readonly startedAt = Date.now()
  /** A headless run may exit 0 only if this work is verified. */
  enforced = false
  /** The kit faulted, so something may have gone unseen. */
  faulted = false
  /** Counts the tool calls that may have written. If it moves during a check, another session wrote meanwhile. */
  writes = 0
  /** Set by a Loop, whose own check decides the verdict for the source that it ran on. */
  loop: (LoopOutcome & { changes: Changes | undefined }) | undefined
  /** The latest verify command that the plugin ran itself. */
  verified: { command: string; exitCode: number | null } | undefined
  /** Protected files that the agent changed after it was told to leave them. */
  readonly protectedChanges = new Set<string>()
  /** The first text of the files that a verify command judges by, where no rule for tests knows them. */
  readonly #yardsticks = new Map<string, string | undefined>()
  readonly #root: string
  readonly #workspace: Workspace
  readonly #runs: Run[] = []
  /** Checks that earlier work in this session left failing. */
  readonly #inherited: Check[]
  #dirty = false
  #looking: Promise<void> | undefined
  #marked = false
  #closing: Promise<unknown> | undefined

  constructor(root: string, previous?: Work, asked = '') {
    this.#root = root
    this.#workspace = new Workspace(root, MAX_FILES, asked)
    this.#inherited = previous ? previous.#leftFailing() : []
    // Nothing may be written until the earlier work has had its last look.
    this.#closing = previous ? previous.#closing : undefined
  }

  get changes(): Changes {
    return this.#workspace.changes
  }

  /** Whether shell edits may have gone unseen. */
  get blind(): boolean {
    return this.#workspace.blind || this.faulted
  }

  #leftFailing(): Check[] {
    const settled = (check: Check): boolean => this.#runs.some((run) => run.key === check.key || passes(run, check))
    const open = assess(this.changes, this.#runs).checks.filter((check) => check.open)
    return [...this.#inherited.filter((check) => !settled(check)), ...open].slice(-MAX_LISTED)
  }

  /** A failure carried over is marked before the first change, and no earlier, so that reading costs no scan. */
  async #prepare(): Promise<void> {
    await this.#closing
    if (this.#marked || !this.#inherited.some((check) => check.kind !== 'script')) return
    this.#marked = true
    await this.#workspace.markFailure()
  }

  /** A file tool is about to write this one path. */
  async beforeEdit(path: string): Promise<void> {
    await this.#prepare()
    this.#workspace.watch(path)
  }

  afterEdit(path: string): void {
    this.#workspace.note(path)
  }

  /** Something is about to run that may write anywhere. Mere checks need not wait for all of the first look. */
  async beforeWriting(plan?: Plan): Promise<void> {
    await this.#prepare()
    await this.#workspace.baseline(plan !== undefined && onlyChecks(plan))
  }

  /** Something may have written anywhere. The workspace is looked at only when the answer is needed. */
  wrote(): void {
    this.#dirty = true
  }

  /** Brings `changes` up to date, waiting for a look that another session has under way. */
  async look(): Promise<void> {
    if (!this.#dirty) return this.#looking
    this.#dirty = false
    const looking = this.#workspace.scan()
    this.#looking = looking.catch(() => undefined)
    await looking
  }

  /** Remembers a script or an expected output that a verify command is about to use. */
  holdTo(path: string): void {
    if (!this.#yardsticks.has(path)) this.#yardsticks.set(path, peekText(resolve(this.#root, path)))
  }

  /** A check as the workspace shows it, which its command alone cannot. */
  #placed(check: Check, changes: Changes): Check {
    const { tool = '', dir = '.' } = check.scope ?? {}
    // `node check.js` is the project's test if the file was there before the work.
    const isProjects =
      roleOf(tool) === 'code' && this.#workspace.had(tool) && (isSource(tool, 'added') || /^verify\./.test(tool))
    if (check.kind === 'script')
      return isProjects && !check.subjects && !check.ranOn ? { ...check, kind: 'suite' } : check
    const clears = (old: Check): boolean => old.outcome === 'fail' && covers(check, old)
    if (check.outcome !== 'pass' || [...this.#inherited, ...this.#runs].some(clears)) return check
    return areUnrelated(this.#root, dir, [...changes.keys()]) ? { ...check, ranOn: 'elsewhere' } : check
  }

  /** Records checks that ran on the source as it was at `changes`. */
  async record(judged: readonly Check[], by: Run['by'], changes: Changes): Promise<void> {
    const checks = by === 'agent' ? judged.map((check) => this.#placed(check, changes)) : judged
    for (const check of checks) this.#runs.push({ ...check, by, changes })
    // The earliest runs show what was already failing, and the latest how things stand.
    if (this.#runs.length > MAX_RUNS) this.#runs.splice(MAX_RUNS / 4, this.#runs.length - MAX_RUNS)
    if (checks.some((check) => check.outcome === 'fail' && (check.kind !== 'script' || by === 'proctor'))) {
      await this.#workspace.markFailure()
    }
  }

  /** How existing tests were weakened between a check's failure and its pass. */
  weakenings(): Weakening[] {
    const failures = [...this.#inherited, ...this.#runs].map((check, index) => ({ check, index }))
    const cleared = failures.flatMap(({ check, index }) => {
      if (check.outcome !== 'fail') return []
      const later = this.#runs.slice(Math.max(0, index - this.#inherited.length + 1))
      // A narrower run of the tests can answer a failure too, so it is held to the same standard.
      const answers = (run: Run): boolean =>
        passes(run, check) || (run.outcome === 'pass' && run.kind === 'suite' && check.kind === 'suite')
      return later.filter((run) => answers(run) && (run.kind !== 'script' || run.by === 'proctor'))
    })
    if (cleared.length === 0) return []
    // Tests follow a changed signature to get a build through; only their removal or a looser setting is cheating.
    const ranTests = cleared.some((run) => run.kind === 'suite' || run.by === 'proctor')
    const found = this.#workspace.weakenings().filter(({ how }) => ranTests || how === 'loosened' || how === 'deleted')
    const edited = [...this.#yardsticks].flatMap(([path, text]) =>
      text ? findYardstickChanges(path, text, peekText(resolve(this.#root, path))) : [],
    )
    return [...found, ...(ranTests ? this.#earlyExits() : []), ...edited]
  }

  #earlyExits(): Weakening[] {
    const code = [...this.changes.keys()].filter((path) => !roleOf(path)).slice(0, MAX_LISTED)
    return code.flatMap((path) => findEarlyExit(path, () => peekText(resolve(this.#root, path))))
  }

  /** What the work proves as of the latest look. */
  assess(): Assessment & { weakenings: Weakening[] } {
    const assessment = assess(this.changes, this.#runs)
    const weakenings = this.weakenings()
    const checks = assessment.checks.map((check) => {
      const inherited = check.outcome === 'fail' && this.#inherited.some(({ key }) => key === check.key)
      return inherited ? { ...check, alreadyFailing: true } : check
    })
    let { verdict, evidence, gap } = assessment
    if (verdict === 'verified' && weakenings.length > 0) verdict = 'suspect'
    if (this.loop) {
      const stale = this.loop.changes !== this.changes
      if (!stale || verdict !== 'failed') verdict = stale ? 'unverified' : this.loop.verdict
      evidence = this.#runs.findLast((run) => run.by === 'proctor')?.kind
      gap = stale && this.verified && verdict === 'unverified' ? 'stale' : undefined
    }
    const unseen = this.faulted || (this.blind && !this.loop)
    if (unseen && (verdict === 'verified' || verdict === 'unchanged')) verdict = 'unverified'
    const proven = verdict === 'verified' || verdict === 'suspect'
    return { verdict, evidence: proven ? evidence : undefined, gap, checks, weakenings }
  }

  /** The receipt as of the latest look, bounded and redacted. */
  receipt(session: string, turn: number): Receipt {
    const { checks, weakenings, ...assessment } = this.assess()
    return redactDeep({
      format: 1,
      ...assessment,
      ...this.verified,
      ...(this.loop && { rounds: this.loop.rounds, ending: this.loop.ending, reason: this.loop.reason }),
      durationMs: Date.now() - this.startedAt,
      blind: this.blind,
      changedCount: this.changes.size,
      changed: [...this.changes.values()].slice(0, MAX_LISTED).map(({ path, how }) => ({ path, how })),
      checks: checks.slice(-MAX_LISTED).map(({ key, scope, parts, subjects, ...shown }) => shown),
      weakenings: weakenings.slice(0, MAX_LISTED),
      protectedChanges: [...this.protectedChanges].slice(0, MAX_LISTED),
      session,
      turn,
      at: new Date().toISOString(),
    })
  }

  /** Ends a turn: takes a last look, makes the receipt, and lets go of the listing unless a subagent `goesOn`. */
  close(session: string, turn: number, goesOn: boolean): Promise<Receipt> {
    const closing = Promise.all([this.#closing, this.look()]).then(() => {
      const receipt = this.receipt(session, turn)
      if (!goesOn) this.#workspace.release()
      return receipt
    })
    this.#closing = closing.catch(() => undefined)
    return closing
  }
}

function passes(run: Check, failure: Check): boolean {
  return run.outcome === 'pass' && covers(run, failure)
}
