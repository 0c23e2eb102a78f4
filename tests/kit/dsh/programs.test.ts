import { expect, test } from 'bun:test'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { commandLine, programRunner } from '../../../features/_kit/dsh/programs.ts'
import { boot } from '../../support/in-process.ts'
import { later } from '../../support/scratch.ts'
import { project } from '../../support/workspaces.ts'

async function runnerIn(cwd, mode = 'workspace-write') {
  const earlier = process.env.DSH_PERMISSION_MODE
  process.env.DSH_PERMISSION_MODE = mode
  later(() =>
    earlier ? Object.assign(process.env, { DSH_PERMISSION_MODE: earlier }) : delete process.env.DSH_PERMISSION_MODE,
  )
  const dsh = await boot({ cwd })
  const run = programRunner(dsh.ctx, (await dsh.open()).agent, dsh.cwd)
  return (program) => run({ env: {}, input: '', maxBytes: 1e6, ...program })
}

test('programRunner() passes arguments, input and output whole, and rejects output that was cut', async () => {
  const run = await runnerIn()
  const odd = `it's "$(x)" \`y\` 中 *`
  expect(await run({ argv: ['printf', '%s', odd] })).toEqual({ exitCode: 0, stdout: odd })
  const input = 'line\n'.repeat(50_000)
  expect((await run({ argv: ['cat'], input })).stdout).toBe(input)
  expect((await run({ argv: ['printenv', 'GIT_X'], env: { GIT_X: '1' } })).stdout).toBe('1\n')
  await expect(run({ argv: ['cat'], input, maxBytes: 100 })).rejects.toThrow('was cut')
})

test('a workspace follows a checkout through DSH’s shell in a read-only sandbox', async () => {
  let run
  const setup = 'git checkout -qb up; echo 2 > a.js; git commit -qam up; git checkout -q main'
  const made = await project({ 'a.js': '1\n' }, { setup, look: false, run: (program) => run(program) })
  run = await runnerIn(made.root, 'read-only')
  await made.person()
  expect(await made.agent('git checkout -q up; echo 3 > a.js')).toEqual({ 'a.js': 'edited' })
  expect(await made.original('a.js')).toBe('2\n')
  await run({ argv: ['touch', 'written'] })
  expect(existsSync(join(made.root, 'written'))).toBe(false)
})

test('commandLine() quotes for PowerShell on Windows', () => {
  expect(commandLine(['git', "C:\\O'Neil’s $x"], 'win32')).toBe("& 'git' 'C:\\O''Neil’’s $x'; exit $LASTEXITCODE")
})
