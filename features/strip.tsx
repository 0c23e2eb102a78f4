/**
 * The live strip above the composer: the level, the Loop's round or its wait, the running check, unproven work, and notices.
 *
 * The page asks once a second while a turn or `verify` runs, and never while idle. The model sees nothing. Cost: none.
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
  plural,
  pua,
  refresh,
  type Session,
  type Shared,
  say,
  sessionId,
  sessionOf,
  type Text,
  Type,
  useAction,
  useData,
  useLang,
  useSay,
  type Words,
} from 'dsh-proctor/kit'
import { type ReactNode, useEffect } from 'react'
import { digest, duration } from './_kit/base/index.ts'
import { ENDINGS } from './_kit/proof/index.ts'

const POLL_MS = 1000
/** Where a session remembers the notices that were dismissed, for as long as each stands. */
const DISMISSED = 'dismissedNotices'

interface Status {
  level: number
  loop?: Omit<Shared['loop'], 'cancel'>
  /** The checks of a Loop that waits behind the running turn. */
  queued?: string
  check?: { command: string; ms: number; experiment?: Text }
  /** A person's `verify` is under way, with no turn. */
  isVerifying: boolean
  /** How many files of unproven work the next turn will carry. */
  carried: number
  notices: readonly Words[]
}

type Stoppable = 'loop' | 'check'

const STATUS: Endpoint<Status, { sessionId: string }> = 'strip.status'
const STOP: Endpoint<void, { sessionId: string; what: Stoppable }> = 'strip.cancel'
const DISMISS: Endpoint<void, { sessionId: string; notice: string }> = 'strip.dismiss'

const CANCEL: Text = { en: 'Cancel', zh: '取消' }
const CANCEL_LOOP: Text = { en: 'Cancel the Loop', zh: '取消 Loop' }

const CSS = `
.pr-live{flex-wrap:nowrap}
.pr-live>:is(b,time){flex:none;font-variant-numeric:tabular-nums}
.pr-live>span:not(.pr-badge){overflow:hidden;text-overflow:ellipsis;white-space:nowrap;color:var(--pr-soft)}
.pr-live>button{margin-left:auto}
@media (width<520px){.pr-live{flex-wrap:wrap}.pr-live>b~span{flex-basis:100%;order:1}}
`

const withoutActions = ({ cancel, ...shown }: Shared['loop']): Status['loop'] => shown

const idOf = (notice: Words): string => digest(say(notice, 'en')).slice(0, 12)
const dismissedIn = (session: Session): string[] => session.recall<string[]>(DISMISSED) ?? []

