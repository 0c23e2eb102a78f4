/**
 * The one SQLite database, shared safely by every process on a DSH home. When it cannot be used the file is left as it
 * is, reads find nothing, and the plugin says so once and works on.
 */
import { closeSync, mkdirSync, openSync } from 'node:fs'
import { join } from 'node:path'
import type { DatabaseSync, SQLInputValue, StatementSync } from 'node:sqlite'
import { reserveStore } from './off-limits.ts'
import { redact, redactDeep } from './redact.ts'
import { maskPhrases, maskStored } from './stored-text.ts'
import { messageOf, Refusal, type Text } from './text.ts'

export const STORE_FORMAT = 1

/** How many entries each log keeps. */
export const LOG_LIMITS = { receipt: 50_000, decision: 20_000 } as const

const SESSION_SCOPE = 'session:'
const BUSY_MS = 2000
const SQLITE_CORRUPT = 11

const TABLES = `
  CREATE TABLE IF NOT EXISTS kv (scope TEXT, key TEXT, value TEXT NOT NULL, PRIMARY KEY (scope, key)) WITHOUT ROWID;
  CREATE TABLE IF NOT EXISTS counter (name TEXT PRIMARY KEY, value INTEGER NOT NULL) WITHOUT ROWID;
  ${Object.keys(LOG_LIMITS)
    .map(
      (log) => `CREATE TABLE IF NOT EXISTS ${log} (id INTEGER PRIMARY KEY, session TEXT, at INTEGER, data TEXT);
        CREATE INDEX IF NOT EXISTS ${log}_session ON ${log} (session);`,
    )
    .join('\n')}`

export type Log = keyof typeof LOG_LIMITS

export interface Entry<T> {
  session: string
  at: number
  data: T
}

/** Statements inside a transaction. Secrets are masked in every string that is bound, so a masked key finds its row. */
export interface Sql {
  run(sql: string, ...params: SQLInputValue[]): { changes: number | bigint; lastInsertRowid: number | bigint }
  all<Row>(sql: string, ...params: SQLInputValue[]): Row[]
}

/** Node 22 announces `node:sqlite` as experimental on stderr, which is nothing that a user can act on. */
function sqlite(): typeof import('node:sqlite') {
  const { emitWarning } = process
  process.emitWarning = () => undefined
  try {
    return require('node:sqlite')
  } finally {
    process.emitWarning = emitWarning
  }
}

export class Store {
  readonly path: string
  /** Why the last use failed, until one succeeds. */
  problem: Text | undefined
  readonly #folder: string
  readonly #report: (problem: Text) => void
  readonly #unreserve: () => void
  readonly #tables = [TABLES]
  readonly #statements = new Map<string, StatementSync>()
  /** The phrases that are kept out of a session's records, by its id and by its scope. */
  readonly #censored = new Map<unknown, string[]>()
  #db: DatabaseSync | undefined
  /** Why no more may be written: a write to a damaged file can spread the damage. */
  #damage: unknown
  /** How long to wait for a lock. A wait holds up all of DSH, so after a failure only a person's own write waits. */
  #waitMs = BUSY_MS
  #closed = false

  constructor(folder: string, report: (problem: Text) => void) {
    this.#folder = folder
    this.#report = report
    this.path = join(folder, 'proctor.db')
    this.#unreserve = reserveStore(this.path)
  }

  /** Adds a feature's own tables, as `CREATE … IF NOT EXISTS` statements. Call it from `apply`. */
  define(tables: string): void {
    this.#tables.push(tables)
    this.#disconnect()
  }

  #open(): DatabaseSync {
    if (this.#db) return this.#db
    if (this.#closed) throw new Error('the plugin has unloaded')
    mkdirSync(this.#folder, { recursive: true, mode: 0o700 })
    try {
      closeSync(openSync(this.path, 'wx', 0o600))
    } catch {
      // It exists, or SQLite is about to say why it cannot.
    }
    const db = new (sqlite().DatabaseSync)(this.path)
    try {
      db.exec(`PRAGMA busy_timeout = ${this.#waitMs}`)
      const format = formatOf(db.prepare('PRAGMA user_version'))
      if (format === 0) enterWal(db, this.#waitMs)
      db.exec('PRAGMA synchronous = NORMAL')
      const tables = this.#tables.join(';')
      db.exec(format === 0 ? `BEGIN IMMEDIATE; ${tables}; PRAGMA user_version = ${STORE_FORMAT}; COMMIT` : tables)
    } catch (error) {
      db.close()
      throw error
    }
    this.#db = db
    return db
  }

  #statement(sql: string): StatementSync {
    const statement = this.#statements.get(sql) ?? this.#open().prepare(sql)
    this.#statements.set(sql, statement)
    return statement
  }

  /** The one door for text. A statement on a session's records binds the session or its scope first, then any key. */
  #masked(params: SQLInputValue[]): SQLInputValue[] {
    const [owner, key] = params
    if (isSetting(owner, key)) return params
    const phrases = this.#censored.get(owner) ?? []
    return params.map((param) => (typeof param === 'string' ? maskPhrases(maskStored(param), phrases) : param))
  }

  readonly #sql: Sql = {
    run: (sql, ...params) => this.#use(() => this.#statement(sql).run(...this.#masked(params))),
    all: <Row>(sql: string, ...params: SQLInputValue[]) =>
      this.#use(() => this.#statement(sql).all(...this.#masked(params)) as Row[]),
  }

