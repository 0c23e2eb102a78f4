/**
 * The evolver: failures become patterns, recoveries become proposals, and the lessons that a person promotes, writes or
 * shares in the project file reach later sessions.
 *
 * The person gets proposals to review, with `/evolve` or on the settings page.
 * The model sees only promoted lessons and a trusted project file's: at the start of a session, or when their failure
 * recurs. It has no tool that reaches `/evolve`.
 * Cost: no requests; at most 400 tokens at the start, and none while there are no lessons.
 */
import {
  type Command,
  type CommandInput,
  join,
  type Kit,
  type Page,
  parseArguments,
  Refusal,
  type Text,
  unquote,
  type Words,
} from 'dsh-proctor/kit'
import { labelled, minuteOf } from './_kit/base/index.ts'
import { deliver, placeOf, type Reach, reachIn, state } from './evolve/delivery.ts'
import {
  describeEntry,
  describeEvaluation,
  describeReach,
  describeStatus,
  GENERAL,
  isVague,
  NO_FAILURES,
  NO_PROPOSALS,
  OFF,
  STILL_SHARED,
} from './evolve/describe.ts'
import { evaluate } from './evolve/evaluation.ts'
import {
  describeMoves,
  describeRow,
  describeShared,
  describeState,
  describeText,
  evidence,
  onlyId,
  PAGE_ROWS,
  paged,
  parseAddition,
  parseStatus,
  split,
} from './evolve/listing.ts'
import { CSS } from './evolve/plot.tsx'
import { addLesson } from './evolve/proposing.ts'
import { purge } from './evolve/purge.ts'
import {
  findLesson,
  findPattern,
  historyOf,
  type Lesson,
  listLessons,
  listPatterns,
  sightings,
  wasShared,
} from './evolve/records.ts'
import { type Order, review } from './evolve/review.ts'
import { serve } from './evolve/serve.ts'
import { conclude, learn } from './evolve/session.ts'
import { evolver, optionsOf } from './evolve/settings.ts'
import { share } from './evolve/share.ts'
import { type Move, STATUSES } from './evolve/states.ts'
import { LESSON_TABLES } from './evolve/tables.ts'
import { Lessons } from './evolve/views.tsx'
import { describeRemedy, titleOf } from './evolve/wording.ts'
import { workspaceOf } from './evolve/workspace.ts'

export const settings = evolver

const NO_PATTERN: Text = {
  en: 'This lesson is for no pattern, so it has no failure to count. To measure one, add it with --pattern <id>.',
  zh: '这条经验不属于任何模式，没有可统计的失败。如需评估，请在添加时加上 --pattern <id>。',
}

/** Tells whether this workspace's new sessions get a lesson that is promoted. */
function reachFor({ kit, session }: CommandInput): (lesson: Lesson) => Reach | undefined {
  let reach: ReturnType<typeof reachIn> | undefined
  return (lesson) => {
    if (lesson.status !== 'promoted') return undefined
    reach ??= reachIn(kit, placeOf(session), session.lang)
    return reach(lesson)
  }
}

function answer(input: CommandInput, { lesson, changed }: { lesson: Lesson; changed: boolean }): Words {
  const { kit, session } = input
  const state = describeState(lesson, session)
  const { id, status } = lesson
  const head = changed
    ? { en: `${id} is now ${state.en}.`, zh: `${id} 现为 ${state.zh}。` }
    : { en: `${id} is already ${state.en}; nothing changed.`, zh: `${id} 已是 ${state.zh}，没有变化。` }
  const moves = describeMoves(lesson)
  return join([
    head,
    describeReach(lesson, reachFor(input)(lesson)),
    status !== 'promoted' && wasShared(kit.store, id) && STILL_SHARED,
    moves && describeText(lesson),
    moves,
    !optionsOf(kit.settings).enabled && OFF,
  ])
}

function decide(input: CommandInput, order: Order): Words {
  return answer(
    input,
    input.kit.store.transaction((sql) => review(sql, { ...order, session: input.session.id })),
  )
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
  kit.store.define(LESSON_TABLES)
  kit.on('open', (session) => {
    session.state(state).isNew = !session.hasHistory
  })
  kit.on('fact', (session, fact) => {
    if (session.get(evolver.enabled)) learn(kit, session, fact)
  })
  kit.on('end', (session) => {
    if (!session.isSubagent && session.get(evolver.enabled)) conclude(kit, session)
  })
  kit.on('step', (session) => {
    const current = session.state(state)
    current.texts = session.get(evolver.enabled) ? deliver(kit, session) : []
    current.isNew = false
  })
  kit.guidance('lessons', (session) => session.state(state).texts)
  serve(kit)
}

