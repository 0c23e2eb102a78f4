/** A Loop's course: its first check, its rounds, and the ways that it ends. */
import { join, type Proposal, Refusal, type Session, type Words } from 'dsh-proctor/kit'
import { describeFailure } from '../_kit/api/index.ts'
import {
  type Checked,
  type Ending,
  holds,
  type Source,
  STATES,
  type Terms,
  type Verification,
} from '../_kit/proof/index.ts'
import { signatureOf } from '../_kit/shell/index.ts'
import {
  commandsOf,
  FLAKY,
  GREEN,
  NO_CAUSE,
  NO_CHANGE,
  newFailures,
  ONLY_OLD,
  obstacleOf,
  RETHINK,
  suspect,
  TOLD,
  UNFINISHED,
  unexercised,
  unproven,
} from './messages.ts'
import { FIRST_CHECK, type Shortcoming, summariseEnding, summariseRound, WAITED } from './summaries.ts'

const STALL_ROUNDS = 3
const OUTPUT_CHARS = 1600

export interface Loop {
  /** With no checks, the agent's own report ends the Loop. */
  terms: Terms
  max: number
  /** `starting` is during the first check. `passed` lasts until the turn ends, in case the agent goes on. */
  phase: 'queued' | 'starting' | 'running' | 'paused' | 'passed'
  messageId?: string
  rounds: number
  cancel: AbortController
  /** The checks held before any work, so only the agent can say when the task is done. */
  greenAtStart?: boolean
  /** How the checks last stood. */
  last?: Checked
  idleRounds: number
  /** The agent has used a tool since then. */
  acted?: boolean
  /** The objections already made; none is made twice. */
  objected: Set<'suspect' | 'unproven' | 'unfinished' | 'blocker'>
}

export const state = (): { loop?: Loop } => ({})

/** `2/10`, or `2` with no cap. */
export const roundOf = ({ rounds, max }: Loop, ahead = 0): string => `${rounds + ahead}${max ? `/${max}` : ''}`

/** Tells the work how the Loop stands, for its receipt and for the one that a fault or a kill would leave. */
export function publish(session: Session, { terms, rounds, phase }: Loop): void {
  const ending = phase === 'paused' || phase === 'passed' ? phase : 'interrupted'
  session.work.order = { terms, rounds, ending }
  session.remember('loop', { ending: phase === 'passed' ? phase : 'interrupted', rounds })
}

/** Ends the session's Loop, killing its check if one is running. False if there was none. */
export function finish(session: Session, ending: Ending, reason?: string): boolean {
  const current = session.state(state)
  const { loop } = current
  if (!loop) return false
  current.loop = undefined
  const { terms, rounds, phase } = loop
  if (phase === 'passed') return false
  loop.cancel.abort()
  session.remember('loop', { ending, rounds })
  if (phase === 'queued') session.agent.withdraw(loop.messageId ?? '')
  else session.work.order = { terms, rounds, ending, reason }
  // The task has been taken up but not sent, and must not go out without its Loop.
  if (phase === 'starting' && session.turn.open) session.agent.interrupt()
  if (phase === 'paused' && !session.turn.open) session.work.reissue()
  return true
}

/** Runs the checks, and tells the person of one that is theirs to mend. Undefined if the Loop ended meanwhile. */
async function check(session: Session, run: () => Promise<Checked | undefined>): Promise<Checked | undefined> {
  try {
    const outcome = await run()
    for (const obstacle of outcome?.ran.map(obstacleOf) ?? []) if (obstacle) session.notify(obstacle)
    return outcome
  } catch (error) {
    if (!(error instanceof Refusal)) throw error
    finish(session, 'error', session.say(error.words))
    return undefined
  }
}

/** The first check that was run and falls short. */
function shortfallOf({ ran, finding }: Checked, terms: Terms): Verification | undefined {
  const row = finding.required.find((one) => !holds(one, terms))
  return ran.findLast(({ of, check }) => of.name === row?.name && check.outcome !== 'pass')
}

const isGreen = ({ finding }: Checked, terms: Terms): boolean => finding.required.every((row) => holds(row, terms))
const hasChecks = ({ finding }: Checked): boolean => finding.required.some(({ state }) => state !== 'not-applicable')
const factsOf = ({ finding }: Checked): Words =>
  join(
    finding.required.map(({ command, state }) => join([command, STATES[state]], ': ')),
    ', ',
  )

