/** The flavors: the built-in ones, and those that a user adds as YAML files in the plugin's folder. */
import { readdirSync } from 'node:fs'
import { join as joinPath } from 'node:path'
import { both, clip, join, oneLine, Refusal, type Text } from 'dsh-proctor/kit'
import {
  didYouMean,
  estimateTokens,
  folded,
  isMap,
  nearest,
  parseYaml,
  readText,
  sentences,
} from '../_kit/base/index.ts'
import builtIn from './flavors.yml'

export interface Flavor {
  id: string
  emoji: string
  name: Text
  aliases?: readonly string[]
  tone?: Text
  /** The method in a few words. */
  motto?: Text
  method: Text
  steps: readonly Text[]
}

export const BUILT_IN_FLAVORS: readonly Flavor[] = builtIn

/** The names that unlock the flavor, which no flavor may take. */
export const AUTO_NAMES = ['auto', '自动']

/** The value that leaves the gate and pressure with no persona, and its other names. */
export const NONE = 'none'
export const NONE_NAMES = [NONE, '无', '无味']

const MAX_FILES = 50
const MAX_FILE_CHARS = 16_000
const MAX_ITEMS = 5
/** The most estimated tokens in each field, or in each item of a list, so that a user's flavor keeps to the budgets. */
const LIMITS = { id: 12, emoji: 6, name: 6, aliases: 12, tone: 20, method: 50, steps: 25 }
const FLAVOR_FILE = /^([^.].*)\.ya?ml$/i

type Field = keyof typeof LIMITS

/** A flavor's marker: `🔴『Huawei』`. */
export function markerOf({ emoji, name }: Flavor): Text {
  return both((lang) => `${emoji}『${name[lang]}』`)
}

/** Every spelling that selects a flavor, folded as typed values are. */
export function namesOf({ id, name, aliases = [] }: Flavor): string[] {
  const names = [id, name.en, name.zh, `${name.zh}味`, ...aliases]
  return [...new Set(names.map(folded))]
}

/** A flavor as the model reads it: its method and tone, and its steps if there is room for them. */
export function describeFlavor({ method, tone, steps }: Flavor, withSteps: boolean): Text {
  const listed = withSteps ? steps.map((step) => join(['-', step], ' ')) : []
  return join([sentences(method, tone), ...listed])
}

function lineOf(field: Field, value: unknown): string {
  const line = typeof value === 'string' || typeof value === 'number' ? oneLine(String(value), MAX_FILE_CHARS) : ''
  if (!line) throw new Refusal({ en: `"${field}" must be text`, zh: `“${field}”应为文本` })
  const [size, limit] = [estimateTokens(line), LIMITS[field]]
  if (size <= limit) return line
  throw new Refusal({
    en: `"${field}" is too long: about ${size} tokens, and the limit is ${limit}`,
    zh: `“${field}”太长：约 ${size} token，上限为 ${limit}`,
  })
}

/** A map's filled entries under their known keys, in whatever letter case they were written. */
function entriesOf<Key extends string>(map: object, keys: readonly Key[]): Partial<Record<Key, unknown>> {
  const entries = Object.entries(map).map(([written, value]) => {
    const key = written.trim().toLowerCase()
    if (keys.includes(key as Key)) return [key, value]
    const shown = clip(written, 40)
    const unknown = {
      en: `"${shown}" is not one of its keys (${keys.join(', ')})`,
      zh: `“${shown}”不是可用的键（${keys.join('、')}）`,
    }
    throw new Refusal(join([unknown, didYouMean(nearest(key, keys))], { en: '. ', zh: '。' }))
  })
  return Object.fromEntries(entries.filter(([, value]) => value !== null && value !== ''))
}

/** One line for both languages, or `{en, zh}`, where either stands in for the other. */
function textOf(field: Field, value: unknown): Text {
  const { en, zh } = isMap(value) ? entriesOf(value, ['en', 'zh']) : { en: value, zh: value }
  return { en: lineOf(field, en ?? zh), zh: lineOf(field, zh ?? en) }
}

