/** Records in words, the same for a command's answer and for the settings page. */
import { join, plural, type Text, type Words } from 'dsh-proctor/kit'
import type { Evaluation } from './evaluation.ts'
import type { AuditEntry, Lesson } from './records.ts'
import { STATUSES, type Status } from './states.ts'
import type { Cohort, Finding } from './statistics.ts'

const FINDINGS: Record<Finding, Text> = {
  improved: { en: 'improved: it recurs less with the lesson', zh: 'improved（有改善）：带上经验后再现更少' },
  regressed: { en: 'regressed: it recurs more with the lesson', zh: 'regressed（变差）：带上经验后再现更多' },
  neutral: { en: 'neutral: no clear change', zh: 'neutral（无明显变化）' },
  insufficient: { en: 'not enough data', zh: '数据不足' },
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

/** A local time to the minute: `2026-03-09 14:05`. */
export function when(at: number): string {
  return new Date(at - new Date(at).getTimezoneOffset() * 60_000).toISOString().slice(0, 16).replace('T', ' ')
}

/** A state, with the word that commands take for it. */
export function describeStatus(status: Status | 'evaluating'): Text {
  return { en: status, zh: `${status}（${status === 'evaluating' ? '校验中' : STATUSES[status].zh}）` }
}

/** One line of an audit trail. */
export function describeEntry({ at, actor, action, status, note }: AuditEntry): Text {
  return join([when(at), ACTORS[actor], join([`${action} →`, describeStatus(status)], ' '), note ?? undefined], ' · ')
}

function describeCohort(label: Text, { sessions, hits }: Cohort): Text {
  const share = sessions > 0 ? ` (${Math.round((100 * hits) / sessions)}%)` : ''
  return {
    en: `${label.en}: ${hits} of ${plural(sessions, 'session')}${share}`,
    zh: `${label.zh}：${sessions} 个会话中有 ${hits} 个再现${share}`,
  }
}

/** An evaluation as lines: the finding, the counts, the interval, and what the comparison can and cannot show. */
export function describeEvaluation({ finding, change, without, exposed, controlled, complete }: Evaluation): Words[] {
  const points = (share: number): string => `${share > 0 ? '+' : ''}${Math.round(100 * share)}`
  const lines: (Words | undefined)[] = [
    FINDINGS[finding],
    describeCohort({ en: 'Without the lesson', zh: '不带经验' }, without),
    describeCohort({ en: 'With the lesson', zh: '带上经验' }, exposed),
    change && {
      en: `Change: ${points(change.value)} points, interval ${points(change.low)} to ${points(change.high)} (${complete ? 'final' : 'it narrows as sessions come in'}).`,
      zh: `变化：${points(change.value)} 个百分点，区间 ${points(change.low)} 至 ${points(change.high)}（${complete ? '最终结果' : '会随会话增多而收窄'}）。`,
    },
    controlled
      ? { en: 'Controlled: sessions were held out at random.', zh: '对照比较：不带经验的会话是随机留出的。' }
      : {
          en: 'This is before against after, so other changes count too. Set evolver.holdoutShare for a controlled comparison.',
          zh: '这是前后比较，其他变化也会计入。设置 evolver.holdoutShare 可进行对照比较。',
        },
  ]
  return lines.filter((line) => line !== undefined)
}
