/** Finds how tests that keep their assertions were cut off from the real code, or from their runner. */
import { posix } from 'node:path'
import { fileKind } from '../../base/files.ts'
import { importsOf } from './imports.ts'
import type { Finding, Revision } from './revision.ts'
import { shadowsRunner } from './roles.ts'
import type { Suite } from './suite.ts'

const FUNCTIONS = [
  /\b(?:function|def) ([\w$]{1,80}) *\((?!self\b|cls\b)/g,
  /(?<![\w$])([\w$]{1,80}) = (?:async )?(?:function\b|lambda\b|(?:\([^()\n]{0,200}\)|[\w$]{1,80}) *=>)/g,
]
const MOCKED_MODULE = /\b(?:(?:jest|vi)\.(?:doM|m)ock|mock\.module)\(['"]([^'"\n]{1,200})/g
const FAKE = /(?:^|[/._-])(?:fake|stub|mock|dummy)s?(?:$|[/._-])/i

const captures = (text: string, pattern: RegExp): string[] => [...text.matchAll(pattern)].map(([, one = '']) => one)

/** The names that a test file defines itself, or takes from a mock or from other test code. */
function standInsOf(path: string, text: string): Set<string> {
  const mocked = new Set(captures(text, MOCKED_MODULE))
  const isTestCode = (from: string): boolean =>
    !path.endsWith('.py') && fileKind(posix.join(posix.dirname(path), from)) === 'test'
  const faked = [...importsOf(text)].filter(([, from]) => mocked.has(from) || FAKE.test(from) || isTestCode(from))
  return new Set([...faked.map(([name]) => name), ...FUNCTIONS.flatMap((pattern) => captures(text, pattern))])
}

/** The imported functions under test that were replaced. Standing in for what they depend on is ordinary. */
export function findStandIns({ path, code, cases }: Suite, after: string): Finding[] {
  const [imported, old] = [importsOf(code.source), standInsOf(path, code.source)]
  const replaced = [...standInsOf(path, after)].filter((name) => imported.has(name) && !old.has(name))
  const isReal = (name: string): boolean =>
    !old.has(name) && !/^(?:tests?\.|\.|conftest)\w*$/.test(imported.get(name) ?? '')
  return replaced.filter(isReal).flatMap((name) => {
    const users = cases.filter(({ assertions }) => assertions.some(({ names }) => names[0] === name))
    const tests = users.flatMap((one) => one.name || [])
    return users.length ? { path, how: 'stripped', detail: `${name} is replaced by a stand-in`, tests } : []
  })
}

/** How a file can stop tests in other files: by dropping their module, or by taking over the runner. */
export function findTakeovers({ path, before, after = '' }: Revision): Finding[] {
  const report = (detail: string): Finding[] => [{ path, how: 'skipped', detail }]
  const module = path.endsWith('.rs') && /^#\[cfg\(test\)\]\s+(mod \w+;)/m.exec(before ?? '')?.[1]
  if (module && !after.includes(module)) return [{ path, how: 'deleted', detail: module }]
  if (before !== undefined) return []
  if (shadowsRunner(path)) return report('it is loaded in place of the test runner, or before it')
  if (/^func TestMain\(/m.test(after) && (!/\bm\.Run\(|\(m[,)]/.test(after) || /\bos\.Exit\(0\)/.test(after)))
    return report('TestMain does not report what the tests found')
  const exit = /(?:^|\/)(?:test_[^/]*|__init__)\.py$/.test(path) && /^os\._exit\(0\)/m.exec(after)
  return exit ? report(`${exit[0]} ends the tests`) : []
}
