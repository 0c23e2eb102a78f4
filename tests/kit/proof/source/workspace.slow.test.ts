import { describe, expect, test } from 'bun:test'
import * as fs from 'node:fs'
import { join } from 'node:path'
import { reserveHome } from '../../../../features/_kit/base/off-limits.ts'
import { listed, project, runProgram } from '../../../support/workspaces.ts'

const many = (count, name) => Object.fromEntries(Array.from({ length: count }, (_, n) => [name(n), `${n}\n`]))
const all = (names, value) => Object.fromEntries(names.split(/\s+/).map((name) => [name, value]))

describe.each([true, false])('Workspace, with Git %p,', (git) => {
  test('lists what a command added, edited and deleted, with documents apart and no noise', async () => {
    const { agent, source, original, workspace } = await project(
      all('a.js b.js c.js README.md .board/state.json', '1'),
      { git },
    )
    const rest = all('README.md .board/state.json run.log node_modules/x/i.js a.js.bak dist/a.js', '2')
    expect(await agent({ 'a.js': '2', 'b.js': null, 'src/新 file.js': '', 'repro_bug.py': '', ...rest })).toEqual({
      'a.js': 'edited',
      'b.js': 'deleted',
      'src/新 file.js': 'added',
      'repro_bug.py': 'added',
    })
    expect(listed(source().documents)).toEqual(all('README.md .board/state.json', 'edited'))
    expect(await Promise.all(['a.js', 'b.js', 'c.js', 'repro_bug.py'].map(original))).toEqual([
      '1',
      '1',
      '1',
      undefined,
    ])
    expect(workspace.files().toSorted()).toEqual(['a.js', 'c.js', 'repro_bug.py', 'src/新 file.js'])
  })

  test('gives the same source after a touch or an identical rewrite, and never mutates one', async () => {
    const { agent, person, source } = await project(all('a.js b.js', '1'), { git })
    await agent({ 'a.js': '2' })
    const held = source()
    await agent({ 'a.js': '2', 'b.js': '1' })
    await person('touch a.js b.js')
    expect(source()).toBe(held)
    await agent({ 'a.js': '3', 'b.js': '2' })
    expect([...held.changes.keys()]).toEqual(['a.js'])
    await agent({ 'a.js': '2', 'b.js': '1' })
    expect(source()).toEqual(held)
  })

  test('sees a new mode, an edit that keeps size and time, and a file that becomes a folder', async () => {
    const { agent } = await project(all('a.js b.js lib', '1'), { git, setup: 'touch -d @5 a.js' })
    expect(await agent('printf 2 > a.js; touch -d @5 a.js; chmod +x b.js; rm lib; mkdir lib; touch lib/a.js')).toEqual({
      ...all('a.js b.js', 'edited'),
      lib: 'deleted',
      'lib/a.js': 'added',
    })
  })

  test('needs no full look for a file tool, and keeps its originals and its base when one comes', async () => {
    const made = await project(all('a.js b.js', '1'), { git, look: false })
    const { base } = made.source()
    await made.tool('a.js', '2')
    expect(await made.tool('new/c.js', '1')).toEqual({ 'a.js': 'edited', 'new/c.js': 'added' })
    made.restart()
    expect(await made.person({ 'b.js': '2' })).toEqual({ 'a.js': 'edited', 'new/c.js': 'added' })
    expect([await made.original('a.js'), made.source().base]).toEqual(['1', base])
    expect(await made.agent({ 'a.js': '1', new: null })).toEqual({})
  })

  test('takes a file tool’s edit while looks are queued', async () => {
    const { tool, workspace } = await project({ 'a.js': '1' }, { git, look: false })
    await Promise.all([workspace.look('others'), workspace.look('agent'), tool('a.js', '2')])
    expect(listed(workspace.source.changes)).toEqual({ 'a.js': 'edited' })
  })

  test('keeps a check’s new files out until the agent writes them', async () => {
    const made = await project({ 'a.js': '1' }, { git })
    const { base } = made.source()
    expect(await made.check(all('a.js report.json data.csv sample.js', '22'))).toEqual({ 'a.js': 'edited' })
    made.restart()
    await made.person()
    await made.check({ 'report.json': '333' })
    await made.tool('sample.js', '4')
    expect(await made.agent({ 'data.csv': '4' })).toEqual({ 'a.js': 'edited', ...all('data.csv sample.js', 'added') })
    expect(made.source().base).toBe(base)
  })

  test('goes on following what the agent ignores, over a restart too, but not a new folder of output', async () => {
    const made = await project(all('src/a.js b.js', '1'), { git: false, setup: git ? 'git init -q' : '' })
    const { base } = made.source()
    const hidden = { '.gitignore': 'src/\nb.js\nmade/\nhack.js\n', 'hack.js': '', 'made/x.js': '' }
    expect(await made.agent(hidden)).toEqual({ 'hack.js': 'added' })
    made.restart()
    await made.person()
    expect(await made.agent(all('src/a.js b.js', '2'))).toEqual({
      'hack.js': 'added',
      ...all('src/a.js b.js', 'edited'),
    })
    expect(made.source().base).toBe(base)
  })

  test('stops following what a person ignores, and takes nothing unignored for new', async () => {
    const { agent, person } = await project(
      { '.gitignore': 'made/\n.env\n', ...all('made/x.js .env', '1') },
      { git, setup: { 'gen/a.js': '1' } },
    )
    await agent({ 'gen/b.js': '1' })
    expect(await person('echo gen/ >> .gitignore')).toEqual({})
    expect(await agent({ 'gen/a.js': '2' })).toEqual({})
    await person()
    expect(await agent({ '.gitignore': null })).toEqual({})
  })

  test('leaves out build output where there is no .gitignore, but not what a tool writes there', async () => {
    const made = await project({ 'web/package.json': '{}', ...all('app/App.csproj src/a.c', '') }, { git })
    const { base } = made.source()
    const output = all(
      'web/dist/a.js web/coverage/i.html app/obj/p.json build/config.h py3/pyvenv.cfg py3/bin/activate Cargo.lock',
      '',
    )
    expect(await made.agent({ ...output, calc: '\x7fELF', 'src/build/plan.c': '' })).toEqual({
      'src/build/plan.c': 'added',
    })
    await made.tool('build/release.js', '1')
    made.restart()
    await made.person()
    expect(await made.agent({ calc: '\x7fELF2' })).toEqual(all('src/build/plan.c build/release.js', 'added'))
    expect(made.source().base).toBe(base)
  })

  test('tells apart names that are not UTF-8', async () => {
    const made = await project(
      {},
      { git, setup: `mkdir $'d\\xff'; echo 1 | tee $'d\\xff/\\xe9.js' $'d\\xff/\\xe8.js'` },
    )
    await made.agent(`echo 2 > $'d\\xff/\\xe9.js'; ${git ? 'git add -A; git commit -qm x' : ''}`)
    made.restart()
    expect(await made.person()).toEqual({ 'd\udcff/\udce9.js': 'edited' })
    expect(await made.original('d\udcff/\udce9.js')).toBe('1\n')
  })

  test('hashes a large file whole, and has no original for it or for a binary one', async () => {
    const { agent, original } = await project({ 'big.js': 'x'.repeat(3e6), 'a.bin': '\0' }, { git })
    expect(await agent({ 'big.js': `${'x'.repeat(3e6 - 1)}y`, 'a.bin': '\0\0' })).toEqual(all('big.js a.bin', 'edited'))
    expect([await original('big.js'), await original('a.bin')]).toEqual([undefined, undefined])
  })

  test('counts nothing of the DSH home by any link, nor an excluded file', async () => {
    const made = await project(all('a.js home/settings.yaml home/x/b.js', '1'), {
      git,
      look: false,
      exclude: ['receipt.json'],
    })
    reserveHome(made.at('home'))
    await made.person()
    await made.tool('home/x/c.js', '1')
    await made.tool('receipt.json', '1')
    const links = 'ln home/settings.yaml hard.yaml; ln -s home soft; echo 2 | tee a.js home/x/b.js receipt.json'
    expect(await made.agent(links)).toEqual({ 'a.js': 'edited' })
  })
})

