/** The proposer: a cause's title and its lesson, from fixed sentences and validated names. Tool output has no way in. */
import { join, type Text } from 'dsh-proctor/kit'
import type { Cause, Kind } from './cause.ts'
import type { Remedy } from './remedy.ts'

/** What happened and what to do about it, in English and then in Chinese. */
type Entry = readonly [what: string, advice: string, whatZh: string, adviceZh: string]

const READ_FIRST = ['Read a file just before changing it.', '修改文件前先读取它。'] as const
const TOOL_ERRORS: Record<string, readonly [string, string]> = {
  FS_NOT_OBSERVED: READ_FIRST,
  FS_STALE_VERSION: READ_FIRST,
  FS_EDIT_NOT_FOUND: [
    'Copy the old text exactly from a fresh read, spaces included.',
    '请从最新读取的内容中原样复制旧文本，包括空白。',
  ],
  FS_AMBIGUOUS_EDIT: [
    'Include enough surrounding lines to match one place only.',
    '请带上足够的上下文，使其只匹配一处。',
  ],
  FS_NOT_FOUND: ['Find the path with a search instead of guessing it.', '请先搜索确认路径，不要猜。'],
  FS_NOT_REGULAR_FILE: ['List a folder first, then name one file in it.', '请先列出目录，再指定其中的文件。'],
  FS_TOO_LARGE: ['Search a large file, or read it in ranges.', '大文件请用搜索，或分段读取。'],
  INVALID_ARGS: [
    "Give every required parameter, as the tool's schema names it.",
    '请按工具的参数定义给出全部必填参数。',
  ],
  UNKNOWN_TOOL: ['Call only the tools that are listed.', '只调用已列出的工具。'],
  SEARCH_INVALID_PATTERN: [
    'Escape brackets and other special characters in the pattern.',
    '请转义模式中的括号等特殊字符。',
  ],
  TOOL_TIMEOUT: ['Ask for less in one call.', '请缩小单次调用的范围。'],
}
const SYNTAX = /^(?:Syntax|Indentation|Tab)Error$/

function entries({ tool, program, subject, name }: Cause): Record<Kind, Entry> {
  const [by, byZh] = program ? [`\`${program}\``, `\`${program}\` `] : ['A command', '命令']
  const [it, itZh] = subject ? [` \`${subject}\``, ` \`${subject}\` `] : ['', '']
  const [onTool, onToolZh] = TOOL_ERRORS[subject ?? ''] ?? [
    'Change the call before repeating it.',
    '重试前请先修改调用。',
  ]
  const [onRaised, onRaisedZh] = SYNTAX.test(subject ?? '')
    ? ['Reread the edited lines, and mind the language version.', '请复查改过的行，并留意语言版本。']
    : name
      ? [
          'Confirm that name in the source or the installed version before using it.',
          '使用前请在源码或已安装版本中确认该名称。',
        ]
      : ['Read the innermost frame and confirm its inputs before editing.', '修改前请先看最内层调用并确认其输入。']
  return {
    'missing-program': [
      `The program${it} was not found`,
      'Find out what is installed before calling it.',
      `找不到程序${itZh}`,
      '调用前请先确认已安装哪些程序。',
    ],
    'missing-module': [
      `The module${it} could not be imported`,
      "Run in the project's own environment, with its declared dependencies.",
      `无法导入模块${itZh}`,
      '请使用项目自己的环境及其声明的依赖。',
    ],
    'bad-import': [
      `${by} could not find a local module`,
      'Confirm the relative path, the extension and the working folder.',
      `${byZh}找不到本地模块`,
      '请确认相对路径、扩展名和工作目录。',
    ],
    'missing-script': [
      `${by} had no script or target${it}`,
      'Read which ones the project defines first.',
      `${byZh}没有脚本或目标${itZh}`,
      '请先查看项目定义了哪些。',
    ],
    'bad-option': [
      `${by} did not accept the option${it}`,
      "Read the installed version's help first.",
      `${byZh}不接受选项${itZh}`,
      '请先查看已安装版本的帮助。',
    ],
    'port-in-use': [
      'A port was already in use',
      'Pick a free port, and stop the servers that you start.',
      '端口已被占用',
      '请换用空闲端口，并关闭自己启动的服务。',
    ],
    refused: [
      'A connection was refused',
      'Confirm that the service is listening before calling it.',
      '连接被拒绝',
      '调用前请确认服务已在监听。',
    ],
    network: [
      'The network could not be reached',
      'Use what is installed, and report what needs a download.',
      '网络不可达',
      '请使用已安装的内容，并说明哪些需要下载。',
    ],
    permission: [
      `${by} lacked a file permission`,
      "Look at the file's mode, and write inside the workspace.",
      `${byZh}缺少文件权限`,
      '请查看文件权限，并只在工作区内写入。',
    ],
    'managed-python': [
      "The system's Python refused an install",
      'Install into a virtual environment.',
      '系统 Python 拒绝安装',
      '请安装到虚拟环境中。',
    ],
    unconfigured: [
      'Django ran with no settings',
      "Use the project's runner, or configure settings before importing models.",
      'Django 在未配置 settings 时运行',
      '请使用项目的运行器，或在导入模型前完成配置。',
    ],
    'no-repository': [
      'Git ran outside a repository',
      'Confirm that the folder is one before using Git.',
      'Git 在仓库之外运行',
      '使用 Git 前请确认当前目录是仓库。',
    ],
    conflict: [
      'A merge stopped on conflicts',
      'Compare the branches first, and resolve each file before going on.',
      '合并因冲突而中止',
      '请先比较分支，逐个解决冲突后再继续。',
    ],
    patch: [
      'A patch did not apply',
      'Edit the file directly instead of writing a diff by hand.',
      '补丁无法应用',
      '请直接编辑文件，不要手写 diff。',
    ],
    'missing-file': [
      `${by} was given a path that did not exist`,
      'Confirm the path and the working folder first.',
      `${byZh}用到了不存在的路径`,
      '请先确认路径和工作目录。',
    ],
    timeout: [
      `${by} timed out`,
      'Run it as a background job, and make sure that it waits for no input.',
      `${byZh}超时`,
      '请作为后台任务运行，并确保它不等待输入。',
    ],
    diagnostic: [
      `A build or lint reported${it}`,
      'Read the declarations involved before editing, and run it again after.',
      `构建或 lint 报告了${itZh}`,
      '修改前请先阅读相关声明，改完再运行一次。',
    ],
    assertion: [
      `${by} reported a failing test`,
      'Read what the test expects, fix the cause in the code, and run it again.',
      `${byZh}报告测试失败`,
      '请先看清测试的预期，修复代码中的根因，再重新运行。',
    ],
    exception: [
      `Code raised${it || ' an exception'}${name ? ` about \`${name}\`` : ''}`,
      onRaised,
      `代码抛出${itZh || '异常'}${name ? `（涉及 \`${name}\`）` : ''}`,
      onRaisedZh,
    ],
    tool: [`The \`${tool}\` tool failed${it && ` with${it}`}`, onTool, `\`${tool}\` 工具报错${itZh}`, onToolZh],
    other: [
      `${by} exited with an error`,
      'Read its first error, and change something before running it again.',
      `${byZh}报错退出`,
      '请先看第一条错误，有所改动后再重试。',
    ],
  }
}

