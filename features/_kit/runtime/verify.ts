/** Runs a verify command on the plugin's own account, and records it like any other check. */

import type { Fact } from '../api/calls.ts'
import type { Checker, Verification } from '../api/checker.ts'
import type { Host } from '../api/host.ts'

import type { Session } from '../api/session.ts'
import { oneLine } from '../base/text.ts'
import { planIn } from '../proof/plan-in.ts'
import { roleOf } from '../proof/weakening/roles.ts'
import type { Judgement } from '../shell/facts.ts'
import { judgeVerify } from '../shell/judge.ts'
import { signatureOf } from '../shell/output.ts'
import { resolvePath } from '../shell/paths.ts'
import type { Plan } from '../shell/plan.ts'

/** A script that is named as a check and lies outside the code. `node src/app.js` runs the thing to be fixed. */
const CHECK_SCRIPT =
  /^(?!(?:src|lib|app)\/)(?:.*[/_-])?(?:check|verify|validate|accept|assert|smoke|grade|score|spec\b|selftest)[\w-]*\.\w+$/i

const EXPECTED_OUTPUT = /(?:^|[/._-])(?:expect(?:ed)?|golden|want|approved)(?:$|[/._-])/i

/** The check scripts that a command runs and the expected outputs that it compares with, bar those that are tests. */
function yardsticksOf({ checks, steps }: Plan): string[] {
  const tools = checks.flatMap(({ check }) => [check.scope ?? [], check.parts ?? []].flat()).map(({ tool }) => tool)
  const compared = steps.flatMap(({ program, args, dir }) =>
    /^(?:diff|cmp)$/.test(program) ? args.map((arg) => resolvePath(dir, arg)) : [],
  )
  const written = steps.flatMap(({ writes, dir }) => writes.map((path) => resolvePath(dir, path)))
  const expected = compared.filter((path) => EXPECTED_OUTPUT.test(path) && !written.includes(path))
  return [...tools.filter((tool) => CHECK_SCRIPT.test(tool)), ...expected].filter((path) => !roleOf(path))
}

export class SessionChecker implements Checker {
  running: Checker['running']
  readonly #session: Session
  readonly #host: Host
  readonly #announce: (fact: Fact) => void

  constructor(session: Session, host: Host, announce: (fact: Fact) => void) {
    this.#host = host
    this.#announce = announce
    this.#session = session
  }

  enforce(): void {
    if (this.#session.isSubagent) return
    this.#session.work.enforced = true
    this.#host.allowSuccess(false)
  }

  async run(command: string, timeoutSeconds: number, signal: AbortSignal): Promise<Verification | undefined> {
    const session = this.#session
    const { work } = session
    const plan = planIn(session.cwd, command, process.platform === 'win32' ? 'pwsh' : 'bash')
    for (const path of yardsticksOf(plan)) work.holdTo(path)
    this.enforce()
    await work.beforeWriting(plan)
    const { changes, writes } = work
    this.running = { command: oneLine(command, 200), since: Date.now() }
    const result = await session.agent.shell(command, timeoutSeconds * 1000, signal).finally(() => {
      this.running = undefined
      if (!plan.readsOnly) work.wrote()
    })
    if (result.aborted || signal.aborted) return undefined

    const { exitCode, output } = result
    const check = judgeVerify(plan, result)
    await work.look()
    // A subagent changed the source while the command ran, so the result is about source that is gone.
    if (work.writes !== writes && work.changes !== changes) return this.run(command, timeoutSeconds, signal)
    await work.record([check], 'proctor', work.changes)
    work.verified = { command: oneLine(command, 500), exitCode }
    const judgement: Judgement = { role: 'check', outcome: check.outcome, checks: [check] }
    this.#announce({ call: { tool: 'verify', args: {}, mayWrite: !plan.readsOnly, plan }, by: 'proctor', judgement })
    return { check, exitCode, output, signature: `${check.outcome} ${exitCode} ${signatureOf(output)}` }
  }
}