export const commands: Command[] = [
  {
    name: 'evolve list',
    usage: '[status] [--page N]',
    about: { en: 'List the proposals.', zh: '列出提案。' },
    run(input) {
      const { kit, session, args } = input
      const { text, flags } = parseArguments(args, { page: 'word' })
      const status = text ? parseStatus(text) : undefined
      const none = status ? { en: `No proposal is ${status}.`, zh: `没有${STATUSES[status].zh}的提案。` } : NO_PROPOSALS
      const reach = reachFor(input)
      const rows = paged(
        kit,
        flags.page,
        (offset) => listLessons(kit.store, { status, offset, limit: PAGE_ROWS }),
        (lesson) => describeRow(lesson, reach(lesson)),
        none,
      )
      return join([rows, ...(status || flags.page ? [] : describeShared(kit, session))])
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
        NO_FAILURES,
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
        cause.line && labelled({ en: 'Error', zh: '错误' }, cause.line),
        labelled({ en: 'Failures', zh: '失败次数' }, `${count} (${minuteOf(first)} – ${minuteOf(last)})`),
        remedy ? labelled({ en: 'What got past it', zh: '解决办法' }, describeRemedy(remedy)) : false,
        status ? labelled({ en: 'Proposal', zh: '提案' }, join([proposal ?? '', describeStatus(status)], ' ')) : false,
        { en: 'Latest sessions:', zh: '最近的会话：' },
        ...sightings(kit.store, id).map(({ at, session, count }) => `  ${minuteOf(at)}  ×${count}  ${session}`),
      ])
    },
  },
  {
    name: 'evolve show',
    usage: '<id>',
    about: { en: 'Show a proposal with its exact text.', zh: '查看一个提案及其确切文本。' },
    run(input) {
      const { kit, session, args } = input
      const lesson = findLesson(kit.store, onlyId(args))
      const { id, pattern, cause, count, generation } = lesson
      const moves = describeMoves(lesson)
      const reason = !moves && historyOf(kit.store, id).at(-1)?.note
      return join([
        join([id, describeState(lesson, session)], '  '),
        describeReach(lesson, reachFor(input)(lesson)),
        describeText(lesson),
        isVague(lesson) && GENERAL,
        !cause.written && labelled({ en: 'Pattern', zh: '模式' }, join([pattern, `×${count}`, titleOf(cause)], '  ')),
        cause.line && labelled({ en: 'Error', zh: '错误' }, cause.line),
        generation > 1 && labelled({ en: 'Earlier proposals', zh: '此前的提案数' }, String(generation - 1)),
        reason ? labelled({ en: 'Reason', zh: '理由' }, reason) : moves,
      ])
    },
  },
  {
    name: 'evolve add',
    usage: '<text> [--pattern <id>]',
    about: {
      en: 'Write a lesson of your own, to accept and promote; with --pattern, for that failure.',
      zh: '撰写自己的经验，随后可接受并启用；加 --pattern 则针对该失败模式。',
    },
    run(input) {
      const { kit, session, args } = input
      const addition = { ...parseAddition(args), workspace: workspaceOf(session), session: session.id }
      return answer(
        input,
        kit.store.transaction((sql) => addLesson(sql, addition)),
      )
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
      const scope = 'here' in flags ? workspaceOf(input.session) : undefined
      return decide(input, { move: 'promote', id: onlyId(text), scope })
    },
  },
  {
    name: 'evolve share',
    usage: '<id>',
    about: {
      en: 'Write a promoted lesson into .dsh/proctor.yml, for colleagues and CI.',
      zh: '把已启用的经验写入 .dsh/proctor.yml，供同事和 CI 使用。',
    },
    run: ({ kit, session, args }) => share(kit, session, onlyId(args), session.lang),
  },
  {
    name: 'evolve evaluate',
    usage: '<id>',
    about: { en: 'Compare recurrence with and without a lesson.', zh: '比较带与不带某条经验时的再现情况。' },
    run({ kit, args }) {
      const lesson = findLesson(kit.store, onlyId(args))
      if (lesson.cause.written) return NO_PATTERN
      const { study, other, omitted } = describeEvaluation(evaluate(kit.store, lesson, optionsOf(kit.settings)))
      return join([`${lesson.id}  `, join([...study, ...other, ...omitted])], '')
    },
  },
  withWords('reject', '<id> <reason>', { en: 'Reject a proposal.', zh: '拒绝一个提案。' }),
  withWords('rollback', '<id> <reason>', {
    en: 'Withdraw a promoted lesson, from running sessions too.',
    zh: '撤回已启用的经验，对运行中的会话同样生效。',
  }),
  {
    name: 'evolve purge',
    usage: '<id>',
    about: {
      en: "Erase for good the text of a proposal or a pattern, with all that pattern's proposals.",
      zh: '永久清除一个提案或模式的文本，连同该模式的所有提案。',
    },
    run({ kit, session, args }) {
      const { isComplete, answer } = purge(kit.store, onlyId(args), session.id)
      if (!isComplete) throw new Refusal(answer)
      return answer
    },
  },
  {
    name: 'evolve history',
    usage: '<id>',
    about: { en: "Show a proposal's audit trail.", zh: '查看提案的审计记录。' },
    run: ({ kit, args }) => join(historyOf(kit.store, findLesson(kit.store, onlyId(args)).id).map(describeEntry)),
  },
]

export function ui(page: Page): void {
  page.style(CSS)
  page.block({ order: 30, title: { en: 'Lessons', zh: '经验' } }, Lessons)
}
