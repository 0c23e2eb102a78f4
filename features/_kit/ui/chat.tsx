/** Turns what DSH tells a component in a session into the kit's props, and draws the strip that features share. */
import { type ReactNode, useEffect } from 'react'
import type { ChatProps, CommandView } from '../api/page.ts'
import { sentences } from '../base/text.ts'
import { refresh, unanswered } from './data.ts'
import type { CommandNode, SessionProps, Transcript } from './dsh.ts'
import { Frame, Parts, strips } from './frame.tsx'
import { facts, sync } from './language.ts'
import { Signal, useSignal } from './signal.ts'
import { Button, Note } from './views.tsx'

const edits = /* @__PURE__ */ new Signal(0)

/** Tells the whole page that a setting has changed. */
export function settingsChanged(): void {
  edits.set(edits.get() + 1)
  refresh()
  void sync()
}

/** A command in the transcript, as a feature sees it. */
export function commandView({ seq, name, args, outcome }: CommandNode): CommandView {
  return { id: seq, line: `/${name} ${args?.trim() ?? ''}`.trim(), result: outcome ?? undefined }
}

/** The props for a feature's component in the chat. */
export function useChatProps({ sessionId, useSession, useChat }: SessionProps): ChatProps {
  // A host gives `useChat` always or never, so the order of hooks is fixed.
  const select = useChat ?? useSession
  const read = (state: object): Transcript => ('legacy' in state ? state.legacy : state) as Transcript
  const last = select((state) => read(state).nodes?.findLast(({ kind }) => kind === 'command'))
  const turns = select((state) => read(state).turnEnds?.size)
  const running = useSession((state) => state.running)
  const blank = useSession(({ composerPhase, blank }) => (composerPhase ? composerPhase === 'blank' : blank))
  const ours = useSignal(facts).commands.includes(last?.name ?? '')
  return {
    sessionId,
    running,
    activity: [running, turns, last?.seq, last?.outcome?.kind, useSignal(edits)].join(),
    unseen: blank && ours && last ? commandView(last) : undefined,
  }
}

function Outage({ sessionId }: { sessionId: string }): ReactNode {
  const [first] = useSignal(unanswered)
  const effect = {
    en: "Proctor's cards and state may be missing or old.",
    zh: 'Proctor 的回执和状态可能缺失或已过时。',
  }
  function retry(): void {
    refresh()
    void sync(sessionId)
  }
  return (
    <Note tone="bad" text={first && sentences(first.why, effect)}>
      <Button kind="quiet" label={{ en: 'Retry', zh: '重试' }} onClick={retry} />
    </Note>
  )
}

/** The strip above the composer. It is in every chat, so it also keeps the session's language up to date. */
export function Strip(given: SessionProps): ReactNode {
  const props = useChatProps(given)
  const { sessionId, activity } = props
  const { host } = useSignal(facts)
  useEffect(() => void sync(sessionId), [sessionId, activity, host])
  const parts = <Parts<ChatProps> of={strips} props={props} />
  return (
    <Frame feature="strip" sessionId={sessionId}>
      <section className="pr-strip pr-stack" aria-label="Proctor">
        <Outage sessionId={sessionId} />
        {parts}
      </section>
    </Frame>
  )
}
