/** Which lessons a session is given: the project file's and the promoted ones, within the budget, and their withdrawal. */
import { clip, type Kit, type Lang, oneLine, type Session, say, type Text, type Words } from 'dsh-proctor/kit'
import { LESSONS as FILE_KEY } from '../_kit/api/index.ts'
import { digest, labelled, type Values } from '../_kit/base/index.ts'
import { PROJECT_FILE } from '../_kit/proof/index.ts'
import { fitting } from './budget.ts'
import { armFor, recordExposure } from './evaluation.ts'
import { LESSONS, type Lesson, parsed } from './records.ts'
import { state as learning } from './session.ts'
import { optionsOf } from './settings.ts'
import { verifyLesson } from './verifier.ts'
import { idsOf } from './workspace.ts'

/** A lesson from the project file or from the store. */
export interface Teachable {
  id: string
  text: Words
}

/** Where a session stands: the ids of its workspace, and the lessons of its project file that are in force. */
export interface Place {
  ids: readonly [string, string]
  shared: readonly Teachable[]
}

/** Stands in `Given` for the promotion of a project's lesson, which has none. */
const FROM_FILE = 0

/** The promotion of each lesson that a session was given, by the lesson's id. */
type Given = Record<string, number | null>

interface State {
  /** The session has yet to make its first request, in this process or any other. */
  isNew: boolean
  /** The project file's lessons as the turn began, and that turn's number. */
  file?: { turn: number; shared: readonly Teachable[] }
  texts: string[]
}

export const state = (): State => ({ isNew: false, texts: [] })

const message = ({ id, text }: Teachable): Text =>
  labelled({ en: `[proctor] Lesson ${id}`, zh: `[proctor] 经验 ${id}` }, text)
const MESSAGE_ID = /(?<=^\[proctor\] (?:Lesson|经验) )[\da-f]{8}(?=[:：])/gm

const withdrawal = (id: string): Text => ({
  en: `[proctor] Lesson ${id} is withdrawn. Disregard it.`,
  zh: `[proctor] 经验 ${id} 已撤回，请不要再遵循。`,
})

/** The lessons among a project file's values, each with an id that its text decides. */
export function lessonsIn(values: Values = {}): { id: string; text: string }[] {
  return [...new Set((values[FILE_KEY] ?? []) as string[])].map((text) => ({ id: digest(text).slice(0, 8), text }))
}

/** A text as the project file gives it back. */
export const asRead = (text: string): string => text.replaceAll('\u00a0', ' ').trim()

/** Whether a lesson of the project file is this one, in either of its languages. */
export const isCopyOf = (copy: Teachable, { text }: Teachable): boolean =>
  [say(text, 'en'), say(text, 'zh')].some((words) => asRead(words) === copy.text)

/** A session's place, as its project file is on disk now. */
export function placeOf(session: Session): Place {
  const shared = lessonsIn(session.root.settings.readProject().values).filter(({ text }) => !verifyLesson(text))
  return { ids: idsOf(session), shared }
}

/** The lessons in force in a workspace: a person's own for no pattern, then its most frequent patterns first. */
function promoted({ store }: Kit, [id, alias]: Place['ids']): Lesson[] {
  const sql = `${LESSONS} LEFT JOIN lesson_place here ON here.pattern = p.id AND here.workspace = ?
    WHERE status = 'promoted' AND coalesce(scope IN (?, ?), 1)
    ORDER BY p.count > 0, here.count DESC, p.count DESC, promotion DESC`
  return parsed(store.tryAll(sql, id, id, alias))
}

/** What a new session starts with. `copied` are the promoted lessons that it gets as the project's. */
export function openingOf(
  kit: Kit,
  { ids, shared }: Place,
  lang: Lang,
): { shared: Teachable[]; stored: Lesson[]; copied: Lesson[] } {
  const all = promoted(kit, ids)
  const own = all.filter((lesson) => !shared.some((copy) => isCopyOf(copy, lesson)))
  const most = optionsOf(kit.settings).maxPromotedStrategies
  const chosen = fitting<Teachable>([...shared, ...own], (lesson) => message(lesson)[lang], most)
  const given = shared.filter((lesson) => chosen.includes(lesson))
  const copied = all.filter((lesson) => given.some((copy) => isCopyOf(copy, lesson)))
  return { shared: given, stored: own.filter((lesson) => chosen.includes(lesson)), copied }
}

/** Why a lesson of a trusted project file is not among those `given`. */
export function whyLeftOut({ id, text }: { id: string; text: string }, given: readonly Teachable[]): Text | undefined {
  if (given.some((lesson) => lesson.id === id)) return undefined
  return verifyLesson(text) ?? { en: 'The budget for lessons is full.', zh: '经验的预算已满。' }
}

