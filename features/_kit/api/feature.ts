/** The contract between a feature file and the kit. docs/writing-a-feature.md walks through it. */

import type { Static, TObject } from '@sinclair/typebox'
import type { Store } from '../base/store.ts'
import type { Lang, Text, Words } from '../base/text.ts'
import type { Receipt } from '../proof/receipt.ts'
import type { Call, Fact } from './calls.ts'
import type { Endpoint } from './endpoint.ts'
import type { Host } from './host.ts'
import type { Page } from './page.ts'
import type { Session } from './session.ts'
import type { Setting, Settings } from './setting.ts'
import type { Shared } from './shared.ts'

/** A feature file's exports. The browser half reads `ui`, and the host half the rest. */
export interface Feature {
  settings?: Record<string, Setting>
  apply?(kit: Kit): void | Promise<void>
  commands?: readonly Command[]
  ui?(page: Page): void | Promise<void>
}

export interface Command {
  /** A command (`router`) or a subcommand (`pua loop`). */
  name: string
  /** Other whole names, such as `pua 验收` or `pua-cancel-loop`. */
  aliases?: readonly string[]
  /** The arguments, for help. A command without `usage` refuses any. */
  usage?: string
  about: Text
  /** Keeps a subcommand in the composer's hint when there is no room for all. */
  isCommon?: boolean
  /** Returns the answer for the person; throws a `Refusal` to answer with an error. */
  run(input: CommandInput): Words | Promise<Words>
}

export interface CommandInput {
  kit: Kit
  session: Session
  /** What follows the name, trimmed but otherwise as typed. */
  args: string
  /** Aborted if the person stops the command. */
  signal: AbortSignal
}

/** Who wins when several features want to instruct the model in one step, strongest first. */
export const RANKS = ['cancel', 'blocker', 'integrity', 'loop', 'evidence', 'pressure'] as const

/** The ways of being stuck that call for another method. */
export type Pattern = 'spinning' | 'giving-up' | 'quality' | 'guessing' | 'passive' | 'rough' | 'unproven' | 'fixed'

/** A feature's decision. Every one is recorded for `/proctor why`; at most one with `text` is sent in a step. */
export interface Proposal {
  rank: (typeof RANKS)[number]
  /** A short kebab-case name for the rule that decided. */
  rule: string
  /** One sentence that tells the person what was decided, and why. Without it they are shown the rule's name. */
  summary?: Words
  /** What the rule saw, in one line. */
  facts?: Words
  /** The instruction for the model. Without one the feature stays silent; ranked above `integrity`, so do all. */
  text?: Words
  /** The pressure level that this instruction announces, and whether it was already at that level. */
  level?: number
  repeats?: boolean
  pattern?: Pattern
  /** Called if the instruction is the one sent. */
  sent?(): void
}

export interface StatusLine {
  label: Text
  value: Words
  /** Also shown by `/pua status`. */
  pua?: boolean
}

/** The request being assembled. A hook may narrow `tools`. */
export interface Draft {
  readonly model: string
  tools: string[]
}

type Maybe<T> = T | undefined | void
type Eventually<T> = Maybe<T> | Promise<Maybe<T>>

/** What a feature can listen to, in the order of a session's life. */
export interface Hooks {
  open(session: Session): void
  /** A setting that the session sees may have changed. */
  settings(session: Session): void
  /** A person's message (a parent's, for a subagent) was taken up, before its prompt is assembled. */
  human(session: Session, text: string): Maybe<Proposal>
  /** A prompt is being assembled, for a request or only to be shown. Sections are read after this. */
  assemble(session: Session, draft: Draft): void
  /** A request is about to be sent. An instruction joins it. */
  step(session: Session, signal: AbortSignal): Eventually<Proposal>
  /** A tool is about to run. A proposal with text denies it, with that reason. */
  call(session: Session, call: Call): Eventually<Proposal>
  /** A tool ran and was judged. An instruction arrives with its result. */
  fact(session: Session, fact: Fact): Maybe<Proposal>
  /** The agent wants to stop, having said `session.reply`. An instruction continues the turn, which costs a request. */
  stop(session: Session, signal: AbortSignal): Eventually<Proposal>
  /** An instruction was picked. The words returned are added to it. */
  instruction(session: Session, proposal: Proposal): Maybe<Words>
  end(session: Session, how: 'completed' | 'stopped' | 'error'): void
  /** A turn of a top-level session has ended, and this is what it proved. */
  receipt(session: Session, receipt: Receipt): void
  status(session: Session): Eventually<StatusLine[]>
  close(session: Session): void
}

export interface FeatureState {
  name: string
  /** Why it is disabled, if it is. */
  fault?: string
  /** Its path, if it was dropped into the DSH home. */
  file?: string
  /** Why nothing of that file is in use. It then has a `fault` too. */
  skipped?: Text
  /** That file has a `ui`, which only the build can bring to the browser. */
  needsBuild?: boolean
}

/** What each feature is handed. Whatever a feature registers here stops when it throws, or when the plugin unloads. */
export interface Kit {
  readonly host: Host
  readonly store: Store
  readonly settings: Settings
  on<Name extends keyof Hooks>(name: Name, hook: Hooks[Name]): void
  /** A system prompt section, orders 1 to 49. It is the cached prefix: change it only when a setting changes. */
  section(name: string, order: number, text: (session: Session) => string | undefined): void
  /** Standing texts for the conversation. Each is appended once, and again if compaction removes it. */
  guidance(name: string, texts: (session: Session) => readonly string[]): void
  /** Keeps something, such as a tool, mounted on each session for as long as `when` holds there. */
  mount(when: (session: Session) => boolean, mount: (session: Session) => () => void): void
  /** An endpoint for the browser. Its input is checked against `input` first. */
  rpc<Schema extends TObject, Output = unknown>(
    name: Endpoint<Output, Static<Schema>>,
    input: Schema,
    handler: (input: Static<Schema>) => NoInfer<Output> | Promise<NoInfer<Output>>,
  ): void
  /** Becomes the one writer of something that features share. `read` is called whenever one of them asks. */
  share<Name extends keyof Shared>(name: Name, read: (session: Session) => Shared[Name] | undefined): void
  /** Every live session of this process, by id. */
  readonly sessions: ReadonlyMap<string, Session>
  status(session: Session): Promise<StatusLine[]>
  features(): FeatureState[]
  /** The text of each of our prompt sections, by name, with no hook run: a session's, or a new one's in a language. */
  sectionTexts(of: Session | Lang): Map<string, string>
  /** Resolves once every ended turn has its receipt. */
  settled(): Promise<void>
}
