import { expect, test } from 'bun:test'
import fc from 'fast-check'
import { listed, project } from '../../../support/workspaces.ts'

const FILES = { 'a.js': 'a\n', 'b.js': 'b\n', 'README.md': 'r\n', 'sub/c.js': 'c\n', '.gitignore': 'ignored/\n' }
const BRANCH = 'git checkout -qb work;'
const COMMIT = 'git add -A; git commit -qm next;'

async function since(setup, options, files = FILES) {
  const made = await project(files, { setup, ...options })
  const source = await made.workspace.startFrom(made.act('git rev-parse main').trim())
  return { ...made, ...source, changes: listed(source.changes), documents: listed(source.documents) }
}

test('all that differs from a commit is the work: committed, staged, unstaged and untracked', async () => {
  const { changes, documents, original, blind } = await since(
    `${BRANCH} echo 1 > a.js; git rm -q b.js; echo 2 > README.md; ${COMMIT} chmod +x sub/c.js; echo d > d.js; git add d.js; echo e > e.js`,
  )
  expect(changes).toEqual({
    'a.js': 'edited',
    'b.js': 'deleted',
    'sub/c.js': 'edited',
    'd.js': 'added',
    'e.js': 'added',
  })
  expect([documents, blind]).toEqual([{ 'README.md': 'edited' }, false])
  expect([await original('a.js'), await original('b.js')]).toEqual(['a\n', 'b\n'])
})

test('an edit that Git was told to overlook is seen', async () => {
  const { changes } = await since('git update-index --assume-unchanged a.js; echo 1 > a.js')
  expect(changes).toEqual({ 'a.js': 'edited' })
})

test.each([
  ['a change that was undone', `${BRANCH} echo 1 > a.js; ${COMMIT} echo a > a.js`],
  ['touched and ignored files', 'touch a.js; mkdir ignored; echo 1 > ignored/x.js'],
  ['the file that stdout goes to', ': > receipt.json'],
  ['an earlier receipt', `printf '{\\n  "format": 1,\\n  "verdict": "failed"}' > out.json`],
  ['a linked worktree', 'git worktree add -q inner -b other'],
  ['what a sparse checkout leaves out', 'git sparse-checkout set --no-cone /a.js'],
])('%s is no work', async (_, setup) => {
  const { changes, blind } = await since(setup)
  expect([changes, blind]).toEqual([{}, false])
})

test('a change that a sparse checkout hides makes the look blind', async () => {
  const { blind } = await since(`${BRANCH} echo 1 > b.js; ${COMMIT} git sparse-checkout set --no-cone /a.js`)
  expect(blind).toBe(true)
})

test('a submodule counts by its files, and one that moved unseen makes the look blind', async () => {
  const add = `git init -q lib; (cd lib; echo 1 > l.js; ${COMMIT}); git add lib 2>/dev/null; git commit -qm lib; ${BRANCH}`
  const bump = `(cd lib; echo 2 > l.js; ${COMMIT}); ${COMMIT}`
  const empty = 'rm -rf lib; mkdir lib'
  expect(await since(add)).toMatchObject({ blind: false })
  expect((await since(add)).changes).toEqual({})
  expect((await since(add + bump)).changes).toEqual({ 'lib/l.js': 'edited' })
  expect((await since(add + empty)).blind).toBe(false)
  expect((await since(add + bump + empty)).blind).toBe(true)
})

test('a binary original comes back byte for byte', async () => {
  const { workspace } = await since(
    `printf '\\0\\377a' > x.bin; printf '\\351' > y.csv; ${COMMIT} echo > x.bin; rm y.csv; echo > n.js`,
  )
  const bytes = await Promise.all(['x.bin', 'y.csv', 'n.js'].map((path) => workspace.originalBytes(path)))
  expect(bytes).toEqual([Buffer.from([0, 255, 97]), Buffer.from([0xe9]), null])
})

test('the digest is the tree that Git makes of the same files', async () => {
  const { act, open } = await project(FILES)
  const name = fc.constantFrom(
    'a.js',
    'b.js',
    'sub',
    'sub.js',
    'sub-x',
    'sub/c.js',
    'sub/d/e.js',
    '新 文件.js',
    'README.md',
  )
  const step = fc.constantFrom('echo $RANDOM >', 'echo same >', 'ln -s a.js', 'rm -rf', 'install -m755 .gitignore')
  await fc.assert(
    fc.asyncProperty(fc.array(fc.tuple(step, name), { maxLength: 5 }), async (steps) => {
      act(
        steps
          .map(([how, path]) => `rm -rf '${path}'; mkdir -p "$(dirname '${path}')" && ${how} '${path}';`)
          .join('')
          .replaceAll(';', ' || true;'),
      )
      const workspace = open()
      await workspace.look('others')
      const { head, digest, uncommitted } = await workspace.identity()
      const [was, before, after] = act(
        'git rev-parse HEAD HEAD^{tree}; git add -A; git write-tree; git commit -qm x --allow-empty',
      ).split('\n')
      expect([head, digest, uncommitted ?? false]).toEqual([was, after, before !== after])
    }),
    { seed: 16, numRuns: 12 },
  )
})