/** The project's lessons for this turn. The person is told at the start of any that the model does not get. */
function sharedFor(kit: Kit, session: Session): readonly Teachable[] {
  const current = session.state(state)
  if (current.file?.turn === session.turn.number) return current.file.shared
  const place = placeOf(session)
  const shared = place.shared.length > 0 ? openingOf(kit, place, session.promptLang).shared : []
  const all = current.isNew && !session.isSubagent ? lessonsIn(session.settings.readProject().values) : []
  const [first, ...others] = all.filter((lesson) => whyLeftOut(lesson, shared))
  if (first) {
    const why = whyLeftOut(first, shared) as Text
    const [quoted, count] = [clip(oneLine(first.text, 200), 40), others.length + 1]
    session.notify({
      en: `The model does not get ${count} of the lessons in ${PROJECT_FILE}, such as "${quoted}". ${why.en}`,
      zh: `${PROJECT_FILE} 中有 ${count} 条经验未提供给模型，例如“${quoted}”。${why.zh}`,
    })
  }
  current.file = { turn: session.turn.number, shared }
  return shared
}

/** The stored lessons that open a session. A subagent draws the same lots as its root, and is no sample of its own. */
function opening(kit: Kit, session: Session): Lesson[] {
  const options = optionsOf(kit.settings)
  const reader = { all: kit.store.tryAll.bind(kit.store) }
  const { stored, copied } = openingOf(kit, placeOf(session), session.promptLang)
  return [...copied, ...stored].filter((lesson) => {
    const isCopied = copied.includes(lesson)
    const arm = isCopied || lesson.cause.written ? 'shown' : armFor(reader, lesson, session.root.id, options)
    if (!session.isSubagent) kit.store.tryWrite((sql) => recordExposure(sql, lesson, session.id, arm))
    return arm !== 'held' && !isCopied
  })
}

/** The lessons that a fork came with, in its copy of the conversation. */
function inherited(session: Session): Given {
  const said = session.agent.said().join('\n')
  const ids = said.match(MESSAGE_ID) ?? []
  const standing = ids.filter((id) => !Object.values(withdrawal(id)).some((notice) => said.includes(notice)))
  return Object.fromEntries(standing.map((id) => [id, null]))
}

/** The texts that should stand in a session's conversation at this step: withdrawals, then lessons. */
export function deliver(kit: Kit, session: Session): string[] {
  const { isNew } = session.state(state)
  const { recurred } = session.state(learning)
  const before = session.recall<Given>('lessons') ?? {}
  const given = isNew ? inherited(session) : { ...before }
  const inFile = sharedFor(kit, session)
  const recurring = (): Lesson[] =>
    promoted(kit, idsOf(session)).filter(
      (lesson) => recurred.has(lesson.pattern) && !inFile.some((copy) => isCopyOf(copy, lesson)),
    )
  const due = isNew ? opening(kit, session) : recurred.size > 0 ? recurring() : []
  recurred.clear()

  const ids = JSON.stringify(Object.keys(given))
  const sql = `${LESSONS} JOIN json_each(?) wanted ON wanted.value = l.id ORDER BY wanted.key`
  const known = ids === '[]' ? [] : parsed<Lesson>(kit.store.tryAll(sql, ids))
  const stands = ({ id, status, promotion }: Lesson): boolean =>
    status === 'promoted' && promotion === (given[id] ?? promotion)
  const standing = new Map([...known.filter(stands), ...due].map((lesson) => [lesson.id, lesson]))
  const shared = inFile.filter((copy) => ![...standing.values()].some((lesson) => isCopyOf(copy, lesson)))
  const withdrawn = [
    ...known.filter((lesson) => !stands(lesson)).map(({ id }) => id),
    ...Object.keys(given).filter((id) => given[id] === FROM_FILE && !inFile.some((lesson) => lesson.id === id)),
  ]
  for (const id of withdrawn) delete given[id]
  for (const { id } of shared) given[id] = FROM_FILE
  for (const { id, promotion } of standing.values()) given[id] = promotion
  if (JSON.stringify(given) !== JSON.stringify(before)) session.remember('lessons', given)
  const texts = [...withdrawn.map(withdrawal), ...[...shared, ...standing.values()].map(message)]
  return texts.map((text) => say(text, session.promptLang))
}

/** Whether new sessions get a promoted lesson at their start, and if not, why. */
export type Reach = 'given' | 'off' | 'no-room'

/** Tells the reach of promoted lessons in a place. */
export function reachIn(kit: Kit, place: Place, lang: Lang): (lesson: Lesson) => Reach {
  if (!optionsOf(kit.settings).enabled) return () => 'off'
  const opened = new Map<string, Lesson[]>()
  return ({ id, scope }) => {
    const there = scope && !place.ids.includes(scope) ? { ids: [scope, scope] as const, shared: [] } : place
    const key = there.ids[0]
    if (!opened.has(key)) {
      const { stored, copied } = openingOf(kit, there, lang)
      opened.set(key, [...stored, ...copied])
    }
    return opened.get(key)?.some((lesson) => lesson.id === id) ? 'given' : 'no-room'
  }
}
