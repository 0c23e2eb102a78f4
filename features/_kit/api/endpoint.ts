/** Calls from a feature's views to its host half. */

import type { Lang, Text, Words } from '../base/text.ts'

/**
 * An endpoint's name, with the types of what it gives and takes. The handler and every view are checked against it:
 *
 * ```ts
 * const NOTES: Endpoint<string[], { sessionId: string }> = 'notes.list'
 * ```
 */
export type Endpoint<Output = unknown, Input extends object = object> = string & {
  /** Never present: it only carries the types. */
  readonly types?: { output: Output; input: Input }
}

/** What the browser gets back. Refusals travel as values, since DSH knows only its own error codes. */
export type RpcAnswer = { value: unknown } | { refusal: Words; fields?: Record<string, Words> }

/** DSH's own envelope around an answer. */
export type RpcResult =
  { ok: true; value: unknown } | { ok: false; error: { code: 'internal'; message: string; details: object } }

/** The refusal for a session that has no agent, as after a restart of DSH. */
export const ASLEEP: Text = {
  en: 'This session is not open in DSH. Reload the page.',
  zh: '此会话未在 DSH 中打开，请刷新页面。',
}

export interface PageInfo {
  /** The pinned language by session id, with the default under the empty string. */
  pins: Record<string, Lang | null>
  /** The first words of the plugin's commands. */
  commands: string[]
}

/** Tells the page its language and our commands, and tells a session the page's language. */
export const PAGE: Endpoint<PageInfo, { sessionId: string; lang: Lang }> = 'page'
