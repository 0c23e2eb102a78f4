/** Scratch folders and other things that end with the test. */
import { accessSync, constants, mkdirSync, mkdtempSync, realpathSync, rmSync, statfsSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { TESTING } from './paths.ts'

const pending = []

/** Runs `undo` when the test ends, latest first. */
export function later(undo) {
  pending.push(undo)
}

/** Takes over what would end with the test so far, and returns what ends it. */
export function detach() {
  const undos = pending.splice(0).reverse()
  return async () => {
    for (const undo of undos) await undo()
  }
}

export const cleanUp = () => detach()()

const kept = []

/** Runs `undo` when the test file ends, latest first. Outside the tests, `cleanUp` runs it. */
export function afterFile(undo) {
  if (TESTING) kept.push(undo)
  else later(undo)
}

export async function cleanUpFile() {
  for (const undo of kept.splice(0).reverse()) await undo()
}

export function writeFiles(root, files) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true })
    writeFileSync(join(root, path), text, { mode: path.endsWith('.sh') ? 0o755 : 0o644 })
  }
}

/** A new folder holding `files`. */
export function folder(files = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'proctor-')))
  later(() => rmSync(root, { recursive: true, force: true }))
  writeFiles(root, files)
  return root
}

let shared

/** The folder that `PROCTOR_TEST_RUN` names, which all workers of a run share, or else one of this process's own. */
export function sharedFolder() {
  if (process.env.PROCTOR_TEST_RUN) return process.env.PROCTOR_TEST_RUN
  if (!shared) {
    shared = mkdtempSync(join(tmpdir(), 'proctor-shared-'))
    process.once('exit', removeShared)
  }
  mkdirSync(shared, { recursive: true })
  return shared
}

export function removeShared() {
  if (shared) rmSync(shared, { recursive: true, force: true })
}

function hasRoom(path) {
  try {
    accessSync(path, constants.W_OK)
    const { bavail, bsize } = statfsSync(path)
    return bavail * bsize > 2 ** 30
  } catch {
    return false
  }
}

/** A new folder for the caller to remove. In a test it is in memory, if there is room, where `fsync` waits for no disk. */
export const memoryFolder = () =>
  realpathSync(mkdtempSync(join(TESTING && hasRoom('/dev/shm') ? '/dev/shm' : tmpdir(), 'proctor-')))

/** A new folder for a store or a DSH home, in memory if it can be. */
export function storeFolder() {
  const root = memoryFolder()
  later(() => rmSync(root, { recursive: true, force: true }))
  return root
}

/** Resolves to the probe's first truthy value. The longer that takes, the less often it asks. */
export async function until(probe, what = String(probe), timeoutMs = 45_000) {
  const started = Date.now()
  for (let waited = 0; waited < timeoutMs; waited = Date.now() - started) {
    const value = await probe()
    if (value) return value
    await Bun.sleep(Math.min(10 + waited / 8, 200))
  }
  throw new Error(`timed out waiting for ${what}`)
}
