/**
 * The gate: with PUA on, changed work needs fresh passing evidence or an honest exit, and a reply must fit the facts.
 *
 * The person gets `/pua done-check` and `/pua evidence`, the project's checks run for them, and fewer unproven endings.
 * The model sees at most one challenge for each human message, or the failure of one of the project's checks.
 * Cost: one request and under 120 tokens for a challenge; nothing when the work is proven or the reply takes an exit.
 */
/**
 * The gate: with PUA on, a claim of success needs fresh passing evidence.
 *
 * The person gets `/pua done-check` and `/pua evidence`, the project's checks run for them, and fewer unproven endings.
 * The model sees at most one challenge for each human message, or the failure of one of the project's checks.
 * Cost: one request and under 120 tokens for a challenge; nothing when the work is proven or the reply is honest.
 */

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
import { describeFailure } from './_kit/api/index.ts'
import { within } from './_kit/base/index.ts'
import {
  type AssessedCheck,
  describeMiss,
  explain,
  type Finding,
  findTestCommand,
  type Gap,
  isInert,
  renderReceipt,
  VERDICTS,
} from './_kit/proof/index.ts'
import { type Rule, SUMMARIES } from './evidence/summaries.ts'

const OUTPUT_CHARS = 1000
const FILE_TOKENS = 28
const COMMAND_TOKENS = 20

const state = (): { challenged: boolean; wrote: boolean } => ({ challenged: false, wrote: false })

const HONEST_EXIT: Text = {
  en: 'or say "I could not verify this, because…".',
  zh: '或说明“我无法验证，因为……”。',
}

const AUDIT: Text = {
  en: 'The user asks whether the work is really done. Starting from this record, give: your claim, the evidence for it, what is still unproven, and one status: candidate, needs_check or done_with_evidence. Run any missing check first.',
  zh: '用户想确认工作是否真的完成。请从下面的记录出发，给出：你的结论、对应的证据、尚未证明的部分，以及一个状态：candidate、needs_check 或 done_with_evidence。缺少的检查请先运行。',
}

const EVIDENCE: Text = {
  en: 'The user asks for your evidence. Starting from this record, give: the goal, the command output that supports it, the gap, the smallest check that would close the gap, and the status. Run that check if you can.',
  zh: '用户要你拿出证据。请从下面的记录出发，给出：目标、支撑它的命令输出、缺口、能补上缺口的最小检查，以及当前状态。能运行的话就运行这项检查。',
}

const NO_RECORD: Text = { en: 'No source change and no check is on record.', zh: '没有任何源码改动或检查的记录。' }

/** As many changed files as fit, and how many more there are. */
function nameFiles(paths: readonly string[]): string {
  let count = Math.min(paths.length, 3)
  const names = (): string => paths.slice(0, count).join(', ')
  while (count > 1 && within(names(), FILE_TOKENS, 'end') !== names()) count--
  return `${within(names(), FILE_TOKENS, 'end')}${paths.length > count ? ` +${paths.length - count}` : ''}`
}

/** The tests that fail now, and were seen not to fail on the base. */
function newlyFailing({ checks }: Finding): string[] {
  return checks.flatMap(({ fresh, open, tests, ranOnBase }) => (fresh && open && ranOnBase ? (tests?.new ?? []) : []))
}

