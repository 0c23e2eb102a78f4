// A DSH plugin that drives tool calls and sessions through the real services, and prints the heap as it goes.
import { setFlagsFromString } from 'node:v8'
import { runInNewContext } from 'node:vm'

export const inject = ['agents', 'tools']

setFlagsFromString('--expose-gc')
const collect = runInNewContext('gc')

async function heap() {
  await new Promise((done) => setTimeout(done, 200))
  collect()
  collect()
  return process.memoryUsage().heapUsed / 2 ** 20
}

/** A shell that answers at once, so that ten thousand calls measure the listeners and not bash. */
const shell = {
  name: 'pwsh',
  description: 'Answers with a failing or a passing test run.',
  parameters: { type: 'object' },
  output: { schema: { type: 'object' }, render: (_args, { stdout }) => [{ type: 'text', text: stdout.text }] },
  execute: async ({ n }) => {
    const text =
      n % 3 ? `FAILED tests/test_${n}.py::test_${n} - ValueError: ${n}\n1 failed, 4 passed in 0.1s` : '5 passed in 0.1s'
    return { kind: 'foreground', exitCode: n % 3 ? 1 : 0, timedOut: false, stdout: { text }, stderr: { text: '' } }
  },
}

async function measure(ctx, agent, signal) {
  const call = (caller, n) => {
    const command = n % 2 ? `pytest tests/test_${n}.py` : `cat f${n}.py`
    return ctx.tools.execute({ callId: `c${n}`, name: 'pwsh', arguments: { command, n }, agent: caller, signal })
  }
  async function session(n) {
    const made = await ctx.agents.create({
      sessionId: `probe-${n}`,
      meta: { cwd: process.cwd() },
      agentOptions: agent.options,
    })
    made.agent.followup({
      id: `m${n}`,
      role: 'user',
      content: [{ type: 'text', text: 'Fix the test' }],
      source: { kind: 'user' },
    })
    await made.agent.whenIdle()
    await call(made.agent, 1)
    await made.dispose()
  }
  const result = { calls: [], sessions: [] }
  for (let n = 1; n <= 10_000; n++) {
    await call(agent, n)
    if (n === 2000 || n === 10_000) result.calls.push(await heap())
  }
  for (let n = 1; n <= 1000; n++) {
    await session(n)
    if (n === 200 || n === 1000) result.sessions.push(await heap())
  }
  process.stderr.write(`heap ${JSON.stringify(result)}\n`)
}

export function apply(ctx) {
  ctx.tools.register(shell)
  const off = ctx.on('agent/turn-stopping', ({ agent, signal }) => {
    off()
    return measure(ctx, agent, signal)
  })
}
