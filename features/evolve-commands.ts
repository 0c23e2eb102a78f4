/**
 * `/evolve`: a person reviews the evolver's patterns and proposals, and decides what the model is told.
 *
 * The model sees nothing, and has no tool that reaches these commands. Cost: none.
 */

import type { Command, CommandInput, Kit } from './_kit/api/feature.ts'
import { parseArguments, unquote } from './_kit/base/arguments.ts'
import { didYouMean, nearest } from './_kit/base/suggest.ts'
import { both, clip, join, oneLine, Refusal, say, type Text, type Words } from './_kit/base/text.ts'
import type { Cause } from './evolve/cause.ts'
import { describeEntry, describeEvaluation, describeStatus, GENERAL, isVague, when } from './evolve/describe.ts'
import { evaluate } from './evolve/evaluation.ts'
import {
  findLesson,
  findPattern,
  historyOf,
  type Lesson,
  listLessons,
  listPatterns,
  type Page,
  sightings,
} from './evolve/records.ts'
import { type Order, review } from './evolve/review.ts'
import { optionsOf } from './evolve/settings.ts'
import { type Move, movesFrom, STATUSES, type Status } from './evolve/states.ts'
import { defineLessons } from './evolve/tables.ts'
import { describeRemedy, titleOf } from './evolve/wording.ts'

const PAGE_ROWS = 50
const ROW_CHARS = 160

const OFF: Text = {
  en: 'The evolver is off (evolver.enabled), so nothing is learned or delivered.',
  zh: 'Evolver 已关闭（evolver.enabled），不会学习，也不会提供经验。',
}

const field = (en: string, zh: string, value: Words): Text => join([{ en: `${en}: `, zh: `${zh}：` }, value], '')

/** What tells apart two rows whose words are alike. */
const evidence = ({ line }: Cause): string | undefined => line && `· ${clip(line, 80)}`

/** Splits off the first word: an id, or a status. */
function split(args: string): [first: string, rest: string] {
  const [first = ''] = args.split(/\s/, 1)
  return [first, args.slice(first.length).trim()]
}

function onlyId(args: string): string {
  const [id, rest] = split(args)
  if (rest === '') return id
  const extra = clip(rest, 40)
  throw new Refusal({
    en: `Give one id and nothing after it, not "${extra}".`,
    zh: `只需给出一个 id，多出了“${extra}”。`,
  })
}

