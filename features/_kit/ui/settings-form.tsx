/** The form for the declared settings, in its groups. The Options dialog and the defaults both use it. */

import type { ReactNode } from 'react'
import type { Edits, Item } from '../api/forms.ts'
import type { Panel } from '../api/setting.ts'
import { join, type Text, type Words } from '../base/text.ts'
import { Field } from './form.tsx'
import { Badge, Button, Disclosure, Note } from './views.tsx'

const PANELS: Record<Panel, Text> = {
  basics: { en: 'Basics', zh: '基础' },
  prompt: { en: 'Prompt loading', zh: '提示词加载' },
  voice: { en: 'Flavor & role', zh: '味道与角色' },
  verification: { en: 'Reminders & verification', zh: '提醒与验证' },
  ponytail: { en: 'Ponytail', zh: 'Ponytail' },
  router: { en: 'Router', zh: '路由' },
  evolver: { en: 'Evolver', zh: '进化器' },
  other: { en: 'Other', zh: '其他' },
}

const RESTORE: Text = { en: 'Restore', zh: '恢复' }

export interface SettingsFormProps {
  items: readonly Item[]
  draft: Edits
  /** What to call a value that is set at this form's own layer. */
  own: Words
  refusals?: Record<string, Words | undefined>
  onChange(item: Item, value: string | null): void
  /** Called when the person is done with one setting. */
  onCommit?(item: Item, value: string | null): void
}

function Setting({ item, draft, own, refusals, onChange, onCommit }: SettingsFormProps & { item: Item }): ReactNode {
  const { key, kind, label, help, choices, placeholder, inherited } = item
  const value = draft[key] === undefined ? item.own : draft[key]
  const restore = (): void => {
    onChange(item, null)
    onCommit?.(item, null)
  }
  return (
    <Field
      kind={kind}
      label={label}
      help={help}
      choices={choices}
      placeholder={placeholder}
      rows={1}
      value={value ?? inherited}
      refusal={refusals?.[key]}
      onChange={(typed) => onChange(item, typed)}
      // Passing through a field without typing must not override it.
      onCommit={(typed) =>
        (typed !== (value ?? inherited) || typeof draft[key] === 'string') && onCommit?.(item, typed)
      }
    >
      {value === null ? (
        <Note text={join([{ en: 'inherited', zh: '继承' }, item.from], ' · ')} />
      ) : (
        <Badge tone="info" text={own} />
      )}
      {value !== null && <Button kind="quiet" label={RESTORE} name={join([RESTORE, label], ' ')} onClick={restore} />}
    </Field>
  )
}

/** Every item under its group, with where its value comes from and a way to restore it. */
export function SettingsForm(props: SettingsFormProps): ReactNode {
  const groups = Object.entries(PANELS).map(([panel, title]) => {
    const items = props.items.filter((item) => item.panel === panel)
    const owned = items.filter(({ own }) => own !== null).length
    const summary = owned > 0 && <Badge tone="info" text={{ en: `${owned} set`, zh: `已设 ${owned} 项` }} />
    const fields = items.map((item) => <Setting {...props} item={item} key={item.key} />)
    const open = panel !== 'verification' || items.some(({ key }) => key in props.draft)
    const held = items.some(({ key }) => props.refusals?.[key])
    return (
      items.length > 0 && (
        <Disclosure key={panel} title={title} summary={summary} card open={open} held={held}>
          {fields}
        </Disclosure>
      )
    )
  })
  return <div className="pr-stack">{groups}</div>
}
