/** The evolver in one session: it learns from the session's failures, and delivers the lessons that stand. */
import { both, type Fact, type Kit, type Session, say, type Text } from 'dsh-proctor/kit'
import type { Step } from '../_kit/shell/index.ts'
import { fitting } from './budget.ts'
import { type Cause, shellCause, toolCause } from './cause.ts'
import { armFor, recordExposure } from './evaluation.ts'
import { type Occasion, recordFailure, recordRemedy, recordVisit } from './learning.ts'
import { phrasesOf } from './purge.ts'
import { findPattern, LESSONS, type Lesson, parsed } from './records.ts'
import { type Attempt, installerIn, remedyIn } from './remedy.ts'
import { optionsOf } from './settings.ts'

/** A failure is looked for in this many later shell commands, to see what gets past it. */
const WATCHED_COMMANDS = 8

/** The promotion of each lesson that a session was given, by the lesson's id. */
type Given = Record<string, number | null>

interface State {
  /** The session has yet to make its first request, in this process or any other. */
  isNew: boolean
  visited: Set<string>
  /** By pattern id. */
  attempts: Map<string, Attempt & { age: number }>
  recurred: Set<string>
  texts: string[]
}

export const state = (): State => ({
  isNew: false,
  visited: new Set(),
  attempts: new Map(),
  recurred: new Set(),
  texts: [],
})

const message = ({ id, text }: Lesson): Text =>
  both((lang) => `[proctor] ${lang === 'en' ? `Lesson ${id}: ` : `经验 ${id}：`}${say(text, lang)}`)
const MESSAGE_ID = /(?<=^\[proctor\] (?:Lesson|经验) )[\da-f]{8}(?=[:：])/gm

const withdrawal = (id: string): Text => ({
  en: `[proctor] Lesson ${id} is withdrawn. Disregard it.`,
  zh: `[proctor] 经验 ${id} 已撤回，请不要再遵循。`,
})

const occasionOf = ({ root }: Session): Occasion => ({ session: root.id, workspace: root.workspaceId, at: Date.now() })

const failedStep = ({ call, judgement }: Fact): Step | undefined =>
  call.plan?.steps.findLast(({ program }) => program === judgement?.failure?.program)

function causeOf(fact: Fact): Cause | undefined {
  const { call, judgement, error } = fact
  if (error) return toolCause(call.tool, error.code)
  if (!judgement?.failure) return undefined
  const check = judgement.checks.find(({ outcome }) => outcome === 'fail')
  return shellCause(judgement.failure, check, failedStep(fact)?.args ?? [], call.plan?.command ?? '')
}

/** Sees whether a call got past one of the session's recent failures. */
function watch(kit: Kit, session: Session, { call, judgement, edit }: Fact, cause: Cause | undefined): void {
  const { attempts } = session.state(state)
  const steps = call.plan?.steps ?? []
  for (const [id, attempt] of attempts) {
    attempt.edited ||= edit !== undefined || steps.some(({ writes }) => writes.length > 0)
    if (!judgement || !call.plan) continue
    const remedy = judgement.outcome === 'unknown' ? undefined : remedyIn(attempt, call.plan, cause)
    if (remedy) kit.store.tryWrite((sql) => recordRemedy(sql, occasionOf(session), id, remedy))
    if (remedy !== undefined || ++attempt.age === WATCHED_COMMANDS) attempts.delete(id)
    else if (!cause) attempt.installer ??= installerIn(steps)
  }
}

export function learn(kit: Kit, session: Session, fact: Fact): void {
  const { visited, attempts, recurred } = session.state(state)
  const { call, judgement } = fact
  const tool = judgement ? 'shell' : toolCause(call.tool, '').tool
  if (!visited.has(tool) && kit.store.tryWrite((sql) => recordVisit(sql, occasionOf(session), tool))) visited.add(tool)
  const cause = causeOf(fact)
  watch(kit, session, fact, cause)
  if (!cause) return
  kit.store.tryWrite((sql) => {
    const id = recordFailure(sql, occasionOf(session), cause, optionsOf(kit.settings))
    if (findPattern(sql, id).cause.purged) kit.store.censor(session.root.id, phrasesOf(cause))
    const step = failedStep(fact)
    if (step) attempts.set(id, { cause, step, age: 0 })
    recurred.add(id)
  })
}

/** The lessons in force in a session's workspace, its most frequent patterns first. */
function promoted({ store }: Kit, { root }: Session): Lesson[] {
  const sql = `${LESSONS} LEFT JOIN lesson_place here ON here.pattern = p.id AND here.workspace = ?
    WHERE status = 'promoted' AND coalesce(scope = ?, 1) ORDER BY here.count DESC, p.count DESC, promotion DESC`
  return parsed(store.tryAll(sql, root.workspaceId, root.workspaceId))
}

/** The lessons that open a session. A subagent draws the same lots as its root, and is no sample of its own. */
function opening(kit: Kit, session: Session): Lesson[] {
  const options = optionsOf(kit.settings)
  const textOf = (lesson: Lesson): string => say(message(lesson), session.promptLang)
  const reader = { all: kit.store.tryAll.bind(kit.store) }
  return fitting(promoted(kit, session), textOf, options.maxPromotedStrategies).filter((lesson) => {
    const arm = armFor(reader, lesson, session.root.id, options)
    if (!session.isSubagent) kit.store.tryWrite((sql) => recordExposure(sql, lesson, session.id, arm))
    return arm !== 'held'
  })
}

/** The lessons that a fork came with, in its copy of the conversation. */
function inherited(session: Session): Given {
  const said = session.agent.said().join('\n')
  const ids = said.match(MESSAGE_ID) ?? []
  const standing = ids.filter((id) => !Object.values(withdrawal(id)).some((notice) => said.includes(notice)))
  return Object.fromEntries(standing.map((id) => [id, null]))
}

/** What stands in this request: the session's lessons as the store has them now, after a notice for each withdrawn. */
export function deliver(kit: Kit, session: Session): string[] {
  const { isNew, recurred } = session.state(state)
  const before = session.recall<Given>('lessons') ?? {}
  const given = isNew ? inherited(session) : { ...before }
  const due = isNew
    ? opening(kit, session)
    : recurred.size > 0
      ? promoted(kit, session).filter(({ pattern }) => recurred.has(pattern))
      : []
  recurred.clear()

  const ids = JSON.stringify(Object.keys(given))
  const sql = `${LESSONS} JOIN json_each(?) wanted ON wanted.value = l.id ORDER BY wanted.key`
  const known = ids === '[]' ? [] : parsed<Lesson>(kit.store.tryAll(sql, ids))
  const stands = ({ id, status, promotion }: Lesson): boolean =>
    status === 'promoted' && promotion === (given[id] ?? promotion)
  const withdrawn = known.filter((lesson) => !stands(lesson))
  const standing = new Map([...known.filter(stands), ...due].map((lesson) => [lesson.id, lesson]))
  for (const { id } of withdrawn) delete given[id]
  for (const { id, promotion } of standing.values()) given[id] = promotion
  if (JSON.stringify(given) !== JSON.stringify(before)) session.remember('lessons', given)
  const texts = [...withdrawn.map(({ id }) => withdrawal(id)), ...[...standing.values()].map(message)]
  return texts.map((text) => say(text, session.promptLang))
}
