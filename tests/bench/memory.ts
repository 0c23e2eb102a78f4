/** The heap of a real DSH process after many tool calls and many disposed sessions. */
import { join } from 'node:path'
import { headless } from '../support/installed.ts'
import { failing } from '../support/projects.ts'
import { ALL_ON, bareHome, table } from './report.ts'

const patches = [{ insert: [{ id: 'probe', name: join(import.meta.dirname, 'memory-probe.mjs') }] }]
const rows = []
for (const [name, options] of Object.entries({
  'Bare DSH': { home: bareHome() },
  'Everything on': { config: ALL_ON },
})) {
  const { stderr } = await headless('Hello', { ...options, patches, files: failing, script: () => 'Hello.' })
  const line = /^heap (.*)/m.exec(stderr)
  if (!line) throw new Error(stderr.slice(-2000))
  const { calls, sessions } = JSON.parse(line[1])
  rows.push([name, ...[...calls, ...sessions].map((mb) => `${mb.toFixed(1)} MB`)])
}
table(['Heap after', '2,000 tool calls', '10,000', 'then 200 disposed sessions', '1,000'], rows)
