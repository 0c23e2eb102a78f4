import { expect, test } from 'bun:test'
import { chmodSync, symlinkSync } from 'node:fs'
import { stateOf } from '../../../../features/_kit/proof/source/disk.ts'
import { listTestChanges, listTestChangesAsync } from '../../../../features/_kit/proof/test-changes.ts'
import { newTable, takeState } from '../../../../features/_kit/proof/thread/stat-table.ts'
import { offload } from '../../../../features/_kit/proof/thread/thread.ts'
import { folder } from '../../../support/scratch.ts'

test('the thread finds the stat data that this one would, as far as the reader has not come', async () => {
  const root = folder({ read: '', plain: 'abc', 'run.sh': '', '新.js': '' })
  symlinkSync('plain', `${root}/link`)
  chmodSync(`${root}/plain`, 0o644)
  const paths = ['read', 'plain', 'run.sh', 'link', 'absent', '新.js']
  const table = newTable(paths.length)
  await offload('readAhead', root, paths.join('\0'), table)
  const timeless = (state) => (state ? { ...state, racy: undefined } : undefined)
  const wanted = paths.map((path, at) => (at === 0 ? undefined : timeless(stateOf(`${root}/${path}`))))
  expect(paths.map((_, at) => timeless(takeState(table, at)))).toEqual(wanted)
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
