/** The scripts of a project's package.json. */
import { resolve } from 'node:path'
import { peekText } from '../base/read-text.ts'

/** The scripts in a package.json by name, and the package manager that it names. Empty if it cannot be read. */
export function readPackage(text: string): { scripts: Map<string, string>; manager?: string } {
  try {
    const { scripts, packageManager }: { scripts?: Record<string, unknown>; packageManager?: unknown } =
      JSON.parse(text)
    const texts = Object.entries(scripts ?? {}).filter(
      (entry): entry is [string, string] => typeof entry[1] === 'string',
    )
    return { scripts: new Map(texts), manager: /^(?:npm|pnpm|yarn|bun)(?=@)/.exec(String(packageManager))?.[0] }
  } catch {
    // The agent may be halfway through editing it; the package manager will say what is wrong.
    return { scripts: new Map() }
  }
}

/** The text of one script in the package at `dir`, or undefined if there is no such package or script. */
export function packageScript(root: string, dir: string, name: string): string | undefined {
  return readPackage(peekText(resolve(root, dir, 'package.json')) ?? '').scripts.get(name)
}
