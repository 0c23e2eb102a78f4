/**
 * The live strip above the composer: the level, the Loop's round, the running check, and notices.
 *
 * The page asks once a second while a turn runs, and never while idle. The model sees nothing. Cost: none.
 */
import { Type } from '@sinclair/typebox'
import { Fragment, createElement as h, type ReactNode, useEffect, useState } from 'react'
import type { Kit } from './_kit/api/feature.ts'
import { runFor, sessionId, sessionOf } from './_kit/api/forms.ts'
import type { ChatProps, Page } from './_kit/api/page.ts'
import { pua } from './_kit/api/shared-settings.ts'
import { duration, type Text, type Words } from './_kit/base/text.ts'
import { interrupt } from './_kit/dsh/interrupt.ts'
import { ENDINGS } from './_kit/proof/receipt.ts'
import type { Live, Session } from './_kit/runtime/session.ts'
import { call, useAction, useData } from './_kit/ui/data.ts'
import { useSay } from './_kit/ui/language.ts'
import { Badge, Button, Note } from './_kit/ui/views.ts'

const POLL_MS = 1000

interface Status {
  level: number
  loop?: Live['loop']
  check?: { command: string; ms: number }
  notices: Words[]
}

const CANCEL: Text = { en: 'Cancel', zh: '取消' }

const CSS = `
.pr-live{flex-wrap:nowrap}
.pr-live>:is(b,time){flex:none;font-variant-numeric:tabular-nums}
.pr-live>span:not(.pr-badge){overflow:hidden;text-overflow:ellipsis;white-space:nowrap;color:var(--pr-soft)}
.pr-live>button{margin-left:auto}
@media (width<520px){.pr-live{flex-wrap:wrap}.pr-live>b~span{flex-basis:100%;order:1}}
`

function statusOf(session: Session): Status {
  const { level = 0, loop, check } = session.live
  return {
    level: session.get(pua.enabled) ? level : 0,
    loop: loop?.paused || session.agent.running ? loop : undefined,
    check: check && { command: check.command, ms: Date.now() - check.since },
    notices: session.notices,
  }
}

export function apply(kit: Kit): void {
  const named = Type.Object({ sessionId: sessionId() })
  kit.rpc('strip.status', named, async (input) => {
    const session = sessionOf(kit, input.sessionId)
    // A turn's last notices come with its receipt.
    if (!session.agent.running) await kit.settled()
    return statusOf(session)
  })
  kit.rpc('strip.cancel', named, async (input) => {
    const { live, agent } = sessionOf(kit, input.sessionId)
    if (live.loop) await runFor(kit, input.sessionId, '/pua-cancel-loop')
    // Outside a Loop a check is the last thing in its turn, so stopping the turn loses no work.
    else if (live.check) interrupt(agent)
  })
}

function Progress({ status, cancel }: { status: Status; cancel(): void }): ReactNode {
  const say = useSay()
  const { level, loop, check } = status
  if (!level && !loop && !check) return null
  const round = loop && `${loop.round}${loop.max ? `/${loop.max}` : ''}`
  const command = check?.command ?? loop?.command
  const doing = check && { en: `running ${command}`, zh: `正在运行 ${command}` }
  const text = say(doing ?? (loop?.paused ? ENDINGS.paused : (command ?? { en: 'Pressure level', zh: '压力等级' })))
  const name = loop ? { en: 'Cancel the Loop', zh: '取消 Loop' } : { en: 'Cancel the check', zh: '取消检查' }
  return h(
    'div',
    { className: 'pr-row pr-live' },
    level > 0 && h(Badge, { tone: level < 3 ? 'warn' : 'bad', text: `L${level}` }),
    loop && h('b', { role: 'status' }, say({ en: `Loop round ${round}`, zh: `Loop 第 ${round} 轮` })),
    h('span', { title: command }, text),
    check && h('time', { className: 'pr-hint' }, duration(check.ms).replace(/\.\d/, '')),
    (loop || check) && h(Button, { kind: 'quiet', label: CANCEL, name, onClick: cancel }),
  )
}

function Strip({ sessionId, running, activity }: ChatProps): ReactNode {
  const say = useSay()
  const { value: status, loading, reload } = useData<Status>('strip.status', { sessionId }, activity)
  const action = useAction()
  const [dismissed, setDismissed] = useState<string[]>([])
  useEffect(() => {
    if (!running || loading) return undefined
    const timer = setTimeout(reload, POLL_MS)
    return () => clearTimeout(timer)
  }, [running, loading, reload])
  if (!status) return null

  const cancel = (): unknown => action.run(() => call('strip.cancel', { sessionId }).then(reload))
  const notices = [...new Set(status.notices.map(say))].filter((text) => !dismissed.includes(text))
  return h(
    Fragment,
    null,
    h(Progress, { status, cancel }),
    (status.loop || status.check) && h(Note, { tone: 'bad', text: action.refusal }),
    notices.map((text) =>
      h(
        'div',
        { key: text, className: 'pr-row', role: 'status' },
        h('span', { className: 'pr-grow pr-lines' }, text),
        h(Button, {
          kind: 'quiet',
          label: { en: 'Dismiss', zh: '关闭提示' },
          onClick: () => setDismissed([...dismissed, text]),
        }),
      ),
    ),
  )
}

export function ui(page: Page): void {
  page.style(CSS)
  page.strip(10, Strip)
}
