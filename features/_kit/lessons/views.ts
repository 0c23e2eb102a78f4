/** What the settings page draws lessons with: a list that the host pages, and the plot of recurrence. */
import { createElement as h, type ReactNode, useEffect, useState } from 'react'
import type { Text, Words } from '../text.ts'
import { useData } from '../ui/data.ts'
import { useSay } from '../ui/language.ts'
import { Button, Disclosure, Loaded, Note, Row } from '../ui/views.ts'
import type { Evaluation, Side } from './evaluation.ts'
import type { Page } from './records.ts'
import { STATUSES, type Status } from './states.ts'

const PAGE_ROWS = 8

const FIRST: { offset: number; search: string; status?: Status } = { offset: 0, search: '' }

export const CSS = `
.pr-lesson-status{width:auto}
.pr-lesson-line{display:block;overflow:hidden;white-space:nowrap;text-overflow:ellipsis}
.pr-plot{display:flex;gap:12px;margin:8px 0 0;font-size:11px;line-height:16px;color:var(--pr-faint)}
.pr-plot-axis{display:flex;flex-direction:column;justify-content:space-between;height:96px;margin-top:-8px;text-align:right}
.pr-plot-side{flex:1;min-width:0;text-align:center}
.pr-plot-bars{position:relative;display:flex;align-items:flex-end;gap:3px;height:80px;margin-bottom:4px;
  border:solid var(--pr-line);border-width:1px 0}
.pr-plot-bars i{flex:1;min-height:1px;border-radius:3px 3px 0 0;background:var(--pr-tone);opacity:.55}
.pr-plot-bars b{position:absolute;inset-inline:0;border-top:1px dashed var(--pr-text)}
`

interface PagedProps<T> {
  endpoint: string
  label: Text
  empty: Text
  /** Offers a choice of state beside the filter. */
  byStatus?: boolean
  summary(row: T): ReactNode
  /** `update` redraws the row where it is, so that it does not move away under the person's hand. */
  detail(row: T, update: (row: T) => void): ReactNode
}

/** The shared list's look, for rows that are too many to send: the host filters and pages them. */
export function Paged<T extends { id: string }>(props: PagedProps<T>): ReactNode {
  const { endpoint, label, empty, byStatus, summary, detail } = props
  const say = useSay()
  const [query, setQuery] = useState(FIRST)
  const data = useData<Page<T>>(endpoint, { ...query, limit: PAGE_ROWS })
  // The last page stays while the next loads, or the controls would lose the focus.
  const [last, setLast] = useState<Page<T>>()
  useEffect(() => setLast((known) => data.value ?? known), [data.value])
  const value = data.value ?? last
  const { rows, total } = value ?? { rows: [], total: 0 }
  const { offset, search, status } = query
  const isWhole = !search && !status && !data.loading
  const update = (changed: T): void =>
    data.put({ total, rows: rows.map((row) => (row.id === changed.id ? changed : row)) })
  const turn = (label: Text, to: number): ReactNode =>
    h(Button, { label, disabled: to < 0 || to >= total, onClick: () => setQuery({ ...query, offset: to }) })
  const range = `${offset + 1}–${Math.min(total, offset + PAGE_ROWS)}`
  const controls = h(
    Row,
    null,
    h('input', {
      type: 'search',
      className: 'pr-input pr-grow',
      value: search,
      maxLength: 200,
      placeholder: say({ en: 'Filter', zh: '筛选' }),
      'aria-label': say({ en: `Filter ${label.en}`, zh: `筛选${label.zh}` }),
      onChange: ({ target }) => setQuery({ status, offset: 0, search: target.value }),
    }),
    byStatus &&
      h(
        'select',
        {
          className: 'pr-input pr-lesson-status',
          value: status ?? '',
          'aria-label': say({ en: 'State', zh: '状态' }),
          onChange: ({ target }: { target: HTMLSelectElement }) =>
            setQuery({ search, offset: 0, status: (target.value as Status) || undefined }),
        },
        h('option', { value: '' }, say({ en: 'every state', zh: '全部状态' })),
        Object.entries(STATUSES).map(([key, name]) => h('option', { key, value: key }, say(name))),
      ),
  )
  return h(
    Loaded,
    { data: { ...data, value } },
    (total > PAGE_ROWS || query !== FIRST) && controls,
    total === 0
      ? h(Note, { text: isWhole ? empty : { en: 'Nothing matches.', zh: '没有匹配项。' } })
      : h(
          'ul',
          { className: 'pr-list', 'aria-label': say(label) },
          rows.map((row) =>
            h('li', { key: row.id }, h(Disclosure, { card: true, summary: summary(row) }, detail(row, update))),
          ),
        ),
    total > PAGE_ROWS &&
      h(
        Row,
        { end: true },
        h(Note, { text: { en: `${range} of ${total}`, zh: `第 ${range} 项，共 ${total} 项` } }),
        turn({ en: 'Previous', zh: '上一页' }, offset - PAGE_ROWS),
        turn({ en: 'Next', zh: '下一页' }, offset + PAGE_ROWS),
      ),
  )
}

/** The share of sessions in which a pattern recurred, without its lesson and with it. A dashed line is a side's mean. */
export function Plot({ evaluation }: { evaluation: Evaluation }): ReactNode {
  const say = useSay()
  const { without, exposed, controlled } = evaluation
  const percent = ({ hits, sessions }: Side['slices'][number]): string => `${Math.round((100 * hits) / sessions)}%`
  const side = (all: Side, tone: string, name: Words): ReactNode =>
    h(
      'div',
      { className: `pr-plot-side pr-${tone}` },
      h(
        'div',
        {
          className: 'pr-plot-bars',
          role: 'img',
          'aria-label': `${say(name)}: ${all.slices.map(percent).join(', ') || '–'}`,
        },
        ...all.slices.map((slice) =>
          h('i', { style: { height: percent(slice) }, title: `${slice.hits}/${slice.sessions}` }),
        ),
        all.sessions > 0 && h('b', { style: { bottom: percent(all) } }),
      ),
      say(name),
    )
  return h(
    'figure',
    {
      className: 'pr-plot',
      'aria-label': say({ en: 'Share of sessions with this failure', zh: '出现该失败的会话占比' }),
    },
    h('div', { className: 'pr-plot-axis', 'aria-hidden': true }, h('span', null, '100%'), h('span', null, '0%')),
    side(without, 'plain', controlled ? { en: 'Held out', zh: '对照组' } : { en: 'Before', zh: '启用前' }),
    side(exposed, 'info', controlled ? { en: 'With the lesson', zh: '带上经验' } : { en: 'After', zh: '启用后' }),
  )
}
