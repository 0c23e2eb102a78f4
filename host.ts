/** The plugin's host half: it discovers the features and connects them to DSH. */

import type { Feature } from './features/_kit/api/feature.ts'
import { messageOf } from './features/_kit/base/text.ts'
import { connect } from './features/_kit/dsh/events.ts'
import { DshHost } from './features/_kit/dsh/host.ts'
import type { Context } from './features/_kit/dsh/types.ts'
import { discover } from './features/_kit/runtime/discover.ts'
import { loadDropped } from './features/_kit/runtime/loader.ts'
import { Runtime } from './features/_kit/runtime/runtime.ts'

export const name = 'proctor'
export const inject = ['systemPrompt', 'tools', 'agents']

/** Starts the given features, and those dropped into the DSH home, with the row's `config`. `print` takes the lines meant for stderr. */
export async function start(
  ctx: Context,
  config: unknown,
  features: Record<string, Feature>,
  print?: (line: string) => void,
): Promise<Runtime> {
  const host = new DshHost(ctx, print)
  const runtime = new Runtime(host, features, config)
  const { dropped, release } = await loadDropped(host.home, Object.keys(features))
  ctx.effect(() => release)
  await runtime.start(dropped)
  try {
    runtime.settings.checkConfig(runtime.registry.features.flatMap(({ name, skipped }) => (skipped ? name : [])))
  } catch (error) {
    // Later hosts only warn about a plugin that fails to load, and CI must not go green without us.
    host.allowSuccess(false)
    await runtime.dispose()
    throw new Error(`proctor: bad config: ${messageOf(error)}`)
  }
  const { unused } = runtime.settings
  if (unused.length > 0) host.print(`[proctor] Ignoring config that no running feature declares: ${unused.join(', ')}`)
  connect(ctx, runtime)
  return runtime
}

export async function apply(ctx: Context, config: unknown): Promise<void> {
  await start(ctx, config, await discover())
}
