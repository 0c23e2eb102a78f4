/** The PUA entry in the composer, and its menu. */
/** The PUA entry in the composer: its switch, and the Options dialog with this session's settings. */
import {
  Button,
  type ChatProps,
  call,
  Loaded,
  Note,
  type OptionsProps,
  type Text,
  useAction,
  useData,
  useSay,
  type Words,
} from 'dsh-proctor/kit'
import { type KeyboardEvent, type MouseEvent, type ReactNode, useEffect, useId, useRef, useState } from 'react'
import type { Edits, Item } from '../_kit/api/index.ts'
import { options, Parts, SettingsForm, settingsChanged, wordsOf } from '../_kit/ui/index.ts'
import { IS_ON, ITEMS, SET, SWITCH } from './endpoints.ts'

const MENU_WIDTH = 180

const OPTIONS: Text = { en: 'Options', zh: '选项' }
const SCOPE: Text = {
  en: 'For this session only, applied at once. The defaults are in Settings, under Proctor.',
  zh: '仅对本会话生效，修改立即应用。默认值在“设置”的 Proctor 页面。',
}

export const CSS = `
.pr-entry{display:flex;align-items:center;gap:8px;height:28px;padding:0 8px;border-radius:14px;font-weight:500;
  white-space:nowrap;color:var(--pr-accent)}
.pr-entry:hover,.pr-menu>button:is(:hover,:focus-visible){background:var(--pr-hover)}
.pr-entry[data-on=false]{color:var(--pr-faint)}
.pr-entry[data-on=false]>span{text-decoration:line-through}
.pr-menu,.pr-dialog{border:1px solid var(--dsw-alias-border-inverted);box-shadow:var(--dsw-shadow-lv3);color:inherit}
.pr-menu{inset:auto;width:${MENU_WIDTH}px;margin:0;padding:4px;border-radius:12px;background:var(--dsw-alias-bg-layer-3)}
.pr .pr-menu>button{display:flex;justify-content:space-between;width:100%;padding:8px 10px;border-radius:8px;
  font-size:14px;outline:0}
.pr-menu>[aria-checked=true]::after{content:"✓"/""}
.pr-dialog{width:600px;max-width:calc(100vw - 24px);max-height:min(800px,100dvh - 48px);padding:0;border-radius:24px;
  background:var(--dsw-alias-bg-layer-2);cursor:auto}
.pr-dialog[open]{display:flex;flex-direction:column}
.pr-dialog::backdrop{background:var(--dsw-alias-bg-mask-1);backdrop-filter:var(--dsw-mask-blur)}
.pr-dialog>header{padding:20px min(24px,4vw) 8px}
.pr-dialog>div{padding:4px min(24px,4vw) 24px;overflow-y:auto}
`

async function change(sessionId: string, patch: Edits): Promise<Item[]> {
  const items = await call(SET, { sessionId, patch })
  settingsChanged()
  return items
}

export function SessionSettings({ sessionId, activity }: OptionsProps): ReactNode {
  const data = useData(ITEMS, { sessionId }, activity)
  const [edits, setEdits] = useState<Edits>({})
  const [refusals, setRefusals] = useState<Record<string, Words | undefined>>({})
  const restoring = useAction()
  const items = data.value ?? []

  async function commit({ key }: Item, value: string | null): Promise<void> {
    let refusal: Words | undefined
    try {
      data.put(await change(sessionId, { [key]: value }))
      // Whatever was typed since stays.
      setEdits(({ [key]: latest, ...rest }) =>
        latest === value || latest === undefined ? rest : { ...rest, [key]: latest },
      )
    } catch (error) {
      refusal = wordsOf(error)
    }
    setRefusals((last) => ({ ...last, [key]: refusal }))
  }
  async function restoreAll(): Promise<void> {
    data.put(await change(sessionId, Object.fromEntries(items.map(({ key }) => [key, null]))))
    setEdits({})
    setRefusals({})
  }

  return (
    <Loaded data={data}>
      <div className="pr-row">
        <div className="pr-grow">
          <Note text={SCOPE} />
        </div>
        <Button
          label={{ en: 'Restore all', zh: '全部恢复' }}
          disabled={items.every(({ own }) => own === null)}
          onClick={() => restoring.run(restoreAll)}
        />
      </div>
      <Note tone="bad" text={restoring.refusal} />
      <SettingsForm
        items={items}
        draft={edits}
        refusals={refusals}
        own={{ en: 'this session', zh: '本会话' }}
        onChange={({ key }, value) => setEdits((last) => ({ ...last, [key]: value }))}
        onCommit={commit}
      />
    </Loaded>
  )
}

