/** The settings that several features read. */

import { Type } from '@sinclair/typebox'
import type { Lang } from '../base/text.ts'
import type { Setting } from './setting.ts'

const MAX_TIMEOUT_SECONDS = 3600

export const pua = {
  enabled: {
    key: 'pua.enabled',
    schema: Type.Boolean({ default: false }),
    panel: 'basics',
    label: { en: 'PUA', zh: 'PUA' },
    help: {
      en: 'Push back on unproven work and repeated failure. Receipts are written either way.',
      zh: '在工作未经验证或反复失败时督促代理。无论开关，回执都会生成。',
    },
  },
  language: {
    key: 'pua.language',
    schema: Type.String({ default: 'auto' }),
    choices: () => [
      { value: 'auto', label: { en: 'Auto', zh: '自动' } },
      { value: 'en', label: 'English', aliases: ['english', 'en-us'] },
      { value: 'zh-CN', label: '中文', aliases: ['zh', '中文', 'chinese'] },
    ],
    panel: 'basics',
    label: { en: 'Language', zh: '语言' },
    help: {
      en: 'On Auto, pages follow DSH and messages follow the language that you write in.',
      zh: '选“自动”时，页面跟随 DSH，消息跟随你使用的语言。',
    },
  },
  subagents: {
    key: 'pua.subagents',
    schema: Type.Boolean({ default: false }),
    panel: 'basics',
    label: { en: 'Subagents', zh: '子代理' },
    help: { en: 'Subagents inherit PUA and its settings from their parent.', zh: '子代理继承父会话的 PUA 及其设置。' },
  },
  verify: {
    key: 'pua.verify',
    schema: Type.String({ default: '', maxLength: 8192 }),
    project: 'verify',
    panel: 'basics',
    label: { en: 'Verify command', zh: '验证命令' },
    help: {
      en: 'It must pass for the work to be verified. The plugin runs it in a Loop, and with PUA on.',
      zh: '它通过，工作才算已验证。在 Loop 中以及 PUA 开启时，由插件运行。',
    },
  },
  verificationTimeout: {
    key: 'pua.verificationTimeout',
    schema: Type.Integer({ default: 120, minimum: 1, maximum: MAX_TIMEOUT_SECONDS }),
    project: 'verificationTimeout',
    panel: 'verification',
    label: { en: 'Verify timeout (s)', zh: '验证超时（秒）' },
    help: {
      en: 'Seconds that a check may take, unless it has its own timeout.',
      zh: '每项检查的最长秒数，检查自带的超时优先。',
    },
  },
  proof: {
    key: 'pua.proof',
    schema: Type.Boolean({ default: true }),
    panel: 'verification',
    label: { en: 'Proof', zh: '证明' },
    help: {
      en: "Prove a Loop's pass by experiments in a scratch copy, and read added source for gaming.",
      zh: '在临时副本中用实验证明 Loop 的通过，并检查新增源码是否作弊。',
    },
  },
  qualityTriggers: {
    key: 'pua.qualityTriggers',
    schema: Type.Boolean({ default: true }),
    panel: 'verification',
    label: { en: 'Quality reminders', zh: '质量提醒' },
    help: {
      en: 'Answer giving up, your frustration, and a fix whose siblings were not checked.',
      zh: '在代理想放弃、你表达不满，以及修复后需要排查同类问题时发出提醒。',
    },
  },
} satisfies Record<string, Setting>

/** The language that a value of `pua.language` pins, if it pins one. */
export function pinnedLanguage(value: unknown): Lang | null {
  return value === 'auto' ? null : value === 'en' ? 'en' : 'zh'
}
