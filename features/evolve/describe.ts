/** Records in words, the same for a command's answer and for the settings page. */
import { join, plural, type Text, type Words } from 'dsh-proctor/kit'
import { minuteOf, sentences } from '../_kit/base/index.ts'
import type { Reach } from './delivery.ts'
import type { Evaluation, Omission, Study } from './evaluation.ts'
import type { AuditEntry, Lesson } from './records.ts'
import { ACTIONS, STATUSES, type Status } from './states.ts'
import type { Cohort, Finding } from './statistics.ts'

const FINDINGS: Record<Finding, Text> = {
  improved: { en: 'improved: it recurs less with the lesson', zh: '有改善：带上经验后再现更少' },
  regressed: { en: 'regressed: it recurs more with the lesson', zh: '变差：带上经验后再现更多' },
  neutral: { en: 'neutral: no clear change', zh: '无明显变化' },
  insufficient: { en: 'not enough data', zh: '数据不足' },
}

const OMISSIONS: Record<Omission, Text> = {
  'new-workspace': {
    en: 'with the lesson, in a workspace that had not yet shown the failure',
    zh: '带上了经验，但所在工作区此前未出现过该失败',
  },
  'held-new-workspace': {
    en: 'held out, in a workspace that had not yet shown the failure',
    zh: '属于对照组，但所在工作区此前未出现过该失败',
  },
  'no-tool': { en: 'that never used the tool that fails', zh: '没有用到会出错的工具' },
  window: { en: 'after the window was full', zh: '在评估窗口已满之后' },
  before: {
    en: 'before the promotion (up to the proposal, first in a workspace, or outside the window)',
    zh: '在启用之前（不晚于提案、是工作区中的首次，或在评估窗口之外）',
  },
  'not-given': { en: 'after the promotion, started without the lesson', zh: '在启用之后，但开始时没有带上经验' },
}

export const OFF: Text = {
  en: 'The evolver is off (evolver.enabled), so nothing is learned or delivered.',
  zh: 'Evolver 已关闭（evolver.enabled），不会学习，也不会提供经验。',
}

export const NO_PROPOSALS: Text = { en: 'There are no proposals yet.', zh: '还没有提案。' }
export const NO_FAILURES: Text = { en: 'No failure has been recorded yet.', zh: '还没有记录到失败。' }

/** What a person is told when they withdraw a lesson that they have shared. */
export const STILL_SHARED: Text = {
  en: 'It was shared to .dsh/proctor.yml. That copy stays in force until you change it there.',
  zh: '它曾被共享到 .dsh/proctor.yml，那份副本在你修改之前仍然有效。',
}

/** The state of a promoted lesson that new sessions do not get. */
export const UNDELIVERED: Text = { en: 'not delivered', zh: '未提供' }

/** Why new sessions do not get a promoted lesson. Undefined if they do. */
export function describeReach({ cause }: Lesson, reach: Reach | undefined): Text | undefined {
  if (reach === 'off')
    return { en: 'New sessions do not get it: learning is off.', zh: '新会话不会获得它：学习已关闭。' }
  if (reach !== 'no-room') return undefined
  const later = cause.written
    ? undefined
    : { en: 'It comes when its failure recurs.', zh: '它会在对应失败再现时提供。' }
  const full = { en: 'New sessions do not get it: the budget is full.', zh: '新会话不会获得它：预算已满。' }
  return sentences(full, later)
}

const ACTORS: Record<AuditEntry['actor'], Text> = {
  proposer: { en: 'proposer', zh: '提案器' },
  verifier: { en: 'verifier', zh: '校验器' },
  person: { en: 'person', zh: '用户' },
}

/** What a person is told of a proposal that `isVague`. */
export const GENERAL: Text = {
  en: 'This is only general advice. Edit in what you know of the cause, or reject it.',
  zh: '这只是泛泛的建议。请把你了解的原因编辑进去，或者拒绝它。',
}

/** Whether a proposal waits for review with a text that would teach little. */
export const isVague = ({ status, general }: Lesson): boolean => status === 'pending' && general === 1

