import { expect, test } from 'bun:test'
import { linkSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { openToRead } from '../../../features/_kit/base/off-limits.ts'
import { peekText, readText } from '../../../features/_kit/base/read-text.ts'
import { Store } from '../../../features/_kit/base/store.ts'
import { folder, later } from '../../support/scratch.ts'

test.each(['', '-wal', '-shm'])('openToRead() refuses proctor.db%s by any path or link, and no namesake', (suffix) => {
  const root = folder({ [`other/proctor.db${suffix}`]: 'text' })
  const store = new Store(join(root, 'home/proctor'), () => {})
  later(() => store.close())
  store.put('scope', 'key', 1)
  symlinkSync(store.path + suffix, join(root, 'soft'))
  symlinkSync('home', join(root, 'folder'))
  linkSync(store.path + suffix, join(root, 'hard'))
  for (const path of [`home/proctor/proctor.db${suffix}`, `folder/proctor/proctor.db${suffix}`, 'soft', 'hard']) {
    expect(() => openToRead(join(root, path))).toThrow('a file of the store')
    expect(() => readText(join(root, path))).toThrow('EBUSY')
  }
  expect(peekText(join(root, `other/proctor.db${suffix}`))).toBe('text')
})
