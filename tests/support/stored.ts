/** What the plugin has left on the disk. */
import { readdirSync } from 'node:fs'
import { join } from 'node:path'

/** The bytes of every file under a folder, as text. Another process reads them, or this one would lose SQLite's locks. */
export function bytesUnder(folder, isWanted = (_path) => true) {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile())
  const paths = entries.map(({ parentPath, name }) => join(parentPath, name)).filter(isWanted)
  return Bun.spawnSync(['cat', ...paths]).stdout.toString()
}
