/** The plugin's host half: it discovers the features and connects them to DSH. */

import type { Feature } from './features/_kit/api/feature.ts'
import { messageOf } from './features/_kit/base/text.ts'
import { connect } from './features/_kit/dsh/events.ts'
import { DshHost } from './features/_kit/dsh/host.ts'
import type { Context } from './features/_kit/dsh/types.ts'
import { discover } from './features/_kit/runtime/discover.ts'
import { Runtime } from './features/_kit/runtime/runtime.ts'

export const name = 'proctor'
export const inject = ['systemPrompt', 'tools', 'agents']

/** Starts the given features with the row's `config`. `print` takes the lines meant for stderr. */
export async function start(
  ctx: Context,
  config: unknown,
  features: Record<string, Feature>,
  print?: (line: string) => void,
): Promise<Runtime> {
  const host = new DshHost(ctx, print)
  let runtime: Runtime
  try {
    runtime = new Runtime(host, features, config)
  } catch (error) {
    // Later hosts only warn about a plugin that fails to load, and CI must not go green without us.
    host.allowSuccess(false)
    throw new Error(`proctor: bad config: ${messageOf(error)}`)
  }
  await runtime.start()
  connect(ctx, runtime)
  return runtime
}

export async function apply(ctx: Context, config: unknown): Promise<void> {
  await start(ctx, config, await discover())
}
