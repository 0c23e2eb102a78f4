import { expect, test } from 'bun:test'
import { boot } from '../support/in-process.ts'
import { failing } from '../support/projects.ts'

const QUESTION = () => 'Should it add or subtract?'

test('the notice of an interrupted Loop stays until it is dismissed or answered, and comes with the next one', async () => {
  let dsh = await boot({ files: failing, script: QUESTION })
  let chat = await dsh.open()
  const { id: sessionId } = chat.agent
  const rpc = async (name, input) => (await dsh.runtime.registry.answer(name, { sessionId, ...input })).value
  const notices = async () => (await rpc('strip.status')).notices.map(({ en }) => en)
  async function restart() {
    await dsh.stop()
    dsh = await boot({ home: dsh.home, cwd: dsh.cwd, script: QUESTION })
    chat = await dsh.resume(sessionId)
    return notices()
  }
  const interrupted = [expect.stringContaining('was interrupted')]

  await chat.command('/pua loop Fix sum --verify false')
  expect(await restart()).toEqual(interrupted)
  expect(await restart()).toEqual(interrupted)
  await rpc('strip.dismiss', { notice: (await notices())[0] })
  expect([await notices(), await restart()]).toEqual([[], []])

  await chat.command('/pua loop Fix sum --verify false')
  expect(await restart()).toEqual(interrupted)
  await chat.prompt('Leave it')
  expect([await notices(), await restart()]).toEqual([[], []])
})