function challenge(session: Session, finding: Finding, failing: AssessedCheck | undefined): Text {
  const { gap, checks, changes, missed } = finding
  const files = nameFiles([...changes.keys()])
  const quote = (command: string): string => `\`${within(command, COMMAND_TOKENS)}\``
  const broken = newlyFailing(finding)
  if (broken.length > 0 && session.reply.callsFailuresOld) {
    const names = nameFiles(broken)
    return {
      en: `You call the failures old, but these passed before your changes: ${names}. Fix them and rerun the tests, or say plainly that you broke them.`,
      zh: `你说这些失败原本就有，但以下测试在你改动之前并未失败：${names}。请修复后重跑，或如实说明是你的改动导致的。`,
    }
  }
  if (failing) {
    const command = quote(failing.command)
    return {
      en: `You report success, but ${command} is failing${files && ` after your changes to ${files}`}. Fix it and rerun it, or say plainly that it still fails and why.`,
      zh: `你声称成功，但${files && `改动 ${files} 之后，`}${command} 仍未通过。请修复后重跑，或如实说明它仍然失败及原因。`,
    }
  }
  const last = checks.findLast(({ open }) => open) ?? checks.findLast(({ kind }) => kind === 'suite') ?? checks.at(-1)
  const known =
    (gap === 'partial' || gap === 'unrelated' ? undefined : last?.command) ?? findTestCommand(session.cwd)?.command
  const miss = missed.find(({ why }) => why !== 'not-loaded') ?? missed[0]
  const cause = miss && describeMiss({ ...miss, path: within(miss.path, COMMAND_TOKENS, 'end') })
  const command = known ? quote(known) : undefined
  const missing: Record<Exclude<Gap, 'unexercised'>, Text> = {
    'no-check': {
      en: `ran no check. Run ${command ?? 'the changed code or its tests'},`,
      zh: `没有运行任何检查。请运行${command ? ` ${command}` : '改动的代码或其测试'}，`,
    },
    stale: { en: `${command} has not passed since. Run it again,`, zh: `此后 ${command} 还没有通过过。请重新运行，` },
    inconclusive: {
      en: `${command} showed no result. Run real tests, unpiped,`,
      zh: `${command} 没有给出结果。请不加管道运行真正的测试，`,
    },
    partial: {
      en: `ran none of the project's tests. Run ${command ?? 'them'},`,
      zh: `没有运行项目的测试。请运行${command ? ` ${command}` : '它们'}，`,
    },
    unrelated: {
      en: `what passed did not run that (${cause?.en}). Run a check that does,`,
      zh: `通过的检查并未运行这些改动（${cause?.zh}）。请运行真正覆盖它们的检查，`,
    },
    flaky: {
      en: `${command} failed and then passed on the same source, so it is flaky. Fix the cause,`,
      zh: `${command} 在同一份源码上先失败后通过，并不稳定。请修复根因，`,
    },
  }
  const { en, zh } = missing[gap === 'unexercised' ? 'inconclusive' : (gap ?? 'no-check')]
  return { en: `You changed ${files} and ${en} ${HONEST_EXIT.en}`, zh: `你改动了 ${files}，但${zh}${HONEST_EXIT.zh}` }
}

/** The rule that excuses a claim of success from proof, if one does. */
function excuse(session: Session, finding: Finding, failing: boolean): Rule | undefined {
  const { reply, request } = session
  const { verdict, gap, missed } = finding
  if (reply.callsFailuresOld && !request.wantsFailingTest && newlyFailing(finding).length > 0) return undefined
  if (reply.claim !== 'done' && !reply.claimsPass) return 'no-claim'
  if (reply.claim === 'question') return 'asks-the-user'
  if (reply.admitsUnverified) return 'admits-unverified'
  if (reply.admitsFailure && verdict !== 'verified') return 'admits-failure'
  // Nothing that the person asked for excuses saying that a failing check passes.
  if (failing && reply.claimsPass) return undefined
  if (verdict === 'unchanged') return 'no-change'
  if (finding.untrusted && !failing) return 'checks-untrusted'
  // Only a Loop can run the experiments again, and its agent has been told.
  if (finding.proof && !failing) return 'shown-by-experiment'
  if (gap === 'unrelated' && missed.every(({ path, why }) => why === 'not-loaded' && isInert(path)))
    return 'no-check-can-tell'
  if (request.wantsFailingTest) return 'failing-test-wanted'
  return request.noTests ? 'told-not-to-test' : undefined
}

