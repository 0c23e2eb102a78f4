/** The sentences that tell a person what a Loop decided. */
import type { Text } from 'dsh-proctor/kit'
import { ENDINGS, type Ending } from '../_kit/proof/index.ts'

export const FIRST_CHECK: Text = { en: 'The Loop ran its checks before any work.', zh: 'Loop 在动手之前先运行了检查。' }
export const WAITED: Text = {
  en: 'The Loop waited for a subagent or a background job to report.',
  zh: 'Loop 等待了子代理或后台任务的汇报。',
}

const SHORTCOMINGS = {
  'check-failed': { en: 'a check fails', zh: '检查未通过' },
  suspect: { en: 'the pass is suspect', zh: '检查虽通过但结果存疑' },
  unproven: { en: 'the pass does not prove the change', zh: '检查虽通过但不能证明这次改动' },
  flaky: { en: 'the check is flaky', zh: '检查结果不稳定' },
  'not-exercised': { en: 'the check does not run the change', zh: '检查没有运行到这次改动' },
  unfinished: { en: 'the task is not finished', zh: '任务尚未完成' },
} satisfies Record<string, Text>

/** Why a round was not the last. */
export type Shortcoming = keyof typeof SHORTCOMINGS

/** That the agent goes back to work after a round, and why. */
export function summariseRound(round: string, why: Shortcoming): Text {
  const { en, zh } = SHORTCOMINGS[why]
  return { en: `After round ${round} ${en}, so the agent goes on.`, zh: `第 ${round} 轮后${zh}，代理继续工作。` }
}

/** How a Loop ended or paused. */
export function summariseEnding(ending: Ending): Text {
  const { en, zh } = ENDINGS[ending]
  return { en: `Loop: ${en}.`, zh: `Loop：${zh}。` }
}
