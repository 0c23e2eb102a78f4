/** The settings as one session sees them: its overrides, over its parent's or its project's, over the shared ones. */
import type { Session } from '../api/session.ts'
import type { Layered, ProjectFile, SessionSettings } from '../api/setting.ts'
import { pua } from '../api/shared-settings.ts'
import type { Store } from '../base/store.ts'
import type { Values } from '../base/values.ts'
import type { Originals } from '../proof/project-files.ts'
import type { Memory } from './memory.ts'
import { readProjectFile, trustProjectFile } from './project-file.ts'
import type { SharedSettings } from './settings.ts'

/** Each override is remembered under a key of its own, so that setting one never overwrites another, even unread. */
const OVERRIDE = 'setting:'

export class OwnSettings implements SessionSettings {
  project: ProjectFile = { state: 'absent', values: {} }
  readonly #session: Session
  readonly #memory: Memory
  readonly #shared: SharedSettings
  readonly #store: Store
  #overrides: Values | undefined

  constructor(session: Session, memory: Memory, shared: SharedSettings, store: Store) {
    this.#session = session
    this.#memory = memory
    this.#shared = shared
    this.#store = store
  }

  get overrides(): Values {
    if (this.#overrides) return this.#overrides
    const kept = Object.entries(this.#memory.values).filter(([key]) => key.startsWith(OVERRIDE))
    const values = Object.fromEntries(kept.map(([key, value]) => [key.slice(OVERRIDE.length), value]))
    this.#overrides = this.#shared.usable(values)
    return this.#overrides
  }

  /** Picks up what other processes have saved. True if the session's own values have only now been read. */
  catchUp(): boolean {
    this.#shared.reload()
    if (!this.#memory.catchUp()) return false
    this.#overrides = undefined
    return true
  }

  lookup(key: string): Layered {
    const { isSubagent, parent } = this.#session
    const own = this.overrides[key]
    if (isSubagent && key === pua.enabled.key) {
      const inherited = parent?.get(pua.enabled) === true && parent.get(pua.subagents)
      return { value: inherited && own !== false, layer: 'parent' }
    }
    return own === undefined ? this.inherited(key) : { value: own, layer: 'session' }
  }

  inherited(key: string): Layered {
    const { parent } = this.#session
    if (parent) return { value: parent.settings.lookup(key).value, layer: 'parent' }
    const project = this.project.values[key]
    return project === undefined ? this.#shared.lookup(key) : { value: project, layer: 'project' }
  }

  /** Applies a patch, all or none, or refuses it. False if the store has yet to take it. */
  override(patch: Values): boolean {
    const overrides = this.#shared.patched(this.overrides, patch, 'session')
    const keys = Object.keys(patch).map((name) => this.#shared.find(name).key)
    this.#overrides = overrides
    return this.#memory.keep(Object.fromEntries(keys.map((key) => [OVERRIDE + key, overrides[key]])), true)
  }

  readProject(originals?: Originals): ProjectFile {
    return readProjectFile(this.#session, this.#shared, this.#store, originals)
  }

  loadProject(): ProjectFile {
    this.project = this.readProject()
    if (this.project.problem) this.#session.notify(this.project.problem)
    return this.project
  }

  refreshProject(): void {
    if (!this.#session.agent.running && !this.#session.shared('loop')) this.loadProject()
  }

  trustProject(asks: Values): void {
    trustProjectFile(this.#session, asks, this.#store)
  }
}
