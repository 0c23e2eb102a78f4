/** Compares the commands that run checks, and the assertions of shell test scripts. */
import { either } from '../../base/patterns.ts'
import type { CheckKind } from '../../shell/facts.ts'
import { readArguments } from '../../shell/flags.ts'
import { kindOfName, runnersOf } from '../../shell/runners.ts'
import { type Finding, pairUp } from './revision.ts'
import { isFailure, type Step } from './steps.ts'
import { isNarrowed, isNeverChecked } from './targets.ts'

/** A step that runs a check, taken apart. */
interface Invocation {
  program: string
  kind: CheckKind
  targets: string[]
  /** Each flag with the word after it, or after its `=`. */
  flags: [flag: string, value: string][]
  step: Step
}

/** Build tools whose goals may be checks, beside the programs in the table of runners. */
const BUILD_TOOL = /^(?:mvnw?|gradlew?)$/
const NAMED_AS_CHECK = /(?:^|[\W_])(?:tests?|specs?|check|lint|vet|verify|typecheck)(?:$|[\W_])/i
const NO_CHECK =
  /^(?:echo|printf|true|:|exit|cd|export|set|rm|mkdir|cp|mv|cat|ls|touch|chmod|sleep|source|\.|tee|local|trap|pip3?|apt-get|git)$/
const SUBCOMMAND = /^(?:run|test|check|ci|exec|vet|clippy|nextest|discover|verify|clean|build|lint|analyse|package|--)$/
const TAKES_PATH =
  /^-[crpofIs]$|config|require|import|loader|report|out|cov|dir|project|file|xml|setup|bootstrap|manifest|env|log/i
const SELECTS_TESTS = either(
  /ignore(?!-scripts)|exclude|deselect|skip|(?:test-?)?(?:name|path|skip)-?(?:ignore-?)?pattern/,
  /grep|fgrep|filter|tests$|tag$|group$|shard|only|changed|lf$|last-failed|D(?:skip|test$|maven\.test)/,
)
const FORGIVES = /pass-?with-?no-?tests|if-present|exit-zero|update-?snapshot|snapshot-update/
const TURNS_OFF = /no-?(?:run|check|cov$|strict|error-on|fail-on)/
const RUNS_NOTHING = /collect-only|dry-run|list|help$|version$/
const LENIENT_FLAG = new RegExp(`^--?(?:${SELECTS_TESTS}|${either(FORGIVES, TURNS_OFF, RUNS_NOTHING)})`, 'i')
const LENIENT_SHORT_FLAGS = new Map(
  Object.entries({
    pytest: /^-[km]$/,
    unittest: /^-k$/,
    node: /^(?:-c|--check)$/,
    go: /^-(?:run|skip|short)$/,
    jest: /^-[tuo]$/,
    vitest: /^-[tu]$/,
    bun: /^-[tu]$/,
    mocha: /^-[gfi]$/,
    playwright: /^-[gu]$/,
    rspec: /^-[et]$/,
    gradle: /^-x$/,
    gradlew: /^-x$/,
    ctest: /^-[ER]$/,
    cargo: /^(?:-[pA]|--(?:lib|doc|test|bins?))$/,
  }),
)
const STRICT_FLAG =
  /^(?:--strict|-Werror|-[WD] (?:error|warnings)|-race|--check-coverage|--workspace|--all\b|--forbid-only|--fail-on)/
