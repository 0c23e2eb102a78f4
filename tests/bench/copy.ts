/** The time to prepare a scratch copy under Node, beside `cp -a` of the tracked files, with DSH's own node_modules. */
import { join } from 'node:path'
import { PATH, ROOT } from '../support/paths.ts'
import { folder, writeFiles } from '../support/scratch.ts'
import { median, table } from './report.ts'

const FILES = 20_000
const ROUNDS = 3

const root = folder()
Bun.spawnSync(['cp', '-a', join(ROOT, 'tests/dsh/node_modules/.'), join(root, 'node_modules')])
const line = "import { value } from '../other/file.ts' // and some more words\n"
const files = Array.from({ length: FILES }, (_, at) => [`src/${at % 40}/${at % 1000}/${at}.ts`, line.repeat(at % 130)])
writeFiles(root, Object.fromEntries(files))

const script = `
import { execFileSync } from 'node:child_process'
import { globSync } from 'node:fs'
import { monitorEventLoopDelay } from 'node:perf_hooks'
import { openCopy } from '${ROOT}/features/_kit/proof/copy/copy.ts'
const root = '${root}'
const files = globSync('src/**/*.ts', { cwd: root })
const timed = async (run) => { const start = performance.now(); await run(); return performance.now() - start }
const rounds = []
const copies = []
// Nothing is removed between rounds, as ext4 is slow to use an inode that it has just freed.
for (let round = 0; round < ${ROUNDS}; round++) {
  const plain = await timed(() => execFileSync('cp', ['-a', root + '/src', '${folder()}/' + round]))
  const delay = monitorEventLoopDelay({ resolution: 1 })
  delay.enable()
  const signal = new AbortController().signal
  const open = await timed(async () => copies.push(await openCopy({ root, files, commands: ['npm test'], signal })))
  const set = await timed(() => copies.at(-1).set(new Map([[files[0], '']])))
  delay.disable()
  rounds.push([plain, open, open / plain, set, delay.percentile(99) / 1e6, delay.max / 1e6])
}
for (const copy of copies) await copy.close()
console.log(JSON.stringify(rounds))`
const run = Bun.spawnSync(['node', '--input-type=module', '-e', script], { env: { PATH }, stderr: 'inherit' })
const rounds = JSON.parse(run.stdout.toString())
const head = ['`cp -a`, ms', 'Open, ms', 'Ratio', 'Set, ms', 'Event loop p99, ms', 'Longest hold, ms']
table(head, [head.map((_, at) => median(rounds.map((round) => round[at])).toFixed(1))])
