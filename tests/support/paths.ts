/** Where the toolchain is, after `npm test` or `npm start` has set it up. */
import { existsSync } from 'node:fs'
import { delimiter, join, resolve } from 'node:path'
import { findDsh } from './find-dsh.ts'
import { withSnapshot } from './node-snapshot.ts'

export const ROOT = resolve(import.meta.dirname, '../..')
const PINNED = join(ROOT, 'tests/dsh')

/** The `dsh` script under test: the one in the folder that `DSH_DIR` names, else the pinned one. */
export const DSH_BIN = findDsh(resolve(process.env.DSH_DIR || PINNED)).script

const NODE_BIN = ['.runtime/node/bin', '.runtime/node_modules/node/bin']
  .map((path) => join(ROOT, path))
  .filter(existsSync)

/** What test runs keep for later ones. It is safe to delete. */
export const CACHE = join(ROOT, 'node_modules/.cache/proctor-tests')

/** True under `bun test`. The demo and the benchmarks run Node and DSH with none of the tests' short cuts. */
export const TESTING = process.env.NODE_ENV === 'test'

const TOOLS = [...NODE_BIN, join(PINNED, 'node_modules/.bin'), join(ROOT, 'node_modules/.bin'), process.env.PATH]

/** A PATH with a Node that DSH runs on, pnpm and Bun. */
export const PLAIN_PATH = TOOLS.join(delimiter)

/** The same, which in a test leads with a `node` that starts faster. */
export const PATH = TESTING ? [...withSnapshot(PLAIN_PATH, CACHE), PLAIN_PATH].join(delimiter) : PLAIN_PATH
