/**
 * Runs the tests on every core: `npm test -- [files] [options of bun test]`.
 * `--quick` leaves out the files that need DSH, and those named `*.slow.test.ts`: compilers, many processes, simulations.
 */
import { spawnSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs'
import { availableParallelism, tmpdir } from 'node:os'
import { join } from 'node:path'
import { needsDsh, testFiles } from './needs-dsh.ts'

const ROOT = join(import.meta.dirname, '..')
const CACHE = join(ROOT, 'node_modules/.cache/proctor-tests')
const TIMINGS = join(CACHE, 'timings.json')

const given = process.argv.slice(2)
const quick = given.includes('--quick')
const args = [
  // One more worker than cores, since a test with DSH often waits for a timeout or a child.
  `--parallel=${availableParallelism() + Number(!quick)}`,
  // A worker loads DSH once for all its files.
  '--no-isolate',
  // The files that took longest last time start first.
  `--timings=${TIMINGS}`,
  '--update-timings',
  ...(quick ? testFiles(ROOT).filter((file) => file.endsWith('.slow.test.ts') || needsDsh(file)) : []).map(
    (file) => `--path-ignore-patterns=${file.slice(ROOT.length + 1)}`,
  ),
  ...(quick ? ['--only-failures'] : []),
  ...given.filter((arg) => arg !== '--quick'),
]

mkdirSync(CACHE, { recursive: true })
// Bun refuses to start on a file of timings that was cut short.
await Bun.file(TIMINGS)
  .json()
  .catch(() => rmSync(TIMINGS, { force: true }))
// The workers share the tarball, its installs and Node's compiled code in this folder.
const PROCTOR_TEST_RUN = mkdtempSync(join(tmpdir(), 'proctor-run-'))
process.on('SIGINT', () => undefined)
try {
  // Bun's last tier of optimisation costs more than the tests win back.
  const env = { BUN_JSC_useFTLJIT: '0', ...process.env, PROCTOR_TEST_RUN }
  process.exitCode = spawnSync(process.execPath, ['test', ...args], { cwd: ROOT, stdio: 'inherit', env }).status ?? 1
} finally {
  rmSync(PROCTOR_TEST_RUN, { recursive: true, force: true })
}
