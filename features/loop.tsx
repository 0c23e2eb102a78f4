/**
 * The verification Loop: the plugin runs a check at every stop, and the agent works on until it passes.
 *
 * The person gets `/pua loop` and its form in the Options dialog, a receipt, and on headless an exit code that is 0
 * only for a real pass.
 * The model sees the Loop's rules once, and the failing part of the check's output each round.
 * Cost: one request for each failed round, and none for a pass.
 */

import { relative, resolve } from 'node:path'
import {
  Badge,
  Button,
  type Call,
  type Command,
  call,
  Disclosure,
  type Endpoint,
  Field,
  type FieldProps,
  join,
  type Kit,
  Note,
  type OptionsProps,
  oneLine,
  type Page,
  type Proposal,
  parseArguments,
  pua,
  Refusal,
  Row,
  type Session,
  type Setting,
  sessionId,
  sessionOf,
  type Text,
  Type,
  useAction,
  useData,
  type Words,
} from 'dsh-proctor/kit'
import { type ReactNode, useState } from 'react'
import { describeFailure, type Verification } from './_kit/api/index.ts'
import { digest, fileKind, parseJsonMap, peekText } from './_kit/base/index.ts'
import {
  type Changes,
  describeWeakening,
  ENDINGS,
  type Ending,
  findTestCommand,
  type Verdict,
  type Weakening,
} from './_kit/proof/index.ts'
import { onlyLooks, resolvePath } from './_kit/shell/index.ts'
import { settingsChanged } from './_kit/ui/index.ts'

export const settings = {
  maxIterations: {
    key: 'pua.maxIterations',
    schema: Type.Integer({ default: 10, minimum: 0, maximum: 10_000 }),
    panel: 'verification',
    label: { en: 'Loop rounds', zh: 'Loop 轮数' },
    help: { en: 'The most rounds in a Loop; 0 is unlimited.', zh: '一个 Loop 的最多轮数，0 表示不限。' },
  },
} satisfies Record<string, Setting>

const STALL_ROUNDS = 3
const OUTPUT_CHARS = 1600

/** What the person asked for, unchecked. */
type Order = Partial<Record<'task' | 'verify' | 'maxIterations' | 'verificationTimeout' | 'allowTestChanges', unknown>>

interface Loop {
  /** Empty when the agent's own report ends the Loop. */
  command: string
  max: number
  timeout: number
  allowTestChanges: boolean
  phase: 'queued' | 'starting' | 'running' | 'paused'
  messageId?: string
  rounds: number
  cancel: AbortController
  greenAtStart: boolean
  /** The latest check, and the source that it ran on. */
  last?: Verification
  changes?: Changes
  idleRounds: number
  /** A digest of each document that the agent has written, and whether this round added to them. */
  documents: Set<string>
  documented?: boolean
  /** The objections already made; none is made twice. */
  objected: Set<'suspect' | 'blocker'>
}

const state = (): { loop?: Loop } => ({})

