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

const isOn = (session: Session): boolean => session.get(pua.enabled) && session.get(pua.qualityTriggers)

/** The rule that accepts this way of stopping, if one does. */
async function acceptance(session: Session): Promise<string | undefined> {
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
  if (session.request.noTests || session.request.wantsFailingTest) return 'as-asked'
  return reply.claim === 'done' && (reply.admitsFailure || (await work.assess()).verdict === 'verified')
    ? 'work-reported'
    : undefined
}

async function judge(session: Session): Promise<Proposal | undefined> {
  const { excuse, blocker, claim } = session.reply
  if (!excuse && claim !== 'gave-up') return undefined
  const facts = blocker?.text ?? excuse
  const accepted = await acceptance(session)
  if (accepted) return { rank: 'pressure', rule: accepted, facts }
  const { pattern, text } = EXCUSES[excuse ?? 'cannot']
  const sent = (): void => {
    session.state(state).checked = true
  }
  return { rank: 'pressure', rule: 'ownership-check', facts, text: sentences(text, OWN_IT), pattern, sent }
}

export function apply(kit: Kit): void {
  kit.on('human', (session) => {
    Object.assign(session.state(state), state())
    if (!isOn(session) || session.isSubagent || !session.request.frustrated) return undefined
    return { rank: 'pressure', rule: 'frustration', text: DILIGENCE, pattern: 'quality' }
  })
  kit.on('fact', (session, { judgement, error }) => {
    session.state(state).failed ||= Boolean(judgement?.failure ?? error)
  })
  kit.on('stop', (session) => (isOn(session) && !session.work.order ? judge(session) : undefined))
}
