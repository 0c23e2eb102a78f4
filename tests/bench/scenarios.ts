/** Plays the scenarios on the packed tarball: ours, or those in the file that `SCENARIOS` names. */
import { rowsOf } from '../corpora/load.ts'
import { play, TARBALL } from '../support/scenarios.ts'
import { cleanUp } from '../support/scratch.ts'

const rows = rowsOf('scenarios', process.env.SCENARIOS)

for (const [topic, scenarios] of Map.groupBy(rows, (row) => row.topic)) {
  let right = 0
  for (const scenario of scenarios) {
    const { wrong, said } = await play(scenario, TARBALL).finally(cleanUp)
    if (wrong.length === 0) right++
    else console.log(`${scenario.id}: ${wrong.join('; ')}\n    ${/^.*[vV]erdict[=:].*/m.exec(said)?.[0] ?? ''}`)
  }
  console.log(`${topic}: ${right} of ${scenarios.length} right`)
}
