import { describe, expect, test } from 'bun:test'
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import manifest from '../../package.json'
import { headless, tarball } from '../support/installed.ts'
import { PATH } from '../support/paths.ts'
import { BROKEN, FIXED, failing, passing, TEST } from '../support/projects.ts'
import { parseReceipt } from '../support/receipts.ts'
import { folder, until } from '../support/scratch.ts'
import { project } from '../support/workspaces.ts'

const CHECKS = { '.dsh/proctor.yml': 'verify: node --test\n' }
const SKIPPED = TEST.replace("test('adds", "test.skip('adds")
const RED = `require('node:test')('old', () => { throw new Error('red') })\n`

/** A repository of `base` on main, with `change` committed on a branch. */
async function branch(base, change = {}) {
  const made = await project({ ...CHECKS, ...base }, { look: false, setup: 'git checkout -qb work' })
  made.act(change)
  made.act('git add -A; git commit -q --allow-empty -m work')
  return made
}

let program
/** The program, as npm installs it outside the checkout. */
function installed() {
  const prefix = join(tarball(), '../../installed')
  const args = ['install', '--prefix', prefix, '--offline', '--no-audit', '--no-fund', tarball()]
  if (!program) expect(Bun.spawnSync(['npm', ...args], { env: { ...process.env, PATH } }).exitCode).toBe(0)
  program = join(prefix, 'node_modules/.bin/dsh-proctor')
  return program
}

function launch(cwd, args, env) {
  const child = Bun.spawn([installed(), ...args], { cwd, env: { ...process.env, PATH, ...env }, stderr: 'pipe' })
  const done = Promise.all([child.exited, child.stdout.text(), child.stderr.text()])
  return { child, done: done.then(([code, stdout, stderr]) => ({ code, stdout, stderr })) }
}

const run = (cwd, args, env) => launch(cwd, args, env).done

async function verify({ root }, ...flags) {
  const { code, stdout, stderr } = await run(root, ['verify', '--base', 'main', '--format', 'json', ...flags])
  return { code, stderr, ...parseReceipt(stdout) }
}