  #wait(ms: number): void {
    if (ms !== this.#waitMs) this.#db?.exec(`PRAGMA busy_timeout = ${ms}`)
    this.#waitMs = ms
  }

  /** Turns a failure of the database into a refusal that names the file. */
  #use<T>(use: () => T): T {
    try {
      return use()
    } catch (error) {
      const why = `${redact(this.path)}: ${redact(messageOf(error))}`
      const problem = {
        en: `The store cannot be used (${why}). The file is kept; checks go on, but nothing new is saved.`,
        zh: `存储不可用（${why}）。文件已原样保留；检查照常进行，但不会保存新数据。`,
      }
      const known = this.problem
      // A retry that does not wait may meet another process's passing lock, which is not the cause.
      this.problem = known && this.#waitMs === 0 ? known : problem
      this.#wait(0)
      if (this.#db && ((error as { errcode: number }).errcode & 0xff) === SQLITE_CORRUPT) this.#damage = error
      if (!known && !this.#closed) this.#report(problem)
      throw new Refusal(this.problem)
    }
  }

  /** Runs a query, or refuses if the store cannot be read. */
  all<Row>(sql: string, ...params: SQLInputValue[]): Row[] {
    return this.#sql.all<Row>(sql, ...params)
  }

  /** Writes all or nothing, for someone who waits: when it returns the write is kept, and otherwise it refuses. */
  transaction<T>(write: (sql: Sql) => T): T {
    this.#wait(BUSY_MS)
    return this.#transact(write)
  }

  #transact<T>(write: (sql: Sql) => T): T {
    this.#sql.run('BEGIN IMMEDIATE')
    try {
      this.#use(() => {
        if (this.#damage) throw this.#damage
        // A newer process may have taken the file over since it was opened.
        formatOf(this.#statement('PRAGMA user_version'))
      })
      const result = write(this.#sql)
      this.#sql.run('COMMIT')
      this.problem = undefined
      this.#wait(BUSY_MS)
      return result
    } catch (error) {
      // SQLite rolls some failures back by itself.
      if (this.#db?.isTransaction) this.#sql.run('ROLLBACK')
      throw error
    }
  }

  /** Writes as `transaction` does, for bookkeeping that must not hold up a turn. False if nothing was written. */
  tryWrite(write: (sql: Sql) => void): boolean {
    return this.#quietly(() => {
      this.#transact(write)
      return true
    }, false)
  }

  /** Runs a query for a turn that must go on: a store that cannot be read has no rows. */
  tryAll<Row>(sql: string, ...params: SQLInputValue[]): Row[] {
    return this.#quietly(() => this.all<Row>(sql, ...params), [])
  }

