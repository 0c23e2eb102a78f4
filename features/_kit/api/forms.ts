/** What a feature's endpoints need to serve a page: its session, and settings as a form shows them. */

import { Type } from '@sinclair/typebox'
import { Refusal, sentences, type Text, type Words } from '../base/text.ts'
import { ASLEEP } from './endpoint.ts'
import type { Kit } from './feature.ts'
import type { Session } from './session.ts'
import { choicesOf, LAYERS, type Layer, type Setting, storable } from './setting.ts'

/** A text that may be longer than this gets a text area. */
const MAX_LINE_CHARS = 200

export type FieldKind = 'switch' | 'choice' | 'number' | 'line' | 'area'

/** Edits by key, as typed; `null` restores the inherited value. */
export type Edits = Record<string, string | null>

/** One setting as a form shows it. Values are text, as a person would type them. */
export interface Item extends Pick<Setting, 'key' | 'panel' | 'label' | 'help'> {
  kind: FieldKind
  choices?: readonly { value: string; label?: Words }[]
  placeholder?: Words
  /** The value set at the form's own layer. */
  own: string | null
  inherited: string
  /** The layer that `inherited` comes from. */
  from: Text
}

/** The schema of a session's id in an endpoint's input. */
export const sessionId = () => Type.String({ maxLength: 200 })

/** The schema of a form's edits: values as typed by key, in which `null` restores one. */
export const edits = () =>
  Type.Record(Type.String(), Type.Union([Type.String({ maxLength: 128 * 1024 }), Type.Null()]), { maxProperties: 200 })

/** The live session that the page names. The page answers this refusal by waking the session and asking again. */
export function sessionOf(kit: Kit, id: string): Session {
  const session = kit.sessions.get(id)
  if (session) return session
  throw new Refusal(ASLEEP)
}

/** Reads every field of a form. If `read` refuses any, the form is refused with the reason for each. */
export function readFields<Key extends string, Field, Value>(
  fields: Record<Key, Field>,
  read: (field: Field, key: Key) => Value,
): Record<string, Value> {
  const values: Record<string, Value> = {}
  const refused: Record<string, Words> = {}
  for (const key of Object.keys(fields) as Key[]) {
    try {
      values[key] = read(fields[key], key)
    } catch (error) {
      if (!(error instanceof Refusal)) throw error
      refused[key] = error.words
    }
  }
  if (Object.keys(refused).length > 0) throw new Refusal(sentences(...Object.values(refused)), refused)
  return values
}

/** The value for one of a form's edits, or a refusal that calls the setting by its label. A list has an item a line. */
export function readEdit({ settings }: Kit, key: string, typed: string | null): unknown {
  const setting = settings.find(key)
  if (typed === null) return null
  const given = setting.schema.type === 'array' ? typed.split('\n').flatMap((line) => line.trim() || []) : typed
  return storable(settings.parse(setting, given, setting.label), setting.label)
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
