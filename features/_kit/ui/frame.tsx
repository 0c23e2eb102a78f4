/** What surrounds every contribution: its language, the kit's styles, and a boundary that contains its crash. */
import { Component, type ComponentType, type ReactNode } from 'react'
import type { ChatProps, OptionsProps } from '../api/page.ts'
import { messageOf, type Words } from '../base/text.ts'
import { facts, Language, languageFor, useSay } from './language.ts'
import { Signal, useSignal } from './signal.ts'
import { Note } from './views.tsx'

/** One feature's part of a place that several share. */
export interface Part<Props> {
  id: string
  feature: string
  order: number
  title?: Words
  view: ComponentType<Props>
}

/** The parts of the strip, the Options dialog and the Proctor page. */
export const strips = /* @__PURE__ */ new Signal<Part<ChatProps>[]>([])
export const options = /* @__PURE__ */ new Signal<Part<OptionsProps>[]>([])
export const blocks = /* @__PURE__ */ new Signal<Part<object>[]>([])

/** Shows a crash as one line in place of the view that crashed. */
class Boundary extends Component<{ feature: string; children?: ReactNode }, { why?: string }> {
  override state: { why?: string } = {}

  static getDerivedStateFromError(error: unknown): { why: string } {
    return { why: messageOf(error) }
  }

  override render(): ReactNode {
    const { why } = this.state
    const { feature, children } = this.props
    if (why === undefined) return children
    const text = { en: `proctor: the ${feature} view failed: ${why}`, zh: `proctor：${feature} 界面出错：${why}` }
    return <Note tone="bad" text={text} />
  }
}

/** The root of one of the plugin's places on the page. */
export function Frame(props: { feature: string; sessionId?: string; children?: ReactNode }): ReactNode {
  const { feature, sessionId, children } = props
  useSignal(facts)
  const lang = languageFor(sessionId)
  return (
    <Language.Provider value={lang}>
      <div className="pr" lang={lang}>
        <Boundary feature={feature} key={sessionId}>
          {children}
        </Boundary>
      </div>
    </Language.Provider>
  )
}

/** Draws every feature's part of a shared place, in order. */
export function Parts<Props extends object>({ of, props }: { of: Signal<Part<Props>[]>; props: Props }): ReactNode {
  const say = useSay()
  return useSignal(of).map(({ id, feature, title, view: View }) => {
    const part = (
      <Boundary key={id} feature={feature}>
        <View {...props} />
      </Boundary>
    )
    if (!title) return part
    return (
      <section key={id} className="pr-stack" aria-label={say(title)}>
        <h3>{say(title)}</h3>
        {part}
      </section>
    )
  })
}
