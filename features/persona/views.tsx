/** Settings → Persona: each preset's card, the prompt as it is assembled, and two presets compared. */
import {
  Badge,
  Button,
  Disclosure,
  Field,
  Heading,
  join,
  List,
  Loaded,
  Note,
  type OptionsProps,
  Row,
  refresh,
  Stack,
  type Text,
  TextBlock,
  type Tone,
  useData,
  useLang,
  useRows,
  useSay,
  type Words,
} from 'dsh-proctor/kit'
import { Children, type CSSProperties, type ReactNode, useState } from 'react'
import { type Part, type Prompt, size, totalSize } from '../_kit/api/index.ts'
import { labelled } from '../_kit/base/index.ts'
import type { Declared, Field as Value } from './declared.ts'
import { COMPARISON, DROPPED, READ, ROSTER } from './endpoints.ts'
import type { Card, Detail } from './inspect.ts'
import { BADGES, enabledness, LABELS, toolCount } from './labels.ts'

const PAGE_ROWS = 20

export const TITLE: Text = { en: 'Persona', zh: '人设' }
export const INTRO: Text = {
  en: 'What each agent preset puts in the system prompt. This page only reads.',
  zh: '查看每个 Agent 预设写入系统提示词的内容。此页面只读。',
}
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

export const CSS = `
.pr-persona-lines{flex-basis:100%;min-width:0}
.pr-persona-lines p{overflow:hidden;text-overflow:ellipsis;white-space:nowrap}
.pr-persona-lines .pr-warn{white-space:normal;color:color-mix(in srgb,var(--pr-tone) 52%,var(--pr-text))}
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

const notes = (tone: Tone, all: readonly (Words | undefined)[]): ReactNode =>
  all.map((text, key) => <Note key={key} tone={tone} text={text} />)
const rows = (...children: ReactNode[]): ReactNode => (
  <div className="pr-persona-rows">{Children.toArray(children)}</div>
)

function Hint({ text, className = '' }: { text: Words; className?: string }): ReactNode {
  return <span className={`pr-hint ${className}`}>{useSay()(text)}</span>
}

/** The closed card. It has room for the first line of the registry's reason. */
function Summary({ card }: { card: Card }): ReactNode {
  const say = useSay()
  const { id, name, description, badge, isDefault, broken, unreadable, warnings } = card
  const troubles = [broken?.split('\n', 1)[0] ?? unreadable, ...warnings]
  return (
    <>
      <b>{id}</b>
      {say(name) && <Hint text={name} />}
      <Badge text={BADGES[badge]} tone={TONES[badge]} />
      {isDefault && <Badge text={LABELS.default} />}
      <div className="pr-persona-lines">
        <Note text={say(description)} />
        {troubles.map(
          (words, key) =>
            words && (
              <p key={key} className="pr-hint pr-warn">
                {say(words)}
              </p>
            ),
        )}
      </div>
    </>
  )
}

function PersonaValue({ field: { key, label, help, value } }: { field: Value }): ReactNode {
  const isSwitch = key === 'complete' || key === 'includeRuntimeContext'
  const word = value === undefined ? LABELS.unset : isSwitch && /^(?:true|false)$/.test(value) && SWITCHES[value]
  return (
    <div className="pr-stack" role="group" aria-label={useSay()(label)}>
      <Row>
        <b>{useSay()(label)}</b>
        <Hint text={help} className="pr-grow" />
        {word && <Badge text={word} />}
      </Row>
      {!word && <TextBlock text={value ?? ''} />}
    </div>
  )
}

function Sections({ sections }: Pick<Declared, 'sections'>): ReactNode {
  const folds = sections.map(({ name, order, text, enabled, shadows }, key) => {
    const summary = [
      <code key={0}>{name}</code>,
      shadows && <Badge key={1} text={LABELS.shadows} tone="warn" />,
      <Hint key={2} text={join([join([LABELS.order, order], ' '), enabledness(enabled)], ' · ')} />,
    ]
    return (
      <Disclosure key={key} summary={summary}>
        <TextBlock text={text} label={name} />
      </Disclosure>
    )
  })
  return (
    sections.length > 0 && (
      <>
        <Heading text={LABELS.sections} />
        {rows(folds)}
      </>
    )
  )
}

function Placement({ placement }: Pick<Declared, 'placement'>): ReactNode {
  const items = placement.map(({ name, order, own, dropped }) => (
    <li key={name} className="pr-row">
      <Hint text={String(order)} className="pr-persona-order" />
      <code>{name}</code>
      {own && <Badge text={LABELS.own} tone="info" />}
      {dropped && <Hint text={LABELS.dropped} />}
    </li>
  ))
  return <ul aria-label={useSay()(LABELS.placement)}>{items}</ul>
}

/** Parts of the prompt, each with its size, opening to its text. */
function Parts({ title, parts }: { title: Words; parts: readonly Part[] }): ReactNode {
  const say = useSay()
  if (parts.length === 0) return null
  const largest = parts.reduce((most, { tokens }) => Math.max(most, tokens), 1)
  const folds = parts.map(({ name, text, tokens }, key) => {
    const summary = [
      <code key={0}>{name}</code>,
      <i key={1} className="pr-persona-bar" style={{ '--share': `${(100 * tokens) / largest}%` } as CSSProperties} />,
      <Hint key={2} text={size(tokens)} className="pr-persona-size" />,
    ]
    return (
      <Disclosure key={key} summary={summary}>
        <TextBlock text={text} label={name} />
      </Disclosure>
    )
  })
  const heading = (
    <Heading text={title}>
      <Hint text={totalSize(parts)} />
    </Heading>
  )
  return (
    <section className="pr-stack" aria-label={say(title)}>
      {heading}
      {rows(folds)}
    </section>
  )
}

function Assembled({ prompt }: { prompt: Prompt }): ReactNode {
  const { sections, dropped, contexts, tools, warnings, caveat } = prompt
  const named = { name: useSay()(toolCount(tools.names)), text: tools.names.join(', '), tokens: tools.tokens }
  return (
    <Stack>
      <Parts title={LABELS.prompt} parts={sections} />
      <Parts title={LABELS.dropped} parts={dropped} />
      <Parts title={LABELS.contexts} parts={contexts} />
      <Parts title={LABELS.tools} parts={tools.names.length > 0 ? [named] : []} />
      {notes('warn', warnings)}
      <Note text={caveat} />
    </Stack>
  )
}

function AskToLoad({ onClick }: { onClick(): void }): ReactNode {
  return (
    <Note tone="plain" text={LABELS.loading}>
      <Button label={LOAD} onClick={onClick} />
    </Note>
  )
}

function Readings({ detail, onLoad }: { detail: Detail; onLoad(): void }): ReactNode {
  const { broken, unreadable, warnings, declared, prompt, unassembled, needsLoad, raw } = detail
  const fold = (title: Words, text = ''): ReactNode =>
    text && (
      <Disclosure title={title}>
        <TextBlock text={text} label={title} />
      </Disclosure>
    )
  return (
    <>
      {notes('bad', [broken, unreadable])}
      {notes('warn', warnings)}
      {declared?.personas.length === 0 && <Note text={LABELS.inherits} />}
      {declared?.personas.flat().map((field, key) => (
        <PersonaValue key={key} field={field} />
      ))}
      {declared && <Sections {...declared} />}
      {rows(
        declared && (
          <Disclosure title={LABELS.placement}>
            <Placement {...declared} />
          </Disclosure>
        ),
        fold(PREVIEW, declared?.preview),
        fold(LABELS.raw, raw),
      )}
      {prompt && <Assembled prompt={prompt} />}
      {needsLoad && <AskToLoad onClick={onLoad} />}
      {notes('bad', [unassembled])}
    </>
  )
}

/** The open card, which reads its preset afresh. Leave to load it holds for the version that was on show. */
function Reader({ card: { id, badge } }: { card: Card }): ReactNode {
  const [load, setLoad] = useState<string[]>([])
  const data = useData(READ, { id, lang: useLang(), load })
  const detail = data.value
  const name = join([RELOAD, id], ' ')
  return (
    <>
      <Row>
        {detail && detail.badge !== badge && <Badge text={BADGES[detail.badge]} tone={TONES[detail.badge]} />}
        <Hint text={detail?.description ?? ''} className="pr-grow" />
        <Button label={RELOAD} name={name} kind="quiet" onClick={data.reload} />
      </Row>
      <Loaded data={data}>
        {detail && <Readings detail={detail} onLoad={() => setLoad([detail.version ?? ''])} />}
      </Loaded>
    </>
  )
}

function Differences({ ids }: { ids: string[] }): ReactNode {
  const say = useSay()
  const [load, setLoad] = useState<string[]>([])
  const data = useData(COMPARISON, { ids, lang: useLang(), load })
  const { differences = [], same = [], troubles = [], finding, needsLoad, versions = [], caveat } = data.value ?? {}
  const folds = differences.map(({ name, sides }, key) => {
    const sizes = join(
      sides.map((side) => side?.summary ?? ABSENT),
      ' → ',
    )
    const texts = sides.map((side, column) => (
      <Stack key={column}>
        <b>{ids[column]}</b>
        <TextBlock text={side?.text ?? say(ABSENT)} label={ids[column]} />
      </Stack>
    ))
    const summary = [<code key={0}>{say(name)}</code>, <Hint key={1} text={sizes} />]
    return (
      <Disclosure key={key} summary={summary}>
        <div className="pr-persona-pair">{texts}</div>
      </Disclosure>
    )
  })
  return (
    <Loaded data={data}>
      {notes('bad', troubles)}
      {folds.length > 0 && rows(folds)}
      {finding && <p>{say(finding)}</p>}
      {same.length > 0 && <Note text={labelled(LABELS.same, join(same, ', '))} />}
      {needsLoad && <AskToLoad onClick={() => setLoad(versions)} />}
      <Note text={caveat} />
    </Loaded>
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
  const fields = labels.map((label, at) => (
    <Field
      key={at}
      kind="choice"
      label={label}
      choices={choices}
      value={ids[at] ?? ''}
      onChange={(id) => setPicked(ids.with(at, id))}
    />
  ))
  // The key makes a person's leave to load one pair lapse when they pick another.
  return (
    <>
      {fields}
      <Differences key={JSON.stringify(ids)} ids={ids} />
    </>
  )
}

/** Says in the Options dialog which of the plugin's sections this session's preset drops. */
export function Dropped({ sessionId, activity }: OptionsProps): ReactNode {
  const names = useData(DROPPED, { sessionId }, activity).value?.join(', ')
  const text = {
    en: `This session's preset has a complete persona, which drops ${names} from the prompt, whatever is set here. Checks and receipts go on.`,
    zh: `本会话的预设使用完整人设，无论这里如何设置，提示词中都不会有 ${names}。检查和回执照常进行。`,
  }
  return names ? <Note tone="warn" text={text} /> : null
}

export function Roster(): ReactNode {
  const say = useSay()
  const data = useData(ROSTER, {})
  const cards = data.value ?? []
  const listing = useRows(cards, PAGE_ROWS, ({ id, name, description, badge }) =>
    [id, name, description, BADGES[badge]].map(say).join(' '),
  )
  return (
    <Loaded data={data}>
      {cards.length > 1 && (
        <Disclosure title={COMPARE} card>
          <Compare cards={cards} />
        </Disclosure>
      )}
      <Heading text={LABELS.presets}>
        <Button
          label={{ en: 'Reload the roster', zh: '重新读取列表' }}
          onClick={() => refresh(ROSTER, READ, COMPARISON)}
        />
      </Heading>
      <List<Card>
        label={LABELS.presets}
        empty={LABELS.noPresets}
        listing={listing}
        summary={(card) => <Summary card={card} />}
        detail={(card) => <Reader card={card} />}
      />
    </Loaded>
  )
}
