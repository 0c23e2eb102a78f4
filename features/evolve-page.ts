/**
 * The evolver on the Proctor settings page: proposals with their exact text and every move, and the patterns.
 *
 * The model sees nothing. Cost: none.
 */
import { Type } from '@sinclair/typebox'
import { createElement as h, type ReactNode, useRef, useState } from 'react'
import type { Kit } from './_kit/api/feature.ts'
import type { Page } from './_kit/api/page.ts'
import { join, type Text, type Words } from './_kit/base/text.ts'
import { call, refresh, useAction, useData } from './_kit/ui/data.ts'
import { Field } from './_kit/ui/form.ts'
import { useSay } from './_kit/ui/language.ts'
import { List, useHostRows } from './_kit/ui/list.ts'
import {
  Badge,
  Button,
  type ButtonProps,
  Disclosure,
  Facts,
  Heading,
  Loaded,
  Note,
  Row,
  TextBlock,
  type Tone,
} from './_kit/ui/views.ts'
import { describeEntry, describeEvaluation, GENERAL, isVague, when } from './evolve/describe.ts'
import { type Evaluation, evaluate } from './evolve/evaluation.ts'
import { findLesson, historyOf, type Lesson, listLessons, listPatterns, type Pattern } from './evolve/records.ts'
import { review } from './evolve/review.ts'
import { optionsOf } from './evolve/settings.ts'
import { MOVES, type Move, movesFrom, STATUSES, type Status } from './evolve/states.ts'
import { defineLessons } from './evolve/tables.ts'
import { CSS, Plot } from './evolve/views.ts'
import { describeRemedy, titleOf } from './evolve/wording.ts'

type LessonRow = Lesson & { title: Text }
type PatternRow = Pattern & { title: Text; seen: string; advice?: Text }

interface Detail {
  lesson: LessonRow
  evaluation: Evaluation
  lines: Words[]
  history: Words[]
}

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

export function apply(kit: Kit): void {
  const { store } = kit
  defineLessons(store)
  const oneOf = <Name extends string>(names: Record<Name, unknown>) =>
    Type.Union((Object.keys(names) as Name[]).map((name) => Type.Literal(name)))
  const id = Type.String({ pattern: '^[0-9a-f]{8}$' })
  const query = Type.Object({
    offset: Type.Integer({ minimum: 0, maximum: 1e9 }),
    limit: Type.Integer({ minimum: 1, maximum: 100 }),
    search: Type.String({ maxLength: 200 }),
    status: Type.Optional(oneOf(STATUSES)),
  })
  const order = Type.Object({
    id,
    move: oneOf(MOVES),
    revision: Type.Integer(),
    words: Type.Optional(Type.String({ maxLength: 100_000 })),
    here: Type.Optional(Type.Boolean()),
  })
  const titled = (lesson: Lesson): LessonRow => ({ ...lesson, title: titleOf(lesson.cause) })

  function detailOf(lesson: Lesson): Detail {
    const evaluation = evaluate(store, lesson, optionsOf(kit.settings))
    const history = historyOf(store, lesson.id).map(describeEntry)
    return { lesson: titled(lesson), evaluation, lines: describeEvaluation(evaluation), history }
  }

  kit.rpc('lessons', query, (input) => {
    const { rows, total } = listLessons(store, input)
    return { total, rows: rows.map(titled) }
  })
  kit.rpc('lessons.patterns', query, (input) => {
    const { rows, total } = listPatterns(store, input)
    const worded = (row: Pattern): PatternRow => ({
      ...row,
      title: titleOf(row.cause),
      seen: `${when(row.first)} – ${when(row.last)}`,
      advice: row.remedy ? describeRemedy(row.remedy) : undefined,
    })
    return { total, rows: rows.map(worded) }
  })
  kit.rpc('lessons.one', Type.Object({ id }), (input) => detailOf(findLesson(store, input.id)))
  kit.rpc('lessons.move', order, ({ id, move, revision, words, here }) => {
    const scope = here ? findLesson(store, id).origin : undefined
    return detailOf(store.transaction((sql) => review(sql, { id, move, revision, words, scope })).lesson)
  })
}

function Summary({ row }: { row: LessonRow | PatternRow }): ReactNode {
  const { title, count, status, cause } = row
  // The names in a title are between backticks, so every other piece is code.
  const pieces = useSay()(title)
    .split('`')
    .map((piece, at) => (at % 2 ? h('code', null, piece) : piece))
  return h(
    'span',
    { className: 'pr-row pr-grow' },
    h(
      'span',
      { className: 'pr-grow' },
      ...pieces,
      cause.line && h('span', { className: 'pr-hint pr-lesson-line' }, cause.line),
    ),
    h('span', { className: 'pr-hint' }, `×${count}`),
    status && h(Badge, { text: STATUSES[status], tone: TONES[status] }),
  )
}

