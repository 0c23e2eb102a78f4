/**
 * Settings → Persona: what each preset puts in the prompt, the prompt as it is assembled, and two presets compared.
 *
 * The page only reads. The model sees nothing. Cost: none.
 */
import { Type } from '@sinclair/typebox'
import { Fragment, createElement as h, type ReactNode, useState } from 'react'
import type { Kit } from './_kit/api/feature.ts'
import type { Page } from './_kit/api/page.ts'
import { type Part, type Prompt, size, totalSize } from './_kit/api/prompt.ts'
import { both, join, say, type Text, type Words } from './_kit/base/text.ts'
import { useData } from './_kit/ui/data.ts'
import { Field } from './_kit/ui/form.ts'
import { useSay } from './_kit/ui/language.ts'
import { List, useRows } from './_kit/ui/list.ts'
import { Badge, Button, Disclosure, Heading, Loaded, Note, Row, Stack, TextBlock, type Tone } from './_kit/ui/views.ts'
import { type Comparison, compare } from './persona/compare.ts'
import type { Declared, Field as Value } from './persona/declared.ts'
import { type Card, type Detail, inspect, roster } from './persona/inspect.ts'
import { BADGES, LABELS, toolCount } from './persona/labels.ts'

interface Compared extends Comparison {
  /** Why a side is missing or incomplete. */
  troubles: Words[]
  needsLoad: boolean
  caveat?: Words
}

const PAGE_ROWS = 20

const TITLE: Text = { en: 'Persona', zh: '人设' }
const INTRO: Text = {
  en: 'What each agent preset puts in the system prompt. This page only reads.',
  zh: '查看每个 Agent 预设写入系统提示词的内容。此页面只读。',
}
const PRESETS: Text = { en: 'Presets', zh: '预设' }
const RELOAD: Text = { en: 'Reload', zh: '重新读取' }
const LOAD: Text = { en: 'Load and assemble', zh: '加载并组装' }
const COMPARE: Text = { en: 'Compare two presets', zh: '比较两个预设' }
const ABSENT: Text = { en: 'absent', zh: '无' }
const PREVIEW: Text = { en: 'YAML preview', zh: 'YAML 预览' }
const SWITCHES: Record<string, Text> = { true: { en: 'On', zh: '开启' }, false: { en: 'Off', zh: '关闭' } }

const TONES: Record<Card['badge'], Tone> = {
  broken: 'bad',
  unreadable: 'bad',
  several: 'warn',
  custom: 'info',
  inherited: 'plain',
}

const CSS = `
.pr-persona-lines{flex-basis:100%;min-width:0}
.pr-persona-lines p{overflow:hidden;text-overflow:ellipsis;white-space:nowrap}
.pr-persona-lines .pr-warn{white-space:normal;color:color-mix(in srgb,var(--pr-tone) 62%,var(--pr-text))}
[aria-expanded=true] .pr-persona-lines,.pr-persona-lines:empty{display:none}
.pr-persona-rows>.pr-fold{border-top:1px solid var(--pr-line)}
.pr-persona-rows>.pr-fold>.pr-fold-head{padding:5px 0}
.pr-persona-rows>.pr-fold>.pr-fold-body{padding-bottom:8px}
.pr-persona-rows code{flex:1 1 auto}
.pr-persona-bar{width:56px;height:4px;border-radius:2px;background:linear-gradient(90deg,var(--pr-accent) var(--share),var(--pr-line) 0)}
.pr-persona-size{min-width:88px;text-align:right}
.pr-persona-order{min-width:44px;text-align:right}
.pr-persona-pair{display:grid;grid-template-columns:repeat(auto-fit,minmax(180px,1fr));gap:8px}
`

export function apply(kit: Kit): void {
  const id = Type.String({ maxLength: 1000 })
  const asked = { lang: Type.Union([Type.Literal('en'), Type.Literal('zh')]), load: Type.Boolean() }
  kit.rpc('persona.list', Type.Object({}), () => roster(kit))
  kit.rpc('persona.read', Type.Object({ id, ...asked }), (input) => inspect(kit, input.id, input))
  kit.rpc('persona.compare', Type.Object({ ids: Type.Tuple([id, id]), ...asked }), async (input): Promise<Compared> => {
    const details = await Promise.all(input.ids.map((one) => inspect(kit, one, input)))
    return {
      ...compare(details),
      troubles: details.flatMap(({ id, broken, unreadable, unassembled }) =>
        [broken, unreadable, unassembled].flatMap((words) => (words ? [join([id, words], ': ')] : [])),
      ),
      needsLoad: details.some(({ needsLoad }) => needsLoad),
      caveat: details.every(({ prompt }) => prompt) ? details[0]?.prompt?.caveat : undefined,
    }
  })
}

const useLang = (): string => useSay()({ en: 'en', zh: 'zh' })
const notes = (tone: Tone, all: readonly (Words | undefined)[]): ReactNode =>
  all.map((text, key) => h(Note, { key, tone, text }))
