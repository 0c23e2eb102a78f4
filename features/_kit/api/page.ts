/**
 * The contract between a feature's `ui(page)` and the browser kit. `page` says where a component goes; the files beside
 * this one hold what it is made of. Every label is `Words`, and everything is drawn as text, never as HTML.
 *
 *   data.ts      call(endpoint, input)       the value of a `kit.rpc` endpoint, or a thrown `Refusal`
 *                useData(endpoint, input)    { value, loading, refusal, reload, dismiss }; a failed reload keeps `value`
 *                useAction()                 { run(work), busy, refusal } for buttons that change something
 *                refresh(...endpoints)       reloads every `useData` on those endpoints
 *   language.ts  useSay()                    `say(words)` in DSH's language, or the one pinned by `pua.language`
 *   views.ts     Stack, Row, Heading, Note, Badge, Button, Disclosure, TextBlock, Facts, Loaded
 *   list.ts      List                        rows that open to their details and actions, with a filter and pages
 *                useRows, useHostRows        its `listing`: of rows that the page has, or that an endpoint pages
 *   form.ts      Field                       one labelled input: switch, choice, number, line or text area
 *   serve.ts     for `apply`: sessionId(), the schema of an id, and sessionOf(kit, id), which wakes a session if need be
 *
 * ```ts
 * import { createElement as h, type ReactNode } from 'react'
 *
 * function Notes(): ReactNode {
 *   const notes = useData<{ id: string; text: string }[]>('notes.list', {})
 *   const action = useAction()
 *   const drop = (id: string) => action.run(() => call('notes.drop', { id }).then(notes.reload))
 *   const listing = useRows(notes.value ?? [], 20, (note) => note.text)
 *   return h(Loaded, { data: notes }, h(List<{ id: string; text: string }>, {
 *     label: NOTES, empty: NONE, listing, summary: (note) => note.text,
 *     detail: (note) => h(Button, { label: DROP, disabled: action.busy, onClick: () => drop(note.id) }),
 *   }))
 * }
 *
 * export function ui(page: Page): void {
 *   page.block({ order: 30, title: NOTES }, Notes)
 * }
 * ```
 *
 * The build keeps in the browser only what `ui` reaches, so components are plain top-level functions of the feature
 * file, and reach no Node module, TypeBox or YAML. A top-level call, or an import inside a top-level template, stays in
 * both halves. A `ui` that throws or waits, and a component that crashes, lose only their own place. The whole bundle
 * has 100 KB.
 */
import type { ComponentType } from 'react'
import type { Words } from '../base/text.ts'

/** What a component in the chat is told. */
export interface ChatProps {
  sessionId: string
  running: boolean
  /** Changes with each turn, command and setting: pass it to `useData` as `watch`, and nothing needs to poll. */
  activity: string
  /** The latest command's answer while the session is blank, where DSH shows none. */
  unseen?: CommandView
}

export interface CommandView {
  id: number
  /** As typed: `/pua status`. */
  line: string
  /** Absent while it runs. */
  result?: { kind: string; text?: string }
}

export interface OptionsProps extends ChatProps {
  close(): void
}

export interface CardProps {
  sessionId: string
  turn: number
}

/** Where a feature can draw. Lower orders come first. */
export interface Page {
  /** A control in the composer's tool row. */
  composer(view: ComponentType<ChatProps>): void
  /** A part of the Options dialog. The session's settings are at order 10. */
  options(order: number, view: ComponentType<OptionsProps>): void
  /** A line of the strip above the composer. It returns null when it has nothing to say, and the strip then hides. */
  strip(order: number, view: ComponentType<ChatProps>): void
  /** A card under each finished turn, or null. On a host with no cards, `fallback` is drawn in the strip instead. */
  card(view: ComponentType<CardProps>, fallback: ComponentType<ChatProps>): void
  /** Draws the results of the plugin's commands in the transcript. */
  commands(view: ComponentType<CommandView>): void
  /** A titled block of the Proctor settings page. The totals are at order 10 and the defaults at 50. */
  block(place: { order: number; title: Words }, view: ComponentType): void
  /** A settings page of its own, headed by `title` and `intro`. Agent presets is at order 20. */
  settings(place: { id: string; order: number; title: Words; intro?: Words }, view: ComponentType): void
  /** What DSH's Plugins page shows for this plugin. */
  plugin(title: Words, view: ComponentType): void
  /** Adds CSS. Start class names with `pr-`, and take colours from DSH's tokens, as style.ts does. */
  style(css: string): void
}
