/** Finds receipts by verdict and workspace. Only the rows on a page are read; the rest is answered by an index. */
import type { Found, Kit, Receipt } from 'dsh-proctor/kit'
import { gistOf } from '../_kit/proof/index.ts'
import type { Filter, Kind, Line, Overview } from './endpoints.ts'

const MAX_WORKSPACES = 200

const KIND = `CASE WHEN NOT json_valid(data) THEN NULL WHEN data ->> 'accepted' THEN 'accepted'
  WHEN data ->> 'unfinished' THEN 'unfinished' WHEN data ->> 'interim' THEN 'superseded' ELSE data ->> 'verdict' END`
const WORKSPACE = "CASE WHEN json_valid(data) THEN data ->> '$.workspace.id' END"

const INDEX = `CREATE INDEX IF NOT EXISTS receipt_history ON receipt (id, ${KIND}, ${WORKSPACE})`

type Store = Kit['store']

/** The receipts by way of the index, which is made when first needed. A store that cannot take it is read row by row. */
function indexed(store: Store): string {
  const isThere = store.all("SELECT 1 FROM sqlite_master WHERE name = 'receipt_history'").length > 0
  return isThere || store.tryWrite((sql) => sql.run(INDEX)) ? 'receipt INDEXED BY receipt_history' : 'receipt'
}

/** One page of receipts, newest first: every session's, or one's. */
export function findLines(
  store: Store,
  { kind, workspace, session }: Filter & { session?: string },
  offset: number,
  limit: number,
): Found<Line> {
  const wanted = Object.entries({ session, [KIND]: kind, [WORKSPACE]: workspace }).flatMap(([column, value]) =>
    value ? { column, value } : [],
  )
  const conditions = [`${KIND} IS NOT NULL`, ...wanted.map(({ column }) => `${column} = ?`)]
  const from = `FROM ${session ? 'receipt' : indexed(store)} WHERE ${conditions.join(' AND ')}`
  const values = wanted.map(({ value }) => value)
  const [counted] = store.all<{ total: number }>(`SELECT count(*) AS total ${from}`, ...values)
  const page = `SELECT id ${from} ORDER BY id DESC LIMIT ? OFFSET ?`
  const sql = `SELECT id, session, at, data, ${KIND} AS kind FROM receipt WHERE id IN (${page}) ORDER BY id DESC`
  const found = store.all<{ id: number; session: string; at: number; data: string; kind: Kind }>(
    sql,
    ...values,
    limit,
    offset,
  )
  const rows = found.map(({ id, data, ...row }): Line => {
    const receipt: Receipt = JSON.parse(data)
    return { ...row, ...gistOf(receipt), id: String(id), turn: receipt.turn, workspace: receipt.workspace?.name }
  })
  return { rows, total: counted?.total ?? 0 }
}

/** The workspaces that have receipts, the latest used first. */
export function findWorkspaces(store: Store): Overview['workspaces'] {
  const latest = `SELECT max(id) FROM ${indexed(store)} WHERE ${WORKSPACE} IS NOT NULL GROUP BY ${WORKSPACE}`
  const sql = `SELECT ${WORKSPACE} AS id, data ->> '$.workspace.name' AS name FROM receipt
    WHERE rowid IN (${latest}) ORDER BY rowid DESC LIMIT ${MAX_WORKSPACES}`
  return store.all(sql)
}

export function findReceipt(store: Store, id: string): Receipt | undefined {
  const [row] = store.all<{ data: string }>('SELECT data FROM receipt WHERE id = ?', Number(id))
  return row && (store.parse(row.data) as Receipt | undefined)
}
