/** One session's small durable values. They hold in this process whatever the store does, and reach it when they can. */
import { redactDeep } from '../base/redact.ts'
import { putValue, type Store } from '../base/store.ts'
import type { Values } from '../base/values.ts'

export class Memory {
  readonly #store: Store
  readonly #scope: string
  /** A key that was forgotten stays, as `undefined`, so that a late read cannot bring it back. */
  #values: Values = {}
  /** What the store has yet to take, ready to write. */
  #unsaved: Values = {}
  #loaded = false

  constructor(store: Store, scope: string) {
    this.#store = store
    this.#scope = scope
    this.catchUp()
  }

  get values(): Readonly<Values> {
    return this.#values
  }

  /** Keeps values, all or none. Only what was already checked for secrets may be `verbatim`. False if not yet stored. */
  keep(values: Values, verbatim = false): boolean {
    Object.assign(this.#values, values)
    for (const [key, value] of Object.entries(values)) this.#unsaved[key] = verbatim ? value : redactDeep(value)
    return this.#save()
  }

  /** Makes up for a store that was out of use. True if stored values have only now been read. */
  catchUp(): boolean {
    this.#save()
    const stored = this.#loaded ? undefined : this.#store.read(this.#scope)
    if (!stored) return false
    this.#values = { ...stored, ...this.#values }
    this.#loaded = true
    return true
  }

  #save(): boolean {
    const unsaved = Object.entries(this.#unsaved)
    if (unsaved.length === 0) return true
    const saved = this.#store.tryWrite((sql) => {
      for (const [key, value] of unsaved) putValue(sql, this.#scope, key, value)
    })
    if (saved) this.#unsaved = {}
    return saved
  }
}
