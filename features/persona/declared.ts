/** Puts what a composition declares into words: the persona's values, its sections, where they land, what is amiss. */
import { clip, join, oneLine, type Text } from 'dsh-proctor/kit'
import { describeRefused, fill, SESSION_VARIABLES, type Vocabulary } from '../_kit/api/index.ts'
import { didYouMean, isMap, nearest, type Values } from '../_kit/base/index.ts'
import { type Composition, expressionOf, type Row, writeRows } from './composition.ts'

export interface Field {
  key: string
  label: Text
  /** As the composition carries it; absent when it is not set. */
  value?: string
  help: Text
}

export interface Section {
  name: string
  order: string
  text: string
  enabled: string
  shadows: boolean
}

export interface Place {
  name: string
  order: number
  /** The preset puts it there. */
  own: boolean
  /** A complete persona removes it. */
  dropped: boolean
}

export interface Declared {
  /** The values of each persona row that is not disabled. */
  personas: Field[][]
  sections: Section[]
  placement: Place[]
  preview: string
  warnings: Text[]
}

const TEXT_KEYS = ['text', 'prefix', 'suffix']
const DEFAULTS: Values = { complete: false, includeRuntimeContext: true }
const FIRST_PARTY = /^(?:deployment|harness|plan|tools?):/
const MAX_WARNINGS = 20

const FIELDS: Record<string, Pick<Field, 'label' | 'help'>> = {
  text: {
    label: { en: 'Text', zh: '文本' },
    help: { en: "Stands in for the deployment's persona.", zh: '取代部署默认的人设。' },
  },
  prefix: {
    label: { en: 'Prefix', zh: '前缀' },
    help: { en: "Stands in for the deployment's persona prefix.", zh: '取代部署默认的人设前缀。' },
  },
  suffix: {
    label: { en: 'Suffix', zh: '后缀' },
    help: { en: "Comes after DSH's own guidance.", zh: '位于 DSH 自带的指引之后。' },
  },
  complete: {
    label: { en: 'Complete mode', zh: '完整模式' },
    help: { en: 'Whether the persona is the whole system prompt.', zh: '人设是否就是整个系统提示词。' },
  },
  includeRuntimeContext: {
    label: { en: 'Runtime context', zh: '运行时上下文' },
    help: { en: 'Whether sessions are told the sandbox and approval state.', zh: '是否向会话提供沙箱与审批状态。' },
  },
}

const COMPLETE: Text = {
  en: "Complete mode is on: this persona replaces every other section of the system prompt, dsh-proctor's too.",
  zh: '完整模式已开启：此人设会取代系统提示词的其余所有段落，包括 dsh-proctor 的。',
}
const DISABLED: Text = {
  en: 'A disabled row is left out here; the composition shows it.',
  zh: '已禁用的行不在此列出，可在组合原文中查看。',
}

const KINDS: Record<string, [string, string]> = {
  string: ['text', '文本'],
  boolean: ['true or false', ' true 或 false'],
  number: ['a number', '数字'],
  list: ['a list', '列表'],
  map: ['lines of "key: value"', '“键: 值” 形式'],
}

/** A value as text: a string as it is, an expression with its tag, anything else as JSON. */
function show(value: unknown): string {
  const expression = expressionOf(value)
  if (expression !== undefined) return `!!js ${expression}`
  return typeof value === 'string' ? value : (JSON.stringify(value) ?? '')
}

const mapOf = (value: unknown): Values => (isMap(value) && expressionOf(value) === undefined ? value : {})

