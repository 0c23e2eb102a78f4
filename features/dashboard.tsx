/**
 * The Proctor settings page: what the plugin has cost, other features' blocks, and the saved defaults.
 *
 * The model sees nothing. Cost: none.
 */
import {
  Disclosure,
  type Endpoint,
  Facts,
  type Kit,
  type Lang,
  Loaded,
  Note,
  type Page,
  type Text,
  Type,
  useData,
  useLang,
  useSay,
  type Words,
} from 'dsh-proctor/kit'
import type { ReactNode } from 'react'
import { sumOf, type Totals, totalsOf } from './_kit/api/index.ts'
import { estimateTokens } from './_kit/base/index.ts'
import { ENDINGS, type Ending } from './_kit/proof/index.ts'
import { blocks, Parts } from './_kit/ui/index.ts'
import { serveDefaults } from './dashboard/defaults.ts'
import { DefaultsForm, FORM_CSS } from './dashboard/form.tsx'

/** `sections` is what the plugin's part of the system prompt costs in each request of a new session. */
const TOTALS: Endpoint<Totals & { sections: Record<Lang, number> }> = 'totals'

const INTRO: Text = {
  en: 'This page holds for every session. To change one alone, use PUA in its composer.',
  zh: '本页对所有会话生效。只想调整某个会话，请用其输入框里的 PUA。',
}
const COST: Text = {
  en: 'Tokens are estimates. Those added are all the instructions and guidance that were appended. The prompt sections go with every request of a session that has the defaults, and can be cached.',
  zh: 'Token 均为估算值。“追加的 token”包含所有追加的指令和引导语；提示词段落随使用默认设置的会话的每次请求发送，可被缓存。',
}

export function apply(kit: Kit): void {
  const costIn = (lang: Lang): number => estimateTokens([...kit.sectionTexts(lang).values()].join(''))
  kit.rpc(TOTALS, Type.Object({}), () => {
    kit.settings.reload()
    return { ...totalsOf([kit.store.totals()]), sections: { en: costIn('en'), zh: costIn('zh') } }
  })
  serveDefaults(kit)
}

const figure = (count = 0): string => count.toLocaleString('en')

function Cost(): ReactNode {
  const say = useSay()
  const lang = useLang()
  const data = useData(TOTALS, {})
  const totals = data.value ?? totalsOf([])
  const { endings: loops, instructions: sent } = totals
  const tile = (label: Words, count?: number): ReactNode => (
    <div className="pr-card">
      <span>{say(label)}</span> <b>{figure(count)}</b>
    </div>
  )
  const breakdown = (title: Text, rows: [string, number][], nameOf: (name: string) => ReactNode): ReactNode =>
    rows.length > 0 && (
      <Disclosure title={title} card>
        <Facts rows={rows.map(([name, count]) => [figure(count), nameOf(name)] as const)} />
      </Disclosure>
    )
  return (
    <Loaded data={data}>
      <div className="pr-tiles">
        {tile({ en: 'instructions sent', zh: '发出的指令' }, sumOf(sent))}
        {tile({ en: 'extra requests', zh: '额外的请求' }, totals.requests)}
        {tile({ en: 'tokens added', zh: '追加的 token' }, totals.tokens)}
        {tile({ en: 'prompt tokens per request', zh: '每次请求的提示词 token' }, data.value?.sections[lang])}
      </div>
      <Note text={COST} />
      {breakdown({ en: 'How Loops ended', zh: 'Loop 的结局' }, loops, (name) => say(ENDINGS[name as Ending] ?? name))}
      {breakdown({ en: 'Instructions by rule', zh: '各规则发出的指令' }, sent, (name) => (
        <code>{name.replace(':', ' · ')}</code>
      ))}
    </Loaded>
  )
}

function Blocks(): ReactNode {
  return <Parts<object> of={blocks} props={{}} />
}

export function ui(page: Page): void {
  page.style(FORM_CSS)
  page.settings({ id: 'proctor', order: 22, title: 'Proctor', intro: INTRO }, Blocks)
  page.plugin('Proctor', Blocks)
  page.block({ order: 10, title: { en: 'Cost so far', zh: '至今的开销' } }, Cost)
  page.block({ order: 50, title: { en: 'Defaults', zh: '默认设置' } }, DefaultsForm)
}
