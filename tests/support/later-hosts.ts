/**
 * Later releases of DSH, as their source describes them: the pinned one's real services, seen through a wrapper that
 * changes their shapes. What a release removed is gone, and what it refuses is refused.
 */
import { relative, resolve } from 'node:path'

const V015 = { format: 3 }
const V017 = { format: 4, execute: true, jobsById: true }
const V021 = { ...V017, workingDirectory: true }
const V022 = { ...V021, toolSets: true, rootFollows: true }

/** The traits of each release. 0.2.0 is taken to be like 0.1.7, and 0.2.1 stands for its first previews. */
export const RELEASES = { '0.1.5': V015, '0.1.7': V017, '0.2.1': V021, '0.2.2': V022 }

/** First-party plugins keep their bare name when format 4 moves a plugin's name into the kind. */
const BARE = ['repeat-tool-reminder', 'plan-mode', 'tool-jobs', 'tool-goal']

const originals = new WeakMap()
const real = (value) => originals.get(value) ?? value

/** `target` with some members replaced; `undefined` removes one. Its other methods are given the real objects. */
function view(target, changes) {
  const get = (_, key) => {
    if (Object.hasOwn(changes, key)) return changes[key]
    const member = target[key]
    return typeof member === 'function' ? (...args) => target[key](...args.map(real)) : member
  }
  const proxy = new Proxy({}, { get })
  originals.set(proxy, target)
  return proxy
}

/** Makes one view of each object, since DSH's identities hold from one event to the next. */
function once(make) {
  const made = new WeakMap()
  return (object) => {
    if (object && !made.has(object)) made.set(object, make(object))
    return made.get(object)
  }
}

/**
 * One later release. `wrap` is for `boot`; `sources` lists the source of each message that the plugin sent, and
 * `move` changes a session's working directory. `startup` makes it a headless run with those values.
 */
