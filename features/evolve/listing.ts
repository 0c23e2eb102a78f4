/** Reads the arguments of `/evolve`, and words its lists and proposals. */
import { both, clip, type Found, join, type Kit, oneLine, Refusal, say, type Text, type Words } from 'dsh-proctor/kit'
import { didYouMean, nearest } from '../_kit/base/index.ts'
import type { Cause } from './cause.ts'
import { describeStatus, isVague } from './describe.ts'
import type { Lesson } from './records.ts'
import { optionsOf } from './settings.ts'
import { movesFrom, STATUSES, type Status } from './states.ts'
import { titleOf } from './wording.ts'

export const PAGE_ROWS = 50
const ROW_CHARS = 160

export const OFF: Text = {
  en: 'The evolver is off (evolver.enabled), so nothing is learned or delivered.',
  zh: 'Evolver 已关闭（evolver.enabled），不会学习，也不会提供经验。',
}

export const field = (en: string, zh: string, value: Words): Text => join([{ en: `${en}: `, zh: `${zh}：` }, value], '')

/** What tells apart two rows whose words are alike. */
export const evidence = ({ line }: Cause): string | undefined => line && `· ${clip(line, 80)}`

/** Splits off the first word: an id, or a status. */
export function split(args: string): [first: string, rest: string] {
  const [first = ''] = args.split(/\s/, 1)
  return [first, args.slice(first.length).trim()]
}

export function onlyId(args: string): string {
  const [id, rest] = split(args)
  if (rest === '') return id
  const extra = clip(rest, 40)
  throw new Refusal({
    en: `Give one id and nothing after it, not "${extra}".`,
    zh: `只需给出一个 id，多出了“${extra}”。`,
  })
}

export function parseStatus(typed: string): Status {
  const word = typed.normalize('NFKC').toLowerCase()
  const names = Object.keys(STATUSES) as Status[]
  const status = /^roll(?:ed)?[ -]?back$/.test(word)
    ? 'superseded'
    : names.find((name) => name === word || STATUSES[name].zh === word)
  if (status) return status
  const problem = {
    en: `There is no status "${clip(typed, 40)}". The statuses are ${names.join(', ')}.`,
    zh: `没有“${clip(typed, 40)}”这个状态。可用：${names.join('、')}。`,
  }
  throw new Refusal(join([problem, didYouMean(nearest(word, names))], ' '))
}

/** One page of rows, then how to get the next. */
export function paged<Row>(
  kit: Kit,
  page: string | undefined,
  read: (offset: number) => Found<Row>,
  row: (row: Row) => Words,
  none: Text,
): Words {
  const number = Number(page?.normalize('NFKC') ?? 1)
  if (!Number.isInteger(number) || number < 1 || number > 1e6) {
    throw new Refusal({ en: '--page takes a whole number from 1.', zh: '--page 应为从 1 开始的整数。' })
  }
  const { rows, total } = read((number - 1) * PAGE_ROWS)
  const pages = Math.ceil(total / PAGE_ROWS)
  const where = {
    en: `Page ${number} of ${pages}, ${total} in all. Add --page N for another.`,
    zh: `第 ${number} 页，共 ${pages} 页、${total} 条。加 --page N 可查看其他页。`,
  }
  return join([
    ...rows.map(row),
    total === 0 ? none : rows.length < total && where,
    !optionsOf(kit.settings).enabled && OFF,
  ])
}

/** A proposal in a list. General advice is left to `show`: the error says more. */
export function describeRow(lesson: Lesson): Text {
  const { id, status, count, text, cause } = lesson
  const gist = isVague(lesson)
    ? join([titleOf(cause), { en: ' (general advice)', zh: '（泛泛的建议）' }], '')
    : both((lang) => oneLine(say(text, lang), ROW_CHARS))
  return join([id, describeStatus(status), `×${count}`, gist, evidence(cause)], '  ')
}

export function describeState({ status, scope }: Lesson, workspace: string): Text {
  const here =
    scope === workspace
      ? { en: 'in this workspace only', zh: '仅限此工作区' }
      : { en: 'in another workspace only', zh: '仅限另一个工作区' }
  return join(
    [
      describeStatus(status),
      status === 'promoted' && (scope ? here : { en: 'in every workspace', zh: '适用于所有工作区' }),
    ],
    { en: ' ', zh: '，' },
  )
}

/** The exact text: in both languages, since a session gets its own, unless a person wrote it. */
export function describeText({ text }: Lesson): Text {
  if (typeof text === 'string') return field('Text', '文本', text)
  return { en: `Text: ${text.en}\nIn Chinese sessions: ${text.zh}`, zh: `文本：${text.zh}\n英文会话中：${text.en}` }
}

export function describeMoves({ status }: Lesson): Text | false {
  const moves = movesFrom(status)
  return moves.length > 0 && field('Next', '可执行', moves.join(', '))
}
