/** Features propose; the arbiter picks at most one instruction a step, and records every decision. */
import { type Proposal, RANKS } from '../api/feature.ts'
import { estimateTokens, join, oneLine } from '../base/text.ts'
import type { Answer } from './registry.ts'
import type { Runtime } from './runtime.ts'
import type { Session } from './session.ts'

/** Outside a Loop, how often a turn may be continued for one human message. */
const MAX_CONTINUATIONS = 2

/** Why an instruction was held back. */
export type Held = 'stopped' | 'plan-mode' | 'goal' | 'question' | 'budget' | 'repeat-reminder' | 'outranked'

/** One entry of `/proctor why`, kept in the store's `decision` log. */
export interface Decision {
  feature: string
  rule: string
  facts: string
  /** `continued` cost a request; `appended` and `denied` joined one that was due anyway. */
  action: 'continued' | 'appended' | 'denied' | 'silent' | Held
  /** An estimate of what the instruction added to the conversation. */
  tokens: number
}

interface Moment {
  signal: AbortSignal
  /** An instruction would continue the turn. */
  stopping?: boolean
  /** DSH's own repeat reminder is in this step. */
  reminded?: boolean
}

function record(
  { store }: Runtime,
  session: Session,
  { feature, value }: Answer<Proposal>,
  action: Decision['action'],
  text = '',
): void {
  const facts = oneLine(session.say(value.facts ?? ''), 300)
  const tokens = estimateTokens(text)
  store.append('decision', session.root.id, { feature, rule: value.rule, facts, action, tokens } satisfies Decision)
  if (!text) return
  const requests = action === 'continued' ? 1 : 0
  store.count({ [`sent:${feature}:${value.rule}`]: 1, tokens, requests })
}

function held(session: Session, proposal: Proposal, { signal, stopping, reminded }: Moment): Held | undefined {
  const looping = proposal.rank === 'loop'
  if (signal.aborted) return 'stopped'
  // A Loop's opening instruction must arrive even in plan mode, since the work follows in the same turn.
  if (session.planning && (stopping || !looping)) return 'plan-mode'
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
  runtime: Runtime,
  session: Session,
  proposals: readonly Answer<Proposal>[],
  moment: Moment,
): { text: string; rank: Proposal['rank'] } | undefined {
  const { registry } = runtime
  const strength = ({ value }: Answer<Proposal>): number => RANKS.indexOf(value.rank) * 10 - (value.level ?? 0)
  let picked: ReturnType<typeof decide>
  let settled = false
  for (const answer of proposals.toReversed().sort((a, b) => strength(a) - strength(b))) {
    const { rank, text, sent } = answer.value
    if (!text) {
      record(runtime, session, answer, 'silent')
      settled ||= rank === 'cancel' || rank === 'blocker'
      continue
    }
    const why = settled ? 'outranked' : held(session, answer.value, moment)
    if (why) {
      record(runtime, session, answer, why)
      continue
    }
    settled = true
    const additions = registry.emit('instruction', session, answer.value).map(({ value }) => value)
    picked = { rank, text: `[proctor] ${session.say(join([text, ...additions]))}` }
    if (moment.stopping && rank !== 'loop') session.continuations++
    record(runtime, session, answer, moment.stopping ? 'continued' : 'appended', picked.text)
    const owner = registry.features.find(({ name }) => name === answer.feature)
    if (owner && sent) registry.guard(owner, sent)
  }
  return picked
}

/** The reason for denying a tool call: the first proposal that has one. */
export function deny(runtime: Runtime, session: Session, proposals: readonly Answer<Proposal>[]): string | undefined {
  let reason: string | undefined
  for (const answer of proposals) {
    const { text } = answer.value
    if (text && !reason) {
      reason = `[proctor] ${session.say(text)}`
      record(runtime, session, answer, 'denied', reason)
    } else record(runtime, session, answer, text ? 'outranked' : 'silent')
  }
  return reason
}
