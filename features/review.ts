/**
 * `/pua review`: one turn in which the agent reviews code and no call of its own can change a file.
 *
 * The person gets findings, and a work tree as they left it.
 * The model sees the review's rules once, with Git's short status and file counts, and the reason for each denied call.
 * Cost: one appended message a review, and nothing outside one.
 */
import {
  type Call,
  type Command,
  clip,
  fenced,
  join,
  type Kit,
  oneLine,
  type Proposal,
  pua,
  type Receipt,
  Refusal,
  type Session,
  type Text,
  type Words,
} from 'dsh-proctor/kit'
import type { Turn } from './_kit/api/index.ts'
import { readsOnly } from './_kit/shell/index.ts'

const GIT = 'git --no-optional-locks -c core.fsmonitor=false -c core.quotepath=false -c color.status=false'
const GIT_TIMEOUT_MS = 10_000
const MAX_LINES = 20
const MAX_LINE_CHARS = 160
/** These write nothing themselves, but start turns that nobody asked for after the review. */
const DEFERS = ['create_goal', 'schedule_create', 'schedule_edit']

interface Review {
  /** The turn that is read-only. Holding the turn itself lifts the review however that turn ends. */
  turn: Turn
  /** The session whose last receipt the review starts from. Absent in a subagent. */
  subject?: string
  briefing?: string
}

const state = (): { review?: Review } => ({})

const task = (scope: string): Text =>
  scope
    ? { en: `Review this, changing nothing: ${scope}`, zh: `请只读审查以下内容，不要做任何改动：${scope}` }
    : { en: 'Review the current changes, changing nothing.', zh: '请只读审查当前的改动，不要修改任何文件。' }

const rules = (turn: number): Text => ({
  en: `[proctor] This turn (${turn}) is a read-only review: until it ends, calls that may change a file are denied, tests and builds included. Read the code and its callers. Report findings, worst first, each with file:line, what goes wrong and a fix. Keep what you saw apart from what you suspect, and say what you did not check. If you find nothing, say so.`,
  zh: `[proctor] 本回合（第 ${turn} 回合）是只读审查：结束之前，可能改动文件的调用都会被拒绝，包括测试和构建。请阅读代码及其调用方。按严重程度列出问题，每条写明 文件:行号、后果和修法。区分已确认的和推测的，并说明哪些没有检查。没有发现问题就直说。`,
})

const DELEGATED: Text = {
  en: '[proctor] You are part of a read-only review. Read and report; calls that may change a file are denied.',
  zh: '[proctor] 你正在参与只读审查。请只阅读和汇报；可能改动文件的调用都会被拒绝。',
}

const denial = (what: string): Text => ({
  en: `Denied: this review is read-only, and ${what} may change files. You can use the read and search tools, and plain commands such as git diff, log, show, status and blame, cat, grep and ls, with no redirect to a file. Put fixes, and checks worth running, in your report.`,
  zh: `已拒绝：本次审查是只读的，而 ${what} 可能改动文件。可以使用读取和搜索工具，以及 git diff、log、show、status、blame 和 cat、grep、ls 等简单命令（不能重定向到文件）。修改建议和值得运行的检查请写进报告。`,
})

function reviewOf(session: Session): Review | undefined {
  const { review } = session.state(state)
  return review?.turn.open && review.turn === session.turn ? review : undefined
}

function isReadOnly(session: Session | undefined): boolean {
  if (!session) return false
  return reviewOf(session) !== undefined || session.recall('readOnly') === true || isReadOnly(session.parent)
}

/** The part of a call that is to blame, so that the model can leave it out. */
function culprit({ tool, plan }: Call): string {
  const step = plan?.steps.find((one) => !readsOnly(one))
  if (!step) return tool
  const words = [...step.wrappers, step.path, ...step.args, ...step.writes.map((path) => `> ${path}`)]
  return `\`${oneLine(words.join(' '), 80) || tool}\``
}

/** The first of some lines as fenced text, since the repository chose them. */
function listing(title: Words, lines: readonly string[], total = lines.length): Text {
  const shown = lines.slice(0, MAX_LINES).map((line) => clip(line, MAX_LINE_CHARS))
  return join([title, shown.length > 0 && fenced([...shown, ...(total > shown.length ? ['…'] : [])].join('\n'))])
}