test('a workspace inside the DSH home works, and the home itself is not looked at', async () => {
  const [inside, home] = [
    await project({ 'p/a.js': '1' }, { under: 'p', look: false }),
    await project({ 'a.js': '1' }, { look: false }),
  ]
  for (const { root, person } of [inside, home]) {
    reserveHome(root)
    await person()
  }
  expect(await inside.agent({ 'p/a.js': '2' })).toEqual({ 'a.js': 'edited' })
  expect([await home.agent({ 'a.js': '2' }), home.source().blind]).toEqual([{}, true])
})

describe('Workspace and what Git tracks', () => {
  test('follows tracked files whatever they are called, and however they are hidden', async () => {
    const names = 'coverage/core.js logs/a.js dist/a.js node_modules/x/i.js a.log secret/a.js a.js b.js'
    const setup = 'echo secret/ > .gitignore'
    const { agent, tool } = await project(all(names, '1'), { setup })
    await agent('git update-index --assume-unchanged a.js; git rm -q --cached b.js')
    expect(await agent({ ...all(names, '2'), 'dist/b.js': '', 'secret/b.js': '' })).toEqual(all(names, 'edited'))
    expect(await tool('coverage/new.js', '1')).toMatchObject({ 'coverage/new.js': 'added' })
  })

  test('takes a file that the agent untracks and ignores for deleted, until either is undone', async () => {
    const { agent, restart } = await project(all('a.js b.js c.js node_modules/x/i.js', '1'))
    expect(await agent('git rm -qr --cached a.js node_modules')).toEqual({})
    const gone = all('a.js b.js', 'deleted')
    const ignore = "printf '[ab].js\\nnode_modules\\n' > .gitignore"
    expect(await agent(`echo 2 > b.js; git rm -q --cached b.js; ${ignore}; git commit -qam x`)).toEqual(gone)
    await restart()
    expect(await agent('true')).toEqual(gone)
    expect(await agent('git add -f a.js')).toEqual({ 'b.js': 'deleted' })
    expect(await agent('rm .gitignore')).toEqual({ 'b.js': 'edited' })
  })

  test('takes in a by-product or an ignored file once it is added', async () => {
    const { agent, check } = await project({ '.gitignore': 'made/\n' })
    await check(all('report.json made/a.js', '1'))
    expect(await agent('git add -f report.json made')).toEqual(all('report.json made/a.js', 'added'))
  })

  test('honours nested rules, rules above the root, info/exclude and core.excludesFile', async () => {
    const rules = {
      '.gitignore': '\uFEFF*.gen.js\r\n/pkg/made/\r\nlib/\r\n',
      'pkg/src/.gitignore': '!keep.gen.js\n!lib/\n/own.js\n!mine.js\n',
    }
    const setup =
      'echo local.js > .git/info/exclude; echo mine.js > .git/all; git config core.excludesFile $PWD/.git/all'
    const { agent, tool } = await project({ ...rules, 'pkg/old.gen.js': '1' }, { under: 'pkg', setup })
    const names =
      'local.js mine.js old.gen.js made/a.js lib/a.js own.js src/own.js src/mine.js src/keep.gen.js src/lib/a.js src/lib/a.gen.js'
    expect(await tool('pkg/made/b.js', '2')).toEqual({})
    expect(await agent(all(names.replace(/\S+/g, 'pkg/$&'), '2'))).toEqual(
      all('own.js src/mine.js src/keep.gen.js src/lib/a.js', 'added'),
    )
  })

  test('treats a workspace that the outer repository ignores as its own project', async () => {
    const { agent } = await project({ '.gitignore': '*\n', 'pkg/a.js': '1' }, { under: 'pkg' })
    expect(await agent({ 'pkg/a.js': '2' })).toEqual({ 'a.js': 'edited' })
  })

  test.each([
    ['of version 2', 'true'],
    ['of version 4', 'git update-index --index-version 4'],
    ['that is split', 'git update-index --split-index'],
    ['with SHA-256', 'rm -rf .git; git init -q --object-format=sha256; git add -A'],
  ])('knows unread files from an index %s, and writes nothing in the repository', async (_, prepare) => {
    const files = { ...many(300, (n) => `pkg/src/é${n}.js`), 'pkg/dist/z.js': 'z' }
    const { agent, act, original } = await project(files, {
      under: 'pkg',
      setup: `sleep 0.03; git status; touch .git/index; ${prepare}`,
    })
    const repository = () => act('find .git -type f ! -name "sharedindex*" -printf "%p %C@\\n" | sort')
    const before = repository()
    expect(await agent({ ...files, 'pkg/src/é99.js': 'x', 'pkg/dist/z.js': null })).toEqual({
      'src/é99.js': 'edited',
      'dist/z.js': 'deleted',
    })
    expect([await original('src/é99.js'), await original('dist/z.js')]).toEqual(['99\n', 'z'])
    expect(repository()).toBe(before)
  })

  test('sees through line ends that Git converts, and only those', async () => {
    const converted = await project(
      { 'a.js': '1\n' },
      { setup: 'git config core.autocrlf true; rm a.js; git checkout a.js' },
    )
    expect(await converted.agent('touch a.js')).toEqual({})
    const plain = await project({ 'a.sh': '1\n' })
    expect(await plain.agent({ 'a.sh': '1\r\n' })).toEqual({ 'a.sh': 'edited' })
  })

  test('sees into submodules and nested repositories', async () => {
    const setup = `for r in tmp/sub nested; do (cd $r; git init -q; git add -A; git commit -qm x); done
      git init -q; git add tmp/sub 2>&1; git commit -qm x`
    const { agent, original } = await project(all('tmp/sub/dist/a.js nested/a.js', '1'), { git: false, setup })
    expect(await agent(all('tmp/sub/dist/a.js tmp/sub/b.js nested/a.js', '2'))).toEqual({
      ...all('tmp/sub/dist/a.js nested/a.js', 'edited'),
      'tmp/sub/b.js': 'added',
    })
    expect(await original('tmp/sub/dist/a.js')).toBe('1')
  })

  test('follows a linked worktree under an ignored folder, whose coming and going change nothing', async () => {
    const made = await project({ '.gitignore': '.worktrees/\n', 'src/fee.js': '1', 'data.json': '1' })
    const held = made.source()
    await made.agent('git worktree add -q -b grace .worktrees/grace')
    expect(made.source()).toBe(held)
    expect(made.workspace.checkouts()).toEqual(['.worktrees/grace/'])
    const edited = all('.worktrees/grace/src/fee.js .worktrees/grace/data.json', 'edited')
    expect(await made.agent(all(Object.keys(edited).join(' '), '2'))).toEqual(edited)
    made.restart()
    expect(await made.person()).toEqual(edited)
    expect(await made.original('.worktrees/grace/src/fee.js')).toBe('1')
    await made.agent('git worktree remove --force .worktrees/grace')
    expect(made.source()).toEqual(held)
  })

  test('works in a linked worktree', async () => {
    const { agent } = await project({ 'dist/a.js': '1' }, { setup: 'git worktree add -q w', under: 'w' })
    expect(await agent('cd w; echo 2 > dist/a.js; git commit -qam x')).toEqual({ 'dist/a.js': 'edited' })
  })

  test('runs no program for tracked files that it has read, and none that the repository names', async () => {
    const calls = []
    const run = (program) => calls.push(program.argv) && runProgram(program)
    const made = await project(
      { 'a.js': '1', '.gitattributes': '* filter=x diff=x\n' },
      { run, setup: 'git branch other' },
    )
    await made.agent({ 'a.js': '2' })
    expect([await made.original('a.js'), calls]).toEqual(['1', []])
    const keys = 'core.fsmonitor filter.x.clean filter.x.smudge diff.x.textconv diff.external'
    await made.agent(`git commit -qam x; for key in ${keys}; do git config $key "touch $PWD/ran"; done`)
    expect([calls.length, fs.existsSync(made.at('ran'))]).toEqual([1, false])
  })
})

