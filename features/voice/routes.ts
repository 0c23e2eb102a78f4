/** Which flavor a task starts with, and which ones follow when the work is stuck. */

import type { Proposal } from 'dsh-proctor/kit'
import type { Pattern } from '../_kit/api/index.ts'
import type { Topic } from '../_kit/language/index.ts'

export const FALLBACK = 'alibaba'
/** The failure that reaches L4. Past it the demand is to finish or hand over, and no further method is offered. */
const LAST_MOVING_FAILURE = 5

export const ROUTES: Record<Topic, string> = {
  deployment: 'alibaba',
  performance: 'bytedance',
  debugging: 'huawei',
  'multi-agent': 'tencent',
  research: 'baidu',
  simplification: 'pinduoduo',
  planning: 'meituan',
  ux: 'xiaomi',
  testing: 'netflix',
  feature: 'tesla',
  review: 'apple',
  architecture: 'amazon',
  stuck: 'microsoft',
  process: 'ding',
}

const CHAINS: Record<Pattern, readonly string[]> = {
  spinning: ['tesla', 'pinduoduo', 'huawei'],
  'giving-up': ['netflix', 'huawei', 'tesla'],
  quality: ['apple', 'xiaomi', 'netflix'],
  guessing: ['baidu', 'amazon', 'bytedance'],
  passive: ['jd', 'meituan', 'alibaba'],
  rough: ['ding', 'xiaomi', 'netflix', 'apple'],
  unproven: ['ding', 'bytedance', 'jd', 'alibaba'],
  fixed: ['microsoft', 'meituan', 'apple', 'tesla'],
}

/** The patterns that call for another method at any level. */
const URGENT: readonly Pattern[] = ['spinning', 'giving-up', 'unproven']

/** The chain to move along, if an instruction calls for a move. */
export function chainFor({ level = 0, pattern }: Proposal, failures: number): readonly string[] {
  if (level && failures > LAST_MOVING_FAILURE) return []
  const due = level >= 2 || (pattern && URGENT.includes(pattern))
  return due ? CHAINS[pattern ?? 'spinning'] : []
}
