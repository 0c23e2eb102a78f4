/** The host's side of the browser kit: what every page needs, whichever features there are. */
import { type Static, type TSchema, Type } from '@sinclair/typebox'
import { type Lang, Refusal, type Text } from '../base/text.ts'
import type { Runtime } from '../runtime/runtime.ts'
import type { Session } from '../runtime/session.ts'
import { ASLEEP } from '../ui/dsh.ts'
import type { FieldKind, FieldProps } from '../ui/form.ts'
import type { FeatureState, Kit } from './feature.ts'
import { choicesOf, LAYERS, type Layer, type Setting } from './setting.ts'
import { pua } from './shared-settings.ts'

/** A text that may be longer than this gets a text area. */
const MAX_LINE_CHARS = 200

/** One setting as a form shows it. Values are text, as a person would type them. */
export interface Item
  extends Pick<Setting, 'key' | 'panel' | 'label' | 'help'>,
    Pick<FieldProps, 'kind' | 'choices' | 'placeholder'> {
  /** The value set at the form's own layer. */
  own: string | null
  inherited: string
  /** The layer that `inherited` comes from. */
  from: Text
}

export interface PageInfo {
  /** The pinned language by session id, with the default under the empty string. */
  pins: Record<string, Lang | null>
  /** The first words of the plugin's commands. */
  commands: string[]
}

const pinOf = (value: unknown): Lang | null => (value === 'auto' ? null : value === 'en' ? 'en' : 'zh')

/** The schema of a session's id in an endpoint's input. */
export const sessionId = () => Type.String({ maxLength: 200 })

/** The schema of a form's edits: values as typed by key, in which `null` restores one. */
export const draft = () =>
  Type.Record(Type.String(), Type.Union([Type.String({ maxLength: 128 * 1024 }), Type.Null()]), { maxProperties: 200 })

/** The live session that the page names. The page answers this refusal by waking the session and asking again. */
export function sessionOf(kit: Kit, id: string): Session {
  const session = kit.sessions.get(id)
  if (session) return session
  throw new Refusal(ASLEEP)
}

/** Runs one of the plugin's commands for the page, which shows its error as a refusal. */
export async function runFor(kit: Kit, id: string, line: string): Promise<string> {
  const { kind, text } = await kit.run(sessionOf(kit, id), line)
  if (kind === 'error') throw new Refusal(text)
  return text
}

function kindOf({ schema }: Setting): FieldKind {
  if (schema.type === 'boolean') return 'switch'
  if (schema.type === 'integer' || schema.type === 'number') return 'number'
  return schema.maxLength <= MAX_LINE_CHARS ? 'line' : 'area'
}

const asTyped = (value: unknown): string => (Array.isArray(value) ? value.join('\n') : String(value))

/** A setting for a form, given its value at the form's own layer, if it has one, and the one that it inherits. */
export function itemOf(kit: Kit, setting: Setting, own: unknown, below: { value: unknown; layer: Layer }): Item {
  const { key, panel, label, help } = setting
  const choices = choicesOf(setting, kit.host.home)?.map(({ value, label }) => ({ value, label }))
  return {
    key,
    panel,
    label,
    help,
    kind: choices ? 'choice' : kindOf(setting),
    choices,
    placeholder: setting.schema.type === 'array' ? { en: 'One item a line', zh: '每行一项' } : undefined,
    own: own === undefined ? null : asTyped(own),
    inherited: asTyped(below.value),
    from: LAYERS[below.layer],
  }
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
    else if (sessionId) throw new Refusal(ASLEEP)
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
