/** The longest block of DSH's event loop and its peak memory on large changes, with and without the plugin, taken in turns. */
import { join } from 'node:path'
import { headless, installedHome } from '../support/installed.ts'
import { bash } from '../support/model.ts'
import { ALL_ON, bareHome, median, table } from './report.ts'
import { repository, testsOfOneName, workspace } from './workspaces.ts'

const ROUNDS = Number(process.env.ROUNDS ?? 5)
const FIX = "sed -i 's/ - / + /' sum.js"
const RENAME = `${FIX}; grep -rl oldTotal total.js spec | xargs sed -i s/oldTotal/newTotal/g`
const LARGE = 'mkdir data; for n in $(seq 20); do head -c 30M /dev/urandom > data/$n.bin; done'

const sh = (command, cwd) => Bun.spawnSync(['sh', '-c', command], { cwd })

function withLargeFiles() {
  const cwd = repository()
  sh(LARGE, cwd)
  return cwd
}

const CASES = [
  ['A rename across 200 test files', () => testsOfOneName(200), RENAME],
  ['A rename across 2,000 test files', () => testsOfOneName(2000), RENAME],
  ['An edit, 1,000 files', () => workspace(1000), FIX],
  ['An edit, 100,000 files', () => workspace(100_000), FIX],
  ['20 touched files of 30 MB', withLargeFiles, `${FIX}; touch data/*`],
].filter(([name]) => name.includes(process.env.ROWS ?? ''))

const patches = [{ insert: [{ id: 'probe', name: join(import.meta.dirname, 'load-probe.mjs') }] }]
const setups = [{ home: bareHome() }, { home: installedHome(), config: ALL_ON }]
const rows = []
for (const [name, make, edit] of CASES) {
  const cwd = make()
  const [bare, ours] = [[], []]
  for (let round = 0; round < ROUNDS; round++) {
    for (const [at, setup] of setups.entries()) {
      sh('git checkout -q .', cwd)
      // The guard holds the first attempt at the tests, and lets the second through.
      const script = [
        bash(edit),
        bash(edit),
        bash('node --test test/sum.test.js'),
        'Done.',
        'I have not tested the rest.',
      ]
      const { stderr } = await headless('Rename oldTotal to newTotal, and fix sum', { ...setup, patches, cwd, script })
      const line = /^load (.*)/m.exec(stderr)
      if (!line) throw new Error(stderr.slice(-2000))
      ;(at === 0 ? bare : ours).push(JSON.parse(line[1]))
    }
  }
  const cells = (field, unit) => {
    const [before, after] = [bare, ours].map((runs) => median(runs.map((run) => run[field])))
    return [`${before.toFixed(0)} ${unit}`, `${(after / before).toFixed(2)}×`]
  }
  rows.push([name, ...cells('longest', 'ms'), ...cells('megabytes', 'MB')])
}
table(['Run', 'Longest block, bare', 'Everything on', 'Peak memory, bare', 'Everything on'], rows)
