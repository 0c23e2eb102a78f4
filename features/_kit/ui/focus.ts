/** Keeps the keyboard's focus near the person's work. */
import { type RefObject, useLayoutEffect, useRef } from 'react'

const INPUTS = 'input,select,textarea'

function lineOf(element: HTMLElement | null): HTMLElement[] {
  return element?.closest('.pr') ? [element, ...lineOf(element.parentElement)] : []
}

/** The field or the block that a control stood in. The strip hides when it empties, so its heir is the composer. */
function heirOf(line: readonly HTMLElement[]): HTMLElement | null | undefined {
  const block = line.find((one) => one.checkVisibility())
  if (!block || block.closest('.pr-strip'))
    return document.querySelector<HTMLElement>('textarea:not(.pr *),[contenteditable=true]')
  const input = block.closest('.pr-field')?.querySelector<HTMLElement>(INPUTS)
  if (!input) block.tabIndex = -1
  return input ?? block
}

/** A ref for a control that passes the focus on if it goes away while it has it. */
export function useFocusHeir<T extends HTMLElement>(): RefObject<T> {
  const ref = useRef<T>(null)
  useLayoutEffect(() => {
    const control = ref.current
    return () => {
      if (document.activeElement !== control) return
      const line = lineOf(control)
      queueMicrotask(() => document.activeElement === document.body && heirOf(line)?.focus({ preventScroll: true }))
    }
  }, [])
  return ref
}

/** Takes the person to the first refused field of a form, once it is drawn. */
export function showRefused(form: HTMLElement | null): void {
  function show(): void {
    const field = form?.querySelector<HTMLElement>('[aria-invalid=true]')
    field?.focus({ preventScroll: true })
    field?.parentElement?.scrollIntoView({ block: 'center' })
  }
  // A frame can come before the task in which React draws the refusal.
  requestAnimationFrame(() => setTimeout(show))
}