const rows = (...children: ReactNode[]): ReactNode => h('div', { className: 'pr-persona-rows' }, ...children)

function Hint({ text, className = '' }: { text: Words; className?: string }): ReactNode {
  return h('span', { className: `pr-hint ${className}` }, useSay()(text))
}

/** The closed card. It has room for the first line of the registry's reason. */
function Summary({ card }: { card: Card }): ReactNode {
  const say = useSay()
  const { id, name, description, badge, isDefault, broken, unreadable, warnings } = card
  const troubles = [broken?.split('\n', 1)[0] ?? unreadable, ...warnings]
  return h(
    Fragment,
    null,
    h('b', null, id),
    say(name) && h(Hint, { text: name }),
    h(Badge, { text: BADGES[badge], tone: TONES[badge] }),
    isDefault && h(Badge, { text: LABELS.default }),
    h(
      'div',
      { className: 'pr-persona-lines' },
      h(Note, { text: say(description) }),
      troubles.map((words, key) => words && h('p', { key, className: 'pr-hint pr-warn' }, say(words))),
    ),
  )
}

function PersonaValue({ field: { key, label, help, value } }: { field: Value }): ReactNode {
  const isSwitch = key === 'complete' || key === 'includeRuntimeContext'
  const word = value === undefined ? LABELS.unset : isSwitch && /^(?:true|false)$/.test(value) && SWITCHES[value]
  return h(
    'div',
    { className: 'pr-stack', role: 'group', 'aria-label': useSay()(label) },
    h(
      Row,
      null,
      h('b', null, useSay()(label)),
      h(Hint, { text: help, className: 'pr-grow' }),
      word && h(Badge, { text: word }),
    ),
    !word && h(TextBlock, { text: value ?? '' }),
  )
}

function Sections({ sections }: Pick<Declared, 'sections'>): ReactNode {
  const folds = sections.map(({ name, order, text, enabled, shadows }, key) => {
    const summary = [
      h('code', { key: 0 }, name),
      shadows && h(Badge, { key: 1, text: LABELS.shadows, tone: 'warn' }),
      h(Hint, { key: 2, text: join([join([LABELS.order, order], ' '), `enabled: ${enabled}`], ' · ') }),
    ]
    return h(Disclosure, { key, summary }, h(TextBlock, { text, label: name }))
  })
  return sections.length > 0 && h(Fragment, null, h(Heading, { text: LABELS.sections }), rows(folds))
}

function Placement({ placement }: Pick<Declared, 'placement'>): ReactNode {
  const items = placement.map(({ name, order, own, dropped }) =>
    h(
      'li',
      { key: name, className: 'pr-row' },
      h(Hint, { text: String(order), className: 'pr-persona-order' }),
      h('code', null, name),
      own && h(Badge, { text: LABELS.own, tone: 'info' }),
      dropped && h(Hint, { text: LABELS.dropped }),
    ),
  )
  return h('ul', { 'aria-label': useSay()(LABELS.placement) }, items)
}

/** Parts of the prompt, each with its size, opening to its text. */
function Parts({ title, parts }: { title: Words; parts: readonly Part[] }): ReactNode {
  const say = useSay()
  if (parts.length === 0) return null
  const largest = parts.reduce((most, { tokens }) => Math.max(most, tokens), 1)
  const folds = parts.map(({ name, text, tokens }, key) => {
    const summary = [
      h('code', { key: 0 }, name),
      h('i', { key: 1, className: 'pr-persona-bar', style: { '--share': `${(100 * tokens) / largest}%` } }),
      h(Hint, { key: 2, text: size(tokens), className: 'pr-persona-size' }),
    ]
    return h(Disclosure, { key, summary }, h(TextBlock, { text, label: name }))
  })
  const heading = h(Heading, { text: title }, h(Hint, { text: totalSize(parts) }))
  return h('section', { className: 'pr-stack', 'aria-label': say(title) }, heading, rows(folds))
}

function Assembled({ prompt }: { prompt: Prompt }): ReactNode {
  const { sections, dropped, contexts, tools, warnings, caveat } = prompt
  const named = { name: useSay()(toolCount(tools.names)), text: tools.names.join(', '), tokens: tools.tokens }
  return h(
    Stack,
    null,
    h(Parts, { title: LABELS.prompt, parts: sections }),
    h(Parts, { title: LABELS.dropped, parts: dropped }),
    h(Parts, { title: LABELS.contexts, parts: contexts }),
    h(Parts, { title: LABELS.tools, parts: tools.names.length > 0 ? [named] : [] }),
    notes('warn', warnings),
    h(Note, { text: caveat }),
  )
}

function AskToLoad({ onClick }: { onClick(): void }): ReactNode {
  return h(Note, { tone: 'plain', text: LABELS.loading }, h(Button, { label: LOAD, onClick }))
}

