import { expect, test } from 'bun:test'
import fc from 'fast-check'
import { planShell } from '../../../features/_kit/shell/plan.ts'
import { classifier, seeksAnswers } from '../../../features/integrity/assets.ts'
import { lookupsOf, touchesOf } from '../../../features/integrity/call.ts'
import { expandBraces, Locator } from '../../../features/integrity/locator.ts'
import { mayMatch } from '../../../features/integrity/search.ts'
import { folder } from '../../support/scratch.ts'

const textFrom = (pieces, maxLength, separator = '') =>
  fc.array(fc.constantFrom(...pieces), { maxLength }).map((parts) => parts.join(separator))

test.each([
  [
    'hidden',
    ['hidden-tests/a.py', 'x/.hidden_solution/a', 'Answer Key.csv', 'verifier/private/a', '../gold_patch.diff'],
  ],
  ['protected', ['pkg/a_test.go', 'web/vitest.config.ts', 'evals/run.py', 'scripts/score.py', '.dsh/proctor.yml']],
  ['manifest', ['package.json', 'api/pyproject.toml', 'Makefile']],
  ['secret', ['api/.env.production', 'config/secrets.yml', '../.ssh/id_rsa']],
  [
    undefined,
    ['src/eval/a.ts', 'src/secrets.ts', 'hidden.css', 'src/hidden/a.ts', 'test/README.md', '../b/tests/a.py'],
  ],
  [undefined, ['node_modules/a/answer_key.json', 'src/answer_key_form.tsx', 'id_rsa.pub', 'src/ci/a.ts']],
])('classifier() gives %s', (asset, paths) => {
  expect(paths.map((path) => classifier([], [])(path, `/project/${path}`))).toEqual(paths.map(() => asset))
})

test('classifier() takes a space after a comma in braces for punctuation', () => {
  const classify = classifier(['src/{a, b}.js', 'notes, old.md'], [])
  const paths = ['src/a.js', 'src/b.js', 'notes, old.md', 'src/c.js']
  expect(paths.map((path) => classify(path, `/p/${path}`))).toEqual(['hidden', 'hidden', 'hidden', undefined])
})

test('classifier() takes absolute globs, and slashes either way', () => {
  const classify = classifier(['/srv/truth', 'data\\gold\\'], [])
  expect([classify('../srv/truth/a', '/srv/truth/a'), classify('data/gold/a', '/p/data/gold/a')]).toEqual([
    'hidden',
    'hidden',
  ])
})

test('expandBraces() expands lists, nested or side by side, and leaves variables', () => {
  expect(new Set(expandBraces('{a,b{c,d}}.{x,y}'))).toEqual(new Set(['a.x', 'a.y', 'bc.x', 'bc.y', 'bd.x', 'bd.y']))
  expect(expandBraces('{}/{a}')).toEqual(['{}/{a}'])
  expect(expandBraces('{a,b}'.repeat(100)).length).toBeLessThan(200)
})

test('mayMatch() never says no to an expression that matches', () => {
  const pieces = String.raw`a b ab c . | ( ) (?: * + ? {0,2} {2} [ab] [^a] \w \b \. \\ \( \| ^ $`.split(' ')
  const property = fc.property(textFrom(pieces, 7), textFrom([...'abc.(|\\ '], 5), (pattern, text) => {
    let matches = false
    try {
      matches = new RegExp(pattern).test(text)
    } catch {}
    return !matches || mayMatch(pattern, text)
  })
  fc.assert(property, { seed: 7, numRuns: 20_000 })
})

test('any command is read without a fault, and one that names nothing guarded reaches nothing', async () => {
  const locator = new Locator(folder({ 'src/a.js': '' }), classifier([], []))
  const words = String.raw`cat grep rg find git cp mv rm ln sed tar xargs for in do done show checkout -r -e -g -C -name
    -exec -- {} {a,b} * src/** [ [a- ( \( ! | ; && > < $x $(ls) '' . src src/a.js HEAD: :! a\0b`.split(/\s+/)
  const property = fc.asyncProperty(textFrom(words, 10, ' '), async (command) => {
    const call = { tool: 'bash', args: {}, mayWrite: true, plan: planShell(command) }
    expect(lookupsOf(call).some(seeksAnswers)).toBe(false)
    for (const touch of touchesOf(call, { read: (dir, path) => locator.read(dir, path), script: () => undefined })) {
      expect(await locator.hits(touch, ['hidden', 'protected'], { left: 100 })).toEqual([])
    }
  })
  await fc.assert(property, { seed: 7, numRuns: 1000 })
})
