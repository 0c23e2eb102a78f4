/** `.dsh/proctor.yml`. A clone or the agent can write it, so it takes effect only once a person trusts its content. */

import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { Identity } from '../api/session.ts'
import type { Settings } from '../api/setting.ts'
import { CHECKS, type DeclaredCheck, LESSONS, type ProjectFile } from '../api/setting.ts'
import { pua } from '../api/shared-settings.ts'
import { unquote } from '../base/arguments.ts'
import { digest } from '../base/digest.ts'
import { yaml } from '../base/libraries.ts'
import { readText } from '../base/read-text.ts'
import { putValue, type Store } from '../base/store.ts'
import { didYouMean, nearest } from '../base/suggest.ts'
import { both, clip, join as joinWords, printableLine, Refusal, say, type Text } from '../base/text.ts'
import { isMap, type Values } from '../base/values.ts'
import { parseYaml } from '../base/yaml.ts'
import { PROJECT_FILE } from '../proof/facts.ts'
import { readChecks } from './declared-checks.ts'

const UNTRUSTED: Text = {
  en: `Ignoring ${PROJECT_FILE}: it is new or has changed. Read it, then run /proctor trust (in CI, set PROCTOR_TRUST=1).`,
  zh: `已忽略 ${PROJECT_FILE}：该文件是新的或已被修改。请先查看，再运行 /proctor trust（CI 中设置 PROCTOR_TRUST=1）。`,
}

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

function parse(saved: string, settings: Settings): Values {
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
    if (name.trim().toLowerCase() === CHECKS) {
      if (value !== null)
        values[CHECKS] = readChecks(value, (setting, typed, as) => settings.parse(setting, straighten(typed), as))
      continue
    }
    if (name.trim().toLowerCase() === LESSONS) {
      if (value !== null) values[LESSONS] = readLessons(value)
      continue
    }
    const setting = allowed.find(({ project }) => project?.toLowerCase() === name.trim().toLowerCase())
    if (!setting) {
      const problem = {
        en: `it cannot set ${clip(name, 60)}, only ${names.join(', ')}.`,
        zh: `不能设置 ${clip(name, 60)}，只能设置 ${names.join('、')}。`,
      }
      throw new Refusal(joinWords([problem, didYouMean(nearest(name, names))], ' '))
    }
    if (setting.key in values)
      throw new Refusal({ en: `it sets ${setting.project} twice`, zh: `${setting.project} 重复出现` })
    if (value !== null) values[setting.key] = settings.parse(setting, straighten(value), name)
  }
  if (CHECKS in values && pua.verify.key in values)
    throw new Refusal({ en: 'it has both verify and checks; keep one', zh: '同时有 verify 和 checks，请只保留一个' })
  return values
}

/** Reads a workspace's project file, and decides whether it is in force. */
export function readProjectFile({ cwd, workspaceId }: Identity, settings: Settings, store: Store): ProjectFile {
  let asks: Values
  try {
    const text = readText(join(cwd, PROJECT_FILE))
    if (text === undefined && existsSync(join(cwd, '.dsh/proctor.yaml')))
      throw new Refusal({ en: 'it is named proctor.yaml; rename it', zh: '文件名是 proctor.yaml，请改为 proctor.yml' })
    if (text === undefined) return { state: 'absent', values: {} }
    asks = parse(text, settings)
  } catch (error) {
    if (!(error instanceof Refusal)) throw error
    const lead = { en: `Ignoring ${PROJECT_FILE}: `, zh: `已忽略 ${PROJECT_FILE}：` }
    return { state: 'broken', values: {}, problem: both((lang) => lead[lang] + printableLine(say(error.words, lang))) }
  }
  const trusted = process.env.PROCTOR_TRUST === '1' || store.values(`workspace:${workspaceId}`).trusted === digest(asks)
  return trusted
    ? { state: 'trusted', values: asks, checks: asks[CHECKS] as DeclaredCheck[] | undefined, asks }
    : { state: 'untrusted', values: {}, asks, problem: UNTRUSTED }
}

/** Trusts exactly these settings in this workspace, or refuses if that cannot be stored. */
export function trustProjectFile({ workspaceId }: Identity, asks: Values, store: Store): void {
  store.transaction((sql) => putValue(sql, `workspace:${workspaceId}`, 'trusted', digest(asks)))
}
