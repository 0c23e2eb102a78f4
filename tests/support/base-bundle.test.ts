import { expect, test } from 'bun:test'
import { existsSync, readdirSync } from 'node:fs'
import { baseBundle } from './base-bundle.ts'
import { start } from './in-process.ts'
import { bash, write } from './model.ts'
import { cleanUp } from './scratch.ts'

const listeners = (ctx) =>
  Object.fromEntries(
    Object.entries(ctx.events._hooks).flatMap(([name, { length }]) => (length ? [[name, length]] : [])),
  )

test('the next test gets the same DSH, with nothing of the last one', async () => {
  const { ctx, home } = await baseBundle({ script: [] })
  const before = listeners(ctx)
  await cleanUp()
  const used = await start({ script: [write('a.js', '1'), bash('ls'), 'Done.', 'Never asked for.'] })
  await used.chat.prompt('Write a.js')
  await cleanUp()

  const next = await baseBundle({ script: [] })
  expect([used.home, next.home, readdirSync(home)]).toEqual([home, home, []])
  expect([ctx.agents.list(), next.model.script, next.model.requests]).toEqual([[], [], []])
  expect(listeners(ctx)).toEqual(before)
})

test.each([
  ['stopped', ({ stop }) => stop()],
  ['reached through its context', ({ ctx }) => ctx.get('tools')],
  ['left with a job running', ({ chat }) => chat.prompt('Wait')],
])('a DSH that was %s ends with its test', async (_how, use) => {
  const used = await start({ script: [bash('sleep 60', { run_in_background: true }), 'Started.'] })
  await use(used)
  await cleanUp()
  expect(existsSync(used.home)).toBe(false)
})