function Readings({ detail, onLoad }: { detail: Detail; onLoad(): void }): ReactNode {
  const { broken, unreadable, warnings, declared, prompt, unassembled, needsLoad, raw } = detail
  const fold = (title: Words, text = ''): ReactNode =>
    text && h(Disclosure, { title }, h(TextBlock, { text, label: title }))
  return h(
    Fragment,
    null,
    notes('bad', [broken, unreadable]),
    notes('warn', warnings),
    declared?.personas.length === 0 && h(Note, { text: LABELS.inherits }),
    declared?.personas.flat().map((field, key) => h(PersonaValue, { key, field })),
    declared && h(Sections, declared),
    rows(
      declared && h(Disclosure, { title: LABELS.placement }, h(Placement, declared)),
      fold(PREVIEW, declared?.preview),
      fold(LABELS.raw, raw),
    ),
    prompt && h(Assembled, { prompt }),
    needsLoad && h(AskToLoad, { onClick: onLoad }),
    notes('bad', [unassembled]),
  )
}

/** The open card, which reads its preset afresh. */
function Reader({ card: { id, badge } }: { card: Card }): ReactNode {
  const [load, setLoad] = useState(false)
  const data = useData<Detail>('persona.read', { id, lang: useLang(), load })
  const detail = data.value
  const name = both((lang) => `${say(RELOAD, lang)} ${id}`)
  return h(
    Fragment,
    null,
    h(
      Row,
      null,
      detail && detail.badge !== badge && h(Badge, { text: BADGES[detail.badge], tone: TONES[detail.badge] }),
      h(Hint, { text: detail?.description ?? '', className: 'pr-grow' }),
      h(Button, { label: RELOAD, name, kind: 'quiet', onClick: data.reload }),
    ),
    h(Loaded, { data }, detail && h(Readings, { detail, onLoad: () => setLoad(true) })),
  )
}

function Differences({ ids, cards }: { ids: readonly string[]; cards: readonly Card[] }): ReactNode {
  const say = useSay()
  const [load, setLoad] = useState(false)
  const data = useData<Compared>('persona.compare', { ids, lang: useLang(), load }, cards)
  const { differences = [], same = [], troubles = [], needsLoad, caveat } = data.value ?? {}
  const folds = differences.map(({ name, sides }, key) => {
    const sizes = join(
      sides.map((side) => side?.summary ?? ABSENT),
      ' → ',
    )
    const texts = sides.map((side, column) =>
      h(
        Stack,
        { key: column },
        h('b', null, ids[column]),
        h(TextBlock, { text: side?.text ?? say(ABSENT), label: ids[column] }),
      ),
    )
    const summary = [h('code', { key: 0 }, say(name)), h(Hint, { key: 1, text: sizes })]
    return h(Disclosure, { key, summary }, h('div', { className: 'pr-persona-pair' }, texts))
  })
  return h(
    Loaded,
    { data },
    notes('bad', troubles),
    folds.length > 0 ? rows(folds) : h(Note, { text: LABELS.noDifference }),
    same.length > 0 && h(Note, { text: join([LABELS.same, join(same, ', ')], { en: ': ', zh: '：' }) }),
    needsLoad && h(AskToLoad, { onClick: () => setLoad(true) }),
    h(Note, { text: caveat }),
  )
}

function Compare({ cards }: { cards: readonly Card[] }): ReactNode {
  const [picked, setPicked] = useState<readonly string[]>([])
  const choices = cards.map(({ id }) => ({ value: id }))
  const labels = [
    { en: 'First preset', zh: '第一个预设' },
    { en: 'Second preset', zh: '第二个预设' },
  ]
  const ids = labels.map((_label, at) => (cards.find(({ id }) => id === picked[at]) ?? cards[at])?.id ?? '')
  const fields = labels.map((label, at) =>
    h(Field, {
      key: at,
      kind: 'choice',
      label,
      choices,
      value: ids[at] ?? '',
      onChange: (id) => setPicked(ids.with(at, id)),
    }),
  )
  // The key makes a person's leave to load one pair lapse when they pick another.
  return h(Fragment, null, fields, h(Differences, { key: JSON.stringify(ids), ids, cards }))
}

function Roster(): ReactNode {
  const say = useSay()
  const data = useData<Card[]>('persona.list', {})
  const cards = data.value ?? []
  const listing = useRows(cards, PAGE_ROWS, ({ id, name, description, badge }) =>
    [id, name, description, BADGES[badge]].map(say).join(' '),
  )
  return h(
    Loaded,
    { data },
    cards.length > 1 && h(Disclosure, { title: COMPARE, card: true }, h(Compare, { cards })),
    h(
      Heading,
      { text: PRESETS },
      h(Button, { label: { en: 'Reload the roster', zh: '重新读取列表' }, onClick: data.reload }),
    ),
    h(List<Card>, {
      label: PRESETS,
      empty: LABELS.noPresets,
      listing,
      summary: (card) => h(Summary, { card }),
      detail: (card) => h(Reader, { card }),
    }),
  )
}

export function ui(page: Page): void {
  const intro = join([INTRO, LABELS.newSessions], { en: ' ', zh: '' })
  page.style(CSS)
  page.settings({ id: 'proctor-persona', order: 21, title: TITLE, intro }, Roster)
}
