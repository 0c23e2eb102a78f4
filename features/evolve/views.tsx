/** The evolver on the Proctor settings page: proposals with their exact text and every move, and the patterns. */
import {
  Badge,
  Button,
  type ButtonProps,
  call,
  Disclosure,
  Facts,
  Field,
  Heading,
  join,
  List,
  Loaded,
  Note,
  Row,
  refresh,
  type Text,
  TextBlock,
  type Tone,
  useAction,
  useData,
  useHostRows,
  useSay,
  type Words,
} from 'dsh-proctor/kit'
import { type ReactNode, useEffect, useRef, useState } from 'react'
import { GENERAL, isVague } from './describe.ts'
import {
  LESSON_PAGE,
  type LessonRow,
  MOVE,
  type MoveOrder,
  ONE_LESSON,
  PATTERN_PAGE,
  type PatternRow,
  PURGE,
} from './endpoints.ts'
import { Plot } from './plot.tsx'
import type { Purge } from './purge.ts'
import { type Move, movesFrom, STATUSES, type Status } from './states.ts'

const PAGE_ROWS = 8

const LABELS: Record<Move, Text> = {
  accept: { en: 'Accept', zh: '接受' },
  promote: { en: 'Promote', zh: '启用' },
  edit: { en: 'Edit', zh: '编辑' },
  reject: { en: 'Reject', zh: '拒绝' },
  rollback: { en: 'Roll back', zh: '回滚' },
}
const TONES: Record<Status, Tone> = {
  pending: 'warn',
  accepted: 'info',
  promoted: 'good',
  rejected: 'plain',
  superseded: 'plain',
}
const PROPOSALS: Text = { en: 'Proposals', zh: '提案' }
const PATTERNS: Text = { en: 'Patterns', zh: '失败模式' }
const ERROR: Text = { en: 'Error', zh: '错误' }
const INTRO: Text = {
  en: 'Failures become proposals. The model sees one only after you accept and promote it.',
  zh: '失败会生成提案。只有经你接受并启用后，模型才会看到。',
}

const PURGE_WARNING: Text = {
  en: "This erases the pattern's names and error line, and the text and notes of all its proposals. It cannot be undone. DSH's own session logs keep their copies.",
  zh: '这会清除该模式的名称和错误行，以及其所有提案的文本和备注，且无法撤销。DSH 自己的会话日志仍会保留副本。',
}

/** Takes a purge's answer. It is shown above the lists, since the purged row may leave the page or the filter. */
type Report = (purge: Purge) => void

function Summary({ row }: { row: LessonRow | PatternRow }): ReactNode {
  const { title, count, status, cause } = row
  // The names in a title are between backticks, so every other piece is code.
  const pieces = useSay()(title)
    .split('`')
    .map((piece, at) => (at % 2 ? <code key={piece}>{piece}</code> : piece))
  return (
    <span className="pr-row pr-grow">
      <span className="pr-grow">
        {pieces}
        {cause.line && <span className="pr-hint pr-lesson-line">{cause.line}</span>}
      </span>
      <span className="pr-hint">{`×${count}`}</span>
      {status && <Badge text={STATUSES[status]} tone={TONES[status]} />}
    </span>
  )
}

/** A proposal's moves. Accept keeps its place once used, so that a double click cannot promote. */
function Moves({ lesson, send }: { lesson: LessonRow; send(order: Omit<MoveOrder, 'id'>): Promise<void> }): ReactNode {
  const say = useSay()
  const action = useAction()
  const frame = useRef<HTMLDivElement>(null)
  // A form answers for the revision that was on screen when it opened.
  const [form, setForm] = useState<{ move: Move; words: string; revision: number }>()
  const { status, revision, text } = lesson
  const allowed = movesFrom(status)
  const show = (next?: typeof form): void => {
    setForm(next)
    frame.current?.focus()
  }
  const run = (order: Omit<MoveOrder, 'id' | 'revision'>) => async (): Promise<void> => {
    frame.current?.focus()
    if (await action.run(() => send({ revision, ...order }))) setForm(undefined)
  }
  const button = (move: Move, more?: Partial<ButtonProps>): ReactNode => {
    const ask = (): unknown => action.run(() => show({ move, revision, words: move === 'edit' ? say(text) : '' }))
    const onClick = move === 'accept' || move === 'promote' ? run({ move }) : ask
    return <Button label={LABELS[move]} disabled={action.busy || !allowed.includes(move)} onClick={onClick} {...more} />
  }
  const isEdit = form?.move === 'edit'
  const buttons = form ? (
    <>
      {button(form.move, {
        onClick: run(form),
        ...(isEdit ? { kind: 'primary', label: { en: 'Save', zh: '保存' } } : { kind: 'danger' }),
      })}
      <Button label={{ en: 'Cancel', zh: '取消' }} onClick={() => action.run(() => show())} />
    </>
  ) : status === 'promoted' ? (
    <>
      {button('edit')}
      {button('rollback', { kind: 'danger' })}
    </>
  ) : (
    <>
      {button('accept', { kind: status === 'pending' ? 'primary' : undefined })}
      {button('promote', { kind: status === 'accepted' ? 'primary' : undefined })}
      {button('promote', {
        label: { en: 'Promote where it arose', zh: '仅在来源工作区启用' },
        onClick: run({ move: 'promote', here: true }),
      })}
      {button('edit')}
      {button('reject', { kind: 'danger' })}
    </>
  )
  return (
    <div className="pr-stack" ref={frame} tabIndex={-1} style={{ outline: 0 }}>
      {form && (
        <Field
          kind={isEdit ? 'area' : 'line'}
          label={isEdit ? { en: 'New text', zh: '新文本' } : { en: 'Reason', zh: '理由' }}
          help={
            isEdit
              ? {
                  en: 'It serves both languages, and goes back to pending.',
                  zh: '该文本用于两种语言，保存后回到待审状态。',
                }
              : undefined
          }
          value={form.words}
          autoFocus
          onEnter={run(form)}
          onChange={(words) => setForm({ ...form, words })}
        />
      )}
      <Note tone="bad" text={action.refusal} />
      {allowed.length > 0 && <Row>{buttons}</Row>}
    </div>
  )
}

