/** The endpoints of the settings page. */
import { type Kit, type Lang, type Session, sessionId, sessionOf, Type } from 'dsh-proctor/kit'
import { minuteOf } from '../_kit/base/index.ts'
import { placeOf, reachIn } from './delivery.ts'
import { describeEntry, describeEvaluation } from './describe.ts'
import {
  ADD,
  type Detail,
  FOLDERS,
  LESSON_PAGE,
  type LessonRow,
  MOVE,
  ONE_LESSON,
  PATTERN_PAGE,
  type PatternRow,
  PURGE,
  SHARE,
} from './endpoints.ts'
import { evaluate } from './evaluation.ts'
import { addLesson } from './proposing.ts'
import { purge } from './purge.ts'
import { findLesson, historyOf, type Lesson, listLessons, listPatterns, type Pattern, wasShared } from './records.ts'
import { refuseStale, review } from './review.ts'
import { optionsOf } from './settings.ts'
import { share } from './share.ts'
import { MOVES, STATUSES } from './states.ts'
import { describeRemedy, titleOf } from './wording.ts'
import { isHere } from './workspace.ts'

/** The open top-level sessions: those of a lesson's own workspace first, and then the latest first. */
function sessionsFor(kit: Kit, { scope, origin }: Lesson): Session[] {
  const open = [...kit.sessions.values()].filter(({ isSubagent }) => !isSubagent).reverse()
  const isOwn = (session: Session): boolean => isHere(session, scope ?? origin)
  return [...open.filter(isOwn), ...open.filter((session) => !isOwn(session))]
}

/** A lesson for the page. Its reach is that in its own workspace, with the project file if a session is open there. */
function rowOf(kit: Kit, lesson: Lesson): LessonRow {
  const row = { ...lesson, title: titleOf(lesson.cause) }
  if (lesson.status !== 'promoted') return row
  const id = lesson.scope ?? lesson.origin
  const [session] = sessionsFor(kit, lesson)
  const place =
    session && (id === '' || isHere(session, id)) ? placeOf(session) : { ids: [id, id] as const, shared: [] }
  const reach = (lang: Lang) => reachIn(kit, place, lang)(lesson)
  return { ...row, reach: { en: reach('en'), zh: reach('zh') } }
}

function detailOf(kit: Kit, lesson: Lesson): Detail {
  const { store } = kit
  const isMeasured = lesson.promotion !== null && !lesson.cause.written
  const evaluation = isMeasured ? evaluate(store, lesson, optionsOf(kit.settings)) : undefined
  return {
    lesson: rowOf(kit, lesson),
    recurrence: evaluation && { evaluation, lines: describeEvaluation(evaluation) },
    history: historyOf(store, lesson.id).map(describeEntry),
    wasShared: wasShared(store, lesson.id),
  }
}

/** Registers them all. */
export function serve(kit: Kit): void {
  const { store } = kit
  const oneOf = <Name extends string>(names: Record<Name, unknown>) =>
    Type.Union((Object.keys(names) as Name[]).map((name) => Type.Literal(name)))
  const id = Type.String({ pattern: '^[0-9a-f]{8}$' })
  const words = Type.String({ maxLength: 100_000 })
  const revision = Type.Integer()
  const query = Type.Object({
    offset: Type.Integer({ minimum: 0, maximum: 1e9 }),
    limit: Type.Integer({ minimum: 1, maximum: 100 }),
    search: Type.String({ maxLength: 200 }),
    status: Type.Optional(oneOf(STATUSES)),
  })
  const order = Type.Object({
    id,
    move: oneOf(MOVES),
    revision,
    words: Type.Optional(words),
    here: Type.Optional(Type.Boolean()),
  })

  kit.rpc(LESSON_PAGE, query, (input) => {
    const { rows, total } = listLessons(store, input)
    return { total, rows: rows.map((lesson) => rowOf(kit, lesson)) }
  })
  kit.rpc(PATTERN_PAGE, query, (input) => {
    const { rows, total } = listPatterns(store, input)
    const worded = (row: Pattern): PatternRow => ({
      ...row,
      title: titleOf(row.cause),
      seen: `${minuteOf(row.first)} – ${minuteOf(row.last)}`,
      reach: row.status === 'promoted' ? rowOf(kit, findLesson(store, row.proposal ?? '')).reach : undefined,
      advice: row.remedy ? describeRemedy(row.remedy) : undefined,
    })
    return { total, rows: rows.map(worded) }
  })
  kit.rpc(ONE_LESSON, Type.Object({ id }), (input) => detailOf(kit, findLesson(store, input.id)))
  kit.rpc(PURGE, Type.Object({ id }), (input) => purge(store, input.id))
  kit.rpc(MOVE, order, ({ id, move, revision, words, here }) => {
    const scope = (here && findLesson(store, id).origin) || undefined
    return detailOf(kit, store.transaction((sql) => review(sql, { id, move, revision, words, scope })).lesson)
  })
  kit.rpc(ADD, Type.Object({ words, pattern: Type.Optional(id) }), (input) =>
    rowOf(kit, store.transaction((sql) => addLesson(sql, input)).lesson),
  )
  kit.rpc(FOLDERS, Type.Object({ id }), (input) =>
    sessionsFor(kit, findLesson(store, input.id))
      .filter(({ cwd }, at, all) => all.findIndex((other) => other.cwd === cwd) === at)
      .map((session) => ({ sessionId: session.id, path: session.cwd })),
  )
  kit.rpc(SHARE, Type.Object({ id, revision, sessionId: sessionId(), lang: oneOf({ en: 0, zh: 0 }) }), (input) => {
    refuseStale(findLesson(store, input.id), input.revision)
    return share(kit, sessionOf(kit, input.sessionId), input.id, input.lang)
  })
}
