import { expect, test } from 'bun:test'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { headless } from '../support/installed.ts'
import { bash, call } from '../support/model.ts'
import { failing } from '../support/projects.ts'

const FINDING = 'sum.js:1 subtracts where it should add.'

test('a headless review prints its findings and changes nothing', async () => {
  const script = [bash('cat sum.js'), bash('touch new.js'), FINDING]
  const { code, stdout, requests, cwd } = await headless('/pua review sum.js', { files: failing, script })
  expect(requests[1].fresh).toContain('a - b')
  expect(requests[2].fresh).toContain('review is read-only')
  expect(existsSync(join(cwd, 'new.js'))).toBe(false)
  expect([code, stdout.trim()]).toEqual([0, FINDING])
})

test('it holds in Code Mode', async () => {
  const run = (code) => call('run_code', { code, description: 'Work' })
  const script = [
    run("return await tools.read({ file_path: 'sum.js' })"),
    run("await tools.write({ file_path: 'new.js', content: '' })"),
    run("(await import('node:fs')).writeFileSync('new.js', '')"),
    FINDING,
  ]
  const { requests, cwd } = await headless('/pua review', { files: failing, script, env: { DSH_TOOLS_MODE: 'code' } })
  expect(requests.slice(1).map(({ fresh }) => fresh.includes('review is read-only'))).toEqual([false, true, true])
  expect(existsSync(join(cwd, 'new.js'))).toBe(false)
})
