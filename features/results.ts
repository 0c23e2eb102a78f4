/**
 * The answers of the plugin's commands in the web UI, shown whole: DSH folds an answer to one line, and in a blank
 * session shows none.
 *
 * The model sees nothing. Cost: none.
 */
import { createElement as h, type ReactNode, useState } from 'react'
import type { ChatProps, CommandView, Page } from './_kit/api/page.ts'
import { oneLine } from './_kit/base/text.ts'
import { Badge, Button, Note, TextBlock } from './_kit/ui/views.ts'

const CSS = `
.pr-result{gap:4px}
.pr-result code{color:var(--pr-faint)}
.pr-result pre{max-height:70vh;text-indent:4ch hanging each-line}
.pr-strip .pr-result pre{max-height:28vh;padding:0;background:none}
`

function Result({ line, result, children }: CommandView & { children?: ReactNode }): ReactNode {
  const text = result?.text ?? ''
  const typed = oneLine(line, 160)
  return h(
    'div',
    { className: 'pr-stack pr-result' },
    h(
      'div',
      { className: 'pr-row' },
      result?.kind === 'error' && h(Badge, { tone: 'bad', text: { en: 'error', zh: '错误' } }),
      h('code', { className: 'pr-grow' }, typed),
      children,
    ),
    !result && h(Note, { text: { en: 'Running…', zh: '运行中…' } }),
    text.includes('\n') ? h(TextBlock, { text, label: typed }) : text && h('p', null, text),
  )
}

function Unseen({ unseen }: ChatProps): ReactNode {
  const [dismissed, dismiss] = useState<number>()
  if (!unseen || unseen.id === dismissed) return null
  const label = { en: 'Dismiss', zh: '关闭提示' }
  return h(Result, unseen, h(Button, { kind: 'quiet', label, onClick: () => dismiss(unseen.id) }))
}

export function ui(page: Page): void {
  page.style(CSS)
  page.commands(Result)
  page.strip(90, Unseen)
}
