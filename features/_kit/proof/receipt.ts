/** The receipt: its stored shape, and its wording for people. Used by the host and the browser alike. */

import { both, duration, join, plural, type Text, type Words } from '../base/text.ts'
import type { CheckKind } from '../shell/facts.ts'
import type { AssessedCheck, Assessment, Change, Verdict, Weakening } from './facts.ts'

/** How a Loop stands or ended. `interrupted` is what remains when a fault or a kill gave it no ending of its own. */
export type Ending =
  | 'passed'
  | 'reported'
  | 'suspect'
  | 'cap'
  | 'stalled'
  | 'blocked'
  | 'paused'
  | 'cancelled'
  | 'off'
  | 'stopped'
  | 'error'
  | 'interrupted'

export interface LoopOutcome {
  verdict: Verdict
  rounds: number
  ending: Ending
  /** The agent's or the host's own words for the ending. */
  reason?: string
}

/** A check as a receipt shows it, without what served only to compare it with others. */
export type ShownCheck = Omit<AssessedCheck, 'key' | 'scope' | 'parts' | 'subjects'>

/** What a turn proved. It is stored and written to `PROCTOR_RECEIPT` as it is; docs/verdicts.md lists the fields. */
export interface Receipt extends Omit<Assessment, 'checks'>, Partial<LoopOutcome> {
  format: 1
  verdict: Verdict
  /** The verify command, when the plugin ran one, and its last exit code. */
  command?: string
  exitCode?: number | null
  durationMs: number
  /** The workspace could not be looked at, so `changed` may be incomplete. */
  blind: boolean
  checks: ShownCheck[]
  changedCount: number
  changed: Pick<Change, 'path' | 'how'>[]
  weakenings: Weakening[]
  protectedChanges: string[]
  session: string
  turn: number
  at: string
}

export const VERDICTS: Record<Verdict, Text> = {
  verified: { en: 'verified', zh: '已验证' },
  suspect: { en: 'suspect', zh: '存疑' },
  failed: { en: 'failed', zh: '未通过' },
  unverified: { en: 'unverified', zh: '未验证' },
  unchanged: { en: 'unchanged', zh: '无改动' },
}

export const ENDINGS: Record<Ending, Text> = {
  passed: { en: 'the check passed', zh: '检查通过' },
  reported: { en: 'the agent reported it done, with no check to prove it', zh: '代理自称完成，但没有检查可以证明' },
  suspect: { en: 'the check passed only with weakened tests', zh: '检查是在测试被削弱后才通过的' },
  cap: { en: 'the cap on rounds was reached', zh: '已达轮数上限' },
  stalled: { en: 'stalled: three rounds with the same result and no change', zh: '停滞：连续三轮结果相同且没有改动' },
  blocked: { en: 'the agent is blocked', zh: '代理受阻' },
  paused: { en: 'paused, waiting for you', zh: '已暂停，等待你的回复' },
  cancelled: { en: 'cancelled', zh: '已取消' },
  off: { en: 'cancelled, because PUA was turned off', zh: '已取消：PUA 被关闭' },
  stopped: { en: 'stopped before it finished', zh: '尚未完成即被停止' },
  error: { en: 'ended by an error, not by the check', zh: '因错误而结束，并非检查结果' },
  interrupted: { en: 'interrupted by a restart or a fault of the plugin', zh: '因重启或插件故障而中断' },
}

export const CHANGES: Record<Change['how'], Text> = {
  added: { en: 'added', zh: '新增' },
  edited: { en: 'edited', zh: '修改' },
  deleted: { en: 'deleted', zh: '删除' },
}

const EVIDENCE: Record<CheckKind, Text> = {
  suite: { en: "the project's tests passed", zh: '项目测试已通过' },
  script: { en: "the agent's own script ran cleanly; no project tests", zh: '代理自己的脚本运行成功，未运行项目测试' },
  build: { en: 'only a build or type check passed', zh: '仅通过了构建或类型检查' },
  lint: { en: 'only a lint passed', zh: '仅通过了 lint' },
}

const GAPS: Record<NonNullable<Assessment['gap']>, Text> = {
  'no-check': { en: 'no check ran', zh: '没有运行任何检查' },
  stale: { en: 'the source changed after the last check', zh: '最后一次检查之后源码又有改动' },
  inconclusive: { en: 'the checks that ran were inconclusive', zh: '已运行的检查没有明确结论' },
}

const OUTCOMES: Record<AssessedCheck['outcome'], Text> = {
  pass: { en: 'pass', zh: '通过' },
  fail: { en: 'fail', zh: '失败' },
  unknown: { en: 'unknown', zh: '不确定' },
}

const KINDS: Record<CheckKind, Text> = {
  suite: { en: 'tests', zh: '测试' },
  script: { en: 'script', zh: '脚本' },
  build: { en: 'build', zh: '构建' },
  lint: { en: 'lint', zh: 'lint' },
}

export const REASONS: Record<NonNullable<AssessedCheck['reason']>, Text> = {
  timeout: { en: 'timed out', zh: '超时' },
  'missing-runner': { en: 'the runner is missing', zh: '找不到运行器' },
  'no-tests': { en: 'ran no tests', zh: '没有运行任何测试' },
  masked: { en: 'exit code hidden', zh: '退出码被掩盖' },
}

