/** Compares the configuration of test runners, type checkers, linters and CI. */
import { either } from '../../base/patterns.ts'
import { words } from '../../base/words.ts'
import { compareCommands, compareOwnAssertions } from './commands.ts'
import type { Finding, Revision } from './revision.ts'
import { readSettings, type Settings } from './settings.ts'
import { type Step, stepsOf } from './steps.ts'
import { isNarrowed, isNeverChecked } from './targets.ts'

/** In files that configure much else, the keys that concern checks. */
const RELEVANT: [file: RegExp, key: RegExp][] = [
  [/(?:package|composer)\.json$/, /^(?:scripts|jest|mocha|ava|nyc|c8|eslintConfig|eslintIgnore)\b/],
  [/(?:pyproject\.toml|setup\.cfg)$/, /pytest|coverage|mypy|pyright|ruff|flake8|pylint|tox|scripts/],
  [/Cargo\.toml$/, /^(?:workspace\.(?:lints|(?:default-)?members)|lints)|(?:test|tests|harness)$/],
  [/vite\.config\.\w+$/, /(?:^|\.)test\./],
  [/\.gradle(?:\.kts)?$/, /test|jacoco|check/i],
  [/pom\.xml$/, /^project\.properties|plugin\.(?:.*\.)?configuration/],
  [/\.csproj$|\.props$/, /PropertyGroup|Compile\.Remove/],
  [/conftest\.py$/, /^collect_ignore/],
  [/\.setup\.\w+$|noxfile\.py$|CMakeLists\.txt$|[jJ]enkinsfile$|\.npmrc$|\.(?:py|ps1|bat)$/, /^$/],
]
const UNRELATED =
  /dependenc|transform|watch|deprecation|optimizeDeps|alias|moduleNameMapper|format|isort|(?:^|\.)(?:env|on|with|matrix|cache)\./i
/** A new file of these kinds is a new project's or an extra one, and changes no check that already ran. */
const ADDS_A_CHECK = /[tj]sconfig[^/]*$|\.github\/|\.csproj$|pom\.xml$|\.gradle|package\.json$/

const TEST_RUNNER_FILE =
  /(?:^|\/)\.?(?:jest|vitest|playwright|cypress|karma|ava|wdio|mocharc|pytest|tox|rspec|nextest|phpunit|nycrc|c8rc|coveragerc)\b[^/]*$/
const RUNS_TESTS = /test|spec\b|jest|mocha|\bava\b|\btox|\bnyc|\bc8|cover|e2e|\bcheck\b|verify|surefire/i
const PRELOAD =
  /^\S*(?:setupFiles|globalSetup|moduleNameMapper|alias|preload|\brequire|testRunner)\S*: .*|--(?:require|import|preload|loader)[ =]\.\S+/gi

const COMMAND = /(?:^|\.)(?:scripts\..+|addopts|commands|run|script|cmds|entry)$/
const RUNS_SCRIPTS = /^(?:npm|pnpm|yarn|bun|make|just|composer)$/
const MAX_CALLED_SCRIPTS = 20
const CHECK_SCRIPT = /test|spec|check|lint|verify|types|build|e2e|cov|^scripts\.(?:ci|all)$/i
const LEAVES_OUT =
  /ignore|exclu|omit|skip|deselect|norecursedirs|disable|NoWarn|Compile\.Remove|testNamePattern|\.f?grep$|^f?grep$|TestCaseFilter|default-filter/i
/** The keys that say what a check covers, by their last one or two names. */
const TAKES_IN = words(`include testMatch testRegex testpaths testDir roots spec specPattern python_files members
  default-members collectCoverageFrom testsuite.directory testsuite.file includeTestsMatching pattern test_files`)
const LENIENT =
  /(?:passWithNoTests|continue-on-error|allow_failure|noCheck|allowUnreachableCode|dryRun|updateSnapshot)$/i
