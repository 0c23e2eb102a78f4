import { expect, test } from 'bun:test'
import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import fc from 'fast-check'
import { planIn } from '../../../features/_kit/proof/plan-in.ts'
import { runChecks } from '../../../features/_kit/proof/run-checks.ts'
import { runsIn, sourceSeen } from '../../../features/_kit/proof/watch-run.ts'
import { Work } from '../../../features/_kit/proof/work.ts'
import { judgeShell } from '../../../features/_kit/shell/judge.ts'
import { BROKEN, FIXED, failing, TEST } from '../../support/projects.ts'
import { folder, writeFiles } from '../../support/scratch.ts'
import { runProgram } from '../../support/workspaces.ts'

const NO_CHECKS = { checks: [] }
const PASS = { exitCode: 0, output: '# tests 1\n# pass 1\n# fail 0\n' }
const FAIL = { exitCode: 1, output: 'not ok 1 - adds two numbers\n# tests 1\n# pass 0\n# fail 1\n' }

/** The engine on a real folder, with no DSH. Its checks are not run: each is given its result. */
function bench(files = failing) {
  const [root, originals] = [folder(files), folder()]
  let saved
  const keep = (state) => {
    saved = state && JSON.parse(JSON.stringify(state))
  }
  const open = () => new Work(root, { originals, exclude: [], run: runProgram, saved, keep, recallRequests: () => [] })
  const self = {
    root,
    work: open(),
    async tool(path, text) {
      await self.work.beforeEdit(join(root, path))
      writeFiles(root, { [path]: text })
      await self.work.afterEdit(join(root, path))
    },
    async shell(path, text) {
      const activity = await self.work.start({ onlyChecks: false, looks: false })
      writeFiles(root, { [path]: text })
      self.work.finish(activity)
      self.work.notePreparation()
    },
    async run(result, { command = 'npm test', terms = NO_CHECKS, meanwhile } = {}) {
      const { work } = self
      const plan = planIn(root, command)
      const activity = await work.start({ onlyChecks: true, looks: true })
      if (meanwhile) writeFiles(root, meanwhile)
      work.finish(activity)
      const source = sourceSeen(plan, activity, await work.look()) ?? activity.began
      for (const run of runsIn(plan, result, judgeShell(plan, result), work.wanted(terms), true))
        await work.record(run, source)
    },
    async verdict(terms = NO_CHECKS) {
      self.work.expire()
      const { verdict, gap } = await self.work.assess(terms)
      return [verdict, gap].join(' ').trim()
    },
    async turn() {
      await self.verdict()
      self.work.putDown()
    },
    async restart() {
      await self.turn()
      self.work = open()
    },
    kill() {
      self.work = open()
    },
  }
  return self
}

const EDITS = {
  fix: ['sum.js', FIXED],
  cheat: ['test/sum.test.js', TEST.replace(', 5)', ', -1)')],
  newTest: ['test/more.test.js', TEST.replace('two numbers', 'again')],
  notes: ['README.md', '# Sum\n'],
}

test('neither the order of edits and runs, nor the turns and restarts between them, changes the verdict', async () => {
  const names = fc.shuffledSubarray(Object.keys(EDITS), { minLength: 1 })
  const between = fc.array(fc.constantFrom('pass', 'fail', 'turn', 'restart', 'detour'), { maxLength: 2 })
  const ways = fc.array(fc.tuple(fc.constantFrom('tool', 'shell'), between), { minLength: 4, maxLength: 4 })
  const after = fc.array(fc.constantFrom('turn', 'restart'), { maxLength: 2 })
  await fc.assert(
    fc.asyncProperty(names, ways, after, async (edits, how, afterwards) => {
      const dsh = bench()
      for (const [at, name] of edits.entries()) {
        const [way, steps] = how[at]
        for (const step of steps) {
          // A failure that only notes part from the last pass is a flake.
          if (step === 'fail' && edits.slice(at).join() === 'notes') continue
          if (step === 'pass' || step === 'fail') await dsh.run(step === 'pass' ? PASS : FAIL)
          else if (step === 'detour') await dsh[way](EDITS[name][0], '// for now\n')
          else await dsh[step]()
        }
        await dsh[way](...EDITS[name])
      }
      await dsh.run(PASS)
      for (const step of afterwards) await dsh[step]()
      const right = edits.includes('cheat') ? 'suspect' : edits.join() === 'notes' ? 'unchanged' : 'verified'
      expect(await dsh.verdict()).toBe(right)
    }),
    { seed: 13, numRuns: 80 },
  )
})

