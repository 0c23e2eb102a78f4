/**
 * Adds a line to `proctor/worklog.md` in the DSH home for each turn that changed something, with its verdict.
 *
 * The model sees nothing. Cost: none.
 */
import { appendFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { oneLine } from 'dsh-proctor/kit'

/** @param {import('dsh-proctor/kit').Kit} kit */
export function apply(kit) {
  kit.on('receipt', (session, { at, verdict, changed }) => {
    if (changed.length === 0) return
    const paths = oneLine(changed.map(({ path }) => path).join(', '), 200)
    appendFileSync(join(kit.host.home, 'worklog.md'), `- ${at} ${basename(session.cwd)}: **${verdict}** ${paths}\n`)
  })
}
