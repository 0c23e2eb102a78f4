/** Calls to the features' endpoints, and the hooks that hold their answers. */

import { useCallback, useEffect, useState } from 'react'
import type { Endpoint, RpcAnswer } from '../api/endpoint.ts'
import { messageOf, Refusal, type Words, wordsOf } from '../base/text.ts'
import { Signal, useSignal } from './signal.ts'

type Send = (endpoint: string, input: object) => Promise<RpcAnswer>

let send: Send
const reloaders = /* @__PURE__ */ new Set<{ endpoint: string; reload(): void }>()

/** The loads on show that DSH did not answer. The strip reports them, so a view in the chat need not. */
export const unanswered = /* @__PURE__ */ new Signal<readonly { why: Words }[]>([])

class NoAnswer extends Refusal {}

/** Gives `call` its way to the host. */
export function connect(transport: Send): void {
  send = transport
}

/** The value of an endpoint. It throws a `Refusal` if the endpoint refuses or DSH cannot be reached. */
export async function call<T, Input extends object = object>(
  endpoint: Endpoint<T, Input>,
  input: NoInfer<Input>,
): Promise<T> {
  const answer = await send(endpoint, input).catch((error: unknown) => {
    // A browser's words for a lost connection add nothing, and are always English.
    if (error instanceof TypeError) throw new NoAnswer({ en: 'DSH did not answer.', zh: 'DSH 没有响应。' })
    const why = messageOf(error)
    throw new NoAnswer({ en: `DSH did not answer (${why}).`, zh: `DSH 没有响应（${why}）。` })
  })
  if ('refusal' in answer) throw new Refusal(answer.refusal, answer.fields)
  return answer.value as T
}

/** Reloads every `useData` on these endpoints, or on all if none is named. */
export function refresh(...endpoints: string[]): void {
  for (const { endpoint, reload } of reloaders) if (endpoints.length === 0 || endpoints.includes(endpoint)) reload()
}

/** What is wrong with each field of a form, if that is why it was refused. */
const fieldsOf = (error: unknown): Refusal['fields'] => (error instanceof Refusal ? error.fields : undefined)

export interface Data<T> {
  /** The latest value for this input. It stays through a reload, also one that fails. */
  value?: T
  loading: boolean
  /** Why the latest load failed. */
  refusal?: Words
  reload(): void
  /** Replaces `value` with a newer one, such as an action's answer. */
  put(value: T): void
  /** Clears `refusal`. */
  dismiss(): void
}

/** The last answer, and what it was asked for. */
interface Got<T> {
  key?: string
  round?: number
  watch?: unknown
  value?: T
  error?: unknown
}

/** Loads an endpoint now, and again when `input` (by value) or `watch` changes. With no `input` it loads nothing. */
export function useData<T, Input extends object = object>(
  endpoint: Endpoint<T, Input>,
  input: NoInfer<Input> | undefined,
  watch?: unknown,
): Data<T> {
  const key = input && JSON.stringify([endpoint, input])
  const [round, setRound] = useState(0)
  // A signal, as a draft is, so that a saved value and the end of its draft are drawn together.
  const [answer] = useState(() => new Signal<Got<T>>({}))
  const got = useSignal(answer)
  const setGot = useCallback((next: (last: Got<T>) => Got<T>) => answer.set(next(answer.get())), [answer])
  const reload = useCallback(() => setRound((last) => last + 1), [])
  const dismiss = useCallback(() => setGot((last) => ({ ...last, error: undefined })), [setGot])

  useEffect(() => {
    if (!key) return undefined
    const reloader = { endpoint, reload }
    reloaders.add(reloader)
    const settle = (outcome: { value: T } | { error: unknown }): void => {
      if (!reloaders.has(reloader)) return
      setGot((last) => ({ key, round, watch, value: last.key === key ? last.value : undefined, ...outcome }))
    }
    call(endpoint, JSON.parse(key)[1]).then(
      (value) => settle({ value }),
      (error: unknown) => settle({ error }),
    )
    return () => void reloaders.delete(reloader)
  }, [endpoint, key, round, watch, reload, setGot])

  const { value, error } = got.key === key ? got : ({} as Got<T>)
  useEffect(() => {
    if (!(error instanceof NoAnswer)) return undefined
    const load = { why: error.words }
    unanswered.set([...unanswered.get(), load])
    return () => unanswered.set(unanswered.get().filter((other) => other !== load))
  }, [error])

  const refusal = error ? wordsOf(error) : undefined
  const loading = key !== undefined && (got.key !== key || got.round !== round || got.watch !== watch)
  const put = (newer: T): void => setGot((last) => (last.key === key ? { ...last, value: newer } : last))
  return { value, refusal, loading, reload, put, dismiss }
}

export interface Action {
  /** Does the work, and resolves to whether it succeeded. It never throws. */
  run(work: () => unknown): Promise<boolean>
  busy: boolean
  /** Why the latest work failed: show it with `<Note tone="bad" text={refusal} />`. */
  refusal?: Words
  /** If it was for the values in a form, what is wrong with each, by key: show these at their fields instead. */
  fields?: Record<string, Words | undefined>
  /** Takes the mark off a field that the person has changed. */
  mend(key: string): void
}

/** The state of something that a person sets off. */
export function useAction(): Action {
  const [state, setState] = useState<Omit<Action, 'run' | 'mend'>>({ busy: false })
  async function run(work: () => unknown): Promise<boolean> {
    setState({ busy: true })
    try {
      await work()
      setState({ busy: false })
      return true
    } catch (error) {
      setState({ busy: false, refusal: wordsOf(error), fields: fieldsOf(error) })
      return false
    }
  }
  const mend = (key: string): void =>
    setState((last) => (last.fields ? { ...last, fields: { ...last.fields, [key]: undefined } } : last))
  return { ...state, run, mend }
}
