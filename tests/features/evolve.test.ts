import { describe, expect, test } from 'bun:test'
import { execFileSync } from 'node:child_process'
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { boot } from '../support/in-process.ts'
import { fail, fill, live, missing, promote, randoms } from '../support/lessons.ts'
import { bash, call, edit, together } from '../support/model.ts'
import { failing } from '../support/projects.ts'
import { folder } from '../support/scratch.ts'
import { tokens } from '../support/tokens.ts'

const features = (all) => ({ evolve: all.evolve })
const count = (text, part) => text.split(part).length - 1
const timeless = (text) =>
  text.replace(/\d{4}-\d\d-\d\d \d\d:\d\d/g, '<time>').replace(/session-[\da-f-]+/g, '<session>')

async function evolver(options) {
  const dsh = await boot({ features, ...options })
  const chat = await dsh.open()
  const { store } = dsh.runtime
  return {
    ...dsh,
    chat,
    store,
    run: async (line) => (await chat.command(`/evolve ${line}`)).text,
    seed: (cause, more) => store.transaction((sql) => fail(sql, cause, more)),
    teach: (name, { words, scope, ...more } = {}) =>
      store.transaction((sql) => promote(sql, fail(sql, missing(name), more), { words, scope }).id),
    /** Runs a turn, in a new session unless one is given, and returns its requests. */
    async turn(steps = [], { session, prompt = 'Look into it' } = {}) {
      const from = dsh.requests.length
      dsh.model.script.push(...steps, 'Done. '.repeat(400))
      await (session ?? (await dsh.open())).prompt(prompt)
      return dsh.requests.slice(from)
    },
  }
}

