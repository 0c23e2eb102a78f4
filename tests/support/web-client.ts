/** The calls that DSH's page makes. Later releases want a login, and name and wrap their methods differently. */

/** Trades the launch token in `entry`, if it has one, for the cookie that every call must then carry. */
async function logIn(entry) {
  if (!new URL(entry).searchParams.has('token')) return undefined
  const response = await fetch(entry, { redirect: 'manual' })
  const cookie = response.headers.get('set-cookie')?.split(';')[0]
  if (!cookie) throw new Error(`dsh web answered its own launch token with HTTP ${response.status} and no cookie`)
  return cookie
}

/** A call in the pinned release's terms, as `[channel, method, payload]` for a later one. */
function translate(channel, method, payload) {
  if (channel === '/proctor') return ['/api', 'proctor', { endpoint: method, input: payload }]
  if (method === 'commands/execute') {
    const { images, ...args } = payload.args
    return [channel, method, { args: { ...args, submittedAttachments: images } }]
  }
  if (method.includes('/')) return [channel, method, payload]
  const request = method === 'session.prompt' ? { requestId: crypto.randomUUID(), ...payload } : payload
  return [channel, method.replace('.', '/'), { args: method === 'session.list' ? { _request: request } : { request } }]
}

/** A client for the address that `dsh web` printed. `later` says whether it had to log in. */
export async function webClient(entry) {
  const { origin } = new URL(entry)
  const cookie = await logIn(entry)

  function post(...call) {
    const [channel, method, payload] = cookie ? translate(...call) : call
    return fetch(`${origin}${channel}/${method}`, {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...(cookie && { cookie }), ...call[3] },
      body: JSON.stringify({ type: 'client-request', rpcId: crypto.randomUUID(), method, payload }),
    })
  }

  async function api(method, payload = {}, channel = '/api') {
    const response = await post(channel, method, payload)
    if (!response.ok) throw new Error(`${method}: HTTP ${response.status} ${await response.text()}`)
    const { result } = await response.json()
    if (!result.ok) throw new Error(`${method}: ${result.error.message}`)
    return result.value
  }

  /** Where a session's log ends, which a later release tells only to a follower of the session. */
  function cursorOf(address) {
    const socket = new WebSocket(`${origin.replace('http', 'ws')}/api/remote.mux`, { headers: { cookie } })
    const payload = { args: { request: { address } } }
    return new Promise((resolve, reject) => {
      socket.onopen = () =>
        socket.send(JSON.stringify({ type: 'open', streamId: '1', endpoint: 'session/follow', payload }))
      socket.onclose = () => reject(new Error('session/follow closed before its snapshot'))
      socket.onmessage = ({ data }) => {
        const { type, value, error } = JSON.parse(data)
        if (type === 'error') reject(new Error(`session/follow: ${error.message}`))
        if (value?.type === 'snapshot') resolve(value.cursor)
      }
    }).finally(() => socket.close())
  }

  /** A session's latest events. */
  async function history(sessionId) {
    if (!cookie) return (await api('session.history', { sessionId })).events.map(({ event }) => event)
    const address = { kind: 'session', sessionId }
    const { records } = await api('session.page', { address, throughSeq: await cursorOf(address) })
    return records.map(({ event }) => event)
  }

  return { later: cookie !== undefined, post, api, history }
}