/** What is amiss with one value, which should be of the kind named. */
function checkValue(where: string, value: unknown, kind: string): Text | undefined {
  if (expressionOf(value) !== undefined) {
    return {
      en: `${where} is a !!js expression: its source is shown, not its value.`,
      zh: `${where} 是 !!js 表达式：显示的是源码，不是它的值。`,
    }
  }
  if (value == null) return undefined
  const actual = Array.isArray(value) ? 'list' : isMap(value) ? 'map' : typeof value
  if (actual === kind)
    return typeof value === 'string' ? describeRefused(where, fill(value, SESSION_VARIABLES).refused) : undefined
  const found = clip(JSON.stringify(value), 60)
  const [en, zh] = KINDS[kind] ?? []
  return { en: `${where} should be ${en}, but is ${found}.`, zh: `${where} 应为${zh}，实际是 ${found}。` }
}

function checkRow({ config, off }: Row, name: string): (Text | false | undefined)[] {
  const maybe = {
    en: `A !!js expression decides whether the ${name} row is disabled.`,
    zh: `${name} 行是否禁用由 !!js 表达式决定。`,
  }
  return [off === 'maybe' && maybe, checkValue(`${name} config`, config, 'map')]
}

/** The warning for a key of the persona that stands somewhere else. */
function misplaced(key: string, where: Text): Text {
  return {
    en: `${key} is misplaced ${where.en}: it belongs directly under the persona row's config.`,
    zh: `${key} 的位置不对，写在了${where.zh}：它应直接位于人设行的 config 之下。`,
  }
}

/** Finds the persona's keys beside its `config`, and its switches indented into its text. */
function checkIndentation({ source, config }: Row, used: readonly string[]): Text[] {
  const text = TEXT_KEYS.map((key) => mapOf(config)[key]).join('\n')
  const isInText = (key: string): boolean => new RegExp(`^[ \\t]*${key}: *(?:true|false) *$`, 'm').test(text)
  return [
    ...used
      .filter((key) => key in source)
      .map((key) => misplaced(key, { en: 'beside config', zh: '与 config 同级的位置' })),
    ...Object.keys(DEFAULTS)
      .filter(isInText)
      .map((key) => misplaced(key, { en: 'inside the text', zh: '文本内部' })),
  ]
}

/** Finds `complete` on a row or a section that is no persona. Another plugin's `config` may have a key of that name. */
function checkStrayComplete(values: Values): Text | false {
  const name = oneLine(show(values.id ?? values.name), 60)
  const where = name ? { en: `in ${name}`, zh: ` ${name} 中` } : { en: 'outside the persona row', zh: '人设行之外' }
  return values.complete != null && misplaced('complete', where)
}

function checkPersona(row: Row, used: readonly string[]): (Text | false | undefined)[] {
  const values = mapOf(row.config)
  const [needed = ''] = used
  const missing = { en: `This DSH needs ${needed} in the persona row.`, zh: `此版本的 DSH 要求人设行包含 ${needed}。` }
  return [
    values.complete === true && COMPLETE,
    ...checkRow(row, 'persona'),
    ...checkIndentation(row, used),
    values[needed] == null && expressionOf(row.config) === undefined && missing,
    ...Object.entries(values).map(([key, value]) => {
      if (used.includes(key)) return checkValue(key, value, TEXT_KEYS.includes(key) ? 'string' : 'boolean')
      if (TEXT_KEYS.includes(key)) {
        return {
          en: `${key} is for other releases: this DSH ignores it.`,
          zh: `${key} 用于其他版本，此 DSH 会忽略它。`,
        }
      }
      const name = oneLine(key, 60)
      const unknown = { en: `The persona row has an unknown key: ${name}.`, zh: `人设行含有未知的键：${name}。` }
      return join([unknown, didYouMean(nearest(name, used))], ' ')
    }),
  ]
}

function fieldsOf({ config }: Row, used: readonly string[]): Field[] {
  const values = mapOf(config)
  return Object.entries(FIELDS).flatMap(([key, words]) => {
    const value = values[key] ?? (expressionOf(config) === undefined ? DEFAULTS[key] : config)
    if (!used.includes(key) && values[key] == null) return []
    return [{ key, ...words, ...(value === undefined ? {} : { value: show(value) }) }]
  })
}

