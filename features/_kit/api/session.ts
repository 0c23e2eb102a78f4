/** One agent's session, as features see it. */
import type { Static, TSchema } from '@sinclair/typebox'
import type { Lang, Words } from '../base/text.ts'
import type { Values } from '../base/values.ts'
import type { Reply } from '../language/reply.ts'
import type { Request } from '../language/request.ts'
import type { Agent } from './agent.ts'
import type { SessionSettings, Setting } from './setting.ts'
import type { Shared } from './shared.ts'
import type { Checker, Work } from './work.ts'

export interface Turn {
  readonly number: number
  readonly open: boolean
  readonly requests: number
  /** The text of the latest assistant message, and whether that message called tools. */
  readonly text: string
  readonly usedTools: boolean
  /** The next step already has its instruction. */
  readonly instructed: boolean
}

/** What to do when a queued task is taken up, or thrown away. */
export interface Submission {
  started?(): void
  dropped?(): void
}

/** Things that the person should know, until their next message. */
export interface Notices {
  readonly all: readonly Words[]
  /** Takes down one notice, or all. */
  dismiss(words?: Words): void
}

/** Which session this is. */
export interface Identity {
  readonly id: string
  readonly cwd: string
  /** Stands for the workspace in the store, which keeps no paths. */
  readonly workspaceId: string
  readonly isSubagent: boolean
  /** The session that owns this subagent. A person's fork has none. */
  readonly parent: Session | undefined
  readonly root: Session
  /** The session that a command reports on. A headless command is a session of its own, so it is the workspace's last. */
  readonly subject: string
}

/** What a session keeps for its features. */
export interface State {
  /** This session's own instance of a feature's state, made on first use and gone with the session. */
  state<T>(make: () => T): T
  /** A value kept with `remember`, in this process or an earlier one. */
  recall<T>(key: string): T | undefined
  /** Keeps a small JSON value across restarts; `undefined` forgets it. False if the store has yet to take it. */
  remember(key: string, value: unknown): boolean
  /** What another feature shares about this session. Undefined if it has nothing to say, or is not there. */
  shared<Name extends keyof Shared>(name: Name): Shared[Name] | undefined
}

/** What the person and the agent have said, and the ways to speak to each. */
export interface Conversation {
  /** The person has sent this session a task, in this process or an earlier one. */
  readonly hasHistory: boolean
  /** What the latest human message asks. An order not to run tests stands until a later one asks for them. */
  readonly request: Request
  /** What the agent's latest message claims. */
  readonly reply: Reply
  /** The language of the person's latest message, unless one is pinned. */
  readonly lang: Lang
  /** The language of their first message: the one for prompt sections, which must not change on their own. */
  readonly promptLang: Lang
  say(words: Words): string
  /** Follows the language of something that the person typed. */
  follow(text: string): void
  /** Tells the person something that the model does not need: on stderr when headless, else in the strip. */
  notify(words: Words): void
  /** Queues a task in the person's name, and returns the message's id. */
  submit(task: string, submission?: Submission): string
  /** Sends an instruction that the person asked for: into the running turn, or as a new turn of the same work. */
  instruct(words: Words): void
}

export interface Session extends Identity, State, Conversation {
  readonly agent: Agent
  readonly turn: Turn
  /** The unproven work. Subagents share their root's. */
  readonly work: Work
  readonly checker: Checker
  readonly settings: SessionSettings
  readonly notices: Notices
  get<Schema extends TSchema>(setting: Setting<Schema>): Static<Schema>
  /** Overrides settings for this session, all or none; `null` restores one. It refuses a bad key or value. */
  set(patch: Values): void
}
