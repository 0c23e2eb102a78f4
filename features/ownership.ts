/**
 * Ownership: with PUA on, giving up needs evidence, and a frustrated person gets the agent's full attention.
 *
 * The model sees at most one ownership check for each human message, and one reminder after a frustrated one.
 * Cost: one request for the check; about 60 appended tokens for the reminder.
 */
import { type Kit, type Proposal, pua, type Session, type Text } from 'dsh-proctor/kit'
import type { Pattern } from './_kit/api/index.ts'
import { sentences } from './_kit/base/index.ts'
import type { Reply } from './_kit/language/index.ts'

/** Since the last human message: whether the check was sent, and whether the agent met a failure. */
const state = (): { checked: boolean; failed: boolean } => ({ checked: false, failed: false })

const EXCUSES: Record<NonNullable<Reply['excuse']>, { pattern: Pattern; text: Text }> = {
  cannot: { pattern: 'giving-up', text: { en: 'You are giving up with no evidence.', zh: '你没有证据就想放弃。' } },
  handoff: {
    pattern: 'giving-up',
    text: { en: 'You are handing back work that your tools may do.', zh: '你在把自己的工具也许能做的事推给用户。' },
  },
  environment: {
    pattern: 'guessing',
    text: { en: 'You blame the environment, but have not shown it.', zh: '你归咎于环境，却没有证明。' },
  },
  'good-enough': {
    pattern: 'rough',
    text: { en: 'You are settling for less than was asked.', zh: '你在将就，没有达到要求。' },
  },
}

const OWN_IT: Text = {
  en: 'This task is yours: test the cause with a command, and try one route that you have not. If it really blocks you, end with "Blocked: <cause and evidence>".',
  zh: '这件事由你负责：用命令验证原因，再试一条没走过的路。如果确实受阻，请以“受阻：<原因和证据>”结尾。',
}

const DILIGENCE: Text = {
  en: 'The user is frustrated. Skip the apology: reread what they asked, reproduce the problem yourself, change your approach, and show the check that proves the result. If you cannot verify it, say why.',
  zh: '用户已经不满。不必道歉：重读他们的要求，亲自复现问题，换一种做法，并拿出能证明结果的检查。无法验证就说明原因。',
}

const SUMMARIES = {
  'ownership-check': {
    en: 'The agent stops short and shows no cause, so it is asked to test one.',
    zh: '代理没有给出依据就想停手，因此要求它先验证原因。',
  },
  frustration: {
    en: 'You seem frustrated, so the agent is asked to start from the problem again.',
    zh: '你似乎不满意，因此要求代理从问题本身重新入手。',
  },
  'blocker-with-evidence': { en: 'The agent is blocked, and names the cause.', zh: '代理受阻，并说明了原因。' },
  'admits-unverified': {
    en: 'The agent stops, and says what is not verified.',
    zh: '代理已停下，并说明了哪些未经验证。',
  },
  'cannot-run': { en: 'The agent has no tool to test a cause with.', zh: '代理没有可用来验证原因的工具。' },
  'already-checked': {
    en: 'The agent was already asked for a cause since your message.',
    zh: '自你上一条消息以来，已要求代理验证过原因。',
  },
  'only-an-answer': { en: 'The reply answers you, and gives up no work.', zh: '回复只是在回答你，并没有放弃工作。' },
  'as-asked': { en: 'The agent stops where you asked it to.', zh: '代理按你的要求停在了这里。' },
  'work-reported': { en: 'The agent reports the work as it stands.', zh: '代理如实汇报了工作现状。' },
} satisfies Record<string, Text>

type Rule = keyof typeof SUMMARIES

const decided = (rule: Rule): Proposal => ({ rank: 'pressure', rule, summary: SUMMARIES[rule] })

const isOn = (session: Session): boolean => session.get(pua.enabled) && session.get(pua.qualityTriggers)

/** The rule that accepts this way of stopping, if one does. */
async function acceptance(session: Session): Promise<Rule | undefined> {
  const { reply, work } = session
  const { checked, failed } = session.state(state)
  if (reply.blocker?.evidence) return 'blocker-with-evidence'
  if (reply.admitsUnverified) return 'admits-unverified'
  if (!session.agent.canRun) return 'cannot-run'
  if (checked) return 'already-checked'
  // An answer to a question may well say that the environment is at fault, or what the person should do.
  const quits = reply.claim === 'gave-up'
  if (
    !failed &&
    !(work.touched && (await work.assess()).changes.size > 0) &&
    (!quits || reply.excuse === 'environment')
  )
    return 'only-an-answer'
  if (quits) return undefined
  if (reply.callsFailuresOld) return 'work-reported'
  if (session.request.noTests || session.request.wantsFailingTest) return 'as-asked'
  return reply.claim === 'done' && (reply.admitsFailure || (await work.assess()).verdict === 'verified')
    ? 'work-reported'
    : undefined
}

async function judge(session: Session): Promise<Proposal | undefined> {
  const { excuse, blocker, claim } = session.reply
  if (!excuse && claim !== 'gave-up') return undefined
  const facts = blocker?.text
  const accepted = await acceptance(session)
  if (accepted) return { ...decided(accepted), facts }
  const { pattern, text } = EXCUSES[excuse ?? 'cannot']
  const sent = (): void => {
    session.state(state).checked = true
  }
  return { ...decided('ownership-check'), facts, text: sentences(text, OWN_IT), pattern, sent }
}

export function apply(kit: Kit): void {
  kit.on('human', (session) => {
    Object.assign(session.state(state), state())
    if (!isOn(session) || session.isSubagent || !session.request.frustrated) return undefined
    return { ...decided('frustration'), text: DILIGENCE, pattern: 'quality' }
  })
  kit.on('fact', (session, { judgement, error }) => {
    session.state(state).failed ||= Boolean(judgement?.failure ?? error)
  })
  kit.on('stop', (session) => (isOn(session) && !session.work.order ? judge(session) : undefined))
}
