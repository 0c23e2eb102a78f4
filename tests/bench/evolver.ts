/** `bun tests/bench/evolver.ts`: the evolver's costs under Node, its error rates in simulation, and its durability. */
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { Runtime } from '../../features/_kit/runtime/runtime.ts'
import { judgeShell } from '../../features/_kit/shell/judge.ts'
import { planShell } from '../../features/_kit/shell/plan.ts'
import * as evolve from '../../features/evolve.tsx'
import { fill, openStore, simulate } from '../support/lessons.ts'

const RUNS = 1000
const scratch = mkdtempSync(join(tmpdir(), 'proctor-bench-'))

async function median(times, work) {
  const taken = []
  for (let n = 0; n < times; n++) {
    const start = performance.now()
    await work(n)
    taken.push(performance.now() - start)
  }
  return `${taken.sort((a, b) => a - b)[times >> 1].toPrecision(2)} ms`
}

function fact(command, exitCode, output) {
  const plan = planShell(command)
  return { by: 'agent', call: { tool: 'bash', plan }, judgement: judgeShell(plan, { exitCode, output }) }
}

async function costs(failures, patterns, print = console.log) {
  const home = mkdtempSync(join(scratch, 'home-'))
  const runtime = new Runtime({ home, print: console.error }, { evolve }, {})
  await runtime.start()
  fill(runtime.store, failures, patterns)
  const open = (id) => runtime.open({ id, cwd: home, said: () => [] }, false, undefined)
  const [session, quiet] = [open('failing'), open('passing')]
  const [failing, passing] = [fact('tool-1', 127, 'sh: 1: tool-1: not found'), fact('ls', 0, '')]
  const fresh = Array.from({ length: 21 }, (_, n) => open(`new-${n}`))
  const figures = {
    'a failing call': await median(101, () => session.announce(failing)),
    'a passing call': await median(1001, () => quiet.announce(passing)),
    'a first step': await median(21, (n) => runtime.registry.ask('step', fresh[n])),
    '/evolve list': await median(21, () => runtime.commands.run(session, '/evolve list')),
    '/evolve patterns': await median(21, () => runtime.commands.run(session, '/evolve patterns')),
  }
  if (runtime.registry.features.some(({ fault }) => fault)) throw new Error('the evolver was disabled')
  const line = Object.entries(figures).map((pair) => pair.join(' '))
  print(`${failures} failures in ${patterns} patterns: ${line.join(', ')}`)
  runtime.store.close()
}

function errorRates() {
  const store = openStore(join(scratch, 'simulation'))
  const scenarios = {
    'useless at 20%': { before: 0.2, after: 0.2, every: 1 },
    'useless at 50%': { before: 0.5, after: 0.5, every: 1 },
    'useless at 20%, 5 sessions a side': { before: 0.2, after: 0.2, sessions: 5, every: 1 },
    'useless at 20%, 20 sessions a side': { before: 0.2, after: 0.2, sessions: 20, every: 1 },
    'useless at 40%, half held out': { before: 0.4, after: 0.4, every: 1, holdoutShare: 0.5 },
    'halves 40%': { before: 0.4, after: 0.2 },
    'halves 40%, half held out': { before: 0.4, after: 0.2, every: 200, holdoutShare: 0.5 },
  }
  for (const [name, scenario] of Object.entries(scenarios)) {
    const { any, last } = simulate(store, RUNS, scenario)
    const percent = (share) => `${(100 * share).toFixed(1)}%`
    const looking = scenario.every === 1 ? `, ${percent(any)} if evaluated after every session` : ''
    console.log(`${name}: called improved in ${percent(last)} of ${RUNS} runs${looking}`)
  }
  store.close()
}

try {
  if (process.versions.bun) {
    const { outputs } = await Bun.build({
      entrypoints: [import.meta.path],
      target: 'node',
      outdir: scratch,
      naming: '[name].mjs',
    })
    const { PATH } = await import('../support/paths.ts')
    const { race } = await import('../support/lesson-writers.ts')
    await Bun.spawn(['node', outputs[0].path], { env: { PATH }, stdout: 'inherit' }).exited
    console.log('two writers:', JSON.stringify(await race(join(scratch, 'race'), { count: 1000 })))
    const kills = []
    for (let n = 1; n <= 20; n++) kills.push(await race(join(scratch, 'kill'), { count: 1e6, killAfter: 7 * n }))
    const total = (key) => kills.reduce((sum, kill) => sum + Number(kill[key]), 0)
    console.log(
      `40 kills: ${total('lost')} of ${total('acknowledged')} edits lost, intact ${total('intact')} of 20 times`,
    )
  } else {
    await costs(1000, 5, () => undefined)
    await costs(100, 5)
    await costs(100_000, 5000)
    await costs(100_000, 20_000)
    errorRates()
  }
} finally {
  rmSync(scratch, { recursive: true, force: true })
}
