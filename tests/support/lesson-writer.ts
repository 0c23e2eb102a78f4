/** `lesson-writer FOLDER NAME COUNT`: fails and edits in turn, printing each edit once the store has acknowledged it. */
import { writeSync } from 'node:fs'
import { review } from '../../features/evolve/review.ts'
import { fail, missing, openStore } from './lessons.ts'

const [folder, name, count] = process.argv.slice(2)
const store = openStore(folder)
for (let n = 0; n < Number(count); n++) {
  const words = `Note ${n} from ${name}.`
  const id = store.transaction((sql) => fail(sql, missing('python'), { session: name }))
  store.transaction((sql) => review(sql, { move: 'edit', id, words }))
  writeSync(1, `${words}\n`)
  // SQLite's lock is not fair, and no real process writes without a pause.
  await new Promise((resolve) => setTimeout(resolve, 1))
}
