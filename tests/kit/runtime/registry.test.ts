import { describe, expect, test } from 'bun:test'
import { Type } from '@sinclair/typebox'
import { Refusal } from '../../../features/_kit/base/text.ts'
import { count, expectPaired } from '../../support/faults.ts'
import { start } from '../../support/in-process.ts'
import { write } from '../../support/model.ts'

const LOOP = '/pua loop "Make the file" --verify "test -f made.js"'
const HOOKS = 'open settings human assemble step call fact stop instruction end receipt status close'.split(' ')
const about = { en: 'A test', zh: '测试' }
const applying = (apply) => ({ apply })

/** Each place where a feature's code runs, as a feature that runs `bad` there. */
const PLACES = {
  ...Object.fromEntries(HOOKS.map((hook) => [hook, (bad) => applying((kit) => kit.on(hook, bad))])),
  apply: applying,
  section: (bad) => applying((kit) => kit.section('bad', 20, bad)),
  guidance: (bad) => applying((kit) => kit.guidance('bad', bad)),
  when: (bad) => applying((kit) => kit.mount(bad, () => () => undefined)),
  mount: (bad) => applying((kit) => kit.mount(() => true, bad)),
  unmount: (bad) =>
    applying((kit) =>
      kit.mount(
        () => true,
        () => bad,
      ),
    ),
}

/** Runs a Loop through a session's whole life, beside the given features. */
async function beside(faulty) {
  const seen = { unmounted: 0, heard: new Set() }
  const witness = applying((kit) => {
    for (const hook of HOOKS) kit.on(hook, () => void seen.heard.add(hook))
    kit.mount(
      () => true,
      () => () => seen.unmounted++,
    )
  })
  const dsh = await start({
    script: ['Done.', write('made.js', ''), 'Done.'],
    features: (all) => ({ ...faulty, ...all, witness }),
  })
  await dsh.chat.command(LOOP)
  const { receipt } = dsh.chat.session
  expect((await dsh.chat.command('/proctor status')).kind).toBe('success')
  expect((await dsh.chat.command('/persona')).kind).toBe('success')
  await dsh.chat.dispose()
  expect(receipt).toMatchObject({ verdict: 'verified', rounds: 2 })
  expect([seen.unmounted, seen.heard.size, dsh.runtime.sessions.size]).toEqual([1, HOOKS.length, 0])
  expectPaired(dsh.requests)
  return dsh
}

const everywhere = (make) =>
  Object.fromEntries(Object.entries(PLACES).map(([place, feature]) => [`bad-${place}`, feature(make(place))]))

const FAILURES = {
  throws: (error) => () => {
    throw error
  },
  rejects: (error) => () => Promise.reject(error),
}

describe.each(Object.keys(FAILURES))('a feature that %s', (how) => {
  test('in any hook, section, guidance or mount is disabled alone, with one message', async () => {
    const { printed, open } = await beside(everywhere((place) => FAILURES[how](new Error(`boom in ${place}`))))
    const lines = Object.keys(PLACES).map(
      (place) => `[proctor] The bad-${place} feature is disabled until DSH restarts: boom in ${place}`,
    )
    expect(printed.toSorted()).toEqual(lines.toSorted())
    expect(count((await (await open()).command('/proctor status')).text, 'is disabled')).toBe(lines.length)
  })

  test('with a refusal only misses that call', async () => {
    const { 'bad-apply': _, ...faulty } = everywhere(() => FAILURES[how](new Refusal('no')))
    expect((await beside(faulty)).printed).toEqual([])
  })

  test.each([null, 'text'])('with %p, which is no error, is disabled too', async (thrown) => {
    const { printed } = await beside({ bad: PLACES.stop(FAILURES[how](thrown)) })
    expect(printed).toEqual([expect.stringContaining('The bad feature is disabled')])
  })

  test('in a command or an endpoint answers with the cause, and says nothing more to the model', async () => {
    const bad = FAILURES[how](new Error('boom'))
    const speaking = (name, more) =>
      applying((kit) => {
        kit.section(name, 20, () => `From ${name}.`)
        kit.guidance(name, () => [`From ${name}.`])
        more?.(kit)
      })
    const { chat, runtime, requests } = await start({
      script: ['Hi.'],
      features: () => ({
        one: { ...speaking('one'), commands: [{ name: 'one', about, run: bad }] },
        two: speaking('two', (kit) => kit.rpc('two', Type.Object({}), bad)),
        three: speaking('three'),
      }),
    })
    for (const _attempt of [1, 2]) {
      const text = 'The one feature is disabled until DSH restarts: boom'
      expect(await chat.command('/one')).toEqual({ kind: 'error', text })
      expect((await runtime.registry.answer('two', {})).refusal.en).toBe(text.replace('one', 'two'))
    }
    await chat.prompt('Hello')
    expect((requests[0].system + requests[0].text).match(/From \w+\./g)).toEqual(['From three.', 'From three.'])
  })
})

test('a disabled feature loses its tools at the next message', async () => {
  const tool = { name: 'extra', description: 'Extra', parameters: Type.Object({}), run: () => '' }
  const bad = applying((kit) => {
    kit.on('end', FAILURES.throws(new Error('boom')))
    kit.mount(
      () => true,
      (session) => session.agent.addTool(tool),
    )
  })
  const { chat, requests } = await start({ script: () => 'Hi.', features: () => ({ bad }) })
  for (const text of ['One', 'Two']) await chat.prompt(text)
  expect(requests.map(({ tools }) => tools.includes('extra'))).toEqual([true, false])
})
