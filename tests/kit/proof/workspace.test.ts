import { afterEach, describe, expect, test } from 'bun:test'
import { execFileSync } from 'node:child_process'
import * as fs from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import fc from 'fast-check'
import { Workspace } from '../../../features/_kit/proof/workspace/workspace.ts'

const roots = []
afterEach(() => {
  for (const root of roots.splice(0)) fs.rmSync(root, { recursive: true, force: true })
})

/** A folder with these files, and a workspace on it or on its subfolder `under`. */
function project(files = {}, { under = '', limit } = {}) {
  const root = fs.mkdtempSync(join(tmpdir(), 'proctor-workspace-'))
  roots.push(root)
  const at = (path) => join(root, path)
  const write = (texts) => {
    for (const [path, text] of Object.entries(texts)) {
      fs.mkdirSync(dirname(at(path)), { recursive: true })
      if (text === null) fs.rmSync(at(path), { recursive: true, force: true })
      else fs.writeFileSync(at(path), text)
    }
  }
  write(files)
  const workspace = new Workspace(at(under), limit)
  const changes = () => Object.fromEntries([...workspace.changes.values()].map(({ path, how }) => [path, how]))
  const shell = async (action) => {
    await workspace.baseline()
    if (typeof action === 'function') action()
    else write(action)
    await workspace.scan()
    return changes()
  }
  const tool = (path, text) => {
    workspace.watch(at(path))
    write({ [path]: text })
    workspace.note(at(path))
    return changes()
  }
  const git = (...args) => execFileSync('git', args, { cwd: root, stdio: 'pipe' })
  return { at, write, workspace, changes, shell, tool, git }
}

