import { expect, test } from 'bun:test'
import { findProblems } from '../features/_kit/runtime/catalog.ts'
import { discover } from '../features/_kit/runtime/discover.ts'
import { start } from './support/in-process.ts'
import { bash, rewrite } from './support/model.ts'
import { FIXED, failing } from './support/projects.ts'

const all = await discover()
const FAILS = bash('false && make')

test('the features declare nothing malformed, and no name twice', () => {
  expect(Object.keys(all)).toContain('loop')
  expect(findProblems(all)).toEqual([])
})

test.each(Object.keys(all))('deleting %s leaves the rest working', async (name) => {
  const features = ({ [name]: _deleted, ...rest }) => rest
  const script = [FAILS, FAILS, rewrite('sum.js', FIXED), bash(`node -e "require('./sum.js')"`), 'Done.']
  const { chat, printed, runtime } = await start({
    script,
    files: failing,
    features,
    config: { pua: { enabled: true } },
  })
  expect((await chat.prompt('Fix sum')).verdict).toBe('verified')
  for (const line of ['/proctor status', '/proctor doctor', '/pua kpi', '/router', '/evolve list'])
    await chat.command(line)
  expect(runtime.registry.features.filter(({ fault }) => fault)).toEqual([])
  expect(printed).toEqual([])
})
