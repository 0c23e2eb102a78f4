/** The evolver on the Proctor settings page: proposals with their exact text and every move, and the patterns. */
import {
  Badge,
  Button,
  call,
  Disclosure,
  Facts,
  Heading,
  join,
  List,
  Loaded,
  Note,
  refresh,
  type Text,
  TextBlock,
  type Tone,
  useData,
  useHostRows,
  useLang,
  useSay,
  type Words,
} from 'dsh-proctor/kit'
import { type ReactNode, useEffect, useRef, useState } from 'react'
import { describeReach, GENERAL, isVague, NO_FAILURES, NO_PROPOSALS, STILL_SHARED, UNDELIVERED } from './describe.ts'
import {
  type Detail,
  LESSON_PAGE,
  type LessonRow,
  MOVE,
  type MoveOrder,
  ONE_LESSON,
  PATTERN_PAGE,
  type PatternRow,
} from './endpoints.ts'
import type { Study } from './evaluation.ts'
import { Add, Moves, PurgeButton, type Report, useForm } from './forms.tsx'
import { Plot } from './plot.tsx'
import type { Purge } from './purge.ts'
import { describeScope, STATUSES, type Status } from './states.ts'

const PAGE_ROWS = 8

const TONES: Record<Status, Tone> = {
  pending: 'warn',
  accepted: 'info',
  promoted: 'good',
  rejected: 'plain',
  superseded: 'plain',
}
const PROPOSALS: Text = { en: 'Proposals', zh: '提案' }
const PATTERNS: Text = { en: 'Patterns', zh: '失败模式' }
const JUST_ADDED: Text = { en: 'Just added', zh: '刚刚添加' }
const ERROR: Text = { en: 'Error', zh: '错误' }
const INTRO: Text = {
  en: 'What got past a failure becomes a proposal, and you can add your own. The model sees one only after you accept and promote it.',
  zh: '解决失败的办法会生成提案，你也可以自己添加。只有经你接受并启用后，模型才会看到。',
}

/** The names in a text are between backticks, so every other piece is code. */
const withCode = (text: string): ReactNode =>
  text.split('`').map((piece, at) => (at % 2 ? <code key={`${at}${piece}`}>{piece}</code> : piece))

function Summary({
  head,
  hint,
  row,
  children,
}: {
  head: string
  hint?: string
  row: LessonRow | PatternRow
  children?: ReactNode
}): ReactNode {
  const { status } = row
  const lang = useLang()
  const isLeftOut = row.reach !== undefined && row.reach[lang] !== 'given'
  return (
    <span className="pr-row pr-grow pr-lesson-row">
      <span className="pr-grow">
        <span className="pr-lesson-head">{withCode(head)}</span>
        {hint && <span className="pr-hint pr-lesson-line">{hint}</span>}
      </span>
      {!row.cause.written && <span className="pr-hint">{`×${row.count}`}</span>}
      {children}
      {status && <Badge text={isLeftOut ? UNDELIVERED : STATUSES[status]} tone={isLeftOut ? 'warn' : TONES[status]} />}
    </span>
  )
}

function LessonSummary({ row }: { row: LessonRow }): ReactNode {
  const say = useSay()
  const [form] = useForm(row.id)
  const title = say(row.title)
  const head = isVague(row) ? title : say(row.text)
  const hint = [!head.includes(title) && title.replaceAll('`', ''), row.cause.line].filter(Boolean).join(' · ')
  return (
    <Summary head={head} hint={hint} row={row}>
      {form && <Badge text={{ en: 'unsaved', zh: '未保存' }} />}
    </Summary>
  )
}

function Recurrence({ evaluation, lines }: NonNullable<Detail['recurrence']>): ReactNode {
  const say = useSay()
  const study = (one: Study, words: Words[]): ReactNode => (
    <>
      {one.without.sessions + one.exposed.sessions > 0 && <Plot study={one} />}
      <p className="pr-lines">{say(join(words.slice(0, -1)))}</p>
      <Note text={words.at(-1)} />
    </>
  )
  return (
    <Disclosure title={{ en: 'Recurrence', zh: '再现情况' }} open>
      {study(evaluation, lines.study)}
      {evaluation.other && study(evaluation.other, lines.other)}
      {lines.omitted.length > 0 && <p className="pr-lines">{say(join(lines.omitted))}</p>}
    </Disclosure>
  )
}

