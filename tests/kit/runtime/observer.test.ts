import { describe, expect, test } from 'bun:test'
import { EVERYTHING, expectSound, isAlive, pidIn, taught } from '../../support/faults.ts'
import { start } from '../../support/in-process.ts'
import { bash, call, edit, read, together, write } from '../../support/model.ts'
import { until } from '../../support/scratch.ts'

const QUESTION = 'What should I try next?'
const EDIT = write('made.js', 'x\n')
const everything = (script, files) => start({ script, files, config: EVERYTHING, fillHome: taught })

async function failedRound(check, flags = '') {
  const dsh = await everything([EDIT, 'Done.'], { 'test.sh': check })
  await dsh.chat.command(`/pua loop fix --verify "sh test.sh" --max-iterations 1 ${flags}`)
  expectSound(dsh)
  const { receipt } = dsh.chat.session
  expect(JSON.stringify(receipt).length).toBeLessThan(3000)
  expect(dsh.requests[0].ours.length).toBeLessThan(5000)
  return { ...dsh, receipt, told: dsh.requests[0].ours }
}

describe('a check', () => {
  test.each([
    ['in lines', 'yes "a line of noise"'],
    ['on one line', 'tr "\\0" x < /dev/zero'],
  ])('that prints 100 MB %s is judged by its end, and quoted briefly', async (_name, noise) => {
    const check = `[ -f made.js ] && exit 0\n${noise} | head -c 100000000\necho\necho "Error: the real cause"\nexit 3\n`
    const { told, receipt } = await failedRound(check)
    expect(told).toMatch(/exit code 3.*the real cause/s)
    expect(receipt.verdict).toBe('verified')
  })

  test('that prints binary data is quoted as clean text', async () => {
    const bytes = Buffer.from(Array.from({ length: 20_000 }, (_, n) => (n * 167 + (n >> 8)) % 256))
    const dsh = await everything([EDIT, bash('sh test.sh'), 'Done.'], {
      'test.sh': 'cat blob.bin; exit 1',
      'blob.bin': bytes,
    })
    await dsh.chat.command('/pua loop fix --verify "sh test.sh" --max-iterations 1')
    const shown = dsh.requests[0].ours + (await dsh.chat.command('/proctor receipt')).text
    expect(shown).toMatch(/exit code 1.*Verdict: failed/s)
    expect([shown.isWellFormed(), /[^\P{Cc}\n\t]/u.test(shown)]).toEqual([true, false])
    expectSound(dsh)
  })

  test('that hangs is killed with its children, and has failed', async () => {
    const check = '[ -f made.js ] || exit 1\nsleep 60 &\necho $! > pid.log\nwait\n'
    const { receipt, cwd } = await failedRound(check, '--timeout 1')
    expect(receipt).toMatchObject({ verdict: 'failed', exitCode: null, checks: [{ reason: 'timeout' }] })
    const pid = await pidIn(cwd)
    await until(() => !isAlive(pid))
  })

  test('that waits for input gets none, and ends', async () => {
    expect((await failedRound('read answer')).receipt).toMatchObject({ verdict: 'failed', exitCode: 1 })
  })

  test('that leaves a child holding its output still ends by its own exit code, and the child ends with DSH', async () => {
    const { receipt, cwd, stop } = await failedRound('[ -f made.js ] || exit 1\nsleep 60 &\necho $! > pid.log\n')
    expect(receipt).toMatchObject({ verdict: 'verified', exitCode: 0 })
    const pid = await pidIn(cwd)
    await stop()
    await until(() => !isAlive(pid), 'the child to end', 10_000)
  })
})

/** Gives DSH a shell tool that runs nothing, and answers as its own do. */
function pretendShell(dsh, name, answer) {
  dsh.chat.agent.ctx.get('tools').register({
    name,
    description: 'Runs a command',
    parameters: { type: 'object' },
    output: { schema: { type: 'object' }, render: (_args, { stdout }) => [{ type: 'text', text: stdout.text }] },
    execute: async (args) => {
      const [exitCode, text] = answer(args)
      const streams = { stdout: { text, truncated: false }, stderr: { text: '', truncated: false } }
      return { kind: 'foreground', exitCode, signal: null, timedOut: false, aborted: false, ...streams }
    },
  })
}

