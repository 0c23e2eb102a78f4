/** Sets two presets side by side: their declared values, and their prompts when both are assembled. */

import { join, type Words } from 'dsh-proctor/kit'
import { type Prompt, size, totalSize } from '../_kit/api/index.ts'
import { estimateTokens } from '../_kit/base/index.ts'
import type { Detail } from './inspect.ts'
import { enabledness, LABELS, toolCount, truth } from './labels.ts'

export interface Side {
  text: string
  /** Its size, or its value when that is a word. */
  summary: Words
}

export interface Difference {
  name: Words
  /** One for each preset; null where that preset lacks the item. */
  sides: (Side | null)[]
}

export interface Comparison {
  differences: Difference[]
  same: Words[]
  /** What could not be compared or, if all was and nothing differs, that. */
  finding?: Words
}

type Item = Side & { key: string; name: Words }

function sized(key: string, name: Words, text: string): Item {
  return { key, name, text, summary: /^(?:true|false)$/.test(text) ? truth(text) : size(estimateTokens(text)) }
}

function declaredItems({ declared }: Detail, withSections: boolean): Item[] {
  const fields = (declared?.personas ?? []).flatMap((row, index) =>
    row.flatMap(({ key, label, value }) =>
      value === undefined ? [] : [sized(`${index} ${key}`, join([label, index > 0 && `#${index + 1}`], ' '), value)],
    ),
  )
  const sections = (withSections ? (declared?.sections ?? []) : []).map(({ name, order, enabled, text }) => {
    const item = sized(`section ${name}`, name, text)
    const summary = join(
      [item.summary, join([LABELS.order, order], ' '), enabled !== 'true' && enabledness(enabled)],
      ', ',
    )
    return { ...item, summary }
  })
  return [...fields, ...sections]
}

function promptItems({ sections, contexts, tools }: Prompt): Item[] {
  const whole = sections.map(({ text }) => text).join('\n\n')
  return [
    { key: 'whole', name: LABELS.prompt, text: whole, summary: totalSize(sections) },
    ...sections.map(({ name, text }) => sized(`section ${name}`, name, text)),
    ...contexts.map(({ name, text }) => sized(`context ${name}`, name, text)),
    {
      key: 'tools',
      name: LABELS.tools,
      text: tools.names.join('\n'),
      summary: join([toolCount(tools.names), size(tools.tokens)], ', '),
    },
  ]
}

const areAssembled = (details: readonly Detail[]): boolean => details.every(({ prompt }) => prompt)
const areReadable = (details: readonly Detail[]): boolean => details.every(({ declared }) => declared)

/** What keeps a comparison from being whole, if anything does. */
function limitOf(details: readonly Detail[]): Words | undefined {
  if (!areReadable(details)) return areAssembled(details) ? LABELS.onlyAssembled : LABELS.notCompared
  const isOne = new Set(details.map(({ id }) => id)).size === 1
  return areAssembled(details) || isOne ? undefined : LABELS.onlyDeclared
}

/** What differs between presets, and the names of what does not. */
export function compare(details: readonly Detail[]): Comparison {
  const assembled = areAssembled(details)
  const rows = new Map<string, Difference>()
  for (const [column, detail] of details.entries()) {
    const items = [
      ...(areReadable(details) ? declaredItems(detail, !assembled) : []),
      ...(assembled && detail.prompt ? promptItems(detail.prompt) : []),
    ]
    for (const { key, name, ...side } of items) {
      const row = rows.get(key) ?? { name, sides: details.map(() => null) }
      row.sides[column] = side
      rows.set(key, row)
    }
  }
  const differs = ({ sides }: Difference): boolean => new Set(sides.map((side) => JSON.stringify(side))).size > 1
  const all = [...rows.values()]
  const differences = all.filter(differs)
  const same = all.filter((row) => !differs(row)).map(({ name }) => name)
  return {
    differences,
    same,
    finding: limitOf(details) ?? (differences.length === 0 ? LABELS.noDifference : undefined),
  }
}
