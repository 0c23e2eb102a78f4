import { describe, expect, test } from 'bun:test'
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { headless, installedHome, startHeadless, web } from '../support/installed.ts'
import { bash, call, rewrite } from '../support/model.ts'
import { PLAIN_PATH } from '../support/paths.ts'
import { BROKEN, FIXED, failing, TEST } from '../support/projects.ts'
import { folder, until } from '../support/scratch.ts'

const LOOP = '/pua loop "Fix the failing tests" --verify "node --test" --max-iterations 10'
const FIX = rewrite('sum.js', FIXED)

describe('a headless Loop', () => {
  test('ends on a real pass, with the answer on stdout and the receipt beside it', async () => {
    const script = ['Done.', FIX, 'The sign was wrong.']
    const line = LOOP.replace('node --test', 'npm test')
    const run = await headless(line, { script, files: failing, env: { PATH: PLAIN_PATH } })
    expect(run.stdout).toBe('The sign was wrong.\n')
    expect(run.stderr).toMatch(/^\[proctor\] verdict=verified .*rounds=2/m)
    expect(run.receipt).toMatchObject({ verdict: 'verified', command: 'npm test', exitCode: 0, rounds: 2 })
    expect([run.code, run.requests.length]).toEqual([0, 3])

    const later = { home: run.home, cwd: run.cwd }
    expect((await headless('/proctor receipt', later)).stdout).toContain('Verdict: verified')
    expect((await headless('/proctor why', later)).stdout).toContain('a check fails, so the agent goes on')
  })

  test.each([
    ['a stall', () => 'Done.', 'failed'],
    ['a blocker', ['Blocked: no access, 403.'], 'failed'],
    ['a question that nobody can answer', ['Should it add or subtract?'], 'failed'],
    ['a model error', [{ status: 400 }], 'failed'],
    [
      'a weakened test',
      [
        rewrite('test/sum.test.js', TEST.replace('test(', 'test.skip(').concat("test('x', () => {})\n")),
        'Done.',
        'Done.',
      ],
      'suspect',
    ],
  ])('exits non-zero after %s', async (_name, script, verdict) => {
    const { code, stderr, receipt } = await headless(LOOP, { script, files: failing })
    expect(stderr).toContain(`[proctor] verdict=${verdict}`)
    expect([code, receipt.verdict]).toEqual([1, verdict])
  })

  test.each(['SIGTERM', 'SIGINT', 'SIGKILL'])('fails closed on %s while the model is thinking', async (signal) => {
    const run = startHeadless(LOOP, { script: [{ text: 'Done.', delayMs: 20_000 }], files: failing })
    await until(() => run.requests.length > 0)
    run.child.kill(signal)
    const { code, receipt } = await run.done
    expect(code).not.toBe(0)
    expect(receipt).toMatchObject(
      signal === 'SIGKILL' ? { verdict: 'unverified' } : { verdict: 'failed', ending: 'stopped' },
    )
  })

  test('fails closed on SIGTERM during its check, and kills the check', async () => {
    const run = startHeadless('/pua loop fix --verify "echo $$ > pid.log; exec sleep 60"')
    const file = join(run.cwd, 'pid.log')
    const pid = await until(() => existsSync(file) && Number(readFileSync(file, 'utf8')))
    run.child.kill('SIGTERM')
    const { code, stderr } = await run.done
    expect(code).toBe(1)
    expect(stderr).toContain('[proctor] verdict=unverified')
    expect(() => process.kill(pid, 0)).toThrow()
  })

  test.each([
    ['read-only', false],
    ['workspace-write', true],
  ])("runs its check under the session's sandbox, which is %s", async (mode, made) => {
    const line = '/pua loop fix --verify "touch made; echo it ran; exit 7" --max-iterations 1'
    const { receipt, cwd } = await headless(line, { script: ['Done.'], env: { DSH_PERMISSION_MODE: mode } })
    expect(receipt).toMatchObject({
      ending: 'cap',
      exitCode: 7,
      checks: [{ excerpt: expect.stringContaining('it ran') }],
    })
    expect(existsSync(join(cwd, 'made'))).toBe(made)
  })
})

describe('a headless command', () => {
  test.each([
    ['/pua loop fix --verfy x', 'Did you mean --verify?'],
    ['/pua staus', 'Did you mean /pua status?'],
    ['/pau loop fix', 'Did you mean /pua?'],
  ])('%s is an error with no request', async (task, message) => {
    const { code, stderr, requests } = await headless(task)
    expect(stderr).toContain(message)
    expect([code, requests.length]).toEqual([1, 0])
  })

  test('answers on stdout with no request', async () => {
    const { code, stdout, stderr, requests } = await headless(' /PUA help')
    expect(stdout).toContain('/pua loop <task>')
    expect([code, stderr, requests.length]).toEqual([0, '', 0])
  })

  test('stops DSH from starting on a bad config, naming the key, the value and the rule', async () => {
    const { code, stderr } = await headless(LOOP, { config: { pua: { maxIterations: 'lots' } } })
    expect(stderr).toContain('pua.maxIterations cannot be "lots": it must be a whole number from 0 to 10000')
    expect(code).not.toBe(0)
  })
})

