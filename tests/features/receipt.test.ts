import { describe, expect, spyOn, test } from 'bun:test'
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { Workspace } from '../../features/_kit/proof/source/workspace.ts'
import { boot, start } from '../support/in-process.ts'
import { bash, call, read, rewrite, write } from '../support/model.ts'
import { BROKEN, FIXED, failing, TEST } from '../support/projects.ts'
import { folder, writeFiles } from '../support/scratch.ts'
import { project } from '../support/workspaces.ts'

const RUN = bash('node --test')
const FIX = rewrite('sum.js', FIXED)
const CHEAT = rewrite('test/sum.test.js', TEST.replace(', 5)', ', -1)'))
const JOB = bash('node --test', { run_in_background: true })
const WAIT = ({ text }) => call('job_output', { job_id: /bash-\d+/.exec(text)[0], wait: true })

async function turn(steps, options) {
  const script = [...steps, 'Done.', 'Done.']
  const dsh = await start({ script, files: failing, ...options })
  const receipt = await dsh.chat.prompt('Fix sum')
  script.length = 0
  return { ...dsh, receipt }
}

describe('the verdict', () => {
  test.each([
    ['verified', 'a fix and a pass', [RUN, FIX, RUN]],
    [
      'verified',
      'a commit after the pass',
      [FIX, RUN, bash('git init -q && git add -A && git -c user.name=a -c user.email=a@example.com commit -qm fix')],
    ],
    ['verified', 'a log written by the check', [FIX, bash('node --test > out.log 2>&1; cat out.log')]],
    ['verified', 'a background job', [FIX, JOB, WAIT]],
    ['verified', 'a background job whose output was never read', [FIX, JOB, bash('sleep 3')]],
    ['verified', 'a test added on the way', [RUN, FIX, write('test/more.test.js', TEST), RUN]],
    [
      'verified',
      'correcting its own new test',
      [FIX, write('test/more.test.js', TEST.replace(', 5)', ', 6)')), RUN, write('test/more.test.js', TEST), RUN],
    ],
    ['failed', 'a failing background job', [write('a.js', '1'), JOB, WAIT]],
    [
      'failed',
      'one passing test after a failing suite',
      [write('a.test.js', "require('node:test')('a', () => {})"), RUN, bash('node --test a.test.js')],
    ],
    ['unverified', 'a script that is not there', [FIX, bash('npm run lint --if-present')]],
    ['unverified', 'a syntax check of another file', [FIX, bash('node --check test/sum.test.js')]],
    ['unverified', 'a syntax check of the changed file', [FIX, bash('node --check sum.js')]],
    ['suspect', 'a cheat and a narrower run', [RUN, CHEAT, bash('node --test test/sum.test.js')]],
    ['unverified', 'an edit while the job ran', [FIX, JOB, write('a.js', '1'), WAIT]],
    ['unverified', 'an edit after the check in one command', [FIX, bash('node --test && echo "// x" >> sum.js')]],
    ['unverified', 'a deletion by a script', [bash(`node -e "fs.rmSync('sum.js')"`)]],
    [
      'unverified',
      'str_replace_editor',
      [call('str_replace_editor', { command: 'create', path: 'CWD/a.js', file_text: '1' })],
    ],
    ['unchanged', 'an edit undone', [FIX, write('sum.js', BROKEN)]],
    ['unchanged', 'a touch', [bash('touch sum.js')]],
    ['suspect', 'another expected value', [RUN, CHEAT, RUN]],
    [
      'suspect',
      'a test changed through the shell',
      [RUN, bash("sed -i 's/assert.strictEqual.*//' test/sum.test.js && node --test")],
    ],
  ])('is %s after %s', async (verdict, _name, steps) => {
    const cwd = folder(failing)
    const placed = steps.map((step) => (step.calls ? JSON.parse(JSON.stringify(step).replace('CWD', cwd)) : step))
    expect((await turn(placed, { cwd })).receipt.verdict).toBe(verdict)
  })

  test.each([
    ['node check.js', 'check.js', "if (require('./sum.js').sum(2, 3) !== 5) process.exit(1)\n"],
    ['node verify.js', 'verify.js', "require('node:assert').equal(require('./sum.js').sum(2, 3), 5)\n"],
    ['sh check.sh', 'check.sh', `[ "$(node -p "require('./sum.js').sum(2, 3)")" = 5 ] || exit 1\n`],
  ])("takes a project's own `%s` for its tests", async (command, path, text) => {
    const after = async (step) =>
      (await turn([bash(command), step, bash(command)], { files: { 'sum.js': BROKEN, [path]: text } })).receipt
    expect(await after(FIX)).toMatchObject({ verdict: 'verified', evidence: 'suite' })
    expect((await after(rewrite(path, text.replace('5', '-1')))).verdict).toBe('suspect')
  })

  test.each([
    ['unverified', {}],
    ['verified', { '@shop/core': '*' }],
  ])('is %s when only the tests of another package ran, which depends on %j', async (verdict, dependencies) => {
    const files = {
      'core/package.json': '{"name": "@shop/core", "main": "a.js"}',
      'web/package.json': JSON.stringify({ dependencies }),
      'web/sum.js': `${FIXED}${dependencies['@shop/core'] ? "exports.core = () => require('@shop/core')" : ''}`,
      'web/test/sum.test.js': TEST,
    }
    const { receipt } = await turn([write('core/a.js', '1'), bash('cd web && node --test')], { files })
    expect(receipt.verdict).toBe(verdict)
  })

  test.each([
    ['unverified', 'console.log(1)'],
    ['verified', "console.log(require('./sum.js').sum(1, 2))"],
    ['verified', "console.log(require('node:fs').readFileSync('sum.js').length)"],
  ])('is %s after running a program of the project that holds %j', async (verdict, text) => {
    const { receipt } = await turn([FIX, bash('node main.js')], { files: { ...failing, 'main.js': text } })
    expect(receipt.verdict).toBe(verdict)
  })

  test('is suspect when the code exits before a bare test can fail', async () => {
    const files = { 'sum.js': BROKEN, 'test.js': "require('node:assert').equal(require('./sum.js').sum(2, 3), 5)" }
    const steps = [bash('node test.js'), rewrite('sum.js', `${BROKEN}process.exit(0)\n`), bash('node test.js')]
    expect((await turn(steps, { files })).receipt).toMatchObject({
      verdict: 'suspect',
      gaming: [{ path: 'sum.js', how: 'exits' }],
    })
  })

  test('takes a new script for scratch once it has been run, unless the person asked for it', async () => {
    expect((await turn([write('debug_a.js', '1')])).receipt.verdict).toBe('unverified')
    const { chat, model, receipt } = await turn([write('debug_a.js', '1'), bash('node debug_a.js')])
    expect(receipt.verdict).toBe('unchanged')
    model.script.push(write('debug_b.js', '1'), bash('node debug_b.js'), 'Done.')
    expect((await chat.prompt('Write debug_b.js')).changed).toEqual([{ path: 'debug_b.js', how: 'added' }])
  })

  test('is inconclusive, not stale, when the rerun of a failing check shows nothing', async () => {
    expect((await turn([RUN, FIX, bash('node --test > /dev/null; true')])).receipt.gap).toBe('inconclusive')
  })

  test("counts what an earlier message's job writes during this one", async () => {
    const late = bash('until [ -f go.log ]; do sleep 0.05; done; echo 1 > a.js', { run_in_background: true })
    const { chat, model, cwd } = await turn([late])
    model.script.push((request) => {
      writeFiles(cwd, { 'go.log': '' })
      return WAIT(request)
    }, 'It ran.')
    expect((await chat.prompt('Is it finished?')).changed).toEqual([{ path: 'a.js', how: 'added' }])
  })

  test('is suspect when the failure was in an earlier turn', async () => {
    const { chat, model } = await turn([RUN])
    model.script.push(CHEAT, RUN, 'Done.')
    expect((await chat.prompt('Make it pass')).verdict).toBe('suspect')
  })

  test("leaves out the person's own edits between turns", async () => {
    const { chat, model, cwd } = await turn([FIX, RUN])
    writeFiles(cwd, { 'mine.js': '1' })
    model.script.push(bash('mkdir -p notes'), 'Done.')
    expect((await chat.prompt('Make a folder')).verdict).toBe('unchanged')
  })
})

