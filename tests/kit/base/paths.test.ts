import { expect, test } from 'bun:test'
import { isInside, upFrom } from '../../../features/_kit/base/paths.ts'

test.each([
  ['/app', '/app', true],
  ['/app/a/b', '/app', true],
  ['/app/a', '/app/', true],
  ['/app', '/', true],
  ['/app/..receipt.json', '/app', true],
  ['/app/../receipt.json', '/app', false],
  ['/apple', '/app', false],
  ['/', '/app', false],
])('isInside(%j, %j) is %p', (path, folder, expected) => expect(isInside(path, folder)).toBe(expected))

test('upFrom ends at the root of an absolute or a relative path', () => {
  expect(['/a/b', 'a/b', '.'].map(upFrom)).toEqual([['/a/b', '/a', '/'], ['a/b', 'a', '.'], ['.']])
})
