/** Runs the end-to-end suite against the DSH in a folder: `npm run test:host -- <folder> [test files] [-t <name>]`. */
import { spawnSync } from 'node:child_process'
import { resolve } from 'node:path'
import { findDsh } from '../tests/support/find-dsh.ts'

const SUITE = 'tests/e2e/'

try {
  const [given, ...more] = process.argv.slice(2)
  if (!given || given.startsWith('-')) throw new Error('Name the folder that holds DSH: npm run test:host -- <folder>')
  // npm runs a script from the package's root, and a relative path means the folder where it was typed.
  const DSH_DIR = resolve(process.env.INIT_CWD ?? '.', given)
  const { script, version } = findDsh(DSH_DIR)
  console.error(`Testing DSH ${version} (${script})`)
  const files = more.some((arg) => arg.includes(SUITE)) ? [] : [SUITE]
  const options = { stdio: 'inherit', env: { ...process.env, DSH_DIR } } as const
  process.exitCode = spawnSync(process.execPath, ['test', ...files, ...more], options).status ?? 1
} catch (error) {
  console.error(`test:host: ${(error as Error).message}`)
  process.exitCode = 2
}
