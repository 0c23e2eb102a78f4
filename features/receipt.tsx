/**
 * The receipt: what a turn changed, which checks ran, and what that proves. Always on.
 *
 * The person gets `/proctor receipt`, a card under each turn, and on headless a verdict line on stderr and the file named by `PROCTOR_RECEIPT`.
 * The model sees nothing. Cost: no tokens and no requests.
 */

import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, resolve } from 'node:path'
import {
  Badge,
  type CardProps,
  type ChatProps,
  type Command,
  Disclosure,
  type Endpoint,
  Heading,
  join,
  type Kit,
  Note,
  oneLine,
  type Page,
  plural,
  type Receipt,
  Row,
  type Session,
  say,
  sessionId,
  type Text,
  TextBlock,
  type Tone,
  Type,
  useData,
  useSay,
  type Words,
} from 'dsh-proctor/kit'
import { Children, Fragment, type ReactNode } from 'react'
import type { Fork } from './_kit/api/index.ts'
import { countsOfReceipt } from './_kit/api/index.ts'
import { duration, messageOf } from './_kit/base/index.ts'
import {
  BLIND,
  CHANGES,
  type Changes,
  describeCheck,
  describeWeakening,
  explain,
  isEventful,
  renderReceipt,
  VERDICTS,
} from './_kit/proof/index.ts'
import { TONES } from './_kit/ui/index.ts'

/** What the session's last stored receipt was about, so that a turn which added nothing stores no second one. */
const state = (): { latest?: Receipt; stored?: string; changes?: Changes } => ({})

/** One line for a log: `[proctor] verdict=verified files=1 evidence=suite (…)`. */
function verdictLine(receipt: Receipt, session: Session): string {
  const { verdict, changedCount, evidence, command, exitCode, rounds, ending, durationMs } = receipt
  const fields = {
    verdict,
    files: changedCount,
    evidence,
    command: command && JSON.stringify(oneLine(command, 200)),
    exit: exitCode === null ? 'none' : exitCode,
    rounds,
    ending,
    time: duration(durationMs),
  }
  const pairs = Object.entries(fields).flatMap(([name, value]) => (value === undefined ? [] : `${name}=${value}`))
  return `[proctor] ${pairs.join(' ')} (${oneLine(session.say(explain(receipt)), 400)})`
}

function writeFile(kit: Kit, session: Session, receipt: Receipt): void {
  const name = process.env.PROCTOR_RECEIPT
  if (!name || !kit.host.headless) return
  try {
    const path = resolve(name)
    mkdirSync(dirname(path), { recursive: true })
    writeFileSync(path, `${JSON.stringify(receipt, null, 2)}\n`)
  } catch (error) {
    const why = messageOf(error)
    session.notify({ en: `Could not write PROCTOR_RECEIPT: ${why}`, zh: `无法写入 PROCTOR_RECEIPT：${why}` })
  }
}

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

/** The latest receipt with something to show, in this process or an earlier one, else the latest turn's. */
function lastReceipt(kit: Kit, session: Session): Receipt | undefined {
  const { latest } = session.root.state(state)
  if (latest && (latest.verdict !== 'unchanged' || latest.checks.length > 0)) return latest
  return kit.store.latest<Receipt>('receipt', session.subject, 1)[0]?.data ?? latest
}

const RECEIPT: Endpoint<Receipt | undefined, { sessionId: string; turn?: number }> = 'receipt'

export function apply(kit: Kit): void {
  // A file left by an earlier run must not outlive a Loop that is killed outright.
  kit.on('human', (session) => {
    if (session.work.loop && !session.isSubagent)
      writeFile(kit, session, session.work.receipt(session.id, session.turn.number))
  })

  kit.on('receipt', (session, receipt, work) => {
    const current = session.state(state)
    current.latest = receipt
    if (!isEventful(receipt)) return
    const { durationMs, turn, at, ...substance } = receipt
    const stored = JSON.stringify(substance)
    if (stored === current.stored && work.changes === current.changes) return
    Object.assign(current, { stored, changes: work.changes })

    kit.store.append('receipt', session.id, receipt)
    kit.store.count(countsOfReceipt(receipt))
    if (!kit.host.headless) return
    writeFile(kit, session, receipt)
    kit.host.print(verdictLine(receipt, session))
    for (const weakening of receipt.weakenings.slice(0, 10)) {
      kit.host.print(`[proctor]   ${oneLine(say(describeWeakening(weakening), session.lang), 400)}`)
    }
  })

  kit.on('status', (session) => {
    const receipt = lastReceipt(kit, session)
    return (
      receipt && [
        { label: { en: 'Last receipt', zh: '最近的回执' }, value: join([receipt.verdict, explain(receipt)], ' · ') },
      ]
    )
  })
  kit.share('receipt', (session) => lastReceipt(kit, session))

  kit.on('open', (session) => {
    const fork = !session.isSubagent && !session.recall('fork') && session.agent.fork
    if (fork) session.remember('fork', fork)
  })
  const input = Type.Object({ sessionId: sessionId(), turn: Type.Optional(Type.Integer({ minimum: 0 })) })
  kit.rpc(RECEIPT, input, async ({ sessionId, turn }) => {
    // The page hears that a turn has ended a moment before its receipt is stored.
    await kit.settled()
    if (turn === undefined) return kit.store.latest<Receipt>('receipt', sessionId, 1)[0]?.data
    // The turn that just ended has its card even if the store is out of use.
    const unstored = kit.store.problem && kit.sessions.get(sessionId)?.state(state).latest
    if (unstored && unstored.turn === turn && isEventful(unstored)) return unstored
    return receiptOf(kit, sessionId, turn)
  })
}