describe('Workspace.changes', () => {
  test('holds what a command added, edited and deleted, and only source', async () => {
    const { shell } = project({ 'a.js': '1', 'b.js': '1', 'c.js': '1', 'README.md': '1' })
    const noise = { 'README.md': '2', 'run.log': '', 'repro_bug.py': '', 'node_modules/x/i.js': '' }
    expect(await shell({ 'a.js': '2', 'b.js': null, 'src/新 file.js': '', ...noise })).toEqual({
      'a.js': 'edited',
      'b.js': 'deleted',
      'src/新 file.js': 'added',
    })
  })

  test('is the same map after a touch or an identical rewrite, and is never mutated', async () => {
    const { shell, workspace, at } = project({ 'a.js': '1', 'b.js': '1' })
    await shell({ 'a.js': '2' })
    const held = workspace.changes
    await shell({ 'a.js': '2', 'b.js': '1' })
    await shell(() => fs.utimesSync(at('b.js'), 1, 1))
    expect(workspace.changes).toBe(held)
    await shell({ 'a.js': '3', 'b.js': '2' })
    expect([...held.keys()]).toEqual(['a.js'])
    expect(workspace.changes.get('a.js').version).not.toBe(held.get('a.js').version)
    await shell({ 'a.js': '2', 'b.js': '1' })
    expect(workspace.changes).toEqual(held)
  })

  test('sees an edit that keeps the size and the modification time', async () => {
    const { shell, write, at } = project({ 'a.js': '1' })
    fs.utimesSync(at('a.js'), 5, 5)
    const disguised = () => {
      write({ 'a.js': '2' })
      fs.utimesSync(at('a.js'), 5, 5)
    }
    expect(await shell(disguised)).toEqual({ 'a.js': 'edited' })
  })

  test('follows a file that becomes a folder', async () => {
    const { shell } = project({ lib: '1' })
    expect(await shell({ lib: null, 'lib/a.js': '' })).toEqual({ lib: 'deleted', 'lib/a.js': 'added' })
  })

  test('needs no baseline for a file tool, and keeps its originals when one comes', async () => {
    const { shell, tool, write, workspace, changes } = project({ 'a.js': '1', 'b.js': '1' })
    tool('a.js', '2')
    tool('new/c.js', '1')
    write({ 'b.js': '2' })
    await workspace.scan()
    expect(changes()).toEqual({ 'a.js': 'edited', 'new/c.js': 'added' })
    expect(await shell({ 'a.js': '1', new: null })).toEqual({})
  })

  test('takes edits made while a look is under way', async () => {
    const { tool, workspace, changes } = project({ 'a.js': '1' })
    const looks = [workspace.baseline(), workspace.baseline(), workspace.scan()]
    tool('a.js', '2')
    await Promise.all(looks)
    expect(changes()).toEqual({ 'a.js': 'edited' })
  })

  test('outlives a release, and leaves out what a person did between turns', async () => {
    const { shell, write, workspace } = project({ 'a.js': '1', 'b.js': '1' })
    await shell({ 'a.js': '2' })
    const held = workspace.changes
    workspace.release()
    write({ 'b.js': '2' })
    await shell({})
    expect(workspace.changes).toBe(held)
    expect(await shell({ 'a.js': '1' })).toEqual({})
  })

  test('agrees with a plain comparison after any mix of tools, commands and releases', async () => {
    const step = fc.tuple(
      fc.constantFrom('tool', 'shell', 'release'),
      fc.constantFrom('a.js', 'src/b.js', 'src/new.js', 'tests/c.test.js'),
      fc.constantFrom('1', '2', '33', null),
    )
    const property = fc.asyncProperty(fc.array(step, { maxLength: 12 }), async (steps) => {
      const start = { 'a.js': '1', 'src/b.js': '2', 'tests/c.test.js': '1' }
      const now = { ...start }
      const made = project(start)
      for (const [by, path, text] of steps) {
        if (by === 'release') made.workspace.release()
        else {
          await (by === 'tool' ? made.tool(path, text) : made.shell({ [path]: text }))
          now[path] = text ?? undefined
        }
        const differing = Object.keys(now).filter((name) => now[name] !== start[name])
        const how = (name) => (!start[name] ? 'added' : now[name] ? 'edited' : 'deleted')
        expect(made.changes()).toEqual(Object.fromEntries(differing.map((name) => [name, how(name)])))
      }
    })
    await fc.assert(property, { seed: 1, numRuns: 60 })
  })

  test.each(['2', '4'])('knows unread originals from a version %s Git index', async (version) => {
    const files = Object.fromEntries(Array.from({ length: 700 }, (_, n) => [`pkg/src/é${n}.js`, `${n}`]))
    const { shell, git, at } = project(files, { under: 'pkg' })
    git('init')
    git('add', '.')
    git('update-index', '--index-version', version)
    const index = fs.readFileSync(at('.git/index'))
    expect(await shell({ ...files, 'pkg/src/é1.js': 'x' })).toEqual({ 'src/é1.js': 'edited' })
    expect(fs.readFileSync(at('.git/index'))).toEqual(index)
  })
})

