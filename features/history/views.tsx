/** The counts of the verdicts on the Proctor page, each of which opens the list of its receipts. */
import { Button, List, Loaded, Note, Row, type Text, useAction, useData, useHostRows, useSay } from 'dsh-proctor/kit'
import { type ReactNode, useState } from 'react'
import { minuteOf } from '../_kit/base/index.ts'
import { openTurn, ReceiptDetails, ReceiptLine, TONES } from '../_kit/ui/index.ts'
import {
  type Filter,
  KINDS,
  type Kind,
  LINES,
  type Line,
  NO_RECEIPTS,
  OVERVIEW,
  type Overview,
  WHOLE,
} from './endpoints.ts'

const PAGE = 10

export const TITLE: Text = { en: 'Receipts', zh: '回执' }

export const CSS = `
.pr-tiles>button:hover,.pr-tiles>[aria-pressed=true]{background:var(--pr-hover)}
.pr-tiles>[aria-pressed=true]{border-color:var(--pr-tone)}
.pr-tiles>button>span::before{content:"";display:inline-block;width:7px;height:7px;margin:0 6px 1px 0;border-radius:4px;
  background:var(--pr-tone)}
.pr-origin{flex-basis:100%}
`

function Opened({ id, session, turn }: Line): ReactNode {
  const data = useData(WHOLE, { id })
  const action = useAction()
  return (
    <Loaded data={data}>
      {data.value && <ReceiptDetails receipt={data.value} />}
      <Row>
        <Button
          label={{ en: 'Go to the turn', zh: '前往该回合' }}
          onClick={() => action.run(() => openTurn(session, turn))}
        />
      </Row>
      <Note tone="bad" text={action.refusal} />
    </Loaded>
  )
}

function Summary(line: Line): ReactNode {
  const { at, workspace, turn } = line
  const say = useSay()
  const place = [minuteOf(at), workspace, turn > 0 && say({ en: `turn ${turn}`, zh: `第 ${turn} 回合` })]
  return (
    <>
      <ReceiptLine {...line} />
      <span className="pr-hint pr-origin">{place.filter(Boolean).join(' · ')}</span>
    </>
  )
}

function Lines({ filter }: { filter: Filter }): ReactNode {
  return (
    <List
      label={TITLE}
      empty={NO_RECEIPTS}
      listing={useHostRows(LINES, PAGE, filter)}
      searches={false}
      summary={(line) => <Summary {...line} />}
      detail={(line) => <Opened {...line} />}
    />
  )
}

function Filters({
  filter,
  workspaces,
  onChange,
}: Pick<Overview, 'workspaces'> & { filter: Filter; onChange(filter?: Filter): void }): ReactNode {
  const say = useSay()
  const select = (name: keyof Filter, label: Text, all: Text, choices: [string, string][]): ReactNode => (
    <select
      className="pr-input pr-grow"
      aria-label={say(label)}
      value={filter[name] ?? ''}
      onChange={({ target }) => onChange({ ...filter, [name]: target.value || undefined })}
    >
      {[['', say(all)], ...choices].map(([value, text]) => (
        <option key={value} value={value}>
          {text}
        </option>
      ))}
    </select>
  )
  const kinds = Object.entries(KINDS).map(([kind, name]): [string, string] => [kind, say(name)])
  const folders = workspaces.map(({ id, name }): [string, string] => {
    const hasTwin = workspaces.some((other) => other.name === name && other.id !== id)
    return [id, hasTwin ? `${name} (${id.slice(0, 4)})` : name]
  })
  return (
    <Row>
      {select('kind', { en: 'Verdict', zh: '结论' }, { en: 'every verdict', zh: '全部结论' }, kinds)}
      {select('workspace', { en: 'Workspace', zh: '工作区' }, { en: 'every workspace', zh: '全部工作区' }, folders)}
      <Button label={{ en: 'Hide the list', zh: '收起列表' }} onClick={() => onChange(undefined)} />
    </Row>
  )
}

export function History(): ReactNode {
  const say = useSay()
  const data = useData(OVERVIEW, {})
  const [filter, setFilter] = useState<Filter>()
  const { counts = {}, workspaces = [] } = data.value ?? {}
  const toggle = (kind: Kind): void => setFilter(filter?.kind === kind ? undefined : { kind })
  return (
    <Loaded data={data}>
      <div className="pr-tiles">
        {(['verified', 'suspect', 'failed', 'unverified'] as const).map((verdict) => (
          <button
            key={verdict}
            type="button"
            className={`pr-card pr-${TONES[verdict]}`}
            aria-pressed={filter?.kind === verdict}
            onClick={() => toggle(verdict)}
          >
            <span>{say(KINDS[verdict])}</span> <b>{(counts[verdict] ?? 0).toLocaleString('en')}</b>
          </button>
        ))}
      </div>
      {filter ? (
        <>
          <Filters filter={filter} workspaces={workspaces} onChange={setFilter} />
          <Lines key={JSON.stringify(filter)} filter={filter} />
        </>
      ) : (
        <Row>
          <Button label={{ en: 'List all receipts', zh: '列出全部回执' }} onClick={() => setFilter({})} />
        </Row>
      )}
    </Loaded>
  )
}
