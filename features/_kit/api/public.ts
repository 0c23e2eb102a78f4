/** The half of `dsh-proctor/kit` that works inside DSH. */
export { type Static, Type } from '@sinclair/typebox'
export { parseArguments, unquote } from '../base/arguments.ts'
export {
  both,
  clip,
  fenced,
  join,
  type Lang,
  oneLine,
  plural,
  Refusal,
  say,
  type Text,
  type Words,
} from '../base/text.ts'
export type { Receipt } from '../proof/receipt.ts'
export type { Call, Fact, FileEdit } from './calls.ts'
export type { Endpoint } from './endpoint.ts'
export type { Command, CommandInput, Draft, Hooks, Kit, Proposal, StatusLine } from './feature.ts'
export { sessionId, sessionOf } from './forms.ts'
export type { CardProps, ChatProps, CommandView, OptionsProps, Page } from './page.ts'
export type { Session } from './session.ts'
export type { Setting } from './setting.ts'
export type { Shared } from './shared.ts'
export { pua } from './shared-settings.ts'
