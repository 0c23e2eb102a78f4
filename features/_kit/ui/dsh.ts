/** The parts of DSH's browser API that the kit touches, as the union of their shapes across releases. */
import type { ComponentType } from 'react'
import { ASLEEP, PAGE, type RpcAnswer, type RpcResult } from '../api/endpoint.ts'
import type { Text } from '../base/text.ts'

export interface Slot {
  name: string
  id?: string
  key?: string
  order?: number
  label?(): string
}

/** A Cordis context in the page. A service may be read only where it was injected. */
export interface Client {
  plugin(plugin: { name: string; inject: string[]; apply(ctx: Client): unknown }): unknown
  effect(start: () => () => unknown): unknown
  slots: {
    inject(name: string, register: () => () => void): unknown
    register<Props>(slot: Slot, view: ComponentType<Props>): () => void
    spec(name: string): { kind: string } | undefined
  }
  locale: { getSnapshot(): { active: string }; subscribe(listener: () => void): () => void }
  connection: { rpc: { call(channel: string, endpoint: string, payload: unknown): Promise<RpcResult> } }
  sessions: {
    /** It throws for a session that is not in the page's list. */
    open(id: string): void
    binding?(id: string): { session?: PagedSession } | undefined
  }
  conversationEvents: NodeRegistry
  uiConversation: { events: NodeRegistry }
}

/** A session's transcript, of which the page holds only the latest part. */
interface PagedSession {
  open?(): Promise<void>
  getSnapshot?(): { hasMore?: boolean }
  loadOlder?(): Promise<void>
}

interface NodeRegistry {
  register(definition: object): () => void
}

export interface CommandNode {
  kind: string
  seq: number
  name?: string | null
  args?: string | null
  outcome?: { kind: string; text?: string } | null
}

export interface Transcript {
  nodes?: readonly CommandNode[]
  turnEnds?: ReadonlyMap<number, number>
}

type Select<State> = <T>(pick: (state: State) => T) => T

/** What DSH gives a component in a session. Later hosts keep the transcript apart, under `useChat`. */
export interface SessionProps {
  sessionId: string
  useSession: Select<Transcript & { running: boolean; blank: boolean; composerPhase?: string }>
  useChat?: Select<{ legacy?: Transcript }>
}

/** The way to the host half: a channel of our own, or on later hosts a route under `/api`. */
export function transport({ rpc }: Client['connection']): (endpoint: string, input: object) => Promise<RpcAnswer> {
  type Route = (endpoint: string, input: object) => Promise<RpcResult>
  const own: Route = (endpoint, input) => rpc.call('/proctor', endpoint, input)
  const shared: Route = (endpoint, input) => rpc.call('/api', 'proctor', { endpoint, input })
  // The route is found with a call that changes nothing, so that no call that does is ever sent twice.
  const probe = (route: Route): Promise<Route> => route(PAGE, { sessionId: '', lang: 'en' }).then(() => route)
  let found: Promise<Route> | undefined

  async function send(endpoint: string, input: object): Promise<RpcAnswer> {
    found ??= probe(own).catch(() => probe(shared))
    const route = await found.catch((error: unknown) => {
      found = undefined
      throw error
    })
    const result = await route(endpoint, input)
    if (!result.ok) throw new Error(result.error.message)
    return result.value as RpcAnswer
  }

  return async (endpoint, input) => {
    const answer = await send(endpoint, input)
    if (!('refusal' in answer && (answer.refusal as Text).en === ASLEEP.en && 'sessionId' in input)) return answer
    // DSH resumes a session to list its commands.
    await rpc.call('/api', 'commands/list', { args: { agentId: input.sessionId } })
    return send(endpoint, input)
  }
}

interface LoggedEvent {
  type: string
  seq: number
  surfaceOp?: unknown
  data: { turn?: number; source?: { kind: string }; content?: readonly { text?: string }[] }
}

/** A row of our own in the transcript, one for each logged event that has `data` for it. */
export interface Row<Data> {
  kind: string
  data(event: LoggedEvent): Data | undefined
  /** Whether it stands after its turn. DSH turns a turn's Branch button off if a row follows its footer inside it. */
  isAfterTurn?: boolean
}

/** The number of the turn that this event ends. */
export function endedTurn({ type, data }: LoggedEvent): number | undefined {
  return type === 'turn/end' ? data.turn : undefined
}

/** The text of a message of ours, on the hosts whose chat leaves those out: they put the plugin's name in the kind. */
export function hiddenMessage({ type, surfaceOp = 'append', data }: LoggedEvent): string | undefined {
  if (type !== 'user/message' || surfaceOp !== 'append' || data.source?.kind !== 'plugin:proctor') return undefined
  return data.content?.map(({ text = '' }) => text).join('')
}

function definitionOf<Data>({ kind, data, isAfterTurn }: Row<Data>): object {
  type Match = { event: LoggedEvent; location: object }
  type Node = { key: string; id: string; state: Match['event']; start?: Match }
  return {
    kind,
    target: 'chat',
    match: (event: LoggedEvent) => (data(event) === undefined ? null : { id: String(event.seq), role: 'start' }),
    start: (_: unknown, { event }: Match) => event,
    update: ({ state }: Node) => state,
    buildViewNode: ({ key, id, state, start }: Node) => ({
      key,
      id,
      kind,
      target: 'chat',
      data: data(state),
      anchorSeq: state.seq + 0.5,
      location: (!isAfterTurn && start?.location) || { kind: 'session' },
      visibility: 'visible',
    }),
  }
}

/** Defines a kind of row under whichever name the host has for the registry, and then calls `added` in that scope. */
export function addRow<Data>(ctx: Client, row: Row<Data>, added: (scope: Client) => void): void {
  const registries = {
    conversationEvents: (scope: Client) => scope.conversationEvents,
    uiConversation: (scope: Client) => scope.uiConversation.events,
  }
  for (const [service, registryOf] of Object.entries(registries)) {
    ctx.plugin({
      name: `${row.kind}-${service}`,
      inject: ['slots', service],
      apply(scope) {
        scope.effect(() => registryOf(scope).register(definitionOf(row)))
        added(scope)
      },
    })
  }
}