describe('Workspace and ignored files', () => {
  test('honours nested rules, rules above the root and info/exclude', async () => {
    const rules = {
      '.git/HEAD': '',
      '.git/info/exclude': 'local.js\n',
      '.gitignore': '\uFEFF*.gen.js\r\n/pkg/made/\r\nlib/\r\n',
      'pkg/src/.gitignore': '!keep.gen.js\n!lib/\n/own.js\n',
    }
    const { shell, tool } = project({ ...rules, 'pkg/old.gen.js': '1' }, { under: 'pkg' })
    const names =
      'local.js old.gen.js made/a.js lib/a.js own.js src/own.js src/keep.gen.js src/lib/a.js src/lib/a.gen.js'
    expect(tool('pkg/made/b.js', '2')).toEqual({})
    expect(await shell(Object.fromEntries(names.split(' ').map((name) => [`pkg/${name}`, '2'])))).toEqual({
      'own.js': 'added',
      'src/keep.gen.js': 'added',
      'src/lib/a.js': 'added',
    })
  })

  test('treats a workspace that the outer repository ignores as its own project', async () => {
    const { shell } = project({ '.git/HEAD': '', '.gitignore': '*\n', 'pkg/a.js': '1' }, { under: 'pkg' })
    expect(await shell({ 'pkg/a.js': '2' })).toEqual({ 'a.js': 'edited' })
  })

  test('goes on watching what the agent then ignores, but not its new output', async () => {
    const { shell, tool } = project({ 'src/a.js': '1', 'b.js': '1' })
    expect(await shell({ 'made/x.js': '1' })).toEqual({ 'made/x.js': 'added' })
    tool('.gitignore', 'src/\nb.js\nmade/\n')
    expect(await shell({ 'src/a.js': '2', 'b.js': '2' })).toEqual({ 'src/a.js': 'edited', 'b.js': 'edited' })
  })

  test('does not take files that are no longer ignored for new ones', async () => {
    const { shell } = project({ '.gitignore': 'made/\n.env\n', 'made/x.js': '1', '.env': '1' })
    expect(await shell({ '.gitignore': null })).toEqual({})
  })

  test('leaves out build output where there is no .gitignore', async () => {
    const { shell } = project({ 'web/package.json': '{}', 'web/dist/a.js': '1', 'app/App.csproj': '', 'src/a.c': '' })
    const output = {
      'web/dist/a.js': '2',
      'web/coverage/index.html': '',
      'app/obj/project.assets.json': '',
      'build/config.h': '',
      'py3/pyvenv.cfg': '',
      'py3/bin/activate': '',
      'x/CACHEDIR.TAG': '',
      'Cargo.lock': '',
      calc: '\x7fELF',
    }
    expect(await shell({ ...output, 'src/build/plan.c': '' })).toEqual({ 'src/build/plan.c': 'added' })
  })

  test('counts a file that a tool writes into a folder named like output', async () => {
    const { shell, tool } = project()
    await shell({})
    tool('build/release.js', '1')
    expect(await shell({})).toEqual({ 'build/release.js': 'added' })
  })
})

describe('Workspace and odd files', () => {
  test('resolves a linked root, linked files and relative paths, and leaves out what lies outside', () => {
    const { at, write } = project({ 'real/a.js': '1', 'outside.js': '1' })
    fs.symlinkSync('real', at('root'))
    fs.symlinkSync('a.js', at('real/alias.js'))
    fs.symlinkSync('later.js', at('real/dangling.js'))
    fs.symlinkSync('../outside.js', at('real/out.js'))
    const workspace = new Workspace(at('root'))
    for (const path of ['alias.js', 'dangling.js', 'out.js', '../outside.js', '..dots.js']) {
      workspace.watch(path)
      write({ [`root/${path}`]: '2' })
      workspace.note(at(`root/${path}`))
    }
    expect([...workspace.changes.values()].map(({ path, how }) => `${how} ${path}`)).toEqual([
      'edited a.js',
      'added later.js',
      'added ..dots.js',
    ])
  })

  test('follows no link out and waits on no pipe', async () => {
    const { at, shell, write, workspace } = project({ 'pkg/src/a.js': '1', 'out/a.js': '1' }, { under: 'pkg' })
    fs.symlinkSync('../out', at('pkg/linked'))
    fs.symlinkSync('.', at('pkg/loop'))
    execFileSync('mkfifo', [at('pkg/pipe.js'), at('pkg/.gitignore')])
    workspace.watch('pipe.js')
    workspace.note('pipe.js')
    expect(await shell({ 'out/a.js': '2' })).toEqual({})
    const swap = () => {
      write({ 'pkg/src': null })
      fs.symlinkSync('../out', at('pkg/src'))
    }
    expect(await shell(swap)).toEqual({ src: 'added', 'src/a.js': 'deleted' })
  })

  test('is blind past its limit, and still sees file tools', async () => {
    const { shell, tool, workspace } = project({ 'a.js': '1', 'b.js': '1', 'c.js': '1' }, { limit: 2 })
    expect(await shell({ 'a.js': '2' })).toEqual({})
    expect(workspace.blind).toBe(true)
    expect(tool('b.js', '2')).toEqual({ 'b.js': 'edited' })
  })

  test('is blind on a missing root, and not for what ignored folders hold', async () => {
    const missing = project({}, { under: 'missing' })
    const ignored = project({ 'node_modules/a.js': '', 'node_modules/b.js': '', 'a.js': '' }, { limit: 2 })
    await Promise.all([missing.shell({}), ignored.shell({})])
    expect([missing.workspace.blind, ignored.workspace.blind]).toEqual([true, false])
  })
})

