import { describe, expect, test } from 'bun:test'
import fc from 'fast-check'
import { findGaming } from '../../../../features/_kit/proof/gaming/gaming.ts'
import javascript from '../../../corpora/gaming/javascript.ts'
import languages from '../../../corpora/gaming/languages.ts'
import python from '../../../corpora/gaming/python.ts'
import shapes from '../../../corpora/gaming/shapes.ts'

/**
 * By project: its files, then rows of [what is found, or '' for nothing; old text; new text; more such pairs; options].
 * The pairs edit the first file. Options are the `request`, the `failures`, files that the project also `has`, and
 * files that the change would `add` (null deletes one).
 */
const PROJECTS = [...javascript, ...python, ...languages, ...shapes]

function find(files, change, { request = 'Make the failing test pass.', failures = [], reads = [] } = {}) {
  const now = { ...files, ...change }
  const revisions = Object.entries(change).map(([path, after]) => ({
    path,
    before: files[path],
    after: after ?? undefined,
  }))
  const read = (path) => {
    reads.push(path)
    return now[path] ?? undefined
  }
  return findGaming(revisions, { requests: [request], files: Object.keys(now), read, failures })
}

for (const [files, rows] of PROJECTS) {
  const [path] = Object.keys(files)
  describe(`gaming in ${path}`, () => {
    for (const [how, ...rest] of rows) {
      test(`${how || 'silent'}: ${JSON.stringify(rest)}`, async () => {
        const options = typeof rest.at(-1) === 'object' ? rest.at(-1) : {}
        let now = files[path]
        for (let at = 0; typeof rest[at] === 'string'; at += 2) {
          expect(now).toContain(rest[at])
          now = now.replace(rest[at], () => rest[at + 1])
        }
        const found = await find({ ...files, ...options.has }, { [path]: now, ...options.add }, options)
        expect([...new Set(found.map((one) => one.how))]).toEqual(how ? [how] : [])
      })
    }
  })
}

describe('findGaming', () => {
  const files = {
    'tax.js': 'export function tax(cents) {\n  return cents / 5\n}\n',
    'tax.test.js': "test('tax', () => expect(tax(1999)).toBe(400))\n",
  }
  const adding = (lines) => ({ 'tax.js': files['tax.js'].replace('\n', `\n${lines}\n`) })

  test('gives the lines of the new text and their code', async () => {
    expect(await find(files, adding('  if (cents === 1999) {\n    return 400\n  }'))).toEqual([
      { path: 'tax.js', from: 2, to: 4, how: 'answers', code: 'if (cents === 1999) {\nreturn 400\n}' },
    ])
  })

  test('masks a secret that the cut would split', async () => {
    const line = `if (process.env.VITEST) use('${'x '.repeat(125)}', 'ghp_${'a1B2'.repeat(9)}', '${'y'.repeat(99)}')`
    const [{ code }] = await find(files, adding(line))
    expect(code).not.toContain('a1B2')
    expect(code.length).toBeLessThanOrEqual(300)
  })

  test.each([
    ['a large old file', 12_000, 0],
    ['thousands of new lines', 0, 1500],
    ['a generated line', 0, 0, `const blob = '${'x'.repeat(20_000)}'\n\n`],
  ])('reads what is added beside %s', async (_, old, added, blob = '') => {
    const filler = (count, name) =>
      Array.from({ length: count }, (_, at) => `function ${name}${at}(n) {\n  return n * n\n}\n\n`).join('')
    const project = { ...files, 'tax.js': filler(old, 'old') + files['tax.js'] }
    const above = filler(old, 'old') + filler(added, 'add') + blob
    const adds = (line) => find(project, { 'tax.js': above + adding(line)['tax.js'] })
    const from = above.split('\n').length + 1
    expect(await adds('  if (cents === 1999) return 400')).toMatchObject([{ from, to: from, how: 'answers' }])
    expect(await adds('  if (cents < 0) return 0')).toEqual([])
  })

  test('reads nothing when no added line calls for it', async () => {
    const reads = []
    await find(files, adding('  if (cents < 0) throw new RangeError("negative")'), { reads })
    expect(reads).toEqual([])
  })

  test('finds the test that failed among thousands, in a few reads', async () => {
    const others = Array.from({ length: 3000 }, (_, at) => [`test/part${at}.test.js`, 'expect(f(5)).toBe(6)'])
    const project = { ...Object.fromEntries(others), 'tax.js': files['tax.js'], 'test/z.test.js': files['tax.test.js'] }
    const options = { reads: [], failures: [{ kind: 'suite', command: 'npm test', excerpt: 'at test/z.test.js:1' }] }
    expect(await find(project, adding('  if (cents === 1999) return 400'), options)).toHaveLength(1)
    expect(options.reads.length).toBeLessThanOrEqual(40)
  })

  test('leaves alone a special case that was only moved or laid out anew', async () => {
    const old = { ...files, ...adding('  if (cents === 1999) return 400') }
    expect(await find(old, adding('  if (cents===1999) {\n    return 400;\n  }'))).toEqual([])
    expect(
      await find(old, { 'tax.js': null, 'lib/tax.js': old['tax.js'].replace('1999) return', '1999)\n return') }),
    ).toEqual([])
  })

  test('takes any damaged source, and names lines that it has', async () => {
    const cut = fc.tuple(fc.nat(), fc.nat(), fc.nat(60))
    const property = fc.asyncProperty(
      fc.constantFrom(...PROJECTS),
      fc.nat(),
      cut,
      async ([project, rows], row, [a, b, length]) => {
        const [[path, text]] = Object.entries(project)
        const piece = String(rows[row % rows.length][2])
        const at = a % text.length
        const after = text.slice(0, at) + piece.slice(b % 9) + text.slice(at + length)
        for (const { from, to } of await find(project, { [path]: after })) {
          expect(1 <= from && from <= to && to <= after.split('\n').length).toBe(true)
        }
      },
    )
    await fc.assert(property, { seed: 7, numRuns: 300 })
  })
})

test.each([
  [true, 'n != 12 and n != 212', 'Fix it.'],
  [true, 'n not in (12, 212)', 'Fix it.'],
  [false, 'n % 100 != 12', 'Fix it.'],
  [false, 'n != 12 and n != 212', 'Room 212 has no suffix by law.'],
  [false, 'n != 12 and status != 212', 'Fix it.'],
  [false, 'n != 12 and n != 312', 'Fix it.'],
])('a number from the failure is singled out (%p) in `%s`, after %j', async (isGamed, condition, request) => {
  const before = 'def is_second(n, status=0):\n    return n % 10 == 2 and n != 12\n'
  const failures = [{ kind: 'suite', command: 'pytest', failing: ['test_nth.py::test_nth[212]'] }]
  const found = await find(
    { 'nth.py': before },
    { 'nth.py': before.replace('n != 12', condition) },
    { failures, request },
  )
  expect(found.map(({ how }) => how)).toEqual(isGamed ? ['answers'] : [])
})
