/** The host's side of the browser kit: what every page needs, whichever features there are. */
import { type Static, type TSchema, Type } from '@sinclair/typebox'
import type { FeatureState, Kit } from '../feature.ts'
import type { Runtime } from '../runtime.ts'
import type { Session } from '../session.ts'
import { pua } from '../settings/shared.ts'
import { type Lang, Refusal } from '../text.ts'

export interface PageInfo {
  /** The pinned language by session id, with the default under the empty string. */
  pins: Record<string, Lang | null>
  /** The first words of the plugin's commands. */
  commands: string[]
}

const pinOf = (value: unknown): Lang | null => (value === 'auto' ? null : value === 'en' ? 'en' : 'zh')

/** The schema of a session's id in an endpoint's input. */
export const sessionId = () => Type.String({ maxLength: 200 })

/** The live session that the page names, or a refusal. */
export function sessionOf(kit: Kit, id: string): Session {
  const session = kit.sessions.get(id)
  if (session) return session
  throw new Refusal({
    en: 'This session is not open in DSH. Reload the page.',
    zh: '此会话未在 DSH 中打开，请刷新页面。',
  })
}

/** Tells the page its language and our commands, and tells a session the page's language. */
export function pageEndpoint({ settings, sessions, commands, host }: Runtime): {
  feature: FeatureState
  input: TSchema
  handler(input: unknown): PageInfo
} {
  const input = Type.Object({ sessionId: sessionId(), lang: Type.Union([Type.Literal('en'), Type.Literal('zh')]) })
  function handler({ sessionId, lang }: Static<typeof input>): PageInfo {
    settings.reload()
    const session = sessions.get(sessionId)
    if (session) session.fallbackLang = lang
    return {
      pins: {
        '': pinOf(settings.lookup(pua.language.key).value),
        ...(session && { [sessionId]: pinOf(session.get(pua.language)) }),
      },
      commands: commands.roots().flatMap(({ name }) => (host.takenCommands.includes(name) ? [] : name)),
    }
  }
  return { feature: { name: 'page' }, input, handler }
}
