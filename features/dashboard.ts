/**
 * The Proctor settings page: what the plugin has caught and cost, other features' blocks, and the saved defaults.
 *
 * The model sees nothing. Cost: none.
 */
import { Type } from '@sinclair/typebox'
import { createElement as h, type ReactNode, useState } from 'react'
import type { Kit } from './_kit/api/feature.ts'
import { draft, type Item, itemOf } from './_kit/api/forms.ts'
import type { Page } from './_kit/api/page.ts'
import type { Text, Words } from './_kit/base/text.ts'
import { ENDINGS, type Ending, VERDICTS } from './_kit/proof/receipt.ts'
import { settingsChanged } from './_kit/ui/chat.ts'
import { call, useAction, useData } from './_kit/ui/data.ts'
import { blocks, Parts } from './_kit/ui/frame.ts'
import { useSay } from './_kit/ui/language.ts'
import { type Draft, SettingsForm } from './_kit/ui/settings-form.ts'
import { Button, Disclosure, Facts, Loaded, Note, TONES } from './_kit/ui/views.ts'

interface Defaults {
  revision: number
  items: Item[]
}

type Totals = Record<string, number>

const INTRO: Text = {
  en: 'This page holds for every session. To change one alone, use PUA in its composer.',
  zh: '本页对所有会话生效。只想调整某个会话，请用其输入框里的 PUA。',
}
const COST: Text = {
  en: 'The verdicts count receipts. Tokens are an estimate for the messages that the plugin appended, without its system prompt sections.',
  zh: '各结论按回执计数。Token 为插件追加消息的估算值，不含其系统提示词段落。',
}

const CSS = `
.pr-page .pr-field :is(input,select,textarea){scroll-margin-bottom:72px}
.pr-tiles{display:grid;grid-template-columns:repeat(auto-fit,minmax(100px,1fr));gap:8px}
.pr-tiles>div{padding:10px 14px}
.pr-tiles dt{color:var(--pr-soft);font-size:12px}
.pr-tiles dt::before{content:"";display:inline-block;width:7px;height:7px;margin:0 6px 1px 0;border-radius:4px;
  background:var(--pr-tone)}
.pr-tiles .pr-plain dt::before{display:none}
.pr-tiles dd{font-size:20px;line-height:28px;font-weight:600}
.pr-save{padding:10px 0}
.pr-save[data-dirty=true]{position:sticky;bottom:-24px;padding-bottom:16px;background:var(--dsw-alias-bg-layer-2);
  border-top:1px solid var(--pr-line)}
`

function defaultsOf(kit: Kit): Defaults {
  const { settings } = kit
  settings.reload()
  const items = settings.all.map((setting) => {
    const { value, layer } = settings.lookup(setting.key)
    return itemOf(kit, setting, layer === 'saved' ? value : undefined, settings.lookup(setting.key, 'saved'))
  })
  return { revision: settings.revision, items }
}

export function apply(kit: Kit): void {
  kit.rpc('totals', Type.Object({}), () => kit.store.totals())
  kit.rpc('defaults', Type.Object({}), () => defaultsOf(kit))
  kit.rpc('defaults.save', Type.Object({ patch: draft(), revision: Type.Integer() }), ({ patch, revision }) => {
    kit.settings.save(patch, revision)
    return defaultsOf(kit)
  })
}

/** The totals named `<prefix>:<rest>`, by the rest, largest first. */
function under(totals: Totals, prefix: string): [name: string, count: number][] {
  return Object.entries(totals)
    .flatMap(([name, count]): [string, number][] =>
      name.startsWith(`${prefix}:`) ? [[name.slice(prefix.length + 1), count]] : [],
    )
    .sort((a, b) => b[1] - a[1])
}

const sum = (rows: [string, number][]): number => rows.reduce((total, [, count]) => total + count, 0)
const figure = (count = 0): string => count.toLocaleString('en')

