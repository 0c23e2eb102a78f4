/** The offer to trust a project's file, with every command that it would run in view. */
import {
  Button,
  type ChatProps,
  call,
  Note,
  Row,
  type Text,
  TextBlock,
  useAction,
  useData,
  useSay,
} from 'dsh-proctor/kit'
import { type ReactNode, useState } from 'react'
import { settingsChanged } from '../_kit/ui/index.ts'
import { TRUST, UNTRUSTED } from './endpoints.ts'

const OFFER: Text = {
  en: "This project's .dsh/proctor.yml is new or has changed, and is ignored until you trust it. It sets:",
  zh: '此项目的 .dsh/proctor.yml 是新的或已被修改，在你信任之前不会生效。它设置了：',
}

export function TrustOffer({ sessionId, running, activity }: ChatProps): ReactNode {
  const say = useSay()
  const { value: file, reload } = useData(UNTRUSTED, { sessionId }, activity)
  const [declined, setDeclined] = useState<string>()
  const action = useAction()
  if (!file || running || file.seen === declined) return null
  const { lines, seen } = file
  const trust = (): unknown => action.run(() => call(TRUST, { sessionId, seen }).then(settingsChanged).finally(reload))
  return (
    <section className="pr-stack" aria-label={say({ en: 'Project file', zh: '项目文件' })}>
      <p>{say(OFFER)}</p>
      <TextBlock text={lines.join('\n')} label=".dsh/proctor.yml" />
      <Note tone="bad" text={action.refusal} />
      <Row end>
        <Button label={{ en: 'Not now', zh: '暂不' }} onClick={() => setDeclined(seen)} />
        <Button kind="primary" label={{ en: 'Trust', zh: '信任' }} disabled={action.busy} onClick={trust} />
      </Row>
    </section>
  )
}
