import { expect, test } from 'bun:test'
import fc from 'fast-check'
import { FileTable } from '../../../../features/_kit/proof/source/file-table.ts'
import { PathList } from '../../../../features/_kit/proof/source/path-list.ts'

const SEEDED = { seed: 19, numRuns: 60 }
const piece = fc.constantFrom('a', 'b', '/', '新', '😀', '\udcff', '\ud800', '\ufffd', '\ufeff', 'x'.repeat(300))
const path = fc.array(piece, { minLength: 1, maxLength: 3 }).map((pieces) => pieces.join(''))

test('a list of paths numbers them as a set would, whatever bytes they stand for', () => {
  const property = fc.property(fc.array(path, { maxLength: 300, size: 'max' }), path, (added, other) => {
    const list = new PathList()
    const rows = added.map((one) => list.add(one))
    const distinct = [...new Set(added)]
    expect([...list]).toEqual(distinct)
    expect(rows).toEqual(added.map((one) => distinct.indexOf(one)))
    expect([other, ...added].map((one) => list.rowOf(one))).toEqual([distinct.indexOf(other), ...rows])
  })
  fc.assert(property, SEEDED)
})

const [number, flag] = [fc.double({ min: 0, max: 2 ** 53, noNaN: true }), fc.boolean()]
const numbers = { size: number, mtime: number, ctime: number, inode: number }
const state = fc.record({ ...numbers, link: flag, executable: flag, shared: flag, racy: flag })
const version = fc.constantFrom(
  '-?',
  `x${'a'.repeat(40)}`,
  `l${'f'.repeat(64)}`,
  '-?9007199254740991:1767377112345.6787:1',
)
const entry = fc.oneof(
  fc.record({ version, state: fc.option(state), isDocument: flag }),
  fc.constantFrom(null, undefined),
)

test('a table of files reads as a map, and its digests depend only on what it holds', () => {
  const property = fc.property(fc.array(fc.tuple(path, entry), { maxLength: 120, size: 'max' }), (writes) => {
    const [table, direct, map] = [new FileTable(), new FileTable(), new Map(writes)]
    for (const [one, value] of writes) {
      table.set(one, value)
      table.sources()
    }
    const kept = (test) => [...map].flatMap(([one, value]) => (test(value) ? one : []))
    expect([...map.keys()].map((one) => [one, table.get(one)])).toEqual([...map])
    expect([...table.paths()]).toEqual(kept((value) => value !== undefined))
    expect(table.sources()).toEqual(kept((value) => value && !value.isDocument))
    for (const [one, value] of [...map].reverse()) direct.set(one, value)
    expect([table.shares, table.statShares]).toEqual([direct.shares, direct.statShares])
  })
  fc.assert(property, SEEDED)
})
