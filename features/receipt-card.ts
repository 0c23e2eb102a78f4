/**
 * The receipt as a card under its turn in the web UI. It comes from the store, so it outlasts a reload and a restart.
 *
 * The model sees nothing. Cost: none.
 */
import { Type } from '@sinclair/typebox'
import { Fragment, createElement as h, type ReactNode } from 'react'
import type { Kit } from './_kit/api/feature.ts'
import { sessionId } from './_kit/api/forms.ts'
import type { CardProps, ChatProps, Page } from './_kit/api/page.ts'
import { duration, plural, type Text, type Words } from './_kit/base/text.ts'
import { type Fork, forkOf } from './_kit/dsh/fork.ts'
import {
  BLIND,
  CHANGES,
  describeCheck,
  describeWeakening,
  explain,
  isEventful,
  type Receipt,
  VERDICTS,
} from './_kit/proof/receipt.ts'
import { useData } from './_kit/ui/data.ts'
import { useSay } from './_kit/ui/language.ts'
import { Badge, Disclosure, Heading, Note, Row, TextBlock, TONES, type Tone } from './_kit/ui/views.ts'

const OUTCOMES: Record<Receipt['checks'][number]['outcome'], Tone> = { pass: 'good', fail: 'bad', unknown: 'plain' }

const CSS = `
.pr-receipt .pr-fold-body{gap:6px}
.pr-receipt .pr-fold-body>:has(>h4):not(:first-child){margin-top:6px}
.pr-receipt ul{max-height:200px;gap:2px;overflow-y:auto}
.pr-why{flex:1;color:var(--pr-soft)}
@media (width<520px){.pr-why{flex-basis:100%;order:1}}
`

/** The receipt of one turn. A fork shows the turns that it inherited as they went in the session that ran them. */
function receiptOf(kit: Kit, id: string, turn: number): Receipt | undefined {
  const fork = kit.store.values(`session:${id}`).fork as Fork | undefined
  if (fork && turn <= fork.turn) return receiptOf(kit, fork.of, turn)
  const sql = "SELECT data FROM receipt WHERE session = ? AND data ->> 'turn' = ? ORDER BY id DESC LIMIT 1"
  const [row] = kit.store.tryAll<{ data: string }>(sql, id, turn)
  return row && JSON.parse(row.data)
}

export function apply(kit: Kit): void {
  kit.on('open', (session) => {
    const fork = !session.isSubagent && !session.recall('fork') && forkOf(session.agent)
    if (fork) session.remember('fork', fork)
  })
  const input = Type.Object({ sessionId: sessionId(), turn: Type.Optional(Type.Integer({ minimum: 0 })) })
  kit.rpc('receipt', input, async ({ sessionId, turn }) => {
    // The page hears that a turn has ended a moment before its receipt is stored.
    await kit.settled()
    if (turn === undefined) return kit.store.latest<Receipt>('receipt', sessionId, 1)[0]?.data
    // The turn that just ended has its card even if the store is out of use.
    const unstored = kit.store.problem && kit.sessions.get(sessionId)?.receipt
    if (unstored && unstored.turn === turn && isEventful(unstored)) return unstored
    return receiptOf(kit, sessionId, turn)
  })
}

function Details({ receipt }: { receipt: Receipt }): ReactNode {
  const say = useSay()
  const { changed, changedCount, checks, weakenings, protectedChanges, rounds } = receipt
  const more = changedCount - changed.length
  const time = duration(receipt.durationMs)
  const list = (title: Text, items: ReactNode[]): ReactNode =>
    items.length > 0 &&
    h(
      Fragment,
      null,
      h(Heading, { text: title }),
      h('ul', { className: 'pr-list', 'aria-label': say(title) }, ...items.map((item) => h('li', null, item))),
    )
  const named = (name: string, note?: Words): ReactNode => h(Row, null, h('code', null, name), h(Note, { text: note }))
  return h(
    Fragment,
    null,
    receipt.blind && h(Note, { tone: 'warn', text: BLIND }),
    list({ en: 'Test changes', zh: '测试改动' }, weakenings.map(describeWeakening).map(say)),
    list(
      { en: 'Protected files changed after a hold', zh: '被拦下后仍然改动的受保护文件' },
      protectedChanges.map((path) => named(path)),
    ),
    list({ en: 'Files', zh: '文件' }, [
      ...changed.map(({ path, how }) => named(path, CHANGES[how])),
      ...(more > 0 ? [say({ en: `and ${more} more`, zh: `另有 ${more} 个` })] : []),
    ]),
    checks.length > 0 && h(Heading, { text: { en: 'Checks', zh: '检查' } }),
    ...checks.flatMap((check) => [
      h(
        Row,
        null,
        h('code', null, check.command),
        h(Badge, { tone: OUTCOMES[check.outcome], text: describeCheck(check) }),
      ),
      check.excerpt && h(TextBlock, { text: check.excerpt, label: { en: 'Output', zh: '输出' } }),
    ]),
    rounds !== undefined &&
      h(Note, { text: { en: `Loop: ${plural(rounds, 'round')} in ${time}`, zh: `Loop：${rounds} 轮，用时 ${time}` } }),
  )
}

function Card({ receipt }: { receipt: Receipt | null | undefined }): ReactNode {
  const say = useSay()
  if (!receipt) return null
  const { verdict, changedCount } = receipt
  const summary = h(
    Fragment,
    null,
    h(Badge, { tone: TONES[verdict], text: VERDICTS[verdict] }),
    h('span', { className: 'pr-why' }, say(explain(receipt))),
    h('span', { className: 'pr-hint' }, say({ en: plural(changedCount, 'file'), zh: `${changedCount} 个文件` })),
  )
  return h(
    'article',
    { className: 'pr-receipt', 'aria-label': say({ en: 'Receipt', zh: '回执' }) },
    h(Disclosure, { card: true, summary }, h(Details, { receipt })),
  )
}

function OfTurn({ sessionId, turn }: CardProps): ReactNode {
  return h(Card, { receipt: useData<Receipt | null>('receipt', { sessionId, turn }).value })
}

function Latest({ sessionId, running, activity }: ChatProps): ReactNode {
  return h(Card, { receipt: useData<Receipt | null>('receipt', running ? undefined : { sessionId }, activity).value })
}

export function ui(page: Page): void {
  page.style(CSS)
  page.card(OfTurn, Latest)
}
