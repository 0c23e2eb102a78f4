/** The PUA entry in the composer, and its menu. */
import { type ChatProps, call, Note, type Text, useAction, useData, useSay } from 'dsh-proctor/kit'
import { type KeyboardEvent, type ReactNode, useId, useRef, useState } from 'react'
import { settingsChanged } from '../_kit/ui/index.ts'
import { IS_ON, SWITCH } from './endpoints.ts'
import { Dialog } from './options.tsx'

const MENU_WIDTH = 180

const OPTIONS: Text = { en: 'Options', zh: '选项' }
const STATES = {
  true: { en: 'PUA: on', zh: 'PUA：已开启' },
  false: { en: 'PUA: off', zh: 'PUA：已关闭' },
  undefined: { en: 'PUA: unknown', zh: 'PUA：状态未知' },
}

export const CSS = `
.pr-entry{display:flex;align-items:center;gap:8px;height:28px;padding:0 8px;border-radius:14px;font-weight:500;
  white-space:nowrap;color:color-mix(in srgb,var(--pr-accent) 85%,var(--pr-text))}
.pr-entry:hover,.pr-menu>button:is(:hover,:focus-visible){background:var(--pr-hover)}
.pr-entry:not([data-on=true]){color:var(--pr-faint)}
.pr-entry[data-on=false]>span{text-decoration:line-through}
.pr-menu,.pr-dialog{border:1px solid var(--dsw-alias-border-inverted);box-shadow:var(--dsw-shadow-lv3);color:inherit}
.pr-menu{inset:auto;width:${MENU_WIDTH}px;margin:0;padding:4px;border-radius:12px;background:var(--dsw-alias-bg-layer-3)}
.pr .pr-menu>button{display:flex;justify-content:space-between;width:100%;padding:8px 10px;border-radius:8px;
  font-size:14px;outline:0}
.pr-menu>[aria-checked=true]::after{content:"✓"/""}
`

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
  const on = data.refusal ? undefined : data.value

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
        aria-label={say(STATES[`${on}`])}
        {...{ popovertarget: id }}
        onClick={place}
      >
        <span>{data.refusal ? 'PUA ?' : 'PUA'}</span>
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
        <Note tone="bad" text={action.refusal ?? data.refusal} />
      </div>
      {open && <Dialog {...props} onClose={() => setOpen(false)} />}
    </div>
  )
}
