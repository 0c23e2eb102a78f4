/**
 * The switch and the settings: turning PUA on and off, status, overrides, saved defaults and trust.
 *
 * The person gets their commands, and in the web UI the PUA entry in the composer with its Options dialog.
 * The model sees nothing from here but a task that the person typed. Cost: none.
 */
import {
  type Command,
  type CommandInput,
  clip,
  join,
  type Kit,
  type Page,
  parseArguments,
  pua,
  Refusal,
  type Session,
  type Setting,
  type StatusLine,
  sessionId,
  sessionOf,
  type Text,
  Type,
  unquote,
  type Words,
} from 'dsh-proctor/kit'
import { allowed, edits, type Item, itemOf, LAYERS, readEdit, readFields } from './_kit/api/index.ts'
import { digest, flatten, inert, labelled, parseJsonMap, type Values } from './_kit/base/index.ts'
import { PROJECT_FILE } from './_kit/proof/index.ts'
import { CSS, Entry } from './controls/composer.tsx'
import { IS_ON, ITEMS, SET, SWITCH, TRUST, UNTRUSTED } from './controls/endpoints.ts'
import { DIALOG_CSS, SessionSettings, Unapplied } from './controls/options.tsx'
import { describeAsks, init, trust } from './controls/project.ts'
import { TrustOffer } from './controls/trust.tsx'

const ON: Text = { en: 'PUA is on for this session.', zh: '本会话已开启 PUA。' }
const OFF: Text = { en: 'PUA is off for this session. Receipts go on.', zh: '本会话已关闭 PUA，回执照常生成。' }

const CHANGED_SINCE: Text = {
  en: `${PROJECT_FILE} has changed since it was shown. Read it again first.`,
  zh: `${PROJECT_FILE} 在显示之后又有改动，请先重新查看。`,
}

function renderStatus(session: Session, lines: readonly StatusLine[]): Text {
  const rows = lines.map(({ label, value }) => labelled(label, value))
  return join([...rows, ...session.notices.all.map((notice) => join(['!', notice], ' '))])
}

function renderSetting(session: Session, { key }: Setting): Text {
  const { value, layer } = session.settings.lookup(key)
  return join([`${key} = ${clip(JSON.stringify(value), 200)} (`, LAYERS[layer], ')'], '')
}

