/** The small shared views. Labels are `Words`, so they need no `say`. */
import { Fragment, createElement as h, type ReactNode, useState } from 'react'
import type { Words } from '../base/text.ts'
import type { Verdict } from '../proof/facts.ts'
import type { Data } from './data.ts'
import { useSay } from './language.ts'

export type Tone = 'good' | 'warn' | 'bad' | 'info' | 'plain'

/** The colour of each verdict. */
export const TONES: Record<Verdict, Tone> = {
  verified: 'good',
  suspect: 'warn',
  failed: 'bad',
  unverified: 'info',
  unchanged: 'plain',
}

interface Parent {
  children?: ReactNode
}

/** Children one below the other. */
export function Stack({ children }: Parent): ReactNode {
  return h('div', { className: 'pr-stack' }, children)
}

/** Children side by side, wrapping when narrow; at the right with `end`. */
export function Row({ end, children }: Parent & { end?: boolean }): ReactNode {
  return h('div', { className: end ? 'pr-row pr-end' : 'pr-row' }, children)
}

/** A small heading inside a page or a block, with any children at its right. */
export function Heading({ text, children }: Parent & { text: Words }): ReactNode {
  return h('div', { className: 'pr-row' }, h('h4', { className: 'pr-grow' }, useSay()(text)), children)
}

/** A sentence: grey without a tone, else a tinted box with any children at its right. Nothing without `text`. */
export function Note({ text, tone, children }: Parent & { text: Words | undefined; tone?: Tone }): ReactNode {
  const say = useSay()
  if (!text) return null
  if (!tone) return h('p', { className: 'pr-hint' }, say(text))
  const role = tone === 'bad' ? 'alert' : 'status'
  return h('div', { className: `pr-note pr-${tone}`, role }, h('span', { className: 'pr-grow' }, say(text)), children)
}

/** A word in a coloured pill. */
export function Badge({ text, tone = 'plain' }: { text: Words; tone?: Tone }): ReactNode {
  return h('span', { className: `pr-badge pr-${tone}` }, useSay()(text))
}

export interface ButtonProps {
  label: Words
  onClick(): unknown
  kind?: 'primary' | 'danger' | 'quiet'
  disabled?: boolean
  /** The name for screen readers, when `label` alone is ambiguous. */
  name?: Words
}

/** An outlined button, unless `kind` says otherwise. */
export function Button({ label, onClick, kind, disabled, name }: ButtonProps): ReactNode {
  const say = useSay()
  const className = kind ? `pr-button pr-${kind}` : 'pr-button'
  // A button that is really disabled drops the keyboard's focus, and many are disabled by their own click.
  const state = disabled ? { 'aria-disabled': true, tabIndex: -1 } : { onClick }
  return h('button', { type: 'button', className, ...state, 'aria-label': name && say(name) }, say(label))
}

export interface DisclosureProps extends Parent {
  title?: Words
  /** Drawn after the title, such as badges. */
  summary?: ReactNode
  /** Whether it starts open. */
  open?: boolean
  /** Draws a frame around it. */
  card?: boolean
}

/** A line that opens. Its children are mounted only while it is open, so they may load their own data. */
export function Disclosure({ title, summary, open: initially = false, card, children }: DisclosureProps): ReactNode {
  const say = useSay()
  const [open, setOpen] = useState(initially)
  return h(
    'div',
    { className: card ? 'pr-fold pr-card' : 'pr-fold' },
    h(
      'button',
      { type: 'button', className: 'pr-fold-head', 'aria-expanded': open, onClick: () => setOpen(!open) },
      h('span', { className: 'pr-row pr-grow' }, title && h('b', null, say(title)), summary),
      h('i', { className: 'pr-chevron' }),
    ),
    open && h('div', { className: 'pr-fold-body pr-stack' }, children),
  )
}

/** Foreign text exactly as it is, in a monospaced box that scrolls when long. `label` names it for screen readers. */
export function TextBlock({ text, label }: { text: string; label?: Words }): ReactNode {
  const say = useSay()
  return h('pre', { className: 'pr-text', tabIndex: 0, role: 'group', 'aria-label': label && say(label) }, text)
}

/** Names and values in two columns. A row that is false is left out. */
export function Facts({ rows }: { rows: readonly (readonly [Words, ReactNode] | false | undefined)[] }): ReactNode {
  const say = useSay()
  const pairs = rows.map((row) => row && h(Fragment, null, h('dt', null, say(row[0])), h('dd', null, row[1])))
  return h('dl', { className: 'pr-facts' }, ...pairs)
}

/** The frame around loaded data: "Loading…" at first, and a refusal with Retry, and with Dismiss above stale rows. */
export function Loaded({ data, children }: Parent & { data: Data<unknown> }): ReactNode {
  const { value, loading, refusal, reload, dismiss } = data
  const has = value !== undefined
  return h(
    'div',
    { className: 'pr-stack', 'aria-busy': loading },
    h(
      Note,
      { tone: 'bad', text: refusal },
      h(Button, { kind: 'quiet', label: { en: 'Retry', zh: '重试' }, disabled: loading, onClick: reload }),
      has && h(Button, { kind: 'quiet', label: { en: 'Dismiss', zh: '关闭提示' }, onClick: dismiss }),
    ),
    has ? children : !refusal && h(Note, { text: { en: 'Loading…', zh: '加载中…' } }),
  )
}
