/**
 * `/proctor doctor`: whether the plugin can work here, and the remedy for whatever stands in its way.
 *
 * The person gets the host's capabilities, the features, the prompt, the store, the project file and clashing plugins.
 * The model sees nothing. Cost: none.
 */
import { statSync } from 'node:fs'
import { basename } from 'node:path'
import {
  type Command,
  type CommandInput,
  join,
  oneLine,
  plural,
  Refusal,
  type Session,
  type Text,
  type Words,
} from 'dsh-proctor/kit'
import { type Capabilities, type FeatureState, OURS, totalSize } from './_kit/api/index.ts'
import { labelled, putValue, STORE_FORMAT } from './_kit/base/index.ts'
import { PROJECT_FILE } from './_kit/proof/index.ts'

/** One line of the report. It is a problem if it has a remedy. */
interface Finding {
  text: Words
  remedy?: Words
}

type Check = (input: CommandInput) => Finding[] | Promise<Finding[]>

/** What each capability is for, and the package that provides it. Those marked `web` are not expected on headless. */
const CAPABILITIES: Record<keyof Capabilities, { label: Text; from?: string; web?: boolean }> = {
  commands: { label: { en: 'Slash commands', zh: '斜杠命令' }, from: 'dsh-commands' },
  shell: { label: { en: 'Running checks', zh: '运行检查' }, from: 'dsh-bash-sandbox (Windows: dsh-pwsh-sandbox)' },
  sandbox: { label: { en: 'Sandbox for checks', zh: '检查所用的沙箱' }, from: 'dsh-sandbox-policy' },
  jobs: { label: { en: 'Following background checks', zh: '跟踪后台检查' }, from: 'dsh-jobs-local' },
  skills: { label: { en: 'Skills', zh: '技能' }, from: 'dsh-skill' },
  subagents: { label: { en: 'Subagents', zh: '子代理' }, from: 'dsh-subagent' },
  persona: { label: { en: 'Persona keys', zh: '人设的键' } },
  presets: { label: { en: 'Reading presets', zh: '读取预设' }, from: 'dsh-web-app', web: true },
  browser: { label: { en: 'Web pages', zh: '网页界面' }, from: 'dsh-web-app', web: true },
  log: { label: { en: 'Session log format', zh: '会话日志格式' } },
}

const PUA: Text = { en: 'both press the agent and continue its turns', zh: '两者都会向代理施压并续跑回合' }

/** The plugins that this one replaces, and what goes wrong beside each. */
const ORIGINALS: Record<string, Text> = {
  '@panando/dsh-pua': PUA,
  '@michengai/dsh-pua': PUA,
  'dsh-ponytail': { en: 'the Ponytail rules are sent twice', zh: 'Ponytail 规则会发送两次' },
  'dsh-flash-godmode': { en: 'both route tasks and hide tools', zh: '两者都会路由任务并隐藏工具' },
  'dsh-evolver': { en: 'both learn from the same failures', zh: '两者会从相同的失败中重复学习' },
  '@yadsh/dsh-preset-persona-editor': { en: 'Settings has two Persona pages', zh: '设置中会出现两个人设页面' },
}

const TRIAL_MS = 10_000

/** A service can be there and still not work, as when no sandbox backend does, so a trivial command is really run. */
async function tryShell({ agent }: Session): Promise<Finding[]> {
  const result = await agent.shell('exit 0', TRIAL_MS, new AbortController().signal).catch((error: Refusal) => error)
  if (!(result instanceof Refusal) && result.exitCode === 0) return []
  const why = result instanceof Refusal ? result.words : oneLine(result.output, 300) || `exit ${result.exitCode}`
  const text = labelled({ en: 'A trivial command failed', zh: '连最简单的命令也运行失败' }, why)
  const remedy = {
    en: "No check can run until DSH's shell does. On Linux its sandbox needs bubblewrap or a kernel with Landlock; in a throwaway container, DSH_PERMISSION_MODE=danger-full-access does without one.",
    zh: 'DSH 的 shell 恢复之前，任何检查都无法运行。在 Linux 上，其沙箱需要 bubblewrap 或支持 Landlock 的内核；在一次性容器中，可用 DSH_PERMISSION_MODE=danger-full-access 不启用沙箱。',
  }
  return [{ text, remedy }]
}

const checkHost: Check = async ({ kit: { host }, session }) => {
  const unknown = { en: 'DSH, version unknown', zh: 'DSH（版本未知）' }
  const { version, profile, capabilities: seams } = host.describe(session)
  const about = [
    version ? `DSH ${version}` : unknown,
    profile && `--profile ${profile}`,
    `Node ${process.versions.node}`,
  ]
  const capabilities = Object.entries(seams).map(([key, seam]): Finding => {
    const { label, from, web } = CAPABILITIES[key as keyof Capabilities]
    if (seam) return { text: labelled(label, seam) }
    if (web && host.headless) return { text: labelled(label, { en: 'not on headless', zh: 'headless 下不适用' }) }
    return {
      text: labelled(label, { en: 'not available', zh: '不可用' }),
      remedy: {
        en: `Enable @deepseek-ai/${from} in this profile. If it is enabled, upgrade dsh-proctor: this DSH has changed it.`,
        zh: `请在此配置中启用 @deepseek-ai/${from}。若已启用，说明此 DSH 改动了它，请升级 dsh-proctor。`,
      },
    }
  })
  return [{ text: join(about, ' · ') }, ...capabilities, ...(seams.shell ? await tryShell(session) : [])]
}

