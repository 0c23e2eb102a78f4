/** One open session: what features see of it, and what the runtime keeps for it. */
import type { Static, TSchema } from '@sinclair/typebox'
import type { Fact } from '../api/calls.ts'
import type { Proposal } from '../api/feature.ts'
import type { Session, Submission, Turn } from '../api/session.ts'
import type { Setting } from '../api/setting.ts'
import type { Shared } from '../api/shared.ts'
import { pinnedLanguage, pua } from '../api/shared-settings.ts'
import { OTHER_TOKENS } from '../api/totals.ts'
import { digest } from '../base/digest.ts'
import type { Store } from '../base/store.ts'
import { estimateTokens, type Lang, printableLine, say, type Text, type Words } from '../base/text.ts'
import type { Values } from '../base/values.ts'
import { languageOf, languageOfLocale } from '../language/prose.ts'
import { type Reply, readReply } from '../language/reply.ts'
import { type Request, readRequest } from '../language/request.ts'
import type { Receipt } from '../proof/receipt.ts'
import { SessionChecker } from './checker.ts'
import { Jobs } from './jobs.ts'
import { Memory } from './memory.ts'
import { NoticeBoard } from './notices.ts'
import type { AgentPort, HostPort } from './ports.ts'
import { pruneSessions, today, USED_ON } from './prune.ts'
import { type Answer, type Registry, standingProblems } from './registry.ts'
import { OwnSettings } from './session-settings.ts'
import type { SharedSettings } from './settings.ts'
import { SessionWork } from './work.ts'

const MAX_UNREAD = 20

const NOT_STORED: Text = {
  en: 'This setting could not be stored yet, so it may not survive a restart of DSH.',
  zh: '该设置暂未能写入存储，DSH 重启后可能失效。',
}

/** What a session needs of the running plugin. */
export interface SessionServices {
  readonly host: HostPort
  readonly store: Store
  readonly settings: SharedSettings
  readonly registry: Registry
  readonly sessions: ReadonlyMap<string, OpenSession>
  /** Announces that a session's settings have changed. */
  refresh(session: OpenSession): void
  /** Brings a session's tools and skills in line with its settings. */
  remount(session: OpenSession): void
  /** Issues the receipt of a session's latest turn. */
  closeWork(session: OpenSession): void
}

/** A turn, as the runtime writes it. */
export type OpenTurn = { -readonly [Key in keyof Turn]: Turn[Key] } & {
  /** Proposals waiting for the next step. */
  proposals: Answer<Proposal>[]
}

/** The state of a turn that has just started. */
export function newTurn(number: number): OpenTurn {
  return { number, open: true, requests: 0, text: '', usedTools: false, proposals: [], instructed: false }
}

export class OpenSession implements Session {
  readonly id: string
  readonly cwd: string
  readonly workspaceId: string
  readonly agent: AgentPort
  readonly isSubagent: boolean
  readonly parent: OpenSession | undefined
  readonly root: OpenSession
  readonly services: SessionServices
  readonly settings: OwnSettings
  readonly checker: SessionChecker
  readonly work: SessionWork
  readonly jobs: Jobs
  readonly notices = new NoticeBoard()
  /** Aborted when the session closes or the plugin unloads, which stops whatever is under way for it. */
  readonly closing = new AbortController()
  turn: OpenTurn = { ...newTurn(0), open: false }
  /** The receipt of the latest turn in this process. */
  receipt: Receipt | undefined
  /** Turns continued since the last human message, outside a Loop. */
  continuations = 0
  /** The language to use until the person has written something: the browser's, if it has told us. */
  fallbackLang: Lang = languageOfLocale()
  readonly #states = new Map<() => unknown, unknown>()
  readonly #submissions = new Map<string, Submission>()
  readonly #memory: Memory
  // The readers take milliseconds to warm up, so words are read only when a feature asks.
  readonly #unread: string[] = []
  #request: Request = { frustrated: false, noTests: false, wantsFailingTest: false, runTests: false }
  #reply: { text: string; read: Reply } | undefined

  constructor(services: SessionServices, agent: AgentPort, isSubagent: boolean, parent: OpenSession | undefined) {
    this.services = services
    this.agent = agent
    this.id = agent.id
    this.cwd = agent.cwd
    this.workspaceId = digest(this.cwd).slice(0, 16)
    this.isSubagent = isSubagent
    this.parent = parent
    this.root = parent?.root ?? this
    this.#memory = new Memory(services.store, `session:${this.id}`)
    this.settings = new OwnSettings(this, this.#memory, services.settings, services.store)
    const { host, store, registry } = services
    const issue = (receipt: Receipt): void => {
      this.receipt = receipt
      registry.emit('receipt', this, receipt)
    }
    this.work =
      parent?.work ?? new SessionWork({ session: this, host, store, issue, close: () => services.closeWork(this) })
    this.jobs = new Jobs(
      (id) => agent.job(id),
      (activity) => this.work.engine.finish(activity),
    )
    this.checker = new SessionChecker({
      session: this,
      host,
      work: this.work,
      jobs: this.jobs,
      closing: this.closing.signal,
      project: () => this.root.settings.project,
      announce: (fact) => this.announce(fact),
      subagentsAreWorking: () => this.#subagentsAreWorking(),
    })
  }

  #read(): Request {
    for (const request of this.#unread.splice(0).map(readRequest)) {
      this.#request = { ...request, noTests: request.noTests || (this.#request.noTests && !request.runTests) }
    }
    return this.#request
  }

