/** The running plugin: it starts the features, hands each its kit, and keeps the sessions. */

import { Type } from '@sinclair/typebox'
import { ASLEEP, PAGE } from '../api/endpoint.ts'
import type { Feature, FeatureState, Kit } from '../api/feature.ts'
import { sessionId } from '../api/forms.ts'
import type { Session } from '../api/session.ts'
import { pinnedLanguage, pua } from '../api/shared-settings.ts'
import { redact } from '../base/redact.ts'
import { Store } from '../base/store.ts'
import { type Lang, messageOf, oneLine, Refusal, say, type Words } from '../base/text.ts'
import { admit } from './admission.ts'
import { declaredSettings, KEBAB_CASE } from './catalog.ts'
import { Commands } from './commands.ts'
import { checkedText, checkHook } from './hook-checks.ts'
import type { Dropped } from './loader.ts'
import type { AgentPort, HostPort } from './ports.ts'
import { Registry, standingProblems } from './registry.ts'
import { OpenSession, type SessionServices } from './session.ts'
import { SharedSettings } from './settings.ts'
import { Turns } from './turns.ts'

export class Runtime implements SessionServices {
  readonly host: HostPort
  readonly store: Store
  readonly settings: SharedSettings
  readonly registry = new Registry((words) => this.#report(words))
  readonly commands = new Commands(this.registry, ({ id }) => this.sessions.get(id)?.catchUp())
  readonly turns = new Turns((session, error) => this.fault(session, error))
  readonly sessions = new Map<string, OpenSession>()
  /** Events that were under way may still arrive, and must open no session. */
  unloaded = false
  readonly #features: Record<string, Feature>
  readonly #mounted = new WeakMap<OpenSession, Map<object, () => void>>()
  readonly #reported = new Set<string>()

  constructor(host: HostPort, features: Record<string, Feature>, config: unknown) {
    this.host = host
    this.#features = features
    this.store = new Store(host.home, (words) => this.#report(words))
    this.settings = new SharedSettings(declaredSettings(features), config, this.store, host.home, () => this.refresh())
    this.#servePage()
  }

  #servePage(): void {
    const { settings, sessions, commands, host } = this
    const input = Type.Object({ sessionId: sessionId(), lang: Type.Union([Type.Literal('en'), Type.Literal('zh')]) })
    this.kitFor({ name: 'page' }).rpc(PAGE, input, ({ sessionId, lang }) => {
      settings.reload()
      const session = sessions.get(sessionId)
      if (session) session.fallbackLang = lang
      else if (sessionId) throw new Refusal(ASLEEP)
      if (session) commands.listIn(pinnedLanguage(session.get(pua.language)) ?? lang)
      return {
        pins: {
          '': pinnedLanguage(settings.lookup(pua.language.key).value),
          ...(session && { [sessionId]: pinnedLanguage(session.get(pua.language)) }),
        },
        commands: commands.roots().flatMap(({ name }) => (host.takenCommands.includes(name) ? [] : name)),
      }
    })
  }

  /** Applies every feature, in the order of their names, and then the dropped-in files. */
  async start(dropped: readonly Dropped[] = []): Promise<void> {
    for (const [name, { apply, commands }] of Object.entries(this.#features)) {
      const feature: FeatureState = { name }
      const kit = this.kitFor(feature)
      this.registry.features.push(feature)
      for (const command of commands ?? []) this.commands.add(feature, kit, command)
      try {
        await apply?.(kit)
      } catch (error) {
        this.registry.disable(feature, error)
      }
    }
    await admit(this, this.#features, dropped)
  }

  /** The kit that a feature is handed. */
  kitFor(feature: FeatureState): Kit {
    const { host, store, settings, sessions, registry } = this
    return {
      host,
      store,
      settings,
      sessions,
      on(name, hook) {
        checkHook(name, hook)
        registry.hooks.push({ feature, name, hook })
      },
      section(name, order, text) {
        // DSH would refuse such a section later, and the whole plugin with it.
        if (typeof name !== 'string' || !KEBAB_CASE.test(name) || !Number.isFinite(order))
          throw new Error(`section ${name} needs a name in kebab-case and a number for its order`)
        if (registry.claim(feature, `section ${name}`))
          registry.sections.push({
            feature,
            name,
            order,
            text: (session) => checkedText('section', name, text(session)),
          })
      },
      guidance(name, texts) {
        if (registry.claim(feature, `guidance ${name}`))
          registry.guidance.push({ feature, name, texts: (session) => checkedText('guidance', name, texts(session)) })
      },
      mount: (when, mount) => void registry.mounts.push({ feature, when, mount }),
      rpc(name, input, handler) {
        if (registry.claim(feature, `endpoint ${name}`)) registry.endpoints.set(name, { feature, input, handler })
      },
      share(name, read) {
        if (registry.claim(feature, `shared ${name}`)) registry.writers.set(name, { feature, read })
      },
      status: async (session) =>
        (await registry.ask('status', session))
          .flatMap(({ value }) => value)
          .sort((a, b) => Number(!a.pua) - Number(!b.pua)),
      features: () => registry.features,
      sectionTexts: (of) => this.#sectionTexts(of),
      settled: () => this.turns.settled(),
    }
  }

  #sectionTexts(of: Session | Lang): Map<string, string> {
    // A stand-in for a session that has not begun. It has no agent, and no hook or list ever sees it.
    const unborn = (): OpenSession =>
      new OpenSession(this, { id: '', cwd: process.cwd() } as AgentPort, false, undefined)
    const session = typeof of === 'string' ? Object.assign(unborn(), { fallbackLang: of }) : of
    const texts = new Map<string, string>()
    for (const { feature, name, text } of this.registry.sections) {
      try {
        const given: unknown = feature.fault === undefined && text(session)
        if (given instanceof Promise) given.catch(() => undefined)
        texts.set(name, typeof given === 'string' ? given : '')
      } catch {
        // A section that needs a real agent is left out: being looked at must not disable a feature.
      }
    }
    return texts
  }

  /** Tells the person of a problem of the whole plugin, once. */
  #report(words: Words): void {
    const line = say(words, 'en')
    if (this.#reported.has(line)) return
    this.#reported.add(line)
    this.host.print(`[proctor] ${line}`)
    for (const session of this.sessions.values()) session.notices.add(words)
  }

  /** A fault in the kit itself. The turn goes on, but its receipt can no longer vouch for it. */
  fault(session: OpenSession | undefined, error: unknown): void {
    if (session) session.work.task.unseen = true
    const why = oneLine(redact(messageOf(error)), 400)
    this.#report({
      en: `A fault in the plugin, not in your project, was skipped: ${why}`,
      zh: `已跳过插件自身的一个故障（与你的项目无关）：${why}`,
    })
  }