function Proposal({ id, update }: { id: string; update?(row: LessonRow): void }): ReactNode {
  const say = useSay()
  const lang = useLang()
  const data = useData(ONE_LESSON, { id })
  if (!data.value) return <Loaded data={data} />
  const { lesson, recurrence, history, wasShared } = data.value
  const { text, cause, status, scope } = lesson

  async function send(order: Omit<MoveOrder, 'id'>): Promise<LessonRow> {
    try {
      const detail = await call(MOVE, { id, ...order })
      // At once, or a quick next move would answer for the text that was just replaced.
      data.put(detail)
      update?.(detail.lesson)
      return detail.lesson
    } finally {
      // After a refusal too, which may be about a text that the person has yet to see.
      refresh(ONE_LESSON, PATTERN_PAGE, ...(update ? [] : [LESSON_PAGE]))
    }
  }
  const label = { en: 'Text', zh: '文本' }
  const other = { en: 'In Chinese sessions', zh: '英文会话中的文本' }
  return (
    <Loaded data={data}>
      <Facts
        rows={[
          [label, <TextBlock label={label} text={say(text)} />],
          Boolean(update && cause.line) && [ERROR, <code>{cause.line}</code>],
          [
            { en: 'Proposal', zh: '提案' },
            <span role="status">
              {say(join([id, STATUSES[status], status === 'promoted' && describeScope(scope)], ' · '))}
            </span>,
          ],
        ]}
      />
      <Note text={isVague(lesson) ? GENERAL : undefined} />
      <Note tone="warn" text={describeReach(lesson, lesson.reach?.[lang])} />
      <Note tone="warn" text={wasShared && status !== 'promoted' ? STILL_SHARED : undefined} />
      <Moves lesson={lesson} send={send} />
      {recurrence && <Recurrence {...recurrence} />}
      {typeof text !== 'string' && (
        <Disclosure title={other}>
          <TextBlock label={other} text={lang === 'en' ? text.zh : text.en} />
        </Disclosure>
      )}
      <Disclosure title={{ en: 'History', zh: '审计记录' }}>
        {history.map((text) => (
          <Note text={text} />
        ))}
      </Disclosure>
    </Loaded>
  )
}

function PatternDetail({ row, report }: { row: PatternRow; report: Report }): ReactNode {
  const say = useSay()
  const { id, cause, seen, advice, proposal } = row
  return (
    <div className="pr-stack">
      <Facts
        rows={[
          [{ en: 'Pattern', zh: '模式' }, `${id} · ${seen}`],
          Boolean(cause.line) && [ERROR, <code>{cause.line}</code>],
          advice && [{ en: 'Got past it', zh: '解决办法' }, say(advice)],
        ]}
      />
      {proposal && <Proposal key={proposal} id={proposal} />}
      {!cause.purged && <Add pattern={id} />}
      <PurgeButton id={id} report={report} />
    </div>
  )
}

function Patterns({ report }: { report: Report }): ReactNode {
  const say = useSay()
  return (
    <List<PatternRow>
      label={PATTERNS}
      empty={NO_FAILURES}
      listing={useHostRows(PATTERN_PAGE, PAGE_ROWS)}
      summary={(row) => <Summary head={say(row.title)} hint={row.cause.line} row={row} />}
      detail={(row) => <PatternDetail row={row} report={report} />}
    />
  )
}

function PurgeAnswer({ purge }: { purge: Purge }): ReactNode {
  const frame = useRef<HTMLDivElement>(null)
  useEffect(() => frame.current?.focus(), [purge])
  return (
    <div className="pr-lines" ref={frame} tabIndex={-1}>
      <Note tone={purge.isComplete ? 'info' : 'bad'} text={purge.answer} />
    </div>
  )
}

export function Lessons(): ReactNode {
  const say = useSay()
  const [purge, setPurge] = useState<Purge>()
  // A lesson that was just added may be on any page of the list.
  const [added, setAdded] = useState<string>()
  return (
    <div className="pr-stack">
      <Note text={INTRO} />
      {purge && <PurgeAnswer purge={purge} />}
      <Add added={setAdded} />
      {added && (
        <section className="pr-stack" aria-label={say(JUST_ADDED)}>
          <Heading text={JUST_ADDED}>
            <Button label={{ en: 'Hide', zh: '收起' }} kind="quiet" onClick={() => setAdded(undefined)} />
          </Heading>
          <Proposal key={added} id={added} />
        </section>
      )}
      <Heading text={PROPOSALS} />
      <List<LessonRow>
        label={PROPOSALS}
        empty={NO_PROPOSALS}
        listing={useHostRows(LESSON_PAGE, PAGE_ROWS)}
        statuses={STATUSES}
        summary={(row) => <LessonSummary row={row} />}
        detail={({ id }, update) => (
          <div className="pr-stack">
            <Proposal id={id} update={update} />
            <PurgeButton id={id} report={setPurge} />
          </div>
        )}
      />
      <Disclosure title={PATTERNS}>
        <Patterns report={setPurge} />
      </Disclosure>
    </div>
  )
}
