/**
 * Ponytail, unchanged from upstream: rules for the simplest solution that works, and five one-shot skills.
 *
 * The person gets `/ponytail`, a mode for each session, and a command for each skill.
 * The model sees upstream's rules in the system prompt and the five skills in its catalogue; when off, nothing.
 * Cost: those tokens in every request, and no request of its own.
 */
import { readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { fileURLToPath } from 'node:url'
import {
  type Command,
  type CommandInput,
  join,
  type Kit,
  type Lang,
  type Session,
  type Setting,
  say,
  type Text,
  Type,
  type Words,
} from 'dsh-proctor/kit'
import pin from '../vendor/ponytail.json'
import { OURS, type Skill } from './_kit/api/index.ts'
import { labelled } from './_kit/base/index.ts'
import { findDrift } from './ponytail/assets.ts'

const MODES = ['lite', 'full', 'ultra', 'off'] as const

const IN_CHINESE = {
  lite: 'lite（提示更简做法）',
  full: 'full（采用最简做法）',
  ultra: 'ultra（还质疑需求）',
  off: '关闭',
}

export const settings = {
  mode: {
    key: 'ponytail.mode',
    schema: Type.Union(
      MODES.map((mode) => Type.Literal(mode)),
      { default: 'full' },
    ),
    choices: () => MODES.map((value) => ({ value, label: { en: value, zh: IN_CHINESE[value] } })),
    panel: 'ponytail',
    label: { en: 'Ponytail', zh: 'Ponytail' },
    help: {
      en: 'lite names a simpler way, full takes it, and ultra also questions the requirement.',
      zh: 'lite 指出更简单的做法，full 直接采用，ultra 还会质疑需求本身。',
    },
  },
  compactSubagents: {
    key: 'ponytail.compactSubagents',
    schema: Type.Boolean({ default: false }),
    panel: 'ponytail',
    label: { en: 'Compact rules for subagents', zh: '子代理使用精简规则' },
    help: {
      en: "Subagents get upstream's short rules, about half the length. These name the mode but do not define it.",
      zh: '子代理使用上游的简版规则，篇幅约为一半，只写明模式名称而不作定义。',
    },
  },
} satisfies Record<string, Setting>

type Mode = (typeof MODES)[number]

interface Upstream {
  getPonytailInstructions(mode: string): string
  getFallbackInstructions(mode: string): string
  getDefaultMode(): Mode
}

/** The skills that this turn is running, by name. The language of each is fixed, or a change would send it twice. */
const running = (): Map<string, Lang> => new Map()

const ABOUT_MODES: Record<Mode, Text> = {
  lite: {
    en: 'In this session, build what is asked and name a simpler way.',
    zh: '本会话：按要求实现，并指出更简单的做法。',
  },
  full: { en: 'In this session, take the simplest solution that works.', zh: '本会话：采用可行的最简方案。' },
  ultra: { en: 'In this session, also question the requirement.', zh: '本会话：连需求本身也加以质疑。' },
  off: { en: 'Turn Ponytail off for this session.', zh: '为本会话关闭 Ponytail。' },
}

const ABOUT_SKILLS: Record<string, Text> = {
  'ponytail-review': { en: 'Review the current changes for over-engineering.', zh: '审查当前改动中的过度设计。' },
  'ponytail-audit': { en: 'Audit the whole repository for over-engineering.', zh: '审计整个仓库中的过度设计。' },
  'ponytail-debt': {
    en: 'List the shortcuts marked with ponytail: comments.',
    zh: '列出用 ponytail: 注释标记的捷径。',
  },
  'ponytail-gain': { en: "Show upstream's scoreboard for Ponytail.", zh: '查看上游公布的 Ponytail 成绩。' },
  'ponytail-help': { en: "Show upstream's reference card for Ponytail.", zh: '查看上游的 Ponytail 速查卡。' },
}

/** Where an unchanged skill would mislead someone who uses it here. */
const CAVEATS: Record<string, Text> = {
  'ponytail-gain': {
    en: "Add that these are upstream's early figures, which its README has since lowered, and were not measured in DSH.",
    zh: '请补充说明：这些是上游早期的数字，其 README 后来已下调，且并非在 DSH 中测得。',
  },
  'ponytail-help': {
    en: 'Add what differs in DSH: /ponytail alone shows the mode, and /ponytail full resumes; /ponytail default <mode> saves a default that outranks the variable and the file; updates come with dsh-proctor.',
    zh: '请补充 DSH 中的不同之处：单独的 /ponytail 只显示模式，恢复请用 /ponytail full；/ponytail default <模式> 保存的默认值优先于环境变量和配置文件；更新随 dsh-proctor 发布。',
  },
}

const STOPPED: Text = {
  en: 'Ponytail is off for this session. /ponytail full turns it on again.',
  zh: '本会话已关闭 Ponytail，可用 /ponytail full 重新开启。',
}
const ONE_RUN: Text = {
  en: 'A headless run is a session of its own, and this one ends here. /ponytail default <mode> lasts.',
  zh: '每次无界面运行都是独立会话，本次到此结束。如需长期生效，请用 /ponytail default <模式>。',
}

const DROPPED: Text = {
  en: "It has no effect in this session: the preset's complete persona drops Ponytail's rules. Start a session with another preset, such as standard. The skill commands still work here.",
  zh: '它在本会话中不起作用：此预设的完整人设会移除 Ponytail 的规则。请用其他预设（如标准模式）新建会话。各技能命令在这里仍然可用。',
}

const STOP = /^["'“‘「]?(?:stop\s+ponytail|normal\s+mode|(?:停止|停用|关闭)\s*ponytail)[\s.!?,;~。、"'”’」]*$/i

/** Whether a whole message, and not a phrase in it, asks to turn Ponytail off. */
export function asksToStop(message: string): boolean {
  return STOP.test(message.normalize('NFKC').trim())
}

/** Loads upstream's code and skills, once every file is known to be the pinned one. */
function loadAssets(): { upstream: Upstream; skills: Skill[] } {
  // This file and the bundle in lib/ are both one folder below the package's root.
  const folder = fileURLToPath(new URL('../vendor/ponytail/', import.meta.url))
  const [first, ...others] = findDrift(folder, pin.sha256)
  if (first) {
    const more = others.length > 0 ? `, and ${others.length} more do not match` : ''
    throw new Error(
      `vendor/ponytail/${first}${more} (expected ${pin.package}@${pin.version}). Reinstall dsh-proctor; in a checkout, run npm run build.`,
    )
  }
  const load = createRequire(folder)
  const skills = Object.entries<string>(load('./descriptions.json')).map(([name, description]) => {
    const file = readFileSync(`${folder}skills/${name}/SKILL.md`, 'utf8')
    // The main skill is the system prompt's text, so loading it would only say that twice.
    const content = file.replace(/^---.*?\n---/s, '').trim()
    return { name, description, content, listed: name !== 'ponytail', hasCommand: true }
  })
  return { upstream: { ...load('./hooks/ponytail-config.js'), ...load('./hooks/ponytail-instructions.js') }, skills }
}

const defaultOf = (kit: Kit): Mode => kit.settings.lookup(settings.mode.key).value as Mode

/** Unlike other settings, a subagent's mode never follows its parent's after creation. */
const modeOf = (kit: Kit, session: Session): Mode =>
  (session.settings.overrides[settings.mode.key] as Mode) ?? defaultOf(kit)

const inChinese = (mode: unknown): unknown => (mode === 'off' ? IN_CHINESE.off : mode)

function describe(kit: Kit, session: Session): Text {
  const own = session.settings.overrides[settings.mode.key]
  const mode = modeOf(kit, session)
  return {
    en: `${mode} (session override: ${own ?? 'none'}; default: ${defaultOf(kit)})`,
    zh: `${inChinese(mode)}（本会话覆盖：${inChinese(own ?? '无')}；默认：${inChinese(defaultOf(kit))}）`,
  }
}

async function status({ kit, session }: CommandInput): Promise<Text> {
  // A prompt that cannot be assembled is the doctor's to report.
  const prompt = await kit.host.prompts.ofSession(session, kit.sectionTexts(session)).catch(() => undefined)
  const isDropped = prompt?.dropped.some(({ name }) => name === `${OURS}ponytail`)
  return join([labelled('Ponytail', describe(kit, session)), isDropped && DROPPED])
}

async function override(input: CommandInput, mode: Mode | null): Promise<Words> {
  input.session.set({ [settings.mode.key]: mode })
  return join([await status(input), input.kit.host.headless && ONE_RUN])
}

/** A skill in the block that DSH's catalogue tells the model to follow and not to load again. */
function skillBlock({ name, content }: Skill): string {
  return `<skill_content name="${name}">\n<skill_instructions>\n${content}\n</skill_instructions>\n</skill_content>`
}

function invoke(session: Session, name: string): void {
  const skills = session.state(running)
  if (!skills.has(name)) skills.set(name, session.lang)
}

function runSkill({ session, args }: CommandInput, name: string, about: Text): Words {
  session.follow(args)
  const task = session.say({ en: `${about.en} Follow the ${name} skill.`, zh: `${about.zh}请按 ${name} 技能执行。` })
  session.submit(args ? `${task}\n\n${args}` : task, { started: () => invoke(session, name) })
  return { en: `Running ${name}. The mode stays as it is.`, zh: `正在执行 ${name}，模式保持不变。` }
}

export function apply(kit: Kit): void {
  const { upstream, skills } = loadAssets()
  // Upstream reads its skill from disk at each call, so the rules are taken now, while it is known to be intact.
  const rules = new Map(MODES.map((mode) => [mode, upstream.getPonytailInstructions(mode)]))
  // The help skill promises that PONYTAIL_DEFAULT_MODE and upstream's config file set the first default.
  kit.settings.builtIn[settings.mode.key] = upstream.getDefaultMode()

  kit.section('ponytail', 40, (session) => {
    const mode = modeOf(kit, session)
    if (mode === 'off') return undefined
    const compact = session.isSubagent && session.get(settings.compactSubagents)
    return compact ? upstream.getFallbackInstructions(mode) : rules.get(mode)
  })
  kit.mount(
    (session) => modeOf(kit, session) !== 'off',
    (session) => session.agent.addSkills(skills),
  )
  // Not left to DSH's own skill loading, which is absent when Ponytail is off and in the minimal preset.
  kit.guidance('ponytail', (session) => {
    const lead = { en: '[proctor] The user invoked this skill.', zh: '[proctor] 用户调用了下面的技能。' }
    return skills.flatMap((skill) => {
      const lang = session.state(running).get(skill.name)
      return lang ? say(join([lead, skillBlock(skill), CAVEATS[skill.name]]), lang) : []
    })
  })
  kit.on('open', (session) => {
    if (session.parent && !session.hasHistory) session.set({ [settings.mode.key]: modeOf(kit, session.parent) })
  })
  kit.on('human', (session, text) => {
    if (session.isSubagent || !asksToStop(text)) return
    if (modeOf(kit, session) !== 'off') session.notify(STOPPED)
    session.set({ [settings.mode.key]: 'off' })
  })
  kit.on('human', (session, text) => {
    if (modeOf(kit, session) === 'off') return
    const words = new Set(text.split(/\s+/))
    for (const { name } of skills) if (words.has(`/${name}`)) invoke(session, name)
  })
  kit.on('end', (session) => session.state(running).clear())
  kit.on('status', (session) => [{ label: settings.mode.label, value: describe(kit, session) }])
}

export const commands: Command[] = [
  {
    name: 'ponytail',
    aliases: ['ponytail status'],
    about: {
      en: "Show Ponytail's mode, this session's override and the default.",
      zh: '查看 Ponytail 的模式、本会话的覆盖和默认值。',
    },
    run: status,
  },
  ...MODES.map(
    (mode): Command => ({ name: `ponytail ${mode}`, about: ABOUT_MODES[mode], run: (input) => override(input, mode) }),
  ),
  {
    name: 'ponytail default',
    usage: `[${MODES.join('|')}]`,
    about: {
      en: "Drop this session's override; with a mode, save that as the default and leave overrides alone.",
      zh: '清除本会话的覆盖；若给出模式，则保存为默认值，各会话的覆盖不变。',
    },
    async run(input) {
      if (!input.args) return override(input, null)
      input.kit.settings.save({ [settings.mode.key]: input.args })
      return join([{ en: 'Saved as the default.', zh: '已保存为默认值。' }, await status(input)])
    },
  },
  ...Object.entries(ABOUT_SKILLS).map(
    ([name, about]): Command => ({ name, usage: '[notes]', about, run: (input) => runSkill(input, name, about) }),
  ),
]