function Dialog({ onClose, ...props }: ChatProps & { onClose(): void }): ReactNode {
  const say = useSay()
  const dialog = useRef<HTMLDialogElement>(null)
  const close = (): void => dialog.current?.close()
  const title = say({ en: 'PUA options', zh: 'PUA 选项' })
  useEffect(() => dialog.current?.showModal(), [])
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
        <Button kind="primary" label={{ en: 'Done', zh: '完成' }} onClick={close} />
      </header>
      <div className="pr-stack">
        <Parts<OptionsProps> of={options} props={{ ...props, close }} />
      </div>
    </dialog>
  )
}

function moveInMenu(event: KeyboardEvent<HTMLElement>): void {
  const items = [...event.currentTarget.querySelectorAll<HTMLElement>(':scope > button')]
  const at = items.indexOf(event.target as HTMLElement)
  const next = { ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: -1 }[event.key]
  if (event.key === 'Tab') event.currentTarget.hidePopover()
  if (next === undefined) return
  event.preventDefault()
  items.at(next % items.length)?.focus()
}

/** Keeps an open menu above its entry, which moves when a phone's keyboard closes or the strip grows. */
function keepAbove(entry: HTMLElement, menu: HTMLElement | null): void {
  if (!menu?.matches(':popover-open')) return
  const { left, top } = entry.getBoundingClientRect()
  menu.style.left = `${Math.min(left, innerWidth - MENU_WIDTH - 8)}px`
  menu.style.bottom = `${innerHeight - top + 4}px`
  requestAnimationFrame(() => keepAbove(entry, menu))
}

/** The entry and its menu. React 18 has no types for popovers, so their attributes are spread in. */
export function Entry(props: ChatProps): ReactNode {
  const { sessionId, activity } = props
  const say = useSay()
  const id = useId()
  const menu = useRef<HTMLDivElement>(null)
  const [open, setOpen] = useState(false)
  const data = useData(IS_ON, { sessionId }, activity)
  const action = useAction()
  const on = data.value === true

  function place({ currentTarget }: { currentTarget: HTMLElement }): void {
    requestAnimationFrame(() => {
      keepAbove(currentTarget, menu.current)
      menu.current?.querySelector('button')?.focus()
    })
    data.reload()
  }
  const choice = (label: Text, value: boolean): ReactNode => {
    const onClick = async (): Promise<void> => {
      if (await action.run(() => call(SWITCH, { sessionId, on: value }).then(settingsChanged)))
        menu.current?.hidePopover()
    }
    return (
      <button type="button" role="menuitemradio" aria-checked={on === value} onClick={onClick}>
        {say(label)}
      </button>
    )
  }
  function showOptions(): void {
    menu.current?.hidePopover()
    setOpen(true)
  }

  return (
    <div>
      <button
        type="button"
        className="pr-entry"
        data-on={on}
        aria-haspopup="menu"
        aria-label={say(on ? { en: 'PUA: on', zh: 'PUA：已开启' } : { en: 'PUA: off', zh: 'PUA：已关闭' })}
        {...{ popovertarget: id }}
        onClick={place}
      >
        <span>PUA</span>
        <i className="pr-chevron" />
      </button>
      <div
        id={id}
        ref={menu}
        className="pr-menu"
        {...{ popover: 'auto' }}
        role="menu"
        aria-label="PUA"
        onKeyDown={moveInMenu}
      >
        {choice({ en: 'Turn on', zh: '开启' }, true)}
        {choice({ en: 'Turn off', zh: '关闭' }, false)}
        <button type="button" role="menuitem" onClick={showOptions}>
          {say(OPTIONS)}
        </button>
        <Note tone="bad" text={action.refusal} />
      </div>
      {open && <Dialog {...props} onClose={() => setOpen(false)} />}
    </div>
  )
}
