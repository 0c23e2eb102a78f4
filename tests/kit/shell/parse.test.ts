import { describe, expect, test } from 'bun:test'
import fc from 'fast-check'
import { parseShell } from '../../../features/_kit/shell/parse.ts'

const lines = (command, options) =>
  parseShell(command, options)
    .filter((step) => step.program !== '')
    .map((step) => [step.program, ...step.args].join(' '))
const last = (command, options) => parseShell(command, options).at(-1)
const pwsh = { dialect: 'pwsh' }

describe('parseShell()', () => {
  test.each([
    ['a 1 | b && c || d; e &', ['a 1', 'b', 'c', 'd', 'e']],
    ['(a; { b; }) | c', ['a', 'b', 'c']],
    ['if a; then b; else c; fi; while d; do e; done', ['a', 'b', 'c', 'd', 'e']],
    ['for f in x*; do cat "$f"; done', ['for x*', 'cat $f']],
    ['echo "$(a)" `b` <(c)', ['a', 'b', 'c', 'echo $(a) `b` <(c)']],
    ['cat <<E\n$(a)\nE', ['a', 'cat']],
    ["cat <<'E'\n$(a)\nE", ['cat']],
    [`bash -lc 'a && sh -c "b x"'`, ['a', 'b x']],
    ['bash <<E\na\nE', ['a']],
    ['CI=1 sudo -u me env A=b timeout -k 1 5s npx --yes jest@29 a', ['jest a']],
    ['uv run --with x pytest; poetry run mypy; bundle exec rspec', ['pytest', 'mypy', 'rspec']],
    ['ls | xargs -I {} -n 1 rm {}', ['ls', 'rm {}']],
    ['find . -exec rm {} +', ['find . -exec rm {} +', 'rm {}']],
    [`/usr/bin/c'a't "a b" c\\ d hid*/x`, ['cat a b c d hid*/x']],
    [`d=hidden; cat "$d/x" \${d}`, ['cat hidden/x hidden']],
    ['command -v jest', ['command -v jest']],
    ['\uFEFFa\r\nb\r\n', ['a', 'b']],
    ['echo "npm test" # pytest', ['echo npm test']],
  ])('reads %j', (command, expected) => expect(lines(command)).toEqual(expected))

  test.each([
    ['cd a && cd b/../c && x', 'a/c'],
    ['(cd a); x', '.'],
    ['cd a | cat; x', '.'],
    ['cd /abs && x', '/abs'],
    ['pushd a; popd; x', '.'],
    ['cd a; cd b; cd -; x', 'a'],
    ['env -C a x', 'a'],
    [`cd 'C:\\work\\app' && x`, 'C:/work/app'],
  ])('follows the folder through %j', (command, dir) => expect(last(command).dir).toBe(dir))

  test('starts in the given folder', () => expect(last('cd .. && x', { dir: 'a/b' }).dir).toBe('a'))

  test('lists redirected files, and no device or descriptor', () => {
    expect(last('x <in >out 2>>err 2>&1 >/dev/null &>both')).toMatchObject({
      reads: ['in'],
      writes: ['out', 'err', 'both'],
    })
    expect(parseShell('{ a; } > out').flatMap((step) => step.writes)).toEqual(['out'])
    expect(parseShell('bash -c a > out').flatMap((step) => step.writes)).toEqual(['out'])
  })

  test.each([
    'python3 -c "code"',
    'node -e code',
    'python - <<E\ncode\nE',
    'cat <<E | python\ncode\nE',
    'ruby <<< code',
  ])('keeps the inline script of %j', (command) => expect(last(command).script.trim()).toBe('code'))

  test.each([
    ['a && b', 'ab'],
    ['a; b', 'b'],
    ['a | b', 'b'],
    ['a || b', ''],
    ['! a', ''],
    ['a &', ''],
    ['set -e; a; b', 'ab'],
    ['set -euo pipefail; a | b', 'ab'],
    ['set -e; set +e; a; b', 'b'],
    ['a || exit 1; b', 'ab'],
    ['a || exit 0; b', ''],
    ['exit 0; a', ''],
    ['if a; then b; fi', ''],
  ])('knows what exit 0 proves in %j', (command, proven) => {
    const steps = parseShell(command).filter((step) => step.proven && step.program.length === 1)
    expect(steps.map((step) => step.program).join('')).toBe(proven)
  })

  test.each([
    [`& 'C:\\Program Files\\nodejs\\NPM.cmd' test`, ['npm test']],
    ['.\\.venv\\Scripts\\pytest.exe tests\\a.py', ['pytest tests\\a.py']],
    [`$env:CI = 'true'; npm test 2>&1 | Select-Object -Last 5`, ['echo true', 'npm test', 'select-object -Last 5']],
    ['Get-Content \'it\'\'s.txt\' "a `"b`"" c` d', [`get-content it's.txt a "b" c d`]],
    ['gci | ForEach-Object { Remove-Item $_ }', ['gci', 'foreach-object', 'remove-item $_']],
    ['npm `\r\n test # note', ['npm test']],
  ])('reads the PowerShell %j', (command, expected) => expect(lines(command, pwsh)).toEqual(expected))

  test('follows folders and redirects in PowerShell', () => {
    expect(last('Set-Location -Path .\\web\\app; x > $null 2> err.txt', pwsh)).toMatchObject({
      dir: 'web/app',
      writes: ['err.txt'],
    })
  })

  test.each([
    ['an open quote', 'cat "secret.txt'],
    ['deep nesting', `cat secret.txt; ${'$('.repeat(5000)}`],
    ['many commands', `cat secret.txt; ${'a;'.repeat(5000)}`],
    ['a huge command', `cat secret.txt ${'a'.repeat(5_000_000)}`],
  ])('gives an opaque step with the words for %s', (_, command) => {
    expect(parseShell(command).find((step) => step.opaque).args).toContain('secret.txt')
  })

  test('returns any quoted argument unchanged', () => {
    fc.assert(
      fc.property(fc.string(), (text) => {
        expect(last(`x '${text.replaceAll("'", `'\\''`)}'`).args).toEqual([text])
        expect(last(`x '${text.replaceAll("'", "''")}'`, pwsh).args).toEqual([text])
      }),
      { seed: 1, numRuns: 300 },
    )
  })
})