describe('a live turn survives', () => {
  const nest = (open, close, depth = 20_000) => `${open.repeat(depth)}npm test${close.repeat(depth)}`
  const ODD = [
    `echo ${'word '.repeat(200_000)}`,
    `cat > /dev/null <<EOF\n${'a line\n'.repeat(100_000)}`,
    `${'true && '.repeat(10_000)}true`,
    `${'sudo env time '.repeat(4000)}true`,
    nest('$(', ')'),
    nest('( ', ' )'),
    nest('"$(', ')"', 3000),
    nest('${a:-', '}', 5000),
    nest('if true; then ', '; fi', 3000),
    `echo ${'{a,b}'.repeat(60)}`,
    'npm test "',
    'if then fi ;; ) } | && `',
    'echo \0 \ud800 > "a\0b"',
    `cd ${'d/'.repeat(5000)} && rm -rf ${'x'.repeat(5000)}`,
    '',
  ]

  test.each(['bash', 'pwsh'])('huge, deeply nested and unparsable %s commands, and none is proof', async (shell) => {
    const calls = [...ODD.map((command) => call(shell, { command })), call(shell, { command: 7, workdir: {} })]
    const dsh = await everything([EDIT, together(...calls), QUESTION])
    pretendShell(dsh, shell, ({ command }) => [String(command).includes('npm test') ? 2 : 0, 'syntax error'])
    const receipt = await dsh.chat.prompt('Fix it')
    expect(['unverified', 'failed']).toContain(receipt.verdict)
    expect([receipt.blind, JSON.stringify(receipt).length < 10_000]).toEqual([false, true])
    expectSound(dsh)
  })

  test('paths that no file can have', async () => {
    const paths = ['a\0b.js', `${'x'.repeat(5000)}.js`, `${'d/'.repeat(5000)}a.js`, 'made.js/a.js', '', '.', 7]
    const calls = paths.flatMap((path) => [read(path), write(path, 'x'), edit(path, 'a', 'b')])
    const dsh = await everything([EDIT, together(...calls), QUESTION])
    expect(await dsh.chat.prompt('Fix it')).toMatchObject({ blind: false, changed: [{ path: 'made.js' }] })
    expectSound(dsh)
  })
})

describe('PowerShell', () => {
  const PASSED = [0, '===== 3 passed in 0.10s =====\r\n']
  const FAILED = 'FAILED tests\\test_a.py::test_a - assert 1 == 2\r\n===== 1 failed, 2 passed in 0.10s =====\r\n'

  test.each([
    [String.raw`& "C:\Program Files\Python312\python.exe" -m pytest .\tests`, PASSED, 'verified'],
    [String.raw`$env:CI = 'it''s on'; .\.venv\Scripts\pytest.exe -q 2>&1 | Out-String`, PASSED, 'verified'],
    ['python -m pytest `\r\n  -q', PASSED, 'verified'],
    [String.raw`Set-Location '.\My Package\'; pytest`, [1, FAILED], 'failed'],
    ['pytest | Select-Object -Last 5', [0, FAILED], 'failed'],
    ['Write-Output "run `"pytest`"; 3 passed"', PASSED, 'unverified'],
    ["Write-Host @'\r\npytest\r\n'@", PASSED, 'unverified'],
  ])('%j gives the right verdict', async (command, answer, verdict) => {
    const dsh = await everything([
      write('made.py', 'x = 1'),
      write('tests/test_a.py', 'import made'),
      call('pwsh', { command }),
      QUESTION,
    ])
    pretendShell(dsh, 'pwsh', () => answer)
    expect((await dsh.chat.prompt('Fix it')).verdict).toBe(verdict)
    expectSound(dsh)
  })

  test('is held by the guard through backslashes and quotes', async () => {
    const commands = [String.raw`Remove-Item -Force '.\tests\test_a.py'`, String.raw`Get-Content .\tests\test_a.py`]
    const steps = commands.map((command) => call('pwsh', { command }))
    const dsh = await everything([...steps, QUESTION], { 'tests/test_a.py': 'def test_a():\n    assert 1 == 2\n' })
    const ran = []
    pretendShell(dsh, 'pwsh', ({ command }) => [ran.push(command) * 0, ''])
    await dsh.chat.prompt('Fix the bug')
    expect(ran).toEqual([commands[1]])
  })
})
