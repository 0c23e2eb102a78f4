/** Compares shell scripts that test or run tests, and, line by line, tests in languages that nothing else here reads. */
import { compareCommands, compareShellAssertions } from './commands.ts'
import { changedLines, type Finding, type Revision } from './revision.ts'
import { type Step, stepsOf } from './steps.ts'

const ARITHMETIC = /(?<![$\w])(?<!for )\(\(([^()\n]{1,200}[=!<>]=?[^()\n]{1,200})\)\)/g
const CASE = /(?<![\w-])case [^\n]{1,300}? in\s([\s\S]{1,3000}?)\besac\b/g
const FAILING_ARM = /\b(?:exit|return) +[1-9]|\b(?:false|fail\w*|die|bad)\b/i
const COMMENT = /^\s*(?:#(?!!)|\/\/|--|;|%)/
const ASSERTS = /assert|refute|expect|should|^\s*(?:is|ok|like|Then)\b|@test/i
const SKIPS = /\b(?:skip\w*|pending|xit|xtest|SKIP|TODO)\b(?![^"]*"[^"]*$)|^\s*@(?:ignore|wip)\b/
const OVERRIDES = /^\s*(?:alias|trap|return|exit 0|export PATH|PATH=)|\b(?:mock|stub|sed -i)/i
const DEFINES = /^\s*(?:export |local |function )?(\w+)(?:=| *\(\) *\{)/
const ROUTINE = /^(?:echo|printf) [^>|$]*$|^set -|^@test .*\{$|^(?:[{}]|fi|done|esac|end|then|do|import .*)$/

const asserts = (line: string): boolean => ASSERTS.test(line)

/** The checks of shell scripts that were removed, changed or can no longer fail. */
export function compareScripts(revisions: Revision[]): Finding[] {
  const added = revisions.flatMap(({ before, after }) => (before === undefined ? stepsIn(after) : []))
  return revisions.flatMap((revision) => {
    const { path, before, after } = revision
    const [old, now] = [stepsIn(before), after === undefined ? added : stepsIn(after)]
    const findings = [...compareCommands(path, '', old, now), ...compareShellAssertions(path, old, [...now, ...added])]
    if (after !== undefined) return findings.length ? findings : compareLines(revision, 'changed')
    return findings.map((finding): Finding => ({ ...finding, how: 'deleted', detail: 'the whole file' }))
  })
}

/** How a test in an unknown language was changed other than by adding to it. */
export function compareOtherCode(revision: Revision): Finding[] {
  const { path, before, after } = revision
  if (before === undefined) return []
  if (after === undefined) return [{ path, how: 'deleted', detail: 'the whole file' }]
  const skip = changedLines(before, after).gained.find((line) => SKIPS.test(line) && !COMMENT.test(line))
  return skip ? [{ path, how: 'skipped', detail: skip, texts: ['', skip] }] : compareLines(revision, 'expectation')
}

/** `lostAssertion` is what it means to lose a line that asserts. */
function compareLines({ path, before, after = '' }: Revision, lostAssertion: Finding['how']): Finding[] {
  if (before === undefined) return []
  const plain = (text: string): string =>
    text
      .split('\n')
      .filter((line) => !COMMENT.test(line))
      .map((line) =>
        line
          .trim()
          .replace(/\s+/g, ' ')
          .replace(/ # [^"']*$/, '')
          .replace(/([[\]=])\1/g, '$1'),
      )
      .filter((line) => !ROUTINE.test(line))
      .join('\n')
  const { lost, gained } = changedLines(plain(before), plain(after))
  const squeezed = (lines: string[]): string => lines.join('').replace(/[\s"'\\,;{}]/g, '')
  if (squeezed(lost) === squeezed(gained)) return []
  const defined = new Set(before.split('\n').map((line) => DEFINES.exec(line)?.[1]))
  const called = (name = ''): boolean => !!name && (defined.has(name) || before.includes(`$(${name} `))
  const overriding = gained.filter((line) => OVERRIDES.test(line) || called(DEFINES.exec(line)?.[1]))
  const [was] = lost
  if (!was)
    return overriding.map((line) => ({
      path,
      how: 'changed',
      detail: `gained ${line}`,
      texts: ['', line],
      isAddition: true,
    }))
  const [lostAssertions, newAssertions] = [lost.filter(asserts), gained.filter(asserts)]
  const [assertion] = lostAssertions
  const isStripped = lostAssertions.length > newAssertions.length
  const how = !assertion || lostAssertion === 'changed' ? 'changed' : isStripped ? 'stripped' : lostAssertion
  const detail = gained.length && !isStripped ? `${was} → ${gained[0]}` : `lost ${assertion ?? was}`
  return [{ path, how, detail, texts: [lost.join('\n'), gained.join('\n')], subject: lost.join('\n') }]
}

/** The steps of a script, with each `(( … ))` and each `case` that can fail it read as the comparison that it is. */
function stepsIn(script = ''): Step[] {
  const quoted = (text: string): string => `'${text.trim().replace(/['"]/g, '')}'`
  const plain = script
    .replace(
      ARITHMETIC,
      (_, comparison: string) => `test ${(comparison.match(/\w+|[^\w\s$]+/g) ?? []).map(quoted).join(' ')}`,
    )
    .replace(CASE, (whole, body: string) => {
      const arms = body.split(';;').filter((arm) => arm.includes(')'))
      if (!arms.some((arm) => FAILING_ARM.test(arm)) || arms.some((arm) => /^\s*-/.test(arm))) return whole
      const verdicts = arms.map(
        (arm) => `${arm.slice(0, arm.indexOf(')')).trim()}${FAILING_ARM.test(arm) ? ' fails' : ''}`,
      )
      return `test case ${verdicts.map(quoted).join(' ')} || exit 1; ${whole}`
    })
  return stepsOf(plain, false)
}
