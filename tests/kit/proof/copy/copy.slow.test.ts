import { describe, expect, test } from 'bun:test'
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { reserveHome } from '../../../../features/_kit/base/off-limits.ts'
import { Refusal } from '../../../../features/_kit/base/text.ts'
import { Mirror } from '../../../../features/_kit/proof/copy/mirror.ts'
import { installs } from '../../../../features/_kit/proof/copy/packages.ts'
import { ROOT } from '../../../support/paths.ts'
import { folder, later, until } from '../../../support/scratch.ts'
import { contents, must, open } from './support.ts'

const LIST = 'find . -type f -exec grep -H "" {} + | sort; find . -type f -perm -100; find . -type d | sort'

describe('set()', () => {
  test('replaces, adds and removes files, and keeps modes', async () => {
    const root = folder({ 'run.sh': 'a', 'new/only.py': 'b', '.env': 'c' })
    const copy = await open(root, ['run.sh', 'new/only.py'])
    await copy.set(new Map(Object.entries({ 'run.sh': 'x', 'new/only.py': null, 'old/a': Buffer.from('y') })))
    expect(must(LIST, copy.root)).toBe('./.env:c\n./old/a:y\n./run.sh:x\n./run.sh\n.\n./old\n')
  })

  test('undoes any earlier call, and whatever a check did', async () => {
    const outside = folder({ b: 'theirs' })
    const root = folder({ 'a.sh': '1', 'd/b': '2', 'd/e/c': '3', ignored: '4' })
    const copy = await open(root, ['a.sh', 'd/b', 'd/e/c'])
    const [before, theirs] = [must(LIST, root), contents(outside)]
    const path = fc.constantFrom('a.sh', 'd/b', 'd/e/c', 'n/m', 'ignored')
    const deed = fc.constantFrom(
      'cp -p a.sh t; printf 9 > a.sh; touch -r t a.sh',
      'chmod -x a.sh',
      'rm -r d',
      'mv d/e d/f',
      'mv d/b t; mv ignored d/b; mv t ignored',
      `rm -r d; ln -s ${outside} d`,
      'rm a.sh; mkdir -p a.sh/x; chmod 500 a.sh',
      'echo 5 >> ignored; touch d/new.snap',
    )
    const property = fc.asyncProperty(
      fc.array(fc.tuple(path, fc.option(fc.constant('z')))),
      deed,
      async (files, run) => {
        await copy.set(new Map(files))
        must(`${run}; true`, copy.root)
        await copy.set(new Map())
        expect(must(LIST, copy.root)).toBe(before)
      },
    )
    await fc.assert(property, { seed: 1, numRuns: 40 })
    expect(contents(outside)).toEqual(theirs)
  })

  test('refuses to put back source that has changed since, and to write outside the copy', async () => {
    const root = folder({ a: '1' })
    const copy = await open(root, ['a'])
    await copy.set(new Map([['a', '2']]))
    writeFileSync(join(root, 'a'), '3')
    await expect(copy.set(new Map())).rejects.toThrow('changed after the scratch copy was made')
    await expect(copy.set(new Map([['../b', '']]))).rejects.toThrow('cannot be held')
  })
})