/** A state, with the word that commands take for it. */
export function describeStatus(status: Status): Text {
  return { en: status, zh: `${status}（${STATUSES[status].zh}）` }
}

/** One line of an audit trail. */
export function describeEntry({ at, actor, action, status, note }: AuditEntry): Text {
  const state = status === 'evaluating' ? '校验中' : STATUSES[status].zh
  const step = { en: `${action} → ${status}`, zh: `${ACTIONS[action]} → ${state}` }
  return join([minuteOf(at), ACTORS[actor], step, note ?? undefined], ' · ')
}

function describeCohort(label: Text, { sessions, hits }: Cohort): Text {
  const share = sessions > 0 ? ` (${Math.round((100 * hits) / sessions)}%)` : ''
  return {
    en: `${label.en}: ${hits} of ${plural(sessions, 'session')}${share}`,
    zh: `${label.zh}：${sessions} 个会话中有 ${hits} 个再现${share}`,
  }
}

/** A comparison as lines: the finding, the counts, the interval, and what it can and cannot show. */
function describeStudy(study: Study, hasTrial: boolean): Words[] {
  const { finding, change, without, exposed, controlled, complete, isOverturned } = study
  const points = (share: number): string => `${share > 0 ? '+' : ''}${Math.round(100 * share)}`
  const lines: (Words | undefined)[] = [
    FINDINGS[finding],
    isOverturned
      ? {
          en: 'The counted sessions fail less, but that is gone with the failures that are not counted.',
          zh: '计入的会话失败较少，但加上未计入的失败后，这一差别便不成立。',
        }
      : undefined,
    describeCohort({ en: 'Without the lesson', zh: '不带经验' }, without),
    describeCohort({ en: 'With the lesson', zh: '带上经验' }, exposed),
    change && {
      en: `Change: ${points(change.value)} points, interval ${points(change.low)} to ${points(change.high)} (${complete ? 'final' : 'it narrows as sessions come in'}).`,
      zh: `变化：${points(change.value)} 个百分点，区间 ${points(change.low)} 至 ${points(change.high)}（${complete ? '最终结果' : '会随会话增多而收窄'}）。`,
    },
    controlled
      ? { en: 'Controlled: sessions were held out at random.', zh: '对照比较：不带经验的会话是随机留出的。' }
      : sentences(
          { en: 'This is before against after, so other changes count too.', zh: '这是前后比较，其他变化也会计入。' },
          !hasTrial && {
            en: 'Set a holdout share (evolver.holdoutShare) for a controlled comparison.',
            zh: '设置“对照组比例”可进行对照比较。',
          },
        ),
  ]
  return lines.filter((line) => line !== undefined)
}

function describeOmitted({ omitted }: Evaluation): Words[] {
  const lines = (Object.keys(OMISSIONS) as Omission[]).flatMap((why) => {
    const { sessions, hits } = omitted[why]
    const { en, zh } = OMISSIONS[why]
    const line = {
      en: `  ${plural(sessions, 'session')} ${en}: ${hits} failed`,
      zh: `  ${sessions} 个会话${zh}：其中 ${hits} 个出现该失败`,
    }
    return sessions > 0 ? line : []
  })
  return lines.length > 0 ? [{ en: 'Not counted:', zh: '未计入：' }, ...lines] : []
}

/** An evaluation in words: each comparison that it has, and then the sessions that none of them counts. */
export function describeEvaluation(evaluation: Evaluation): { study: Words[]; other: Words[]; omitted: Words[] } {
  const { controlled, other } = evaluation
  const heading = controlled
    ? { en: 'Outside the holdout, before against after:', zh: '对照试验之外的前后比较：' }
    : { en: 'The holdout, which was stopped early:', zh: '提前结束的对照试验：' }
  return {
    study: describeStudy(evaluation, controlled),
    other: other ? [heading, ...describeStudy(other, true)] : [],
    omitted: describeOmitted(evaluation),
  }
}
