/** Finds the documents whose examples the project runs as tests, as `pytest --doctest-glob='*.md'` does. */
import { posix, resolve } from 'node:path'
import { peekText } from '../base/read-text.ts'

export const PYTEST_SETTINGS = ['pyproject.toml', 'pytest.ini', 'setup.cfg', 'tox.ini']
const RUNS_DOCUMENTS = /(?:doctest-glob|-m doctest\b).*/g

/** Those of `paths` that the commands, or the settings at the top of the project, name for doctest or match by a glob. */
export function runAsTests(root: string, paths: readonly string[], commands: readonly string[]): string[] {
  if (paths.length === 0) return []
  const settings = [...PYTEST_SETTINGS, 'Makefile'].map((name) => peekText(resolve(root, name)))
  const given = [...commands, ...settings].join('\n').match(RUNS_DOCUMENTS)?.join(' ') ?? ''
  return paths.filter((path) => given.includes(posix.basename(path)) || given.includes(`*${posix.extname(path)}`))
}