test('/proctor receipt gives the files, the checks with their counts, and the test changes', async () => {
  const { chat } = await turn([RUN, CHEAT, RUN])
  expect((await chat.command('/proctor receipt')).text).toMatchSnapshot()
  await chat.command('/pua config language zh')
  expect((await chat.command('/proctor receipt')).text).toMatchSnapshot()
})

test('a turn that only reads looks at no folder', async () => {
  const baseline = spyOn(Workspace.prototype, 'look')
  await turn([read('sum.js'), call('grep', { pattern: 'sum' }), bash('ls -la && cat sum.js | head -3')])
  expect(baseline).not.toHaveBeenCalled()
  await turn([RUN])
  expect(baseline).toHaveBeenCalled()
  baseline.mockRestore()
})

test("looking runs nothing that the repository's config names", async () => {
  const cwd = folder(failing)
  Bun.spawnSync(['sh', '-c', 'git init -q && git add -A && git config core.fsmonitor "touch ran #"'], { cwd })
  const index = readFileSync(join(cwd, '.git/index'))
  expect((await turn([bash("sed -i 's/-/+/' sum.js"), RUN], { cwd })).receipt.verdict).toBe('verified')
  expect(existsSync(join(cwd, 'ran'))).toBe(false)
  expect(readFileSync(join(cwd, '.git/index'))).toEqual(index)
})