/** Runs the checks before the first request, and tells the agent how they stand. */
export async function begin(session: Session, loop: Loop, signal: AbortSignal): Promise<Proposal | undefined> {
  const stopping = AbortSignal.any([signal, loop.cancel.signal])
  const outcome = await check(session, () => session.checker.runFirst(stopping))
  if (!outcome || stopping.aborted) return undefined
  Object.assign(loop, { phase: 'running', last: outcome, greenAtStart: isGreen(outcome, loop.terms) })
  if (!hasChecks(outcome)) return undefined
  const red = outcome.ran.find(({ check }) => check.outcome !== 'pass')
  const text = red
    ? join([describeFailure(red, OUTPUT_CHARS), obstacleOf(red) && TOLD])
    : loop.greenAtStart
      ? GREEN
      : FLAKY
  return { rank: 'loop', rule: 'first-check', summary: FIRST_CHECK, facts: factsOf(outcome), text }
}

/** Whether a round did nothing: the source is as the last check left it, and the result is the same. */
function isIdle({ last, terms }: Loop, before: Source, outcome: Checked): boolean {
  if (!last || before.blind || before.changes !== last.finding.source.changes) return false
  const [was, is] = [last, outcome].map((one) => shortfallOf(one, terms))
  const signs = [was, is].map((one) => one && `${one.exitCode} ${signatureOf(one.output)}`)
  // Documents may be the task itself, but notes do not move a failing suite.
  const wroteDocuments = before.documents !== last.finding.source.documents && !is?.check.counts
  return signs[0] === signs[1] && !wroteDocuments
}

/** Whether the checks hold and the work is at its end, so that the pass would end the Loop. */
function isAtEnd({ reply }: Session, { terms, greenAtStart, objected }: Loop, outcome: Checked): boolean {
  const isOver = reply.claim === 'done' || !greenAtStart || !!outcome.finding.decisive?.tests?.fixed.length
  const isHeld = reply.tag?.kind === 'pause' || reply.tag?.kind === 'abort'
  // An agent that was asked to finish, or to answer an objection, and stops again has said so in whatever words.
  const wasAsked = objected.has('suspect') || objected.has('unproven') || objected.has('unfinished')
  const hasAnswered = wasAsked && reply.claim === 'not-done' && !reply.hasMoreToDo && !reply.excuse
  return hasChecks(outcome) && isGreen(outcome, terms) && (isOver || hasAnswered) && !isHeld
}

