/** What the features have registered, and the rule that a feature which throws is disabled alone. */

import { basename } from 'node:path'
import type { TSchema } from '@sinclair/typebox'
import { Errors } from '@sinclair/typebox/errors'
import { Check } from '@sinclair/typebox/value'
import type { RpcAnswer } from '../api/endpoint.ts'
import type { FeatureState, Hooks } from '../api/feature.ts'
import type { Session } from '../api/session.ts'
import type { Shared } from '../api/shared.ts'
import { redact } from '../base/redact.ts'
import type { Store } from '../base/store.ts'
import { both, clip, messageOf, oneLine, Refusal, say, type Text, type Words } from '../base/text.ts'
import { clash } from './catalog.ts'
import { checkedAnswer } from './hook-checks.ts'

interface Owned {
  feature: FeatureState
}

/** A hook's answer, and the feature that gave it. */
export interface Answer<T> {
  feature: string
  value: T
}

type Result<Name extends keyof Hooks> = Exclude<Awaited<ReturnType<Hooks[Name]>>, void | undefined>

/** The answer for anything asked of a disabled feature. */
export function disabled({ name, fault, file = name, skipped }: FeatureState): Text {
  if (skipped)
    return { en: `${basename(file)} was skipped: ${skipped.en}`, zh: `已跳过 ${basename(file)}：${skipped.zh}` }
  return {
    en: `The ${name} feature is disabled until DSH restarts: ${fault}`,
    zh: `${name} 功能已停用，重启 DSH 后恢复：${fault}`,
  }
}

/** The problems of the whole plugin that still stand. Every session shows them, whenever it was opened. */
export function standingProblems(store: Store, { features }: Registry): Words[] {
  const faulty = features.filter(({ fault }) => fault !== undefined)
  return [...(store.problem ? [store.problem] : []), ...faulty.map(disabled)]
}

/** Thrown at the second feature that registers something under one name. */
export class Clash extends Refusal {}

export class Registry {
  readonly features: FeatureState[] = []
  readonly hooks: (Owned & { name: keyof Hooks; hook: unknown })[] = []
  readonly sections: (Owned & { name: string; order: number; text(session: Session): string | undefined })[] = []
  readonly guidance: (Owned & { name: string; texts(session: Session): readonly string[] })[] = []
  readonly mounts: (Owned & { when(session: Session): boolean; mount(session: Session): () => void })[] = []
  readonly endpoints = new Map<string, Owned & { input: TSchema; handler(input: unknown): unknown }>()
  readonly writers = new Map<keyof Shared, Owned & { read(session: Session): unknown }>()
  readonly #owners = new Map<string, FeatureState>()
  readonly #report: (words: Words) => void

  constructor(report: (words: Words) => void) {
    this.#report = report
  }

  /** Gives a name, such as `endpoint totals`, to one feature, or throws a `Clash` if it has an owner. */
  claim(feature: FeatureState, what: string): boolean {
    // A file that was skipped for taking too long may still be running.
    if (feature.skipped) return false
    const owner = this.#owners.get(what)
    if (owner) throw new Clash(clash(what, owner.name))
    this.#owners.set(what, feature)
    return true
  }

  /** What the writer of one of the shared entries says of a session. */
  read<Name extends keyof Shared>(name: Name, session: Session): Shared[Name] | undefined {
    const writer = this.writers.get(name)
    return writer && (this.guard(writer.feature, () => writer.read(session)) as Shared[Name] | undefined)
  }

  /** Disables a feature and says so. */
  disable(feature: FeatureState, error: unknown): void {
    if (feature.fault !== undefined) return
    feature.fault = oneLine(redact(messageOf(error)), 400)
    this.#report(disabled(feature))
  }

