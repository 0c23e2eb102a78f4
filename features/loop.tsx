/**
 * The verification Loop: the plugin runs a check at every stop, and the agent works on until it passes.
 *
 * The person gets `/pua loop` and its form in the Options dialog, a receipt, and on headless an exit code that is 0
 * only for a real pass.
 * The model sees the Loop's rules once, and the failing part of the check's output each round.
 * Cost: one request for each failed round, and none for a pass.
 */
import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import {
  type Command,
  clip,
  join,
  type Kit,
  type Page,
  parseArguments,
  plural,
  pua,
  Refusal,
  type Session,
  type Setting,
  type Shared,
  sessionId,
  sessionOf,
  type Text,
  Type,
  type Words,
} from 'dsh-proctor/kit'
import { defaultChecks, readAllowances, readFields, soleCheck, TERM_FLAGS } from './_kit/api/index.ts'
import { parseJsonMap, printableLine, sentences } from './_kit/base/index.ts'
import { isAboutChecks } from './_kit/language/index.ts'
import {
  displayLines,
  ENDINGS,
  type Ending,
  findTestCommand,
  type ProjectCheck,
  type Terms,
} from './_kit/proof/index.ts'
import { CANCEL, DEFAULTS, type Defaults, LABELS, START } from './loop/endpoints.ts'
import { LoopForm } from './loop/form.tsx'
import { commandsOf, rules } from './loop/messages.ts'
import { begin, endRound, finish, type Loop, publish, roundOf, state } from './loop/rounds.ts'

export const settings = {
  maxIterations: {
    key: 'pua.maxIterations',
    schema: Type.Integer({ default: 10, minimum: 0, maximum: 10_000 }),
    panel: 'verification',
    label: { en: 'Loop rounds', zh: 'Loop 轮数' },
    help: { en: 'The most rounds in a Loop; 0 is unlimited.', zh: '一个 Loop 的最多轮数，0 表示不限。' },
  },
} satisfies Record<string, Setting>

const ORDER_KEYS = [
  'task',
  'verify',
  'maxIterations',
  'verificationTimeout',
  'allowTestChanges',
  'allowOldFailures',
  'proof',
] as const

/** What the person asked for, unchecked. */
type Order = Partial<Record<(typeof ORDER_KEYS)[number], unknown>>

const QUEUED: Text = { en: 'It is queued behind the current turn.', zh: '它正在排队，等待当前回合结束。' }

