/** One setting: how a feature declares it, and how a typed value becomes a valid one. */
import type { TSchema } from '@sinclair/typebox'
import { Check } from '@sinclair/typebox/value'
import { holdsSecret } from '../base/redact.ts'
import { didYouMean, nearest } from '../base/suggest.ts'
import { clip, folded, join, Refusal, say, type Text, type Words } from '../base/text.ts'
import type { Values } from '../base/values.ts'
import type { ProjectCheck } from '../proof/facts.ts'
import type { Originals } from '../proof/project-files.ts'

/** The groups of the settings form, in order. */
export const PANELS = ['basics', 'prompt', 'voice', 'verification', 'ponytail', 'router', 'evolver', 'other'] as const

export type Panel = (typeof PANELS)[number]

/** Where a value can come from, weakest first. */
export const LAYERS = {
  'built-in': { en: 'built-in', zh: '内置' },
  config: { en: 'row config', zh: '插件行配置' },
  saved: { en: 'saved default', zh: '已保存的默认值' },
  project: { en: 'project file', zh: '项目文件' },
  parent: { en: 'parent session', zh: '父会话' },
  session: { en: 'session', zh: '本会话' },
} satisfies Record<string, Text>

export type Layer = keyof typeof LAYERS

export interface Choice {
  value: string
  label?: Words
  /** Other spellings that select it. */
  aliases?: readonly string[]
}

export interface Setting<Schema extends TSchema = TSchema> {
  /** Its place in the row's `config`, such as `pua.verify`. */
  key: string
  /** A boolean, number, string, union of string literals or array of strings, with a `default`. */
  schema: Schema
  panel: Panel
  label: Text
  help: Text
  /** The allowed strings, when they have labels or are known only at run time. `home` is the plugin's folder. */
  choices?(home: string): readonly Choice[]
  /** One value for the whole DSH home: a session cannot override it. */
  global?: boolean
  /** Its key in `.dsh/proctor.yml`, if a project may set it. */
  project?: string
}

const TRUE = /^(?:true|on|yes|开|开启|是)$/i
const FALSE = /^(?:false|off|no|关|关闭|否)$/i

/** The strings that a setting may take, if it is a choice. */
export function choicesOf({ schema, choices }: Setting, home: string): readonly Choice[] | undefined {
  return choices?.(home) ?? (schema.anyOf as { const: string }[] | undefined)?.map((one) => ({ value: one.const }))
}

/** What a setting allows, in words. */
export function allowed(setting: Setting, home: string): Text {
  const { type, minimum, maximum, maxLength, maxItems, items } = setting.schema
  const choices = choicesOf(setting, home)?.map(({ value }) => value)
  if (choices) return { en: `one of ${choices.join(', ')}`, zh: `${choices.join('、')} 之一` }
  if (type === 'boolean') return { en: 'true or false', zh: 'true 或 false' }
  if (type === 'array' && maxItems && items.maxLength) {
    return {
      en: `a list of at most ${maxItems} strings, each of at most ${items.maxLength} characters`,
      zh: `最多 ${maxItems} 项的列表，每项不超过 ${items.maxLength} 个字符`,
    }
  }
  if (type === 'array') return { en: 'a list of strings', zh: '字符串列表' }
  if (type === 'string')
    return { en: `text of at most ${maxLength} characters`, zh: `不超过 ${maxLength} 个字符的文本` }
  return {
    en: `a ${type === 'integer' ? 'whole ' : ''}number from ${minimum} to ${maximum}`,
    zh: `${minimum} 到 ${maximum} 之间的${type === 'integer' ? '整数' : '数'}`,
  }
}

const QUOTED = /["'“‘][^"'“”‘’\n]+["'”’]/g
const AS_JSON = new RegExp(String.raw`^\s*\[\s*(?:${QUOTED.source}\s*(?:[,，]\s*)?)*\]\s*$`)

/** The items of a typed list. A comma inside a glob's brackets, as in `src/{a, b}.js`, parts nothing. */
function splitList(text: string): string[] {
  if (AS_JSON.test(text)) return text.match(QUOTED)?.map((item) => item.slice(1, -1)) ?? []
  const items = ['']
  let depth = 0
  for (const piece of text.split(/(\n|,[^\S\n]|,$|，|[{}[\]()])/m)) {
    if (/^[{[(]$/.test(piece)) depth++
    else if (/^[}\])]$/.test(piece)) depth = Math.max(0, depth - 1)
    else if (piece === '\n') depth = 0
    if (depth === 0 && /^(?:\n|,\s?|，)$/.test(piece)) items.push('')
    else items[items.length - 1] += piece
  }
  return items.flatMap((item) => item.trim() || [])
}

