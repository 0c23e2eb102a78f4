/** One agent's session as the features see it: its settings, language, memory and current work. */
import type { Static, TSchema } from '@sinclair/typebox'
import type { Proposal } from '../api/feature.ts'
import type { Layer, Setting } from '../api/setting.ts'
import { pua } from '../api/shared-settings.ts'
import { digest } from '../base/digest.ts'
import { type Lang, say, type Words } from '../base/text.ts'
import type { AgentPort } from '../dsh/agent.ts'
import { languageOf } from '../language/prose.ts'
import { type Reply, readReply } from '../language/reply.ts'
import { type Request, readRequest } from '../language/request.ts'
import type { Receipt } from '../proof/receipt.ts'
import { Work } from '../proof/work.ts'
import { Memory } from './memory.ts'
import type { Fact } from './observer.ts'
import { type ProjectFile, readProjectFile } from './project-file.ts'
import type { Answer } from './registry.ts'
import type { Runtime } from './runtime.ts'
import type { Values } from './settings.ts'

const MAX_UNREAD = 20
/** Each override is remembered under a key of its own, so that setting one never overwrites another, even unread. */
const OVERRIDE = 'setting:'

export interface Turn {
  number: number
  open: boolean
  requests: number
  /** The text of the latest assistant message, and whether that message called tools. */
  text: string
  usedTools: boolean
  /** Proposals waiting for the next step. */
  proposals: Answer<Proposal>[]
  /** The next step already has its instruction. */
  instructed: boolean
}

/** What is going on right now, for status lines and the live strip. Each field has one writer. */
export interface Live {
  level?: number
  /** The failures on the worst open problem. */
  failures?: number
  loop?: { round: number; max: number; command: string; paused: boolean }
  check?: { command: string; since: number }
}

/** What to do when a queued task is taken up, or thrown away. */
export interface Submission {
  started?(): void
  dropped?(): void
}

/** The state of a turn that has just started. */
export function newTurn(number: number): Turn {
  return { number, open: true, requests: 0, text: '', usedTools: false, proposals: [], instructed: false }
}

export class Session {
  readonly id: string
  readonly cwd: string
  /** Stands for the workspace in the store, which keeps no paths. */
  readonly workspaceId: string
  readonly agent: AgentPort
  readonly isSubagent: boolean
  /** The session that owns this subagent. A person's fork has none. */
  readonly parent: Session | undefined
  readonly root: Session
  readonly live: Live = {}
  /** Aborted when the session closes or the plugin unloads, which stops whatever is under way for it. */
  readonly closing = new AbortController()
  /** Things that the person should know, until their next message. */
  notices: Words[] = []
  turn: Turn = { ...newTurn(0), open: false }
  /** The receipt of the latest turn in this process. */
  receipt: Receipt | undefined
  project: ProjectFile = { state: 'absent', values: {} }
  /** Turns continued since the last human message, outside a Loop. */
  continuations = 0
  planning = false
  /** Whether the agent has a tool that runs programs. */
  canRun = true
  /** The language to use until the person has written something: the browser's, if it has told us. */
  fallbackLang: Lang = /^zh/i.test(process.env.LC_ALL || process.env.LANG || '') ? 'zh' : 'en'
  readonly #runtime: Runtime
  readonly #states = new Map<() => unknown, unknown>()
  readonly #submissions = new Map<string, Submission>()
  readonly #memory: Memory
  #overrides: Values | undefined
  #work: Work
  // The readers take milliseconds to warm up, so words are read only when a feature asks.
  readonly #unread: string[] = []
  #request: Request = { frustrated: false, noTests: false, wantsFailingTest: false, runTests: false }
  #reply: { text: string; read: Reply } | undefined

  constructor(runtime: Runtime, agent: AgentPort, isSubagent: boolean, parent: Session | undefined) {
    this.#runtime = runtime
    this.agent = agent
    this.id = agent.id
    this.cwd = agent.cwd
    this.workspaceId = digest(this.cwd).slice(0, 16)
    this.isSubagent = isSubagent
    this.parent = parent
    this.root = parent?.root ?? this
    this.#memory = new Memory(runtime.store, `session:${this.id}`)
    this.#work = new Work(this.cwd)
  }

