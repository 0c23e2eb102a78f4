/**
 * The receipt: what a turn changed, which checks ran, and what that proves. Always on.
 *
 * The person gets `/proctor receipt`, and on headless a verdict line on stderr and the file named by `PROCTOR_RECEIPT`.
 * The model sees nothing. Cost: no tokens and no requests.
 */
import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, resolve } from 'node:path'
import type { Command, Kit } from './_kit/api/feature.ts'
import { duration, join, messageOf, oneLine, say } from './_kit/base/text.ts'
import type { Changes } from './_kit/proof/facts.ts'
import { describeWeakening, explain, isEventful, type Receipt, renderReceipt } from './_kit/proof/receipt.ts'
import type { Session } from './_kit/runtime/session.ts'

/** What the session's last stored receipt was about, so that a turn which added nothing stores no second one. */
const state = (): { stored?: string; changes?: Changes } => ({})

/** One line for a log: `[proctor] verdict=verified files=1 evidence=suite (…)`. */
function verdictLine(receipt: Receipt, session: Session): string {
  const { verdict, changedCount, evidence, command, exitCode, rounds, ending, durationMs } = receipt
  const fields = {
    verdict,
    files: changedCount,
    evidence,
    command: command && JSON.stringify(oneLine(command, 200)),
    exit: exitCode === null ? 'none' : exitCode,
    rounds,
    ending,
    time: duration(durationMs),
  }
  const pairs = Object.entries(fields).flatMap(([name, value]) => (value === undefined ? [] : `${name}=${value}`))
  return `[proctor] ${pairs.join(' ')} (${oneLine(session.say(explain(receipt)), 400)})`
}

function writeFile(kit: Kit, session: Session, receipt: Receipt): void {
  const name = process.env.PROCTOR_RECEIPT
  if (!name || !kit.host.headless) return
  try {
    const path = resolve(name)
    mkdirSync(dirname(path), { recursive: true })
    writeFileSync(path, `${JSON.stringify(receipt, null, 2)}\n`)
  } catch (error) {
    const why = messageOf(error)
    session.notify({ en: `Could not write PROCTOR_RECEIPT: ${why}`, zh: `无法写入 PROCTOR_RECEIPT：${why}` })
  }
}

export function apply(kit: Kit): void {
  // A file left by an earlier run must not outlive a Loop that is killed outright.
  kit.on('human', (session) => {
    if (session.work.loop && !session.isSubagent)
      writeFile(kit, session, session.work.receipt(session.id, session.turn.number))
  })

  kit.on('receipt', (session, receipt, work) => {
    if (!isEventful(receipt)) return
    const current = session.state(state)
    const { durationMs, turn, at, ...substance } = receipt
    const stored = JSON.stringify(substance)
    if (stored === current.stored && work.changes === current.changes) return
    Object.assign(current, { stored, changes: work.changes })

    kit.store.append('receipt', session.id, receipt)
    kit.store.count({ [`verdict:${receipt.verdict}`]: 1, ...(receipt.ending && { [`loop:${receipt.ending}`]: 1 }) })
    if (!kit.host.headless) return
    writeFile(kit, session, receipt)
    kit.host.print(verdictLine(receipt, session))
    for (const weakening of receipt.weakenings.slice(0, 10)) {
      kit.host.print(`[proctor]   ${oneLine(say(describeWeakening(weakening), session.lang), 400)}`)
    }
  })

  kit.on('status', (session) => {
    const receipt = session.lastReceipt
    return (
      receipt && [
        { label: { en: 'Last receipt', zh: '最近的回执' }, value: join([receipt.verdict, explain(receipt)], ' · ') },
      ]
    )
  })
}

export const commands: Command[] = [
  {
    name: 'proctor receipt',
    about: { en: 'Show what the latest work changed and proved.', zh: '查看最近一次工作改了什么、证明了什么。' },
    run({ session }) {
      const receipt = session.lastReceipt
      return receipt ? renderReceipt(receipt) : { en: 'There is no receipt yet.', zh: '还没有回执。' }
    },
  },
]