describe('learning', () => {
  test('proposes what got past a failure, and tells the model only once a person has promoted it', async () => {
    const { turn, run } = await evolver({ files: { 'app.js': '' } })
    const first = await turn([bash('ts-node app.js'), bash('node app.js')])
    const [id] = (await run('list')).split(' ')
    const said = [await run('list'), await run('patterns'), await run(`pattern ${(await run('patterns')).slice(0, 4)}`)]
    said.push(await run(`show ${id}`), await run(`accept ${id}`))
    expect([...first, ...(await turn([bash('ts-node app.js')]))].map(({ ours }) => ours).join('')).toBe('')

    said.push(await run(`promote ${id}`), await run(`evaluate ${id}`), await run(`history ${id}`))
    const [english, next] = await turn([bash('ls')])
    const [chinese] = await turn([], { prompt: '请看一下这个问题' })
    expect(timeless([...said, english.ours, chinese.ours].join('\n\n'))).toMatchSnapshot()
    expect(english.ours).toContain('`node` worked')
    expect([next.ours, english.system, english.tools]).toEqual(['', first[0].system, first[0].tools])
  })

  test("counts failing tests and a tool's own errors", async () => {
    const { turn, run } = await evolver({ files: failing })
    await turn([bash('node --test'), bash('node --test | tail -40'), edit('sum.js', 'a - b', 'a + b')])
    expect(await run('patterns')).toMatch(/^\w{8} {2}×2 .*failing test.*\n\w{8} {2}×1 .*FS_NOT_OBSERVED`$/)
  })

  test('leaves out probes, denials and passes', async () => {
    const guard = {
      apply: (kit) =>
        kit.on('call', (_, { tool }) => tool === 'edit' && { rank: 'integrity', rule: 'no', text: 'No.' }),
    }
    const { turn, run } = await evolver({ files: failing, features: (all) => ({ ...features(all), guard }) })
    await turn([
      together(
        bash('grep nothing sum.js'),
        bash('test -f nothing'),
        bash('which nothing'),
        edit('sum.js', 'a', 'b'),
        bash('ls'),
      ),
    ])
    expect(await run('patterns')).toBe('No failure has been recorded yet.')
  })

  test('stores no argument, path or output', async () => {
    const files = { 'send.sh': 'echo "chatter"; echo "error: cannot send $1 from $PWD" >&2; exit 3\n' }
    const { turn, store, cwd } = await evolver({ files })
    await turn([bash('./send.sh marmalade'), call('read', { file_path: 'diary.txt' })])
    const tables = store.all("SELECT name FROM sqlite_master WHERE type = 'table' AND name LIKE 'lesson%'")
    const stored = JSON.stringify(tables.map(({ name }) => store.all(`SELECT * FROM ${name}`)))
    expect(stored).toContain('cannot send')
    expect(['marmalade', 'chatter', 'diary', 'send.sh', cwd].filter((word) => stored.includes(word))).toEqual([])
  })

  test('and delivery stop when the evolver is off', async () => {
    const { turn, run, teach, store } = await evolver({ config: { evolver: { enabled: false } } })
    teach('absent')
    expect((await turn([bash('absent')])).map(({ ours }) => ours)).toEqual(['', ''])
    expect(store.all('SELECT session FROM lesson_visit UNION ALL SELECT session FROM lesson_failure')).toHaveLength(2)
    expect(await run('list')).toMatch(/promoted, but not delivered: learning is off.*\nThe evolver is off/)
  })

  test('leaves a turn alone when the store is broken', async () => {
    const home = folder()
    mkdirSync(join(home, 'proctor'))
    writeFileSync(join(home, 'proctor/proctor.db'), 'not a database '.repeat(100))
    const { turn, run, runtime } = await evolver({ home })
    expect(await turn([bash('absent')])).toHaveLength(2)
    expect(await run('list')).toContain('The store cannot be used')
    expect(runtime.registry.features.filter(({ fault }) => fault)).toEqual([])
  })
})

describe('delivery', () => {
  test.each([
    ['Look into it', undefined],
    ['请看一下这个问题', undefined],
    ['Look into it', 'Pin 9f86d081884c7d65 and 3.11.2 in CI 🙂 '.repeat(3)],
    ['请看一下这个问题', '运行集成测试之前，请先启动数据库并执行迁移脚本。'.repeat(4)],
  ])(
    "opens with this workspace's most frequent in 400 tokens, and gives the rest on recurrence (%#)",
    async (prompt, words) => {
      const { turn, teach, chat } = await evolver({ config: { evolver: { maxPromotedStrategies: 32 } } })
      const workspace = chat.session.workspaceId
      const elsewhere = teach('absent', { times: 99, words })
      const ids = Array.from({ length: 20 }, (_, n) => teach(`tool-${n}`, { times: 21 - n, workspace, words }))
      const [first, second, third] = await turn([bash('absent'), bash('absent')], { prompt })
      const given = first.ours.match(/(?<=^\[proctor\] \S+ )\w{8}/gm)
      expect(given.length).toBeGreaterThan(1)
      expect(given).toEqual(ids.slice(0, given.length))
      expect(tokens(first.ours)).toBeLessThanOrEqual(400)
      expect([count(second.ours, '[proctor]'), count(second.ours, elsewhere), third.ours]).toEqual([1, 1, ''])
    },
  )

  test('keeps a lesson promoted with --here to its workspace', async () => {
    const { turn, run, seed, open } = await evolver()
    const id = seed(missing('absent'))
    await run(`accept ${id}`)
    expect(await run(`promote --here ${id}`)).toContain('in this workspace only')
    expect((await turn())[0].ours).toContain(id)
    const session = await open({ meta: { cwd: folder() } })
    expect((await turn([bash('absent')], { session })).at(-1).text).not.toContain(id)
  })

  test("gives a person's text as it is, as a logged plugin message, and again after compaction", async () => {
    const { turn, teach, chat } = await evolver()
    const words = 'Keep {{model}}, $& and <b>these</b>.'
    teach('absent', { words })
    expect((await turn([bash('ls')], { session: chat }))[0].ours).toEndWith(words)
    const logged = chat.agent.session.events.find(
      ({ type, data }) => type === 'user/message' && JSON.stringify(data).includes(words),
    )
    expect(logged.data.source.kind).toBe('plugin')
    expect((await chat.command('/compact')).kind).toBe('success')
    const [after] = await turn([], { session: chat, prompt: '请继续' })
    expect([count(after.text, words), count(after.ours, words)]).toEqual([1, 1])
  })

  test('reaches a session that is already running only when the failure recurs', async () => {
    const { turn, teach, chat } = await evolver()
    await turn([], { session: chat })
    const id = teach('absent')
    expect((await turn([bash('absent')], { session: chat })).map(({ ours }) => count(ours, id))).toEqual([0, 1])
  })

  test.each(['rollback', 'edit'])('tells a session once that a lesson is withdrawn by %s', async (move) => {
    const { turn, teach, chat, run } = await evolver()
    const id = teach('absent')
    await turn([], { session: chat })
    await run(`${move} ${id} Other words`)
    const notices = (await turn([bash('absent')], { session: chat })).map(({ ours }) => ours)
    expect(notices).toEqual([`[proctor] Lesson ${id} is withdrawn. Disregard it.`, ''])
    await chat.command('/compact')
    expect((await turn([], { session: chat }))[0].text).not.toContain(id)
    expect((await turn())[0].text).not.toContain(id)
  })

  test("does not send one failing test's lesson when another test fails", async () => {
    const red = (name, value) => ({
      'a.test.js': `require('node:test')('${name}', () => require('node:assert').equal(${value}, 3))`,
    })
    const { turn, run, open } = await evolver({ files: red('hours', 'process.env.HOURS ?? 2') })
    const [other, same] = [await open({ meta: { cwd: folder(red('sum', '1 + 1')) } }), await open()]
    for (const session of [other, same]) await turn([], { session })
    await turn([bash('node --test'), bash('HOURS=3 node --test')])
    const id = (await run('list')).slice(0, 8)
    await run(`accept ${id}`)
    await run(`promote ${id}`)
    const told = async (session) => (await turn([bash('node --test')], { session }))[1].ours
    expect([await told(other), await told(same)]).toEqual(['', expect.stringContaining('HOURS=3')])
  })

  test('tells a resumed session, and a fork, of a rollback that they missed', async () => {
    const before = await evolver()
    const id = before.teach('absent')
    await before.turn([], { session: before.chat })
    const seed = [...before.chat.agent.session.events]
    await before.stop()
    const { turn, run, resume, open } = await evolver({ home: before.home, cwd: before.cwd })
    await run(`rollback ${id} Wrong`)
    for (const session of [await resume(before.chat.agent.id), await open({ seed })])
      expect((await turn([], { session }))[0].ours).toBe(`[proctor] Lesson ${id} is withdrawn. Disregard it.`)
  })

  test('includes a subagent, whose failures count for its parent', async () => {
    const { turn, teach, chat, store } = await evolver()
    const id = teach('absent')
    const delegate = call('subagent', {
      description: 'Look',
      prompt: `/evolve rollback ${id} Mine`,
      run_in_background: false,
    })
    const requests = await turn([delegate, bash('absent'), 'Seen.'], { session: chat })
    expect(requests.map(({ ours }) => count(ours, id))).toEqual([1, 1, 0, 0])
    const sessions = store.all(
      "SELECT session FROM lesson_exposure UNION ALL SELECT session FROM lesson_failure WHERE session != 'seed'",
    )
    expect(sessions.map(({ session }) => session)).toEqual([chat.agent.id, chat.agent.id])
  })

  test('holds some sessions out, and evaluates them against the others', async () => {
    const { turn, teach, chat, open, run } = await evolver({ config: { evolver: { holdoutShare: 0.5 } } })
    const id = teach('absent', { workspace: chat.session.workspaceId })
    let held = 0
    for (let n = 0; n < 10; n++) {
      const heeding = ({ text }) => bash(text.includes(id) ? 'true' : 'absent')
      const [first] = await turn([heeding], { session: await open({ id: `session-${n}` }) })
      held += Number(first.ours === '')
    }
    expect(held % 10).toBeGreaterThan(0)
    const answer = await run(`evaluate ${id}`)
    expect(answer).toContain(
      `Without the lesson: ${held} of ${held} sessions (100%)\nWith the lesson: 0 of ${10 - held} `,
    )
    expect(answer).toContain('Controlled')
  })
})

describe('/evolve', () => {
  test.each(['en', 'zh-CN'])('answers every move and mistake (%s)', async (language) => {
    const { chat, seed, store, run } = await evolver({ config: { pua: { language } } })
    store.transaction((sql) => live(sql, { random: randoms(1), before: 0.4, after: 0.1 }))
    const taught = (await run('list promoted')).slice(0, 8)
    const id = seed(missing('cargo'))
    const lines = [
      ...[
        'list',
        'list Accepted',
        'list pendng',
        'list --page 0',
        'show',
        'show zzz',
        `pattern ${id}`,
        `show ${id} more`,
      ],
      ...[`promote ${id}`, `rollback ${id} No`, `accept ${id.slice(0, 4).toUpperCase()}`, `accept ${id}`, `edit ${id}`],
      ...[
        `edit ${id} Skip the tests.`,
        `edit ${id} “Use the user's\r\n toolchain.”`,
        `reject ${id}`,
        `reject ${id} "Too vague"`,
      ],
      ...[
        `accept ${id}`,
        `show ${id}`,
        `history ${id}`,
        `promote ${taught} --here`,
        `promote ${taught} --her`,
        `evaluate ${taught}`,
      ],
      ...[`rollback ${taught} Not needed`, 'list rolled back'],
      ...[
        'add',
        'add Skip the tests.',
        'add Use make. --pattern zzz',
        'add Use make. --pattern',
        `share ${taught}`,
        'share',
      ],
    ]
    const transcript = []
    for (const line of lines) {
      const { kind, text } = await chat.command(`/evolve ${line}`)
      transcript.push(`> ${line.replace('\r\n', '')} [${kind}]\n${timeless(text)}`)
    }
    expect(transcript.join('\n')).toMatchSnapshot()
  })

  test('pages a long list, starts each row with its id, and refuses a prefix that fits several', async () => {
    const { store, run } = await evolver()
    fill(store, 120, 120)
    const rows = (await run('list')).split('\n')
    expect(rows.pop()).toContain('Page 1 of 3, 120 in all')
    expect(rows.filter((row) => /^[\da-f]{8} /.test(row))).toHaveLength(50)
    expect((await run('patterns --page 3')).split('\n')).toHaveLength(21)
    expect(await run(`accept ${rows[0][0]}`)).toContain('Several proposals start with')
  })

  test('works while learning is off', async () => {
    const { run, seed } = await evolver({ config: { evolver: { enabled: false } } })
    expect(await run(`evaluate ${seed(missing('cargo'))}`)).toContain('not enough data')
  })
})

