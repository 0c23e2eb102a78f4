/** The course of a turn: which hooks run at each point, and what the arbiter makes of their proposals. */

import type { Draft, Hooks } from '../api/feature.ts'
import { digest } from '../base/digest.ts'
import type { ToolOutcome, ToolUse } from '../dsh/tools.ts'
import { decide, deny } from './arbiter.ts'
import { type Call, finishedJobs, hasWritingJob, observeCall, observeResult, prepareCall } from './observer.ts'
import type { Runtime } from './runtime.ts'
import { newTurn, type Session } from './session.ts'

/** A turn's signal, which also aborts when its session closes: DSH's turn outlives an unloaded plugin. */
const whileOpen = (session: Session, signal: AbortSignal): AbortSignal =>
  AbortSignal.any([signal, session.closing.signal])

export class Turns {
  readonly #runtime: Runtime
  readonly #calls = new WeakMap<object, Call>()
  readonly #ending = new Set<Promise<void>>()

  constructor(runtime: Runtime) {
    this.#runtime = runtime
  }

  start(session: Session, number: number): void {
    session.turn = newTurn(number)
  }

  human(session: Session, messageId: string, text: string): void {
    const { registry } = this.#runtime
    const submission = session.takeSubmission(messageId)
    session.catchUp()
    session.hear(text)
    submission?.started?.()
    session.turn.proposals.push(...registry.emit('human', session, text))
    this.#runtime.remount(session)
  }

  /** The text of each of our sections, by name. */
  assemble(session: Session, draft: Draft): [string, string][] {
    const { registry } = this.#runtime
    registry.emit('assemble', session, draft)
    return registry.sections.map(({ feature, name, text }) => [
      name,
      registry.guard(feature, () => text(session)) ?? '',
    ])
  }

  /** The one message that joins this request: guidance that the conversation lacks, then at most one instruction. */
  async step(session: Session, turnSignal: AbortSignal, reminded: boolean): Promise<string> {
    const { registry } = this.#runtime
    const signal = whileOpen(session, turnSignal)
    session.turn.requests++
    // A subagent or a job from earlier work may be in the middle of a command, whose changes now belong to this work.
    const opens = !session.isSubagent && session.turn.requests === 1
    if (opens && (session.hasCompany || hasWritingJob(session))) await session.work.beforeWriting()
    const fresh = await registry.ask('step', session, signal)
    const proposals = [...session.turn.proposals.splice(0), ...fresh]
    const guidance = signal.aborted ? [] : this.#guidance(session)
    const instruction = decide(this.#runtime, session, proposals, { signal, reminded })
    session.turn.instructed = false
    return [...guidance, ...(instruction ? [instruction.text] : [])].join('\n\n')
  }

  #guidance(session: Session): string[] {
    const { registry } = this.#runtime
    let said: string[] | undefined
    return registry.guidance.flatMap((entry) => {
      const key = `guidance:${entry.name}`
      const before = session.recall<string[]>(key)
      const texts = registry.guard(entry.feature, () => entry.texts(session)) ?? []
      const now = texts.map(digest)
      if (String(before ?? []) !== String(now)) session.remember(key, now, { verbatim: true })
      return texts.filter((text) => {
        // A text that comes back into force is said again, since what replaced it stands later in the conversation.
        if (before && !before.includes(digest(text))) return true
        said ??= session.agent.said()
        return !said.some((message) => message.includes(text))
      })
    })
  }

  /** The reason for denying a call, if a feature has one. `id` is any object that stands for this one call. */
  async call(session: Session, id: object, use: ToolUse): Promise<string | undefined> {
    const call = observeCall(session, use)
    const reason = deny(this.#runtime, session, await this.#runtime.registry.ask('call', session, call))
    if (reason) return reason
    this.#calls.set(id, call)
    await prepareCall(session, call)
    return undefined
  }

  async result(session: Session, id: object, read: (use: ToolUse) => ToolOutcome): Promise<void> {
    const call = this.#calls.get(id)
    const fact = call && (await observeResult(session, call, read(call)))
    if (fact && !session.closing.signal.aborted) session.announce(fact)
  }

  async stop(session: Session, turnSignal: AbortSignal): Promise<void> {
    const { registry, host } = this.#runtime
    const signal = whileOpen(session, turnSignal)
    const { turn } = session
    for (const fact of await finishedJobs(session)) session.announce(fact)
    await session.work.look()
    const proposals = await registry.ask('stop', session, signal)
    const instruction = decide(this.#runtime, session, proposals, { signal, stopping: true })
    if (!instruction) return
    // Headless prints only the last message, which after a challenge may be about the check alone.
    if (instruction.rank !== 'loop' && !session.isSubagent && turn.text) host.answer(`${turn.text}\n`)
    turn.instructed = true
    session.agent.steer(instruction.text)
  }

  end(session: Session, how: Parameters<Hooks['end']>[1]): void {
    const { registry, host } = this.#runtime
    const { turn, work } = session
    if (!turn.open) return
    turn.open = false
    // A turn that never came to a request, such as a headless command's, has nothing to account for.
    if (turn.requests === 0 && how === 'completed') return
    registry.emit('end', session, how)
    if (session.isSubagent) return
    const ending = work
      .close(session.id, turn.number, session.hasCompany)
      .then((receipt) => {
        if (work.enforced) host.allowSuccess(receipt.verdict === 'verified')
        session.receipt = receipt
        registry.emit('receipt', session, receipt, work)
      })
      .catch((error: unknown) => this.#runtime.fault(session, error))
      .finally(() => this.#ending.delete(ending))
    this.#ending.add(ending)
  }

  /** Resolves once every ended turn has its receipt. */
  async settled(): Promise<void> {
    await Promise.all(this.#ending)
  }
}
