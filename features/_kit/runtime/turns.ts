/** The course of a turn: which hooks run at each point, and what the arbiter makes of their proposals. */

import { resolve } from 'node:path'
import type { Call, ToolUse } from '../api/calls.ts'
import type { Draft, Hooks } from '../api/feature.ts'
import { digest } from '../base/digest.ts'
import { isStoreFile } from '../base/off-limits.ts'
import type { Text } from '../base/text.ts'
import { decide, deny } from './arbiter.ts'
import { abandonCalls, finishedJobs, observeCall, observeResult, prepareCall } from './observer.ts'
import type { ToolOutcome } from './ports.ts'
import { newTurn, type OpenSession } from './session.ts'

/** A turn's signal, which also aborts when its session closes: DSH's turn outlives an unloaded plugin. */
const whileOpen = (session: OpenSession, signal: AbortSignal): AbortSignal =>
  AbortSignal.any([signal, session.closing.signal])

const STORE_DENIED: Text = {
  en: "Denied: this is dsh-proctor's own database, and opening it here can lose its data.",
  zh: '已拒绝：这是 dsh-proctor 自己的数据库，在此打开可能导致其数据丢失。',
}

export class Turns {
  readonly #fault: (session: OpenSession, error: unknown) => void
  readonly #calls = new WeakMap<object, Call>()
  readonly #ending = new Set<Promise<void>>()

  constructor(fault: (session: OpenSession, error: unknown) => void) {
    this.#fault = fault
  }

  start(session: OpenSession, number: number): void {
    session.turn = newTurn(number)
  }

  human(session: OpenSession, messageId: string, text: string): void {
    const { registry } = session.services
    const submission = session.takeSubmission(messageId)
    session.catchUp()
    session.takeMessage(text)
    submission?.started?.()
    session.turn.proposals.push(...registry.emit('human', session, text))
    session.services.remount(session)
  }

  /** The text of each of our sections, by name. */
  assemble(session: OpenSession, draft: Draft): [string, string][] {
    const { registry } = session.services
    registry.emit('assemble', session, draft)
    return registry.sections.map(({ feature, name, text }) => [
      name,
      registry.guard(feature, () => text(session)) ?? '',
    ])
  }

  /** The one message that joins this request: guidance that the conversation lacks, then at most one instruction. */
  async step(session: OpenSession, turnSignal: AbortSignal, reminded: boolean): Promise<string> {
    const { registry } = session.services
    const signal = whileOpen(session, turnSignal)
    session.turn.requests++
    const fresh = await registry.ask('step', session, signal)
    const proposals = [...session.turn.proposals.splice(0), ...fresh]
    const guidance = signal.aborted ? [] : this.#guidance(session)
    session.spend(guidance.join('\n\n'))
    const instruction = decide(session, proposals, { signal, reminded })
    session.turn.instructed = false
    return [...guidance, ...(instruction ? [instruction.text] : [])].join('\n\n')
  }

  #guidance(session: OpenSession): string[] {
    const { registry } = session.services
    let said: string[] | undefined
    return registry.guidance.flatMap((entry) => {
      const key = `guidance:${entry.name}`
      const before = session.recall<string[]>(key)
      const texts = registry.guard(entry.feature, () => entry.texts(session)) ?? []
      const now = texts.map(digest)
      if (String(before ?? []) !== String(now)) session.remember(key, now)
      return texts.filter((text) => {
        // A text that comes back into force is said again, since what replaced it stands later in the conversation.
        if (before && !before.includes(digest(text))) return true
        said ??= session.agent.said()
        return !said.some((message) => message.includes(text))
      })
    })
  }

  /** The reason for denying a call, if a feature has one. `id` is any object that stands for this one call. */
  async call(session: OpenSession, id: object, use: ToolUse): Promise<string | undefined> {
    const call = observeCall(session, use)
    const reason = deny(session, await session.services.registry.ask('call', session, call))
    if (reason) return reason
    // DSH's file tools run in this process, where closing the store's file would drop its locks.
    if ((call.edits ?? [call]).some(({ path }) => path && isStoreFile(resolve(session.cwd, path))))
      return `[proctor] ${session.say(STORE_DENIED)}`
    this.#calls.set(id, call)
    await prepareCall(session, call)
    return undefined
  }

  async result(session: OpenSession, id: object, read: (use: ToolUse) => ToolOutcome): Promise<void> {
    const call = this.#calls.get(id)
    const fact = call && (await observeResult(session, call, read(call)))
    if (fact && !session.closing.signal.aborted) session.announce(fact)
  }

  async stop(session: OpenSession, turnSignal: AbortSignal): Promise<void> {
    const { registry, host } = session.services
    const signal = whileOpen(session, turnSignal)
    const { turn } = session
    session.work.engine.expire()
    for (const fact of await finishedJobs(session)) session.announce(fact)
    const proposals = await registry.ask('stop', session, signal)
    const instruction = decide(session, proposals, { signal, stopping: true })
    if (!instruction) return
    // Headless prints only the last message, which after a challenge may be about the check alone.
    if (instruction.rank !== 'loop' && !session.isSubagent && turn.text) host.answer(`${turn.text}\n`)
    turn.instructed = true
    session.agent.steer(instruction.text)
  }

  end(session: OpenSession, how: Parameters<Hooks['end']>[1]): void {
    const { turn } = session
    if (!turn.open) return
    turn.open = false
    abandonCalls(session)
    // A turn that never came to a request, such as a headless command's, has nothing to account for.
    if (turn.requests === 0 && how === 'completed') return
    session.services.registry.emit('end', session, how)
    if (!session.isSubagent) this.closeWork(session)
  }

  closeWork(session: OpenSession): void {
    const ending = session.work
      .close(session.turn.number)
      .catch((error: unknown) => this.#fault(session, error))
      .finally(() => this.#ending.delete(ending))
    this.#ending.add(ending)
  }

  /** Resolves once every ended turn has its receipt. */
  async settled(): Promise<void> {
    await Promise.all(this.#ending)
  }
}
