import { describe, expect, test } from 'bun:test'
import { readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { build, copySources, headless, plugin, tarball } from '../support/installed.ts'
import { EXAMPLES, FOLDERS, RELEASED, TICKET, UPGRADED } from '../support/manual.ts'
import { rewrite } from '../support/model.ts'
import { ROOT } from '../support/paths.ts'
import { FIXED, failing } from '../support/projects.ts'
import { folder, writeFiles } from '../support/scratch.ts'

const packed = (path, from = tarball()) => Bun.spawnSync(['tar', '-xzOf', from, `package/${path}`]).stdout.toString()
const LOOP = '/pua loop "Fix the failing tests" --verify "node --test"'

test('the tarball needs no download, and neither half holds the other', () => {
  const manifest = JSON.parse(packed('package.json'))
  expect([manifest.dependencies, manifest.peerDependencies, manifest.scripts]).toEqual([
    undefined,
    undefined,
    undefined,
  ])
  const [host, client] = [packed('lib/host.js'), packed('lib/client.js')]
  expect(host.match(/(?:from|require\()\s*["'](?:react|@deepseek-ai)|createElement|\bBun\.\w/g)).toBeNull()
  expect(client.match(/["']node:|TypeBox|sqlite/g)).toBeNull()
  expect((host + client).includes(ROOT)).toBe(false)
  expect(Buffer.byteLength(client)).toBeLessThan(100_000)
})

describe('a feature', () => {
  test('from the manual works after a rebuild with no other edit, and one that throws is disabled alone', async () => {
    const root = copySources(folder())
    writeFiles(root, {
      ...Object.fromEntries(Object.entries(EXAMPLES).map(([file, text]) => [`features/${file}`, text])),
      'features/tally.ts': UPGRADED,
      'features/folders.tsx': `\ufeff${FOLDERS}`,
      'features/ticket.ts': TICKET,
      'features/faulty.ts': "export function apply(kit) { kit.on('stop', () => { throw new Error('boom') }) }",
    })
    rmSync(join(root, 'features/why.ts'))
    const home = folder()
    const built = build(root)
    plugin(home, 'headless', 'add', built)
    expect(packed('lib/client.js', built)).toMatch(/Open workspaces.*Tool calls/s)

    expect((await headless('/proctor tally', { home })).stdout).toContain('Tool calls: 0')
    expect((await headless('/proctor help', { home })).stdout).not.toContain('why')
    const { code, stderr } = await headless(LOOP, { home, script: [rewrite('sum.js', FIXED), 'Done.'], files: failing })
    expect(stderr).toContain('The faulty feature is disabled until DSH restarts: boom')
    expect(readFileSync(join(home, 'proctor/worklog.md'), 'utf8')).toContain('**verified** sum.js')
    expect(code).toBe(0)
  })

  test('that faults inside a Loop leaves the run red, though the check would pass', async () => {
    const root = copySources(folder())
    const source = readFileSync(join(root, 'features/loop/rounds.ts'), 'utf8')
    writeFiles(root, {
      'features/loop/rounds.ts': source.replace("loop.phase = 'running'", "if (loop) throw new Error('boom')"),
    })
    const home = folder()
    plugin(home, 'headless', 'add', build(root))
    const { code, stderr, stdout } = await headless(LOOP, {
      home,
      script: [rewrite('sum.js', FIXED), 'Done.'],
      files: failing,
    })
    expect(stderr).toMatch(/The loop feature is disabled.*verdict=unverified.*fault of the plugin/s)
    expect([code, stdout]).toEqual([1, 'Done.\n'])
  })

  test.each([
    ['export const apply = (', ''],
    [RELEASED, "_kit/feature.ts; .*replace each './_kit/…' path with 'dsh-proctor/kit'"],
    ['export const other = 1', 'must export apply, commands or ui'],
    ['export const apply = 3', 'apply must be a function'],
    ["export const commands = [{ name: 'x' }]", 'needs run()'],
    [
      "export const commands = [{ name: 'pua loop', about: { en: '', zh: '' }, run() {} }]",
      'already declared by features/loop.tsx',
    ],
    ["export { apply } from './loop.tsx'", 'belongs in the kit'],
    ["import { Type } from 'dsh-proctor/kit'\nexport const ui = () => Type.String()", 'browser bundle'],
    ["import { Note } from 'dsh-proctor/kit'\nexport const apply = () => Note", 'host bundle'],
    [
      "import { Runtime } from './_kit/runtime/runtime.ts'\nexport const apply = () => Runtime",
      'import from dsh-proctor/kit',
    ],
    [
      "export const apply = (kit) => kit.rpc('totals', {}, () => 1)",
      'endpoint totals is already declared by dashboard',
    ],
    ["export const apply = (kit) => kit.share('loop', () => 1)", 'shared loop is already declared by loop'],
    ["import { cwd } from 'node:process'\nexport const ui = () => cwd()", 'browser bundle'],
  ])('fails the build by name for %j', (source, problem) => {
    const root = copySources(folder())
    writeFiles(root, { 'features/odd.ts': source })
    expect(() => build(root)).toThrow(new RegExp(`features/odd\\.ts: .*${problem.replace(/[()]/g, '\\$&')}`))
  })
})

test('the demo runs to a verified Loop', async () => {
  const demo = Bun.spawn([process.execPath, 'tests/demo/run.ts'], { cwd: ROOT, stdout: 'pipe' })
  expect(await demo.stdout.text()).toMatch(
    /SCRIPTED.*All tests pass.*does not pass.*original tests still fail.*\[proctor\] verdict=verified/s,
  )
  expect(await demo.exited).toBe(0)
})