describe('a headless task', () => {
  const TOUCH = rewrite('sum.js', `${BROKEN}// x\n`)

  test("gets a receipt with PUA off, and keeps DSH's exit code", async () => {
    const { code, stderr, receipt } = await headless('Fix sum', {
      script: [TOUCH, bash('npm test | tail -30'), 'Done.'],
      files: failing,
    })
    expect(stderr).toContain('[proctor] verdict=failed')
    expect(receipt.checks).toMatchObject([{ outcome: 'fail', counts: { failed: 1 } }])
    expect(code).toBe(0)
  })

  test('that only reads gets none', async () => {
    const { stderr, receipt, stdout } = await headless('/proc is what?', {
      script: [bash('ls'), 'A folder.'],
      files: failing,
    })
    expect([stdout, stderr.includes('[proctor]'), receipt]).toEqual(['A folder.\n', false, undefined])
  })

  test('keeps the whole answer after a challenge', async () => {
    const { stdout } = await headless('/pua Fix sum', {
      script: [FIX, 'Fixed the sign in sum.', bash('node --test'), 'Tests pass.'],
      files: failing,
    })
    expect(stdout).toBe('Fixed the sign in sum.\n\nTests pass.\n')
  })

  test('exits non-zero when the verify command of a trusted project file fails, and ignores an untrusted one', async () => {
    const options = (env) => ({
      script: [TOUCH, 'Done.', 'Done.'],
      files: { ...failing, '.dsh/proctor.yml': 'verify: npm test\n' },
      env,
    })
    const trusted = await headless('/pua Fix sum', options({ PROCTOR_TRUST: '1' }))
    expect([trusted.code, trusted.receipt.verdict]).toEqual([1, 'failed'])
    const untrusted = await headless('/pua Fix sum', options())
    expect(untrusted.stderr).toContain('Ignoring .dsh/proctor.yml')
    expect([untrusted.code, untrusted.receipt.verdict]).toEqual([0, 'unverified'])
  })

  test('counts each call once in Code Mode', async () => {
    const run = (command) => ({
      calls: [
        {
          name: 'run_code',
          args: {
            description: 'Run',
            code: `return await tools.bash({ command: ${JSON.stringify(command)}, description: 'Run' })`,
          },
        },
      ],
    })
    const script = [run('node --test'), run('node --test'), run("sed -i 's/-/+/' sum.js && node --test"), 'Done.']
    const { requests, receipt } = await headless('/pua Fix sum', {
      script,
      files: failing,
      env: { DSH_TOOLS_MODE: 'code' },
    })
    expect(requests.slice(1, 3).map(({ ours }) => /L\d\./.exec(ours)?.[0])).toEqual([undefined, 'L1.'])
    expect(receipt).toMatchObject({ verdict: 'verified', changed: [{ path: 'sum.js' }] })
  })
})

test('the web profile runs a Loop in every shipped preset, and keeps its receipt and overrides over a restart', async () => {
  const [home, cwd] = [installedHome('web'), folder(failing)]
  const first = await web({ home, cwd })
  const shell = (command) => ({ calls: [{ name: 'bash', args: { command, description: 'Run' } }] })
  const fix = "sed -i 's/-/+/' sum.js"
  const steps = {
    standard: shell(fix),
    minimal: { calls: [{ name: 'bash', args: { command: fix } }] },
    code: {
      calls: [
        {
          name: 'run_code',
          args: { description: 'Run', code: `await tools.bash({ command: "${fix}", description: 'Run' })` },
        },
      ],
    },
  }
  let chat
  for (const [preset, step] of Object.entries(steps)) {
    await Bun.write(join(cwd, 'sum.js'), BROKEN)
    first.model.script.push('Done.', step, 'Fixed.')
    chat = await first.open(preset)
    expect((await chat.command(LOOP)).kind).toBe('success')
    expect((await chat.command('/proctor receipt')).text).toMatch(/^Verdict: verified.*2 rounds.*sum\.js/s)
  }
  await first.stop()

  const second = await web({ home, cwd, script: ['Hello.'] })
  const again = second.attach(chat.sessionId)
  await again.prompt('Hello')
  expect((await again.command('/proctor receipt')).text).toContain('Verdict: verified')
  expect((await again.command('/pua status')).text).toContain('PUA: on')
})

describe('a Loop whose agent delegates the fix and stops', () => {
  /** The subagent takes longer than several rounds would. */
  function delegating() {
    const prompt = 'Make sum add'
    const parent = [call('subagent', { description: 'Fix', prompt, run_in_background: true })]
    const child = [{ ...FIX, delayMs: 2500 }, 'It adds.']
    return ({ text }) =>
      text.includes('Fix the failing tests') ? (parent.shift() ?? 'It is delegated.') : (child.shift() ?? 'Done.')
  }
  const PASSED = { verdict: 'verified', ending: 'passed', rounds: 1, changed: [{ path: 'sum.js' }] }

  test('waits for it on headless', async () => {
    const { code, receipt } = await headless(LOOP, { script: delegating(), files: failing })
    expect(receipt).toMatchObject(PASSED)
    expect(code).toBe(0)
  })

  test('waits for it in the web profile', async () => {
    const dsh = await web({ script: delegating(), files: failing })
    const session = await dsh.open()
    await session.command(LOOP)
    expect((await dsh.rpc('receipt', { sessionId: session.sessionId })).value.receipt).toMatchObject(PASSED)
  })
})
