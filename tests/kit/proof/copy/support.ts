/** Makes projects on disk, and runs their checks in a scratch copy. */
import { expect } from 'bun:test'
import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs'
import { join } from 'node:path'
import { openCopy } from '../../../../features/_kit/proof/copy/copy.ts'
import { later } from '../../../support/scratch.ts'

export const GIT = 'git -c user.name=a -c user.email=a@example.com'

export function sh(command, cwd, env = {}) {
  const run = Bun.spawnSync(['bash', '-c', command], { cwd, env: { ...process.env, ...env } })
  return { passed: run.exitCode === 0, output: `${run.stdout}${run.stderr}` }
}

export function must(command, cwd, env) {
  const { passed, output } = sh(command, cwd, env)
  if (!passed) throw new Error(`${command}\n${output}`)
  return output
}

/** Every file, link and folder below `top`, with its mode and content, and the time of each file. */
export function contents(top, found = {}) {
  for (const name of readdirSync(top)) {
    const path = join(top, name)
    const stats = lstatSync(path)
    if (stats.isFile()) found[path] = `${stats.mode} ${stats.mtimeMs} ${Bun.hash(readFileSync(path))}`
    else found[path] = stats.isSymbolicLink() ? readlinkSync(path) : stats.mode
    if (stats.isDirectory()) contents(path, found)
  }
  return found
}

export async function open(root, files = [], options = {}) {
  const env = { ...process.env, ...options.env }
  const copy = await openCopy({ root, files, commands: [], signal: new AbortController().signal, ...options, env })
  later(() => copy.close())
  return copy
}

/** Shows that `check` follows the copy's source both ways, and that nothing below `top` is touched. */
export async function expectIsolated({ top, root = top, files, check, broken, env }) {
  must(check, root, env)
  const before = contents(top)
  const copy = await open(root, files, { commands: [check], env })
  const run = () => sh(copy.command(check), root, env)
  expect(run()).toMatchObject({ passed: true })
  await copy.set(new Map(Object.entries(broken)))
  expect(run()).toMatchObject({ passed: false })
  await copy.set(new Map())
  expect(run()).toMatchObject({ passed: true })
  expect(contents(top)).toEqual(before)
  must(check, root, env)
  return copy
}
