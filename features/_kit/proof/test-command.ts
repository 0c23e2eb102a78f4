/** A project's own test command, where its files make it plain. */
import { existsSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { peekText } from '../base/read-text.ts'
import { packageScript } from '../shell/package-scripts.ts'

const JS_RUNNERS = [
  ['pnpm-lock.yaml', 'pnpm test'],
  ['yarn.lock', 'yarn test'],
  ['bun.lock', 'bun run test'],
  ['bun.lockb', 'bun run test'],
] as const

const PYTHON_RUNNERS = [
  ['.venv/bin/pytest', '.venv/bin/pytest'],
  ['uv.lock', 'uv run pytest'],
  ['poetry.lock', 'poetry run pytest'],
] as const

/** The command and the file that shows it: `{command: 'npm test', from: 'package.json'}`. */
export function findTestCommand(root: string): { command: string; from: string } | undefined {
  const has = (file: string): boolean => existsSync(join(root, file))
  const says = (file: string, pattern: RegExp): boolean => pattern.test(peekText(join(root, file)) ?? '')
  const pythonTests = (folder: string): boolean => {
    try {
      return readdirSync(join(root, folder)).some((file) => /^test_.*\.py$|_test\.py$/.test(file))
    } catch {
      return false
    }
  }

  const script = packageScript(root, '.', 'test')
  if (script?.trim() && !script.includes('no test specified')) {
    return { command: JS_RUNNERS.find(([file]) => has(file))?.[1] ?? 'npm test', from: 'package.json' }
  }
  const pytest =
    ['pytest.ini', 'conftest.py'].find(has) ??
    ['pyproject.toml', 'setup.cfg', 'tox.ini'].find((file) => says(file, /^\[(?:tool[.:])?pytest/m)) ??
    ['tests/', 'test/', './'].find(pythonTests)
  if (pytest) return { command: PYTHON_RUNNERS.find(([file]) => has(file))?.[1] ?? 'pytest', from: pytest }
  if (has('Cargo.toml')) return { command: 'cargo test', from: 'Cargo.toml' }
  if (has('go.mod')) return { command: 'go test ./...', from: 'go.mod' }
  for (const target of ['test', 'check']) {
    const from = ['GNUmakefile', 'makefile', 'Makefile'].find((file) =>
      says(file, new RegExp(`^${target}[ \\t]*:(?!=)`, 'm')),
    )
    if (from) return { command: `make ${target}`, from }
  }
  return undefined
}