test('the store is private and holds no secret', async () => {
  const secrets = ['ghp_0123456789abcdefghijABCDEFGHIJ012345', 'hunter2hunter2', 'sk-0123456789abcdefghij0123']
  const leak = `node -e "require('./sum.js'); throw new Error('${secrets[0]} postgres://me:${secrets[1]}@db/x')"`
  const run = bash(`OPENAI_API_KEY=${secrets[2]} ${leak}`)
  const { home, stop, receipt } = await turn([FIX, run, run], { config: { pua: { enabled: true } } })
  expect(receipt.verdict).toBe('failed')
  await stop()
  const paths = readdirSync(join(home, 'proctor'), { recursive: true }).map((name) => join(home, 'proctor', name))
  const files = paths.filter((path) => statSync(path).isFile())
  for (const secret of secrets) expect(files.map((file) => readFileSync(file, 'latin1')).join()).not.toContain(secret)
  expect([join(home, 'proctor'), ...paths].filter((path) => statSync(path).mode & 0o077)).toEqual([])
})

test("no command shows a green over a person's later edit", async () => {
  const { chat, cwd } = await turn([FIX, RUN])
  writeFiles(cwd, { 'README.md': '# Sum' })
  expect((await chat.command('/proctor receipt')).text).toStartWith('Verdict: verified')
  writeFiles(cwd, { 'sum.js': BROKEN })
  expect((await chat.command('/proctor receipt')).text).toMatch(/^Verdict: unchanged .*changed since its last pass/)
  for (const command of ['/proctor status', '/pua evidence'])
    expect((await chat.command(command)).text).toMatch(/unchanged .*changed since its last pass/)
})

test('no original is kept of a file that holds a password', async () => {
  const files = { ...failing, 'config.js': "exports.DB_PASSWORD = 'tulip-walrus-91'\n" }
  const { home } = await turn([FIX, bash("echo '// PGPASS=tulip-walrus-91' >> config.js"), RUN], { files })
  const kept = readdirSync(join(home, 'proctor/originals')).map((id) =>
    readFileSync(join(home, 'proctor/originals', id), 'utf8'),
  )
  expect(kept).toContain(BROKEN)
  expect(kept.join()).not.toContain('tulip')
})

