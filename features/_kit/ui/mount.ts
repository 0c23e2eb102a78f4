/** Connects the kit to DSH's page, and gives each feature its `page`. */
import { type ComponentType, createElement as h, type ReactNode, useEffect } from 'react'
import { say, type Words } from '../text.ts'
import { connect } from './data.ts'
import { type Client, type Slot, send } from './dsh.ts'
import { blocks, Frame, options, type Part } from './frame.ts'
import { languageFor, languages, syncLanguage, useSay } from './language.ts'
import type { Page } from './page.ts'
import type { Signal } from './signal.ts'
import { CSS } from './style.ts'
import { Note, Stack } from './views.ts'

function addStyle(ctx: Client, css: string): void {
  ctx.effect(() => {
    const style = document.head.appendChild(Object.assign(document.createElement('style'), { textContent: css }))
    return () => style.remove()
  })
}

function SettingsPage({ title, intro, view }: { title: Words; intro?: Words; view: ComponentType }): ReactNode {
  useEffect(() => void syncLanguage(), [])
  const head = h(Stack, null, h('h2', null, useSay()(title)), h(Note, { text: intro }))
  return h('div', { className: 'pr-page' }, head, h(view))
}

function pageFor(ctx: Client, feature: string): Page {
  let count = 0
  const nextId = (): string => `proctor-${feature}-${++count}`
  const fill = <Props>(slot: Slot, view: ComponentType<Props>): void =>
    void ctx.slots.inject(slot.name, () => ctx.slots.register(slot, view))
  const share = <Props>(place: Signal<Part<Props>[]>, given: Omit<Part<Props>, 'id' | 'feature'>): void =>
    void ctx.effect(() => {
      const part = { ...given, id: nextId(), feature }
      place.set([...place.get(), part].sort((a, b) => a.order - b.order))
      return () => place.set(place.get().filter((other) => other !== part))
    })
  return {
    options: (order, view) => share(options, { order, view }),
    block: (place, view) => share(blocks, { ...place, view }),
    settings: ({ id, order, title, intro }, view) =>
      fill({ name: 'settings.section', id, order, label: () => say(title, languageFor()) }, () =>
        h(Frame, { feature }, h(SettingsPage, { title, intro, view })),
      ),
    style: (css) => addStyle(ctx, css),
  } as Page
}

/** Mounts each `ui` as a plugin of its own: DSH blanks the whole page for a top-level plugin that throws or waits. */
export function mount(ctx: Client, features: Record<string, { ui?(page: Page): unknown }>): void {
  connect((endpoint, input) => send(ctx, endpoint, input))
  addStyle(ctx, CSS)
  const follow = (): void =>
    languages.set({ ...languages.get(), host: ctx.locale.getSnapshot().active.startsWith('zh') ? 'zh' : 'en' })
  follow()
  ctx.effect(() => ctx.locale.subscribe(follow))
  void syncLanguage()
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
