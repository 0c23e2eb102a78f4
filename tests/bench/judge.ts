/** The time to plan and judge one shell call under Node, on the real outputs in the fixtures and on huge ones. */
import { join } from 'node:path'
import { PATH, ROOT } from '../support/paths.ts'
import { folder } from '../support/scratch.ts'

const entry = `
import { judgeShell } from '${ROOT}/features/_kit/shell/judge.ts'
import { planShell } from '${ROOT}/features/_kit/shell/plan.ts'
import { readFileSync } from 'node:fs'
const runs = readFileSync('${ROOT}/tests/corpora/shell-outputs.jsonl', 'utf8').trim().split('\\n').map((line) => JSON.parse(line))
const time = (command, exitCode, output) => {
  const start = performance.now()
  judgeShell(planShell(command), { exitCode, output })
  return performance.now() - start
}
const forms = (command) => [command, 'cd app && CI=1 timeout 60 ' + command + ' 2>&1 | tail -40', command + '; echo "exit=$?"']
const pass = () => runs.flatMap(({ command, exitCode, output }) => forms(command).map((form, at) => time(form, at ? 0 : exitCode, output)))
pass()
const times = Array.from({ length: 20 }, pass).flat().sort((a, b) => a - b)
console.log('| Calls | Median | p99 |\\n| --- | --- | --- |')
console.log('| ' + [times.length, ...[0.5, 0.99].map((share) => times[Math.floor(times.length * share)].toFixed(2) + ' ms')].join(' | ') + ' |\\n')
const { command, output } = runs.find(({ exitCode, output }) => exitCode === 1 && output.length > 500)
const sizes = [1e4, 1e5, 1e6, 1e8].map((size) => {
  const text = Buffer.alloc(size, output).toString()
  return Math.min(...[1, 2, 3].map(() => time(command, 1, text))).toFixed(1) + ' ms'
})
console.log('| 10 KB of output | 100 KB | 1 MB | 100 MB |\\n| --- | --- | --- | --- |\\n| ' + sizes.join(' | ') + ' |')
`
const dir = folder({ 'entry.js': entry })
await Bun.build({ entrypoints: [join(dir, 'entry.js')], outdir: dir, naming: 'judge.mjs', target: 'node' })
Bun.spawnSync(['node', join(dir, 'judge.mjs')], { env: { PATH }, stdio: ['ignore', 'inherit', 'inherit'] })
