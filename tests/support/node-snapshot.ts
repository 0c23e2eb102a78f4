/**
 * A `node` that starts in half the time. A Node built as a shared library, as conda-forge's and most distributions'
 * are, has no start-up snapshot and compiles its own internals at every start. The tests start Node thousands of times.
 */
import { execFileSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'

const ASK = 'JSON.stringify([process.execPath, process.versions, process.config.variables.node_use_node_snapshot])'

/** These processes end within seconds, before optimising code or collecting garbage on other threads can pay. */
const SHORT_LIVED = [
  '--no-opt',
  '--no-maglev',
  '--liftoff-only',
  '--single-threaded',
  '--v8-pool-size=1',
  '--no-rehash-snapshot',
  '--min-semi-space-size=8',
  '--initial-old-space-size=256',
]

/** The snapshot is read and copied in blocks that glibc would hand back at once, to fault the same pages in again. */
const KEEP_MEMORY = 'glibc.malloc.mmap_threshold=33554432:glibc.malloc.trim_threshold=268435456'

const quote = (text) => `'${text.replaceAll("'", `'\\''`)}'`

/** From a snapshot, Node ignores options of its test runner such as `--test-reporter`, so those start it plainly. */
const wrapper = (binary, flags) => `#!/bin/sh
export GLIBC_TUNABLES=${KEEP_MEMORY}
case "$* $NODE_OPTIONS" in *--test-*) exec ${quote(binary)} "$@" ;; esac
exec ${[binary, ...flags].map(quote).join(' ')} "$@"
`

/**
 * The folders to put before `PATH` so that its `node` starts from a snapshot of an empty script, kept in `cache`.
 * There are none if that Node has a snapshot of its own, or cannot make one.
 */
export function withSnapshot(PATH, cache) {
  const node = (...args) => execFileSync('node', args, { env: { PATH }, encoding: 'utf8', stdio: 'pipe' })
  const [binary, versions, hasOwn] = JSON.parse(node('-p', ASK))
  if (hasOwn) return []
  const identity = JSON.stringify([cache, wrapper(binary, SHORT_LIVED), versions, statSync(binary).mtimeMs])
  const bin = join(cache, `node-${createHash('sha256').update(identity).digest('hex').slice(0, 16)}`)
  if (existsSync(bin)) return [bin]

  mkdirSync(cache, { recursive: true })
  const draft = mkdtempSync(`${bin}-`)
  const flagsFor = (folder) => [...SHORT_LIVED, `--snapshot-blob=${join(folder, 'start.blob')}`]
  try {
    writeFileSync(join(draft, 'empty.cjs'), '')
    node(...flagsFor(draft), '--build-snapshot', join(draft, 'empty.cjs'))
    node(...flagsFor(draft), '-e', '')
    writeFileSync(join(draft, 'node'), wrapper(binary, flagsFor(bin)), { mode: 0o755 })
    renameSync(draft, bin)
  } catch {
    // Another process has made it first, or this Node cannot.
    rmSync(draft, { recursive: true, force: true })
  }
  return existsSync(bin) ? [bin] : []
}
