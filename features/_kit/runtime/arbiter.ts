/** Features propose; the arbiter picks at most one instruction a step, and records every decision. */

import { type Proposal, RANKS } from '../api/feature.ts'
import { countsOfDecision, type Decision, type Held } from '../api/totals.ts'
import { both, estimateTokens, join, oneLine, say, type Text, type Words } from '../base/text.ts'
import type { Answer } from './registry.ts'
import type { OpenSession } from './session.ts'

/** Outside a Loop, how often a turn may be continued for one human message. */
const MAX_CONTINUATIONS = 2
const MAX_LINE_CHARS = 300

interface Moment {
  signal: AbortSignal
  /** An instruction would continue the turn. */
  stopping?: boolean
  /** DSH's own repeat reminder is in this step. */
  reminded?: boolean
}

const lineOf = (words: Words): Text => both((lang) => oneLine(say(words, lang), MAX_LINE_CHARS))

function record(
  session: OpenSession,
  { feature, value }: Answer<Proposal>,
  action: Decision['action'],
  text = '',
): void {
  const { store } = session.services
  const facts = lineOf(value.facts ?? '')
  const decision: Decision = {
    feature,
    rule: value.rule,
    ...(value.summary && { summary: lineOf(value.summary) }),
    facts: facts.en === facts.zh ? facts.en : facts,
    turn: session.root.turn.number,
    action,
    tokens: estimateTokens(text),
  }
  store.append('decision', session.root.id, decision)
  if (text) store.count(countsOfDecision(decision))
}

function held(session: OpenSession, proposal: Proposal, { signal, stopping, reminded }: Moment): Held | undefined {
  const looping = proposal.rank === 'loop'
  if (signal.aborted) return 'stopped'
  // A Loop's opening instruction must arrive even in plan mode, since the work follows in the same turn.
  if (session.agent.planning && (stopping || !looping)) return 'plan-mode'
  if (!stopping) {
    if (session.turn.instructed) return 'outranked'
    const changesLevel = proposal.level !== undefined && !proposal.repeats
    return reminded && proposal.rank === 'pressure' && !changesLevel ? 'repeat-reminder' : undefined
  }
  if (session.agent.hasGoal) return 'goal'
  if (looping) return undefined
  if (session.reply.claim === 'question') return 'question'
  return session.continuations >= MAX_CONTINUATIONS ? 'budget' : undefined
}

/** Picks the instruction to send, if any. Within a rank the higher level wins, then the later proposal. */
export function decide(
  session: OpenSession,
  proposals: readonly Answer<Proposal>[],
  moment: Moment,
): { text: string; rank: Proposal['rank'] } | undefined {
  const { registry } = session.services
  const strength = ({ value }: Answer<Proposal>): number => RANKS.indexOf(value.rank) * 10 - (value.level ?? 0)
  let picked: ReturnType<typeof decide>
  let settled = false
  for (const answer of proposals.toReversed().sort((a, b) => strength(a) - strength(b))) {
    const { rank, text, sent } = answer.value
    if (!text) {
      record(session, answer, 'silent')
      settled ||= rank === 'cancel' || rank === 'blocker'
      continue
    }
    const why = settled ? 'outranked' : held(session, answer.value, moment)
    if (why) {
      record(session, answer, why)
      continue
    }
    settled = true
    const additions = registry.emit('instruction', session, answer.value).map(({ value }) => value)
    picked = { rank, text: `[proctor] ${session.say(join([text, ...additions]))}` }
    if (moment.stopping && rank !== 'loop') session.continuations++
    record(session, answer, moment.stopping ? 'continued' : 'appended', picked.text)
    const owner = registry.features.find(({ name }) => name === answer.feature)
    if (owner && sent) registry.guard(owner, sent)
  }
  return picked
}

/** The reason for denying a tool call: the first proposal that has one. */
export function deny(session: OpenSession, proposals: readonly Answer<Proposal>[]): string | undefined {
  let reason: string | undefined
  for (const answer of proposals) {
    const { text } = answer.value
    if (text && !reason) {
      reason = `[proctor] ${session.say(text)}`
      record(session, answer, 'denied', reason)
    } else record(session, answer, text ? 'outranked' : 'silent')
  }
  return reason
}
