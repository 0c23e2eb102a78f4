/** The real DSH base bundle inside the test's own process, with the plugin loaded from source. */
import { discover } from '../../features/_kit/runtime/discover.ts'
import * as plugin from '../../host.ts'
import { baseBundle } from './base-bundle.ts'
import { folder } from './scratch.ts'

export { dshPackage } from './base-bundle.ts'

/**
 * Loads the plugin into a DSH. `config` is the plugin row's; `features` maps the discovered features to the ones to load;
 * `patches` are more rows for DSH; `wrap` stands between DSH's context and the plugin. `fillHome` is given the
 * home before the plugin loads. Pass `home` and `cwd` again to restart.
 */
export async function boot({
  script = [],
  files,
  config,
  features = (all) => all,
  patches,
  wrap = (ctx) => ctx,
  home: givenHome,
  fillHome,
  cwd = folder(files),
} = {}) {
  const { ctx, home, model, stop, beforeReuse, spoil } = await baseBundle({ script, patches, home: givenHome })
  fillHome?.(home)
  const loaded = features(await discover())
  const printed = []
  let runtime
  const fiber = ctx.plugin({
    name: plugin.name,
    inject: plugin.inject,
    async apply(scope) {
      runtime = await plugin.start(wrap(scope), config, loaded, (line) => printed.push(line))
    },
  })
  beforeReuse(() => fiber.dispose())
  await fiber
  await ctx.get('loader').await()
  await Bun.sleep(0)

  async function adopt(made) {
    const { agent, dispose } = await made
    beforeReuse(dispose)
    const idle = async () => {
      await agent.whenIdle()
      await runtime.turns.settled()
    }
    const send = (text) =>
      agent.followup({
        id: crypto.randomUUID(),
        role: 'user',
        content: [{ type: 'text', text }],
        source: { kind: 'user' },
      })
    /** Runs a command as the web UI does, without waiting for a turn that it starts. */
    const start = async (line) => (await ctx.commands.execute(agent, line, [], new AbortController().signal))?.result
    return {
      agent,
      dispose,
      idle,
      send,
      start,
      get session() {
        return runtime.sessions.get(agent.id)
      },
      /** Sends a message, and resolves to the turn's receipt. */
      async prompt(text) {
        send(text)
        await idle()
        return this.session?.receipt
      },
      /** Runs a command and any turn that it starts. */
      async command(line) {
        const result = await start(line)
        await idle()
        return result
      },
    }
  }

  const options = (model) => ({ provider: 'deepseek-official', model })
  const open = ({ id, model = 'deepseek-v4-flash', meta, seed } = {}) => {
    // DSH remembers an id, and a later test may choose the same one.
    if (id) spoil()
    const sessionId = id ?? `session-${crypto.randomUUID()}`
    return adopt(ctx.agents.create({ sessionId, meta: { cwd, ...meta }, seed, agentOptions: options(model) }))
  }
  const resume = (id, model = 'deepseek-v4-flash') =>
    adopt(ctx.agents.resume({ resumeSessionId: id, agentOptions: options(model) }))
  return {
    // A test can change anything through this, so no other gets the same DSH.
    ctx: new Proxy(ctx, {
      get(target, key) {
        spoil()
        return target[key]
      },
    }),
    runtime,
    model,
    requests: model.requests,
    printed,
    home,
    cwd,
    open,
    resume,
    stop,
    unload: () => fiber.dispose(),
  }
}

/** Boots DSH and opens one session: `{...dsh, chat}`. */
export async function start(options) {
  const dsh = await boot(options)
  return { ...dsh, chat: await dsh.open() }
}
