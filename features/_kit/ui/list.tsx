/** The one list: rows that open to their details and actions. It draws a page at a time, however many there are. */
import { type ReactNode, useEffect, useRef, useState } from 'react'
import type { Endpoint } from '../api/endpoint.ts'
import { folded, type Words } from '../base/text.ts'
import { call, type Data, useData } from './data.ts'
import { useSay } from './language.ts'
import { Button, Disclosure, Loaded, Note, Row } from './views.tsx'

/** A list longer than this gets a filter. */
const FILTER_FROM = 8

/** Which rows a list asks for. */
export interface Query<Status extends string = string> {
  offset: number
  limit: number
  search: string
  status?: Status
}

/** One page of rows, and how many there are in all. */
export interface Found<T> {
  rows: readonly T[]
  total: number
}

/** The rows on show, and the way to ask for others. */
export interface Listing<T> {
  query: Query
  ask(query: Query): void
  /** Turns the page. */
  next(): void
  found?: Found<T>
  /** Present if the host holds the rows. */
  data?: Data<Found<T>>
}

export interface ListProps<T> {
  /** The list's name for screen readers. */
  label: Words
  /** Shown when there are no rows. */
  empty: Words
  listing: Listing<T>
  /** Offered beside the filter, and sent to the host as `status`. */
  statuses?: Record<string, Words>
  /** False where the caller draws filters of its own. */
  searches?: boolean
  /** The closed row: text and badges, but no buttons. */
  summary(row: T): ReactNode
  /**
   * The open row, with its actions. Return a component if it needs hooks, which then run only while it is open.
   * `update` redraws one of the host's rows where it is, so that it does not move away under the person's hand.
   */
  detail(row: T, update: (row: T) => void): ReactNode
}

const lastPage = (total: number, limit: number): number => limit * Math.max(0, Math.ceil(total / limit) - 1)

/** Lists rows that the page has, `limit` at a time. The filter looks in `textOf`. */
export function useRows<T>(all: readonly T[], limit: number, textOf: (row: T) => string): Listing<T> {
  const [query, ask] = useState<Query>({ offset: 0, limit, search: '' })
  const words = folded(query.search).split(/\s+/).filter(Boolean)
  const matches = (text: string): boolean => words.every((word) => text.includes(word))
  const rows = words.length === 0 ? all : all.filter((row) => matches(folded(textOf(row))))
  // A reload may leave fewer pages.
  const offset = Math.min(query.offset, lastPage(rows.length, limit))
  const next = (): void => ask({ ...query, offset: offset + limit })
  return {
    query: { ...query, offset },
    ask,
    next,
    found: { rows: rows.slice(offset, offset + limit), total: rows.length },
  }
}

/**
 * Lists rows that are too many to send. The endpoint takes `{ offset, limit, search }` and gives `{ rows, total }`.
 * Rows may leave the filter or move while their page is on show: the next page starts at the first row that was not on
 * it, so `offset` can be any number, and a page that has emptied gives way to the last one. A `filter` is
 * sent with every query.
 */
export function useHostRows<T extends { id: string }, Status extends string>(
  endpoint: Endpoint<Found<T>, Query<Status>>,
  limit: number,
  filter: object = {},
): Listing<T> {
  const [query, ask] = useState<Query>({ ...filter, offset: 0, limit, search: '' })
  const data = useData(endpoint, query as Query<Status>)
  // The last page stays while the next loads, or the controls would lose the focus.
  const [last, setLast] = useState<Found<T>>()
  useEffect(() => setLast((known) => data.value ?? known), [data.value])
  const found = data.value ?? last
  const { offset } = query
  if (data.value?.rows.length === 0 && offset > lastPage(data.value.total, limit))
    ask({ ...query, offset: lastPage(data.value.total, limit) })

  const updated = useRef<Found<T>>()
  function put(page: Found<T>): void {
    updated.current = page
    data.put(page)
  }
  async function next(): Promise<void> {
    const fresh = await call(endpoint, query as Query<Status>).catch(() => undefined)
    if (!fresh || !found) return data.reload()
    const hasMoved = updated.current === found || fresh.total < found.total
    const unseen = hasMoved ? fresh.rows.findIndex(({ id }) => !found.rows.some((row) => row.id === id)) : -1
    if (unseen === 0) data.put(fresh)
    else ask((latest) => (latest === query ? { ...query, offset: offset + (unseen < 0 ? limit : unseen) } : latest))
  }
  return { query, ask, next, found, data: { ...data, put, value: found } }
}

/** Rows that open, with a filter and pages where there are many. */
export function List<T extends { id: string }>(props: ListProps<T>): ReactNode {
  const { label, empty, listing, statuses, searches = true, summary, detail } = props
  const say = useSay()
  const [used, setUsed] = useState(false)
  const { query, found: { rows, total } = { rows: [], total: 0 }, data } = listing
  const { offset, limit, search, status } = query
  const narrow = (change: Partial<Query>): void => {
    setUsed(true)
    listing.ask({ ...query, ...change, offset: 0 })
  }
  const update = (changed: T): void =>
    data?.put({ total, rows: rows.map((row) => (row.id === changed.id ? changed : row)) })
  const previous = (): void => listing.ask({ ...query, offset: Math.max(0, offset - limit) })
  const range = `${offset + 1}–${Math.min(total, offset + limit)}`
  const controls = (
    <Row>
      <input
        type="search"
        className="pr-input pr-grow"
        value={search}
        maxLength={200}
        placeholder={say({ en: 'Filter', zh: '筛选' })}
        aria-label={say({ en: `Filter ${say(label)}`, zh: `筛选${say(label)}` })}
        onChange={({ target }) => narrow({ search: target.value })}
      />
      {statuses && (
        <select
          className="pr-input"
          style={{ width: 'auto' }}
          value={status ?? ''}
          aria-label={say({ en: 'State', zh: '状态' })}
          onChange={({ target }: { target: HTMLSelectElement }) => narrow({ status: target.value || undefined })}
        >
          <option value="">{say({ en: 'every state', zh: '全部状态' })}</option>
          {Object.entries(statuses).map(([key, name]) => (
            <option key={key} value={key}>
              {say(name)}
            </option>
          ))}
        </select>
      )}
    </Row>
  )
  const list = (
    <div className="pr-stack">
      {searches && (total > FILTER_FROM || used) && controls}
      {total === 0 ? (
        <Note text={search || status || data?.loading ? { en: 'Nothing matches.', zh: '没有匹配项。' } : empty} />
      ) : (
        <ul className="pr-list" aria-label={say(label)}>
          {rows.map((row) => (
            <li key={row.id}>
              <Disclosure card summary={summary(row)}>
                {detail(row, update)}
              </Disclosure>
            </li>
          ))}
        </ul>
      )}
      {(total > limit || offset > 0) && (
        <Row end>
          <Note text={{ en: `${range} of ${total}`, zh: `第 ${range} 项，共 ${total} 项` }} />
          <Button label={{ en: 'Previous', zh: '上一页' }} disabled={offset === 0} onClick={previous} />
          <Button label={{ en: 'Next', zh: '下一页' }} disabled={offset + limit >= total} onClick={listing.next} />
        </Row>
      )}
    </div>
  )
  return data ? <Loaded data={data}>{list}</Loaded> : list
}