const rules = (command: string): Text => ({
  en: `[proctor] A verification Loop is running. ${command ? `Each time you stop, I run \`${command}\`, and the work ends when it passes. Fix the cause; do not weaken the tests.` : 'It has no check, so say plainly when the whole task is done.'} If you need the user, ask. If you cannot go on, end with a line "Blocked: <the cause and your evidence>".`,
  zh: `[proctor] 验证 Loop 正在运行。${command ? `你每次停下，我都会运行 \`${command}\`，通过才算结束。请修复根因，不要削弱测试。` : '它没有检查命令，整个任务完成后请明确说明。'}需要用户时直接提问。确实无法继续，请以一行“受阻：<原因和证据>”结尾。`,
})

const GREEN: Text = {
  en: 'The check passed before you began, so it does not prove this task. Finish the task, then say that it is done.',
  zh: '检查在你开始之前就已通过，不能证明这项任务。请完成任务，然后明确说明已完成。',
}
const UNFINISHED: Text = {
  en: 'Carry on with the task, and say when it is done.',
  zh: '请继续完成任务，完成后明确说明。',
}
const NO_CHANGE: Text = {
  en: 'Nothing changed and the result is the same. Read the failure and try another approach.',
  zh: '没有任何改动，结果也一样。请细读报错，换一种方法。',
}
const RETHINK: Text = {
  en: 'Several rounds have failed. Reread the task, list new hypotheses, and test the likeliest first.',
  zh: '已连续多轮未通过。请重读任务，列出新的假设，先验证最可能的一个。',
}
const NO_CAUSE: Text = {
  en: 'You gave no concrete cause for stopping. Try another route, or end with "Blocked: <the cause and your evidence>".',
  zh: '你没有给出停下的具体原因。请换一条路再试，或以“受阻：<原因和证据>”结尾。',
}

const suspect = (found: readonly Weakening[]): Text =>
  join([
    {
      en: 'The check passes, but only since existing tests were changed:',
      zh: '检查通过了，但这是在改动现有测试之后：',
    },
    ...found.slice(0, 5).map((weakening) => join(['- ', describeWeakening(weakening)], '')),
    {
      en: 'Restore them and fix the code. If a test really was wrong, leave it and say why; a person will judge.',
      zh: '请恢复它们并修复代码。如果测试确实有误，保留改动并说明理由，由人来判断。',
    },
  ])

const roundOf = ({ rounds, max }: Loop, ahead = 0): string => `${rounds + ahead}${max ? `/${max}` : ''}`

/** The verdict of a Loop that ends without a pass. */
function shortfall({ last }: Loop): Verdict {
  return last?.check.outcome === 'fail' ? 'failed' : 'unverified'
}

/** Shows how the Loop stands, in the receipt that a fault or a kill would leave. */
function publish(session: Session, loop: Loop): void {
  const { rounds, phase } = loop
  const paused = phase === 'paused'
  const ending = paused ? 'paused' : 'interrupted'
  session.work.loop = { verdict: paused ? shortfall(loop) : 'unverified', rounds, ending, changes: loop.changes }
  session.remember('loop', { ending: 'interrupted', rounds })
}

/** Ends the session's Loop, killing its check if one is running. False if there was none. */
function finish(session: Session, ending: Ending, reason?: string, verdict?: Verdict): boolean {
  const current = session.state(state)
  const { loop } = current
  if (!loop) return false
  current.loop = undefined
  loop.cancel.abort()
  const { rounds, changes } = loop
  if (loop.phase === 'queued') session.agent.withdraw(loop.messageId ?? '')
  else session.work.loop = { verdict: verdict ?? shortfall(loop), rounds, ending, reason, changes }
  session.remember('loop', { ending, rounds })
  return true
}

/** Runs the Loop's check. False if the Loop ended meanwhile. */
async function check(session: Session, loop: Loop, signal: AbortSignal): Promise<boolean> {
  try {
    const either = AbortSignal.any([signal, loop.cancel.signal])
    // What the check itself writes, such as a report, is no change by the agent.
    const untouched = session.work.changes === loop.changes
    const result = loop.command ? await session.checker.run(loop.command, loop.timeout, either) : undefined
    if (either.aborted) return false
    const { changes, blind } = session.work
    const same = result?.signature === loop.last?.signature && untouched && !blind
    // Documents may be the task itself, but notes do not move a failing suite.
    const idle = same && !(loop.documented && !result?.check.counts)
    Object.assign(loop, { last: result, changes, documented: false, idleRounds: idle ? loop.idleRounds + 1 : 0 })
    return true
  } catch (error) {
    if (!(error instanceof Refusal)) throw error
    finish(session, 'error', session.say(error.words), 'unverified')
    return false
  }
}

async function begin(session: Session, loop: Loop, signal: AbortSignal): Promise<Proposal | undefined> {
  loop.phase = 'running'
  if (!(await check(session, loop, signal)) || !loop.last) return undefined
  loop.greenAtStart = loop.last.check.outcome === 'pass'
  const text = loop.greenAtStart ? GREEN : describeFailure(loop.last, OUTPUT_CHARS)
  return { rank: 'loop', rule: 'first-check', facts: `${loop.command}: ${loop.last.check.outcome}`, text }
}

/** Judges one round, after its check: the Loop ends, pauses, or sends the agent back. */
function judge(session: Session, loop: Loop): Proposal {
  const { reply } = session
  const { last, objected } = loop
  const facts = `${roundOf(loop)} · ${last ? `${loop.command}: ${last.check.outcome}` : '-'} · ${reply.claim}`
  const end = (ending: Ending, reason?: string, verdict?: Verdict): Proposal => {
    finish(session, ending, reason, verdict)
    return { rank: 'blocker', rule: ending, facts }
  }
  const again = (rule: string, ...words: (Words | false | undefined)[]): Proposal => {
    publish(session, loop)
    const round = { en: `Loop round ${roundOf(loop, 1)}.`, zh: `Loop 第 ${roundOf(loop, 1)} 轮。` }
    return { rank: 'loop', rule, facts, text: join([round, ...words]) }
  }
  const capped = loop.max > 0 && loop.rounds >= loop.max
  const passed = last?.check.outcome === 'pass'
  const done = reply.claim === 'done'

  if (reply.tag?.kind === 'abort') return end('blocked', reply.blocker?.text)
  if (passed && reply.tag?.kind !== 'pause' && (done || !loop.greenAtStart)) {
    const weakened = loop.allowTestChanges ? [] : session.work.weakenings()
    if (weakened.length === 0) return end('passed', undefined, 'verified')
    if (capped || objected.has('suspect')) return end('suspect', undefined, 'suspect')
    objected.add('suspect')
    return again('suspect', suspect(weakened))
  }
  if (!last && done) return end('reported')
  if (reply.claim === 'question' && !capped) {
    loop.phase = 'paused'
    publish(session, loop)
    return { rank: 'blocker', rule: 'paused', facts }
  }
  const quitting = reply.claim === 'gave-up'
  if (quitting && (reply.blocker?.evidence || reply.blocker?.declared || capped || objected.has('blocker'))) {
    return end('blocked', reply.blocker?.text)
  }
  if (capped) return end('cap')
  if (loop.idleRounds >= STALL_ROUNDS) return end('stalled')
  if (quitting) objected.add('blocker')
  if (!last || passed) return again('unfinished', passed ? GREEN : UNFINISHED, quitting && NO_CAUSE)
  const advice = quitting ? NO_CAUSE : loop.idleRounds > 0 ? NO_CHANGE : loop.rounds % 3 === 0 && RETHINK
  return again('check-failed', describeFailure(last, OUTPUT_CHARS), advice)
}

/** The check for a Loop that names none, and where it comes from. */
function defaultCheck(session: Session): { command: string; from?: Words } {
  const project = session.settings.loadProject()
  if (project.state === 'broken' && project.problem) {
    throw new Refusal(join([project.problem, { en: 'Fix it, or give --verify.', zh: '请修正它，或使用 --verify。' }]))
  }
  const command = session.get(pua.verify)
  return command ? { command, from: pua.verify.key } : (findTestCommand(session.cwd) ?? { command })
}

function start(kit: Kit, session: Session, order: Order, names: Record<string, string> = {}): Words {
  const { task } = order
  if (typeof task !== 'string' || !task.trim()) {
    const example = '/pua loop "Fix the failing tests" --verify "npm test"'
    throw new Refusal({ en: `A Loop needs a task, as in ${example}`, zh: `Loop 需要一个任务，例如 ${example}` })
  }
  if (session.isSubagent || session.agent.hasGoal) {
    throw new Refusal({
      en: 'A Loop cannot run in a subagent or beside an active /goal. Pause or clear the goal first.',
      zh: 'Loop 不能在子代理中或与进行中的 /goal 同时运行。请先暂停或清除目标。',
    })
  }
  const given = <T,>(key: keyof Order, setting: Setting): T | undefined =>
    order[key] == null ? undefined : (kit.settings.parse(setting, order[key], names[key] ?? key) as T)
  const max = given<number>('maxIterations', settings.maxIterations) ?? session.get(settings.maxIterations)
  const seconds = given<number>('verificationTimeout', pua.verificationTimeout)
  const chosen = given<string>('verify', pua.verify)
  session.follow(task)
  if (chosen !== undefined) session.settings.loadProject()
  const { command, from } = chosen === undefined ? defaultCheck(session) : { command: chosen }

  kit.host.allowSuccess(false)
  finish(session, 'cancelled')
  session.set({ [pua.enabled.key]: true })
  const loop: Loop = {
    command,
    max,
    timeout: seconds ?? session.get(pua.verificationTimeout),
    allowTestChanges: order.allowTestChanges === true,
    phase: 'queued',
    rounds: 0,
    cancel: new AbortController(),
    greenAtStart: false,
    idleRounds: 0,
    documents: new Set(),
    objected: new Set(),
  }
  session.state(state).loop = loop
  loop.messageId = session.submit(task, {
    started: () => {
      loop.phase = 'starting'
      loop.changes = session.work.changes
      session.checker.enforce()
      publish(session, loop)
    },
    dropped: () => session.state(state).loop === loop && finish(session, 'stopped'),
  })
  const source = from ? session.say(from) : ''
  return command
    ? {
        en: `Loop started: ${command}${source && ` (from ${source})`} must pass, in ${max ? `at most ${max}` : 'any number of'} rounds.`,
        zh: `Loop 已启动：${command}${source ? `（来自 ${source}）` : ' '}必须通过，${max ? `最多 ${max} 轮` : '轮数不限'}。`,
      }
    : {
        en: "Loop started with no check: the agent's own report will end it, as unverified. Use --verify for proof.",
        zh: 'Loop 已启动，但没有检查命令：将以代理自己的报告结束，结论为 unverified。如需证明请使用 --verify。',
      }
}

function describe(session: Session): Words {
  const { loop } = session.state(state)
  if (!loop) {
    const last = session.recall<{ ending: Ending }>('loop')
    const none = { en: 'none', zh: '无' }
    return last
      ? join([none, { en: ' (the last: ', zh: '（上一个：' }, ENDINGS[last.ending], { en: ')', zh: '）' }], '')
      : none
  }
  if (loop.phase === 'queued') return { en: 'queued behind the current turn', zh: '排队中，等待当前回合结束' }
  const round = roundOf(loop, loop.phase === 'paused' ? 0 : 1)
  const phase = loop.phase === 'paused' ? ENDINGS.paused : { en: 'running', zh: '运行中' }
  return join([phase, { en: `round ${round}`, zh: `第 ${round} 轮` }, loop.command], ' · ')
}

/** What a Loop would use for each field left empty, and whether one is under way. */
interface Defaults {
  verify: string
  maxIterations: string
  verificationTimeout: string
  active: boolean
}

const EMPTY = { task: '', verify: '', maxIterations: '', verificationTimeout: '', allowTestChanges: 'false' }

const NO_CHECK: Text = {
  en: "With no command, the agent's own report ends the Loop, as unverified.",
  zh: '没有命令时，Loop 以代理自己的报告结束，结论为未验证。',
}

const DEFAULTS: Endpoint<Defaults, { sessionId: string }> = 'loop.defaults'
const START: Endpoint<Words, { sessionId: string; order: Record<string, string> }> = 'loop.start'
const CANCEL: Endpoint<boolean, { sessionId: string }> = 'loop.cancel'

/** The text of each document that a call names as one to write, by absolute path. The workspace does not follow them. */
function documentsOf(session: Session, { path, plan, mayWrite }: Call): [string, string | undefined][] {
  const named = plan?.steps.flatMap((step) =>
    [...step.writes, ...(onlyLooks(step) ? [] : step.args)].map((typed) => resolvePath(step.dir, typed)),
  )
  const files = (mayWrite ? (named ?? [path ?? '']) : []).map((file) => resolve(session.cwd, file))
  return files
    .filter((file) => fileKind(relative(session.cwd, file)) === 'document')
    .map((file) => [file, peekText(file)])
}

export function apply(kit: Kit): void {
  kit.guidance('loop', (session) => {
    const { loop } = session.state(state)
    return loop?.phase === 'running' ? [session.say(rules(oneLine(loop.command, 200)))] : []
  })
  kit.on('open', (session) => {
    if (session.recall<{ ending: Ending }>('loop')?.ending !== 'interrupted') return
    session.notify({
      en: 'The Loop in this session was interrupted, and has not been resumed. Start it again with /pua loop.',
      zh: '此会话的 Loop 已中断，且不会自动恢复。可用 /pua loop 重新启动。',
    })
  })
  kit.on('settings', (session) => void (session.get(pua.enabled) || finish(session, 'off')))
  kit.on('human', (session) => {
    const { loop } = session.state(state)
    if (loop?.phase !== 'paused') return
    Object.assign(loop, { phase: 'running', idleRounds: 0 })
    publish(session, loop)
  })
  kit.on('fact', (session, { call }) => {
    const { loop } = session.root.state(state)
    if (!loop) return
    const known = loop.documents.size
    for (const document of documentsOf(session, call)) loop.documents.add(digest(document))
    loop.documented ||= loop.documents.size > known
  })
  kit.on('step', (session, signal) => {
    const { loop } = session.state(state)
    return loop?.phase === 'starting' ? begin(session, loop, signal) : undefined
  })
  kit.on('stop', async (session, signal) => {
    const { loop } = session.state(state)
    if (loop?.phase !== 'running' || session.agent.planning) return undefined
    if (!(await check(session, loop, signal))) return { rank: 'cancel', rule: 'cancelled', facts: loop.command }
    loop.rounds++
    return judge(session, loop)
  })
  kit.on('end', (session, how) => {
    const { loop } = session.state(state)
    if (!loop || loop.phase === 'queued' || loop.phase === 'paused') return
    if (how !== 'completed') return void finish(session, how)
    // The arbiter yielded to plan mode or a goal, so the next move is the person's.
    loop.phase = 'paused'
    publish(session, loop)
  })
  kit.on('status', (session) => [{ label: { en: 'Loop', zh: 'Loop' }, value: describe(session), pua: true }])
  kit.share('loop', (session) => {
    const { loop } = session.state(state)
    if (!loop || loop.phase === 'queued') return undefined
    const { rounds, max, command } = loop
    const paused = loop.phase === 'paused'
    const cancel = (): void => void finish(session, 'cancelled')
    return { round: paused ? rounds : rounds + 1, max, command: oneLine(command, 200), paused, cancel }
  })

  const named = Type.Object({ sessionId: sessionId() })
  kit.rpc(DEFAULTS, named, (input) => {
    const session = sessionOf(kit, input.sessionId)
    session.settings.refreshProject()
    return {
      verify: session.get(pua.verify) || (findTestCommand(session.cwd)?.command ?? ''),
      maxIterations: String(session.get(settings.maxIterations)),
      verificationTimeout: String(session.get(pua.verificationTimeout)),
      active: session.shared('loop') !== undefined,
    }
  })
  const order = Type.Record(Type.String(), Type.String(), { maxProperties: 10 })
  kit.rpc(START, Type.Object({ sessionId: sessionId(), order }), (input) => {
    const given = Object.fromEntries(Object.entries(input.order).filter(([, typed]) => typed.trim() !== ''))
    return start(kit, sessionOf(kit, input.sessionId), {
      ...given,
      allowTestChanges: given.allowTestChanges === 'true',
    })
  })
  kit.rpc(CANCEL, named, (input) => finish(sessionOf(kit, input.sessionId), 'cancelled'))
}

export const commands: Command[] = [
  {
    name: 'pua loop',
    usage: '<task> [--verify "<command>"] [--max-iterations N] [--timeout SECONDS] [--allow-test-changes]',
    about: { en: 'Work on a task until a check passes.', zh: '持续处理任务，直到检查通过。' },
    run(input) {
      const kinds = {
        verify: 'value',
        'max-iterations': 'word',
        timeout: 'word',
        'allow-test-changes': 'switch',
      } as const
      const { text, flags } = parseArguments(input.args, kinds)
      const order = {
        task: text,
        verify: flags.verify,
        maxIterations: flags['max-iterations'],
        verificationTimeout: flags.timeout,
        allowTestChanges: 'allow-test-changes' in flags,
      }
      return start(input.kit, input.session, order, {
        verify: '--verify',
        maxIterations: '--max-iterations',
        verificationTimeout: '--timeout',
      })
    },
  },
  {
    name: 'pua loop-json',
    usage: '{"task": …, "verify", "maxIterations", "verificationTimeout", "allowTestChanges"}',
    about: { en: 'Start a Loop from JSON, for scripts.', zh: '用 JSON 启动 Loop，便于脚本调用。' },
    run: (input) =>
      start(
        input.kit,
        input.session,
        parseJsonMap(input.args, ['task', 'verify', 'maxIterations', 'verificationTimeout', 'allowTestChanges']),
      ),
  },
  {
    name: 'pua cancel-loop',
    aliases: ['pua-cancel-loop'],
    about: { en: 'Cancel the Loop and kill its check. Changes stay.', zh: '取消 Loop 并终止其检查，已做的改动保留。' },
    run: ({ session }) =>
      finish(session, 'cancelled')
        ? { en: 'Loop cancelled.', zh: 'Loop 已取消。' }
        : { en: 'No Loop is running.', zh: '当前没有运行中的 Loop。' },
  },
  {
    name: 'pua teardown-all',
    about: { en: 'Cancel the Loop in every session of this DSH process.', zh: '取消此 DSH 进程中所有会话的 Loop。' },
    run({ kit }) {
      const count = [...kit.sessions.values()].filter((session) => finish(session, 'cancelled')).length
      return { en: `Loops cancelled: ${count}.`, zh: `已取消 ${count} 个 Loop。` }
    },
  },
]

function LoopForm({ sessionId, running, activity, close }: OptionsProps): ReactNode {
  const defaults = useData(DEFAULTS, { sessionId }, activity).value
  const [order, setOrder] = useState(EMPTY)
  const action = useAction()
  if (!defaults) return null

  const field = (key: keyof typeof EMPTY, props: Omit<FieldProps, 'value' | 'onChange'>): ReactNode => (
    <Field {...props} value={order[key]} onChange={(typed) => setOrder({ ...order, [key]: typed })} />
  )
  const send = (request: () => Promise<unknown>) => (): unknown =>
    action.run(async () => {
      await request()
      settingsChanged()
      close()
    })
  const { active } = defaults
  return (
    <Disclosure
      card
      open={active}
      title={{ en: 'Start or cancel a Loop', zh: '启动或取消 Loop' }}
      summary={active && <Badge tone="info" text={{ en: 'under way', zh: '进行中' }} />}
    >
      {field('task', { kind: 'area', label: { en: 'Task', zh: '任务' } })}
      {field('verify', {
        kind: 'line',
        label: { en: 'Command that must pass', zh: '必须通过的命令' },
        placeholder: defaults.verify,
        help: defaults.verify ? undefined : NO_CHECK,
      })}
      {field('maxIterations', {
        kind: 'number',
        label: { en: 'Most rounds (0 is unlimited)', zh: '最多轮数（0 表示不限）' },
        placeholder: defaults.maxIterations,
      })}
      {field('verificationTimeout', {
        kind: 'number',
        label: { en: 'Seconds for each check', zh: '每次检查的秒数' },
        placeholder: defaults.verificationTimeout,
      })}
      {field('allowTestChanges', {
        kind: 'switch',
        label: { en: 'The task may change existing tests', zh: '允许任务改动现有测试' },
      })}
      <Note tone="bad" text={action.refusal} />
      <Row end>
        <Button
          kind="danger"
          label={{ en: 'Cancel Loop', zh: '取消 Loop' }}
          // A Loop may be queued behind the running turn.
          disabled={action.busy || !(active || running)}
          onClick={send(() => call(CANCEL, { sessionId }))}
        />
        <Button
          kind="primary"
          label={{ en: 'Start Loop', zh: '启动 Loop' }}
          disabled={action.busy || order.task.trim() === ''}
          onClick={send(() => call(START, { sessionId, order }))}
        />
      </Row>
    </Disclosure>
  )
}

export function ui(page: Page): void {
  page.options(5, LoopForm)
}
