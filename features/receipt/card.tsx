/** The receipt as a card under its turn. It comes from the store, so it outlasts a reload and a restart. */

import {
  Badge,
  type CardProps,
  type ChatProps,
  Disclosure,
  Heading,
  Note,
  plural,
  type Receipt,
  Row,
  refresh,
  Stack,
  type Text,
  TextBlock,
  type Tone,
  useData,
  useSay,
  type Words,
} from 'dsh-proctor/kit'
import type { ReactNode } from 'react'
import { Children, Fragment, useEffect, useRef } from 'react'
import { duration } from '../_kit/base/index.ts'
import {
  BLIND,
  CHANGES,
  type CheckRow,
  describeCheck,
  describeGaming,
  describeHow,
  describeMiss,
  describeProof,
  describeTests,
  explain,
  HEADINGS,
  rowsToShow,
  STATES,
  testChangesOf,
  VERDICTS,
} from '../_kit/proof/index.ts'
import { TONES } from '../_kit/ui/index.ts'
import { RECEIPT } from './endpoints.ts'

const OUTCOMES: Record<Receipt['checks'][number]['outcome'], Tone> = { pass: 'good', fail: 'bad', unknown: 'plain' }
const ROWS: Partial<Record<CheckRow['state'], Tone>> = {
  passed: 'good',
  failed: 'bad',
  'old-failures': 'warn',
  flaky: 'warn',
}

export const CSS = `
.pr-receipt .pr-fold-body{gap:6px}
.pr-receipt .pr-fold-body>:has(>h4):not(:first-child){margin-top:6px}
.pr-receipt ul{max-height:280px;gap:2px;overflow-y:auto}
.pr-why{flex:1;color:var(--pr-soft)}
@media (width<520px){.pr-why{flex-basis:100%;order:1}}
`

/** A heading over its items, or nothing without any. */
function Section({ title, children }: { title: Text; children: ReactNode }): ReactNode {
  const say = useSay()
  const items = Children.toArray(children)
  if (items.length === 0) return null
  return (
    <>
      <Heading text={title} />
      <ul className="pr-list" aria-label={say(title)}>
        {Children.map(items, (item) => (
          <li>{item}</li>
        ))}
      </ul>
    </>
  )
}

function Named({ name, note }: { name: string; note?: Words }): ReactNode {
  return (
    <Row>
      <code>{name}</code>
      <Note text={note} />
    </Row>
  )
}

function Check({ check }: { check: Receipt['checks'][number] }): ReactNode {
  const say = useSay()
  const tests = describeTests(check).map(say)
  return (
    <>
      <Row>
        <code>{check.command}</code>
        <Badge tone={check.flaky ? 'warn' : OUTCOMES[check.outcome]} text={describeCheck(check)} />
      </Row>
      {tests.length > 0 && (
        <ul className="pr-list">
          {tests.map((line) => (
            <li key={line}>{line}</li>
          ))}
        </ul>
      )}
      {check.excerpt && <TextBlock text={check.excerpt} label={{ en: 'Output', zh: '输出' }} />}
    </>
  )
}

function Details({ receipt }: { receipt: Receipt }): ReactNode {
  const say = useSay()
  const { changed, changedCount, documents, checks, missed, protectedChanges, rounds, carried } = receipt
  const more = changedCount - changed.length
  const time = duration(receipt.durationMs)
  const files = (listed: Receipt['changed'] = []): ReactNode[] =>
    listed.map(({ path, how }) => <Named key={path} name={path} note={CHANGES[how]} />)
  return (
    <>
      {receipt.blind && <Note tone="warn" text={BLIND} />}
      <Section title={HEADINGS.proof}>
        {receipt.proof && describeProof(receipt.proof, receipt.verdict === 'suspect').map(say)}
      </Section>
      <Section title={HEADINGS.gaming}>
        {receipt.gaming?.map((one) => (
          <Stack key={`${one.path} ${one.from} ${one.how}`}>
            <p>{say(describeGaming(one))}</p>
            <TextBlock text={one.code} label={one.path} />
          </Stack>
        ))}
      </Section>
      <Section title={HEADINGS.testChanges}>
        {testChangesOf(receipt).map(([path, changes]) => (
          <Stack key={path}>
            <code>{path}</code>
            {changes.map((change) => (
              <Fragment key={change.detail}>
                <p>{say(describeHow(change))}</p>
                {change.diff && change.how !== 'added' && <TextBlock text={change.diff} label={path} />}
              </Fragment>
            ))}
          </Stack>
        ))}
      </Section>
      <Section title={HEADINGS.protectedChanges}>
        {protectedChanges.map((path) => (
          <Named key={path} name={path} />
        ))}
      </Section>
      <Section title={{ en: 'Files', zh: '文件' }}>
        {files(changed)}
        {more > 0 && say({ en: `and ${more} more`, zh: `另有 ${more} 个` })}
      </Section>
      {carried && (
        <Note
          text={{
            en: `${plural(carried, 'file')} carried from earlier turns.`,
            zh: `其中 ${carried} 个文件来自之前的回合。`,
          }}
        />
      )}
      <Section title={HEADINGS.documents}>{files(documents)}</Section>
      <Section title={HEADINGS.missed}>{missed?.map(describeMiss).map(say)}</Section>
      <Section title={HEADINGS.required}>
        {rowsToShow(receipt).map(({ name, command, state }) => (
          <Row key={name}>
            <b>{name}</b>
            <code>{command}</code>
            <Badge tone={ROWS[state]} text={STATES[state]} />
          </Row>
        ))}
      </Section>
      {checks.length > 0 && <Heading text={HEADINGS.checks} />}
      {checks.map((check) => (
        <Check key={`${check.by} ${check.command}`} check={check} />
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

export function OfTurn({ sessionId, turn }: CardProps): ReactNode {
  return <Card receipt={useData(RECEIPT, { sessionId, turn }).value} />
}

/** Draws nothing. A command can change a finished turn's receipt, as accepting it does, so the cards are read again. */
export function Refresher({ running, activity }: ChatProps): ReactNode {
  const isFirst = useRef(true)
  useEffect(() => {
    if (!running && !isFirst.current) refresh(RECEIPT)
    isFirst.current = false
  }, [running, activity])
  return null
}

export function Latest({ sessionId, running, activity }: ChatProps): ReactNode {
  return <Card receipt={useData(RECEIPT, running ? undefined : { sessionId }, activity).value} />
}
