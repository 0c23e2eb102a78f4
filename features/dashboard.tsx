/**
 * The Proctor settings page: what the plugin has caught and cost, other features' blocks, and the saved defaults.
 *
 * The model sees nothing. Cost: none.
 */
import {
  Button,
  call,
  Disclosure,
  type Endpoint,
  Facts,
  type Kit,
  Loaded,
  Note,
  type Page,
  type Text,
  Type,
  useAction,
  useData,
  useSay,
  type Words,
} from 'dsh-proctor/kit'
import { type ReactNode, useState } from 'react'
import { type Edits, edits, type Item, itemOf, sumOf, type Totals, totalsOf } from './_kit/api/index.ts'
import { ENDINGS, type Ending, VERDICTS } from './_kit/proof/index.ts'
import { blocks, Parts, SettingsForm, settingsChanged, TONES } from './_kit/ui/index.ts'

interface Defaults {
  revision: number
  items: Item[]
}

const TOTALS: Endpoint<Totals> = 'totals'
const DEFAULTS: Endpoint<Defaults> = 'defaults'
const SAVE: Endpoint<Defaults, { patch: Edits; revision: number }> = 'defaults.save'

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
  kit.rpc(TOTALS, Type.Object({}), () => totalsOf([kit.store.totals()]))
  kit.rpc(DEFAULTS, Type.Object({}), () => defaultsOf(kit))
  kit.rpc(SAVE, Type.Object({ patch: edits(), revision: Type.Integer() }), ({ patch, revision }) => {
    kit.settings.save(patch, revision)
    return defaultsOf(kit)
  })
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
  const breakdown = (title: Text, rows: [string, number][], nameOf: (name: string) => Words): ReactNode =>
    rows.length > 0 && (
      <Disclosure title={title} card>
        <Facts rows={rows.map(([name, count]) => [figure(count), say(nameOf(name))] as const)} />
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
      {breakdown({ en: 'How Loops ended', zh: 'Loop 的结局' }, loops, (name) => ENDINGS[name as Ending] ?? name)}
      {breakdown({ en: 'Instructions by rule', zh: '各规则发出的指令' }, sent, (name) => name.replace(':', ' · '))}
    </Loaded>
  )
}

function DefaultsForm(): ReactNode {
  const data = useData(DEFAULTS, {})
  // The revision is the one on screen at the first edit, so a reload in between cannot hide a save made elsewhere.
  const [edit, setEdit] = useState<{ revision?: number; patch: Edits; saved?: boolean }>({ patch: {} })
  const action = useAction()
  const dirty = Object.keys(edit.patch).length > 0

  function onChange({ key, own }: Item, value: string | null): void {
    const { [key]: _, ...rest } = edit.patch
    const patch = value === own ? rest : { ...rest, [key]: value }
    setEdit({ revision: dirty ? edit.revision : data.value?.revision, patch })
  }
  async function save(): Promise<void> {
    data.put(await call(SAVE, { patch: edit.patch, revision: edit.revision ?? 0 }))
    setEdit({ patch: {}, saved: true })
    settingsChanged()
  }
  function discard(): void {
    setEdit({ patch: {} })
    data.reload()
  }

  const disabled = !dirty || action.busy
  return (
    <Loaded data={data}>
      <SettingsForm
        items={data.value?.items ?? []}
        draft={edit.patch}
        own={{ en: 'your default', zh: '自定义' }}
        onChange={onChange}
      />
      <div className="pr-save pr-stack" data-dirty={dirty}>
        {dirty && <Note tone="bad" text={action.refusal} />}
        <div className="pr-row pr-end">
          {edit.saved && <Note tone="good" text={{ en: 'Saved.', zh: '已保存。' }} />}
          <Button label={{ en: 'Discard', zh: '放弃更改' }} disabled={disabled} onClick={() => action.run(discard)} />
          <Button
            kind="primary"
            label={{ en: 'Save', zh: '保存' }}
            disabled={disabled}
            onClick={() => action.run(save)}
          />
        </div>
      </div>
    </Loaded>
  )
}

function Blocks(): ReactNode {
  return <Parts<object> of={blocks} props={{}} />
}

export function ui(page: Page): void {
  page.style(CSS)
  page.settings({ id: 'proctor', order: 22, title: 'Proctor', intro: INTRO }, Blocks)
  page.plugin('Proctor', Blocks)
  page.block({ order: 10, title: { en: 'Caught and cost so far', zh: '至今的发现与开销' } }, Caught)
  page.block({ order: 50, title: { en: 'Defaults', zh: '默认设置' } }, DefaultsForm)
}
