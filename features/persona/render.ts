/** Presets and prompts as plain text, for `/persona`. */
import { both, clip, join, oneLine, say, type Text, type Words } from 'dsh-proctor/kit'
import { type Part, type Prompt, size, totalSize } from '../_kit/api/index.ts'
import { sentences } from '../_kit/base/index.ts'
import { compare } from './compare.ts'
import type { Declared } from './declared.ts'
import type { Card, Detail } from './inspect.ts'
import { BADGES, enabledness, LABELS, toolCount, truth } from './labels.ts'

type Line = Words | false | undefined

const MAX_VALUE_CHARS = 4000
const MAX_RAW_CHARS = 40_000
const COLON: Text = { en: ': ', zh: '：' }

const LOAD: Text = { en: 'Add --load to allow that.', zh: '加上 --load 即表示允许。' }
const RAW: Text = { en: 'Add --raw for the composition itself.', zh: '加上 --raw 可查看组合原文。' }

function indent(words: Words): Text {
  return both((lang) =>
    say(words, lang)
      .trimEnd()
      .replace(/^(?=.)/gm, '  '),
  )
}

/** A heading over indented lines, or nothing without lines. */
export function block(heading: Words, lines: readonly Line[]): Text | false {
  return lines.some(Boolean) && join([heading, indent(join(lines))])
}

const warn = (words: Words): Text => join(['!', words], ' ')
export const dotted = (...parts: Line[]): Text =>
  both((lang) => parts.flatMap((part) => (part && say(part, lang)) || []).join(' · '))

export function renderPrompt(heading: Words, { sections, dropped, contexts, tools, warnings, caveat }: Prompt): Text {
  const outline = (title: Words, parts: readonly Part[]): Line =>
    block(
      dotted(title, totalSize(parts)),
      parts.map(({ name, text, tokens }) => dotted(name, size(tokens), oneLine(text, 60))),
    )
  return join([
    outline(heading, sections) || dotted(heading, size(0)),
    outline(LABELS.dropped, dropped),
    outline(LABELS.contexts, contexts),
    block(dotted(toolCount(tools.names), size(tools.tokens)), [tools.names.join(', ')]),
    ...warnings.map(warn),
    caveat,
  ])
}

/** A preset's heading and troubles. A closed card has room for the first line of the registry's reason only. */
export function renderCard(card: Card, open: boolean): Text {
  const { id, name, badge, isDefault, description, broken, unreadable, warnings } = card
  const reason = broken !== undefined && (open ? broken : broken.split('\n', 1)[0])
  const troubles = [reason, unreadable, ...warnings].map((words) => words && warn(words))
  const heading = dotted(id, name, BADGES[badge], isDefault && LABELS.default)
  const about = both((lang) => (open && say(description, lang) ? `\n  ${say(description, lang)}` : ''))
  const top = join([heading, about], '')
  return block(top, troubles) || top
}

function renderDeclared({ personas, sections, placement }: Declared): Text {
  const fields = personas.flat().map(({ label, value }) => {
    const shown = value === undefined ? LABELS.unset : truth(clip(value, MAX_VALUE_CHARS))
    return value?.includes('\n') ? block(join([label, COLON], ''), [shown]) : join([label, shown], COLON)
  })
  const listed = sections.map(({ name, order, enabled, shadows, text }) => {
    const heading = dotted(name, join([LABELS.order, order], ' '), enabledness(enabled), shadows && LABELS.shadows)
    return block(heading, [clip(text, MAX_VALUE_CHARS)]) || heading
  })
  const places = placement.map(({ name, order, own, dropped }) =>
    dotted(`${order} ${name}`, own && LABELS.own, dropped && LABELS.dropped),
  )
  return join([
    ...fields,
    personas.length === 0 && LABELS.inherits,
    block(LABELS.sections, listed),
    block(LABELS.placement, places),
  ])
}

export function renderDetail(detail: Detail, withRaw: boolean): Text {
  const { declared, prompt, raw, needsLoad, unassembled } = detail
  return join(
    [
      renderCard(detail, true),
      declared && renderDeclared(declared),
      declared && block('YAML', [clip(declared.preview, MAX_RAW_CHARS)]),
      prompt && renderPrompt(LABELS.prompt, prompt),
      unassembled && warn(unassembled),
      needsLoad && sentences(LABELS.loading, LOAD),
      withRaw && raw && block(LABELS.raw, [clip(raw, MAX_RAW_CHARS)]),
      sentences(LABELS.newSessions, !withRaw && raw && RAW),
    ],
    '\n\n',
  )
}

export function renderComparison(details: readonly Detail[]): Text {
  const { differences, same, finding } = compare(details)
  const rows = differences.map(({ name, sides }) => {
    const shown = sides.flatMap((side, column) => {
      const excerpt = side?.text !== say(side?.summary ?? '', 'en') && oneLine(side?.text ?? '', 80)
      return side ? [join([details[column]?.id, dotted(side.summary, excerpt)], COLON)] : []
    })
    return shown.length > 1 ? block(name, shown) : dotted(name, join([{ en: 'only in', zh: '仅见于' }, shown[0]], ' '))
  })
  const caveat = details.every(({ prompt }) => prompt) && details[0]?.prompt?.caveat
  return join(
    [
      join(details.flatMap((detail) => [renderCard(detail, false), detail.unassembled && warn(detail.unassembled)])),
      rows.length > 0 && join(rows),
      finding,
      same.length > 0 && join([LABELS.same, join(same, { en: ', ', zh: '、' })], COLON),
      details.some(({ needsLoad }) => needsLoad) ? sentences(LABELS.loading, LOAD) : caveat,
    ],
    '\n\n',
  )
}