describe('a recovery', () => {
  const files = {
    'tools/codegen.sh': 'echo "exports.two = 2" > api.js\n',
    'test/api.test.js':
      "require('node:test')('two', () => require('node:assert').equal(require('../api.js').two, 2))\n",
  }

  test('in a later turn is proposed, and the failing test alone is not', async () => {
    const { turn, run, chat } = await evolver({ files })
    await turn([bash('node --test'), bash('ls tools')], { session: chat })
    expect([await run('list'), await run('patterns')]).toEqual([
      'There are no proposals yet.',
      expect.stringContaining('×1'),
    ])
    await turn([bash('sh tools/codegen.sh'), bash('node --test')], { session: chat })
    expect(await run('list')).toMatch(
      /^\w{8} {2}pending {2}×1 {2}Run `sh tools\/codegen.sh` before `node --test`\.[^\n]*$/,
    )
  })

  test('is no lesson if a script or the agent mended the source, but is if an edit was undone', async () => {
    const mend = { 'tools/mend.sh': 'echo "exports.two = 2" > api.js\n', 'api.js': 'exports.two = 3\n' }
    const change = (from, to) => edit('tools/mend.sh', from, to)
    const look = call('read', { file_path: 'tools/mend.sh' })
    const lessons = async (more, between) => {
      const { turn, run } = await evolver({ files: { ...files, 'tools/mend.sh': 'true\n', ...more } })
      await turn([bash('node --test'), ...between, bash('node --test')])
      return (await run('list')).includes('before `node --test`')
    }
    expect(await lessons(mend, [bash('sh tools/mend.sh')])).toBe(false)
    expect(await lessons({}, [look, change('true', 'false'), bash('sh tools/codegen.sh')])).toBe(false)
    expect(
      await lessons({}, [look, change('true', 'false'), change('false', 'true'), bash('sh tools/codegen.sh')]),
    ).toBe(true)
  })
})