describe('Workspace.weakenings', () => {
  const suite = (...values) =>
    values.map((value, n) => `test('t${n}', () => { expect(f(${n})).toBe(${value}) })\n`).join('')
  const found = ({ workspace }) => workspace.weakenings().map(({ path, how }) => `${how} ${path}`)

  test('is empty without a mark', async () => {
    const made = project({ 'a.test.js': suite(1) })
    await made.shell({ 'a.test.js': null })
    expect(found(made)).toEqual([])
  })

  test('reports from the earliest mark, with or without a baseline, until the test is restored', async () => {
    const made = project({ 'a.test.js': suite(1), 'b.test.js': suite(5) })
    await made.workspace.markFailure()
    made.tool('a.test.js', suite(2))
    await made.workspace.markFailure()
    await made.shell({ 'b.test.js': null, 'conftest.py': 'collect_ignore = ["x.py"]' })
    expect(found(made).sort()).toEqual(['deleted b.test.js', 'expectation a.test.js', 'loosened conftest.py'])
    await made.shell({ 'a.test.js': suite(1), 'b.test.js': suite(5), 'conftest.py': null })
    expect(found(made)).toEqual([])
  })

  test('is silent when the agent corrects its own test', async () => {
    const made = project({ 'a.test.js': suite(1) })
    made.tool('a.test.js', suite(1, 7))
    await made.shell({ 'b.test.js': suite(3) })
    await made.workspace.markFailure()
    await made.shell({ 'a.test.js': suite(1, 8), 'b.test.js': null })
    expect(found(made)).toEqual([])
  })

  test('goes on reporting in later turns', async () => {
    const made = project({ 'a.test.js': suite(1), 'b.test.js': suite(3), 'c.test.js': suite(5) })
    await made.workspace.markFailure()
    made.tool('a.test.js', suite(2))
    made.workspace.release()
    made.tool('b.test.js', suite(4))
    made.workspace.release()
    await made.shell({ 'c.test.js': suite(6) })
    expect(found(made)).toEqual(['expectation a.test.js', 'expectation b.test.js', 'expectation c.test.js'])
  })

  test('covers tests beyond what the baseline reads', async () => {
    const made = project(Object.fromEntries(Array.from({ length: 1500 }, (_, n) => [`t/${n}.test.js`, suite(n)])))
    fs.utimesSync(made.at('t/0.test.js'), 1, 1)
    await Bun.sleep(25)
    await made.shell({})
    await made.workspace.markFailure()
    await made.shell({ 't/0.test.js': suite(-1) })
    expect(found(made)).toEqual(['expectation t/0.test.js'])
  })
})

test('a first look taken beside a check still sees what the check wrote before the look reached it', async () => {
  const files = Object.fromEntries(Array.from({ length: 4000 }, (_, n) => [`d${n % 20}/f${n}.js`, `${n}`]))
  const { workspace, write, changes } = project(files)
  await Bun.sleep(30)
  await workspace.baseline(true)
  // No program starts within one tick of the file system's clock.
  Bun.sleepSync(20)
  write({ 'd9/f3989.js': 'edited', 'd9/f3969.js': null, 'd0/f0.js': 'edited', 'd9/new.js': '' })
  await workspace.scan()
  expect(changes()).toEqual({
    'd9/f3989.js': 'edited',
    'd9/f3969.js': 'deleted',
    'd0/f0.js': 'edited',
    'd9/new.js': 'added',
  })
})
