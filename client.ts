/** The plugin's browser half: it discovers the features and mounts the `ui` of each. */
import { discover } from './features/_kit/runtime/discover.ts'
import type { Client } from './features/_kit/ui/dsh.ts'
import { mount } from './features/_kit/ui/mount.tsx'

export async function apply(ctx: Client): Promise<void> {
  const features = await discover()
  ctx.plugin({
    name: 'proctor-page',
    inject: ['slots', 'locale', 'connection'],
    apply: (scope) => mount(scope, features),
  })
}