function parseStatus(typed: string): Status {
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
function paged<Row>(
  kit: Kit,
  page: string | undefined,
  read: (offset: number) => Page<Row>,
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
function describeRow(lesson: Lesson): Text {
  const { id, status, count, text, cause } = lesson
  const gist = isVague(lesson)
    ? join([titleOf(cause), { en: ' (general advice)', zh: '（泛泛的建议）' }], '')
    : both((lang) => oneLine(say(text, lang), ROW_CHARS))
  return join([id, describeStatus(status), `×${count}`, gist, evidence(cause)], '  ')
}

function describeState({ status, scope }: Lesson, workspace: string): Text {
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
function describeText({ text }: Lesson): Text {
  if (typeof text === 'string') return field('Text', '文本', text)
  return { en: `Text: ${text.en}\nIn Chinese sessions: ${text.zh}`, zh: `文本：${text.zh}\n英文会话中：${text.en}` }
}

function describeMoves({ status }: Lesson): Text | false {
  const moves = movesFrom(status)
  return moves.length > 0 && field('Next', '可执行', moves.join(', '))
}

function decide({ kit, session }: CommandInput, order: Order): Words {
  const { lesson, changed } = kit.store.transaction((sql) => review(sql, { ...order, session: session.id }))
  const state = describeState(lesson, session.workspaceId)
  const { id } = lesson
  const head = changed
    ? { en: `${id} is now ${state.en}.`, zh: `${id} 现为 ${state.zh}。` }
    : { en: `${id} is already ${state.en}; nothing changed.`, zh: `${id} 已是 ${state.zh}，没有变化。` }
  const moves = describeMoves(lesson)
  return join([head, moves && describeText(lesson), moves, !optionsOf(kit.settings).enabled && OFF])
}

function withWords(move: Move, usage: string, about: Text): Command {
  return {
    name: `evolve ${move}`,
    usage,
    about,
    run(input) {
      const [id, words] = split(input.args)
      return decide(input, { move, id, words: unquote(words) })
    },
  }
}

export function apply(kit: Kit): void {
  defineLessons(kit.store)
}

export const commands: Command[] = [
  {
    name: 'evolve list',
    usage: '[status] [--page N]',
    about: { en: 'List the proposals.', zh: '列出提案。' },
    run({ kit, args }) {
      const { text, flags } = parseArguments(args, { page: 'word' })
      const status = text ? parseStatus(text) : undefined
      const none = status
        ? { en: `No proposal is ${status}.`, zh: `没有${STATUSES[status].zh}的提案。` }
        : { en: 'There are no proposals yet.', zh: '还没有提案。' }
      return paged(
        kit,
        flags.page,
        (offset) => listLessons(kit.store, { status, offset, limit: PAGE_ROWS }),
        describeRow,
        none,
      )
    },
  },
  {
    name: 'evolve patterns',
    usage: '[--page N]',
    about: { en: 'List the patterns of failure, the most frequent first.', zh: '列出失败模式，最常见的在前。' },
    run({ kit, args }) {
      const { text, flags } = parseArguments(args, { page: 'word' })
      if (text)
        throw new Refusal({
          en: 'For one pattern, write /evolve pattern <id>.',
          zh: '查看单个模式请用 /evolve pattern <id>。',
        })
      return paged(
        kit,
        flags.page,
        (offset) => listPatterns(kit.store, { offset, limit: PAGE_ROWS }),
        ({ id, count, cause }) => join([id, `×${count}`, titleOf(cause), evidence(cause)], '  '),
        { en: 'No failure has been recorded yet.', zh: '还没有记录到失败。' },
      )
    },
  },
  {
    name: 'evolve pattern',
    usage: '<id>',
    about: { en: 'Show a pattern and where it was seen.', zh: '查看一个模式及其出现记录。' },
    run({ kit, args }) {
      const { id, cause, remedy, count, first, last, proposal, status } = findPattern(kit.store, onlyId(args))
      return join([
        join([id, titleOf(cause)], '  '),
        cause.line && field('Error', '错误', cause.line),
        field('Failures', '失败次数', `${count} (${when(first)} – ${when(last)})`),
        remedy ? field('What got past it', '解决办法', describeRemedy(remedy)) : false,
        status ? field('Proposal', '提案', join([proposal ?? '', describeStatus(status)], ' ')) : false,
        { en: 'Latest sessions:', zh: '最近的会话：' },
        ...sightings(kit.store, id).map(({ at, session, count }) => `  ${when(at)}  ×${count}  ${session}`),
      ])
    },
  },
  {
    name: 'evolve show',
    usage: '<id>',
    about: { en: 'Show a proposal with its exact text.', zh: '查看一个提案及其确切文本。' },
    run({ kit, session, args }) {
      const lesson = findLesson(kit.store, onlyId(args))
      const { id, pattern, cause, count, generation } = lesson
      const moves = describeMoves(lesson)
      const reason = !moves && historyOf(kit.store, id).at(-1)?.note
      return join([
        join([id, describeState(lesson, session.workspaceId)], '  '),
        describeText(lesson),
        isVague(lesson) && GENERAL,
        field('Pattern', '模式', join([pattern, `×${count}`, titleOf(cause)], '  ')),
        cause.line && field('Error', '错误', cause.line),
        generation > 1 && field('Earlier proposals', '此前的提案数', String(generation - 1)),
        reason ? field('Reason', '理由', reason) : moves,
      ])
    },
  },
  withWords('edit', '<id> <text>', {
    en: "Replace a proposal's text, which sends it back to pending.",
    zh: '替换提案的文本，提案将回到待审状态。',
  }),
  {
    name: 'evolve accept',
    usage: '<id>',
    about: {
      en: 'Accept a pending proposal. The model does not see it yet.',
      zh: '接受待审的提案，此时模型还看不到它。',
    },
    run: (input) => decide(input, { move: 'accept', id: onlyId(input.args) }),
  },
  {
    name: 'evolve promote',
    usage: '<id> [--here]',
    about: {
      en: 'Give an accepted lesson to later sessions; with --here, in this workspace only.',
      zh: '把已接受的经验提供给之后的会话；加 --here 则仅限此工作区。',
    },
    run(input) {
      const { text, flags } = parseArguments(input.args, { here: 'switch' })
      const scope = 'here' in flags ? input.session.workspaceId : undefined
      return decide(input, { move: 'promote', id: onlyId(text), scope })
    },
  },
  {
    name: 'evolve evaluate',
    usage: '<id>',
    about: { en: 'Compare recurrence with and without a lesson.', zh: '比较带与不带某条经验时的再现情况。' },
    run({ kit, args }) {
      const lesson = findLesson(kit.store, onlyId(args))
      const lines = describeEvaluation(evaluate(kit.store, lesson, optionsOf(kit.settings)))
      return join([`${lesson.id}  `, join(lines)], '')
    },
  },
  withWords('reject', '<id> <reason>', { en: 'Reject a proposal.', zh: '拒绝一个提案。' }),
  withWords('rollback', '<id> <reason>', {
    en: 'Withdraw a promoted lesson, from running sessions too.',
    zh: '撤回已启用的经验，对运行中的会话同样生效。',
  }),
  {
    name: 'evolve history',
    usage: '<id>',
    about: { en: "Show a proposal's audit trail.", zh: '查看提案的审计记录。' },
    run: ({ kit, args }) => join(historyOf(kit.store, findLesson(kit.store, onlyId(args)).id).map(describeEntry)),
  },
]
