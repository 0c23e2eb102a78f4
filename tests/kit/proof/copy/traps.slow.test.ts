/** Ways in which broken source could pass in a copy, or a copy could harm the workspace. */
import { describe, expect, test } from 'bun:test'
import { lstatSync } from 'node:fs'
import { join } from 'node:path'
import { folder, writeFiles } from '../../../support/scratch.ts'
import { expectIsolated, GIT, must } from './support.ts'

const lacks = (...programs) => programs.some((program) => !Bun.which(program))

describe('paths', () => {
  const inApp = (check, more = () => ({}), setup = 'true', env = () => ({})) => {
    const top = folder({ 'app/value': 'good' })
    const root = join(top, 'app')
    writeFiles(top, more(root))
    must(setup, root)
    return expectIsolated({
      top,
      root,
      files: ['value'],
      check: check(root),
      broken: { value: 'evil' },
      env: env(root),
    })
  }

  test.each([
    ['an absolute cd', (root) => `cd ${root} && grep good value`],
    ['a quoted absolute path', (root) => `grep good "${root}/value"`],
    ['a way out and back in', () => 'cd ../app && grep good value'],
    ['a comment at the end', () => 'grep good value # done'],
  ])('%s in the check', (_name, check) => inApp(check))

  test('an absolute path in a script', () =>
    inApp(
      () => './check.sh',
      (root) => ({ 'app/check.sh': `#!/bin/sh\ncd ${root}\ntouch ran\ngrep good value` }),
    ))

  test('an absolute path in a variable', () =>
    inApp(
      () => 'grep good "$APP/value"',
      undefined,
      undefined,
      (root) => ({ APP: root }),
    ))

  test('an absolute link', () => inApp(() => 'grep good link', undefined, 'ln -s "$PWD/value" link'))

  test('a link to a folder outside, which the check writes to', () =>
    inApp(
      () => 'date +%N >> data/log; grep good value',
      () => ({ 'data/log': '' }),
      'ln -s ../data data',
    ))

  test('a sibling that a file names, and that leads back', () =>
    inApp(
      () => 'sh check',
      () => ({ 'app/check': 'sh ../tools/check', 'tools/check': 'cd ../tools; touch ran; grep good ../app/value' }),
    ))

  test('a workspace that is known by a link', async () => {
    const top = folder({ 'real/value': 'good' })
    must('ln -s real alias', top)
    const root = join(top, 'alias')
    const check = `grep good ${root}/value || grep good ${top}/real/value`
    await expectIsolated({ top, root, files: ['value'], check, broken: { value: 'evil' } })
  })
})

describe('Git', () => {
  const COMMIT = `git init -q . && git add -A && ${GIT} commit -qm one && git tag v1`
  const check = `git describe --tags && date +%N > note && git add note && ${GIT} commit -qm x && grep good value`

  test.each([
    ['a repository', 'main', 'true'],
    ['a folder of a repository', 'main/sub', 'true'],
    ['a linked worktree', 'linked', 'git worktree add -q ../linked'],
  ])('%s keeps its state', async (_name, at, setup) => {
    const top = folder({ 'main/value': 'good', 'main/sub/value': 'good' })
    must(`${COMMIT} && ${setup}`, join(top, 'main'))
    await expectIsolated({ top, root: join(top, at), files: ['value'], check, broken: { value: 'evil' } })
  })
})

