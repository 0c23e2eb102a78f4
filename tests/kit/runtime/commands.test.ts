import { describe, expect, test } from 'bun:test'
import { MAX_LINE_CHARS } from '../../../features/_kit/runtime/commands.ts'
import { expectSound } from '../../support/faults.ts'
import { start } from '../../support/in-process.ts'
import { writeFiles } from '../../support/scratch.ts'

describe('the project file', () => {
  const CLEAN = `# Checks\nverify: npm test -- 测试\nverificationTimeout: 30\nprotect:\n  - '*.snap'\n  - evals/**\n`
  const ASKS = {
    'pua.verify': 'npm test -- 测试',
    'pua.verificationTimeout': 30,
    'pua.protect': ['*.snap', 'evals/**'],
  }

  async function reader() {
    const { chat, cwd } = await start()
    return (text, name = 'proctor.yml') => {
      writeFiles(cwd, { [`.dsh/${name}`]: text })
      return chat.session.settings.readProject()
    }
  }

  test('reads the same however it was saved', async () => {
    const read = await reader()
    const list = (items) => CLEAN.replace(/protect:.*/s, `protect: ${items}`)
    for (const text of [
      CLEAN,
      `\ufeff${CLEAN.replaceAll('\n', '\r\n')}`,
      CLEAN.replaceAll('\n', '\r'),
      CLEAN.replaceAll(' ', '\u00a0'),
      `---\n${CLEAN.replace('verify', 'Verify').replace('30', '"３０" # seconds')}...\n`,
      CLEAN.replace('npm test -- 测试', '|\n  npm test -- 测试'),
      list(`[“*.snap”, "evals/**"]`),
      list(`'*.snap, evals/**'`),
      list(`'*.snap，evals/**'`),
    ]) {
      expect([text, read(text).asks]).toEqual([text, ASKS])
    }
  })

  test('keeps the signs that a quoted or plain command holds', async () => {
    const read = await reader()
    for (const [typed, command] of [
      [`'! grep -r TODO src'`, '! grep -r TODO src'],
      ['test ! -f a && ls *.js', 'test ! -f a && ls *.js'],
      [String.raw`.\test\run.bat "a\tb"`, String.raw`.\test\run.bat "a\tb"`],
      [String.raw`"C:\\tools\\run.cmd \"a\""`, String.raw`C:\tools\run.cmd "a"`],
      ['|\n  ! grep a b\n  *', '! grep a b\n*'],
    ]) {
      expect(read(`verify: ${typed}`).asks).toEqual({ 'pua.verify': command })
    }
  })

  test('is refused, with the cause, where it would be misread', async () => {
    const read = await reader()
    expect(read(CLEAN, 'proctor.yaml').problem.en).toContain('named proctor.yaml')
    for (const [text, cause] of [
      ['verify: ! grep -r TODO src', 'single quotes'],
      ['protect:\n  - !docs/**', 'the ! in !docs/**'],
      ['protect: [*.snap]', 'the * in *.snap'],
      [String.raw`verify: "C:\tools\run.cmd"`, 'the \\ in'],
      ['verify: &a [*a]', 'single quotes'],
      ['verify: a\nVerify: b', 'sets verify twice'],
      [`verify: ${'['.repeat(500)}${']'.repeat(500)}`, 'verify cannot be ["…"]'],
      ['#'.repeat(2 ** 20 + 1), 'larger than 1 MiB'],
    ]) {
      expect(read(text)).toMatchObject({ state: 'broken', values: {}, problem: { en: expect.stringContaining(cause) } })
    }
  })
})

test('a huge or deeply nested command gets a short refusal, and disables nothing', async () => {
  const dsh = await start()
  const deep = `${'['.repeat(60_000)}${']'.repeat(60_000)}`
  const long = 'x'.repeat(MAX_LINE_CHARS - 100)
  for (const line of [
    `/pua loop-json {"task": "a", "verify": ${deep}}`,
    `/pua config {"protect": ${deep}}`,
    `/proctor config {"pua.flavor": ${deep}}`,
    `/pua loop a --${long}`,
    `/pua config ${long} 1`,
    `/proctor ${long}`,
    `/${long}`,
    `/pua loop ${long}${long}`,
  ]) {
    const { kind, text } = await dsh.runtime.commands.run(dsh.chat.session, line)
    expect([line.slice(0, 30), kind, text.length < 1000]).toEqual([line.slice(0, 30), 'error', true])
  }
  expectSound(dsh)
})
