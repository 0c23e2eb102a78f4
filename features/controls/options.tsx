/** The Options dialog with this session's settings, and the strip's word on those that were refused. */
import {
  Button,
  type ChatProps,
  call,
  join,
  Loaded,
  Note,
  type OptionsProps,
  type Text,
  useData,
  useDraft,
  useSay,
  type Words,
} from 'dsh-proctor/kit'
import { type MouseEvent, type ReactNode, useEffect, useRef, useState } from 'react'
import type { Edits } from '../_kit/api/index.ts'
import { sentences, wordsOf } from '../_kit/base/index.ts'
import { options, Parts, SettingsForm, settingsChanged, showRefused } from '../_kit/ui/index.ts'
import { type Applied, ITEMS, SET } from './endpoints.ts'

const SCOPE: Text = {
  en: 'For this session only, applied at once. The defaults are in Settings, under Proctor.',
  zh: '仅对本会话生效，修改立即应用。默认值在“设置”的 Proctor 页面。',
}
const ENDS_LOOP: Text = {
  en: "This turns PUA off, which ends this session's Loop.",
  zh: '这会关闭 PUA，本会话的 Loop 也将随之结束。',
}

export const DIALOG_CSS = `
.pr-dialog{width:600px;max-width:calc(100vw - 24px);max-height:min(800px,100dvh - 48px);padding:0;border-radius:24px;
  background:var(--dsw-alias-bg-layer-2);cursor:auto}
.pr-dialog[open]{display:flex;flex-direction:column}
.pr-dialog::backdrop{background:var(--dsw-alias-bg-mask-1);backdrop-filter:var(--dsw-mask-blur)}
.pr-dialog>header{padding:20px min(24px,4vw) 8px}
.pr-dialog>div{padding:4px min(24px,4vw) 24px;overflow-y:auto;scroll-padding:24px}
`

/** What is typed and not in force, and why, for the values that were refused. */
interface Pending {
  edits: Edits
  refusals: Record<string, Words>
}

/** The changes under way. Each waits for the last, so that a slow one cannot overtake a later one. */
let sending: Promise<unknown> = Promise.resolve()

const without = <T,>(all: Record<string, T>, isGone: (key: string, value: T) => boolean): Record<string, T> =>
  Object.fromEntries(Object.entries(all).filter(([key, value]) => !isGone(key, value)))

function usePending(sessionId: string, show?: (items: Applied['items']) => void) {
  const [pending, setPending] = useDraft<Pending>(`options:${sessionId}`, { edits: {}, refusals: {} })

  /** Sends a patch, all or none, and forgets its edits unless it is refused. Whatever was typed since stays. */
  function send(patch: Edits, mayEndLoop = false): Promise<Applied | undefined> {
    const sent = sending.then(async () => {
      try {
        const applied = await call(SET, { sessionId, patch, mayEndLoop })
        show?.(applied.items)
        settingsChanged()
        const isRestored = (key: string, typed: unknown): boolean =>
          !applied.endsLoop && patch[key] === null && typed === pending.edits[key]
        setPending(({ edits, refusals }) => ({
          edits: without(edits, (key, typed) => patch[key] === typed || isRestored(key, typed)),
          refusals: without(refusals, (key) => key in patch && !applied.endsLoop),
        }))
        return applied
      } catch (error) {
        const refused = Object.fromEntries(Object.keys(patch).map((key) => [key, wordsOf(error)]))
        setPending(({ edits, refusals }) => ({ edits, refusals: { ...refusals, ...refused } }))
        return undefined
      }
    })
    sending = sent
    return sent
  }
  return { ...pending, setPending, send }
}

export function SessionSettings({ sessionId, activity }: OptionsProps): ReactNode {
  const data = useData(ITEMS, { sessionId }, activity)
  const { edits, refusals, setPending, send } = usePending(sessionId, data.put)
  /** The patch that waits for the person's word, since it would end the Loop. */
  const [doubtful, setDoubtful] = useState<Edits>()
  const items = data.value ?? []

  async function commit(patch: Edits, mayEndLoop = false): Promise<void> {
    const applied = await send(patch, mayEndLoop)
    if (!applied) return
    if (applied.endsLoop || mayEndLoop) setDoubtful(applied.endsLoop ? patch : undefined)
  }
  const restorable = items.filter(({ key, own }) => own !== null || key in edits)

  return (
    <Loaded data={data}>
      <div className="pr-row">
        <div className="pr-grow">
          <Note text={SCOPE} />
        </div>
        <Button
          label={{ en: 'Restore all', zh: '全部恢复' }}
          disabled={restorable.length === 0}
          onClick={() => commit(Object.fromEntries(restorable.map(({ key }) => [key, null])))}
        />
      </div>
      {doubtful && (
        <Note tone="warn" text={ENDS_LOOP}>
          <Button label={{ en: 'Keep the Loop', zh: '保留 Loop' }} autoFocus onClick={() => setDoubtful(undefined)} />
          <Button
            kind="danger"
            label={{ en: 'End the Loop', zh: '结束 Loop' }}
            onClick={() => commit(doubtful, true)}
          />
        </Note>
      )}
      <SettingsForm
        items={items}
        draft={edits}
        refusals={refusals}
        own={{ en: 'this session', zh: '本会话' }}
        onChange={({ key }, value) => setPending((last) => ({ ...last, edits: { ...last.edits, [key]: value } }))}
        onCommit={({ key }, value) => commit({ [key]: value })}
      />
    </Loaded>
  )
}

/** Done stays until every value is in force. Esc and a click outside always close, and what is refused is kept. */
export function Dialog({ onClose, ...props }: ChatProps & { onClose(): void }): ReactNode {
  const say = useSay()
  const dialog = useRef<HTMLDialogElement>(null)
  const { edits, send } = usePending(props.sessionId)
  const close = (): void => dialog.current?.close()
  const title = say({ en: 'PUA options', zh: 'PUA 选项' })
  useEffect(() => dialog.current?.showModal(), [])

  async function done(): Promise<void> {
    const answers = await Promise.all(Object.entries(edits).map(([key, typed]) => send({ [key]: typed })))
    if (answers.every((applied) => applied && !applied.endsLoop)) close()
    else showRefused(dialog.current)
  }
  return (
    <dialog
      ref={dialog}
      className="pr-dialog"
      aria-label={title}
      onClose={onClose}
      // Only the backdrop is the dialog itself: its children fill the rest.
      onMouseDown={({ target }: MouseEvent) => target === dialog.current && close()}
    >
      <header className="pr-row">
        <h2 className="pr-grow">{title}</h2>
        <Button kind="primary" label={{ en: 'Done', zh: '完成' }} onClick={done} />
      </header>
      <div className="pr-stack">
        <Parts<OptionsProps> of={options} props={{ ...props, close }} />
      </div>
    </dialog>
  )
}

/** Says in the strip that a value left in Options is not in force. */
export function Unapplied({ sessionId }: ChatProps): ReactNode {
  const { refusals, setPending } = usePending(sessionId)
  const reasons = new Set(Object.values(refusals).map(useSay()))
  const lead = { en: 'Not applied, and kept in Options: ', zh: '未生效，已保留在“选项”中：' }
  return (
    <Note tone="warn" text={reasons.size > 0 ? join([lead, sentences(...reasons)], '') : undefined}>
      <Button kind="quiet" label={{ en: 'Discard', zh: '放弃更改' }} onClick={() => setPending(undefined)} />
    </Note>
  )
}
