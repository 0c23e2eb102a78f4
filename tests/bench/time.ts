/** Wall time of whole headless runs, with and without the plugin, taken in turns. */
import { headless, installedHome } from '../support/installed.ts'
import { bash, read, rewrite, write } from '../support/model.ts'
import { BROKEN, FIXED, failing } from '../support/projects.ts'
import { folder, writeFiles } from '../support/scratch.ts'
import { ALL_ON, bareHome, median, table, timed } from './report.ts'

const ROUNDS = Number(process.env.ROUNDS ?? 11)

/** A Git repository of `count` files, twenty to a folder, a tenth of them tests. */
function workspace(count) {
  const files = { ...failing, '.gitignore': 'node_modules\n*.log\n' }
  for (let n = 0; n < count; n++) {
    const name = `pkg${n % 40}/mod${Math.floor(n / 800)}/f${n}${n % 10 === 0 ? '.test' : ''}.ts`
    files[name] = `export const value${n} = ${n}\n`.repeat(40)
  }
  const cwd = folder(files)
  Bun.spawnSync(['sh', '-c', 'git init -q && git add -A'], { cwd })
  return cwd
}

const CHECK = bash('node --test test/sum.test.js')
const MIXED = (n) => [
  read('sum.js'),
  bash(`grep -n sum sum.js | head -${n + 1}`),
  write(`notes/n${n}.js`, `${n}\n`),
  bash(`mkdir -p out${n}`),
]
const editAndCheck = [rewrite('sum.js', FIXED), CHECK, 'Done.']
const large = workspace(20_000)
const CASES = [
  ['Start-up', 1.1, folder(failing), ['Hello.']],
  [
    '60 tool calls',
    1.15,
    folder(failing),
    [
      ...Array.from({ length: 15 }, (_, n) => MIXED(n))
        .flat()
        .slice(0, 57),
      ...editAndCheck,
    ],
  ],
  ['An edit and a check, 20,000 files', 1.35, large, editAndCheck],
  ['The same, edited through the shell', 1.35, large, [bash("sed -i 's/-/+/' sum.js"), CHECK, 'Done.']],
  ['An edit and a check, 80,000 files', '', workspace(80_000), editAndCheck],
]

const setups = [{ home: bareHome() }, { home: installedHome() }, { home: installedHome(), config: ALL_ON }]
const rows = []
for (const [name, target, cwd, script] of CASES) {
  const times = setups.map(() => [])
  // The first round warms the caches, and is left out.
  for (let round = -1; round < ROUNDS; round++) {
    for (const [at, setup] of setups.entries()) {
      Bun.spawnSync(['rm', '-rf', 'notes'], { cwd })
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
  rows.push([name, `${median(times[0]).toFixed(0)} ms`, beside(times[1]), beside(times[2]), target])
}
table(['Run', 'Bare DSH', 'Default settings', 'Everything on', 'Target'], rows)
