/** Which tests a run shows failing, and whether they are all that failed. Reads the whole output, in linear time. */

import type { Check } from '../facts.ts'
import { baseName, isAbsolute, resolvePath } from '../paths.ts'
import type { PlannedCheck } from '../plan.ts'
import { readReport } from '../report.ts'
import { boundKey } from '../scope.ts'
import { allLinesOf } from '../text.ts'
import type { View } from '../view.ts'
import { bailsBySetting, stoppedEarly } from './finish.ts'
import { READERS } from './runners.ts'

const MAX_NAMES = 200

/** Failures that belong to no test. */
const OTHER_FAILURES = [
  /^(?:Jest: .*|ERROR: Coverage.*|[#ℹ] Error: .* coverage .*)threshold|^(?:FAIL|ERROR:) (?:Required test c|C)overage/m,
  /^ *Errors +\d+ errors?$|^ {2}\d+ (?:uncaught exception|unhandled rejection|errors? (?:was|were) not a part)/m,
  /^FAIL\t.* \[(?:build|setup) failed\]$|^panic: |^\t *\d+ - .* \(Not Run\)|errors? occurred outside of examples/m,
  /^\[ERROR\] (?:Failed to execute goal (?!\S*(?:surefire|failsafe))|Crashed tests)|^ninja: build stopped/m,
  /^FAILURE: Build completed with \d+ failures|^Test Run Aborted|^[#ℹ] Error: .* asynchronous activity/m,
]

export interface Run {
  /** Absent for a verify command whose programs are unknown. */
  planned?: PlannedCheck
  root?: string
  output: string
  /** How much of what the run printed is in `output`. */
  view: View
  /** How many summaries it prints if it runs to its end. */
  due: number
}

/** The names of a failed run's failing tests; nothing if its output names none. */
export function readFailing({ planned, root, output, view, due }: Run): Pick<Check, 'failing' | 'allNamed'> {
  const lines = allLinesOf(output)
  const text = `${lines.join('\n')}\n`
  const dir = planned?.check.scope?.dir ?? planned?.step.dir ?? '.'
  const read = READERS.filter(([hint]) => text.includes(hint))
    .map(([, reader]) => reader(text, (path) => localPath(path, dir, root)))
    .filter(({ names }) => names.length > 0)
  const names = [...new Set(read.flatMap(({ names }) => names))].sort()
  if (names.length === 0) return {}
  const failing = [...new Set(names.slice(0, MAX_NAMES).map(boundKey))]

  const { tallies, marks } = readReport(lines, () => true)
  const failed = tallies.filter(({ failed }) => failed > 0)
  const explained = read.reduce((total, { explains }) => total + (explains ?? Number.NaN), 0)
  const allNamed =
    failing.length === names.length &&
    explained === failed.reduce((total, { failed }) => total + failed, 0) &&
    tallies.length >= due &&
    (view === 'all' || (view === 'end' && !tallies.some(({ partial }) => partial))) &&
    // npm goes on to the other workspaces, and names each one that failed.
    (text.match(/^npm (?:error|ERR!) +(?:in )?workspace/gm)?.length ?? 0) <= failed.length &&
    !marks.some(({ says, kind }) => says === 'fail' && (kind === 'build' || kind === 'lint')) &&
    !OTHER_FAILURES.some((pattern) => pattern.test(text)) &&
    !stoppedEarly(text, planned?.step ?? { args: [], dir }, root) &&
    !bailsBySetting(
      failed.map(({ runner }) => runner),
      dir,
      root,
    )
  return { failing, allNamed }
}

/** A path from the check's folder. Of one outside the workspace, which may be a copy's, only the last part is stable. */
function localPath(printed: string, dir: string, root?: string): string {
  const path = printed.replace(/^file:\/\//, '').replace(/\\+/g, '/')
  if (!isAbsolute(path)) return path
  const folders = root === undefined ? [] : [resolvePath(root, dir), resolvePath('.', root)]
  // The printed path may have had its links resolved, as `/private/tmp` for `/tmp`.
  const folder = folders.find((candidate) => path.includes(`${candidate}/`))
  return folder ? path.slice(path.indexOf(`${folder}/`) + folder.length + 1) : baseName(path)
}
