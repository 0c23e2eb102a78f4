/** Reads a command line against the files of the workspace that it will run in. */

import { realpathSync } from 'node:fs'
import { isAbsolute, resolve } from 'node:path'
import { peekText } from '../base/read-text.ts'
import { packageScript } from '../shell/package-scripts.ts'
import { resolvePath } from '../shell/paths.ts'
import { type Plan, planShell } from '../shell/plan.ts'
import { TOP } from '../shell/state.ts'
import { attempt } from './source/disk.ts'
import { repositoryTop } from './source/repository.ts'

/** Plans a command line that starts in `dir` of the workspace at `root`. */
export function planIn(
  root: string,
  command: string,
  dialect: 'bash' | 'pwsh' = process.platform === 'win32' ? 'pwsh' : 'bash',
  dir = '.',
): Plan {
  const read = (path: string): string | undefined => peekText(resolve(root, path))
  const script = (at: string, name: string): string | undefined => packageScript(root, at, name)
  return planShell(command, { dialect, dir, root, script, read, locate: (typed) => locate(root, typed) })
}

/** A folder below the top of the repository that the shell was in, as an absolute path. */
function belowTop(root: string, typed: string): string {
  const [from = '', below] = typed.split(TOP)
  return below === undefined ? typed : (repositoryTop(resolve(root, from)) ?? root) + below
}

/** Where a folder really is, if it starts with `~` or an inherited variable, or leads to the workspace by a link. */
function locate(root: string, typed: string): string {
  const dir = belowTop(root, typed).replace(
    /^(?:~|\$(?!OLDPWD)(\w+)|\$\{(?!OLDPWD)(\w+)\})(?=\/|$)/,
    (whole, bare, braced) => {
      const value = process.env[bare ?? braced ?? 'HOME'] ?? ''
      return isAbsolute(value) ? value : whole
    },
  )
  const inside = isAbsolute(dir) ? attempt(() => resolvePath('.', realpathSync(dir), realpathSync(root))) : undefined
  return inside === undefined || isAbsolute(inside) ? dir : inside
}
