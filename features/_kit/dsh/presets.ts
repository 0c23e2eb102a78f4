/** DSH's agent presets: listing them, reading their text, and borrowing one's scope. Nothing here writes. */
import type { Preset } from '../api/host.ts'
import { readText } from '../base/read-text.ts'
import { labelled, messageOf, Refusal, wordsOf } from '../base/text.ts'
import type { Context } from './types.ts'

declare module './types.ts' {
  interface Services {
    agentPresets: {
      defaultId?: string
      list(): Promise<Preset[]>
      read?(id: string): Promise<unknown>
      readDocument?(id: string): Promise<{ content?: unknown } | undefined>
      composedPreset?(agent: Context): string | undefined
      standingKeyFor?(id: string): Promise<object>
      acquireScope?(id: string): Promise<{ key: object } & AsyncDisposable>
    }
  }
}

const NO_READER = {
  en: 'This DSH offers no way to read a composition. The preset is not at fault.',
  zh: '此 DSH 没有提供读取组合的方法，问题不在预设本身。',
}
const NONSENSE = {
  en: 'This DSH answered with something that is not a composition. The preset is not at fault.',
  zh: '此 DSH 返回的内容不是组合文本，问题不在预设本身。',
}

/** Every preset, the default marked, without loading any. Undefined in a profile that has no registry. */
export async function listPresets(ctx: Context): Promise<(Preset & { isDefault: boolean })[] | undefined> {
  const registry = ctx.get('agentPresets')
  try {
    return (
      registry && (await registry.list()).map((preset) => ({ ...preset, isDefault: preset.id === registry.defaultId }))
    )
  } catch (error) {
    const why = messageOf(error)
    throw new Refusal({ en: `DSH could not list its presets: ${why}`, zh: `DSH 无法列出预设：${why}` })
  }
}

/** A preset's composition as YAML, or a refusal that tells the host's fault from the preset's. */
export async function readPreset(ctx: Context, { id, path }: Preset): Promise<string> {
  const registry = ctx.get('agentPresets')
  if (!registry?.readDocument && !registry?.read) throw new Refusal(NO_READER)
  let text: unknown
  try {
    if (registry.readDocument) text = (await registry.readDocument(id))?.content
    // `read` parses every preset again to find this one's file, which over a whole roster is quadratic.
    else text = (path && readText(path)) ?? (await registry.read?.(id))
  } catch (error) {
    throw new Refusal(labelled({ en: 'The composition could not be read', zh: '无法读取组合' }, wordsOf(error)))
  }
  if (typeof text !== 'string') throw new Refusal(NONSENSE)
  return text
}

/** Whether borrowing this preset's scope would make DSH run code that is neither its own nor already running. */
export function runsForeignCode(ctx: Context, preset: Preset): boolean {
  return preset.trust !== 'system' && !ctx.get('agentPresets')?.acquireScope
}

/** Runs `use` with the scope that a preset's sessions share. Older hosts load the preset for it; none opens a session. */
export async function withPresetScope<T>(ctx: Context, id: string, use: (scope: object) => Promise<T>): Promise<T> {
  const registry = ctx.get('agentPresets')
  if (registry?.acquireScope) {
    const lease = await registry.acquireScope(id)
    return use(lease.key).finally(() => lease[Symbol.asyncDispose]())
  }
  if (registry?.standingKeyFor) return use(await registry.standingKeyFor(id))
  throw new Refusal({
    en: "This DSH cannot assemble a preset's prompt without a session. Start one, and run /persona there.",
    zh: '此 DSH 无法在没有会话时组装预设的提示词。请新建会话并在其中运行 /persona。',
  })
}
