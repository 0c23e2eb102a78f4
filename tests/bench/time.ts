/** Wall time of whole headless runs, with and without the plugin, taken in turns. */
import { headless, installedHome } from '../support/installed.ts'
import { TALLY } from '../support/manual.ts'
import { bash, read, rewrite, write } from '../support/model.ts'
import { BROKEN, FIXED, failing } from '../support/projects.ts'
import { folder, writeFiles } from '../support/scratch.ts'
import { ALL_ON, bareHome, median, table, timed } from './report.ts'
import { workspace } from './workspaces.ts'

const ROUNDS = Number(process.env.ROUNDS ?? 11)

const CHECK = bash('node --test test/sum.test.js')
const MIXED = (n) => [
  read('sum.js'),
  bash(`grep -n sum sum.js | head -${n + 1}`),
  write(`examples/n${n}.js`, `${n}\n`),
  bash(`mkdir -p out${n}`),
]
const editAndCheck = [rewrite('sum.js', FIXED), CHECK, 'Done.']
let large
const dropped = installedHome()
writeFiles(dropped, { 'proctor/features/tally.ts': TALLY })
const CASES = [
  ['Start-up', 1.1, () => folder(failing), ['Hello.']],
  [
    '60 tool calls',
    1.08,
    () => folder(failing),
    [
      ...Array.from({ length: 15 }, (_, n) => MIXED(n))
        .flat()
        .slice(0, 57),
      ...editAndCheck,
    ],
  ],
  ['An edit and a check, 20,000 files', 1.25, () => (large ??= workspace(20_000)), editAndCheck],
  [
    'The same, edited through the shell',
    1.25,
    () => (large ??= workspace(20_000)),
    [bash("sed -i 's/-/+/' sum.js"), CHECK, 'Done.'],
  ],
  ['An edit and a check, 80,000 files', '', () => workspace(80_000), editAndCheck],
].filter(([name]) => name.includes(process.env.ROWS ?? ''))

const setups = [
  { home: bareHome() },
  { home: installedHome() },
  { home: installedHome(), config: ALL_ON },
  { home: dropped },
]
const rows = []
for (const [name, target, make, script] of CASES) {
  const cwd = make()
  const times = setups.map(() => [])
  // The first round warms the caches, and is left out.
  for (let round = -1; round < ROUNDS; round++) {
    for (const [at, setup] of setups.entries()) {
      Bun.spawnSync(['rm', '-rf', 'examples'], { cwd })
      writeFiles(cwd, { 'sum.js': BROKEN })
      const ms = await timed(async () => {
        const { code, stderr } = await headless('Fix the failing test in sum.js', {
          ...setup,
          cwd,
          script: [...script],
        })
        if (code !== 0) throw new Error(stderr)
      })
      if (round >= 0) times[at].push(ms)
    }
  }
  const beside = (ours) => {
    const [ratio, added] = [(ms, round) => ms / times[0][round], (ms, round) => ms - times[0][round]].map((of) =>
      median(ours.map(of)),
    )
    return `${ratio.toFixed(2)}× (+${added.toFixed(0)} ms)`
  }
  rows.push([name, `${median(times[0]).toFixed(0)} ms`, ...times.slice(1).map(beside), target])
}
table(['Run', 'Bare DSH', 'Default settings', 'Everything on', 'A dropped-in feature', 'Target'], rows)