/** Judges one round, after its checks: the Loop ends, pauses, or sends the agent back. */
function judge(session: Session, loop: Loop, outcome: Checked): Proposal {
  const { reply } = session
  const { objected, terms } = loop
  const { verdict, gap, proof, missed, decisive, blind } = outcome.finding
  const facts = factsOf(outcome)
  const end = (ending: Ending, reason?: string): Proposal => {
    finish(session, ending, reason)
    return { rank: 'blocker', rule: ending, summary: summariseEnding(ending), facts }
  }
  const enter = (phase: 'paused' | 'passed'): Proposal => {
    loop.phase = phase
    publish(session, loop)
    return { rank: 'blocker', rule: phase, summary: summariseEnding(phase), facts }
  }
  const again = (rule: Shortcoming, ...words: (Words | false | undefined)[]): Proposal => {
    publish(session, loop)
    const round = { en: `Loop round ${roundOf(loop, 1)}.`, zh: `Loop 第 ${roundOf(loop, 1)} 轮。` }
    return { rank: 'loop', rule, summary: summariseRound(roundOf(loop), rule), facts, text: join([round, ...words]) }
  }
  const capped = loop.max > 0 && loop.rounds >= loop.max
  const checked = hasChecks(outcome)
  const green = checked && isGreen(outcome, terms)
  const red = shortfallOf(outcome, terms)
  const obstacle = red && obstacleOf(red)
  const quitting = reply.claim === 'gave-up'

  if (reply.tag?.kind === 'abort') return end('blocked', reply.blocker?.text)
  if (isAtEnd(session, loop, outcome)) {
    if (verdict === 'verified') return enter('passed')
    if (blind) return end('error')
    const object = (ending: 'suspect' | 'unproven', words: Words): Proposal => {
      if (capped || objected.has(ending)) return end(ending)
      objected.add(ending)
      return again(ending, words)
    }
    if (verdict === 'suspect') return object('suspect', suspect(outcome.finding))
    if (proof?.shortfall) return object('unproven', unproven(proof.shortfall, proof.neverRun))
    // The agent cannot mend an experiment.
    if (proof?.state === 'untrusted' || outcome.finding.uncompared) return end('unproven')
  }
  if (!checked && reply.claim === 'done') return end('reported')
  if (obstacle && loop.idleRounds > 0) return end('unrunnable', session.say(obstacle))
  if (reply.claim === 'question' && !capped) return enter('paused')
  if (quitting && (reply.blocker?.evidence || reply.blocker?.declared || capped || objected.has('blocker')))
    return end('blocked', reply.blocker?.text)
  if (checked && verdict === 'unchanged') return end('unchanged')
  if (capped) return end('cap')
  if (loop.idleRounds >= STALL_ROUNDS) return end('stalled')
  if (quitting) objected.add('blocker')

  if (gap === 'flaky' && checked) return again('flaky', FLAKY, quitting && NO_CAUSE)
  if (gap === 'unrelated' && green) return again('not-exercised', unexercised(missed), quitting && NO_CAUSE)
  if (green) objected.add('unfinished')
  if (!red) return again('unfinished', green && !terms.allowOldFailures ? GREEN : UNFINISHED, quitting && NO_CAUSE)
  const isOld = outcome.finding.changes.size > 0 && decisive?.alreadyFailing && !!decisive.counts?.passed
  const advice = [
    quitting && NO_CAUSE,
    obstacle && TOLD,
    isOld && (loop.idleRounds > 0 || !!decisive.tests?.fixed.length) && ONLY_OLD,
    loop.idleRounds > 0 && NO_CHANGE,
    loop.rounds % 3 === 0 && RETHINK,
  ].find(Boolean)
  return again('check-failed', describeFailure(red, OUTPUT_CHARS), decisive && newFailures(decisive), advice)
}

/** The agent has stopped. Waits for whatever it set going, runs the checks, and judges the round. */
export async function endRound(session: Session, loop: Loop, signal: AbortSignal): Promise<Proposal | undefined> {
  const { checker, work, agent } = session
  const { terms, last } = loop
  const stopping = AbortSignal.any([signal, loop.cancel.signal])
  const patience = Math.max(0, ...terms.checks.map(({ timeout }) => timeout))
  const cancelled: Proposal = {
    rank: 'cancel',
    rule: 'cancelled',
    summary: summariseEnding('cancelled'),
    facts: commandsOf(terms.checks),
  }
  // A helper's report continues the turn by itself, and the round is judged at the next stop.
  const reported: Proposal = { rank: 'blocker', rule: 'waited', summary: WAITED, facts: roundOf(loop, 1) }

  if ((await checker.waitForHelpers('editors', patience, stopping)) && agent.hasMail && !stopping.aborted)
    return reported
  const after = loop.phase === 'passed' ? await work.assess() : undefined
  if (after?.verdict === 'verified' && (after.proof || after.changes.size === 0)) return undefined
  loop.phase = 'running'
  const before = await work.look()
  const stuck = last && shortfallOf(last, terms)
  const run = (): Promise<Checked | undefined> => check(session, () => checker.run(stopping, true))
  // A check that timed out is not sat through again when nothing at all was done.
  const isHopeless = stuck && obstacleOf(stuck) && !loop.acted && before === last.finding.source
  let outcome = isHopeless ? last : await run()
  if (outcome && !isGreen(outcome, terms) && (await checker.waitForHelpers('all', patience, stopping))) {
    if (agent.hasMail && !stopping.aborted) return reported
    outcome = await run()
  }
  if (outcome && isAtEnd(session, loop, outcome)) {
    const finding = await checker.prove(stopping)
    outcome = finding && { ...outcome, finding }
  }
  if (!outcome || stopping.aborted) return cancelled
  const idleRounds = isIdle(loop, before, outcome) ? loop.idleRounds + 1 : 0
  Object.assign(loop, { last: outcome, idleRounds, acted: false, rounds: loop.rounds + 1 })
  return judge(session, loop, outcome)
}
