/** The layers that every session shares: built-in defaults, the row's `config`, and the user's saved defaults. */
import { Check } from '@sinclair/typebox/value'
import { type Layered, parseSetting, type Setting, type Settings, show, storable } from '../api/setting.ts'
import { putValue, type Store } from '../base/store.ts'
import { didYouMean, nearest } from '../base/suggest.ts'
import { clip, join, Refusal, type Words } from '../base/text.ts'
import { flatten, isMap, type Values } from '../base/values.ts'

interface Saved {
  /** Counts the saves, so that another process's is noticed. */
  revision: number
  values: Values
}

/** Where the store lists every key that a dropped-in file has declared. */
const DROPPED_KEYS = ['global', 'droppedKeys'] as const

const groupOf = (key: string): string => key.replace(/\..*/s, '').replaceAll(/[-_]/g, '').toLowerCase()

export class SharedSettings implements Settings {
  all: readonly Setting[] = []
  unused: readonly string[] = []
  readonly builtIn: Values = {}
  readonly #row: unknown
  readonly #store: Store
  readonly #home: string
  readonly #changed: () => void
  readonly #expected = new Set<string>()
  #byKey: ReadonlyMap<string, Setting> = new Map()
  #config: Values = {}
  /** What the row's `config` gives that no setting takes. */
  #refused: { key: string; error: unknown }[] = []
  #saved: Saved | undefined
  #isUnread = false

  constructor(all: readonly Setting[], config: unknown, store: Store, home: string, changed: () => void) {
    this.#row = config
    this.#store = store
    this.#home = home
    this.#changed = changed
    this.declare(all)
  }

