/**
 * Finds the feature files in `proctor/features/` in the DSH home, and imports each on its own. Whatever goes wrong
 * with one is only that file's problem. With no such files, nothing but the folder's listing is done.
 */
import { existsSync, readdirSync, realpathSync } from 'node:fs'
import { homedir } from 'node:os'
import { basename, dirname, join } from 'node:path'
import type { Feature } from '../api/feature.ts'
import { isInside } from '../base/paths.ts'
import { messageOf, Refusal, type Text, type Words, wordsOf } from '../base/text.ts'
import { clash, KEBAB_CASE } from './catalog.ts'
import { PATIENCE_MS } from './deadline.ts'
import { Importer } from './importer.ts'

/** A file in the folder: what it exports, or why it was not imported. */
export type Dropped = { name: string; file: string } & ({ feature: Feature } | { problem: Words })

export interface Loaded {
  dropped: Dropped[]
  /** Stops serving the files' imports. */
  release(): void
}

/** A file that someone meant as a feature, even one that Notepad saved. Backups, notes and `_drafts` are not. */
const MEANT = /^(?![_.#~])(.+?)(?<!\.d)\.([cm]?[jt]sx?(?:\.txt)?)$/i

const IN_PROJECT: Text = {
  en: 'it is inside the project that DSH was started in, which the agent can write; start DSH elsewhere, or move the DSH home',
  zh: '它位于启动 DSH 的项目之内，而代理可以写入该项目；请在别处启动 DSH，或移走 DSH 主目录',
}

const NEEDS_BUILD: Text = {
  en: 'Node cannot read JSX; move the views to a .tsx file in a folder of the same name and save this one as .ts, or build it in',
  zh: 'Node 无法读取 JSX；请把视图移到同名文件夹中的 .tsx 文件，并将本文件存为 .ts，或将其构建进插件',
}

/** Whether a folder is inside the one that DSH was started in, or its repository. The user's home is no project. */
function isInProject(folder: string, cwd: string): boolean {
  const start = realpathSync(cwd)
  let root = start
  while (!existsSync(join(root, '.git')) && root !== dirname(root)) root = dirname(root)
  const user = existsSync(homedir()) ? realpathSync(homedir()) : homedir()
  return [start, root].some((project) => isInside(folder, project) && !isInside(user, project))
}

/** Why a file cannot be a feature, as far as its name tells. */
function misnamed(name: string, extension: string): Text | undefined {
  if (/^[jt]sx$/i.test(extension)) return NEEDS_BUILD
  if (KEBAB_CASE.test(name) && /^(?:ts|mjs)$/.test(extension)) return undefined
  const words = name.toLowerCase().match(/[a-z][a-z0-9]*/g) ?? ['my-feature']
  const better = `${words.join('-')}.${/ts/i.test(extension) ? 'ts' : 'mjs'}`
  return {
    en: `its name must be in kebab-case and end in .ts or .mjs, such as ${better}`,
    zh: `文件名必须是 kebab-case，并以 .ts 或 .mjs 结尾，例如 ${better}`,
  }
}

/** Imports the files in the `features` folder of the plugin's `home`, by name. None may take a `builtIn` name. */
export async function loadDropped(home: string, builtIn: readonly string[], ms = PATIENCE_MS): Promise<Loaded> {
  const folder = join(home, 'features')
  const dropped: Dropped[] = []
  let importer: Importer | undefined
  try {
    const files = (existsSync(folder) ? readdirSync(folder).sort() : []).filter((file) => MEANT.test(file))
    const owners = new Map(builtIn.map((name) => [name, 'dsh-proctor']))
    for (const entry of files) {
      const [, name = '', extension = ''] = MEANT.exec(entry) ?? []
      const file = join(folder, entry)
      try {
        // The DSH home itself may be a link. Nothing below it may, since any other folder could be a workspace.
        const real = join(realpathSync(dirname(home)), basename(home), 'features')
        const owner = owners.get(name)
        const problem = isInProject(real, process.cwd())
          ? IN_PROJECT
          : (misnamed(name, extension) ?? (owner && clash(`feature ${name}`, owner)))
        if (problem) throw new Refusal(problem)
        owners.set(name, entry)
        importer ??= new Importer(real)
        dropped.push({ name, file, feature: await importer.load(entry, ms) })
      } catch (error) {
        dropped.push({ name, file, problem: wordsOf(error) })
      }
    }
  } catch (error) {
    dropped.push({ name: 'features', file: folder, problem: messageOf(error) })
  }
  return { dropped, release: () => importer?.release() }
}
