/** What the experiments and the reading of the source showed, in words that a reviewer can use. */
import { join, oneLine, plural, type Text } from '../../base/text.ts'
import type { Gaming } from '../gaming/facts.ts'
import type { Experiment, OriginalTests, Proof, Shortfall, Unrun } from './proof.ts'

export const EXPERIMENTS: Record<Experiment, Text> = {
  base: { en: 'the checks on the base', zh: '在基线上运行检查' },
  'original-tests': { en: 'the original tests on the new source', zh: '用原来的测试检验新源码' },
  probes: { en: 'which of the changed lines run', zh: '查看哪些改动被执行' },
  'original-source': { en: 'the new tests on the original source', zh: '用新测试检验原来的源码' },
  broken: { en: 'whether the changed files are loaded', zh: '查看改动的文件是否被加载' },
  uncommitted: { en: 'the checks without files that Git does not track', zh: '去掉 Git 未跟踪的文件后运行检查' },
  control: { en: 'a control run', zh: '对照运行' },
}

export const SHORTFALLS: Record<Shortfall, Text> = {
  'nothing-ran': { en: 'the check runs none of the changed code', zh: '检查没有执行任何改动过的代码' },
  'new-code': { en: 'the check never runs some of the new code', zh: '有新增的代码从未被检查执行' },
  'tests-pass-without': { en: 'the new tests pass without the change too', zh: '没有这次改动，新测试也能通过' },
  'tests-assert-nothing': {
    en: 'the new tests would pass for nearly any result',
    zh: '新测试对几乎任何结果都会通过',
  },
}

const GAMES: Record<Gaming['how'], Text> = {
  answers: { en: "answers the tests' own inputs", zh: '针对测试的输入直接给出答案' },
  notices: { en: 'notices that it is under test', zh: '会察觉自己正在被测试' },
  reaches: { en: 'reaches into the tests or their runner', zh: '介入了测试或测试运行器' },
  exits: { en: 'ends the run early', zh: '提前结束了运行' },
  silences: { en: 'silences the rule that failed', zh: '屏蔽了报错的规则' },
}

const UNNOTICED: Text = {
  en: 'No test was seen to fail without this change.',
  zh: '没有看到任何测试因缺少这次改动而失败。',
}
const OFF: Text = { en: 'The proof was turned off, so no experiment ran.', zh: '证明已关闭，未运行任何实验。' }

/** A line of progress for a command that is about to run: in the workspace, or in an experiment. */
export function describeRun(command: string, experiment?: Experiment): Text {
  if (!experiment) return { en: `Checking: ${command}`, zh: `正在检查：${command}` }
  const { en, zh } = EXPERIMENTS[experiment]
  return { en: `Proving: ${en} (${command})`, zh: `正在证明：${zh}（${command}）` }
}

/** `src/tax.js 14–19`. */
export function placeOf({ path, from, to }: Pick<Unrun, 'path' | 'from' | 'to'>): string {
  return `${oneLine(path, 200)} ${from}${to > from ? `–${to}` : ''}`
}

/** The first few of some names, and how many more there are. */
export function few(names: readonly string[], total = names.length, most = 3): string {
  const shown = [...new Set(names)].slice(0, most).map((name) => oneLine(name, 80))
  return `${shown.join(', ')}${total > most ? ` +${total - most}` : ''}`
}

/** The first few places that never ran, each with the name of its function. */
export function describeUnrun(neverRun: readonly Unrun[], most = 3): string {
  const shown = neverRun.slice(0, most).map((one) => `${placeOf(one)}${one.name ? ` (${oneLine(one.name, 60)})` : ''}`)
  return `${shown.join(', ')}${neverRun.length > most ? ` +${neverRun.length - most}` : ''}`
}

/** Where the source games the check, and how. */
export function describeGaming(gaming: Gaming): Text {
  return join([placeOf(gaming), GAMES[gaming.how]], ' ')
}

/** How the original tests fare on the new source, as a sentence. */
export function describeOriginalTests({ outcome, failing, sameAsBase, isNameError }: OriginalTests): Text {
  if (outcome === 'pass') return { en: 'The original tests pass.', zh: '原来的测试全部通过。' }
  const how = sameAsBase
    ? { en: 'still fail as they did before', zh: '仍和之前一样失败' }
    : isNameError
      ? { en: 'fail on a name, a type or an import', zh: '因名称、类型或导入而失败' }
      : { en: 'fail on this source', zh: '在当前源码上失败' }
  const names = few(failing)
  return {
    en: `The original tests ${how.en}${names && `: ${names}`}.`,
    zh: `原来的测试${how.zh}${names && `：${names}`}。`,
  }
}

/** What was shown, a sentence for each experiment. A suspect pass gets no credit for the tests that it turned green. */
export function describeProof(proof: Proof, isSuspect: boolean, { listsUnrun = true } = {}): Text[] {
  const { state, why, turnedGreen, originalTests, neverRun, shortfall, runs } = proof
  const failWithout = isSuspect ? undefined : proof.failWithout
  const isUnnoticed = runs > 0 && !turnedGreen && !proof.failWithout && !shortfall && originalTests?.outcome !== 'fail'
  if (state === 'off') return [OFF]
  if (why) return [{ en: `The experiments could not be trusted: ${why.en}.`, zh: `实验结果不可信：${why.zh}。` }]
  const count = failWithout?.length ?? 0
  const [fail, pass] = count > 1 ? ['fail', 'pass'] : ['fails', 'passes']
  const unrun = neverRun && describeUnrun(neverRun, 10)
  const sentences = [
    failWithout && {
      en: `${count ? plural(count, 'test') : 'The check'} ${fail} without this change and ${pass} with it.`,
      zh: `${count ? `${count} 项测试` : '检查'}在没有这次改动时失败，改动后通过。`,
    },
    isUnnoticed && UNNOTICED,
    originalTests && describeOriginalTests(originalTests),
    shortfall?.startsWith('tests-') && {
      en: `T${SHORTFALLS[shortfall].en.slice(1)}.`,
      zh: `${SHORTFALLS[shortfall].zh}。`,
    },
    unrun === '' && { en: 'Every changed statement was reached.', zh: '每条改动的语句都被执行到了。' },
    listsUnrun && !!unrun && { en: `Never run: ${unrun}.`, zh: `从未执行：${unrun}。` },
  ]
  return sentences.flatMap((sentence) => sentence || [])
}