describe('Node', () => {
  const SOURCE = 'packages/lib/index.js'
  const broken = { [SOURCE]: 'module.exports = 2' }
  /** The packages are installed before the source last changes. */
  function monorepo(files, setup = 'true') {
    const top = folder({
      'package.json': '{"workspaces":["packages/*"]}',
      'packages/lib/package.json': '{"name":"@my/lib","version":"1.0.0"}',
      [SOURCE]: 'module.exports = 1',
      'node_modules/expect/package.json': '{"name":"expect","version":"1.0.0"}',
      'node_modules/expect/index.js': 'module.exports = (value) => process.exit(value - 1)',
      'test.js': "require('expect')(require('@my/lib'))",
      ...files,
    })
    must(`mkdir -p node_modules/@my && ln -s ../../packages/lib node_modules/@my/lib && ${setup}`, top)
    must('find node_modules -exec touch -h -t 202001010000 {} +', top)
    return { top, files: [SOURCE], check: 'node test.js', broken }
  }

  test('a workspace package is the copy’s, and other packages are only linked', async () => {
    const copy = await expectIsolated(monorepo())
    expect(lstatSync(join(copy.root, 'node_modules/expect')).isSymbolicLink()).toBe(true)
  })

  test('a workspace that is one package of the repository', async () => {
    const { top } = monorepo({}, 'git init -q .')
    const made = { files: ['index.js'], check: 'node ../../test.js', broken: { 'index.js': broken[SOURCE] } }
    await expectIsolated({ top, root: join(top, 'packages/lib'), ...made })
  })

  test('an installed package that loads a workspace package', () =>
    expectIsolated(
      monorepo({
        'node_modules/expect/package.json': '{"peerDependencies":{"@my/lib":"*"}}',
        'node_modules/expect/index.js': "module.exports = () => process.exit(require('@my/lib') - 1)",
      }),
    ))

  test('pnpm’s store, and a program in .bin with an absolute path', async () => {
    const store = 'node_modules/.pnpm/run@1.0.0/node_modules/run'
    const made = monorepo(
      { [`${store}/cli.js`]: "require(process.cwd() + '/test.js')" },
      `ln -s ../${store} node_modules`,
    )
    const shim = 'node_modules/.bin/run.sh'
    writeFiles(made.top, { [shim]: `#!/bin/sh\ncd ${made.top}; node node_modules/run/cli.js` })
    must(`touch -t 202001010000 ${shim} node_modules/.bin`, made.top)
    const copy = await expectIsolated({ ...made, check: shim })
    expect(lstatSync(join(copy.root, 'node_modules/.pnpm/run@1.0.0')).isSymbolicLink()).toBe(true)
  })

  test.each([
    ['a cache', 'mkdir -p node_modules/.cache node_modules/.vite; date +%N | tee node_modules/.{cache,vite}/x'],
    ['a package', 'date +%N > node_modules/expect/generated'],
    ['a package, and tidies up', 'touch node_modules/expect/lock; rm node_modules/expect/lock'],
  ])('a check that writes in %s', (_name, write) => expectIsolated({ ...monorepo(), check: `${write}; node test.js` }))

  test('a script that installs', () => {
    const scripts = { pretest: 'npm install --offline --no-audit --no-fund', test: 'node test.js' }
    const manifest = { workspaces: ['packages/*'], dependencies: { expect: '1.0.0' }, scripts }
    return expectIsolated({ ...monorepo({ 'package.json': JSON.stringify(manifest) }), check: 'npm test' })
  })

  test('built files of a source file that is removed', () => {
    const top = folder({ 'src/a.js': '' })
    const check = 'mkdir -p dist; cp src/* dist; node dist/a.js && rm -r dist'
    return expectIsolated({ top, files: ['src/a.js'], check, broken: { 'src/a.js': null } })
  })
})

describe.skipIf(lacks('python3'))('Python', () => {
  const SOURCE = 'src/calc/__init__.py'
  const TEST = 'import calc, other; assert calc.VALUE == 1'
  const finder = (root) => `import sys, importlib.util
MAPPING = {'calc': '${root}/src/calc'}
class Finder:
    def find_spec(name, *rest):
        if name in MAPPING: return importlib.util.spec_from_file_location(name, MAPPING[name] + '/__init__.py')
sys.meta_path.append(Finder)`
  const INSTALLS = {
    'a path file': (root) => ({ 'calc.pth': `${root}/src\n` }),
    'a finder': (root) => ({ 'calc.pth': 'import __editable___calc\n', '__editable___calc.py': finder(root) }),
  }
  function project(venvAt, install = 'a path file') {
    const top = folder({ [`app/${SOURCE}`]: 'VALUE = 1', 'app/test.py': TEST })
    const [root, venv] = [join(top, 'app'), join(top, venvAt)]
    must(`python3 -m venv --without-pip ${venv}`, top)
    const site = must(`echo ${venv}/lib/*/site-packages`, top).trim()
    writeFiles(site, { ...INSTALLS[install](root), 'other/__init__.py': '' })
    writeFiles(venv, { 'bin/run.sh': `#!${venv}/bin/python\n${TEST}` })
    must(`find ${site} -exec touch -t 202001010000 {} +`, top)
    return { top, root, venv, site, files: [SOURCE], broken: { [SOURCE]: 'VALUE = 2' } }
  }

  describe.each(Object.keys(INSTALLS))('an editable install through %s', (install) => {
    test('in .venv, run by a console script', () =>
      expectIsolated({ ...project('app/.venv', install), check: 'PYTHONPATH= .venv/bin/run.sh' }))

    test('in an environment on the PATH, run in isolated mode', () => {
      const made = project('env', install)
      return expectIsolated({
        ...made,
        check: 'python -I test.py',
        env: { PATH: `${made.venv}/bin:${process.env.PATH}` },
      })
    })

    test('in an interpreter that nothing names', () => {
      const made = project('env', install)
      const check = `PYTHONPATH=tests "$(echo ${btoa(made.venv)} | base64 -d)/bin/python" test.py`
      return expectIsolated({ ...made, check })
    })
  })

  test('an environment that its manager finds by the project’s path is handed to it', () => {
    const made = project('store/app-x')
    writeFiles(made.venv, { '.project': made.root })
    const check = `own=$(grep -lx "$PWD" "$WORKON_HOME"/*/.project); "\${VIRTUAL_ENV:-\${own%/*}}/bin/python" test.py`
    const env = { WORKON_HOME: join(made.top, 'store'), VIRTUAL_ENV: '' }
    return expectIsolated({ ...made, check, env })
  })

  test('the project’s own sitecustomize still runs', () => {
    const top = folder({ 'lib/sitecustomize.py': 'VALUE = 1' })
    const check = 'python3 -c "import sitecustomize; assert sitecustomize.VALUE == 1"'
    const broken = { 'lib/sitecustomize.py': 'VALUE = 2' }
    return expectIsolated({ top, files: Object.keys(broken), check, broken, env: { PYTHONPATH: join(top, 'lib') } })
  })
})

