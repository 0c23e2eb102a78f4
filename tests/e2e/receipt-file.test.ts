import { describe, expect, test } from 'bun:test'
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { headless, startHeadless } from '../support/installed.ts'
import { bash, rewrite } from '../support/model.ts'
import { BROKEN, FIXED, failing, passing } from '../support/projects.ts'
import { folder, until } from '../support/scratch.ts'

const FIX = rewrite('sum.js', FIXED)
const SLOW = { text: 'Done.', delayMs: 30_000 }

/** A receipt file that an earlier run left green. */
function older() {
  const file = join(folder({ 'receipt.json': '{"format": 1, "verdict": "verified"}\n' }), 'receipt.json')
  return { file, env: { PROCTOR_RECEIPT: file } }
}

async function kill(run, afterRequests) {
  await until(() => run.requests.length >= afterRequests)
  run.child.kill('SIGKILL')
  await run.done
  return { home: run.home, cwd: run.cwd }
}

describe('an older receipt file', () => {
  test.each([
    ['a run that changes nothing', 'Say hello', { script: ['Hello.'] }, 0],
    ['a mistyped flag', '/pua loop fix --verfy "npm test"', {}, 1],
    ['a bad row config', 'Say hello', { config: { pua: { enabled: 'perhaps' } } }, 1],
  ])('is gone after %s', async (_name, task, options, code) => {
    const { file, env } = older()
    expect((await headless(task, { ...options, env })).code).toBe(code)
    expect(existsSync(file)).toBe(false)
  })

  test("is gone after a kill outside a Loop, and the store no longer shows the last turn's pass", async () => {
    const { file, env } = older()
    const { home, cwd } = await headless('Fix sum', {
      script: [FIX, bash('node --test'), 'Done.'],
      files: failing,
      env,
    })
    expect(JSON.parse(readFileSync(file, 'utf8')).verdict).toBe('verified')

    await kill(startHeadless('Tidy sum', { script: [rewrite('sum.js', BROKEN), SLOW], home, cwd, env }), 2)
    expect(existsSync(file)).toBe(false)
    expect((await headless('/proctor receipt', { home, cwd })).stdout).toStartWith(
      'Verdict: unverified (the turn has not finished',
    )
    const next = await headless('Commit it', { script: [bash('echo done > done.log'), 'Done.'], home, cwd })
    expect(next.receipt).toMatchObject({ verdict: 'unverified', changed: [{ path: 'sum.js' }] })
  })
})

test('a killed Loop has a receipt in the store', async () => {
  const run = startHeadless('/pua loop fix --verify "node --test"', { script: [SLOW], files: failing })
  const { stdout } = await headless('/proctor receipt', await kill(run, 1))
  expect(stdout).toStartWith('Verdict: unverified (interrupted')
})

test('a receipt file inside the workspace is not there for a check to see, or for the agent to commit', async () => {
  const cwd = folder({ ...passing, 'sum.js': BROKEN })
  const git = 'git -c user.name=dev -c user.email=dev@example.com'
  Bun.spawnSync(['sh', '-c', `git init -q && git add -A && ${git} commit -qm start`], { cwd })
  await Bun.write(join(cwd, 'receipt.json'), '{"verdict": "verified"}')
  const { code, requests } = await headless(
    `/pua loop fix --verify 'node --test && test -z "$(git status --porcelain)"'`,
    {
      script: [FIX, bash(`git add -A && ${git} commit -qm fix`), 'Done.'],
      env: { PROCTOR_RECEIPT: 'receipt.json' },
      cwd,
    },
  )
  expect([code, requests.length]).toEqual([0, 3])
  expect(Bun.spawnSync(['git', 'status', '--porcelain'], { cwd }).stdout.toString()).toBe('?? receipt.json\n')
  expect(JSON.parse(readFileSync(join(cwd, 'receipt.json'), 'utf8'))).toMatchObject({
    verdict: 'verified',
    changed: [{ path: 'sum.js' }],
  })
})
