/** Reads the arguments of `/evolve`, and words its lists and proposals. */
import {
  both,
  clip,
  type Found,
  join,
  type Kit,
  oneLine,
  Refusal,
  type Session,
  say,
  type Text,
  unquote,
  type Words,
} from 'dsh-proctor/kit'
import { didYouMean, folded, labelled, nearest } from '../_kit/base/index.ts'
import { PROJECT_FILE } from '../_kit/proof/index.ts'
import type { Cause } from './cause.ts'
import { lessonsIn, openingOf, placeOf, type Reach, whyLeftOut } from './delivery.ts'
import { describeStatus, isVague, OFF, UNDELIVERED } from './describe.ts'
import type { Lesson } from './records.ts'
import { optionsOf } from './settings.ts'
import { movesFrom, STATUSES, type Status } from './states.ts'
import { titleOf } from './wording.ts'
import { isHere } from './workspace.ts'

export const PAGE_ROWS = 50
const ROW_CHARS = 160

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
  const word = folded(typed)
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
export function describeRow(lesson: Lesson, reach: Reach | undefined): Text {
  const { id, status, count, text, cause } = lesson
  const gist = isVague(lesson)
    ? join([titleOf(cause), { en: ' (general advice)', zh: '（泛泛的建议）' }], '')
    : both((lang) => oneLine(say(text, lang), ROW_CHARS))
  const why = {
    off: { en: 'learning is off', zh: '学习已关闭' },
    'no-room': { en: 'the budget is full', zh: '预算已满' },
  }
  const caveat = reach && reach !== 'given' && labelled(UNDELIVERED, why[reach])
  const state = join([describeStatus(status), caveat], { en: ', but ', zh: '，但' })
  return join([id, state, !cause.written && `×${count}`, gist, evidence(cause)], '  ')
}

/** The lessons of a session's project file, each with why the model does not get it, if it does not. */
export function describeShared(kit: Kit, session: Session): Words[] {
  const { state, asks } = session.settings.readProject()
  const lessons = lessonsIn(asks)
  if (lessons.length === 0) return []
  const given = state === 'trusted' ? openingOf(kit, placeOf(session), session.lang).shared : undefined
  const heading = given
    ? { en: `In ${PROJECT_FILE}:`, zh: `${PROJECT_FILE} 中的经验：` }
    : {
        en: `In ${PROJECT_FILE}, which is ignored until you run /proctor trust:`,
        zh: `${PROJECT_FILE} 中的经验（运行 /proctor trust 之前会被忽略）：`,
      }
  const rows = lessons.slice(0, PAGE_ROWS).map((lesson) => {
    const why = given && whyLeftOut(lesson, given)
    return join([`  ${oneLine(lesson.text, ROW_CHARS)}`, why && labelled(UNDELIVERED, why)], '  · ')
  })
  return [heading, ...rows]
}

/** Reads `<text> [--pattern <id>]`. The flag is looked for only at either end, since a lesson may well name others. */
export function parseAddition(args: string): { words: string; pattern?: string } {
  const flag = /^(?:--|[—–])pattern(?:[=\s]+(\S*)|$)\s*|\s(?:--|[—–])pattern(?:[=\s]+([^\s`'"”]*))?$/.exec(args)
  if (!flag) return { words: unquote(args) }
  return { words: unquote(args.replace(flag[0], '').trim()), pattern: flag[1] ?? flag[2] ?? '' }
}

export function describeState({ status, scope }: Lesson, session: Session): Text {
  const here =
    scope && isHere(session, scope)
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
  if (typeof text === 'string') return labelled({ en: 'Text', zh: '文本' }, text)
  return { en: `Text: ${text.en}\nIn Chinese sessions: ${text.zh}`, zh: `文本：${text.zh}\n英文会话中：${text.en}` }
}

export function describeMoves({ status }: Lesson): Text | false {
  const moves = [...movesFrom(status), ...(status === 'promoted' ? ['share'] : [])]
  return moves.length > 0 && labelled({ en: 'Next', zh: '可执行' }, moves.join(', '))
}
