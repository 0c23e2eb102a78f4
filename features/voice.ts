/**
 * PUA's voice: its rules, a mode of working, and a flavor (a tone and a method) that changes when the work is stuck.
 *
 * The person gets `/pua <mode>`, `/pua flavor`, `/pua ding`, `pua.fidelity`, and flavors of their own from YAML files.
 * The model sees one system section, which changes only with a setting; the tool `pua_reference` for the rest; the
 * flavor once, as an appended message; and a marker or a switch line with each instruction.
 * Cost: tokens by fidelity and mode, no requests, and nothing while PUA is off.
 */
import {
  type Command,
  type CommandInput,
  join,
  type Kit,
  pua,
  type Session,
  type Setting,
  say,
  type Text,
  Type,
  unquote,
  type Words,
} from 'dsh-proctor/kit'
import { labelled, sentences } from './_kit/base/index.ts'
import { readTask } from './_kit/language/index.ts'
import {
  AUTO_NAMES,
  BUILT_IN_FLAVORS,
  describeFlavor,
  type Flavor,
  flavorFolder,
  markerOf,
  NONE,
  NONE_NAMES,
  namesOf,
  readFlavors,
} from './voice/flavors.ts'
import { chainFor, FALLBACK, ROUTES } from './voice/routes.ts'
import { MODE, MODES, type Mode, promptFor, reference } from './voice/rulebook.ts'

export const settings = {
  fidelity: {
    key: 'pua.fidelity',
    schema: Type.String({ default: 'balanced' }),
    choices: () => [
      { value: 'lean', label: { en: 'Lean', zh: '精简' }, aliases: ['精简'] },
      { value: 'balanced', label: { en: 'Balanced', zh: '均衡' }, aliases: ['均衡'] },
      { value: 'full', label: { en: 'Full', zh: '完整' }, aliases: ['完整'] },
    ],
    panel: 'prompt',
    label: { en: 'Fidelity', zh: '提示词详略' },
    help: {
      en: "How much of this plugin's rulebook is in every request. The checks in code are the same at each level.",
      zh: '每次请求带上本插件规则手册的多少内容。各档位下，程序的检查完全相同。',
    },
  },
  mode: {
    key: 'pua.mode',
    schema: Type.String({ default: 'pua' }),
    choices: () => Object.entries(MODES).map(([value, { label, aliases }]) => ({ value, label, aliases })),
    panel: 'voice',
    label: MODE,
    help: { en: 'A way of working or speaking, added to the rules.', zh: '在规则之上附加的工作方式或口吻。' },
  },
  flavor: {
    key: 'pua.flavor',
    schema: Type.String({ default: 'auto' }),
    choices: (home) => [
      { value: 'auto', label: { en: 'Auto', zh: '自动' }, aliases: AUTO_NAMES },
      { value: NONE, label: { en: 'None', zh: '无' }, aliases: NONE_NAMES },
      ...readFlavors(home).flavors.map((flavor) => ({
        value: flavor.id,
        label: join([flavor.emoji, flavor.name], ' '),
        aliases: namesOf(flavor),
      })),
    ],
    panel: 'voice',
    label: { en: 'Flavor', zh: '味道' },
    help: {
      en: 'A tone and a method. Auto picks one for the task and moves on when it fails; a locked one keeps its tone. None leaves only the gate and pressure.',
      zh: '一种语气加一套方法。“自动”按任务选择，屡次失败后更换；锁定后语气保持不变；“无”只保留质询和压力。',
    },
  },
} satisfies Record<string, Setting>

/** Where the session's flavor stands. It is kept across restarts. */
interface Route {
  /** The locked flavor that `moves` were made under; absent on Auto. */
  locked?: string
  /** The flavor that Auto began the task with; absent until there has been a real task. */
  start?: string
  /** The flavors moved to since the task began, in order. */
  moves: string[]
  /** The latest move was announced in its short form. */
  brief?: boolean
}

/** The flavor that speaks, and the one whose method is in use. They differ only when a locked flavor has moved. */
interface Voice {
  speaker: Flavor
  guide: Flavor
  route: Route
}

/** How many messages from before PUA was turned on may still decide the first flavor. */
const MAX_UNROUTED = 5
/** From this many failures, a mode that has a last word says it. */
const L5_FAILURES = 6

const isOn = (session: Session): boolean => session.get(pua.enabled)
const isPlain = (session: Session): boolean => session.get(settings.flavor) === NONE

const state = (): { unrouted: string[] } => ({ unrouted: [] })

const INTRODUCTION = /\[proctor\] (?:Flavor: |味道：)/
const DROPPED: Text = {
  en: '[proctor] The flavor is off: drop its tone and its markers.',
  zh: '[proctor] 味道已关闭：不要再用它的语气和标记。',
}

const vanished = (id: string): Text => ({
  en: `The flavor "${id}" is no longer available, so Auto is used. /pua flavor lists the others.`,
  zh: `味道“${id}”已不可用，改用“自动”。/pua flavor 可列出其他味道。`,
})

