/** The sentences that tell a person what pressure decided. */
import type { Proposal, Text, Words } from 'dsh-proctor/kit'
import { BREAKTHROUGH } from '../_kit/api/index.ts'

const SUMMARIES = {
  'first-failure': { en: 'A first failure is ordinary work.', zh: '第一次失败属于正常工作。' },
  progress: { en: 'The check still fails, but less than before.', zh: '检查仍未通过，但已有进展。' },
  polling: { en: 'The agent is waiting for something, which is no failure.', zh: '代理在轮询等待，不算失败。' },
  'failing-test-wanted': { en: 'You asked for a failing test.', zh: '你要的就是一个失败的测试。' },
  'escalation-off': { en: 'It failed again, but escalation is off.', zh: '再次失败，但失败升级已关闭。' },
  'top-level': { en: 'It failed again, and pressure is already at its highest.', zh: '再次失败，压力已是最高级。' },
  cleared: { en: 'What was failing passes, so the pressure is lifted.', zh: '之前失败的已通过，压力解除。' },
  [BREAKTHROUGH]: { en: 'The agent broke through, so the pressure is lifted.', zh: '代理取得突破，压力解除。' },
  iceberg: {
    en: 'The fix passes, so the agent is asked to look for the same fault nearby.',
    zh: '修复已通过，因此要求代理排查同类问题。',
  },
  'no-result': { en: 'A test run showed no result, so it is no pass.', zh: '测试运行没有给出结果，不算通过。' },
} satisfies Record<string, Text>

/** The name of a rule that announces no level. */
export type Rule = keyof typeof SUMMARIES

/** A decision by that rule, with its sentence. */
export function decided(rule: Rule, facts: Words): Proposal {
  return { rank: 'pressure', rule, summary: SUMMARIES[rule], facts }
}

/** That pressure stands at a level, and why. */
export function summariseLevel(level: number, isSpinning: boolean): Text {
  return isSpinning
    ? { en: `The agent is going in circles, so pressure is at L${level}.`, zh: `代理在原地打转，压力为 L${level}。` }
    : { en: `It failed again, so pressure is at L${level}.`, zh: `再次失败，压力为 L${level}。` }
}
