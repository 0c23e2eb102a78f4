import { expect, test } from 'bun:test'
import { ASLEEP } from '../../../features/_kit/api/endpoint.ts'
import { serveRpc } from '../../../features/_kit/dsh/rpc.ts'
import { transport } from '../../../features/_kit/ui/dsh.ts'

/** The connection of a later host: exact routes under `/api`, and a browser caller that posts DSH's envelope to them. */
function laterHost(answer) {
  const host = { up: true, posted: [], route: undefined }
  const connection = {
    rpc: { handle: () => expect.unreachable('a later host cannot mount a channel') },
    fetch: { register: (route) => Object.assign(host, { route }) },
  }
  serveRpc({ inject: (_, mount) => mount({ get: () => connection }) }, { registry: { endpoints: new Map(), answer } })
  host.post = (body, type = 'application/json') =>
    host.route.fetch(
      new Request('http://127.0.0.1/api/proctor', { method: 'POST', headers: { 'content-type': type }, body }),
    )
  async function call(channel, method, payload) {
    const path = `${channel}/${method}`
    host.posted.push(path)
    if (host.up && path === '/api/commands/list') return { ok: true, value: [] }
    if (!host.up || path !== host.route.path) throw new Error('HTTP 404')
    const response = await host.post(JSON.stringify({ type: 'client-request', rpcId: 'id-1', method, payload }))
    const { result, ...envelope } = await response.json()
    expect(envelope).toEqual({ type: 'server-response', rpcId: 'id-1' })
    return result
  }
  return Object.assign(host, { send: transport({ rpc: { call } }) })
}

test('the page finds the route of a later host once, and sends each call once', async () => {
  const seen = []
  const host = laterHost(async (endpoint, input) => ({ value: seen.push([endpoint, input]) }))
  expect(await host.send('save', { a: 1 })).toEqual({ value: 2 })
  await host.send('save', { a: 2 })
  expect(seen.slice(1)).toEqual([
    ['save', { a: 1 }],
    ['save', { a: 2 }],
  ])
  expect(host.posted).toEqual(['/proctor/page', '/api/proctor', '/api/proctor', '/api/proctor'])
  expect(host.route).toMatchObject({ methods: ['POST'], requestBody: 'buffered' })
})

test('a search for the route that fails is made again', async () => {
  const host = laterHost(async () => ({ value: 1 }))
  host.up = false
  await expect(host.send('save', {})).rejects.toThrow('HTTP 404')
  host.up = true
  expect(await host.send('save', {})).toEqual({ value: 1 })
})

test('a sleeping session is woken once, and no other refusal is retried', async () => {
  const host = laterHost(async (endpoint) => ({ refusal: endpoint === 'asleep' ? ASLEEP : 'no' }))
  await host.send('other', { sessionId: 's' })
  host.posted.length = 0
  expect(await host.send('other', { sessionId: 's' })).toEqual({ refusal: 'no' })
  expect(await host.send('asleep', { sessionId: 's' })).toEqual({ refusal: ASLEEP })
  expect(host.posted).toEqual(['/api/proctor', '/api/proctor', '/api/commands/list', '/api/proctor'])
})

test("the route refuses whatever is not DSH's envelope", async () => {
  const host = laterHost(() => expect.unreachable('nothing may reach an endpoint'))
  const whole = JSON.stringify({ rpcId: 'a', payload: { endpoint: 'save', input: {} } })
  expect((await host.post(whole, 'text/plain')).status).toBe(415)
  for (const body of ['', '{', 'null', '{"rpcId":"a"}', '{"rpcId":"a","payload":{"endpoint":1,"input":{}}}'])
    expect((await host.post(body)).status).toBe(400)
})