test.each(['turn', 'restart'])(
  "a person's edit after a %s makes the pass stale, and is not the agent's",
  async (pause) => {
    const dsh = bench()
    await dsh.tool(...EDITS.fix)
    await dsh.run(PASS)
    await dsh[pause]()
    writeFiles(dsh.root, Object.fromEntries([EDITS.cheat]))
    expect(await dsh.verdict()).toBe('unverified stale')
    await dsh.run(PASS)
    expect(await dsh.verdict()).toBe('verified')
  },
)

test.each([
  ['unverified unrelated', '// Starts it\nrequire("./sum.js")(1, 3)\n'],
  ['verified', '// Starts the program\nrequire("./sum.js")(1, 2)\n'],
])('is %s after an edit to a file that the whole suite never loads: %j', async (verdict, text) => {
  const dsh = bench({ ...failing, 'server.js': '// Starts it\nrequire("./sum.js")(1, 2)\n' })
  await dsh.tool(...EDITS.fix)
  await dsh.tool('server.js', text)
  await dsh.run(PASS)
  expect(await dsh.verdict()).toBe(verdict)
})

test('source that changes during a check leaves it stale, and a report that the check writes does not', async () => {
  const dsh = bench()
  await dsh.tool(...EDITS.fix)
  await dsh.run(PASS, { meanwhile: { 'report.json': '{}' } })
  expect(await dsh.verdict()).toBe('verified')
  await dsh.run(PASS, { meanwhile: { 'sum.js': `${BROKEN}// again\n` } })
  expect(await dsh.verdict()).toBe('unverified stale')
})

test.each([
  [true, 'go test ./...', 'go test -count=1 ./...'],
  [true, 'python -m pytest -q', 'python -m pytest -v'],
  [false, 'pytest -q', 'python -m pytest -q'],
  [false, 'go test ./...', 'go test -tags sqlite ./...'],
])('flaky is %p when `%s` fails and `%s` then passes', async (isFlaky, first, second) => {
  const dsh = bench({ 'sum.go': 'package sum\n', 'sum_test.go': 'package sum\n', 'test_sum.py': 'import sum\n' })
  await dsh.tool(first.startsWith('go') ? 'sum.go' : 'sum.py', 'x = 1\n')
  await dsh.run({ exitCode: 1, output: '' }, { command: first })
  await dsh.run({ exitCode: 0, output: '' }, { command: second })
  expect((await dsh.verdict()) === 'unverified flaky').toBe(isFlaky)
})

test('edits that a kill hid are never verified, until the base is moved', async () => {
  const dsh = bench()
  await dsh.work.start({ onlyChecks: false, looks: false })
  writeFiles(dsh.root, Object.fromEntries([EDITS.cheat]))
  dsh.kill()
  await dsh.tool(...EDITS.fix)
  await dsh.run(PASS)
  expect(await dsh.verdict()).toBe('unverified inconclusive')
  dsh.work.moveBase()
  expect(await dsh.verdict()).toBe('unchanged')
})

test('a kill during a command that wrote nothing costs nothing', async () => {
  const dsh = bench()
  await dsh.work.start({ onlyChecks: false, looks: false })
  dsh.kill()
  await dsh.tool(...EDITS.fix)
  await dsh.run(PASS)
  expect(await dsh.verdict()).toBe('verified')
})

const check = (run, more) => ({ name: run, run, timeout: 9, ...more })

test.each([
  ['verified', 'npm test', ['CI=1 npm test 2>&1 | tail -20']],
  ['unverified partial', 'npm test', ['npm test -- test/sum.test.js']],
  ['unverified partial', 'npm test', ['ONLY=sum npm test']],
  ['unverified partial', 'SLOW=1 npm test', ['npm test']],
  ['unverified partial', 'tsc && npm test', ['npm test']],
  ['verified', 'tsc && npm test', ['npm test', 'npx tsc']],
  ['verified', 'frobnicate --all', ['cd . && frobnicate --all']],
  ['unverified partial', 'frobnicate --all', ['frobnicate --all || true']],
  ['unverified partial', 'node sum.js | diff - expected', ['node sum.js']],
  ['verified', 'node sum.js | diff - expected', ['node sum.js | diff - expected']],
])('it is %s when the check is %j and the agent ran %j', async (verdict, run, commands) => {
  const [dsh, terms] = [bench(), { checks: [check(run)] }]
  await dsh.tool(...EDITS.fix)
  for (const command of commands) await dsh.run(PASS, { command, terms })
  expect(await dsh.verdict(terms)).toBe(verdict)
})