  open(agent: AgentPort, isSubagent: boolean, parent: OpenSession | undefined): OpenSession {
    const session = new OpenSession(this, agent, isSubagent, parent)
    session.notices.all = standingProblems(this.store, this.registry)
    this.sessions.set(session.id, session)
    this.#mounted.set(session, new Map())
    this.registry.emit('open', session)
    this.remount(session)
    return session
  }

  remount(session: OpenSession): void {
    const mounted = this.#mounted.get(session)
    if (!mounted) return
    for (const entry of this.registry.mounts) {
      const wanted = !session.closing.signal.aborted && this.registry.guard(entry.feature, () => entry.when(session))
      const unmount = mounted.get(entry)
      if (unmount && !wanted) {
        mounted.delete(entry)
        this.registry.undo(entry.feature, unmount)
      }
      const made = wanted && !unmount && this.registry.guard(entry.feature, () => entry.mount(session))
      if (made) mounted.set(entry, made)
    }
  }

  /** Announces changed settings to a session and its subagents, or to every session. */
  refresh(changed?: OpenSession): void {
    for (const session of this.sessions.values()) {
      if (changed && session.root !== changed.root) continue
      this.registry.emit('settings', session)
      this.remount(session)
    }
  }

  closeWork(session: OpenSession): void {
    this.turns.closeWork(session)
  }

  close(session: OpenSession): void {
    session.closing.abort()
    for (const id of session.jobs.all.keys()) session.jobs.take(id)
    this.turns.end(session, 'stopped')
    this.registry.emit('close', session)
    this.sessions.delete(session.id)
    this.remount(session)
    session.catchUp()
  }

  /** Unloads: every check is killed and every open turn gets its receipt before the store closes. */
  async dispose(): Promise<void> {
    this.unloaded = true
    for (const session of [...this.sessions.values()]) this.close(session)
    await this.turns.settled()
    this.store.close()
  }
}
