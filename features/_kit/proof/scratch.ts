/** Tells the agent's experiments from its work. A new top-level script is scratch only once it has been run or removed. */
import { isLooseTest, isSource } from '../base/files.ts'
import type { Changes, Run } from './facts.ts'
import { versionAt } from './stamp.ts'

/** How many files are asked about. The rest count as source. */
const MAX_CANDIDATES = 60

export interface Surroundings {
  /** The person's messages since the base. */
  requests: readonly string[]
  /** Whether other source imports, lists or names this file. */
  isNeeded(path: string): Promise<boolean>
}

/** Whether a run's command names this file, as the script or the test to run. */
function names({ scope, command }: Run, path: string): boolean {
  const words = [scope?.tool ?? '', ...(scope?.targets ?? []), ...command.split(/\s+/)]
  return words.some((word) => word.replace(/^\.\/|::.*/, '') === path)
}

/** The experiments: those among `changes` that were run as they are, and those that some run saw and are gone. */
export async function findScratch(
  changes: Changes,
  runs: readonly Run[],
  { requests, isNeeded }: Surroundings,
): Promise<Set<string>> {
  const isNamedAsScratch = (path: string): boolean => !isSource(path, 'added')
  const tried = [...changes.values()].flatMap(({ path, how, version }) => {
    if (how !== 'added' || (path.includes('/') && !isNamedAsScratch(path))) return []
    if (requests.some((request) => request.includes(path))) return []
    const own = runs.filter((run) => names(run, path) && versionAt(run.source, path) === version)
    const worked = own.some(({ outcome, kind }) => outcome === 'pass' && kind === 'script')
    return own.length > 0 && (worked || isNamedAsScratch(path) || isLooseTest(path)) ? path : []
  })
  // With nothing else to show, a script is the work itself, unless it is named as an experiment and none was asked for.
  const wantsScript = requests.some((request) => /\b(?:script|tool|program)s?\b|脚本|工具|程序/i.test(request))
  const kept = tried.length < changes.size ? tried : tried.filter((path) => isNamedAsScratch(path) && !wantsScript)
  const seen = runs.flatMap(({ source }) => source.files.filter(({ how }) => how === 'added').map(({ path }) => path))
  const removed = [...new Set(seen)].filter((path) => !changes.has(path)).reverse()

  const scratch = new Set<string>()
  for (const path of [...kept, ...removed].slice(0, MAX_CANDIDATES)) if (!(await isNeeded(path))) scratch.add(path)
  return scratch
}
