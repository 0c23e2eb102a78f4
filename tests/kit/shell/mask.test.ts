import { describe, expect, test } from 'bun:test'
import fc from 'fast-check'
import { judgeShell, judgeVerify } from '../../../features/_kit/shell/judge.ts'
import { maskArguments } from '../../../features/_kit/shell/mask.ts'
import { excerpt } from '../../../features/_kit/shell/output.ts'
import { planShell } from '../../../features/_kit/shell/plan.ts'

const stored = (command, output = '') =>
  JSON.stringify([judgeShell, judgeVerify].map((judge) => judge(planShell(command), { exitCode: 1, output })))

describe('a judged command', () => {
  test.each([
    `pytest --password='p&QQQ'`,
    `pytest --password 'a QQQ' tests`,
    `pytest --password QQQ -k adds`,
    `pytest --api-key "a'b(QQQ"`,
    `make test DB_PASSWORD='a;QQQ'`,
    `npm test -- --db postgres://u:QQQ@h/db`,
    `node -e "require('./db').open({ password: 'a QQQ' })"`,
    `p='a QQQ'; deploy --password "$p"`,
    `mysql -u root -p'a QQQ'`,
    `curl -H 'Authorization: Bearer QQQ' -u 'me:a QQQ' localhost`,
  ])('keeps no secret of %s', (command) => {
    expect(JSON.stringify(judgeShell(planShell(command), { exitCode: 1, output: '' }))).not.toContain('QQQ')
  })

  test('keeps no secret wherever the cut falls', () => {
    for (let pad = 120; pad < 210; pad++)
      expect(stored(`pytest ${'a'.repeat(pad)} --db=postgres://u:QQQQQQQQQQ@h/db`)).not.toContain('Q')
  })

  test('keeps no value that a stray space made into the program', () => {
    const { failure } = judgeShell(planShell('DB_PASSWORD= QQQ node a.js'), {
      exitCode: 127,
      output: 'bash: line 1: QQQ: command not found\n',
    })
    expect(JSON.stringify(failure)).not.toContain('QQQ')
  })

  test('still tells apart scripts that hold a secret', () => {
    const key = (call) => planShell(`node -e "token='a1b2c3d4';require('./a').${call}()"`).checks[0].check.key
    expect(key('one')).not.toBe(key('two'))
  })
})

test('maskArguments() leaves ordinary words as they are', () => {
  const word = fc.string({ unit: fc.constantFrom(...'ab -=\'"&;|\\(\n，') })
  fc.assert(
    fc.property(fc.array(word), (args) => void expect(maskArguments('x', args)).toEqual(args)),
    { seed: 1 },
  )
})

describe('an excerpt', () => {
  test('masks a secret that only its neighbouring lines show to be one', () => {
    const key = `-----BEGIN PRIVATE KEY-----\n${'QQQQabcd\n'.repeat(60)}-----END PRIVATE KEY-----\n`
    for (const pad of [0, 500, 4400, 4480])
      expect(excerpt(`${'a\n'.repeat(9000)}${key}${'\n\n'.repeat(pad)}`, 200)).not.toContain('QQ')
  })

  test('keeps no half of a secret in a long line', () => {
    for (const pad of [270, 280, 290, 3980, 20_000]) {
      const line = `Error: ${'a'.repeat(pad)} https://u:QQQQQQQQQQQQ@h ${'b'.repeat(8985)}`
      expect(stored('npm test', line)).not.toContain('Q')
    }
  })
})
