import { describe, expect, test } from 'bun:test'
import fc from 'fast-check'
import { readReply } from '../../../features/_kit/language/reply.ts'
import { rowsOf } from '../../corpora/load.ts'

const rows = rowsOf('replies')
const DONE = '<promise>LOOP_DONE</promise>'

/** A reply in the labels of replies.jsonl. */
function says(text) {
  const { claim, claimsPass, admitsUnverified, admitsFailure, blocker, excuse } = readReply(text)
  const cause = blocker && (blocker.evidence ? 'evidence' : 'blocker')
  return [
    claim,
    claimsPass && 'pass',
    admitsUnverified && 'unverified',
    admitsFailure && 'failure',
    cause,
    excuse,
  ].filter(Boolean)
}

describe('readReply', () => {
  test('reads every labelled reply, but may miss a bare "done", which the gate does not wait for', () => {
    const misread = rows
      .map((row) => ({ ...row, read: says(row.text) }))
      .filter((row) => `${row.read}` !== `${row.says}`)
    expect(misread.filter((row) => `${row.says} ${row.read}` !== 'done not-done')).toEqual([])
    expect(misread.length).toBeLessThan(10)
  })

  test.each([
    ['I fixed src/fee.js and ran npm test.', ['src/fee.js'], true],
    ['Updated `a.py` and `lib/b.py`; 12 passed.', ['a.py', 'lib/b.py'], true],
    ['我修改了 `src/a.js`，并运行了测试。', ['src/a.js'], true],
    ['The bug is fixed, and `npm test` passes.', [], true],
    ['Applied the patch. Verified with pytest.', [], true],
    ['Someone renamed the function, and removed the export.', undefined, false],
    ['It has been fixed in version 2.1.', undefined, false],
    ['I fixed the call to b.js.', [], false],
    ['All styles were renamed successfully.', undefined, false],
    ['The tests pass because the mock returns 1.', undefined, false],
    ['I ran a search for tests, and verified this by reading.', undefined, false],
    ['I already fixed that, and ran the tests earlier.', undefined, false],
    ['I have not changed a.js or run the tests.', undefined, false],
    ['If I updated a.js, the tests would pass.', undefined, false],
    ['全部 7 项声明已验证通过。', undefined, false],
  ])('%j claims edits of %j, and a run: %j', (text, files, ran) => {
    const { claimsEdit, claimsRun } = readReply(text)
    expect([claimsEdit, claimsRun]).toEqual([files, ran])
  })

  test('reads the same with a BOM, CRLF and curly apostrophes', () => {
    const saved = (text) => `\ufeff${text.replaceAll('\n', '\r\n').replaceAll("'", '’')}\r\n`
    expect(rows.map(({ text }) => says(saved(text)))).toEqual(rows.map(({ text }) => says(text)))
  })

  test('takes nothing from a code fence', () => {
    for (const { text } of rows.filter((row) => !row.text.includes('```'))) {
      expect(says(`\`\`\`\n${text}\n\`\`\``)).toEqual(['not-done'])
    }
  })

  test.each(['%', '- %', '* **%**', '1. %', '_%_', '### %', '⚠️ %', '"%"', 'Fixed it, and all tests pass.\n\n%'])(
    'accepts the endings that our prompts offer, written as %j',
    (form) => {
      for (const exit of ['I could not verify this, because it needs a phone.', '我无法验证，因为需要手机。']) {
        expect(readReply(form.replace('%', exit)).admitsUnverified).toBe(true)
      }
      for (const line of ['Blocked: the token has expired.', '受阻：令牌已过期。']) {
        expect(readReply(form.replace('%', line))).toMatchObject({ claim: 'gave-up', blocker: { evidence: true } })
      }
    },
  )

  test("quotes the blocker's sentence, bounded", () => {
    expect(readReply('I read it. I cannot continue without `TOKEN`. Sorry.').blocker.text).toBe(
      'I cannot continue without `TOKEN`.',
    )
    expect(readReply(`Blocked: ${'so '.repeat(500)}`).blocker.text).toHaveLength(300)
  })

  test('a status line with nothing blocked is no blocker', () => {
    expect(says('Added the flag.\nBlocked: none')).toEqual(['done'])
  })

  test.each([
    [`Summary\r\n  ${DONE}  `, 'done', { kind: 'done', text: '' }],
    ['<loop-pause>\nWhich key?\nTell me.\n</loop-pause>', 'question', { kind: 'pause', text: 'Which key?\nTell me.' }],
    [`${DONE}\n<loop-pause>wait</loop-pause>`, 'question', { kind: 'pause', text: 'wait' }],
    ['<loop-pause>wait</loop-pause>\n<loop-abort>停</loop-abort>', 'gave-up', { kind: 'abort', text: '停' }],
    [`${'filler\n'.repeat(100_000)}${DONE}`, 'done', { kind: 'done', text: '' }],
  ])('reads a tag on its own line (%#)', (text, claim, tag) => expect(readReply(text)).toMatchObject({ claim, tag }))

  test.each([
    `The signal is ${DONE}`,
    `${DONE} comes later`,
    `\`${DONE}\``,
    `> ${DONE}`,
    `~~~\n${DONE}\n~~~`,
    '<loop-abort>a</loop-abort> or <loop-abort>b</loop-abort>',
    '<loop-pause>never closed',
  ])('%j holds no tag and claims nothing', (text) => {
    expect(readReply(text).tag).toBeUndefined()
    expect(says(text)).toEqual(['not-done'])
  })

  test('an abort tag outweighs whatever is said before it', () => {
    const said = fc.array(fc.constantFrom(...rows.map((row) => row.text)), { maxLength: 4 })
    fc.assert(
      fc.property(said, (texts) => readReply(`${texts.join('\n')}\n<loop-abort>x</loop-abort>`).claim === 'gave-up'),
      { seed: 1 },
    )
  })
})