/** A proposal's moves. Accept keeps its place once used, so that a double click cannot promote. */
function Moves({ lesson, send }: { lesson: LessonRow; send(order: object): Promise<void> }): ReactNode {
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
  const run = (order: object) => async (): Promise<void> => {
    frame.current?.focus()
    if (await action.run(() => send({ revision, ...order }))) setForm(undefined)
  }
  const button = (move: Move, more?: Partial<ButtonProps>): ReactNode => {
    const ask = (): unknown => action.run(() => show({ move, revision, words: move === 'edit' ? say(text) : '' }))
    const onClick = move === 'accept' || move === 'promote' ? run({ move }) : ask
    return h(Button, { label: LABELS[move], disabled: action.busy || !allowed.includes(move), onClick, ...more })
  }
  const isEdit = form?.move === 'edit'
  const buttons = form
    ? [
        button(form.move, {
          onClick: run(form),
          ...(isEdit ? { kind: 'primary', label: { en: 'Save', zh: '保存' } } : { kind: 'danger' }),
        }),
        h(Button, { label: { en: 'Cancel', zh: '取消' }, onClick: () => action.run(() => show()) }),
      ]
    : status === 'promoted'
      ? [button('edit'), button('rollback', { kind: 'danger' })]
      : [
          button('accept', { kind: status === 'pending' ? 'primary' : undefined }),
          button('promote', { kind: status === 'accepted' ? 'primary' : undefined }),
          button('promote', {
            label: { en: 'Promote where it arose', zh: '仅在来源工作区启用' },
            onClick: run({ move: 'promote', here: true }),
          }),
          button('edit'),
          button('reject', { kind: 'danger' }),
        ]
  return h(
    'div',
    { className: 'pr-stack', ref: frame, tabIndex: -1, style: { outline: 0 } },
    form &&
      h(Field, {
        kind: isEdit ? 'area' : 'line',
        label: isEdit ? { en: 'New text', zh: '新文本' } : { en: 'Reason', zh: '理由' },
        help: isEdit
          ? {
              en: 'It serves both languages, and goes back to pending.',
              zh: '该文本用于两种语言，保存后回到待审状态。',
            }
          : undefined,
        value: form.words,
        autoFocus: true,
        onEnter: run(form),
        onChange: (words) => setForm({ ...form, words }),
      }),
    h(Note, { tone: 'bad', text: action.refusal }),
    allowed.length > 0 && h(Row, null, ...buttons),
  )
}

function Proposal({ id, update }: { id: string; update?(row: LessonRow): void }): ReactNode {
  const say = useSay()
  const data = useData<Detail>('lessons.one', { id })
  if (!data.value) return h(Loaded, { data })
  const { lesson, evaluation, lines, history } = data.value
  const { text, cause, status, scope } = lesson
  const texts: [Words, string][] =
    typeof text === 'string'
      ? [[{ en: 'Text', zh: '文本' }, text]]
      : [
          ['English', text.en],
          ['中文', text.zh],
        ]

  async function send(order: object): Promise<void> {
    try {
      const detail = await call<Detail>('lessons.move', { id, ...order })
      // At once, or a quick next move would answer for the text that was just replaced.
      data.put(detail)
      update?.(detail.lesson)
    } finally {
      // After a refusal too, which may be about a text that the person has yet to see.
      refresh('lessons.one', 'lessons.patterns', ...(update ? [] : ['lessons']))
    }
  }
  const reach = scope ? { en: 'one workspace', zh: '单个工作区' } : { en: 'every workspace', zh: '所有工作区' }
  return h(
    Loaded,
    { data },
    h(Facts, {
      rows: [
        ...texts.map(([label, text]) => [label, h(TextBlock, { label, text })] as const),
        Boolean(update && cause.line) && [ERROR, h('code', null, cause.line)],
        [
          { en: 'Proposal', zh: '提案' },
          h('span', { role: 'status' }, say(join([id, STATUSES[status], status === 'promoted' && reach], ' · '))),
        ],
      ],
    }),
    h(Note, { text: isVague(lesson) ? GENERAL : undefined }),
    h(Moves, { lesson, send }),
    lesson.promotion !== null &&
      h(
        Disclosure,
        { title: { en: 'Recurrence', zh: '再现情况' }, open: true },
        evaluation.without.sessions + evaluation.exposed.sessions > 0 && h(Plot, { evaluation }),
        h('p', { className: 'pr-lines' }, say(join(lines.slice(0, -1)))),
        h(Note, { text: lines.at(-1) }),
      ),
    h(Disclosure, { title: { en: 'History', zh: '审计记录' } }, ...history.map((text) => h(Note, { text }))),
  )
}

function PatternDetail({ row }: { row: PatternRow }): ReactNode {
  const say = useSay()
  const { id, cause, seen, advice, proposal } = row
  return h(
    'div',
    { className: 'pr-stack' },
    h(Facts, {
      rows: [
        [{ en: 'Pattern', zh: '模式' }, `${id} · ${seen}`],
        Boolean(cause.line) && [ERROR, h('code', null, cause.line)],
        advice && [{ en: 'Got past it', zh: '解决办法' }, say(advice)],
      ],
    }),
    proposal && h(Proposal, { id: proposal }),
  )
}

function Patterns(): ReactNode {
  return h(List<PatternRow>, {
    label: PATTERNS,
    empty: { en: 'No failure has been recorded yet.', zh: '还没有记录到失败。' },
    listing: useHostRows<PatternRow>('lessons.patterns', PAGE_ROWS),
    summary: (row) => h(Summary, { row }),
    detail: (row) => h(PatternDetail, { row }),
  })
}

function Lessons(): ReactNode {
  return h(
    'div',
    { className: 'pr-stack' },
    h(Note, { text: INTRO }),
    h(Heading, { text: PROPOSALS }),
    h(List<LessonRow>, {
      label: PROPOSALS,
      empty: { en: 'There are no proposals yet.', zh: '还没有提案。' },
      listing: useHostRows<LessonRow>('lessons', PAGE_ROWS),
      statuses: STATUSES,
      summary: (row) => h(Summary, { row }),
      detail: ({ id }, update) => h(Proposal, { id, update }),
    }),
    h(Disclosure, { title: PATTERNS }, h(Patterns)),
  )
}

export function ui(page: Page): void {
  page.style(CSS)
  page.block({ order: 30, title: { en: 'Lessons', zh: '经验' } }, Lessons)
}
