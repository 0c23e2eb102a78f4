/** `bun run bench [part…]`: what the plugin costs, beside bare DSH in the same run. Prints Markdown tables. */
import { cpus } from 'node:os'
import { cleanUp } from '../support/scratch.ts'

const PARTS = [
  'tokens',
  'time',
  'load',
  'memory',
  'verify',
  'judge',
  'interfaces',
  'evolver',
  'scenarios',
  'proof',
  'copy',
]
const asked = process.argv.slice(2)
const unknown = asked.find((part) => !PARTS.includes(part))
if (unknown) {
  console.error(`There is no part "${unknown}". The parts are ${PARTS.join(', ')}.`)
  process.exit(2)
}

console.log(`${cpus().length} × ${cpus()[0].model}`)
for (const part of asked.length > 0 ? asked : PARTS) {
  console.log(`\n## ${part}\n`)
  try {
    await import(`./${part}.ts`)
  } finally {
    await cleanUp()
  }
}
