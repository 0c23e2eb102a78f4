/** Small helpers for the benchmarks. */
import { plugin } from '../support/installed.ts'
import { folder } from '../support/scratch.ts'

export const quantile = (values, share) => values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) * share)]
export const median = (values) => quantile(values, 0.5)

export async function timed(run) {
  const start = performance.now()
  await run()
  return performance.now() - start
}

export function table(head, rows) {
  for (const cells of [head, head.map(() => '---'), ...rows]) console.log(`| ${cells.join(' | ')} |`)
}

/** A DSH home that has never had the plugin. */
export function bareHome(profile = 'headless') {
  const home = folder()
  plugin(home, profile, 'install')
  return home
}

export const ALL_ON = { pua: { enabled: true, integrityGuard: true } }
