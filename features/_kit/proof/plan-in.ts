/** Reads a command line against the files of the workspace that it will run in. */

import { resolve } from 'node:path'
import { peekText } from '../base/read-text.ts'
import { packageScript } from '../shell/package-scripts.ts'
import { type Plan, planShell } from '../shell/plan.ts'

/** Plans a command line that starts in `dir` of the workspace at `root`. */
export function planIn(
  root: string,
  command: string,
  dialect: 'bash' | 'pwsh' = process.platform === 'win32' ? 'pwsh' : 'bash',
  dir = '.',
): Plan {
  const read = (path: string): string | undefined => peekText(resolve(root, path))
  return planShell(command, { dialect, dir, root, script: (at, name) => packageScript(root, at, name), read })
}
