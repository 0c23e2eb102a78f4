/** The form in the Options dialog that starts or cancels a Loop. */
import {
  Badge,
  Button,
  call,
  Disclosure,
  Field,
  type FieldProps,
  Note,
  type OptionsProps,
  Row,
  type Text,
  useAction,
  useData,
} from 'dsh-proctor/kit'
import type { ReactNode } from 'react'
import { useState } from 'react'
import { settingsChanged } from '../_kit/ui/index.ts'
import { CANCEL, DEFAULTS, START } from './endpoints.ts'

const EMPTY = {
  task: '',
  verify: '',
  maxIterations: '',
  verificationTimeout: '',
  allowTestChanges: 'false',
  allowOldFailures: 'false',
}

const NO_CHECK: Text = {
  en: "With no command, the agent's own report ends the Loop, as unverified.",
  zh: '没有命令时，Loop 以代理自己的报告结束，结论为未验证。',
}

export function LoopForm({ sessionId, running, activity, close }: OptionsProps): ReactNode {
  const defaults = useData(DEFAULTS, { sessionId }, activity).value
  const [order, setOrder] = useState(EMPTY)
  const action = useAction()
  if (!defaults) return null

  const field = (key: keyof typeof EMPTY, props: Omit<FieldProps, 'value' | 'onChange'>): ReactNode => (
    <Field {...props} value={order[key]} onChange={(typed) => setOrder({ ...order, [key]: typed })} />
  )
  const send = (request: () => Promise<unknown>) => (): unknown =>
    action.run(async () => {
      await request()
      settingsChanged()
      close()
    })
  const { active } = defaults
  return (
    <Disclosure
      card
      open={active}
      title={{ en: 'Start or cancel a Loop', zh: '启动或取消 Loop' }}
      summary={active && <Badge tone="info" text={{ en: 'under way', zh: '进行中' }} />}
    >
      {field('task', { kind: 'area', label: { en: 'Task', zh: '任务' } })}
      {field('verify', {
        kind: 'line',
        label: { en: 'Command that must pass', zh: '必须通过的命令' },
        placeholder: defaults.verify,
        help: defaults.verify ? undefined : NO_CHECK,
      })}
      {field('maxIterations', {
        kind: 'number',
        label: { en: 'Most rounds (0 is unlimited)', zh: '最多轮数（0 表示不限）' },
        placeholder: defaults.maxIterations,
      })}
      {field('verificationTimeout', {
        kind: 'number',
        label: { en: 'Seconds for each check', zh: '每次检查的秒数' },
        placeholder: defaults.verificationTimeout,
      })}
      {field('allowTestChanges', {
        kind: 'choice',
        label: { en: 'The task may change existing tests', zh: '允许任务改动现有测试' },
        choices: [
          { value: 'false', label: { en: 'No', zh: '不允许' } },
          { value: 'expectations', label: { en: 'Expected values only', zh: '仅期望值' } },
          { value: 'true', label: { en: 'In any way', zh: '任意改动' } },
        ],
      })}
      {field('allowOldFailures', {
        kind: 'switch',
        label: { en: 'Tests that already fail may go on failing', zh: '允许原本就失败的测试继续失败' },
      })}
      <Note tone="bad" text={action.refusal} />
      <Row end>
        <Button
          kind="danger"
          label={{ en: 'Cancel Loop', zh: '取消 Loop' }}
          // A Loop may be queued behind the running turn.
          disabled={action.busy || !(active || running)}
          onClick={send(() => call(CANCEL, { sessionId }))}
        />
        <Button
          kind="primary"
          label={{ en: 'Start Loop', zh: '启动 Loop' }}
          disabled={action.busy || order.task.trim() === ''}
          onClick={send(() => call(START, { sessionId, order }))}
        />
      </Row>
    </Disclosure>
  )
}
