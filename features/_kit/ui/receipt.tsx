/** A receipt as the card and the history draw it: one line when closed, and the rest when open. */

import { Children, type ReactNode } from 'react'
import { duration, join, plural, type Text, type Words } from '../base/text.ts'
import { describeGaming, describeProof, placeOf } from '../proof/experiment/wording.ts'
import type { CheckRow } from '../proof/facts.ts'
import type { Receipt } from '../proof/receipt.ts'
import { checkRows, type ShownRow } from '../proof/render/check-rows.ts'
import type { Gist } from '../proof/render/gist.ts'
import {
  BLIND,
  CHANGES,
  describeHow,
  describeMiss,
  describeSource,
  describeTests,
  detailBesideDiff,
  HEADINGS,
  testChangesOf,
  VERDICTS,
} from '../proof/wording.ts'
import { useSay } from './language.ts'
import { Badge, Heading, Note, Row, Stack, TextBlock, TONES, type Tone } from './views.tsx'

const ROWS: Partial<Record<CheckRow['state'], Tone>> = {
  passed: 'good',
  failed: 'bad',
  'old-failures': 'warn',
  flaky: 'warn',
}

export const RECEIPT_CSS = `
.pr-receipt .pr-fold-body{gap:6px}
.pr-part{display:flex;flex-direction:column;gap:4px}
.pr-part+*{margin-top:6px}
.pr-part>ul{gap:4px}
.pr-part>ul:not(:has(.pr-part)){max-height:280px;overflow-y:auto}
.pr-part>.pr-tests{gap:0;color:var(--pr-soft)}
.pr-why{flex:1 1 16em;color:var(--pr-soft)}
[aria-expanded=false] .pr-why{display:-webkit-box;-webkit-box-orient:vertical;-webkit-line-clamp:2;overflow:hidden}
.pr-strength{display:flex;align-items:center;gap:2px;font-weight:500}
.pr-strength>i{width:4px;height:12px;border-radius:2px;background:var(--dsw-alias-border-l3)}
.pr-strength>.pr-good{background:var(--pr-tone)}
.pr-strength>span{margin-left:4px}
[data-level="3"]>.pr-badge{background:color-mix(in srgb,var(--pr-tone) 55%,#000);color:#fff}
[data-level="1"]>.pr-badge{background:none;box-shadow:inset 0 0 0 1px var(--pr-line);color:var(--pr-soft)}
.pr-diff{padding:4px 0}
.pr-diff>*{display:block;padding:0 12px 0 calc(12px + 2ch);text-indent:-2ch;text-decoration:none;
  background:color-mix(in srgb,var(--pr-tone) 13%,transparent)}
`

/** The verdict, how much stands behind a green one, the reason, and the number of files. */
export function ReceiptLine({ mark, verdict, strength, why, files }: Gist): ReactNode {
  const say = useSay()
  return (
    <>
      <span className="pr-row" data-level={mark ? undefined : strength?.level}>
        {mark && <Badge text={mark} />}
        <Badge tone={mark ? 'plain' : TONES[verdict]} text={VERDICTS[verdict]} />
        {strength && (
          <span className="pr-strength">
            {[1, 2, 3].map((bar) => (
              <i key={bar} className={bar <= strength.level ? 'pr-good' : undefined} />
            ))}
            <span>{say(strength.label)}</span>
          </span>
        )}
      </span>
      <span className="pr-why">{say(why)}</span>
      <span className="pr-hint">{say({ en: plural(files, 'file'), zh: `${files} 个文件` })}</span>
    </>
  )
}

