/** The scripts of a project's package.json. */
import { resolve } from 'node:path'
import { readText } from '../base/read-text.ts'

/** The text of one script in the package at `dir`, or undefined if there is no such package or script. */
export function packageScript(root: string, dir: string, name: string): string | undefined {
  try {
    const manifest: { scripts?: Record<string, unknown> } = JSON.parse(
      readText(resolve(root, dir, 'package.json')) ?? '',
    )
    const script = manifest.scripts?.[name]
    return typeof script === 'string' ? script : undefined
  } catch {
    // The agent may be halfway through editing it; the package manager will say what is wrong.
    return undefined
  }
}
