/** A top-level session's work: the engine's, kept in the store, and the person's current task within it. */
import { basename, join } from 'node:path'
import type { Session } from '../api/session.ts'
import { pua } from '../api/shared-settings.ts'
import type { Order, Work } from '../api/work.ts'
import { putValue, type Store } from '../base/store.ts'
import type { Audited } from '../proof/audit.ts'
import { type Access, type Branch, digestOf, openBranch } from '../proof/branch.ts'
import type { Terms } from '../proof/facts.ts'
import { decidedBy, type Ending, type Occasion, outdated, type Receipt, receiptOf } from '../proof/receipt.ts'
import type { Source } from '../proof/source/workspace.ts'
import { Work as Engine, type Finding, MAX_REQUESTS } from '../proof/work.ts'
import type { AgentPort, HostPort } from './ports.ts'

/** How a Loop may end and still leave the verdict to the checks. After any other, the task is not known to be done. */
const LEAVES_VERDICT: readonly Ending[] = ['passed', 'suspect', 'unproven', 'unchanged', 'cancelled', 'off', 'stopped']

/** From a person's message that opens a turn to their next. */
export interface Task {
  startedAt: number
  touched: boolean
  /** The files that were unproven when it began. */
  carried: ReadonlySet<string>
  protectedChanges: Set<string>
  order?: Order
  /** A headless run may exit 0 only if it ends verified. */
  enforced?: boolean
  /** The plugin has run a check. */
  checked?: boolean
  /** Something may have gone unseen: the kit faulted, or the session left its workspace. */
  unseen?: boolean
  /** One of its turns ended verified, and the base moved up. */
  proven?: boolean
}

/** What the work needs of its session and of the plugin. */
export interface Owner {
  session: Session & { agent: AgentPort }
  host: HostPort
  store: Store
  /** Gives a receipt to the features. */
  issue(receipt: Receipt): void
  /** Has the latest turn's work closed, as at its end. */
  close(): void
}

const newTask = (carried: Iterable<string> = []): Task => ({
  startedAt: Date.now(),
  touched: false,
  carried: new Set(carried),
  protectedChanges: new Set(),
})

export class SessionWork implements Work {
  task = newTask()
  isSuspect = false
  /** Resolves once the last turn has its receipt. Nothing may be written before. */
  closed: Promise<unknown> = Promise.resolve()
  readonly #owner: Owner
  #engine: Engine | undefined
  /** How many of the changed files were more than scratch, when they were last judged. */
  #unproven = Number.POSITIVE_INFINITY

  constructor(owner: Owner) {
    this.#owner = owner
  }

