/** Brings commands to the router: from DSH's registry, and on headless, which dispatches none, from the task. */

import type { Runtime } from '../runtime/runtime.ts'
import type { OpenSession } from '../runtime/session.ts'
import { dshAgentOf } from './agent.ts'
import { textOf } from './messages.ts'
import type { Context, Message, RawAgent } from './types.ts'

/** Registers after every other plugin has: DSH aborts its boot for whoever asks second for a name. */
function register(ctx: Context, runtime: Runtime, sessionOf: (agent: RawAgent) => OpenSession): void {
  let loaded = true
  ctx.effect(() => () => {
    loaded = false
  })
  const removers: ((() => void) | undefined)[] = []
  const registerAll = (): void => {
    if (!loaded) return
    runtime.commands.onRelist = registerAll
    for (const remove of removers.splice(0)) remove?.()
    for (const { name, description, hint } of runtime.commands.roots()) {
      if (runtime.host.takenCommands.includes(name)) continue
      try {
        const remove = ctx.get('commands')?.register({
          name,
          description,
          input: { hint },
          handler: ({ agent, rawInput, signal }) =>
            runtime.commands.run(sessionOf(agent), `/${name}${rawInput}`, signal),
        })
        removers.push(remove)
      } catch {
        runtime.host.takenCommands.push(name)
        runtime.host.print(`[proctor] /${name} belongs to another plugin; /proctor doctor has the remedy.`)
      }
    }
  }
  void Promise.resolve(ctx.get('loader')?.await()).then(registerAll, registerAll)
}

/** Starts listening, and returns the test for a message that is a headless command and no task for the model. */
export function listenForCommands(
  ctx: Context,
  runtime: Runtime,
  sessionOf: (agent: RawAgent) => OpenSession,
): (session: OpenSession, message: Message) => boolean {
  const { host, commands } = runtime
  ctx.inject(['commands'], (scope) => register(scope, runtime, sessionOf))

  // Only the run's own task is read as a command: a subagent's prompt and a task that a command queued are not.
  let first: string | undefined
  function isCommand(session: OpenSession, message: Message): boolean {
    if (!host.headless || session.isSubagent || message.source.kind !== 'user') return false
    first ??= message.id
    return message.id === first && commands.claims(textOf(message.content))
  }

  ctx.on(
    'agent/pre-step',
    async ({ agent, messages, signal }, next) => {
      const session = runtime.sessions.get(agent.id)
      const line = session && messages.find((message) => isCommand(session, message))
      if (!line) return next()
      const held: Message[] = []
      dshAgentOf(session).held = held
      const { kind, text } = await commands.run(session, textOf(line.content), signal)
      dshAgentOf(session).held = undefined
      if (kind === 'success' && held.length === 0) host.answer(text)
      else host.print(`[proctor] ${text}`)
      if (kind === 'error') return { kind: 'reject' }
      // This turn's prompt was assembled before the command ran, so its task gets a turn of its own.
      const off = ctx.on('agent/status', (event) => {
        if (event.agent !== agent) return
        off()
        for (const message of held) agent.followup(message)
      })
      return { kind: 'enter', messages: [] }
    },
    { prepend: true },
  )
  return isCommand
}
