/** The Messages protocol, which DSH's DeepSeek adapter speaks from 0.1.7, in front of the scripted model's own. */

/** One Messages turn holds what the older protocol keeps apart: each tool result, and each message of the user's. */
function chatMessages({ role, content }) {
  if (role !== 'user') return [{ role, content }]
  return content.map((block) =>
    block.type === 'tool_result' ? { role: 'tool', content: block.content } : { role, content: [block] },
  )
}

/** Answers a Messages request with what the scripted model on the same server says to it. */
export async function answerMessages(incoming) {
  const { system, messages, tools, ...more } = await incoming.json()
  const body = {
    ...more,
    messages: [...(system ? [{ role: 'system', content: system }] : []), ...messages.flatMap(chatMessages)],
    tools: tools?.map(({ input_schema, ...tool }) => ({
      type: 'function',
      function: { ...tool, parameters: input_schema },
    })),
  }
  const headers = [...incoming.headers].filter(([name]) => name.startsWith('x-deepseek-'))
  const reply = await fetch(new URL('/chat/completions', incoming.url), {
    method: 'POST',
    headers,
    body: JSON.stringify(body),
  })
  if (!reply.ok) return reply

  const [first] = (await reply.text()).split('\n')
  const { content, tool_calls = [] } = JSON.parse(first.slice('data: '.length)).choices[0].delta
  const blocks = [
    ...(content === undefined ? [] : [{ type: 'text', text: content }]),
    ...tool_calls.map(({ id, function: { name, arguments: json } }) => ({
      type: 'tool_use',
      id,
      name,
      input: JSON.parse(json),
    })),
  ]
  const events = [
    { type: 'message_start', message: { id: crypto.randomUUID(), model: body.model, usage: { input_tokens: 1000 } } },
    ...blocks.flatMap((content_block, index) => [
      { type: 'content_block_start', index, content_block },
      { type: 'content_block_stop', index },
    ]),
    {
      type: 'message_delta',
      delta: { stop_reason: tool_calls.length > 0 ? 'tool_use' : 'end_turn' },
      usage: { output_tokens: 10 },
    },
    { type: 'message_stop' },
  ]
  const stream = events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join('')
  return new Response(stream, { headers: { 'content-type': 'text/event-stream' } })
}
