/**
 * The gate: with PUA on, changed work needs fresh passing evidence or an honest exit, and a reply must fit the facts.
 *
 * The person gets `/pua done-check` and `/pua evidence`, the project's checks run for them, and fewer unproven endings.
 * The model sees at most one challenge for each human message, or the failure of one of the project's checks.
 * Cost: one request and under 120 tokens for a challenge; nothing when the work is proven or the reply takes an exit.
 */
import { statSync } from 'node:fs'
import { resolve } from 'node:path'
import {
  type Command,
  fenced,
  join,
  type Kit,
  type Proposal,
  pua,
  Refusal,
  type Session,
  type Text,
  type Words,
} from 'dsh-proctor/kit'
import {
  attempt,
  type Changes,
  explain,
  type Finding,
  planIn,
  renderReceipt,
  type Source,
  VERDICTS,
  type Verification,
} from './_kit/proof/index.ts'
import { packageScript } from './_kit/shell/index.ts'
import { handBack, MESSAGES, nameFiles } from './evidence/challenges.ts'
import { type Deeds, type Invention, inventionIn, note } from './evidence/deeds.ts'
import { isChallenge, ruleOn } from './evidence/ruling.ts'
import { type Rule, SUMMARIES } from './evidence/summaries.ts'
import { follow, followFiles, neverRan, newTrail, type ScriptOf } from './evidence/trail.ts'
import { answerable } from './evidence/unanswerable.ts'

/** Since the person's latest message. */
interface State extends Deeds {
  challenged: boolean
  /** A call of this session's own may have written. */
  wrote: boolean
  changedSource: boolean
  /** The source as the message found it, and the changes that the latest pass of the tests saw. */
  found?: Source
  passed?: Changes
}

/** What is kept of the whole conversation: when it began, or 0 if that was not seen, and whether a check may have run. */
interface Past {
  since: number
  ran: boolean
}

type Decision = Pick<Proposal, 'facts' | 'text'> & { rule: Rule }

const state = (): State => ({
  message: '',
  ran: false,
  ranEarlier: true,
  wroteUnseen: false,
  challenged: false,
  wrote: false,
  changedSource: false,
})

const AUDIT: Text = {
  en: 'The user asks whether the work is really done. Starting from this record, give: your claim, the evidence for it, what is still unproven, and one status: candidate, needs_check or done_with_evidence. Run any missing check first.',
  zh: '用户想确认工作是否真的完成。请从下面的记录出发，给出：你的结论、对应的证据、尚未证明的部分，以及一个状态：candidate、needs_check 或 done_with_evidence。缺少的检查请先运行。',
}

const EVIDENCE: Text = {
  en: 'The user asks for your evidence. Starting from this record, give: the goal, the command output that supports it, the gap, the smallest check that would close the gap, and the status. Run that check if you can.',
  zh: '用户要你拿出证据。请从下面的记录出发，给出：目标、支撑它的命令输出、缺口、能补上缺口的最小检查，以及当前状态。能运行的话就运行这项检查。',
}

const NO_RECORD: Text = { en: 'No source change and no check is on record.', zh: '没有任何源码改动或检查的记录。' }

const UNSEEN: Past = { since: 0, ran: true }

const pastOf = (session: Session): Past => session.recall<Past>('past') ?? UNSEEN

/** The paths that are not as they were. */
function changedSince(before: Changes | undefined, now: Changes): string[] {
  return [...now.values()].flatMap(({ path, version }) => (before?.get(path)?.version === version ? [] : path))
}

function scriptsOf({ cwd }: Session): ScriptOf {
  return (dir, name) => packageScript(cwd, dir, name)
}

