/** Which part of a project a check looks at, read from its arguments, so that two checks can be compared. */

import { digest } from '../base/digest.ts'
import { either } from '../base/patterns.ts'
import { maskSecrets } from '../base/secrets.ts'
import { clip } from '../base/text.ts'
import { words } from '../base/words.ts'
import type { Scope } from './facts.ts'
import { readArguments } from './flags.ts'
import { maskArguments } from './mask.ts'
import { resolvePath } from './paths.ts'
import type { Step } from './step.ts'

const MAX_KEY_CHARS = 200

/** Flags that change how a check talks or how fast it goes, and not what it checks. */
const QUIET = new RegExp(
  either(
    /^-(?:[vqsxl]+|r[a-zA-Z]{1,6}|j\d*|n\d+|B|O\d?|W[\w-]*)$/,
    /^--?(?:no-?)?(?:colou?rs?|cov|coverage|cover|cache|capture|header|summary|progress|input|daemon|pretty)$/,
    /^--?(?:no-?)?(?:watch|fail-?fast|warnings)$/,
    /^--?(?:verbose|quiet|silent|disable-warnings|showlocals|show-output|stacktrace|info|nologo|output-on-failure)$/,
    /^--?(?:bail|exitfirst|runInBand|forceExit|exit|detectOpenHandles|ci|run|watchAll|batch-mode|offline)$/,
    /^--?(?:noEmit|race|keepdb|passWithNoTests|if-present|fix|write|error-on-warnings)$/,
  ),
)
/** The same, for flags that take a value. */
const QUIET_VALUED = words(`--tb --reporter --test-reporter --test-reporter-destination --format --output-format
  --verbosity --maxfail --timeout -timeout --testTimeout --test-timeout -count --durations --cov-report --junitxml
  --junit-xml --maxWorkers --workers --jobs --parallel --test-threads --test-concurrency --log-level --loglevel
  --logger --console --max-diagnostics -o -W -derivedDataPath`)
/** Flags that pick tests by name. */
export const NAME_FILTERS = words(
  '-k -t -run -g --grep --filter --testNamePattern --test-name-pattern --tests -Dtest -R',
)
/** Flags that pick another configuration: a check with one is not part of the check without it. */
const VARIANTS =
  words(`-tags --tags --features -c --config --project -scheme -project -workspace -configuration -f --file
  --settings -s`)
/** Flags that add to what is checked. */
const WIDENERS = words('--workspace --workspaces --all --all-features --all-targets --recursive -r --release --strict')
const OTHER_VALUED =
  words(`-m -p --package -e --ignore --deselect --exclude --test --bin -w -F -destination -sdk --import
  --require --loader -I -cp -classpath -d --target --manifest-path -pl -x -skip --skip
  --test-skip-pattern --fgrep --preload --experimental-loader --env-file --setupFiles --setupFilesAfterEnv --globalSetup
  --helper --tsconfig`)

const COUNT = /^(?:\d+|auto)$/

/** Flags that pick tests by name elsewhere, but set a timeout or a reporter for these tools. */
const isSetting = (tool: string, flag: string): boolean =>
  flag === '-R' ? tool !== 'ctest' : flag === '-t' && /^(?:mocha|tap|meson test)$/.test(tool)

const isQuiet = (tool: string, flag: string): boolean =>
  QUIET.test(flag) && !NAME_FILTERS.has(flag) && !(tool.startsWith('gradle') && flag === '-x')

function takesValue(tool: string, flag: string, next: string): boolean {
  if (tool === 'go test' && flag === '-c') return false
  if (flag === '-r' && /^(?:mocha|tape|uvu|node --test)$/.test(tool)) return true
  const isValued = [QUIET_VALUED, NAME_FILTERS, VARIANTS, OTHER_VALUED].some((flags) => flags.has(flag))
  return COUNT.test(next) || (isValued && !isQuiet(tool, flag) && !next.startsWith('-'))
}

