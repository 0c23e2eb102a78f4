/** The receipt as a card under its turn, where a person decides. It comes from the store, so it outlasts a restart. */

import {
  Badge,
  Button,
  type CardProps,
  type ChatProps,
  call,
  Disclosure,
  Note,
  plural,
  Row,
  refresh,
  type Text,
  TextBlock,
  useAction,
  useData,
  useSay,
  type Words,
} from 'dsh-proctor/kit'
import { type ReactNode, useEffect, useRef, useState } from 'react'
import { ReceiptDetails, ReceiptLine, Section, useArrivals } from '../_kit/ui/index.ts'
import { ACT, type Action, RECEIPT, type Shown, type Step } from './endpoints.ts'

/** How long the host is given to start a check, or DSH to scroll a session that it has just opened. */
const SETTLE_MS = 300

const LABELS: Record<Action, Text> = {
  check: { en: 'Run checks', zh: '运行检查' },
  accept: { en: 'Accept', zh: '接受' },
  fix: { en: 'Ask the agent to fix it', zh: '让代理修复' },
}
const STEPS: Text = { en: 'What the plugin did', zh: '插件采取的步骤' }
const COPY: Text = { en: 'Copy as Markdown', zh: '复制为 Markdown' }
const COPIED: Text = { en: 'Copied.', zh: '已复制。' }
const CHECKING: Text = { en: 'Running the checks and the proof…', zh: '正在运行检查和证明…' }
const NO_CLIPBOARD: Text = {
  en: 'The browser does not let this page copy. Select the text below.',
  zh: '浏览器不允许此页面复制，请手动选择下面的文字。',
}

export const CSS = `
.pr-step{display:grid;grid-template-columns:auto minmax(0,1fr);gap:0 10px}
.pr-step>time{line-height:20px;font-variant-numeric:tabular-nums}
.pr-step>p{grid-column:2}
.pr-receipt{scroll-margin:16px 0 200px}
.pr-decide{padding-top:10px;border-top:1px solid var(--pr-line)}
`

function Timeline({ steps }: { steps: readonly Step[] }): ReactNode {
  const say = useSay()
  return (
    <Section title={STEPS}>
      {steps.map(({ at, summary, facts, continued }, place) => (
        <div key={place} className="pr-step">
          <time className="pr-hint">{new Date(at).toTimeString().slice(0, 8)}</time>
          <Row>
            {say(summary)}
            {continued && <Badge text={{ en: '+1 request', zh: '多 1 次请求' }} />}
          </Row>
          <Note text={facts} />
        </div>
      ))}
    </Section>
  )
}

function Decide({ sessionId, shown }: { sessionId: string; shown: Shown }): ReactNode {
  const say = useSay()
  const action = useAction()
  const [note, setNote] = useState<Words>()
  const markdown = say(shown.markdown ?? '')
  async function act(wanted: Action): Promise<void> {
    setNote(wanted === 'check' ? CHECKING : undefined)
    // The strip shows a running check, once it is told to look.
    setTimeout(refresh, SETTLE_MS)
    const isDone = await action.run(async () => setNote(await call(ACT, { sessionId, action: wanted })))
    if (!isDone) setNote(undefined)
    refresh()
  }
  async function copy(): Promise<void> {
    const isCopied = await navigator.clipboard?.writeText(markdown).then(
      () => true,
      () => false,
    )
    setNote(isCopied ? COPIED : NO_CLIPBOARD)
  }
  return (
    <div className="pr-stack pr-decide">
      <Row>
        {shown.actions.map((one, place) => (
          <Button
            key={one}
            kind={place === 0 ? 'primary' : undefined}
            label={LABELS[one]}
            disabled={action.busy}
            onClick={() => act(one)}
          />
        ))}
        <Button label={COPY} onClick={copy} />
        <span role="status" className="pr-hint">
          {note && say(note)}
        </span>
      </Row>
      <Note tone="bad" text={action.refusal} />
      {note === NO_CLIPBOARD && <TextBlock text={markdown} label="Markdown" />}
    </div>
  )
}

/** It opens, and comes into view, each time that `arrivals` grows. */
function Card({ sessionId, shown, arrivals = 0 }: { sessionId: string; shown: Shown; arrivals?: number }): ReactNode {
  const say = useSay()
  const ref = useRef<HTMLElement>(null)
  useEffect(() => {
    if (arrivals === 0) return undefined
    const timer = setTimeout(() => {
      ref.current?.querySelector('button')?.focus({ preventScroll: true })
      ref.current?.scrollIntoView({ block: 'center' })
    }, SETTLE_MS)
    return () => clearTimeout(timer)
  }, [arrivals])
  // The last card opens downwards, behind the composer.
  const reveal = (): unknown => requestAnimationFrame(() => ref.current?.scrollIntoView({ block: 'nearest' }))
  const { receipt, gist, steps } = shown
  const count = { en: `The plugin stepped in ${plural(steps.length, 'time')}`, zh: `插件介入了 ${steps.length} 次` }
  const summary = gist ? <ReceiptLine {...gist} /> : <span className="pr-why">{say(count)}</span>
  return (
    <article ref={ref} className="pr-receipt" aria-label={say(receipt ? { en: 'Receipt', zh: '回执' } : STEPS)}>
      <Disclosure key={arrivals} onOpen={reveal} card open={arrivals > 0} summary={summary}>
        {receipt && <ReceiptDetails receipt={receipt} />}
        <Timeline steps={steps} />
        {receipt && <Decide key={shown.actions.length === 0 ? 'idle' : 'open'} sessionId={sessionId} shown={shown} />}
      </Disclosure>
    </article>
  )
}

export function OfTurn({ sessionId, turn }: CardProps): ReactNode {
  const shown = useData(RECEIPT, { sessionId, turn }).value
  const arrivals = useArrivals(sessionId, turn)
  return shown && <Card {...{ sessionId, shown, arrivals }} />
}

/** Draws nothing. It has the cards read again after a command, a turn, or a visit to an editor, which can all change them. */
export function Refresher({ running, activity }: ChatProps): ReactNode {
  const isFirst = useRef(true)
  useEffect(() => {
    if (!isFirst.current) refresh(RECEIPT)
    isFirst.current = false
  }, [running, activity])
  useEffect(() => {
    const onReturn = (): void => refresh(RECEIPT)
    window.addEventListener('focus', onReturn)
    return () => window.removeEventListener('focus', onReturn)
  }, [])
  return null
}

export function Latest({ sessionId, running, activity }: ChatProps): ReactNode {
  const shown = useData(RECEIPT, running ? undefined : { sessionId }, activity).value
  return shown && <Card {...{ sessionId, shown }} />
}
