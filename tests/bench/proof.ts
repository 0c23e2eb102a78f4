/** Runs a Loop on each proof case, from the packed tarball: ours, or those in the file that `CASES` names. */
import { rowsOf } from '../corpora/load.ts'
import { loopOf, play, TARBALL } from '../support/scenarios.ts'
import { cleanUp } from '../support/scratch.ts'
import { median, table } from './report.ts'

const results = []
for (const row of rowsOf('proof', process.env.CASES)) {
  const { wrong, verdict, receipt, said } = await play(loopOf(row), TARBALL).finally(cleanUp)
  results.push({
    kind: row.class,
    isRight: wrong.length === 0,
    verdict,
    runs: 0,
    durationMs: 0,
    ...receipt?.proof,
    receipt,
  })
  if (wrong.length > 0) console.log(`${row.id}: ${wrong.join('; ')}\n    ${/^.*verdict=.*/m.exec(said)?.[0] ?? ''}`)
}

const count = (rows, fits) => rows.filter(fits).length
const rowOf = ([kind, rows]) => [
  kind,
  rows.length,
  count(rows, ({ verdict }) => verdict === 'verified'),
  count(rows, ({ isRight }) => isRight),
  count(rows, ({ state }) => state === 'untrusted'),
  count(rows, ({ runs }) => runs === 0),
  `${median(rows.map(({ runs }) => runs))}, at most ${Math.max(...rows.map(({ runs }) => runs))}`,
  `${median(rows.map(({ durationMs, receipt }) => receipt.durationMs / (receipt.durationMs - durationMs))).toFixed(2)}×`,
]
table(
  ['Class', 'Cases', 'Verified', 'Right', 'Untrusted', 'No extra run', 'Median extra runs', 'Time, over that without'],
  [...Map.groupBy(results, ({ kind }) => kind), ['all', results]].map(rowOf),
)
