/** The evolver in one session: it records the session's failures, and proposes what its recoveries show. */
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { Fact, Kit, Session } from 'dsh-proctor/kit'
import { peekText } from '../_kit/base/index.ts'
import { type Cause, shellCause, toolCause } from './cause.ts'
import { type Occasion, recordFailure, recordVisit } from './learning.ts'
import { proposeForLack, proposeRemedy, retract } from './proposing.ts'
import { phrasesOf } from './purge.ts'
import { findPattern } from './records.ts'
import { type Attempt, type Ending, failedStep, Recoveries } from './recovery.ts'
import { optionsOf } from './settings.ts'
import { lessonOfLack } from './wording.ts'
import { workspaceOf } from './workspace.ts'

const DECLARATIONS = [
  'package.json',
  'pyproject.toml',
  'requirements.txt',
  'requirements-dev.txt',
  'setup.py',
  'setup.cfg',
  'Gemfile',
  'go.mod',
  'Cargo.toml',
]
const MAX_FILES_READ = 50

interface State {
  visited: Set<string>
  /** The patterns that have failed since the last step. */
  recurred: Set<string>
  /** Subagents use their root's, since they work on the same source. */
  recoveries: Recoveries
}

export const state = (): State => ({
  visited: new Set(),
  recurred: new Set(),
  recoveries: new Recoveries(),
})

const occasionOf = (session: Session): Occasion => ({
  session: session.root.id,
  workspace: workspaceOf(session),
  at: Date.now(),
})

function causeOf(fact: Fact, root: string): Cause | undefined {
  const { call, judgement, error } = fact
  if (error) return toolCause(call.tool, error.code)
  if (!judgement?.failure) return undefined
  const check = judgement.checks.find(({ outcome }) => outcome === 'fail')
  return shellCause(judgement.failure, check, failedStep(fact)?.args ?? [], call.plan?.command ?? '', root)
}

function record({ store, settings }: Kit, session: Session, ending: Ending): void {
  const { attempt } = ending
  const { proposal } = attempt
  if (ending.how === 'remedy')
    store.tryWrite((sql) => proposeRemedy(sql, occasionOf(session), attempt, ending, optionsOf(settings)))
  if (ending.how === 'edit' && proposal) store.tryWrite((sql) => retract(sql, occasionOf(session), proposal))
}

/** Records a call's failure, and proposes the remedy of each failure that the call gets past. */
export function learn(kit: Kit, session: Session, fact: Fact): void {
  const { visited, recurred } = session.state(state)
  const { recoveries } = session.root.state(state)
  const { source } = session.work
  const cause = causeOf(fact, session.cwd)
  for (const ending of recoveries.see(fact, cause, source, session.cwd)) record(kit, session, ending)
  // The plugin's own run of a check can show a recovery, but its failures are not the agent's.
  if (fact.by !== 'agent') return
  const tool = fact.judgement ? 'shell' : toolCause(fact.call.tool, '').tool
  if (!visited.has(tool) && kit.store.tryWrite((sql) => recordVisit(sql, occasionOf(session), tool))) visited.add(tool)
  if (!cause) return
  kit.store.tryWrite((sql) => {
    const id = recordFailure(sql, occasionOf(session), cause, optionsOf(kit.settings))
    if (findPattern(sql, id).cause.purged) kit.store.censor(session.root.id, phrasesOf(cause))
    recoveries.open(fact, id, cause, source)
    recurred.add(id)
  })
}

/** Whether a missing module is the project's own, or one that the agent's own code asks for and nothing declares. */
function isOwnModule({ cwd, request }: Session, { cause: { kind, subject = '' }, step, source }: Attempt): boolean {
  if (kind !== 'missing-module') return false
  const names = (path: string): boolean =>
    !!peekText(join(cwd, path))
      ?.split(/[^\w@/-]+/)
      .includes(subject)
  const isDeclared = (dir: string): boolean => DECLARATIONS.some((file) => names(join(dir, file)))
  if ([...source.changes.keys()].slice(0, MAX_FILES_READ).some(names) && !['.', step.dir].some(isDeclared)) return true
  const isThere = (dir: string): boolean => ['', '.py', '.rb'].some((end) => existsSync(join(cwd, dir, subject + end)))
  return request.wantsFailingTest || /^tests?(?:_|$)/.test(subject) || ['.', step.dir, 'src', 'lib'].some(isThere)
}

/** Whether the agent has written the module that was missing. */
function wasWritten({ work }: Session, { cause: { kind, subject } }: Attempt): boolean {
  const isIt = (path: string): boolean =>
    path
      .replace(/\.\w+$/, '')
      .split('/')
      .includes(subject ?? '')
  return (
    kind === 'missing-module' &&
    [...work.source.changes.values()].some(({ path, how }) => how === 'added' && isIt(path))
  )
}

/** At the end of a turn, proposes each changed command that passed, and each named thing that is still missing. */
export function conclude(kit: Kit, session: Session): void {
  const { recoveries } = session.root.state(state)
  for (const ending of recoveries.settle()) record(kit, session, ending)
  for (const attempt of recoveries.attempts) {
    if (attempt.proposal && wasWritten(session, attempt)) {
      record(kit, session, { attempt, how: 'edit' })
      attempt.proposal = undefined
    }
    if (
      !attempt.hasJustFailed ||
      !lessonOfLack(attempt.cause) ||
      isOwnModule(session, attempt) ||
      wasWritten(session, attempt)
    )
      continue
    attempt.hasJustFailed = false
    kit.store.tryWrite((sql) => {
      attempt.proposal = proposeForLack(sql, occasionOf(session), attempt, optionsOf(kit.settings)) ?? attempt.proposal
    })
  }
}
