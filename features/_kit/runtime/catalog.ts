/** Checks what the features declare. The build fails on any problem, naming the file. */

import { Check } from '@sinclair/typebox/value'
import type { Feature } from '../api/feature.ts'
import type { Setting } from '../api/setting.ts'
import { pua } from '../api/shared-settings.ts'

const isText = (value: unknown): boolean =>
  ['en', 'zh'].every((lang) => typeof (value as Record<string, unknown> | undefined)?.[lang] === 'string')

/** Every malformed export and every clash of names, each as one line that begins with the feature's file. */
export function findProblems(features: Record<string, Feature>, fileOf = (name: string): string => name): string[] {
  const problems: string[] = []
  const owners = new Map(Object.values(pua).map(({ key }) => [`setting ${key}`, 'the kit']))

  for (const [name, { apply, commands, ui, settings, ...others }] of Object.entries(features)) {
    const file = fileOf(name)
    const need = (ok: unknown, problem: string): boolean => Boolean(ok) || problems.push(`${file}: ${problem}`) < 0
    const claim = (what: string): void => {
      need(!owners.has(what), `${what} is already declared by ${owners.get(what)}`)
      owners.set(what, file)
    }
    need(/^[a-z][a-z0-9-]*$/.test(name), 'its name must be in kebab-case')
    need(apply ?? commands ?? ui, 'it must export apply, commands or ui')
    need(!('default' in others), 'it must use named exports, not a default one')
    need(apply === undefined || typeof apply === 'function', 'apply must be a function')
    need(ui === undefined || typeof ui === 'function', 'ui must be a function')

    for (const command of need(Array.isArray(commands ?? []), 'commands must be an array') ? (commands ?? []) : []) {
      const whole = typeof command?.run === 'function' && isText(command.about)
      if (!need(whole, `command ${command?.name} needs run() and about: { en, zh }`)) continue
      for (const line of [command.name, ...(command.aliases ?? [])]) {
        const valid = typeof line === 'string' && /^[a-z][a-z0-9_-]*(?: [^\sA-Z]+)?$/.test(line)
        if (need(valid, `command name "${line}" must be one or two lower-case words`)) claim(`command /${line}`)
      }
    }
    for (const setting of Object.values(settings ?? {})) {
      const whole = /^\w+\.\w+$/.test(setting?.key) && setting.panel && isText(setting.label) && isText(setting.help)
      if (!need(whole, `setting ${setting?.key} needs a key like group.name, a panel, and label and help in en and zh`))
        continue
      need(
        setting.schema && Check(setting.schema, setting.schema.default),
        `setting ${setting.key} needs a valid default`,
      )
      claim(`setting ${setting.key}`)
    }
  }
  return problems
}

/** The shared settings, then each feature's own. */
export function declaredSettings(features: Record<string, Feature>): Setting[] {
  return [pua, ...Object.values(features).map(({ settings }) => settings ?? {})].flatMap(Object.values<Setting>)
}
