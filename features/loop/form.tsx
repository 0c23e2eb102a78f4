/** The form in the Options dialog that starts or cancels a Loop. */
import {
  Badge,
  Button,
  call,
  Disclosure,
  Field,
  type FieldProps,
  Loaded,
  Note,
  type OptionsProps,
  Row,
  type Text,
  useAction,
  useData,
  useDraft,
} from 'dsh-proctor/kit'
import { type ReactNode, useRef } from 'react'
import { settingsChanged, showRefused } from '../_kit/ui/index.ts'
import { CANCEL, DEFAULTS, LABELS, START } from './endpoints.ts'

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

const STANDINGS = { active: { en: 'under way', zh: '进行中' }, queued: { en: 'queued', zh: '排队中' } }

export function LoopForm({ sessionId, activity, close }: OptionsProps): ReactNode {
  const data = useData(DEFAULTS, { sessionId }, activity)
  const [order, setOrder] = useDraft(`loop:${sessionId}`, EMPTY)
  const action = useAction()
  const form = useRef<HTMLDivElement>(null)
  const defaults = data.value
  if (!defaults) return data.refusal ? <Loaded data={data} /> : null

  function field(key: keyof typeof EMPTY, props: Omit<FieldProps, 'value' | 'onChange'>): ReactNode {
    const onChange = (typed: string): void => {
      setOrder({ ...order, [key]: typed })
      action.mend(key)
    }
    return <Field {...props} value={order[key]} refusal={action.fields?.[key]} onChange={onChange} />
  }
  async function start(): Promise<void> {
    await call(START, { sessionId, order })
    setOrder((latest) => (latest === order ? undefined : latest))
  }
  const send = (request: () => Promise<unknown>) => async (): Promise<void> => {
    if (!(await action.run(request))) return showRefused(form.current)
    settingsChanged()
    close()
  }
  const { standing } = defaults
  return (
    <div ref={form}>
      <Disclosure
        card
        open={Boolean(standing || order.task || order.verify)}
        title={{ en: 'Start or cancel a Loop', zh: '启动或取消 Loop' }}
        summary={standing && <Badge tone="info" text={STANDINGS[standing]} />}
      >
        {field('task', { kind: 'area', label: { en: 'Task', zh: '任务' } })}
        {field('verify', {
          kind: 'line',
          label: LABELS.verify,
          placeholder: defaults.verify,
          help: defaults.verify ? undefined : NO_CHECK,
        })}
        {field('maxIterations', {
          kind: 'number',
          label: LABELS.maxIterations,
          help: { en: '0 is unlimited.', zh: '0 表示不限。' },
          placeholder: defaults.maxIterations,
        })}
        {field('verificationTimeout', {
          kind: 'number',
          label: LABELS.verificationTimeout,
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
        <Note tone="bad" text={action.fields ? undefined : action.refusal} />
        <Row end>
          <Button
            kind="danger"
            label={{ en: 'Cancel Loop', zh: '取消 Loop' }}
            disabled={action.busy || !standing}
            onClick={send(() => call(CANCEL, { sessionId }))}
          />
          <Button
            kind="primary"
            label={{ en: 'Start Loop', zh: '启动 Loop' }}
            disabled={action.busy || order.task.trim() === ''}
            onClick={send(start)}
          />
        </Row>
      </Disclosure>
    </div>
  )
}
