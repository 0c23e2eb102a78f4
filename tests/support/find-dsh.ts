/** Finds DSH's command in a folder, however it was installed. */
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'

const NAME = '@deepseek-ai/dsh'
/** The package's own folder, a project, a global prefix, a `node_modules` folder and a checkout of DSH. */
const PLACES = ['.', `node_modules/${NAME}`, `lib/node_modules/${NAME}`, NAME, 'apps/cli']

function manifestIn(dir: string) {
  try {
    return JSON.parse(readFileSync(join(dir, 'package.json'), 'utf8'))
  } catch {
    return undefined
  }
}

/** The path of the `dsh` script in `folder`, and DSH's version. It throws, naming the cause, if there is none. */
export function findDsh(folder: string): { script: string; version: string } {
  if (!existsSync(folder)) throw new Error(`${folder} does not exist.`)
  const dir = PLACES.map((place) => join(folder, place)).find((place) => manifestIn(place)?.name === NAME)
  if (!dir) {
    throw new Error(
      `There is no ${NAME} in ${folder}. Give a project that has it installed, the folder that \`npm root -g\` prints, or the package's own folder.`,
    )
  }
  const { bin, version } = manifestIn(dir)
  const script = join(dir, bin?.dsh ?? bin ?? 'lib/bin.js')
  if (!existsSync(script)) throw new Error(`DSH ${version} in ${dir} is not built: ${script} is missing.`)
  return { script, version }
}
