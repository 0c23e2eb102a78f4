/** Scratch folders and other things that end with the test. */
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'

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

/** Resolves to the probe's first truthy value. */
export async function until(probe, what = String(probe), timeoutMs = 45_000) {
  for (const end = Date.now() + timeoutMs; Date.now() < end; await Bun.sleep(20)) {
    const value = await probe()
    if (value) return value
  }
  throw new Error(`timed out waiting for ${what}`)
}
