/** Writes a promoted lesson into `lessons:` in the project file, leaving the rest of the file as it was. */
import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join as joinPath } from 'node:path'
import { join, type Kit, type Lang, Refusal, type Session, say, type Text, type Words } from 'dsh-proctor/kit'
import { LESSONS as KEY } from '../_kit/api/index.ts'
import { digest, messageOf, readText, yaml } from '../_kit/base/index.ts'
import { PROJECT_FILE, realTarget } from '../_kit/proof/index.ts'
import { asRead, isCopyOf, lessonsIn, openingOf, placeOf, whyLeftOut } from './delivery.ts'
import { describeStatus, OFF } from './describe.ts'
import { findLesson } from './records.ts'
import { audit } from './review.ts'
import { optionsOf } from './settings.ts'

/** In double quotes a backslash has a meaning, for which the project file is refused. */
const STYLE = { lineWidth: 0, singleQuote: true, blockQuote: 'literal' } as const

const COMMIT: Text = {
  en: 'Commit the file. Colleagues get the lesson once they run /proctor trust, and CI with PROCTOR_TRUST=1.',
  zh: '请提交该文件。同事运行 /proctor trust 后即可获得这条经验；CI 中请设置 PROCTOR_TRUST=1。',
}
const UNTRUSTED: Text = {
  en: 'The file is not trusted here, so none of it is in force: read it, then run /proctor trust.',
  zh: '该文件在此处尚未被信任，其内容均未生效：请先查看，再运行 /proctor trust。',
}