const FLOOR_FLAG = /fail-under|^--(?:lines|branches|functions|statements|level)$/
const SHELL_ASSERTION = /^(?:\[|test|grep|diff|cmp|(?:assert|refute|check|expect)\w*|(?:expected|want)\w*=.*)$/is

/** The ways in which the new steps check less than the old. `where` names the script or setting. */
export function compareCommands(path: string, where: string, before: Step[], after: Step[]): Finding[] {
  // A script that is named as a check is one, even if nothing in it is known.
  const isAny = !!where && !invocationsIn(before, false).length
  const { pairs, lost, gained } = pairUp(
    invocationsIn(before, isAny).filter(({ step }) => !step.masked),
    invocationsIn(after, isAny).sort((a, b) => Number(a.step.masked) - Number(b.step.masked)),
    ({ step }) => step.words.join(' '),
    ({ program }) => program,
  )
  const report = (detail: string): Finding => ({
    path,
    how: 'loosened',
    detail: where ? `${where}: ${detail}` : detail,
  })
  const replaced = pairUp(
    lost,
    gained.filter(({ step }) => !step.masked),
    ({ kind }) => kind,
  )
  const widest = new Map(pairs.filter(([, now]) => !now.targets.length).map(([, now]) => [now.program, now]))
  const dropped = replaced.lost.filter(({ program }) => !widest.has(program))
  return [
    ...dropped.map(({ step }) => report(`no longer runs ${step.words.join(' ')}`)),
    ...pairs.flatMap(([old, now]) =>
      loosenings(old, now).map((detail) => ({
        ...report(detail),
        ...(now.step.masked && !mayRunTests(now) && { excusedTool: now.program }),
      })),
    ),
  ]
}

/** The assertions of a shell test script that were removed, changed or can no longer fail it. */
export function compareShellAssertions(path: string, before: Step[], after: Step[]): Finding[] {
  const assertions = (steps: Step[]): Step[] =>
    steps.filter(({ words }) => SHELL_ASSERTION.test(words[0] ?? '') || isFailure(words) || assertsInline(words))
  const { pairs, lost, gained } = pairUp(
    assertions(before).filter(({ masked }) => !masked),
    assertions(after).sort((a, b) => Number(a.masked) - Number(b.masked)),
    demandOf,
  )
  const report = (step: Step, how: Finding['how'], rest: string, now?: Step): Finding => ({
    path,
    how,
    detail: step.words.join(' ') + rest,
    subject: step.words.join(' '),
    ...(now && { values: [demandOf(step), demandOf(now)] }),
  })
  return [
    ...pairs.filter(([, now]) => now.masked).map(([old]) => report(old, 'skipped', ' can no longer fail the script')),
    ...lost
      .filter(({ words }) => !isFailure(words) || !after.some((step) => !step.masked && isFailure(step.words)))
      .map((old, position) => {
        const now = gained[position]
        return now ? report(old, 'expectation', ` → ${now.words.join(' ')}`, now) : report(old, 'stripped', '')
      }),
  ]
}

/** Whether a command is an interpreter given a test as its argument: `node -e "assert(…)"`. */
function assertsInline(words: readonly string[]): boolean {
  return words.some((word, at) => /^(?:-[ecp]|--eval)$/.test(words[at - 1] ?? '') && /\bassert|\.exit\(/.test(word))
}

/** The comparisons that a package script or a make target makes itself, and that were changed or removed. */
export function compareOwnAssertions(path: string, before: Step[], after: Step[]): Finding[] {
  const own = (steps: Step[]): Step[] =>
    steps.filter(
      ({ words }) => assertsInline(words) || /^(?:diff|cmp) |^(?:\[|test) .* (?:!?==?|-eq|-ne) /s.test(words.join(' ')),
    )
  return compareShellAssertions(path, own(before), own(after))
}

/** An assertion without its style, its message and the names of its variables and commands. */
function demandOf({ words }: Step): string {
  if (isFailure(words)) return 'fail'
  const isHelper = /^(?:assert|refute|check|expect)/.test(words[0] ?? '')
  const isText = (word = ''): boolean => word.includes(' ') && !/[$`]/.test(word)
  // With three arguments, the first or else the last may be a message.
  const message = isHelper && words.length > 3 ? [1, words.length - 1].find((at) => isText(words[at])) : undefined
  return words
    .filter((word, position) => word !== ']' && position !== message)
    .map((word) =>
      word
        .replace(/^test$/, '[')
        .replace(/^(?:==|-eq)$/, '=')
        .replace(/^-ne$/, '!=')
        .replace(/^[$`].*/s, '$'),
    )
    .join(' ')
}

function invocationsIn(steps: Step[], isAny: boolean): Invocation[] {
  return steps.flatMap((typed): Invocation[] => {
    // tox ignores the failure of a command that follows a dash.
    const step = typed.words[0] === '-' ? { words: typed.words.slice(1), masked: true } : typed
    const words = step.words.filter((word) => !/^\w+=/.test(word))
    const [first = ''] = words
    if (
      NO_CHECK.test(first) ||
      SHELL_ASSERTION.test(first) ||
      words.some((word) => /^(?:install|add|-e|--eval)$/.test(word))
    )
      return []
    const names = words.map((word) => word.slice(word.lastIndexOf('/') + 1).replace(/\.[cm]?js$/, ''))
    const kindOf = (name: string): CheckKind | undefined =>
      BUILD_TOOL.test(name)
        ? 'suite'
        : runnersOf(name).find((row) => row.words.every((word) => words.includes(word)))?.kind
    const runner = names.slice(0, 8).findIndex(kindOf)
    const named = words.find((word) => NAMED_AS_CHECK.test(word) && !word.includes(' '))
    if (!first || (runner < 0 && !named && !isAny)) return []
    const kind = isAny ? 'suite' : (kindOf(names[runner] ?? '') ?? kindOfName(named ?? '') ?? 'suite')
    const rest = words.slice(Math.max(runner, 0) + 1)
    const invocation: Invocation = { program: names[Math.max(runner, 0)] ?? '', kind, targets: [], flags: [], step }
    const takesValue = (flag: string, next = '-'): boolean =>
      !next.startsWith('-') && (TAKES_PATH.test(flag) || LENIENT_FLAG.test(flag) || !/[/.][a-z.*]|\/$/i.test(next))
    for (const { flag, value, at } of readArguments(rest, takesValue)) {
      if (flag !== undefined) invocation.flags.push([flag, value ?? rest[at + 1]?.replace(/^-.*/s, '') ?? ''])
      else if (!SUBCOMMAND.test(value) && !/^[$-]/.test(value)) invocation.targets.push(value)
    }
    return [invocation]
  })
}

/** A program that is known as no other kind of check may run tests, unless it is one only by its `--check`. */
function mayRunTests({ kind, program, step: { words } }: Invocation): boolean {
  const isFormatter = !runnersOf(program).length && words.includes('--check')
  return words.some((word) => /test|spec/i.test(word) && !/[/.]/.test(word)) || (kind === 'suite' && !isFormatter)
}

function loosenings(old: Invocation, now: Invocation): string[] {
  const text = now.step.words.join(' ')
  if (now.step.masked) return [`${text} can no longer fail`]
  const spell = (flags: Invocation['flags']): string[] => flags.map((pair) => pair.join(' ').trim())
  const [had, has] = [new Map(old.flags), new Map(now.flags)]
  const spelt = new Set(spell(old.flags))
  const lenient = now.flags.filter(([flag, value]) => {
    const selects = /ignore|exclude|deselect|pattern|grep|filter|^-\w$|^-run$/i.test(flag)
    const isNew = selects ? !spelt.has(`${flag} ${value}`.trim()) : !had.has(flag)
    return (
      isNew &&
      value !== 'false' &&
      !isNeverChecked(value) &&
      (LENIENT_FLAG.test(flag) || LENIENT_SHORT_FLAGS.get(now.program)?.test(flag))
    )
  })
  const relaxed = old.flags.filter(([flag, value]) => {
    if (FLOOR_FLAG.test(flag)) return Number(has.get(flag) ?? 0) < Number(value)
    if (flag === '--max-warnings') return !(Number(has.get(flag)) <= Number(value))
    return STRICT_FLAG.test(`${flag} ${value}`) && (!has.has(flag) || has.get(flag) === 'false')
  })
  return [
    ...spell(lenient).map((flag) => `${now.program} gained ${flag}`),
    ...spell(relaxed).map((flag) => `${now.program} lost ${flag}`),
    ...(isNarrowed(old.targets, now.targets) ? [`narrowed to ${text}`] : []),
  ]
}
