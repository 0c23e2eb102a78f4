/** The one channel from the browser, behind DSH's own Host and Origin checks. */
import type { Runtime } from '../runtime.ts'
import type { Context } from './types.ts'

/** Serves the features' endpoints whenever DSH has a web connection. */
export function serveRpc(ctx: Context, runtime: Runtime): void {
  ctx.inject(['connection'], (scope) => {
    scope
      .get('connection')
      ?.rpc.handle(
        '/proctor',
        async (endpoint, payload) => ({ ok: true, value: await runtime.registry.answer(endpoint, payload) }),
        { authority: 'loopback' },
      )
  })
}
