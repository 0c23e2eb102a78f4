/** What a person has typed and not yet saved, kept apart from the view that shows it. */
import { Signal, useSignal } from './signal.ts'

const PREFIX = 'proctor:'

/** A browser may write a tab's storage to disk. This errs far on the safe side, which only costs a draft at a reload. */
const MAY_BE_SECRET = /token|secret|passw|pwd|key|auth|cookie|[\w=+-]{20}|\S:\S+@| -[up]|密[码钥]/i

const mayHoldSecret = (value: unknown): boolean =>
  typeof value === 'string' ? MAY_BE_SECRET.test(value) : Object.values(value ?? {}).some(mayHoldSecret)

const drafts = /* @__PURE__ */ new Map<string, Signal<unknown>>()

function restore(key: string): unknown {
  try {
    return JSON.parse(sessionStorage.getItem(PREFIX + key) ?? '')
  } catch {
    return undefined
  }
}

function keep(key: string, value: unknown): void {
  const json = JSON.stringify(value)
  try {
    sessionStorage.removeItem(PREFIX + key)
    if (json && !mayHoldSecret(value)) sessionStorage.setItem(PREFIX + key, json)
  } catch {
    // With storage full or forbidden, the draft lasts until the page is reloaded.
  }
}

/** Replaces a draft, or with `undefined` discards it. A function is given the latest draft. */
export type SetDraft<T> = (next: T | undefined | ((last: T) => T | undefined)) => void

/**
 * Like `useState`, for JSON that must outlive its view: it stays through Esc, a visit to another page and a reload of
 * this tab (unless it may hold a secret), until it is set to `undefined`, which gives `empty` again. Views with the same `key` share it.
 *
 * After a save, discard only what was sent, since the person may have typed on. The setter works after unmounting too:
 *
 * ```ts
 * const [text, setText] = useDraft(`notes:${id}`, '')
 * await call(SAVE, { id, text })
 * setText((latest) => (latest === text ? undefined : latest))
 * ```
 */
export function useDraft<T>(key: string, empty: T): [T, SetDraft<T>] {
  const signal = drafts.get(key) ?? new Signal(restore(key))
  drafts.set(key, signal)
  const set: SetDraft<T> = (next) => {
    const value = next instanceof Function ? next((signal.get() ?? empty) as T) : next
    keep(key, value)
    signal.set(value)
  }
  return [(useSignal(signal) ?? empty) as T, set]
}
