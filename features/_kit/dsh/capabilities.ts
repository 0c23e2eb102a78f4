/** What this DSH can do, found by looking at its services and never by its version. */

import { createRequire } from 'node:module'
import { basename } from 'node:path'
import { fileURLToPath } from 'node:url'
import type { Capabilities } from '../api/host.ts'
import type { Session } from '../api/session.ts'
import { dshAgentOf } from './agent.ts'
import { vocabularyOf } from './prompt.ts'
import type { Context } from './types.ts'

interface Loader {
  entries?(): Iterable<{ options: { name?: string }; disabled: boolean }>
}

/** Looks at each service that the plugin uses, calling none of them. */
export function probe(ctx: Context, session: Session): Capabilities {
  const get = ctx.get.bind(ctx) as (name: string) => unknown
  const has = (path: string): boolean => {
    const [service = '', ...members] = path.split('.')
    const member = (owner: unknown, key: string): unknown => (owner as Record<string, unknown> | undefined)?.[key]
    return typeof members.reduce(member, get(service)) === 'function'
  }
  const first = (...paths: string[]): string | undefined => paths.find(has)
  return {
    commands: first('commands.register'),
    shell: first('shell.execute', 'shell.run'),
    sandbox: first('sandboxPolicy.resolve'),
    jobs: first('jobs.get'),
    skills: first('skills.register'),
    subagents: first('subagents.startActivation', 'subagents.start'),
    persona: vocabularyOf(ctx).split ? 'prefix, suffix' : 'text',
    presets: first('agentPresets.readDocument', 'agentPresets.read'),
    browser: first('connection.fetch.register', 'connection.rpc.handle'),
    log: `v${dshAgentOf(session).raw.session.header.version}`,
  }
}

/** The loader's base: the folder of the running profile. */
const baseOf = (ctx: Context): string | undefined => (ctx as { baseUrl?: string }).baseUrl

/** The running profile's name, as `dsh plugin --profile` takes it. */
export function profileOf(ctx: Context): string | undefined {
  const base = baseOf(ctx)
  return base?.startsWith('file:') ? basename(fileURLToPath(base)) : undefined
}

/** DSH's version, for showing only. */
export function versionOf(ctx: Context): string | undefined {
  try {
    return createRequire(baseOf(ctx) ?? import.meta.url)('@deepseek-ai/dsh/package.json').version
  } catch {
    // An application that embeds DSH need not have its command-line package.
    return undefined
  }
}

/** Those of `packages` that have a row in the running profile, and whether any of its rows is enabled. */
export function findPlugins(ctx: Context, packages: readonly string[]): { name: string; enabled: boolean }[] {
  const entries = [...((ctx.get('loader') as Loader | undefined)?.entries?.() ?? [])]
  return packages.flatMap((name) => {
    const rows = entries.filter(({ options }) => `${options.name}/`.startsWith(`${name}/`))
    return rows.length > 0 ? [{ name, enabled: rows.some(({ disabled }) => !disabled) }] : []
  })
}