describe('openCopy()', () => {
  test('copies odd names and large files, passes over pipes, and gives back the real paths', async () => {
    const root = join(folder({ "it's 中/a b": '1' }), "it's 中")
    must('mkfifo pipe; printf 2 > "$(printf "\\377")"; head -c 2000000 /dev/urandom > big', root)
    writeFileSync(join(root, 'long'), `${'x\n'.repeat(500_000)}${root}/a`)
    const copy = await open(root, ['a b'])
    expect(must('cat a* big "$(printf "\\377")" | cksum', copy.root)).toBe(must('cat a* big ? | cksum', root))
    expect(readFileSync(join(copy.root, 'long'), 'utf8')).toEndWith(`\n${copy.root}/a`)
    expect(must(copy.command('pwd'), root)).toBe(`${copy.root}\n`)
    expect(copy.restore(`at ${copy.root}/a b:1`)).toBe(`at ${root}/a b:1`)
    expect([statSync(copy.home).mode & 0o777, readdirSync(copy.marks)]).toEqual([0o700, []])
  })

  test('leaves out the DSH home, however it is reached', async () => {
    const root = folder({ 'dsh/key': 'secret', a: '' })
    const other = folder({ 'sessions/log': 'secret' })
    must(`ln dsh/key hard; ln -s ${other}/sessions soft`, root)
    for (const home of [join(root, 'dsh'), other]) reserveHome(home)
    expect(readdirSync((await open(root)).root)).toEqual(['a'])
  })

  test('refuses what is too large or has no place, and leaves nothing', async () => {
    const [root, parent] = [folder({ a: 'x'.repeat(2000), 'tmp/b': '' }), folder()]
    await expect(open(root, [], { parent, maxBytes: 1000 })).rejects.toBeInstanceOf(Refusal)
    await expect(open(root, [], { parent: join(root, 'tmp') })).rejects.toThrow('outside the workspace')
    expect(readdirSync(parent)).toEqual([])
  })

  test('leaves a Cargo build behind that does not fit', async () => {
    const root = folder({ 'target/.rustc_info.json': '{}', 'target/debug/a': 'x'.repeat(2000) })
    expect(readdirSync(join((await open(root, [], { maxBytes: 1000 })).root, 'target'))).toEqual([])
  })
})

describe('a copy is removed', () => {
  test('when it is closed or cancelled', async () => {
    const [root, parent, stop] = [folder({ a: '' }), folder(), new AbortController()]
    await (await open(root, [], { parent })).close()
    await expect(open(root, [], { parent, signal: AbortSignal.abort('stop') })).rejects.toBe('stop')
    expect(readdirSync(parent)).toEqual([])
    const copy = await open(root, [], { parent, signal: stop.signal })
    stop.abort()
    await until(() => !existsSync(copy.home))
  })

  test.each([
    ['is killed', "process.kill(process.pid, 'SIGKILL')"],
    ['ends without closing it', ''],
  ])('when its owner %s', async (_name, end) => {
    const [root, parent] = [folder({ a: '' }), folder()]
    const script = `import { openCopy } from '${ROOT}/features/_kit/proof/copy/copy.ts'
      const options = { ...${JSON.stringify({ root, parent })}, files: [], commands: [] }
      console.log((await openCopy({ ...options, signal: new AbortController().signal })).home)
      ${end}`
    const owner = Bun.spawn(['node', '--input-type=module', '-e', script], { env: process.env })
    later(() => owner.kill())
    expect(await owner.stdout.text()).toStartWith(parent)
    await until(() => readdirSync(parent).length === 0)
  })

  test('by the next one if its owner is dead, and not otherwise', async () => {
    const parent = folder()
    const names = [Bun.spawnSync(['true']).pid, process.pid].map((pid) => `proctor-copy-${pid}-abcdef`)
    for (const name of names) mkdirSync(join(parent, name))
    await (await open(folder(), [], { parent })).close()
    expect(readdirSync(parent)).toEqual([names[1]])
  })
})

describe('Mirror.relocate()', () => {
  const mirror = new Mirror('/copy')
  mirror.add('/work/app')
  mirror.add('/usr')

  test.each(['cd @', '"@/a"', 'cc -I@/src', 'file://@/a', 'A=/x:@', '-Wl,-rpath,@', `\${A:-@}`, 'in @.'])(
    'moves %s, once',
    (text) => {
      const moved = mirror.relocate(text.replace('@', '/work/app'))
      expect([moved, mirror.relocate(moved)]).toEqual(Array(2).fill(text.replace('@', '/copy/work/app')))
    },
  )

  test.each(['/work/apple', '/work/app-2', '/work/app.js', '/x/work/app', './work/app', '@/work/app', '/usr/login'])(
    'leaves %s',
    (text) => expect(mirror.relocate(text)).toBe(text),
  )
})

test.each([
  ['npm ci && npm test', true],
  ['python -m pip install -e .', true],
  ['pnpm --filter a i', true],
  ['npm test', false],
  ['npm run test:ci', false],
  ['npm test -- install.test.js', false],
])('installs(%j) is %j', (command, expected) => expect(installs(command)).toBe(expected))
