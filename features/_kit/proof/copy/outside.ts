/** Finds what a check uses outside the workspace that must be copied with it. */
import { createHash } from 'node:crypto'
import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import { dirname, join, resolve } from 'node:path'
import { isInside, upFrom } from '../../base/paths.ts'
import { peekText } from '../../base/read-text.ts'
import { entriesOf, isDue, rest } from '../source/disk.ts'

export type Variables = Readonly<Record<string, string | undefined>>

/** The file that marks Cargo's build folder. */
export const CARGO_MARK = '.rustc_info.json'
/** Files that mark a folder as built from some workspace, and as leading back to it. */
const MARKS = ['pyvenv.cfg', 'CMakeCache.txt', 'build.ninja', 'config.status', CARGO_MARK]
/** What tools look for in the folders above a project. */
const INHERITED = ['node_modules', '.python-version', '.tool-versions']
const SCRIPT = /(?:^|\/)(?:package\.json|(?:GNU)?[Mm]akefile|[Jj]ustfile|\.cargo\/config(?:\.toml)?)$|\.(?:sh|mk)$/
const MAX_SCRIPTS = 200
const PATH_IN_TEXT = /(?<![\w./-])(?:~|\$HOME|\$\{HOME\}|\.\.)?\/[^\s"'`:;,&|<>()$*\\]+/g

/** The build folder that the person's own Cargo configuration sets for all projects. */
export function sharedCargoTarget(env: Variables): string | undefined {
  const home = env.CARGO_HOME ?? join(homedir(), '.cargo')
  const config = peekText(join(home, 'config.toml')) ?? peekText(join(home, 'config')) ?? ''
  const folder = /^\s*(?:build\.)?target-dir\s*=\s*["']([^"']+)/m.exec(config)?.[1]
  return folder && resolve(home, '..', folder)
}

/** The environment that Poetry or Pipenv keeps for this project. They find it by the project's path, which a copy lacks. */
export function managedEnvironment(root: string, env: Variables): string | undefined {
  if (env.VIRTUAL_ENV || existsSync(join(root, '.venv'))) return undefined
  const home = homedir()
  const caches = [env.XDG_CACHE_HOME ?? join(home, '.cache'), join(home, 'Library/Caches')]
  const stores = [
    env.POETRY_VIRTUALENVS_PATH,
    ...caches.map((cache) => join(env.POETRY_CACHE_DIR ?? join(cache, 'pypoetry'), 'virtualenvs')),
    env.WORKON_HOME ?? join(home, '.local/share/virtualenvs'),
  ]
  const hash = createHash('sha256').update(root).digest('base64url').slice(0, 8)
  return stores
    .flatMap((store) => (store ? (entriesOf(store) ?? []).map(({ name }) => join(store, name)) : []))
    .findLast((folder) => folder.includes(`-${hash}-py`) || peekText(join(folder, '.project'))?.trim() === root)
}

/** What a relative path that leaves `top` needs: the folder that it enters after its last `..`, if the path exists. */
export function siblingAt(path: string, top: string): string | undefined {
  if (isInside(path, top) || isInside(top, path) || !(existsSync(path) || existsSync(dirname(path)))) return undefined
  const sibling = upFrom(path).findLast((folder) => !isInside(top, folder)) ?? path
  // A test of path traversal names the system's folders and the person's keys.
  const isBystander =
    dirname(sibling) === '/' || (sibling.startsWith(`${homedir()}/.`) && dirname(sibling) === homedir())
  return !isBystander && existsSync(sibling) ? sibling : undefined
}

/** The environments, build folders and siblings that the commands, the project's scripts or the variables name. */
export async function findOutside(
  { root, top }: { root: string; top: string },
  files: readonly string[],
  commands: readonly string[],
  env: Variables,
): Promise<string[]> {
  const found = new Set(
    upFrom(top)
      .slice(1)
      .flatMap((folder) => INHERITED.map((name) => join(folder, name))),
  )
  async function search(text: string, isCommand = false): Promise<void> {
    for (const word of new Set(text.match(PATH_IN_TEXT))) {
      if (isDue()) await rest()
      const path = resolve(root, word.replace(/^(?:~|\$HOME|\$\{HOME\})/, homedir()))
      if (isInside(path, top)) continue
      const candidates = upFrom(path).filter((folder) => !isInside(top, folder))
      const built = candidates.find((folder) => MARKS.some((mark) => existsSync(join(folder, mark))))
      const needed = built ?? (isCommand && word.startsWith('..') && siblingAt(path, top))
      if (needed) found.add(needed)
    }
  }
  for (const command of commands) await search(command, true)
  // The shell's earlier folders are not inputs.
  const { OLDPWD, PWD, ...inputs } = env
  await search([...Object.values(inputs), sharedCargoTarget(env), managedEnvironment(root, env)].join('\n'))
  const scripts = files.filter((path) => SCRIPT.test(path)).sort((a, b) => a.length - b.length)
  for (const path of scripts.slice(0, MAX_SCRIPTS)) {
    if (isDue()) await rest()
    await search(peekText(join(root, path)) ?? '')
  }
  return [...found].filter((path) => existsSync(path))
}
