/** The plugin's browser half: it discovers the features and mounts the `ui` of each. */
import { discover } from './features/_kit/discover.ts'

export async function apply(): Promise<void> {
  await discover()
}
