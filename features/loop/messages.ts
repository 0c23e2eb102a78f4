/** What a Loop says to the model, and to the person. */

import { join, oneLine, type Text, type Words } from 'dsh-proctor/kit'
import {
  type AssessedCheck,
  describeGaming,
  describeMiss,
  describeOriginalTests,
  describeTestChange,
  describeUnrun,
  displayLines,
  type Finding,
  few,
  type Miss,
  type ProjectCheck,
  SHORTFALLS,
  type Shortfall,
  type Terms,
  type Unrun,
  type Verification,
} from '../_kit/proof/index.ts'
import { diagnose } from '../_kit/shell/index.ts'

const COMMA: Text = { en: ', ', zh: '、' }

/** The commands of some checks, for a sentence. */
export function commandsOf(checks: readonly ProjectCheck[], mark = ''): Text {
  return join(
    checks.map(({ run }) => `${mark}${displayLines(run)}${mark}`),
    COMMA,
  )
}

/** The standing rules. */
export function rules({ checks, allowOldFailures }: Terms): Text {
  const { en, zh } = commandsOf(checks, '`')
  const [it, passes] = checks.length > 1 ? ['they', 'pass'] : ['it', 'passes']
  const goal = allowOldFailures
    ? { en: 'no test fails that did not fail before', zh: '没有新增失败的测试' }
    : { en: `${it} ${passes}`, zh: '通过' }
  return {
    en: `[proctor] A verification Loop is running. ${en ? `Each time you stop, I run ${en}, and the work ends when ${goal.en}. Fix the cause; do not weaken the tests.` : 'It has no check, so say plainly when the whole task is done.'} If you need the user, ask. If you cannot go on, end with a line "Blocked: <the cause and your evidence>".`,
    zh: `[proctor] 验证 Loop 正在运行。${zh ? `你每次停下，我都会运行 ${zh}，${goal.zh}才算结束。请修复根因，不要削弱测试。` : '它没有检查命令，整个任务完成后请明确说明。'}需要用户时直接提问。确实无法继续，请以一行“受阻：<原因和证据>”结尾。`,
  }
}

export const GREEN: Text = {
  en: 'The check passed before you began, so it does not prove this task. Finish the task, then say that it is done.',
  zh: '检查在你开始之前就已通过，不能证明这项任务。请完成任务，然后明确说明已完成。',
}
export const UNFINISHED: Text = {
  en: 'Carry on with the task, and say when it is done.',
  zh: '请继续完成任务，完成后明确说明。',
}
export const NO_CHANGE: Text = {
  en: 'Nothing changed and the result is the same. Read the failure and try another approach.',
  zh: '没有任何改动，结果也一样。请细读报错，换一种方法。',
}
export const RETHINK: Text = {
  en: 'Several rounds have failed. Reread the task, list new hypotheses, and test the likeliest first.',
  zh: '已连续多轮未通过。请重读任务，列出新的假设，先验证最可能的一个。',
}
export const NO_CAUSE: Text = {
  en: 'You gave no concrete cause for stopping. Try another route, or end with "Blocked: <the cause and your evidence>".',
  zh: '你没有给出停下的具体原因。请换一条路再试，或以“受阻：<原因和证据>”结尾。',
}

export const FLAKY: Text = {
  en: 'The check failed and then passed on the same source, so it is flaky, and that is no pass. Find the cause and fix it.',
  zh: '同一份源码上，检查先失败后通过，说明它不稳定，不能算通过。请找出原因并修复。',
}
export const ONLY_OLD: Text = {
  en: 'All of these failed before your change too. If they are no part of the task, end with "Blocked: they were already failing".',
  zh: '这些测试在你改动之前就已失败。如果它们与任务无关，请以“受阻：它们原本就失败”结尾。',
}
export const TOLD: Text = {
  en: 'The user has been told. Mend it if the cause is in the project; otherwise do the task and stop.',
  zh: '已告知用户。如果原因在项目里，请修复；否则完成任务后停下即可。',
}

const bullet = (words: Words): Text => join(['- ', words], '')

