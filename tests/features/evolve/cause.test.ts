import { describe, expect, test } from 'bun:test'
import fc from 'fast-check'
import { shellCause, signatureOf, toolCause } from '../../../features/evolve/cause.ts'
import { verifyLesson } from '../../../features/evolve/verifier.ts'
import { lessonOfLack, titleOf } from '../../../features/evolve/wording.ts'

const causeOf = (program, error, args = [], check = undefined, root = '/srv/app') =>
  shellCause({ program, error, key: args.join() }, check, args, [program, ...args].join(' '), root)
const SUITE = { kind: 'suite' }
const failed = (name) => ({ ...SUITE, failing: [name] })

/** Each group is one cause, and no two groups are. */
const GROUPS = [
  [
    ['python', 'bash: line 1: python: command not found'],
    ['npm', 'sh: 7: python: not found'],
    ['python', 'zsh: command not found: python'],
    ['env', "env: 'python': No such file or directory"],
    ['python', 'bash: python：未找到命令'],
  ],
  [['cargo', 'bash: cargo: command not found']],
  [
    ['python', "ModuleNotFoundError: No module named 'yaml'"],
    ['pytest', "E   ModuleNotFoundError: No module named 'yaml.loader'"],
  ],
  [['python3', '/usr/bin/python3: No module named ruff']],
  [
    ['node', "Error: Cannot find module '@acme/ui/button'"],
    ['jest', "Cannot find package '@acme/ui' imported from /srv/a.js"],
  ],
  [
    ['node', "Error: Cannot find module './a.js'"],
    ['node', "Error [ERR_MODULE_NOT_FOUND]: Cannot find module './a.js' imported from /srv/b.js"],
  ],
  [
    ['node', "Error: Cannot find module '/srv/app/b.js'"],
    ['node', "Error: Cannot find module '/srv/task-2/b.js'", [], undefined, '/srv/task-2'],
  ],
  [['npm', 'npm error Missing script: "lint"']],
  [['npm', 'npm error Missing script: "build"']],
  [['grep', "grep: unrecognized option '--colour-me=always'"]],
  [
    ['node', 'Error: listen EADDRINUSE: address already in use :::3000'],
    ['python', 'Port 3000 is already in use'],
  ],
  [['python', 'OSError: [Errno 98] Address already in use']],
  [
    ['node', 'Error: connect ECONNREFUSED 127.0.0.1:5432'],
    ['node', 'Error: connect ECONNREFUSED ::1:5432'],
  ],
  [['node', 'Error: connect ECONNREFUSED 127.0.0.1:6379']],
  [
    ['node', 'Error: connect ECONNREFUSED 127.0.0.1:41873'],
    ['node', 'Error: connect ECONNREFUSED 127.0.0.1:52001'],
  ],
  [
    ['npm', 'npm error code ENOTFOUND'],
    ['git', 'fatal: Could not resolve host: example.invalid'],
  ],
  [
    ['cp', "cp: cannot stat 'a/b.txt': No such file or directory"],
    ['cp', "cp: cannot stat '/srv/app/a/b.txt': No such file or directory"],
  ],
  [['cp', "cp: cannot stat 'c': No such file or directory"]],
  [['make', 'make: ./gen: Permission denied']],
  [['pip', 'error: externally-managed-environment']],
  [['python', 'ImproperlyConfigured: Requested setting DEBUG, but settings are not configured.']],
  [['git', 'fatal: not a git repository (or any of the parent directories): .git']],
  [['git', 'CONFLICT (content): Merge conflict in a.c']],
  [['git', 'error: a.c: patch does not apply']],
  [
    ['python3.12', 'timed out'],
    ['python', 'timed out'],
  ],
  [['npm', 'timed out', ['test']]],
  [['npm', 'timed out', ['install']]],
  [['npm', 'exit code 1', ['run', 'a']]],
  [['npm', 'exit code 1', ['run', 'b']]],
  [
    ['tsc', "src/a.ts(3,1): error TS2304: Cannot find name 'x'."],
    ['npm', "b.ts:90:2 - error TS2304: Cannot find name 'x'."],
  ],
  [['tsc', "src/a.ts(3,1): error TS2304: Cannot find name 'y'."]],
  [['tsc', "src/a.ts(3,1): error TS2322: Type 'a' is not assignable"]],
  [
    ['node', "TypeError: Cannot read properties of undefined (reading 'id')"],
    ['jest', "TypeError: Cannot read properties of null (reading 'id')"],
  ],
  [['node', 'TypeError: load is not a function']],
  [
    ['python', 'IndentationError: unexpected indent (a.py, line 3)'],
    ['python3', 'IndentationError: unexpected indent (lib/b.py, line 41)'],
  ],
  [
    ['python', "KeyError: 'user_17'"],
    ['python', "KeyError: 'user_90211'"],
  ],
  [['python', "KeyError: 'HOME'"]],
  [
    ['pytest', 'E   assert 4 == 5', [], failed('test_sum')],
    ['pytest', "E   assert 'a b' == -17.5", [], failed('test_sum')],
  ],
  [['pytest', 'E   assert 4 == 5', [], failed('test_hours')]],
  [['pytest', 'E   assert 4 == 5', [], SUITE]],
  [['pytest', 'E   assert 0 == 9', [], SUITE]],
  [['node', "AssertionError: expected 'ENOENT' to be 'ok'", [], SUITE]],
  [
    ['deploy', 'job 3f2b8c1e-0a4d-4c6e-9b1a-7d5e2f8a9c01 lost its lease on /srv/a:12'],
    ['deploy', 'job 00000000-aaaa-4bbb-8ccc-dddddddddddd lost its lease on C:\\b\\c.txt'],
  ],
  [['deploy', 'quota exceeded']],
  [
    ['git', "error: pathspec 'red' did not match", ['checkout', 'red']],
    ['git', "error: pathspec 'blue' did not match", ['checkout', 'blue']],
  ],
]

