/** Code beside the product, such as an example or a script, is not what a computed import or a test's server loads. */
import { posix } from 'node:path'
import { literally } from '../../base/patterns.ts'
import { mentionsOf, withoutComments } from './mentions.ts'
import { packageOf } from './packages.ts'
import { makefileIn } from './runs.ts'
import type { Selection } from './selection.ts'
import type { Survey } from './survey.ts'
import type { Walk } from './walk.ts'

/** The group is the folder's name. */
export const BESIDE_PRODUCT =
  /^(?:(?:packages|apps|crates)\/[^/]+\/)?(scripts?|tools|examples?|samples?|demos?|docs?|bench\w*|\.[^/]+)\//

/** Whether a file lies beside the product, and nothing that ran imports it, lies with it, or names it or its folder. */
export async function liesApart(
  survey: Survey,
  walk: Walk,
  selections: readonly Selection[],
  path: string,
): Promise<boolean> {
  const [top, folder = ''] = BESIDE_PRODUCT.exec(path) ?? []
  // A Python package of such a name is part of the product.
  if (!top || survey.stat(`${top}__init__.py`) || selections.some(({ starts }) => !starts)) return false
  if ((await walk.reaches(path)) || walk.isCut || walk.drivesBrowsers) return false
  const name = posix.basename(path)
  const tasks = packageOf(survey, posix.dirname(top)).manifest + makefileIn(survey, '.')
  if (walk.runsOthers && tasks.includes(name)) return false
  // One example of many is a world of its own.
  const own = /^[^/]+(?=\/)/.exec(path.slice(top.length))?.[0] ?? ''
  const names = (text: string, word: string): boolean => new RegExp(`['"\`/]${literally(word)}['"\`/.]`).test(text)
  return !walk.sources.some((source) => {
    const { isDynamic, runsOthers, callsServers, listsFiles } = mentionsOf(source)
    if (!isDynamic && !runsOthers && !callsServers && !listsFiles) return false
    const text = withoutComments(source.text)
    if (source.path.startsWith(top)) return source.path.startsWith(top + own) || names(text, own)
    return names(text, folder) || text.includes(name)
  })
}