  /** Made on first use, so that a session that is only looked at costs nothing. */
  get engine(): Engine {
    if (this.#engine) return this.#engine
    const { session, host, store } = this.#owner
    const { agent } = session
    // Each headless run is a session of its own, so there the work belongs to the workspace.
    const scope = `work:${host.headless ? session.workspaceId : session.id}`
    const { fork } = agent
    const inherited = fork && !session.recall('forkedWork') ? store.values(`work:${fork.of}`).state : undefined
    if (fork) session.remember('forkedWork', true)
    const saved = store.values(scope).state ?? inherited
    let isKept = saved !== undefined
    this.#engine = new Engine(session.cwd, {
      originals: join(host.home, 'originals'),
      ...this.#access,
      saved,
      keep(state) {
        if (state !== undefined || isKept) store.tryWrite((sql) => putValue(sql, scope, 'state', state))
        isKept = state !== undefined
      },
      recallRequests: (count) => (host.headless ? [] : agent.heard(count)),
    })
    return this.#engine
  }

  get #access(): Access {
    const { session, host } = this.#owner
    return { run: session.agent.runProgram, exclude: host.receiptFile ? [host.receiptFile] : [] }
  }

  /** Where its receipts come from. */
  get origin(): Pick<Receipt, 'session' | 'workspace'> {
    const { id, workspaceId, cwd } = this.#owner.session
    return { session: id, workspace: { id: workspaceId, name: basename(cwd) } }
  }

  /** The turn of the latest work, under which a later judgement of it belongs. */
  get turn(): number {
    const { session } = this.#owner
    return session.shared('receipt')?.turn ?? session.turn.number
  }

  get unproven(): number {
    return Math.min(this.source.changes.size, this.#unproven)
  }

  get source(): Source {
    return this.engine.source
  }

  get startedAt(): number {
    return this.task.startedAt
  }

  get touched(): boolean {
    return this.task.touched
  }

  get protectedChanges(): Set<string> {
    return this.task.protectedChanges
  }

  get order(): Order | undefined {
    return this.task.order
  }

  set order(order: Order | undefined) {
    this.task.order = order
  }

  get terms(): Terms {
    const { session } = this.#owner
    const { checks, untrusted } = session.checker
    return this.task.order?.terms ?? { checks, untrusted, skipsProof: !session.get(pua.proof) }
  }

  /** Takes up a person's message. One that `opens` a turn begins a new task. */
  request(text: string, opens: boolean): void {
    const { engine } = this
    const task = opens ? newTask() : this.task
    this.task = task
    this.closed = this.closed.then(() => {
      if (opens) task.carried = new Set(engine.source.changes.keys())
      engine.request(text)
    })
  }

  async look(): Promise<Source> {
    await this.closed
    return this.engine.look()
  }

  changesOnlyComments(path: string): Promise<boolean> {
    return this.engine.changesOnlyComments(path)
  }

  async standing(receipt: Receipt): Promise<Receipt> {
    return (await this.#hasMovedOn(receipt)) && receipt.verdict === 'verified' ? outdated(receipt) : receipt
  }

  #hasMovedOn({ base, digest }: Receipt): Promise<boolean> {
    return this.#inTurn(async () => {
      const hasOutgrown = await this.engine.hasOutgrownRuns()
      return base === undefined ? hasOutgrown : digest !== (await digestOf(this.#owner.session.cwd, this.#access))
    })
  }

  async assess(): Promise<Finding> {
    await this.closed
    return this.#assess(this.task, this.terms)
  }

  async #assess({ unseen }: Task, terms: Terms): Promise<Finding> {
    const finding = await this.engine.assess(terms, unseen)
    this.#unproven = finding.changes.size
    this.isSuspect = finding.doubts.length + finding.gaming.length > 0
    return finding
  }

  #receiptOf(task: Task, turn: number, finding: Omit<Finding, 'source'>, more?: Partial<Receipt>): Receipt {
    const { terms, ...outcome } = task.order ?? {}
    const { verdict } = finding
    const carried = [...task.carried].filter((path) => finding.changes.has(path)).length
    const isOpen =
      task.order && !LEAVES_VERDICT.includes(task.order.ending) && verdict !== 'failed' && verdict !== 'suspect'
    const occasion: Occasion = {
      ...((task.checked || task.order) && decidedBy(finding)),
      ...outcome,
      ...(isOpen && { verdict: 'unverified', evidence: undefined }),
      ...(carried > 0 && { carried }),
      durationMs: Date.now() - task.startedAt,
      protectedChanges: [...task.protectedChanges],
      ...(task.order?.ending === 'paused' && !this.#owner.host.headless && { interim: true }),
      ...this.origin,
      turn,
      ...more,
    }
    return receiptOf(finding, occasion)
  }

  async receipt(): Promise<Receipt> {
    return this.#receiptOf(this.task, this.#owner.session.turn.number, await this.assess())
  }

  unfinished(): Receipt {
    const { changes, documents, blind } = this.source
    const lists = {
      checks: [],
      required: [],
      missed: [],
      testChanges: [],
      doubts: [],
      gaming: [],
      vanished: [],
      standings: [],
    }
    const finding = { verdict: 'unverified', gap: 'inconclusive', changes, documents, blind } as const
    return this.#receiptOf(this.task, this.#owner.session.turn.number, { ...finding, ...lists }, { unfinished: true })
  }

  /** Runs `step` once all that was begun before it is done. */
  #inTurn<Result>(step: () => Promise<Result>): Promise<Result> {
    const result = this.closed.then(step)
    this.closed = result.catch(() => undefined)
    return result
  }

  /** Ends a turn: takes a last look, issues the receipt, and moves the base up if the work is proven. */
  close(turn: number): Promise<void> {
    const { task, terms, engine } = this
    return this.#inTurn(async () => {
      const finding = await this.#assess(task, terms)
      // A turn that adds nothing to a task which is already proven leaves its receipt standing.
      if (task.proven && finding.verdict === 'unchanged') return engine.putDown()
      const receipt = this.#receiptOf(task, turn, finding, task.order && (await engine.identity()))
      task.proven = receipt.verdict === 'verified'
      const passed = finding.checks.some(
        ({ outcome, fresh, sawDocuments }) => outcome === 'pass' && fresh && sawDocuments,
      )
      const isClear = receipt.verdict === 'unchanged' && passed && !finding.checks.some(({ open }) => open)
      if ((task.proven || isClear) && engine.isAsFound(finding))
        engine.moveBase({ isProvisional: task.proven && finding.proof?.state !== 'done' })
      engine.putDown()
      if (task.enforced) this.#owner.host.allowSuccess(task.proven && (task.order?.ending ?? 'passed') === 'passed')
      this.#owner.issue(receipt)
    })
  }

  /** Has `judge` audit a branch, or with no `ref` the unproven work, while the agent may write nothing. */
  audit(
    ref: string | undefined,
    judge: (subject: Pick<Branch, 'work' | 'originals'> & { base?: string }) => Promise<Audited | undefined>,
  ): Promise<Audited | undefined> {
    const { session, store, issue } = this.#owner
    return this.#inTurn(async () => {
      const branch = ref === undefined ? undefined : await openBranch(session.cwd, ref, this.#access)
      const engine = branch?.work ?? this.engine
      for (const request of branch ? session.agent.heard(MAX_REQUESTS) : []) engine.request(request)
      await engine.reopen()
      const audited = await judge(branch ?? { work: engine, originals: await engine.originals() })
      if (audited && !branch) this.#unproven = audited.finding.changes.size
      if (audited?.finding.verdict === 'verified' && engine.isAsFound(audited.finding)) engine.moveBase()
      engine.putDown()
      if (!audited) return undefined
      store.put(`workspace:${session.workspaceId}`, 'session', session.subject)
      issue(audited.receipt)
      return audited
    })
  }

  reissue(): void {
    this.#owner.close()
  }

  accept(): Promise<Receipt | undefined> {
    const { engine, terms } = this
    return this.#inTurn(async () => {
      if (!engine.isOpen) return undefined
      await engine.look()
      const task = newTask()
      const receipt = this.#receiptOf(task, this.turn, await this.#assess(task, terms), {
        accepted: true,
      })
      engine.moveBase()
      engine.putDown()
      this.#owner.issue(receipt)
      return receipt
    })
  }
}
