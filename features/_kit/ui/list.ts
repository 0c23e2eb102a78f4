/** The one list: rows that open to their details and actions. It draws a page at a time, however many there are. */
import { createElement as h, type ReactNode, useState } from 'react'
import type { Words } from '../text.ts'
import { useSay } from './language.ts'
import { Button, Disclosure, Note, Row } from './views.ts'

const PAGE_ROWS = 20
const FILTER_FROM = 8

export interface ListProps<T> {
  /** The list's name for screen readers. */
  label: Words
  /** Shown when there are no rows. */
  empty: Words
  rows: readonly T[]
  id(row: T): string
  /** The text that the filter looks in. */
  search(row: T): string
  /** The closed row: text and badges, but no buttons. */
  summary(row: T): ReactNode
  /** The open row, with its actions. Return a component if it needs hooks, which then run only while it is open. */
  detail(row: T): ReactNode
}

const fold = (text: string): string => text.normalize('NFKC').toLowerCase()

/** Use it as `h(List<Row>, {…})`. */
export function List<T>({ label, empty, rows, id, search, summary, detail }: ListProps<T>): ReactNode {
  const say = useSay()
  const [query, setQuery] = useState('')
  const [wanted, setPage] = useState(0)
  if (rows.length === 0) return h(Note, { text: empty })

  const words = fold(query).split(/\s+/).filter(Boolean)
  const matches = (text: string): boolean => words.every((word) => text.includes(word))
  const found = words.length === 0 ? rows : rows.filter((row) => matches(fold(search(row))))
  const last = Math.max(0, Math.ceil(found.length / PAGE_ROWS) - 1)
  const page = Math.min(wanted, last)
  const shown = found.slice(page * PAGE_ROWS, (page + 1) * PAGE_ROWS)
  const range = `${page * PAGE_ROWS + 1}–${page * PAGE_ROWS + shown.length}`
  return h(
    'div',
    { className: 'pr-stack' },
    (rows.length >= FILTER_FROM || query !== '') &&
      h('input', {
        type: 'search',
        className: 'pr-input',
        value: query,
        placeholder: say({ en: 'Filter', zh: '筛选' }),
        'aria-label': say({ en: `Filter ${say(label)}`, zh: `筛选${say(label)}` }),
        onChange: ({ target }) => {
          setQuery(target.value)
          setPage(0)
        },
      }),
    h(
      'ul',
      { className: 'pr-list', 'aria-label': say(label) },
      shown.map((row) => h('li', { key: id(row) }, h(Disclosure, { card: true, summary: summary(row) }, detail(row)))),
    ),
    found.length === 0 && h(Note, { text: { en: 'Nothing matches.', zh: '没有匹配项。' } }),
    last > 0 &&
      h(
        Row,
        { end: true },
        h(Note, { text: { en: `${range} of ${found.length}`, zh: `第 ${range} 项，共 ${found.length} 项` } }),
        h(Button, { label: { en: 'Previous', zh: '上一页' }, disabled: page === 0, onClick: () => setPage(page - 1) }),
        h(Button, { label: { en: 'Next', zh: '下一页' }, disabled: page === last, onClick: () => setPage(page + 1) }),
      ),
  )
}
