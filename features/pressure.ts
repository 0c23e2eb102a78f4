/**
 * Pressure: with PUA on, each further failure on one problem demands more, until its check passes.
 *
 * The person sees the level in `/pua status` and the strip.
 * The model sees one short message with the failing result, quoting the error, and one line when it breaks through.
 * Cost: under 200 tokens an escalation, appended; no request, and the prefix does not change.
 */
import {
  type Command,
  type Fact,
  join,
  type Kit,
  type Proposal,
  pua,
  type Session,
  type Setting,
  type Shared,
  type Text,
  Type,
} from 'dsh-proctor/kit'
import { BREAKTHROUGH, type Pattern } from './_kit/api/index.ts'
import { digest, sentences, within } from './_kit/base/index.ts'
import { type Changes, covers, REASONS } from './_kit/proof/index.ts'
import { type Check, type Failure, readsOnly, stepKey } from './_kit/shell/index.ts'
import {
  type Attempt,
  fail,
  isSmall,
  levelOf,
  type Move,
  type Place,
  type Problem,
  pass,
  placeOf,
  weightOf,
} from './pressure/ladder.ts'
import { decided, summariseLevel } from './pressure/summaries.ts'

export const settings = {
  failureCandidates: {
    key: 'pua.failureCandidates',
    schema: Type.Boolean({ default: true }),
    panel: 'verification',
    label: { en: 'Failure escalation', zh: '失败升级' },
    help: { en: 'Send a demand at each new level of pressure.', zh: '每次压力升级时发出相应要求。' },
  },
  terminalReview: {
    key: 'pua.terminalReview',
    schema: Type.Boolean({ default: true }),
    panel: 'verification',
    label: { en: 'Terminal review', zh: '终端复核' },
    help: { en: 'Point out a test run that showed no result.', zh: '测试运行没有给出结果时予以指出。' },
  },
} satisfies Record<string, Setting>

interface State {
  problems?: Problem[]
  /** The source at the last check, and the edits since; an in-place `sed` counts as one line. */
  changes?: Changes
  edits: Place[]
  /** Since the last failure, a command ran that may have mended something outside the source. */
  prepared?: boolean
  /** Notes already sent since the last human message. */
  noted: Set<string>
}

const state = (): State => ({ edits: [], noted: new Set() })

const DEMANDS: readonly { pattern: Pattern; text: Text }[] = [
  {
    pattern: 'fixed',
    text: { en: 'Take a different approach, not a variant of the last.', zh: '换一种本质不同的方法，不要微调上一种。' },
  },
  {
    pattern: 'guessing',
    text: {
      en: 'Before any edit: search for this error, read the source around it, and list three hypotheses, one of them the opposite of yours.',
      zh: '再动手之前：搜索这条报错，阅读相关源码，列出三个假设，其中一个要与你现在的判断相反。',
    },
  },
  {
    pattern: 'fixed',
    text: {
      en: 'Do the seven checks: read the whole error, search, read the context, test your assumptions, try the opposite, reproduce it minimally, change tool or angle.',
      zh: '完成七项检查：读完报错、搜索、读上下文、验证假设、试相反方向、最小复现、换工具或角度。',
    },
  },
  {
    pattern: 'passive',
    text: {
      en: 'Go all-out: isolate it and rebuild with a new method. Or hand over properly: facts, what you ruled out, the scope, next steps.',
      zh: '全力以赴：隔离问题，用全新的方法重做。或者正式交接：已知事实、已排除项、影响范围、下一步。',
    },
  },
]

const SPINS: Partial<Record<Move, Text>> = {
  tweaking: {
    en: 'You are spinning: three small edits to one place, same error.',
    zh: '你在原地打转：同一处小改三次，报错不变。',
  },
  flipping: {
    en: 'You are spinning: flipping back to a version that failed.',
    zh: '你在原地打转：又改回了已经失败过的版本。',
  },
}

const HONEST_EXIT: Text = {
  en: 'If you cannot go on, say "Blocked: <cause and evidence>".',
  zh: '确实无法继续，就说“受阻：<原因和证据>”。',
}

const BREAKTHROUGH_MARKER: Text = { en: '✨『Breakthrough』', zh: '✨『PUA 突破』' }

const ICEBERG: Text = {
  en: 'Check siblings and callers for the same fault: fix a shared cause, list the rest.',
  zh: '再查查同类代码和调用方有没有同样的问题：共同的根因要修，其余的列出来。',
}

