/**
 * The answers of the plugin's commands in the web UI, shown whole: DSH folds an answer to one line, and in a blank
 * session shows none.
 *
 * The model sees nothing. Cost: none.
 */

import { Badge, Button, type ChatProps, type CommandView, Note, oneLine, type Page, TextBlock } from 'dsh-proctor/kit'
import { type ReactNode, useState } from 'react'

const CSS = `
.pr-result{gap:4px}
.pr-result code{color:var(--pr-faint)}
.pr-result pre{max-height:70vh;text-indent:4ch hanging each-line}
.pr-strip .pr-result pre{max-height:28vh;padding:0;background:none}
`

function Result({ line, result, children }: CommandView & { children?: ReactNode }): ReactNode {
  const text = result?.text ?? ''
  const typed = oneLine(line, 160)
  return (
    <div className="pr-stack pr-result">
      <div className="pr-row">
        {result?.kind === 'error' && <Badge tone="bad" text={{ en: 'error', zh: '错误' }} />}
        <code className="pr-grow">{typed}</code>
        {children}
      </div>
      {!result && <Note text={{ en: 'Running…', zh: '运行中…' }} />}
      {text.includes('\n') ? <TextBlock text={text} label={typed} /> : text && <p>{text}</p>}
    </div>
  )
}

function Unseen({ unseen }: ChatProps): ReactNode {
  const [dismissed, dismiss] = useState<number>()
  if (!unseen || unseen.id === dismissed) return null
  const label = { en: 'Dismiss', zh: '关闭提示' }
  return (
    <Result {...unseen}>
      <Button kind="quiet" label={label} onClick={() => dismiss(unseen.id)} />
    </Result>
  )
}

export function ui(page: Page): void {
  page.style(CSS)
  page.commands(Result)
  page.strip(90, Unseen)
}
