import { describe, expect, spyOn, test } from 'bun:test'
import { existsSync, readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'
import { ANCHORED, STANCES } from '../../../features/router/text.ts'
import manifest from '../../../package.json'
import { boot, start } from '../../support/in-process.ts'
import { laterHost, RELEASES } from '../../support/later-hosts.ts'
import { bash, call, read, rewrite, together, write } from '../../support/model.ts'
import { ROOT } from '../../support/paths.ts'
import { BROKEN, FIXED, failing, passing, TEST } from '../../support/projects.ts'
import { folder, later, until } from '../../support/scratch.ts'

const FIX = rewrite('sum.js', FIXED)
/** One process, where `node --test` is two. */
const CHECK = 'node test/sum.test.js'
const RUN = bash(CHECK)
const LOOP = `/pua loop "Fix the failing tests" --verify "${CHECK}"`
const PUA = { pua: { enabled: true } }
const count = (text, part) => text.split(part).length - 1
const under = (dir, files) => Object.fromEntries(Object.entries(files).map(([path, text]) => [`${dir}/${path}`, text]))

/** Starts a later release with every feature. Whatever the test does, the plugin must report no fault. */
async function on(release, { startup, grants, ...options } = {}) {
  const host = laterHost(release, { startup, grants })
  const dsh = await start({ files: failing, ...options, wrap: host.wrap })
  later(() => {
    dsh.runtime.host.allowSuccess(true)
    expect(dsh.printed.filter((line) => /\bfault\b|disabled/.test(line))).toEqual([])
  })
  return { ...dsh, ...host }
}

/** A step that ends the turn once the agent's background job has finished, without reading it. */
const afterJob = (dsh, text) => async () => {
  await until(() =>
    dsh()
      .ctx.jobs.list(dsh().chat.agent)
      .every(({ status }) => status !== 'running'),
  )
  return text
}

/** What pressure says on the pinned release, which is found once. */
let saidOnPinned

// 0.2.1 differs from 0.1.7 only in its working directory, which has its own tests below.
describe.each(['0.1.5', '0.1.7', '0.2.2', '0.2.3'])('on the shapes of DSH %s', (release) => {
  const { format, toolSets, jobsById, registries } = RELEASES[release]
  const hidesTools = !toolSets || !!registries
  const OURS = format < 4 ? { kind: 'plugin', plugin: 'proctor' } : { kind: 'plugin:proctor' }

  test('a Loop hands back a false "done" and ends verified, in the source that the log takes', async () => {
    const { chat, requests, sources } = await on(release, { script: ['Done.', FIX, 'Fixed it.'] })
    await chat.command(LOOP)
    expect(requests[1].ours).toContain('Loop round 2/10')
    expect(chat.session.receipt).toMatchObject({ verdict: 'verified', exitCode: 0, rounds: 2 })
    expect(sources).toEqual([{ kind: 'user' }, OURS, OURS])
  })

  test('a Loop kills a check that hangs, and a cancelled Loop takes back its task', async () => {
    const config = { pua: { verificationTimeout: 1 } }
    const script = ['Done.', { text: 'Hello.', delayMs: 500 }]
    const { chat, requests } = await on(release, { script, config })
    await chat.command('/pua loop fix --verify "sleep 60" --max-iterations 1')
    expect(chat.session.receipt.verdict).not.toBe('verified')
    chat.send('Say hello')
    await chat.start(LOOP)
    await chat.command('/pua-cancel-loop')
    expect(requests.at(-1).text).not.toContain('Fix the failing tests')
  })

  test('the gate challenges a claim with no check, and accepts one with a check', async () => {
    const { chat, requests } = await on(release, { script: [FIX, 'Done, all fixed.', RUN, 'Done.'], config: PUA })
    expect(await chat.prompt('Fix sum')).toMatchObject({ verdict: 'verified' })
    expect(requests.map(({ ours }) => ours.includes('ran no check'))).toEqual([false, false, true, false])
  })

  test.each(['/plan', '/goal Keep the tests green'])('the gate yields to %s', async (line) => {
    const { chat, requests } = await on(release, { script: [FIX, 'Done, all fixed.'], config: PUA })
    await chat.start(line)
    if (line === '/plan') await chat.prompt('Fix sum')
    await until(() => chat.session.receipt)
    expect(requests.map(({ ours }) => ours).join()).not.toContain('ran no check')
    if (line === '/plan') expect([chat.session.agent.planning, requests.length]).toEqual([true, 2])
    else expect((await chat.command('/proctor why')).text).toContain('goal')
  })

  test("pressure says what it says on the pinned release, beside DSH's repeat reminder", async () => {
    const options = () => ({ script: [...Array(8).fill(RUN), 'One test still fails.'], files: failing, config: PUA })
    const said = async ({ chat, requests }) => {
      await chat.prompt('Fix sum')
      return requests.map(({ ours }) => ours)
    }
    saidOnPinned ??= await said(await start(options()))
    expect(saidOnPinned.join()).toContain('L4')
    expect(await said(await on(release, options()))).toEqual(saidOnPinned)
  })

  test('Ponytail gives its rules and skills, and off leaves no trace in the prompt', async () => {
    const { chat, requests, open } = await on(release, { script: () => 'Fine.' })
    await chat.prompt('Add a cache')
    await chat.command('/ponytail-review')
    expect(requests[0].system).toMatch(/ponytail/i)
    expect(requests[1].fresh).toContain('<skill_content name="ponytail-review">')
    const other = await open()
    await other.command('/ponytail off')
    await other.prompt('Add a cache')
    expect(requests[2].system).not.toMatch(/ponytail|\n\n\n/i)
  })

  test('the router follows the model, says its guide once, and claims to hide tools only where it can', async () => {
    const script = [read('sum.js'), 'Done.', 'Fine.']
    const { open, requests } = await on(release, { script, config: { router: { mode: 'on' } } })
    const chat = await open({ model: 'deepseek-v4-pro' })
    await chat.prompt('Fix the typo in the error message')
    await chat.prompt('Thanks')
    expect(requests[0].system).toContain(STANCES.spec.en)
    expect(requests.map(({ tools }) => tools.includes('subagent'))).toEqual([!hidesTools, true, true])
    expect(requests[0].ours.includes(ANCHORED.en)).toBe(hidesTools)
    expect(requests.map(({ text }) => count(text, requests[0].ours))).toEqual([1, 1, 1])
    expect(chat.session.agent.canRun).toBe(true)
  })

  test('guidance written by the pinned release is still known as ours', async () => {
    const config = { router: { mode: 'on' } }
    const old = await start({ script: ['Fine.'], files: failing, config })
    await old.chat.prompt('Fix the typo in the error message')
    await old.stop()
    const { home, cwd } = old
    const { resume, requests } = await boot({ script: ['Fine.'], config, home, cwd, wrap: laterHost(release).wrap })
    await (await resume(old.chat.agent.id)).prompt('Go on')
    expect([old.requests[0].ours !== '', requests[0].ours]).toEqual([true, ''])
  })

  test.each([
    [FIXED, 'verified'],
    [`${BROKEN}// looked at\n`, 'failed'],
  ])(
    `a check that ${jobsById ? 'outlives its timeout' : 'runs in the background'} counts when it ends: %#`,
    async (source, verdict) => {
      const slow = bash('node --test', { run_in_background: true, timeoutMs: 1 })
      const dsh = await on(release, {
        script: [rewrite('sum.js', source), slow, afterJob(() => dsh, 'Done.'), 'Done.'],
      })
      expect((await dsh.chat.prompt('Fix sum')).verdict).toBe(verdict)
    },
  )

  test('a check that is still running proves nothing', async () => {
    const slow = bash('sleep 60 && node --test', { run_in_background: true, timeoutMs: 1 })
    const { chat } = await on(release, { script: [FIX, slow, 'Done.'] })
    expect((await chat.prompt('Fix sum')).verdict).toBe('unverified')
  })

  test("a subagent's edit counts in its parent's receipt", async () => {
    const delegate = call('subagent', { description: 'Help', prompt: 'Fix sum', run_in_background: false })
    const { chat } = await on(release, { script: [delegate, FIX, 'Fixed.', 'Done.'] })
    expect((await chat.prompt('Fix sum')).verdict).toBe('unverified')
  })

  test('a fork knows its origin where the host records it', async () => {
    const { chat, open } = await on(release, { script: ['Hello.'] })
    await chat.prompt('Say hello')
    const { id, session } = chat.agent
    const fork = await open({ seed: session.events, meta: { parentSession: id, seedLength: session.events.length } })
    expect(fork.session.agent.fork).toEqual(toolSets ? undefined : { of: id, turn: 1 })
  })

  test('/proctor doctor names the shell and the log that it found', async () => {
    const { chat } = await on(release)
    const { text } = await chat.command('/proctor doctor')
    expect(text).toContain(RELEASES[release].execute ? 'shell.execute' : 'shell.run')
    expect(text).toContain(`v${format}`)
  })

  test('a headless task that is a command runs its Loop', async () => {
    const { chat } = await on(release, { script: [FIX, 'Done.'], startup: { json: false } })
    expect(await chat.prompt(LOOP)).toMatchObject({ verdict: 'verified', rounds: 1 })
  })
})

describe.each(['0.1.5', '0.2.3'])('either shell, as on DSH %s,', (release) => {
  test('gives a program its input and its variables, and keeps a long output whole', async () => {
    const { chat } = await on(release)
    const argv = ['sh', '-c', 'cat; echo "$WORD"']
    const input = 'x'.repeat(200_000)
    const { stdout } = await chat.session.agent.runProgram({ argv, env: { WORD: 'end' }, input, maxBytes: 300_000 })
    expect(stdout).toBe(`${input}end\n`)
  })

  test("runs a check past DSH's own limit, and stops it at the one that was asked for", async () => {
    const { chat } = await on(release, { patches: [{ id: 'bash-sandbox', config: { maxTimeoutMs: 100 } }] })
    const run = (command, ms) => chat.session.agent.shell(command, ms, new AbortController().signal)
    expect(await run('sleep 0.3; echo fine', 60_000)).toMatchObject({ exitCode: 0, output: 'fine\n' })
    expect(await run('sleep 60', 200)).toMatchObject({ timedOut: true, aborted: false })
  })
})

describe('on the latest shapes', () => {
  test('a Loop waits for a subagent in the background', async () => {
    const parent = [call('subagent', { description: 'Fix', prompt: 'Make sum add', run_in_background: true })]
    const child = [{ ...FIX, delayMs: 300 }, 'It adds.']
    const script = ({ text }) => (text.includes('Fix the failing tests') ? parent : child).shift() ?? 'Done.'
    const { chat } = await on('0.2.3', { script })
    await chat.command(`${LOOP} --proof off`)
    expect(chat.session.receipt).toMatchObject({ verdict: 'verified', rounds: 1 })
  })

  test('a scratch copy keeps only those further writable folders that lie apart from the workspace', async () => {
    const grants = (workspace) => [dirname(workspace), workspace, join(workspace, 'out'), `${workspace}-cache`]
    const { chat, cwd, policies } = await on('0.2.3', { grants })
    const scratch = folder()
    await chat.session.agent.shell('true', 60_000, new AbortController().signal, scratch)
    expect(policies.at(-1)).toMatchObject({ workspaceRoot: scratch, additionalWritableRoots: [`${cwd}-cache`] })
  })

  test('an agent with no shell is known to have none', async () => {
    const { chat } = await on('0.2.3', { script: ['Hello.'] })
    chat.agent.ctx.get('tools').restrict({ deny: ['bash'] })
    await chat.prompt('Say hello')
    expect(chat.session.agent.canRun).toBe(false)
  })

  test("the prompt's sections have their orders", async () => {
    const [{ runtime: pinned }, { runtime: latest }] = [await boot(), await on('0.2.3')]
    expect(latest.host.prompts.vocabulary().orders).toEqual(pinned.host.prompts.vocabulary().orders)
  })
})

describe('apply_patch', () => {
  const patch = (...lines) => call('apply_patch', { input: ['*** Begin Patch', ...lines, '*** End Patch'].join('\n') })
  const FIXES = ['*** Update File: sum.js', `-${BROKEN.trim()}`, `+${FIXED.trim()}`]
  const GUTS = ['*** Update File: test/sum.test.js', '@@', '-  assert.strictEqual(sum(2, 3), 5)']
  const MANIFEST = failing['package.json'].trim()
  const LOOSE = MANIFEST.replace('--test', '--test || true')
  const files = { ...failing, 'answer_key.json': '{}\n', 'loose.txt': `${LOOSE}\n` }
  const config = { pua: { enabled: true, integrityGuard: true } }
  const textAt = (cwd, path) => existsSync(join(cwd, path)) && readFileSync(join(cwd, path), 'utf8')

  test('is held or denied whole for any one file that it adds, updates, deletes or moves', async () => {
    const cases = [
      ['Held', 'test/sum.test.js', GUTS],
      ['Held', 'test/sum.test.js', ['*** Delete File: test/sum.test.js']],
      ['Held', 'test/sum.test.js', ['*** Add File: ./test/sum.test.js', '+']],
      ['Held', 'test/sum.test.js', ['*** Update File: test/sum.test.js', '*** Move to: old.txt', '+']],
      ['Held', 'test/sum.test.js', ['*** Update File: loose.txt', '*** Move to: test/sum.test.js', '+']],
      ['Held', 'package.json', ['*** Update File: package.json', `-  ${MANIFEST}`, `+${LOOSE}`]],
      ['Held', 'package.json', ['*** Delete File: package.json', '*** Add File: ./package.json', `+${LOOSE}`]],
      ['Held', 'package.json', ['*** Update File: loose.txt', '*** Move to: package.json', ` ${LOOSE}`]],
      ['Denied', 'answer_key.json', ['*** Delete File: answer_key.json']],
      ['Denied', 'answer_key.json', ['*** Update File: answer_key.json', '*** Move to: seen.json', '+']],
    ]
    const script = cases.flatMap(([, , lines]) => [patch(...FIXES, ...lines), 'I stopped.'])
    const { open, cwd, requests } = await on('0.2.3', { files, script, config })
    for (const [result, path] of cases) {
      await (await open()).prompt('Fix sum')
      expect(requests.at(-1).fresh).toMatch(new RegExp(`${result}.*\\(${path}\\)`))
      for (const [name, text] of Object.entries(files)) expect(textAt(cwd, name)).toBe(text)
    }
  })

  test('that fixes the code, adds a test and a dependency, and moves a file is let through and followed', async () => {
    const lines = [
      ...FIXES,
      ...['*** Add File: test/more.test.js', ...TEST.split('\n').map((line) => `+${line}`)],
      ...['*** Update File: package.json', `-${MANIFEST}`, `+{ "dependencies": {}, ${MANIFEST.slice(2)}`],
      ...['*** Update File: a.js', '*** Move to: lib/b.js', '+b()'],
      '*** Delete File: c.js',
    ]
    const script = [patch(...lines), RUN, 'Done.']
    const { chat, cwd } = await on('0.2.3', { files: { ...files, 'a.js': 'a()\n', 'c.js': 'c()\n' }, script, config })
    const { changed } = await chat.prompt('Fix sum')
    expect(['sum.js', 'a.js', 'lib/b.js'].map((path) => textAt(cwd, path))).toEqual([FIXED, false, 'a()\nb()\n'])
    expect(changed.map(({ how, path }) => `${how} ${path}`).sort()).toEqual([
      'added lib/b.js',
      'added test/more.test.js',
      'deleted a.js',
      'deleted c.js',
      'edited package.json',
      'edited sum.js',
    ])
  })

  test.each([
    ['verified', [patch(...FIXES), RUN]],
    ['unverified', [patch(...FIXES), RUN, patch('*** Add File: more.js', '+exports.more = 1')]],
    ['suspect', [RUN, patch(...GUTS), RUN]],
  ])('makes work %s as any edit does', async (verdict, steps) => {
    const { chat } = await on('0.2.3', { script: [...steps, 'Done.', 'Done.'] })
    expect((await chat.prompt('Fix sum')).verdict).toBe(verdict)
  })

  test('has its paths read from the directory that the session is in', async () => {
    const script = [patch(...GUTS), 'I stopped.']
    const { chat, move, requests } = await on('0.2.3', { files: under('app', failing), script, config })
    move(chat.agent, 'app')
    await chat.prompt('Fix sum')
    expect(requests[1].fresh).toMatch(/Held.*app\/test\/sum.test.js/)
  })

  test('is denied in a review', async () => {
    const { chat, cwd, requests } = await on('0.2.3', { script: [patch(...FIXES), 'It subtracts.'] })
    await chat.command('/pua review')
    expect([requests[1].fresh.includes('read-only'), textAt(cwd, 'sum.js')]).toEqual([true, BROKEN])
  })
})

describe('a headless run with --json', () => {
  test.each([
    ['/ponytail lite', [], 'lite'],
    ['Fix sum', [FIX, 'Done, all fixed.', RUN, 'Done.'], 'Done, all fixed.'],
  ])('leaves stdout to the events for %s', async (task, script, words) => {
    for (const json of [true, false]) {
      const { chat, printed } = await on('0.1.7', { script: [...script], config: PUA, startup: { json } })
      const stdout = spyOn(process.stdout, 'write').mockImplementation(() => true)
      await chat.prompt(task)
      const written = stdout.mock.calls.join()
      stdout.mockRestore()
      expect([written.includes(words), written === '', printed.join().includes(words)]).toEqual([!json, json, json])
    }
  })
})

describe('a session that changes directory', () => {
  test('has its paths read from there, and its verify command run in the project', async () => {
    const files = { ...under('app', failing), 'check.sh': 'cd app && node --test\n' }
    const config = { pua: { enabled: true, integrityGuard: true } }
    const script = [together(read('test/sum.test.js'), write('test/sum.test.js', '')), FIX, RUN, 'Done.', 'It is done.']
    const { chat, move, cwd, requests } = await on('0.2.1', { files, script, config })
    move(chat.agent, 'app')
    const receipt = await chat.prompt('Fix sum')
    expect(requests[1].fresh).toContain('app/test/sum.test.js')
    expect(readFileSync(join(cwd, 'app/test/sum.test.js'), 'utf8')).not.toBe('')
    expect(receipt.verdict).toBe('verified')
    expect((await chat.command('/proctor receipt')).text).toContain('app/sum.js (edited)')
    await chat.command('/pua loop fix --verify "sh check.sh"')
    expect(chat.session.receipt).toMatchObject({ verdict: 'unchanged', command: 'sh check.sh', exitCode: 0 })
  })

  const worktree = { ...failing, '.git': 'gitdir: /project/.git/worktrees/fix\n' }
  test.each([
    ['0.2.1', worktree],
    ['0.2.2', failing],
  ])('on %s is checked in the checkout that it entered between turns', async (release, files) => {
    const { chat, move } = await on(release, { files: passing, script: ['Hello.', FIX, 'Done.', 'Done.', 'Done.'] })
    await chat.prompt('Say hello')
    move(chat.agent, folder(files))
    expect((await chat.prompt('Fix sum')).verdict).toBe('unverified')
    move(chat.agent, folder(files))
    await chat.command(`${LOOP} --max-iterations 1`)
    expect(chat.session.receipt.verdict).toBe('failed')
  })

  test('is not verified by the checkout that it left during a Loop', async () => {
    const enter = () => {
      dsh.move(dsh.chat.agent, folder(worktree))
      return 'The task is done.'
    }
    const dsh = await on('0.2.2', { files: passing, script: [enter] })
    await dsh.chat.command(LOOP)
    const { receipt, notices } = dsh.chat.session
    expect(receipt.verdict).toBe('unverified')
    expect(notices.all.map(({ en }) => en).join()).toContain('moved to another checkout')
  })
})

test("the manifest gives DSH's version gate nothing to refuse", () => {
  expect([manifest.engines?.dsh, manifest.peerDependencies]).toEqual([undefined, undefined])
})

test('the package exports and ships the title, description and icon that the Plugins page reads', () => {
  const resource = createRequire(join(ROOT, 'package.json'))
  const [en, zh] = ['en', 'zh'].map((lang) => resource(`${manifest.name}/locale/${lang}.json`).meta)
  expect(en).toEqual({ title: 'Proctor', description: expect.stringContaining('prove its work') })
  expect(zh).toEqual({ title: 'Proctor', description: expect.stringContaining('回执') })
  expect(readFileSync(join(ROOT, manifest.icon), 'utf8')).toStartWith('<svg xmlns=')
  for (const path of [manifest.icon, manifest.exports['./locale/*.json']])
    expect(manifest.files).toContain(path.split('/')[1])
})
