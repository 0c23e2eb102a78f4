/**
 * The form in the Options dialog that starts or cancels a Loop, through the Loop's own commands.
 *
 * The model sees the task, as with `/pua loop`. Cost: the Loop's.
 */
import { Type } from '@sinclair/typebox'
import { createElement as h, type ReactNode, useState } from 'react'
import type { Kit } from './_kit/api/feature.ts'
import { runFor, sessionId, sessionOf } from './_kit/api/forms.ts'
import type { OptionsProps, Page } from './_kit/api/page.ts'
import { pua } from './_kit/api/shared-settings.ts'
import { Refusal, type Text } from './_kit/base/text.ts'
import { findTestCommand } from './_kit/proof/test-command.ts'
import { settingsChanged } from './_kit/ui/chat.ts'
import { call, useAction, useData } from './_kit/ui/data.ts'
import { Field, type FieldProps } from './_kit/ui/form.ts'
import { Badge, Button, Disclosure, Note, Row } from './_kit/ui/views.ts'

/** What a Loop would use for each field left empty, and whether one is under way. */
interface Defaults {
  verify: string
  maxIterations: string
  verificationTimeout: string
  active: boolean
}

const EMPTY = { task: '', verify: '', maxIterations: '', verificationTimeout: '', allowTestChanges: 'false' }

const NO_CHECK: Text = {
  en: "With no command, the agent's own report ends the Loop, as unverified.",
  zh: '没有命令时，Loop 以代理自己的报告结束，结论为未验证。',
}

export function apply(kit: Kit): void {
  const named = Type.Object({ sessionId: sessionId() })
  // Without the Loop, `/pua` would take its command for a task.
  const hasLoop = (): boolean => kit.features().some(({ name }) => name === 'loop')
  kit.rpc('loop.defaults', named, (input): Defaults | undefined => {
    const session = sessionOf(kit, input.sessionId)
    if (!hasLoop()) return undefined
    session.lookAhead()
    return {
      verify: session.get(pua.verify) || (findTestCommand(session.cwd)?.command ?? ''),
      maxIterations: String(session.lookup('pua.maxIterations').value),
      verificationTimeout: String(session.get(pua.verificationTimeout)),
      active: session.live.loop !== undefined,
    }
  })
  const order = Type.Record(Type.String(), Type.String(), { maxProperties: 10 })
  kit.rpc('loop.start', Type.Object({ sessionId: sessionId(), order }), (input) => {
    if (!hasLoop()) throw new Refusal({ en: 'This build has no Loop.', zh: '此版本不含 Loop。' })
    const given = Object.fromEntries(Object.entries(input.order).filter(([, typed]) => typed.trim() !== ''))
    const json = JSON.stringify({ ...given, allowTestChanges: given.allowTestChanges === 'true' })
    return runFor(kit, input.sessionId, `/pua loop-json ${json}`)
  })
  kit.rpc('loop.cancel', named, (input) => runFor(kit, input.sessionId, '/pua-cancel-loop'))
}

function LoopForm({ sessionId, running, activity, close }: OptionsProps): ReactNode {
  const defaults = useData<Defaults | null>('loop.defaults', { sessionId }, activity).value
  const [order, setOrder] = useState(EMPTY)
  const action = useAction()
  if (!defaults) return null

  const field = (key: keyof typeof EMPTY, props: Omit<FieldProps, 'value' | 'onChange'>): ReactNode =>
    h(Field, { ...props, value: order[key], onChange: (typed) => setOrder({ ...order, [key]: typed }) })
  const send = (endpoint: string, input: object) => (): unknown =>
    action.run(async () => {
      await call(endpoint, { sessionId, ...input })
      settingsChanged()
      close()
    })
  const { active } = defaults
  return h(
    Disclosure,
    {
      card: true,
      open: active,
      title: { en: 'Start or cancel a Loop', zh: '启动或取消 Loop' },
      summary: active && h(Badge, { tone: 'info', text: { en: 'under way', zh: '进行中' } }),
    },
    field('task', { kind: 'area', label: { en: 'Task', zh: '任务' } }),
    field('verify', {
      kind: 'line',
      label: { en: 'Command that must pass', zh: '必须通过的命令' },
      placeholder: defaults.verify,
      help: defaults.verify ? undefined : NO_CHECK,
    }),
    field('maxIterations', {
      kind: 'number',
      label: { en: 'Most rounds (0 is unlimited)', zh: '最多轮数（0 表示不限）' },
      placeholder: defaults.maxIterations,
    }),
    field('verificationTimeout', {
      kind: 'number',
      label: { en: 'Seconds for each check', zh: '每次检查的秒数' },
      placeholder: defaults.verificationTimeout,
    }),
    field('allowTestChanges', {
      kind: 'switch',
      label: { en: 'The task may change existing tests', zh: '允许任务改动现有测试' },
    }),
    h(Note, { tone: 'bad', text: action.refusal }),
    h(
      Row,
      { end: true },
      h(Button, {
        kind: 'danger',
        label: { en: 'Cancel Loop', zh: '取消 Loop' },
        // A Loop may be queued behind the running turn.
        disabled: action.busy || !(active || running),
        onClick: send('loop.cancel', {}),
      }),
      h(Button, {
        kind: 'primary',
        label: { en: 'Start Loop', zh: '启动 Loop' },
        disabled: action.busy || order.task.trim() === '',
        onClick: send('loop.start', { order }),
      }),
    ),
  )
}

export function ui(page: Page): void {
  page.options(5, LoopForm)
}