/** Reads `{"key": value}`, `key value` or `key=value`. A key alone gives undefined for its value. */
function readPatch(args: string): Values {
  if (/^['‘]?\{/.test(args)) return flatten(parseJsonMap(args))
  const [, key = '', value = ''] = /^([^\s=:：]*)\s*[=:：]?\s*(.*)$/s.exec(args) ?? []
  return { [key]: value === '' ? undefined : value === 'null' ? null : unquote(value) }
}

/** Shows the settings in `scope`, explains one, or hands a patch to `change` and shows the result. */
function configure({ kit, session, args }: CommandInput, scope: string, change: (patch: Values) => Words): Words {
  const shown = (settings: readonly Setting[]): Text => join(settings.map((setting) => renderSetting(session, setting)))
  session.settings.refreshProject()
  if (args === '') return shown(kit.settings.all.filter(({ key }) => key.startsWith(scope)))
  const entries = Object.entries(readPatch(args)).map(([key, value]) => [find(kit, key), value] as const)
  const [asked, value] = entries[0] ?? []
  if (asked && value === undefined) {
    return join([shown([asked]), asked.help, labelled({ en: 'Allowed', zh: '可选' }, allowed(asked, kit.host.home))])
  }
  const outcome = change(Object.fromEntries(entries.map(([{ key }, typed]) => [key, typed])))
  return join([outcome, shown(entries.map(([setting]) => setting))])
}

/** A key without a group is one of PUA's. */
function find(kit: Kit, key: string): Setting {
  return kit.settings.find(key.includes('.') ? key : `pua.${key}`)
}

function itemsOf(kit: Kit, session: Session): Item[] {
  session.settings.refreshProject()
  return kit.settings.all.flatMap((setting) =>
    setting.global
      ? []
      : itemOf(kit, setting, session.settings.overrides[setting.key], session.settings.inherited(setting.key)),
  )
}

function wouldEndLoop(session: Session, values: Values): boolean {
  const { key } = pua.enabled
  const hasLoop = session.shared('loop') ?? session.shared('queuedLoop')
  return Boolean(hasLoop) && key in values && !(values[key] ?? session.settings.inherited(key).value)
}

export function apply(kit: Kit): void {
  kit.on('status', (session) => {
    const value = session.get(pua.enabled) ? { en: 'on', zh: '开启' } : { en: 'off', zh: '关闭' }
    return [{ label: pua.enabled.label, value, pua: true }]
  })
  const named = Type.Object({ sessionId: sessionId() })
  kit.rpc(IS_ON, named, (input) => sessionOf(kit, input.sessionId).get(pua.enabled))
  kit.rpc(UNTRUSTED, named, (input) => {
    const { state, asks } = sessionOf(kit, input.sessionId).settings.readProject()
    return state === 'untrusted' && asks ? { lines: describeAsks(asks).map(inert), seen: digest(asks) } : undefined
  })
  kit.rpc(TRUST, Type.Object({ sessionId: sessionId(), seen: Type.String({ maxLength: 64 }) }), (input) => {
    const session = sessionOf(kit, input.sessionId)
    const { asks } = session.settings.readProject()
    if (!asks || digest(asks) !== input.seen) throw new Refusal(CHANGED_SINCE)
    trust(session, asks)
  })
  kit.rpc(ITEMS, named, (input) => itemsOf(kit, sessionOf(kit, input.sessionId)))
  const patch = Type.Object({ sessionId: sessionId(), patch: edits(), mayEndLoop: Type.Optional(Type.Boolean()) })
  kit.rpc(SET, patch, (input) => {
    const session = sessionOf(kit, input.sessionId)
    const values = readFields(input.patch, (typed, key) => readEdit(kit, key, typed))
    const endsLoop = !input.mayEndLoop && wouldEndLoop(session, values)
    if (!endsLoop) session.set(values)
    return { items: itemsOf(kit, session), endsLoop }
  })
  kit.rpc(SWITCH, Type.Object({ sessionId: sessionId(), on: Type.Boolean() }), (input) =>
    sessionOf(kit, input.sessionId).set({ [pua.enabled.key]: input.on }),
  )
}

export const commands: Command[] = [
  {
    name: 'pua',
    usage: '[task]',
    about: {
      en: 'Turn PUA on, and start a task or carry on with the current one.',
      zh: '开启 PUA，并开始新任务或继续当前任务。',
    },
    run({ session, args }) {
      session.follow(args)
      session.set({ [pua.enabled.key]: true })
      if (args) session.submit(unquote(args))
      else if (session.hasHistory && !session.agent.running) {
        session.instruct({
          en: 'Carry on with the current task, and prove the result. If it is finished, say what proves that.',
          zh: '请继续当前任务，并拿出证据。如果已经完成，请说明凭什么证明。',
        })
      }
      return ON
    },
  },
  {
    name: 'pua on',
    isCommon: true,
    about: { en: 'Turn PUA on for this session.', zh: '为本会话开启 PUA。' },
    run({ session }) {
      session.set({ [pua.enabled.key]: true })
      if (session.get(pua.enabled)) return ON
      throw new Refusal({
        en: 'A subagent has PUA only when its parent has it on, with pua.subagents.',
        zh: '只有父会话开启了 PUA 和 pua.subagents，子代理才能使用。',
      })
    },
  },
  {
    name: 'pua off',
    isCommon: true,
    about: { en: 'Turn PUA off for this session, and cancel its Loop.', zh: '为本会话关闭 PUA，并取消其 Loop。' },
    run({ session }) {
      session.set({ [pua.enabled.key]: false })
      return OFF
    },
  },
  {
    name: 'pua status',
    isCommon: true,
    about: { en: 'Show the switch, level, flavor, mode and Loop.', zh: '查看开关、等级、味道、模式和 Loop。' },
    run: async ({ kit, session }) =>
      renderStatus(
        session,
        (await kit.status(session)).filter((line) => line.pua),
      ),
  },
  {
    name: 'pua config',
    isCommon: true,
    usage: '[<key> <value> | {"key": value}]',
    about: { en: "Show or override this session's settings.", zh: '查看或覆盖本会话的设置。' },
    run: (input) =>
      configure(input, 'pua.', (patch) => {
        input.session.set(patch)
        return { en: 'Set for this session:', zh: '已为本会话设置：' }
      }),
  },
  {
    name: 'pua reset',
    usage: '[key]',
    about: { en: "Drop one of this session's PUA overrides, or all.", zh: '清除本会话的某项或全部 PUA 覆盖设置。' },
    run({ kit, session, args }) {
      const keys = args
        ? [find(kit, args).key]
        : Object.keys(session.settings.overrides).filter((key) => key.startsWith('pua.'))
      session.set(Object.fromEntries(keys.map((key) => [key, null])))
      const restored = keys.map((key) => renderSetting(session, kit.settings.find(key)))
      return join([{ en: 'This session follows the defaults again.', zh: '本会话已恢复跟随默认设置。' }, ...restored])
    },
  },
  {
    name: 'proctor status',
    about: { en: 'Show the state of every feature in this session.', zh: '查看本会话中各项功能的状态。' },
    async run({ kit, session }) {
      session.settings.refreshProject()
      return renderStatus(session, await kit.status(session))
    },
  },
  {
    name: 'proctor config',
    usage: '[<key> [<value> | null] | {"key": value}]',
    about: {
      en: 'Show every setting with its layer, or save a default for all sessions.',
      zh: '查看每项设置及其来源，或保存适用于所有会话的默认值。',
    },
    run: (input) =>
      configure(input, '', (patch) => {
        input.kit.settings.save(patch)
        return { en: 'Saved as the default. In this session:', zh: '已保存为默认值。本会话当前为：' }
      }),
  },
  {
    name: 'proctor init',
    usage: '[--write]',
    about: {
      en: `Draft ${PROJECT_FILE} from the project's scripts; with --write, save and trust it.`,
      zh: `根据项目脚本起草 ${PROJECT_FILE}；加 --write 则保存并信任它。`,
    },
    run({ session, args }) {
      const { text, flags } = parseArguments(args, { write: 'switch' })
      if (text) throw new Refusal({ en: '/proctor init takes only --write.', zh: '/proctor init 只接受 --write。' })
      return init(session, 'write' in flags)
    },
  },
  {
    name: 'proctor trust',
    about: {
      en: `Let this workspace's ${PROJECT_FILE} take effect, as it is now.`,
      zh: `让此工作区当前的 ${PROJECT_FILE} 生效。`,
    },
    run({ session }) {
      const { asks, problem } = session.settings.readProject()
      if (!asks)
        throw new Refusal(
          problem ?? { en: `This workspace has no ${PROJECT_FILE}.`, zh: `此工作区没有 ${PROJECT_FILE}。` },
        )
      trust(session, asks)
      return join([
        {
          en: `Trusted ${PROJECT_FILE} until it changes. It sets:`,
          zh: `已信任 ${PROJECT_FILE}，直到它再次变更。它设置了：`,
        },
        ...describeAsks(asks),
      ])
    },
  },
]

export function ui(page: Page): void {
  page.style(CSS + DIALOG_CSS)
  page.composer(Entry)
  page.strip(20, TrustOffer)
  page.strip(30, Unapplied)
  page.options(10, SessionSettings)
}
