/**
 * The parts of DSH that the adapter touches, as the union of their shapes across releases.
 * DSH's own types describe one release each, so these are structural and every difference is optional.
 */
import type { RpcResult } from '../api/endpoint.ts'

export interface Block {
  type: string
  text?: string
}

export interface Message {
  id: string
  role: string
  content: readonly Block[]
  source: { kind: string; plugin?: string }
}

export interface DshSession {
  header: { id: string; version: number; cwd?: string; origin?: string; parentSession?: string }
  deriveMessages(): readonly Message[]
}

export interface SessionEvent {
  type: string
  data: { turn?: number; reason?: { kind: string }; message?: Message }
}

export interface RawAgent {
  id: string
  ctx: Context
  session: DshSession
  status: string
  options: { model?: string }
  model?: { current(): { model: string } | undefined }
  inbox: { remove(id: string): unknown; nextStep?: readonly Message[] }
  followup(message: Message): void
  steer(message: Message): void
  cancel(cause: { kind: 'user' }): void
}

export interface Assembly {
  sections: { name: string; text: string }[]
  tools: { name: string }[]
  variables: Record<string, string | undefined>
}

/** What a listener sees of an assembly. Later hosts settle the step's tools beforehand, and leave them out. */
export type Presentation = Omit<Assembly, 'tools'> & Partial<Pick<Assembly, 'tools'>>

export interface AssemblyContext {
  agent?: RawAgent
  modelSelection?: { model: string }
  toolSet?: unknown
}

export type StepDecision = { kind: 'enter'; messages: Message[] } | { kind: 'reject' }

export interface ToolExecution {
  name: string
  arguments: unknown
  agent?: RawAgent
}

export interface ToolResult {
  isError: boolean
  value?: unknown
  content: readonly Block[]
  error?: { message: string; info?: { code: string } }
}

export interface ShellResult {
  exitCode: number | null
  timedOut: boolean
  aborted?: boolean
  /** Why someone killed the command while the model waited for it. */
  stopped?: string
  stdout: { text: string; truncated?: boolean }
  stderr: { text: string; truncated?: boolean }
  sandbox?: { denied: boolean; runnerFailed?: boolean }
}

export interface ShellProcess {
  exitCode: number | null
  done: Promise<void>
  sandbox?: ShellResult['sandbox']
  readOutput(): { delta: string; lossy: boolean }
}

export interface SandboxPolicy {
  mode?: string
  workspaceRoot?: string
  additionalWritableRoots?: readonly string[]
}

export interface JobSnapshot {
  id: string
  status: string
  detail?: string
}

export interface Services {
  headlessStartup: { json?: boolean }
  dshHomePath(...segments: string[]): string
  loader: { await(): Promise<unknown> }
  agents: { get(id: string): RawAgent | undefined }
  goals: { get(agent: RawAgent): { phase: string; activation?: string } | undefined }
  jobs: { get(id: string, caller: RawAgent | string): JobSnapshot }
  sandboxPolicy: { resolve(request: { session: DshSession }): SandboxPolicy }
  workingDirectory: { get(session: DshSession): string }
  shell: {
    resolve(request: object): { timeoutMs: number }
    start?(spec: unknown): ShellProcess
    run?(spec: unknown): Promise<ShellResult>
    execute?(spec: unknown): Promise<{ result(): Promise<ShellResult> }>
  }
  systemPrompt: {
    section(section: { name: string; order: number; text: string }): () => void
    variable(name: string, value: () => string): () => void
  }
  tools: {
    register(definition: object): () => void
    restrict(filter: { deny: string[] }): () => void
    schemas?(agent: RawAgent, toolSet: unknown): { name: string }[]
    getAll?(agent: RawAgent): readonly { name: string }[]
  }
  skills: { register(skill: object): () => void }
  commands: {
    register(command: {
      name: string
      description: string
      input: { hint: string }
      handler(call: {
        agent: RawAgent
        rawInput: string
        signal?: AbortSignal
      }): Promise<{ kind: string; text: string }>
    }): () => void
  }
  connection: {
    rpc: {
      handle(
        channel: string,
        handler: (endpoint: string, payload: unknown) => Promise<RpcResult>,
        options: { authority: 'loopback' },
      ): () => void
    }
  }
}

export interface Events {
  'agent/created'(event: { agent: RawAgent }): void
  'agent/disposed'(event: { agent: RawAgent }): void
  'agent/status'(event: { agent: RawAgent; status: string }): void
  'agent/inbox/claimed'(event: { agent: RawAgent; message: Message }): void
  'agent/inbox/discarded'(event: { agent: RawAgent; message: Message }): void
  'agent/pre-step'(
    event: { agent: RawAgent; messages: Message[]; signal: AbortSignal },
    next: () => Promise<StepDecision>,
  ): Promise<StepDecision>
  'agent/turn-stopping'(event: { agent: RawAgent; signal: AbortSignal }): Promise<void>
  'session/event'(session: DshSession, event: SessionEvent): void
  'system-prompt/assemble'(
    assembly: Presentation,
    context: AssemblyContext,
    next: () => Promise<Presentation>,
  ): Promise<Presentation>
  'tools/pre-execute'(exec: ToolExecution, next: () => Promise<object>): Promise<object>
  'tools/post-execute'(exec: ToolExecution, result: ToolResult, next: () => Promise<object>): Promise<object>
}

/** A Cordis context. Services are read through `get`, which never throws for a missing one. */
export interface Context {
  get<Name extends keyof Services>(name: Name): Services[Name] | undefined
  on<Name extends keyof Events>(name: Name, listener: Events[Name], options?: { prepend: boolean }): () => void
  inject(names: (keyof Services)[], mount: (ctx: Context) => void): unknown
  effect(start: () => () => unknown): unknown
}