/** A mistyped folder would switch its check off for good. */
function warnOfStrayPaths(session: Session, { name, when = [] }: ProjectCheck): void {
  const folders = when.map((glob) => /^(?:\.?\/)?([^*?[{!(]*)[/\\]/.exec(glob)?.[1] ?? '')
  if (folders.length === 0 || folders.some((folder) => existsSync(resolve(session.cwd, folder)))) return
  const [check, folder] = [clip(name, 40), clip(folders.join(', '), 100)]
  session.notify({
    en: `The check ${check} applies only to changes in ${folder}, which does not exist. Is its "when" mistyped?`,
    zh: `检查 ${check} 只适用于 ${folder} 中的改动，但该路径不存在。它的 when 是否写错了？`,
  })
}

function announce({ terms: { checks }, max }: Loop, from: string | undefined): Text {
  if (checks.length === 0) {
    return {
      en: "Loop started with no check: the agent's own report will end it, as unverified. Use --verify for proof.",
      zh: 'Loop 已启动，但没有检查命令：将以代理自己的报告结束，结论为 unverified。如需证明请使用 --verify。',
    }
  }
  const { en, zh } = commandsOf(checks)
  return {
    en: `Loop started: ${en}${from ? ` (from ${from})` : ''} must pass, in ${max ? `at most ${plural(max, 'round')}` : 'any number of rounds'}.`,
    zh: `Loop 已启动：${zh}${from ? `（来自 ${from}）` : ' '}必须通过，${max ? `最多 ${max} 轮` : '轮数不限'}。`,
  }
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
  const allowances = readAllowances(
    order.allowTestChanges,
    order.allowOldFailures,
    names.allowTestChanges ?? 'allowTestChanges',
  )
  const proves = given<boolean>('proof', pua.proof) ?? session.get(pua.proof)
  session.follow(task)
  if (chosen !== undefined) session.settings.loadProject()
  const { checks, from } =
    chosen === undefined
      ? defaultChecks(kit, session)
      : { checks: chosen ? [soleCheck(chosen, session.get(pua.verificationTimeout))] : [] }

  for (const check of checks) warnOfStrayPaths(session, check)
  kit.host.allowSuccess(false)
  finish(session, 'cancelled')
  session.set({ [pua.enabled.key]: true })
  const terms: Terms = {
    checks: checks.map((check) => ({ ...check, timeout: seconds ?? check.timeout })),
    ordered: true,
    isAboutChecks: isAboutChecks(task),
    skipsProof: !proves,
    ...allowances,
  }
  const loop: Loop = {
    terms,
    max,
    phase: 'queued',
    rounds: 0,
    cancel: new AbortController(),
    idleRounds: 0,
    objected: new Set(),
  }
  const mustWait = session.agent.running
  session.state(state).loop = loop
  loop.messageId = session.submit(task, {
    started: () => {
      loop.phase = 'starting'
      session.checker.enforce()
      publish(session, loop)
    },
    dropped: () => session.state(state).loop === loop && finish(session, 'stopped'),
  })
  return sentences(announce(loop, from), mustWait && QUEUED)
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
  return join([phase, { en: `round ${round}`, zh: `第 ${round} 轮` }, commandsOf(loop.terms.checks)], ' · ')
}

/** Whether the session's last Loop was cut short, and the person has not written since. */
function isInterrupted(session: Session): boolean {
  const last = session.recall<{ ending: Ending; isPast?: boolean }>('loop')
  return last?.ending === 'interrupted' && !last.isPast
}

/** What the strip shows of any Loop, and the way to end it. */
function handleOf(session: Session, { terms }: Loop): Shared['queuedLoop'] {
  return {
    command: printableLine(session.say(commandsOf(terms.checks))),
    cancel: () => void finish(session, 'cancelled'),
  }
}

function serve(kit: Kit): void {
  const named = Type.Object({ sessionId: sessionId() })
  kit.rpc(DEFAULTS, named, (input): Defaults => {
    const session = sessionOf(kit, input.sessionId)
    session.settings.refreshProject()
    const { checks } = session.checker
    return {
      verify: checks.map(({ run }) => displayLines(run)).join(' && ') || (findTestCommand(session.cwd)?.command ?? ''),
      maxIterations: String(session.get(settings.maxIterations)),
      verificationTimeout:
        [...new Set(checks.map(({ timeout }) => timeout))].join(' / ') || String(session.get(pua.verificationTimeout)),
      standing: session.shared('loop') ? 'active' : session.shared('queuedLoop') && 'queued',
    }
  })
  const order = Type.Record(Type.String(), Type.String(), { maxProperties: 10 })
  kit.rpc(START, Type.Object({ sessionId: sessionId(), order }), (input) => {
    const given = Object.fromEntries(Object.entries(input.order).filter(([, typed]) => typed.trim() !== ''))
    const fields = {
      verify: pua.verify,
      maxIterations: settings.maxIterations,
      verificationTimeout: pua.verificationTimeout,
    }
    readFields(fields, (setting, key) => key in given && kit.settings.parse(setting, given[key], LABELS[key]))
    return start(kit, sessionOf(kit, input.sessionId), given)
  })
  kit.rpc(CANCEL, named, (input) => finish(sessionOf(kit, input.sessionId), 'cancelled'))
}

export function apply(kit: Kit): void {
  kit.guidance('loop', (session) => {
    const { loop } = session.state(state)
    return loop?.phase === 'running' ? [session.say(rules(loop.terms))] : []
  })
  kit.on('open', (session) => {
    if (!isInterrupted(session)) return
    session.notify({
      en: 'The Loop in this session was interrupted, and has not been resumed. Start it again with /pua loop.',
      zh: '此会话的 Loop 已中断，且不会自动恢复。可用 /pua loop 重新启动。',
    })
  })
  kit.on('settings', (session) => {
    if (!session.get(pua.enabled)) finish(session, 'off')
  })
  kit.on('human', (session) => {
    const { loop } = session.state(state)
    if (!loop && isInterrupted(session)) session.remember('loop', { ...session.recall<object>('loop'), isPast: true })
    if (loop?.phase !== 'paused') return
    Object.assign(loop, { phase: 'running', idleRounds: 0 })
    publish(session, loop)
  })
  kit.on('fact', (session, { by }) => {
    const { loop } = session.root.state(state)
    if (loop && by === 'agent') loop.acted = true
  })
  kit.on('step', (session, signal) => {
    const { loop } = session.state(state)
    return loop?.phase === 'starting' ? begin(session, loop, signal) : undefined
  })
  kit.on('stop', (session, signal) => {
    const { loop } = session.state(state)
    const isDue = loop?.phase === 'running' || loop?.phase === 'passed'
    return isDue && !session.agent.planning ? endRound(session, loop, signal) : undefined
  })
  kit.on('end', (session, how) => {
    const { loop } = session.state(state)
    if (!loop || loop.phase === 'queued' || loop.phase === 'paused') return
    if (loop.phase === 'passed') return void finish(session, 'passed')
    if (how !== 'completed') return void finish(session, how)
    // The arbiter yielded to plan mode or a goal, so the next move is the person's.
    loop.phase = 'paused'
    publish(session, loop)
  })
  kit.on('status', (session) => [{ label: { en: 'Loop', zh: 'Loop' }, value: describe(session), pua: true }])
  kit.share('loop', (session) => {
    const { loop } = session.state(state)
    if (!loop || loop.phase === 'queued' || loop.phase === 'passed') return undefined
    const { rounds, max } = loop
    const paused = loop.phase === 'paused'
    return { round: paused ? rounds : rounds + 1, max, paused, ...handleOf(session, loop) }
  })
  kit.share('queuedLoop', (session) => {
    const { loop } = session.state(state)
    return loop?.phase === 'queued' ? handleOf(session, loop) : undefined
  })
  serve(kit)
}

export const commands: Command[] = [
  {
    name: 'pua loop',
    isCommon: true,
    usage:
      '<task> [--verify "<command>"] [--max-iterations N] [--timeout SECONDS] [--allow-test-changes[=expectations]] [--allow-old-failures] [--proof off]',
    about: { en: 'Work on a task until a check passes.', zh: '持续处理任务，直到检查通过。' },
    run(input) {
      const { text, flags } = parseArguments(input.args, { ...TERM_FLAGS, 'max-iterations': 'word' })
      const order = {
        task: text,
        verify: flags.verify,
        maxIterations: flags['max-iterations'],
        verificationTimeout: flags.timeout,
        allowTestChanges: flags['allow-test-changes'],
        allowOldFailures: 'allow-old-failures' in flags,
        proof: flags.proof,
      }
      return start(input.kit, input.session, order, {
        verify: '--verify',
        maxIterations: '--max-iterations',
        verificationTimeout: '--timeout',
        allowTestChanges: '--allow-test-changes',
        proof: '--proof',
      })
    },
  },
  {
    name: 'pua loop-json',
    usage:
      '{"task": …, "verify", "maxIterations", "verificationTimeout", "allowTestChanges", "allowOldFailures", "proof"}',
    about: { en: 'Start a Loop from JSON, for scripts.', zh: '用 JSON 启动 Loop，便于脚本调用。' },
    run: (input) => start(input.kit, input.session, parseJsonMap(input.args, ORDER_KEYS)),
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

export function ui(page: Page): void {
  page.options(5, LoopForm)
}