const RESTART: Text = {
  en: 'Restart DSH. If it happens again, report this line as a bug in dsh-proctor.',
  zh: '请重启 DSH。若再次出现，请将这一行作为 dsh-proctor 的缺陷上报。',
}

function problemsOf({ name, fault, file, skipped, needsBuild }: FeatureState): Finding[] {
  const remedy = file
    ? { en: `Correct or remove ${file}, then restart DSH.`, zh: `请修正或移除 ${file}，然后重启 DSH。` }
    : RESTART
  const shown = basename(file ?? name)
  if (skipped) return [{ text: labelled({ en: `${shown} was skipped`, zh: `已跳过 ${shown}` }, skipped), remedy }]
  if (fault !== undefined)
    return [{ text: { en: `${name} is disabled: ${fault}`, zh: `${name} 已停用：${fault}` }, remedy }]
  const unbuilt = {
    text: {
      en: `The ui of ${shown} needs the build; the rest of it works.`,
      zh: `${shown} 的 ui 需要构建，其余部分正常工作。`,
    },
    remedy: {
      en: 'Move it to features/ in a checkout of dsh-proctor, run `npm run build`, and install that tarball.',
      zh: '请将它移到 dsh-proctor 源码的 features/ 中，运行 `npm run build`，再安装生成的压缩包。',
    },
  }
  return needsBuild ? [unbuilt] : []
}

const checkFeatures: Check = ({ kit }) => {
  const features = kit.features()
  const working = features.filter(({ fault }) => fault === undefined)
  const files = working.flatMap(({ file }) => (file ? basename(file) : [])).join(', ')
  const unused = kit.settings.unused.join(', ')
  const leftBehind: Finding = {
    text: {
      en: `Config that no running feature declares is ignored: ${unused}`,
      zh: `已忽略没有任何运行中的功能声明的配置：${unused}`,
    },
    remedy: { en: "Correct it or remove it from the plugin row's config.", zh: '请在插件行配置中修正或删除它。' },
  }
  return [
    { text: labelled({ en: 'Working', zh: '正常' }, working.map(({ name }) => name).join(', ')) },
    ...(files ? [{ text: labelled({ en: 'Of those, dropped in', zh: '其中来自 DSH 主目录' }, files) }] : []),
    ...features.flatMap(problemsOf),
    ...(unused ? [leftBehind] : []),
  ]
}

const checkPrompt: Check = async ({ kit, session }) => {
  const remedy = {
    en: 'Correct the preset or plugin that it names, then start a new session.',
    zh: '请修正其中提到的预设或插件，然后新建会话。',
  }
  const prompt = await kit.host.prompts.ofSession(session, kit.sectionTexts(session)).catch((error: Refusal) => error)
  if (prompt instanceof Refusal) return [{ text: prompt.words, remedy }]
  const { sections, dropped, warnings } = prompt
  const ours = sections.filter(({ name }) => name.startsWith(OURS))
  const preset = session.agent.preset
  const counts = {
    en: `${plural(sections.length, 'section')}, ${totalSize(sections).en}; from dsh-proctor: ${ours.length}, ${totalSize(ours).en}`,
    zh: `${sections.length} 个段落，${totalSize(sections).zh}；来自 dsh-proctor：${ours.length} 个，${totalSize(ours).zh}`,
  }
  const names = dropped.map(({ name }) => name).join(', ')
  const drops: Finding = {
    text: { en: `A complete persona drops: ${names}`, zh: `完整人设移除了：${names}` },
    remedy: dropped.some(({ name }) => name.startsWith(OURS))
      ? {
          en: 'Checks and receipts go on. For our sections, start a session with a preset whose persona has complete: false.',
          zh: '检查和回执照常进行。如需本插件的段落，请用人设为 complete: false 的预设新建会话。',
        }
      : undefined,
  }
  return [
    { text: join([preset, counts], ' · ') },
    ...(dropped.length > 0 ? [drops] : []),
    ...warnings.map((text) => ({ text, remedy })),
  ]
}

function kibibytes(path: string): number {
  const bytes = (file: string): number => {
    try {
      return statSync(file).size
    } catch {
      return 0
    }
  }
  return Math.ceil((bytes(path) + bytes(`${path}-wal`)) / 1024)
}

