/** The proposer's words: a cause's title and its lesson, from fixed sentences and validated names. Tool output has no way in. */
import { join, type Text } from 'dsh-proctor/kit'
import { sentences } from '../_kit/base/index.ts'
import { type Cause, isMissing, type Kind } from './cause.ts'
import type { Named } from './naming.ts'
import type { Remedy } from './remedy.ts'

/** A pattern's remedy as it is stored: its sentence, or in store format 1 a kind and a name. */
export type StoredRemedy = Text | { how: 'use' | 'install' | 'variable' | 'venv' | 'folder'; name?: string }

/** What stands for the title of a purged pattern, and for the text of its proposals. */
export const PURGED: Text = { en: '(purged)', zh: '（已清除）' }
const WRITTEN: Text = { en: 'Written by a person', zh: '用户撰写' }

const code = (name: string): string => `\`${name}\``
/** Chinese has a space around code, but none beside its own marks. */
const tidy = (zh: string): string =>
  zh
    .replace(/ +/g, ' ')
    .replace(/ ?([，。、：（）]) ?/g, '$1')
    .trim()

function titles({ tool, program, subject, name, service }: Cause): Record<Kind, readonly [en: string, zh: string]> {
  const [by, byZh] = program ? [code(program), `${code(program)} `] : ['A command', '命令']
  const [it, itZh] = subject ? [` ${code(subject)}`, ` ${code(subject)} `] : ['', '']
  return {
    'missing-program': [`${it ? 'The' : 'A'} program${it} was not found`, `找不到程序${itZh}`],
    'missing-module': [`${it ? 'The' : 'A'} module${it} could not be imported`, `无法导入模块${itZh}`],
    'bad-import': [`${by} could not find a local module`, `${byZh}找不到本地模块`],
    'missing-script': [`${by} had no script or target${it}`, `${byZh}没有脚本或目标${itZh}`],
    'bad-option': [`${by} did not accept the option${it}`, `${byZh}不接受选项${itZh}`],
    'port-in-use': ['A port was already in use', '端口已被占用'],
    refused: service
      ? [`A connection to ${code(service)} was refused`, `连接 ${code(service)} 被拒绝`]
      : ['A connection was refused', '连接被拒绝'],
    network: ['The network could not be reached', '网络不可达'],
    permission: [`${by} lacked a file permission`, `${byZh}缺少文件权限`],
    'managed-python': ["The system's Python refused an install", '系统 Python 拒绝安装'],
    unconfigured: ['Django ran with no settings', 'Django 在未配置 settings 时运行'],
    'no-repository': ['Git ran outside a repository', 'Git 在仓库之外运行'],
    conflict: ['A merge stopped on conflicts', '合并因冲突而中止'],
    patch: ['A patch did not apply', '补丁无法应用'],
    'missing-file': [`${by} was given a path that did not exist`, `${byZh}用到了不存在的路径`],
    timeout: [`${by} timed out`, `${byZh}超时`],
    diagnostic: [`A build or lint reported${it}`, `构建或 lint 报告了${itZh}`],
    assertion: [`${by} reported a failing test`, `${byZh}报告测试失败`],
    exception: [
      `Code raised${it || ' an exception'}${name ? ` about ${code(name)}` : ''}`,
      `代码抛出${itZh || '异常'}${name ? `（涉及 ${code(name)}）` : ''}`,
    ],
    tool: [`The ${code(tool)} tool failed${it && ` with${it}`}`, `${code(tool)} 工具报错${itZh}`],
    other: [`${by} exited with an error`, `${byZh}报错退出`],
  }
}

/** A cause in a few words: "The program `python` was not found". */
export function titleOf(cause: Cause): Text {
  if (cause.purged) return PURGED
  if (cause.written) return WRITTEN
  const [en, zh] = titles(cause)[cause.kind]
  return { en, zh: tidy(zh) }
}

const worked = (name: string): Text => ({
  en: `${code(name)} worked, so try that first.`,
  zh: `改用 ${code(name)} 可行，请优先使用。`,
})