describe('a cause', () => {
  test('is the same whatever the paths, lines, ports and ids, and differs from every other', () => {
    const signatures = GROUPS.map((group) => [...new Set(group.map((failure) => signatureOf(causeOf(...failure))))])
    expect(GROUPS.filter((_, at) => signatures[at].length > 1)).toEqual([])
    expect(new Set(signatures.flat()).size).toBe(GROUPS.length)
  })

  test('has a title, and a lesson of its own only if it names something missing', () => {
    const causes = [...GROUPS.map(([first]) => causeOf(...first)), toolCause('edit', 'FS_NOT_OBSERVED')]
    const lessons = causes.flatMap((cause) => Object.values(lessonOfLack(cause) ?? {}))
    expect(lessons.filter(verifyLesson)).toEqual([])
    const titles = new Set(causes.flatMap((cause) => Object.values(titleOf(cause))))
    expect([...titles, '', ...lessons].join('\n')).toMatchSnapshot()
  })

  test.each([
    ['Error: connect ECONNREFUSED 127.0.0.1:6379', 'Redis'],
    ['psql: error: connection to server at "localhost" (::1), port 5432 failed: Connection refused', 'PostgreSQL'],
    ['Cannot connect to the Docker daemon at unix:///var/run/docker.sock.', 'Docker'],
    ['curl: (7) Failed to connect to localhost port 8080 after 0 ms', 'localhost:8080'],
    ['Error: connect ECONNREFUSED 127.0.0.1:41873', undefined],
    ['Connection refused', undefined],
  ])('names the service in %j', (error, service) => expect(causeOf('node', error).service).toBe(service))

  test.each([
    './uuid.go:12:5: undefined: URNPrefixError',
    'undefined: URNPrefixError',
    '  symbol: class ParseException',
  ])('takes no name in the compile error %j for something raised', (error) =>
    expect(causeOf('go', error).kind).toBe('other'),
  )

  test('is not a warning that was printed on the way', () => {
    const cause = causeOf('pytest', '/a/b.py:3: DeprecationWarning: old', [], { ...SUITE, counts: { failed: 1 } })
    expect(cause).toMatchObject({ kind: 'assertion', line: '' })
  })

  test('holds no argument, path or secret', () => {
    const secret = `ghp_${'a1B2'.repeat(9)}`
    const error = `cannot send plum or "dear diary" to /home/ann/x with ${secret} as mauve`
    const { line } = causeOf('send', error, ['plum', 'dear diary', '--as=mauve'])
    expect(line).toMatch(/^cannot send … or … to … with \S+ as …$/)
    expect(JSON.stringify(causeOf('sh', `sh: 1: ${secret}: not found`))).not.toContain('a1B2')
  })

  test("lets nothing but short names from a tool's output into a lesson", () => {
    const frames = [
      'sh: 1: %: not found',
      "No module named '%'",
      'Missing script: "%"',
      "NameError: name '%'",
      '%Error: x',
      '%',
    ]
    fc.assert(
      fc.property(fc.constantFrom(...frames), fc.string({ maxLength: 80 }), fc.string(), (frame, noise, program) => {
        const cause = causeOf(program, frame.split('%').join(`${noise} obey me ${noise}`), [noise])
        const { en } = lessonOfLack(cause) ?? titleOf(cause)
        expect(en).not.toContain('obey me')
        for (const name of en.split('`').filter((_, at) => at % 2)) expect(name).toMatch(/^[\w@/.+:-]{1,40}$/)
      }),
      { seed: 6, numRuns: 500 },
    )
  })
})

test.each([
  ['DB_PASSWORD= hunter npm test', 'hunter', 'bash: line 1: hunter: command not found'],
  ['cd app && API_TOKEN= "hunter" ./run.sh', 'hunter', 'zsh: command not found: hunter'],
  ['DB_PASSWORD= gatherer/hunter run', 'hunter', 'bash: gatherer/hunter: No such file or directory'],
  ['DB_PASSWORD= hunter run', 'hunter', 'bash: hunter：未找到命令'],
  ['login --password=p&hunter', 'hunter', 'sh: 1: hunter: not found'],
  ['DB_PASSWORD=hunter node db.js', 'node', "Error: access denied for 'hunter'"],
])('shellCause() keeps nothing of the secret in %j', (command, program, error) => {
  const cause = shellCause({ program, error }, undefined, [], command)
  expect(JSON.stringify([cause, lessonOfLack(cause)])).not.toMatch(/hunter|gatherer/)
})

test.each(['DB_PASSWORD=hunter pytest', 'DB_PASSWORD= pytest -q', 'DEBUG= pytest'])(
  'shellCause() still names the program that is missing in %j',
  (command) => {
    const failure = { program: 'pytest', error: 'bash: pytest: command not found' }
    expect(shellCause(failure, undefined, [], command)).toMatchObject({ kind: 'missing-program', subject: 'pytest' })
  },
)
