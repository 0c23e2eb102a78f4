import { expect, test } from 'bun:test'
import { cpSync, linkSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { storeIn } from '../support/faults.ts'
import { headless, installedHome, web } from '../support/installed.ts'
import { bash } from '../support/model.ts'
import { folder } from '../support/scratch.ts'

test('with the DSH home in the workspace, every saved default lasts and none of the home is source', async () => {
  const cwd = folder({ 'a.js': '1\n' })
  const home = join(cwd, 'dsh-home')
  for (const profile of ['web', 'headless'])
    cpSync(installedHome(profile, { own: true }), home, { recursive: true, verbatimSymlinks: true })
  // The plugin reads a script that a command names. These links lead to the store, so they must never run.
  const command = 'echo 2 > a.js; if [ -f absent ]; then node linked.js; node hard.js; fi'
  const dsh = await web({ home, cwd, script: [bash(command), 'Done.'] })
  const chat = await dsh.open()
  const save = async (pair) => expect((await chat.command(`/proctor config ${pair}`)).text).toContain('Saved')
  await save('pua.flavor=huawei')
  symlinkSync(storeIn(home), join(cwd, 'linked.js'))
  linkSync(`${storeIn(home)}-shm`, join(cwd, 'hard.js'))
  await chat.prompt('Change a.js')

  const elsewhere = async (line) => (await headless(line, { home })).stdout
  expect(await elsewhere('/proctor config pua.enabled=true')).toContain('Saved')
  await save('pua.flavor=amazon')
  const settings = await elsewhere('/proctor config')
  expect(settings).toMatch(/pua\.enabled\W+true/)
  expect(settings).toMatch(/pua\.flavor\W+amazon/)
  const { value } = await dsh.rpc('receipt', { sessionId: chat.sessionId, turn: 1 })
  expect(value.receipt.changed).toEqual([{ path: 'a.js', how: 'edited' }])
})
