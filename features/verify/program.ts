/** `dsh-proctor verify`: the verdict on a branch, with only Node and Git. */

import { accessSync, appendFileSync, existsSync, constants as fileConstants, mkdirSync } from 'node:fs'
import { constants } from 'node:os'
import { dirname, resolve } from 'node:path'
import {
  clip,
  type Lang,
  plural,
  pua,
  type Receipt,
  Refusal,
  type Setting,
  say,
  type Text,
  type Words,
} from 'dsh-proctor/kit'
import { describeFailure, parseSetting } from '../_kit/api/index.ts'
import { messageOf, parseArgv, printable, printableLine } from '../_kit/base/index.ts'
import { languageOfLocale } from '../_kit/language/index.ts'
import {
  audit,
  describeRun,
  discardReceipt,
  displayLines,
  formatReceipt,
  openBranch,
  type Runners,
  type Work,
  writeReceipt,
} from '../_kit/proof/index.ts'
import { type Chosen, checksOnBase, termsOf } from './checks.ts'
import { HELP } from './help.ts'
import { FLAGS, MISTAKE, type Options, readOptions } from './options.ts'
import { runProgram, runShell } from './processes.ts'

const OUTPUT_CHARS = 8000

const NEEDS_BASE: Text = {
  en: 'verify needs --base: the branch to merge into, as in --base origin/main, or HEAD for what is uncommitted.',
  zh: 'verify 需要 --base：要合并到的分支，例如 --base origin/main；或用 HEAD 验证未提交的改动。',
}
const STOPPED: Text = { en: 'Stopped, with no verdict.', zh: '已停止，没有结论。' }

/** What the program is told of the package that it is in. */
export interface Package {
  version: string
  /** All the features' settings, since a project file may set some of any. */
  settings: readonly Setting[]
}

type Tell = (words: Words) => void

function describeStart({ source }: Work, base: string, { from }: Chosen): Text {
  const [count, commit, file] = [source.changes.size, base.slice(0, 12), from && printableLine(from)]
  return {
    en: `${plural(count, 'source file')} changed since ${commit}.${file ? ` The checks come from ${file} there.` : ''}`,
    zh: `自 ${commit} 以来改动了 ${count} 个源码文件。${file ? `检查取自该提交的 ${file}。` : ''}`,
  }
}

async function judge(
  options: Options,
  all: readonly Setting[],
  exclude: string[],
  signal: AbortSignal,
  tell: Tell,
): Promise<Receipt | undefined> {
  if (options.base === undefined) throw new Refusal(NEEDS_BASE)
  const cwd = process.cwd()
  const { work, base, originals } = await openBranch(cwd, options.base, { run: runProgram, exclude })
  const { root } = work
  const settings = {
    all,
    parse: (setting: Setting, typed: unknown, name?: string) => parseSetting(setting, typed, '', name),
  }
  const timeout = pua.verificationTimeout.schema.maximum ?? 0
  const chosen = checksOnBase(options, { root, cwd, changes: work.source.changes, originals, settings, timeout })
  tell(describeStart(work, base, chosen))
  const runners: Runners = {
    signal,
    sharesCaches: true,
    execute(command, { run, timeout }) {
      tell(describeRun(displayLines(run)))
      return runShell(command, root, timeout, signal)
    },
    launch(command, { run, timeout }, experiment, scratch) {
      tell(describeRun(displayLines(run), experiment))
      return runShell(command, scratch, timeout, signal)
    },
  }
  const audited = await audit(work, termsOf(options, chosen, true), runners, {
    session: '',
    turn: 0,
    base,
    task: options.task,
  })
  const red = audited?.receipt.verdict !== 'verified' && audited?.ran.findLast(({ check }) => check.outcome !== 'pass')
  if (red) tell(describeFailure(red, OUTPUT_CHARS))
  return audited?.receipt
}

/** A file that cannot be written is better refused before the checks than after them. */
function checkWritable(file: string): void {
  try {
    mkdirSync(dirname(file), { recursive: true })
    if (existsSync(file)) appendFileSync(file, '')
    else accessSync(dirname(file), fileConstants.W_OK)
  } catch (error) {
    const why = messageOf(error)
    throw new Refusal({ en: `PROCTOR_RECEIPT cannot be written: ${why}`, zh: `无法写入 PROCTOR_RECEIPT：${why}` })
  }
}

/** Aborts at the first signal to stop, with its exit code for the reason, and exits at the second. */
function untilStopped(): AbortSignal {
  const stopping = new AbortController()
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    const code = 128 + constants.signals[name]
    process.on(name, () => (stopping.signal.aborted ? process.exit(code) : stopping.abort(code)))
  }
  return stopping.signal
}

/** Runs the program on its arguments, and gives its exit code. */
export async function main(
  [command = '', ...argv]: readonly string[],
  { version, settings }: Package,
): Promise<number> {
  const lang: Lang = languageOfLocale()
  // A reader that has seen enough, such as `head`, must not change the exit code.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined)
  const answer = (words: Words): unknown => process.stdout.write(`${printable(say(words, lang))}\n`)
  // Only our own lines start at the margin, where a CI runner looks for commands. That sets output apart, as a fence would.
  const tell: Tell = (words) => {
    const text = printable(say(words, lang)).replace(/\n`{3,}$/gm, '')
    process.stderr.write(`[proctor] ${text.replaceAll('\n', '\n  | ')}\n`)
  }
  const file = process.env.PROCTOR_RECEIPT && resolve(process.env.PROCTOR_RECEIPT)
  try {
    const isAsked = (pattern: RegExp): boolean =>
      [command, ...argv].some((word, at, all) => pattern.test(word) && all[at - 1] !== '--task')
    const wantsHelp = command === 'help' || isAsked(/^(?:--help|-h)$/)
    if (wantsHelp || isAsked(/^(?:--version|-[vV])$/)) {
      answer(wantsHelp ? HELP : version)
      return 0
    }
    if (file) discardReceipt(file)
    if (command.toLowerCase() !== 'verify') {
      const typed = clip(command, 40)
      throw new Refusal({
        en: `${typed && `There is no command ${typed}. `}Run dsh-proctor verify --base REF, or see --help.`,
        zh: `${typed && `没有 ${typed} 命令。`}请运行 dsh-proctor verify --base REF，或查看 --help。`,
      })
    }
    const options = readOptions(parseArgv(argv, FLAGS))
    if (file) checkWritable(file)
    const signal = untilStopped()
    const receipt = await judge(options, settings, file ? [file] : [], signal, tell).catch((error) => {
      if (!signal.aborted) throw error
    })
    if (!receipt) {
      tell(STOPPED)
      return Number(signal.reason)
    }
    if (file) writeReceipt(file, receipt)
    answer(formatReceipt(receipt, options.format))
    return Number(options.failOn.includes(receipt.verdict))
  } catch (error) {
    const fault = { en: `No verdict: ${messageOf(error)}`, zh: `没有结论：${messageOf(error)}` }
    tell(error instanceof Refusal ? error.words : fault)
    return MISTAKE
  }
}
