/** One DSH agent, as the kit and the features may use it. */

import { join } from 'node:path'
import type { Fork, ShellOutput, Skill, ToolDefinition } from '../api/agent.ts'
import type { Session } from '../api/session.ts'
import { peekText } from '../base/read-text.ts'
import { messageOf, Refusal, type Text } from '../base/text.ts'
import type { RunProgram } from '../proof/source/git.ts'
import type { AgentPort, JobState } from '../runtime/ports.ts'
import { forkOf } from './fork.ts'
import { isFrom, pluginMessage, textOf, userMessage } from './messages.ts'
import { programRunner } from './programs.ts'
import { runInShell } from './shell.ts'
import { jobState, shellOutput } from './tools.ts'
import type { Context, Message, RawAgent } from './types.ts'

/** What the person is told when a session leaves its workspace during a turn. */
export const MOVED: Text = {
  en: 'The session moved to another checkout during this turn. Work there is followed and checked from your next message.',
  zh: '会话在本回合中切换到了另一个检出目录。从你的下一条消息起，才会跟踪并检查那里的工作。',
}

export class DshAgent implements AgentPort {
  readonly id: string
  readonly cwd: string
  planning = false
  canRun = true
  /** While a headless command runs, the turns that it asks for wait here: DSH would strand them in its inbox. */
  held: Message[] | undefined
  readonly runProgram: RunProgram
  readonly #ctx: Context
  #unhide: (() => void) | undefined
  /** DSH's own object, for the adapter's modules only. */
  readonly raw: RawAgent

  constructor(ctx: Context, agent: RawAgent) {
    this.#ctx = ctx
    this.raw = agent
    this.id = agent.id
    this.cwd = this.#workspace()
    this.runProgram = programRunner(ctx, agent, this.cwd)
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

  get hasReplied(): boolean {
    return this.raw.session.deriveMessages().some(({ role }) => role === 'assistant')
  }

  get hasGoal(): boolean {
    const goal = this.#ctx.get('goals')?.get(this.raw)
    return goal?.phase === 'active' && goal.activation !== 'disarmed'
  }

  get hasMail(): boolean {
    return (this.raw.inbox.nextStep?.length ?? 0) > 0
  }

  heard(count: number): string[] {
    const theirs = this.raw.session
      .deriveMessages()
      .filter(({ role, source }) => role === 'user' && source.kind === 'user')
    return theirs.slice(-count).map(({ content }) => textOf(content))
  }

  get fork(): Fork | undefined {
    return forkOf(this.raw.session)
  }

  get preset(): string | undefined {
    return this.#ctx.get('agentPresets')?.composedPreset?.(this.raw.ctx)
  }

  interrupt(): void {
    this.raw.cancel({ kind: 'user' })
  }

  addSkills(skills: readonly Skill[]): () => void {
    const registry = this.raw.ctx.get('skills')
    const removers = skills.map(({ listed, hasCommand, ...skill }) =>
      registry?.register({
        ...skill,
        source: 'bundled',
        invocation: { modelInvocable: listed, userInvocable: !hasCommand },
      }),
    )
    return () => {
      for (const remove of removers) remove?.()
    }
  }

  queue(text: string, from: 'user' | 'plugin', id: string = crypto.randomUUID()): void {
    const message = { ...(from === 'user' ? userMessage(text) : pluginMessage(this.raw.session, text)), id }
    if (this.held) this.held.push(message)
    else this.raw.followup(message)
  }

  withdraw(id: string): void {
    this.raw.inbox.remove(id)
  }

  steer(text: string): void {
    this.raw.steer(pluginMessage(this.raw.session, text))
  }

  said(): string[] {
    return this.raw.session.deriveMessages().flatMap((message) => (isFrom(message) ? [textOf(message.content)] : []))
  }

  async shell(command: string, timeoutMs: number, signal: AbortSignal, scratch?: string): Promise<ShellOutput> {
    // A pass in the checkout that the agent has left says nothing about its work.
    if (this.moved) throw new Refusal(MOVED)
    try {
      const request = { command, timeoutMs, signal, scratch, workdir: scratch ?? this.cwd }
      return shellOutput(await runInShell(this.#ctx, this.raw, request))
    } catch (error) {
      if (signal.aborted) return { exitCode: null, output: '', aborted: true }
      const why = messageOf(error)
      throw new Refusal({ en: `DSH could not run the check: ${why}`, zh: `DSH 无法运行检查：${why}` })
    }
  }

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

  /** The agent's tools, for hosts whose assembly leaves them out. */
  offeredTools(toolSet: unknown): readonly { name: string }[] | undefined {
    const registry = this.#ctx.get('tools')
    return registry?.getAll?.(this.raw) ?? registry?.schemas?.(this.raw, toolSet)
  }

  /** Hides all but the tools that `choose` keeps, on hosts that read a step's tools from the registry. */
  hideTools(choose: (tools: string[]) => string[]): void {
    this.showTools()
    const names = (): string[] | undefined =>
      this.#ctx
        .get('tools')
        ?.getAll?.(this.raw)
        .map(({ name }) => name)
    const all = names()
    if (!all) return
    const kept = choose([...all])
    // DSH refuses to hide Code Mode's one tool, and leaves those that belong to the agent itself.
    const deny = all.filter((name) => !kept.includes(name) && name !== 'run_code')
    if (deny.length > 0) this.#unhide = this.raw.ctx.get('tools')?.restrict({ deny })
    if (names()?.length === all.length) this.showTools()
  }

  /** Undoes `hideTools`, and says whether any were hidden. A step that has begun keeps the tools that it had. */
  showTools(): boolean {
    const unhide = this.#unhide
    this.#unhide = undefined
    unhide?.()
    return unhide !== undefined
  }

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

/** A session's agent as the adapter made it. */
export function dshAgentOf({ agent }: Session): DshAgent {
  return agent as DshAgent
}