function coerce(setting: Setting, value: unknown, choices: readonly Choice[] | undefined): unknown {
  const { type } = setting.schema
  // YAML reads a bare `true` as a boolean, though it is also a command, and some parsers read `on` and `off` so too.
  if (typeof value === 'boolean' && choices) return coerce(setting, value ? 'on' : 'off', choices)
  if (typeof value === 'boolean' && type === 'string') return String(value)
  if (typeof value !== 'string') return choices ? undefined : value
  const word = folded(value)
  if (choices) {
    const names = (choice: Choice): string[] => [choice.value, ...(choice.aliases ?? [])]
    return choices.find((choice) => names(choice).some((name) => name.toLowerCase() === word))?.value
  }
  if (type === 'boolean') return TRUE.test(word) ? true : FALSE.test(word) ? false : value
  if (type === 'integer' || type === 'number') return /^-?\d+(?:\.\d+)?$/.test(word) ? Number(word) : value
  if (type === 'array') return splitList(value)
  return value.trim()
}

/** A wrong value, briefly. Only its top is shown, since it may be nested without end. */
export function show(value: unknown): string {
  let seen = 0
  const top = (_key: string, inner: unknown): unknown =>
    seen++ > 0 && inner && typeof inner === 'object' ? '…' : inner
  return clip(JSON.stringify(value, top) ?? String(value), 80)
}

/** The valid value that `typed` stands for, or a refusal naming the setting (as `name`), the value and the rule. */
export function parseSetting(setting: Setting, typed: unknown, home: string, name: Words = setting.key): unknown {
  const choices = choicesOf(setting, home)
  const value = coerce(setting, typed, choices)
  if (value !== undefined && Check(setting.schema, value)) return value
  const shown = show(typed)
  const rule = allowed(setting, home)
  const near = typeof typed === 'string' ? nearest(typed, choices?.map(({ value }) => value) ?? []) : undefined
  const problem = {
    en: `cannot be ${shown}: it must be ${rule.en}.`,
    zh: `不能是 ${shown}，可用的值：${rule.zh}。`,
  }
  throw new Refusal(join([about(name, problem), didYouMean(near)], ' '))
}

/** A sentence about a setting. Chinese has a space only after a name that ends in Latin letters. */
export function about(name: Words, rest: Text): Text {
  return join([name, rest], { en: ' ', zh: /[!-~]$/.test(say(name, 'zh')) ? ' ' : '' })
}

/** A value that may be stored. Redacting a command would break it, so one that needs redacting is refused. */
export function storable(value: unknown, name: Words): unknown {
  if (!holdsSecret(String(value))) return value
  throw new Refusal(
    about(name, {
      en: 'seems to hold a secret, which would be stored. Read the secret from a file or a variable instead.',
      zh: '似乎含有密钥，而设置会被存储。请改为从文件或环境变量读取。',
    }),
  )
}

/** A setting's value, and the layer that it comes from. */
export interface Layered {
  value: unknown
  layer: Layer
}

/** The layers that every session shares: built-in defaults, the row's `config`, and the user's saved defaults. */
export interface Settings {
  readonly all: readonly Setting[]
  /** Keys in the row's `config` that are ignored, since no feature that is running declares them. */
  readonly unused: readonly string[]
  /** Built-in values that are known only at run time, by key. Each takes the place of its schema's default. */
  readonly builtIn: Values
  /** The saved defaults could not be read when they were last needed. */
  readonly isIncomplete: boolean
  /** The setting with this key in any letter case, or a refusal that suggests one. */
  find(key: string): Setting
  /** The valid value that `typed` stands for, or a refusal that calls the setting `name`. */
  parse(setting: Setting, typed: unknown, name?: Words): unknown
  /** A setting's value before any project or session has a say. `below` leaves out the saved defaults too. */
  lookup(key: string, below?: 'saved'): Layered
  /** Picks up defaults that another process has saved. While the store cannot be read, the last known ones hold. */
  reload(): void
  /** Saves defaults for every session; `null` removes one. */
  save(patch: Values): void
}

export type DeclaredCheck = Omit<ProjectCheck, 'timeout'> & { timeout?: number }

export interface ProjectFile {
  state: 'absent' | 'trusted' | 'untrusted' | 'broken'
  /** The settings in force: none unless the file is trusted. */
  values: Values
  /** The checks in force, where it has `checks:`. A missing timeout is the setting's. */
  checks?: DeclaredCheck[]
  /** What the file asks for, in force or not. */
  asks?: Values
  /** Why it is being ignored. */
  problem?: Text
}

/** The layers that are one session's own: its project's file and its overrides. */
export interface SessionSettings {
  /** This session's own settings, by key. */
  readonly overrides: Values
  lookup(key: string): Layered
  /** What a setting would be without this session's override. */
  inherited(key: string): Layered
  /** `.dsh/proctor.yml` as it is on disk now, or with `originals`, as it was on the base. */
  readProject(originals?: Originals): ProjectFile
  /** Puts the project file in force, or says why it is ignored. */
  loadProject(): ProjectFile
  /** Reads the project file as the next task will. Work under way, or a paused Loop, keeps the one that it began with. */
  refreshProject(): void
  /** Trusts exactly these settings of the project file in this workspace, or refuses if that cannot be stored. */
  trustProject(asks: Values): void
}

/** The key of a project's checks, in its file and in `ProjectFile.asks`. */
export const CHECKS = 'checks'
/** The key of a project's lessons, a list of texts, in its file and in `ProjectFile.values` and `asks`. */
export const LESSONS = 'lessons'
