/** Turns DSH's events into calls on the runtime. No fault on our side of these listeners reaches DSH. */
import { OURS } from '../api/prompt.ts'
import type { Runtime } from '../runtime/runtime.ts'
import type { OpenSession } from '../runtime/session.ts'
import { DshAgent, dshAgentOf, MOVED } from './agent.ts'
import { listenForCommands } from './commands.ts'
import { isFrom, pluginMessage, textOf } from './messages.ts'
import { serveRpc } from './rpc.ts'
import { runsPrograms, startingFrom, toolOutcome, toolUse } from './tools.ts'
import type { AssemblyContext, Context, Presentation, RawAgent } from './types.ts'

/** Sections reach DSH as variables, whose values it does not scan for `{{braces}}`. */
const variableOf = (section: string): string => `proctor_${section.replace(/\W/g, '_')}`

/** How each kind of DSH's turn ending counts. Any other kind cut the turn short. */
const ENDINGS: Record<string, 'completed' | 'error'> = {
  completed: 'completed',
  'max-tokens': 'completed',
  error: 'error',
}

/** Connects the runtime to DSH until the plugin unloads. */
export function connect(ctx: Context, runtime: Runtime): void {
  const { turns } = runtime
  /** An event that was under way when its agent ended must not open the session again. */
  const disposed = new WeakSet<RawAgent>()

  /** Sessions open on first sight, since the plugin may load after an agent was made. */
  function sessionOf(agent: RawAgent): OpenSession {
    const known = runtime.sessions.get(agent.id)
    // Between turns, a session that has moved to another checkout starts afresh there, as after a restart.
    if (known && (known.turn.open || !dshAgentOf(known).moved)) return known
    if (known) runtime.close(known)
    const { origin, parentSession } = agent.session.header
    const parent = origin === 'subagent' && parentSession ? ctx.get('agents')?.get(parentSession) : undefined
    return runtime.open(new DshAgent(ctx, agent), origin === 'subagent', parent && sessionOf(parent))
  }

  /** Runs our side of an event, at once if it is synchronous. A fault is reported and yields undefined. */
  async function safely<T>(
    agent: RawAgent | undefined,
    run: (session: OpenSession) => T,
  ): Promise<Awaited<T> | undefined> {
    if (!agent || disposed.has(agent) || runtime.unloaded) return undefined
    try {
      return await run(sessionOf(agent))
    } catch (error) {
      runtime.fault(runtime.sessions.get(agent.id), error)
      return undefined
    }
  }

  function assemble(session: OpenSession, context: AssemblyContext, assembly: Presentation): Presentation {
    const port = dshAgentOf(session)
    const agent = port.raw
    const { tools } = assembly
    const hidden = port.showTools()
    const offered = tools ?? port.offeredTools(context.toolSet)
    port.planning = assembly.sections.some(({ name, text }) => name === 'plan:policy' && text !== '')
    port.canRun = offered?.some(({ name }) => runsPrograms(name)) ?? true
    const model = context.modelSelection?.model ?? assembly.variables.model ?? agent.options.model ?? ''
    // Where the tools are settled and none was hidden the draft has none, so that no feature believes that it hid some.
    const draft = { model, tools: (tools || hidden ? offered : undefined)?.map(({ name }) => name) ?? [] }
    const variables = { ...assembly.variables }
    for (const [name, text] of turns.assemble(session, draft)) variables[variableOf(name)] = text
    return { ...assembly, variables, ...(tools && { tools: tools.filter(({ name }) => draft.tools.includes(name)) }) }
  }

  /** The latest hosts settle a step's tools before its assembly, so the features are asked for them beforehand. */
  function narrowTools(session: OpenSession): void {
    const port = dshAgentOf(session)
    port.hideTools((tools) => {
      const draft = { model: port.raw.model?.current()?.model ?? port.raw.options.model ?? '', tools }
      runtime.registry.emit('assemble', session, draft)
      return draft.tools
    })
  }

  for (const { name, order } of runtime.registry.sections) {
    ctx.get('systemPrompt')?.variable(variableOf(name), () => '')
    ctx.get('systemPrompt')?.section({ name: OURS + name, order, text: `{{${variableOf(name)}}}` })
  }

  ctx.on('agent/created', ({ agent }) => void safely(agent, () => undefined))
  ctx.on('agent/disposed', ({ agent }) => {
    disposed.add(agent)
    const session = runtime.sessions.get(agent.id)
    try {
      if (session) runtime.close(session)
    } catch (error) {
      runtime.fault(session, error)
    }
  })

  ctx.on('agent/inbox/claimed', ({ agent, message }) => {
    if (message.source.kind !== 'user') return
    void safely(agent, (session) => {
      if (isCommand(session, message)) return
      turns.human(session, message.id, textOf(message.content))
      narrowTools(session)
    })
  })
  ctx.on('agent/inbox/discarded', ({ agent, message }) => {
    runtime.sessions.get(agent.id)?.takeSubmission(message.id)?.dropped?.()
  })

  // Prepended, so that the model chosen for this session is already in the variables that come back.
  ctx.on(
    'system-prompt/assemble',
    async (_assembly, context, next) => {
      const assembly = await next()
      return (await safely(context.agent, (session) => assemble(session, context, assembly))) ?? assembly
    },
    { prepend: true },
  )

  ctx.on('agent/pre-step', async ({ agent, signal }, next) => {
    const decision = await next()
    // With no messages and no tool results to answer, DSH sends no request, and a message of ours would force one.
    if (decision.kind !== 'enter') return decision
    const text = await safely(agent, (session) => {
      if (decision.messages.length === 0 && !session.turn.usedTools) return undefined
      const reminded = decision.messages.some((message) => isFrom(message, 'repeat-tool-reminder'))
      return turns.step(session, signal, reminded)
    })
    return text ? { ...decision, messages: [...decision.messages, pluginMessage(agent.session, text)] } : decision
  })

  ctx.on('tools/pre-execute', async (exec, next) => {
    const reason = await safely(exec.agent, (session) => {
      const { here = session.cwd } = dshAgentOf(session)
      const use = toolUse(exec)
      return turns.call(session, exec, here === session.cwd ? use : startingFrom(here, use))
    })
    return reason ? { kind: 'deny', reason } : next()
  })
  ctx.on('tools/post-execute', async (exec, result, next) => {
    await safely(exec.agent, (session) => turns.result(session, exec, (use) => toolOutcome(use, result)))
    return next()
  })

  ctx.on('agent/turn-stopping', ({ agent, signal }) =>
    safely(agent, (session) => {
      if (dshAgentOf(session).moved) {
        session.work.task.unseen = true
        session.notify(MOVED)
      }
      return turns.stop(session, signal)
    }),
  )

  ctx.on('session/event', ({ header }, { type, data }) => {
    const session = runtime.sessions.get(header.id)
    if (!session) return
    if (type === 'turn/start') void safely(dshAgentOf(session).raw, (current) => turns.start(current, data.turn ?? 0))
    if (type === 'assistant/message' && data.message) {
      session.turn.text = textOf(data.message.content)
      session.turn.usedTools = data.message.content.some((block) => block.type === 'tool-call')
    }
    if (type === 'turn/end') turns.end(session, ENDINGS[data.reason?.kind ?? 'completed'] ?? 'stopped')
  })

  const isCommand = listenForCommands(ctx, runtime, sessionOf)
  serveRpc(ctx, runtime)
  ctx.effect(() => () => runtime.dispose())
}
