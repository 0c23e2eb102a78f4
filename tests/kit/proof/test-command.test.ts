import { expect, test } from 'bun:test'
import { findTestCommand } from '../../../features/_kit/proof/test-command.ts'
import { folder } from '../../support/scratch.ts'

const npm = (test) => `\ufeff${JSON.stringify({ scripts: { test } })}`

test.each([
  [{ 'package.json': npm('jest') }, 'npm test'],
  [{ 'package.json': npm('jest'), 'pnpm-lock.yaml': '' }, 'pnpm test'],
  [{ 'package.json': npm('echo "Error: no test specified" && exit 1') }, undefined],
  [{ 'package.json': '{' }, undefined],
  [{ 'pyproject.toml': '[tool.pytest.ini_options]\n', 'uv.lock': '' }, 'uv run pytest'],
  [{ 'tests/test_a.py': '' }, 'pytest'],
  [{ 'pyproject.toml': '[project]\n' }, undefined],
  [{ 'Cargo.toml': '' }, 'cargo test'],
  [{ 'go.mod': '' }, 'go test ./...'],
  [{ Makefile: 'all:\r\ntest: all\r\n' }, 'make test'],
  [{ Makefile: 'test := 1\nall:\n' }, undefined],
])('findTestCommand in %j is %p', (files, command) => {
  expect(findTestCommand(folder(files))?.command).toBe(command)
})