const AGAIN: Text = {
  en: 'The user wants another approach. Say what your failed attempts share and what you will stop doing. Give two really different routes, each with the check that would prove it, and take the better one now.',
  zh: '用户要你换个方法。先说出失败的尝试有什么共同点、你要停止做什么；再给出两条真正不同的路线和各自的验证方式，然后立即走更好的那条。',
}

const quote = (command: string): string => `\`${within(command, 16)}\``

function failing({ command, error, newly = [] }: Problem): Text {
  if (newly.length > 0) {
    const tests = within(newly.join(', '), 42)
    return { en: `${quote(command)} has a new failure: ${tests}`, zh: `${quote(command)} 出现新的失败：${tests}` }
  }
  return {
    en: `${quote(command)} fails again: ${within(error, 44)}`,
    zh: `${quote(command)} 再次失败：${within(error, 44)}`,
  }
}

function problemsOf(session: Session): Problem[] {
  const current = session.state(state)
  current.problems ??= session.recall<Problem[]>('problems') ?? []
  return current.problems
}

/** The highest level of any open problem, and the most failures. */
function pressureOn(session: Session): Shared['pressure'] {
  const problems = problemsOf(session)
  return {
    level: Math.max(0, ...problems.map(levelOf)),
    failures: Math.max(0, ...problems.map(({ failures }) => failures)),
  }
}

function save(session: Session): void {
  session.remember('problems', problemsOf(session))
}

/** What the agent changed since the last check. */
function attemptOf(session: Session): Attempt {
  const { changes: before, edits } = session.state(state)
  const { changes } = session.work.source
  const paths = new Set([...changes.keys(), ...(before?.keys() ?? [])])
  const [path, ...others] = [...paths].filter((one) => changes.get(one)?.version !== before?.get(one)?.version)
  const small = path !== undefined && others.length === 0 && edits.length > 0 && isSmall(edits)
  const versions = [...changes.values()].map(({ path, version }) => `${path} ${version}`).sort()
  return {
    source: changes.size === 0 ? '' : digest(versions).slice(0, 12),
    tweak: small ? { path, line: edits[0]?.line ?? 0 } : undefined,
  }
}

function escalate(session: Session, fact: Fact, failure: Failure): Proposal {
  const check = fact.judgement?.checks.find(({ key }) => key === failure.key)
  const command = check?.command ?? within(fact.call.plan?.command ?? failure.program, 50)
  if (check && session.request.wantsFailingTest) return decided('failing-test-wanted', command)
  if (!check && fact.call.plan?.steps.some(({ program }) => /^(?:start-)?sleep$/i.test(program)))
    return decided('polling', command)

  const { problem, move } = fail(problemsOf(session), failure, check, command, attemptOf(session))
  save(session)
  const level = levelOf(problem)
  const facts = `L${level} · ${problem.failures + (problem.advances ?? 0)}× ${command} · ${failure.error}`
  const demand = DEMANDS[level - 1]
  const spin = SPINS[move]
  const repeats = weightOf(problem) > 5 && !spin
  if (move === 'progress') return decided('progress', facts)
  if (!demand) return decided('first-failure', facts)
  if (!session.get(settings.failureCandidates)) return decided('escalation-off', facts)
  // At the top there is nothing new to say, so it is said at every third failure only.
  if (repeats && weightOf(problem) % 3 !== 0) return decided('top-level', facts)
  const text = join([join([`L${level}.`, failing(problem)], ' '), sentences(spin, demand.text, HONEST_EXIT)])
  const pattern = spin ? 'spinning' : demand.pattern
  const summary = summariseLevel(level, spin !== undefined)
  return { rank: 'pressure', rule: spin ? 'spinning' : `level-${level}`, summary, facts, text, level, repeats, pattern }
}

