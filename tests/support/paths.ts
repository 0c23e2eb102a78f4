/** Where the toolchain is, after `npm test` or `npm start` has set it up. */
import { existsSync } from 'node:fs'
import { delimiter, join, resolve } from 'node:path'

export const ROOT = resolve(import.meta.dirname, '../..')
const PINNED = join(ROOT, 'tests/dsh')

/** The folder whose node_modules holds the DSH under test. */
export const DSH_DIR = resolve(process.env.DSH_DIR ?? PINNED)
export const DSH_BIN = join(DSH_DIR, 'node_modules/@deepseek-ai/dsh/lib/bin.js')

const NODE_BIN = ['.runtime/node/bin', '.runtime/node_modules/node/bin']
  .map((path) => join(ROOT, path))
  .filter(existsSync)

/** A PATH with a Node that DSH runs on, pnpm and Bun. */
export const PATH = [
  ...NODE_BIN,
  join(PINNED, 'node_modules/.bin'),
  join(ROOT, 'node_modules/.bin'),
  process.env.PATH,
].join(delimiter)
