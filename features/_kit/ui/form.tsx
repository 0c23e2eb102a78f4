/** One labelled input. */

import { type ChangeEvent, type ReactNode, useId } from 'react'
import type { FieldKind } from '../api/forms.ts'
import type { Words } from '../base/text.ts'
import { useSay } from './language.ts'
import { Note } from './views.tsx'

export interface FieldProps {
  kind: FieldKind
  label: Words
  help?: Words
  /** Always text, as typed; a switch is `true` or `false`. The host parses it, and words any refusal. */
  value: string
  onChange(value: string): void
  /** Called when the person is done: at once for a switch or a choice, else on leaving the field or on Enter. */
  onCommit?(value: string): void
  /** Makes a line the whole of its form: Enter sends it. */
  onEnter?(): void
  /** Takes the focus when it appears. */
  autoFocus?: boolean
  choices?: readonly { value: string; label?: Words }[]
  placeholder?: Words
  /** The least height of a text area, in lines. It grows with its text. */
  rows?: number
  /** Shown under the input. */
  refusal?: Words
  /** Drawn after the label, such as a badge. */
  children?: ReactNode
}

/** A label, its input and its help. */
export function Field(props: FieldProps): ReactNode {
  const { kind, label, help, value, onChange, onCommit, choices = [], placeholder, rows = 3, refusal, children } = props
  const say = useSay()
  const id = useId()
  const common = { id, className: 'pr-input', 'aria-describedby': `${id}help`, 'aria-invalid': Boolean(refusal) }
  const pick = (picked: string): void => {
    onChange(picked)
    onCommit?.(picked)
  }
  const typed = {
    ...common,
    value,
    spellCheck: false,
    autoFocus: props.autoFocus,
    placeholder: placeholder && say(placeholder),
    onChange: ({ target }: ChangeEvent<HTMLInputElement | HTMLTextAreaElement>) => onChange(target.value),
    onBlur: () => onCommit?.(value),
  }
  const line = (): ReactNode => (
    <input
      {...typed}
      inputMode={kind === 'number' ? 'decimal' : 'text'}
      onKeyDown={({ key, nativeEvent }) =>
        key === 'Enter' && !nativeEvent.isComposing && (props.onEnter ?? onCommit)?.(value)
      }
    />
  )
  const inputs: Record<FieldKind, () => ReactNode> = {
    switch: () => (
      <input
        {...common}
        className="pr-switch"
        type="checkbox"
        role="switch"
        aria-checked={value === 'true'}
        checked={value === 'true'}
        onChange={({ target }) => pick(String(target.checked))}
      />
    ),
    choice: () => (
      <select {...common} value={value} onChange={({ target }: ChangeEvent<HTMLSelectElement>) => pick(target.value)}>
        {/* A saved choice may since have gone, and a select would show its first option in its place. */}
        {(choices.some((one) => one.value === value) ? choices : [{ value }, ...choices]).map((one) => (
          <option key={one.value} value={one.value}>
            {say(one.label ?? one.value)}
          </option>
        ))}
      </select>
    ),
    number: line,
    line,
    area: () => (
      <textarea
        {...typed}
        rows={Math.min(12, Math.max(rows, value.split('\n').length, Math.ceil(value.length / 70)))}
      />
    ),
  }
  return (
    <div className={`pr-field pr-field-${kind}`}>
      <div className="pr-row">
        <label htmlFor={id}>{say(label)}</label>
        {children}
      </div>
      {inputs[kind]()}
      <div id={`${id}help`}>
        <Note text={help} />
        <Note tone="bad" text={refusal} />
      </div>
    </div>
  )
}
