/** Reads what `.dsh/proctor.yml` asks for. Whether that is in force is for the caller to say. */
import { resolve } from 'node:path'
import { unquote } from '../base/arguments.ts'
import { yaml } from '../base/libraries.ts'
import { readText } from '../base/read-text.ts'
import { didYouMean, nearest } from '../base/suggest.ts'
import { clip, join, Refusal } from '../base/text.ts'
import { isMap, type Values } from '../base/values.ts'
import { parseYaml } from '../base/yaml.ts'
import { PROJECT_FILE, type ProjectCheck } from '../proof/facts.ts'
import { filesIn, type Originals } from '../proof/project-files.ts'
import { SOLE_CHECK } from '../proof/wording.ts'
import { readChecks } from './declared-checks.ts'
import { CHECKS, type DeclaredCheck, LESSONS, type Settings } from './setting.ts'
import { pua } from './shared-settings.ts'

/** The settings that there are, and the way to read a value for one. */
export type Known = Pick<Settings, 'all' | 'parse'>

/** Curly quotes from a word processor are plain characters to YAML, but no command or glob begins with one. */
function straighten(value: unknown): unknown {
  const one = (item: unknown): unknown => (typeof item === 'string' && /^[“‘]/.test(item) ? unquote(item) : item)
  return Array.isArray(value) ? value.map(one) : one(value)
}

/** Refuses what YAML would quietly read as something else: it drops a leading `!`, and makes a tab of `"C:\tools"`. */
function refuseTraps(text: string): void {
  const { CST, Lexer } = yaml()
  let previous = ''
  for (const token of new Lexer().lex(text)) {
    const type = previous === CST.SCALAR ? 'scalar' : CST.tokenType(token)
    previous = token
    const escapes = type === 'double-quoted-scalar' && /\\\S/.test(token.replace(/\\[\\"]/g, ''))
    if (!escapes && type !== 'tag' && type !== 'alias' && type !== 'anchor') continue
    const [sign, shown] = [escapes ? '\\' : token[0], clip(token, 60)]
    throw new Refusal({
      en: `YAML gives the ${sign} in ${shown} a meaning of its own; put the whole value in single quotes`,
      zh: `${shown} 中的 ${sign} 在 YAML 里有特殊含义，请用单引号括起整个值`,
    })
  }
}

/** The texts under `lessons:`. To YAML an unquoted "Tests: run make first" is a map, so it is put together again. */
function readLessons(given: unknown): string[] {
  return (Array.isArray(given) ? given : [given]).flatMap((item: unknown) => {
    const [pair, ...more] = isMap(item) ? Object.entries(item) : []
    const text = pair && more.length === 0 && typeof pair[1] === 'string' ? pair.join(': ') : (item ?? '')
    if (typeof text === 'string') return text.trim() || []
    throw new Refusal({
      en: 'lessons must be a list of texts, each on an indented line such as "- Run make before ctest."',
      zh: 'lessons 应为文本列表，每项缩进一行，例如 “- 先运行 make，再运行 ctest。”',
    })
  })
}

function parse(saved: string, settings: Known): Values {
  // Text copied from a page has no-break spaces, which part no words for YAML or a shell.
  const text = saved.replace(/\r\n?/g, '\n').replaceAll('\u00a0', ' ')
  refuseTraps(text)
  const allowed = settings.all.filter((setting) => setting.project)
  const names = [CHECKS, ...allowed.map((setting) => setting.project ?? ''), LESSONS]
  const document = parseYaml(text) ?? {}
  if (!isMap(document)) {
    throw new Refusal({
      en: 'it must be lines such as "verify: npm test", with a plain colon and a space after it',
      zh: '每行应形如 “verify: npm test”，使用半角冒号并在其后加空格',
    })
  }
  const values: Values = {}
  for (const [name, value] of Object.entries(document)) {
    const key = name.trim().toLowerCase()
    if (key === CHECKS) {
      if (value !== null)
        values[CHECKS] = readChecks(value, (setting, typed, as) => settings.parse(setting, straighten(typed), as))
      continue
    }
    if (key === LESSONS) {
      if (value !== null) values[LESSONS] = readLessons(value)
      continue
    }
    const setting = allowed.find(({ project }) => project?.toLowerCase() === key)
    if (!setting) {
      const problem = {
        en: `it cannot set ${clip(name, 60)}, only ${names.join(', ')}.`,
        zh: `不能设置 ${clip(name, 60)}，只能设置 ${names.join('、')}。`,
      }
      throw new Refusal(join([problem, didYouMean(nearest(name, names))], ' '))
    }
    if (setting.key in values)
      throw new Refusal({ en: `it sets ${setting.project} twice`, zh: `${setting.project} 重复出现` })
    if (value !== null) values[setting.key] = settings.parse(setting, straighten(value), name)
  }
  if (CHECKS in values && pua.verify.key in values)
    throw new Refusal({ en: 'it has both verify and checks; keep one', zh: '同时有 verify 和 checks，请只保留一个' })
  return values
}

/** What a folder's project file asks for, or asked on the base. Undefined if there is none; it refuses a broken one. */
export function readAsks(folder: string, settings: Known, originals?: Originals): Values | undefined {
  const { has, read } = filesIn(folder, originals)
  const path = resolve(folder, PROJECT_FILE)
  const text = originals?.has(path) ? (has(path) ? read(path) : undefined) : readText(path)
  if (text === undefined && has('.dsh/proctor.yaml'))
    throw new Refusal({ en: 'it is named proctor.yaml; rename it', zh: '文件名是 proctor.yaml，请改为 proctor.yml' })
  return text === undefined ? undefined : parse(text, settings)
}

/** The checks that a project file asks for. `timeout` is for those to which it gives none. */
export function checksIn(asks: Values, timeout: number): ProjectCheck[] {
  const sole = asks[pua.verify.key] ? [{ name: SOLE_CHECK, run: String(asks[pua.verify.key]) }] : []
  const seconds = Number(asks[pua.verificationTimeout.key] ?? timeout)
  return ((asks[CHECKS] as DeclaredCheck[] | undefined) ?? sole).map((check) => ({ timeout: seconds, ...check }))
}
