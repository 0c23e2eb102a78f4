/** Reads `checks:` in the project file: names in order, each a command or `{run, timeout, when}`. */
import { Type } from '@sinclair/typebox'
import { didYouMean, nearest } from '../base/suggest.ts'
import { clip, join, oneLine, Refusal, type Text } from '../base/text.ts'
import { isMap, type Values } from '../base/values.ts'
import type { DeclaredCheck, Setting } from './setting.ts'
import { pua } from './shared-settings.ts'

const MAX_CHECKS = 50
const KEYS = ['run', 'timeout', 'when']

/** Gives the valid value that `typed` stands for, or refuses, calling the setting `name`. */
type Parse = (setting: Setting, typed: unknown, name: string) => unknown

const SHAPE: Text = {
  en: 'checks must be names with their commands, each on an indented line such as "test: npm test"',
  zh: 'checks 应为名称及其命令，每项缩进一行，例如 “test: npm test”',
}

function refuse(name: string, problem: Text): never {
  throw new Refusal({ en: `the check ${name} ${problem.en}`, zh: `检查 ${name} ${problem.zh}` })
}

function readCheck(name: string, given: unknown, parse: Parse): DeclaredCheck {
  const fields: Values = {}
  for (const [typed, value] of Object.entries(isMap(given) ? given : { run: given })) {
    const key = typed.trim().toLowerCase()
    const near = didYouMean(nearest(key, KEYS))
    const unknown = {
      en: `cannot have ${clip(typed, 40)}, only ${KEYS.join(', ')}.`,
      zh: `不能有 ${clip(typed, 40)}，只能有 ${KEYS.join('、')}。`,
    }
    if (!KEYS.includes(key)) refuse(name, join([unknown, near], ' '))
    if (value !== null) fields[key] = value
  }
  const field = (key: string, setting: Setting): unknown =>
    key in fields ? parse(setting, fields[key], `${name}.${key}`) : undefined
  const run = field('run', pua.verify) as string | undefined
  if (!run) refuse(name, { en: 'has no command', zh: '没有命令' })
  const globs = Type.Array(Type.String({ minLength: 1, maxLength: 500 }), { minItems: 1, maxItems: 200 })
  const timeout = field('timeout', pua.verificationTimeout) as number | undefined
  const when = field('when', { ...pua.verify, schema: globs }) as string[] | undefined
  return { name, run, ...(timeout && { timeout }), ...(when && { when }) }
}

/** The checks in their order, or a refusal that names the one at fault. */
export function readChecks(given: unknown, parse: Parse): DeclaredCheck[] {
  if (!isMap(given) || Object.keys(given).length === 0) throw new Refusal(SHAPE)
  const entries = Object.entries(given)
  if (entries.length > MAX_CHECKS)
    throw new Refusal({ en: `it has more than ${MAX_CHECKS} checks`, zh: `检查超过 ${MAX_CHECKS} 项` })
  return entries.map(([typed, value]) => {
    const name = oneLine(typed, 40)
    // A map puts such keys first, whatever their place in the file.
    if (/^\d+$/.test(name)) refuse(name, { en: 'needs a name that is not a number', zh: '的名称不能是纯数字' })
    return readCheck(name, value, parse)
  })
}
