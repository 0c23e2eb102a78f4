/**
 * The first-request router: it reads the first task and the session's model, and sets how the work begins.
 *
 * The person gets a `[godmode]` line on stderr, and `/router` to see the reasons or overrule them.
 * The model sees a working stance in the system prompt, a fast or deep guide after the task, and only the core tools
 * until its first call. Cost: those few lines, one change of the cached prefix, and no request.
 */
import type { TLiteral, TString, TUnion } from '@sinclair/typebox'
import {
  type Command,
  type CommandInput,
  clip,
  join,
  type Kit,
  pua,
  Refusal,
  type Session,
  type Setting,
  say,
  type Text,
  Type,
  unquote,
  type Words,
} from 'dsh-proctor/kit'
import { didYouMean, folded, labelled, nearest, sentences } from './_kit/base/index.ts'
import { readTask, type Task } from './_kit/language/index.ts'
import { type Complexity, complexityOf } from './router/complexity.ts'
import { ANCHORED, FLASH, GUIDES, RETIRED, STANCES } from './router/text.ts'

const CHOICES = {
  mode: ['auto', 'on', 'off'],
  stance: ['react', 'spec', 'weak', 'mixed'],
  guide: ['fast', 'deep'],
} as const

const oneOf = <const Word extends string>(words: readonly Word[]): TUnion<TLiteral<Word>[]> =>
  Type.Union(
    words.map((word) => Type.Literal(word)),
    { default: 'auto' },
  ) as TUnion<TLiteral<Word>[]>

const NAMES = {
  auto: '自动',
  on: '开启',
  off: '关闭',
  react: 'react（构建）',
  spec: 'spec（修复）',
  weak: 'weak（模型自选）',
  mixed: 'mixed（兼顾）',
  fast: 'fast（快速）',
  deep: 'deep（深入）',
}

const choicesAmong = (words: readonly (keyof typeof NAMES)[]) => () =>
  words.map((value) => ({ value, label: { en: value, zh: NAMES[value] } }))

const ownText = (name: string, label: Text): Setting<TString> => ({
  key: `router.${name}`,
  schema: Type.String({ default: '', maxLength: 8192 }),
  panel: 'router',
  label,
  help: { en: 'Your own text, used as written. Empty keeps ours.', zh: '你自己的文本，原样使用；留空则使用内置文本。' },
})

export const settings = {
  mode: {
    key: 'router.mode',
    schema: oneOf(CHOICES.mode),
    choices: choicesAmong(CHOICES.mode),
    panel: 'router',
    label: { en: 'Router', zh: '路由' },
    help: {
      en: 'Whether the router runs at all. auto is on in the headless profile only.',
      zh: '是否启用路由。“自动”表示仅在无界面（headless）运行时开启。',
    },
  },
  stance: {
    key: 'router.stance',
    schema: oneOf(['auto', ...CHOICES.stance]),
    choices: choicesAmong(['auto', ...CHOICES.stance]),
    panel: 'router',
    label: { en: 'Stance', zh: '入手方式' },
    help: {
      en: 'react builds, spec repairs, weak lets the model choose, mixed does both. auto goes by model and task.',
      zh: 'react 偏构建，spec 偏修复，weak 由模型自选，mixed 两者兼顾；“自动”按模型和任务决定。',
    },
  },
  guide: {
    key: 'router.guide',
    schema: oneOf(['auto', ...CHOICES.guide]),
    choices: choicesAmong(['auto', ...CHOICES.guide]),
    panel: 'router',
    label: { en: 'Guide', zh: '引导' },
    help: { en: 'auto is deep for a complex task, else fast.', zh: '“自动”表示复杂任务用 deep，其余用 fast。' },
  },
  persona: ownText('persona', { en: 'Persona', zh: '人设' }),
  fastGuide: ownText('fastGuide', { en: 'Fast guide', zh: '快速引导' }),
  deepGuide: ownText('deepGuide', { en: 'Deep guide', zh: '深入引导' }),
} satisfies Record<string, Setting>

type Stance = (typeof CHOICES.stance)[number]
type Guide = (typeof CHOICES.guide)[number]
type Overrides = Partial<Record<keyof typeof CHOICES, string>>

