import { expect, test } from 'bun:test'
import {
  fileKind,
  isCredential,
  isDocument,
  isSkippedFolder,
  isSource,
  kindOfTracked,
} from '../../../features/_kit/base/files.ts'

const KINDS = {
  source: `main.py src/log.ts src/logs/writer.ts src/build/plan.ts requirements.txt requirements/dev.txt config.yml
    src/contest.py src/latest.js lib/history.js Dockerfile patches/left-pad.patch public/logo.png src/Protest.java
    src/changelog.ts package-lock.json .storybook/main.js .cargo/config.toml .github/labels.yml .tool/run.sh
    .changeset/config.json .worktrees/grace/data.json`,
  test: `test/a.js src/a.test.ts src/a.spec.tsx pkg/a_test.go test_sum.py spec/a_spec.rb src/test/java/A.java
    AppTests/View.swift src/SumTest.php tests/fixtures/page.md tests/expected.txt pkg/testdata/run.log
    src/__snapshots__/a.js.snap`,
  config: `package.json web/package.json pytest.ini tests/conftest.py Makefile jest.config.js vitest.e2e.config.ts
    tsconfig.build.json .github/workflows/ci.yml .gitlab-ci.yml CMakeLists.txt phpunit.xml.dist run_tests.sh`,
  document: `README.md ReadMe.MD CHANGELOG LICENSE notes.txt docs/guide.rst docs/shot.png tests/README.md
    specs/plan/zoom.md app/specs/plan/zoom.md 说明.md .taskboard/state.json .beads/issues.jsonl`,
  noise: `out.log app.log.1 a.py.bak a.py.orig fix.patch a.js~ .a.js.swp .DS_Store src/__pycache__/a.pyc dist/a.js
    target/debug/app web/node_modules/x/package.json app.egg-info/PKG-INFO a.out tests/run.log`,
}

for (const [kind, paths] of Object.entries(KINDS)) {
  test.each(paths.split(/\s+/))(`fileKind() calls %s ${kind}`, (path) => expect(fileKind(path)).toBe(kind))
}

test.each(['reproduce_issue.py', 'debug_x.js', 'test_fix.py', 'verify_fix.sh', 'tmp.py', 'repro/conf.py'])(
  'isSource() takes %s for scratch only when it is new',
  (path) => expect([isSource(path, 'added'), isSource(path, 'edited')]).toEqual([false, true]),
)

test.each(['main.py', 'hello.js', 'test_sum.py', 'debugger.py', 'template.js', 'src/debug_view.ts', 'package.json'])(
  'isSource() counts a new %s',
  (path) => expect(isSource(path, 'added')).toBe(true),
)

test('isSource() never counts documents or noise', () => {
  expect([isSource('README.md', 'edited'), isSource('out.log', 'deleted')]).toEqual([false, false])
})

test('isSkippedFolder() skips caches and dependencies, but no name that source may have', () => {
  expect(['.git', 'node_modules', '__pycache__', '.venv'].every(isSkippedFolder)).toBe(true)
  expect(['src', 'build', 'logs', '.github', 'env'].some(isSkippedFolder)).toBe(false)
})

test.each([
  ['coverage/core.js', 'source'],
  ['coverage/core.test.js', 'test'],
  ['dist/package.json', 'config'],
  ['tests/run.log', 'test'],
  ['logs/README.md', 'document'],
  ['.idea/workspace.xml', 'document'],
])('kindOfTracked() calls %s %s, though it is noise when untracked', (path, kind) => {
  expect([kindOfTracked(path), fileKind(path)]).toEqual([kind, 'noise'])
})

test('isCredential() knows files that hold secrets from code that handles them', () => {
  const held = '.env .envrc api/.env.production prod.env .netrc .ssh/config tls.PEM id_ed25519 client_secret_1.json'
  expect(held.split(' ').filter((path) => !isCredential(path))).toEqual([])
  expect(
    ['src/secrets.ts', 'tests/token.test.js', 'env.py', 'package.json'].filter((path) => isCredential(path)),
  ).toEqual([])
  expect(isCredential('deploy', Buffer.from('-----BEGIN RSA PRIVATE KEY-----'))).toBe(true)
})

test('isDocument() is a quick way to the same answer as kindOfTracked()', () => {
  const folders = ['', 'docs/', 'tests/', 'tests/fixtures/', '.tool/', '.github/workflows/', 'requirements/', 'a.md/']
  const names = ['README', 'a.MD', 'a.txt', 'a.png', 'a.json', 'a.ts', 'a.log', '.gitignore', 'CMakeLists.txt', 'a']
  const paths = folders.flatMap((folder) => names.map((name) => folder + name))
  expect(paths.filter(isDocument)).toEqual(paths.filter((path) => kindOfTracked(path) === 'document'))
})
