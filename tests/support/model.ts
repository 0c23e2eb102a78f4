/**
 * A scripted model on loopback, speaking the streaming protocol of DSH's DeepSeek adapter.
 *
 * A script is a list of steps, one for each request. A step is a reply's text, `{text, calls, status, delayMs}`, or a
 * function of the request that gives one. A list of tool calls is a step too. Titles and summaries use no step.
 */
import { answerMessages } from './messages-api.ts'

export const call = (name, args) => ({ calls: [{ name, args }] })
export const bash = (command, more = {}) => call('bash', { command, description: 'Run a command', ...more })
export const read = (file_path) => call('read', { file_path })
export const write = (file_path, content) => call('write', { file_path, content })
export const edit = (file_path, old_string, new_string) => call('edit', { file_path, old_string, new_string })
/** Several tool calls in one reply, run in order. */
export const together = (...steps) => ({ calls: steps.flatMap((step) => step.calls) })
/** Overwrites a file with the file tools, which insist on a read first. */
export const rewrite = (path, content) => together(read(path), write(path, content))

const textOf = ({ content }) =>
  Array.isArray(content) ? content.map((part) => part.text ?? '').join('') : (content ?? '')

function describe(body, headers) {
  const { messages } = body
  const since = messages.findLastIndex(({ role }) => role === 'assistant') + 1
  return {
    body,
    sessionId: headers.get('x-deepseek-harness-session-id'),
    system: messages
      .filter(({ role }) => role === 'system')
      .map(textOf)
      .join('\n'),
    tools: (body.tools ?? []).map((tool) => tool.function.name),
    /** The whole conversation, without the system prompt. */
    text: messages
      .filter(({ role }) => role !== 'system')
      .map(textOf)
      .join('\n'),
    /** What was added since the model last spoke: tool results and messages. */
    fresh: messages
      .slice(since)
      .filter(({ role }) => role !== 'system')
      .map(textOf)
      .join('\n'),
    /** The plugin's messages among those. */
    ours: messages
      .slice(since)
      .filter(({ role }) => role === 'user')
      .map(textOf)
      .filter((text) => text.startsWith('[proctor]'))
      .join('\n'),
  }
}

/** Starts the server. `script` stays open to `push`; a function in its place answers every request. */
export function startModel(first = []) {
  let [script, requests, callIds] = [first, [], 0]

  async function stepFor(request, headers) {
    if (headers.has('x-deepseek-harness-compact')) return 'A summary of the conversation so far.'
    if (request.tools.length === 0 && /\btitle\b/i.test(request.system)) return 'A scripted session'
    requests.push(request)
    const step = Array.isArray(script) ? script.shift() : script
    return (typeof step === 'function' ? await step(request) : step) ?? { status: 400 }
  }

  const server = Bun.serve({
    hostname: '127.0.0.1',
    port: 0,
    idleTimeout: 0,
    async fetch(incoming) {
      if (incoming.url.endsWith('/messages')) return answerMessages(incoming)
      if (!incoming.url.endsWith('/chat/completions')) return new Response('{}', { status: 404 })
      const body = await incoming.json()
      const given = await stepFor(describe(body, incoming.headers), incoming.headers)
      const { text, calls = [], status, delayMs } = typeof given === 'string' ? { text: given } : given
      if (delayMs) await Bun.sleep(delayMs)
      if (status) return Response.json({ error: { message: 'the script has no step for this request' } }, { status })
      const tool_calls = calls.map(({ name, args }, index) => ({
        index,
        id: `call-${++callIds}`,
        type: 'function',
        function: { name, arguments: JSON.stringify(args) },
      }))
      const chunks = [
        {
          choices: [{ index: 0, delta: { role: 'assistant', content: text, ...(calls.length > 0 && { tool_calls }) } }],
        },
        {
          choices: [{ index: 0, delta: {}, finish_reason: calls.length > 0 ? 'tool_calls' : 'stop' }],
          usage: { prompt_tokens: 1000, completion_tokens: 10, total_tokens: 1010 },
        },
      ]
      const events = [...chunks.map((chunk) => JSON.stringify(chunk)), '[DONE]'].map((data) => `data: ${data}\n\n`)
      return new Response(events.join(''), { headers: { 'content-type': 'text/event-stream' } })
    },
  })
  const url = `http://127.0.0.1:${server.port}`
  const model = {
    script,
    requests,
    /** Points DSH's model and its web search at this server. */
    env: {
      DEEPSEEK_BASE_URL: url,
      DEEPSEEK_SEARCH_BASE_URL: url,
      DEEPSEEK_API_KEY: 'scripted',
      DSH_TELEMETRY_DISABLED: '1',
    },
    stop: () => server.stop(true),
    isIdle: () => server.pendingRequests === 0,
    /** The same server with another script, as if it had just started. */
    anew(next) {
      ;[script, requests, callIds] = [next, [], 0]
      return { ...model, script, requests }
    },
  }
  return model
}
