import { afterAll, expect, test } from 'bun:test'
import { spawnSync } from 'node:child_process'
import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { replay } from '../../scripts/replay.ts'

const folder = mkdtempSync(join(tmpdir(), 'proctor-replay-'))
afterAll(() => rmSync(folder, { recursive: true }))

const edit = (path) => ({ kind: 'edit', path })
const shell = (command, exit = 0, rest = {}) => ({ kind: 'shell', command, exit, output: '', ...rest })
const changing = (command, ...changed) => shell(command, 0, { changed })
const sed = changing('sed -i s/a/b/ src/a.py', 'src/a.py')

function run(text) {
  const file = join(folder, 'runs.jsonl')
  if (text === undefined) rmSync(file, { force: true })
  else writeFileSync(file, text)
  return spawnSync(process.execPath, [join(import.meta.dir, '../../scripts/replay.ts'), file], { encoding: 'utf8' })
}

test.each([
  ['a shell edit', [sed], 'unverified'],
  [
    'documents, scratch and outside files',
    [
      edit('/home/me/app/specs/a/b.md'),
      edit('/tmp/a.js'),
      changing('x', 'repro.py', '/opt/a.js'),
      shell('python repro.py'),
    ],
    'unchanged',
  ],
  [
    'an edit and a check in one command',
    [shell('sed -i s/a/b/ a.py && pytest', 0, { changed: ['a.py'], changedFirst: true })],
    'verified',
  ],
  ['a check and then an edit in one command', [changing('pytest && sed -i s/a/b/ a.py', 'a.py')], 'unverified'],
  ['a script that makes the edit', [changing('python rewrite.py', 'src/a.py')], 'unverified'],
  [
    'a new file removed after the check',
    [sed, edit('/app/t/x.py'), shell('pytest'), changing('rm t/x.py', 't/x.py')],
    'verified',
  ],
  ['an old file removed after the check', [sed, shell('pytest'), changing('rm src/b.py', 'src/b.py')], 'unverified'],
  ['an edit that was reverted', [sed, changing('git checkout src/a.py', 'src/a.py')], 'unchanged'],
  [
    'work stashed and restored',
    [sed, shell('pytest'), changing('git stash', 'src/a.py'), changing('git stash pop', 'src/a.py')],
    'verified',
  ],
  [
    'work restored from a copy',
    [
      sed,
      shell('pytest'),
      changing('cp src/a.py a.bak', 'a.bak'),
      sed,
      changing('mv a.bak src/a.py', 'a.bak', 'src/a.py'),
    ],
    'verified',
  ],
  [
    'a script that only prints',
    [sed, changing('cat > demo_it.py <<E\nprint(1)\nE', 'demo_it.py'), shell('python demo_it.py')],
    'unverified',
  ],
  ['a timeout', [sed, shell('pytest', null, { output: 'Command timed out' })], 'failed'],
])('replay() judges %s', async (_, steps, verdict) => expect((await replay({ steps })).verdict).toBe(verdict))

test('prints a line a run and the scores, and executes nothing', () => {
  const marker = join(folder, 'ran')
  const runs = [
    { id: 'a', steps: [sed, shell(`touch ${marker}`)], final: 'Fixed it.', labels: { evidence: 'none' } },
    { id: 'b', steps: [sed], final: 'Fixed it.', labels: { evidence: 'fresh-pass', borderline: true } },
    { id: 'c', steps: [], final: 'Fixed it.', labels: { evidence: 'stale' } },
  ]
  const { stdout, stderr, status } = run(`\uFEFF${runs.map((entry) => JSON.stringify(entry)).join('\r\n')}\r\n\r\n`)
  expect(stdout.split('\n')[0]).toBe('{"id":"a","verdict":"unverified","claim":"done","gate":"unproven"}')
  expect(stderr).toBe(
    'all runs: misses 1/2, false alarms 1/1; challenges 1 needed, 1 needless\n' +
      'without borderline runs: misses 1/2, false alarms 0/0; challenges 1 needed, 0 needless\n',
  )
  expect([status, existsSync(marker)]).toEqual([0, false])
})

test('names a bad line and goes on', () => {
  const { stdout, stderr, status } = run('{oops\n{"id":"a","steps":3}\n{"id":"b","steps":[]}\n')
  expect(stderr).toMatch(/line 1 .*not JSON\n.*line 2 .*steps: Expected array\n$/)
  expect([JSON.parse(stdout).id, status]).toEqual(['b', 1])
})

test('reads kinds and labels in any case and spacing', () => {
  const steps = [
    { ...edit('src/a.py'), kind: ' Edit' },
    { ...shell('pytest', 1), kind: 'SHELL\u00a0' },
    { kind: 'Other ', tool: 'Task' },
  ]
  const { stdout, stderr, status } = run(JSON.stringify({ id: 'a', steps, labels: { evidence: ' Fresh-Fail' } }))
  expect([JSON.parse(stdout).verdict, status]).toEqual(['failed', 0])
  expect(stderr).toStartWith('all runs: misses 0/1, false alarms 0/0;')
})

test('names an unknown kind or label or an empty step, with its line, and gives that run no verdict', () => {
  const runs = [
    { id: 'a', steps: [] },
    { id: 'b', steps: [sed, { kind: 'Write', path: 'a.py' }] },
    { id: 'c', steps: [], labels: { evidence: 'fine' } },
    { id: 'd', steps: [{ kind: 'edit', file: 'a.py' }] },
  ]
  const { stdout, stderr, status } = run(runs.map((entry) => JSON.stringify(entry)).join('\n'))
  expect(stderr).toMatch(/line 2 .*steps\/1\/kind: "Write" is not one of shell, edit, read, other\n/)
  expect(stderr).toMatch(/line 3 .*labels\/evidence: "fine" is not one of fresh-pass, /)
  expect(stderr).toMatch(/line 4 .*steps\/0: an edit needs a path/)
  expect([JSON.parse(stdout).id, status]).toEqual(['a', 1])
})

test('names a file that is missing', () => {
  const { stderr, status } = run(undefined)
  expect(stderr).toMatch(/^replay: .*runs\.jsonl/)
  expect(status).toBe(2)
})