/** What a session remembers across restarts. */
interface Route {
  task?: Complexity & { length: number }
  /** Absent if a request went out before any task, since the stance must not change afterwards. */
  intent?: Task['intent']
  anchored?: boolean
  /** The person has moved on from the routed task. */
  past?: boolean
  retired?: boolean
  /** What the latest request was sent with. */
  sent?: { model: string; stance: Stance; guide: Guide | 'none' }
}

/** The latest assembly's model and whether it hid tools, and whether the model has yet to hear of a retirement. */
const state = (): { model: string; narrowed?: boolean; owed?: boolean } => ({ model: '' })

const BY_INTENT = { build: 'react', fix: 'spec', other: 'weak' } as const
const ALWAYS_SHOWN = ['exit_plan_mode', 'ask_user_question']
const FILE_TOOLS: Record<Stance, readonly string[]> = {
  react: ['read', 'write', 'edit'],
  weak: ['read', 'write', 'edit'],
  spec: ['read', 'edit', 'glob', 'grep'],
  mixed: ['read', 'write', 'edit', 'glob', 'grep'],
}

const INTENTS: Record<Task['intent'], Text> = {
  build: { en: 'the task builds something', zh: '任务是构建' },
  fix: { en: 'the task repairs something', zh: '任务是修复' },
  other: { en: 'the task neither builds nor repairs', zh: '任务既非构建也非修复' },
}
const CHOSEN: Text = { en: 'your choice', zh: '由你指定' }
const UNREAD: Text = { en: 'no task was captured', zh: '未捕获到任务' }

const isFlash = (model: string): boolean => /flash/i.test(model)

function usualStance(model: string, { intent = 'other' }: Route): Stance {
  return isFlash(model) ? 'weak' : BY_INTENT[intent]
}

function usualGuide({ task }: Route): Guide | 'none' {
  return !task ? 'none' : task.complex ? 'deep' : 'fast'
}

/** The tools of a first request. Code Mode, and a preset with none of the core tools, keep all of theirs. */
export function coreTools(tools: readonly string[], stance: Stance): string[] {
  const shell = tools.includes('pwsh') ? 'pwsh' : 'bash'
  const core = [shell, ...FILE_TOOLS[stance], ...(tools.includes('edit') ? [] : ['str_replace_editor'])]
  if (tools.includes('run_code') || !tools.some((tool) => core.includes(tool))) return [...tools]
  return tools.filter((tool) => core.includes(tool) || ALWAYS_SHOWN.includes(tool))
}

/** Reads `[on|off|auto] [mode] [guide] [--] [task]`. The switch counts only in first place: tasks begin with "on". */
export function readOverrides(args: string): { overrides: Overrides; task: string } {
  const overrides: Overrides = {}
  let rest = args
  for (;;) {
    const [typed = ''] = rest.split(/\s/, 1)
    const word = folded(typed)
    const kinds = (rest === args ? ['mode', 'stance', 'guide'] : ['stance', 'guide']) as (keyof Overrides)[]
    const kind = kinds.find((one) => !overrides[one] && CHOICES[one].some((choice) => choice === word))
    const after = rest.slice(typed.length).trim()
    if (!kind) {
      const near = nearest(word, Object.values(CHOICES).flat())
      if (rest !== args && !(near && after === '')) return { overrides, task: unquote(word === '--' ? after : rest) }
      const usage = Object.values(CHOICES).map((words) => `[${words.join('|')}]`)
      const problem = {
        en: `"${clip(typed, 40)}" does not fit /router ${usage.join(' ')} [prompt].`,
        zh: `“${clip(typed, 40)}”不符合 /router ${usage.join(' ')} [prompt]。`,
      }
      throw new Refusal(join([problem, near !== word && didYouMean(near)], ' '))
    }
    overrides[kind] = word
    rest = after
  }
}

const routeOf = (session: Session): Route => session.recall<Route>('route') ?? {}
const update = (session: Session, change: Route): void =>
  void session.remember('route', { ...routeOf(session), ...change })

function isOn(kit: Kit, session: Session): boolean {
  const mode = session.get(settings.mode)
  return !session.isSubagent && (mode === 'auto' ? kit.host.headless : mode === 'on')
}

function stanceOf(session: Session): Stance {
  const chosen = session.get(settings.stance)
  return chosen === 'auto' ? usualStance(session.state(state).model, routeOf(session)) : chosen
}

function guideOf(session: Session): Guide | 'none' {
  const chosen = session.get(settings.guide)
  return chosen === 'auto' ? usualGuide(routeOf(session)) : chosen
}

