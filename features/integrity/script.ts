/** The paths that a program's text names, and those that a patch changes. */
import { type Filter, type Target, type Touch, targetsIn, touching } from './touch.ts'

const MAX_SCRIPT_CHARS = 100_000
const STRING = `(?:'[^'\\n]{1,300}'|"[^"\\n]{1,300}"|\`[^\`\\n]{1,300}\`)`
const PATH = String.raw`(${STRING}|\b\w{1,40})`
const LITERAL = /'[^'\n]{0,300}'|"[^"\n]{0,300}"|`[^`\n]{0,300}`/g
const NAMED = String.raw`\b(\w{1,40}) ?= ?(?:(?:pathlib\.)?Path\()?(${STRING})`
const WRITES = [
  String.raw`open(?:Sync)?\( ?${PATH}, ?(?:mode ?= ?)?['"](?:[wax]|r\+)`,
  String.raw`\b(?:(?:write|append)(?:Text)?File(?:Sync)?|truncateSync|(?:File|Bun)\.write|file_put_contents)\( ?${PATH}`,
  String.raw`${PATH}\)?\.(?:write_text|write_bytes|open\(['"][wa])`,
]
const REMOVALS = [
  String.raw`\b(?:(?:unlink|rm|rmdir|rename)(?:Sync)?|os\.(?:remove|replace)|rmtree|shutil\.move|File\.delete)\( ?${PATH}`,
  String.raw`${PATH}\)?\.(?:unlink|rename)\(`,
]

/** What an inline script touches. Any of its strings may be a path; only a plain write or removal counts as one. */
export function scriptTouches(script: string, dir: string): Touch[] {
  const text = script.slice(0, MAX_SCRIPT_CHARS)
  const all = (source: string): RegExpExecArray[] => [...text.matchAll(new RegExp(source, 'g'))]
  const named = new Map(all(NAMED).map(([, name, literal]) => [name, literal]))
  const subjects = (calls: readonly string[], within?: Filter): Target[] => {
    const literals = calls.flatMap(all).flatMap(([, word = '']) => (/^\w/.test(word) ? (named.get(word) ?? []) : word))
    return targetsIn(
      dir,
      literals.map((literal) => literal.slice(1, -1)),
      within,
    )
  }
  const strings = (text.match(LITERAL) ?? []).map((literal) => literal.slice(1, -1))
  const runsCommands = /\b(?:system|popen|subprocess|exec\w*|spawn\w*)\b/.test(text)
  const words = runsCommands ? strings.flatMap((string) => string.split(/[\s<|;]+/)) : []
  // A lone star is far more often arithmetic or a pattern than every file of the folder.
  const paths = [...new Set([...strings, ...words])].filter((path) => /[\p{L}\d]/u.test(path))
  return [
    ...touching('change', subjects(WRITES)),
    ...touching('remove', subjects(REMOVALS, {})),
    ...touching('use', targetsIn(dir, paths)),
  ]
}

/** The files that a unified diff changes. */
export function patched(diff: string, dir: string): Touch[] {
  const headers = diff.matchAll(/^(?:--- |\+\+\+ |rename from |\*\*\* (?:\w+ File|Move to): )(?:[ab]\/)?([^\t\r\n]+)/gm)
  const paths = new Set([...headers].map(([, path = '']) => path))
  paths.delete('/dev/null')
  return touching('change', targetsIn(dir, [...paths]))
}