function builtIn(id: string): Flavor | undefined {
  return BUILT_IN_FLAVORS.find((flavor) => flavor.id === id)
}

/** The standing text for the conversation. */
function introduce({ speaker, guide }: Voice, withSteps: boolean): Text {
  const head = join([{ en: '[proctor] Flavor: ', zh: '[proctor] 味道：' }, markerOf(speaker)], '')
  return sentences(head, describeFlavor({ ...guide, tone: speaker.tone }, withSteps))
}

/** The announcement of the latest move. */
function switchLine({ speaker, guide, route }: Voice): Text {
  const head = join([{ en: '🔄『Switch』', zh: '🔄『方法论切换』' }, markerOf(speaker)], '')
  const tone = speaker === guide ? guide.tone : undefined
  const method = route.brief ? guide.motto : describeFlavor({ ...guide, tone }, false)
  return sentences(head, method)
}

function modeOf(session: Session): Mode | undefined {
  const mode = MODES[session.get(settings.mode)]
  return mode?.delegates && session.isSubagent ? undefined : mode
}

/** The locked flavor, if there is one and its file is still there. */
function lockOf(kit: Kit, session: Session): Flavor | undefined {
  const id = session.get(settings.flavor)
  if (id === 'auto' || id === NONE) return undefined
  const flavor = builtIn(id) ?? readFlavors(kit.host.home).flavors.find((one) => one.id === id)
  if (!flavor) session.notify(vanished(id))
  return flavor
}

/** The route, after taking in a change of lock and the messages that have not been routed yet. */
function routeOf(session: Session, locked: string | undefined): Route {
  const known = session.recall<Route>('flavor') ?? { moves: [] }
  const messages = session.state(state).unrouted.splice(0)
  // A message that asks for nothing that is known may be the first task, but is not taken for a new one.
  const task = messages.map(readTask).findLast(({ wants, cue }) => wants !== 'errand' && (cue || !known.start))
  if (!task && locked === known.locked) return known
  // A method that has not failed is kept, so a new task only makes the ones that did available again.
  const kept = known.locked ? known.start : (known.moves.at(-1) ?? known.start)
  const route = { locked, start: kept ?? (task && (task.topic ? ROUTES[task.topic] : FALLBACK)), moves: [] }
  session.remember('flavor', route)
  return route
}

/** Undefined with the flavor `none`, and on Auto until there is a real task. */
function voiceOf(kit: Kit, session: Session): Voice | undefined {
  if (isPlain(session)) return undefined
  const lock = lockOf(kit, session)
  const route = routeOf(session, lock?.id)
  const guide = builtIn(route.moves.at(-1) ?? '') ?? lock ?? builtIn(route.start ?? '')
  return guide && { speaker: lock ?? guide, guide, route }
}

/** The flavor for status lines. */
function describe(kit: Kit, session: Session): Words {
  if (isPlain(session)) return { en: NONE, zh: `${NONE}（无）` }
  const voice = (isOn(session) || lockOf(kit, session)) && voiceOf(kit, session)
  if (!voice) return { en: 'auto', zh: '自动' }
  const { speaker, guide, route } = voice
  const borrowed = speaker !== guide && { en: `method of ${guide.id}`, zh: `方法借自 ${guide.id}` }
  const how = route.locked ? { en: 'locked', zh: '已锁定' } : { en: 'auto', zh: '自动' }
  return join([join([speaker.id, markerOf(speaker)], ' '), how, borrowed], ' · ')
}

function list({ kit, session }: CommandInput): Words {
  const { flavors, problems } = readFlavors(kit.host.home)
  const folder = flavorFolder(kit.host.home)
  return join([
    labelled(settings.flavor.label, describe(kit, session)),
    ...flavors.map((flavor) => join([flavor.id, markerOf(flavor), flavor.method], ' ')),
    {
      en: `Lock one with /pua flavor <name>, unlock with /pua flavor auto, or have none with /pua flavor none. Your own go in ${folder}`,
      zh: `用 /pua flavor <名称> 锁定，用 /pua flavor auto 解锁，用 /pua flavor none 去掉味道。自定义味道放在 ${folder}`,
    },
    ...problems.map((problem) => join(['!', problem], ' ')),
  ])
}

