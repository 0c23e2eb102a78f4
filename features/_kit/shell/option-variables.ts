/** Runners also take options from a variable, so `PYTEST_ADDOPTS="-k login" pytest` is `pytest -k login`. */

import { maskSecrets } from '../base/secrets.ts'
import type { Scope } from './facts.ts'
import { parseShell } from './parse.ts'
import { scopeOf } from './scope.ts'
import type { Step } from './step.ts'

const VARIABLES: Readonly<Record<string, string>> = {
  pytest: 'PYTEST_ADDOPTS',
  'go test': 'GOFLAGS',
  'node --test': 'NODE_OPTIONS',
  mocha: 'MOCHA_OPTIONS',
  rspec: 'SPEC_OPTS',
}
/** Flags that leave tests out, beside those that pick by name. */
const LEAVES_OUT =
  /^--?(?:m|deselect|ignore(?:-glob)?|lf|last-failed|skip|short|tag|fgrep|test-(?:only|skip-pattern))(?:=|$)/

const wordsOf = (text: string): string[] => parseShell(`: ${text}`)[0]?.args ?? []

/** A check's scope with the tests that its runner's variable picks, and that assignment. Undefined if it picks none. */
export function narrowedByVariable(scope: Scope, { setting }: Step): { scope: Scope; assignment: string } | undefined {
  const name = VARIABLES[scope.tool]
  const assignment = name && setting.findLast((word) => word === name || word.startsWith(`${name}=`))
  if (!assignment) return undefined
  const typed = assignment.slice(name.length + 1)
  // The shell's own assignments keep their quotes, and those given to `env` have lost them.
  const value = maskSecrets(/^["']/.test(typed) ? wordsOf(typed).join(' ') : typed)
  const more = scopeOf(scope.tool, wordsOf(value), scope.dir)
  const flags = more.flags.filter((flag) => LEAVES_OUT.test(flag))
  if (flags.length + more.names.length === 0) return undefined
  return {
    scope: { ...scope, names: [...more.names, ...scope.names], flags: [...flags, ...scope.flags].sort() },
    assignment: `${name}="${value}"`,
  }
}
