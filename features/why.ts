/**
 * `/proctor why`: the plugin's latest decisions, the silent ones too.
 *
 * The model sees nothing. Cost: none.
 */
import { type Command, join, Refusal, type Text } from 'dsh-proctor/kit'
import { type Decision, size } from './_kit/api/index.ts'
import type { Entry } from './_kit/base/index.ts'

const SHOWN = 15
const MAX_SHOWN = 200

const ACTIONS: Record<Decision['action'], Text> = {
  continued: { en: 'sent, with one more request', zh: '已发送，多用一次请求' },
  appended: { en: 'sent, with no extra request', zh: '已发送，未增加请求' },
  denied: { en: 'tool call denied', zh: '已拒绝工具调用' },
  silent: { en: 'nothing sent', zh: '未发送任何内容' },
  stopped: { en: 'held: the turn was stopped', zh: '未发送：回合已被停止' },
  'plan-mode': { en: 'held: plan mode', zh: '未发送：处于计划模式' },
  goal: { en: 'held: a /goal is active', zh: '未发送：有进行中的 /goal' },
  question: { en: 'held: the agent asked you a question', zh: '未发送：代理正在向你提问' },
  budget: { en: 'held: already continued twice', zh: '未发送：已续跑两次' },
  'repeat-reminder': { en: 'held: DSH already sent a reminder', zh: '未发送：DSH 已发出提醒' },
  outranked: { en: 'held: another decision came first', zh: '未发送：有更优先的决定' },
}

function render({ at, data }: Entry<Decision>): Text {
  const { feature, rule, summary = `${feature}/${rule}`, facts, action, tokens } = data
  const cost = tokens > 0 && size(tokens)
  const head = join([new Date(at).toTimeString().slice(0, 8), summary], ' ')
  return join([head, join([ACTIONS[action], cost, facts], ' · ')], '\n    ')
}

export const commands: Command[] = [
  {
    name: 'proctor why',
    usage: '[count]',
    about: {
      en: 'List the latest decisions, silent ones too, newest first.',
      zh: '列出最近的决定（含保持沉默的），最新的在前。',
    },
    run({ kit, session, args }) {
      const count = args ? Number(args.normalize('NFKC')) : SHOWN
      if (!Number.isInteger(count) || count < 1 || count > MAX_SHOWN) {
        throw new Refusal({ en: `The count must be from 1 to ${MAX_SHOWN}.`, zh: `数量应在 1 到 ${MAX_SHOWN} 之间。` })
      }
      const decisions = kit.store.latest<Decision>('decision', session.subject, count)
      return decisions.length > 0
        ? join(decisions.map(render))
        : { en: 'There are no decisions yet.', zh: '还没有任何决定。' }
    },
  },
]