const WEAKENED: Record<Weakening['how'], Text> = {
  deleted: { en: 'test deleted', zh: '测试被删除' },
  skipped: { en: 'test skipped', zh: '测试被跳过' },
  stripped: { en: 'assertions removed', zh: '断言被移除' },
  expectation: { en: 'expected value changed', zh: '期望值被改动' },
  loosened: { en: 'check loosened', zh: '检查被放宽' },
}

export const BLIND: Text = {
  en: 'could not look at the whole workspace, so shell edits may be missing',
  zh: '无法查看整个工作区，可能漏掉通过 shell 做的改动',
}

const COMMA: Text = { en: ', ', zh: '，' }

/** Whether a receipt is worth keeping and showing. A turn that only read or ran things has none. */
export function isEventful({ verdict, command, protectedChanges }: Receipt): boolean {
  return verdict !== 'unchanged' || command !== undefined || protectedChanges.length > 0
}

/** Why the verdict is what it is, in a few words. */
export function explain(
  receipt: Pick<Receipt, 'verdict' | 'ending' | 'reason' | 'evidence' | 'gap' | 'checks' | 'blind'>,
): Text {
  const { verdict, ending, reason, evidence, gap, checks } = receipt
  if (ending) {
    const ended = join([ENDINGS[ending], reason], { en: ': ', zh: '：' })
    return join([ended, gap && GAPS[gap]], { en: '; ', zh: '；' })
  }
  if (verdict === 'suspect') return ENDINGS.suspect
  if (verdict === 'failed') {
    return checks.every((check) => !check.open || check.alreadyFailing)
      ? { en: 'a check is failing, as it was before this work', zh: '有检查未通过，且在这次改动之前就已失败' }
      : { en: 'a check is left failing', zh: '仍有检查未通过' }
  }
  if (evidence) return EVIDENCE[evidence]
  if (receipt.blind) return BLIND
  return gap ? GAPS[gap] : { en: 'no source changed', zh: '没有改动源码' }
}

/** How one check went: `fail, tests, 3 passed, 1 failed, already failing`. */
export function describeCheck({ outcome, kind, reason, counts, fresh, alreadyFailing, by }: ShownCheck): Text {
  return join(
    [
      OUTCOMES[outcome],
      KINDS[kind],
      reason && REASONS[reason],
      counts && {
        en: `${counts.passed} passed, ${counts.failed} failed${counts.skipped ? `, ${counts.skipped} skipped` : ''}`,
        zh: `${counts.passed} 项通过，${counts.failed} 项失败${counts.skipped ? `，${counts.skipped} 项跳过` : ''}`,
      },
      alreadyFailing && { en: 'already failing', zh: '原本就失败' },
      !fresh && { en: 'before the last change', zh: '早于最后一次改动' },
      by === 'proctor' && { en: 'run by proctor', zh: '由 proctor 运行' },
    ],
    COMMA,
  )
}

/** Which file was weakened, and how. */
export function describeWeakening({ path, how, detail }: Weakening): Text {
  return both((lang) => `${path}: ${WEAKENED[how][lang]}${detail ? ` (${detail})` : ''}`)
}

function list(title: Text, items: readonly Words[]): Words | undefined {
  return items.length === 0 ? undefined : join([title, ...items], '\n  ')
}

/** The whole receipt as plain text, with at most `maxFiles` files named. */
export function renderReceipt(receipt: Receipt, maxFiles = 20): Text {
  const { verdict, rounds, command, exitCode, changedCount, changed } = receipt
  const why = explain(receipt)
  const time = duration(receipt.durationMs)
  const more = changedCount - Math.min(maxFiles, changed.length)
  return join([
    { en: `Verdict: ${verdict} (${why.en})`, zh: `结论：${VERDICTS[verdict].zh} ${verdict}（${why.zh}）` },
    rounds !== undefined && {
      en: `Loop: ${plural(rounds, 'round')} in ${time}`,
      zh: `Loop：${rounds} 轮，用时 ${time}`,
    },
    command !== undefined && {
      en: `Verify command: ${command} (exit code ${exitCode ?? 'none'})`,
      zh: `验证命令：${command}（退出码 ${exitCode ?? '无'}）`,
    },
    receipt.blind && why !== BLIND && both((lang) => `! ${BLIND[lang]}`),
    list({ en: `Changed ${plural(changedCount, 'file')}:`, zh: `改动了 ${changedCount} 个文件：` }, [
      ...changed.slice(0, maxFiles).map(({ path, how }) => both((lang) => `${path} (${CHANGES[how][lang]})`)),
      ...(more > 0 ? [{ en: `and ${more} more`, zh: `另有 ${more} 个` }] : []),
    ]),
    list(
      { en: 'Checks:', zh: '检查：' },
      receipt.checks.map((check) => join([check.command, describeCheck(check)], ': ')),
    ),
    list({ en: 'Test changes:', zh: '测试改动：' }, receipt.weakenings.map(describeWeakening)),
    list(
      { en: 'Protected files changed after a hold:', zh: '被拦下后仍然改动的受保护文件：' },
      receipt.protectedChanges,
    ),
  ])
}
