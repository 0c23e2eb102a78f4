/**
 * Reports from real counts: `/pua kpi`, `/pua team-status` and `/pua reap-orphans`.
 *
 * The model sees nothing. Cost: no tokens and no requests.
 */
import {
  type Command,
  join,
  type Kit,
  plural,
  pua,
  type Receipt,
  Refusal,
  type Session,
  type Text,
} from 'dsh-proctor/kit'
import {
  countsOfDecision,
  countsOfReceipt,
  type Decision,
  OTHER_TOKENS,
  sumOf,
  type Totals,
  totalsOf,
} from './_kit/api/index.ts'
import { LOG_LIMITS } from './_kit/base/index.ts'
import { VERDICTS, type Verdict } from './_kit/proof/index.ts'

const JUDGED: readonly Verdict[] = ['verified', 'suspect', 'failed', 'unverified']

function card(title: Text, totals: Totals): Text {
  const { breakthroughs, requests, tokens } = totals
  const { verified = 0 } = totals.verdicts
  const judged = JUDGED.reduce((sum, verdict) => sum + (totals.verdicts[verdict] ?? 0), 0)
  // Rounded down, so that 100% is never shown beside a failure.
  const share = Math.floor((100 * verified) / judged)
  const verdicts = JUDGED.map((verdict) => join([VERDICTS[verdict], String(totals.verdicts[verdict] ?? 0)], ' '))
  const loops = sumOf(totals.endings.filter(([ending]) => ending !== 'paused'))
  const passed = sumOf(totals.endings.filter(([ending]) => ending === 'passed'))
  const sent = sumOf(totals.instructions)
  const lines = [
    judged > 0
      ? { en: `Proven: ${verified} of ${judged} (${share}%)`, zh: `已证明：${judged} 项中 ${verified} 项（${share}%）` }
      : { en: 'No work has been judged yet.', zh: '还没有可评判的工作。' },
    judged > 0 && join(verdicts, ' · '),
    loops > 0 && {
      en: `Loops passed: ${passed} of ${loops}`,
      zh: `Loop 通过：${loops} 个中 ${passed} 个`,
    },
    breakthroughs > 0 && { en: `Breakthroughs: ${breakthroughs}`, zh: `突破：${breakthroughs} 次` },
    {
      en: `Instructions: ${sent}, costing ${plural(requests, 'extra request')}; with guidance, about ${tokens} tokens`,
      zh: `指令：${sent} 条，多用 ${requests} 次请求；连同引导语约 ${tokens} token`,
    },
  ]
  return join([title, ...lines], '\n  ')
}

function isOrphan(kit: Kit, { parent, agent }: Session): boolean {
  return parent !== undefined && agent.running && !kit.sessions.has(parent.id)
}

/** A line for a session, and under it those of its live subagents. */
function team(kit: Kit, session: Session, indent = ''): Text[] {
  const { level = 0, failures = 0 } = session.shared('pressure') ?? {}
  const loop = session.shared('loop')
  const line = join(
    [
      `${indent}${session.id}`,
      session.agent.running ? { en: 'running', zh: '运行中' } : { en: 'idle', zh: '空闲' },
      session.get(pua.enabled) ? `PUA L${level}` : { en: 'PUA off', zh: 'PUA 关闭' },
      failures > 0 && { en: plural(failures, 'failure'), zh: `失败 ${failures} 次` },
      loop && { en: `Loop round ${loop.round}`, zh: `Loop 第 ${loop.round} 轮` },
    ],
    ' · ',
  )
  const children = [...kit.sessions.values()].filter(({ parent }) => parent === session)
  return [line, ...children.flatMap((child) => team(kit, child, `${indent}  `))]
}

export function apply(kit: Kit): void {
  // DSH lets go of a subagent that has finished, so each is noted while it is there.
  kit.on('open', (session) => {
    if (session.parent) kit.store.put(`team:${session.root.id}`, session.id, true)
  })
}

export const commands: Command[] = [
  {
    name: 'pua kpi',
    about: { en: 'Show a report card from the recorded verdicts.', zh: '根据已记录的结论显示成绩单。' },
    async run({ kit, session }) {
      const { store } = kit
      await kit.settled()
      const counts = totalsOf([
        { tokens: Number(store.values(`session:${session.subject}`)[OTHER_TOKENS] ?? 0) },
        ...store
          .latest<Receipt>('receipt', session.subject, LOG_LIMITS.receipt)
          .map(({ data }) => countsOfReceipt(data)),
        ...store
          .latest<Decision>('decision', session.subject, LOG_LIMITS.decision)
          .map(({ data }) => countsOfDecision(data)),
      ])
      const totals = totalsOf([store.totals()])
      if (store.problem) throw new Refusal(store.problem)
      const title = kit.host.headless
        ? { en: "This workspace's last session", zh: '此工作区的上一个会话' }
        : { en: 'This session', zh: '本会话' }
      return join([card(title, counts), card({ en: 'All sessions', zh: '全部会话' }, totals)])
    },
  },
  {
    name: 'pua team-status',
    about: { en: 'List this agent and its subagents.', zh: '列出当前代理及其子代理。' },
    run({ kit, session }) {
      const [own, ...children] = team(kit, session.root)
      const [started, live] = [Object.keys(kit.store.values(`team:${session.subject}`)).length, children.length]
      // A headless command is a session of its own, and the one that it reports on has ended.
      const ended = session.subject !== session.root.id
      return join([
        ended ? { en: `${session.subject} · ended`, zh: `${session.subject} · 已结束` } : own,
        ...children,
        { en: `Subagents: ${started} started, ${live} live.`, zh: `子代理：共启动 ${started} 个，现存 ${live} 个。` },
      ])
    },
  },
  {
    name: 'pua reap-orphans',
    about: {
      en: 'Stop subagents that are still running after their parent has closed.',
      zh: '停止父会话已关闭却仍在运行的子代理。',
    },
    run({ kit }) {
      const orphans = [...kit.sessions.values()].filter((session) => isOrphan(kit, session))
      for (const { agent } of orphans) agent.interrupt()
      const ids = orphans.map(({ id }) => id).join(', ')
      return orphans.length > 0
        ? {
            en: `Stopped ${plural(orphans.length, 'orphan')}: ${ids}`,
            zh: `已停止 ${orphans.length} 个孤立的子代理：${ids}`,
          }
        : {
            en: 'No subagent of this DSH process is running without its parent.',
            zh: '此 DSH 进程中没有脱离父会话运行的子代理。',
          }
    },
  },
]
