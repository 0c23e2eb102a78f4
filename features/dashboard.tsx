/**
 * The Proctor settings page: what the plugin has caught and cost, other features' blocks, and the saved defaults.
 *
 * The model sees nothing. Cost: none.
 */
import {
  Disclosure,
  type Endpoint,
  Facts,
  type Kit,
  Loaded,
  Note,
  type Page,
  type Text,
  Type,
  useData,
  useSay,
  type Words,
} from 'dsh-proctor/kit'
import type { ReactNode } from 'react'
import { sumOf, type Totals, totalsOf } from './_kit/api/index.ts'
import { ENDINGS, type Ending, VERDICTS } from './_kit/proof/index.ts'
import { blocks, Parts, TONES } from './_kit/ui/index.ts'
import { serveDefaults } from './dashboard/defaults.ts'
import { DefaultsForm, FORM_CSS } from './dashboard/form.tsx'

const TOTALS: Endpoint<Totals> = 'totals'

const INTRO: Text = {
  en: 'This page holds for every session. To change one alone, use PUA in its composer.',
  zh: '本页对所有会话生效。只想调整某个会话，请用其输入框里的 PUA。',
}
const COST: Text = {
  en: 'The verdicts count receipts. Tokens are an estimate for the messages that the plugin appended, without its system prompt sections.',
  zh: '各结论按回执计数。Token 为插件追加消息的估算值，不含其系统提示词段落。',
}

const CSS = `
.pr-tiles{display:grid;grid-template-columns:repeat(auto-fit,minmax(100px,1fr));gap:8px}
.pr-tiles>div{padding:10px 14px}
.pr-tiles dt{color:var(--pr-soft);font-size:12px}
.pr-tiles dt::before{content:"";display:inline-block;width:7px;height:7px;margin:0 6px 1px 0;border-radius:4px;
  background:var(--pr-tone)}
.pr-tiles .pr-plain dt::before{display:none}
.pr-tiles dd{font-size:20px;line-height:28px;font-weight:600}
`

export function apply(kit: Kit): void {
  kit.rpc(TOTALS, Type.Object({}), () => totalsOf([kit.store.totals()]))
  serveDefaults(kit)
}

const figure = (count = 0): string => count.toLocaleString('en')

function Caught(): ReactNode {
  const say = useSay()
  const data = useData(TOTALS, {})
  const totals = data.value ?? totalsOf([])
  const { endings: loops, instructions: sent } = totals
  const tile = (label: Words, count?: number, tone = 'plain'): ReactNode => (
    <div key={say(label)} className={`pr-card pr-${tone}`}>
      <dt>{say(label)}</dt>
      <dd>{figure(count)}</dd>
    </div>
  )
  const verdicts = (['verified', 'suspect', 'failed', 'unverified'] as const).map((verdict) =>
    tile(VERDICTS[verdict], totals.verdicts[verdict], TONES[verdict]),
  )
  const breakdown = (title: Text, rows: [string, number][], nameOf: (name: string) => ReactNode): ReactNode =>
    rows.length > 0 && (
      <Disclosure title={title} card>
        <Facts rows={rows.map(([name, count]) => [figure(count), nameOf(name)] as const)} />
      </Disclosure>
    )
  return (
    <Loaded data={data}>
      <dl className="pr-tiles">{verdicts}</dl>
      <dl className="pr-tiles">
        {tile({ en: 'instructions sent', zh: '发出的指令' }, sumOf(sent))}
        {tile({ en: 'extra requests', zh: '额外的请求' }, totals.requests)}
        {tile({ en: 'tokens added', zh: '追加的 token' }, totals.tokens)}
      </dl>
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
  page.style(CSS + FORM_CSS)
  page.settings({ id: 'proctor', order: 22, title: 'Proctor', intro: INTRO }, Blocks)
  page.plugin('Proctor', Blocks)
  page.block({ order: 10, title: { en: 'Caught and cost so far', zh: '至今的发现与开销' } }, Caught)
  page.block({ order: 50, title: { en: 'Defaults', zh: '默认设置' } }, DefaultsForm)
}
