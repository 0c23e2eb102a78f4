import { describe, expect, test } from 'bun:test'
import fc from 'fast-check'
import { RANKS } from '../../../features/_kit/api/feature.ts'
import { decide } from '../../../features/_kit/runtime/arbiter.ts'
import { expectPaired, gate } from '../../support/faults.ts'
import { start } from '../../support/in-process.ts'
import { call, read, together } from '../../support/model.ts'

const says = (rank, more) => ({ rank, rule: rank, text: `From ${rank}.`, ...more })

/** DSH with only the given proposers: each is a hook's name and a proposal, or a function that gives one. */
async function arbitrate(script, ...proposers) {
  const feature = ([hook, proposal], at) => [
    `f${at}`,
    { apply: (kit) => kit.on(hook, typeof proposal === 'function' ? proposal : () => proposal) },
  ]
  const features = () => Object.fromEntries(proposers.map(feature))
  const dsh = await start({ script, files: { 'a.txt': 'a', 'b.txt': 'b' }, features })
  const decisions = () =>
    dsh.runtime.store.latest('decision', dsh.chat.agent.id, 100).map(({ data }) => `${data.rule} ${data.action}`)
  return { ...dsh, decisions: () => decisions().reverse(), said: () => dsh.requests.map(({ ours }) => ours) }
}

const times = (limit, proposal) => {
  let made = 0
  return () => (made++ < limit ? proposal : undefined)
}

describe('ranking', () => {
  test('sends the strongest of any proposals, in any order, and records each', async () => {
    const { chat, decisions } = await arbitrate([])
    const pick = (proposals) =>
      decide(
        chat.session,
        proposals.map((value) => ({ feature: 'f', value })),
        { signal: new AbortController().signal },
      )?.text
    const order = ['cancel', 'blocker', 'integrity', 'loop', 'evidence', 'pressure']
    expect(RANKS).toEqual(order)
    fc.assert(
      fc.property(fc.shuffledSubarray(order, { minLength: 1 }), (ranks) => {
        const [first, ...others] = order.filter((rank) => ranks.includes(rank))
        expect(pick(ranks.map((rank) => says(rank, rank === 'pressure' && { level: 4 })))).toBe(
          `[proctor] From ${first}.`,
        )
        expect(decisions().slice(-ranks.length)).toEqual([
          `${first} appended`,
          ...others.map((rank) => `${rank} outranked`),
        ])
      }),
      { seed: 1 },
    )
    const silenced = order.filter((rank) => !pick([{ rank, rule: rank }, says('pressure')]))
    expect(silenced).toEqual(['cancel', 'blocker'])
    expect(pick([2, 3, 1].map((level) => says('pressure', { level, text: `L${level}` })))).toBe('[proctor] L3')
  })

  test('gives one instruction a step, after all its tool results, whichever hooks propose', async () => {
    const { chat, said, requests } = await arbitrate(
      [together(read('a.txt'), read('b.txt')), 'Read.', 'Done.'],
      ['human', says('evidence')],
      ['fact', says('integrity')],
      ['step', says('pressure')],
      ['stop', times(1, says('loop'))],
    )
    await chat.prompt('Read both')
    expect(said()).toEqual(['evidence', 'integrity', 'loop'].map((rank) => `[proctor] From ${rank}.`))
    expectPaired(requests)
  })

  test('tells only the winner that it was sent', async () => {
    const sent = []
    const proposer = (rank) => ['human', says(rank, { sent: () => sent.push(rank) })]
    await (await arbitrate(['Hi.'], proposer('pressure'), proposer('evidence'))).chat.prompt('Hello')
    expect(sent).toEqual(['evidence'])
  })
})

describe('a turn is continued', () => {
  test('at most twice for each human message, by all features together', async () => {
    const { chat, requests, decisions } = await arbitrate(
      () => 'Done.',
      ['stop', times(1, says('integrity'))],
      ['stop', says('evidence')],
    )
    await chat.prompt('One')
    expect(decisions()).toEqual(['integrity continued', 'evidence outranked', 'evidence continued', 'evidence budget'])
    expect(requests).toHaveLength(3)
    await chat.prompt('Two')
    expect(requests).toHaveLength(6)
  })

  test('without that limit by a Loop', async () => {
    const { chat, requests } = await arbitrate(() => 'Done.', ['stop', times(5, says('loop'))])
    await chat.prompt('Go')
    expect(requests).toHaveLength(6)
  })
})

describe('the arbiter yields', () => {
  test('to a question', async () => {
    const { chat, decisions } = await arbitrate(['Which database should I use?'], ['stop', says('evidence')])
    await chat.prompt('Go')
    expect(decisions()).toEqual(['evidence question'])
  })

  test('to plan mode, until it is left', async () => {
    const { chat, decisions } = await arbitrate(
      () => 'Done.',
      ['human', says('pressure')],
      ['stop', times(1, says('loop'))],
    )
    await chat.command('/plan')
    await chat.prompt('Go')
    await chat.command('/plan off')
    await chat.prompt('Go')
    expect(decisions()).toEqual(['pressure plan-mode', 'loop plan-mode', 'pressure appended'])
  })

  test('to an active goal', async () => {
    const second = gate()
    const { chat, decisions, said } = await arbitrate(['Done.', second.step], ['stop', says('evidence')])
    await chat.start('/goal keep going')
    await second.reached
    expect([decisions(), said()]).toEqual([['evidence goal'], ['', '']])
  })

  test('to the stop button', async () => {
    const cancelling = () => {
      dsh.chat.agent.cancel({ kind: 'user' })
      return says('loop')
    }
    const dsh = await arbitrate(() => 'Done.', ['stop', cancelling])
    await dsh.chat.prompt('Go')
    expect([dsh.decisions(), dsh.requests.length]).toEqual([['loop stopped'], 1])
  })
})

test.each([
  ['no plain nudge', {}, false],
  ['no repeat of a level', { level: 2, repeats: true }, false],
  ['a change of level', { level: 2 }, true],
])("beside DSH's repeat reminder it adds %s", async (_name, more, added) => {
  const again = call('glob', { pattern: '*.txt' })
  const { chat, said, decisions } = await arbitrate([again, again, again, 'Done.'], ['fact', says('pressure', more)])
  await chat.prompt('Look')
  expect(said().map(Boolean)).toEqual([false, true, true, added])
  expect(decisions().at(-1)).toBe(added ? 'pressure appended' : 'pressure repeat-reminder')
})