  get request(): Request {
    return this.#read()
  }

  get reply(): Reply {
    const { text } = this.turn
    if (this.#reply?.text !== text) this.#reply = { text, read: readReply(text) }
    return this.#reply.read
  }

  #subagentsAreWorking(): boolean {
    const isWorking = ({ turn, agent }: OpenSession): boolean => turn.open || agent.running
    return [...this.services.sessions.values()].some((other) => other.parent && other.root === this && isWorking(other))
  }

  get hasHistory(): boolean {
    return this.recall('promptLang') !== undefined
  }

  get subject(): string {
    const { host, store } = this.services
    const last = host.headless && store.values(`workspace:${this.workspaceId}`).session
    return typeof last === 'string' ? last : this.root.id
  }

  state<T>(make: () => T): T {
    if (!this.#states.has(make)) this.#states.set(make, make())
    return this.#states.get(make) as T
  }

  recall<T>(key: string): T | undefined {
    return this.#memory.values[key] as T | undefined
  }

  remember(key: string, value: unknown): boolean {
    return this.#memory.keep({ [key]: value })
  }

  shared<Name extends keyof Shared>(name: Name): Shared[Name] | undefined {
    return this.services.registry.read(name, this)
  }

  /** Picks up what other processes have saved, and makes up for a store that was out of use. */
  catchUp(): void {
    if (this.settings.catchUp()) this.services.refresh(this)
  }

  get<Schema extends TSchema>(setting: Setting<Schema>): Static<Schema> {
    return this.settings.lookup(setting.key).value
  }

  set(patch: Values): void {
    if (!this.settings.override(patch)) this.notices.add(NOT_STORED)
    this.services.refresh(this)
  }

  #lang(key: string): Lang {
    return pinnedLanguage(this.get(pua.language)) ?? this.recall<Lang>(key) ?? this.parent?.lang ?? this.fallbackLang
  }

  get lang(): Lang {
    return this.#lang('lang')
  }

  get promptLang(): Lang {
    return this.#lang('promptLang')
  }

  say(words: Words): string {
    return say(words, this.lang)
  }

  follow(text: string): void {
    const lang = languageOf(text)
    if (lang && lang !== this.recall('lang')) this.remember('lang', lang)
  }

  notify(words: Words): void {
    const { host } = this.services
    if (this.notices.add(words) && host.headless) host.print(`[proctor] ${printableLine(this.say(words))}`)
  }

  /** Takes up a human message. One that opens a turn starts a new task, unless it answers a paused Loop. */
  takeMessage(text: string): void {
    const { host, store, registry } = this.services
    if (this.#unread.push(text) > MAX_UNREAD) this.#read()
    this.continuations = 0
    this.follow(text)
    if (!this.hasHistory) {
      this.remember('promptLang', this.lang)
      if (!this.isSubagent) store.put(`workspace:${this.workspaceId}`, 'session', this.id)
    }
    if (this.parent) return
    if (this.recall(USED_ON) !== today()) {
      this.remember(USED_ON, today())
      pruneSessions(store)
    }
    const opens = this.turn.requests === 0 && !this.shared('loop')?.paused
    this.work.request(text, opens)
    if (!opens) return
    if (!host.headless) this.notices.all = standingProblems(store, registry)
    this.settings.loadProject()
  }

  submit(task: string, submission: Submission = {}): string {
    // An idle agent takes the message up before `queue` returns, so its id has to be known first.
    const id = crypto.randomUUID()
    this.#submissions.set(id, submission)
    this.agent.queue(task, 'user', id)
    return id
  }

  takeSubmission(id: string): Submission | undefined {
    const submission = this.#submissions.get(id)
    this.#submissions.delete(id)
    return submission
  }

  instruct(words: Words): void {
    const text = `[proctor] ${this.say(words)}`
    this.continuations = 0
    this.spend(text)
    if (this.agent.running) this.agent.steer(text)
    else this.agent.queue(text, 'plugin')
  }

  /** Counts text that is appended to the conversation and is no decision's. */
  spend(text: string): void {
    const tokens = estimateTokens(text)
    if (tokens === 0) return
    this.root.remember(OTHER_TOKENS, (this.root.recall<number>(OTHER_TOKENS) ?? 0) + tokens)
    this.services.store.count({ tokens })
  }

  /** Tells the features of a fact. Their proposals wait for the next step. */
  announce(fact: Fact): void {
    this.turn.proposals.push(...this.services.registry.emit('fact', this, fact))
  }
}