  /** Makes these all the settings there are, and reads the row's `config` for them. */
  declare(all: readonly Setting[]): void {
    this.all = all
    this.#byKey = new Map(all.map((setting) => [setting.key.toLowerCase(), setting]))
    this.#saved = undefined
    this.#config = {}
    this.#refused = []
    for (const [key, value] of Object.entries(isMap(this.#row) ? flatten(this.#row) : {})) {
      try {
        if (value != null) this.#config = this.patched(this.#config, { [key]: value }, 'config')
      } catch (error) {
        this.#refused.push({ key, error })
      }
    }
  }

  /** Notes a dropped-in file's keys, so that none is taken for a typo when the file is skipped, or has gone. */
  expect(keys: readonly string[]): void {
    if (keys.length === 0) return
    const known = this.#droppedKeys()
    for (const key of keys) this.#expected.add(key.toLowerCase())
    const all = this.#droppedKeys()
    if (all.size > known.size) this.#store.put(...DROPPED_KEYS, [...all])
  }

  #droppedKeys(): Set<unknown> {
    const [scope, name] = DROPPED_KEYS
    const stored = this.#store.values(scope)[name]
    return new Set([...(Array.isArray(stored) ? stored : []), ...this.#expected])
  }

  /** Whether a key is for a feature that is not running, as opposed to a slip for a setting of one that is. */
  #isLeftBehind(key: string, skipped: readonly string[]): boolean {
    const keys = [...this.#byKey.keys()]
    if (keys.includes(key.trim().toLowerCase()) || !key.includes('.')) return false
    if (this.#droppedKeys().has(key.toLowerCase())) return true
    const [group, groups] = [groupOf(key), keys.map(groupOf)]
    if (groups.includes(group)) return false
    return skipped.map(groupOf).includes(group) || !(nearest(key, keys) ?? nearest(group, groups))
  }

  /** Refuses a wrong row `config`, naming the key, once every feature has started or is among the `skipped`. */
  checkConfig(skipped: readonly string[]): void {
    if (this.#row != null && !isMap(this.#row))
      throw new Refusal(`it must be a map of settings, not ${show(this.#row)}.`)
    const wrong = this.#refused.find(({ key }) => !this.#isLeftBehind(key, skipped))
    if (wrong) throw wrong.error
    this.unused = this.#refused.map(({ key }) => key)
  }

  find(key: string): Setting {
    const setting = this.#byKey.get(key.trim().toLowerCase())
    if (setting) return setting
    const keys = this.all.map((known) => known.key)
    const siblings = keys.filter((known) => known.split('.')[0] === key.split('.')[0])
    const near = nearest(key, keys) ?? keys.find((known) => known.toLowerCase().endsWith(`.${key.toLowerCase()}`))
    const shown = clip(key, 60)
    const listed = (siblings.length > 0 ? siblings : keys).join(', ')
    const unknown = { en: `There is no setting ${shown}.`, zh: `没有名为 ${shown} 的设置。` }
    throw new Refusal(join([unknown, didYouMean(near), { en: `Allowed: ${listed}.`, zh: `可用：${listed}。` }], ' '))
  }

  parse(setting: Setting, typed: unknown, name?: Words): unknown {
    return parseSetting(setting, typed, this.#home, name)
  }

  /** `values` with a patch applied, in which `null` removes a key. It refuses a bad key or value. */
  patched(values: Values, patch: Values, layer: 'config' | 'saved' | 'session'): Values {
    const result = { ...values }
    for (const [name, typed] of Object.entries(patch)) {
      const setting = this.find(name)
      const { key } = setting
      if (typed === null) {
        delete result[key]
        continue
      }
      if (setting.global && layer === 'session') {
        throw new Refusal({
          en: `${key} holds for every session. Save it with /proctor config ${key} <value>.`,
          zh: `${key} 对所有会话生效，请用 /proctor config ${key} <值> 保存。`,
        })
      }
      result[key] = this.parse(setting, typed)
      if (layer !== 'config') storable(result[key], key)
    }
    return result
  }

  /** Stored values, without those that their setting does not allow. Only `others` keeps those that have no setting. */
  usable(stored: Values, others = false): Values {
    const allowed = ([key, value]: [string, unknown]): boolean => {
      const setting = this.#byKey.get(key.toLowerCase())
      return value !== undefined && (setting ? Check(setting.schema, value) : others)
    }
    return Object.fromEntries(Object.entries(stored).filter(allowed))
  }

  /** The defaults as stored now, or undefined if the store cannot be read. */
  #read(): Saved | undefined {
    const stored = this.#store.read('global')
    // A value that is there and was left out is damaged.
    const sql = "SELECT 1 FROM kv WHERE scope = 'global' AND key = 'settings'"
    this.#isUnread = !stored || (!isMap(stored.settings) && this.#store.tryAll(sql).length > 0)
    if (!stored) return undefined
    const { revision, values }: Values = isMap(stored.settings) ? stored.settings : {}
    return { revision: Number(revision) || 0, values: isMap(values) ? this.usable(values, true) : {} }
  }

  get #current(): Saved {
    this.#saved ??= this.#read() ?? { revision: 0, values: {} }
    return this.#saved
  }

  get isIncomplete(): boolean {
    // Getting them is what reads the store, if nothing has yet.
    return this.#current && this.#isUnread
  }

  reload(): void {
    const known = this.#saved
    if (!known) return
    this.#saved = this.#read() ?? known
    if (known.revision !== this.#saved.revision) this.#changed()
  }

  lookup(key: string, below?: 'saved'): Layered {
    const saved = below ? undefined : this.#current.values[key]
    if (saved !== undefined) return { value: saved, layer: 'saved' }
    if (key in this.#config) return { value: this.#config[key], layer: 'config' }
    return { value: this.builtIn[key] ?? this.#byKey.get(key.toLowerCase())?.schema.default, layer: 'built-in' }
  }

  save(patch: Values): void {
    this.#saved = this.#store.transaction((sql) => {
      const current = this.#read()
      if (!current) throw new Refusal(this.#store.problem ?? '')
      const next = { revision: current.revision + 1, values: this.patched(current.values, patch, 'saved') }
      putValue(sql, 'global', 'settings', next)
      return next
    })
    this.#changed()
  }
}