export function apply(kit: Kit): void {
  kit.section('pua', 10, (session) =>
    isOn(session)
      ? say(promptFor(session.get(settings.fidelity), modeOf(session), isPlain(session)), session.promptLang)
      : undefined,
  )
  kit.mount(isOn, (session) =>
    session.agent.addTool({
      name: 'pua_reference',
      description: 'Read PUA rules, flavors and modes. path: list, index or a file. section: a heading or its start.',
      parameters: Type.Object({ path: Type.String(), section: Type.Optional(Type.String()) }),
      run: (args) => reference(kit.host.home, args, session.lang, isPlain(session)),
    }),
  )
  kit.on('instruction', (session, { level }) =>
    level === 4 && (session.shared('pressure')?.failures ?? 0) >= L5_FAILURES ? modeOf(session)?.last : undefined,
  )
  kit.on('status', (session) => {
    const id = session.get(settings.mode)
    const fidelity = session.get(settings.fidelity)
    const named = settings.fidelity.choices().find(({ value }) => value === fidelity)?.label.zh ?? fidelity
    return [
      { label: settings.mode.label, value: join([id, MODES[id]?.label], ' · '), pua: true },
      { label: settings.fidelity.label, value: { en: fidelity, zh: named } },
    ]
  })
  kit.share('voice', (session) => {
    const mode = session.get(settings.mode)
    return {
      flavor: session.get(settings.flavor),
      mode,
      leads: MODES[mode]?.delegates === true,
      isPlain: isPlain(session),
    }
  })

  kit.on('human', (session, text) => {
    const { unrouted } = session.state(state)
    // A word put in mid-turn, an answer to a paused Loop and a message under pressure all belong to the task in hand.
    const sameTask =
      session.turn.requests > 0 || (session.shared('loop')?.round ?? 1) > 1 || session.shared('pressure')?.level
    if (!sameTask && unrouted.push(text) > MAX_UNROUTED) unrouted.shift()
    if (!isOn(session) || session.isSubagent) return
    for (const problem of readFlavors(kit.host.home).problems) session.notify(problem)
  })

  kit.guidance('flavor', (session) => {
    if (!isOn(session)) return []
    const voice = voiceOf(kit, session)
    if (!voice) {
      const wasFlavored = isPlain(session) && session.agent.said().some((message) => INTRODUCTION.test(message))
      return wasFlavored ? [say(DROPPED, session.promptLang)] : []
    }
    if (voice.route.moves.length > 0) {
      // The switch line stands in for the guidance while the model can see it, or is about to.
      const { en, zh } = switchLine(voice)
      const announces = (message: string): boolean => message.includes(en) || message.includes(zh)
      if (session.turn.instructed || session.agent.said().some(announces)) return []
    }
    return [say(introduce(voice, session.get(settings.fidelity) !== 'lean'), session.promptLang)]
  })

  kit.on('instruction', (session, proposal) => {
    if (!isOn(session) || (proposal.rank !== 'pressure' && proposal.rank !== 'evidence')) return undefined
    const voice = voiceOf(kit, session)
    if (!voice) return undefined
    const { speaker, route } = voice
    const used = [route.locked ?? route.start, ...route.moves]
    const next = chainFor(proposal, session.shared('pressure')?.failures ?? 0).find((id) => !used.includes(id))
    if (!next) return markerOf(speaker)
    const moves = [...route.moves, next]
    session.remember('flavor', { ...route, moves, brief: proposal.rank === 'evidence' } satisfies Route)
    const moved = voiceOf(kit, session)
    return moved && switchLine(moved)
  })

  kit.on('status', (session) => [{ label: settings.flavor.label, value: describe(kit, session), pua: true }])
}

export const commands: Command[] = [
  ...Object.entries(MODES).map(
    ([id, { label, about }]): Command => ({
      name: `pua ${id}`,
      aliases: id === 'pua' ? ['pua p8'] : undefined,
      usage: '[task]',
      about: { en: `Turn PUA on in this mode: ${about.en}.`, zh: `以此模式开启 PUA：${about.zh}。` },
      run({ session, args }) {
        session.follow(args)
        session.set({ [pua.enabled.key]: true, [settings.mode.key]: id })
        if (args) session.submit(unquote(args))
        return { en: `PUA is on. Mode: ${id} · ${label.en}`, zh: `已开启 PUA。模式：${id} · ${label.zh}` }
      },
    }),
  ),
  {
    name: 'pua flavor',
    isCommon: true,
    aliases: ['pua 味道', 'pua 风味', 'pua flavour'],
    usage: '[name | auto | none]',
    about: {
      en: 'List the flavors, lock one, go back to Auto, or have none.',
      zh: '列出味道、锁定一种、恢复自动，或不用味道。',
    },
    run(input) {
      const { kit, session, args } = input
      if (!args) return list(input)
      session.set({ [settings.flavor.key]: unquote(args.replace(/[.!。！]$/, '')) })
      return join([
        labelled({ en: 'Flavor for this session', zh: '本会话的味道' }, describe(kit, session)),
        !isOn(session) && {
          en: 'PUA is off; /pua on turns it on.',
          zh: 'PUA 尚未开启，可用 /pua on 开启。',
        },
      ])
    },
  },
  {
    name: 'pua ding',
    usage: '[task]',
    about: {
      en: 'Turn PUA on with the ding flavor locked: evidence over status reports.',
      zh: '开启 PUA 并锁定钉味：要证据，不要汇报。',
    },
    run({ kit, session, args }) {
      session.follow(args)
      session.set({ [pua.enabled.key]: true, [settings.flavor.key]: 'ding' })
      if (args) session.submit(unquote(args))
      return join([{ en: 'PUA is on. Flavor: ', zh: '已开启 PUA。味道：' }, describe(kit, session)], '')
    },
  },
]