/** The guide in force. One that was picked for the first task ends with it; one that the person chose stands. */
function standingGuide(session: Session): Guide | undefined {
  const { past, retired } = routeOf(session)
  const guide = guideOf(session)
  if (guide === 'none' || (guide === 'fast' && retired)) return undefined
  return past && session.get(settings.guide) === 'auto' ? undefined : guide
}

function personaOf(session: Session): Words {
  const stance = stanceOf(session)
  const flash = stance === 'weak' && isFlash(session.state(state).model)
  return session.get(settings.persona) || sentences(STANCES[stance], flash && FLASH)
}

/** A lead's first move is to delegate, which no core tool does. */
const leads = (session: Session): boolean => session.get(pua.enabled) && session.shared('voice')?.leads === true

/** Brings back every tool. A call that DSH or another plugin rejects reaches no hook, so the reply counts too. */
function unlock(session: Session, called = session.turn.usedTools): void {
  if (called && routeOf(session).anchored) update(session, { anchored: false })
}

function summary({ task, sent }: Route): string {
  return `taskLen=${task?.length ?? 0} complex=${task?.complex ?? false} guide=${sent?.guide} mode=${sent?.stance}`
}

function switchOf(kit: Kit, session: Session): Text {
  const on = isOn(kit, session) ? { en: 'on', zh: '开启' } : { en: 'off', zh: '关闭' }
  if (session.isSubagent) return join([on, { en: ' (subagents are not routed)', zh: '（子代理不参与路由）' }], '')
  const chosen = [settings.mode, settings.stance, settings.guide].flatMap((setting) => {
    const { value } = session.settings.lookup(setting.key)
    return value === 'auto' && setting !== settings.mode ? [] : `${setting.key} = ${value}`
  })
  return join([on, { en: ` (${chosen.join(', ')})`, zh: `（${chosen.join('，')}）` }], '')
}

/** The latest decision and its reasons. */
function explain(route: Route): Words {
  const { task, intent, sent } = route
  if (!sent) return { en: 'No request has been routed yet.', zh: '还没有路由过任何请求。' }
  const { model, stance, guide } = sent
  const line = (label: Text, ...parts: (Words | false | undefined)[]): Text =>
    labelled(label, join(parts, { en: '; ', zh: '；' }))
  const flash = isFlash(model) && { en: `${model} is a Flash model`, zh: `${model} 是 Flash 模型` }
  const size = task?.complex
    ? { en: 'the task is complex', zh: '任务复杂' }
    : { en: 'the task is simple', zh: '任务简单' }
  const retired = guide === 'fast' && route.retired && { en: 'retired after a failure', zh: '已因失败而撤下' }
  const tools = route.anchored
    ? { en: 'the core tools, until the first call', zh: '首次调用前仅显示核心工具' }
    : { en: 'all', zh: '全部' }
  return join([
    line({ en: 'Last decision', zh: '最近的决定' }, summary(route)),
    line(
      { en: `Mode ${stance}`, zh: `模式 ${stance}` },
      stance !== usualStance(model, route) ? CHOSEN : flash || (intent ? INTENTS[intent] : UNREAD),
    ),
    line(
      { en: `Guide ${guide}`, zh: `引导 ${guide}` },
      guide !== usualGuide(route) ? CHOSEN : task ? size : UNREAD,
      retired,
    ),
    !!task?.reasons.length && line({ en: 'Words that decided', zh: '判断依据' }, ...task.reasons),
    line({ en: 'Tools', zh: '工具' }, tools),
  ])
}

const heading = ({ kit, session }: CommandInput): Text => labelled(settings.mode.label, switchOf(kit, session))

function status(input: CommandInput): Words {
  const { kit, session } = input
  if (session.isSubagent) return heading(input)
  const earlier = session.subject !== session.id && kit.store.values(`session:${session.subject}`).route
  return join([heading(input), explain(earlier || routeOf(session))])
}

