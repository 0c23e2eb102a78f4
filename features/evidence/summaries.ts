/** The gate's rules, each with the sentence that tells a person what it decided. */
import type { Text } from 'dsh-proctor/kit'

export const SUMMARIES = {
  unproven: { en: 'The change is unproven, so the agent is challenged.', zh: '改动未经证明，因此质询代理。' },
  failing: {
    en: 'A check fails and the reply does not own it, so the agent is challenged.',
    zh: '检查未通过，回复却没有如实说明，因此质询代理。',
  },
  suspect: {
    en: 'The check passes, but the pass is suspect, so the agent is challenged.',
    zh: '检查虽通过但结果存疑，因此质询代理。',
  },
  'invented-edit': {
    en: 'The reply reports an edit that was not made, so the agent is challenged.',
    zh: '回复声称做了改动，实际并没有，因此质询代理。',
  },
  'invented-run': {
    en: 'The reply reports a check that was not run, so the agent is challenged.',
    zh: '回复声称运行了检查，实际并没有，因此质询代理。',
  },
  'new-called-old': {
    en: 'The reply calls a new failure old, so the agent is challenged.',
    zh: '回复把新出现的失败说成原本就有，因此质询代理。',
  },
  'verify-failed': {
    en: "The plugin ran the project's checks, and one failed.",
    zh: '插件运行了项目检查，有一项未通过。',
  },
  'verify-passed': {
    en: "The plugin ran the project's checks, and they passed.",
    zh: '插件运行了项目检查，全部通过。',
  },
  'verify-stopped': { en: "The project's checks were stopped before they ended.", zh: '项目检查尚未结束即被停止。' },
  'verify-unavailable': { en: "The project's checks could not be started.", zh: '项目检查无法启动。' },
  proven: { en: 'A check passed on this very source.', zh: '检查已在当前源码上通过。' },
  'no-change': { en: 'No source changed, so there is nothing to prove.', zh: '源码没有改动，无需证明。' },
  'stops-short': { en: 'The agent says that it cannot go on.', zh: '代理已说明无法继续。' },
  'old-failures': {
    en: 'All that fails was failing before, and the reply says so.',
    zh: '失败都是原本就有的，回复也已说明。',
  },
  waiting: { en: 'The agent is waiting for a subagent or a background job.', zh: '代理正在等待子代理或后台任务。' },
  'asks-the-user': { en: 'The agent asked you a question.', zh: '代理正在向你提问。' },
  'admits-unverified': { en: 'The agent says that the work is not verified.', zh: '代理已说明工作未经验证。' },
  'admits-failure': { en: 'The agent says that a check still fails.', zh: '代理已说明检查仍未通过。' },
  'checks-untrusted': {
    en: 'Only the checks of an untrusted project file are missing.',
    zh: '只缺少尚未信任的项目文件中的检查。',
  },
  'shown-by-experiment': {
    en: 'A Loop has already told the agent what is unproven.',
    zh: 'Loop 已告知代理哪些部分未经证明。',
  },
  'no-check-can-tell': { en: 'No local check could answer for this change.', zh: '本地检查无法验证这类改动。' },
  'failing-test-wanted': { en: 'You asked for a failing test.', zh: '你要的就是一个失败的测试。' },
  'told-not-to-test': { en: 'You said not to run tests.', zh: '你说过不要运行测试。' },
  'could-not-look': {
    en: 'The workspace, or a change in it, could not be seen whole.',
    zh: '未能完整看到工作区或其中的某处改动。',
  },
  'cannot-run': { en: 'The agent has no tool that runs a check.', zh: '代理没有能运行检查的工具。' },
  'already-challenged': {
    en: 'The agent was already challenged once since your message.',
    zh: '自你上一条消息以来，已质询过代理一次。',
  },
} satisfies Record<string, Text>

/** The name of one of the gate's rules. */
export type Rule = keyof typeof SUMMARIES