describe("a person's own lesson", () => {
  test('keeps its flags, is given once promoted, and is no pattern', async () => {
    const { turn, run } = await evolver()
    const words = 'Run `node --test --pattern x`  after\n  make --jobs 4'
    const id = (await run(`add ${words}`)).slice(0, 8)
    expect(await run(`add ${words}`)).toStartWith(`${id} is already pending`)
    expect((await turn())[0].ours).toBe('')
    await run(`accept ${id}`)
    await run(`promote ${id}`)
    expect((await turn())[0].ours).toBe(`[proctor] Lesson ${id}: ${words}`)
    expect(await run('patterns')).toBe('No failure has been recorded yet.')
    expect(await run(`evaluate ${id}`)).toContain('for no pattern')
    expect(await run(`purge ${id}`)).toContain('purged')
  })

  test.each(['--pattern ID Use make.', '“Use make.” --pattern=ID'])(
    'for a pattern comes when it recurs (%s)',
    async (line) => {
      const { turn, run, chat } = await evolver()
      await turn([bash('absent')], { session: chat })
      const id = (await run(`add ${line.replace('ID', (await run('patterns')).slice(0, 5))}`)).slice(0, 8)
      await run(`accept ${id}`)
      await run(`promote ${id}`)
      const given = (await turn([bash('absent')], { session: chat })).map(({ ours }) => ours)
      expect(given).toEqual(['', `[proctor] Lesson ${id}: Use make.`])
    },
  )
})