/** A project file's text with one more lesson. Lines are only added, unless its lessons are not a plain list. */
export function withLesson(saved: string, lesson: string): string {
  const { isMap, isNode, isScalar, isSeq, parseDocument, stringify } = yaml()
  const text = saved.replace(/\r\n?/g, '\n').replace(/(?<=[^\n])$/, '\n')
  const document = parseDocument(text.replaceAll('\u00a0', ' '))
  const { contents } = document
  const pairs = isMap(contents) ? contents.items : []
  const pair = pairs.find(({ key }) => isScalar(key) && String(key.value).trim().toLowerCase() === KEY)
  const list = pair?.value
  const column = (at: number): number => at - text.lastIndexOf('\n', at - 1) - 1
  const indented = (lines: string, by: number): string => lines.replace(/^(?=.)/gm, ' '.repeat(by))
  const item = stringify([lesson], STYLE)
  const after = (end: number, lines: string): string => {
    const at = end === 0 ? 0 : text.indexOf('\n', end - 1) + 1
    return text.slice(0, at) + lines + text.slice(at)
  }

  /** The text with one more entry in brackets that end at `end`, laid out like the entry before it. */
  function appended(entry: (margin: string) => string, end: number, last?: [start: number, end: number]): string {
    if (!last) return text.slice(0, end - 1) + entry('') + text.slice(end - 1)
    const margin = /\n *$/.exec(text.slice(0, last[0]))?.[0] ?? ''
    const at = text.slice(0, last[1]).trimEnd().length
    return `${text.slice(0, at)},${margin || ' '}${entry(margin)}${text.slice(at)}`
  }

  /** The same for a file in JSON's style, which stays JSON unless the lesson needs single quotes. */
  function addedInBraces(end: number): string | undefined {
    const quoted = /^.*\\.*$/.test(lesson) ? `'${lesson.replaceAll("'", "''")}'` : JSON.stringify(lesson)
    const span = (from: unknown, to = from): [number, number] | undefined =>
      isNode(from) && isNode(to) && from.range && to.range ? [from.range[0], to.range[1]] : undefined
    if (isSeq(list) && list.range) return appended(() => quoted, list.range[1], span(list.items.at(-1)))
    const entry = (margin: string): string => `"${KEY}": [${margin && margin + margin.slice(1)}${quoted}${margin}]`
    return pair ? undefined : appended(entry, end, span(pairs.at(-1)?.key, pairs.at(-1)?.value))
  }

  function added(): string {
    const isJson = isMap(contents) && contents.flow && /^\{\s*["}]|^\{ *\n/.test(text.slice(contents.range?.[0]))
    const json = isJson && addedInBraces(contents.range?.[1] ?? 0)
    if (json) return json
    const margin = isMap(contents) && contents.range ? column(contents.range[0]) : 0
    const isBlock = !isMap(contents) || !contents.flow
    if (isBlock && !pair) {
      const end = text.search(/^\.\.\.\s*$/m)
      return after(end < 0 ? text.length : end, indented(`${KEY}:\n${indented(item, 2)}`, margin))
    }
    if (isSeq(list) && !list.flow && list.range)
      return after(
        (list.items.at(-1) as typeof list).range?.[1] ?? list.range[1],
        indented(item, column(list.range[0])),
      )
    if (isBlock && isScalar(list) && list.source === '' && list.range)
      return after(list.range[0], indented(item, margin + 2))
    if (isSeq(list)) document.addIn([pair?.key], lesson)
    else
      document.set(
        pair?.key ?? KEY,
        document.createNode([...(list && !(isScalar(list) && list.value === null) ? [list] : []), lesson]),
      )
    if (isSeq(list) && isBlock) list.flow = false
    return document.toString(STYLE)
  }
  return saved.includes('\r\n') ? added().replaceAll('\n', '\r\n') : added()
}

function notWritten(why: Words): Refusal {
  return new Refusal(join([{ en: `${PROJECT_FILE} was not written: `, zh: `未写入 ${PROJECT_FILE}：` }, why], ''))
}

/** Adds the text to the session's project file. A file that was in force stays so; one that was not does not become so. */
function write(session: Session, text: string): void {
  const { cwd, settings } = session
  const path = joinPath(cwd, PROJECT_FILE)
  const { state, asks = {} } = settings.readProject()
  if (realTarget(path) !== joinPath(realTarget(cwd), PROJECT_FILE))
    throw notWritten({ en: 'it is behind a link.', zh: '它位于链接之后。' })
  const saved = readText(path) ?? ''
  try {
    mkdirSync(dirname(path), { recursive: true })
    writeFileSync(path, withLesson(saved, text))
  } catch (error) {
    throw notWritten(messageOf(error))
  }
  const now = settings.readProject().asks ?? {}
  const sorted = (values: object): string => digest(Object.entries(values).sort())
  if (sorted(now) !== sorted({ ...asks, [KEY]: [...((asks[KEY] ?? []) as string[]), text] })) {
    writeFileSync(path, saved)
    throw notWritten({
      en: 'the lesson would not read back the same. Add it by hand.',
      zh: '写入后读回的内容不一致，请手动添加。',
    })
  }
  // The variable trusts any file for one run, which must not be stored as the person's word.
  if (state === 'absent' || (state === 'trusted' && process.env.PROCTOR_TRUST !== '1')) settings.trustProject(now)
  settings.refreshProject()
}

/** Shares a promoted lesson in a session's workspace, in `lang` unless a person wrote it, and says what follows. */
export function share(kit: Kit, session: Session, typed: string, lang: Lang): Words {
  const lesson = findLesson(kit.store, typed)
  const { id, status } = lesson
  if (status !== 'promoted') {
    const is = describeStatus(status)
    throw new Refusal({
      en: `Only a promoted lesson can be shared, and ${id} is ${is.en}.`,
      zh: `只能共享已启用的经验，而 ${id} 的状态为 ${is.zh}。`,
    })
  }
  const file = session.settings.readProject()
  if (file.state === 'broken')
    throw new Refusal(join([{ en: 'Mend the project file first.', zh: '请先修正项目文件。' }, file.problem], ' '))
  const isThere = lessonsIn(file.asks).some((copy) => isCopyOf(copy, lesson))
  const text = asRead(say(lesson.text, lang))
  if (!isThere) {
    // A change made during a turn would be taken for the agent's work.
    if ([...kit.sessions.values()].some(({ cwd, agent }) => cwd === session.cwd && agent.running))
      throw notWritten({
        en: 'the agent is working there. Share it when the turn ends.',
        zh: '代理正在该工作区工作，请在本轮结束后再共享。',
      })
    write(session, text)
    const entry = { at: Date.now(), actor: 'person', action: 'share', status, session: session.id, note: text } as const
    kit.store.tryWrite((sql) => audit(sql, id, entry))
  }
  const { state, asks } = session.settings.readProject()
  const copy = lessonsIn(asks).find((one) => isCopyOf(one, lesson))
  const leftOut = copy && whyLeftOut(copy, openingOf(kit, placeOf(session), lang).shared)
  return join([
    isThere
      ? { en: `${id} is already in ${PROJECT_FILE}; nothing changed.`, zh: `${id} 已在 ${PROJECT_FILE} 中，没有变化。` }
      : { en: `${id} is written to ${PROJECT_FILE}: ${text}`, zh: `已将 ${id} 写入 ${PROJECT_FILE}：${text}` },
    state === 'trusted'
      ? leftOut && join([{ en: 'New sessions do not get it.', zh: '新会话不会获得它。' }, leftOut], ' ')
      : UNTRUSTED,
    COMMIT,
    !optionsOf(kit.settings).enabled && OFF,
  ])
}
