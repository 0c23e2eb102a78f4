/** The small shared views. Labels are `Words`, so they need no `say`. */
import { Fragment, type ReactNode, useState } from 'react'
import type { Words } from '../base/text.ts'
import type { Verdict } from '../proof/facts.ts'
import type { Data } from './data.ts'
import { useFocusHeir } from './focus.ts'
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
  return <div className="pr-stack">{children}</div>
}

/** Children side by side, wrapping when narrow; at the right with `end`. */
export function Row({ end, children }: Parent & { end?: boolean }): ReactNode {
  return <div className={end ? 'pr-row pr-end' : 'pr-row'}>{children}</div>
}

/** A small heading inside a page or a block, with any children at its right. */
export function Heading({ text, children }: Parent & { text: Words }): ReactNode {
  return (
    <div className="pr-row">
      <h4 className="pr-grow">{useSay()(text)}</h4>
      {children}
    </div>
  )
}

/** A sentence: grey without a tone, else a tinted box with any children at its right. Nothing without `text`. */
export function Note({ text, tone, children }: Parent & { text: Words | undefined; tone?: Tone }): ReactNode {
  const say = useSay()
  if (!text) return null
  if (!tone) return <p className="pr-hint">{say(text)}</p>
  const role = tone === 'bad' ? 'alert' : 'status'
  return (
    <div className={`pr-note pr-${tone}`} role={role}>
      <span className="pr-grow">{say(text)}</span>
      {children}
    </div>
  )
}

/** A word in a coloured pill. */
export function Badge({ text, tone = 'plain' }: { text: Words; tone?: Tone }): ReactNode {
  return <span className={`pr-badge pr-${tone}`}>{useSay()(text)}</span>
}

export interface ButtonProps {
  label: Words
  onClick(): unknown
  kind?: 'primary' | 'danger' | 'quiet'
  disabled?: boolean
  /** The name for screen readers, when `label` alone is ambiguous. */
  name?: Words
  /** Takes the focus when it appears. */
  autoFocus?: boolean
}

/** An outlined button, unless `kind` says otherwise. If it goes away with the focus, what it stood in gets that. */
export function Button({ label, onClick, kind, disabled, name, autoFocus }: ButtonProps): ReactNode {
  const say = useSay()
  const ref = useFocusHeir<HTMLButtonElement>()
  const className = kind ? `pr-button pr-${kind}` : 'pr-button'
  // A button that is really disabled drops the keyboard's focus, and many are disabled by their own click.
  const state = disabled ? { 'aria-disabled': true, tabIndex: -1 } : { onClick }
  return (
    <button type="button" {...{ ref, className, autoFocus }} {...state} aria-label={name && say(name)}>
      {say(label)}
    </button>
  )
}

export interface DisclosureProps extends Parent {
  title?: Words
  /** Drawn after the title, such as badges. */
  summary?: ReactNode
  /** Whether it starts open. */
  open?: boolean
  /** Opens it and keeps it open, as while it holds a refused field. */
  held?: boolean
  /** Called when the person opens it. */
  onOpen?(): void
  /** Draws a frame around it. */
  card?: boolean
}

/** A line that opens. Its children are mounted only while it is open, so they may load their own data. */
export function Disclosure({
  title,
  summary,
  open: initially = false,
  held,
  onOpen,
  card,
  children,
}: DisclosureProps): ReactNode {
  const say = useSay()
  const [open, setOpen] = useState(initially)
  if (held && !open) setOpen(true)
  function toggle(): void {
    setOpen(!open)
    if (!open) onOpen?.()
  }
  return (
    <div className={card ? 'pr-fold pr-card' : 'pr-fold'}>
      <button type="button" className="pr-fold-head" aria-expanded={open} onClick={toggle}>
        <span className="pr-row pr-grow">
          {title && <b>{say(title)}</b>}
          {summary}
        </span>
        <i className="pr-chevron" />
      </button>
      {open && <div className="pr-fold-body pr-stack">{children}</div>}
    </div>
  )
}

/** Foreign text exactly as it is, in a monospaced box that scrolls when long. `label` names it for screen readers. */
export function TextBlock({ text, label }: { text: string; label?: Words }): ReactNode {
  const say = useSay()
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a box that scrolls must be in reach of the keyboard
    <pre className="pr-text" tabIndex={0} role="group" aria-label={label && say(label)}>
      {text}
    </pre>
  )
}

/** Names and values in two columns. A row that is false is left out. */
export function Facts({ rows }: { rows: readonly (readonly [Words, ReactNode] | false | undefined)[] }): ReactNode {
  const say = useSay()
  const pairs = rows.map(
    (row, at) =>
      row && (
        <Fragment key={at}>
          <dt>{say(row[0])}</dt>
          <dd>{row[1]}</dd>
        </Fragment>
      ),
  )
  return <dl className="pr-facts">{pairs}</dl>
}

/** The frame around loaded data: "Loading…" at first, and a refusal with Retry, and with Dismiss above stale rows. */
export function Loaded({ data, children }: Parent & { data: Data<unknown> }): ReactNode {
  const { value, loading, refusal, reload, dismiss } = data
  const has = value !== undefined
  return (
    <div className="pr-stack" aria-busy={loading}>
      <Note tone="bad" text={refusal}>
        <Button kind="quiet" label={{ en: 'Retry', zh: '重试' }} disabled={loading} onClick={reload} />
        {has && <Button kind="quiet" label={{ en: 'Dismiss', zh: '关闭提示' }} onClick={dismiss} />}
      </Note>
      {has ? children : !refusal && <Note text={{ en: 'Loading…', zh: '加载中…' }} />}
    </div>
  )
}