/** What got past a failure, as advice. */
export function describeRemedy(remedy: Remedy): Text {
  switch (remedy.how) {
    case 'use':
      return { en: `\`${remedy.name}\` worked, so try that first.`, zh: `改用 \`${remedy.name}\` 可行，请优先使用。` }
    case 'install':
      return {
        en: `It worked after \`${remedy.name}\`, so confirm that the project's dependencies are installed first.`,
        zh: `执行 \`${remedy.name}\` 后恢复正常，请先确认项目依赖已安装。`,
      }
    case 'variable':
      return { en: `It worked with \`${remedy.name}\` set.`, zh: `设置 \`${remedy.name}\` 后恢复正常。` }
    case 'venv':
      return { en: "The project's virtual environment worked, so use it.", zh: '项目的虚拟环境可用，请使用它。' }
    case 'folder':
      return {
        en: 'It worked from another folder, so confirm where to run it.',
        zh: '换一个目录运行即可，请先确认运行位置。',
      }
  }
}

/** What stands for the title of a purged pattern, and for the text of its proposals. */
export const PURGED: Text = { en: '(purged)', zh: '（已清除）' }

/** A cause in a few words: "The program `python` was not found". */
export function titleOf(cause: Cause): Text {
  if (cause.purged) return PURGED
  const [en, , zh] = entries(cause)[cause.kind]
  return { en, zh: zh.trim().replace(' （', '（') }
}

/** Whether a cause is a slip in one piece of code, or unexplained, so that its own advice would fit any failure. */
export function isGeneral({ kind }: Cause): boolean {
  return kind === 'assertion' || kind === 'exception' || kind === 'diagnostic' || kind === 'other'
}

/** The lesson to propose for a cause. What was seen to work takes the place of general advice. */
export function lessonFor(cause: Cause, remedy?: Remedy): Text {
  const [, en, , zh] = entries(cause)[cause.kind]
  const title = titleOf(cause)
  const past = { en: `${title.en} in earlier work. `, zh: `此前出现过：${title.zh}。` }
  return join([past, remedy ? describeRemedy(remedy) : { en, zh }], '')
}
