import { expect, test } from 'bun:test'
import { findProblems } from '../features/_kit/runtime/catalog.ts'
import { discover } from '../features/_kit/runtime/discover.ts'
import { start } from './support/in-process.ts'
import { bash, rewrite } from './support/model.ts'
import { FIXED, failing } from './support/projects.ts'

const all = await discover()
const FAILS = bash('no-such-tool')

test('the features declare nothing malformed, and no name twice', () => {
  expect(Object.keys(all)).toContain('loop')
  expect(findProblems(all)).toEqual([])
})

/** A command, the feature that answers it, and what the answer holds after the turn below. */
const ANSWERS = [
  ['/proctor status', 'controls', /^PUA: on$/m],
  ['/proctor receipt', 'receipt', /^Verdict: verified.*sum\.js \(edited\)/s],
  ['/proctor doctor', 'doctor', /^ {2}Working: \w+, /m],
  ['/pua kpi', 'report', /^This session\n.*All sessions\n/s],
  ['/router', 'router', /^Router: off/],
  ['/evolve patterns', 'evolve', /^[\da-f]{8} {2}×2 .*no-such-tool/],
  ['/ponytail', 'ponytail', /^Ponytail: full/],
]

test.each(Object.keys(all))('deleting %s leaves the rest working, and nothing of it', async (name) => {
  const features = ({ [name]: _deleted, ...rest }) => rest
  const script = [FAILS, FAILS, rewrite('sum.js', FIXED), bash('node test/sum.test.js'), 'Done.', 'Done.']
  const { chat, printed, runtime } = await start({
    script,
    files: failing,
    features,
    config: { pua: { enabled: true } },
  })
  expect((await chat.prompt('Fix sum')).verdict).toBe('verified')
  for (const [line, owner, answer] of ANSWERS) {
    const result = await chat.command(line)
    if (owner === name) expect(result?.text ?? '').not.toMatch(answer)
    else expect(result).toEqual({ kind: 'success', text: expect.stringMatching(answer) })
  }
  expect(runtime.registry.features.filter(({ fault }) => fault)).toEqual([])
  expect(printed).toEqual([])
})
