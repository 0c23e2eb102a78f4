import { describe, expect, test } from 'bun:test'
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { start } from '../support/in-process.ts'
import { bash, call, read, rewrite, together, write } from '../support/model.ts'
import { BROKEN, FIXED, failing } from '../support/projects.ts'
import { folder, until, writeFiles } from '../support/scratch.ts'

const features = ({ review, receipt, loop }) => ({ review, receipt, loop })
const delegate = (more) => call('subagent', { description: 'Look', prompt: 'Look at sum.js', ...more })

function repository(files = {}) {
  const cwd = folder({ ...failing, 'debug.log': '', ...files })
  const script = 'git init -qb main && git add . && git -c user.name=t -c user.email=t@example.com commit -qm First'
  expect(Bun.spawnSync(['sh', '-c', script], { cwd }).success).toBe(true)
  writeFiles(cwd, { '.gitignore': '*.log\n', 'package.json': '{}\n' })
  return cwd
}

async function review(script, { line = '/pua review', ...options } = {}) {
  const dsh = await start({ script, files: failing, features, ...options })
  return { ...dsh, result: await dsh.chat.command(line) }
}

describe('a review', () => {
  test.each(['/pua review', '/pua 审查 求和函数'])('%s turns PUA on and briefs the model once', async (line) => {
    const { requests, result, chat } = await review([bash('npm test'), 'Nothing found.'], { line, cwd: repository() })
    expect([result.text, requests[0].text.split('\n')[0], requests[0].ours, requests[1].fresh]).toMatchSnapshot()
    expect(chat.session.settings.lookup('pua.enabled').value).toBe(true)
  })

  test('passes its scope on as typed, and says nothing of Git outside a repository', async () => {
    const { requests } = await review(['Fine.'], { line: '/pua review "sum.js"  {{and}} --its callers' })
    expect(requests[0].text).toContain('"sum.js"  {{and}} --its callers')
    expect(requests[0].ours).toEndWith('say so.')
  })

  test('denies every route to a change', async () => {
    const cwd = repository()
    const attempts = [
      write('new.js', ''),
      call('edit', { file_path: 'sum.js', old_string: '-', new_string: '+' }),
      call('str_replace_editor', { command: 'create', path: join(cwd, 'new.js'), file_text: '' }),
      call('create_goal', { objective: 'Fix it' }),
      bash('touch new.js', { run_in_background: true }),
      ...[
        'git diff > new.js',
        'git diff --output=new.js',
        'git stash',
        'cat sum.js | tee new.js',
        'echo $(touch new.js)',
        'sed -i s/-/+/ sum.js',
        'find . -name sum.js -delete',
        `node -e "fs.writeFileSync('new.js', '')"`,
      ].map((command) => bash(command)),
    ]
    const { requests, chat } = await review([read('sum.js'), ...attempts, 'Found one.'], { cwd })
    expect(requests.slice(2).map(({ fresh }) => fresh.includes('review is read-only'))).toEqual(
      attempts.map(() => true),
    )
    expect(existsSync(join(cwd, 'new.js'))).toBe(false)
    expect(readFileSync(join(cwd, 'sum.js'), 'utf8')).toBe(BROKEN)
    expect(chat.session.receipt.verdict).toBe('unchanged')
  })

  test('lets the agent look', async () => {
    const commands = [
      'git diff HEAD -- package.json | head -50',
      'git --no-pager log --oneline -5 && git status --short',
      'git show --stat HEAD; git blame -L 1,1 sum.js 2>/dev/null',
      'git diff --cached --name-only; git branch --show-current',
      "cd test && grep -rn sum . | sort | uniq; sed -n '1,3p' sum.test.js",
    ]
    const looks = together(read('sum.js'), call('grep', { pattern: 'sum' }), ...commands.map((one) => bash(one)))
    const { requests } = await review([looks, 'Fine.'], { cwd: repository() })
    expect(requests[1].fresh).not.toContain('Denied')
    expect(requests[1].fresh).toContain('First')
  })

  test.each([
    ['completes', 'Fine.'],
    ['fails', { status: 400 }],
    ['is stopped', { text: 'Fine.', delayMs: 2000 }],
  ])('is lifted when its turn %s', async (_how, ending) => {
    const { chat, requests, cwd } = await start({ script: [ending, write('new.js', ''), 'Done.'], features })
    await chat.start('/pua review')
    await until(() => requests.length === 1)
    if (ending.delayMs) chat.agent.cancel({ kind: 'user' })
    await chat.idle()
    await chat.prompt('Now add the file')
    expect(existsSync(join(cwd, 'new.js'))).toBe(true)
  })

  test('waits for the running turn, and starts from its receipt', async () => {
    const script = [{ ...rewrite('sum.js', FIXED), delayMs: 200 }, 'Done.', write('new.js', ''), 'Fine.']
    const { chat, requests, cwd } = await start({ script, files: failing, features })
    chat.send('Fix the sum')
    await until(() => requests.length === 1)
    expect((await chat.command('/pua review')).text).toContain('queued')
    expect(readFileSync(join(cwd, 'sum.js'), 'utf8')).toBe(FIXED)
    expect(requests[2].ours).toContain('edited sum.js')
    expect(existsSync(join(cwd, 'new.js'))).toBe(false)
  })

  test('gives the rules again to a second review, and leaves other sessions free', async () => {
    const slow = { text: 'Fine.', delayMs: 500 }
    const { chat, open, requests, cwd } = await review(['Fine.', slow, write('new.js', ''), 'Done.'])
    await chat.start('/pua review')
    await until(() => requests.length === 2)
    await (await open()).prompt('Add the file')
    await chat.idle()
    expect(requests[1].ours).toContain('read-only review')
    expect(existsSync(join(cwd, 'new.js'))).toBe(true)
  })

  test('binds its subagents, even after it has ended', async () => {
    const ended = Promise.withResolvers()
    const parent = [delegate({ run_in_background: true })]
    const child = [write('new.js', ''), 'Denied.']
    const script = async ({ text }) => {
      if (!text.includes('part of a read-only review')) return parent.shift() ?? 'Fine.'
      await ended.promise
      return child.shift()
    }
    const { requests, cwd } = await review(script)
    ended.resolve()
    await until(() => requests.some(({ fresh }) => fresh.includes('review is read-only')))
    expect(existsSync(join(cwd, 'new.js'))).toBe(false)
  })

  test('does not bind the subagents of later turns', async () => {
    const script = ['Fine.', delegate({ run_in_background: false }), write('new.js', ''), 'Done.', 'Done.']
    const { chat, cwd } = await review(script)
    await chat.prompt('Add the file')
    expect(existsSync(join(cwd, 'new.js'))).toBe(true)
  })

  test("bounds what Git says, fences it, and runs no monitor from the repository's config", async () => {
    const logs = Object.fromEntries(Array.from({ length: 60 }, (_, n) => [`\`\`\`${n}.log`, '']))
    const cwd = repository(logs)
    Bun.spawnSync(['git', 'config', 'core.fsmonitor', 'touch monitored'], { cwd })
    const { ours } = (await review(['Fine.'], { cwd })).requests[0]
    expect(ours).toContain('64 files, of which 61 match an ignore rule.\n````\n')
    expect(ours.match(/\.log$/gm)).toHaveLength(20)
    expect(existsSync(join(cwd, 'monitored'))).toBe(false)
  })

  test('does not start during a Loop', async () => {
    const { chat } = await review(['Which file do you mean?'], { line: '/pua loop Fix it --verify false' })
    expect(await chat.command('/pua review')).toMatchObject({ kind: 'error', text: expect.stringContaining('Loop') })
  })
})
