import { expect, test } from 'bun:test'
import { draftChecks, findTestCommand } from '../../../features/_kit/proof/test-command.ts'
import { folder } from '../../support/scratch.ts'

const npm = (test) => `\ufeff${JSON.stringify({ scripts: { test } })}`
const scripts = (all, more) => ({ 'package.json': JSON.stringify({ scripts: all, ...more }) })
const DEMO = { Makefile: 'test:\n\tgcc -o demo_test demo.c && ./demo_test\n', '.gitignore': 'build/\n' }
const CMAKE = { 'CMakeLists.txt': 'enable_testing()\nadd_test(NAME t COMMAND t)\n' }
const ctest = (dir) => `cmake -S . -B ${dir} && cmake --build ${dir} && ctest --test-dir ${dir} --output-on-failure`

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
  [scripts({ test: 'jest' }, { packageManager: 'yarn@4.1.0' }), 'yarn test'],
  [scripts({ test: 'jest --watch', 'test:ci': 'jest' }), 'npm run test:ci'],
  [scripts({ test: 'jest --watchAll=false' }), 'npm test'],
  [DEMO, 'make test'],
  [{ ...DEMO, ...CMAKE }, ctest('build')],
  [
    { ...DEMO, 'CMakeLists.txt': 'add_subdirectory(tests)', 'tests/CMakeLists.txt': 'gtest_discover_tests(t)' },
    ctest('build'),
  ],
  [{ ...DEMO, 'CMakeLists.txt': '# add_test(NAME t COMMAND t)' }, 'make test'],
  [{ ...DEMO, ...CMAKE, 'build/notes.txt': '' }, ctest('.build')],
  [CMAKE, ctest('.build')],
  [{ ...CMAKE, Makefile: 'CTEST = ctest\ntest: unit\nunit:\n\t@cd out && $(CTEST)\n' }, 'make test'],
  [
    { ...DEMO, 'meson.build': "subdir('t')", 't/meson.build': "test('a', a)" },
    'meson setup build && meson test -C build --print-errorlogs',
  ],
  [{ ...DEMO, 'pom.xml': '', mvnw: '', 'src/test/A.java': '' }, './mvnw -B test'],
  [{ 'pom.xml': '' }, undefined],
  [{ 'build.gradle.kts': '', 'src/test/A.kt': '' }, 'gradle test --continue'],
])('findTestCommand in %j is %p', (files, command) => {
  expect(findTestCommand(folder(files))?.command).toBe(command)
})

test.each([
  [{}, []],
  [
    {
      ...scripts({ test: 'jest', lint: 'eslint .', dev: 'vite', 'type-check': 'tsc', build: 'vite build' }),
      'pnpm-lock.yaml': '',
    },
    ['build: pnpm run build', 'typecheck: pnpm run type-check', 'lint: pnpm run lint', 'test: pnpm test'],
  ],
  [
    { ...scripts({ test: 'bun test', build: 'bun build a.ts' }), 'bun.lock': '' },
    ['build: bun run build', 'test: bun run test'],
  ],
  [scripts({ build: 'tsc -w', lint: 'eslint --fix .', 'lint:check': 'eslint .' }), ['lint: npm run lint:check']],
  [scripts({ lint: 'npm run es -- --fix', es: 'eslint .', build: 'echo nothing' }), []],
  [
    scripts({ test: 'npm run lint && jest', pretest: 'npm run build', lint: 'eslint .', build: 'tsc' }),
    ['test: npm test'],
  ],
  [
    scripts({ test: 'run-s test:*', 'test:types': 'tsc', 'test:unit': 'jest', lint: 'xo' }),
    ['lint: npm run lint', 'test: npm test'],
  ],
  [
    scripts({ test: 'xo && ava', lint: 'xo', build: 'tsc', typecheck: 'tsc' }),
    ['build: npm run build', 'test: npm test'],
  ],
  [scripts({ test: 'npm test', lint: 'npm run lint' }), ['test: npm test']],
  [
    { Makefile: 'all: a\na:\n\t$(CC) a.c\nlint:\n\tcppcheck .\ntest: all\n\t./t\n' },
    ['lint: make lint', 'test: make test'],
  ],
  [
    { 'pyproject.toml': '[tool.pytest.ini_options]\n[tool.ruff.lint]\n[tool.mypy]\n', 'uv.lock': '' },
    ['typecheck: uv run mypy .', 'lint: uv run ruff check .', 'test: uv run pytest'],
  ],
  [{ 'go.mod': '', Makefile: 'lint:\n\tgofmt -w .\n' }, ['build: go build ./...', 'test: go test ./...']],
  [{ 'Cargo.toml': '[lints.clippy]' }, ['build: cargo build', 'lint: cargo clippy', 'test: cargo test']],
])('draftChecks in %j is %j', (files, expected) => {
  expect(draftChecks(folder(files)).map(({ name, run }) => `${name}: ${run}`)).toEqual(expected)
})