function listOf(field: Field, value: unknown): unknown[] {
  const items = [value].flat().filter((item) => item != null)
  if (items.length <= MAX_ITEMS) return items
  throw new Refusal({ en: `"${field}" can have at most ${MAX_ITEMS} items`, zh: `“${field}”最多 ${MAX_ITEMS} 项` })
}

/** The file is prose, so the spaces of pasted text and a Chinese keyboard's colon after a key can mean only one thing. */
function tidy(source: string): string {
  const key = new RegExp(`^( *(?:${Object.keys(LIMITS).join('|')}|en|zh))：`, 'gim')
  return source
    .replace(/\r\n?/g, '\n')
    .replace(/\p{Zs}/gu, ' ')
    .replace(key, '$1: ')
}

/** Reads a user's flavor file, whose name without its extension is `stem`, or refuses with what is wrong in it. */
export function parseFlavor(stem: string, source: string): Flavor {
  if (source.length > MAX_FILE_CHARS) {
    throw new Refusal({ en: `it has more than ${MAX_FILE_CHARS} characters`, zh: `超过 ${MAX_FILE_CHARS} 个字符` })
  }
  const document = parseYaml(tidy(source))
  const fields = isMap(document) ? entriesOf(document, Object.keys(LIMITS) as Field[]) : {}
  if (fields.method === undefined) {
    throw new Refusal({
      en: 'it needs a line "method: <how to work>"',
      zh: '需要一行“method: <工作方法>”',
    })
  }
  const id = lineOf('id', fields.id ?? stem)
  return {
    id: folded(id).replaceAll(' ', '-'),
    emoji: lineOf('emoji', fields.emoji ?? '🎭'),
    name: fields.name === undefined ? both(() => id) : textOf('name', fields.name),
    aliases: listOf('aliases', fields.aliases).flatMap((item) =>
      lineOf('aliases', item)
        .split(/[,，、]/)
        .flatMap((alias) => alias.trim() || []),
    ),
    tone: fields.tone === undefined ? undefined : textOf('tone', fields.tone),
    method: textOf('method', fields.method),
    steps: listOf('steps', fields.steps).map((step) => textOf('steps', step)),
  }
}

/** Where a user's flavor files go. */
export function flavorFolder(home: string): string {
  return joinPath(home, 'flavors')
}

function skipped(path: string, why: Refusal['words']): Text {
  return join([{ en: `Skipped the flavor ${path}: `, zh: `已跳过味道 ${path}：` }, why], '')
}

/** Every flavor as the folder is now, and a line for each file that was skipped. */
export function readFlavors(home: string): { flavors: Flavor[]; problems: Text[] } {
  const folder = flavorFolder(home)
  const flavors = [...BUILT_IN_FLAVORS]
  const problems: Text[] = []
  let files: string[] = []
  try {
    files = readdirSync(folder).filter((file) => FLAVOR_FILE.test(file))
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException
    if (code !== 'ENOENT')
      problems.push(skipped(folder, { en: `it cannot be read (${code})`, zh: `无法读取（${code}）` }))
  }
  for (const file of files.sort().slice(0, MAX_FILES)) {
    const path = joinPath(folder, file)
    try {
      const source = readText(path)
      if (source === undefined) throw new Refusal({ en: 'it is not a file', zh: '它不是文件' })
      const flavor = parseFlavor(file.replace(FLAVOR_FILE, '$1'), source)
      const taken = new Set([...AUTO_NAMES, ...NONE_NAMES, ...flavors.flatMap(namesOf)])
      const clash = namesOf(flavor).find((name) => taken.has(name))
      if (clash) throw new Refusal({ en: `the name "${clash}" is taken`, zh: `名称“${clash}”已被占用` })
      flavors.push(flavor)
    } catch (error) {
      if (!(error instanceof Refusal)) throw error
      problems.push(skipped(path, error.words))
    }
  }
  if (files.length > MAX_FILES) {
    const why = { en: `only the first ${MAX_FILES} files are read`, zh: `只读取前 ${MAX_FILES} 个文件` }
    problems.push(skipped(joinPath(folder, files[MAX_FILES] ?? ''), why))
  }
  return { flavors, problems }
}
