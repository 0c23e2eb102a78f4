/**
 * DSH's base bundle in the test's own process, with no plugin yet. Booting it costs more than most tests do, so one that
 * a test has left at rest serves the next test of the file, with no sessions and an empty home.
 */
import { readdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { startModel } from './model.ts'
import { PATH, ROOT, TESTING } from './paths.ts'
import { afterFile, later, memoryFolder } from './scratch.ts'

const PINNED = join(ROOT, 'tests/dsh')
const UNUSED_ROWS = ['hmr', 'session-title-llm', 'session-telemetry-otel', 'llm-pi-ai', 'typert-loader']

/** Imports one of DSH's own packages. */
export const dshPackage = (name) => import(Bun.resolveSync(`@deepseek-ai/${name}`, PINNED))

let rows
/** Those that wait for a test. */
const spare = []

const remove = (path) => rmSync(path, { recursive: true, force: true })
const pointAt = ({ home, model }) => Object.assign(process.env, model.env, { DSH_HOME: home, PATH })

async function bootAnew(patches, givenHome) {
  const [home, model] = [givenHome ?? memoryFolder(), startModel()]
  let ctx
  let stopped
  const stop = () => {
    stopped ??= ctx?.fiber.dispose()
    return stopped
  }
  async function end() {
    await stop()
    await model.stop()
    if (!givenHome) remove(home)
  }
  try {
    pointAt({ home, model })
    const { boot, loadOverlayPatches } = await dshPackage('dsh-app-boot')
    rows ??= loadOverlayPatches('dsh', join(PINNED, 'node_modules/@deepseek-ai/dsh-base/cordis.patch.yml'))
    const off = UNUSED_ROWS.map((id) => ({ id, disabled: true }))
    ctx = await boot('dsh', join(PINNED, 'empty.yml'), [...structuredClone(rows), ...off, ...patches])
  } catch (error) {
    await end()
    throw error
  }
  return { ctx, home, model, stop, end }
}

/** Whether nothing is going on that could reach the next test. */
const isAtRest = ({ ctx, model }) =>
  model.isIdle() &&
  ctx.agents
    .list()
    .every((agent) => agent.status === 'idle' && ctx.jobs.list(agent).every(({ status }) => status !== 'running'))

/** Undoes what a test did, latest first, and says whether all of it is gone. */
async function reset({ ctx, home }, undos) {
  for (const session of ctx.sessions.list()) await ctx.sessions.flush(session)
  for (const undo of undos.toReversed()) await undo()
  for (const name of readdirSync(home)) remove(join(home, name))
  return ctx.agents.list().length + ctx.sessions.list().length === 0
}

async function endSpares() {
  for (const dsh of spare.splice(0)) await dsh.end()
}

/**
 * A DSH until the test ends. It is booted for this test alone if it has `patches`, a `home` or a permission mode. It serves
 * no other after `stop` or `spoil`. `beforeReuse` takes what undoes something that was added to it.
 */
export async function baseBundle({ script, patches = [], home }) {
  let isReusable = TESTING && patches.length === 0 && !home && !process.env.DSH_PERMISSION_MODE
  const dsh = (isReusable && spare.pop()) || (await bootAnew(patches, home))
  pointAt(dsh)
  const undos = []
  const spoil = () => {
    isReusable = false
  }
  later(async () => {
    try {
      if (isReusable && isAtRest(dsh) && (await reset(dsh, undos))) spare.push(dsh)
    } finally {
      if (spare.includes(dsh)) afterFile(endSpares)
      else await dsh.end()
    }
  })
  return {
    ctx: dsh.ctx,
    home: dsh.home,
    model: dsh.model.anew(script),
    spoil,
    beforeReuse: (undo) => void undos.push(undo),
    stop() {
      spoil()
      return dsh.stop()
    },
  }
}
