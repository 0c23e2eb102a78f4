/** What the settings page draws lessons with: their styles, and the plot of recurrence. */

import { useSay, type Words } from 'dsh-proctor/kit'
import type { ReactNode } from 'react'
import type { Side, Study } from './evaluation.ts'

export const CSS = `
.pr-row.pr-lesson-row{flex-wrap:nowrap}
.pr-lesson-row>:not(.pr-grow){flex:none}
.pr-lesson-head{display:-webkit-box;-webkit-box-orient:vertical;-webkit-line-clamp:2;overflow:hidden;overflow-wrap:anywhere}
.pr-lesson-line{display:block;overflow:hidden;white-space:nowrap;text-overflow:ellipsis}
.pr-plot{display:flex;gap:12px;margin:8px 0 0;font-size:11px;line-height:16px;color:var(--pr-faint)}
.pr-plot-axis{display:flex;flex-direction:column;justify-content:space-between;height:96px;margin-top:-8px;text-align:right}
.pr-plot-side{flex:1;min-width:0;text-align:center}
.pr-plot-bars{position:relative;display:flex;align-items:flex-end;gap:3px;height:80px;margin-bottom:4px;
  border:solid var(--pr-line);border-width:1px 0}
.pr-plot-bars i{flex:1;min-height:1px;border-radius:3px 3px 0 0;background:var(--pr-tone);opacity:.55}
.pr-plot-bars b{position:absolute;inset-inline:0;border-top:1px dashed var(--pr-text)}
`

/** The share of sessions in which a pattern recurred, without its lesson and with it. A dashed line is a side's mean. */
export function Plot({ study }: { study: Study }): ReactNode {
  const say = useSay()
  const { without, exposed, controlled } = study
  const percent = ({ hits, sessions }: Side['slices'][number]): string => `${Math.round((100 * hits) / sessions)}%`
  const side = (all: Side, tone: string, name: Words): ReactNode => (
    <div className={`pr-plot-side pr-${tone}`}>
      <div
        className="pr-plot-bars"
        role="img"
        aria-label={`${say(name)}: ${all.slices.map(percent).join(', ') || '–'}`}
      >
        {all.slices.map((slice) => (
          <i style={{ height: percent(slice) }} title={`${slice.hits}/${slice.sessions}`} />
        ))}
        {all.sessions > 0 && <b style={{ bottom: percent(all) }} />}
      </div>
      {say(name)}
    </div>
  )
  return (
    <figure
      className="pr-plot"
      aria-label={say({ en: 'Share of sessions with this failure', zh: '出现该失败的会话占比' })}
    >
      <div className="pr-plot-axis" aria-hidden>
        <span>100%</span>
        <span>0%</span>
      </div>
      {side(without, 'plain', controlled ? { en: 'Held out', zh: '对照组' } : { en: 'Before', zh: '启用前' })}
      {side(exposed, 'info', controlled ? { en: 'With the lesson', zh: '带上经验' } : { en: 'After', zh: '启用后' })}
    </figure>
  )
}
