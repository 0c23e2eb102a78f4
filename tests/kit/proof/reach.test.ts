import { describe, expect, test } from 'bun:test'
import { chmodSync, rmSync, symlinkSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { peekText } from '../../../features/_kit/base/read-text.ts'
import { Reader } from '../../../features/_kit/proof/reach/reach.ts'
import { MAX_FILES_READ } from '../../../features/_kit/proof/reach/survey.ts'
import { satisfies } from '../../../features/_kit/proof/reach/versions.ts'
import { packageScript } from '../../../features/_kit/shell/package-scripts.ts'
import { planShell } from '../../../features/_kit/shell/plan.ts'
import { folder, writeFiles } from '../../support/scratch.ts'

const BINARY = '\x7fELF\0'

/** A project on the disk. `stale` and `fresh` are ignored files, written before and after the `changed` ones. */
function workspace(files, { changed = {}, stale = {}, fresh = {}, checkouts = [], ignored = [] } = {}) {
  const root = folder()
  const edits = Array.isArray(changed) ? Object.fromEntries(changed.map((path) => [path, files[path]])) : changed
  for (const [age, group] of [files, stale, edits, fresh].entries()) {
    writeFiles(root, group)
    for (const [path, text] of Object.entries(group)) {
      if (text === BINARY) chmodSync(join(root, path), 0o755)
      utimesSync(join(root, path), 1e9 + age, 1e9 + age)
    }
  }
  const project = {
    root,
    checkouts,
    files: Object.keys({ ...files, ...edits }),
    original: async (path) => files[path],
    isIgnored: async (path) => ignored.includes(path),
  }
  const how = (path) => (path in files ? 'edited' : 'added')
  return { project, changes: new Map(Object.keys(edits).map((path) => [path, { path, how: how(path), version: '1' }])) }
}

function reachIn({ project, changes }, command, reader = new Reader()) {
  const { root } = project
  const script = (dir, name) => packageScript(root, dir, name)
  const { check } = planShell(command, { root, script, read: (path) => peekText(join(root, path)) }).checks.at(-1)
  return reader.reachOf({ ...check, outcome: 'pass' }, changes, project)
}

/** Each row is a command, the one changed file, why it is missed if it is, and what else is in the workspace. */
function misses(files, rows) {
  for (const [command, path, why, { text, also, by, ...options } = {}] of rows) {
    const extra = Object.keys({ ...also, ...options.stale, ...options.fresh }).join(' ')
    test(`${command} after ${path}${extra && ` with ${extra}`}: ${why ?? 'reached'}`, async () => {
      const all = { ...files, ...also }
      const changed = { [path]: text ?? all[path] ?? '' }
      const { missed } = await reachIn(workspace(all, { changed, ...options }), command)
      expect(missed).toEqual(why ? [{ path, why, ...(by && { by }) }] : [])
    })
  }
}

const manifest = (fields) => JSON.stringify(fields)
const scripts = (given) => ({ 'package.json': manifest({ scripts: given }) })
const NODE = {
  ...scripts({ test: 'node --test', unit: 'node --test test/cart.test.js' }),
  'src/cart.js': "import { round } from './round.js'",
  'src/round.js': '',
  'src/tax.js': '',
  'src/unused.js': '',
  'src/app.css': '',
  'test/cart.test.js': "import { total } from '../src/cart.js'\ntest('sums', () => {})",
  'test/tax.test.js': "import { tax } from '../src/tax.js'\ntest('levies', () => {})",
}
const cartTest = (text) => ({ also: { 'test/cart.test.js': text } })
const PYTHON = {
  'shop/__init__.py': '',
  'shop/leap.py': 'from . import days',
  'shop/days.py': '',
  'shop/money.py': '',
  'tests/test_leap.py': 'from shop.leap import leap\ndef test_plain(): pass',
  'tests/test_money.py': 'from shop import (\n  money,\n)\ndef test_cents(): pass',
}
const GO = {
  'go.mod': 'module example.com/shop\n',
  'leap/leap.go': 'package leap\nimport "example.com/shop/days"',
  'leap/leap_test.go': 'package leap',
  'days/days.go': 'package days',
  'money/money.go': 'package money',
  'money/money_test.go': 'package money',
  'cmd/shop/main.go': 'package main',
}
const RUST = {
  'Cargo.toml': '[package]\nname = "shop"',
  'src/lib.rs': 'pub mod leap;\npub mod money;\nmod extra;',
  'src/leap.rs': 'pub struct Year;\npub fn is_leap() {}',
  'src/extra.rs': 'impl Display for Year {}',
  'src/money.rs': 'pub fn cents() {}\n#[test]\nfn rounds() {}',
  'tests/years.rs': 'use shop::leap::*;\n#[test]\nfn plain() { is_leap() }',
}
const C = {
  'CMakeLists.txt': 'add_executable(t t.c a.c)\nadd_test(NAME t COMMAND t)',
  'a.c': 'int one(void){return 1;}',
  'b.c': 'int two(void)\n{\n}',
  't.c': 'int one(void);int main(void){return one()!=1;}',
}
const TREE = { 'build/CTestTestfile.cmake': '', 'build/t': BINARY, 'build/CMakeFiles/t.dir/a.c.o': '' }
const MONOREPO = {
  'package.json': manifest({ workspaces: ['packages/*'], scripts: { test: 'npm test --workspaces' } }),
  'packages/core/package.json': manifest({ name: '@x/core', main: 'dist/i.js', scripts: { build: 'tsc' } }),
  'packages/core/src/i.ts': '',
  'packages/ui/package.json': manifest({
    name: 'ui',
    dependencies: { '@x/core': '*' },
    scripts: { test: 'vitest run' },
  }),
  'packages/ui/ui.test.js': "import { total } from '@x/core'",
  'packages/api/package.json': manifest({ name: 'api', scripts: { test: 'node --test' } }),
  'packages/api/api.js': '',
  'packages/api/api.test.js': "import './api.js'",
}
const PATHS = { 'tsconfig.json': '{ "paths": { "@x/core": ["./packages/core/src/i.ts"] } }' }
const DIST = { 'packages/core/dist/i.js': '' }

describe('JavaScript', () => {
  const part = 'node --test test/cart.test.js'
  misses(NODE, [
    ['npm test', 'src/round.js'],
    ['npm test', 'src/unused.js', 'untested'],
    ['npm test', 'src/unused.js', 'untested', { also: { 'server.js': "import './src/unused.js'" } }],
    ['npm test', 'src/unused.js', undefined, cartTest("import { execSync } from 'node:child_process'")],
    ['npm test', 'src/unused.js', undefined, { also: { 'src/round.js': 'await import(name)' } }],
    ['npm test', 'src/unused.js', undefined, { text: 'if (import.meta.vitest) {}' }],
    ['npm test', 'scripts/deploy.js', 'not-loaded', { also: { 'scripts/deploy.js': '' } }],
    [part, 'src/round.js'],
    [part, 'src/tax.js', 'not-reached'],
    [part, 'src/unused.js', 'untested'],
    [part, 'test/cart.test.js'],
    [part, 'test/tax.test.js', 'not-reached'],
    [part, 'src/rates.json'],
    ['npm run unit', 'src/tax.js', 'not-reached'],
    ['npx jest cart', 'src/tax.js', 'not-reached'],
    ['npx vitest run -t sums', 'src/tax.js', 'not-reached'],
    ['npx vitest run -t levies', 'src/tax.js'],
    ['npm test -- test/cart.test.js', 'src/tax.js', 'not-reached'],
    ['node --test test/*.test.js', 'src/unused.js', 'untested'],
    [part, 'src/unused.js', undefined, cartTest('await import(name)')],
    [part, 'src/tax.js', 'untraced', { ...cartTest('await import(name)'), by: 'test/tax.test.js' }],
    [part, 'src/tax.js', undefined, cartTest("import { execSync } from 'node:child_process'")],
    [part, 'src/tax.js', undefined, cartTest("await fetch('http://localhost:3000')")],
    [part, 'src/tax.js', undefined, cartTest("import '@/tax'")],
    [part, 'src/unused.js', undefined, cartTest("import '#levy'")],
    ['npx jest cart', 'src/tax.js', undefined, { also: { 'jest.config.js': "setupFiles: ['<rootDir>/src/tax.js']" } }],
    ['npx playwright test', 'src/app.css'],
    ['npm test', 'src/app.css', 'not-loaded'],
    ['npm test', 'src/app.css', undefined, { also: { 'src/round.js': "import './app.css'" } }],
    ['npm test', 'src/app.css', undefined, cartTest("read(join('src', 'app.css'))")],
    ['npm test', 'src/app.css', undefined, cartTest("import 'puppeteer'")],
    ['npm test', 'Dockerfile', 'not-loaded'],
    ['npm test', 'public/index.html', 'not-loaded'],
    ['npm test', 'public/index.html', undefined, { also: { 'src/round.js': "express.static('public')" } }],
    ['npm test', 'db/002.sql', 'not-loaded'],
    ['npm test', 'db/002.sql', undefined, cartTest('await migrate()')],
    ['npm test', 'deploy.sh', 'not-loaded', { also: { 'deploy.sh': '' } }],
    [part, 'src/tax.js', 'not-reached', { also: { 'src/round.js': '// eval(x) is slow' } }],
    [part, 'src/tax.js', 'not-reached', { also: { 'src/round.js': "require('child_process').exec('git log')" } }],
    [part, 'src/unused.js', undefined, { also: { 'src/round.js': "require('child_process').fork(worker)" } }],
    [part, 'src/tax.js', undefined, cartTest("import '/app/src/tax.js'")],
    ['npm test', '.github/workflows/ci.yml', 'not-loaded'],
    ['npm test', 'update_prices.js', 'untested'],
    ['npm test', 'src/consts.js', 'untested'],
    ['npm test', 'scripts/release.js', 'not-loaded'],
    ['npm test', 'src/sum.js', 'untested', { also: { '.prettierignore': 'src/sum.js' } }],
    ...['my consts', '常量 表', '(shop) [id]'].flatMap((name) =>
      [`require('../src/${name}')`, `read('src/${name}.js')`].flatMap((text) => {
        const also = { [`src/${name}.js`]: '', 'test/tax.test.js': text }
        return [
          [part, `src/${name}.js`, 'not-reached', { also }],
          ['node --test test/tax.test.js', `src/${name}.js`, undefined, { also }],
        ]
      }),
    ),
    ['npm test', 'src/sum.js', undefined, { also: { 'src/round.js': "export * from './sum'" } }],
    ['npm test', 'test/new.test.js'],
    ['npm test', 'tool.py', 'untested'],
    ['npm test', 'tool.py', 'not-reached', { also: { 'tests/test_tool.py': 'import tool' } }],
    ['npm test', 'tool.py', undefined, cartTest("import 'node:child_process'")],
    ['npm test', 'src/tax.js', undefined, { also: scripts({ test: 'some-runner test/cart.test.js' }) }],
    [`node -e "import('./src/cart.js').then(run)"`, 'src/round.js'],
    [`node -e "import('./src/cart.js').then(run)"`, 'src/tax.js', 'not-reached'],
    ['node look.js', 'src/tax.js', 'not-reached', { stale: { 'look.js': "import './src/cart.js'" } }],
    ['node gone.js', 'src/tax.js'],
    ['npx tsc', 'src/tax.js'],
    ['npx tsc', 'src/app.css', 'not-loaded'],
    ['npx vite build', 'src/app.css'],
  ])
})

describe('packages and their builds', () => {
  const core = 'packages/core/src/i.ts'
  misses(MONOREPO, [
    ['cd packages/ui && npm test', core, 'old-build', { stale: DIST }],
    ['npm test', core, 'old-build', { stale: DIST }],
    ['pnpm --filter ui test', core, 'old-build', { stale: DIST }],
    ['cd packages/ui && npm test', core, undefined, { fresh: DIST }],
    ['cd packages/ui && npm test', core],
    ...[
      ['', 'old-build'],
      ["alias: { '~': './src' }", 'old-build'],
      ["alias: { '@x/core': '../core/src' }"],
      ['alias: { ...shared }'],
      ['resolve: { alias }'],
      ['plugins: [tsconfigPaths()]'],
    ].map(([text, why]) => [
      'npm test -w ui',
      core,
      why,
      { stale: DIST, also: { ...PATHS, 'packages/ui/vitest.config.ts': text } },
    ]),
    ['cd packages/ui && node --test', core, 'old-build', { stale: DIST, also: PATHS }],
    ...['bun test', 'node --import tsx --test', 'npx tsx --test'].map((command) => [
      `cd packages/ui && ${command}`,
      core,
      undefined,
      { stale: DIST, also: PATHS },
    ]),
    ['npm test -w ui', core, undefined, { stale: DIST, also: { 'packages/ui/b.test.js': "import '../core/src/i'" } }],
    ['npm test -w ui', 'packages/api/api.js', 'not-reached'],
    ['npm test -w ui', 'packages/api/rates.json', 'not-reached'],
    ['npm test -w api', 'packages/api/api.js'],
    ['npm test -w api', 'package.json'],
    ['npm test', 'packages/api/api.js'],
    ['cd packages/core && npm run build', 'packages/api/api.js', 'not-reached'],
    ['cd packages/ui && npx tsc', core],
  ])
  const built = { 'dist/a.js': '', 'dist/a.test.js': "require('./a.js')" }
  misses(
    {
      ...scripts({ test: 'node --test dist/*.test.js' }),
      'tsconfig.json': '{}',
      'src/a.ts': '',
      'src/a.test.ts': "import './a.js'",
    },
    [
      ['npm test', 'src/a.ts', 'old-build', { stale: built }],
      ['npm test', 'src/a.ts', undefined, { fresh: built }],
      ['node dist/a.js', 'src/a.ts', 'old-build', { stale: built }],
      ['node dist/a.js', 'src/a.ts', undefined, { fresh: built }],
      ['node --test dist/a.test.js', 'src/a.test.ts', undefined, { fresh: built }],
      [
        'npx jest cli',
        'src/a.ts',
        'old-build',
        { stale: built, also: { 'test/cli.test.js': "fork(join(root, 'dist', 'a.js'))" } },
      ],
      ['npx vitest run', 'src/a.ts', undefined, { stale: built }],
    ],
  )
})

describe('Python', () => {
  const part = 'pytest tests/test_leap.py'
  misses(PYTHON, [
    ['pytest', 'shop/money.py'],
    ['pytest tests', 'shop/money.py'],
    ['pytest', 'shop/cli.py', 'untested', { also: { 'shop/cli.py': 'from . import money' } }],
    ['pytest --doctest-modules', 'shop/cli.py', undefined, { also: { 'shop/cli.py': '"""\n>>> 1\n1\n"""' } }],
    ['pytest', 'shop/urls.py', undefined, { also: { 'shop/urls.py': '', 'shop/money.py': 'from django import db' } }],
    [part, 'shop/days.py'],
    [part, 'shop/__init__.py'],
    [part, 'shop/money.py', 'not-reached'],
    [`${part}::test_plain`, 'shop/money.py', 'not-reached'],
    ['python -m unittest tests.test_leap', 'shop/money.py', 'not-reached'],
    ['python -m unittest tests.test_money.Cases.test_cents', 'shop/money.py'],
    ['python -m unittest discover -s tests -p "test_l*.py"', 'shop/money.py', 'not-reached'],
    ['pytest -k plain', 'shop/money.py', 'not-reached'],
    ['pytest -k "not plain"', 'shop/money.py'],
    ['pytest --ignore tests/test_money.py', 'shop/money.py', 'not-reached'],
    [part, 'shop/money.py', undefined, { also: { 'tests/conftest.py': 'import shop.money' } }],
    [part, 'shop/money.py', undefined, { also: { 'shop/__init__.py': 'from .money import *' } }],
    [
      part,
      'shop/money.py',
      undefined,
      { also: { 'shop/days.py': 'importlib.import_module(name)', 'tests/test_money.py': '' } },
    ],
    [part, 'shop/money.py', undefined, { also: { 'shop/days.py': 'BACKEND = "shop.money.Till"' } }],
    ['python -c "from shop.leap import leap; print(leap(4))"', 'shop/money.py', 'not-reached'],
    ['python -m shop.leap', 'shop/days.py'],
    ['make test', 'shop/money.py', 'not-reached', { also: { Makefile: `test:\n\t@${part}` } }],
    ['./run_tests.sh', 'shop/money.py', 'not-reached', { also: { 'run_tests.sh': `set -e\n${part}` } }],
    ['tox', 'shop/money.py'],
    ...[
      [{}, 'old-build'],
      [{ 'pytest.ini': 'pythonpath = src' }],
      [{ 'tests/conftest.py': 'sys.path.append(SRC)' }],
    ].map(([also, why]) => [
      'pytest',
      'src/till.py',
      why,
      {
        text: 'new',
        also: { 'src/till.py': 'old', 'tests/test_till.py': 'import till', ...also },
        stale: { '.venv/lib/python3.12/site-packages/till.py': 'old' },
      },
    ]),
    ['pytest', 'shop/money.py', undefined, { stale: { '.venv/lib/python3.12/site-packages/shop/money.py': 'old' } }],
    ['pytest', 'static/site.scss', 'not-loaded'],
    ['pytest', 'shop/fast.c', undefined, { also: { 'setup.py': 'Extension("fast")' } }],
  ])
})

describe('Go', () => {
  const spawns = (text) => ({ 'e2e/cli_test.go': `import "os/exec"\nexec.Command("../bin/shop")\n${text}` })
  misses(GO, [
    ['go test ./...', 'cmd/shop/main.go'],
    ['go test ./leap', 'days/days.go'],
    ['go test ./leap/...', 'money/money.go', 'not-reached'],
    ['cd leap && go test', 'money/money.go', 'not-reached'],
    ['go test ./leap', 'leap/more.go'],
    ['go test example.com/shop/leap', 'money/money.go', 'not-reached'],
    ['go test example.com/shop/leap', 'days/days.go'],
    ['go test example.com/shop/...', 'cmd/shop/main.go'],
    ...['', 'MustCompile(`0+$`)', 'Sprintf("%x(")', 'http.Get(httptest.NewServer(h).URL)'].flatMap((text) =>
      ['go test', 'go test .'].map((command) => [
        command,
        'money/money.go',
        'not-reached',
        { also: { 'a_test.go': text } },
      ]),
    ),
    ['go test', 'money/money.go', undefined, { also: { 'a_test.go': 'import "example.com/shop/money"' } }],
    ['go test ./...', 'leap/more.go'],
    ['go test ./...', 'leap/db_test.go', 'not-reached', { text: '//go:build integration' }],
    ['go test -tags integration ./...', 'leap/db_test.go', undefined, { text: '//go:build integration' }],
    ['go test ./...', 'sub/a.go', 'not-reached', { also: { 'sub/go.mod': 'module other', 'sub/a_test.go': '' } }],
    ['go test ./...', 'cmd/shop/main.go', 'old-build', { also: spawns(''), stale: { 'bin/shop': BINARY } }],
    ['go test ./...', 'cmd/shop/main.go', undefined, { also: spawns(''), fresh: { 'bin/shop': BINARY } }],
    ['go test ./...', 'cmd/shop/main.go', undefined, { also: spawns('"go", "build"'), stale: { 'bin/shop': BINARY } }],
    ['go test ./...', 'cmd/shop/main.go', undefined, { stale: { 'bin/shop': BINARY } }],
    ['./bin/shop 1', 'cmd/shop/main.go', 'old-build', { stale: { 'bin/shop': BINARY } }],
    ['./bin/shop 1', 'cmd/shop/main.go', undefined, { fresh: { 'bin/shop': BINARY } }],
  ])
})

describe('Rust', () => {
  misses(RUST, [
    ['cargo test', 'src/money.rs'],
    ['cargo test --test years', 'src/leap.rs'],
    ['cargo test --test years', 'src/extra.rs'],
    ['cargo test --test years', 'src/lib.rs'],
    ['cargo test --test years', 'src/money.rs', 'not-reached'],
    ['cargo test plain', 'src/money.rs', 'not-reached'],
    ['cargo test money::', 'src/money.rs'],
    ['cargo test --lib', 'tests/years.rs', 'not-reached'],
    ['cargo test', 'src/orphan.rs', 'untested'],
  ])
  const crate = (name, uses = '') => ({
    [`crates/${name}/Cargo.toml`]: `[package]\nname = "${name}"\n[dependencies]\n${uses}`,
    [`crates/${name}/src/lib.rs`]: `pub fn of_${name}() { ${uses && 'of_base()'} }\n#[test]\nfn works() {}`,
  })
  misses({ 'Cargo.toml': '[workspace]\nmembers = ["crates/*"]', ...crate('base'), ...crate('top', 'base = "1"') }, [
    ['cargo test', 'crates/top/src/lib.rs'],
    ['cargo test -p top', 'crates/base/src/lib.rs'],
    ['cargo test -p base', 'crates/top/src/lib.rs', 'not-reached'],
    ['cargo build -p base', 'crates/top/src/lib.rs', 'not-reached'],
  ])
})

describe('C', () => {
  const make = (rule) => ({ Makefile: `BIN = t\n$(BIN): t.c a.c\n\t$(CC) $(CFLAGS) -o $@ $^\n${rule}\n\t./$(BIN)\n` })
  const meson = { 'build/meson-private/x': '', 'build/t': BINARY }
  misses(C, [
    ['ctest --test-dir build', 'a.c', 'old-build', { stale: TREE, fresh: { 'build/Testing/log': '' } }],
    ['cd build && ctest', 'a.c', 'old-build', { stale: TREE, fresh: { 'build/other': BINARY } }],
    ['make -C build test', 'a.h', 'old-build', { stale: TREE }],
    ['ctest --test-dir build', 'CMakeLists.txt', 'old-build', { stale: TREE }],
    ['ctest --test-dir build', 'a.c', undefined, { fresh: TREE }],
    [
      'ctest --test-dir removed',
      'tests/misc.c',
      undefined,
      { also: { 'tests/misc.c': '', 'tests/b.c': '// removed' } },
    ],
    ['ctest -R one', 'b.c', 'not-reached', { also: { 'tests/one.c': 'one();', 'tests/two.c': 'two();' } }],
    ['ctest -R unit', 'b.c', undefined, { also: { 'tests/one.c': '// unit', 'tests/two.c': 'two();' } }],
    ['ctest --test-dir build', 'tests/test_new.c', 'not-reached', { fresh: TREE }],
    ['./build/t', 'a.c', 'old-build', { stale: TREE }],
    ['./build/t', 'a.c', undefined, { fresh: TREE }],
    ['./build/t', 'a.c', undefined, { stale: TREE, fresh: { 'build/liba.so': BINARY } }],
    ['./build/t', 'b.c', 'not-reached', { fresh: TREE, also: { 'tests/test_b.c': 'int main(){two();}' } }],
    ['make test', 'a.c', 'old-build', { also: make('test:'), stale: { t: BINARY } }],
    ['make test', 'a.c', undefined, { also: make('test: t'), fresh: { t: BINARY } }],
    ['make test', 'b.c', 'untested', { also: make('test: t'), stale: { t: BINARY } }],
    [
      'make test',
      'main.c',
      'untested',
      { also: { ...make('test: t'), 'main.c': 'int main(){}' }, stale: { t: BINARY } },
    ],
    [
      'make test',
      'a.c',
      'old-build',
      { also: { Makefile: 'T = t\ntest:\n\t@for x in $(T); do ./$$x; done' }, stale: { t: BINARY } },
    ],
    ['ci/test.sh', 'a.c', 'old-build', { also: { 'ci/test.sh': 'cd "$(dirname "$0")/../build"\nctest' }, stale: TREE }],
    [
      'sh tests/cli_test.sh',
      'b.c',
      'old-build',
      { also: { 'tests/cli_test.sh': 'out=$(./app)\n[ "$out" = 1 ]' }, stale: { app: BINARY } },
    ],
    ['meson test -C build', 'a.c', undefined, { stale: meson }],
    ['meson test -C build --no-rebuild', 'a.c', 'old-build', { stale: meson }],
    ['pytest', 'a.c', 'old-build', { also: { 'test_cli.py': 'subprocess.run([ROOT / "build" / "t"])' }, stale: TREE }],
    ['pytest', 'a.c', undefined, { also: { 'test_cli.py': 'subprocess.run([ROOT / "build" / "t"])' }, fresh: TREE }],
  ])
})

describe('a Makefile that names what it compiles', () => {
  const rules = (more = '', run = '') =>
    `-include local.mk\ntest: strict\nstrict: test/all.c\n\t$(CC) $(CFLAGS) $< -o test/$@\n\t./test/$@\n${run}demo: demo/show.c\n\t$(CC) $< -o $@\n${more}`
  const files = {
    Makefile: rules(),
    'scan.h': '',
    'test/all.c': '#include "util.h"\nint main(){}',
    'test/util.h': '#include "../scan.h"',
    'demo/show.c': '#include "../scan.h"\nint main(){}',
  }
  const fresh = { 'test/strict': BINARY }
  misses(files, [
    ['make test', 'demo/show.c', 'not-loaded', { fresh }],
    ['make test', 'demo/show.c', 'not-loaded'],
    ['make test', 'scan.h', undefined, { fresh }],
    ['make test', 'test/all.c', undefined, { fresh }],
    ...[
      { Makefile: rules('test: demo') },
      { Makefile: rules('LDLIBS += demo/show.o') },
      { Makefile: rules('strict: $(wildcard demo/*.c)') },
      { Makefile: rules('', '\t./demo\n') },
      { Makefile: rules('', '\t$(MAKE) -C other\n') },
      { Makefile: rules('', '\ttest/more.sh\n') },
      { 'local.mk': '' },
      { 'test/util.h': '#include "../demo/show.c"' },
      { 'test/util.h': 'system(command);' },
    ].map((also) => ['make test', 'demo/show.c', undefined, { also, fresh }]),
  ])
})

describe('tests picked by name', () => {
  /** Each row is a command, the text that is edited in `path`, and whether the picked tests cannot call it. */
  function picks(files, path, rows) {
    const edited = (word) => ({ text: files[path].replace(word, `${word} /**/`) })
    for (const [command, word, why, also, by] of rows)
      describe(`editing ${word}`, () => misses(files, [[command, path, why, { ...edited(word), also, by }]]))
  }
  const go = {
    'go.mod': 'module shop',
    'shop.go': `package shop\n\nimport "fmt"\n\nvar table = build()\n\nfunc build() int {\n\treturn 0\n}\n\n// Sum is no Tax.\nfunc Sum() Coin {\n\treturn round(1)\n}\n
func round(n int) Coin {\n\treturn 2\n}\n\nfunc (c Coin) String() string {\n\treturn 3\n}\n\nfunc Tax() int {\n\treturn 4\n}\n`,
    'shop_test.go': 'package shop\n\nfunc TestSum(t *T) {\n\tSum()\n}\n\nfunc TestTax(t *T) {\n\tTax()\n}\n',
  }
  picks(go, 'shop.go', [
    ['go test -run TestSum .', '4', 'not-reached'],
    ["go test -run '^TestSum$/small' ./...", '4', 'not-reached'],
    ['go test -run TestTax', '3', 'not-reached'],
    ...['0', '1', '2', '3', 'import'].map((word) => ['go test -run TestSum .', word]),
    ["go test -run 'Test(Sum|Tax)' .", '4'],
    ["go test -run 'Test[ST]' .", '4'],
    ['go test -run TestSum -bench . .', '4'],
    ['go test -run TestSum .', '4', undefined, { 'main_test.go': 'func TestMain(m *M) {\n\tTax()\n}' }],
  ])
  const python = {
    'shop.py': 'def total():\n    return cents(1)\n\n\ndef cents(n):\n    return 2\n\n\ndef tax():\n    return 3\n',
    'test_it.py': `from shop import total, tax as levy\n\nRATES = ["reduced"]\n\ndef test_total():\n    total()\n
@pytest.mark.parametrize(\n    "rate", RATES\n)\ndef test_rates(rate):\n    levy()\n`,
  }
  picks(python, 'shop.py', [
    ['pytest -k total', '3', 'not-reached'],
    ['pytest test_it.py::test_total', '3', 'not-reached'],
    ['pytest -k total', '2'],
    ...['rates', 'reduced', 'test_it', '"total or rates"', '"not total"'].map((name) => [`pytest -k ${name}`, '3']),
    ['pytest test_it.py::test_total test_it.py', '3'],
    ['pytest -k total', '3', undefined, { 'conftest.py': '@fixture(autouse=True)\ndef warm():\n    shop.tax()' }],
    ['pytest -k total', '3', undefined, { 'conftest.py': 'getattr(shop, name)()' }],
    ['pytest -k total', '3', 'not-reached', { 'conftest.py': '@fixture\ndef warm():\n    shop.tax()' }],
    ['pytest -k total', '3', 'not-reached', { 'conftest.py': '"""Tests.\n\nOf tax too.\n"""' }],
    ['pytest -k total', '3', 'not-reached', { 'conftest.py': 'if __name__ == "__main__":\n    tax()' }],
  ])
  const tills = {
    'till.py': `import typing as t\n\ndef cents():\n    return t.cast(int, 1)\n\ndef tax():\n    return 2\n
class Till(\n    t.Generic[T],\n):\n    def __init__(self):\n        self.n = 3\n\n    @property\n    def total(self):\n        return 4\n
    def refund(self):\n        return tax() + 5\n\n    def on_close(self):\n        return 6\n`,
    'test_till.py': `from till import *\n\ndef test_cents():\n    cents()\n\ndef test_levy():\n    tax()  # unlike test_cents\n
class TestTill:\n    def test_sum(self):\n        Till().total\n\n    def test_back(self):\n        Till().refund()\n
class TestBigTill(TestTill):\n    pass\n`,
  }
  const reflects = { 'conftest.py': 'getattr(till, name)()' }
  picks(tills, 'till.py', [
    ['pytest -k test_cents', '2', 'not-reached'],
    ['pytest -k test_cents', '3', 'not-reached'],
    ['pytest -k test_cents', '2', 'untraced', reflects, 'test_till.py'],
    ['pytest -k test_cents', '1', undefined, reflects],
    ...['3', '4', '6'].map((word) => ['pytest test_till.py::TestTill::test_sum', word]),
    ['pytest test_till.py::TestTill::test_sum', '5', 'untraced', {}, 'test_till.py'],
    ['pytest test_till.py::TestTill', '5'],
    ['pytest -k TestBigTill', '5'],
    ['pytest -k back', '2'],
    ['pytest --deselect test_till.py::test_levy', '2', 'untraced', {}, 'test_till.py'],
    ['pytest -k "not levy"', '2', 'untraced', {}, 'test_till.py'],
    ['pytest -k "not (sum or back)"', '5', 'untraced', {}, 'test_till.py'],
    ['pytest --deselect test_till.py::test_levy', '1'],
    ['pytest --deselect "test_till.py::test_levy[big]"', '2'],
    ['pytest -m "not slow"', '2'],
    ['pytest test_till.py', '2'],
  ])
  describe('editing two functions', () => {
    const text = tills['till.py'].replace('1', '10').replace('2', '20')
    misses(tills, [
      ['pytest -k test_cents', 'till.py', 'untraced', { text, by: 'test_till.py' }],
      ['pytest -k "cents or levy"', 'till.py', undefined, { text }],
    ])
  })
  const flags = {
    'go.mod': 'module flags',
    'set.go': `package flags\n\nfunc (s *Set) Parse() {\n\tswitch s.v.(type) {\n\tcase *count:\n\t}\n\ts.v.Put()\n}\n`,
    'count.go': `package flags\n\ntype count int\n\nfunc (c *count) Put() {\n\t1\n}\n\nfunc (s *Set) Count() {\n\ts.v = new(count)\n}\n`,
    'set_test.go': 'package flags\n\nfunc TestBool(t *T) {\n\tnew(Set).Parse()\n}\n',
    'count_test.go': 'package flags\n\nfunc TestCount(t *T) {\n\ts := new(Set)\n\ts.Count()\n\ts.Parse()\n}\n',
  }
  picks(flags, 'count.go', [
    ['go test -run TestBool', '1', 'not-reached'],
    ['go test -run TestBool', 's.v', 'untraced', {}, 'count_test.go'],
    ['go test -skip TestCount', 's.v', 'untraced', {}, 'count_test.go'],
    ['go test -skip TestBool', 's.v'],
    ['go test -run TestCount', '1'],
  ])
  const rust = {
    'Cargo.toml': '[package]\nname = "shop"',
    'src/lib.rs': `pub fn sum() -> Coin {\n    1\n}\n\nimpl Display for Coin {\n    fn fmt() { 2 }\n}\n\npub fn tax() {\n    3\n}\n
#[cfg(test)]\nmod checks {\n    use super::*;\n\n    #[test]\n    fn adds() {\n        sum();\n    }\n\n    #[test]\n    fn levies() {\n        tax();\n    }\n}\n`,
  }
  picks(rust, 'src/lib.rs', [
    ['cargo test adds', '3', 'not-reached'],
    ['cargo test checks::adds -- --exact', '3', 'not-reached'],
    ['cargo test adds', '1'],
    ['cargo test adds', '2'],
    ['cargo test checks', '3'],
    ['cargo test -- adds levies', '3'],
  ])
  const methods = (above) =>
    `${above}impl<T> Coin<T> {\n    pub fn new() {\n        Self::mint(5)\n    }\n\n    fn mint() {\n        6\n    }\n\n    pub fn melt(&self) {\n        7\n    }\n}\n
#[test]\nfn makes() {\n    Coin::new();\n}\n`
  picks({ ...rust, 'src/lib.rs': methods('') }, 'src/lib.rs', [
    ['cargo test makes', '5'],
    ['cargo test makes', '6'],
    ['cargo test makes', '7', 'not-reached'],
    ['cargo test Coin::melt', '7'],
  ])
  picks({ ...rust, 'src/lib.rs': methods('#[rpc]\n') }, 'src/lib.rs', [['cargo test makes', '7']])

  const code = `const RATE = 0\nconst table = build()\nfunction build() {\n  return 1\n}\n/** No tax. */\nexport function total() {\n  return cents(2)\n}\n
const cents = (n) => {\n  return 3\n}\nexport const tax = async ({ net }) => net * RATE + 4\nexport class Till {\n  constructor() {\n    this.n = 5\n  }\n
  open() {\n    return 6\n  }\n\n  static async close() {\n    return 7\n  }\n}\n`
  const suite = (more = '') => ({
    'test/shop.test.js': `import { total, Till, tax as levy } from '../shop.js'\n
describe('Cart', () => {\n    it('sums a list', () => {\n        total()\n    })\n    it("含税", async () => levy())\n${more}})\n
describe('till', function () {\n\ttest('opens', () => new Till().open())\n\ttest('closes', () => Till.close())\n})\n`,
  })
  picks({ ...scripts({ test: 'mocha -R spec -t 5000' }), 'shop.js': code, ...suite() }, 'shop.js', [
    ...[
      'vitest -t sums',
      'jest -t "cart sums"',
      'mocha -f sums',
      'npm test -- -g /sums/i',
      'bun test -t "^Cart.*list$"',
    ].map((command) => [command, '4', 'not-reached']),
    ['node --test --test-name-pattern=sums', '0', 'not-reached'],
    ['vitest -t 含税', '3', 'not-reached'],
    ['vitest -t sums', '5', 'not-reached'],
    ['vitest -t opens', '7', 'untraced', {}, 'test/shop.test.js'],
    ['mocha -g closes --invert', '7', 'untraced', {}, 'test/shop.test.js'],
    ['node --test --test-skip-pattern closes', '7', 'untraced', {}, 'test/shop.test.js'],
    ...['1', '2', '3'].map((word) => ['vitest -t sums', word]),
    ...['5', '6'].map((word) => ['vitest -t opens', word]),
    ...['vitest -t 含税', 'vitest -t Cart', 'vitest -t "sums|含税"', 'vitest -t "s[u]ms"'].map((command) => [
      command,
      '4',
    ]),
    ...['npm test', 'mocha -R list', 'mocha -g sums -i'].map((command) => [command, '4']),
    ...[
      '    beforeEach(() => levy())\n',
      '    const due = levy()\n',
      '    it.each([8])("sums %d", () => levy())\n',
      '    test.each([\n        ["sums", 8],\n    ])("%s", () => levy())\n',
      '    for (const name of ["sums"]) {\n        it(name, () => levy())\n    }\n',
      '    for (const name of names)\n        it(name, () => levy())\n',
    ].map((more) => ['vitest -t sums', '4', undefined, suite(more)]),
    ...[
      '    describe("net", () => {\n        beforeEach(() => levy())\n        it("works", () => {})\n    })\n',
      '    it.each([8])("levies %d", () => levy())\n',
      '    for (const name of ["reduced"]) {\n        it(name, () => levy())\n    }\n',
    ].map((more) => ['vitest -t sums', '4', 'not-reached', suite(more)]),
    ['mocha -r ./setup.js', '4', undefined, { 'setup.js': '' }],
    ['bun test --preload ./setup.js', '4', undefined, { 'setup.js': '' }],
  ])
  const common = 'exports.total = function () {\n  return 1\n}\nfunction tax() {\n  return 2\n}\n'
  picks({ 'shop.js': `${common}module.exports = { tax }`, ...suite() }, 'shop.js', [
    ['jest -t sums', '2', 'not-reached'],
    ['jest -t sums', '1'],
    ['jest -t 含税', '1', 'not-reached'],
  ])
  for (const handed of ['module.exports = tax', 'export default tax', 'export { tax as default }', 'register(tax)'])
    picks({ 'shop.js': common + handed, ...suite() }, 'shop.js', [['jest -t sums', '2']])
})

describe('Java, Ruby and shell', () => {
  const money = 'src/main/java/Money.java'
  misses(
    {
      'pom.xml': '',
      'src/main/java/Rule.java': 'interface Rule {}',
      'src/main/java/Leap.java': 'class Leap implements Rule {}',
      [money]: 'class Money {}',
      'src/test/java/RuleTest.java': 'class RuleTest { Rule rule; }',
      'src/test/java/MoneyTest.java': 'class MoneyTest { Money money; }',
    },
    [
      ['mvn test', money],
      ['mvn test -Dtest=RuleTest', money, 'not-reached'],
      ['mvn test -Dtest=RuleTest', 'src/main/java/Leap.java'],
      ['./gradlew test --tests com.shop.MoneyTest', money],
      ['java -cp out MoneyTest', money, 'old-build', { stale: { 'out/Money.class': '' } }],
      ['java -cp out MoneyTest', money, undefined, { fresh: { 'out/Money.class': '' } }],
    ],
  )
  misses(
    {
      'lib/leap.rb': 'class Leap\nend',
      'lib/price_list.rb': 'class PriceList\nend',
      'spec/leap_spec.rb': "require 'leap'",
      'spec/price_list_spec.rb': 'describe PriceList',
    },
    [
      ['bundle exec rspec spec/leap_spec.rb:3', 'lib/price_list.rb', 'not-reached'],
      ['rspec spec/price_list_spec.rb', 'lib/price_list.rb'],
      ['ruby -Ilib spec/leap_spec.rb', 'lib/price_list.rb', 'not-reached'],
    ],
  )
  misses({ 'lib/a.sh': '', 'lib/b.sh': '', 'test/a.bats': 'source "$ROOT/lib/a.sh"', 'test/b.bats': 'load ../lib/b' }, [
    ['bats test/a.bats', 'lib/a.sh'],
    ['bats test/b.bats', 'lib/b.sh'],
    ['bats test/a.bats', 'lib/b.sh', 'not-reached'],
    ['bats test/a.bats', 'tool.py'],
  ])
})

describe('dependencies', () => {
  const wants = (dependencies) => manifest({ scripts: { test: 'node --test' }, dependencies })
  const ms = (version) => ({ 'node_modules/ms/package.json': manifest({ version }) })
  const lock = (version) => manifest({ packages: { 'node_modules/ms': { version } } })
  misses({ ...NODE, 'package.json': wants({ ms: '1.0.0', absent: '1' }), 'package-lock.json': lock('1.0.0') }, [
    ['npm test', 'package.json', 'not-installed', { text: wants({ ms: '2.1.3' }), stale: ms('1.0.0') }],
    ['npm test', 'package.json', 'not-installed', { text: wants({ 'never-seen': '^1' }) }],
    ['npm test', 'package.json', undefined, { text: wants({ ms: '^2.0.0', absent: '1' }), stale: ms('2.1.3') }],
    ['npm test', 'package.json', undefined, { text: wants({ ms: 'latest', own: 'workspace:*' }), stale: ms('1.0.0') }],
    ['npm test', 'package.json', undefined, { text: wants({ ms: '2' }), stale: { '.pnp.cjs': '' } }],
    ['npm test', 'package.json', undefined, { text: '{' }],
    ['npm test', 'package-lock.json', 'not-installed', { text: lock('1.0.1'), stale: ms('1.0.0') }],
  ])
  const stale = { '.venv/lib/python3.12/site-packages/Py_Yaml-5.1.dist-info/METADATA': '' }
  misses(PYTHON, [
    ['pytest', 'requirements.txt', 'not-installed', { text: 'py-yaml==6.0', stale }],
    ['pytest', 'requirements.txt', undefined, { text: 'py-yaml>=5,<6 # why\nold; python_version<"3"', stale }],
    ['pytest', 'requirements.txt', undefined, { text: 'py-yaml==6.0' }],
    ['tox', 'requirements.txt', undefined, { text: 'py-yaml==6.0', stale }],
    ['pytest', 'pyproject.toml', 'not-installed', { text: '[project]\ndependencies = ["rich"]', stale }],
  ])

  test.each([
    ['1.4.0', '^1.2.3', true],
    ['2.0.0', '^1.2.3', false],
    ['0.3.0', '^0.2.3', false],
    ['1.3.0', '~1.2.3', false],
    ['1.9', '~=1.2', true],
    ['1.2.9', '1.2.x', true],
    ['3.0.0', '^1 || >= 3', true],
    ['1.0.0', '1.0.0 - 2.0.0', undefined],
    ['1.0.0-rc.1', '^1', undefined],
  ])('satisfies(%s, %s) is %p', (version, range, right) => expect(satisfies(version, range)).toBe(right))
})

describe('checkouts', () => {
  const grace = Object.fromEntries(Object.entries(NODE).map(([path, text]) => [`.worktrees/grace/${path}`, text]))
  const options = { checkouts: ['.worktrees/grace/'] }
  const tax = '.worktrees/grace/src/tax.js'
  misses({ ...NODE, ...grace }, [
    ['npm test', tax, 'other-checkout', options],
    ['cd .worktrees/grace && npm test', tax, undefined, options],
    ['cd .worktrees/grace && npm test', 'src/tax.js', 'other-checkout', options],
    ['node --test .worktrees/grace/test/tax.test.js', tax, undefined, options],
    ['node --test .worktrees/grace/test/cart.test.js', tax, 'not-reached', options],
  ])
})

describe('extent', () => {
  const whole = { extent: 'whole' }
  const oneOfTwo = { extent: 'part', of: { files: 2, filesRun: 1 } }
  const linted = { ...NODE, ...scripts({ test: 'npm run lint && node --test', lint: 'node lint.js' }) }
  test.each([
    ['npm test', whole, NODE],
    ['node --test', whole, NODE],
    ['node --test test/*.test.js', whole, NODE],
    ['node --test --test-name-pattern=sums test/cart.test.js', oneOfTwo, NODE],
    ['npm run unit', oneOfTwo, NODE],
    ['npx playwright test', { extent: 'part' }, NODE],
    ['npx tsc', {}, NODE],
    ['./run_tests.sh', whole, { ...NODE, 'run_tests.sh': 'some-runner' }],
    ['node --test', { ...whole, scriptAlsoRuns: ['npm run lint'] }, linted],
    ['npm test', whole, linted],
    ['pytest tests/', whole, PYTHON],
    [
      'pytest',
      { ...whole, scriptAlsoRuns: ['make lint'] },
      { ...PYTHON, Makefile: 'test: lint\n\tpytest\nlint:\n\tflake8' },
    ],
    ['pytest -m slow', { extent: 'part', of: { files: 2 } }, PYTHON],
    ['cd packages/ui && npm test', oneOfTwo, MONOREPO],
    ['go test ./...', whole, GO],
    ['go test ./leap', oneOfTwo, GO],
    ['cargo test', whole, RUST],
    ['ctest --test-dir build', whole, C],
    ['ctest --test-dir build -R t', { extent: 'part' }, C],
  ])('%s is %j', async (command, right, files) => {
    expect(await reachIn(workspace(files, { stale: TREE }), command)).toEqual({ missed: [], ...right })
  })
})

describe('hasTests', () => {
  test.each([
    [NODE, true],
    [C, true],
    [{ 'src/lib.rs': '#[test]\nfn works() {}' }, true],
    [{ 'src/lib.rs': '' }, false],
    [{ 'a.py': '', 'tests/__init__.py': '', 'tests/fixtures/test_a.py': '', 'spec/api.yaml': '' }, false],
  ])('case %#', async (files, right) => expect(await new Reader().hasTests(workspace(files).project)).toBe(right))
})

describe('isNeeded', () => {
  test.each([
    ['src/sum.js', true, { 'src/cart.js': "export { total } from './sum.js'" }],
    ['src/sum/index.ts', true, { 'src/cart.ts': "import '@/sum'" }],
    ['sum.js', false, { 'src/cart.js': 'const sum = 1' }],
    ['look_at_sign.js', false, NODE],
    ['sample.csv', false, NODE],
    ['rates.csv', true, { 'a.py': 'open(HERE / "rates.csv")' }],
    ['tests/cases/3.json', true, { 'tests/cases/1.json': '' }],
    ['samples/1.json', false, NODE],
    ['shop/days.py', true, { 'shop/leap.py': 'from . import days' }],
    ['shop/cli.py', true, { 'pyproject.toml': 'shop = "shop.cli:main"' }],
    ['shop/rules/vat.py', true, { 'shop/rules/__init__.py': 'pkgutil.iter_modules(__path__)' }],
    ['tests/conftest.py', true, PYTHON],
    ['tests/test_probe.py', false, PYTHON],
    ['experiment.py', false, PYTHON],
    ['leap/more.go', true, GO],
    ['leap/probe_test.go', false, GO],
    ['cmd/probe/main.go', false, GO],
    ['src/rates.rs', true, { 'src/lib.rs': 'mod rates;' }],
    ['examples/probe.rs', false, RUST],
    ['src/b.c', true, { Makefile: 'SRC = $(wildcard src/*.c)' }],
    ['b.c', true, { Makefile: 'OBJ = a.o b.o' }],
    ['tests/minify.c', true, { 'tests/CMakeLists.txt': 'set(TESTS parse minify)' }],
    ['probe.c', false, C],
    ['Money.java', true, { 'Till.java': 'new Money()' }],
    ['Probe.java', false, { 'Till.java': 'new Money()' }],
  ])('%s: %p', async (path, right, files) => {
    expect(await new Reader().isNeeded(path, workspace(files).project)).toBe(right)
  })
})

describe('reading', () => {
  test('a file is read again once it changes', async () => {
    const reader = new Reader()
    const place = workspace(NODE, { changed: ['src/tax.js'] })
    await Bun.sleep(30)
    expect((await reachIn(place, 'npm run unit', reader)).missed).toHaveLength(1)
    writeFiles(place.project.root, { 'src/round.js': "import './tax.js'" })
    expect((await reachIn(place, 'npm run unit', reader)).missed).toEqual([])
  })

  test("past the budget a file's own tests, or all, must have run", async () => {
    const chain = Array.from({ length: MAX_FILES_READ }, (_, at) => [`src/m${at}.js`, `import './m${at + 1}.js'`])
    const files = { ...NODE, ...Object.fromEntries(chain), 'src/round.js': "import './m0.js'" }
    const { project, changes } = workspace(files, {
      changed: { 'src/app.css': '', 'src/sum.js': '', 'src/unused.js': "import './sum.js'" },
    })
    const edit = (path) => ({ project, changes: new Map([[path, { path, how: 'edited', version: '1' }]]) })
    const missedBy = async (command, path) => (await reachIn(edit(path), command)).missed
    expect(await missedBy('npm run unit', 'src/tax.js')).toEqual([
      { path: 'src/tax.js', why: 'untraced', by: 'test/tax.test.js' },
    ])
    expect(await missedBy('npm run unit', 'src/unused.js')).toEqual([{ path: 'src/unused.js', why: 'too-large' }])
    expect(await missedBy('npm run unit', 'src/m5.js')).toEqual([])
    expect(await missedBy('node --test test/tax.test.js test/cart.test.js', 'src/tax.js')).toEqual([])
    const gone = { project, changes: new Map([['src/m2000.js', { path: 'src/m2000.js', how: 'deleted' }]]) }
    expect((await reachIn(gone, 'npm test')).missed).toEqual([
      { path: 'src/m2000.js', why: 'still-imported', by: 'src/m1999.js' },
    ])
    // Spending the budget on one file must not hide the user of another.
    expect((await reachIn({ project, changes }, 'npm test')).missed).toEqual([])
    const { missed } = await reachIn(edit('src/m1999.js'), 'node --test test/tax.test.js')
    expect(missed).toEqual([{ path: 'src/m1999.js', why: 'not-reached' }])
  }, 30_000)

  test('the last of hundreds of changed files is judged too', async () => {
    const many = Object.fromEntries(Array.from({ length: 400 }, (_, at) => [`data/${at}.json`, '']))
    const place = workspace({ ...NODE, ...many }, { changed: [...Object.keys(many), 'src/tax.js'] })
    expect((await reachIn(place, 'npm run unit')).missed).toEqual([{ path: 'src/tax.js', why: 'not-reached' }])
  })

  test('a module is reached exactly when a chain of imports leads to it', async () => {
    const edges = fc.array(fc.tuple(fc.nat(5), fc.nat(5)), { maxLength: 8 })
    const property = fc.asyncProperty(edges, fc.boolean(), async (pairs, isPython) => {
      const name = (at) => `lib/m${at}.${isPython ? 'py' : 'js'}`
      const line = (at) => (isPython ? `from . import m${at}\n` : `import './m${at}'\n`)
      const ids = [0, 1, 2, 3, 4, 5]
      const usedBy = (at) => pairs.filter(([from]) => from === at).map(([, to]) => to)
      const files = Object.fromEntries(ids.map((at) => [name(at), usedBy(at).map(line).join('')]))
      const reached = new Set([0])
      for (const at of reached) for (const to of usedBy(at)) reached.add(to)
      const command = isPython ? 'python -m lib.m0' : 'node lib/m0.js'
      const { missed } = await reachIn(workspace(files, { changed: ids.map(name) }), command)
      expect(missed.map(({ path }) => path)).toEqual(ids.filter((at) => !reached.has(at)).map(name))
    })
    await fc.assert(property, { seed: 1, numRuns: 40 })
  })
})

describe('a deleted module', () => {
  const JS = ['npm test', NODE, 'src/old.js']
  const PY = ['pytest', PYTHON, 'shop/old.py']
  test.each([
    [...JS, { 'src/cli.js': "import { a } from './old.js'" }, true],
    [...JS, { 'bin/cli.ts': "import {\n  a,\n} from '../src/old'" }, true],
    [...JS, { 'src/cli.js': "export * from './old.js'" }, true],
    [...JS, { 'src/cli.js': "const { a } = require('./old')" }, true],
    ['npm test', NODE, 'src/old/index.js', { 'src/cli.js': "import './old'" }, true],
    [...JS, { 'src/cli.js': "// import { a } from './old.js'" }, false],
    [...JS, { 'src/cli.js': "try {\n  const a = require('./old')\n} catch {}" }, false],
    [...JS, { 'src/cli.js': "import a from 'old'" }, false],
    [...JS, { 'lib/cli.js': "import a from './old.js'", 'lib/old.js': '' }, false],
    [...JS, { 'src/cli.js': "import a from './old.js'", 'src/old.ts': '' }, false],
    [...JS, { 'src/cli.js': "import a from './old'", 'src/old/index.js': '' }, false],
    [...PY, { 'shop/cli.py': 'from .old import a' }, true],
    [...PY, { 'shop/cli.py': 'from . import days, old' }, true],
    [...PY, { 'tools/cli.py': 'import shop.old' }, true],
    [...PY, { 'tools/cli.py': 'from shop import (\n  old as o,\n)' }, true],
    ['pytest', PYTHON, 'tools/old.py', { 'tools/cli.py': 'import old' }, true],
    ['pytest', PYTHON, 'old.py', { 'cli.py': 'import old', 'shop/old.py': '' }, true],
    ['pytest', PYTHON, 'till/old.py', { 'tests/test_old.py': 'import till.old', 'src/till/old.py': '' }, false],
    ['pytest', PYTHON, 'src/old.py', { 'tests/test_old.py': 'import old', 'lib/old/__init__.py': '' }, false],
    [...PY, { 'shop/cli.py': 'import old' }, false],
    [...PY, { 'shop/cli.py': 'from shop import days as old' }, false],
    [...PY, { 'shop/cli.py': 'try:\n    from .old import a\nexcept ImportError:\n    pass' }, false],
    [...PY, { 'shop/cli.py': 'from . import old', 'shop/__init__.py': 'def old(): pass' }, false],
    [...PY, { 'shop/cli.py': 'from .old import a', 'shop/old/__init__.py': '' }, false],
  ])('%s, case %#', async (command, files, path, others, isImported) => {
    const { project } = workspace({ ...files, ...others })
    const { missed } = await reachIn({ project, changes: new Map([[path, { path, how: 'deleted' }]]) }, command)
    expect(missed).toEqual(isImported ? [{ path, why: 'still-imported', by: Object.keys(others)[0] }] : [])
  })
})

describe('code that is loaded by convention', () => {
  const django = 'python manage.py test'
  misses(
    {
      'manage.py': '',
      'shop/models.py': '',
      'shop/views.py': '',
      'shop/templates/cart.html': '',
      'shop/tests.py': 'from django.test import TestCase\nfrom .models import Cart',
      'blog/tests/test_posts.py': 'from django.test import TestCase',
    },
    [
      [`${django} blog`, 'shop/models.py', 'untraced', { by: 'shop/tests.py' }],
      [`${django} blog.tests.test_posts.Posts`, 'shop/models.py', 'untraced', { by: 'shop/tests.py' }],
      ['pytest blog', 'shop/models.py', 'untraced', { by: 'shop/tests.py' }],
      ['tox -e py -- blog/tests/test_posts.py', 'shop/models.py', 'untraced', { by: 'shop/tests.py' }],
      [`${django} blog`, 'shop/tests.py', 'not-reached'],
      ...[django, `${django} shop`, `${django} shop.tests.Carts`, 'tox -e py', 'tox run'].map((run) => [
        run,
        'shop/models.py',
      ]),
      [`${django} shop`, 'shop/views.py'],
      [`${django} blog`, 'site/urls.py', undefined, { also: { 'site/urls.py': '' } }],
      [`${django} shop`, 'shop/templates/cart.html'],
    ],
  )
  const cart = 'test/models/cart_test.rb'
  misses(
    {
      'app/models/cart.rb': 'class Cart\nend',
      [cart]: 'class CartTest\n  Cart.new',
      'test/models/post_test.rb': 'class PostTest',
      'test/controllers/orders_test.rb': 'Cart.create',
    },
    [
      ['bin/rails test test/models/post_test.rb:3', 'app/models/cart.rb', 'untraced', { by: cart }],
      ['bin/rails test test/controllers', 'app/models/cart.rb'],
      ['bin/rails test test/models', 'app/models/cart.rb'],
      ['bin/rails test', 'app/models/cart.rb'],
    ],
  )
  const till = 'src/test/java/TillTest.java'
  misses(
    {
      'pom.xml': '',
      'src/main/java/Till.java': 'class Till {}',
      'src/main/java/Audit.java': 'class Audit {}',
      [till]: 'class TillTest { Till till; }',
      'src/test/java/HealthTest.java': 'import org.springframework.boot.test.*;\nclass HealthTest {}',
    },
    [
      ['mvn test -Dtest=HealthTest', 'src/main/java/Till.java', 'untraced', { by: till }],
      ['mvn test -Dtest=HealthTest', 'src/main/java/Audit.java'],
      ['mvn test', 'src/main/java/Till.java'],
    ],
  )
})

describe('what a whole suite leaves out', () => {
  const api = (start) =>
    cartTest(`import { app } from '../src/cart.js'\n${start}\nawait fetch('http://localhost:3000')`)
  const plugins = { 'src/round.js': 'await import(name)', 'examples/shop/index.js': '', 'examples/shop/view.js': '' }
  const withPlugins = (more) => ({ also: { ...plugins, ...more } })
  const browser = {
    also: {
      'package.json': manifest({ devDependencies: { '@playwright/test': '1' } }),
      'index.html': '<script src="/src/unused.js"></script>',
      'e2e/cart.spec.js': "import { test } from '@playwright/test'",
    },
  }
  const nested = (text) => ({ also: { 'test/api/orders.js': `require('../../src/unused.js')\n${text}` } })
  misses(NODE, [
    ['npm test', 'src/unused.js', 'untested', api('app.listen(3000)')],
    ['npm test', 'src/unused.js', undefined, api('')],
    ['npm test', 'src/unused.js', 'untested', cartTest('await app.fetch(request)')],
    ['npm test', 'src/unused.js', 'untested', cartTest("parse('http://localhost:3000')")],
    ['npm test', 'src/unused.js', undefined, cartTest("new WebSocket('ws://localhost:3000')")],
    ['npm test', 'src/unused.js', 'untested', cartTest("import { http } from 'msw'\nhttp.get('/cart')")],
    ['npm test', 'src/unused.js', 'untested', cartTest('eval(serialised)')],
    ['npm test', 'src/unused.js', undefined, cartTest('eval(readFileSync(file))')],
    ['npm test', 'src/cart.stories.js', 'not-loaded', { also: { 'src/cart.stories.js': '' } }],
    ['vitest run', 'src/unused.js', 'not-reached', browser],
    ['playwright test', 'src/unused.js', undefined, browser],
    ['npm test', 'src/fresh.js', 'untested', { also: { 'src/round.js': 'require(engine)' } }],
    ['npm test', 'src/fresh.js', 'untested', { also: { 'src/round.js': "ext = '.' + ext; require(engine)" } }],
    ['npm test', 'src/fresh.js', undefined, { also: { 'src/round.js': "require('./' + engine)" } }],
    ['npm test', 'src/fresh.js', undefined, { also: { 'src/round.js': 'require(join(__dirname, engine))' } }],
    ['mocha --recursive', 'src/unused.js', undefined, nested("describe('orders', () => {})")],
    ['mocha --recursive', 'src/unused.js', 'untested', nested('')],
    ['npm test', 'src/unused.js', undefined, withPlugins()],
    ['npm test', 'examples/shop/view.js', 'not-loaded', withPlugins()],
    ['npm test', 'examples/shop/view.js', 'not-loaded', withPlugins(cartTest("app.get('/view')").also)],
    ['npm test', 'examples/shop/view.js', undefined, withPlugins(cartTest("load(root + '/examples/shop/view')").also)],
    ['npm test', 'examples/shop/view.js', undefined, withPlugins(cartTest("load(shop + '/view.js')").also)],
    ...[
      { 'test/all.test.js': "for (const name of readdirSync('examples')) await import(name)" },
      { 'test/all.test.js': "import '../examples/shop/index.js'", 'examples/shop/index.js': 'await import(name)' },
      { 'test/all.test.js': "import '../examples/boot.js'", 'examples/boot.js': "await import(join('shop', name))" },
      {
        'test/all.test.js': "import 'child_process'",
        ...scripts({ test: 'node --test', demo: 'node examples/shop/view.js' }),
      },
    ].map((more) => ['npm test', 'examples/shop/view.js', undefined, withPlugins(more)]),
  ])
  const days = (text) => ({ also: { 'shop/days.py': text, 'docs/conf.py': '' } })
  misses(PYTHON, [
    ['pytest', 'shop/fresh.py', undefined, days('import_module(f".{name}", package)')],
    ['pytest', 'shop/fresh.py', undefined, days("import_module('shop.' + name)")],
    ['pytest', 'shop/fresh.py', 'untested', days(`__import__(name)\nfail('Give "--app".', name)`)],
    ['pytest', 'shop/fresh.py', 'untested', days('"""Avoids __import__."""\nlistdir(folder)')],
    ['pytest', 'docs/conf.py', 'not-loaded', days('# https://docs.python.org/\n__import__(name)')],
    ['pytest', 'docs/conf.py', undefined, days("__import__('docs.' + name)")],
  ])
  const jest = (settings) => ({ also: { 'package.json': manifest({ jest: settings }), 'src/cart.test.js': '' } })
  misses(NODE, [
    ['jest', 'src/tax.js', 'not-reached', jest({ rootDir: 'src' })],
    ['jest', 'src/tax.js', 'not-reached', jest({ roots: ['<rootDir>/src'] })],
    ['jest', 'src/tax.js', undefined, jest({ roots: ['<rootDir>/src', 'test/'] })],
    ['jest --config e2e.json', 'src/tax.js', undefined, jest({ rootDir: 'src' })],
  ])
  const pytest = (name, text) => ({ also: { [name]: text, 'extra/test_money.py': 'import shop.money' } })
  misses({ 'shop/money.py': '', 'tests/test_it.py': '' }, [
    ['pytest', 'shop/money.py', 'not-reached', pytest('pyproject.toml', 'testpaths = [\n  "tests",  # extra\n]')],
    ['pytest', 'shop/money.py', 'not-reached', pytest('pytest.ini', '[pytest]\r\ntestpaths = tests/\r\n')],
    ['pytest', 'shop/money.py', undefined, pytest('setup.cfg', 'testpaths =\n    tests\n    extra\n')],
    ['pytest', 'shop/money.py', undefined, pytest('pytest.ini', 'testpaths = t*')],
    ['pytest extra', 'shop/money.py', undefined, pytest('pytest.ini', 'testpaths = tests')],
  ])
})

describe('a folder that the command computes', () => {
  const api = 'packages/api/api.js'
  misses(MONOREPO, [
    ['cd $(find / -name api | head -1) && npm test', api, 'unknown-folder'],
    ['cd "$X" && npx vitest run a.test.js', api, 'unknown-folder'],
    ['npm --prefix "$X" test', api, 'unknown-folder'],
    ['for d in $(ls); do (cd $d && npm test); done', api, 'unknown-folder'],
    ['X=packages/api; cd "$X" && npm test', api],
    ['cd "$(git rev-parse --show-toplevel)" && npm test', api],
    ['cd "$(pwd)" && npm test', api],
    ['for d in packages/*/; do (cd "$d" && npm test); done', api],
    ['for d in ui api; do (cd packages/$d && npm test); done', api],
    ['for d in ui; do (cd packages/$d && npm test); done', api, 'not-reached'],
  ])
})

describe('a new import of a file that no commit would hold', () => {
  const importing = (file, name, options = {}) => [
    'npm test',
    'src/tax.js',
    options.isFine ? undefined : 'imports-ignored',
    { text: `import { rate } from '${name}'`, by: file, fresh: { [file]: options.head ?? '' }, also: options.also },
  ]
  const fine = (also) => ({ isFine: true, also })
  misses(NODE, [
    importing('src/local/rate.js', './local/rate.js'),
    importing('src/local/index.ts', './local'),
    importing('build/rate.js', '../build/rate.js', { also: scripts({ test: 'node --test', build: 'tsc' }) }),
    importing('build/rate.js', '../build/rate.js', fine({ 'tsconfig.json': '{ "outDir": "build" }' })),
    importing('dist/rate.js', '../dist/rate.js', fine()),
    importing('src/client/index.js', './client', fine({ 'db/schema.prisma': 'output = "../src/client"' })),
    importing('src/gen/rate.js', './gen/rate.js', { isFine: true, head: '// Generated by protoc' }),
    importing('src/keys.js', './keys.js', fine({ 'src/round.js': "import './keys.js'" })),
    importing('src/keys.js', './keys.js', fine({ 'src/tax.js': "import './keys.js'" })),
  ])
  for (const [text, by] of [
    ["if (code === require('../local/z')) run()", 'local/z.js'],
    ["function f() {\n  return import('../local/z.js')\n}", 'local/z.js'],
    ["const z = require('../local/y.json')", 'local/y.json'],
    ["try {\n  z = require('../local/z')\n} catch {}"],
    ["if (existsSync(path))\n  z = require('../local/z')"],
    ["run() // as require('../local/z') did"],
  ]) {
    const fresh = { 'local/z.js': '', 'local/y.json': '' }
    describe(text, () => misses(NODE, [['npm test', 'src/tax.js', by && 'imports-ignored', { text, by, fresh }]]))
  }
  const local = { text: 'from .local.rates import RATE', fresh: { 'shop/local/rates.py': '' } }
  misses(PYTHON, [
    ['pytest', 'shop/money.py', 'imports-ignored', { ...local, by: 'shop/local/rates.py' }],
    [
      'pytest',
      'shop/money.py',
      'imports-ignored',
      { ...local, text: `def rate():\n    ${local.text}`, by: 'shop/local/rates.py' },
    ],
    ['pytest', 'shop/money.py', undefined, { ...local, text: `if TYPE_CHECKING:\n    import os\n\n    ${local.text}` }],
    ['pytest', 'shop/money.py', undefined, { ...local, text: `try:\n    ${local.text}` }],
  ])

  test.each([true, false])('that a file tool wrote is missed if Git ignores it (%p)', async (isIgnored) => {
    const changed = { 'src/tax.js': "import './local/rate.js'", 'src/local/rate.js': '' }
    const place = workspace(NODE, { changed, ignored: isIgnored ? ['src/local/rate.js'] : [] })
    expect((await reachIn(place, 'npm test')).missed.map(({ why }) => why)).toEqual(
      isIgnored ? ['imports-ignored'] : [],
    )
  })
})

describe('another copy of a Python package', () => {
  const files = { 'src/till/__init__.py': '', 'src/till/tax.py': 'old', 'tests/test_tax.py': 'import till.tax' }
  const site = (name, text) => ({ [`.venv/lib/python3.12/site-packages/${name}`]: text })
  const editable = site('till.pth', 'OTHER/src\n')
  const finder = site('__editable___till_finder.py', `MAPPING: dict[str, str] = {'till': 'OTHER/src/till'}`)
  test.each([
    ['.venv/bin/python -m pytest', editable, true],
    ['env -u PYTHONPATH .venv/bin/pytest', finder, true],
    ['source .venv/bin/activate && pytest', site('till.egg-link', 'OTHER/src\n../'), true],
    ['PYTHONPATH=OTHER/src pytest', {}, true],
    ['export PYTHONPATH=lib:OTHER/src:src; pytest', {}, true],
    ['PYTHONPATH=src:OTHER/src pytest', {}, false],
    ['PYTHONPATH=$PWD/src .venv/bin/pytest', editable, false],
    ['PYTHONPATH=$MINE .venv/bin/pytest', editable, false],
    ['docker compose exec app pytest', editable, false],
    ['.venv/bin/pytest', site('till.pth', '../../../../src'), false],
    ['.venv/bin/pytest', { ...editable, 'pytest.ini': 'pythonpath = src' }, false],
  ])('%s, case %#', async (command, given, isOther) => {
    const other = workspace(files).project.root
    const stale = JSON.parse(JSON.stringify(given).replace('OTHER', other))
    const place = workspace(files, { changed: { 'src/till/tax.py': 'new' }, stale })
    const { missed } = await reachIn(place, command.replace('OTHER', other))
    expect(missed).toEqual(isOther ? [{ path: 'src/till/tax.py', why: 'other-copy' }] : [])
  })

  test('in the active Conda environment', async () => {
    const conda = folder({ 'lib/python3.12/site-packages/till.pth': `${workspace(files).project.root}/src` })
    const place = workspace(files, { changed: { 'src/till/tax.py': 'new' } })
    const before = process.env.CONDA_PREFIX ?? ''
    process.env.CONDA_PREFIX = conda
    const { missed } = await reachIn(place, 'pytest').finally(() =>
      Object.assign(process.env, { CONDA_PREFIX: before }),
    )
    expect(missed).toEqual([{ path: 'src/till/tax.py', why: 'other-copy' }])
  })

  test.each([
    ['pytest', {}, true],
    ['python -m pytest', {}, false],
    ['pytest', { 'conftest.py': '' }, false],
    ['pytest', { 'tests/__init__.py': '' }, false],
  ])('at the top of the project, with %s and %j', async (command, also, isOther) => {
    const other = workspace(files).project.root
    const flat = { 'till/__init__.py': '', 'till/tax.py': 'old', 'tests/test_tax.py': 'import till.tax', ...also }
    const place = workspace(flat, { changed: { 'till/tax.py': 'new' } })
    expect((await reachIn(place, `PYTHONPATH=${other}/src ${command}`)).missed).toHaveLength(Number(isOther))
  })
})

describe('what works only on this disk', () => {
  test.each([
    ['src/round.js', {}, true],
    ['rates.json', { 'src/tax.js': "read('rates.json')" }, true],
    ['src/unused.js', {}, false],
    ['.env', { 'src/tax.js': "read('.env')" }, false],
    ['src/config.local.js', { 'src/tax.js': "import './config.local.js'" }, false],
    ['src/round.js', { 'src/round.js': '// Generated by protoc' }, false],
  ])('%s, untracked and ignored, case %#', async (path, also, isMissed) => {
    const { project } = workspace({ ...NODE, [path]: '', '.gitignore': path, ...also }, { ignored: [path] })
    project.files = project.files.filter((file) => file !== path)
    const { missed } = await reachIn({ project, changes: new Map([[path, { path, how: 'deleted' }]]) }, 'npm test')
    expect(missed).toEqual(isMissed ? [{ path, why: 'untracked' }] : [])
  })

  test.each([
    ['edited', 'OUTSIDE/round.js', '', true],
    ['added', '../../elsewhere/round.js', undefined, true],
    ['edited', 'ROOT/src/tax.js', '', true],
    ['edited', 'tax.js', '', false],
    ['edited', 'OUTSIDE/round.js', '/opt/shared/round.js', false],
  ])('a link, %s, to %s, case %#', async (how, target, before, isMissed) => {
    const path = 'src/round.js'
    const { project } = workspace({ ...NODE, '.git/HEAD': '' })
    rmSync(join(project.root, path))
    symlinkSync(
      target.replace('OUTSIDE', `${workspace(NODE).project.root}/src`).replace('ROOT', project.root),
      join(project.root, path),
    )
    project.original = async () => before
    const { missed } = await reachIn({ project, changes: new Map([[path, { path, how, version: 'l1' }]]) }, 'npm test')
    expect(missed).toEqual(isMissed ? [{ path, why: 'links-outside' }] : [])
  })
})
