/** The contract between a feature's `ui(page)` and the browser kit. Labels are `Words`, and are always drawn as text. */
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
