/** Connects the kit to DSH's page, and gives each feature its `page`. */
import { type ComponentType, type ReactNode, useEffect } from 'react'
import type { Feature } from '../api/feature.ts'
import type { CardProps, ChatProps, Page } from '../api/page.ts'
import { oneLine, say, type Words } from '../base/text.ts'
import { commandView, Strip, useChatProps } from './chat.tsx'
import { connect } from './data.ts'
import {
  addRow,
  type Client,
  type CommandNode,
  endedTurn,
  hiddenMessage,
  type SessionProps,
  type Slot,
  transport,
} from './dsh.ts'
import { blocks, Frame, options, type Part, strips } from './frame.tsx'
import { facts, sync, useSay } from './language.ts'
import { followSessions } from './navigation.ts'
import { RECEIPT_CSS } from './receipt.tsx'
import { Signal, useSignal } from './signal.ts'
import { CSS } from './style.ts'
import { Disclosure, Note, Stack, TextBlock } from './views.tsx'

const TURN_TAIL = 'conversation.chat.turnTail'
const CHAT_ROW = 'conversation.chat.node'

type RowProps<Data> = SessionProps & { node: { data: Data } }

function addStyle(ctx: Client, css: string): void {
  ctx.effect(() => {
    const style = document.head.appendChild(Object.assign(document.createElement('style'), { textContent: css }))
    return () => style.remove()
  })
}

/** Puts a view in a slot whenever the host has that slot. */
function fill<Props>(ctx: Client, slot: Slot, view: ComponentType<Props>): void {
  ctx.slots.inject(slot.name, () => ctx.slots.register(slot, view))
}

function SettingsPage({ title, intro, view: View }: { title?: Words; intro?: Words; view: ComponentType }): ReactNode {
  const say = useSay()
  useEffect(() => void sync(), [])
  const head = title && (
    <Stack>
      <h2>{say(title)}</h2>
      <Note text={intro} />
    </Stack>
  )
  return (
    <div className="pr-page">
      {head}
      <View />
    </div>
  )
}

/** Draws a card under each turn in whichever way the host allows. The signal says whether it allows any. */
function addCard(ctx: Client, id: string, card: (props: CardProps) => ReactNode): Signal<boolean> {
  const placed = new Signal(false)
  // Where this slot is a chain it shows only one entry, and ours would displace DSH's own.
  let hasFooter = false
  ctx.slots.inject(TURN_TAIL, () => {
    if (ctx.slots.spec(TURN_TAIL)?.kind !== 'list') return () => undefined
    hasFooter = true
    placed.set(true)
    return ctx.slots.register({ name: TURN_TAIL, id }, ({ sessionId, turn }: SessionProps & { turn: CardProps }) =>
      card({ sessionId, turn: turn.turn }),
    )
  })
  addRow(ctx, { kind: id, isAfterTurn: true, data: (event) => (hasFooter ? undefined : endedTurn(event)) }, (scope) => {
    fill(scope, { name: CHAT_ROW, key: id }, ({ sessionId, node }: RowProps<number>) =>
      card({ sessionId, turn: node.data }),
    )
    placed.set(true)
  })
  return placed
}

/** What the plugin told the model, such as a challenge or a Loop's round, where the host's chat does not show it. */
function Told({ sessionId, node: { data: text } }: RowProps<string>): ReactNode {
  return (
    <Frame feature="chat" sessionId={sessionId}>
      <Disclosure summary={<span className="pr-hint">{oneLine(text, 120)}</span>}>
        <TextBlock text={text} />
      </Disclosure>
    </Frame>
  )
}

function pageFor(ctx: Client, feature: string): Page {
  let count = 0
  const nextId = (): string => `proctor-${feature}-${++count}`
  const framed = (child: ReactNode, sessionId?: string): ReactNode => (
    <Frame feature={feature} sessionId={sessionId}>
      {child}
    </Frame>
  )
  // DSH's navigation stays in DSH's language.
  const labelOf = (title: Words) => (): string => say(title, facts.get().host)
  const share = <Props,>(place: Signal<Part<Props>[]>, given: Omit<Part<Props>, 'id' | 'feature'>): void =>
    void ctx.effect(() => {
      const part = { ...given, id: nextId(), feature }
      place.set([...place.get(), part].sort((a, b) => a.order - b.order))
      return () => place.set(place.get().filter((other) => other !== part))
    })

  return {
    composer: (View) =>
      fill(ctx, { name: 'conversation.input.left', id: nextId(), order: 50 }, function Entry(props: SessionProps) {
        return framed(<View {...useChatProps(props)} />, props.sessionId)
      }),
    options: (order, view) => share(options, { order, view }),
    strip: (order, view) => share(strips, { order, view }),
    card(View, Latest) {
      const placed = addCard(ctx, nextId(), (props) => framed(<View {...props} />, props.sessionId))
      const Fallback = (props: ChatProps): ReactNode => (useSignal(placed) ? null : <Latest {...props} />)
      share(strips, { order: 50, view: Fallback })
    },
    commands(View) {
      const drawn = new Set<string>()
      const Command = ({ sessionId, node }: SessionProps & { node: CommandNode }): ReactNode =>
        framed(<View {...commandView(node)} />, sessionId)
      const follow = (): void => {
        for (const key of facts.get().commands.filter((name) => !drawn.has(name))) {
          drawn.add(key)
          fill(ctx, { name: 'conversation.chat.commandview', key }, Command)
        }
      }
      follow()
      ctx.effect(() => facts.subscribe(follow))
    },
    block: (place, view) => share(blocks, { ...place, view }),
    settings: ({ id, order, title, intro }, view) =>
      fill(ctx, { name: 'settings.section', id, order, label: labelOf(title) }, () =>
        framed(<SettingsPage title={title} intro={intro} view={view} />),
      ),
    plugin(title, view) {
      const Plugin = (): ReactNode => framed(<SettingsPage view={view} />)
      fill(ctx, { name: 'settings.plugins.tab', id: nextId(), order: 50, label: labelOf(title) }, Plugin)
      fill(ctx, { name: 'plugins.bundle.config', key: 'dsh-proctor' }, Plugin)
    },
    style: (css) => addStyle(ctx, css),
  }
}

/** Mounts each `ui` as a plugin of its own: DSH blanks the whole page for a top-level plugin that throws or waits. */
export function mount(ctx: Client, features: Record<string, Feature>): void {
  connect(transport(ctx.connection))
  addStyle(ctx, CSS + RECEIPT_CSS)
  followSessions(ctx)
  const follow = (): void =>
    facts.set({ ...facts.get(), host: ctx.locale.getSnapshot().active.startsWith('zh') ? 'zh' : 'en' })
  follow()
  ctx.effect(() => ctx.locale.subscribe(follow))
  void sync()
  fill(ctx, { name: 'conversation.input.dock', id: 'proctor', order: 50 }, Strip)
  const kind = 'proctor-told'
  addRow(ctx, { kind, data: hiddenMessage }, (scope) => fill(scope, { name: CHAT_ROW, key: kind }, Told))
  for (const [name, { ui }] of Object.entries(features)) {
    ctx.plugin({
      name: `proctor-${name}`,
      inject: ['slots'],
      apply(scope) {
        const start = async (): Promise<unknown> => ui?.(pageFor(scope, name))
        start().catch((error: unknown) => console.error(`proctor: the ui of ${name} failed:`, error))
      },
    })
  }
}
