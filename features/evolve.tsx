/**
 * The evolver: failures become patterns and proposals, and the lessons that a person promotes reach later sessions.
 *
 * The person gets proposals to review, with `/evolve` or on the settings page.
 * The model sees promoted lessons only: at the start of a session, or when their failure recurs. It has no tool that
 * reaches `/evolve`.
 * Cost: no requests; at most 400 tokens at the start, and none while nothing is promoted.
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
  Type,
  unquote,
  type Words,
} from 'dsh-proctor/kit'
import { describeEntry, describeEvaluation, describeStatus, GENERAL, isVague, when } from './evolve/describe.ts'
import {
  type Detail,
  LESSON_PAGE,
  type LessonRow,
  MOVE,
  ONE_LESSON,
  PATTERN_PAGE,
  type PatternRow,
  PURGE,
} from './evolve/endpoints.ts'
import { evaluate } from './evolve/evaluation.ts'
import {
  describeMoves,
  describeRow,
  describeState,
  describeText,
  evidence,
  field,
  OFF,
  onlyId,
  PAGE_ROWS,
  paged,
  parseStatus,
  split,
} from './evolve/listing.ts'
import { CSS } from './evolve/plot.tsx'
import { purge } from './evolve/purge.ts'
import {
  findLesson,
  findPattern,
  historyOf,
  type Lesson,
  listLessons,
  listPatterns,
  type Pattern,
  sightings,
} from './evolve/records.ts'
import { type Order, review } from './evolve/review.ts'
import { deliver, learn, state } from './evolve/session.ts'
import { evolver, optionsOf } from './evolve/settings.ts'
import { MOVES, type Move, STATUSES } from './evolve/states.ts'
import { LESSON_TABLES } from './evolve/tables.ts'
import { Lessons } from './evolve/views.tsx'
import { describeRemedy, titleOf } from './evolve/wording.ts'

export const settings = evolver

function serve(kit: Kit): void {
  const { store } = kit
  const oneOf = <Name extends string>(names: Record<Name, unknown>) =>
    Type.Union((Object.keys(names) as Name[]).map((name) => Type.Literal(name)))
  const id = Type.String({ pattern: '^[0-9a-f]{8}$' })
  const query = Type.Object({
    offset: Type.Integer({ minimum: 0, maximum: 1e9 }),
    limit: Type.Integer({ minimum: 1, maximum: 100 }),
    search: Type.String({ maxLength: 200 }),
    status: Type.Optional(oneOf(STATUSES)),
  })
  const order = Type.Object({
    id,
    move: oneOf(MOVES),
    revision: Type.Integer(),
    words: Type.Optional(Type.String({ maxLength: 100_000 })),
    here: Type.Optional(Type.Boolean()),
  })
  const titled = (lesson: Lesson): LessonRow => ({ ...lesson, title: titleOf(lesson.cause) })

  function detailOf(lesson: Lesson): Detail {
    const evaluation = evaluate(store, lesson, optionsOf(kit.settings))
    const history = historyOf(store, lesson.id).map(describeEntry)
    return { lesson: titled(lesson), evaluation, lines: describeEvaluation(evaluation), history }
  }

  kit.rpc(LESSON_PAGE, query, (input) => {
    const { rows, total } = listLessons(store, input)
    return { total, rows: rows.map(titled) }
  })
  kit.rpc(PATTERN_PAGE, query, (input) => {
    const { rows, total } = listPatterns(store, input)
    const worded = (row: Pattern): PatternRow => ({
      ...row,
      title: titleOf(row.cause),
      seen: `${when(row.first)} – ${when(row.last)}`,
      advice: row.remedy ? describeRemedy(row.remedy) : undefined,
    })
    return { total, rows: rows.map(worded) }
  })
  kit.rpc(ONE_LESSON, Type.Object({ id }), (input) => detailOf(findLesson(store, input.id)))
  kit.rpc(PURGE, Type.Object({ id }), (input) => purge(store, input.id))
  kit.rpc(MOVE, order, ({ id, move, revision, words, here }) => {
    const scope = here ? findLesson(store, id).origin : undefined
    return detailOf(store.transaction((sql) => review(sql, { id, move, revision, words, scope })).lesson)
  })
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
  kit.store.define(LESSON_TABLES)
  kit.on('open', (session) => {
    session.state(state).isNew = !session.hasHistory
  })
  kit.on('fact', (session, fact) => {
    if (fact.by === 'agent' && session.get(evolver.enabled)) learn(kit, session, fact)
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
