import { describe, expect, test } from 'bun:test'
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { start } from '../../support/in-process.ts'
import { bash, rewrite } from '../../support/model.ts'
import { FIXED, failing } from '../../support/projects.ts'
import { writeFiles } from '../../support/scratch.ts'

const FILE = '.dsh/proctor.yml'

test('checks are read in order, however the file is typed, and a broken one is named', async () => {
  const { chat, cwd } = await start({ config: { pua: { verificationTimeout: 90 } } })
  const trust = (text) => {
    writeFiles(cwd, { [FILE]: text })
    return chat.command('/proctor trust')
  }
  for (const text of [
    'checks:\n  types: tsc\n  test: { run: npm test, timeout: 900, when: [src/**] }\n',
    '\ufeffChecks:\r\n  types: tsc  \r\n  test:\r\n    Run: npm test\r\n    TIMEOUT: "900"\r\n    when: src/**\r\n',
  ]) {
    expect((await trust(text)).kind).toBe('success')
    expect(chat.session.checker.checks).toEqual([
      { name: 'types', run: 'tsc', timeout: 90 },
      { name: 'test', run: 'npm test', timeout: 900, when: ['src/**'] },
    ])
  }
  for (const [text, cause] of [
    ['checks: npm test', 'checks must be names with their commands'],
    ['checks:\n  - npm test', 'checks must be names with their commands'],
    ['checks:\n  test:', 'the check test has no command'],
    ['checks:\n  test: { run: x, timout: 5 }', 'Did you mean timeout?'],
    ['checks:\n  test: { run: x, timeout: 3601 }', 'test.timeout cannot be 3601'],
    ['checks:\n  2: b\n  1: a', 'needs a name that is not a number'],
    ['verify: a\nchecks:\n  test: b', 'verify'],
  ])
    expect(await trust(text)).toMatchObject({ kind: 'error', text: expect.stringContaining(cause) })
})

describe('/proctor init', () => {
  const scripts = { build: 'node --check sum.js', lint: 'node --check test/sum.test.js', test: 'node --test' }
  const files = { ...failing, 'package.json': JSON.stringify({ scripts }) }

  test('shows a draft, writes it only when asked, and never over a file', async () => {
    const { chat, cwd } = await start({ files, script: [rewrite('sum.js', FIXED), bash('npm test'), 'Done.'] })
    expect((await chat.command('/proctor init')).text).toContain('  test: npm test')
    expect(existsSync(join(cwd, FILE))).toBe(false)
    await chat.command('/proctor init --write')
    const written = readFileSync(join(cwd, FILE), 'utf8')
    expect((await chat.command('/proctor init --write')).kind).toBe('error')
    expect(readFileSync(join(cwd, FILE), 'utf8')).toBe(written)

    const { verdict, gap, required, changed } = await chat.prompt('Fix sum')
    expect([verdict, gap, changed.length]).toEqual(['unverified', 'partial', 1])
    expect(required.map(({ command, state }) => `${command}: ${state}`)).toEqual([
      'npm run build: not-run',
      'npm run lint: not-run',
      'npm test: passed',
    ])
  })

  test('says so where there is nothing to draft', async () => {
    const { chat } = await start()
    expect((await chat.command('/proctor init')).text).toContain('No build, lint or test command')
  })
})