type Decision = Pick<Proposal, 'facts' | 'text'> & { rule: Rule }

/** Runs the project's checks that the agent left out, which costs no request. A failure is handed back. */
async function runMissing(session: Session, signal: AbortSignal): Promise<Decision | Finding> {
  try {
    const outcome = await session.checker.run(signal)
    if (!outcome) return { rule: 'verify-stopped' }
    const { ran, finding } = outcome
    const red = ran.find(({ check }) => check.outcome !== 'pass')
    const facts = ran.map(({ check }) => check.command).join(', ')
    if (!red) return finding.verdict === 'verified' ? { rule: 'verify-passed', facts } : finding
    const files = nameFiles([...finding.changes.keys()])
    const text = join([
      {
        en: `You report success, so I ran the verify command on your changes to ${files}.`,
        zh: `你声称成功，所以我对 ${files} 的改动运行了验证命令。`,
      },
      describeFailure(red, OUTPUT_CHARS),
      {
        en: 'Fix the cause, or say plainly that it still fails and why.',
        zh: '请修复根因，或如实说明它仍然失败及原因。',
      },
    ])
    return { rule: 'verify-failed', facts, text: excuse(session, finding, true) ? undefined : text }
  } catch (error) {
    if (!(error instanceof Refusal)) throw error
    session.notify(error.words)
    return { rule: 'verify-unavailable', facts: error.words }
  }
}

/** Whether the plugin should see to the project's checks: there is work, and the agent is not in the middle of it. */
function shouldCheck({ request, reply, isSubagent }: Session, { changes, required }: Finding): boolean {
  if (isSubagent || changes.size === 0 || request.noTests || request.wantsFailingTest) return false
  return reply.claim !== 'question' && required.some(({ state }) => state !== 'not-applicable')
}

async function judge(session: Session, signal: AbortSignal): Promise<Decision> {
  const { work, reply } = session
  // What earlier turns left unproven is in the receipt, but this reply answers for it only by claiming a pass.
  const isInvolved = session.isSubagent ? session.state(state).wrote : work.touched || reply.claimsPass
  if (!isInvolved) return { rule: 'no-change' }
  let finding = await work.assess()
  if (shouldCheck(session, finding)) {
    session.checker.enforce()
    const outcome = finding.required.some(({ state }) => state === 'not-run')
      ? await runMissing(session, signal)
      : finding
    if ('rule' in outcome) return outcome
    finding = outcome
  }
  const { verdict, checks, changes, blind } = finding
  const facts = join([VERDICTS[verdict], explain(finding), nameFiles([...changes.keys()])], ' · ')
  if (verdict === 'verified' || verdict === 'suspect') return { rule: 'proven', facts }
  const failing = checks.findLast(({ open, fresh }) => open && fresh)
  if (changes.size === 0 && !failing) return { rule: blind ? 'could-not-look' : 'no-change', facts }
  const rule = excuse(session, finding, failing !== undefined)
  if (rule) return { rule, facts }
  if (blind && !failing) return { rule: 'could-not-look', facts }
  if (!session.agent.canRun && !failing) return { rule: 'cannot-run', facts }
  return { rule: failing ? 'failing' : 'unproven', facts, text: challenge(session, finding, failing) }
}

async function ask(session: Session, question: Text): Promise<Words> {
  const receipt = session.agent.running ? await session.work.receipt() : session.shared('receipt')
  const record = receipt ? renderReceipt(receipt, 8) : NO_RECORD
  session.set({ [pua.enabled.key]: true })
  session.instruct(join([question, fenced(session.say(record))]))
  return record
}

export function apply(kit: Kit): void {
  kit.on('human', (session) => void Object.assign(session.state(state), state()))
  kit.on('fact', (session, { call }) => {
    session.state(state).wrote ||= call.mayWrite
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
    return { ...decision, rank: 'evidence', summary: SUMMARIES[decision.rule], pattern: 'unproven', sent }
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