  /** Gives up on a dropped-in file, frees the names that it took, and says so. Its hooks stop with its fault. */
  skip(feature: FeatureState, why: Words): void {
    feature.skipped = both((lang) => oneLine(redact(say(why, lang)), 400))
    feature.fault = feature.skipped.en
    for (const [what, owner] of this.#owners) if (owner === feature) this.#owners.delete(what)
    for (const named of [this.endpoints, this.writers] as Map<string, Owned>[])
      for (const [name, entry] of named) if (entry.feature === feature) named.delete(name)
    for (const list of [this.sections, this.guidance] as Owned[][])
      list.splice(0, list.length, ...list.filter((entry) => entry.feature !== feature))
    this.#report(disabled(feature))
  }

  /** Runs a feature's code. A refusal, such as the store's, only skips this one call. */
  #contain<T>(feature: FeatureState, run: () => T): T | undefined {
    const fail = (error: unknown): undefined => {
      if (!(error instanceof Refusal)) this.disable(feature, error)
      return undefined
    }
    try {
      const result = run()
      // A rejection that nobody handles would end DSH.
      return result instanceof Promise ? (result.catch(fail) as T) : result
    } catch (error) {
      return fail(error)
    }
  }

  /** Runs a feature's code that must answer at once, unless the feature is disabled. */
  guard<T>(feature: FeatureState, run: () => T): T | undefined {
    const result = feature.fault === undefined ? this.#contain(feature, run) : undefined
    return result instanceof Promise ? undefined : result
  }

  /** Takes away something that a feature mounted, even if the feature is disabled. */
  undo(feature: FeatureState, unmount: () => void): void {
    this.#contain(feature, unmount)
  }

  /** Runs a feature's code for someone who waits for the answer: it ends in a value or throws a refusal. */
  async attempt<T>(feature: FeatureState, run: () => T): Promise<Awaited<T>> {
    try {
      if (feature.fault === undefined) return await run()
    } catch (error) {
      if (error instanceof Refusal) throw error
      this.disable(feature, error)
    }
    throw new Refusal(disabled(feature))
  }

  *#call<Name extends keyof Hooks>(name: Name, args: Parameters<Hooks[Name]>): Generator<Answer<unknown>> {
    for (const { feature, name: listensTo, hook } of this.hooks) {
      if (listensTo !== name || feature.fault !== undefined) continue
      const value = this.#contain(feature, () =>
        checkedAnswer(name, (hook as (...args: unknown[]) => unknown)(...args)),
      )
      yield { feature: feature.name, value }
    }
  }

  /** Calls every listener of a synchronous hook, and returns the answers given. */
  emit<Name extends keyof Hooks>(name: Name, ...args: Parameters<Hooks[Name]>): Answer<Result<Name>>[] {
    const given = [...this.#call(name, args)].filter(({ value }) => value && !(value instanceof Promise))
    return given as Answer<Result<Name>>[]
  }

  /** Calls every listener of a hook that may wait, one after another, and returns the answers given. */
  async ask<Name extends keyof Hooks>(name: Name, ...args: Parameters<Hooks[Name]>): Promise<Answer<Result<Name>>[]> {
    const answers: Answer<Result<Name>>[] = []
    for (const { feature, value: pending } of this.#call(name, args)) {
      const value = (await pending) as Result<Name> | undefined
      if (value) answers.push({ feature, value })
    }
    return answers
  }

  /** Answers one call from the browser. */
  async answer(name: string, input: unknown): Promise<RpcAnswer> {
    const endpoint = this.endpoints.get(name)
    if (!endpoint) return { refusal: `proctor has no endpoint ${JSON.stringify(clip(name, 60))}` }
    if (!Check(endpoint.input, input)) {
      const error = Errors(endpoint.input, input).First()
      return { refusal: `${name}: bad input at ${clip(error?.path || '/', 80)}: ${error?.message}` }
    }
    try {
      return { value: (await this.attempt(endpoint.feature, () => endpoint.handler(input))) ?? null }
    } catch (error) {
      const { words, fields } = error as Refusal
      return { refusal: words, ...(fields && { fields }) }
    }
  }
}