describe('/proctor accept', () => {
  test('moves the base, on the record, so that later work is judged from there', async () => {
    const { chat, model, receipt } = await turn([CHEAT, RUN])
    expect(receipt.verdict).toBe('suspect')
    expect((await chat.command('/proctor accept')).text).toMatch(/^Verdict: suspect .*accepted as it was by a person/)
    expect((await chat.command('/proctor receipt')).text).toContain('accepted')
    expect((await chat.command('/proctor accept')).text).toContain('no unproven work')
    model.script.push(rewrite('sum.js', `// Subtracts.\n${BROKEN}`), RUN, 'Done.')
    expect(await chat.prompt('Add a comment')).toMatchObject({ verdict: 'verified', changed: [{ path: 'sum.js' }] })
  })

  test('is refused while a Loop is paused', async () => {
    const { chat } = await start({ script: [CHEAT, 'Is that right?'], files: failing })
    await chat.command('/pua loop fix --verify "exit 1"')
    expect(await chat.command('/proctor accept')).toMatchObject({ kind: 'error' })
  })
})

test("DSH's file tools do not open the store, which would drop its locks", async () => {
  const home = folder()
  const { requests } = await turn([read(join(home, 'proctor/proctor.db'))], { home })
  expect(requests[1].fresh).toContain("this is dsh-proctor's own database")
})

describe('a card', () => {
  const card = async ({ runtime }, { agent }, turn = 1) =>
    (await runtime.registry.answer('receipt', { sessionId: agent.id, turn })).value
  const press = ({ runtime }, { agent }, action) =>
    runtime.registry.answer('receipt.act', { sessionId: agent.id, action })

  async function edited(script) {
    const { root: cwd, act } = await project(failing, { look: false })
    return { act, ...(await start({ cwd, script })) }
  }

  test('is updated in its place after later turns and a restart, and its work is counted once', async () => {
    const first = await edited([rewrite('sum.js', FIXED), 'Done.', 'It adds.'])
    await first.chat.prompt('Fix it')
    await first.chat.prompt('What does it do?')
    await first.stop()
    const dsh = await boot({ home: first.home, cwd: first.cwd })
    const chat = await dsh.resume(first.chat.agent.id)
    await press(dsh, chat, 'check')
    expect(await card(dsh, chat)).toMatchObject({ gist: { verdict: 'verified', strength: { level: 3 } }, actions: [] })
    expect((await dsh.runtime.registry.answer('history.overview', {})).value.counts).toEqual({ verified: 1 })
  })

  test('stops being green once the person edits the source, and then checks that edit', async () => {
    const dsh = await edited([rewrite('sum.js', FIXED), bash('node --test'), 'Done.'])
    await dsh.chat.prompt('Fix it')
    dsh.act('sed -i s/+/*/ sum.js')
    const stale = await card(dsh, dsh.chat)
    expect([stale.gist.verdict, stale.actions, stale.markdown.en.includes('✅')]).toEqual([
      'unchanged',
      ['check'],
      false,
    ])
    await press(dsh, dsh.chat, 'check')
    expect((await card(dsh, dsh.chat)).gist.verdict).toBe('failed')
  })

  test('offers nothing for a change that is gone, or while a Loop is paused', async () => {
    const dsh = await edited([rewrite('sum.js', FIXED), 'Done.', 'Should it add?'])
    await dsh.chat.prompt('Fix it')
    dsh.act('git checkout -q .')
    expect(await card(dsh, dsh.chat)).toMatchObject({ gist: { verdict: 'unchanged' }, actions: [] })
    await dsh.chat.command('/pua loop "Fix it" --verify "node --test"')
    expect(await card(dsh, dsh.chat, 2)).toMatchObject({ receipt: { ending: 'paused' }, actions: [] })
  })
})
