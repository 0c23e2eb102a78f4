/** Where the toolchain is, after `npm test` or `npm start` has set it up. */
import { existsSync } from 'node:fs'
import { delimiter, join, resolve } from 'node:path'
import { findDsh } from './find-dsh.ts'

export const ROOT = resolve(import.meta.dirname, '../..')
const PINNED = join(ROOT, 'tests/dsh')

/** The `dsh` script under test: the one in the folder that `DSH_DIR` names, else the pinned one. */
export const DSH_BIN = findDsh(resolve(process.env.DSH_DIR || PINNED)).script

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
