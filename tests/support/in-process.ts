/** The real DSH base bundle inside the test's own process, with the plugin loaded from source. */
import { join } from 'node:path'
import { discover } from '../../features/_kit/runtime/discover.ts'
import * as plugin from '../../host.ts'
import { startModel } from './model.ts'
import { PATH, ROOT } from './paths.ts'
import { folder, later } from './scratch.ts'

const PINNED = join(ROOT, 'tests/dsh')
const UNUSED_ROWS = ['hmr', 'session-title-llm', 'session-telemetry-otel', 'llm-pi-ai', 'typert-loader']

let base

/** Imports one of DSH's own packages. */
export const dshPackage = (name) => import(Bun.resolveSync(`@deepseek-ai/${name}`, PINNED))

/**
 * Boots DSH. `config` is the plugin row's; `features` maps the discovered features to the ones to load; `patches` are
 * more rows for DSH; `wrap` stands between DSH's context and the plugin. Pass `home` and `cwd` again to restart.
 */
export async function boot({
  script = [],
  files,
  config,
  features = (all) => all,
  patches = [],
  wrap = (ctx) => ctx,
  home = folder(),
  cwd = folder(files),
} = {}) {
  const model = startModel(script)
  later(model.stop)
  Object.assign(process.env, model.env, { DSH_HOME: home, PATH })
  const { boot: bootDsh, loadOverlayPatches } = await dshPackage('dsh-app-boot')
  base ??= loadOverlayPatches('dsh', join(PINNED, 'node_modules/@deepseek-ai/dsh-base/cordis.patch.yml'))
  const off = UNUSED_ROWS.map((id) => ({ id, disabled: true }))
  const ctx = await bootDsh('dsh', join(PINNED, 'empty.yml'), [...structuredClone(base), ...off, ...patches])
  let stopped
  const stop = () => {
    stopped ??= ctx.fiber.dispose()
    return stopped
  }
  later(stop)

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
  await fiber
  await ctx.get('loader').await()
  await Bun.sleep(0)

  async function adopt(made) {
    const { agent, dispose } = await made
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
  const open = ({ id = `session-${crypto.randomUUID()}`, model = 'deepseek-v4-flash', meta, seed } = {}) =>
    adopt(ctx.agents.create({ sessionId: id, meta: { cwd, ...meta }, seed, agentOptions: options(model) }))
  const resume = (id, model = 'deepseek-v4-flash') =>
    adopt(ctx.agents.resume({ resumeSessionId: id, agentOptions: options(model) }))
  return {
    ctx,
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
