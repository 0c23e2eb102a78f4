/** Two Node processes that write lessons to one store at once. */
import { join } from 'node:path'
import { openStore } from './lessons.ts'
import { PATH } from './paths.ts'

/** Runs both for `count` edits, or kills each with SIGKILL after `killAfter`. Tells what was acknowledged and what was kept. */
export async function race(folder, { count, killAfter = Number.POSITIVE_INFINITY }) {
  const entrypoints = [join(import.meta.dirname, 'lesson-writer.ts')]
  const { outputs } = await Bun.build({ entrypoints, target: 'node', outdir: folder, naming: '[name].mjs' })
  async function write(name) {
    const child = Bun.spawn(['node', outputs[0].path, folder, name, String(count)], { env: { PATH } })
    let printed = ''
    for await (const chunk of child.stdout) {
      printed += Buffer.from(chunk)
      if (printed.split('\n').length > killAfter) child.kill('SIGKILL')
    }
    await child.exited
    return printed.split('\n').slice(0, -1)
  }
  const acknowledged = (await Promise.all(['one', 'two'].map((name) => write(`${name}-${killAfter}`)))).flat()
  const store = openStore(folder)
  const kept = store.all("SELECT note FROM lesson_audit WHERE action = 'edit'").map(({ note }) => JSON.parse(note))
  const [totals] = store.all(`SELECT (SELECT count(*) FROM lesson_failure) AS failures, p.count, revision
    FROM lesson_pattern p JOIN lesson_proposal l ON l.pattern = p.id`)
  const intact =
    store.all('PRAGMA integrity_check')[0].integrity_check === 'ok' &&
    totals.count === totals.failures &&
    totals.revision === kept.length + 1
  store.close()
  return { acknowledged: acknowledged.length, lost: acknowledged.filter((note) => !kept.includes(note)).length, intact }
}