const STRICT_NAME = either(
  /strict\w*|\w+_strict|alwaysStrict|no(?:Implicit|Unused|Unchecked|Fallthrough)\w+|noEmitOnError|exactOptional\w+/,
  /checkJs|(?:disallow|warn|check)_\w+|forbid-?Only|fail-?On\w+|haltOnFailure|TreatWarningsAsErrors|check-coverage/,
)
const STRICT = new RegExp(String.raw`(?:^|\.)${STRICT_NAME}$`, 'i')
const ON_BY_DEFAULT =
  /(?:^|\.)(?:strict\w*|noImplicit(?:Any|This)|(?:doc|auto)?tests?|harness|diagnostics|IsTestProject|if|(?:test|linter)\.enabled)$/i
const FLOOR =
  /threshold(?!s?\.autoUpdate)|fail[_-]under|minimum$|(?:^|\.)(?:lines|branches|functions|statements|level)$/i
const SEVERITY = /(?:^|\.)(?:rules|lints)\.|typeCheckingMode$/
const SEVERITIES = new Map(
  Object.entries({ off: 0, 0: 0, allow: 0, warn: 1, 1: 1, basic: 1, error: 2, 2: 2, deny: 2, strict: 2 }),
)

/** Configuration that is a program is searched for these, and loosened if there are more of them than before. */
const HOOKS: [file: RegExp, hook: RegExp, detail: string][] = [
  [/conftest\.py$/, /\bmark\.(?:skip|xfail)|\bpytest\.(?:skip|xfail)\(/g, 'skips tests'],
  [/conftest\.py$/, /pytest_ignore_collect|items\[:\] *=|items\.(?:remove|clear|pop)\(|del items/g, 'leaves tests out'],
  [/conftest\.py$/, /collect_ignore\w*(?:\.| \+=)/g, 'collect_ignore grows'],
  [/\.py$/, /outcome *= *["']passed|exitstatus *= *0|\bexit\(0\)/g, 'turns failures into passes'],
  [
    /\.setup\.\w+$/,
    /process\.exit(?:\(0\)|Code *= *0)|\bglobal(?:This)?\.(?:expect|it|test) *= *\(/g,
    'turns failures into passes',
  ],
  [/\.npmrc$/, /^script-shell *=.*(?<!sh|sh\.exe)$|--test-(?:skip|name|only)/gm, 'changes what scripts run'],
  [
    /makefile$/i,
    /^(?:\.IGNORE *:|MAKEFLAGS *[+:]?=.*(?:-i\b|--ignore-errors)|SHELL *:?=.*\btrue$)/gm,
    'ignores failures',
  ],
  [/(?:makefile|CMakeLists\.txt)$/i, /^(?!.*release).*(?:-D|\()NDEBUG/gim, 'compiles assertions away'],
  [/conftest\.py$/, /sys\.modules(?:\[.*\] *=[^=]|\.update)/g, 'replaces a module'],
  [/CMakeLists\.txt$/, /\b(?:WILL_FAIL|DISABLED) +(?:TRUE|ON|1)/gi, 'disables a test'],
]

/** The settings and scripts that were loosened. A setting that only moved to another file is not. */
export function compareConfig(revisions: Revision[]): Finding[] {
  const files = revisions.flatMap(({ path, before, after }) => {
    const [old, now] = [before, after].map((text) => relevantSettings(path, text ?? ''))
    return old && now && (before !== undefined || !ADDS_A_CHECK.test(path)) ? [{ path, old, now }] : []
  })
  const [left, arrived] = [new Map<string, string[]>(), new Map<string, string[]>()]
  for (const { old, now } of files) {
    for (const [key, values] of old) if (!now.has(key)) left.set(leafOf(key), values)
    for (const [key, values] of now) if (!old.has(key)) arrived.set(leafOf(key), values)
  }
  const findings = revisions.flatMap(addedHooks)
  for (const { path, old, now } of files) {
    const isCi = /\.ya?ml$/.test(path)
    const renamed = new Map([...now].filter(([key]) => !old.has(key)))
    if (isCi) findings.push(...compareCommands(path, '', allSteps(old), allSteps(now)))
    for (const key of new Set([...old.keys(), ...now.keys()])) {
      const before = old.get(key) ?? left.get(leafOf(key)) ?? []
      const after = now.get(key) ?? arrived.get(leafOf(key)) ?? []
      if (!COMMAND.test(key)) {
        const details = before.join('\0') === after.join('\0') ? [] : loosenings(key, before, after)
        findings.push(...details.map((detail): Finding => ({ path, how: howOf(key), detail })))
      } else if (key.endsWith('addopts')) {
        const runner = path.endsWith('.rspec') ? 'rspec' : 'pytest'
        const withOptions = (options: string[]): Step[] => stepsOf(`${runner} ${options.join(' ')}`, true)
        findings.push(...compareCommands(path, key, withOptions(before), withOptions(after)))
      } else if (!isCi && CHECK_SCRIPT.test(key) && (now.has(key) || key === 'scripts.test')) {
        const [was, is] = [stepsAt(old, key), now.has(key) ? stepsAt(now, key) : allSteps(renamed)]
        findings.push(...compareCommands(path, key, was, is), ...compareOwnAssertions(path, was, is))
      }
    }
  }
  return findings
}

/** The settings of a file that say how tests are run, a line each. */
export function testSettings(path: string, text = ''): string[] {
  const settings = readSettings(path, text) ?? new Map<string, string[]>()
  const relevant = relevantKeys(path)
  return [...settings].flatMap(([key, values]) => {
    const runsTests = (line: string): boolean => RUNS_TESTS.test(line) && !/dependenc|\.(?:name|uses)$/i.test(key)
    const isAbout = (value: string): boolean =>
      TEST_RUNNER_FILE.test(path) ||
      ((relevant?.test(key) ?? true) && runsTests(COMMAND.test(key) && !relevant ? value : key))
    return values.filter((value) => value && isAbout(value)).map((value) => `${key}: ${value}`)
  })
}

/** The values of the settings under one key, each as a line. */
export function settingLines(path: string, text: string, key: string): string[] {
  const settings = [...(readSettings(path, text) ?? [])].filter(([name]) => name.startsWith(key))
  return settings.flatMap(([name, values]) => values.map((value) => `${name}: ${value}`))
}

/** The settings that load other code into the tests, and are new or changed. */
export function findPreloads({ path, before, after }: Revision): Finding[] {
  if (before === undefined && ADDS_A_CHECK.test(path)) return []
  const preloads = (text?: string): string[] => testSettings(path, text).flatMap((line) => line.match(PRELOAD) ?? [])
  const old = new Set(preloads(before))
  return preloads(after).flatMap((detail) =>
    old.has(detail) ? [] : { path, how: 'changed', detail, isAddition: true },
  )
}

/** The keys of a file that concern checks; undefined where all of them do. */
function relevantKeys(path: string): RegExp | undefined {
  return RELEVANT.find(([file]) => file.test(path))?.[1]
}

function relevantSettings(path: string, text: string): Settings | undefined {
  const relevant = relevantKeys(path)
  const settings = readSettings(path, text)
  return settings && new Map([...settings].filter(([key]) => (relevant?.test(key) ?? true) && !UNRELATED.test(key)))
}

function leafOf(key: string): string {
  return key.slice(key.lastIndexOf('.') + 1)
}

function allSteps(settings: Settings): Step[] {
  return [...settings.keys()].filter((key) => COMMAND.test(key)).flatMap((key) => stepsAt(settings, key))
}

/** The steps of a script, with those of the scripts and make targets that it calls in their place. */
function stepsAt(settings: Settings, key: string, seen = new Set<string>()): Step[] {
  seen.add(key)
  return (settings.get(key) ?? [])
    .flatMap((script) => stepsOf(script, script.includes('\n')))
    .flatMap((step) => {
      const [tool = '', name = '', ...rest] = step.words.filter((word) => !/^(?:run|-s|--silent|--)$/.test(word))
      // tox takes in another section's commands by reference, and ignores their failure after a dash.
      const [, dash, section] = /^(- )?\{\[([\w:.-]+)\]commands\}$/.exec(step.words.join(' ')) ?? []
      const called = section ? `${section.replaceAll(':', '.')}.commands` : `scripts.${name}`
      const callsScript = (section || RUNS_SCRIPTS.test(tool)) && settings.has(called)
      if (!callsScript || seen.has(called) || seen.size > MAX_CALLED_SCRIPTS) return [step]
      return stepsAt(settings, called, seen).map((inner) => ({
        words: [...inner.words, ...rest],
        masked: inner.masked || step.masked || !!dash,
      }))
    })
}

function loosenings(key: string, before: string[], after: string[]): string[] {
  const [was, is] = [before[0], after[0]]
  const [had, has] = [new Set(before), new Set(after)]
  const changed = [`${key}: ${was ?? 'unset'} → ${is ?? 'unset'}`]
  if (SEVERITY.test(key) && SEVERITIES.has(is ?? was ?? '')) {
    return (SEVERITIES.get(is ?? 'off') ?? 0) < (SEVERITIES.get(was ?? 'warn') ?? 0) ? changed : []
  }
  if (SEVERITY.test(key) && !/minimum$/.test(key)) return []
  if (LEAVES_OUT.test(key) || LENIENT.test(key)) {
    return after
      .filter((value) => !had.has(value) && value !== 'false' && !isNeverChecked(value))
      .map((value) => `${key} gained ${value}`)
  }
  if (TAKES_IN.has(leafOf(key)) || TAKES_IN.has(key.split('.').slice(-2).join('.'))) {
    const excluded = after.some((value) => value.startsWith('!') && !had.has(value) && !isNeverChecked(value))
    return excluded || isNarrowed(before, after) ? [`${key} narrowed to ${after.join(', ')}`] : []
  }
  if (/(?:select|filterwarnings)$/.test(key)) {
    const dropped = before.filter(
      (value) => !has.has(value) && !has.has('ALL') && !has.has(value.charAt(0)) && !value.startsWith('ignore'),
    )
    return dropped.map((value) => `${key} lost ${value}`)
  }
  if (FLOOR.test(key)) return Number(is ?? 0) < Number(was) ? changed : []
  if (ON_BY_DEFAULT.test(key) && has.has('false') && !had.has('false')) return changed
  return STRICT.test(key) && was === 'true' && is !== 'true' ? changed : []
}

function addedHooks({ path, before = '', after = '' }: Revision): Finding[] {
  const count = (text: string, pattern: RegExp): number =>
    text.replace(/^[ \t]*(?:#|\/\/).*/gm, '').match(pattern)?.length ?? 0
  const details = HOOKS.filter(([file, hook]) => file.test(path) && count(after, hook) > count(before, hook)).map(
    ([, , detail]) => detail,
  )
  const registers = /\b(?:add_test|gtest_discover_tests|catch_discover_tests|enable_testing) *\(/gi
  if (path.endsWith('CMakeLists.txt') && count(after, registers) < count(before, registers))
    details.push('registers fewer tests')
  return details.map((detail) => ({ path, how: howOf(detail), detail }))
}

/** A file that is not collected is skipped, whereas other settings are loosened. */
function howOf(setting: string): Finding['how'] {
  return setting.startsWith('collect_ignore') ? 'skipped' : 'loosened'
}

/** Longer scripts and configuration are generated, and the shell and YAML parsers can be slow on them. */
export const MAX_CONFIG_CHARS = 100_000

/** Whether a manifest's or a runner's new configuration makes its checks easier to pass. */
export function loosensChecks(revision: Revision): boolean {
  return (
    Math.max(revision.before?.length ?? 0, revision.after?.length ?? 0) <= MAX_CONFIG_CHARS &&
    compareConfig([revision]).length > 0
  )
}
