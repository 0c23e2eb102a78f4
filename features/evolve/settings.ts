/** The evolver's settings. Its records serve the whole DSH home, so none of them varies by session. */

import type { TSchema } from '@sinclair/typebox'
import { type Setting, type Static, type Text, Type } from 'dsh-proctor/kit'
import type { Settings } from '../_kit/api/index.ts'

function setting<Schema extends TSchema>(name: string, schema: Schema, label: Text, help: Text): Setting<Schema> {
  return { key: `evolver.${name}`, schema, panel: 'evolver', global: true, label, help }
}

export const evolver = {
  enabled: setting(
    'enabled',
    Type.Boolean({ default: true }),
    { en: 'Learn from failures', zh: '从失败中学习' },
    {
      en: 'Record failures, propose lessons, and give the model those that you promote.',
      zh: '记录失败、提出经验，并把你启用的经验交给模型。',
    },
  ),
  maxPromotedStrategies: setting(
    'maxPromotedStrategies',
    Type.Integer({ default: 8, minimum: 0, maximum: 32 }),
    { en: 'Lessons at the start', zh: '会话开始时的经验条数' },
    {
      en: 'The most that open a session, within 400 tokens. The rest come when their failure recurs.',
      zh: '会话开始时最多提供的条数，总计不超过 400 token；其余在对应失败再现时提供。',
    },
  ),
  reproposalAfterOccurrences: setting(
    'reproposalAfterOccurrences',
    Type.Integer({ default: 5, minimum: 1, maximum: 1000 }),
    { en: 'Failures before a new proposal', zh: '再次提案所需的失败次数' },
    {
      en: 'After a rejection or rollback, counted from when the last proposal was made.',
      zh: '提案被拒绝或回滚后适用，从上一个提案产生时算起。',
    },
  ),
  maxEvidenceChars: setting(
    'maxEvidenceChars',
    Type.Integer({ default: 160, minimum: 0, maximum: 4096 }),
    { en: 'Evidence length', zh: '证据长度' },
    {
      en: "Characters kept of a pattern's masked error line; 0 keeps none.",
      zh: '每个模式保留的脱敏错误行字符数，0 表示不保留。',
    },
  ),
  evaluationWindowSize: setting(
    'evaluationWindowSize',
    Type.Integer({ default: 100, minimum: 5, maximum: 1000 }),
    { en: 'Evaluation window', zh: '评估窗口' },
    { en: 'Sessions compared on each side.', zh: '每一侧参与比较的会话数。' },
  ),
  minimumEvaluationSamples: setting(
    'minimumEvaluationSamples',
    Type.Integer({ default: 5, minimum: 1, maximum: 1000 }),
    { en: 'Fewest sessions to evaluate', zh: '评估所需的最少会话数' },
    { en: 'With fewer on either side, the answer is "not enough data".', zh: '任一侧少于此数时，结论为“数据不足”。' },
  ),
  regressionThreshold: setting(
    'regressionThreshold',
    Type.Number({ default: 0.05, minimum: 0, maximum: 1 }),
    { en: 'Smallest change that counts', zh: '计入的最小变化' },
    {
      en: 'A smaller change in the share of failing sessions is neutral, however certain.',
      zh: '失败会话占比的变化小于此值时，无论多确定都算无明显变化。',
    },
  ),
  holdoutShare: setting(
    'holdoutShare',
    Type.Number({ default: 0, minimum: 0, maximum: 0.5 }),
    { en: 'Holdout share', zh: '对照组比例' },
    {
      en: 'The share of sessions that start without a lesson, at random, until its evaluation is complete.',
      zh: '在评估完成之前，随机让这一比例的会话开始时不带该经验。',
    },
  ),
}

/** The value of each of the evolver's settings. */
export type Options = { [Name in keyof typeof evolver]: Static<(typeof evolver)[Name]['schema']> }

/** The settings in force, or with none given, the defaults. */
export function optionsOf(settings?: Settings): Options {
  const entries = Object.entries(evolver).map(([name, { key, schema }]) => [
    name,
    settings?.lookup(key).value ?? schema.default,
  ])
  return Object.fromEntries(entries)
}