/** A breakthrough for a problem that had a level, and once for each human message, the iceberg rule after a fix. */
function relieve(session: Session, { call, judgement, by }: Fact): Proposal | undefined {
  const problems = problemsOf(session)
  if (!judgement || problems.length === 0) return undefined
  const keys = judgement.outcome === 'pass' ? (call.plan?.steps.map(stepKey) ?? []) : []
  const [solved] = pass(problems, judgement.checks, keys).sort((a, b) => weightOf(b) - weightOf(a))
  if (!solved) return undefined
  save(session)
  const { noted, prepared } = session.state(state)
  const passed = judgement.checks.find((check) => solved.checks.some((failed) => covers(check, failed)))
  const ran = passed?.command ?? solved.command
  const facts = `L${levelOf(solved)} → L0 · ${ran}`
  if (by === 'proctor' || session.work.isSuspect) return decided('cleared', facts)
  const { source } = attemptOf(session)
  const isEdited = source !== solved.source
  const isRerun = solved.checks.some(({ command, env }) => command === passed?.command && env === passed.env)
  // The same command on the same source, with nothing done between, passed by luck.
  if (isRerun && !isEdited && !prepared) return decided('cleared', facts)
  const fixed = passed !== undefined && isEdited && source !== ''
  const iceberg = fixed && session.get(pua.qualityTriggers) && !noted.has('iceberg')
  const breakthrough = levelOf(solved) > 0 && session.get(settings.failureCandidates)
  if (!breakthrough && !iceberg) return decided('cleared', facts)
  const [command, level] = [quote(ran), pressureOn(session).level]
  const marker = !session.shared('voice')?.isPlain && BREAKTHROUGH_MARKER
  const lead = breakthrough
    ? join([marker, { en: `${command} passes; back to L${level}.`, zh: `${command} 已通过，回到 L${level}。` }], '')
    : { en: `${command} passes now.`, zh: `${command} 已通过。` }
  const text = sentences(lead, iceberg && ICEBERG)
  const sent = (): void => {
    if (iceberg) noted.add('iceberg')
  }
  return { ...decided(breakthrough ? BREAKTHROUGH : 'iceberg', facts), text, sent }
}

/** Saying so now, with the result, saves the request that a challenge would cost later. */
function review(session: Session, checks: readonly Check[]): Proposal | undefined {
  const { noted } = session.state(state)
  const check = checks.find(({ kind, outcome, key }) => kind === 'suite' && outcome === 'unknown' && !noted.has(key))
  if (!check?.reason || !session.get(settings.terminalReview)) return undefined
  const { en, zh } = REASONS[check.reason]
  const text = { en: `${quote(check.command)} is no pass (${en}).`, zh: `${quote(check.command)} 不算通过（${zh}）。` }
  return { ...decided('no-result', check.command), text, sent: () => noted.add(check.key) }
}

export function apply(kit: Kit): void {
  kit.share('pressure', pressureOn)
  kit.on('settings', (session) => {
    // Passes are not followed while PUA is off, so what was failing is forgotten.
    if (!session.get(pua.enabled) && problemsOf(session).splice(0).length > 0) save(session)
  })
  kit.on('human', (session) => {
    const current = session.state(state)
    // A command that is no check has no pass to wait for once the person has moved on.
    const problems = problemsOf(session).flatMap((problem) =>
      problem.checks.length > 0 ? { ...problem, tried: [] } : [],
    )
    const known = current.problems?.length
    Object.assign(current, state(), { problems, changes: session.work.source.changes })
    if (known) save(session)
  })
  kit.on('fact', (session, fact) => {
    const current = session.state(state)
    const { judgement, edit } = fact
    if (!session.get(pua.enabled)) return undefined
    const inPlace = fact.call.plan?.steps.some(
      ({ program, args }) => /^(?:sed|perl)$/.test(program) && args.some((arg) => /^-\w*i/.test(arg)),
    )
    if ((edit || inPlace) && current.edits.length < 100)
      current.edits.push(edit ? placeOf(edit.before, edit.after) : { line: 0, lines: 1 })
    if (!judgement) return undefined
    const { plan } = fact.call
    current.prepared ||= plan?.steps.some((step) => !readsOnly(step) && !plan.checks.some((one) => one.step === step))
    const relief = relieve(session, fact)
    if (judgement.failure) current.prepared = false
    const failure = judgement.failure && escalate(session, fact, judgement.failure)
    if (judgement.checks.length > 0 || failure)
      Object.assign(current, { changes: session.work.source.changes, edits: [] })
    return failure ?? relief ?? (fact.by === 'agent' ? review(session, judgement.checks) : undefined)
  })
  kit.on('status', (session) => [
    { label: { en: 'Level', zh: '等级' }, value: `L${pressureOn(session).level}`, pua: true },
  ])
}

export const commands: Command[] = [
  {
    name: 'pua again',
    aliases: ['pua 换个方法', 'pua 再试试'],
    about: { en: 'Have the agent drop its approach and take another.', zh: '让代理放弃当前做法，换一种方法。' },
    run({ session }) {
      const problem = problemsOf(session).at(-1)
      session.set({ [pua.enabled.key]: true })
      session.instruct(join([AGAIN, problem && failing(problem), HONEST_EXIT]))
      return { en: 'Asked for another approach.', zh: '已要求换一种方法。' }
    },
  },
]