/** A heading over its items, or nothing without any. */
export function Section({ title, children }: { title: Text; children: ReactNode }): ReactNode {
  const say = useSay()
  const items = Children.toArray(children)
  if (items.length === 0) return null
  return (
    <div className="pr-part">
      <Heading text={title} />
      <ul className="pr-list" aria-label={say(title)}>
        {Children.map(items, (item) => (
          <li>{item}</li>
        ))}
      </ul>
    </div>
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

function Check({ name, command, state, result, run }: ShownRow): ReactNode {
  const say = useSay()
  const tests = run ? describeTests(run).map(say) : []
  return (
    <div className="pr-part">
      <Row>
        {name && <b>{name}</b>}
        <code>{command}</code>
        <Badge tone={ROWS[state]} text={result} />
      </Row>
      {tests.length > 0 && (
        <ul className="pr-list pr-tests">
          {tests.map((line) => (
            <li key={line}>{line}</li>
          ))}
        </ul>
      )}
      {run?.excerpt && run.outcome !== 'pass' && <TextBlock text={run.excerpt} label={{ en: 'Output', zh: '输出' }} />}
    </div>
  )
}

/** What a test was, and what it is. */
function Diff({ diff, path }: { diff: string; path: string }): ReactNode {
  const lines = diff.split('\n').map((line, at) => {
    const Line = line.startsWith('-') ? 'del' : 'ins'
    return (
      <Line key={at} className={Line === 'del' ? 'pr-bad' : 'pr-good'}>
        {line}
      </Line>
    )
  })
  return (
    <pre className="pr-text pr-diff" role="group" aria-label={path}>
      {lines}
    </pre>
  )
}

/** All that a receipt holds, the most telling first. */
export function ReceiptDetails({ receipt }: { receipt: Receipt }): ReactNode {
  const say = useSay()
  const { changed, changedCount, documents, missed, protectedChanges, rounds, carried, proof } = receipt
  const more = changedCount - changed.length
  const time = duration(receipt.durationMs)
  const files = (listed: Receipt['changed'] = []): ReactNode[] =>
    listed.map(({ path, how }) => <Named key={path} name={path} note={CHANGES[how]} />)
  const notes = [
    !!carried && {
      en: `${plural(carried, 'file')} carried from earlier turns`,
      zh: `其中 ${carried} 个文件来自之前的回合`,
    },
    rounds !== undefined &&
      !receipt.unfinished && {
        en: `Loop: ${plural(rounds, 'round')} in ${time}`,
        zh: `Loop：${rounds} 轮，用时 ${time}`,
      },
    describeSource(receipt),
  ]
  return (
    <>
      {receipt.blind && <Note tone="warn" text={BLIND} />}
      <Section title={HEADINGS.checks}>
        {checkRows(receipt).map((row, at) => (
          <Check key={at} {...row} />
        ))}
      </Section>
      <Section title={HEADINGS.proof}>
        {proof && describeProof(proof, receipt.verdict === 'suspect', { listsUnrun: false }).map(say)}
      </Section>
      <Section title={HEADINGS.neverRun}>
        {proof?.neverRun?.map((one) => (
          <Named key={placeOf(one)} name={`${placeOf(one)}${one.name ? ` (${one.name})` : ''}`} />
        ))}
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
        {testChangesOf(receipt).flatMap(([path, changes]) =>
          changes.map((change) => {
            const diff = change.how === 'added' ? '' : change.diff
            const detail = detailBesideDiff(change, 'en')
            return (
              <div key={path + change.detail} className="pr-part">
                <Row>
                  <code>{path}</code>
                  {change.suspect && <Badge tone="warn" text={VERDICTS.suspect} />}
                  <span>{say(describeHow({ ...change, detail }))}</span>
                </Row>
                {diff && <Diff diff={diff} path={path} />}
              </div>
            )
          }),
        )}
      </Section>
      <Section title={HEADINGS.protectedChanges}>
        {protectedChanges.map((path) => (
          <Named key={path} name={path} />
        ))}
      </Section>
      <Section title={HEADINGS.missed}>{missed?.map(describeMiss).map(say)}</Section>
      <Section title={{ en: 'Files', zh: '文件' }}>
        {files(changed)}
        {more > 0 && say({ en: `and ${more} more`, zh: `另有 ${more} 个` })}
      </Section>
      <Section title={HEADINGS.documents}>{files(documents)}</Section>
      <Note text={say(join(notes, ' · '))} />
    </>
  )
}