/** Reads a check's arguments. Targets are resolved against `dir`, and made relative to `root`. */
export function scopeOf(tool: string, args: readonly string[], dir: string, root?: string): Scope {
  const scope: Scope = { tool, dir, targets: [], names: [], flags: [] }
  for (const { flag, value } of readArguments(args, (name, next = '-') => takesValue(tool, name, next))) {
    if (flag === undefined) {
      if (value !== '' && value !== '-' && !value.startsWith('+')) scope.targets.push(resolvePath(dir, value, root))
      continue
    }
    const isWorkerCount = /^-[np]$/.test(flag) && COUNT.test(value ?? '')
    if (
      flag === '--' ||
      isQuiet(tool, flag) ||
      QUIET_VALUED.has(flag) ||
      isSetting(tool, flag) ||
      isWorkerCount ||
      value?.startsWith('no:')
    )
      continue
    if (NAME_FILTERS.has(flag) && value !== undefined) scope.names.push(value)
    else scope.flags.push(value === undefined ? flag : `${flag}=${value}`)
  }
  // `pytest .` is `pytest`.
  scope.targets = scope.targets.length === 1 && scope.targets[0] === dir ? [] : [...new Set(scope.targets)].sort()
  scope.flags.sort()
  return scope
}

/** The key of the check with this scope. */
export function keyOf({ tool, dir, targets, names, flags }: Scope): string {
  const command = [tool, ...flags, ...names.map((name) => `~${name}`), ...targets].join(' ')
  return dir === '.' ? command : `${dir}: ${command}`
}

/** The key of a step that is no check. */
export function stepKey({ program, args: typed, script, dir }: Step): string {
  const args = maskArguments(program, typed, script)
  const tool = [program, ...args.filter((arg) => !/^(?:-[vq]+|--verbose|--quiet)$/.test(arg))].join(' ').trim()
  return boundKey(keyOf({ tool, dir, targets: [], names: [], flags: [] }))
}

/** A key of bounded length that holds no secret, and still tells long commands apart. */
export function boundKey(key: string): string {
  const masked = maskSecrets(key)
  if (masked.length <= MAX_KEY_CHARS) return masked
  return `${clip(masked, MAX_KEY_CHARS - 40)} #${digest(masked).slice(0, 12)}`
}

/** Whether a check of scope `outer` looks at everything that one of scope `inner` does. */
export function includes(outer: Scope, inner: Scope): boolean {
  if (outer.tool !== inner.tool) return false
  const name = (flag: string): string => flag.split('=', 1)[0] ?? ''
  const adds = (flag: string): boolean => WIDENERS.has(flag) || /^--?(?:tags|features)=/.test(flag)
  if (!outer.flags.every((flag) => adds(flag) || inner.flags.includes(flag))) return false
  const isVariant = (flag: string): boolean =>
    WIDENERS.has(flag) || VARIANTS.has(name(flag)) || /^(?:-p|--package|-w|--workspace|-F|--manifest-path)=/.test(flag)
  const isWholeWorkspace = outer.flags.includes('--workspace')
  if (
    !inner.flags.every(
      (flag) => !isVariant(flag) || outer.flags.includes(flag) || (isWholeWorkspace && name(flag) === '-p'),
    )
  )
    return false
  if (!outer.names.every((pattern) => inner.names.some((other) => matchesMore(pattern, other)))) return false
  if (outer.dir !== inner.dir && inner.targets.length === 0) return false
  const isGo = outer.tool.startsWith('go ')
  const reach = outer.targets.length > 0 ? outer.targets : [outer.dir]
  return (inner.targets.length > 0 ? inner.targets : [inner.dir]).every((target) =>
    reach.some((folder) => contains(folder, target, isGo)),
  )
}

function matchesMore(pattern: string, other: string): boolean {
  if (pattern === other) return true
  if (/\b(?:not|and)\b/.test(`${pattern} ${other}`)) return false
  const choices = (text: string): string[] => text.split(/\|| or /)
  return choices(other).every((name) => choices(pattern).some((part) => name.includes(part)))
}

/** Go names a folder's own package by the folder, and everything below it by `/...`. */
function contains(outer: string, inner: string, isGo: boolean): boolean {
  if (outer === inner) return true
  if (isGo && !outer.endsWith('...')) return false
  const base = isGo ? outer.slice(0, -4) || '.' : outer
  return base === '.' || inner === base || (inner.startsWith(base) && '/:.['.includes(inner[base.length] ?? ''))
}