  #quietly<T>(use: () => T, otherwise: T): T {
    try {
      return use()
    } catch (error) {
      if (error instanceof Refusal) return otherwise
      throw error
    }
  }

  /** A stored value, or undefined if it is not JSON: one bad value must not cost the rest. */
  parse(json: string): unknown {
    try {
      return JSON.parse(json)
    } catch {
      const path = redact(this.path)
      this.#report({
        en: `A damaged value in the store (${path}) is being ignored. The rest is in use.`,
        zh: `已忽略存储（${path}）中一个损坏的值，其余内容照常使用。`,
      })
      return undefined
    }
  }

  /** Every value kept in one scope, by key, or undefined if the store cannot be read. */
  read(scope: string): Record<string, unknown> | undefined {
    const sql = 'SELECT key, value FROM kv WHERE scope = ?'
    const rows = this.#quietly(() => this.all<{ key: string; value: string }>(sql, scope), undefined)
    const entries = rows?.map(({ key, value }) => [key, this.parse(value)])
    return entries && Object.fromEntries(entries.filter(([, value]) => value !== undefined))
  }

  /** Every value kept in one scope, by key: none if the store cannot be read. */
  values(scope: string): Record<string, unknown> {
    return this.read(scope) ?? {}
  }

  /** Keeps one JSON value; `undefined` removes it. */
  put(scope: string, key: string, value: unknown): boolean {
    return this.tryWrite((sql) => putValue(sql, scope, key, redactDeep(value)))
  }

  /** Adds an entry to a log, dropping the oldest past its limit. Returns its id, or undefined if nothing was written. */
  append(log: Log, session: string, data: unknown): number | undefined {
    const write = (sql: Sql): number => {
      const json = JSON.stringify(redactDeep(data))
      const added = sql.run(`INSERT INTO ${log} (session, at, data) VALUES (?, ?, ?)`, session, Date.now(), json)
      const id = Number(added.lastInsertRowid)
      sql.run(`DELETE FROM ${log} WHERE id <= ?`, id - LOG_LIMITS[log])
      return id
    }
    return this.#quietly(() => this.#transact(write), undefined)
  }

  /** Takes an entry out of a log; false if nothing could be written. A later entry may be given the same id. */
  remove(log: Log, id: number): boolean {
    return this.tryWrite((sql) => sql.run(`DELETE FROM ${log} WHERE id = ?`, id))
  }

  /** The latest entries of a log, newest first: one session's, or everyone's. */
  latest<T>(log: Log, session: string | undefined, limit: number): Entry<T>[] {
    const [where, params] = session === undefined ? ['', []] : ['WHERE session = ?', [session]]
    const sql = `SELECT session, at, data FROM ${log} ${where} ORDER BY id DESC LIMIT ?`
    return this.tryAll<Entry<string>>(sql, ...params, limit).flatMap((row) => {
      const data = this.parse(row.data) as T | undefined
      return data ? [{ ...row, data }] : []
    })
  }

  /**
   * Masks phrases in a session's logs and values, its settings apart: in those that are kept, and in those that this
   * process goes on to write. Call it inside a transaction.
   */
  censor(session: string, phrases: readonly string[]): void {
    const known = this.#censored.get(session) ?? []
    const scope = SESSION_SCOPE + session
    for (const owner of [session, scope]) this.#censored.set(owner, [...new Set([...known, ...phrases])])
    const passAgain = (table: string, owner: string, key: string, value: string, name: string): void => {
      const rows = `SELECT ${key} AS key, ${value} AS value FROM ${table} WHERE ${owner} = ?`
      const update = `UPDATE ${table} SET ${value} = ?3 WHERE ${owner} = ?1 AND ${key} = ?2`
      for (const row of this.all<{ key: SQLInputValue; value: string }>(rows, name))
        if (maskPhrases(row.value, phrases) !== row.value) this.#sql.run(update, name, row.key, row.value)
    }
    for (const log of Object.keys(LOG_LIMITS)) passAgain(log, 'session', 'id', 'data', session)
    passAgain('kv', 'scope', 'key', 'value', scope)
  }

  /**
   * Writes the files anew, so that nothing deleted or replaced is left in their bytes. Returns what stood in the way, if
   * anything did: the store is sound either way.
   */
  rewrite(): string | undefined {
    try {
      this.#open().exec('VACUUM')
      return this.#statement('PRAGMA wal_checkpoint(TRUNCATE)').get()?.busy ? 'database is locked' : undefined
    } catch (error) {
      return redact(messageOf(error))
    }
  }

  /** Adds to running totals, which no limit ever drops. */
  count(additions: Record<string, number>): void {
    this.tryWrite((sql) => {
      for (const [name, value] of Object.entries(additions)) {
        sql.run(
          'INSERT INTO counter VALUES (?, ?) ON CONFLICT DO UPDATE SET value = value + excluded.value',
          name,
          value,
        )
      }
    })
  }

  /** Every running total, by name, or a refusal if the store cannot be read. */
  totals(): Record<string, number> {
    const rows = this.all<{ name: string; value: number }>('SELECT name, value FROM counter')
    return Object.fromEntries(rows.map(({ name, value }) => [name, value]))
  }

  #disconnect(): void {
    this.#statements.clear()
    this.#db?.close()
    this.#db = undefined
  }

  close(): void {
    this.#closed = true
    this.#disconnect()
    this.#unreserve()
  }
}

/** Writes one value of a scope inside a transaction. Home folders and fields such as `password` stay as they are. */
export function putValue(sql: Sql, scope: string, key: string, value: unknown): void {
  if (value === undefined) sql.run('DELETE FROM kv WHERE scope = ? AND key = ?', scope, key)
  else sql.run('INSERT OR REPLACE INTO kv VALUES (?, ?, ?)', scope, key, JSON.stringify(value))
}

/** Whether a scope and a key hold settings. A masked command would be a broken one, so they refuse a secret instead. */
function isSetting(scope: unknown, key: unknown): boolean {
  if (typeof scope !== 'string' || typeof key !== 'string') return false
  return scope === 'global' ? key === 'settings' : scope.startsWith(SESSION_SCOPE) && key.startsWith('setting:')
}

function formatOf(pragma: StatementSync): number {
  const format = Number(pragma.get()?.user_version)
  if (format > STORE_FORMAT) throw new Error(`it has format ${format}, from a newer dsh-proctor; upgrade the plugin`)
  return format
}

/** SQLite does not wait for this one switch, so two processes that make the store together can collide on it. */
function enterWal(db: DatabaseSync, waitMs: number): void {
  for (const deadline = Date.now() + waitMs; ; ) {
    try {
      db.exec('PRAGMA journal_mode = WAL')
      return
    } catch (error) {
      if (!messageOf(error).includes('locked') || Date.now() >= deadline) throw error
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5)
    }
  }
}
