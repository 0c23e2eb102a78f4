/** The words that `/persona` and the Persona page share. Used by the host and the browser alike. */
import { plural, type Text, type Words } from 'dsh-proctor/kit'
import { labelled } from '../_kit/base/index.ts'

export const BADGES = {
  broken: { en: 'Cannot compose', zh: '无法组合' },
  unreadable: { en: 'Unreadable', zh: '无法读取' },
  several: { en: 'Two rows', zh: '多个人设行' },
  custom: { en: 'Custom', zh: '自定义' },
  inherited: { en: 'Inherited', zh: '继承' },
} satisfies Record<string, Text>

export const LABELS = {
  presets: { en: 'Presets', zh: '预设' },
  default: { en: 'default', zh: '默认' },
  unset: { en: 'not set', zh: '未设置' },
  newSessions: {
    en: 'A preset applies to new sessions. A running session keeps the composition that it began with.',
    zh: '预设只对新会话生效，进行中的会话沿用它开始时的组合。',
  },
  noPresets: { en: 'This profile has no agent presets.', zh: '此配置没有 Agent 预设。' },
  inherits: {
    en: "No persona row: its sessions get the deployment's persona and runtime context.",
    zh: '没有人设行：其会话使用部署默认的人设和运行时上下文。',
  },
  sections: { en: 'Prompt sections', zh: '提示词段落' },
  order: { en: 'order', zh: '顺序' },
  shadows: { en: 'shadows the first-party section of this name', zh: '遮蔽同名的内置段落' },
  placement: { en: 'Placement', zh: '位置顺序' },
  own: { en: 'from this preset', zh: '来自此预设' },
  dropped: { en: 'Dropped by the complete persona', zh: '被完整人设移除' },
  prompt: { en: 'Assembled prompt', zh: '组装后的提示词' },
  contexts: { en: 'Runtime context, sent as a message', zh: '运行时上下文（以消息发送）' },
  tools: { en: 'Tools', zh: '工具' },
  loading: {
    en: 'To assemble the prompt of a preset of your own, DSH loads its plugins and evaluates its !!js, as for a new session.',
    zh: '要组装自建预设的提示词，DSH 会像新建会话那样加载它的插件，并对其中的 !!js 求值。',
  },
  raw: { en: 'Composition', zh: '组合原文' },
  noDifference: { en: 'No difference was found.', zh: '没有发现差异。' },
  onlyDeclared: {
    en: 'Only the declared persona and sections were compared. The prompts and tools are not both assembled, and may differ.',
    zh: '只比较了声明的人设和段落。两者的提示词和工具尚未都组装出来，可能存在差异。',
  },
  onlyAssembled: {
    en: 'Only the assembled prompts and tools were compared, since a composition cannot be read.',
    zh: '由于有组合无法读取，只比较了组装后的提示词和工具。',
  },
  notCompared: {
    en: 'They could not be compared, since a composition cannot be read.',
    zh: '由于有组合无法读取，两者无法比较。',
  },
  same: { en: 'The same in both', zh: '两者相同' },
} satisfies Record<string, Text>

/** A value of `true` or `false` in words. Any other is as it is written. */
export function truth(value: string): Words {
  return /^(?:true|false)$/.test(value) ? { en: value, zh: value === 'true' ? '是' : '否' } : value
}

/** Whether a section is enabled: `enabled: false`. */
export function enabledness(value: string): Text {
  return labelled({ en: 'enabled', zh: '启用' }, truth(value))
}

/** How many tools there are: `2 tools`. */
export function toolCount({ length }: readonly string[]): Text {
  return { en: plural(length, 'tool'), zh: `${length} 个工具` }
}
