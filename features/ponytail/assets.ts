/** Compares a folder of pinned files with their manifest, for the build and at start-up. */
import { createHash } from 'node:crypto'
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'

/** The SHA-256 of a file's bytes, in hex. */
export function sha256(bytes: Uint8Array | string): string {
  return createHash('sha256').update(bytes).digest('hex')
}

/** What differs from the manifest, such as `LICENSE is missing`. */
export function findDrift(folder: string, hashes: Record<string, string>): string[] {
  return Object.entries(hashes).flatMap(([name, hash]) => {
    const path = join(folder, name)
    if (!existsSync(path)) return `${name} is missing`
    return sha256(readFileSync(path)) === hash ? [] : `${name} was altered`
  })
}