export function laterHost(release, { startup } = {}) {
  const { format, execute, jobsById, workingDirectory, toolSets, rootFollows } = RELEASES[release]
  const sources = []
  const projects = new WeakMap()

  function read(message) {
    const { kind, plugin, ...more } = message.source
    if (format < 4 || kind !== 'plugin') return message
    const migrated = { ...message, source: { kind: BARE.includes(plugin) ? plugin : `plugin:${plugin}`, ...more } }
    originals.set(migrated, message)
    return migrated
  }

  function admit(message) {
    sources.push(message.source)
    if (format >= 4 && message.source.kind === 'plugin') throw new Error('format 4 has no source of kind "plugin"')
    return message
  }

  const sessionView = once((session) => {
    const { seedLength, ...header } = session.header
    projects.set(session, header.cwd)
    if (toolSets && header.origin !== 'subagent') delete header.parentSession
    return view(session, {
      header: { ...header, version: format, isSeeded: seedLength !== undefined },
      inheritedEventCount: seedLength ?? 0,
      events: undefined,
      snapshotEvents: () => session.events,
      deriveMessages: () => session.deriveMessages().map(read),
    })
  })

  const agentView = once((agent) =>
    view(agent, {
      session: sessionView(agent.session),
      followup: (message) => agent.followup(admit(message)),
      steer: (message) => agent.steer(admit(message)),
    }),
  )

  /** A background call that gives a timeout stands for a foreground call that outlived it. */
  const outlives = ({ arguments: args }) => jobsById && args.run_in_background && args.timeoutMs
  const execView = once((exec) => {
    const { run_in_background: _, ...foreground } = exec.arguments
    return { ...exec, agent: agentView(exec.agent), arguments: outlives(exec) ? foreground : exec.arguments }
  })

  const services = {
    headlessStartup: () => startup,
    agents: (agents) => view(agents, { get: (id) => agentView(agents.get(id)) }),
    goals: (goals) => view(goals, {}),
    tools: (tools) => view(tools, {}),
    commands: (commands) =>
      view(commands, {
        register: ({ handler, ...command }) =>
          commands.register({ ...command, handler: (call) => handler({ ...payloadView(call), attachments: [] }) }),
      }),
    systemPrompt: (prompt) =>
      view(prompt, {
        assemble: (context) => prompt.assemble({ ...context, agent: real(context.agent), scope: real(context.scope) }),
      }),
    sandboxPolicy: (policy) =>
      view(policy, {
        resolve({ session }) {
          const resolved = policy.resolve({ session: real(session) })
          const { cwd } = real(session).header
          const inside = !relative(projects.get(real(session)), cwd).startsWith('..')
          return { ...resolved, workspaceRoot: rootFollows && !inside ? cwd : projects.get(real(session)) }
        },
      }),
    workingDirectory: () => (workingDirectory ? { get: (session) => real(session).header.cwd } : undefined),
    shell: (shell) =>
      execute
        ? view(shell, {
            run: undefined,
            start: undefined,
            async execute(spec) {
              const running = shell.run(spec)
              return { result: () => running }
            },
          })
        : shell,
    jobs: (jobs, ctx) =>
      jobsById
        ? view(jobs, {
            get: (id, owner) => jobs.get(id, typeof owner === 'string' ? ctx.get('agents').get(owner) : undefined),
          })
        : jobs,
  }

  const payloadView = ({ agent, message, messages, ...more }) => ({
    ...more,
    agent: agentView(agent),
    ...(message && { message: read(message) }),
    ...(messages && { messages: messages.map(read) }),
  })

  /** For each event, how a listener written for the later release is called by the pinned one. */
  const listeners = {
    'agent/session-start': (listener) => (format >= 4 ? () => undefined : (event) => listener(payloadView(event))),
    'agent/created': (listener) => (event) => {
      const value = listener(payloadView(format >= 4 ? { ...event, source: 'startup' } : event))
      if (format >= 4 && value !== undefined) throw new Error('a value from this listener skips the later ones')
    },
    'agent/pre-step': (listener) => async (event, next) => {
      const given = new Set()
      const decision = await listener(payloadView(event), async () => {
        const inner = await next()
        for (const { id } of inner.messages ?? []) given.add(id)
        return inner.messages ? { ...inner, messages: inner.messages.map(read) } : inner
      })
      const messages = decision.messages?.map((message) => (given.has(message.id) ? real(message) : admit(message)))
      return messages ? { ...decision, messages } : decision
    },
    'session/event': (listener) => (session, event) => listener(sessionView(session), event),
    'tools/pre-execute': (listener) => (exec, next) => listener(execView(exec), next),
    'tools/post-execute': (listener) => (exec, result, next) => {
      const value = { ...result.value, kind: 'promoted', timeoutMs: exec.arguments.timeoutMs, output: '' }
      return listener(execView(exec), outlives(exec) ? { ...result, value } : result, next)
    },
    'system-prompt/assemble': (listener) => async (assembly, context, next) => {
      const shown = { ...context, agent: agentView(context.agent) }
      if (!toolSets) return listener(assembly, shown, next)
      const { tools, ...presentation } = await next()
      const step = { ...shown, toolSet: {}, modelSelection: { model: presentation.variables.model } }
      return { ...(await listener(presentation, step, async () => presentation)), tools }
    },
  }

  const wrap = (ctx) =>
    view(ctx, {
      get: (name) => (name in services ? services[name](ctx.get(name), ctx) : ctx.get(name)),
      inject: (names, mount) => ctx.inject(names, (scope) => mount(wrap(scope))),
      on(name, listener, options) {
        const adapt = listeners[name] ?? ((plain) => (event) => plain(payloadView(event)))
        return ctx.on(name, adapt(listener), options)
      },
    })

  /** The pinned tools start from the header's folder, while the plugin goes on seeing the header as it was. */
  function move({ session }, path) {
    session.header = { ...session.header, cwd: resolve(session.header.cwd, path) }
  }

  return { wrap, sources, move }
}