describe.skipIf(lacks('cc', 'make'))('C', () => {
  const FILES = {
    'app/main.c': '#include "value.h"\nint main(void) { return VALUE; }',
    'app/value.h': '#define VALUE 0',
  }
  function project(files, setup = 'true') {
    const top = folder({ ...FILES, ...files })
    const root = join(top, 'app')
    must(setup, root)
    return { top, root, files: ['main.c', 'value.h'], broken: { 'value.h': '#define VALUE 1' } }
  }
  const CMAKE = { 'app/CMakeLists.txt': 'cmake_minimum_required(VERSION 3.10)\nproject(a C)\nadd_executable(a main.c)' }

  test('a Makefile that does not list its headers', () =>
    expectIsolated({ ...project({ 'app/Makefile': 'a: main.c\n\tcc -o a main.c' }), check: 'make && ./a' }))

  test.skipIf(lacks('cmake'))('CMake’s build folder, outside the workspace', () => {
    const made = project(CMAKE, 'cmake -B ../out')
    return expectIsolated({ ...made, check: `cmake --build ${made.top}/out && ${made.top}/out/a` })
  })

  test.skipIf(lacks('meson', 'ninja'))('Meson’s build folder', () => {
    const files = { 'app/meson.build': "project('a', 'c')\ntest('a', executable('a', 'main.c'))" }
    return expectIsolated({ ...project(files, 'meson setup build'), check: 'meson test -C build' })
  })
})

describe.skipIf(lacks('cargo'))('Cargo', () => {
  const MANIFEST = '[package]\nname = "a"\nversion = "0.1.0"\nedition = "2021"'

  test('a document that is compiled in', () => {
    const main = 'fn main() { assert!(include_str!("../README.md") == "good") }'
    const top = folder({ 'Cargo.toml': MANIFEST, 'src/main.rs': main, 'README.md': 'good' })
    return expectIsolated({
      top,
      files: ['src/main.rs'],
      check: 'cargo run --offline',
      broken: { 'README.md': 'evil' },
    })
  })

  test.each([
    ['its own target', () => ({})],
    ['a shared target in a variable', (shared) => ({ env: { CARGO_TARGET_DIR: shared } })],
    ['a shared target in the check', (shared) => ({ check: `cargo run --offline --target-dir ${shared}` })],
    ['a shared target in the person’s configuration', (shared) => ({ env: { CARGO_HOME: `${shared}/../../home` } })],
  ])('%s', async (_name, choose) => {
    const base = folder({
      'work/app/Cargo.toml': MANIFEST,
      'work/app/src/main.rs': 'fn main() { assert!(1 == 1) }',
      'work/shared/.keep': '',
      'home/config.toml': '[build]\ntarget-dir = "work/shared"',
    })
    const top = join(base, 'work')
    const made = { files: ['src/main.rs'], broken: { 'src/main.rs': 'fn main() { assert!(1 == 2) }' } }
    await expectIsolated({ top, root: `${top}/app`, check: 'cargo run --offline', ...made, ...choose(`${top}/shared`) })
  })
})

test.skipIf(lacks('go'))('Go builds a replaced sibling with a cache of the copy’s', () => {
  const top = folder({
    'app/go.mod': 'module app\ngo 1.18\nrequire lib v0.0.0\nreplace lib => ../lib\n',
    'app/main.go': 'package app\nimport "lib"\nvar _ [lib.One - 1]int\n',
    'lib/go.mod': 'module lib\ngo 1.18\n',
    'lib/lib.go': 'package lib\nconst One = 1\n',
  })
  const broken = { 'main.go': 'package app\nimport "lib"\nvar _ [lib.One - 2]int\n' }
  const env = { GOCACHE: join(top, 'cache'), GOPROXY: 'off' }
  return expectIsolated({ top, root: join(top, 'app'), files: ['main.go'], check: 'go build', broken, env })
})
