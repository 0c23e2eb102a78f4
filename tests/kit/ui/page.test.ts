import { expect, test } from 'bun:test'
import { mount } from '../../../features/_kit/ui/mount.tsx'

const Card = () => null
const ui = (page) => {
  page.card(Card, Card)
  page.plugin('Proctor', Card)
}

/** Mounts one feature on a page that has these slots (by kind) and services, and returns what it registered. */
function mountOn(kinds, services) {
  const filled = new Map()
  const ctx = {
    plugin: ({ inject, apply }) => inject.every((name) => name in ctx) && apply(ctx),
    effect: () => undefined,
    locale: { getSnapshot: () => ({ active: 'en' }) },
    connection: { rpc: { call: () => Promise.reject(new Error('no host')) } },
    slots: {
      spec: (name) => ({ kind: kinds[name] }),
      inject: (name, register) => name in kinds && register(),
      register: (slot, view) => filled.set(slot.name, { ...slot, view }),
    },
    ...services,
  }
  mount(ctx, { one: { ui } })
  return filled
}

const cardProps = (framed) => framed.props.children.props

test("a later host gets cards in the turn's footer, and the page under the plugin's package name", () => {
  const filled = mountOn({
    'conversation.chat.node': 'keyed',
    'conversation.chat.turnTail': 'list',
    'plugins.bundle.config': 'keyed',
  })
  expect([...filled.keys()]).toEqual(['conversation.chat.turnTail', 'plugins.bundle.config'])
  expect(filled.get('plugins.bundle.config').key).toBe(require('../../../package.json').name)
  const drawn = filled.get('conversation.chat.turnTail').view({ sessionId: 's', turn: { turn: 4 }, seq: 90 })
  expect(cardProps(drawn)).toEqual({ sessionId: 's', turn: 4 })
})

test("a footer that shows only one entry is left to DSH's own", () => {
  const kinds = { 'conversation.chat.node': 'keyed', 'conversation.chat.turnTail': 'chain' }
  expect([...mountOn(kinds, { conversationEvents: { register: () => undefined } }).keys()]).toEqual([
    'conversation.chat.node',
  ])
  expect([...mountOn(kinds).keys()]).toEqual([])
})