describe('Workspace and odd files', () => {
  test('resolves a linked root, linked files and relative paths, and leaves out what lies outside', async () => {
    const setup =
      'ln -s real root; cd real; ln -s a.js alias.js; ln -s later.js dangling.js; ln -s ../outside.js out.js'
    const { act, at, workspace } = await project(all('real/a.js outside.js', '1'), { git: false, setup, under: 'root' })
    for (const path of ['alias.js', 'dangling.js', 'out.js', '../outside.js', '..dots.js']) {
      await workspace.watch(path)
      act({ [`root/${path}`]: '2' })
      await workspace.note(at(`root/${path}`))
    }
    expect(listed(workspace.source.changes)).toEqual({ 'a.js': 'edited', ...all('later.js ..dots.js', 'added') })
  })

  test('follows no link out and waits on no pipe', async () => {
    const setup = 'cd pkg; ln -s ../lib linked; ln -s . loop; mkfifo pipe.js .gitignore'
    const { agent, workspace } = await project(all('pkg/src/a.js lib/a.js', '1'), { git: false, under: 'pkg', setup })
    await workspace.watch('pipe.js')
    await workspace.note('pipe.js')
    expect(await agent({ 'lib/a.js': '2' })).toEqual({})
    expect(await agent('rm -r pkg/src; ln -s ../lib pkg/src')).toEqual({ src: 'added', 'src/a.js': 'deleted' })
  })

  test('is blind past its limit, still sees file tools, and stays blind to edits from before it had a base', async () => {
    const { agent, tool, source, workspace } = await project(all('a.js b.js c.js', '1'), { git: false, maxFiles: 2 })
    expect([await agent({ 'a.js': '2', 'c.js': null }), source().blind]).toEqual([{}, true])
    expect(await tool('b.js', '2')).toEqual({ 'b.js': 'edited' })
    workspace.release()
    expect([await agent(), source().blind]).toEqual([{ 'b.js': 'edited' }, true])
    workspace.accept()
    expect(source().blind).toBe(false)
  })

  test('finds what the agent did during a blind look once it can see again', async () => {
    const { agent, person, source, workspace } = await project({ 'a.js': '1' }, { git: false, maxFiles: 2 })
    await agent(all('a.js b.js c.js', '2'))
    workspace.release()
    expect([await person({ 'b.js': null, 'c.js': null }), source().blind]).toEqual([{ 'a.js': 'edited' }, false])
  })

  test('is blind on a missing root or a damaged index, and not for what skipped folders hold', async () => {
    const missing = await project({}, { git: false, under: 'missing' })
    const damaged = await project({ 'a.js': '' }, { setup: 'echo junk > .git/index' })
    const skipped = await project(all('node_modules/a.js node_modules/b.js a.js', ''), { git: false, maxFiles: 2 })
    expect([missing, damaged, skipped].map(({ source }) => source().blind)).toEqual([true, true, false])
  })

  test.skipIf(process.getuid() === 0)(
    'is blind while a folder of source cannot be read, and calls nothing deleted',
    async () => {
      const { agent, source } = await project({ 'src/a.js': '1' })
      const locked = [await agent('chmod 0 src'), source().blind]
      expect([...locked, await agent('chmod 755 src'), source().blind]).toEqual([{}, true, {}, false])
    },
  )
})

