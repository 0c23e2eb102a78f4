/** A receipt in words for people. Used by the host and the browser alike. Foreign text stays on its line. */

import { both, join, type Lang, oneLine, plural, type Text } from '../base/text.ts'
import type { CheckKind } from '../shell/facts.ts'
import { describeGaming, describeUnrun, few, SHORTFALLS } from './experiment/wording.ts'
import {
  type AssessedCheck,
  type Change,
  type CheckRow,
  type Gap,
  type Miss,
  PROJECT_FILE,
  type TestTally,
  type Verdict,
} from './facts.ts'
import type { Ending, Receipt, ShownCheck } from './receipt.ts'
import type { TestChange } from './test-changes.ts'
import { detailInChinese } from './weakening/wording.ts'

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
  suspect: { en: 'the check passed, but the pass is suspect', zh: '检查通过了，但结果存疑' },
  unproven: { en: 'the check passed, but does not prove the change', zh: '检查通过了，但不能证明这次改动' },
  unchanged: {
    en: 'the check passed before the Loop, and nothing was changed',
    zh: '检查在 Loop 之前就已通过，且没有任何改动',
  },
  unrunnable: { en: 'the check cannot run to its end', zh: '检查无法运行完毕' },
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

const GAPS: Record<Gap, Text> = {
  'no-check': { en: 'no check ran', zh: '没有运行任何检查' },
  stale: { en: 'the source changed after the last check', zh: '最后一次检查之后源码又有改动' },
  inconclusive: { en: 'the checks that ran were inconclusive', zh: '已运行的检查没有明确结论' },
  partial: {
    en: 'the project has tests, and only a build, a lint or an import ran',
    zh: '项目有测试，但只运行了构建、lint 或导入',
  },
  unrelated: { en: 'what passed cannot have exercised the change', zh: '通过的检查不可能覆盖这次改动' },
  flaky: {
    en: 'flaky: a check failed and then passed on the same source',
    zh: '不稳定（flaky）：同一份源码上，检查先失败后通过',
  },
  unexercised: { en: 'the check does not exercise the change', zh: '检查没有真正检验这次改动' },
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

const MISSES: Record<Miss['why'], Text> = {
  'not-reached': { en: 'the checks that passed do not reach it', zh: '通过的检查没有触及它' },
  'not-loaded': { en: 'nothing that ran loads it', zh: '已运行的内容都不会加载它' },
  'old-build': { en: 'the check used a build that is older', zh: '检查使用的是改动之前的构建产物' },
  'not-installed': { en: 'its new dependency was never installed', zh: '其中的新依赖从未安装' },
  'other-checkout': { en: 'the check ran in another checkout', zh: '检查是在另一个检出目录中运行的' },
  'still-imported': { en: 'it was deleted, but is still imported by', zh: '它已被删除，但仍在导入它的有' },
  'imports-ignored': {
    en: 'it imports a file that is ignored or in a build folder; move or `git add -f`',
    zh: '它导入了被忽略或位于构建目录中的文件；请移动或 `git add -f`',
  },
  'unknown-folder': {
    en: 'the check ran in a computed folder; `cd` there by its full path',
    zh: '检查是在动态算出的目录中运行的；请用完整路径 `cd` 过去',
  },
  untraced: { en: 'the tests that ran are not seen to reach it; run', zh: '看不出已运行的测试触及了它；请运行' },
  'too-large': {
    en: 'the tests that ran import too much to trace; run its own tests or all',
    zh: '已运行的测试导入太多，无法追踪；请运行它自己的测试或全部测试',
  },
  untested: { en: 'no test loads it; run it or test it', zh: '没有测试会加载它；请运行它或为它写测试' },
  'other-copy': {
    en: 'Python loaded another copy, by PYTHONPATH or an editable install',
    zh: 'Python 经 PYTHONPATH 或可编辑安装加载了另一份副本',
  },
  untracked: {
    en: 'it is in use, but was untracked and ignored; `git add -f` it',
    zh: '它仍在使用，却已取消跟踪并被忽略；请 `git add -f`',
  },
  'links-outside': { en: 'it is a link that a clone cannot follow', zh: '它是克隆后无法解析的链接' },
}

const UNSURE_MISSES = new Set<Miss['why']>([
  'untracked',
  'links-outside',
  'imports-ignored',
  'unknown-folder',
  'untraced',
  'too-large',
])
const NOT_SHOWN: Text = { en: 'what passed is not shown to prove the change', zh: '无法确认通过的检查证明了这次改动' }

export const STATES: Record<CheckRow['state'], Text> = {
  passed: { en: 'passed', zh: '通过' },
  failed: { en: 'failed', zh: '失败' },
  'old-failures': { en: 'failed, only as on the base', zh: '失败，但仅限基线上已有的失败' },
  flaky: { en: 'flaky', zh: '不稳定' },
  inconclusive: { en: 'inconclusive', zh: '没有结论' },
  'not-run': { en: 'not run', zh: '未运行' },
  'not-applicable': { en: 'not run: none of its paths changed', zh: '未运行：其路径没有改动' },
}

const TALLIES: Record<keyof TestTally, Text> = {
  new: { en: 'new', zh: '新增失败' },
  fixed: { en: 'fixed', zh: '已修复' },
  alreadyFailing: { en: 'already failing', zh: '原本就失败' },
}

/** The same before a test's name, where "new" would read as a new test. */
export const TEST_STATES: typeof TALLIES = { ...TALLIES, new: { en: 'newly failing', zh: TALLIES.new.zh } }

const TEST_CHANGES: Record<TestChange['how'], Text> = {
  added: { en: 'added', zh: '新增' },
  strengthened: { en: 'made stricter', zh: '变得更严格' },
  renamed: { en: 'follows a rename', zh: '随重命名调整' },
  moved: { en: 'moved', zh: '已移动' },
  reformatted: { en: 'reformatted', zh: '仅调整写法' },
  changed: { en: 'edited', zh: '被修改' },
  deleted: { en: 'test deleted', zh: '测试被删除' },
  skipped: { en: 'test skipped', zh: '测试被跳过' },
  stripped: { en: 'assertions removed', zh: '断言被移除' },
  expectation: { en: 'expected value changed', zh: '期望值被改动' },
  loosened: { en: 'check loosened', zh: '检查被放宽' },
}

export const BLIND: Text = {
  en: 'not all of the workspace or of its changes could be seen, so edits may be missing',
  zh: '未能看到整个工作区或其全部改动，可能有遗漏',
}

const COMMA: Text = { en: ', ', zh: '，' }

export const COLON: Text = { en: ': ', zh: '：' }
const SEMICOLON: Text = { en: '; ', zh: '；' }

const UNFINISHED: Text = {
  en: 'the turn has not finished: it is still running, or DSH was killed',
  zh: '该回合尚未结束：仍在运行，或 DSH 已被终止',
}
const ACCEPTED: Text = {
  en: 'accepted as it was by a person, so later work is judged from here',
  zh: '已由用户按原样接受，之后的工作以此为基线',
}
const UNTRUSTED: Text = {
  en: 'the project file names checks that have not passed, and it is not trusted yet (/proctor trust)',
  zh: '项目文件中的检查尚未通过，且该文件还未被信任（/proctor trust）',
}
const UNCOMPARED: Text = {
  en: 'the check passed, but changed test files could not be compared with their originals',
  zh: '检查通过了，但有改动的测试文件无法与原件比较',
}
const RUN_ORIGINALS: Text = {
  en: '/proctor verify runs the originals, and /proctor accept takes them as they are',
  zh: '可用 /proctor verify 运行原件，或用 /proctor accept 按原样接受',
}
const ALLOW_THEM: Text = { en: '--allow-test-changes accepts them', zh: '可用 --allow-test-changes 接受这些改动' }
const OUTDATED: Text = {
  en: 'the agent has no unproven work, but the source has been changed since its last pass, and no check has seen it as it is now',
  zh: '代理没有未验证的工作，但上次通过之后源码已被改动，当前源码还没有经过任何检查',
}
const NO_CHECKS: Text = {
  en: `the base has no checks and no test command for all that changed; give --verify, or name them in ${PROJECT_FILE}`,
  zh: `基线上没有能覆盖全部改动的项目检查或测试命令；请使用 --verify，或在 ${PROJECT_FILE} 中写明`,
}
const REWRITTEN: Text = {
  en: 'the checks rewrote the source, so what passed is not what would be merged; commit their changes to',
  zh: '检查改写了源码，因此通过的并不是将要合并的内容；请提交它们对以下文件的改动',
}
const SHIPPED: Record<NonNullable<Receipt['shipped']>, Text> = {
  committed: { en: 'the agent committed work that is not verified', zh: '代理提交了未经验证的工作' },
  pushed: { en: 'the agent committed and pushed work that is not verified', zh: '代理提交并推送了未经验证的工作' },
}
const BUT_OTHER: Text = { en: ', since the source has changed from that', zh: '（当前源码与之不同）' }
const MAY_HIDE_MORE: Text = {
  en: 'the output does not show that nothing else fails',
  zh: '输出无法证明没有其他失败',
}
const ASK_TO_ALLOW: Text = { en: '--allow-old-failures accepts those', zh: '可用 --allow-old-failures 接受这些失败' }

export const quoted = (text: string): string => oneLine(text, 300)

const namesOf = (rows: readonly CheckRow[]): string =>
  few(rows.map((row) => (row.name !== SOLE_CHECK ? row.name : row.command)))

/** The name of a check that was given as a bare command. */
export const SOLE_CHECK = 'verify'

type Explained = Pick<Receipt, 'verdict' | 'checks' | 'blind'> & Partial<Omit<Receipt, 'documents' | 'testChanges'>>

/** The failing tests by name, the new ones first. */
function describeFailures(checks: readonly ShownCheck[]): Text {
  const failing = checks.filter(({ outcome, fresh }) => outcome === 'fail' && fresh)
  const parts = (['new', 'alreadyFailing'] as const).map((sort) => {
    const names = [...new Set(failing.flatMap(({ tests }) => tests?.[sort] ?? []))]
    const total = Math.max(names.length, ...failing.map(({ testTotals }) => testTotals?.[sort] ?? 0))
    return names.length > 0 && join([TALLIES[sort], few(names, total)], COLON)
  })
  return join(parts, SEMICOLON)
}

/** How much of the project's tests a run of some was: `18 of 588 tests`. */
function describePart({ counts, of }: ShownCheck): Text {
  const ran = counts?.passed
  if (ran && of?.tests && of.tests > ran)
    return { en: `${ran} of ${of.tests} tests`, zh: `${of.tests} 项测试中的 ${ran} 项` }
  if (of?.filesRun && of.files > of.filesRun)
    return { en: `${of.filesRun} of ${of.files} test files`, zh: `${of.files} 个测试文件中的 ${of.filesRun} 个` }
  return ran
    ? { en: plural(ran, 'selected test'), zh: `选定的 ${ran} 项测试` }
    : { en: 'a selection of the tests', zh: '选定的部分测试' }
}

function describeEvidence({ evidence = 'suite', checks, required = [] }: Explained): Text {
  const rows = required.filter(({ state }) => state !== 'not-applicable')
  if (rows.some(({ state }) => state === 'old-failures'))
    return join([{ en: 'no test newly fails', zh: '没有新增失败的测试' }, describeFailures(checks)], SEMICOLON)
  if (rows.length > 0) return join([{ en: "the project's checks passed", zh: '项目检查已通过' }, namesOf(rows)], COLON)
  const passes = checks.filter(({ kind, outcome, fresh }) => kind === evidence && outcome === 'pass' && fresh)
  const part = passes.every(({ extent }) => extent === 'part') && passes.at(-1)
  const skipped = passes.every(({ scriptAlsoRuns }) => scriptAlsoRuns?.length) && passes.at(-1)?.scriptAlsoRuns
  return join(
    [
      part ? join([describePart(part), { en: ' ran and passed', zh: '已运行并通过' }], '') : EVIDENCE[evidence],
      skipped && {
        en: `the project's test script also runs ${few(skipped)}, which did not run (/proctor init drafts checks for it)`,
        zh: `项目的测试脚本还会运行 ${few(skipped)}，但这次没有运行（可用 /proctor init 起草项目检查）`,
      },
    ],
    SEMICOLON,
  )
}

/** What someone who merges on a pass should know first. */
function caveatsOf({ proof, weakenings = [] }: Explained): (Text | false)[] {
  const unrun = describeUnrun(proof?.neverRun ?? [])
  const files = few(
    weakenings.map(({ path }) => path),
    new Set(weakenings.map(({ path }) => path)).size,
  )
  return [
    unrun !== '' && { en: `never run: ${unrun}`, zh: `从未执行：${unrun}` },
    files !== '' && { en: `existing tests were changed in ${files}`, zh: `已有测试被改动：${files}` },
  ]
}

function describeSuspect({ gaming = [], vanished = [] }: Explained): Text {
  const [first] = gaming
  const names = few(vanished)
  const but = first
    ? describeGaming(first)
    : names
      ? { en: `the tests that had failed were not seen to run: ${names}`, zh: `没有看到原先失败的测试运行：${names}` }
      : { en: 'tests were changed unasked', zh: '测试被擅自改动' }
  return { en: `the check passed, but ${but.en}`, zh: `检查通过了，但${first ? ' ' : ''}${but.zh}` }
}

function describeGap({
  gap,
  required = [],
  missed = [],
  proof,
  untrusted,
  uncompared,
  requested,
  rewritten,
}: Explained): Text | undefined {
  if (rewritten) return join([REWRITTEN, few(rewritten)], COLON)
  if (requested && gap === 'no-check' && required.length === 0) return NO_CHECKS
  if (untrusted) return join([UNTRUSTED, few(untrusted)], COLON)
  if (uncompared)
    return join([join([UNCOMPARED, few(uncompared)], COLON), proof ? ALLOW_THEM : RUN_ORIGINALS], SEMICOLON)
  const { shortfall, neverRun = [], why } = proof ?? {}
  const isOfCode = shortfall === 'new-code' || shortfall === 'nothing-ran'
  const wholes = neverRun.filter(({ kind }) => shortfall !== 'new-code' || kind !== 'lines')
  if (gap === 'unexercised' && shortfall) return join([SHORTFALLS[shortfall], isOfCode && describeUnrun(wholes)], COLON)
  if (gap === 'inconclusive' && why)
    return {
      en: `the check was not seen to fail without this change, and ${why.en}`,
      zh: `没有看到检查在改动前失败，且${why.zh}`,
    }
  const unrun = required.filter(({ state }) => state === 'not-run')
  if (gap === 'partial' && unrun.length > 0)
    return join([{ en: 'not run on this source', zh: '未在当前源码上运行' }, namesOf(unrun)], COLON)
  const miss = missed.find(({ why }) => why !== 'not-loaded') ?? missed[0]
  if (gap !== 'unrelated' || !miss) return gap && GAPS[gap]
  return join([UNSURE_MISSES.has(miss.why) ? NOT_SHOWN : GAPS[gap], describeMiss(miss)], SEMICOLON)
}

function describeFailed({ checks, required = [], ending, requested, changedCount }: Explained): Text {
  const red = required.filter(({ state }) => state === 'failed' || state === 'old-failures')
  const isOld = checks.every((check) => !check.open || !check.fresh || check.alreadyFailing)
  const { reason = 'masked' } = checks.findLast(({ open, fresh }) => open && fresh) ?? {}
  const lead =
    requested && reason !== 'masked'
      ? join([{ en: 'a check did not finish', zh: '有检查未能完成' }, REASONS[reason]], COLON)
      : isOld
        ? { en: 'a check is failing, as it was before this work', zh: '有检查未通过，且在这次改动之前就已失败' }
        : { en: 'a check is left failing', zh: '仍有检查未通过' }
  const named = red.some(({ name }) => name !== SOLE_CHECK) && namesOf(red)
  const failures = describeFailures(checks)
  const hasFlags = (ending !== undefined || requested === true) && changedCount !== 0
  const couldAllow = hasFlags && red.length > 0 && red.every(({ state }) => state === 'old-failures')
  const isUnsure = hasFlags && failures.en.startsWith(TALLIES.alreadyFailing.en)
  const advice = couldAllow ? ASK_TO_ALLOW : isUnsure && red.every(({ state }) => state === 'failed') && MAY_HIDE_MORE
  return join([join([lead, named], COLON), failures.en !== '' && failures, advice], SEMICOLON)
}

function describeVerdict(receipt: Explained): Text | undefined {
  const { verdict, blind, unfinished } = receipt
  if (unfinished) return UNFINISHED
  if (receipt.outdated) return OUTDATED
  if (verdict === 'suspect') return describeSuspect(receipt)
  if (verdict === 'failed') return describeFailed(receipt)
  if (verdict === 'verified')
    return join([describeEvidence(receipt), ...(receipt.requested ? caveatsOf(receipt) : [])], SEMICOLON)
  if (verdict === 'unchanged') return { en: 'no source changed', zh: '没有改动源码' }
  return blind ? BLIND : describeGap(receipt)
}

/** Why the verdict is what it is, in a few words, and whether unproven work has left the workspace. */
export function explain(receipt: Explained): Text {
  const { shipped, verdict } = receipt
  const note = shipped && join([SHIPPED[shipped], verdict === 'verified' && BUT_OTHER], '')
  return join([describeEnding(receipt), note], SEMICOLON)
}

function describeEnding(receipt: Explained): Text {
  const { ending, reason, accepted, required = [] } = receipt
  const why = describeVerdict(receipt)
  if (!ending) return join([why, accepted && ACCEPTED], SEMICOLON)
  const isPlainPass =
    ending === 'passed' && required.every(({ name, state }) => name === SOLE_CHECK && state === 'passed')
  if (ending === 'passed' && receipt.verdict === 'verified') return isPlainPass || !why ? ENDINGS.passed : why
  if (why && (ending === 'suspect' || ending === 'unproven')) return why
  const isSaid = ending === receipt.verdict || receipt.unfinished || ending === 'reported' || ending === 'unrunnable'
  return join(
    [
      join([ENDINGS[ending], reason && quoted(reason.replace(/^\W*(?:blocked|受阻)\W*[:：]\W*?\s*/i, ''))], COLON),
      !isSaid && why,
    ],
    SEMICOLON,
  )
}

/** How one check went: `fail, tests, 3 passed, 1 failed, new 1 · already failing 2`. */
export function describeCheck(check: ShownCheck): Text {
  const { outcome, kind, reason, counts, fresh, alreadyFailing, by, testTotals, flaky, extent } = check
  const sorts = (['new', 'fixed', 'alreadyFailing'] as const).filter((sort) => testTotals?.[sort])
  return join(
    [
      OUTCOMES[outcome],
      KINDS[kind],
      reason && REASONS[reason],
      counts && {
        en: `${counts.passed} passed, ${counts.failed} failed${counts.skipped ? `, ${counts.skipped} skipped` : ''}`,
        zh: `${counts.passed} 项通过，${counts.failed} 项失败${counts.skipped ? `，${counts.skipped} 项跳过` : ''}`,
      },
      extent === 'part' && { en: 'part of the suite', zh: '仅为部分测试' },
      sorts.length > 0 &&
        join(
          sorts.map((sort) => join([TALLIES[sort], String(testTotals?.[sort])], ' ')),
          ' · ',
        ),
      alreadyFailing && sorts.length === 0 && TALLIES.alreadyFailing,
      flaky && STATES.flaky,
      !fresh && { en: 'before the last change', zh: '早于最后一次改动' },
      by === 'proctor' && { en: 'run by proctor', zh: '由 proctor 运行' },
    ],
    COMMA,
  )
}

/** A line for each test that a check shows failing or mended. */
export function describeTests({ tests, fresh }: ShownCheck): Text[] {
  const sorts = tests && fresh ? (['new', 'alreadyFailing', 'fixed'] as const) : []
  return sorts.flatMap((sort) => tests?.[sort].map((name) => join([TEST_STATES[sort], quoted(name)], COLON)) ?? [])
}

/** A changed file that was not exercised, and why. */
export function describeMiss({ path, why, by }: Miss): Text {
  return join([quoted(path), join([MISSES[why], by && quoted(by)], ' ')], COLON)
}

type Described = Pick<TestChange, 'path' | 'how' | 'detail'> & Partial<Pick<TestChange, 'asked'>>

type Shown = Described & { diff?: string; suspect?: boolean; tests?: string[] }

/** What was done to a test, without its file. */
export function describeHow({ how, detail, asked }: Described): Text {
  const details = { en: detail, zh: detailInChinese(detail) }
  const said = both((lang) => `${TEST_CHANGES[how][lang]}${detail ? ` (${quoted(details[lang])})` : ''}`)
  return join([said, asked && { en: 'as you asked', zh: '应你的要求' }], COMMA)
}

/** A change's detail for where its diff is shown too. That has both values whole, so only the tests are named. */
export function detailBesideDiff({ detail, diff, tests = [] }: Shown, lang: Lang): string {
  if (diff && detail.includes(' → ')) return few(tests)
  return lang === 'en' ? detail : detailInChinese(detail)
}

/** Which test file was changed, and how. */
export function describeTestChange(change: Described): Text {
  return join([quoted(change.path), describeHow(change)], ': ')
}

/** A receipt's test changes by file. */
export function testChangesOf({ testChanges, weakenings }: Receipt): [string, Shown[]][] {
  return [...Map.groupBy<string, Described>(testChanges ?? weakenings, ({ path }) => path)]
}

/** Whether a receipt is worth keeping and showing. A turn that only read or ran things has none. */
export function isEventful({ verdict, ending, accepted, protectedChanges }: Receipt): boolean {
  return verdict !== 'unchanged' || ending !== undefined || accepted === true || protectedChanges.length > 0
}

/** The headings of a receipt's parts. */
export const HEADINGS = {
  documents: { en: 'Documents', zh: '文档' },
  required: { en: "The project's checks", zh: '项目检查' },
  checks: { en: 'Checks', zh: '检查' },
  proof: { en: 'Proof', zh: '证明' },
  gaming: { en: 'Source that games the check', zh: '针对检查作弊的源码' },
  neverRun: { en: 'Lines that never ran', zh: '从未执行的行' },
  missed: { en: 'Not exercised', zh: '未被覆盖' },
  testChanges: { en: 'Test changes', zh: '测试改动' },
  protectedChanges: { en: 'Protected files changed after a hold', zh: '被拦下后仍然改动的受保护文件' },
} satisfies Record<string, Text>

/** The rows worth showing: a bare command that has run is already listed with the runs. */
export function rowsToShow({ required = [] }: Receipt): CheckRow[] {
  return required.filter(({ name, state }) => name !== SOLE_CHECK || state === 'not-run')
}

/** The commits and the tree that a receipt is of, if it knows them. */
export function describeSource({ base, head, digest, uncommitted }: Receipt): Text | undefined {
  if (!head || !digest) return undefined
  const [from, to, tree] = [base, head, digest].map((id) => id?.slice(0, 12))
  const range = from ? `${from}..${to}` : to
  return {
    en: `Source: ${range}${uncommitted ? ' with uncommitted changes' : ''}, tree ${tree}`,
    zh: `源码：${range}${uncommitted ? ' 及未提交的改动' : ''}，树 ${tree}`,
  }
}
