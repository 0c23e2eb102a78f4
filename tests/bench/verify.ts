/** The program `dsh-proctor verify` on a one-line fix, beside the check's own time, in a small and a large repository. */
import { join } from 'node:path'
import { installedHome } from '../support/installed.ts'
import { PATH } from '../support/paths.ts'
import { FIXED } from '../support/projects.ts'
import { writeFiles } from '../support/scratch.ts'
import { median, table, timed } from './report.ts'
import { workspace } from './workspaces.ts'

const ROUNDS = Number(process.env.ROUNDS ?? 5)
const CHECK = 'node --test test/sum.test.js'
const program = join(installedHome(), 'profiles/headless/node_modules/dsh-proctor/lib/cli.js')
const verify = ['node', program, 'verify', '--base', 'main', '--verify', CHECK]

const rows = []
for (const count of [100, 20_000]) {
  const cwd = workspace(count)
  writeFiles(cwd, { 'sum.js': FIXED })
  const commands = [CHECK.split(' '), [...verify, '--proof', 'off'], verify]
  const times = commands.map(() => [])
  for (let round = 0; round < ROUNDS; round++) {
    for (const [at, command] of commands.entries()) {
      const ms = await timed(() => {
        const { success, stderr } = Bun.spawnSync(command, { cwd, env: { ...process.env, PATH } })
        if (!success) throw new Error(stderr.toString())
      })
      times[at].push(ms)
    }
  }
  const [own, ...ours] = times.map(median)
  const beside = (ms) => `${(ms / own).toFixed(1)}× (+${(ms - own).toFixed(0)} ms)`
  rows.push([`${count.toLocaleString('en')} files`, `${own.toFixed(0)} ms`, ...ours.map(beside)])
}
table(['Repository', 'The check alone', '`--proof off`', 'With the base and the proof'], rows)