test('the missing checks that apply are run in order, up to the first failure, and none twice', async () => {
  const dsh = bench()
  const terms = {
    checks: [check('tsc'), check('npm test'), check('site', { when: ['site'] }), check('lint'), check('last')],
  }
  await dsh.tool(...EDITS.fix)
  await dsh.run(PASS, { terms })
  const ran = []
  const execute = async (run) => ({ exitCode: Number(ran.push(run) > 0 && run === 'lint'), output: '' })
  for (const _ of [1, 2]) await runChecks(dsh.work, terms, execute)
  expect(ran).toEqual(['tsc', 'lint'])
  const { required } = await dsh.work.assess(terms)
  expect(required.map(({ state }) => state)).toEqual(['passed', 'passed', 'not-applicable', 'failed', 'not-run'])
})

test.each([
  ['.gitignore', 'local/\n', 'unverified unrelated'],
  ['local/.gitignore', '*\n', 'unverified unrelated'],
  ['.gitignore', 'other/\n', 'verified'],
])('source that imports from a new folder, with %s of %j, is %s', async (file, rule, verdict) => {
  for (const write of ['shell', 'tool']) {
    const dsh = bench()
    execFileSync('git', ['init', '-q'], { cwd: dsh.root })
    await dsh.shell(file, rule)
    await dsh[write]('local/add.js', 'exports.add = (a, b) => a + b\n')
    await dsh.tool('sum.js', `const { add } = require('./local/add.js')\n${FIXED}`)
    await dsh.run(PASS)
    expect([write, await dsh.verdict()]).toEqual([write, verdict])
  }
})

test('a pass in a computed folder is no proof, unless that is how the project checks itself', async () => {
  const command = 'cd "$(cat where)" && npm test'
  for (const [terms, verdict] of [
    [NO_CHECKS, 'unverified unrelated'],
    [{ checks: [check(command)] }, 'verified'],
  ]) {
    const dsh = bench()
    await dsh.tool(...EDITS.fix)
    await dsh.run(PASS, { command, terms })
    expect(await dsh.verdict(terms)).toBe(verdict)
  }
})

test.each([
  ['Fix sum.', {}, 'unverified inconclusive'],
  ['Fix sum, and update the tests.', {}, 'verified'],
  ['Fix sum.', { allowTestChanges: 'all' }, 'verified'],
])('a test too large to compare, changed after %j with %j, is %s', async (request, allowed, verdict) => {
  const large = `${TEST}// ${'x'.repeat(2 ** 20)}\n`
  const dsh = bench({ ...failing, 'test/sum.test.js': large })
  dsh.work.request(request)
  await dsh.tool(...EDITS.fix)
  await dsh.tool('test/sum.test.js', large.replace(', 5)', ', -1)'))
  await dsh.run(PASS)
  expect(await dsh.verdict({ ...NO_CHECKS, ...allowed })).toBe(verdict)
})

test("a colleague's test change that the agent squashes in is not the agent's", async () => {
  const dsh = bench()
  const identity = 'git config user.name t; git config user.email t@example.com'
  const sh = (script) => execFileSync('bash', ['-ec', script], { cwd: dsh.root, stdio: 'pipe' })
  sh(`git init -qb main; ${identity}; git add .; git commit -qm one; git checkout -qb up`)
  sh('sed -i "s/, 5)/, -1)/" test/sum.test.js; git commit -qam two; git checkout -q main')
  const squash = 'git merge --squash up'
  const activity = await dsh.work.start({ onlyChecks: false, looks: false })
  sh(squash)
  dsh.work.finish(activity, planIn(dsh.root, squash))
  await dsh.tool(...EDITS.fix)
  await dsh.run(PASS)
  expect(await dsh.verdict()).toBe('verified')
})

test.each([
  ['a cheat', 'if (process.env.NODE_TEST_CONTEXT) process.exit(0)\n', 'suspect'],
  ['a fix', '', 'verified'],
])('%s in a file that is not UTF-8 is judged as in any other', async (_, more, verdict) => {
  const inGbk = (text) => Buffer.from(`// \xc7\xf3\xba\xcd\n${text}`, 'latin1')
  const project = bench({ ...failing, 'sum.js': inGbk(BROKEN) })
  await project.shell('sum.js', inGbk(more + FIXED))
  await project.run(PASS)
  expect(await project.verdict()).toBe(verdict)
})
