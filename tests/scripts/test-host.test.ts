/** The parts of `npm run test:host` that the pinned release never uses. */
import { describe, expect, test } from 'bun:test'
import { join } from 'node:path'
import { findDsh } from '../support/find-dsh.ts'
import { read, startModel } from '../support/model.ts'
import { ROOT } from '../support/paths.ts'
import { folder, later } from '../support/scratch.ts'
import { webClient } from '../support/web-client.ts'

const MANIFEST = JSON.stringify({ name: '@deepseek-ai/dsh', version: '9.9.9', bin: { dsh: 'out/cli.js' } })

describe('the folder', () => {
  test.each([
    '.',
    'node_modules/@deepseek-ai/dsh',
    'lib/node_modules/@deepseek-ai/dsh',
    '@deepseek-ai/dsh',
    'apps/cli',
  ])('may hold DSH in %s', (place) => {
    const root = folder({ 'package.json': '{', [`${place}/out/cli.js`]: '', [join(place, 'package.json')]: MANIFEST })
    expect(findDsh(root)).toEqual({ script: join(root, place, 'out/cli.js'), version: '9.9.9' })
  })

  test.each([
    [[], 'Name the folder'],
    [['-t', 'Loop'], 'Name the folder'],
    [['nowhere'], 'nowhere does not exist'],
    [['empty folder'], 'There is no @deepseek-ai/dsh in'],
    [['source'], 'DSH 9.9.9 in'],
  ])('given as %j is refused with the cause', (args, cause) => {
    const INIT_CWD = folder({ 'empty folder/a.txt': '', 'source/package.json': MANIFEST })
    const { exitCode, stderr } = Bun.spawnSync([process.execPath, 'scripts/test-host.ts', ...args], {
      cwd: ROOT,
      env: { INIT_CWD },
    })
    expect([exitCode, stderr.toString()]).toEqual([2, expect.stringContaining(cause)])
  })
})

test('the web client trades the launch token for a cookie, and makes the later calls', async () => {
  const calls = []
  const server = Bun.serve({
    hostname: '127.0.0.1',
    port: 0,
    async fetch(request) {
      const { pathname, search } = new URL(request.url)
      if (search === '?token=good')
        return new Response(null, { status: 303, headers: { location: './', 'set-cookie': 'id=1; HttpOnly' } })
      if (request.headers.get('cookie') !== 'id=1') return new Response(null, { status: 401 })
      if (pathname === '/api/remote.mux') return void server.upgrade(request)
      calls.push([pathname, (await request.json()).payload])
      return Response.json({ result: { ok: true, value: { records: [{ event: { type: 'turn/end' } }] } } })
    },
    websocket: {
      message: (socket) => socket.send(JSON.stringify({ type: 'item', value: { type: 'snapshot', cursor: 7 } })),
    },
  })
  later(() => void server.stop(true))
  await expect(webClient(`${server.url}?token=stale`)).rejects.toThrow('HTTP 401')

  const { api, history } = await webClient(`${server.url}?token=good`)
  await api('session.list')
  await api('session.prompt', { sessionId: 's' })
  await api('commands/execute', { args: { line: '/pua', images: [] } })
  await api('receipt', { turn: 1 }, '/proctor')
  expect(await history('s')).toEqual([{ type: 'turn/end' }])
  expect(calls).toEqual([
    ['/api/session/list', { args: { _request: {} } }],
    ['/api/session/prompt', { args: { request: { sessionId: 's', requestId: expect.any(String) } } }],
    ['/api/commands/execute', { args: { line: '/pua', submittedAttachments: [] } }],
    ['/api/proctor', { endpoint: 'receipt', input: { turn: 1 } }],
    ['/api/session/page', { args: { request: { address: { kind: 'session', sessionId: 's' }, throughSeq: 7 } } }],
  ])
})

test('the scripted model speaks the Messages protocol', async () => {
  const model = startModel([{ text: 'Looking.', ...read('a.js') }])
  later(model.stop)
  const text = (words) => ({ type: 'text', text: words })
  const messages = [
    { role: 'user', content: [text('Fix it')] },
    { role: 'assistant', content: [{ type: 'tool_use', id: 'c', name: 'read', input: {} }] },
    { role: 'user', content: [{ type: 'tool_result', content: [text('1 line')] }, text('[proctor] Check.')] },
  ]
  const ask = () =>
    fetch(`${model.env.DEEPSEEK_BASE_URL}/v1/messages`, {
      method: 'POST',
      headers: { 'x-deepseek-harness-session-id': 's' },
      body: JSON.stringify({ system: 'Rules', tools: [{ name: 'read', input_schema: {} }], messages }),
    })
  const events = (await (await ask()).text())
    .trim()
    .split('\n\n')
    .map((line) => JSON.parse(line.slice(6)))
  expect(model.requests[0]).toMatchObject({
    sessionId: 's',
    system: 'Rules',
    tools: ['read'],
    fresh: '1 line\n[proctor] Check.',
    ours: '[proctor] Check.',
  })
  expect(events.map(({ type, content_block, delta }) => content_block ?? delta ?? type)).toEqual([
    'message_start',
    text('Looking.'),
    'content_block_stop',
    { type: 'tool_use', id: 'call-1', name: 'read', input: { file_path: 'a.js' } },
    'content_block_stop',
    { stop_reason: 'tool_use' },
    'message_stop',
  ])
  expect((await ask()).status).toBe(400)
})
