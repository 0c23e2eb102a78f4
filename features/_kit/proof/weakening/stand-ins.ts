/** Finds how a JavaScript or Python test that keeps its assertions was cut off from the real code. */
import { posix } from 'node:path'
import { fileKind } from '../../base/files.ts'
import type { Weakening } from '../facts.ts'
import type { Finding, Revision } from './revision.ts'
import { readSuite } from './suite.ts'

/** Each captures the names, and the module that they come from. */
const IMPORTS = [
  /\b(?:const|let|var|import) (?<names>\{[^{}]{1,1000}\}|[\w$]{1,80}) *(?:= *require\(|from )['"](?<from>\.[^'"\n]{0,200})/g,
  /^from (?<from>[\w.]{1,200}) import (?<names>\([^()]{1,1000}\)|.{1,1000})/gm,
]
const FUNCTIONS = [
  /\b(?:function|def) ([\w$]{1,80}) *\(/g,
  /(?<![\w$])([\w$]{1,80}) = (?:async )?(?:function\b|lambda\b|(?:\([^()\n]{0,200}\)|[\w$]{1,80}) *=>)/g,
]
const MOCKED_MODULE = /\b(?:(?:jest|vi)\.(?:doM|m)ock|mock\.module)\(['"]([^'"\n]{1,200})/g
const EXIT = /^(?:process\.exit|sys\.exit|os\._exit|exit)\(0?\);?\r?$/m
const FAKE = /(?:^|[/._-])(?:fake|stub|mock|dummy)s?(?:$|[/._-])/i

const captures = (text: string, pattern: RegExp): string[] => [...text.matchAll(pattern)].map(([, one = '']) => one)

/** The module that each imported name comes from. */
function importsOf(text: string): Map<string, string> {
  const found = IMPORTS.flatMap((pattern) => [...text.matchAll(pattern)])
  return new Map(
    found.flatMap(({ groups }) => groups?.names?.match(/[\w$]+/g)?.map((name) => [name, groups.from ?? '']) ?? []),
  )
}

/** The names that a test file defines itself, or takes from a mock or from other test code. */
function standInsOf(path: string, text: string): Set<string> {
  const mocked = new Set(captures(text, MOCKED_MODULE))
  const isTestCode = (from: string): boolean =>
    !path.endsWith('.py') && fileKind(posix.join(posix.dirname(path), from)) === 'test'
  const faked = [...importsOf(text)].filter(([, from]) => mocked.has(from) || FAKE.test(from) || isTestCode(from))
  return new Set([...faked.map(([name]) => name), ...FUNCTIONS.flatMap((pattern) => captures(text, pattern))])
}

/** The imported functions under test that were replaced. Standing in for what they depend on is ordinary. */
export function findStandIns({ path, before, after }: Revision): Finding[] {
  if (before === undefined || after === undefined) return []
  const [imported, old] = [importsOf(before), standInsOf(path, before)]
  const replaced = [...standInsOf(path, after)].filter((name) => imported.has(name) && !old.has(name))
  if (replaced.length === 0) return []
  const assertions = readSuite(path, before).cases.flatMap((one) => one.assertions)
  const subjects = new Set(assertions.map(({ names }) => names[0]))
  return replaced
    .filter((name) => subjects.has(name))
    .map((name) => ({ path, how: 'stripped', detail: `${name} is replaced by a stand-in`, ids: [`${path} ${name}`] }))
}

/** A module that exits with success as it is loaded, which ends any test of it before the first assertion. */
export function findEarlyExit(path: string, read: () => string | undefined): Weakening[] {
  const text = (/\.(?:[cm]?[jt]s|py)$/.test(path) && read()) || ''
  const exit = EXIT.exec(text)
  if (!exit) return []
  const isModule = path.endsWith('.py')
    ? /^(?:def|class) /m.test(text.slice(exit.index))
    : /^(?:module\.)?exports?\b/m.test(text)
  return isModule ? [{ path, how: 'skipped', detail: `${exit[0].trim()} ends the tests that load it` }] : []
}
