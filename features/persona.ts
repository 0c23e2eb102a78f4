/**
 * `/persona`: what a preset puts in the prompt, and the prompt as it is really assembled, as text.
 *
 * The person gets this session's outline and the roster, one preset in full, or two compared. Nothing is written.
 * The model sees nothing. Cost: none.
 */

import type { Command, CommandInput } from './_kit/api/feature.ts'
import { type Part, type Prompt, size, totalSize } from './_kit/api/prompt.ts'
import { parseArguments, unquote } from './_kit/base/arguments.ts'
import { both, clip, join, oneLine, Refusal, say, type Text, type Words } from './_kit/base/text.ts'
import { listPresets, type Preset, presetOf } from './_kit/dsh/presets.ts'
import { promptOfSession } from './_kit/dsh/prompt.ts'
import { compare } from './persona/compare.ts'
import type { Declared } from './persona/declared.ts'
import { type Card, type Detail, inspect, matchPreset, roster } from './persona/inspect.ts'
import { BADGES, LABELS, toolCount } from './persona/labels.ts'

type Line = Words | false | undefined

const MAX_VALUE_CHARS = 4000
const MAX_RAW_CHARS = 40_000
const COLON: Text = { en: ': ', zh: '：' }
const SPACE: Text = { en: ' ', zh: '' }

const HOW: Text = {
  en: '/persona <preset> shows one, and /persona <a> <b> compares two.',
  zh: '/persona <预设> 查看单个预设，/persona <a> <b> 比较两个。',
}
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
function block(heading: Words, lines: readonly Line[]): Text | false {
  return lines.some(Boolean) && join([heading, indent(join(lines))])
}

const warn = (words: Words): Text => join(['!', words], ' ')
const dotted = (...parts: Line[]): Text =>
  both((lang) => parts.flatMap((part) => (part && say(part, lang)) || []).join(' · '))

function renderPrompt(heading: Words, { sections, dropped, contexts, tools, warnings, caveat }: Prompt): Text {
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
function renderCard(card: Card, open: boolean): Text {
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
    const shown = value === undefined ? LABELS.unset : clip(value, MAX_VALUE_CHARS)
    return value?.includes('\n') ? block(join([label, COLON], ''), [shown]) : join([label, shown], COLON)
  })
  const listed = sections.map(({ name, order, enabled, shadows, text }) => {
    const heading = dotted(name, join([LABELS.order, order], ' '), `enabled: ${enabled}`, shadows && LABELS.shadows)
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

function renderDetail(detail: Detail, withRaw: boolean): Text {
  const { declared, prompt, raw, needsLoad, unassembled } = detail
  return join(
    [
      renderCard(detail, true),
      declared && renderDeclared(declared),
      declared && block('YAML', [clip(declared.preview, MAX_RAW_CHARS)]),
      prompt && renderPrompt(LABELS.prompt, prompt),
      unassembled && warn(unassembled),
      needsLoad && join([LABELS.loading, LOAD], SPACE),
      withRaw && raw && block(LABELS.raw, [clip(raw, MAX_RAW_CHARS)]),
      join([LABELS.newSessions, !withRaw && raw && RAW], SPACE),
    ],
    '\n\n',
  )
}

function renderComparison(details: readonly Detail[]): Text {
  const { differences, same } = compare(details)
  const rows = differences.map(({ name, sides }) => {
    const shown = sides.flatMap((side, column) => {
      const excerpt = side?.text !== side?.summary && oneLine(side?.text ?? '', 80)
      return side ? [join([details[column]?.id, dotted(side.summary, excerpt)], COLON)] : []
    })
    return shown.length > 1 ? block(name, shown) : dotted(name, join([{ en: 'only in', zh: '仅见于' }, shown[0]], ' '))
  })
  const caveat = details.every(({ prompt }) => prompt) && details[0]?.prompt?.caveat
  return join(
    [
      join(details.flatMap((detail) => [renderCard(detail, false), detail.unassembled && warn(detail.unassembled)])),
      rows.length > 0 ? join(rows) : LABELS.noDifference,
      same.length > 0 && join([LABELS.same, join(same, { en: ', ', zh: '、' })], COLON),
      details.some(({ needsLoad }) => needsLoad) ? join([LABELS.loading, LOAD], SPACE) : caveat,
    ],
    '\n\n',
  )
}

async function overview({ kit, session }: CommandInput): Promise<Text> {
  const heading = dotted({ en: "This session's system prompt", zh: '本会话的系统提示词' }, presetOf(kit.host, session))
  const prompt = renderPrompt(heading, await promptOfSession(kit, session))
  const cards = (await roster(kit)).map((card) => renderCard(card, false))
  const presets = block({ en: 'Presets', zh: '预设' }, cards)
  return join([prompt, presets, presets && HOW], '\n\n')
}

/** One preset's name, which may hold spaces, or else two names. */
function splitNames(text: string, presets: readonly Preset[]): string[] {
  if (matchPreset(presets, text)) return [text]
  const words = text.match(/"[^"]*"|'[^']*'|“[^“”]*”|[^\s,，、]+/g) ?? [text]
  const names = words.filter((word, at) => words.length !== 3 || at !== 1 || !/^(?:vs\.?|and|和|与)$/i.test(word))
  if (names.length <= 2) return names.map(unquote)
  throw new Refusal(HOW)
}

export const commands: Command[] = [
  {
    name: 'persona',
    usage: '[<preset> [<preset>]] [--load] [--raw]',
    about: {
      en: "Outline this session's prompt, show a preset's persona, or compare two presets.",
      zh: '查看本会话提示词的大纲、某个预设的人设，或比较两个预设。',
    },
    async run(input) {
      const { kit, session, args } = input
      const { text, flags } = parseArguments(args, { load: 'switch', raw: 'switch' })
      if (text === '') return overview(input)
      const presets = await listPresets(kit.host)
      if (!presets) {
        const advice = {
          en: '/persona alone outlines the running prompt.',
          zh: '单独运行 /persona 可查看当前提示词的大纲。',
        }
        throw new Refusal(join([LABELS.noPresets, advice], SPACE))
      }
      if (/^(?:help|帮助)$/i.test(text) && !matchPreset(presets, text)) return HOW
      const asked = { lang: session.promptLang, load: 'load' in flags }
      const details = await Promise.all(splitNames(text, presets).map((name) => inspect(kit, name, asked)))
      const [only] = details
      return only && details.length === 1 ? renderDetail(only, 'raw' in flags) : renderComparison(details)
    },
  },
]