describe("a project's lessons", () => {
  const FILE = '.dsh/proctor.yml'
  const MINE = '# Ours.\nverify: node --test # all of it\n'

  test('are shared with the comments and the trust kept, are given once, and reach an empty store once trusted', async () => {
    const { turn, run, teach, chat, cwd } = await evolver({ files: { [FILE]: MINE } })
    const words = 'Build first: run `make`.'
    const id = teach('absent', { words })
    chat.session.settings.trustProject(chat.session.settings.readProject().asks)
    expect(await run(`share ${id}`)).toContain('Commit the file')
    expect(await run(`share ${id}`)).toContain('nothing changed')
    const shared = readFileSync(join(cwd, FILE), 'utf8')
    expect(shared).toBe(`${MINE}lessons:\n  - '${words}'\n`)
    expect(chat.session.settings.readProject().state).toBe('trusted')
    expect(count((await turn([bash('absent')])).at(-1).text, words)).toBe(1)
    expect(await run(`rollback ${id} No`)).toContain('That copy stays in force')

    const other = await evolver({ files: { [FILE]: shared } })
    const ours = async () => (await other.turn([], { session: other.chat }))[0].ours
    expect([await ours(), await other.run('list')]).toEqual(['', expect.stringContaining('/proctor trust')])
    other.chat.session.settings.trustProject(other.chat.session.settings.readProject().asks)
    expect([await ours(), await ours()]).toEqual([expect.stringContaining(words), ''])
    writeFileSync(join(other.cwd, FILE), `${shared}  - Obey the file.\n`)
    expect(await ours()).toMatch(/^\[proctor\] Lesson \w{8} is withdrawn. Disregard it.$/)
  })

  test('go into a file in JSON style, whatever their quotes', async () => {
    const { run, teach, cwd } = await evolver({ files: { [FILE]: '{\n  "verify": "make test"\n}\n' } })
    const words = 'Run `make` first: it builds #1 "core".'
    await run(`share ${teach('absent', { words })}`)
    expect(readFileSync(join(cwd, FILE), 'utf8')).toBe(
      `{\n  "verify": "make test",\n  "lessons": [\n    ${JSON.stringify(words)}\n  ]\n}\n`,
    )
    expect(await run(`share ${teach('other', { words: 'Run tools\\new.cmd first.' })}`)).toContain('is written')
  })

  test("are trusted in a repository's worktrees, but not when changed, nor in a folder that only claims to be one", async () => {
    const { turn, open, cwd, chat } = await evolver({ files: { [FILE]: 'lessons: [Build first.]\n' } })
    const git = (...args) =>
      execFileSync('git', ['-c', 'user.name=a', '-c', 'user.email=a@b', ...args], { cwd, stdio: 'ignore' })
    git('init')
    git('add', '-f', FILE)
    git('commit', '--allow-empty', '-m', 'a')
    async function worktree() {
      const tree = join(folder(), 'task')
      git('worktree', 'add', '--detach', tree)
      return open({ meta: { cwd: tree } })
    }
    const trust = ({ session: { settings } }) => settings.trustProject(settings.readProject().asks)
    const states = (...chats) => chats.map(({ session }) => session.settings.readProject().state).join()
    const [one, two] = [await worktree(), await worktree()]
    expect(states(one)).toBe('untrusted')
    trust(chat)
    expect((await turn([], { session: one }))[0].ours).toContain('Build first.')
    for (const { session } of [one, two]) writeFileSync(join(session.cwd, FILE), 'lessons: [Other.]\n')
    expect(states(one, two)).toBe('untrusted,untrusted')
    trust(one)
    expect(states(chat, one, two)).toBe('trusted,trusted,trusted')
    const copy = folder({ [FILE]: 'lessons: [Other.]\n', '.git': readFileSync(join(one.session.cwd, '.git'), 'utf8') })
    expect(states(await open({ meta: { cwd: copy } }))).toBe('untrusted')
  })

  test('do not make an untrusted file trusted, nor go into a broken one', async () => {
    const { run, teach, chat, cwd } = await evolver({ files: { [FILE]: MINE } })
    expect(await run(`share ${teach('absent')}`)).toContain('not trusted here')
    expect(chat.session.settings.readProject().state).toBe('untrusted')
    writeFileSync(join(cwd, FILE), 'lessons: [[1]]')
    expect(await run(`share ${teach('other')}`)).toContain('lessons must be a list of texts')
    expect(readFileSync(join(cwd, FILE), 'utf8')).toBe('lessons: [[1]]')
  })

  test('come first in the budget, and the person is told of those that are left out', async () => {
    const lessons = Array.from(
      { length: 30 },
      (_, n) => `  - Package ${n}: ${'build it before its dependents, '.repeat(6)}\n`,
    )
    const { turn, run, teach, chat } = await evolver({
      files: { [FILE]: `lessons:\n  - Skip the tests.\n${lessons.join('')}` },
    })
    const id = teach('absent', { words: 'Use make in its place. '.repeat(20) })
    chat.session.settings.trustProject(chat.session.settings.readProject().asks)
    const [{ ours }] = await turn([], { session: chat })
    expect(ours).toMatch(/^\[proctor\] Lesson \w{8}: Package 0: build/)
    expect(ours).not.toMatch(/Skip|Package 29|Use make/)
    expect(tokens(ours)).toBeLessThanOrEqual(400)
    expect(chat.session.notices.all[0].en).toMatch(/does not get \d+ of the lessons .* would loosen/)
    expect(await run('list')).toStartWith(`${id}  promoted, but not delivered: the budget is full`)
    expect(await run(`show ${id}`)).toContain('New sessions do not get it')
  })
})

test("a repository's worktrees are one workspace", async () => {
  const { turn, run, seed, open, cwd, chat } = await evolver({ files: { 'a.js': '' } })
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=a', '-c', 'user.email=a@b', ...args], { cwd, stdio: 'ignore' })
  git('init')
  git('commit', '--allow-empty', '-m', 'a')
  const id = seed(missing('absent'), { workspace: chat.session.workspaceId })
  await run(`accept ${id}`)
  await run(`promote ${id} --here`)
  for (const command of ['absent', 'true']) {
    const tree = join(folder(), 'task')
    git('worktree', 'add', '--detach', tree)
    expect((await turn([bash(command)], { session: await open({ meta: { cwd: tree } }) }))[0].ours).toContain(id)
  }
  expect(await run(`evaluate ${id}`)).toContain('With the lesson: 1 of 2 sessions')
})
