/** The one channel from the browser, behind DSH's own Host and Origin checks, and its login where it has one. */
import { Type } from '@sinclair/typebox'
import { Check } from '@sinclair/typebox/value'
import type { RpcResult } from '../api/endpoint.ts'
import type { Runtime } from '../runtime/runtime.ts'
import type { Context, Services } from './types.ts'

/** Later hosts cannot mount a plugin's channel, and offer exact routes under `/api` instead. */
interface Routes {
  register(route: {
    path: string
    methods: ['POST']
    requestBody: 'buffered'
    fetch(request: Request): Promise<Response>
  }): unknown
}

type Handler = (endpoint: string, input: unknown) => Promise<RpcResult>

/** Answers in the envelope of DSH's own calls, so that the page can use its transport, in the desktop app too. */
async function answerRoute(request: Request, handler: Handler): Promise<Response> {
  // A form on another site cannot send this type without the browser asking first.
  if (!/^application\/json\s*(?:;|$)/i.test(request.headers.get('content-type') ?? ''))
    return new Response('proctor: the content type must be application/json', { status: 415 })
  const body: unknown = await request.json().catch(() => undefined)
  const payload = Type.Object({ endpoint: Type.String(), input: Type.Unknown() })
  if (!Check(Type.Object({ rpcId: Type.String(), payload }), body))
    return new Response('proctor: the body must be {rpcId, payload: {endpoint, input}}', { status: 400 })
  const result = await handler(body.payload.endpoint, body.payload.input)
  return Response.json({ type: 'server-response', rpcId: body.rpcId, result })
}

/** Serves the features' endpoints whenever DSH has a web connection. */
export function serveRpc(ctx: Context, runtime: Runtime): void {
  const handler: Handler = async (endpoint, input) => ({
    ok: true,
    value: await runtime.registry.answer(endpoint, input),
  })
  ctx.inject(['connection'], (scope) => {
    const connection: (Services['connection'] & { fetch?: Routes }) | undefined = scope.get('connection')
    if (!connection?.fetch) return void connection?.rpc.handle('/proctor', handler, { authority: 'loopback' })
    connection.fetch.register({
      path: '/api/proctor',
      methods: ['POST'],
      requestBody: 'buffered',
      fetch: (request) => answerRoute(request, handler),
    })
  })
}