/** What got past a pattern, in words. */
export function describeRemedy(remedy: StoredRemedy): Text {
  if (!('how' in remedy)) return remedy
  const name = code(remedy.name ?? '')
  return {
    use: worked(remedy.name ?? ''),
    install: { en: `It worked after ${name}.`, zh: `执行 ${name} 后恢复正常。` },
    variable: { en: `It worked with ${name} set.`, zh: `设置 ${name} 后恢复正常。` },
    venv: { en: "The project's virtual environment worked.", zh: '项目的虚拟环境可用。' },
    folder: { en: 'It worked from another folder.', zh: '换一个目录运行即可。' },
  }[remedy.how]
}

function place(dir: string | undefined): Text {
  if (dir === undefined) return { en: '', zh: '' }
  if (dir === '.') return { en: " from the workspace's root", zh: '在工作区根目录' }
  return { en: ` in ${code(dir)}`, zh: `在 ${code(dir)} 目录` }
}

function running({ command, dir }: Named): Text {
  const where = place(dir)
  return { en: `${code(command)}${where.en}`, zh: `${where.zh}运行 ${code(command)} ` }
}

/** A remedy as advice about `target`, the command that failed: "Run `make` before `ctest`." */
export function adviceFor(cause: Cause, { first, use, added, without, dir }: Remedy, target?: Named): Text {
  // A script that is started through its interpreter names itself.
  const isWhole = cause.kind === 'missing-script' || (use?.includes(' ') && target?.command.startsWith('./'))
  // "`python3` worked" is clear only after the name of what it stands in for.
  const isStandIn =
    isMissing(cause) && cause.subject && (cause.kind === 'missing-module' || target?.command.includes(cause.subject))
  const it = target ? running(target) : { en: 'it', zh: '运行' }
  const parts: Text[] = []
  if (first) {
    const steps = join(first.map(running), { en: ', then ', zh: '，接着' })
    const comma = first.length > 1 ? ',' : ''
    parts.push(
      target
        ? { en: `Run ${steps.en}${comma} before ${it.en}.`, zh: `先${steps.zh}，再${it.zh}。` }
        : { en: `Run ${steps.en} first.`, zh: `请先${steps.zh}。` },
    )
  }
  if (use && (isStandIn || !target)) parts.push(worked(use))
  else if (use && isWhole)
    parts.push({ en: `Run ${code(use)} instead of ${it.en}.`, zh: `请运行 ${code(use)}，而不是${it.zh}。` })
  else if (use) parts.push({ en: `Run ${it.en} with ${code(use)} instead.`, zh: `${it.zh}时请改用 ${code(use)}。` })
  if (added || without || dir) {
    const where = place(dir)
    const same = target ? running({ command: target.command, dir: dir ? undefined : target.dir }) : it
    const en = [added && ` with ${added.map(code).join(' and ')}`, without && ` without ${code(without)}`]
    const zh = [added && `加上 ${added.map(code).join(' 和 ')}`, without && `去掉 ${code(without)}`].filter(Boolean)
    parts.push({
      en: `Run ${same.en}${where.en}${en.filter(Boolean).join(' and')}.`,
      zh: `请${where.zh}${same.zh}${zh.length > 0 ? `，并${zh.join('、')}` : ''}。`,
    })
  }
  const { en, zh } = sentences(...parts)
  return { en, zh: tidy(zh) }
}

function withCause(title: Text, advice: Text): Text {
  return { en: `${title.en} in earlier work. ${advice.en}`, zh: `此前出现过：${title.zh}。${advice.zh}` }
}

/** The lesson for a remedy. What was missing is named, so that the model can tell when it applies. */
export function lessonFor(cause: Cause, advice: Text): Text {
  return isMissing(cause) && cause.subject ? withCause(titleOf(cause), advice) : advice
}

/** The lesson for a failure that nothing got past. Only a named program, module or service has one. */
export function lessonOfLack(cause: Cause): Text | undefined {
  const { kind, subject, service } = cause
  if (service) {
    return withCause(titleOf(cause), {
      en: 'Confirm that it is running before anything that needs it.',
      zh: '用到它之前，请先确认它已启动。',
    })
  }
  if (!subject || !isMissing(cause)) return undefined
  return withCause(
    titleOf(cause),
    kind === 'missing-program'
      ? { en: 'Find out what is installed before calling it.', zh: '调用前请先确认已安装哪些程序。' }
      : {
          en: "Run in the project's own environment, with its declared dependencies.",
          zh: '请使用项目自己的环境及其声明的依赖。',
        },
  )
}