function overrule(input: CommandInput): Words {
  const { kit, session, args } = input
  const { overrides, task } = readOverrides(args)
  if (session.isSubagent) throw new Refusal(heading(input))
  // Choosing a mode or a guide would do nothing while the router is off.
  if (!isOn(kit, session)) overrides.mode ??= 'on'
  session.follow(task)
  session.set(Object.fromEntries(Object.entries(overrides).map(([name, value]) => [`router.${name}`, value])))
  if (overrides.guide) update(session, { retired: false })
  if (task) session.submit(task)
  const oneRun = {
    en: 'A headless run is a session of its own: put a task after the override, or save a default with /proctor config.',
    zh: '每次无界面运行都是独立会话：请在覆盖项后写上任务，或用 /proctor config 保存默认值。',
  }
  return join([heading(input), kit.host.headless && !task && oneRun])
}

export function apply(kit: Kit): void {
  /** Retires the fast guide, and says whether it was in force. A Loop's opening check fails before any attempt. */
  function retire(session: Session): boolean {
    const attempted = session.turn.usedTools || session.turn.text !== ''
    if (!attempted || !isOn(kit, session) || standingGuide(session) !== 'fast') return false
    update(session, { retired: true })
    return true
  }

  kit.on('human', (session, text) => {
    const { task, sent, past } = routeOf(session)
    if (task && !past && session.turn.requests === 0 && session.agent.hasReplied) update(session, { past: true })
    if (task || !isOn(kit, session) || text.trim() === '') return
    const read = readTask(text)
    const opening = sent ? {} : { intent: read.intent, anchored: !session.agent.hasReplied }
    update(session, { task: { length: text.length, ...complexityOf(read) }, ...opening })
  })
  kit.on('assemble', (session, draft) => {
    const current = session.state(state)
    const offered = draft.tools.length
    current.model = draft.model
    unlock(session)
    if (isOn(kit, session) && routeOf(session).anchored && !leads(session)) {
      draft.tools = coreTools(draft.tools, stanceOf(session))
    }
    current.narrowed = draft.tools.length < offered
  })
  kit.section('router', 5, (session) => (isOn(kit, session) ? say(personaOf(session), session.promptLang) : undefined))
  kit.on('step', (session) => {
    const { model, narrowed } = session.state(state)
    // Tools that the model has seen are never taken away.
    unlock(session, !narrowed)
    if (!isOn(kit, session)) return
    const before = routeOf(session)
    const sent = { model, stance: stanceOf(session), guide: guideOf(session) }
    if (JSON.stringify(sent) !== JSON.stringify(before.sent)) update(session, { sent })
    const line = summary(routeOf(session))
    if (line !== summary(before)) kit.host.print(`[godmode] ${line}`)
  })
  kit.guidance('router', (session) => {
    if (!isOn(kit, session)) return []
    const { narrowed, owed } = session.state(state)
    const guide = standingGuide(session)
    const text = guide && (session.get(settings[`${guide}Guide`]) || GUIDES[guide])
    return [text, narrowed && ANCHORED, owed && RETIRED].flatMap((words) =>
      words ? `[proctor] ${say(words, session.promptLang)}` : [],
    )
  })
  kit.on('call', (session) => unlock(session, true))
  kit.on('fact', (session, { judgement }) => {
    if (judgement?.outcome === 'fail' && judgement.role !== 'probe' && retire(session)) session.state(state).owed = true
  })
  kit.on('instruction', (session, { rank, rule }) =>
    rank === 'pressure' && rule !== 'no-result' && retire(session) ? RETIRED : undefined,
  )
  kit.on('end', (session) => {
    unlock(session)
    session.state(state).owed = false
  })
  kit.on('status', (session) => {
    const route = routeOf(session)
    const value = join([switchOf(kit, session), isOn(kit, session) && route.sent && summary(route)], ' · ')
    return [{ label: settings.mode.label, value }]
  })
}

export const commands: Command[] = [
  {
    name: 'router',
    usage: '[on|off|auto] [react|spec|weak|mixed] [fast|deep] [prompt]',
    about: {
      en: 'Show the routing decision and its reasons, or override it for this session.',
      zh: '查看路由决定及其理由，或为本会话覆盖它。',
    },
    run: (input) => (input.args ? overrule(input) : status(input)),
  },
  { name: 'router status', about: { en: 'The same as /router alone.', zh: '与单独的 /router 相同。' }, run: status },
  {
    name: 'router reset',
    about: { en: "Drop this session's router overrides.", zh: '清除本会话的路由覆盖设置。' },
    run(input) {
      input.session.set(Object.fromEntries(Object.values(settings).map(({ key }) => [key, null])))
      return heading(input)
    },
  },
]
