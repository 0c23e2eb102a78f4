/** A copy under DSH's real sandbox. */
import { expect, test } from 'bun:test'
import { existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { DshAgent } from '../../../../features/_kit/dsh/agent.ts'
import { boot } from '../../../support/in-process.ts'
import { folder, later, writeFiles } from '../../../support/scratch.ts'
import { open } from './support.ts'

async function agentIn(cwd, mode) {
  const earlier = process.env.DSH_PERMISSION_MODE
  process.env.DSH_PERMISSION_MODE = mode
  later(() =>
    earlier ? Object.assign(process.env, { DSH_PERMISSION_MODE: earlier }) : delete process.env.DSH_PERMISSION_MODE,
  )
  const dsh = await boot({ cwd })
  return new DshAgent(dsh.ctx, (await dsh.open()).agent)
}

const runIn = (agent, copy, run) => agent.shell(copy.command(run), 30_000, new AbortController().signal, copy.home)

test('a check writes to the copy and its marks, and cannot write to the workspace', async () => {
  // Landlock leaves all of /tmp writable.
  const root = mkdtempSync('/var/tmp/proctor-')
  later(() => rmSync(root, { recursive: true }))
  writeFiles(root, { value: 'good' })
  const [agent, copy] = [await agentIn(root, 'workspace-write'), await open(root, ['value'])]
  const check = `touch made ${copy.marks}/seen && grep good value`
  expect(await runIn(agent, copy, check)).toMatchObject({ exitCode: 0 })
  expect(readdirSync(copy.marks)).toEqual(['seen'])
  await copy.set(new Map([['value', 'evil']]))
  expect(await runIn(agent, copy, check)).toMatchObject({ exitCode: 1 })
  expect(await runIn(agent, copy, `touch "\${PWD#${copy.home}/fs}/made"`)).toMatchObject({ exitCode: 1 })
  expect(existsSync(join(root, 'made'))).toBe(false)
})

test('a read-only sandbox is not widened for a copy', async () => {
  const root = folder()
  await expect(runIn(await agentIn(root, 'read-only'), await open(root), 'true')).rejects.toThrow('read-only')
})
