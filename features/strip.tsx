/**
 * The live strip above the composer: the level, the Loop's round or its wait, the running check, and notices.
 *
 * The page asks once a second while a turn runs, and never while idle. The model sees nothing. Cost: none.
 */
/**
 * The live strip above the composer: the level, the Loop's round, the running check, and notices.
 *
 * The page asks once a second while a turn runs, and never while idle. The model sees nothing. Cost: none.
 */

import {
  Badge,
  Button,
  type ChatProps,
  call,
  type Endpoint,
  type Kit,
  Note,
  type Page,
  pua,
  type Session,
  type Shared,
  sessionId,
  sessionOf,
  type Text,
  Type,
  useAction,
  useData,
  useSay,
  type Words,
} from 'dsh-proctor/kit'
import { type ReactNode, useEffect, useState } from 'react'
import { duration } from './_kit/base/index.ts'
import { ENDINGS } from './_kit/proof/index.ts'

const POLL_MS = 1000

interface Status {
  level: number
  loop?: Omit<Shared['loop'], 'cancel'>
  check?: { command: string; ms: number; experiment?: Text }
  notices: readonly Words[]
}

const STATUS: Endpoint<Status, { sessionId: string }> = 'strip.status'
const STOP: Endpoint<void, { sessionId: string }> = 'strip.cancel'

const CANCEL: Text = { en: 'Cancel', zh: '取消' }

const CSS = `
.pr-live{flex-wrap:nowrap}
.pr-live>:is(b,time){flex:none;font-variant-numeric:tabular-nums}
.pr-live>span:not(.pr-badge){overflow:hidden;text-overflow:ellipsis;white-space:nowrap;color:var(--pr-soft)}
.pr-live>button{margin-left:auto}
@media (width<520px){.pr-live{flex-wrap:wrap}.pr-live>b~span{flex-basis:100%;order:1}}
`

const withoutActions = ({ cancel, ...shown }: Shared['loop']): Status['loop'] => shown

function statusOf(session: Session): Status {
  const level = session.shared('pressure')?.level ?? 0
  const loop = session.shared('loop')
  const check = session.checker.running
  return {
    level: session.get(pua.enabled) ? level : 0,
    loop: loop && (loop.paused || session.agent.running) ? withoutActions(loop) : undefined,
    check: check && { command: check.command, ms: Date.now() - check.since, experiment: check.experiment },
    notices: session.notices.all,
  }
}

export function apply(kit: Kit): void {
  const named = Type.Object({ sessionId: sessionId() })
  kit.rpc(STATUS, named, async (input) => {
    const session = sessionOf(kit, input.sessionId)
    // A turn's last notices come with its receipt.
    if (!session.agent.running) await kit.settled()
    return statusOf(session)
  })
  kit.rpc(STOP, named, (input) => {
    const session = sessionOf(kit, input.sessionId)
    const loop = session.shared('loop')
    if (loop) loop.cancel()
    // Outside a Loop a check is the last thing in its turn, so stopping the turn loses no work.
    else if (session.checker.running) session.agent.interrupt()
  })
}

function Progress({ status, cancel }: { status: Status; cancel(): void }): ReactNode {
  const say = useSay()
  const { level, loop, check } = status
  if (!level && !loop && !check) return null
  const round = loop && `${loop.round}${loop.max ? `/${loop.max}` : ''}`
  const command = check?.command ?? loop?.command
  const { experiment } = check ?? {}
  const proving = experiment && { en: `proving: ${experiment.en}`, zh: `正在证明：${experiment.zh}` }
  const doing = proving ?? (check && { en: `running ${command}`, zh: `正在运行 ${command}` })
  const text = say(doing ?? (loop?.paused ? ENDINGS.paused : (command ?? { en: 'Pressure level', zh: '压力等级' })))
  const name = loop ? { en: 'Cancel the Loop', zh: '取消 Loop' } : { en: 'Cancel the check', zh: '取消检查' }
  return (
    <div className="pr-row pr-live">
      {level > 0 && <Badge tone={level < 3 ? 'warn' : 'bad'} text={`L${level}`} />}
      {loop && <b role="status">{say({ en: `Loop round ${round}`, zh: `Loop 第 ${round} 轮` })}</b>}
      <span title={command}>{text}</span>
      {check && <time className="pr-hint">{duration(check.ms).replace(/\.\d/, '')}</time>}
      {(loop || check) && <Button kind="quiet" label={CANCEL} name={name} onClick={cancel} />}
    </div>
  )
}

function Strip({ sessionId, running, activity }: ChatProps): ReactNode {
  const say = useSay()
  const { value: status, loading, reload } = useData(STATUS, { sessionId }, activity)
  const action = useAction()
  const [dismissed, setDismissed] = useState<string[]>([])
  useEffect(() => {
    if (!running || loading) return undefined
    const timer = setTimeout(reload, POLL_MS)
    return () => clearTimeout(timer)
  }, [running, loading, reload])
  if (!status) return null

  const cancel = (): unknown => action.run(() => call(STOP, { sessionId }).then(reload))
  const notices = [...new Set(status.notices.map(say))].filter((text) => !dismissed.includes(text))
  return (
    <>
      <Progress status={status} cancel={cancel} />
      {(status.loop || status.check) && <Note tone="bad" text={action.refusal} />}
      {notices.map((text) => (
        <div key={text} className="pr-row" role="status">
          <span className="pr-grow pr-lines">{text}</span>
          <Button
            kind="quiet"
            label={{ en: 'Dismiss', zh: '关闭提示' }}
            onClick={() => setDismissed([...dismissed, text])}
          />
        </div>
      ))}
    </>
  )
}

export function ui(page: Page): void {
  page.style(CSS)
  page.strip(10, Strip)
}