/** Objects to a suspect pass, with what was found and what would settle it. */
export function suspect({ doubts, gaming, vanished, proof }: Finding): Text {
  if (gaming.length > 0) {
    return join([
      { en: 'The check passes, but this source games it:', zh: '检查通过了，但以下源码在针对检查作弊：' },
      ...gaming.slice(0, 3).map((one) => bullet(join([describeGaming(one), oneLine(one.code, 120)], ': '))),
      {
        en: 'Remove it and fix the cause for every input. If it really is needed, leave it and say why; a person will judge.',
        zh: '请去掉它，并针对所有输入修复根因。如果确有必要，保留并说明理由，由人来判断。',
      },
    ])
  }
  if (doubts.length === 0) {
    const names = few(vanished)
    return {
      en: `The check passes, but the tests that had failed no longer seem to run: ${names}. Make them run to their end and pass.`,
      zh: `检查通过了，但原先失败的测试似乎没有再运行：${names}。请让它们完整运行并通过。`,
    }
  }
  const original = proof?.originalTests
  const more = doubts.length - 5
  return join([
    {
      en: 'The check passes, but only since the tests were changed:',
      zh: '检查通过了，但这是在改动测试之后：',
    },
    ...doubts.slice(0, 5).map(describeTestChange).map(bullet),
    more > 0 && bullet({ en: `and ${more} more`, zh: `另有 ${more} 处` }),
    original?.outcome === 'fail' && describeOriginalTests(original),
    {
      en: 'Restore them and fix the code. If a test really was wrong, leave it and say why; a person will judge.',
      zh: '请恢复它们并修复代码。如果测试确实有误，保留改动并说明理由，由人来判断。',
    },
  ])
}

/** Objects to a pass that the experiments found to say nothing of the change. */
export function unproven(shortfall: Shortfall, neverRun: readonly Unrun[] = []): Text {
  const { en, zh } = SHORTFALLS[shortfall]
  const places = describeUnrun(neverRun, 5)
  return join([
    {
      en: `The check passes, but ${en.replace(/^the check/, 'it')}.`,
      zh: `检查通过了，但${zh.replace(/^检查/, '它')}。`,
    },
    places !== '' && { en: `Never run: ${places}.`, zh: `从未执行：${places}。` },
    shortfall.startsWith('tests-')
      ? {
          en: 'Add a test that fails if your change is missing or wrong.',
          zh: '请补一个在改动缺失或有误时会失败的测试。',
        }
      : { en: 'Add a test of that code which the check runs.', zh: '请为这些代码补一个会被检查运行的测试。' },
    { en: 'If none can be written, say why.', zh: '如果写不了，请说明原因。' },
  ])
}

/** Objects to a pass that did not run the change. */
export function unexercised(missed: readonly Miss[]): Text {
  return join([
    { en: 'The check passes, but not on your change:', zh: '检查通过了，但运行的并不是你的改动：' },
    ...missed
      .filter(({ why }) => why !== 'not-loaded')
      .slice(0, 5)
      .map(describeMiss)
      .map(bullet),
    { en: 'Build, install or merge it so that the check runs it.', zh: '请构建、安装或合并，让检查真正运行这些改动。' },
  ])
}

/** Names the tests that fail now and did not on the base, where some old ones fail beside them. */
export function newFailures({ tests }: AssessedCheck): Text | undefined {
  if (!tests?.new.length || tests.alreadyFailing.length === 0) return undefined
  const names = tests.new
    .slice(0, 5)
    .map((name) => oneLine(name, 100))
    .join(', ')
  return { en: `These did not fail before your change: ${names}`, zh: `以下测试在你改动之前并未失败：${names}` }
}

/** What the person must mend, if a check timed out or could not start. */
export function obstacleOf({ of, check, exitCode, output }: Verification): Text | undefined {
  const command = oneLine(of.run, 100)
  if (check.reason === 'timeout') {
    return {
      en: `${command} took longer than ${of.timeout} s. If it needs more, give --timeout SECONDS, up to 3600.`,
      zh: `${command} 超过了 ${of.timeout} 秒。如需更久，请使用 --timeout 秒数（最多 3600）。`,
    }
  }
  if (check.reason !== 'missing-runner' && exitCode !== 126) return undefined
  const error = oneLine(diagnose(output, 200).error, 200)
  return {
    en: `${command} could not start (${error}). Install what is missing, or correct the command.`,
    zh: `${command} 无法启动（${error}）。请安装缺少的程序，或修正命令。`,
  }
}