/** Purges after a confirmation. Cancel takes the place of the first button, so that a double click cannot purge. */
function PurgeButton({ id, report }: { id: string; report: Report }): ReactNode {
  const action = useAction()
  const [isAsking, setAsking] = useState(false)
  async function confirm(): Promise<void> {
    report(await call(PURGE, { id }))
    setAsking(false)
    refresh(ONE_LESSON, PATTERN_PAGE, LESSON_PAGE)
  }
  return (
    <div className="pr-stack">
      <Row>
        <Button
          label={isAsking ? { en: 'Cancel', zh: '取消' } : { en: 'Purge', zh: '清除' }}
          disabled={action.busy}
          onClick={() => setAsking(!isAsking)}
        />
      </Row>
      {isAsking && (
        <Note tone="warn" text={PURGE_WARNING}>
          <Button
            label={{ en: 'Purge for good', zh: '永久清除' }}
            kind="danger"
            disabled={action.busy}
            onClick={() => action.run(confirm)}
          />
        </Note>
      )}
      <Note tone="bad" text={action.refusal} />
    </div>
  )
}

function Proposal({ id, update }: { id: string; update?(row: LessonRow): void }): ReactNode {
  const say = useSay()
  const data = useData(ONE_LESSON, { id })
  if (!data.value) return <Loaded data={data} />
  const { lesson, evaluation, lines, history } = data.value
  const { text, cause, status, scope } = lesson
  const texts: [Words, string][] =
    typeof text === 'string'
      ? [[{ en: 'Text', zh: '文本' }, text]]
      : [
          ['English', text.en],
          ['中文', text.zh],
        ]

  async function send(order: Omit<MoveOrder, 'id'>): Promise<void> {
    try {
      const detail = await call(MOVE, { id, ...order })
      // At once, or a quick next move would answer for the text that was just replaced.
      data.put(detail)
      update?.(detail.lesson)
    } finally {
      // After a refusal too, which may be about a text that the person has yet to see.
      refresh(ONE_LESSON, PATTERN_PAGE, ...(update ? [] : [LESSON_PAGE]))
    }
  }
  const reach = scope ? { en: 'one workspace', zh: '单个工作区' } : { en: 'every workspace', zh: '所有工作区' }
  return (
    <Loaded data={data}>
      <Facts
        rows={[
          ...texts.map(([label, text]) => [label, <TextBlock label={label} text={text} />] as const),
          Boolean(update && cause.line) && [ERROR, <code>{cause.line}</code>],
          [
            { en: 'Proposal', zh: '提案' },
            <span role="status">{say(join([id, STATUSES[status], status === 'promoted' && reach], ' · '))}</span>,
          ],
        ]}
      />
      <Note text={isVague(lesson) ? GENERAL : undefined} />
      <Moves lesson={lesson} send={send} />
      {lesson.promotion !== null && (
        <Disclosure title={{ en: 'Recurrence', zh: '再现情况' }} open>
          {evaluation.without.sessions + evaluation.exposed.sessions > 0 && <Plot evaluation={evaluation} />}
          <p className="pr-lines">{say(join(lines.slice(0, -1)))}</p>
          <Note text={lines.at(-1)} />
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
      {proposal && <Proposal id={proposal} />}
      <PurgeButton id={id} report={report} />
    </div>
  )
}

function Patterns({ report }: { report: Report }): ReactNode {
  return (
    <List<PatternRow>
      label={PATTERNS}
      empty={{ en: 'No failure has been recorded yet.', zh: '还没有记录到失败。' }}
      listing={useHostRows(PATTERN_PAGE, PAGE_ROWS)}
      summary={(row) => <Summary row={row} />}
      detail={(row) => <PatternDetail row={row} report={report} />}
    />
  )
}

function PurgeAnswer({ purge }: { purge: Purge }): ReactNode {
  const frame = useRef<HTMLDivElement>(null)
  useEffect(() => frame.current?.focus(), [purge])
  return (
    <div className="pr-lines" ref={frame} tabIndex={-1} style={{ outline: 0 }}>
      <Note tone={purge.isComplete ? 'info' : 'bad'} text={purge.answer} />
    </div>
  )
}

export function Lessons(): ReactNode {
  const [purge, setPurge] = useState<Purge>()
  return (
    <div className="pr-stack">
      <Note text={INTRO} />
      {purge && <PurgeAnswer purge={purge} />}
      <Heading text={PROPOSALS} />
      <List<LessonRow>
        label={PROPOSALS}
        empty={{ en: 'There are no proposals yet.', zh: '还没有提案。' }}
        listing={useHostRows(LESSON_PAGE, PAGE_ROWS)}
        statuses={STATUSES}
        summary={(row) => <Summary row={row} />}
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