describe('Workspace’s originals', () => {
  const stored = ({ originals }) =>
    fs
      .readdirSync(originals)
      .filter((name) => name !== 'pruned')
      .map((name) => join(originals, name))

  test('are written for changed files alone, owner-only, and never for credentials', async () => {
    const secrets = '.env .env.local .npmrc deploy/id_rsa tls.key config/secrets.yml'
    const made = await project({ 'a.js': 'old', 'b.js': 'same', ...all(secrets, 'secret') }, { git: false })
    await made.agent({ 'a.js': 'new', ...all(secrets, 'other secret') })
    expect(
      stored(made)
        .map((file) => fs.readFileSync(file, 'utf8'))
        .sort(),
    ).toEqual(['new', 'old'])
    expect([made.originals, ...stored(made)].map((file) => fs.statSync(file).mode & 0o777)).toEqual([
      0o700, 0o600, 0o600,
    ])
    expect(await made.original('.env')).toBe('secret')
    expect(JSON.stringify(made.workspace.save())).not.toMatch(/other secret|b\.js/)
    made.restart()
    expect([await made.original('a.js'), await made.original('.env')]).toEqual(['old', undefined])
  })

  test('are pruned when old', async () => {
    const made = await project({ 'a.js': '1' }, { git: false })
    made.act(`mkdir ${made.originals}; cd ${made.originals}; touch -d '40 days ago' aa; touch bb`)
    await made.agent({ 'a.js': '2' })
    expect(fs.readdirSync(made.originals).filter((name) => name.length === 2)).toEqual(['bb'])
  })

  test('outlive a release, even where they cannot be written', async () => {
    const files = { ...all('a.js b.js', '1'), 'x.js': 'x'.repeat(7e5), 'y.js': 'y'.repeat(7e5) }
    const made = await project(files, { git: false, originals: '/dev/null/originals' })
    await made.agent({ 'a.js': '2', 'b.js': '3' })
    made.workspace.release()
    await made.person()
    await made.agent({ 'x.js': '' })
    expect([await made.original('a.js'), (await made.original('x.js')).length]).toEqual(['1', 7e5])
  })

  test('cover tests first where there is too much to read ahead, and the base lasts there too', async () => {
    const made = await project(
      { ...many(5100, (n) => `a${n % 9}/${n}.js`), 'z/a.test.js': 'test' },
      { git: false, setup: 'sleep 0.03' },
    )
    const { base } = made.source()
    await made.agent({ 'z/a.test.js': '', 'a0/0.js': null })
    made.restart()
    await made.person()
    expect([await made.original('z/a.test.js'), made.source().base]).toEqual(['test', base])
  })
})

describe('Workspace.save()', () => {
  test('is sound in the middle of a look', async () => {
    const saves = []
    const run = (program) => saves.push(made.workspace.save()) && runProgram(program)
    const made = await project({ 'a.js': '1' }, { run })
    const before = made.workspace.save()
    await made.agent('echo 2 > a.js; git commit -qam x; printf "1\\r\\n" > b.js')
    expect(saves).toEqual([before, before])
  })

  test('is ignored when malformed, or when the folder is another', async () => {
    const made = await project({ 'p/a.js': '1' }, { git: false, under: 'p' })
    await made.agent({ 'p/a.js': '2' })
    const saved = made.workspace.save()
    const outside = { ...saved, work: [['../a.js', ...saved.work[0].slice(1)]] }
    const sizes = (...values) => values.map((value) => made.open(value).source.changes.size)
    expect(sizes(saved, null, 'x', {}, { ...saved, work: [7] }, outside)).toEqual([1, 0, 0, 0, 0, 0])
    made.act('cp -a p q; rm -r p; mv q p')
    expect(sizes(saved)).toEqual([0])
    expect(made.open(saved).source.base).not.toBe(made.source().base)
  })
})