/** What Git says of the workspace, or nothing. A repository's own config can run programs, so Git stays in the sandbox. */
async function gitFacts(session: Session, signal: AbortSignal): Promise<Text | undefined> {
  // DSH keeps only the end of a long output, so the shell does the counting and the cutting.
  const [first, count] =
    process.platform === 'win32'
      ? [`2>$null | Select-Object -First ${MAX_LINES + 1}`, '2>$null | Measure-Object | ForEach-Object Count']
      : [`2>/dev/null | head -n ${MAX_LINES + 1}`, '2>/dev/null | wc -l']
  const git = async (args: string): Promise<string[] | undefined> => {
    const result = await session.agent.shell(`${GIT} ${args}`, GIT_TIMEOUT_MS, signal).catch(() => undefined)
    return result?.exitCode === 0 ? result.output.split(/\r?\n/).filter(Boolean) : undefined
  }
  const stray = 'ls-files --cached --ignored --exclude-standard'
  const [status, tracked, ignored, samples] = await Promise.all(
    [`status --short --branch ${first}`, `ls-files ${count}`, `${stray} ${count}`, `${stray} ${first}`].map(git),
  )
  if (!status?.[0]?.startsWith('##')) return undefined
  const [all, strays] = [Number(tracked?.[0]), Number(ignored?.[0])]
  const counts = {
    en: `Git tracks ${all} files, of which ${strays} match an ignore rule.`,
    zh: `Git 跟踪了 ${all} 个文件，其中 ${strays} 个符合忽略规则。`,
  }
  return join([
    listing('git status --short:', status),
    !Number.isNaN(all + strays) && listing(counts, samples ?? [], strays),
  ])
}

function lastChanges(kit: Kit, subject: string): Text | undefined {
  const receipt = kit.store.latest<Receipt>('receipt', subject, 1)[0]?.data
  if (!receipt?.changedCount) return undefined
  const { verdict, changed, changedCount } = receipt
  const title = { en: `The last receipt (${verdict}) lists these changes:`, zh: `上一份回执（${verdict}）列出的改动：` }
  return listing(
    title,
    changed.map(({ path, how }) => `${how} ${path}`),
    changedCount,
  )
}

const READ_ONLY: Text = { en: 'A review may not change anything.', zh: '审查期间不得改动任何内容。' }

export function apply(kit: Kit): void {
  // Stored, because DSH unloads an idle subagent and brings it back for its next message.
  kit.on('open', (session) => {
    if (!session.hasHistory && isReadOnly(session.parent)) session.remember('readOnly', true)
  })
  kit.on('step', async (session, signal) => {
    const { turn } = session
    // An older subagent that the review sets to work may still be at it when the review ends.
    if (turn.requests === 1 && isReadOnly(session.parent)) session.state(state).review = { turn }
    const review = reviewOf(session)
    if (review?.subject === undefined || review.briefing !== undefined) return
    const git = await gitFacts(session, signal)
    review.briefing = session.say(join([rules(turn.number), git, lastChanges(kit, review.subject)]))
  })
  kit.guidance('review', (session) => {
    const briefing = reviewOf(session)?.briefing
    if (briefing) return [briefing]
    return session.recall('readOnly') ? [session.say(DELEGATED)] : []
  })
  kit.on('call', (session, call): Proposal | undefined => {
    if (!(call.mayWrite || DEFERS.includes(call.tool)) || !isReadOnly(session)) return undefined
    const what = culprit(call)
    return { rank: 'integrity', rule: 'read-only', summary: READ_ONLY, facts: what, text: denial(what) }
  })
}

export const commands: Command[] = [
  {
    name: 'pua review',
    isCommon: true,
    aliases: ['pua 审查', 'pua 评审', 'pua 代码审查', 'pua 只读审查'],
    usage: '[scope]',
    about: {
      en: 'Review the current changes, or a scope, in a turn that cannot change files.',
      zh: '审查当前改动或指定范围；该回合不能改动文件。',
    },
    run({ session, args }) {
      session.follow(args)
      // The review's message would resume the Loop, whose check may write and whose rounds could fix nothing.
      if (session.shared('loop')) {
        throw new Refusal({
          en: 'A review cannot start during a Loop. Let it finish, or run /pua cancel-loop.',
          zh: 'Loop 进行中，无法开始审查。请等它结束，或运行 /pua cancel-loop。',
        })
      }
      const { subject } = session
      const queued = session.agent.running
      session.set({ [pua.enabled.key]: true })
      session.submit(session.say(task(args)), {
        started: () => {
          session.state(state).review = { turn: session.turn, subject }
        },
      })
      return queued
        ? { en: 'Read-only review queued behind the current turn.', zh: '只读审查已排队，将在当前回合之后开始。' }
        : { en: 'Read-only review started.', zh: '只读审查已开始。' }
    },
  },
]