function Caught(): ReactNode {
  const say = useSay()
  const data = useData<Totals>('totals', {})
  const totals = data.value ?? {}
  const [loops, sent] = [under(totals, 'loop'), under(totals, 'sent')]
  const tile = (label: Words, count?: number, tone = 'plain'): ReactNode =>
    h('div', { className: `pr-card pr-${tone}` }, h('dt', null, say(label)), h('dd', null, figure(count)))
  const verdicts = (['verified', 'suspect', 'failed', 'unverified'] as const).map((verdict) =>
    tile(VERDICTS[verdict], totals[`verdict:${verdict}`], TONES[verdict]),
  )
  const breakdown = (title: Text, rows: [string, number][], nameOf: (name: string) => Words): ReactNode =>
    rows.length > 0 &&
    h(
      Disclosure,
      { title, card: true },
      h(Facts, { rows: rows.map(([name, count]) => [figure(count), say(nameOf(name))] as const) }),
    )
  return h(
    Loaded,
    { data },
    h('dl', { className: 'pr-tiles' }, ...verdicts),
    h(
      'dl',
      { className: 'pr-tiles' },
      tile({ en: 'instructions sent', zh: '发出的指令' }, sum(sent)),
      tile({ en: 'extra requests', zh: '额外的请求' }, totals.requests),
      tile({ en: 'tokens added', zh: '追加的 token' }, totals.tokens),
    ),
    h(Note, { text: COST }),
    breakdown({ en: 'How Loops ended', zh: 'Loop 的结局' }, loops, (name) => ENDINGS[name as Ending] ?? name),
    breakdown({ en: 'Instructions by rule', zh: '各规则发出的指令' }, sent, (name) => name.replace(':', ' · ')),
  )
}

function DefaultsForm(): ReactNode {
  const data = useData<Defaults>('defaults', {})
  // The revision is the one on screen at the first edit, so a reload in between cannot hide a save made elsewhere.
  const [edit, setEdit] = useState<{ revision?: number; patch: Draft; saved?: boolean }>({ patch: {} })
  const action = useAction()
  const dirty = Object.keys(edit.patch).length > 0

  function onChange({ key, own }: Item, value: string | null): void {
    const { [key]: _, ...rest } = edit.patch
    const patch = value === own ? rest : { ...rest, [key]: value }
    setEdit({ revision: dirty ? edit.revision : data.value?.revision, patch })
  }
  async function save(): Promise<void> {
    data.put(await call<Defaults>('defaults.save', { patch: edit.patch, revision: edit.revision }))
    setEdit({ patch: {}, saved: true })
    settingsChanged()
  }
  function discard(): void {
    setEdit({ patch: {} })
    data.reload()
  }

  const disabled = !dirty || action.busy
  return h(
    Loaded,
    { data },
    h(SettingsForm, {
      items: data.value?.items ?? [],
      draft: edit.patch,
      own: { en: 'your default', zh: '自定义' },
      onChange,
    }),
    h(
      'div',
      { className: 'pr-save pr-stack', 'data-dirty': dirty },
      dirty && h(Note, { tone: 'bad', text: action.refusal }),
      h(
        'div',
        { className: 'pr-row pr-end' },
        edit.saved && h(Note, { tone: 'good', text: { en: 'Saved.', zh: '已保存。' } }),
        h(Button, { label: { en: 'Discard', zh: '放弃更改' }, disabled, onClick: () => action.run(discard) }),
        h(Button, { kind: 'primary', label: { en: 'Save', zh: '保存' }, disabled, onClick: () => action.run(save) }),
      ),
    ),
  )
}

function Blocks(): ReactNode {
  return h(Parts<object>, { of: blocks, props: {} })
}

export function ui(page: Page): void {
  page.style(CSS)
  page.settings({ id: 'proctor', order: 22, title: 'Proctor', intro: INTRO }, Blocks)
  page.plugin('Proctor', Blocks)
  page.block({ order: 10, title: { en: 'Caught and cost so far', zh: '至今的发现与开销' } }, Caught)
  page.block({ order: 50, title: { en: 'Defaults', zh: '默认设置' } }, DefaultsForm)
}
