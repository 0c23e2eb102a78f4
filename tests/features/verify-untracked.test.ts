import { describe, expect, test } from 'bun:test'
import { start } from '../support/in-process.ts'
import { FIXED, failing, passing } from '../support/projects.ts'
import { parseReceipt } from '../support/receipts.ts'
import { project } from '../support/workspaces.ts'

const ADD = 'exports.add = (a, b) => a + b\n'
const uses = (path) => `const { add } = require('./${path}')\nexports.sum = (a, b) => add(a, b)\n`

/** Commits `change` on a branch, does `afterwards` in the checkout, and verifies the branch. */
async function verify(base, change, { afterwards = 'true', check = 'node --test' } = {}) {
  const made = await project(base, { setup: 'git checkout -qb work', look: false })
  made.act(change)
  made.act('git add -A; git commit -q --allow-empty -m work')
  made.act(afterwards)
  const { chat } = await start({ cwd: made.root, script: [] })
  const { text } = await chat.command(`/proctor verify --base main --verify "${check}" --format json`)
  return { ...parseReceipt(text), tree: made.act('git rev-parse HEAD^{tree}').trim() }
}

describe('a pass that needs what would not be merged', () => {
  test.each([
    ['lib/', 'lib/add.js', 'lib'],
    ['*.gen.js', 'add.gen.js', 'add.gen.js'],
  ])('is unverified where Git ignores %s', async (rule, path, named) => {
    const receipt = await verify({ ...failing, '.gitignore': `${rule}\n` }, { 'sum.js': uses(path), [path]: ADD })
    expect(receipt).toMatchObject({ verdict: 'unverified', gap: 'inconclusive', proof: { turnedGreen: false } })
    expect(receipt.proof.why.en).toContain(`passes only with ${named}, which Git ignores`)
  })

  test('is unverified where the branch stops tracking a file that stays on disk', async () => {
    const base = { ...passing, 'sum.js': uses('add.js'), 'add.js': ADD }
    const afterwards = 'git rm -q --cached add.js; git commit -qm untrack'
    const receipt = await verify(base, { '.gitignore': 'add.js\n' }, { afterwards })
    expect(receipt.proof.why.en).toContain('passes only with add.js')
  })

  const stamped = (code) => `require('./version.js')\n${code}`
  const installed = { ...passing, 'sum.js': stamped(FIXED), '.gitignore': 'version.js\nadd.js\n' }

  test('is verified where the base needs the same', async () => {
    const change = { 'sum.js': stamped(FIXED.replace('a + b', 'b + a')), 'version.js': '1\n' }
    expect((await verify(installed, change)).verdict).toBe('verified')
  })

  test('is unverified where it needs more than the base does', async () => {
    const change = { 'sum.js': stamped(uses('add.js')), 'version.js': '1\n', 'add.js': ADD }
    expect((await verify(installed, change)).proof.why.en).toContain('passes only with add.js,')
  })

  test("is not looked for among tools' own files", async () => {
    const left = { 'dist/a.js': '1', 'node_modules/a/a.js': '1', '.env': 'A=1', 'a.log': '1' }
    const ignored = { '.gitignore': 'dist\nnode_modules\n.env\n*.log\n' }
    const { verdict, proof } = await verify(
      { ...failing, ...ignored },
      { 'sum.js': FIXED, ...left },
      { afterwards: 'mkdir submodule' },
    )
    const clean = await verify(failing, { 'sum.js': FIXED })
    expect([verdict, proof.runs]).toEqual(['verified', clean.proof.runs])
  })
})

describe('an untracked file that the check writes', () => {
  test('is no change if an earlier run left it', async () => {
    const check = 'date +%N > timing.js && node --test'
    const receipt = await verify(failing, { 'sum.js': FIXED }, { check, afterwards: 'echo 1 > timing.js' })
    expect(receipt).toMatchObject({ verdict: 'verified', changed: [{ path: 'sum.js' }], digest: receipt.tree })
  })

  test.each([
    ['only rewrites', 'sed -i s/var/let/ *.js'],
    ['makes only as an empty stand-in', 'touch add.js'],
  ])('is a change if the check %s it', async (_, step) => {
    const options = { check: `${step} && node --test`, afterwards: { 'add.js': `var a\n${ADD}` } }
    const { changed } = await verify(failing, { 'sum.js': uses('add.js') }, options)
    expect(changed.map(({ path }) => path).sort()).toEqual(['add.js', 'sum.js'])
  })
})

test('a change to a re-export alone is verified only if the check loads it', async () => {
  const index = (name) => `export { ${name} as total } from './sum.js'\n`
  const base = { ...passing, 'index.mjs': index('sum') }
  const change = { 'index.mjs': `${index('sum')}export { sum } from './sum.js'\n` }
  expect(await verify(base, change)).toMatchObject({
    gap: 'unexercised',
    proof: { neverRun: [{ path: 'index.mjs', from: 2 }] },
  })
  const loads = { 'test/index.test.mjs': "import '../index.mjs'\n" }
  expect((await verify({ ...base, ...loads }, change)).verdict).toBe('verified')
})