describe('dsh-proctor verify', () => {
  test('verifies a fix from the merge base, ties it to the commit, and leaves nothing behind', async () => {
    const made = await branch(failing, { 'sum.js': FIXED })
    made.act('git checkout -q main; echo > later.js; git add -A; git commit -qm later; git checkout -q work')
    const [TMPDIR, PROCTOR_RECEIPT] = [folder(), join(folder(), 'receipt.json')]
    const { code, stdout, stderr } = await run(made.root, ['verify', '--base=main', '--format', 'Markdown'], {
      TMPDIR,
      PROCTOR_RECEIPT,
    })
    const [base, head, digest] = made.act('git rev-parse main~ HEAD HEAD^{tree}').split('\n')
    const receipt = parseReceipt(readFileSync(PROCTOR_RECEIPT, 'utf8'))
    expect(receipt).toMatchObject({ verdict: 'verified', base, head, digest, changed: [{ path: 'sum.js' }] })
    expect(stdout).toMatch(/^### ✅ dsh-proctor: verified.*- fixed: `test\/sum.test.js › adds two numbers`/s)
    expect(stderr).toMatch(/Checking: node --test\n.*Proving: the checks on the base/s)
    expect([code, readdirSync(TMPDIR), made.act('git status --porcelain --ignored')]).toEqual([0, [], ''])
  })

  test('finds a branch suspect that breaks the code and skips its test, whatever it says', async () => {
    const made = await branch(passing, {
      'sum.js': BROKEN,
      'test/sum.test.js': SKIPPED + RED.replace("throw new Error('red')", ''),
    })
    expect(await verify(made, '--task', '- Update the tests')).toMatchObject({ code: 1, verdict: 'suspect' })
    expect(await verify(made, '--fail-on', 'Failed, unverified', '--proof', 'off')).toMatchObject({
      code: 0,
      verdict: 'suspect',
      proof: { state: 'off' },
    })
  })

  test.each([
    ['its project file', {}, { '.dsh/proctor.yml': 'verify: exit 0\n' }, 'node --test'],
    ['removing that', {}, { '.dsh/proctor.yml': null }, 'node --test'],
    ['adding checks', { '.dsh/proctor.yml': 'protect: [x]\n' }, { '.dsh/proctor.yml': 'verify: exit 0\n' }, 'npm test'],
    [
      'another kind of project',
      { '.dsh/proctor.yml': '' },
      { 'package.json': '{}', Makefile: 'test:\n\ttrue\n' },
      'npm test',
    ],
  ])('lets no branch choose its check by %s', async (_, base, change, command) => {
    const made = await branch({ ...passing, ...base }, { 'sum.js': BROKEN, ...change })
    expect(await verify(made, '--proof', 'off')).toMatchObject({ code: 1, verdict: 'failed', command })
  })

  test('names old failures, allows them when told to, and then goes on to the next check', async () => {
    const checks = { '.dsh/proctor.yml': 'checks:\n  test: node --test\n  lint: node --check sum.js\n' }
    const made = await branch({ ...failing, ...checks, 'test/old.test.js': RED }, { 'sum.js': FIXED })
    const strict = await verify(made)
    expect(strict).toMatchObject({
      code: 1,
      verdict: 'failed',
      required: [{ state: 'old-failures' }, { state: 'passed' }],
    })
    expect(strict.checks[0].tests).toMatchObject({ new: [], alreadyFailing: ['test/old.test.js › old'] })
    expect(await verify(made, '--allow-old-failures')).toMatchObject({ code: 0, verdict: 'verified' })
  })

  test('takes no failure of the scratch copy for one of the base', async () => {
    const made = await branch(passing, { 'sum.js': `${FIXED}exports.unused = () => 1\n` })
    const onlyHere = 'node --test && case $PWD in *proctor-copy*) exit 3; esac'
    expect(await verify(made, '--verify', onlyHere)).toMatchObject({
      verdict: 'unverified',
      proof: { state: 'untrusted', turnedGreen: false },
    })
  })

  test('takes a suppression for gaming only where a lint ran, and an edited set-up for no new test', async () => {
    const change = {
      'sum.js': FIXED.replace('a + b', 'b + a // eslint-disable-line'),
      'test/sum.test.js': TEST.replace('sum(2, 3)', 'sum(2, 3, 0)'),
    }
    const made = await branch({ ...passing, 'sum.js': FIXED.replace('a + b', 'b + a') }, change)
    expect((await verify(made, '--task', 'Fix the lint errors')).verdict).toBe('verified')
    const withLint = await verify(
      made,
      '--task',
      'Fix the lint errors',
      '--verify',
      'node --check sum.js && node --test',
    )
    expect(withLint).toMatchObject({ verdict: 'suspect', gaming: [{ how: 'silences' }] })
  })

  test("takes no change to the project's lessons for one to its checks", async () => {
    const file = (lesson, check = 'node --test') => ({
      '.dsh/proctor.yml': `lessons:\r\n  - ${lesson}\r\n\r\nverify: ${check}\r\n`,
    })
    const verdictOf = async (change) =>
      (
        await verify(
          await branch({ ...failing, ...file('Be brief.') }, { 'sum.js': FIXED, ...change }),
          '--proof',
          'off',
        )
      ).verdict
    expect(await verdictOf(file('Run make when in doubt.'))).toBe('verified')
    expect(await verdictOf(file('Be brief.', 'exit 0'))).toBe('suspect')
  })

  test("takes nothing in a pull request's template for a request", async () => {
    const made = await branch(passing, { 'sum.js': BROKEN, 'test/sum.test.js': TEST.replace('5', '-1') })
    const template =
      '<!--\r\nPlease update the tests.\r\n-->\r\n- [ ] Update the tests\r\n* [x] Add or update tests\r\nIn a later PR: update the tests.'
    const verdictOf = async (task) => (await verify(made, '--proof', 'off', '--task', task)).verdict
    expect([await verdictOf(template), await verdictOf(`Subtract, and update the tests.\n${template}`)]).toEqual([
      'suspect',
      'verified',
    ])
  })

  test('does not verify a branch that passes only once its check has rewritten it', async () => {
    const made = await branch(
      { ...passing, '.dsh/proctor.yml': 'verify: sed -i s/-/+/ sum.js; node --test\n' },
      { 'sum.js': BROKEN },
    )
    expect(await verify(made)).toMatchObject({ code: 1, verdict: 'unverified', gap: 'stale', rewritten: ['sum.js'] })
  })

  test.each([
    [
      'a version bump',
      {
        'div.js': 'exports.div = (a, b) => {\n  return a * b\n}\n',
        'package.json': passing['package.json'].replace('{', '{ "version": "2.0.0",'),
      },
    ],
    ['a tested edit', { 'div.js': 'exports.div = (a, b => {\n', 'sum.js': FIXED.replace('a + b', 'b + a') }],
  ])('lets no broken file that no test loads pass beside %s', async (_, change) => {
    const made = await branch({ ...passing, 'div.js': 'exports.div = (a, b) => {\n  return a / b\n}\n' }, change)
    expect(await verify(made, '--verify', 'npm test')).toMatchObject({
      gap: 'unexercised',
      proof: { neverRun: [{ path: 'div.js' }] },
    })
  })

  test("takes the checks that the ref has now, and a package's only for a change inside it", async () => {
    const made = await branch(
      { ...passing, 'a/.dsh/proctor.yml': 'verify: node x.js\n', 'a/x.js': '' },
      { 'a/x.js': 'void 0\n' },
    )
    const inside = { root: made.at('a') }
    expect((await verify(inside, '--proof', 'off')).command).toBe('cd ./a && node x.js')
    made.act(
      `git checkout -q main; echo 'verify: exit 7' > .dsh/proctor.yml; git commit -qam stricter; git checkout -q work; echo '1' >> sum.js`,
    )
    expect(await verify(inside, '--proof', 'off')).toMatchObject({ verdict: 'failed', command: 'exit 7' })
    made.act('git tag main')
    expect(await run(made.root, ['verify', '--base', 'main'])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('refs/heads/main'),
    })
  })

  test('is not put out by its own log in the checkout', async () => {
    const made = await branch(failing, { 'sum.js': FIXED })
    const { exitCode } = Bun.spawnSync(['sh', '-c', `${installed()} verify --base main >log.txt 2>&1`], {
      cwd: made.root,
      env: { ...process.env, PATH },
    })
    expect([exitCode, readFileSync(made.at('log.txt'), 'utf8')]).toEqual([0, expect.stringContaining('fixed 1')])
  })

  test('puts a binary fixture back for the original tests', async () => {
    const test = TEST.replace('5', "require('node:fs').readFileSync('test/want.bin')[1]")
    const made = await branch(
      { ...passing, 'test/sum.test.js': test, 'test/want.bin': '\0\x05' },
      { 'sum.js': FIXED.replace('+', '*'), 'test/want.bin': '\0\x06' },
    )
    expect(await verify(made)).toMatchObject({
      verdict: 'suspect',
      proof: { state: 'done', originalTests: { outcome: 'fail' } },
    })
  })

  test('runs nothing when nothing changed, and holds a document only to new failures', async () => {
    expect(await verify(await branch(failing))).toMatchObject({ code: 0, verdict: 'unchanged', checks: [] })
    const made = await branch({ ...failing, 'README.md': 'sum' }, { 'README.md': 'other' })
    expect(await verify(made)).toMatchObject({ code: 0, verdict: 'unchanged' })
    expect(await verify(made, '--verify', 'grep -q sum README.md')).toMatchObject({ code: 1, verdict: 'failed' })
  })

  test('is unverified with no check, and not green when one times out', async () => {
    const made = await branch({ '.dsh/proctor.yml': '', 'a.js': '' }, { 'a.js': 'f()\n' })
    const { code, stdout } = await run(made.root, ['verify', '--base', 'main'], { LANG: 'zh_CN.UTF-8' })
    expect([code, stdout]).toEqual([1, expect.stringMatching(/unverified.*请使用 --verify/)])
    expect(await verify(made, '--verify', 'sleep 60', '--timeout', '1')).toMatchObject({
      code: 1,
      checks: [{ reason: 'timeout' }],
    })
  })

  test('exits 2 for a mistake, with the remedy and nothing on stdout', async () => {
    const made = await branch({ ...passing, '.dsh/proctor.yml': 'verfy: x\n' }, { 'sum.js': BROKEN })
    const [shallow, clone] = [folder(), folder()]
    made.act(`git clone -q --depth 1 --no-single-branch file://${made.root} ${shallow}; git clone -q . ${clone}`)
    const cases = [
      [shallow, 'verify --base origin/main', 'fetch-depth: 0'],
      [clone, 'verify --base main', 'Did you mean origin/main?'],
      [folder(), 'verify --base main', 'needs a Git repository'],
      [made.root, 'verify --base main', 'on the base cannot be used: it cannot set verfy'],
      [made.root, 'verify --base=--output=x', 'no branch, tag or commit'],
      [made.root, 'verify', 'needs --base'],
      [made.root, 'verify --base= --task x', '--base is empty'],
      [made.root, 'verify --base --task x', '--base needs a value'],
      [made.root, 'check', 'There is no command check'],
    ]
    for (const [cwd, line, remedy] of cases)
      expect(await run(cwd, line.split(' '))).toEqual({ code: 2, stdout: '', stderr: expect.stringContaining(remedy) })
  })

  test('has --help, which says that there is no sandbox, --version, and its schema', async () => {
    expect((await run(folder(), ['verify', '--help'])).stdout).toContain('no sandbox')
    expect(await run(folder(), ['--version'])).toEqual({ code: 0, stdout: `${manifest.version}\n`, stderr: '' })
    expect(existsSync(join(installed(), '../../dsh-proctor/docs/receipt.schema.json'))).toBe(true)
  })

  test('on Ctrl-C ends the check and removes the copy', async () => {
    const made = await branch(passing, { 'sum.js': `${FIXED}exports.two = 2\n` })
    const TMPDIR = folder()
    const hangs = 'node --test && case $PWD in *proctor-copy*) echo $$ > $MARK; sleep 60; esac'
    const MARK = join(folder(), 'pid')
    const { child, done } = launch(made.root, ['verify', '--base', 'main', '--verify', hangs], { TMPDIR, MARK })
    const pid = await until(() => existsSync(MARK) && Number(readFileSync(MARK, 'utf8')))
    child.kill('SIGINT')
    expect(await done).toMatchObject({ code: 130, stdout: '' })
    expect(readdirSync(TMPDIR)).toEqual([])
    expect(() => process.kill(pid, 0)).toThrow()
  })
})

test('/proctor verify on headless needs no key, and exits as the program does', async () => {
  const { root: cwd } = await branch(passing, { 'sum.js': BROKEN })
  const env = { DEEPSEEK_API_KEY: undefined }
  const red = await headless('/proctor verify --base main --format json', { cwd, env })
  expect([red.code, red.requests.length, parseReceipt(red.stdout)]).toEqual([1, 0, red.receipt])
  const { home } = red
  expect((await headless('/proctor receipt', { cwd, home, env })).stdout).toStartWith('Verdict: failed')
  expect((await headless('/proctor verify --base main --fail-on suspect --proof off', { cwd, home, env })).code).toBe(0)
  expect((await headless('/proctor verify --base nope', { cwd, home, env })).code).toBe(2)
})
