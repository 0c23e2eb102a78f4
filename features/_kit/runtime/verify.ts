/** Runs a verify command on the plugin's own account, and records it like any other check. */

import { both, fenced, join, oneLine, type Text } from '../base/text.ts'
import { REASONS } from '../proof/receipt.ts'
import { roleOf } from '../proof/weakening/roles.ts'
import type { Check, Judgement } from '../shell/facts.ts'
import { judgeVerify } from '../shell/judge.ts'
import { excerpt, signatureOf } from '../shell/output.ts'
import { resolvePath } from '../shell/paths.ts'
import type { Plan } from '../shell/plan.ts'
import { planIn } from './observer.ts'
import type { Session } from './session.ts'

/** A script that is named as a check and lies outside the code. `node src/app.js` runs the thing to be fixed. */
const CHECK_SCRIPT =
  /^(?!(?:src|lib|app)\/)(?:.*[/_-])?(?:check|verify|validate|accept|assert|smoke|grade|score|spec\b|selftest)[\w-]*\.\w+$/i

const EXPECTED_OUTPUT = /(?:^|[/._-])(?:expect(?:ed)?|golden|want|approved)(?:$|[/._-])/i

export interface Verification {
  check: Check
  exitCode: number | null
  output: string
  /** Equal for two runs that went the same way. */
  signature: string
}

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

/**
 * Runs `command` in DSH's shell under the session's sandbox. Resolves to undefined if `signal` killed it, and refuses
 * if DSH could not start it: neither is a failed check.
 */
export async function verify(
  session: Session,
  command: string,
  timeoutSeconds: number,
  signal: AbortSignal,
): Promise<Verification | undefined> {
  const { work, live } = session
  const plan = planIn(session, command, process.platform === 'win32' ? 'pwsh' : 'bash')
  for (const path of yardsticksOf(plan)) work.holdTo(path)
  session.enforce()
  await work.beforeWriting(plan)
  const { changes, writes } = work
  live.check = { command: oneLine(command, 200), since: Date.now() }
  const result = await session.agent.shell(command, timeoutSeconds * 1000, signal).finally(() => {
    live.check = undefined
    if (!plan.readsOnly) work.wrote()
  })
  if (result.aborted || signal.aborted) return undefined

  const { exitCode, output } = result
  const check = judgeVerify(plan, result)
  await work.look()
  // A subagent changed the source while the command ran, so the result is about source that is gone.
  if (work.writes !== writes && work.changes !== changes) return verify(session, command, timeoutSeconds, signal)
  await work.record([check], 'proctor', work.changes)
  work.verified = { command: oneLine(command, 500), exitCode }
  const judgement: Judgement = { role: 'check', outcome: check.outcome, checks: [check] }
  session.announce({ call: { tool: 'verify', args: {}, mayWrite: !plan.readsOnly, plan }, by: 'proctor', judgement })
  return { check, exitCode, output, signature: `${check.outcome} ${exitCode} ${signatureOf(output)}` }
}

/** Tells the model how a verify command fell short, with at most `maxChars` of its output. */
export function describeFailure({ check, exitCode, output }: Verification, maxChars: number): Text {
  const command = `\`${oneLine(check.command, 200)}\``
  const status = { en: `exit code ${exitCode ?? 'none'}`, zh: `退出码 ${exitCode ?? '无'}` }
  const how = check.reason ? REASONS[check.reason] : exitCode === 0 ? REASONS.masked : status
  const shown = excerpt(output, maxChars).trim()
  return join([
    both((lang) => (lang === 'en' ? `${command} does not pass (${how.en}).` : `${command} 未通过（${how.zh}）。`)),
    shown !== '' && fenced(shown),
  ])
}
