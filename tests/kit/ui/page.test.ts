import { afterAll, beforeAll, describe, expect, test } from 'bun:test'
import { mount } from '../../../features/_kit/ui/mount.tsx'
import { CSS } from '../../../features/_kit/ui/style.ts'
import { CSS as COMPOSER_CSS } from '../../../features/controls/composer.tsx'
import manifest from '../../../package.json'

const ROW = 'conversation.chat.node'
const FOOTER = 'conversation.chat.turnTail'
const Card = () => null
const ui = (page) => {
  page.card(Card, Card)
  page.plugin('Proctor', Card)
}

beforeAll(() => {
  globalThis.document = { createElement: () => ({}), head: { appendChild: (style) => style } }
})
afterAll(() => {
  delete globalThis.document
})

/** How each release offers its registry of transcript rows. */
const REGISTRIES = {
  conversationEvents: (registry) => registry,
  uiConversation: (events) => ({ events }),
}

/**
 * Mounts one feature on a page that has these slots (by kind) and this registry. `filled` lists what it registered,
 * and `draw` gives the rows that a logged event becomes.
 */
function mountOn(kinds, service) {
  const filled = []
  const definitions = []
  const ctx = {
    plugin: ({ inject, apply }) => inject.every((name) => name in ctx) && apply(ctx),
    effect: (start) => start(),
    locale: { getSnapshot: () => ({ active: 'en' }), subscribe: () => undefined },
    connection: { rpc: { call: () => Promise.reject(new Error('no host')) } },
    slots: {
      spec: (name) => ({ kind: kinds[name] }),
      inject: (name, register) => name in kinds && register(),
      register: (slot, view) => filled.push({ ...slot, view }),
    },
    ...(service && { [service]: REGISTRIES[service]({ register: (definition) => definitions.push(definition) }) }),
  }
  mount(ctx, { one: { ui } })

  const draw = (event) =>
    definitions.flatMap((definition) => {
      const found = definition.match(event)
      if (!found) return []
      const start = { event, location: { kind: 'step' } }
      const node = definition.buildViewNode({ key: 'k', id: found.id, state: definition.start({}, start), start })
      const { view } = filled.find(({ name, key }) => name === ROW && key === node.kind)
      return { node, props: view({ sessionId: 's', node }).props.children.props }
    })
  return { filled, draw, slot: (wanted) => filled.find(({ name }) => name === wanted) }
}

const TURN_END = { type: 'turn/end', seq: 90, data: { turn: 4 } }

describe('a receipt card', () => {
  test.each(Object.keys(REGISTRIES))('follows the turn through %s where the footer shows only one entry', (service) => {
    const { draw, slot } = mountOn({ [ROW]: 'keyed', [FOOTER]: 'chain' }, service)
    expect(slot(FOOTER)).toBeUndefined()
    expect(draw(TURN_END)).toMatchObject([
      { node: { anchorSeq: 90.5, location: { kind: 'session' } }, props: { sessionId: 's', turn: 4 } },
    ])
    expect(draw({ ...TURN_END, type: 'turn/start' })).toEqual([])
  })

  test('is in the footer, and only there, where that is a list', () => {
    const { draw, slot } = mountOn({ [ROW]: 'keyed', [FOOTER]: 'list' }, 'uiConversation')
    const drawn = slot(FOOTER).view({ sessionId: 's', turn: { turn: 4 }, seq: 90 })
    expect(drawn.props.children.props).toEqual({ sessionId: 's', turn: 4 })
    expect(draw(TURN_END)).toEqual([])
  })

  test('takes no slot on a host with neither', () => {
    expect(mountOn({ [ROW]: 'keyed', [FOOTER]: 'chain' }).filled).toEqual([])
  })
})

describe("the plugin's message to the model", () => {
  const text = '[proctor] Loop round 2/10.\nThe check failed.'
  const logged = (source, surfaceOp = 'append') => ({
    type: 'user/message',
    seq: 7,
    surfaceOp,
    data: { source, content: [{ type: 'text', text }] },
  })
  const draw = (event) => mountOn({ [ROW]: 'keyed', [FOOTER]: 'list' }, 'uiConversation').draw(event)

  test('gets a row inside its turn where the chat hides it', () => {
    const [{ node, props }] = draw(logged({ kind: 'plugin:proctor' }))
    expect([node.location, props.children.props.text]).toEqual([{ kind: 'step' }, text])
  })

  test.each([
    ['that the host shows itself', logged({ kind: 'plugin', plugin: 'proctor' })],
    ['of another plugin', logged({ kind: 'plugin:other' })],
    ['of the person', logged({ kind: 'user' })],
    ['that compaction wrote again', logged({ kind: 'plugin:proctor' }, { op: 'replace' })],
  ])('gets none for one %s', (_, event) => {
    expect(draw(event)).toEqual([])
  })
})

test("the plugin's page is under its package name", () => {
  expect(mountOn({ 'plugins.bundle.config': 'keyed' }).filled).toMatchObject([{ key: manifest.name }])
})

test("no surface takes DSH's menu colour, which later releases make translucent", () => {
  expect(CSS + COMPOSER_CSS).not.toContain('--dsw-specific-menu')
})
