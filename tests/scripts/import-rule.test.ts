import { expect, test } from 'bun:test'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { discover } from '../../features/_kit/runtime/discover.ts'
import { featureOf, findBadImports, readImports } from '../../scripts/import-rule.ts'
import { ROOT } from '../support/paths.ts'

const imports = readImports(ROOT)
const features = await discover()
const textOf = (file) => readFileSync(join(ROOT, file), 'utf8').replace(/\/\*\*.*?\*\//gs, '')
const filesOf = (name) => [...imports.keys()].filter((file) => featureOf(file) === name)
const K = 'features/_kit/'

test('layers import downwards only, features only their folder and the entry points, and nothing goes round', () => {
  expect(findBadImports(imports)).toEqual([])
})

test.each([
  [{ [`${K}base/a.ts`]: [`${K}shell/b.ts`] }, 'base may not import shell'],
  [{ [`${K}proof/a.ts`]: [`${K}api/b.ts`] }, 'proof may not import api'],
  [{ [`${K}api/a.ts`]: ['features/loop.tsx'] }, 'belongs in the kit'],
  [{ 'features/a.ts': ['features/b/c.ts'] }, 'belongs in the kit'],
  [{ 'features/a/b.ts': [`${K}dsh/host.ts`] }, 'import from dsh-proctor/kit'],
  [{ [`${K}api/a.ts`]: [`${K}api/b.ts`], [`${K}api/b.ts`]: [`${K}api/a.ts`] }, 'in a circle'],
])('the rule names %j', (graph, problem) => {
  expect(findBadImports(new Map(Object.entries(graph)))).toEqual([expect.stringContaining(problem)])
})

test('every folder beside the features belongs to one', () => {
  const owners = new Set([...imports.keys()].flatMap((file) => featureOf(file) ?? []))
  expect([...owners].sort()).toEqual(Object.keys(features).sort())
})

test('no module of the kit serves one feature alone', () => {
  const isEntry = (file) => /\/(?:index|public)\.ts$/.test(file)
  const usedByKit = new Set(
    [...imports].flatMap(([file, targets]) => (featureOf(file) || file.endsWith('/index.ts') ? [] : targets)),
  )
  const usersOf = (module) => {
    const names = [...textOf(module).matchAll(/^export (?:async )?\w+\*? (\w+)/gm)].map(([, name]) => name)
    const imported = new RegExp(`^import [^']*\\b(?:${names.join('|')})\\b[^']*'[./]*_kit/`, 'm')
    return Object.keys(features).filter((name) => filesOf(name).some((file) => imported.test(textOf(file))))
  }
  const lonely = [...imports.keys()].filter(
    (file) =>
      /_kit\/(?!dsh|runtime)/.test(file) && !isEntry(file) && !usedByKit.has(file) && usersOf(file).length === 1,
  )
  expect(lonely).toEqual([])
})

test("no feature spells another's setting key, command or endpoint in its code", () => {
  const namesOf = (name) => [
    ...Object.values(features[name].settings ?? {}).map(({ key }) => key),
    ...(features[name].commands ?? []).flatMap((one) => [one.name, ...(one.aliases ?? [])].map((line) => `/${line}`)),
    ...filesOf(name).flatMap((file) =>
      [...textOf(file).matchAll(/: Endpoint<[^=]*=\s+'(\w+\.\w+)'/g)].map(([, it]) => it),
    ),
  ]
  const spelled = Object.keys(features).flatMap((owner) => {
    const others = [...imports.keys()].filter((file) => featureOf(file) && featureOf(file) !== owner)
    const literal = new RegExp(`['\`](?:${namesOf(owner).join('|').replaceAll('.', '\\.') || '\\0'})(?:['\`]| \\$)`)
    return others.flatMap((file) => literal.exec(textOf(file))?.map((text) => `${file}: ${text}`) ?? [])
  })
  expect(spelled).toEqual([])
})