export const commands: Command[] = [
  {
    name: 'proctor receipt',
    about: { en: 'Show what the latest work changed and proved.', zh: '查看最近一次工作改了什么、证明了什么。' },
    run({ kit, session }) {
      const receipt = lastReceipt(kit, session)
      return receipt ? renderReceipt(receipt) : { en: 'There is no receipt yet.', zh: '还没有回执。' }
    },
  },
]

function Details({ receipt }: { receipt: Receipt }): ReactNode {
  const say = useSay()
  const { changed, changedCount, checks, weakenings, protectedChanges, rounds } = receipt
  const more = changedCount - changed.length
  const time = duration(receipt.durationMs)
  const list = (title: Text, items: ReactNode[]): ReactNode =>
    items.length > 0 && (
      <>
        <Heading text={title} />
        <ul className="pr-list" aria-label={say(title)}>
          {Children.map(items, (item) => (
            <li>{item}</li>
          ))}
        </ul>
      </>
    )
  const named = (name: string, note?: Words): ReactNode => (
    <Row>
      <code>{name}</code>
      <Note text={note} />
    </Row>
  )
  return (
    <>
      {receipt.blind && <Note tone="warn" text={BLIND} />}
      {list({ en: 'Test changes', zh: '测试改动' }, weakenings.map(describeWeakening).map(say))}
      {list(
        { en: 'Protected files changed after a hold', zh: '被拦下后仍然改动的受保护文件' },
        protectedChanges.map((path) => named(path)),
      )}
      {list({ en: 'Files', zh: '文件' }, [
        ...changed.map(({ path, how }) => named(path, CHANGES[how])),
        ...(more > 0 ? [say({ en: `and ${more} more`, zh: `另有 ${more} 个` })] : []),
      ])}
      {checks.length > 0 && <Heading text={{ en: 'Checks', zh: '检查' }} />}
      {checks.map((check) => (
        <Fragment key={check.command}>
          <Row>
            <code>{check.command}</code>
            <Badge tone={OUTCOMES[check.outcome]} text={describeCheck(check)} />
          </Row>
          {check.excerpt && <TextBlock text={check.excerpt} label={{ en: 'Output', zh: '输出' }} />}
        </Fragment>
      ))}
      {rounds !== undefined && (
        <Note text={{ en: `Loop: ${plural(rounds, 'round')} in ${time}`, zh: `Loop：${rounds} 轮，用时 ${time}` }} />
      )}
    </>
  )
}

function Card({ receipt }: { receipt: Receipt | undefined }): ReactNode {
  const say = useSay()
  if (!receipt) return null
  const { verdict, changedCount } = receipt
  const summary = (
    <>
      <Badge tone={TONES[verdict]} text={VERDICTS[verdict]} />
      <span className="pr-why">{say(explain(receipt))}</span>
      <span className="pr-hint">{say({ en: plural(changedCount, 'file'), zh: `${changedCount} 个文件` })}</span>
    </>
  )
  return (
    <article className="pr-receipt" aria-label={say({ en: 'Receipt', zh: '回执' })}>
      <Disclosure card summary={summary}>
        <Details receipt={receipt} />
      </Disclosure>
    </article>
  )
}

function OfTurn({ sessionId, turn }: CardProps): ReactNode {
  return <Card receipt={useData(RECEIPT, { sessionId, turn }).value} />
}

function Latest({ sessionId, running, activity }: ChatProps): ReactNode {
  return <Card receipt={useData(RECEIPT, running ? undefined : { sessionId }, activity).value} />
}

export function ui(page: Page): void {
  page.style(CSS)
  page.card(OfTurn, Latest)
}