function statusOf(session: Session): Status {
  const level = session.shared('pressure')?.level ?? 0
  const loop = session.shared('loop')
  const check = session.checker.running
  return {
    level: session.get(pua.enabled) ? level : 0,
    loop: loop && (loop.paused || session.agent.running) ? withoutActions(loop) : undefined,
    check: check && { command: check.command, ms: Date.now() - check.since, experiment: check.experiment },
    isVerifying: session.checker.cancel !== undefined,
    carried: session.agent.running || session.turn.open ? 0 : session.work.unproven,
    queued: session.shared('queuedLoop')?.command,
    notices: session.notices.all.filter((notice) => !dismissedIn(session).includes(idOf(notice))),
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
  const what = Type.Union([Type.Literal('loop'), Type.Literal('check')])
  kit.rpc(STOP, Type.Object({ sessionId: sessionId(), what }), (input) => {
    const session = sessionOf(kit, input.sessionId)
    if (input.what === 'loop') (session.shared('loop') ?? session.shared('queuedLoop'))?.cancel()
    else if (session.checker.cancel) session.checker.cancel()
    // Outside a Loop a check is the last thing in its turn, so stopping the turn loses no work.
    else if (session.checker.running) session.agent.interrupt()
  })
  kit.rpc(DISMISS, Type.Object({ sessionId: sessionId(), notice: Type.String() }), (input) => {
    const session = sessionOf(kit, input.sessionId)
    session.remember(DISMISSED, [...new Set([...dismissedIn(session), idOf(input.notice)])])
  })
  kit.on('step', (session) => {
    const dismissed = dismissedIn(session)
    const standing = dismissed.filter((id) => session.notices.all.some((notice) => idOf(notice) === id))
    if (standing.length < dismissed.length) session.remember(DISMISSED, standing)
  })
}

function Progress({ status, cancel }: { status: Status; cancel(what: Stoppable): void }): ReactNode {
  const say = useSay()
  const { level, loop, check } = status
  if (!level && !loop && !check) return null
  const round = loop && `${loop.round}${loop.max ? `/${loop.max}` : ''}`
  const command = check?.command ?? loop?.command
  const { experiment } = check ?? {}
  const proving = experiment && { en: `proving: ${experiment.en}`, zh: `正在证明：${experiment.zh}` }
  const doing = proving ?? (check && { en: `running ${command}`, zh: `正在运行 ${command}` })
  const text = say(doing ?? (loop?.paused ? ENDINGS.paused : (command ?? { en: 'Pressure level', zh: '压力等级' })))
  const name = loop ? CANCEL_LOOP : { en: 'Cancel the check', zh: '取消检查' }
  return (
    <div className="pr-row pr-live">
      {level > 0 && <Badge tone={level < 3 ? 'warn' : 'bad'} text={`L${level}`} />}
      {loop && <b role="status">{say({ en: `Loop round ${round}`, zh: `Loop 第 ${round} 轮` })}</b>}
      <span title={command}>{text}</span>
      {check && <time className="pr-hint">{duration(check.ms).replace(/\.\d/, '')}</time>}
      {(loop || check) && (
        <Button kind="quiet" label={CANCEL} name={name} onClick={() => cancel(loop ? 'loop' : 'check')} />
      )}
    </div>
  )
}

function Carried({ files }: { files: number }): ReactNode {
  const text = {
    en: `Unproven work in ${plural(files, 'file')} is carried into the next turn, until it is verified or accepted.`,
    zh: `${files} 个文件的改动尚未验证，会带入下一回合，直到通过验证或被你接受。`,
  }
  return <Note text={text} />
}

function Strip({ sessionId, running, activity }: ChatProps): ReactNode {
  const lang = useLang()
  const { value: status, loading, reload } = useData(STATUS, { sessionId }, activity)
  const action = useAction()
  const isVerifying = status?.isVerifying
  useEffect(() => {
    if (!(running || isVerifying) || loading) return undefined
    const timer = setTimeout(reload, POLL_MS)
    return () => clearTimeout(timer)
  }, [running, isVerifying, loading, reload])
  // No turn ends with `verify`, so nothing else tells the cards of its receipt.
  useEffect(() => (isVerifying ? () => refresh() : undefined), [isVerifying])
  if (!status) return null

  const cancel = (what: Stoppable): unknown => action.run(() => call(STOP, { sessionId, what }).then(() => refresh()))
  const dismiss = (notice: Words): unknown =>
    action.run(() => call(DISMISS, { sessionId, notice: say(notice, 'en') }).then(reload))
  const { loop, queued, check, carried, notices } = status
  return (
    <>
      <Progress status={status} cancel={cancel} />
      {queued !== undefined && (
        <div className="pr-row pr-live">
          <b role="status">{say({ en: 'Loop queued behind this turn', zh: 'Loop 排队中，等待本回合结束' }, lang)}</b>
          <span title={queued}>{queued}</span>
          <Button kind="quiet" label={CANCEL} name={CANCEL_LOOP} onClick={() => cancel('loop')} />
        </div>
      )}
      {carried > 0 && !running && !isVerifying && !loop && <Carried files={carried} />}
      {(loop || check || queued !== undefined || notices.length > 0) && <Note tone="bad" text={action.refusal} />}
      {notices.map((notice) => (
        <div key={say(notice, 'en')} className="pr-row" role="status">
          <span className="pr-grow pr-lines">{say(notice, lang)}</span>
          <Button kind="quiet" label={{ en: 'Dismiss', zh: '关闭提示' }} onClick={() => dismiss(notice)} />
        </div>
      ))}
    </>
  )
}

export function ui(page: Page): void {
  page.style(CSS)
  page.strip(10, Strip)
}
