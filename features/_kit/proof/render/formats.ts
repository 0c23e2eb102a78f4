/** The values of `--format`. */
import { clip, Refusal, type Words } from '../../base/text.ts'
import type { Receipt } from '../receipt.ts'
import { renderMarkdown } from './markdown.ts'
import { renderReceipt } from './text.ts'

export type Format = 'text' | 'json' | 'markdown'

/** The format that a person typed, or a refusal. */
export function readFormat(typed = 'text'): Format {
  const word = typed.normalize('NFKC').trim().toLowerCase().replace(/^md$/, 'markdown')
  if (word === 'text' || word === 'json' || word === 'markdown') return word
  const shown = clip(typed, 40)
  throw new Refusal({
    en: `--format cannot be "${shown}": it must be text, json or markdown.`,
    zh: `--format 不能是“${shown}”，可用的值：text、json 或 markdown。`,
  })
}

/** A receipt in one format. */
export function formatReceipt(receipt: Receipt, format: Format): Words {
  if (format === 'json') return JSON.stringify(receipt, null, 2)
  return format === 'markdown' ? renderMarkdown(receipt) : renderReceipt(receipt)
}
