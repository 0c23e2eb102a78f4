/** Checks what the features declare. The build fails on any problem, and a dropped-in file that has one is skipped. */

import { Check } from '@sinclair/typebox/value'
import type { Feature } from '../api/feature.ts'
import { PANELS, type Setting } from '../api/setting.ts'
import { pua } from '../api/shared-settings.ts'
import { isText, type Text } from '../base/text.ts'
import { isMap } from '../base/values.ts'

/** What a feature, a section or a guidance may be called. */
export const KEBAB_CASE = /^[a-z][a-z0-9]*(?:-[a-z0-9]+)*$/

const COMMAND_NAME = /^[a-z][a-z0-9_-]*(?: [^\sA-Z]+)?$/

/** The problem of the second feature that declares something under one name. */
export const clash = (what: string, owner: string): Text => ({
  en: `${what} is already declared by ${owner}`,
  zh: `${what} 已由 ${owner} 声明`,
})

function* malformedCommands(commands: Feature['commands']): Generator<Text> {
  if (commands === undefined) return
  if (!Array.isArray(commands)) return yield { en: 'commands must be an array', zh: 'commands 必须是数组' }
  for (const command of commands) {
    const { name, aliases = [], usage = '', about, run } = command ?? {}
    if (typeof run !== 'function' || !isText(about))
      yield {
        en: `command ${name} needs run() and about: { en, zh }`,
        zh: `命令 ${name} 需要 run() 和 about: { en, zh }`,
      }
    else if (!Array.isArray(aliases) || typeof usage !== 'string') {
      yield {
        en: `command ${name} needs a list for aliases and a string for usage`,
        zh: `命令 ${name} 的 aliases 必须是列表，usage 必须是字符串`,
      }
    } else {
      for (const line of [name, ...aliases].filter((one) => typeof one !== 'string' || !COMMAND_NAME.test(one)))
        yield {
          en: `command name "${line}" must be one or two lower-case words`,
          zh: `命令名“${line}”必须是一到两个小写单词`,
        }
    }
  }
}

function hasValidDefault({ schema }: Setting): boolean {
  try {
    return Check(schema, schema.default)
  } catch {
    // TypeBox throws for a schema that it did not make.
    return false
  }
}

function* malformedSettings(settings: Feature['settings']): Generator<Text> {
  if (settings === undefined) return
  if (!isMap(settings)) return yield { en: 'settings must be an object', zh: 'settings 必须是对象' }
  for (const setting of Object.values(settings)) {
    const { key, panel, label, help, project = '' } = setting ?? {}
    if (typeof key !== 'string' || !/^\w+\.\w+$/.test(key) || !isText(label) || !isText(help)) {
      yield {
        en: `setting ${key} needs a key like group.name, and label and help in en and zh`,
        zh: `设置 ${key} 需要形如 group.name 的 key，以及含 en 和 zh 的 label 与 help`,
      }
    } else if (!PANELS.includes(panel)) {
      const panels = PANELS.join(', ')
      yield { en: `setting ${key} needs a panel, one of ${panels}`, zh: `设置 ${key} 的 panel 必须是 ${panels} 之一` }
    } else if (!hasValidDefault(setting)) {
      yield {
        en: `setting ${key} needs a valid default, in a schema made with Type`,
        zh: `设置 ${key} 需要用 Type 构造的 schema，且带有合法的 default`,
      }
    } else if (typeof project !== 'string')
      yield { en: `setting ${key} needs a string for project`, zh: `设置 ${key} 的 project 必须是字符串` }
  }
}

function* malformed(name: string, feature: Feature): Generator<Text> {
  const { apply, commands, ui, settings } = feature
  if (!KEBAB_CASE.test(name)) yield { en: 'its name must be in kebab-case', zh: '文件名必须是 kebab-case' }
  if ('default' in feature)
    yield { en: 'it must use named exports, not a default one', zh: '必须使用具名导出，不能用默认导出' }
  else if ((apply ?? commands ?? ui) === undefined)
    yield { en: 'it must export apply, commands or ui', zh: '必须导出 apply、commands 或 ui' }
  for (const [what, value] of Object.entries({ apply, ui })) {
    if (value !== undefined && typeof value !== 'function')
      yield { en: `${what} must be a function`, zh: `${what} 必须是函数` }
  }
  yield* malformedCommands(commands)
  yield* malformedSettings(settings)
}

/** The names that a feature's exports take. Keys are looked up in any letter case, so they clash in any. */
function namesOf({ commands = [], settings = {} }: Feature): string[] {
  return [
    ...commands.flatMap(({ name, aliases = [] }) => [name, ...aliases].map((line) => `command /${line}`)),
    ...Object.values(settings).flatMap(({ key, project }) => [
      `setting ${key}`,
      ...(project ? [`project key ${project}`] : []),
    ]),
  ]
}

/** The features accepted so far, by the names of their commands and settings. */
export class Catalog {
  readonly #owners = new Map<string, string>()

  constructor() {
    this.add('the kit', { settings: pua })
  }

  /** What is malformed in a feature or, if nothing is, what clashes with itself or the accepted ones. */
  problemsOf(name: string, feature: Feature): Text[] {
    const problems = [...malformed(name, feature)]
    if (problems.length > 0) return problems
    const own = new Map<string, string>()
    return namesOf(feature).flatMap((what) => {
      const owner = this.#owners.get(what.toLowerCase()) ?? own.get(what.toLowerCase())
      own.set(what.toLowerCase(), name)
      return owner ? clash(what, owner) : []
    })
  }

  /** Accepts a feature that has no problem. */
  add(owner: string, feature: Feature): void {
    for (const what of namesOf(feature)) this.#owners.set(what.toLowerCase(), owner)
  }
}

/** Every malformed export and every clash of names, each as one line that begins with the feature's file. */
export function findProblems(features: Record<string, Feature>, fileOf = (name: string): string => name): string[] {
  const catalog = new Catalog()
  return Object.entries(features).flatMap(([name, feature]) => {
    const problems = catalog.problemsOf(name, feature)
    if (problems.length === 0) catalog.add(fileOf(name), feature)
    return problems.map(({ en }) => `${fileOf(name)}: ${en}`)
  })
}

/** The shared settings, then each feature's own. */
export function declaredSettings(features: Record<string, Feature>): Setting[] {
  return [pua, ...Object.values(features).map(({ settings }) => settings ?? {})].flatMap(Object.values<Setting>)
}
