/** One DSH agent, as features may use it. */

export interface ShellOutput {
  exitCode: number | null
  output: string
  timedOut?: boolean
  aborted?: boolean
  /** DSH kept only the end of the output. */
  truncated?: boolean
  /** The sandbox refused something. */
  denied?: boolean
}

export interface ToolDefinition {
  name: string
  description: string
  /** A JSON schema. DSH does not check arguments against it. */
  parameters: object
  run(args: unknown): string
}

export interface Skill {
  name: string
  description: string
  content: string
  /** Whether the model sees it in its catalogue and may load it. */
  listed: boolean
  /** A command has its name, so DSH neither offers it to the person a second time nor loads it from a message. */
  hasCommand?: boolean
}

export interface Fork {
  /** The id of the session that it was forked from. */
  of: string
  /** The number of the last turn that it inherited. */
  turn: number
}

export interface Agent {
  readonly running: boolean
  /** It is in plan mode. */
  readonly planning: boolean
  /** It has a tool that runs programs. */
  readonly canRun: boolean
  /** A `/goal` is driving it. */
  readonly hasGoal: boolean
  /** The model has spoken in this conversation, even before a fork or before the plugin was installed. */
  readonly hasReplied: boolean
  /** A message is waiting that will continue its turn. */
  readonly hasMail: boolean
  /** Where a person's fork comes from, if this is one and the host says. */
  readonly fork: Fork | undefined
  /** The id of the preset that it began with. */
  readonly preset: string | undefined
  /** The plugin's messages that the model can still see. */
  said(): string[]
  /** Takes back a queued message that the agent has not yet taken up. */
  withdraw(id: string): void
  /** Stops its turn and drops what is queued for it, as the person's Stop button does. */
  interrupt(): void
  /**
   * Runs a command in DSH's shell under this session's sandbox. It refuses when DSH cannot start one. With `scratch`,
   * the command starts in that folder and may write there instead of in the workspace.
   */
  shell(command: string, timeoutMs: number, signal: AbortSignal, scratch?: string): Promise<ShellOutput>
  /** Gives this agent alone a tool, and returns what takes it away. */
  addTool(tool: ToolDefinition): () => void
  /** Gives this agent alone some skills, and returns what takes them away. `/name` inside a message loads one. */
  addSkills(skills: readonly Skill[]): () => void
}
