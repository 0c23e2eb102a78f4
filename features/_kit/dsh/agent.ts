/** One DSH agent, as the kit and the features may use it. */
import { join } from 'node:path'
import { peekText } from '../base/read-text.ts'
import { messageOf, Refusal, type Text } from '../base/text.ts'
import { isFrom, pluginMessage, textOf, userMessage } from './messages.ts'
import { type JobState, jobState, type ShellOutput, shellOutput } from './tools.ts'
import type { Agent, Context, Message } from './types.ts'

export interface ToolDefinition {
  name: string
  description: string
  /** A JSON schema. DSH does not check arguments against it. */
  parameters: object
  run(args: unknown): string
}

/** What the person is told when a session leaves its workspace during a turn. */
export const MOVED: Text = {
  en: 'The session moved to another checkout during this turn. Work there is followed and checked from your next message.',
  zh: '会话在本回合中切换到了另一个检出目录。从你的下一条消息起，才会跟踪并检查那里的工作。',
}

export class AgentPort {
  readonly id: string
  /** The workspace, as it was when this port was made. */
  readonly cwd: string
  /** While a headless command runs, the turns that it asks for wait here: DSH would strand them in its inbox. */
  held: Message[] | undefined
  readonly #ctx: Context
  /** DSH's own object, for the adapter's modules only. */
  readonly raw: Agent

  constructor(ctx: Context, agent: Agent) {
    this.#ctx = ctx
    this.raw = agent
    this.id = agent.id
    this.cwd = this.#workspace()
  }

  /** The folder that relative paths start from, on hosts where a session can change it. */
  get here(): string | undefined {
    return this.#ctx.get('workingDirectory')?.get(this.raw.session)
  }

  /** The project, unless the session has entered a Git worktree or DSH has moved its sandbox. */
  #workspace(): string {
    const { here, raw } = this
    const project = raw.session.header.cwd ?? here ?? process.cwd()
    if (here === undefined || here === project) return project
    if (/[\\/]worktrees[\\/]/.test(peekText(join(here, '.git')) ?? '')) return here
    return this.#ctx.get('sandboxPolicy')?.resolve({ session: raw.session }).workspaceRoot ?? project
  }

  /** Whether the agent now works in another workspace than `cwd`. */
  get moved(): boolean {
    return this.#workspace() !== this.cwd
  }

  get running(): boolean {
    return this.raw.status === 'running' && !this.held
  }

  /** Whether the model has spoken in this conversation, even before a fork or before the plugin was installed. */
  get hasReplied(): boolean {
    return this.raw.session.deriveMessages().some(({ role }) => role === 'assistant')
  }

  /** Whether a `/goal` is driving this agent. */
  get hasGoal(): boolean {
    const goal = this.#ctx.get('goals')?.get(this.raw)
    return goal?.phase === 'active' && goal.activation !== 'disarmed'
  }

  /** Queues a turn, in the person's name or the plugin's. */
  queue(text: string, from: 'user' | 'plugin', id: string = crypto.randomUUID()): void {
    const message = { ...(from === 'user' ? userMessage(text) : pluginMessage(this.raw.session, text)), id }
    if (this.held) this.held.push(message)
    else this.raw.followup(message)
  }

  /** Takes back a queued message that the agent has not yet taken up. */
  withdraw(id: string): void {
    this.raw.inbox.remove(id)
  }

  /** Adds a plugin message to the running turn, which then does not stop. */
  steer(text: string): void {
    this.raw.steer(pluginMessage(this.raw.session, text))
  }

  /** The plugin's messages that the model can still see. */
  said(): string[] {
    return this.raw.session.deriveMessages().flatMap((message) => (isFrom(message) ? [textOf(message.content)] : []))
  }

  /** Runs a command in DSH's shell under this session's sandbox. It refuses when DSH cannot start one. */
  async shell(command: string, timeoutMs: number, signal: AbortSignal): Promise<ShellOutput> {
    // A pass in the checkout that the agent has left says nothing about its work.
    if (this.moved) throw new Refusal(MOVED)
    try {
      const shell = this.#ctx.get('shell')
      const sandboxPolicy = this.#ctx.get('sandboxPolicy')?.resolve({ session: this.raw.session })
      const spec = shell?.resolve({ command, timeoutMs, signal, workdir: this.cwd, sandboxPolicy })
      const result = await (shell?.execute ? (await shell.execute(spec)).result() : shell?.run?.(spec))
      if (!result) throw new Error('this profile has no shell')
      if (result.sandbox?.runnerFailed) throw new Error('the sandbox did not start')
      return shellOutput(result)
    } catch (error) {
      if (signal.aborted) return { exitCode: null, output: '', aborted: true }
      const why = messageOf(error)
      throw new Refusal({ en: `DSH could not run the check: ${why}`, zh: `DSH 无法运行检查：${why}` })
    }
  }

  /** How one of this agent's background jobs stands, without taking its output. */
  job(id: string): JobState | undefined {
    // The first hosts know a job's owner by its agent, later ones by its id.
    for (const owner of [this.raw, this.id]) {
      try {
        const job = this.#ctx.get('jobs')?.get(id, owner)
        return job && jobState(job)
      } catch {
        // DSH throws for the other kind of owner, and for a job that it has forgotten.
      }
    }
    return undefined
  }

  /** Gives this agent alone a tool, and returns what takes it away. */
  addTool({ run, parameters, ...tool }: ToolDefinition): () => void {
    const remove = this.raw.ctx.get('tools')?.register({
      ...tool,
      // TypeBox's symbol keys make DSH throw when it lists the tools.
      parameters: JSON.parse(JSON.stringify(parameters)),
      output: { schema: { type: 'string' }, render: (_args: unknown, text: string) => [{ type: 'text', text }] },
      execute: async (args: unknown) => run(args),
    })
    return () => remove?.()
  }
}
