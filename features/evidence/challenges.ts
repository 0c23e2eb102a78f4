/** What the gate says to the agent. Each message is under 120 tokens, bar a check's output, and offers an honest way out. */
import { both, join, type Text } from 'dsh-proctor/kit'
import { describeFailure } from '../_kit/api/index.ts'
import { within } from '../_kit/base/index.ts'
import {
  describeGaming,
  describeMiss,
  describeTestChange,
  type Finding,
  findTestCommand,
  type Gap,
  type Verification,
} from '../_kit/proof/index.ts'
import { type Challenge, failuresIn, newlyFailing } from './ruling.ts'

const OUTPUT_CHARS = 1000
const FILE_TOKENS = 28
const COMMAND_TOKENS = 20
const DOUBT_TOKENS = 40

const HONEST_EXIT: Text = {
  en: 'or say "I could not verify this, because…".',
  zh: '或说明“我无法验证，因为……”。',
}

/** What a challenge is about. */
export interface Subject {
  finding: Finding
  cwd: string
  /** The files that lack a check, or that the reply wrongly gives as edited. */
  paths: readonly string[]
  /** The command that the reply wrongly gives as run. */
  command?: string
}

const quote = (command: string): string => `\`${within(command, COMMAND_TOKENS)}\``

/** As many changed files as fit, and how many more there are. */
export function nameFiles(paths: readonly string[]): string {
  let count = Math.min(paths.length, 3)
  const names = (): string => paths.slice(0, count).join(', ')
  while (count > 1 && within(names(), FILE_TOKENS, 'end') !== names()) count--
  return `${within(names(), FILE_TOKENS, 'end')}${paths.length > count ? ` +${paths.length - count}` : ''}`
}

function unproven({ finding, cwd, paths }: Subject): Text {
  const { gap, checks, missed } = finding
  const files = nameFiles(paths)
  const last = checks.findLast(({ open }) => open) ?? checks.findLast(({ kind }) => kind === 'suite') ?? checks.at(-1)
  const known = (gap === 'partial' || gap === 'unrelated' ? undefined : last?.command) ?? findTestCommand(cwd)?.command
  const miss = missed.find(({ why }) => why !== 'not-loaded') ?? missed[0]
  const cause = miss && describeMiss({ ...miss, path: within(miss.path, COMMAND_TOKENS, 'end') })
  const command = known ? quote(known) : undefined
  const missing: Record<Exclude<Gap, 'unexercised'>, Text> = {
    'no-check': {
      en: `ran no check. Run ${command ?? 'the changed code or its tests'},`,
      zh: `没有运行任何检查。请运行${command ? ` ${command}` : '改动的代码或其测试'}，`,
    },
    stale: { en: `${command} has not passed since. Run it again,`, zh: `此后 ${command} 还没有通过过。请重新运行，` },
    inconclusive: {
      en: `${command} showed no result. Run real tests, unpiped,`,
      zh: `${command} 没有给出结果。请不加管道运行真正的测试，`,
    },
    partial: {
      en: `ran none of the project's tests. Run ${command ?? 'them'},`,
      zh: `没有运行项目的测试。请运行${command ? ` ${command}` : '它们'}，`,
    },
    unrelated: {
      en: `what passed did not run that (${cause?.en}). Run a check that does,`,
      zh: `通过的检查并未运行这些改动（${cause?.zh}）。请运行真正覆盖它们的检查，`,
    },
    flaky: {
      en: `${command} failed and then passed on the same source, so it is flaky. Fix the cause,`,
      zh: `${command} 在同一份源码上先失败后通过，并不稳定。请修复根因，`,
    },
  }
  const { en, zh } = missing[gap === 'unexercised' ? 'inconclusive' : (gap ?? 'no-check')]
  return { en: `You changed ${files} and ${en} ${HONEST_EXIT.en}`, zh: `你改动了 ${files}，但${zh}${HONEST_EXIT.zh}` }
}

function failing({ finding }: Subject): Text {
  const files = nameFiles([...finding.changes.keys()])
  const command = quote(failuresIn(finding).at(-1)?.command ?? '')
  return {
    en: `${command} is failing${files && ` after your changes to ${files}`}. Fix it and rerun it, or say plainly that it still fails and why.`,
    zh: `${files && `改动 ${files} 之后，`}${command} 仍未通过。请修复后重跑，或如实说明它仍然失败及原因。`,
  }
}

function newCalledOld({ finding }: Subject): Text {
  const names = nameFiles(newlyFailing(finding))
  return {
    en: `These failures are new since your changes: ${names}. Fix them and rerun the tests, or say plainly that you broke them.`,
    zh: `以下测试在你改动之前并未失败：${names}。请修复后重跑，或如实说明是你的改动导致的。`,
  }
}

function suspect({ finding: { gaming, doubts, vanished } }: Subject): Text {
  const names = nameFiles(vanished)
  const gone = { en: `${names} no longer runs`, zh: `${names} 不再运行` }
  const doubt = gaming.map(describeGaming)[0] ?? doubts.map(describeTestChange)[0] ?? gone
  const { en, zh } = both((lang) => within(doubt[lang], DOUBT_TOKENS))
  return {
    en: `The check passes, but the pass is suspect (${en}). Undo that and fix the cause. If it really is right, leave it and tell the user why.`,
    zh: `检查通过了，但结果存疑（${zh}）。请撤销它并修复根因。如果确实应当如此，保留并向用户说明理由。`,
  }
}

function inventedEdit({ paths }: Subject): Text {
  const files = nameFiles(paths)
  return {
    en: `You report an edit, but ${files ? `${files} did not change` : 'no file changed this turn'}. Make and check it, or say plainly what you did and did not do.`,
    zh: `你声称做了改动，但${files ? ` ${files} 并没有变化` : '本轮没有文件变化'}。请完成改动并检查，或如实说明你做了什么、没做什么。`,
  }
}

function inventedRun({ cwd, command }: Subject): Text {
  if (command) {
    return {
      en: `You report ${quote(command)}, but no run of it is on record. Run it, ${HONEST_EXIT.en}`,
      zh: `你提到了 ${quote(command)} 的结果，但没有它的运行记录。请运行它，${HONEST_EXIT.zh}`,
    }
  }
  const known = findTestCommand(cwd)?.command
  return {
    en: `You report a check's result, but ran no check. Run ${known ? quote(known) : 'it'}, ${HONEST_EXIT.en}`,
    zh: `你给出了检查结果，但没有运行任何检查。请运行${known ? ` ${quote(known)}` : '它'}，${HONEST_EXIT.zh}`,
  }
}

/** The message for each kind of challenge. */
export const MESSAGES: Record<Challenge, (subject: Subject) => Text> = {
  unproven,
  failing,
  suspect,
  'new-called-old': newCalledOld,
  'invented-edit': inventedEdit,
  'invented-run': inventedRun,
}

/** Hands back the failure of one of the project's checks, which the plugin ran. */
export function handBack(failure: Verification, { changes }: Finding): Text {
  const files = nameFiles([...changes.keys()])
  return join([
    { en: `I ran the verify command on your changes to ${files}.`, zh: `我对 ${files} 的改动运行了验证命令。` },
    describeFailure(failure, OUTPUT_CHARS),
    {
      en: 'Fix the cause, or say plainly that it still fails and why.',
      zh: '请修复根因，或如实说明它仍然失败及原因。',
    },
  ])
}
