/** The form for the defaults. Its edits wait for Save, which takes all or none. */
import { Button, call, Loaded, Note, Refusal, type Text, useAction, useData, useDraft } from 'dsh-proctor/kit'
import { type ReactNode, useEffect, useRef, useState } from 'react'
import type { Item } from '../_kit/api/index.ts'
import { SettingsForm, settingsChanged, showRefused } from '../_kit/ui/index.ts'
import { type Changes, DEFAULTS, SAVE } from './endpoints.ts'

const MARKED: Text = { en: 'Nothing was saved: see the marked fields.', zh: '未保存任何内容：请查看标出的字段。' }

export const FORM_CSS = `
.pr-defaults *{scroll-margin-bottom:88px}
.pr-save{padding:10px 0}
.pr-save[data-dirty=true]{position:sticky;bottom:-24px;padding-bottom:16px;background:var(--dsw-alias-bg-layer-2);
  border-top:1px solid var(--pr-line)}
`

/** The edits that differ from the value that they began from. */
const changed = ({ patch, seen }: Changes): Changes['patch'] =>
  Object.fromEntries(Object.entries(patch).filter(([key, typed]) => typed !== seen[key]))

/** Makes the edits of these keys begin from what is saved. */
function rebased(draft: Changes, keys: object, items: readonly Item[]): Changes {
  const saved = items.filter(({ key }) => key in keys).map(({ key, own }) => [key, own])
  return { ...draft, seen: { ...draft.seen, ...Object.fromEntries(saved) } }
}

/** A browser counts what is under the Save bar as in view, and leaves it there. */
function revealFocus(form: HTMLElement | null): void {
  form?.querySelector(':focus-visible')?.scrollIntoView({ block: 'nearest' })
}

export function DefaultsForm(): ReactNode {
  const [draft, setDraft] = useDraft<Changes>('defaults', { patch: {}, seen: {} })
  const patch = changed(draft)
  const dirty = Object.keys(patch).length > 0
  // A save may end after the view that began it has gone, and then only the draft tells of it.
  const data = useData(DEFAULTS, {}, dirty)
  const [isSaved, setSaved] = useState(false)
  const action = useAction()
  const form = useRef<HTMLDivElement>(null)
  useEffect(() => {
    if (dirty) revealFocus(form.current)
  }, [dirty])

  function onChange({ key, own }: Item, value: string | null): void {
    setDraft({
      patch: { ...draft.patch, [key]: value },
      seen: key in patch ? draft.seen : { ...draft.seen, [key]: own },
    })
    setSaved(false)
    action.mend(key)
  }
  async function save(): Promise<void> {
    const items = await call(SAVE, { patch, seen: draft.seen }).catch(async (error: unknown) => {
      const refused = error instanceof Refusal && error.fields
      if (!refused) throw error
      // The person is about to be told what was saved elsewhere, and may then replace it.
      const current = await call(DEFAULTS, {})
      data.put(current)
      setDraft((latest) => rebased(latest, refused, current))
      throw error
    })
    data.put(items)
    // Whatever was typed since stays.
    setDraft((latest) => {
      const later = Object.entries(latest.patch).filter(([key, typed]) => patch[key] !== typed)
      return rebased({ ...latest, patch: Object.fromEntries(later) }, patch, items)
    })
    setSaved(true)
    settingsChanged()
  }

  const disabled = !dirty || action.busy
  const isMarked = Object.values(action.fields ?? {}).some(Boolean)
  return (
    <Loaded data={data}>
      <div className="pr-defaults" ref={form} onFocusCapture={() => revealFocus(form.current)}>
        <SettingsForm
          items={data.value ?? []}
          draft={patch}
          refusals={action.fields}
          own={{ en: 'your default', zh: '自定义' }}
          onChange={onChange}
        />
      </div>
      <div className="pr-save pr-row pr-end" data-dirty={dirty}>
        <div className="pr-grow">
          {dirty && <Note tone="bad" text={isMarked ? MARKED : action.fields ? undefined : action.refusal} />}
        </div>
        {isSaved && !dirty && <Note tone="good" text={{ en: 'Saved.', zh: '已保存。' }} />}
        <Button
          label={{ en: 'Discard', zh: '放弃更改' }}
          disabled={disabled}
          onClick={() => action.run(() => setDraft(undefined))}
        />
        <Button
          kind="primary"
          label={{ en: 'Save', zh: '保存' }}
          disabled={disabled}
          onClick={async () => (await action.run(save)) || showRefused(form.current)}
        />
      </div>
    </Loaded>
  )
}