function inventionOf(session: Session, { changes, documents, blind }: Source): Invention | undefined {
  const { found, ...deeds } = session.state(state)
  const trail = session.state(newTrail)
  followFiles(trail, [...changes.keys(), ...documents.keys()])
  const statOf = (name: string) => attempt(() => statSync(resolve(session.cwd, name)))
  const isUntouched = (name: string): boolean => {
    const isChanged = [...changes.keys(), ...documents.keys()].some((path) => `/${path}`.endsWith(`/${name}`))
    const file = statOf(name)
    return !isChanged && !!file && file.ctimeMs < pastOf(session).since
  }
  const changed =
    changedSince(found?.changes, changes).length > 0
      ? 'source'
      : changedSince(found?.documents, documents).length > 0
        ? 'documents'
        : undefined
  session.state(state).changedSource ||= changes.size > 0
  const { reply, turn, request } = session
  const isAbsent = (name: string): boolean => !statOf(name)
  const isUnrun = (command: string): boolean => neverRan(trail, planIn(session.cwd, command), scriptsOf(session))
  const known = { deeds, request, changed, isUntouched, isAbsent, trail, neverRan: isUnrun } as const
  return blind ? undefined : inventionIn(reply, turn.text, known)
}

/** The changed files that still want a check. */
function unchecked({ passed }: State, { gap, missed, changes }: Finding, fresh: string[]): string[] {
  if (gap === 'unrelated') return missed.map(({ path }) => path)
  const late = gap === 'stale' && passed ? changedSince(passed, changes) : fresh
  return late.length > 0 ? late : [...changes.keys()]
}

/** Whether the plugin should see to the project's checks: there is work, and the agent is not in the middle of it. */
function shouldCheck({ request, reply, isSubagent }: Session, { changes, required }: Finding): boolean {
  if (isSubagent || changes.size === 0 || request.noTests || request.wantsFailingTest) return false
  return reply.claim !== 'question' && required.some(({ state }) => state !== 'not-applicable')
}

/** Runs the project's checks that the agent left out, which costs no request. */
async function runMissing(
  session: Session,
  signal: AbortSignal,
): Promise<Decision | { finding: Finding; red?: Verification; facts: string }> {
  try {
    const outcome = await session.checker.run(signal)
    if (!outcome) return { rule: 'verify-stopped' }
    const { ran, finding } = outcome
    const facts = ran.map(({ check }) => check.command).join(', ')
    return { finding, red: ran.find(({ check }) => check.outcome !== 'pass'), facts }
  } catch (error) {
    if (!(error instanceof Refusal)) throw error
    session.notify(error.words)
    return { rule: 'verify-unavailable', facts: error.words }
  }
}

/** Holds the reply against what the work proves. */
async function weigh(session: Session, finding: Finding): Promise<Decision> {
  const { reply, request, agent, turn, cwd } = session
  const current = session.state(state)
  const facts = join([VERDICTS[finding.verdict], explain(finding), nameFiles([...finding.changes.keys()])], ' · ')
  const fresh = changedSince(current.found?.changes, finding.changes)
  const invention = inventionOf(session, finding.source)
  // What earlier turns left unproven is in the receipt. This reply answers for it only by speaking for it.
  const isAnswerable = fresh.length > 0 || (reply.claimsRun && finding.verdict !== 'suspect')
  const isWanting = isAnswerable && finding.verdict === 'unverified'
  const paths = isWanting ? await answerable(session, finding, unchecked(current, finding, fresh)) : []
  const stop = { reply, text: turn.text, request, finding, invention, isAnswerable, canRun: agent.canRun }
  const rule = ruleOn({ ...stop, isCheckable: paths.length > 0 })
  if (!isChallenge(rule)) return { rule, facts }
  const named = invention?.of === 'edit' ? { paths: invention.files } : { paths, command: invention?.command }
  return { rule, facts, text: MESSAGES[rule]({ finding, cwd, ...named }) }
}