const checkStore: Check = ({ kit: { store } }) => {
  const earlier = store.problem
  const where = (): Finding => ({ text: `${store.path} · ${kibibytes(store.path)} KiB` })
  try {
    store.transaction((sql) => {
      putValue(sql, 'doctor', 'probe', true)
      putValue(sql, 'doctor', 'probe', undefined)
    })
  } catch (error) {
    if (!(error instanceof Refusal)) throw error
    const remedy = {
      en: 'If it is locked, end the process that holds it; if read-only or full, fix its permissions or free space; if newer, upgrade dsh-proctor; if damaged, stop DSH and move the file away.',
      zh: '若被锁定，请结束占用它的进程；若只读或已满，请修正权限或释放空间；若格式较新，请升级 dsh-proctor；若已损坏，请停止 DSH 后移走该文件。',
    }
    return [where(), { text: error.words, remedy }]
  }
  const works = { en: `Format ${STORE_FORMAT}; a test write worked.`, zh: `格式 ${STORE_FORMAT}；测试写入成功。` }
  const past = earlier && labelled({ en: 'Earlier, and now over', zh: '此前的问题（现已恢复）' }, earlier)
  return [where(), { text: works }, ...(past ? [{ text: past }] : [])]
}

const checkProject: Check = ({ session }) => {
  const { state, asks, problem } = session.settings.readProject()
  if (problem) {
    const fix = { en: 'Correct the file, then run /proctor trust.', zh: '请修正该文件，然后运行 /proctor trust。' }
    const untrusted = { en: `${PROJECT_FILE} is not trusted.`, zh: `${PROJECT_FILE} 尚未被信任。` }
    return [state === 'broken' ? { text: problem, remedy: fix } : { text: untrusted, remedy: problem }]
  }
  if (!asks)
    return [{ text: { en: `No ${PROJECT_FILE}; none is needed.`, zh: `没有 ${PROJECT_FILE}，它不是必需的。` } }]
  const trusted = { en: `${PROJECT_FILE} is trusted`, zh: `${PROJECT_FILE} 已被信任` }
  return [{ text: labelled(trusted, Object.keys(asks).join(', ')) }]
}

const checkPlugins: Check = ({ kit: { host }, session }) => {
  const { profile, plugins, takenCommands } = host.describe(session)
  const remove = (name: string): string => `dsh plugin --profile ${profile ?? '<profile>'} remove ${name}`
  const originals = plugins(Object.keys(ORIGINALS)).map(({ name, enabled }): Finding => {
    if (!enabled) return { text: { en: `${name} is installed but disabled.`, zh: `${name} 已安装但被禁用。` } }
    return {
      text: labelled(
        { en: `${name} runs beside dsh-proctor`, zh: `${name} 与 dsh-proctor 同时运行` },
        ORIGINALS[name] ?? '',
      ),
      remedy: { en: `Run \`${remove(name)}\`, then restart DSH.`, zh: `请运行 \`${remove(name)}\`，然后重启 DSH。` },
    }
  })
  const names = takenCommands.map((name) => `/${name}`).join(', ')
  const taken: Finding = {
    text: { en: `Commands that another plugin holds: ${names}`, zh: `被其他插件占用的命令：${names}` },
    remedy: {
      en: `Remove that plugin and restart DSH.${host.headless ? " A headless task still runs dsh-proctor's." : ''}`,
      zh: `请移除该插件并重启 DSH。${host.headless ? 'headless 任务仍会运行 dsh-proctor 的命令。' : ''}`,
    },
  }
  const findings = [...originals, ...(names ? [taken] : [])]
  return findings.length > 0
    ? findings
    : [{ text: { en: 'None clashes with dsh-proctor.', zh: '没有与 dsh-proctor 冲突的插件。' } }]
}

const CHECKS: [Text, Check][] = [
  [{ en: 'Host', zh: '宿主' }, checkHost],
  [{ en: 'Features', zh: '功能' }, checkFeatures],
  [{ en: 'System prompt', zh: '系统提示词' }, checkPrompt],
  [{ en: 'Store', zh: '存储' }, checkStore],
  [{ en: 'Project file', zh: '项目文件' }, checkProject],
  [{ en: 'Other plugins', zh: '其他插件' }, checkPlugins],
]

function render({ text, remedy }: Finding): Text {
  return remedy ? join(['! ', text, { en: '\n    Remedy: ', zh: '\n    处理：' }, remedy], '') : join(['  ', text], '')
}

export const commands: Command[] = [
  {
    name: 'proctor doctor',
    about: {
      en: 'Check the host, features, prompt, store and other plugins, with a remedy for each problem.',
      zh: '检查宿主、功能、提示词、存储和其他插件，并给出每个问题的处理办法。',
    },
    async run(input) {
      const lines: Words[] = []
      let problems = 0
      for (const [heading, check] of CHECKS) {
        const findings = await check(input)
        problems += findings.filter(({ remedy }) => remedy).length
        lines.push(heading, ...findings.map(render))
      }
      const summary = problems
        ? { en: `${plural(problems, 'problem')} found, marked with "!".`, zh: `发现 ${problems} 个问题，已用“!”标出。` }
        : { en: 'No problems found.', zh: '没有发现问题。' }
      return join([summary, ...lines])
    },
  },
]
