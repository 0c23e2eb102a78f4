/** What this DSH can do, found by looking at its services and never by its version. */
import { createRequire } from 'node:module'
import { basename } from 'node:path'
import { fileURLToPath } from 'node:url'
import type { Session } from '../runtime/session.ts'
import type { Host } from './host.ts'
import { vocabularyOf } from './prompt.ts'

/** For each capability, the seam of DSH that provides it here, if one does. */
export type Capabilities = Record<
  'commands' | 'shell' | 'sandbox' | 'jobs' | 'skills' | 'subagents' | 'persona' | 'presets' | 'browser' | 'log',
  string | undefined
>

interface Loader {
  entries?(): Iterable<{ options: { name?: string }; disabled: boolean }>
}

/** Looks at each service that the plugin uses, calling none of them. */
export function probe(host: Host, session: Session): Capabilities {
  const get = host.ctx.get.bind(host.ctx) as (name: string) => unknown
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
    persona: vocabularyOf(host).split ? 'prefix, suffix' : 'text',
    presets: first('agentPresets.readDocument', 'agentPresets.read'),
    browser: first('connection.fetch.register', 'connection.rpc.handle'),
    log: `v${session.agent.raw.session.header.version}`,
  }
}

/** The loader's base: the folder of the running profile. */
const baseOf = (host: Host): string | undefined => (host.ctx as { baseUrl?: string }).baseUrl

/** The running profile's name, as `dsh plugin --profile` takes it. */
export function profileOf(host: Host): string | undefined {
  const base = baseOf(host)
  return base?.startsWith('file:') ? basename(fileURLToPath(base)) : undefined
}

/** DSH's version, for showing only. */
export function versionOf(host: Host): string | undefined {
  try {
    return createRequire(baseOf(host) ?? import.meta.url)('@deepseek-ai/dsh/package.json').version
  } catch {
    // An application that embeds DSH need not have its command-line package.
    return undefined
  }
}

/** Those of `packages` that have a row in the running profile, and whether any of its rows is enabled. */
export function findPlugins(host: Host, packages: readonly string[]): { name: string; enabled: boolean }[] {
  const entries = [...((host.ctx.get('loader') as Loader | undefined)?.entries?.() ?? [])]
  return packages.flatMap((name) => {
    const rows = entries.filter(({ options }) => `${options.name}/`.startsWith(`${name}/`))
    return rows.length > 0 ? [{ name, enabled: rows.some(({ disabled }) => !disabled) }] : []
  })
}
