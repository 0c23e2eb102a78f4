import { expect, test } from 'bun:test'
import { chmodSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { hashOf, stateOf } from '../../../../features/_kit/proof/source/disk.ts'
import { hashFile } from '../../../../features/_kit/proof/source/large-file.ts'
import { PathList } from '../../../../features/_kit/proof/source/path-list.ts'
import { listTestChanges, listTestChangesAsync } from '../../../../features/_kit/proof/test-changes.ts'
import { column } from '../../../../features/_kit/proof/thread/shared.ts'
import { newTable, putState, stateAt } from '../../../../features/_kit/proof/thread/stat-table.ts'
import { offload } from '../../../../features/_kit/proof/thread/thread.ts'
import { folder } from '../../../support/scratch.ts'

const listOf = (paths) => {
  const list = new PathList()
  for (const path of paths) list.add(path)
  return list
}
const sweepOf = (root, paths) => ({ root, names: listOf(paths).names, reached: column(Int32Array, 1) })

test('the thread finds the stat data that this one would, as far as the reader has not come', async () => {
  const root = folder({ read: '', plain: 'abc', 'run.sh': '', '新.js': '', '\ufffd': '' })
  symlinkSync('plain', `${root}/link`)
  chmodSync(`${root}/plain`, 0o644)
  const paths = ['read', 'plain', 'run.sh', 'link', 'absent', '新.js', '\udcff']
  const table = newTable(paths.length)
  await offload('fillStates', sweepOf(root, paths), table)
  const timeless = (state) => (state ? { ...state, racy: undefined } : undefined)
  const wanted = paths.map((path, at) => (at === 0 ? undefined : timeless(stateOf(`${root}/${path}`))))
  expect(paths.map((_, at) => timeless(stateAt(table, at)))).toEqual(wanted)
})

test('the thread vouches only for a file that is surely as it was', async () => {
  const paths = ['read', 'same', 'edited', 'deleted', 'racy', 'unseen']
  const root = folder(Object.fromEntries(paths.map((path) => [path, 'text'])))
  const table = newTable(paths.length)
  for (const [row, path] of paths.entries())
    if (path !== 'unseen') putState(table, row, { ...stateOf(`${root}/${path}`), racy: path === 'racy' })
  writeFileSync(`${root}/edited`, 'other text')
  rmSync(`${root}/deleted`)
  const marks = column(Uint8Array, paths.length)
  await offload('markUntouched', sweepOf(root, paths), table, marks)
  expect(paths.filter((_, row) => marks[row])).toEqual(['same'])
})

test.each([2, 20])('a file of %d MB gets the id that Git would give it', async (megabytes) => {
  const bytes = Buffer.alloc(megabytes * 2 ** 20 + 1, 'some text ')
  const file = `${folder()}/large`
  writeFileSync(file, bytes)
  expect(await hashFile(file, bytes.length)).toEqual({ id: hashOf(bytes), head: bytes.subarray(0, 16) })
  expect((await hashFile(file, bytes.length + 1)).id).toBeUndefined()
})

test('a large change is compared there with the same result, and a fault comes back as one', async () => {
  const text = (name, sum) => `// ${'x'.repeat(2000)}\ntest('${name}', () => {\n  expect(add(1, 2)).toBe(${sum})\n})\n`
  const revisions = Array.from({ length: 110 }, (_, n) => ({
    path: `t${n}.test.js`,
    before: text(n, 3),
    after: text(n, n % 50 ? 3 : 4),
  }))
  const context = { requests: [], reliedOn: new Set() }
  const listed = await listTestChangesAsync(revisions, context)
  expect(listed.filter(({ how }) => how === 'expectation')).toHaveLength(3)
  expect(listed).toEqual(listTestChanges(revisions, context))
  await expect(offload('listTestChanges', null, context)).rejects.toThrow()
})