function checkSection(entry: unknown, index: number): (Text | false | undefined)[] {
  const values = mapOf(entry)
  const where = typeof values.name === 'string' ? oneLine(values.name, 60) : `sections[${index}]`
  if (values !== entry) return [checkValue(where, entry ?? '', 'map')]
  const kinds = { name: 'string', order: 'number', text: 'string', enabled: 'boolean' }
  return Object.entries(kinds).map(([key, kind]) => {
    if (values.enabled === false) return undefined
    if (values[key] != null || key === 'enabled') return checkValue(`${where} ${key}`, values[key], kind)
    return { en: `${where} has no ${key}.`, zh: `${where} 缺少 ${key}。` }
  })
}

function place(personas: readonly Row[], entries: readonly Values[], vocabulary: Vocabulary): Place[] {
  const complete = personas.some(({ config }) => mapOf(config).complete === true)
  const places = new Map([...vocabulary.orders].map(([name, order]) => [name, { order, own: false }]))
  for (const name of personas.length > 0 ? vocabulary.persona : []) {
    places.set(name, { order: vocabulary.orders.get(name) ?? 0, own: true })
  }
  for (const { name, order, enabled } of entries) {
    if (typeof name === 'string' && typeof order === 'number' && enabled !== false)
      places.set(name, { order, own: true })
  }
  return [...places]
    .map(([name, where]) => ({ name, ...where, dropped: complete && name !== vocabulary.persona[0] }))
    .sort((a, b) => a.order - b.order || (vocabulary.split && a.name < b.name ? -1 : 0))
}

/** Describes a composition as this host would read it. */
export function describeComposition(composition: Composition, vocabulary: Vocabulary): Declared {
  const used = [...(vocabulary.split ? ['prefix', 'suffix'] : ['text']), ...Object.keys(DEFAULTS)]
  const personas = composition.personas.filter(({ off }) => off !== true)
  const registrars = composition.registrars.filter(({ off }) => off !== true)
  const lists = registrars.map(({ config }) => mapOf(config).sections)
  const entries: unknown[] = lists.filter(Array.isArray).flat()
  const maps = entries.filter((entry): entry is Values => mapOf(entry) === entry)
  const several = {
    en: `There are ${personas.length} persona rows, so no one of them is the persona. DSH accepts only one.`,
    zh: `共有 ${personas.length} 个人设行，无法确定哪一个才是人设。DSH 只接受一个。`,
  }
  const found = [
    personas.length > 1 && several,
    ...personas.flatMap((row) => checkPersona(row, used)),
    ...registrars.flatMap((row) => checkRow(row, 'prompt-sections')),
    ...composition.others.map(({ source, off }) => off !== true && checkStrayComplete(source)),
    ...registrars.map(({ source, config }) => checkStrayComplete({ ...mapOf(config), ...source })),
    ...maps.map(checkStrayComplete),
    ...lists.map((list) => checkValue('sections', list, 'list')),
    ...entries.flatMap(checkSection),
    [...composition.personas, ...composition.registrars].some(({ off }) => off === true) && DISABLED,
  ]
  const warnings = [...new Map(found.flatMap((words) => (words ? [[words.en, words] as const] : []))).values()]
  const more = warnings.splice(MAX_WARNINGS).length
  if (more > 0) warnings.push({ en: `And ${more} more.`, zh: `另有 ${more} 条。` })
  const rows = [...personas, ...registrars]
  return {
    personas: personas.map((row) => fieldsOf(row, used)),
    sections: maps.map(({ name, order, text, enabled }) => ({
      name: show(name),
      order: show(order),
      text: show(text),
      enabled: show(enabled ?? true),
      shadows: enabled !== false && (vocabulary.orders.has(show(name)) || FIRST_PARTY.test(show(name))),
    })),
    placement: place(personas, maps, vocabulary),
    preview: rows.length > 0 ? writeRows(rows) : '',
    warnings,
  }
}