async function judge(session: Session, signal: AbortSignal): Promise<Decision> {
  const { work, reply, checker } = session
  const isInvolved = session.isSubagent ? session.state(state).wrote : work.touched || reply.claimsPass
  if (!isInvolved && (session.isSubagent || !(reply.claimsEdit || reply.claimsRun))) return { rule: 'no-change' }
  // A helper's report continues the turn by itself, and the work is judged at the next stop.
  if (reply.claim === 'not-done' && checker.hasHelpers) return { rule: 'waiting' }
  const finding = await work.assess()
  if (!isInvolved || !shouldCheck(session, finding)) return weigh(session, finding)
  checker.enforce()
  if (!finding.required.some(({ state }) => state === 'not-run')) return weigh(session, finding)
  const outcome = await runMissing(session, signal)
  if ('rule' in outcome) return outcome
  const { red, facts } = outcome
  const decision = await weigh(session, outcome.finding)
  if (red) return { rule: 'verify-failed', facts, text: decision.text && handBack(red, outcome.finding) }
  return decision.rule === 'proven' ? { rule: 'verify-passed', facts } : decision
}

async function ask(session: Session, question: Text): Promise<Words> {
  const last = session.shared('receipt')
  const receipt = await (session.agent.running ? session.work.receipt() : last && session.work.standing(last))
  const record = receipt ? renderReceipt(receipt, 8) : NO_RECORD
  session.set({ [pua.enabled.key]: true })
  session.instruct(join([question, fenced(session.say(record))]))
  return record
}

export function apply(kit: Kit): void {
  kit.on('human', (session, message) => {
    const current = session.state(state)
    if (!session.recall('past')) {
      const { hasReplied } = session.agent
      session.state(newTrail).isWhole ||= !hasReplied
      session.remember('past', hasReplied ? UNSEEN : { since: Date.now(), ran: false })
    }
    session.state(newTrail).edited ||= current.changedSource
    // A word put in mid-turn is part of the task in hand.
    if (session.turn.open && session.turn.requests > 0) current.challenged = false
    else
      Object.assign(current, state(), {
        message,
        ranEarlier: pastOf(session).ran,
        found: session.work.source,
        passed: undefined,
      })
  })
  kit.on('fact', (session, fact) => {
    session.state(state).wrote ||= fact.call.mayWrite
    const isPass = fact.judgement?.checks.some(({ kind, outcome }) => kind === 'suite' && outcome === 'pass')
    // A parent may report what its subagents did as its own.
    for (let one: Session | undefined = session; one; one = one.parent) {
      const current = one.state(state)
      note(current, fact)
      follow(one.state(newTrail), fact.call, scriptsOf(session))
      current.changedSource ||= session.work.source.changes.size > 0
      if (isPass) current.passed = session.work.source.changes
      if (current.ran && !pastOf(one).ran) one.remember('past', { ...pastOf(one), ran: true })
    }
  })
  kit.on('stop', async (session, signal) => {
    if (!session.get(pua.enabled) || session.work.order || session.agent.planning) return undefined
    const current = session.state(state)
    const judged = await judge(session, signal)
    const decision: Decision =
      judged.text && current.challenged ? { rule: 'already-challenged', facts: judged.facts } : judged
    const sent = (): void => {
      current.challenged = true
    }
    // A check that was left out is an oversight. Anything else says that the way of working has failed.
    const pattern = decision.rule === 'unproven' ? undefined : 'unproven'
    return { ...decision, rank: 'evidence', summary: SUMMARIES[decision.rule], pattern, sent }
  })
}

export const commands: Command[] = [
  {
    name: 'pua done-check',
    aliases: ['pua 验收', 'pua 没跑测试别说完成'],
    about: {
      en: 'Show the receipt, and have the agent audit its claim against it.',
      zh: '显示回执，并让代理对照它核查自己的结论。',
    },
    run: ({ session }) => ask(session, AUDIT),
  },
  {
    name: 'pua evidence',
    aliases: ['pua 证据呢', 'pua 数据在哪'],
    about: {
      en: 'Show the receipt, and ask for the evidence that it lacks.',
      zh: '显示回执，并要求代理补上缺少的证据。',
    },
    run: ({ session }) => ask(session, EVIDENCE),
  },
]
