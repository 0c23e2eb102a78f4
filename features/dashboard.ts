/**
 * The Proctor settings page.
 */
import { createElement as h, type ReactNode } from 'react'
import { blocks, Parts } from './_kit/ui/frame.ts'
import type { Page } from './_kit/ui/page.ts'

function Blocks(): ReactNode {
  return h(Parts<object>, { of: blocks, props: {} })
}

export function ui(page: Page): void {
  page.settings({ id: 'proctor', order: 22, title: 'Proctor' }, Blocks)
}