  /** The current piece of work. Subagents share their root's. */
  get work(): Work {
    return this.root.#work
  }

  #read(): Request {
    for (const request of this.#unread.splice(0).map(readRequest)) {
      this.#request = { ...request, noTests: request.noTests || (this.#request.noTests && !request.runTests) }
    }
    return this.#request
  }

  /** What the latest human message asks. An order not to run tests stands until a later one asks for them. */
  get request(): Request {
    return this.#read()
  }

  /** What the agent's latest message claims. */
  get reply(): Reply {
    const { text } = this.turn
    if (this.#reply?.text !== text) this.#reply = { text, read: readReply(text) }
    return this.#reply.read
  }

  /** Whether another session that shares this work is in a turn, and so may write at any moment. */
  get hasCompany(): boolean {
    const sessions = [...this.#runtime.sessions.values()]
    return sessions.some((other) => other !== this && other.root === this.root && other.turn.open)
  }

  /** Whether the person has sent this session a task, in this process or an earlier one. */
  get hasHistory(): boolean {
    return this.recall('promptLang') !== undefined
  }

  /** The session that a command reports on. A headless command is a session of its own, so it is the workspace's last. */
  get subject(): string {
    const last = this.#runtime.host.headless && this.#runtime.store.values(`workspace:${this.workspaceId}`).session
    return typeof last === 'string' ? last : this.root.id
  }

  /** The latest receipt with something to show, in this process or an earlier one, else the latest turn's. */
  get lastReceipt(): Receipt | undefined {
    const { receipt } = this.root
    if (receipt && (receipt.verdict !== 'unchanged' || receipt.checks.length > 0)) return receipt
    return this.#runtime.store.latest<Receipt>('receipt', this.subject, 1)[0]?.data ?? receipt
  }

  /** This session's own instance of a feature's state, made on first use and gone with the session. */
  state<T>(make: () => T): T {
    if (!this.#states.has(make)) this.#states.set(make, make())
    return this.#states.get(make) as T
  }

  /** A value kept with `remember`, in this process or an earlier one. */
  recall<T>(key: string): T | undefined {
    return this.#memory.values[key] as T | undefined
  }

  /** Keeps a small JSON value across restarts; `undefined` forgets it. False if the store has yet to take it. */
  remember(key: string, value: unknown, options?: { verbatim: boolean }): boolean {
    return this.#memory.keep({ [key]: value }, options?.verbatim)
  }

  /** Picks up what other processes have saved, and makes up for a store that was out of use. */
  catchUp(): void {
    this.#runtime.settings.reload()
    if (!this.#memory.catchUp()) return
    this.#overrides = undefined
    this.#runtime.refresh(this)
  }

  /** This session's own settings, by key. */
  get overrides(): Values {
    if (this.#overrides) return this.#overrides
    const kept = Object.entries(this.#memory.values).filter(([key]) => key.startsWith(OVERRIDE))
    const values = Object.fromEntries(kept.map(([key, value]) => [key.slice(OVERRIDE.length), value]))
    this.#overrides = this.#runtime.settings.usable(values)
    return this.#overrides
  }

  /** A setting's value here, and the layer that it comes from. */
  lookup(key: string): { value: unknown; layer: Layer } {
    const own = this.overrides[key]
    if (this.isSubagent && key === pua.enabled.key) {
      const inherited = this.parent?.get(pua.enabled) === true && this.parent.get(pua.subagents)
      return { value: inherited && own !== false, layer: 'parent' }
    }
    if (own !== undefined) return { value: own, layer: 'session' }
    if (this.parent) return { value: this.parent.lookup(key).value, layer: 'parent' }
    const project = this.project.values[key]
    return project === undefined ? this.#runtime.settings.lookup(key) : { value: project, layer: 'project' }
  }

  get<Schema extends TSchema>(setting: Setting<Schema>): Static<Schema> {
    return this.lookup(setting.key).value
  }

  /** Overrides settings for this session, all or none; `null` restores one. It refuses a bad key or value. */
  set(patch: Values): void {
    const { settings } = this.#runtime
    const overrides = settings.patched(this.overrides, patch, 'session')
    const keys = Object.keys(patch).map((name) => settings.find(name).key)
    this.#overrides = overrides
    if (!this.#memory.keep(Object.fromEntries(keys.map((key) => [OVERRIDE + key, overrides[key]])), true)) {
      this.note({
        en: 'This setting could not be stored yet, so it may not survive a restart of DSH.',
        zh: '该设置暂未能写入存储，DSH 重启后可能失效。',
      })
    }
    this.#runtime.refresh(this)
  }

  #lang(key: string): Lang {
    const pinned = this.get(pua.language)
    if (pinned !== 'auto') return pinned === 'en' ? 'en' : 'zh'
    return this.recall<Lang>(key) ?? this.parent?.lang ?? this.fallbackLang
  }

  /** The language of the person's latest message, unless one is pinned. */
  get lang(): Lang {
    return this.#lang('lang')
  }

  /** The language of their first message: the one for prompt sections, which must not change on their own. */
  get promptLang(): Lang {
    return this.#lang('promptLang')
  }

  say(words: Words): string {
    return say(words, this.lang)
  }

  /** Follows the language of something that the person typed. */
  follow(text: string): void {
    const lang = languageOf(text)
    if (lang && lang !== this.recall('lang')) this.remember('lang', lang)
  }

  /** Adds a notice to the strip. False if it is already there. */
  note(words: Words): boolean {
    const isNew = !this.notices.some((known) => this.say(known) === this.say(words))
    if (isNew) this.notices.push(words)
    return isNew
  }

  /** Tells the person something that the model does not need: on stderr when headless, else in the strip. */
  notify(words: Words): void {
    if (this.note(words) && this.#runtime.host.headless) this.#runtime.host.print(`[proctor] ${this.say(words)}`)
  }

  /** `.dsh/proctor.yml` as it is on disk now. */
  readProject(): ProjectFile {
    return readProjectFile(this, this.#runtime.settings, this.#runtime.store)
  }

  /** Puts the project file in force, or says why it is ignored. */
  loadProject(): ProjectFile {
    this.project = this.readProject()
    if (this.project.problem) this.notify(this.project.problem)
    return this.project
  }

  /** Reads the project file as the next task will. Work under way, or a paused Loop, keeps the one that it began with. */
  lookAhead(): void {
    if (!this.agent.running && !this.live.loop) this.loadProject()
  }

  /** Takes up a human message. One that opens a turn starts new work, unless it answers a paused Loop. */
  hear(text: string): void {
    if (this.#unread.push(text) > MAX_UNREAD) this.#read()
    this.continuations = 0
    this.follow(text)
    if (!this.hasHistory) {
      this.remember('promptLang', this.lang)
      if (!this.isSubagent) this.#runtime.store.put(`workspace:${this.workspaceId}`, 'session', this.id)
    }
    if (this.parent || this.turn.requests > 0 || this.live.loop?.paused) return
    if (!this.#runtime.host.headless) this.notices = this.#runtime.problems()
    this.#work = new Work(this.cwd, this.#work, text)
    this.loadProject()
  }

  /** Queues a task in the person's name, and returns the message's id. */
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

  /** Sends an instruction that the person asked for: into the running turn, or as a new turn of the same work. */
  instruct(words: Words): void {
    const text = `[proctor] ${this.say(words)}`
    this.continuations = 0
    if (this.agent.running) this.agent.steer(text)
    else this.agent.queue(text, 'plugin')
  }

  /** From now on a headless run exits non-zero unless the work ends verified. */
  enforce(): void {
    if (this.isSubagent) return
    this.work.enforced = true
    this.#runtime.host.allowSuccess(false)
  }

  /** Tells the features of a fact. Their proposals wait for the next step. */
  announce(fact: Fact): void {
    this.turn.proposals.push(...this.#runtime.registry.emit('fact', this, fact))
  }
}
