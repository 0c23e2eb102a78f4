/**
 * Later releases of DSH, as their source describes them: the pinned one's real services, seen through a wrapper that
 * changes their shapes. What a release removed is gone, and what it refuses is refused.
 */
import { existsSync, readFileSync, rmSync } from 'node:fs'
import { relative, resolve } from 'node:path'
import { readPatch } from '../../features/_kit/dsh/patch.ts'
import { writeFiles } from './scratch.ts'

const V015 = { format: 3 }
const V017 = { format: 4, execute: true, jobsById: true }
const V021 = { ...V017, workingDirectory: true }
const V022 = { ...V021, toolSets: true, rootFollows: true }
const V023 = { ...V022, patches: true, registries: true }

/**
 * The traits of each release. 0.2.0 is taken to be like 0.1.7, 0.2.1 stands for its first previews, and 0.2.3 for the
 * source that follows its second.
 */
export const RELEASES = { '0.1.5': V015, '0.1.7': V017, '0.2.1': V021, '0.2.2': V022, '0.2.3': V023 }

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

/** Stands in for `apply_patch`. It shares the plugin's reader, so a test of it also looks at the files. */
const PATCH_TOOL = {
  name: 'apply_patch',
  description: 'Apply a patch.',
  parameters: { type: 'object', properties: { input: { type: 'string' } } },
  output: { schema: { type: 'object' }, render: () => [{ type: 'text', text: 'Patched.' }] },
  async execute({ input }, { agent }) {
    const { cwd } = agent.session.header
    const textOf = (path) => (existsSync(resolve(cwd, path)) ? readFileSync(resolve(cwd, path), 'utf8') : null)
    const operations = readPatch(input).map(({ path, from = path, rewrite }) => {
      const change = { path, before: textOf(path), after: rewrite ? rewrite(textOf(from) ?? '') : null }
      if (rewrite) writeFiles(cwd, { [path]: change.after })
      else rmSync(resolve(cwd, path))
      return { path, status: 'completed', changes: [change] }
    })
    return { phase: 'commit', cancelled: false, operations }
  },
}

/**
 * One later release. `wrap` is for `boot`; `sources` lists the source of each message that the plugin sent, and
 * `move` changes a session's working directory. `startup` makes it a headless run with those values. `grants` gives the
 * sandbox's further writable folders for a workspace, and `policies` lists the sandbox of each command that ran.
 */
export function laterHost(release, { startup, grants } = {}) {
  const { format, execute, jobsById, workingDirectory, toolSets, rootFollows, patches, registries } = RELEASES[release]
  const policies = []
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

  /** An agent's own scope, where a tool that it does not inherit may be denied, to no effect. */
  function scopeView(ctx) {
    const tools = ctx.get('tools')
    const inherited = (name) => tools.schemas().some((tool) => tool.name === name)
    const lenient = view(tools, { restrict: ({ deny }) => tools.restrict({ deny: deny.filter(inherited) }) })
    return view(ctx, { get: (name) => (name === 'tools' ? lenient : ctx.get(name)) })
  }

  const agentView = once((agent) =>
    view(agent, {
      session: sessionView(agent.session),
      ctx: registries ? scopeView(agent.ctx) : agent.ctx,
      model: toolSets ? { current: () => ({ model: agent.options.model }) } : undefined,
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
    tools: (tools) =>
      view(tools, registries ? { schemas: undefined, getAll: (agent) => tools.schemas(real(agent)) } : {}),
    commands: (commands) =>
      view(commands, {
        register: ({ handler, ...command }) =>
          commands.register({ ...command, handler: (call) => handler({ ...payloadView(call), attachments: [] }) }),
      }),
    systemPrompt: (prompt) =>
      view(prompt, {
        ...(registries && {
          layers: {
            global: {
              sections: new Map(
                [...prompt.layers.global.sections.entries()].map(([name, definition]) => [name, [{ definition }]]),
              ),
            },
          },
        }),
        assemble: (context) => prompt.assemble({ ...context, agent: real(context.agent), scope: real(context.scope) }),
      }),
    sandboxPolicy: (policy) =>
      view(policy, {
        resolve({ session }) {
          const resolved = policy.resolve({ session: real(session) })
          const { cwd } = real(session).header
          const inside = !relative(projects.get(real(session)), cwd).startsWith('..')
          const workspaceRoot = rootFollows && !inside ? cwd : projects.get(real(session))
          return { ...resolved, workspaceRoot, ...(grants && { additionalWritableRoots: grants(workspaceRoot) }) }
        },
      }),
    workingDirectory: () => (workingDirectory ? { get: (session) => real(session).header.cwd } : undefined),
    shell: (shell) =>
      execute
        ? view(shell, {
            run: undefined,
            start: undefined,
            async execute(spec) {
              policies.push(spec.sandboxPolicy)
              const running = shell.run(spec.onExpiry === 'none' ? { ...spec, timeoutMs: 2 ** 31 - 1 } : spec)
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

  const wrapScope = (ctx) =>
    view(ctx, {
      get: (name) => (name in services ? services[name](ctx.get(name), ctx) : ctx.get(name)),
      inject: (names, mount) => ctx.inject(names, (scope) => mount(wrapScope(scope))),
      on(name, listener, options) {
        const adapt = listeners[name] ?? ((plain) => (event) => plain(payloadView(event)))
        return ctx.on(name, adapt(listener), options)
      },
    })

  function wrap(ctx) {
    if (patches) ctx.get('tools').register(PATCH_TOOL)
    return wrapScope(ctx)
  }

  /** The pinned tools start from the header's folder, while the plugin goes on seeing the header as it was. */
  function move({ session }, path) {
    session.header = { ...session.header, cwd: resolve(session.header.cwd, path) }
  }

  return { wrap, sources, policies, move }
}
